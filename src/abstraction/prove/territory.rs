//! Where each token's values lie, field by field. It serves objects and numbers alike.

use super::extent::Piece;
use super::survey::Survey;
use super::{Cardinality, facts};
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{Formula, NodeId, Nodes, Op, Type, Value};
use crate::logic::solver::{Answer, Region, Searcher};

/// A region for each field. It may hold other tokens' values too.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub regions: Vec<Region>,
    /// Some values of the token in it, as their fields.
    pub samples: Vec<Vec<Value>>,
}

pub(super) struct Territory {
    /// For each token, places that hold all its values.
    pub places: Vec<Vec<Place>>,
    pub cardinalities: Vec<Cardinality>,
    /// The search for a value without a token. If one is found, the rest is empty.
    pub unclassified: Answer,
}

impl Territory {
    pub fn of(classifier: &Classifier, searcher: &mut Searcher) -> Self {
        if classifier.ty == Type::Object {
            return Self::of_objects(classifier, searcher);
        }
        let (survey, unclassified) = Survey::of(classifier, searcher);
        let place = |piece: &Piece| Place {
            regions: vec![piece.region.clone()],
            samples: piece.samples.iter().map(|sample| vec![sample.clone()]).collect(),
        };
        let places =
            survey.extents.iter().map(|pieces| pieces.iter().map(place).collect()).collect();
        Self { places, cardinalities: facts::cardinalities(&survey), unclassified }
    }

    fn of_objects(classifier: &Classifier, searcher: &mut Searcher) -> Self {
        let unclassified = find_record(classifier, &classifier.lacks_any(), searcher);
        let tokens = if matches!(unclassified, Answer::Found(_)) { 0 } else { classifier.tokens };
        let (places, cardinalities) =
            (0..tokens).map(|token| locate(classifier, token, searcher)).unzip();
        Self { places, cardinalities, unclassified }
    }
}

pub(super) fn everywhere(classifier: &Classifier) -> Vec<Region> {
    classifier.variables().iter().map(|&ty| Region::of_type(ty)).collect()
}

/// Searches all of a classifier's fields, and gives what it finds as one record.
pub(super) fn find_record(
    classifier: &Classifier,
    formula: &Formula,
    searcher: &mut Searcher,
) -> Answer {
    match searcher.insist(formula, &everywhere(classifier)) {
        Answer::Found(fields) => Answer::Found(vec![Value::Record(fields.into())]),
        other => other,
    }
}

/// Finds one object with the token, and then which of its fields are the same in all others.
fn locate(
    classifier: &Classifier,
    token: Token,
    searcher: &mut Searcher,
) -> (Vec<Place>, Cardinality) {
    let mut place = Place { regions: everywhere(classifier), samples: Vec::new() };
    let mut find = |also: &dyn Fn(&mut Nodes, &[NodeId]) -> NodeId| {
        let formula = classifier.formula_on_fields(|nodes, fields| {
            let facts =
                vec![classifier.is_member(nodes, fields, TokenSet::of(token)), also(nodes, fields)];
            nodes.all(facts)
        });
        searcher.insist(&formula, &everywhere(classifier))
    };
    let first = match find(&|nodes, _| nodes.all(Vec::new())) {
        Answer::Found(first) => first,
        Answer::Impossible => return (Vec::new(), Cardinality::None),
        Answer::Undecided => return (vec![place], Cardinality::Undecided),
    };
    place.samples.push(first.clone());
    for (index, value) in first.iter().enumerate() {
        match find(&|nodes, fields| nodes.apply_to_constant(Op::Ne, fields[index], value.clone())) {
            Answer::Impossible => {
                place.regions[index] = Region::Point(classifier.fields[index], value.clone())
            }
            Answer::Found(other) => place.samples.push(other),
            Answer::Undecided => {}
        }
    }
    let record = |fields: &Vec<Value>| Value::Record(fields[..].into());
    let cardinalities = match &place.samples[..] {
        [one, other, ..] => Cardinality::Several(record(one), record(other)),
        _ if place.regions.iter().all(|region| region.count() == 1) => {
            Cardinality::One(record(&first))
        }
        _ => Cardinality::Undecided,
    };
    (vec![place], cardinalities)
}
