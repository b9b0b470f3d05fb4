//! Runs a pure procedure, or a predicate's test, to its end. For the caller that is one step.

use super::{End, Flow, Machine, RunMode, Stop, Thread, fault};
use crate::program::checker::program::{Instruction, Opcode};

const MOST_STEPS: u64 = 1 << 28;

impl Machine<'_> {
    /// A call of a pure procedure.
    pub(super) fn evaluate(&mut self, me: &Thread, instruction: &Instruction) -> Flow<u64> {
        self.call_pure(me, instruction.c, self.program.arguments_of(instruction))
    }

    /// The operands are those of `me`.
    pub(super) fn call_pure(&mut self, me: &Thread, callee: u32, operands: &[u32]) -> Flow<u64> {
        let mut inner = std::mem::take(&mut self.pure_caller);
        inner.restart(&self.program.routines[callee as usize]);
        for (at, &operand) in operands.iter().enumerate() {
            inner.stack[at] = self.value(me, operand);
        }
        let transaction = &mut self.transaction;
        let outer = (self.mode, transaction.steps, transaction.limit);
        let earlier = transaction.under_approximation.take();
        (self.mode, transaction.steps, transaction.limit) = (RunMode::PureCall, 0, MOST_STEPS);
        let end = self.run(&mut inner);

        let transaction = &mut self.transaction;
        transaction.uncounted_steps += transaction.steps;
        transaction.budget = transaction.budget.saturating_sub(transaction.steps);
        let reason = std::mem::replace(&mut transaction.under_approximation, earlier);
        (self.mode, transaction.steps, transaction.limit) = outer;
        if reason.is_some() {
            self.leave_prefix()?;
        }
        if let Some(mut reason) = reason.filter(|_| self.transaction.under_approximation.is_none())
        {
            let outside = self.reason(me, reason.obstacle);
            (reason.place, reason.call) = (outside.place, outside.call);
            self.transaction.under_approximation = Some(reason);
        }
        let result = match end {
            End::Paused if !inner.is_alive => Ok(inner.stack[0]),
            End::Stuck(_) => self.admit_dead_end(me).and(Err(Stop::End(end))),
            _ => fault("a pure call does not return"),
        };
        self.pure_caller = inner;
        result
    }

    /// Refuses what a pure call must not do. Writes are refused where they are admitted.
    pub(super) fn admit_in_pure_call(&self, opcode: Opcode) -> Flow {
        use crate::program::bir::Builtin::{Like, Tag};
        let has_effect = match opcode {
            Opcode::Builtin(builtin) => !matches!(builtin, Like | Tag),
            _ => matches!(opcode, Opcode::Spawn | Opcode::Choose(..) | Opcode::Fail | Opcode::Once),
        };
        if has_effect { fault("a pure call has an effect") } else { Ok(()) }
    }
}
