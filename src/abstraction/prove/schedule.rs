//! Deals the cells into lanes, round by round, until each is settled or the rounds run out.

use super::Finding;
use super::cell::Deriver;
use super::question::Question;
use super::survey::Survey;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Effort, Searcher, run_lanes};

/// A lane costs a solver context, so it should have this many cells to settle.
const CELLS_OF_A_LANE: usize = 2048;
const MAX_LANES: usize = 16;

/// An operation's position and one of its cells.
type Place = (usize, usize);

pub(super) fn derive(
    question: &Question,
    surveys: &[Survey],
    deadline: Deadline,
) -> Vec<Vec<Finding>> {
    let derivers: Vec<_> =
        question.tasks.iter().map(|task| Some(Deriver::new(task.as_ref()?, surveys))).collect();
    let start = |deriver: &Option<Deriver>| deriver.as_ref().map_or_else(Vec::new, Deriver::start);
    let mut findings: Vec<_> = derivers.iter().map(start).collect();
    for effort in question.effort.rounds() {
        let mut open: Vec<Place> = Vec::new();
        for (operation, (deriver, cells)) in derivers.iter().zip(&findings).enumerate() {
            let Some(deriver) = deriver else { continue };
            let needs_work = |&cell: &usize| deriver.needs_work(cell, &cells[cell], effort);
            open.extend((0..cells.len()).filter(needs_work).map(|cell| (operation, cell)));
        }
        run_round(&derivers, &mut findings, &open, effort, deadline);
    }
    findings
}

fn run_round(
    derivers: &[Option<Deriver>],
    findings: &mut [Vec<Finding>],
    open: &[Place],
    effort: Effort,
    deadline: Deadline,
) {
    let lanes = (open.len() / CELLS_OF_A_LANE).clamp(2, MAX_LANES).min(open.len());
    let mut hands: Vec<Vec<(Place, &mut Finding)>> = (0..lanes).map(|_| Vec::new()).collect();
    let mut places = open.iter().enumerate().peekable();
    for (operation, cells) in findings.iter_mut().enumerate() {
        for (cell, finding) in cells.iter_mut().enumerate() {
            if let Some((turn, &place)) = places.next_if(|(_, place)| **place == (operation, cell))
            {
                hands[lane_of(turn, lanes)].push((place, finding));
            }
        }
    }
    run_lanes(hands, |mut hand| {
        let mut searcher = Searcher::new(effort, deadline);
        for cells in hand.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            let deriver = derivers[cells[0].0.0].as_ref().expect("its cells are open");
            searcher.set_budget(effort.budget() / lanes as u64);
            for ((_, cell), finding) in cells {
                if searcher.is_out_of_time() {
                    return;
                }
                deriver.settle(*cell, finding, &mut searcher);
            }
        }
    });
}

/// Each deal starts one lane further on, so that no lane gets a whole column of hard cells.
fn lane_of(turn: usize, lanes: usize) -> usize {
    (turn + turn / lanes + turn / (lanes * lanes)) % lanes
}
