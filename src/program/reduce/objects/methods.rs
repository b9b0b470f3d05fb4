//! What the summaries of all methods share: the look-up of a cell, and the numbers that go in and out.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::declarations::{CallMode, Declarations};
use crate::abstraction::{Domain, OperationTable, Outcome, Token};
use crate::program::bir::{Binary, Builtin, Command, Kind, Op, Operand, ProcId, Scalar};
use crate::program::flow::Interval;
use crate::program::reduce::body::{Body, Label};
use crate::program::reduce::specialise::{classify, cover};
use crate::program::reduce::{REST_OF_CALL, Source};

/// The kinds of a method's operands, and of its result.
pub(super) type Signature = (Vec<Kind>, Option<Kind>);

/// The number of a concrete value's token. A string is given by its characters.
pub(super) fn token_of(body: &mut Body, domain: &Domain, value: Operand) -> Operand {
    let (to, done) = (body.code.temporary(Scalar::Int), body.label());
    let labels: Vec<_> = domain.tokens.iter().map(|_| body.label()).collect();
    if !classify(body, &domain.classifier, value, domain.all(), |token| labels[token]) {
        body.any_of(&labels);
    }
    for (label, token) in labels.into_iter().zip(0..) {
        body.place(label);
        body.help(Some(to), Op::Copy, &[Operand::Int(token)]);
        body.goto(done);
    }
    body.place(done);
    to.into()
}

/// Every `boolean` or `int` that a result's token may stand for.
pub(super) fn number_of(body: &mut Body, domain: &std::sync::Arc<Domain>, token: Token) -> Operand {
    if domain.is_truth() {
        return Operand::Int((token == Domain::TRUE).into());
    }
    let pieces = cover(&domain.classifier, Kind::Int)
        .into_iter()
        .filter(|(_, tokens)| tokens.contains(token));
    match pieces.map(|(piece, _)| piece).reduce(|a, b| a.hull(&b)).unwrap_or(Interval::point(0)) {
        Interval { low, high } if low == high => Operand::Int(low as i32),
        Interval { low, high } => body.compute(
            Scalar::Int,
            Builtin::Choose,
            &[low, high].map(|bound| Operand::Int(bound as i32)),
        ),
    }
}

/// Jumps by the numbers of the operands' tokens, and gives each outcome with its label.
/// A cell without any goes to `otherwise`.
pub(super) fn look_up<'t>(
    body: &mut Body,
    table: &'t OperationTable,
    tokens: &[Operand],
    otherwise: Label,
) -> Vec<(&'t Outcome, Label)> {
    let mut index = tokens[0];
    for (&token, domain) in tokens.iter().zip(&table.operation.operands).skip(1) {
        let row = body.compute(
            Scalar::Int,
            Op::Binary(Binary::Mul),
            &[index, Operand::Int(domain.tokens.len() as i32)],
        );
        index = body.compute(Scalar::Int, Op::Binary(Binary::Add), &[row, token]);
    }
    let outcomes = table.operation.method().map_or(&[][..], |method| &method.outcomes);
    let (mut labels, mut cells, mut cases) = (BTreeMap::new(), IndexMap::new(), Vec::new());
    for (cell, at) in table.cells.iter().zip(0..) {
        let possible = cell.results.iter().map(|result| &outcomes[result]);
        let targets: Vec<_> = possible
            .map(|outcome| *labels.entry(outcome).or_insert_with(|| body.label()))
            .collect();
        cases.extend(
            (!targets.is_empty())
                .then(|| (at, *cells.entry(targets).or_insert_with(|| body.label()))),
        );
    }
    body.help(None, Op::Switch(cases.into(), otherwise), &[index]);
    for (all, label) in cells {
        body.place(label);
        body.any_of(&all);
    }
    labels.into_iter().collect()
}

impl Declarations {
    /// A procedure that calls `step` between what `around` writes before it, and after it however it ends.
    pub fn wrapped(&mut self, name: &str, step: Body, around: impl Fn(&mut Body, bool)) -> ProcId {
        let (parameters, result) = (step.code.parameter_kinds(), step.code.result);
        let step = self.procedure(&format!("{name} step"), CallMode::Atomic, step);
        let mut body = Body::blank(&parameters, result.map(Scalar::kind));
        around(&mut body, true);
        let (to, thrown, failed) = (
            result.map(|scalar| body.code.temporary(scalar)),
            body.code.temporary(Scalar::Ref),
            body.label(),
        );
        body.code.catches.push(vec![crate::program::bir::Handler {
            ty: None,
            to: thrown,
            target: failed,
        }]);
        let call = Command::new(
            to,
            Op::Call(step),
            &Vec::from_iter((0..parameters.len()).map(Body::parameter)),
        );
        body.push(
            Command { catch: Some(0), ..call },
            Source { at: Some(REST_OF_CALL), notes: Vec::new() },
        );
        around(&mut body, false);
        body.help(None, Op::Return, &Vec::from_iter(to.map(Operand::from)));
        body.place(failed);
        around(&mut body, false);
        body.help(None, Builtin::Throw, &[thrown.into()]);
        self.procedure(name, CallMode::Open, body)
    }
}
