//! Runs the engines in time slices, sharing memory among them, until one of them answers.
//!
//! Slices are counted in steps of work, not in seconds. So unless a limit is hit, the same input
//! gives the same answer from the same engine, with the same witness.

use super::coverability::Coverability;
use super::saturation::prefix::Prefix;
use super::saturation::summary::Summary;
use super::search::Search;
use super::{Answer, Conclusion, Engine, Limit, Method, Options, Problem, Progress};
use crate::base::deadline::Deadline;
use crate::spad::budget::{Budget, Stop};
use crate::spad::system::{NodeId, System};

/// Some milliseconds. A later slice is longer by a part of what the engine has had.
const FIRST_SLICE: u64 = 300_000;

struct Worker<'p> {
    method: Method,
    /// It gets one step for this many of the most favoured engine's.
    handicap: u64,
    engine: Box<dyn Engine + 'p>,
    steps: u64,
}

fn workers<'p>(problem: &'p Problem, options: &Options) -> Vec<Worker<'p>> {
    let only = options.depth.map(|_| Method::Prefix).or(options.method);
    let mut workers = Vec::new();
    for method in Method::ALL.into_iter().filter(|&method| only.is_none_or(|only| only == method)) {
        let mut add =
            |handicap, engine| workers.push(Worker { method, handicap, engine, steps: 0 });
        match method {
            Method::Search => add(3, Box::new(Search::new(problem))),
            Method::Prefix => add(8, Box::new(Prefix::new(problem, options))),
            Method::Summary => add(3, Box::new(Summary::new(problem))),
            Method::Counting => {
                add(1, Box::new(Coverability::new(problem, false)));
                add(3, Box::new(Coverability::new(problem, true)));
            }
        }
    }
    workers
}

pub(super) fn out_of_time() -> Conclusion {
    Conclusion::Unknown(Limit::Time, "time ran out".to_owned())
}

fn stopped(stop: Stop, options: &Options) -> Conclusion {
    let megabytes = options.megabytes;
    let (limit, reason) = match stop {
        Stop::OutOfTime => return out_of_time(),
        Stop::OutOfMemory => (Limit::Memory, format!("it needs more than {megabytes} MB")),
        _ => (Limit::Method, "a term, a set or a witness is too large".to_owned()),
    };
    Conclusion::Unknown(limit, reason)
}

pub(super) fn run(
    system: &System,
    bad: NodeId,
    options: &Options,
    deadline: Deadline,
    progress: &mut Progress,
) -> Conclusion {
    let memory = options.megabytes.saturating_mul(1_000_000);
    let problem = match Problem::new(system, bad, &mut Budget::new(deadline, u64::MAX, memory)) {
        Ok(problem) => problem,
        Err(stop) => return stopped(stop, options),
    };
    let (mut workers, mut failures) = (workers(&problem, options), Vec::new());
    while let Some(next) =
        (0..workers.len()).min_by_key(|&at| workers[at].steps * workers[at].handicap)
    {
        let held: Vec<_> = workers.iter().map(|worker| worker.engine.bytes()).collect();
        let room = memory.saturating_sub(held.iter().sum::<usize>() - held[next]);
        let Worker { method, handicap, engine, steps } = &mut workers[next];
        let mut budget = Budget::new(deadline, FIRST_SLICE / *handicap + *steps / 4, room);
        let answer = engine.advance(&mut budget, progress);
        *steps += budget.steps();
        let (retired, failure) = match answer {
            Ok(Answer::Safe(reason)) => return Conclusion::Holds(*method, reason),
            Ok(Answer::Reached(witness)) => return Conclusion::Violated(*method, witness),
            Ok(Answer::Undecided(reason)) => (next, Conclusion::Unknown(Limit::Method, reason)),
            Err(Stop::Paused) if *steps < options.most_steps / *handicap => continue,
            Err(Stop::OutOfTime) => return out_of_time(),
            Err(stop @ (Stop::Paused | Stop::TooLarge)) => (next, stopped(stop, options)),
            // The engine that holds most makes room for the others.
            Err(Stop::OutOfMemory) => {
                let size = |&at: &usize| if at == next { room } else { held[at] };
                let largest = (0..held.len()).max_by_key(size).unwrap_or(next);
                (largest, stopped(Stop::OutOfMemory, options))
            }
        };
        workers.remove(retired);
        failures.push(failure);
    }
    // What the user can change is the most useful to hear.
    let of_memory =
        failures.iter().position(|f| matches!(f, Conclusion::Unknown(Limit::Memory, _)));
    failures.swap_remove(of_memory.unwrap_or(0))
}
