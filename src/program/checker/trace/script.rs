//! Gathers events into steps, and leaves out the middle of a thread's very long run.

use std::collections::VecDeque;

use crate::program::checker::{Place, Step};

/// How many steps are kept from each end of one thread's run, and how many events of one step.
const KEPT_STEPS: usize = 200;
const MOST_EVENTS: usize = 12;

/// A step with its thread's number, since a thread's name is known only in the end.
pub(super) struct Told {
    pub thread: usize,
    pub step: Step,
}

#[derive(Default)]
pub(super) struct Script {
    steps: Vec<Told>,
    /// Where the current thread's run began among `steps`, and its last steps if it is long.
    run_start: usize,
    tail: VecDeque<Told>,
    omitted: usize,
    /// The first step of the loop.
    pub cycle: Option<usize>,
    /// How many it has been told.
    pub events: usize,
    keeps_all: bool,
}

impl Script {
    pub fn unabridged() -> Self {
        Self { keeps_all: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.steps.len() + self.tail.len()
    }

    fn last(&mut self) -> Option<&mut Told> {
        self.tail.back_mut().or(self.steps.last_mut())
    }

    fn step(&mut self, thread: usize, file: &str, line: u32) -> &mut Step {
        if self.last().is_some_and(|last| last.thread != thread) {
            self.end_run();
        }
        let is_same = |last: &Step| last.place.line == line && last.place.file == file;
        let begins_cycle = self.cycle == Some(self.steps.len());
        if begins_cycle
            || !self.last().is_some_and(|last| last.thread == thread && is_same(&last.step))
        {
            let (name, events, changes) = Default::default();
            let place = Place { file: file.to_owned(), line };
            let step =
                Told { thread, step: Step { thread: name, place, events, changes, omitted: 0 } };
            match self.keeps_all || self.steps.len() - self.run_start < KEPT_STEPS {
                true => self.steps.push(step),
                false => self.tail.push_back(step),
            }
            if self.tail.len() > KEPT_STEPS {
                self.tail.pop_front();
                self.omitted += 1;
            }
        }
        &mut self.last().expect("there is one now").step
    }

    pub fn begin_cycle(&mut self) {
        self.end_run();
        self.cycle = Some(self.steps.len());
    }

    pub fn last_place(&mut self) -> Option<Place> {
        self.last().map(|last| last.step.place.clone())
    }

    fn end_run(&mut self) {
        self.leave_out(0);
        self.run_start = self.steps.len();
    }

    /// Notes that some steps are not told at all.
    pub fn leave_out(&mut self, steps: usize) {
        if let Some(first) = self.tail.front_mut() {
            first.step.omitted += std::mem::take(&mut self.omitted);
        }
        self.steps.extend(self.tail.drain(..));
        self.omitted += steps;
    }

    pub fn event(&mut self, thread: usize, file: &str, line: u32, event: String) {
        self.events += 1;
        let events = &mut self.step(thread, file, line).events;
        if events.last() == Some(&event) {
            return;
        }
        if events.len() >= MOST_EVENTS {
            events.remove(MOST_EVENTS / 2);
            "…".clone_into(&mut events[MOST_EVENTS / 2]);
        }
        events.push(event);
    }

    pub fn change(&mut self, thread: usize, file: &str, line: u32, name: String, value: String) {
        self.event(thread, file, line, format!("{name} = {value}"));
        let changes = &mut self.step(thread, file, line).changes;
        changes.retain(|(changed, _)| *changed != name);
        changes.drain(..changes.len().saturating_sub(MOST_EVENTS));
        changes.push((name, value));
    }

    pub fn finish(&mut self) -> Vec<Told> {
        self.end_run();
        std::mem::take(&mut self.steps)
    }
}
