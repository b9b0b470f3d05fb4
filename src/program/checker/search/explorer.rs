//! Finds everything that can happen next in one state.

use std::sync::Arc;

use smallvec::SmallVec;

use super::races::{Conflict, RaceDetector};
use super::results::Goal;
use super::spins::Timing;
use crate::program::checker::machine::{
    End, Level, Levels, Machine, RunMode, Start, Tick, Transaction, Watching,
};
use crate::program::checker::states::{Codec, Refusal, Root, Store};
use crate::program::checker::temporal::{Fairness, Recurrence};
use crate::program::checker::{
    Bound, Control, Move, Obstacle, Program, Property, UnknownReason, Waits,
};
use crate::property::Letter;

/// What a transaction costs apart from its steps, in steps.
pub(super) const WORK_OF_A_TRANSACTION: u64 = 60;

pub(super) enum Event {
    /// The machine is just after the transaction of this thread.
    Successor(Root, usize),
    /// With the moves that lead from the state to the violation.
    Violation(Goal, Vec<Move>),
    /// Some threads wait in a cycle, which another thread might break.
    Cycle(Vec<usize>),
    /// For a graph: the run ends after these moves.
    End(Vec<Move>),
    /// With fairness, one for each successor, after them all: whom it passes over.
    Neglect(u32, Recurrence),
    Refuted(u32, Level),
    /// With the move that runs into it.
    UnknownReason(Box<UnknownReason>, Move),
}

/// Why a state was given up.
pub(super) enum Cut {
    Full,
    Stopped(Obstacle),
}

/// What is known of a state once it has been expanded.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub work: u64,
    pub transitions: u32,
    pub letter: Letter,
    pub may_end: bool,
    /// Some thread can do nothing but drop the run.
    pub must_drop: bool,
    pub timing: Timing,
}

/// One worker. Aligned so that workers do not share lines of the cache.
#[repr(align(128))]
pub(super) struct Explorer<'p> {
    pub machine: Machine<'p>,
    pub codec: Codec,
    pub waits: Waits,
    races: RaceDetector,
    fairness: Fairness,
    control: Control<'p>,
    /// Of the last state.
    pub summary: Summary,
    successors: u32,
    /// The first place at which it has seen a run dropped.
    pub dropped: Option<UnknownReason>,
    /// Time that passes in the next state, besides what does so by itself.
    pub forced: Tick,
    /// If preemptions are bounded: whether the threads that move now become current, and the
    /// thread that was.
    marks_current: bool,
    current: Option<usize>,
    work_unchecked: u64,
    /// How many accesses of the current transaction can be watched.
    watchable: usize,
}

impl<'p> Explorer<'p> {
    pub fn new(
        program: &'p Program,
        start: &Arc<Start>,
        levels: &Levels,
        control: Control<'p>,
    ) -> Self {
        Self {
            machine: Machine::at(program, start, levels.clone(), RunMode::Transaction),
            codec: Codec::default(),
            waits: Waits::default(),
            races: RaceDetector::default(),
            fairness: Fairness::default(),
            control,
            summary: Summary::default(),
            successors: 0,
            dropped: None,
            forced: Tick::None,
            marks_current: false,
            current: None,
            work_unchecked: 0,
            watchable: 0,
        }
    }

