//! Checks an invariant by a plain query for each clause, and keeps only what the proof needs.
//!
//! It works back from the goals. What a query's unsatisfiable core uses of a premise must in turn be
//! kept by every clause that leads there.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Invariants;
use super::clauses::System;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Question, Reply, Satisfiability};
use crate::program::checker::Property;
use crate::program::solver::Solver;
use crate::program::symbolic::Halt;

/// Some of the `candidates` which, with the ranges, are inductive and exclude the goals.
pub(super) fn needed(
    system: &System,
    candidates: &Invariants,
    properties: &[Property],
    solver: &mut Solver,
    deadline: Deadline,
) -> Result<Option<Invariants>, Halt> {
    let mut needed = vec![Vec::new(); candidates.len()];
    let relevant =
        system.clauses.iter().enumerate().filter(|(_, clause)| clause.bears_on(properties));
    // The goals come first, since it is they that fail if the candidates are too weak.
    let mut pending = BTreeSet::from_iter(relevant.map(|(at, clause)| (clause.goal.is_some(), at)));
    while let Some((_, position)) = pending.pop_last() {
        let clause = &system.clauses[position];
        let mut truths = system.body(clause, &needed);
        if let Some(head) = &clause.head {
            let kept = head.satisfies(
                system.relations[head.relation].ranges.iter().chain(&needed[head.relation]),
            );
            if kept == "true" {
                continue;
            }
            truths.push(format!("(not {kept})"));
        }
        let mut switches = IndexMap::new();
        for premise in &clause.premises {
            let unused = candidates[premise.relation]
                .iter()
                .filter(|&formula| !needed[premise.relation].contains(formula));
            for formula in unused {
                let name = format!("a{}", switches.len());
                let switch = switches.entry((premise.relation, formula)).or_insert(name);
                truths.push(format!("(=> {switch} {})", premise.satisfies([formula])));
            }
        }
        let declarations =
            String::from_iter(switches.values().map(|name| format!("(declare-const {name} Bool)")));
        let (script, assumptions) =
            (declarations + &clause.encoder.script(&truths), switches.values().cloned().collect());
        let question =
            Question::Satisfiability(Satisfiability { script, wanted: Vec::new(), assumptions });
        let Reply::Unsatisfiable(core) = solver.ask(&question, deadline)? else { return Ok(None) };
        for (&(relation, formula), _) in core.into_iter().filter_map(|at| switches.get_index(at)) {
            needed[relation].push(formula.clone());
            let leads_there = |&at: &usize| {
                system.clauses[at].head.as_ref().is_some_and(|head| head.relation == relation)
            };
            pending.extend((0..system.clauses.len()).filter(leads_there).map(|at| (false, at)));
        }
    }
    Ok(Some(needed))
}
