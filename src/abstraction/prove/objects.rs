//! Finds what is true of an abstraction of objects, and the outcomes of its methods.

use std::sync::Arc;

use super::cover::{Cover, everywhere};
use super::findings::{Findings, UndecidedCell};
use super::method::{Method, Operand};
use super::question::Question;
use crate::abstraction::Classifier;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Answer, Searcher, run_workers};

const WORKERS: usize = 2;

pub(super) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (object, tasks) = (&question.classifiers[0], question.tasks.iter().flatten());
    let is_operand = |index| index == 0 || tasks.clone().any(|task| task.operands.contains(&index));
    let cover_of = |(index, classifier): (usize, &Arc<Classifier>)| {
        is_operand(index).then(|| Cover::of(classifier, &mut searcher))
    };
    let mut covers: Vec<_> = question.classifiers.iter().enumerate().map(cover_of).collect();
    let subject = covers[0].as_mut().expect("it is an operand");
    let mut findings =
        Findings { unclassified: subject.unclassified.clone(), ..Findings::default() };
    findings.cardinalities = std::mem::take(&mut subject.cardinalities);
    if covers.iter().flatten().any(|found| matches!(found.unclassified, Answer::Found(_))) {
        findings.is_blocked = !matches!(findings.unclassified, Answer::Found(_));
        return findings;
    }
    let is_dead = |&arm: &usize| {
        let formula = object.formula_on_fields(|nodes, fields| {
            let facts =
                vec![object.is_valid(nodes, fields), object.takes_arm(nodes, fields, |a| a == arm)];
            nodes.all(facts)
        });
        searcher.find(&formula, &everywhere(object)) == Answer::Impossible
    };
    findings.dead_arms = (0..object.arms.len()).filter(is_dead).collect();

    let operands: Vec<_> = (question.classifiers.iter().zip(&covers))
        .map(|(classifier, cover)| Some(Operand::new(classifier, cover.as_ref()?)))
        .collect();
    let mut results = vec![(Answer::Undecided, Vec::new()); question.tasks.len()];
    let mut batches: Vec<Vec<_>> = (0..WORKERS).map(|_| Vec::new()).collect();
    for (number, work) in tasks.zip(&mut results).enumerate() {
        batches[number % WORKERS].push(work);
    }
    run_workers(batches, |batch| {
        let mut searcher = Searcher::new(question.effort, deadline);
        for (task, result) in batch {
            searcher.set_budget(question.effort.budget());
            let operand = |&index: &usize| operands[index].as_ref().expect("it is an operand");
            let method =
                Method::new(task, task.operands.iter().map(operand).collect(), &mut searcher);
            *result = method.derive(&question.classifiers[task.result]);
        }
    });
    (findings.undefined, findings.operations) = results.into_iter().unzip();
    if deadline.has_passed() {
        findings.stopped_at = first_undecided(question, &findings);
    }
    findings
}

/// A method's cells are settled in order, and one that was not begun has none.
fn first_undecided(question: &Question, findings: &Findings) -> Option<UndecidedCell> {
    let mut operations = question.tasks.iter().flatten().zip(&findings.operations).enumerate();
    operations.find_map(|(operation, (task, cells))| {
        let cell = (0..cells.len()).find(|&cell| task.wants(cell) && !cells[cell].is_settled())?;
        Some(UndecidedCell { operation, cell })
    })
}
