//! The reals, cut at the constants of an abstraction's function.

use std::collections::BTreeSet;
use std::ops::Bound;

use dashu_ratio::RBig;

use super::{Fill, Stretch, sample, token_of};
use crate::abstraction::Classifier;
use crate::logic::concrete::{Op, Type, Value};
use crate::logic::solver::{Answer, Region, Searcher};

/// With no more constants than this, their quotients are cuts too, as `2 * n < 1` needs.
const FEW_CONSTANTS: usize = 8;

pub(super) fn stretches(classifier: &Classifier, searcher: &mut Searcher) -> Vec<Stretch> {
    let (mut stretches, mut low) = (Vec::new(), None);
    let cuts = cuts(classifier);
    for high in cuts.iter().map(Some).chain([None]) {
        stretches.push(between(low, high, classifier, searcher));
        stretches.extend(high.map(|cut| Stretch::point(classifier, Value::Real(cut.clone()))));
        low = high;
    }
    stretches
}

fn cuts(classifier: &Classifier) -> BTreeSet<RBig> {
    let constants =
        classifier.nodes.ids().filter_map(|id| match classifier.nodes.as_constant(id)? {
            Value::Real(constant) => Some(constant.clone()),
            _ => None,
        });
    let constants = BTreeSet::from_iter(constants);
    let divisors = constants.iter().filter(|by| constants.len() <= FEW_CONSTANTS && !by.is_zero());
    let quotients = divisors.flat_map(|by| constants.iter().map(move |constant| constant / by));
    let cuts = quotients.chain(constants.iter().cloned()).chain([RBig::ZERO]);
    cuts.flat_map(|cut| [-cut.clone(), cut]).collect()
}

/// Neither end is included. `None` is no end.
fn between(
    low: Option<&RBig>,
    high: Option<&RBig>,
    classifier: &Classifier,
    searcher: &mut Searcher,
) -> Stretch {
    let inside = Value::Real(match (low, high) {
        (Some(low), Some(high)) => (low + high) / RBig::from(2),
        (Some(low), None) => low + RBig::ONE,
        (None, high) => high.unwrap_or(&RBig::ZERO) - RBig::ONE,
    });
    let [low, high] = [low, high].map(|end| end.cloned().map(Value::Real));
    let token = token_of(classifier, &inside);
    let has_other = classifier.formula(|nodes, n| {
        let mut facts = vec![nodes.call(&classifier.lacks(token), &[n])];
        for (op, end) in [(Op::Gt, &low), (Op::Lt, &high)] {
            facts.extend(end.clone().map(|end| nodes.apply_to_constant(op, n, end)));
        }
        nodes.all(facts)
    });
    let fill = match searcher.insist(&has_other, &[Region::of_type(Type::Real)]) {
        Answer::Impossible => Fill::Token(token),
        Answer::Found(other) => sample(classifier, other.into_iter().chain([inside])),
        Answer::Undecided => sample(classifier, [inside].into_iter()),
    };
    let [low, high] = [low, high].map(|end| end.map_or(Bound::Unbounded, Bound::Excluded));
    Stretch { low, high, fill }
}
