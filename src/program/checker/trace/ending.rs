//! Says what is wrong at the end of a run: what failed, who races, who holds and waits for what.

use indexmap::IndexSet;

use super::Violation;
use super::calls::users_calls;
use super::narrator::Narrator;
use crate::base::diagnostic::list;
use crate::program::bir::Op;
use crate::program::checker::machine::{RunMode, Unordered};
use crate::program::checker::{Place, Stretch, Waiter};

const MOST_CALLERS: usize = 4;

pub(super) struct Ending {
    pub message: String,
    /// The lines at fault.
    pub places: Vec<(Place, String)>,
    pub waiters: Vec<Waiter>,
}

impl Ending {
    pub fn new(message: impl Into<String>, place: Option<(Place, String)>) -> Self {
        Self { message: message.into(), places: Vec::from_iter(place), waiters: Vec::new() }
    }
}

/// One half of a race.
struct RacingAccess {
    thread: usize,
    is_write: bool,
    /// The user's command.
    at: Option<u32>,
    /// The library's call that it is in, in words.
    within: String,
    has_happened: bool,
}

impl Narrator<'_> {
    pub(super) fn ending(&mut self, violation: &Violation, cycle: &[Stretch]) -> Ending {
        match violation {
            Violation::Failed(thread) => self.failure(*thread),
            Violation::Racing(threads) => self.adjacent_race(*threads),
            Violation::Unordered(race) => self.unordered_race(race),
            Violation::Deadlocked(threads) => self.deadlock(threads),
            Violation::Doomed(_) => self.doom(),
            Violation::Ends(threads) => self.last_state(threads),
            Violation::Repeats { still, neglected } => {
                let movers: IndexSet<_> = cycle.iter().map(|stretch| stretch.thread).collect();
                self.repetition(&Vec::from_iter(movers), still, neglected)
            }
        }
    }

    /// The user's innermost command in a thread, or else the one that started it.
    pub(super) fn position(&self, thread: usize) -> Option<u32> {
        let users = self.machine.threads[thread].users_frame(self.machine.program);
        users.map(|frame| frame.pc).or(self.started_at.get(&thread).copied())
    }

    fn failure(&mut self, thread: usize) -> Ending {
        // Back to the command that failed, which may be all that is on its line.
        self.machine.threads[thread].pc -= 1;
        let program = self.machine.program;
        let command = program.command(self.machine.threads[thread].pc);
        let subject = self.machine.threads[thread].operand(command.operands[0]) as u32;
        let message = match (&command.op, subject) {
            (Op::Fail(property), 0) => format!("{property} fails"),
            _ => self.names.object(&self.machine, subject),
        };
        let mut calls = users_calls(&self.machine, thread);
        match calls.first() {
            Some(&at) => self.event(thread, at, "fails".to_owned()),
            None => calls = self.thrown_at.get(&subject).cloned().unwrap_or_default(),
        }
        if calls.is_empty() {
            calls.extend(self.position(thread));
        }
        // Recursion and bridge methods repeat a line.
        let places: IndexSet<_> = calls.into_iter().filter_map(|at| program.place(at)).collect();
        let mut label = format!("in the thread {}", self.thread_name(thread));
        let mut places = places.into_iter();
        let failed = places.next();
        for (depth, Place { file, line }) in places.by_ref().take(MOST_CALLERS).enumerate() {
            let from = if depth == 0 { "called from" } else { "from" };
            label += &format!(", {from} {file}:{line}");
        }
        if places.next().is_some() {
            label += ", …";
        }
        Ending::new(message, failed.map(|place| (place, label)))
    }

    /// Both threads stand at their accesses.
    fn adjacent_race(&mut self, threads: [usize; 2]) -> Ending {
        let (mut variable, mut halves) = (String::new(), Vec::new());
        for thread in threads {
            let me = &self.machine.threads[thread];
            let Some(access) = self.machine.next_access(me) else { continue };
            let entered = me.library_frame(self.machine.program);
            let within = entered.map(|frame| format!(", in {}", self.call(thread, frame)));
            variable = self.names.variable(&self.machine, access).name;
            halves.push(self.about_to_access(thread, access.is_write, within.unwrap_or_default()));
        }
        self.race(&variable, &halves, " and ")
    }

    fn unordered_race(&mut self, race: &Unordered) -> Ending {
        let access = self.machine.next_access(&self.machine.threads[race.thread]);
        let variable = self.names.variable(&self.machine, access.unwrap_or(race.access)).name;
        let earlier = RacingAccess {
            thread: race.earlier_thread,
            is_write: race.earlier_is_write,
            at: Some(race.earlier_place),
            within: String::new(),
            has_happened: true,
        };
        let later = self.about_to_access(race.thread, race.access.is_write, String::new());
        self.race(&variable, &[earlier, later], " and then ")
    }

    fn about_to_access(&self, thread: usize, is_write: bool, within: String) -> RacingAccess {
        RacingAccess { thread, is_write, at: self.position(thread), within, has_happened: false }
    }

    fn race(&mut self, variable: &str, halves: &[RacingAccess], conjunction: &str) -> Ending {
        let (mut actions, mut places) = (Vec::new(), Vec::new());
        for &RacingAccess { thread, is_write, at, ref within, has_happened } in halves {
            let name = self.thread_name(thread);
            let (verb, done) = if is_write { ("write", "written") } else { ("read", "read") };
            actions.push(format!("{done} by {name}"));
            let Some(at) = at else { continue };
            if !has_happened {
                self.event(thread, at, format!("is about to {verb} {variable}{within}"));
            }
            let place = self.machine.program.place(at);
            places.extend(place.map(|place| (place, format!("{name} {verb}s it{within}"))));
        }
        let actions = actions.join(conjunction);
        let message = format!("{variable} is {actions}, and nothing orders the two");
        Ending { message, places, waiters: Vec::new() }
    }

    pub(super) fn deadlock(&mut self, threads: &[usize]) -> Ending {
        self.machine.mode = RunMode::Steps(1);
        let waiters: Vec<_> = threads.iter().map(|&thread| self.waiter(thread)).collect();
        let is_in_cycle = |waiter: &&Waiter| {
            waiter.blockers.iter().any(|name| waiters.iter().any(|other| other.thread == *name))
                && waiters.iter().any(|other| other.blockers.contains(&waiter.thread))
        };
        let cycle: Vec<_> = waiters.iter().filter(is_in_cycle).collect();
        let names = |all: &[&Waiter]| list(all.iter().map(|waiter| &waiter.thread), "and");
        let is_closed = cycle.iter().all(|waiter| {
            waiter.blockers.iter().any(|name| cycle.iter().any(|other| other.thread == *name))
        });
        let everyone: Vec<_> = waiters.iter().collect();
        let (message, blamed) = match (cycle.len() * usize::from(is_closed), waiters.len()) {
            (0, 1) => (format!("{} waits for ever", names(&everyone)), everyone),
            (0, _) => (format!("{} wait for ever", names(&everyone)), everyone),
            (1, _) => (format!("{} waits for itself", names(&cycle)), cycle),
            _ => (format!("{} wait for each other", names(&cycle)), cycle),
        };
        let place = |waiter: &Waiter| {
            Some((waiter.place.clone()?, format!("{} waits {}", waiter.thread, waiter.waits)))
        };
        let places = blamed.into_iter().filter_map(place).collect();
        Ending { message, places, waiters }
    }
}
