//! Whether the few values that a clock is given stand for all that it could have.
//!
//! A model tries a stall of no time and of the most time at each `reading`. An ordering of values
//! that are monotone in the stall has no other outcome between those ends. Sums and multiples of
//! readings are linear unless they wrap round, which the machine watches for. A quotient or a clamp
//! is monotone, but only until it is combined with another time. Once one ordering depends on the
//! stall, another sees only one end of what is left.

use rustc_hash::FxHashSet;

use crate::program::bir::{
    Binary, Builtin, Code, Command, FlowGraph, Kind, Local, Model, Op, Operand, ProcId, Relevance,
    Scalar, Test, reaching,
};

pub(super) const IRREGULAR: &str = "the clock can show any time, and is used for more than measuring \
    and comparing intervals; pass the time in, or leave the timing out";
pub(super) const OVERFLOWS: &str = "arithmetic on a time overflows, so a short pause may do what \
    neither none nor a long one does; keep the numbers in range, or pass the time in";
pub(super) const NO_STALLS: &str =
    "that stall does not fall within a library, which was tried only in some runs";
pub(super) const COMBINED: &str = "several tests depend on the clock, and not every combination of \
    their outcomes was tried; give each a generous limit, or pass the time in";

/// How the values that come from `reading` commands are used.
#[derive(Default)]
pub(super) struct ClockUses {
    /// The branches that order them, and the arithmetic that must not overflow.
    pub watched: FxHashSet<(ProcId, usize)>,
    /// Whether one matters in a way that does not keep their order.
    pub is_irregular: bool,
    /// Whether one is passed to a wait with no test that it is positive. The wait then tests that.
    pub has_unguarded_wait: bool,
}

impl ClockUses {
    pub fn new<'r>(model: &Model, relevance: impl FnOnce() -> &'r Relevance) -> Self {
        let mut uses = Self::default();
        if !model.uses(Builtin::Stall) {
            return uses;
        }
        let relevance = relevance();
        let mut graph = relevance.flow_graph(model);
        let is_formula =
            Vec::from_iter(model.procedures.iter().map(|procedure| {
                procedure.file.is_none() && !procedure.code.ops().any(has_effect)
            }));
        // Everyone converts units, so each call of a formula is followed by itself.
        let formula = |op: &Op| model.callees(op).find(|callee| is_formula[callee.index()]);
        for (id, _, command) in model.sites() {
            if let Some((_, to)) = formula(&command.op).zip(command.to) {
                locals(command).for_each(|argument| graph.add(id, argument, to));
            }
        }
        let cut = |graph: &mut FlowGraph, is_cut: &[bool]| {
            let ids = (0..is_cut.len()).filter(|&at| is_cut[at]).map(ProcId::at);
            ids.for_each(|id| graph.cut_parameters(model, id));
        };
        cut(&mut graph, &is_formula);
        let readings = readings(model, &graph);
        let is_wait = waits(model, &graph.downstream(readings.clone()));
        cut(&mut graph, &is_wait);
        let is_time = graph.downstream(readings);
        let times = |id, command: &Command| locals(command).filter(|&x| is_time(id, x)).count();
        let is_interval = graph.downstream(model.results_of(|id, command| {
            command.op == Op::Binary(Binary::Sub) && times(id, command) == 2
        }));
        let is_bent = graph.downstream(model.results_of(|id, command| {
            times(id, command) > 0
                && (formula(&command.op).is_some() || rounds(&model[id].code, command))
        }));
        for (id, at, command) in model.sites() {
            let is_inside = is_wait[id.index()] || is_formula[id.index()];
            let matters = |position: &usize| {
                let local = command.operands[*position].local();
                local.is_some_and(|x| is_time(id, x) && !(is_inside && is_parameter(model, id, x)))
                    && relevance.operand(model, id, command, *position)
            };
            let timed = Vec::from_iter((0..command.operands.len()).filter(matters));
            let Some(&last) = timed.last() else { continue };
            let values = || timed.iter().filter_map(|&position| command.operands[position].local());
            let formulas =
                || model.callees(&command.op).filter(|callee| is_formula[callee.index()]);
            let combines = matches!(command.op, Op::Binary(_) | Op::Branch(..));
            let may_turn = timed.len() > 1
                && (combines || formulas().next().is_some())
                && (command.op == Op::Binary(Binary::Mul)
                    || values().any(|value| is_bent(id, value))
                    || values().all(|value| is_interval(id, value)));
            uses.is_irregular |= may_turn
                || !keeps_order(model, command, last)
                || formulas().any(|callee| !is_clamp(&model[callee].code, &timed));
            uses.has_unguarded_wait |= model.callees(&command.op).any(|to| is_wait[to.index()])
                && !values().all(|value| is_tested_for_sign(&model[id].code, at, value));
            uses.watched.insert((id, at));
            for callee in formulas() {
                let commands = model[callee].code.commands.iter().enumerate();
                let arithmetic = commands.filter(|(_, inner)| !matches!(inner.op, Op::Branch(..)));
                uses.watched.extend(arithmetic.map(|(at, _)| (callee, at)));
            }
        }
        uses
    }
}

