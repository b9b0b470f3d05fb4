//! Makes an automaton smaller, and keeps what it accepts: drops the states that accept nothing, and
//! merges by direct simulation (Somenzi and Bloem, CAV 2000).

use super::{Automaton, Edge};
use crate::base::graph;

const SINK: usize = Automaton::SINK;

/// In words of truth tables, for one round of the simulation.
const MOST_WORK: usize = 20_000_000;

/// For each state, its strongly connected component, if that has an accepting cycle of open edges.
pub(super) fn accepting_groups(
    states: &[Vec<Edge>],
    is_open: impl Fn(&Edge) -> bool,
) -> Vec<Option<usize>> {
    let mut groups = vec![None; states.len()];
    for (number, group) in components(states, &is_open).iter().enumerate() {
        let edges = group.iter().flat_map(|&state| &states[state]);
        let inner = edges.filter(|edge| is_open(edge) && group.contains(&edge.target));
        if inner.map(|edge| edge.promises).reduce(|a, b| a & b) == Some(0) {
            group.iter().for_each(|&state| groups[state] = Some(number));
        }
    }
    groups
}

/// For each state, whether it accepts any run.
pub(super) fn accepts_some(states: &[Vec<Edge>], is_open: impl Fn(&Edge) -> bool) -> Vec<bool> {
    let mut accepts: Vec<_> =
        accepting_groups(states, &is_open).iter().map(Option::is_some).collect();
    for group in components(states, &is_open) {
        let mut edges = group.iter().flat_map(|&state| &states[state]);
        if edges.any(|edge| is_open(edge) && accepts[edge.target]) {
            group.iter().for_each(|&state| accepts[state] = true);
        }
    }
    accepts
}

/// Each comes after those that it leads to.
fn components(states: &[Vec<Edge>], is_open: &impl Fn(&Edge) -> bool) -> Vec<Vec<usize>> {
    let edges = states.iter().enumerate().flat_map(|(from, edges)| {
        edges.iter().filter(|edge| is_open(edge)).map(move |edge| (from, edge.target))
    });
    graph::components(states.len(), edges)
}

/// The first two states keep their places.
pub(super) fn reduce(states: &mut Vec<Vec<Edge>>) {
    loop {
        let size = |states: &[Vec<Edge>]| states.len() + states.iter().map(Vec::len).sum::<usize>();
        let before = size(states);
        let accepts = accepts_some(states, |_| true);
        states.iter_mut().for_each(|edges| edges.retain(|edge| accepts[edge.target]));
        drop_unreachable(states);
        normalise_promises(states);
        merge_similar(states);
        drop_unreachable(states);
        if size(states) == before {
            return normalise_promises(states);
        }
    }
}

fn drop_unreachable(states: &mut Vec<Vec<Edge>>) {
    let (mut order, mut kept) = (indexmap::IndexSet::from([0, SINK]), Vec::new());
    while let Some(&state) = order.get_index(kept.len()) {
        let mut edges = std::mem::take(&mut states[state]);
        edges.iter_mut().for_each(|edge| (edge.target, _) = order.insert_full(edge.target));
        kept.push(edges);
    }
    *states = kept;
}

/// Promises count only on a cycle that can accept. Elsewhere one value for all helps merging.
fn normalise_promises(states: &mut [Vec<Edge>]) {
    let groups = accepting_groups(states, |_| true);
    for (edges, group) in states.iter_mut().zip(&groups) {
        let elsewhere =
            edges.iter_mut().filter(|edge| group.is_none() || groups[edge.target] != *group);
        elsewhere.for_each(|edge| edge.promises = u64::MAX);
    }
}

/// By direct simulation: `covers[a][b]` if `a` can match each edge of `b` with one that is as good.
fn merge_similar(states: &mut [Vec<Edge>]) {
    let edges: usize = states.iter().map(Vec::len).sum();
    if edges * edges * states[SINK][0].letters.words() > MOST_WORK {
        return;
    }
    let mut covers = vec![vec![true; states.len()]; states.len()];
    let is_as_good = |covers: &[Vec<bool>], a: &Edge, b: &Edge| {
        a.promises & !b.promises == 0 && covers[a.target][b.target]
    };
    let pairs = || (0..states.len()).flat_map(|a| (0..states.len()).map(move |b| (a, b)));
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for (a, b) in pairs() {
            let is_matched = |edge: &Edge| {
                let mut left = edge.letters.clone();
                let good =
                    states[a].iter().filter(|candidate| is_as_good(&covers, candidate, edge));
                good.for_each(|candidate| left.remove(&candidate.letters));
                left.is_empty()
            };
            if covers[a][b] && !states[b].iter().all(is_matched) {
                (covers[a][b], is_changed) = (false, true);
            }
        }
    }
    let first_alike = |state: usize| {
        let is_alike = |&other: &usize| covers[state][other] && covers[other][state];
        [SINK].into_iter().chain(0..state).find(is_alike).unwrap_or(state)
    };
    for edges in states {
        edges.iter_mut().for_each(|edge| edge.target = first_alike(edge.target));
        edges.sort_by_key(|edge| (edge.target, edge.promises));
        edges.dedup_by(|next, kept| {
            let is_same = (next.target, next.promises) == (kept.target, kept.promises);
            is_same.then(|| kept.letters.add(&next.letters)).is_some()
        });
        let all = edges.clone();
        for (at, edge) in edges.iter_mut().enumerate() {
            for (_, better) in all.iter().enumerate().filter(|&(other, _)| other != at) {
                if is_as_good(&covers, better, edge) {
                    edge.letters.remove(&better.letters);
                }
            }
        }
        edges.retain(|edge| !edge.letters.is_empty());
    }
}
