//! How many bits each variable needs. A BDD of a product of two whole `int`s is far too large.
//!
//! The ranges of the graph are widened, and so may be whole types. A short run through the values
//! gives exact ones, if it ends.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::program::flow::Interval;
use crate::program::symbolic::{Edge, Graph, Inputs, Operator, Term, bits, signed};

/// How many values of inputs are tried, over all states and edges.
const MOST_TRIES: i128 = 300_000;

/// The range of each variable that has one: of the locations, and of the inputs.
pub(super) fn ranges(graph: &Graph) -> FxHashMap<Term, Interval> {
    let variables = graph.locations.iter().flat_map(|location| &location.variables);
    let mut ranges = graph.executor.observations.inputs.clone();
    match exact(graph) {
        Some(exact) => ranges.extend(variables.map(|variable| {
            (variable.term, exact.get(&variable.term).copied().unwrap_or(Interval::point(0)))
        })),
        None => {
            ranges.extend(variables.filter_map(|variable| Some((variable.term, variable.range?))))
        }
    }
    ranges
}

/// Those of an edge, each with its range.
pub(super) fn inputs(graph: &Graph, edge: &Edge) -> Vec<(Term, Interval)> {
    let (terms, ranges) = (&graph.executor.terms, &graph.executor.observations.inputs);
    let given = edge.source.map_or(&[][..], |source| &graph.locations[source].variables);
    let mut roots =
        edge.head().map(|head| graph.locations[head.location].arguments(head)).unwrap_or_default();
    roots.push(edge.guard);
    let parts = terms.parts(&roots, |part| given.iter().any(|variable| variable.term == part));
    let inputs =
        parts.into_iter().filter(|&part| matches!(terms[part].operator, Operator::Variable(_)));
    inputs
        .map(|input| {
            (input, ranges.get(&input).copied().unwrap_or(Interval::of_kind(terms.kind(input))))
        })
        .collect()
}

fn exact(graph: &Graph) -> Option<FxHashMap<Term, Interval>> {
    let (terms, mut edges) = (&graph.executor.terms, FxHashMap::<_, Vec<_>>::default());
    for (edge, head) in graph.edges.iter().filter_map(|edge| Some((edge, edge.head()?))) {
        edges.entry(edge.source).or_default().push((edge, head, inputs(graph, edge)));
    }
    let (mut states, mut ranges) =
        (IndexSet::from([(None, Vec::new())]), FxHashMap::<Term, Interval>::default());
    let (mut next, mut tries) = (0, 0);
    while let Some((source, values)) = states.get_index(next).cloned() {
        for (edge, head, inputs) in edges.get(&source).into_iter().flatten() {
            let ways = inputs
                .iter()
                .try_fold(1_i128, |ways, (_, range)| ways.checked_mul(range.size()))?;
            tries = Some(tries + ways).filter(|&tries| tries <= MOST_TRIES)?;
            for mut way in 0..ways {
                let mut known = Inputs::from_iter(values.iter().copied());
                for &(input, range) in inputs {
                    known.insert(input, bits(terms.kind(input), range.low + way % range.size()));
                    way /= range.size();
                }
                if terms.evaluate(edge.guard, &mut known) != 0 {
                    let variables = graph.locations[head.location].variables.iter();
                    let assigned = variables.map(|variable| {
                        (variable.term, terms.evaluate(head.slots[variable.slot], &mut known))
                    });
                    states.insert((Some(head.location), Vec::from_iter(assigned)));
                }
            }
        }
        for (variable, value) in values {
            let point = Interval::point(signed(terms.kind(variable), value).into());
            ranges.entry(variable).and_modify(|range| *range = range.hull(&point)).or_insert(point);
        }
        next += 1;
    }
    Some(ranges)
}
