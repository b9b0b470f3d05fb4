//! Lipton's reduction (Lipton, CACM 1975), a kind of partial-order reduction: a thread runs a whole
//! transaction before another may run.
//!
//! A transaction has at most one blocking command, which comes first of those that synchronise (a
//! right mover); then at most one that commutes with nothing, at which it commits; then releases
//! (left movers). Accesses to guarded data come before the last two, which is what lets races be
//! found by comparing the transactions that begin in one state. A transaction also ends in a long
//! loop, so that a thread that spins hides nothing.

use smallvec::SmallVec;

use super::{Access, Flow, Level, Machine, PAUSE, Thread, fault, stuck};
use crate::program::checker::{Bound, Obstacle, UnknownReason};

const LONGEST_ATOMIC_CALL: u64 = 1 << 26;
/// Each choice runs the transaction again from its beginning, so that should be near.
const LONGEST_WAY_TO_A_CHOICE: u64 = 200;

/// How far the machine runs a thread at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunMode {
    /// As far as the reduction allows. The exhaustive search uses this.
    Transaction,
    /// Assumes nothing of guarded data, and pauses before every access that could race. The random
    /// search uses this.
    EachAccess,
    /// This many steps, whatever they are, and then to the end of any atomic call.
    Steps(u64),
    /// The same, but only while the run is one thread's, and has no choice and nothing to report.
    Prefix(u64),
    /// One step, even within an atomic call.
    SingleStep,
    /// To the end of a pure call.
    PureCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Paused,
    /// Just after failing one of the model's properties.
    Failed(u32),
    /// This and the following leave no state.
    Blocked,
    Dropped,
    /// The level that was assumed of a class of data is false, and must be lowered to this one.
    Refuted(u32, Level),
    Stuck(Obstacle),
}

impl End {
    /// Whether the thread has got to a new state.
    pub fn has_moved(self) -> bool {
        matches!(self, Self::Paused | Self::Failed(_))
    }
}

/// A thread for which another waits.
#[derive(Clone, Copy)]
pub(crate) struct Blocker {
    pub thread: usize,
    /// Nothing else can end the wait.
    pub is_firm: bool,
}

/// The same, by the object that stands for the thread.
pub(super) struct Blame {
    pub handle: u32,
    pub is_firm: bool,
}

/// With a frame's locals, what must be the same again if a loop has got nowhere.
#[derive(Default, PartialEq)]
struct LoopHead {
    pc: u32,
    base: u32,
    heap_version: u32,
}

/// How a command commutes with those of other threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Guarded,
    Acquire,
    Release,
    Visible,
    /// Visible, and it may block.
    Contended,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    #[default]
    Fresh,
    Begun,
    Committed,
    /// The transaction admits nothing that concerns others.
    Private,
}

#[derive(Default)]
pub(crate) struct Transaction {
    pub(super) thread: usize,
    pub steps: u64,
    /// Those within pure calls, each of which counts as one step.
    pub(super) uncounted_steps: u64,
    /// How many of the steps belong to an atomic call that has not returned.
    pub unfinished: u64,
    pub accesses: Vec<Access>,
    pub blockers: SmallVec<[Blocker; 2]>,
    pub(super) blames: SmallVec<[Blame; 2]>,
    /// The monitors that must be free for it, and the one that others can find it holding, or null.
    pub needs: SmallVec<[u32; 2]>,
    pub taken: u32,
    /// The steps before its first command that may have to wait.
    pub before_waiting: Option<u64>,
    pub under_approximation: Option<Box<UnknownReason>>,
    pub asks_idle: bool,
    pub asks_spinning: bool,
    /// Whether it has let time pass while it read the clock.
    pub advances_clock: bool,
    pub has_faltered: bool,
    /// Whether a prefix ends in a loop that has no way out.
    pub stops_at_loops: bool,
    /// The last gap that was met, and its operand.
    pub(super) gap_pc: u32,
    pub(super) gap_operand: u32,
    pub(super) limit: u64,
    pub(super) budget: u64,
    pub(super) atomic_start: u64,
    /// The monitor that the transaction has taken, or null.
    pub(super) monitor: u32,
    pub(super) is_alone: bool,
    /// An atomic call has had an effect, and so must run to its end.
    pub(super) is_critical: bool,
    phase: Phase,
    /// The step that commutes with nothing, or the last of such an atomic call.
    committed_at: u64,
    /// It is run again, to end before it arrives at a mark.
    is_cut_short: bool,
    pub(super) has_chosen: bool,
    loops: u32,
    endless_loops: u32,
    /// As they were some rounds ago.
    earlier_head: LoopHead,
    earlier_locals: Vec<u64>,
}

