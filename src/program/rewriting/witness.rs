//! Turns a trace of the rewrite system into a run of the model. Only its replay counts.

use rustc_hash::FxHashMap;

use super::system::{Effect, Failure, Successor, System};
use super::text::{Document, Line};
use crate::program::checker::{Stretch, Witness};
use crate::spad::TraceStep;

/// The threads in the order in which they start, each a stack of processes with the active one last.
struct Threads<'t> {
    stacks: Vec<Vec<usize>>,
    /// By the names that the trace gives them.
    numbers: FxHashMap<&'t str, usize>,
}

impl<'t> Threads<'t> {
    /// A thread that has these processes on top. If its name is new, it is one that has had none.
    fn find(&mut self, name: &'t str, top: &[usize]) -> Option<usize> {
        let fitting = (0..self.stacks.len()).filter(|&thread| self.stacks[thread].ends_with(top));
        let rank = |thread: &usize| {
            (
                self.numbers.get(name) != Some(thread),
                self.numbers.values().any(|named| named == thread),
            )
        };
        let thread = fitting.min_by_key(rank)?;
        self.numbers.insert(name, thread);
        Some(thread)
    }
}

/// With the failure at which it ends, if there is one.
pub(super) fn run<'s>(
    system: &'s System,
    document: &Document,
    trace: &[TraceStep],
) -> Option<(Witness, Option<&'s Failure>)> {
    let mut threads = Threads { stacks: vec![vec![0]], numbers: FxHashMap::default() };
    let (mut stretches, mut failure) = (Vec::new(), None);
    for TraceStep { moves, .. } in trace.iter().filter(|step| !step.moves.is_empty()) {
        let lines = || {
            moves
                .iter()
                .filter_map(|played| Some((&*played.thread, *document.lines.get(&played.line)?)))
        };
        let (name, position) = lines().find_map(|(name, line)| {
            if let Line::Rule(rule) = line { Some((name, rule)) } else { None }
        })?;
        let (rule, stretch) = system.rules.get_index(position)?;
        let top = Vec::from_iter(rule.caller.into_iter().chain([rule.process]));
        let thread = threads.find(name, &top)?;
        let mut stretch = Stretch { thread, ..stretch.clone() };
        if let Some(Effect::Wakes { monitor, wakes_all }) = rule.effect {
            let sleeper_on = |stack: &Vec<usize>| {
                system.sleepers.iter().find(|sleeper| {
                    sleeper.monitor == monitor && stack.last() == Some(&sleeper.process)
                })
            };
            let mut woken = Vec::from_iter(
                (0..threads.stacks.len())
                    .filter(|&at| at != thread && sleeper_on(&threads.stacks[at]).is_some()),
            );
            if !wakes_all {
                let receiver = lines().find_map(|(name, line)| {
                    if let Line::Sleeper(process) = line { Some((name, process)) } else { None }
                });
                let chosen = receiver.and_then(|(name, process)| threads.find(name, &[process]));
                stretch
                    .choices
                    .extend(chosen.filter(|_| woken.len() > 1).map(|chosen| chosen as i64));
                woken = chosen.into_iter().collect();
            }
            for waiter in woken {
                let next = sleeper_on(&threads.stacks[waiter])?.woken;
                *threads.stacks[waiter].last_mut()? = next;
            }
        }
        let stack = &mut threads.stacks[thread];
        stack.truncate(stack.len() - top.len());
        match rule.successor {
            Successor::Ends => {}
            Successor::Moves(next) => stack.push(next),
            Successor::Calls { entry, continuation } => stack.extend([continuation, entry]),
            Successor::Fails(position) => failure = Some(&system.failures[position]),
        }
        threads.stacks.extend(rule.started().map(|started| vec![started]));
        stretches.extend((stretch.steps > 0).then_some(stretch));
    }
    Some((Witness { stretches, cycle: Vec::new() }, failure))
}
