//! Büchi automata that accept the runs that violate a formula.
//!
//! Acceptance is generalised, and on edges: an edge may put some eventualities off with a *promise*,
//! and a run is accepted if it puts none off for ever.

mod letters;
mod reduce;
mod tableau;

pub(crate) use letters::{Cube, Letters};

use super::{Formula, Letter};

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub letters: Letters,
    pub target: usize,
    /// The eventualities that it puts off, one to a bit.
    pub promises: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    pub start: usize,
    pub states: Vec<Vec<Edge>>,
    /// For each state, its strongly connected component, if that has an accepting cycle.
    pub groups: Vec<Option<usize>>,
    /// The state in which it stays until the run begins, if there is one. It accepts staying there.
    pub waiting: Option<usize>,
}

impl Automaton {
    /// The state that accepts whatever follows. An edge to it ends a bad prefix.
    pub const SINK: usize = 1;

    /// It has one state, and accepts every run that has no end.
    pub fn of_endless_runs() -> Self {
        let again = Edge { letters: Letters::such_that(0, |_| true), target: 0, promises: 0 };
        Self { start: 0, states: vec![vec![again]], groups: vec![Some(0)], waiting: None }
    }

    /// The atoms are numbered below `atoms`. Nothing, if the automaton would be too large.
    pub fn of_violations(formula: &Formula, from: &Formula, atoms: usize) -> Option<Self> {
        let mut states = tableau::violations(formula, atoms)?;
        reduce::reduce(&mut states);
        let begun = Letters::such_that(atoms, |letter| from.holds_on(&[letter], 0));
        let waiting = (!begun.is_full()).then_some(states.len());
        if let Some(target) = waiting {
            let first =
                states[0].iter().map(|edge| Edge { letters: edge.letters.and(&begun), ..*edge });
            let stay = Edge { letters: begun.complement(), target, promises: 0 };
            states.push(first.chain([stay]).filter(|edge| !edge.letters.is_empty()).collect());
        }
        let groups = reduce::accepting_groups(&states, |_| true);
        Some(Self { start: waiting.unwrap_or(0), states, groups, waiting })
    }

    /// Whether some violation can only be told by a whole endless run.
    pub fn has_liveness(&self) -> bool {
        let mut ordinary =
            (0..self.states.len()).filter(|&at| at != Self::SINK && Some(at) != self.waiting);
        ordinary.any(|at| self.groups[at].is_some())
    }

    #[inline]
    pub fn edges(&self, state: usize, letter: Letter) -> impl Iterator<Item = &Edge> {
        self.states[state].iter().filter(move |edge| edge.letters.contains(letter))
    }

    /// For each state, whether it accepts this letter repeated for ever.
    pub fn accepts_for_ever(&self, letter: Letter) -> Vec<bool> {
        reduce::accepts_some(&self.states, |edge| edge.letters.contains(letter))
    }

    /// Whether every run that begins with these letters, each repeated as needed, is a violation.
    pub fn is_bad_prefix(&self, letters: &[Letter]) -> bool {
        let mut current = std::collections::BTreeSet::from([self.start]);
        for &letter in letters {
            // The automaton may need some steps to take in one letter.
            let mut pending: Vec<_> = std::mem::take(&mut current).into_iter().collect();
            while let Some(state) = pending.pop() {
                let targets = self.edges(state, letter).map(|edge| edge.target);
                pending.extend(targets.filter(|&target| current.insert(target)));
            }
        }
        current.contains(&Self::SINK)
    }
}
