//! Runs a procedure that only gives a result, apart from any thread and its turn.

use super::{End, Flow, Machine, Pace, Stop, Thread, fault};
use crate::program::checker::program::{Instruction, Opcode};

const MOST_STEPS: u64 = 1 << 28;

impl Machine<'_> {
    /// A call of a pure procedure.
    pub(super) fn evaluate(&mut self, me: &Thread, instruction: &Instruction) -> Flow<u64> {
        self.run_aside(me, instruction.c, self.program.arguments_of(instruction))
    }

    /// The operands are those of `me`.
    pub(super) fn run_aside(&mut self, me: &Thread, procedure: u32, operands: &[u32]) -> Flow<u64> {
        let mut inner = std::mem::take(&mut self.aside);
        inner.restart(&self.program.routines[procedure as usize]);
        for (at, &operand) in operands.iter().enumerate() {
            inner.stack[at] = self.value(me, operand);
        }
        let turn = &mut self.turn;
        let outer = (self.pace, turn.steps, turn.limit, turn.doubt.take());
        (self.pace, turn.steps, turn.limit) = (Pace::Aside, 0, MOST_STEPS);
        let end = self.run(&mut inner);

        let turn = &mut self.turn;
        turn.steps_aside += turn.steps;
        turn.budget = turn.budget.saturating_sub(turn.steps);
        let doubt = turn.doubt.take();
        (self.pace, turn.steps, turn.limit, turn.doubt) = outer;
        if doubt.is_some() {
            self.leave_prefix()?;
        }
        if let Some(mut doubt) = doubt.filter(|_| self.turn.doubt.is_none()) {
            let outside = self.reason(me, doubt.obstacle);
            (doubt.place, doubt.call) = (outside.place, outside.call);
            self.turn.doubt = Some(doubt);
        }
        let result = match end {
            End::Paused if !inner.is_alive => Ok(inner.stack[0]),
            End::Stuck(_) => self.admit_dead_end(me).and(Err(Stop::End(end))),
            _ => fault("a pure call does not return"),
        };
        self.aside = inner;
        result
    }

    /// Refuses what a pure call must not do. Writes are refused where they are admitted.
    pub(super) fn admit_aside(&self, opcode: Opcode) -> Flow {
        use crate::program::bir::Builtin::{Like, Tag};
        match opcode {
            Opcode::Builtin(Like | Tag) => Ok(()),
            Opcode::Builtin(_)
            | Opcode::Spawn
            | Opcode::Choose(..)
            | Opcode::Fail
            | Opcode::Once => fault("a pure call has an effect"),
            _ => Ok(()),
        }
    }
}
