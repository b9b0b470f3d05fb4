//! Prunes the backward search: asks Z3 whether the state equation and a term's shape leave a cube any
//! marking (after Esparza, Ledesma-Garza, Majumdar, Meyer and Niksic, CAV 2014).

use rustc_hash::{FxHashMap, FxHashSet};

use super::state_equation::{shape, state_equation};
use super::{Cube, Marking, MarkingTrie, Net, Tokens};
use crate::logic::solver::{IncrementalSolver, Literal, Satisfiability};
use crate::spad::budget::{Budget, Budgeted, table_bytes};

/// A harder question is left open, which keeps the cube.
const STEPS_FOR_A_QUESTION: u32 = 8_000_000;

/// The steps that may go into questions that rule nothing out, before the search has earned any.
const FIRST_CREDIT: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Pruner {
    solver: Option<IncrementalSolver>,
    floors: FxHashMap<Tokens, Literal>,
    /// The unsatisfiable cores of earlier cubes.
    empty: MarkingTrie<()>,
    /// The open cubes that were kept.
    kept: FxHashSet<Marking>,
    /// The steps of the questions that ruled nothing out, and of all that did some good.
    wasted: u64,
    earned: u64,
}

impl Pruner {
    pub fn bytes(&self) -> usize {
        let caches = self.empty.bytes() + table_bytes::<[Marking; 2]>(self.kept.len());
        caches + self.solver.as_ref().map_or(0, IncrementalSolver::bytes)
    }

    /// On a large net, a cube that is not empty costs Z3 far more than it costs the search.
    pub fn has_credit(&self) -> bool {
        self.wasted < FIRST_CREDIT + 2 * self.earned
    }

    pub fn earn(&mut self, steps: u64) {
        self.earned += steps;
    }

    pub fn is_known_empty(&self, cube: &Cube) -> bool {
        self.empty.find(&cube.least, &|()| true).is_some()
    }

    pub fn is_empty(&mut self, cube: &Cube, net: &Net, budget: &mut Budget) -> Budgeted<bool> {
        if self.is_known_empty(cube) {
            return Ok(true);
        } else if cube.closed.is_none() && self.kept.contains(&cube.least) {
            return Ok(false);
        }
        let solver = self.solver.get_or_insert_with(|| {
            let mut solver = IncrementalSolver::new();
            shape(net).iter().chain(&state_equation(net)).for_each(|fact| solver.assert(fact));
            solver
        });
        let (entries, mut literals) = (cube.least.entries(), Vec::new());
        for &entry in entries {
            literals.push(*self.floors.entry(entry).or_insert_with(|| solver.name(&entry.floor())));
        }
        literals.extend(cube.ceiling().map(|ceiling| solver.name(&ceiling)));
        let (finding, cost) = solver.check(&literals, STEPS_FOR_A_QUESTION, budget.deadline);
        budget.spend(cost)?;
        let Satisfiability::Impossible(reasons) = finding else {
            self.wasted += cost as u64;
            self.kept.insert(cube.least.clone());
            return Ok(false);
        };
        self.earn(cost as u64);
        let core = reasons.iter().map(|&reason| entries.get(reason));
        if let Some(core) = core.collect::<Option<Vec<_>>>() {
            let mut least = Marking::default();
            core.into_iter().for_each(|tokens| least.add(tokens.place, tokens.count));
            self.empty.insert(&least, ());
        }
        Ok(true)
    }
}
