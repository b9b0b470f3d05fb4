//! What a survey shows about tokens and arms.

use super::Cardinality;
use super::survey::Survey;
use crate::logic::solver::{Answer, Searcher};

/// Dead arms are only warned of, so a huge function is not searched for them.
const MAX_ARMS_TIMES_NODES: usize = 4_000_000;

pub(super) fn cardinalities(survey: &Survey) -> Vec<Cardinality> {
    let of_token = |pieces: &Vec<super::extent::Piece>| {
        let mut members = pieces.iter().flat_map(|piece| &piece.samples).cloned();
        match (members.next(), members.next()) {
            (Some(first), Some(second)) => Cardinality::Several(first, second),
            _ if pieces.iter().any(|piece| !piece.is_exact) => Cardinality::Undecided,
            (Some(only), _) => Cardinality::One(only),
            _ => Cardinality::None,
        }
    };
    survey.extents.iter().map(of_token).collect()
}

pub(super) fn dead_arms(survey: &Survey, searcher: &mut Searcher) -> Vec<usize> {
    let classifier = survey.classifier;
    let arms = &classifier.arms;
    if arms.len().saturating_mul(classifier.nodes.len()) > MAX_ARMS_TIMES_NODES {
        return Vec::new();
    }
    let is_dead = |&arm: &usize| {
        let pieces = &survey.extents[arms[arm].token];
        if arms.iter().filter(|other| other.token == arms[arm].token).count() == 1 {
            return pieces.is_empty();
        }
        let formula =
            classifier.formula(|nodes, n| classifier.takes_arm(nodes, &[n], |a| a == arm));
        let mut samples = pieces.iter().flat_map(|piece| &piece.samples);
        !samples.any(|sample| formula.holds(std::slice::from_ref(sample)))
            && pieces.iter().all(|piece| {
                searcher.find(&formula, std::slice::from_ref(&piece.region)) == Answer::Impossible
            })
    };
    (0..arms.len()).filter(is_dead).collect()
}
