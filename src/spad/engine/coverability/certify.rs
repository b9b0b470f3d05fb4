//! Has Z3 confirm that an invariant is inductive, knowing nothing of how it was found.
//!
//! It must hold at first, be kept by every firing, and exclude the targets. It may speak of each
//! place's tokens and each transition's firings. Only the facts of a term's shape are assumed.

use rustc_hash::FxHashMap;

use super::state_equation::shape;
use super::{Cube, Firing, Net, PlaceId, Tokens};
use crate::logic::solver::{Fact, IncrementalSolver, Satisfiability, Sum};
use crate::spad::{Budget, Budgeted, Interner, Stop};

/// A question to Z3 has about this many cases.
const CASES: usize = 64;

pub(super) struct InvariantCheck {
    invariant: Vec<Fact>,
    /// It knows the invariant.
    solver: IncrementalSolver,
    /// For each variable, the transitions that take from it or give to it.
    touched_by: Vec<Vec<usize>>,
    /// How many of the facts, and then of the targets, have been turned into `faults`.
    done: usize,
    /// What must be impossible.
    faults: Vec<Fact>,
    steps: u32,
}

impl InvariantCheck {
    pub fn new(net: &Net, invariant: Vec<Fact>) -> Self {
        let mut solver = IncrementalSolver::new();
        shape(net).iter().chain(&invariant).for_each(|fact| solver.assert(fact));
        let mut touched_by = vec![Vec::new(); net.places.len()];
        for (id, transition) in net.transitions.iter().enumerate() {
            let places = transition.takes.places().chain(transition.gives.places());
            places.for_each(|place| touched_by[place].push(id));
            touched_by.push(vec![id]);
        }
        Self { invariant, solver, touched_by, done: 0, faults: Vec::new(), steps: 16_000_000 }
    }

    pub fn bytes(&self) -> usize {
        self.solver.bytes() + 256 * (self.invariant.len() + self.faults.len())
    }

    /// Whether it is an invariant that excludes the targets.
    pub fn advance(&mut self, net: &Net, targets: &[Cube], budget: &mut Budget) -> Budgeted<bool> {
        let at_first = |variable: usize| net.start.get(variable as PlaceId).into();
        if self.done == 0 && !self.invariant.iter().all(|fact| fact.holds(&at_first)) {
            return Ok(false);
        }
        loop {
            budget.proceed(1)?;
            budget.hold(self.bytes())?;
            if self.faults.len() < CASES && self.done < self.invariant.len() + targets.len() {
                match self.invariant.get(self.done) {
                    Some(fact) => self.faults.extend(self.ways_to_break(fact, net, budget)?),
                    None => self.faults.push(targets[self.done - self.invariant.len()].fact()),
                }
                self.done += 1;
            } else if self.faults.is_empty() {
                return Ok(true);
            } else {
                let rest = self.faults.len().saturating_sub(CASES);
                let some = Fact::Any(self.faults[rest..].to_vec());
                let (finding, cost) = self.solver.check_once(&some, self.steps, budget.deadline);
                match finding {
                    Satisfiability::Impossible(_) => self.faults.truncate(rest),
                    Satisfiability::Possible => return Ok(false),
                    Satisfiability::Unknown => {
                        self.steps = self.steps.checked_mul(2).ok_or(Stop::TooLarge)?
                    }
                }
                budget.spend(cost)?;
            }
        }
    }

    /// For each firing that changes a fact: that it is enabled, and the fact is false after it.
    fn ways_to_break(&self, fact: &Fact, net: &Net, budget: &mut Budget) -> Budgeted<Vec<Fact>> {
        let variables = fact.variables();
        let transitions: Interner<_> =
            variables.iter().flat_map(|&variable| &self.touched_by[variable]).copied().collect();
        let mut faults = Vec::new();
        for Firing { transition, partner } in net.firings_with(&transitions, budget)? {
            budget.proceed(4 + variables.len() / 2)?;
            let (mut needed, mut change) =
                (FxHashMap::<usize, i64>::default(), FxHashMap::default());
            for id in [transition].into_iter().chain(partner) {
                change.insert(net.places.len() + id, 1);
                for &Tokens { place, count } in net.transitions[id].takes.entries() {
                    *needed.entry(place as usize).or_default() += i64::from(count);
                    *change.entry(place as usize).or_default() -= i64::from(count);
                }
                for &Tokens { place, count } in net.transitions[id].gives.entries() {
                    *change.entry(place as usize).or_default() += i64::from(count);
                }
            }
            let after = fact.shifted(&|variable| change.get(&variable).copied().unwrap_or(0));
            if after != *fact {
                let floor = |(place, count)| Sum::of([place]).at_least(Sum::constant(count));
                let enabled = needed.into_iter().map(floor);
                faults.push(Fact::All(enabled.chain([Fact::Not(Box::new(after))]).collect()));
                budget.spend(60)?;
            }
        }
        Ok(faults)
    }
}
