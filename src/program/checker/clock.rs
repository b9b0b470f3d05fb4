//! Whether the few values that a clock is given stand for all that it could have.
//!
//! A model tries a stall of no time and of the most time at each `reading`. Between those ends a
//! sum of readings changes in one direction, so an ordering of such sums has no outcome that is
//! missed. Once one ordering depends on the stall, another sees only one end of what is left, and
//! may be.

use rustc_hash::FxHashSet;

use crate::program::bir::{
    Binary, Builtin, Command, Local, Model, Op, Operand, ProcId, Relevance, Test,
};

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
        let is_timed =
            relevance.downstream(model, |_, command| command.op == Builtin::Reading.into());
        let times = UsersTimes::new(model, relevance, &is_timed);
        for (index, procedure) in model.procedures.iter().enumerate() {
            let (id, is_users) = (ProcId::at(index), procedure.file.is_some());
            for (at, command) in procedure.code.commands.iter().enumerate() {
                for (position, operand) in command.operands.iter().enumerate() {
                    let depends = operand.local().is_some_and(|local| is_timed(id, local))
                        && relevance.operand(model, id, command, position)
                        && !procedure.is_atomic;
                    uses.is_irregular |= depends
                        && (!keeps_order(model, command, position, is_users)
                            || times.may_turn(model, id, command, position));
                    if depends && is_users && matches!(command.op, Op::Branch(..)) {
                        uses.orderings.insert((id, at));
                    }
                }
            }
        }
        uses
    }
}

/// Says whether a procedure's variable may hold a value of some kind.
type Holds<'a> = &'a dyn Fn(ProcId, Local) -> bool;

/// Above these, a constant may make a time wrap round.
const LARGEST_FACTOR: u64 = 1 << 30;
const LARGEST_TERM: u64 = 1 << 62;

/// The values that the user's code makes of times.
struct UsersTimes {
    all: FxHashSet<(ProcId, Local)>,
    /// What comes from the difference of two times.
    intervals: FxHashSet<(ProcId, Local)>,
    quotients: FxHashSet<(ProcId, Local)>,
}

impl UsersTimes {
    fn new(model: &Model, relevance: &Relevance, is_timed: Holds) -> Self {
        let downstream = |is_source: &dyn Fn(&Op, usize) -> bool| {
            let is_reached = relevance.downstream(model, |id, command| {
                let operands = command.operands.iter().filter_map(|operand| operand.local());
                model[id].file.is_some()
                    && command.to.is_some_and(|local| is_timed(id, local))
                    && is_source(&command.op, operands.filter(|&local| is_timed(id, local)).count())
            });
            let used = model.procedures.iter().enumerate().flat_map(|(index, procedure)| {
                let operands = procedure.code.commands.iter().flat_map(|command| &command.operands);
                operands.filter_map(move |operand| Some((ProcId::at(index), operand.local()?)))
            });
            used.filter(|&(id, local)| is_reached(id, local)).collect()
        };
        Self {
            all: downstream(&|_, _| true),
            intervals: downstream(&|op, timed| *op == Op::Binary(Binary::Sub) && timed == 2),
            quotients: downstream(&|op, _| *op == Op::Binary(Binary::Div)),
        }
    }

    /// Whether a command that keeps the order of each operand may yet be part of a function that
    /// rises and falls as the stall grows, such as `abs`, a square, or `t - t / 10 * 10`.
    fn may_turn(&self, model: &Model, id: ProcId, command: &Command, position: usize) -> bool {
        let is_in = |values: &FxHashSet<_>, operand: &Operand| {
            operand.local().is_some_and(|local| values.contains(&(id, local)))
        };
        let (operand, commands) = (&command.operands[position], &model[id].code.commands);
        if !is_in(&self.all, operand) {
            return false;
        }
        let other = command.operands.get(usize::from(position == 0));
        let are_intervals = is_in(&self.intervals, operand)
            && other.is_some_and(|other| is_in(&self.intervals, other));
        if model[id].file.is_some() {
            return match (&command.op, other) {
                (Op::Binary(Binary::Mul), Some(&other)) => {
                    let is_small = match other {
                        Operand::Long(factor) => factor.unsigned_abs() <= LARGEST_FACTOR,
                        _ => other.local().is_none(),
                    };
                    !is_small || is_in(&self.quotients, operand)
                }
                (Op::Binary(_), Some(Operand::Long(term))) => term.unsigned_abs() > LARGEST_TERM,
                (Op::Binary(_) | Op::Branch(..), _) => are_intervals,
                _ => false,
            };
        }
        // A procedure that calls nothing cannot wait, so its tests compute a function of the time.
        let calls = |command: &Command| {
            matches!(command.op, Op::Call(_) | Op::Dispatch(_) | Op::Builtin(_))
                && command.op != Builtin::Neg.into()
        };
        let is_piecewise = !commands.iter().any(calls)
            && commands.iter().any(|command| matches!(command.op, Op::Branch(..)));
        let mut results = commands
            .iter()
            .filter(|command| command.op == Op::Return)
            .flat_map(|command| &command.operands)
            .peekable();
        match command.op {
            Op::Branch(Test::Eq | Test::Ne, _)
                if other.is_some_and(|other| other.local().is_some()) =>
            {
                true
            }
            _ if !is_piecewise => false,
            Op::Builtin(Builtin::Neg) => true,
            Op::Binary(Binary::Sub) if position == 1 => true,
            Op::Branch(..) | Op::Binary(Binary::CompareLow | Binary::CompareHigh) => {
                are_intervals
                    || results.peek().is_some() && !results.any(|result| is_in(&self.all, result))
            }
            _ => are_intervals,
        }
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
