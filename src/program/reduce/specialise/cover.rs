//! Where on the number line each token of an integer domain may lie, found without a solver.

use crate::abstraction::{Classifier, TokenSet};
use crate::logic::concrete::{Node, Op, Value};
use crate::program::bir::Kind;
use crate::program::flow::Interval;

/// Pieces in rising order, each with the tokens that its values may have.
pub(crate) fn cover(classifier: &Classifier, kind: Kind) -> Vec<(Interval, TokenSet)> {
    let whole = Interval::of_kind(kind);
    let constants = classifier.nodes.iter().filter_map(|(node, _)| match node {
        Node::Constant(Value::Integer(constant)) => i128::try_from(constant).ok(),
        _ => None,
    });
    let mut starts: Vec<_> =
        constants.flat_map(|constant| [constant, constant + 1]).chain([whole.low]).collect();
    starts.retain(|start| whole.contains(start));
    starts.sort_unstable();
    starts.dedup();
    let ends = starts.iter().skip(1).map(|start| start - 1).chain([whole.high]);
    let piece = |(&low, high)| (Interval { low, high }, tokens(classifier, Interval { low, high }));
    starts.iter().zip(ends).map(piece).collect()
}

/// Within a piece, a comparison of the value with a constant has one outcome.
fn tokens(classifier: &Classifier, piece: Interval) -> TokenSet {
    let (nodes, sample) = (&classifier.nodes, Value::Integer(piece.low.into()));
    if piece.size() == 1 {
        return classifier.token_of(&sample).into_iter().collect();
    }
    let values = nodes.evaluate(&[sample]);
    let is_plain = |id| matches!(nodes[id], Node::Variable(_) | Node::Constant(_));
    let mut truths = Vec::<Option<bool>>::with_capacity(nodes.len());
    for (node, ty) in nodes.iter() {
        let decided = |parts: &[crate::logic::concrete::NodeId], by: bool| {
            let mut all = parts.iter().map(|part| truths[part.index()]);
            let is_decided = all.clone().any(|truth| truth == Some(by));
            is_decided.then_some(by).or(all.all(|truth| truth.is_some()).then_some(!by))
        };
        let truth = match *node {
            Node::Constant(Value::Boolean(truth)) => Some(truth),
            Node::Apply(Op::Not, _, operand, _) => truths[operand.index()].map(|truth| !truth),
            Node::Apply(op, overflow, a, b) if op.is_test() && is_plain(a) && is_plain(b) => {
                let both = values.get(a).zip(values.get(b));
                both.and_then(|(left, right)| op.apply(ty, overflow, left, right))
                    .map(|result| result == Value::TRUE)
            }
            Node::All(ref parts) => decided(parts, false),
            Node::Any(ref parts) => decided(parts, true),
            _ => None,
        };
        truths.push(truth);
    }
    let arms = classifier.arms.iter().map(|arm| (arm.token, truths[arm.guard.index()]));
    let last = arms.clone().position(|(_, truth)| truth == Some(true)).unwrap_or(usize::MAX - 1);
    arms.take(last + 1).filter(|&(_, truth)| truth != Some(false)).map(|(token, _)| token).collect()
}
