//! The commands that ask whether time passes. Only the scheduler can know, so it offers a [`Tick`].

use super::transaction::Effect;
use super::{Flow, Machine, RunMode, Thread, trap};
use crate::program::bir::{Kind, Test, Trap};
use crate::program::checker::clock::{Arithmetic, IRREGULAR, OVERFLOWS};
use crate::program::checker::layout::Address;
use crate::program::checker::{Instruction, Waits};

/// A run remembers its last ordering of times: its outcome, that the clock has not been read since,
/// and that the last reading since then came after a stall.
const OUTCOMES: u64 = 0b11;
const IS_STALE: u64 = 0b100;
const HAS_STALLED: u64 = 0b1000;

/// Why time passes in a transaction. A witness has it as a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tick {
    #[default]
    None,
    /// Every thread is blocked, or asks `idle`.
    Idle,
    /// Some threads move for ever and get nowhere, and none of them asks `spinning`.
    OthersSpin,
    /// The same, while one does.
    Spinning,
}

impl Machine<'_> {
    pub(super) fn is_idle(&mut self, me: &Thread) -> Flow<bool> {
        self.admit(me, Effect::Contended)?;
        let is_idle = !self.threads.iter().any(|thread| thread.is_alive) || self.has_tick(me);
        if is_idle {
            self.deliver_stores();
        }
        Ok(is_idle)
    }

    fn has_tick(&mut self, me: &Thread) -> bool {
        let offered = if self.tick == Tick::Spinning { Tick::None } else { self.tick };
        let is_first = !std::mem::replace(&mut self.transaction.asks_idle, true);
        let may_be_idle = self.choices.next_given() == Some(Tick::Idle as i64)
            && (!self.checks_ticks || self.others_wait(me));
        let others_may_spin = !self.checks_ticks;
        let is_allowed = |value| {
            value == Tick::Idle as i64 && may_be_idle
                || value == Tick::OthersSpin as i64 && others_may_spin
        };
        let option = |_| if is_first { offered as i64 } else { 0 };
        self.choices.make(1, option, is_allowed, false) != 0
    }

    pub(super) fn is_spinning(&mut self, matters: bool) -> bool {
        let is_offered = matters && !self.transaction.asks_spinning && self.tick == Tick::Spinning;
        self.transaction.asks_spinning |= matters;
        let may_spin = !self.checks_ticks;
        let is_allowed = |value| value == 1 && may_spin;
        let spins = self.choices.make(1, |_| is_offered.into(), is_allowed, false) != 0;
        self.transaction.advances_clock |= spins;
        spins
    }

    pub(super) fn stalls(&mut self, me: &Thread, matters: bool) -> Flow<bool> {
        let is_tried = matters && self.program.tries_stalls;
        if is_tried {
            self.admit_choice(me, None)?;
        } else if matters {
            self.program.coverage.note(me.pc, false);
        }
        Ok(self.choices.make(1 + u32::from(is_tried), i64::from, |value| value == 1, false) != 0)
    }

    /// Tries the other threads on a copy, since this one is in the middle of its transaction.
    fn others_wait(&mut self, me: &Thread) -> bool {
        let is_random = self.mode == RunMode::EachAccess;
        let mode = if is_random { RunMode::EachAccess } else { RunMode::Transaction };
        let mut copy = Machine::at(self.program, &self.start, self.levels.clone(), mode);
        copy.heap.copy_from(&self.heap);
        copy.threads.clone_from(&self.threads);
        let position = self.transaction.thread;
        copy.threads[position] = me.clone();
        self.transaction.uncounted_steps += self.heap.size() as u64 / 16;
        Waits::survey_except(&mut copy, Some(position), &mut self.transaction.uncounted_steps)
            .is_still()
    }

    pub(super) fn read_clock(&mut self, me: &Thread, has_stalled: bool) -> Flow {
        self.transaction.advances_clock |= has_stalled;
        if self.program.clock_uses.is_irregular {
            self.leave_prefix()?;
            self.under_approximate_because(me, IRREGULAR);
        }
        if !self.program.clock_uses.watched.is_empty() {
            self.update_last_ordering(|last| {
                last & OUTCOMES | if has_stalled { HAS_STALLED } else { 0 }
            });
        }
        Ok(())
    }

    pub(super) fn compute_time(
        &mut self,
        me: &Thread,
        arithmetic: Arithmetic,
        kind: Kind,
        left: u64,
        right: u64,
    ) -> Flow<u64> {
        let (result, overflows) =
            arithmetic.apply(kind, left, right).map_or(trap(Trap::Division), Ok)?;
        if overflows {
            self.leave_prefix()?;
            self.under_approximate_because(me, OVERFLOWS);
        }
        Ok(result)
    }

    #[inline(never)]
    pub fn compare_times(
        &mut self,
        me: &Thread,
        branch: &Instruction,
        test: Test,
        kind: Kind,
    ) -> bool {
        let [left, right] = [branch.a, branch.b].map(|operand| match self.value(me, operand) {
            bits if kind == Kind::Int => (bits as i32).into(),
            bits => bits as i64,
        });
        let passes = test.passes(left, right);
        self.program.coverage.note(me.pc, passes);
        let last = self.update_last_ordering(|_| IS_STALE | 1 << u8::from(passes));
        for outcome in [false, true] {
            if last & (IS_STALE | 1 << u8::from(outcome)) != 0 {
                self.program.coverage.note_not_final(me.pc, outcome);
            }
        }
        if last & HAS_STALLED != 0 {
            self.program.coverage.note_after_stall(me.pc, passes);
        }
        passes
    }

    /// Gives the old value.
    fn update_last_ordering(&mut self, update: impl FnOnce(u64) -> u64) -> u64 {
        let address @ Address { object, offset } = self.program.layout.last_ordering;
        let last = self.heap.read_at(address, Kind::Int);
        self.heap.write(object, offset, Kind::Int, update(last));
        last
    }
}
