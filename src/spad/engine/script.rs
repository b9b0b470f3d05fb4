//! Turns the rules that a prover says lead to a bad term into a run, by finding where each applies.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Configuration, Move, Problem, Space, Step, Visits, Witness};
use crate::spad::{Budget, Budgeted, TermId, table_bytes};

/// A longer witness would be of no use to a reader.
pub(super) const MAX_STEPS: usize = 1_000_000;
/// How many terms may be tried for each step, since a rule may apply in several places.
const TRIES_FOR_A_STEP: usize = 200;
/// It is not paused sooner, since it would have to begin again.
const STEPS_FOR_A_MOVE: usize = 200;
const TRIES: usize = 100_000;

pub(super) struct Script {
    pub start: TermId,
    pub moves: Vec<Move>,
    /// Rules that the script leaves out. They may come at any time, and be a move's partner.
    pub free: FixedBitSet,
}

impl Script {
    /// `None` if the prover's abstraction allowed what the system does not.
    pub fn follow(
        &self,
        problem: &Problem,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Option<Witness>> {
        if !problem.is_initial(space, self.start, budget)? {
            return Ok(None);
        }
        budget.allow(STEPS_FOR_A_MOVE * self.moves.len());
        let (mut visits, mut seen) = (Visits::default(), FxHashSet::default());
        let mut pending =
            VecDeque::from([(visits.add(Configuration::initial(self.start), None), 0)]);
        for _ in 0..TRIES + TRIES_FOR_A_STEP * self.moves.len() {
            let Some((visit, done)) = pending.pop_front() else { break };
            let at = visits.at(visit);
            if space.is_bad(at, budget)? {
                return problem.replay(space, &visits.run_to(visit), budget).map(Some);
            }
            budget.proceed(4)?;
            budget.hold(space.bytes() + visits.bytes() + table_bytes::<[usize; 3]>(seen.len()))?;
            let is_next = |step| self.moves.get(done).is_some_and(|&wanted| includes(step, wanted));
            let is_free = |step: Move| step.rules().all(|rule| self.free.contains(rule as usize));
            let is_wanted = |step| is_next(step) || is_free(step);
            for Step { by: step, next } in space.steps(at, &is_wanted, budget)? {
                if is_next(step) && seen.insert((next, done + 1)) {
                    pending.push_front((visits.add(next, Some((visit, step))), done + 1));
                }
                if is_free(step) && seen.insert((next, done)) {
                    pending.push_back((visits.add(next, Some((visit, step))), done));
                }
            }
        }
        Ok(None)
    }
}

fn includes(step: Move, wanted: Move) -> bool {
    wanted.rules().all(|rule| step.rules().any(|taken| taken == rule))
}
