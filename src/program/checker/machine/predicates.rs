//! What a temporal property sees: marks, writes to what its tests read, and their truth in a state.
//!
//! A transaction has at most one step that can change a predicate, and it is the one that commutes
//! with nothing. So the transactions show each change, in each order in which the changes can come.

use super::transaction::Effect;
use super::{End, Flow, Machine, PAUSE, Thread, fault};
use crate::program::bir::Op;
use crate::program::checker::program::{Instruction, Opcode};
use crate::property::Letter;

impl Machine<'_> {
    #[inline]
    pub fn is_at_mark(&self, thread: &Thread) -> bool {
        thread.is_alive && self.program.instructions[thread.pc as usize].opcode == Opcode::Mark
    }

    /// A transaction ends where it arrives at a mark, and the next begins by leaving it.
    pub(super) fn leave_mark(&mut self, me: &mut Thread, instruction: &Instruction) -> Flow {
        if me.atomic.is_some() || self.mode == super::RunMode::PureCall {
            return fault("a mark is reached in an atomic or a pure call");
        }
        self.leave_prefix()?;
        if self.transaction.steps > 0 && !self.is_replaying() {
            return Err(PAUSE);
        }
        self.admit_observed(me)?;
        me.pc = instruction.c;
        self.transaction.steps += 1;
        Ok(())
    }

    pub(super) fn admit_observed(&mut self, me: &Thread) -> Flow {
        if !self.transaction.has_just_committed() {
            self.admit(me, Effect::Visible)?;
        }
        self.leave_prefix()?;
        self.transaction.is_alone = false;
        Ok(())
    }

    /// Whether the last transaction arrived at a mark, having done something earlier that others
    /// can see.
    pub(super) fn has_overshot(&self, thread: usize, end: End) -> bool {
        end == End::Paused
            && self.is_at_mark(&self.threads[thread])
            && !self.is_replaying()
            && self.transaction.committed_before_last_step()
    }

    /// The predicates that are true in the state.
    pub fn letter(&mut self) -> Letter {
        let (program, mut letter) = (self.program, 0);
        for (predicate, bit) in program.model.predicates.iter().zip(0..) {
            let passes =
                predicate.test.is_some_and(|test| self.passes(&Thread::default(), test.0, &[]));
            letter |= Letter::from(passes) << bit;
        }
        for at in 0..self.threads.len() {
            if !self.is_at_mark(&self.threads[at]) {
                continue;
            }
            let thread = std::mem::take(&mut self.threads[at]);
            for pc in thread.pc..program.instructions[thread.pc as usize].c {
                let (mark, op) = (&program.instructions[pc as usize], &program.command(pc).op);
                if let &Op::Mark(id, test) = op
                    && test
                        .is_none_or(|test| self.passes(&thread, test.0, program.arguments_of(mark)))
                {
                    letter |= 1 << id.0;
                }
            }
            self.threads[at] = thread;
        }
        letter
    }

    /// A test that traps fails.
    fn passes(&mut self, thread: &Thread, test: u32, operands: &[u32]) -> bool {
        self.call_pure(thread, test, operands).is_ok_and(|result| result != 0)
    }
}
