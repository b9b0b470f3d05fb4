//! Proves a model by constrained Horn clauses (Bjørner, Gurfinkel, McMillan and Rybalchenko, 2015).
//!
//! `clauses` has one relation for each location of the symbolic graph. `seeds` finds linear
//! invariants, and Spacer the rest. Neither is trusted: `confirm` checks each clause by a plain
//! query, and `explain` puts what that needs into the program's names.

mod cases;
mod clauses;
mod confirm;
mod explain;
mod hull;
mod linear;
mod seeds;

use std::time::Duration;

use crate::base::deadline::Deadline;
use crate::base::diagnostic::count;
use crate::logic::solver::{Expression, Horn, Question, Reply};
use crate::program::checker::{Property, UnknownReason};
use crate::program::solver::Solver;
use crate::program::symbolic::{Answer, Goal, Graph, Halt, Proof, unproved};
use clauses::System;
use seeds::{Seeds, Stage};

/// For each relation, some formulas that are all true of it.
type Invariants = Vec<Vec<Expression>>;

/// For the quick queries that follow an answer of Spacer.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

const REACHABLE: &str = "the Horn clauses allow a violation, but no run that shows it was found; \
it may need very many steps, or the proof may need more than linear arithmetic";

/// The clauses in SMT-LIB. `sat` means that the properties hold.
pub(crate) fn text(graph: &Graph) -> String {
    let system = System::new(graph);
    let (none, properties) =
        (vec![Vec::new(); system.relations.len()], &graph.executor.task.options.properties);
    format!(
        "; Written by basl. `sat` means that no run reaches a goal, so the properties hold.\n\
        (set-logic HORN)\n{}(check-sat)\n",
        system.horn(&none, properties, &|relation| explain::heading(&system, relation))
    )
}

pub(crate) struct Prover<'g> {
    system: System<'g>,
    seeds: Seeds,
    round: u32,
    /// The sets of properties for which the clauses have no solution.
    unsolvable: Vec<Vec<Property>>,
}

impl<'g> Prover<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let system = System::new(graph);
        Self { seeds: Seeds::new(&system), system, round: 0, unsolvable: Vec::new() }
    }

    /// Tries for a while to prove the `open` properties: all at once, and else each by itself.
    pub fn advance(
        &mut self,
        open: &[Property],
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Answer {
        let covers_races = self.system.graph.executor.observations.covers_races();
        let is_provable = |property: &Property| {
            property.is_safety() && (*property != Property::Race || covers_races)
        };
        let all = Vec::from_iter(open.iter().copied().filter(is_provable));
        let mut groups = vec![all.clone()];
        groups.extend(all.iter().filter(|_| all.len() > 1).map(|&property| vec![property]));
        groups.retain(|group| !group.is_empty() && !self.unsolvable.contains(group));
        let mut answer = Answer::default();
        for (position, group) in groups.iter().enumerate() {
            if position > 0 && self.round == 0 && !self.unsolvable.contains(&all) {
                break;
            }
            let sharers = if group.len() > 1 {
                1 + usize::from(self.round > 0)
            } else {
                groups.len() - position
            };
            if let Ok(Some(proof)) = self.prove(group, solver, deadline.share(sharers)) {
                answer.prove(group, &proof);
            }
            if answer.findings.len() == all.len() {
                break;
            }
        }
        self.round += 1;
        let is_settled = |property: &Property| {
            self.unsolvable.contains(&vec![*property])
                || answer.findings.iter().any(|(proved, _)| proved == property)
        };
        answer.is_final = all.iter().all(is_settled);
        if answer.is_final && answer.findings.len() < all.len() {
            answer.reasons = self.obstacles(solver, deadline);
        }
        answer
    }

    fn prove(
        &mut self,
        properties: &[Property],
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Result<Option<Proof>, Halt> {
        let mut needed =
            confirm::needed(&self.system, &self.seeds.known, properties, solver, deadline)?;
        let seeding_ends =
            deadline.remaining().map_or(deadline, |left| deadline.in_just(left * 3 / 4));
        while needed.is_none()
            && self.seeds.stage != Stage::Done
            && self.seeds.advance(&self.system, solver, seeding_ends).is_ok()
        {
            needed = confirm::needed(
                &self.system,
                &self.seeds.known,
                properties,
                solver,
                deadline.at_least(TIME_TO_FINISH),
            )?;
        }
        let mut known = self.seeds.known.clone();
        if needed.is_none() {
            let relations = self
                .system
                .relations
                .iter()
                .map(|relation| (relation.name.clone(), relation.parameters.len()));
            let script = self.system.horn(&known, properties, &|_| String::new());
            match solver.ask(
                &Question::Horn(Horn { script, relations: relations.collect(), round: self.round }),
                deadline,
            )? {
                Reply::Solved(solutions) => {
                    known
                        .iter_mut()
                        .zip(solutions)
                        .for_each(|(known, solution)| known.extend(solution.conjuncts()));
                    needed = confirm::needed(
                        &self.system,
                        &known,
                        properties,
                        solver,
                        deadline.at_least(TIME_TO_FINISH),
                    )?;
                }
                Reply::Unsatisfiable(_) => self.unsolvable.push(properties.to_vec()),
                _ => {}
            }
        }
        Ok(needed.map(|needed| {
            let invariant = explain::invariant(&self.system, &needed);
            let means =
                format!("the solution of {}", count(self.system.clauses.len(), "Horn clause"));
            let assumptions =
                self.system.graph.executor.observations.assumptions.iter().cloned().collect();
            Proof { means, invariant, assumptions }
        }))
    }

    /// Why the clauses have no solution: the obstacles that they may reach, or else a violation.
    fn obstacles(&self, solver: &mut Solver, deadline: Deadline) -> Vec<UnknownReason> {
        let known = vec![Vec::new(); self.system.relations.len()];
        let relations = Vec::new();
        let script = self.system.horn(&known, &[], &|_| String::new());
        let reply = solver.ask(
            &Question::Horn(Horn { script, relations, round: 0 }),
            deadline.at_least(TIME_TO_FINISH),
        );
        let goals = self.system.clauses.iter().filter_map(|clause| match clause.goal {
            Some(Goal::Obstacle(reason)) => Some((**reason).clone()),
            _ => None,
        });
        match reply {
            Ok(Reply::Unsatisfiable(_)) => goals.collect(),
            _ => vec![unproved(REACHABLE)],
        }
    }
}
