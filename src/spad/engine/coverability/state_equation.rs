//! Linear facts about a net's reachable markings: the state equation, and the shape of a term.
//!
//! The variables are the tokens of each place, and then how often each transition has fired.

use super::{ContextId, Net, PlaceId, Tokens};
use crate::base::graph::components;
use crate::logic::solver::{Fact, Sum};

fn tokens<'a>(places: impl IntoIterator<Item = &'a PlaceId>) -> Sum {
    Sum::of(places.into_iter().map(|&place| place as usize))
}

/// That some of the second have a token if some of the first have.
fn needs(first: Sum, second: Sum) -> Fact {
    Fact::Any(vec![Sum::constant(0).at_least(first), second.at_least(Sum::constant(1))])
}

/// What is true of the marking of any term.
pub(super) fn shape(net: &Net) -> Vec<Fact> {
    let is_natural = |place| Sum::of([place]).at_least(Sum::constant(0));
    (0..net.places.len()).map(is_natural).chain(tree(net)).collect()
}

/// What follows from a term's being a tree.
pub(super) fn tree(net: &Net) -> Vec<Fact> {
    let mut facts = Vec::new();
    for context in &net.contexts[1..] {
        let (frames, above) = (tokens(&context.frames), tokens(&context.holds));
        match context.is_shared {
            true => facts.extend([needs(above.clone(), frames.clone()), above.at_least(frames)]),
            false => facts.push(above.equals(frames)),
        }
    }
    let frames = net.places.iter().zip(&net.above);
    let frames = frames.filter_map(|(place, above)| Some((place.below, (*above)?)));
    for mut cycle in components(net.contexts.len(), frames) {
        cycle.sort_unstable();
        facts.extend(is_no_loop(net, &cycle));
        let singles = cycle.chunks(1).filter(|_| cycle.len() > 1);
        facts.extend(singles.flat_map(|one| is_no_loop(net, one)));
    }
    facts
}

/// A stack is finite, so frames cannot only lie on each other: if there are any within these sorted
/// contexts, then a frame from outside lies below them, and something else above.
fn is_no_loop(net: &Net, contexts: &[ContextId]) -> Vec<Fact> {
    let is_within = |context: ContextId| contexts.binary_search(&context).is_ok();
    let frames = contexts.iter().flat_map(|&context| &net.contexts[context].frames);
    let (inner, entries): (Vec<_>, Vec<_>) =
        frames.partition(|&&frame| is_within(net.place(frame).below));
    let held = contexts.iter().flat_map(|&context| &net.contexts[context].holds);
    let exits = held.filter(|&&place| !net.above[place as usize].is_some_and(is_within));
    if inner.is_empty() {
        return Vec::new();
    }
    vec![needs(tokens(&inner), tokens(&entries)), needs(tokens(&inner), tokens(exits))]
}

/// The tokens follow from the firings, and the two halves of each action have fired equally often.
pub(super) fn state_equation(net: &Net) -> Vec<Fact> {
    let places = net.places.len();
    let initial = |place| Sum::constant(net.start.get(place as PlaceId).into());
    let mut sums: Vec<_> = (0..places).map(initial).collect();
    let mut balances = vec![Sum::constant(0); net.offered.len() / 2];
    let mut facts = Vec::new();
    for (firings, transition) in (places..).zip(&net.transitions) {
        let (gained, lost) =
            (transition.gives.minus(&transition.takes), transition.takes.minus(&transition.gives));
        for (sign, change) in [(1, gained), (-1, lost)] {
            for &Tokens { place, count } in change.entries() {
                sums[place as usize].add(firings, sign * i64::from(count));
            }
        }
        if let Some(label) = transition.label {
            balances[label.action()].add(firings, if label.is_partner() { -1 } else { 1 });
        }
        facts.push(Sum::of([firings]).at_least(Sum::constant(0)));
    }
    facts.extend(sums.into_iter().enumerate().map(|(place, sum)| sum.equals(Sum::of([place]))));
    balances.retain(|balance| *balance != Sum::constant(0));
    facts.extend(balances.into_iter().map(|balance| balance.equals(Sum::constant(0))));
    facts
}