    pub fn expand(
        &mut self,
        store: &Store,
        root: Root,
        mut tell: impl FnMut(&Self, Event),
    ) -> Result<(), Cut> {
        self.codec.load(&mut self.machine, store, root);
        self.machine.fit_budgets();
        self.waits.clear(self.machine.threads.len());
        self.races.clear();
        self.fairness.clear();
        (self.summary, self.successors) = Default::default();
        // A first transaction commutes with everything, so nothing is lost if it always comes next.
        let new = self.machine.threads.iter().position(|thread| thread.is_new);

        let mut timed = SmallVec::<[usize; 4]>::new();
        self.marks_current = self.machine.program.options.bounds_preemptions && new.is_none();
        let is_current = |&at: &usize| self.machine.threads[at].is_current;
        let all = new.map_or(0..self.machine.threads.len(), |new| new..new + 1);
        let current = all.clone().filter(|_| self.marks_current).find(is_current);
        self.current = current;
        // Whether the others preempt it is known only once it has been tried.
        for thread in current.into_iter().chain(all.filter(|&thread| Some(thread) != current)) {
            if self.run_transactions(store, thread, None, &mut tell)? {
                timed.push(thread);
            }
        }
        (self.summary.timing.untimed, self.summary.timing.ends) =
            (self.successors, self.summary.transitions > self.successors);
        if !timed.is_empty() {
            self.summary.timing.is_idle = new.is_none() && self.waits.is_still();
            let tick = if self.summary.timing.is_idle { Tick::Idle } else { Tick::None };
            for &thread in &timed {
                self.run_transactions(store, thread, Some(tick), &mut tell)?;
            }
        }
        if self.forced != Tick::None {
            for thread in 0..self.machine.threads.len() {
                self.run_transactions(store, thread, Some(self.forced), &mut tell)?;
            }
        }
        if self.machine.program.needs_fairness || self.machine.program.judges_loops {
            self.tell_neglect(store, new, &mut tell)?;
        }
        if self.machine.program.observer.is_some() {
            self.summary.letter = self.machine.letter();
            if self.waits.is_halted()
                && let Some(moves) = self.waits.ways_to_deadlock()
            {
                tell(self, Event::End(moves));
            }
            return Ok(());
        }
        if self.machine.program.drops_runs && self.waits.is_halted() {
            tell(self, Event::End(Vec::new()));
        }
        if self.machine.program.options.wants(Property::Deadlock) {
            if let Some(moves) = self.waits.ways_to_deadlock() {
                tell(self, Event::Violation(Property::Deadlock.into(), moves));
            } else {
                for cycle in self.waits.cycles(false) {
                    tell(self, Event::Cycle(cycle));
                }
            }
        }
        Ok(())
    }

    /// Whether a thread's move takes the processor from one that could go on.
    pub fn preempts(&self, thread: usize) -> bool {
        self.current.is_some_and(|current| current != thread && self.waits.moves_now(current))
    }

    /// Tries a thread's transactions: with a tick those that ask for it, and without one the
    /// others. Gives whether any asks `idle`.
    #[inline]
    fn run_transactions(
        &mut self,
        store: &Store,
        thread: usize,
        tick: Option<Tick>,
        tell: &mut impl FnMut(&Self, Event),
    ) -> Result<bool, Cut> {
        self.machine.choices.clear();
        self.machine.tick = tick.unwrap_or_default();
        self.machine.memory.watching = Watching::None;
        let (mut has_transaction, mut is_timed) = (self.machine.is_alive(thread), false);
        let mut only_drops = has_transaction && tick.is_none();
        while has_transaction {
            self.machine.memory.race = None;
            let end = self.machine.run_transaction(thread);
            self.waits.note(&self.machine, thread, end);
            let Transaction { asks_idle, asks_spinning, .. } = self.machine.transaction;
            is_timed |= asks_idle;
            only_drops &= end == End::Dropped;
            // A sleep may end early instead, so a temporal property needs no time to pass for it.
            self.summary.timing.is_waiting |=
                asks_idle && (end == End::Blocked || self.machine.program.observer.is_none());
            self.summary.timing.reads_clock |= asks_spinning;
            self.summary.timing.loads_stale |= self.machine.memory.stale.is_some();
            let is_meant = match tick {
                Some(Tick::Spinning) => asks_spinning,
                _ => asks_idle == tick.is_some(),
            };
            let judged = if is_meant { self.judge(store, thread, end, tell) } else { Ok(()) };
            self.machine.undo();
            judged?;
            if is_meant && self.watches_next() {
                continue;
            }
            has_transaction = self.machine.choices.next_alternative();
        }
        self.machine.tick = Tick::None;
        self.summary.must_drop |= only_drops;
        Ok(is_timed)
    }

    /// Whether the last transaction is to be run again, to watch another of its accesses.
    #[inline]
    fn watches_next(&mut self) -> bool {
        let memory = &mut self.machine.memory;
        let next = if let Watching::One(last) = memory.watching { last + 1 } else { 0 };
        if next == 0 {
            self.watchable = memory.watchable.len();
        }
        let is_again = next < self.watchable;
        memory.watching = if is_again { Watching::One(next) } else { Watching::None };
        if is_again {
            self.machine.choices.go_back_to(0);
        }
        is_again
    }

