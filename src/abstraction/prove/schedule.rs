//! Deals the cells out to workers, round by round, until each is settled or the rounds run out.

use super::Finding;
use super::cell::Deriver;
use super::concretisation::Concretisation;
use super::question::Question;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Effort, Searcher, run_workers};

/// A worker costs a solver context, so it should have this many cells to settle.
const CELLS_OF_A_WORKER: usize = 2048;
const MAX_WORKERS: usize = 16;

struct Job<'a> {
    deriver: &'a Deriver<'a>,
    cell: usize,
    finding: &'a mut Finding,
}

pub(super) fn derive(
    question: &Question,
    concretes: &[Concretisation],
    deadline: Deadline,
) -> Vec<Vec<Finding>> {
    let derivers: Vec<_> =
        question.tasks.iter().map(|task| Some(Deriver::new(task.as_ref()?, concretes))).collect();
    let start = |deriver: &Option<Deriver>| deriver.as_ref().map_or_else(Vec::new, Deriver::start);
    let mut findings: Vec<_> = derivers.iter().map(start).collect();
    for effort in question.effort.rounds() {
        let mut jobs = Vec::new();
        for (deriver, cells) in derivers.iter().zip(&mut findings) {
            let Some(deriver) = deriver else { continue };
            let all = (0..).zip(cells).map(|(cell, finding)| Job { deriver, cell, finding });
            jobs.extend(all.filter(|job| deriver.needs_work(job.cell, job.finding, effort)));
        }
        run_round(jobs, effort, deadline);
    }
    findings
}

fn run_round(jobs: Vec<Job>, effort: Effort, deadline: Deadline) {
    let workers = (jobs.len() / CELLS_OF_A_WORKER).clamp(2, MAX_WORKERS).min(jobs.len());
    let mut batches: Vec<_> = (0..workers).map(|_| Vec::new()).collect();
    for (number, job) in jobs.into_iter().enumerate() {
        // Each deal starts one worker further on, so that none gets a whole column of hard cells.
        batches[(number + number / workers + number / (workers * workers)) % workers].push(job);
    }
    run_workers(batches, |mut batch| {
        let mut searcher = Searcher::new(effort, deadline);
        for of_one_operation in batch.chunk_by_mut(|a, b| std::ptr::eq(a.deriver, b.deriver)) {
            searcher.set_budget(effort.budget() / workers as u64);
            for Job { deriver, cell, finding } in of_one_operation {
                if searcher.is_out_of_time() {
                    return;
                }
                deriver.settle(*cell, finding, &mut searcher);
            }
        }
    });
}
