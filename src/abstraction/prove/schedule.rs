//! Deals the cells out to workers, round by round, until each is settled or the rounds run out.

use std::sync::Mutex;

use super::cell::Deriver;
use super::concretisation::Concretisation;
use super::question::Question;
use super::{Finding, UndecidedCell};
use crate::base::deadline::Deadline;
use crate::logic::solver::{Effort, Searcher, run_workers};

/// A worker costs a solver context, so it should have this many cells to settle.
const CELLS_OF_A_WORKER: usize = 2048;
const MAX_WORKERS: usize = 16;

struct Job<'a> {
    deriver: &'a Deriver<'a>,
    operation: usize,
    cell: usize,
    finding: &'a mut Finding,
}

/// The cells of each operation, and the one that was being settled if time ran out.
pub(super) fn derive(
    question: &Question,
    concretes: &[Concretisation],
    deadline: Deadline,
) -> (Vec<Vec<Finding>>, Option<UndecidedCell>) {
    let derivers: Vec<_> =
        question.tasks.iter().map(|task| Some(Deriver::new(task.as_ref()?, concretes))).collect();
    let start = |deriver: &Option<Deriver>| deriver.as_ref().map_or_else(Vec::new, Deriver::start);
    let mut findings: Vec<_> = derivers.iter().map(start).collect();
    for effort in question.effort.rounds() {
        let mut jobs = Vec::new();
        for (operation, (deriver, cells)) in derivers.iter().zip(&mut findings).enumerate() {
            let Some(deriver) = deriver else { continue };
            let all =
                (0..).zip(cells).map(|(cell, finding)| Job { deriver, operation, cell, finding });
            jobs.extend(all.filter(|job| deriver.needs_work(job.cell, job.finding, effort)));
        }
        if let Some(stopped_at) = run_round(jobs, effort, deadline) {
            return (findings, Some(stopped_at));
        }
    }
    (findings, None)
}

fn run_round(jobs: Vec<Job>, effort: Effort, deadline: Deadline) -> Option<UndecidedCell> {
    let workers = (jobs.len() / CELLS_OF_A_WORKER).clamp(2, MAX_WORKERS).min(jobs.len());
    let mut batches: Vec<_> = (0..workers).map(|_| Vec::new()).collect();
    for (number, job) in jobs.into_iter().enumerate() {
        // Each deal starts one worker further on, so that none gets a whole column of hard cells.
        batches[(number + number / workers + number / (workers * workers)) % workers].push(job);
    }
    let stopped_at = Mutex::new(None);
    run_workers(batches, |mut batch| {
        let mut searcher = Searcher::new(effort, deadline);
        for of_one_operation in batch.chunk_by_mut(|a, b| std::ptr::eq(a.deriver, b.deriver)) {
            searcher.set_budget(effort.budget() / workers as u64);
            for &mut Job { deriver, operation, cell, ref mut finding } in of_one_operation {
                let is_started = !searcher.is_out_of_time();
                if is_started {
                    deriver.settle(cell, finding, &mut searcher);
                }
                if !finding.is_settled() && searcher.is_out_of_time() {
                    // A cell that was cut short says more than one that was next in line.
                    let mut stopped_at = stopped_at.lock().expect("storing a cell cannot panic");
                    if is_started || stopped_at.is_none() {
                        *stopped_at = Some(UndecidedCell { operation, cell });
                    }
                    return;
                }
            }
        }
    });
    stopped_at.into_inner().expect("storing a cell cannot panic")
}
