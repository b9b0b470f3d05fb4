//! The strongest invariants of some forms, by symbolic abstraction (Reps, Sagiv and Yorsh, 2004).
//!
//! Each relation begins empty. The solver is asked for a point that a clause adds to it, until there
//! is none. Small points come first, since the equations through those have small factors.

use std::collections::BTreeSet;

use super::Invariants;
use super::cases::{self, Case, Constants};
use super::clauses::{Clause, System};
use crate::base::deadline::Deadline;
use crate::logic::solver::{Expression, Question, Reply, Satisfiability};
use crate::program::solver::Solver;
use crate::program::symbolic::Halt;

const SMALL: i128 = 24;

/// The facts about numbers alone are found first, and the others with their help.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Plain,
    Conditional,
    Detailed,
    Done,
}

pub(super) struct Seeds {
    pub stage: Stage,
    /// From the stages that are done.
    pub known: Invariants,
    /// For each relation. It has none if no goal depends on it.
    cases: Vec<Vec<Case>>,
    /// The clauses that may add a point, and whether that may be a large one.
    pending: BTreeSet<(bool, usize)>,
}

impl Seeds {
    pub fn new(system: &System) -> Self {
        let known = vec![Vec::new(); system.relations.len()];
        let mut seeds =
            Self { stage: Stage::Plain, known, cases: Vec::new(), pending: BTreeSet::new() };
        seeds.begin(system, Stage::Plain);
        seeds
    }

    fn begin(&mut self, system: &System, stage: Stage) {
        let (constants, is_needed) =
            (Constants::new(system), system.cone(&system.graph.executor.task.options.properties));
        let cases = system.relations.iter().zip(is_needed).zip(&self.known).map(
            |((relation, is_needed), known)| match stage {
                Stage::Plain if is_needed => cases::plain(relation, &constants),
                Stage::Conditional | Stage::Detailed if is_needed => cases::conditional(
                    system,
                    relation,
                    known,
                    stage == Stage::Detailed,
                    &constants,
                ),
                _ => Vec::new(),
            },
        );
        (self.stage, self.cases) = (stage, cases.collect());
        [false, true]
            .into_iter()
            .for_each(|may_be_large| self.revisit(system, may_be_large, |_| true));
    }

    fn revisit(&mut self, system: &System, may_be_large: bool, is_meant: impl Fn(&Clause) -> bool) {
        for (position, clause) in system.clauses.iter().enumerate() {
            if is_meant(clause)
                && clause.head.as_ref().is_some_and(|head| !self.cases[head.relation].is_empty())
            {
                self.pending.insert((may_be_large, position));
            }
        }
    }

    fn formulas(&self, relation: usize, are_apart: bool) -> impl Iterator<Item = Expression> {
        self.cases[relation].iter().flat_map(move |case| case.formulas(are_apart))
    }

    /// Goes on with the stage from where it stopped, and at its end adds to what is known and begins the next.
    pub fn advance(
        &mut self,
        system: &System,
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Result<(), Halt> {
        let assumed = |seeds: &Self, at: usize| {
            Vec::from_iter(seeds.known[at].iter().cloned().chain(seeds.formulas(at, false)))
        };
        let mut all = Vec::from_iter((0..self.known.len()).map(|at| assumed(self, at)));
        // The clauses take turns, and each goes on until it has no more to add.
        let mut last = (false, 0);
        while let Some(&first) = self.pending.first() {
            let later = self
                .pending
                .range(last..(first.0, usize::MAX).max(last))
                .next()
                .filter(|_| last.0 == first.0);
            last = *later.unwrap_or(&first);
            let (may_be_large, position) = last;
            let clause = &system.clauses[position];
            let head = clause.head.as_ref().expect("no goal is pending");
            let mut truths = system.body(clause, &all);
            truths.push(format!(
                "(not {})",
                head.satisfies(&all[head.relation][self.known[head.relation].len()..])
            ));
            let wanted =
                Vec::from_iter((0..head.arguments.len()).map(|at| (format!("h{at}"), None)));
            let mut script = String::new();
            for ((name, _), argument) in wanted.iter().zip(&head.arguments) {
                script += &format!("(declare-const {name} Int)");
                truths.push(format!("(= {name} {argument})"));
                truths.extend((!may_be_large).then(|| format!("(<= (- {SMALL}) {name} {SMALL})")));
            }
            script += &clause.encoder.script(&truths);
            let question = Question::Satisfiability(Satisfiability {
                script,
                wanted,
                assumptions: Vec::new(),
            });
            let cases = &mut self.cases[head.relation];
            match solver.ask(&question, deadline)? {
                Reply::Unsatisfiable(_) => {
                    self.pending.remove(&(may_be_large, position));
                    continue;
                }
                Reply::Satisfiable(point)
                    if cases
                        .iter_mut()
                        .fold(false, |is_new, case| case.include(&point) | is_new) => {}
                _ => cases.clear(),
            }
            all[head.relation] = assumed(self, head.relation);
            self.revisit(system, may_be_large, |clause| {
                clause.premises.iter().any(|premise| premise.relation == head.relation)
            });
        }
        for relation in 0..self.known.len() {
            let found = Vec::from_iter(self.formulas(relation, true));
            let known = &mut self.known[relation];
            known.extend(Vec::from_iter(
                found.into_iter().filter(|formula| !known.contains(formula)),
            ));
        }
        self.begin(
            system,
            match self.stage {
                Stage::Plain => Stage::Conditional,
                Stage::Conditional if system.has_arrays() => Stage::Detailed,
                _ => Stage::Done,
            },
        );
        Ok(())
    }
}
