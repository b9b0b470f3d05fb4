//! Where on the number line each token of an integer domain may lie, found without a solver.

use crate::abstraction::{Classifier, TokenSet};
use crate::logic::concrete::{Node, NodeId, Op, Value};
use crate::program::bir::Kind;
use crate::program::flow::Interval;

/// A part of the number line, with the tokens that its values may have.
pub(crate) struct Piece {
    pub range: Interval,
    pub tokens: TokenSet,
}

/// The whole line, in rising order.
pub(crate) fn cover(classifier: &Classifier, kind: Kind) -> Vec<Piece> {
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
    let ranges = starts.iter().zip(ends).map(|(&low, high)| Interval { low, high });
    ranges.map(|range| Piece { range, tokens: tokens(classifier, range) }).collect()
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
        let decided = |parts: &[NodeId], decisive: bool| {
            let mut known = parts.iter().map(|part| truths[part.index()]);
            if known.clone().any(|truth| truth == Some(decisive)) {
                return Some(decisive);
            }
            known.all(|truth| truth.is_some()).then_some(!decisive)
        };
        let truth = match *node {
            Node::Constant(Value::Boolean(truth)) => Some(truth),
            Node::Apply(Op::Not, _, operand, _) => truths[operand.index()].map(|truth| !truth),
            Node::Apply(op, overflow, left, right)
                if op.is_test() && is_plain(left) && is_plain(right) =>
            {
                let both = values.get(left).zip(values.get(right));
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
