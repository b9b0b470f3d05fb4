//! Shares time and memory among the engines, until one of them answers.

use super::counting::Counting;
use super::saturation::prefix::Prefix;
use super::saturation::summary::Summary;
use super::search::Search;
use super::{Answer, Conclusion, Engine, Limit, Method, Options, Problem, Progress};
use crate::base::deadline::Deadline;
use crate::spad::meter::{Meter, Stop};
use crate::spad::system::{NodeId, System};

/// Some milliseconds. A later turn is longer by a part of what the engine has had.
const FIRST_TURN: u64 = 300_000;

struct Lane<'p> {
    method: Method,
    /// It gets one step for this many of the most favoured engine's.
    handicap: u64,
    engine: Box<dyn Engine + 'p>,
    steps: u64,
}

fn lanes<'p>(problem: &'p Problem, options: &Options) -> Vec<Lane<'p>> {
    let only = options.depth.map(|_| Method::Prefix).or(options.method);
    let mut lanes = Vec::new();
    for method in Method::ALL.into_iter().filter(|&method| only.is_none_or(|only| only == method)) {
        let mut add = |handicap, engine| lanes.push(Lane { method, handicap, engine, steps: 0 });
        match method {
            Method::Search => add(3, Box::new(Search::new(problem))),
            Method::Prefix => add(8, Box::new(Prefix::new(problem, options))),
            Method::Summary => add(3, Box::new(Summary::new(problem))),
            Method::Counting => {
                add(1, Box::new(Counting::new(problem, false)));
                add(3, Box::new(Counting::new(problem, true)));
            }
        }
    }
    lanes
}

pub(super) fn out_of_time() -> Conclusion {
    Conclusion::Unknown(Limit::Time, "time ran out".to_owned())
}

fn stopped(stop: Stop, options: &Options) -> Conclusion {
    match stop {
        Stop::OutOfTime => out_of_time(),
        Stop::OutOfMemory => Conclusion::Unknown(
            Limit::Memory,
            format!("it needs more than {} MB", options.megabytes),
        ),
        _ => {
            Conclusion::Unknown(Limit::Method, "a term, a set or a witness is too large".to_owned())
        }
    }
}

pub(super) fn take_turns(
    system: &System,
    bad: NodeId,
    options: &Options,
    deadline: Deadline,
    progress: &mut Progress,
) -> Conclusion {
    let memory = options.megabytes.saturating_mul(1_000_000);
    let problem = match Problem::new(system, bad, &mut Meter::new(deadline, u64::MAX, memory)) {
        Ok(problem) => problem,
        Err(stop) => return stopped(stop, options),
    };
    let (mut lanes, mut failures) = (lanes(&problem, options), Vec::new());
    while let Some(turn) =
        (0..lanes.len()).min_by_key(|&lane| lanes[lane].steps * lanes[lane].handicap)
    {
        let held: Vec<_> = lanes.iter().map(|lane| lane.engine.bytes()).collect();
        let room = memory.saturating_sub(held.iter().sum::<usize>() - held[turn]);
        let Lane { method, handicap, engine, steps } = &mut lanes[turn];
        let mut meter = Meter::new(deadline, FIRST_TURN / *handicap + *steps / 4, room);
        let answer = engine.advance(&mut meter, progress);
        *steps += meter.steps();
        let (retired, failure) = match answer {
            Ok(Answer::Safe(reason)) => return Conclusion::Holds(*method, reason),
            Ok(Answer::Reached(witness)) => return Conclusion::Violated(*method, witness),
            Ok(Answer::Undecided(reason)) => (turn, Conclusion::Unknown(Limit::Method, reason)),
            Err(Stop::Paused) if *steps < options.most_steps / *handicap => continue,
            Err(Stop::Paused) => (turn, stopped(Stop::Paused, options)),
            Err(Stop::OutOfTime) => return out_of_time(),
            Err(Stop::TooLarge) => (turn, stopped(Stop::TooLarge, options)),
            // The engine that holds most makes room for the others.
            Err(Stop::OutOfMemory) => {
                let size = |&lane: &usize| if lane == turn { room } else { held[lane] };
                (
                    (0..held.len()).max_by_key(size).unwrap_or(turn),
                    stopped(Stop::OutOfMemory, options),
                )
            }
        };
        lanes.remove(retired);
        failures.push(failure);
    }
    // What the user can change is the most useful to hear.
    let of_memory =
        failures.iter().position(|f| matches!(f, Conclusion::Unknown(Limit::Memory, _)));
    failures.swap_remove(of_memory.unwrap_or(0))
}
