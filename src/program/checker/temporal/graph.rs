//! The transitions between states, and what is true in each.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::property::Letter;

/// A state, and which of its successors comes next.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub state: u32,
    pub successor: u32,
}

/// Whether a real run can take a transition again and again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Recurrence {
    Possible,
    /// That depends on time, or on when a delayed store arrives.
    Doubtful,
    /// It falters, or reads a clock that stands still although another transition advances it.
    Impossible,
}

/// A transition, with the id in the store of the threads that it passes over.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub target: u32,
    pub neglected: u32,
    pub recurrence: Recurrence,
}

/// States are known by their positions in the search, and are added in that order.
#[derive(Default)]
pub(crate) struct Graph {
    /// Where the transitions of each state end.
    ends: Vec<u32>,
    pub(super) letters: Vec<Letter>,
    /// Whether a run can end in each state.
    pub may_end: Vec<bool>,
    /// Whether, in each state, some thread can do nothing but drop the run.
    pub must_drop: Vec<bool>,
    pub targets: Vec<u32>,
    /// For each transition, the id in the store of the threads that it passes over. There are none
    /// without fairness.
    pub neglected: Vec<u32>,
    /// Wherever those are.
    pub recurrences: Vec<Recurrence>,
}

/// The states that [`Graph::greatest_fixpoint`] has removed so far.
pub(crate) struct Removed {
    first: u32,
    flags: Vec<bool>,
}

impl Removed {
    pub fn contains(&self, state: u32) -> bool {
        self.flags.get(state.wrapping_sub(self.first) as usize) == Some(&true)
    }
}

impl Graph {
    /// Of the states from `first` on, those that are left when each that fails `stays` has been
    /// removed. It goes backwards, which settles nearly all states in one pass.
    pub fn greatest_fixpoint(&self, first: u32, stays: impl Fn(u32, &Removed) -> bool) -> Vec<u32> {
        let mut left: Vec<_> = (first..self.states() as u32).rev().collect();
        let (mut removed, mut before) =
            (Removed { first, flags: vec![false; left.len()] }, usize::MAX);
        while std::mem::replace(&mut before, left.len()) > left.len() {
            left.retain(|&state| {
                let is_kept = stays(state, &removed);
                removed.flags[(state - first) as usize] = !is_kept;
                is_kept
            });
        }
        left
    }
    /// Among the states that have been expanded.
    pub fn has_cycle(&self) -> bool {
        let stays = |state, removed: &Removed| {
            let is_left = |&next: &u32| (next as usize) < self.states() && !removed.contains(next);
            self.successors(state).iter().any(is_left)
        };
        !self.greatest_fixpoint(0, stays).is_empty()
    }

    fn edge(&self, transition: usize) -> Edge {
        let (target, neglected) = (self.targets[transition], self.neglected[transition]);
        Edge { target, neglected, recurrence: self.recurrences[transition] }
    }

    /// Takes back the transitions that belong to no state yet. Without fairness it gives none.
    pub fn take_edges(&mut self) -> Vec<Edge> {
        let first = self.ends.last().map_or(0, |&end| end as usize);
        let edges = (first..self.neglected.len()).map(|transition| self.edge(transition)).collect();
        self.targets.truncate(first);
        self.neglected.truncate(first);
        self.recurrences.truncate(first);
        edges
    }

    /// A copy in which some states have other transitions, and in which those that are less likely
    /// to recur than `least` lead nowhere.
    pub fn recurring(&self, replaced: &FxHashMap<u32, Vec<Edge>>, least: Recurrence) -> Self {
        let mut graph = Self::default();
        for state in 0..self.states() as u32 {
            let mut add = |Edge { target, neglected, recurrence }| {
                graph.targets.push(if recurrence <= least { target } else { u32::MAX });
                graph.neglected.push(neglected);
            };
            match replaced.get(&state) {
                Some(edges) => edges.iter().copied().for_each(add),
                None => self.transitions(state).for_each(|at| add(self.edge(at as usize))),
            }
            graph.add_state(0, false, false);
        }
        graph
    }

    /// Its transitions have been added.
    pub fn add_state(&mut self, letter: Letter, may_end: bool, must_drop: bool) {
        self.ends.push(self.targets.len() as u32);
        self.letters.push(letter);
        self.may_end.push(may_end);
        self.must_drop.push(must_drop);
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    /// With what a product of it usually takes.
    pub fn bytes(&self) -> usize {
        (7 + 24) * self.states() + 4 * self.targets.len() + 5 * self.neglected.len()
    }

    #[inline]
    pub(super) fn transitions(&self, state: u32) -> Range<u32> {
        state.checked_sub(1).map_or(0, |before| self.ends[before as usize])
            ..self.ends[state as usize]
    }

    pub fn successors(&self, state: u32) -> &[u32] {
        let Range { start, end } = self.transitions(state);
        &self.targets[start as usize..end as usize]
    }

    pub(super) fn hop(&self, state: u32, transition: u32) -> Hop {
        Hop { state, successor: transition - self.transitions(state).start }
    }
}