impl Transaction {
    pub fn work(&self) -> u64 {
        self.steps + self.uncounted_steps
    }

    #[inline]
    fn clear(&mut self) {
        (self.steps, self.uncounted_steps, self.atomic_start) = (0, 0, 0);
        (self.monitor, self.taken, self.loops, self.endless_loops) = (0, 0, 0, 0);
        (self.asks_idle, self.asks_spinning) = (false, false);
        (self.advances_clock, self.has_faltered) = (false, false);
        (self.has_chosen, self.is_critical) = (false, false);
        (self.before_waiting, self.under_approximation) = (None, None);
        self.needs.clear();
        self.accesses.clear();
        self.blames.clear();
        self.blockers.clear();
    }

    pub(super) fn finish(&mut self, me: &Thread) {
        self.unfinished = if me.atomic.is_some() { self.steps - self.atomic_start } else { 0 };
    }

    pub(super) fn commit(&mut self) {
        self.enter(Phase::Committed);
    }

    #[inline]
    fn enter(&mut self, phase: Phase) {
        if self.phase < Phase::Committed {
            self.committed_at = self.steps;
        }
        self.phase = phase;
    }

    pub(super) fn end_atomic_call(&mut self) {
        if std::mem::take(&mut self.is_critical) {
            self.committed_at = self.steps;
        }
    }

    pub(super) fn has_committed(&self) -> bool {
        self.phase >= Phase::Committed
    }

    pub(super) fn has_just_committed(&self) -> bool {
        self.phase == Phase::Committed && self.committed_at == self.steps
    }

