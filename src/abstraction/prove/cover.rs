//! Covers each token's values with boxes: a region for each field. It serves objects and numbers alike.

use super::Cardinality;
use super::concretisation::Concretisation;
use super::pieces::Piece;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{Formula, NodeId, Nodes, Op, Type, Value};
use crate::logic::solver::{Answer, Region, Searcher};

/// A region for each field. It may hold other tokens' values too.
#[derive(Clone, Default)]
pub(super) struct FieldBox {
    pub regions: Vec<Region>,
    /// Some values of the token in it, as their fields.
    pub samples: Vec<Vec<Value>>,
}

pub(super) struct Cover {
    /// For each token, boxes that hold all its values.
    pub boxes: Vec<Vec<FieldBox>>,
    pub cardinalities: Vec<Cardinality>,
    /// The search for a value without a token. If one is found, the rest is empty.
    pub unclassified: Answer,
}

impl Cover {
    pub fn of(classifier: &Classifier, searcher: &mut Searcher) -> Self {
        if classifier.ty == Type::Object {
            return Self::of_objects(classifier, searcher);
        }
        let (concrete, unclassified) = Concretisation::of(classifier, searcher);
        let part = |piece: &Piece| FieldBox {
            regions: vec![piece.region.clone()],
            samples: piece.samples.iter().map(|sample| vec![sample.clone()]).collect(),
        };
        let boxes =
            concrete.pieces.iter().map(|pieces| pieces.iter().map(part).collect()).collect();
        Self { boxes, cardinalities: concrete.cardinalities(), unclassified }
    }

    fn of_objects(classifier: &Classifier, searcher: &mut Searcher) -> Self {
        let unclassified = find_record(classifier, &classifier.lacks_any(), searcher);
        let tokens = if matches!(unclassified, Answer::Found(_)) { 0 } else { classifier.tokens };
        let (boxes, cardinalities) =
            (0..tokens).map(|token| locate(classifier, token, searcher)).unzip();
        Self { boxes, cardinalities, unclassified }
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
) -> (Vec<FieldBox>, Cardinality) {
    let mut part = FieldBox { regions: everywhere(classifier), samples: Vec::new() };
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
        Answer::Undecided => return (vec![part], Cardinality::Undecided),
    };
    part.samples.push(first.clone());
    for (index, value) in first.iter().enumerate() {
        match find(&|nodes, fields| nodes.apply_to_constant(Op::Ne, fields[index], value.clone())) {
            Answer::Impossible => {
                part.regions[index] = Region::Point(classifier.fields[index], value.clone())
            }
            Answer::Found(other) => part.samples.push(other),
            Answer::Undecided => {}
        }
    }
    let record = |fields: &Vec<Value>| Value::Record(fields[..].into());
    let cardinality = match &part.samples[..] {
        [one, other, ..] => Cardinality::Several(record(one), record(other)),
        _ if part.regions.iter().all(|region| region.count() == 1) => {
            Cardinality::One(record(&first))
        }
        _ => Cardinality::Undecided,
    };
    (vec![part], cardinality)
}