/// The program's own readings, and what a library returns to it from a reading of the library's.
fn readings(model: &Model, graph: &FlowGraph) -> Vec<(ProcId, Local)> {
    let is_reader = Vec::from_iter(model.codes().map(reads_clock));
    let is_fresh = graph.clone().without_heap().downstream(model.results_of(|_, command| {
        model.callees(&command.op).any(|callee| is_reader[callee.index()])
    }));
    model.results_of(|id, command| {
        command.op == Builtin::Reading.into()
            || model[id].file.is_some() && command.to.is_some_and(|to| is_fresh(id, to))
    })
}

/// Whether `value > 0` is tested between the last assignment to it and the command `at`.
fn is_tested_for_sign(code: &Code, at: usize, value: Local) -> bool {
    let mut since =
        code.commands[..at].iter().rev().take_while(|command| command.to != Some(value));
    since.any(|command| {
        matches!(command.op, Op::Branch(Test::Gt | Test::Le, _))
            && command.operands[..] == [Operand::Local(value), Operand::Long(0)]
    })
}

fn locals(command: &Command) -> impl Iterator<Item = Local> {
    command.operands.iter().filter_map(|operand| operand.local())
}

fn is_parameter(model: &Model, id: ProcId, local: Local) -> bool {
    local.index() < model[id].code.parameters
}

/// For each procedure, whether it is a library's, and passes a time on to the clock's own code.
/// It takes that for a duration, and the model tries both ends of a wait.
fn waits(model: &Model, is_time: &impl Fn(ProcId, Local) -> bool) -> Vec<bool> {
    let written = |op: &Op| if let Op::Write(global) = *op { Some(global) } else { None };
    let clock_codes = model.codes().filter(|code| reads_clock(code));
    let clocks = FxHashSet::from_iter(clock_codes.flat_map(Code::ops).filter_map(written));
    let is_clock = |op: &Op| matches!(op, Op::Read(global) if clocks.contains(global));
    let (mut callers, mut timers) = (vec![Vec::new(); model.procedures.len()], Vec::new());
    for (id, _, command) in model.sites() {
        if model[id].file.is_none() && locals(command).any(|local| is_time(id, local)) {
            model.callees(&command.op).for_each(|callee| callers[callee.index()].push(id.index()));
            timers.extend(model[id].code.ops().any(is_clock).then_some(id.index()));
        }
    }
    reaching(&callers, timers)
}

fn reads_clock(code: &Code) -> bool {
    code.ops().any(|op| *op == Builtin::Stall.into())
}

/// A library's procedure that has no such command is a formula in its parameters.
fn has_effect(op: &Op) -> bool {
    match op {
        Op::Builtin(builtin) => !matches!(builtin, Builtin::Neg | Builtin::NotNull),
        _ => matches!(op, Op::Call(_) | Op::Dispatch(_) | Op::Put(_) | Op::Write(_)),
    }
}

