//! Tells how predicates change along a run, and how a run fails a temporal property.

use super::Violation;
use super::ending::Ending;
use super::narrator::Narrator;
use crate::base::diagnostic::list;
use crate::program::checker::recording::Clue;
use crate::program::checker::{RunMode, Waiter};
use crate::property::{Letter, Run};

pub(super) struct PredicateChange {
    thread: usize,
    /// The user's command.
    at: u32,
    event: String,
}

/// What a temporal property has read of a run.
#[derive(Default)]
pub(super) struct Reading {
    /// The predicates that are true, each time that they change.
    letters: Vec<Letter>,
    /// For each letter, the step that brings it, unless that is not told.
    steps: Vec<Option<usize>>,
    /// The letter with which the loop begins.
    back: Option<usize>,
}

impl Reading {
    pub fn begin_cycle(&mut self) {
        self.back = self.letters.len().checked_sub(1);
    }
}

impl Narrator<'_> {
    /// After a step of a thread, which began at the user's command `from`.
    pub(super) fn watch(&mut self, thread: usize, from: Option<u32>) {
        let program = self.machine.program;
        let Some(observer) = &program.observer else { return };
        if self.machine.threads[thread].atomic.is_some() {
            return;
        }
        let letter = self.machine.letter();
        let earlier = self.reading.letters.last().copied();
        if earlier
            .map_or_else(|| !observer.temporal.from.holds_on(&[letter], 0), |old| old == letter)
        {
            return;
        }
        let (mut left, mut changed) = (None, None);
        for (predicate, atom) in program.model.predicates.iter().zip(0..) {
            let (is_true, name) = (letter >> atom & 1 != 0, &predicate.name);
            if (letter ^ earlier.unwrap_or(0)) >> atom & 1 == 0
                || !observer.temporal.formula.mentions(atom)
            {
                continue;
            }
            let me = &self.machine.threads[thread];
            let (at, event) = match predicate.test {
                // Leaving a location is no event of the trace, but it can be what fails.
                None if !is_true => {
                    left = from.map(|at| PredicateChange {
                        thread,
                        at,
                        event: format!("leaves {name}"),
                    });
                    continue;
                }
                None if self.machine.is_at_mark(me) => (Some(me.pc), format!("reaches {name}")),
                _ if earlier.is_none() => (self.beginning(), format!("{name} is true at first")),
                _ => (from, format!("{name} becomes {is_true}")),
            };
            if let Some(at) = at {
                self.event(thread, at, event.clone());
                changed = Some(PredicateChange { thread, at, event });
            }
        }
        self.last_change = changed.or(left).or(self.last_change.take());
        self.reading.letters.push(letter);
        self.reading.steps.push(self.current_step());
    }

    /// Why the run that has been told violates its temporal property, if it has one.
    pub(super) fn clues(&self, violation: &Violation) -> Vec<Clue> {
        let program = self.machine.program;
        let Some(observer) = &program.observer else { return Vec::new() };
        let Reading { letters, steps, back } = &self.reading;
        let back = back.unwrap_or(letters.len().saturating_sub(1));
        let run = Run { letters, back, names: &program.model.predicate_names() };
        let clues =
            run.explain(&observer.temporal.formula, matches!(violation, Violation::Doomed(_)));
        clues
            .into_iter()
            .map(|(letter, text)| Clue { moment: steps[letter], is_at_start: letter == 0, text })
            .collect()
    }

    /// The user's first command in the first thread, which may not have got there yet.
    fn beginning(&self) -> Option<u32> {
        let (program, me) = (self.machine.program, &self.machine.threads[0]);
        let called = program.model.callees(&program.command(me.pc).op).next();
        let entry = called.map(|callee| program.routines[callee.index()].entry);
        self.position(0).or(entry)
    }

    pub(super) fn doom(&mut self) -> Ending {
        let Some(PredicateChange { thread, at, event }) = self.last_change.take() else {
            return Ending::new("it is false from the start", None);
        };
        let name = self.thread_name(thread);
        let message = match ["reaches ", "leaves "].iter().any(|verb| event.starts_with(verb)) {
            true => format!("it fails when {name} {event}"),
            false => format!("it fails when {event}"),
        };
        let place =
            self.machine.program.place(at).map(|place| (place, format!("in the thread {name}")));
        Ending::new(message, place)
    }

    /// These threads are blocked, unless the program is over.
    pub(super) fn last_state(&mut self, threads: &[usize]) -> Ending {
        if !threads.is_empty() {
            let deadlock = self.deadlock(threads);
            let message = format!("it is unfulfilled in a deadlock: {}", deadlock.message);
            return Ending { message, ..deadlock };
        }
        let place = self.script.last_place().map(|place| (place, "the last step".to_owned()));
        Ending::new("it is unfulfilled when the program ends", place)
    }

    /// `still` are the threads that do not move in the loop, of which `neglected` are never
    /// blocked.
    pub fn repetition(&mut self, movers: &[usize], still: &[usize], neglected: &[usize]) -> Ending {
        self.machine.mode = RunMode::Steps(1);
        let mut waiters: Vec<Waiter> = Vec::new();
        for &thread in still {
            let mut waiter = self.waiter(thread);
            if neglected.contains(&thread) {
                for words in [&mut waiter.waits, &mut waiter.wait.aim, &mut waiter.wait.text] {
                    "to be scheduled".clone_into(words);
                }
            }
            waiters.push(waiter);
        }
        let names: Vec<_> = movers.iter().map(|&thread| self.thread_name(thread)).collect();
        let verb = if names.len() == 1 { "goes" } else { "go" };
        let mut message = format!("{} {verb} round a loop for ever", list(&names, "and"));
        if self.machine.program.observer.is_some() {
            message.insert_str(0, "it is unfulfilled while ");
        }
        let place = |(&thread, name): (&usize, &String)| {
            let at = self.looped_at.get(&thread).copied().or(self.position(thread))?;
            Some((self.machine.program.place(at)?, format!("{name} comes here again and again")))
        };
        Ending { message, places: movers.iter().zip(&names).filter_map(place).collect(), waiters }
    }
}
