//! Where on the number line each token of an integer domain may lie, found without a solver.

use crate::abstraction::{Classifier, TokenSet};
use crate::logic::concrete::{Node, Op, Value};
use crate::program::bir::Kind;
use crate::program::flow::Interval;

/// Pieces in rising order, each with the tokens that its values may have.
pub(crate) fn cover(classifier: &Classifier, kind: Kind) -> Vec<(Interval, TokenSet)> {
    let whole = Interval::of_kind(kind);
    let constants = classifier.nodes.iter().filter_map(|own| match own.0 {
        Node::Constant(Value::Integer(own)) => i128::try_from(own).ok(),
        _ => None,
    });
    let mut starts: Vec<_> = constants.flat_map(|own| [own, own + 1]).chain([whole.low]).collect();
    starts.retain(|&own| whole.contains(own));
    starts.sort_unstable();
    starts.dedup();
    let ends = starts.iter().skip(1).map(|own| own - 1).chain([whole.high]);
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
            let mut all = parts.iter().map(|own| truths[own.index()]);
            let is_decided = all.clone().any(|own| own == Some(by));
            is_decided.then_some(by).or(all.all(|own| own.is_some()).then_some(!by))
        };
        let truth = match *node {
            Node::Constant(Value::Boolean(own)) => Some(own),
            Node::Apply(Op::Not, _, own, _) => truths[own.index()].map(|own| !own),
            Node::Apply(op, overflow, a, b) if op.is_test() && is_plain(a) && is_plain(b) => {
                let both = values.get(a).zip(values.get(b));
                both.and_then(|own| op.apply(ty, overflow, own.0, own.1))
                    .map(|own| own == Value::TRUE)
            }
            Node::All(ref parts) => decided(parts, false),
            Node::Any(ref parts) => decided(parts, true),
            _ => None,
        };
        truths.push(truth);
    }
    let arms = classifier.arms.iter().map(|arm| (arm.token, truths[arm.guard.index()]));
    let last = arms.clone().position(|own| own.1 == Some(true)).unwrap_or(usize::MAX - 1);
    arms.take(last + 1).filter(|own| own.1 != Some(false)).map(|own| own.0).collect()
}
