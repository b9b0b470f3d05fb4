//! What is true of the marking of any term, because a term is a finite tree and a variable has one value.

use super::{ContextId, Net, PlaceId};
use crate::base::graph::components;
use crate::spad::{Bound, Linear};

/// That one of some bounds holds.
pub(super) type Clause = Vec<Bound>;

fn tokens<'a>(places: impl IntoIterator<Item = &'a PlaceId>, net: &Net) -> Linear {
    Linear::sum(places.into_iter().copied().filter(|&place| net.is_ever_marked(place)))
}

/// That some of the second have a token if some of the first have.
fn needs(first: &Linear, second: Linear) -> Clause {
    vec![first.at_most(0), second.at_least(1)]
}

/// The net's `singles` come first.
pub(super) fn shape(net: &Net) -> Vec<Clause> {
    let mut clauses: Vec<_> =
        net.singles.iter().map(|family| vec![net.live_part(family).at_most(1)]).collect();
    for places in net.layout.variables.iter().filter(|places| places.len() > 1) {
        let values = net.live_part(&Linear::sum(places.clone()));
        clauses.extend([vec![values.at_most(1)], vec![values.at_least(1)]]);
    }
    clauses.extend(tree(net));
    clauses
}

/// What follows from a term's being a tree.
pub(super) fn tree(net: &Net) -> Vec<Clause> {
    let (layout, mut clauses) = (&net.layout, Vec::new());
    for context in &layout.contexts[1..] {
        let (frames, above) = (tokens(&context.frames, net), tokens(&context.holds, net));
        let surplus = above.minus(&frames);
        clauses.push(if context.is_shared {
            needs(&above, frames)
        } else {
            vec![surplus.at_most(0)]
        });
        clauses.push(vec![surplus.at_least(0)]);
    }
    let frames = layout.places.iter().zip(&layout.above);
    let frames = frames.filter_map(|(place, above)| Some((place.below, (*above)?)));
    for mut cycle in components(layout.contexts.len(), frames) {
        cycle.sort_unstable();
        clauses.extend(is_no_loop(net, &cycle));
        let singles = cycle.chunks(1).filter(|_| cycle.len() > 1);
        clauses.extend(singles.flat_map(|one| is_no_loop(net, one)));
    }
    clauses.retain(|clause| clause.iter().all(|bound| bound.truth() != Some(true)));
    clauses.iter_mut().for_each(|clause| clause.retain(|bound| bound.truth().is_none()));
    clauses
}

/// A stack is finite, so frames cannot only lie on each other: if there are any within these sorted
/// contexts, then a frame from outside lies below them, and something else above.
fn is_no_loop(net: &Net, contexts: &[ContextId]) -> [Clause; 2] {
    let (layout, is_within) =
        (&net.layout, |context: ContextId| contexts.binary_search(&context).is_ok());
    let frames = contexts.iter().flat_map(|&context| &layout.contexts[context].frames);
    let (inner, entries): (Vec<_>, Vec<_>) =
        frames.partition(|&&frame| is_within(layout.place(frame).below));
    let held = contexts.iter().flat_map(|&context| &layout.contexts[context].holds);
    let exits = held.filter(|&&place| !layout.above[place as usize].is_some_and(is_within));
    let inner = tokens(&inner, net);
    [needs(&inner, tokens(&entries, net)), needs(&inner, tokens(exits, net))]
}

/// Keeps firings to the markings that are trees.
pub(super) struct TreeCheck {
    clauses: Vec<Clause>,
    /// For each place, the clauses that mention it.
    mentions: Vec<Vec<usize>>,
}

impl TreeCheck {
    pub fn new(net: &Net) -> Self {
        let (clauses, mut mentions) = (tree(net), vec![Vec::new(); net.layout.len()]);
        for (number, clause) in clauses.iter().enumerate() {
            let places = clause.iter().flat_map(|bound| bound.sum.indices());
            places.for_each(|place| mentions[place as usize].push(number));
        }
        Self { clauses, mentions }
    }

    /// What a firing adds, if it is enabled and leaves the shape of a term.
    pub fn change(&self, id: usize, tokens: impl Fn(PlaceId) -> i64, net: &Net) -> Option<Linear> {
        let change = net.change(id, &tokens)?;
        let holds =
            |bound: &Bound| bound.sum.at(&tokens) + bound.sum.dot(&change) >= bound.least.into();
        let lost = change.iter().filter(|&(_, count)| count < 0);
        let mut clauses = lost.flat_map(|(place, _)| &self.mentions[place as usize]);
        let is_tree = clauses.all(|&clause| self.clauses[clause].iter().any(holds));
        drop(clauses);
        is_tree.then_some(change)
    }

    /// The same on a count for each place. Tells whether it fired.
    pub fn fire(&self, id: usize, tokens: &mut [i64], net: &Net) -> bool {
        let change = self.change(id, |place| tokens[place as usize], net);
        change
            .iter()
            .flat_map(Linear::iter)
            .for_each(|(place, count)| tokens[place as usize] += count);
        change.is_some()
    }
}