/// Whether a formula only scales and bounds the `timed` parameters, as `max` does.
fn is_clamp(code: &Code, timed: &[usize]) -> bool {
    let mut scaled = FxHashSet::from_iter(timed.iter().map(|&at| Local::at(at)));
    let has = |scaled: &FxHashSet<_>, operand: &Operand| {
        operand.local().is_some_and(|local| scaled.contains(&local))
    };
    let reads = |scaled: &FxHashSet<_>, command: &Command| {
        command.operands.iter().filter(|operand| has(scaled, operand)).count()
    };
    while let Some(found) = code.commands.iter().find_map(|command| {
        command.to.filter(|to| !scaled.contains(to) && reads(&scaled, command) > 0)
    }) {
        scaled.insert(found);
    }
    let mut uses = code.commands.iter().filter(|command| reads(&scaled, command) > 0);
    uses.clone().any(|command| command.op == Op::Return)
        && uses.all(|command| match command.op {
            Op::Binary(Binary::Mul | Binary::Div) => !has(&scaled, &command.operands[1]),
            Op::Branch(test, _) => !matches!(test, Test::Eq | Test::Ne),
            _ => matches!(command.op, Op::Copy | Op::Convert(_) | Op::Return),
        })
}

/// A `double` holds any difference of times closely enough.
fn rounds(code: &Code, command: &Command) -> bool {
    let is_integer = || code.kind(command.operands[0]).is_integer();
    match command.op {
        Op::Binary(Binary::Div) => is_integer(),
        Op::Convert(to) => to == Scalar::Float || to.kind().is_integer() && !is_integer(),
        _ => false,
    }
}

/// `last` is the position of the last operand that is a time.
fn keeps_order(model: &Model, command: &Command, last: usize) -> bool {
    use Binary::{Add, CompareHigh, CompareLow, Div, Mul, Sub};
    match command.op {
        Op::Binary(Add | Sub | Mul | CompareLow | CompareHigh) => true,
        Op::Binary(Div) => last == 0,
        Op::Branch(test, _) => !matches!(test, Test::Eq | Test::Ne),
        Op::Call(callee) => !model[callee].is_pure,
        Op::Copy | Op::Convert(_) | Op::Return | Op::Dispatch(_) | Op::Put(_) | Op::Write(_) => {
            true
        }
        Op::Builtin(builtin) => matches!(builtin, Builtin::Neg | Builtin::Reading),
        _ => false,
    }
}

/// Arithmetic that may be on a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Binary(Binary),
    Neg,
    Convert(Scalar),
}

impl Arithmetic {
    /// The result, and whether it overflows. `None` if an integer is divided by zero.
    pub fn apply(self, kind: Kind, left: u64, right: u64) -> Option<(u64, bool)> {
        let (result, result_kind) = match self {
            Self::Binary(op) if op.is_comparison() => {
                return Some((op.apply(kind, left, right)?, false));
            }
            Self::Binary(op) => (op.apply(kind, left, right)?, kind),
            Self::Neg => (kind.negate(left), kind),
            Self::Convert(to) => (kind.convert(to, left), to.kind()),
        };
        if !kind.is_integer() || !result_kind.is_integer() {
            let real = f64::from_bits(result_kind.convert(Scalar::Double, result));
            let is_narrowed =
                matches!(self, Self::Convert(to) if to.kind() == Kind::Int && to != Scalar::Int);
            return Some((result, is_narrowed || !real.is_finite()));
        }
        let signed = |kind: Kind, bits| i128::from(kind.convert(Scalar::Long, bits).cast_signed());
        let (left, right) = (signed(kind, left), signed(kind, right));
        let exact = match self {
            Self::Binary(Binary::Add) => left + right,
            Self::Binary(Binary::Sub) => left - right,
            Self::Binary(Binary::Mul) => left * right,
            Self::Binary(Binary::Div) => left / right,
            Self::Binary(_) => return Some((result, false)),
            Self::Neg => -left,
            Self::Convert(_) => left,
        };
        Some((result, exact != signed(result_kind, result)))
    }
}
