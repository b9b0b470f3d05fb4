//! Code that all summaries share: the look-up of a table's cell, and conversions between values and
//! tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::abstraction::operation::Outcome;
use crate::abstraction::{Domain, OperationTable, Token};
use crate::program::bir::{
    Binary, Builtin, CodeBuilder, Gap, Kind, Label, Local, Op, Operand, Scalar, Test, TypeId,
};
use crate::program::flow::Interval;
use crate::program::reduce::specialise::{classify, cover};

/// The object whose method a summary stands for.
pub(super) const THIS: Operand = Operand::Local(Local(0));

/// Of a method. The receiver is the first parameter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub name: String,
    pub parameters: Vec<Kind>,
    pub result: Option<Kind>,
}

impl Signature {
    pub fn builder(&self) -> CodeBuilder {
        let parameters = self.parameters.iter().copied().map(Kind::scalar);
        CodeBuilder::new(parameters, self.result.map(Kind::scalar))
    }
}

pub(super) fn unmodelled() -> Op {
    let text = "a method that the model of a bound collection or string lacks";
    Op::Gap(Gap::Unsupported, text.into())
}

/// Goes on only with an object of the type, and gives the label to which others jump.
pub(super) fn branch_unless_instance(body: &mut CodeBuilder, ty: TypeId, object: Operand) -> Label {
    let is_instance = body.value(Op::Is(ty), &[object], Scalar::Boolean);
    body.branch(is_instance, Test::Eq, Operand::Int(0))
}

/// Any `int` from `low` to `high`.
pub(super) fn choose(body: &mut CodeBuilder, low: i32, high: i32) -> Operand {
    body.value(Builtin::Choose, &[low, high].map(Operand::Int), Scalar::Int)
}

/// Jumps to any of the labels.
pub(super) fn goto_any(body: &mut CodeBuilder, labels: &[Label]) {
    match *labels {
        [] => body.effect(unmodelled(), &[]),
        [only] => body.goto(only),
        [first, ..] => {
            let chosen = choose(body, 0, labels.len() as i32 - 1);
            body.effect(Op::Switch((0..).zip(labels.iter().copied()).collect(), first), &[chosen]);
        }
    }
}

/// The number of a concrete value's token. A string is given by its characters.
pub(super) fn token_of(body: &mut CodeBuilder, domain: &Domain, value: Operand) -> Operand {
    let (to, done) = (body.code.temporary(Scalar::Int), body.label());
    let labels: Vec<_> = domain.tokens.iter().map(|_| body.label()).collect();
    if !classify(body, &domain.classifier, value, domain.all(), |token| labels[token]) {
        goto_any(body, &labels);
    }
    for (label, token) in labels.into_iter().zip(0..) {
        body.place(label);
        body.assign(to, Op::Copy, &[Operand::Int(token)]);
        body.goto(done);
    }
    body.place(done);
    to.into()
}

/// Any `boolean` or `int` that a result's token may stand for.
pub(super) fn number_of(body: &mut CodeBuilder, domain: &Arc<Domain>, token: Token) -> Operand {
    if domain.is_truth() {
        return Operand::Int((token == Domain::TRUE).into());
    }
    let pieces = cover(&domain.classifier, Kind::Int).into_iter();
    let ranges = pieces.filter(|piece| piece.tokens.contains(token)).map(|piece| piece.range);
    match ranges.reduce(|hull, piece| hull.hull(&piece)).unwrap_or(Interval::point(0)) {
        Interval { low, high } if low == high => Operand::Int(low as i32),
        Interval { low, high } => choose(body, low as i32, high as i32),
    }
}

/// Jumps to any outcome of the cell for the operands' tokens, and gives the label of each outcome.
/// A cell without one goes to `otherwise`.
pub(super) fn look_up<'t>(
    body: &mut CodeBuilder,
    table: &'t OperationTable,
    tokens: &[Operand],
    otherwise: Label,
) -> BTreeMap<&'t Outcome, Label> {
    let mut index = tokens[0];
    for (&token, domain) in tokens.iter().zip(&table.operation.operands).skip(1) {
        let row = body.binary(index, Binary::Mul, Operand::Int(domain.tokens.len() as i32));
        index = body.binary(row, Binary::Add, token);
    }
    let outcomes = table.operation.method().map_or(&[][..], |method| &method.outcomes);
    let (mut labels, mut choices, mut cases) = (BTreeMap::new(), IndexMap::new(), Vec::new());
    for (cell, case) in table.cells.iter().zip(0..) {
        let label = |result| *labels.entry(&outcomes[result]).or_insert_with(|| body.label());
        let targets: Vec<_> = cell.results.iter().map(label).collect();
        if !targets.is_empty() {
            cases.push((case, *choices.entry(targets).or_insert_with(|| body.label())));
        }
    }
    body.effect(Op::Switch(cases.into(), otherwise), &[index]);
    for (targets, label) in choices {
        body.place(label);
        goto_any(body, &targets);
    }
    labels
}