    /// `only` is the thread that was tried, if the others were not.
    fn tell_neglect(
        &mut self,
        store: &Store,
        only: Option<usize>,
        tell: &mut impl FnMut(&Self, Event),
    ) -> Result<(), Cut> {
        let mut fairness = std::mem::take(&mut self.fairness);
        if let Some(only) = only.filter(|_| self.machine.program.needs_fairness) {
            let others = (0..self.machine.threads.len()).filter(|&thread| thread != only);
            others.for_each(|thread| fairness.note_untried(thread));
        }
        let told = fairness.each_neglect(|words, recurrence| {
            store.intern(words).map(|id| tell(self, Event::Neglect(id, recurrence)))
        });
        self.fairness = fairness;
        told.map_err(|_| Cut::Full)
    }

    #[inline]
    fn judge(
        &mut self,
        store: &Store,
        thread: usize,
        end: End,
        tell: &mut impl FnMut(&Self, Event),
    ) -> Result<(), Cut> {
        let program = self.machine.program;
        if program.needs_fairness {
            self.fairness.note_transaction(&self.machine, thread, end);
        }
        for conflict in self.races.add(&self.machine, thread) {
            match conflict {
                Conflict::Race(class, moves) => {
                    tell(self, Event::Violation(Goal::race(class), moves.into()))
                }
                Conflict::Unguarded(class) => tell(self, Event::Refuted(class, Level::Visible)),
            }
        }
        if let Some(race) = self.machine.memory.race {
            let last = Move::last(&self.machine, thread);
            tell(self, Event::Violation(Goal::race(race.access.class), vec![last]));
        }
        if let Some(reason) = self.machine.transaction.under_approximation.take() {
            tell(self, Event::UnknownReason(reason, Move::last(&self.machine, thread)));
        }
        if let End::Failed(property) = end {
            let last = Move::last(&self.machine, thread);
            tell(self, Event::Violation(Property::Declared(property).into(), vec![last]));
        }
        let reason = |explorer: &Self, obstacle| {
            let reason = explorer.machine.reason(&explorer.machine.threads[thread], obstacle);
            Event::UnknownReason(Box::new(reason), Move::last(&explorer.machine, thread))
        };
        match end {
            End::Blocked => {}
            End::Dropped if self.dropped.is_some() || !program.drops_runs => {}
            End::Dropped => {
                let thread = &self.machine.threads[thread];
                self.dropped = Some(self.machine.reason(thread, Obstacle::NoRun));
            }
            End::Refuted(class, level) => tell(self, Event::Refuted(class, level)),
            End::Stuck(obstacle) => tell(self, reason(self, obstacle)),
            End::Paused | End::Failed(_) if self.machine.is_over => {
                self.summary.transitions += 1;
                if program.keeps_graph() {
                    tell(self, Event::End(vec![Move::last(&self.machine, thread)]));
                }
            }
            End::Paused | End::Failed(_) => {
                if self.marks_current {
                    self.machine.make_current(thread);
                }
                match self.codec.store_transaction(&self.machine, store) {
                    Ok(root) => {
                        self.summary.transitions += 1;
                        self.successors += 1;
                        if program.needs_fairness || program.judges_loops {
                            self.fairness.note_successor(&self.machine, thread);
                        }
                        tell(self, Event::Successor(root, thread));
                    }
                    Err(Refusal::TooManyObjects) => {
                        tell(self, reason(self, Obstacle::Bound(Bound::Objects)))
                    }
                    Err(Refusal::Full) => {
                        self.codec.work = 0;
                        return Err(Cut::Full);
                    }
                }
            }
        }
        let work = WORK_OF_A_TRANSACTION
            + self.machine.transaction.work()
            + 4 * std::mem::take(&mut self.codec.work);
        self.summary.work += work;
        self.work_unchecked += work;
        if self.work_unchecked > 1 << 16 {
            self.work_unchecked = 0;
            self.control.go_on().map_err(Cut::Stopped)?;
        }
        Ok(())
    }
}
