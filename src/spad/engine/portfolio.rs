//! Runs the engines in time slices, sharing memory among them, until one of them answers.
//!
//! Slices are counted in steps of work, not in seconds. So unless a limit is hit, the same input
//! gives the same answer from the same engine, with the same witness.

use super::coverability::{Abstractions, Coverability, Strategy};
use super::saturation::prefix::Prefix;
use super::saturation::summary::Summary;
use super::search::Search;
use super::{Answer, Conclusion, Engine, Limit, Method, Options, Problem, Progress};
use crate::base::deadline::Deadline;
use crate::spad::budget::{Budget, Stop};
use crate::spad::system::{BadSet, System};

/// Some milliseconds. A later slice is longer by a part of what the engine has had.
const FIRST_SLICE: u64 = 100_000;
/// For each rule, and each process that one applies to: about what counting needs for a large system
/// that is simple. The other engines do not scale to those.
const HEAD_START: [u64; 2] = [400, 24];
/// The steps that counting gets to find an invariant, once another engine has a proof.
const STEPS_FOR_AN_INVARIANT: u64 = 400_000;
/// Under a lower limit the engines may hold this much, whatever the rest of the process does.
const LEAST_ROOM: usize = 16_000_000;

const TOO_LARGE: &str = "a term, a set, a number or a witness is too large";

struct Worker<'p> {
    method: Method,
    /// It gets one step for this many of the most favoured engine's.
    handicap: u64,
    engine: Box<dyn Engine + 'p>,
    steps: u64,
    /// Steps that it may take beyond its share.
    head_start: u64,
}

fn head_start(system: &System) -> u64 {
    let ([for_a_rule, for_a_head], rules) = (HEAD_START, system.rules.iter());
    rules.map(|rule| for_a_rule + for_a_head * system.heads(rule).len() as u64).sum()
}

fn workers<'p>(problem: &'p Problem, options: &Options) -> Vec<Worker<'p>> {
    let only = options.depth.map(|_| Method::Prefix).or(options.method);
    let mut workers = Vec::new();
    for method in Method::ALL.into_iter().filter(|&method| only.is_none_or(|only| only == method)) {
        let mut add = |handicap, engine| {
            let is_first_to_count = method == Method::Counting
                && workers.iter().all(|other: &Worker| other.method != method);
            let head_start = if is_first_to_count { head_start(problem.system) } else { 0 };
            workers.push(Worker { method, handicap, engine, steps: 0, head_start });
        };
        match method {
            Method::Search => add(2, Box::new(Search::new(problem))),
            Method::Prefix => add(8, Box::new(Prefix::new(problem, options))),
            Method::Summary => add(3, Box::new(Summary::new(problem))),
            Method::Counting => {
                let shared = Abstractions::new(problem, options.wants_script);
                add(1, Box::new(Coverability::new(&shared, Strategy::Plain)));
                add(1, Box::new(Coverability::new(&shared, Strategy::Guessing)));
                add(2, Box::new(Coverability::new(&shared, Strategy::Exact)));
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
        _ => (Limit::Method, TOO_LARGE.to_owned()),
    };
    Conclusion::Unknown(limit, reason)
}

/// The bytes that the engines may hold together, and the most that the gauge may show.
fn room(options: &Options) -> (usize, usize) {
    let limit = options.megabytes.saturating_mul(1_000_000);
    let Some(held) = options.gauge.map(|gauge| gauge()) else { return (limit, usize::MAX) };
    let free = limit.saturating_sub(held).max(limit.min(LEAST_ROOM));
    // A table doubles between two readings, and an estimate may be low.
    (free / 4 * 3, held + (free / 8 * 7).max(LEAST_ROOM))
}

/// An invariant says more than a count of terms does, so counting gets a short try at one.
fn find_invariant(workers: Vec<Worker>, budget: impl Fn(u64) -> Budget, progress: &mut Progress) {
    for mut worker in workers.into_iter().filter(|worker| worker.method == Method::Counting) {
        if let Ok(Answer::Excluded(invariant)) =
            worker.engine.advance(&mut budget(STEPS_FOR_AN_INVARIANT), progress)
        {
            progress.invariant = Some(invariant);
            return;
        }
    }
}

pub(super) fn run(
    system: &System,
    bad: &BadSet,
    options: &Options,
    deadline: Deadline,
    progress: &mut Progress,
) -> Conclusion {
    let (memory, mut ceiling) = room(options);
    let budget = |slice, bytes, ceiling| {
        Budget::new(deadline, slice, bytes).watching(options.gauge, ceiling)
    };
    let problem = match Problem::new(system, bad, &mut budget(u64::MAX, memory, ceiling)) {
        Ok(problem) => problem,
        Err(stop) => return stopped(stop, options),
    };
    let (mut workers, mut failures) = (workers(&problem, options), Vec::new());
    while let Some(next) =
        (0..workers.len()).min_by_key(|&at| workers[at].steps * workers[at].handicap)
    {
        let held: Vec<_> = workers.iter().map(|worker| worker.engine.bytes()).collect();
        let room = memory.saturating_sub(held.iter().sum::<usize>() - held[next]);
        let Worker { method, handicap, engine, steps, head_start } = &mut workers[next];
        let (method, mut slice) =
            (*method, budget(FIRST_SLICE / *handicap + *steps / 4 + *head_start, room, ceiling));
        let answer = engine.advance(&mut slice, progress);
        *steps += slice.steps().saturating_sub(*head_start);
        *head_start = head_start.saturating_sub(slice.steps());
        let (retired, failure) = match answer {
            Ok(Answer::Safe(reason)) => {
                find_invariant(workers, |steps| budget(steps, room, ceiling), progress);
                return Conclusion::Holds(method, reason);
            }
            Ok(Answer::Excluded(invariant)) => {
                return Conclusion::Holds(method, progress.invariant.insert(invariant).reason());
            }
            Ok(Answer::Reached(witness)) => return Conclusion::Violated(method, witness),
            Ok(Answer::Undecided(reason)) => (next, Conclusion::Unknown(Limit::Method, reason)),
            Err(Stop::Paused) if *steps < options.most_steps / *handicap => continue,
            Err(Stop::OutOfTime) => return out_of_time(),
            Err(stop @ (Stop::Paused | Stop::TooLarge)) => (next, stopped(stop, options)),
            // The engine that holds most makes room for the others.
            Err(Stop::OutOfMemory) => {
                let stopped_size =
                    engine.bytes().max(if options.gauge.is_some() { room / 2 } else { room });
                let size = |&at: &usize| if at == next { stopped_size } else { held[at] };
                let largest = (0..held.len()).max_by_key(size).unwrap_or(next);
                (largest, stopped(Stop::OutOfMemory, options))
            }
        };
        workers.remove(retired);
        failures.push(failure);
        // The allocator may keep what was freed, for the others to use.
        ceiling = ceiling.max(options.gauge.map_or(0, |gauge| gauge()) + ceiling / 256);
    }
    // What the user can change is the most useful to hear.
    let of_memory =
        failures.iter().position(|f| matches!(f, Conclusion::Unknown(Limit::Memory, _)));
    let of_size =
        failures.iter().position(|f| matches!(f, Conclusion::Unknown(_, why) if why == TOO_LARGE));
    failures.swap_remove(of_memory.or(of_size).unwrap_or(failures.len() - 1))
}
