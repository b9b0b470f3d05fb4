//! Lets time pass where threads keep moving and get nowhere.
//!
//! Time passes by itself only when no thread can move. A bottom strongly connected component of the
//! graph in which that never happens would last for ever, and a real clock does not wait for that.
//! That a sleep may end early is no way out, since it need not.

use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::breadth_first::{Going, Search};

use super::rounds::Item;
use crate::program::bir::Gap;
use crate::program::checker::temporal::Edge;
use crate::program::checker::{Obstacle, Root, Tick, UnknownReason};

/// How the threads of a state depend on time.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    /// How many of its first successors do not come of a wait that ends early, and whether the
    /// program can end without one.
    pub untimed: u32,
    pub ends: bool,
    pub is_idle: bool,
    /// Some thread waits for time to pass.
    pub is_waiting: bool,
    pub reads_clock: bool,
    /// Some thread may load a value that has been replaced, which time would put an end to.
    pub loads_stale: bool,
}

#[derive(Default)]
pub(super) struct Spins {
    pub timings: Vec<Timing>,
    pub forced: FxHashMap<Root, Tick>,
    /// All the transitions of those states, by the states' positions.
    pub edges: FxHashMap<u32, Vec<Edge>>,
    /// The states before this one are in no spin, or have been given a way out.
    judged: usize,
}

pub(super) fn spinning_reason() -> UnknownReason {
    let text = "a thread spins until a time-out, the clock or a delayed store ends that, which \
                this property cannot follow; let it sleep or block instead";
    UnknownReason { text: text.to_owned(), ..Obstacle::Gap(Gap::UnderApproximation).into() }
}

impl Search<'_, '_> {
    /// The states not judged yet in which time must pass, though threads can move.
    pub(super) fn find_spins(&self) -> Vec<(usize, Tick)> {
        let (graph, timings) = (&self.graph, &self.spins.timings);
        let open = self.spins.judged as u32..graph.states() as u32;
        if !self.program.watches_time {
            return Vec::new();
        }
        let untimed =
            |state: u32| &graph.successors(state)[..timings[state as usize].untimed as usize];
        let endless = graph.greatest_fixpoint(open.start, |state, removed| {
            let (Timing { ends, is_idle, .. }, successors) =
                (timings[state as usize], untimed(state));
            let stays = |next: &u32| open.contains(next) && !removed.contains(*next);
            !ends && !is_idle && !successors.is_empty() && successors.iter().all(stays)
        });
        let edges = |&state: &u32| untimed(state).iter().map(move |&next| (state, next));
        let endless =
            DiGraphMap::<_, (), FxBuildHasher>::from_edges(endless.iter().flat_map(edges));
        let mut spins = Vec::new();
        for mut component in petgraph::algo::kosaraju_scc(&endless) {
            component.sort_unstable();
            let mut successors = component.iter().flat_map(|&state| untimed(state));
            if successors.all(|next| component.binary_search(next).is_ok()) {
                let states = component.iter().map(|&state| state as usize);
                let readers = states.clone().filter(|&state| timings[state].reads_clock);
                let waiters = states.filter(|&state| timings[state].is_waiting);
                let known = spins.len();
                spins.extend(readers.map(|state| (state, Tick::Spinning)));
                if spins.len() == known {
                    spins.extend(waiters.map(|state| (state, Tick::OthersSpin)));
                }
            }
        }
        spins.sort_unstable_by_key(|&(state, _)| state);
        spins
    }

    /// Lets time pass in the spins, and gives whether that leads to new states.
    pub(super) fn tick_in_spins(&mut self) -> Going<bool> {
        if self.program.observer.is_some() {
            return Going::Continue(false);
        }
        let (spins, expanded) = (self.find_spins(), self.next);
        self.spins.judged = self.graph.states();
        let taken = spins.into_iter().try_for_each(|(state, tick)| {
            let root = self.visited.roots()[state];
            self.spins.forced.insert(root, tick);
            self.next = state;
            let is_new = |item: &Item| !matches!(item, Item::Cycle);
            let items = self.expand(root, |_, event| Item::of(event).filter(is_new))?;
            let taken = items.into_iter().try_for_each(|item| self.take(item));
            let edges = self.graph.take_edges();
            self.spins.edges.extend(self.program.judges_loops.then_some((state as u32, edges)));
            taken
        });
        self.next = expanded;
        taken?;
        Going::Continue(self.next < self.visited.roots().len())
    }
}
