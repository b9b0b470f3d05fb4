//! Whether the few values that a clock is given stand for all that it could have.
//!
//! A model tries a stall of no time and of the most time at each `reading`. Between those ends a
//! sum of readings changes in one direction, so an ordering of such sums has no outcome that is
//! missed. Once one ordering depends on the stall, another sees only one end of what is left, and
//! may be.

use rustc_hash::FxHashSet;

use crate::program::bir::{Binary, Builtin, Command, Model, Op, ProcId, Relevance, Test};

/// How the values that come from `reading` commands are used.
#[derive(Default)]
pub(super) struct ClockUses {
    /// The user's branches that order them.
    pub orderings: FxHashSet<(ProcId, usize)>,
    /// Whether one matters in a way that does not keep their order.
    pub is_irregular: bool,
}

pub(super) const IRREGULAR: &str = "the clock can show any time, and is used for more than measuring \
    and comparing intervals; pass the time in, or leave the timing out";
pub(super) const NO_STALLS: &str =
    "that stall does not fall within a library, which was tried only in some runs";
pub(super) const COMBINED: &str = "several tests depend on the clock, and not every combination of \
    their outcomes was tried; give each a generous limit, or pass the time in";

impl ClockUses {
    pub fn new<'r>(model: &Model, relevance: impl FnOnce() -> &'r Relevance) -> Self {
        let mut uses = Self::default();
        if !model.uses(Builtin::Reading) {
            return uses;
        }
        let relevance = relevance();
        let is_timed = relevance.downstream(model, |op| *op == Builtin::Reading.into());
        for (index, procedure) in model.procedures.iter().enumerate() {
            let (id, is_users) = (ProcId::at(index), procedure.file.is_some());
            for (at, command) in procedure.code.commands.iter().enumerate() {
                for (position, operand) in command.operands.iter().enumerate() {
                    let depends = operand.local().is_some_and(|local| is_timed(id, local))
                        && relevance.operand(model, id, command, position)
                        && !procedure.is_atomic;
                    uses.is_irregular |=
                        depends && !keeps_order(model, command, position, is_users);
                    if depends && is_users && matches!(command.op, Op::Branch(..)) {
                        uses.orderings.insert((id, at));
                    }
                }
            }
        }
        uses
    }
}

/// A library that is given a time takes it for a duration, whose special cases and parts it tests.
fn keeps_order(model: &Model, command: &Command, position: usize, is_users: bool) -> bool {
    use Binary::{Add, CompareHigh, CompareLow, Div, Mul, Sub};
    match command.op {
        Op::Binary(Add | Sub | Mul | CompareLow | CompareHigh) => true,
        Op::Binary(Div) => position == 0,
        Op::Branch(Test::Eq | Test::Ne, _) => !is_users,
        Op::Convert(scalar) => !is_users || scalar.kind().is_wide(),
        Op::Call(callee) => !model[callee].is_pure,
        Op::Copy | Op::Branch(..) | Op::Return => true,
        Op::Dispatch(_) | Op::Put(_) | Op::Write(_) => true,
        Op::Builtin(builtin) => matches!(builtin, Builtin::Neg | Builtin::Reading),
        _ => false,
    }
}
