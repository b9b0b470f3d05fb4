//! Tells the models of each monitor that is taken or given back, in the programs where they care.

use super::bodies::Body;
use super::{Found, Linker};
use crate::program::bir::{Builtin, Op, Operand};

const MONITORS: &str = "java/lang/Monitors";

impl Linker<'_> {
    pub(super) fn link_locking(
        &mut self,
        body: &mut Body,
        op: Builtin,
        monitor: &[Operand],
    ) -> Found {
        if op == Builtin::Lock {
            self.tell(body, "watchesStates", "beforeLock", monitor)?;
            body.effect(op, monitor);
            self.tell(body, "watchesStates", "afterLock", &[])?;
            self.tell(body, "pinsThreads", "countLock", &[])
        } else {
            body.effect(op, monitor);
            self.tell(body, "pinsThreads", "countUnlock", &[])
        }
    }

    fn tell(&mut self, body: &mut Body, fact: &str, hook: &str, operands: &[Operand]) -> Found {
        if self.is_known(fact) {
            body.effect(Op::Call(self.model_procedure(MONITORS, hook)?), operands);
        }
        Ok(())
    }
}