    pub(super) fn committed_before_last_step(&self) -> bool {
        match self.phase {
            Phase::Private => true,
            Phase::Committed => !self.is_alone && self.committed_at + 1 < self.steps,
            Phase::Fresh | Phase::Begun => false,
        }
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn is_replaying(&self) -> bool {
        !matches!(self.mode, RunMode::Transaction | RunMode::EachAccess)
    }

    /// The thread that is to run has been taken out of `threads`.
    pub(super) fn begin(&mut self, thread: usize, is_new: bool, most_steps: Option<u64>) {
        let transaction = &mut self.transaction;
        transaction.clear();
        (transaction.thread, transaction.is_cut_short) = (thread, most_steps.is_some());
        transaction.phase = if is_new { Phase::Private } else { Phase::Fresh };
        transaction.is_alone =
            self.joins_steps && !is_new && !self.threads.iter().any(|other| other.is_alive);
        transaction.budget = self.budgets[usize::from(transaction.is_alone)];
        transaction.limit = match self.mode {
            RunMode::Steps(steps) | RunMode::Prefix(steps) => steps,
            RunMode::SingleStep => 1,
            _ => most_steps.unwrap_or(LONGEST_ATOMIC_CALL),
        };
    }

    /// Called before each step past the limit.
    #[cold]
    pub(super) fn at_limit(&self, me: &Thread) -> Flow {
        let Transaction { steps, atomic_start, is_cut_short, .. } = self.transaction;
        match me.atomic {
            Some(_) if steps - atomic_start >= LONGEST_ATOMIC_CALL => {
                fault("an atomic call does not end")
            }
            Some(_) if self.mode != RunMode::SingleStep && !is_cut_short => Ok(()),
            _ => Err(PAUSE),
        }
    }

    /// Pauses before a command, unless it fits into this transaction.
    #[inline]
    pub(super) fn admit(&mut self, me: &Thread, effect: Effect) -> Flow {
        if self.transaction.is_critical || self.is_replaying() {
            return Ok(());
        }
        let effect = match (me.atomic, effect) {
            (Some(call), _) if call.may_block => Effect::Contended,
            (Some(_), _) => Effect::Visible,
            (None, _) if !self.joins_steps => Effect::Contended,
            (None, Effect::Acquire) if self.shows_blocking => Effect::Contended,
            (None, Effect::Release) if self.shows_blocking => Effect::Visible,
            (None, effect) => effect,
        };
        let transaction = &mut self.transaction;
        if transaction.is_alone && !transaction.has_chosen {
            transaction.phase = Phase::Fresh;
        }
        let phase = match (effect, transaction.phase) {
            (_, Phase::Private) => return Err(PAUSE),
            (Effect::Guarded, Phase::Fresh | Phase::Begun) => transaction.phase,
            (Effect::Acquire, Phase::Fresh) => Phase::Begun,
            (Effect::Contended, Phase::Fresh)
            | (Effect::Visible, Phase::Fresh | Phase::Begun)
            | (Effect::Release, _) => Phase::Committed,
            _ => return Err(PAUSE),
        };
        transaction.enter(phase);
        if matches!(effect, Effect::Acquire | Effect::Contended) {
            let Transaction { atomic_start, steps, .. } = *transaction;
            let before = if me.atomic.is_some() { atomic_start } else { steps };
            transaction.before_waiting.get_or_insert(before);
        }
        transaction.is_critical = me.atomic.is_some();
        Ok(())
    }

    /// A transaction makes one choice, so that the runs that choices lead to can meet again. One
    /// without an effect may come last.
    pub(super) fn admit_choice(&mut self, me: &Thread, effect: Option<Effect>) -> Flow {
        self.leave_prefix()?;
        if self.transaction.is_critical || self.is_replaying() {
            self.transaction.has_chosen |= self.transaction.is_critical;
            return Ok(());
        }
        if self.transaction.has_chosen || self.transaction.steps > LONGEST_WAY_TO_A_CHOICE {
            return Err(PAUSE);
        }
        let Transaction { phase, is_alone, .. } = self.transaction;
        let is_late = phase == Phase::Committed && !is_alone && self.joins_steps;
        if effect.is_some() || me.atomic.is_some() || !is_late {
            self.admit(me, effect.unwrap_or(Effect::Guarded))?;
        }
        self.transaction.phase = self.transaction.phase.max(Phase::Begun);
        self.transaction.has_chosen = true;
        Ok(())
    }

    /// Pauses before a command that is no part of a prefix.
    #[inline]
    pub(super) fn leave_prefix(&self) -> Flow {
        if matches!(self.mode, RunMode::Prefix(_)) { Err(PAUSE) } else { Ok(()) }
    }

    /// Pauses before a command that leaves no state, if others could see what came before it.
    pub(super) fn admit_dead_end(&mut self, me: &Thread) -> Flow {
        self.admit(me, Effect::Contended)
    }

    /// Ends a transaction at a bound, but lets others see first what it has done.
    #[cold]
    pub(super) fn exceed<T>(&mut self, me: &Thread, bound: Bound) -> Flow<T> {
        self.admit_dead_end(me).and(stuck(Obstacle::Bound(bound)))
    }

    /// Pauses a long transaction just after a call or a throw.
    #[inline]
    pub(super) fn pause_if_long(&self, me: &Thread) -> Flow {
        let is_due = self.transaction.steps >= self.transaction.budget;
        if is_due && me.atomic.is_none() && !self.is_replaying() { Err(PAUSE) } else { Ok(()) }
    }

    /// The same just after a jump back, and sooner in a loop that will not end by itself.
    #[inline]
    pub(super) fn pause_in_loop(&mut self, me: &Thread, is_endless: bool) -> Flow {
        if self.is_replaying() {
            let stops = is_endless && self.transaction.stops_at_loops;
            return if stops { self.leave_prefix() } else { Ok(()) };
        }
        let transaction = &mut self.transaction;
        transaction.loops += 1;
        if is_endless {
            transaction.endless_loops += 1;
            // Storing a state takes time in proportion to its size.
            let least = if transaction.is_alone {
                4096 + 8 * u64::from(self.heap.first_new.saturating_sub(self.start.first_dynamic))
            } else {
                0
            };
            if transaction.endless_loops > 1 && transaction.steps >= least {
                transaction.budget = 0;
            }
        } else if matches!(transaction.loops, 16..20 | 256..272)
            || self.seeks_cycles && transaction.loops > 256
        {
            // Brent's method, which finds a longer period only where that is asked for.
            let head = LoopHead { pc: me.pc, base: me.base, heap_version: self.heap.version };
            let locals = &me.stack[me.base as usize..];
            if transaction.loops.is_power_of_two() {
                transaction.earlier_head = head;
                locals.clone_into(&mut transaction.earlier_locals);
            } else if transaction.earlier_head == head && transaction.earlier_locals == locals {
                transaction.budget = 0;
            }
        }
        self.pause_if_long(me)
    }
}
