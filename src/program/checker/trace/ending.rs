//! Says what is wrong at the end of a run: what failed, who races, who holds and waits for what.

use indexmap::IndexSet;

use super::Violation;
use super::calls::users_calls;
use super::narrator::Narrator;
use super::values::short;
use crate::base::diagnostic::list;
use crate::program::bir::{Builtin, Kind, Op};
use crate::program::checker::machine::{Choices, End, RunMode, Unordered};
use crate::program::checker::{Place, Stretch, Waiter};

const MOST_CALLERS: usize = 4;

/// A message, the lines at fault, and the threads that wait.
pub(super) type Ending = (String, Vec<(Place, String)>, Vec<Waiter>);

impl Narrator<'_> {
    pub(super) fn ending(&mut self, violation: &Violation, cycle: &[Stretch]) -> Ending {
        match violation {
            Violation::Failed(thread) => self.failure(*thread),
            Violation::Racing(threads) => self.race(*threads),
            Violation::Unordered(race) => self.unordered(race),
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
        let users = self.machine.threads[thread].users_frame(self.machine.program).0;
        users.map(|frame| frame.pc).or(self.started_at.get(&thread).copied())
    }

    fn failure(&mut self, thread: usize) -> Ending {
        // Back to the command that failed, which may be all that is on its line.
        self.machine.threads[thread].pc -= 1;
        let program = self.machine.program;
        let command = program.command(self.machine.threads[thread].pc);
        let subject = self.operand(thread, command.operands[0]) as u32;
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
        (message, Vec::from_iter(failed.map(|place| (place, label))), vec![])
    }

    fn race(&mut self, threads: [usize; 2]) -> Ending {
        let (mut variable, mut deeds, mut places) = (String::new(), Vec::new(), Vec::new());
        for thread in threads {
            let me = &self.machine.threads[thread];
            let Some(access) = self.machine.next_access(me) else { continue };
            let entered = me.users_frame(self.machine.program).1;
            let within = entered
                .map(|frame| format!(", in {}", self.call(thread, frame)))
                .unwrap_or_default();
            variable = self.names.variable(&self.machine, access).0;
            let (name, verb) =
                (self.thread_name(thread), if access.is_write { "write" } else { "read" });
            deeds.push(format!("{} by {name}", if access.is_write { "written" } else { "read" }));
            if let Some(at) = self.position(thread) {
                self.event(thread, at, format!("is about to {verb} {variable}{within}"));
                places.extend(
                    self.machine
                        .program
                        .place(at)
                        .map(|place| (place, format!("{name} {verb}s it{within}"))),
                );
            }
        }
        (
            format!("{variable} is {}, and nothing orders the two", deeds.join(" and ")),
            places,
            vec![],
        )
    }

    fn unordered(&mut self, race: &Unordered) -> Ending {
        let (program, access) =
            (self.machine.program, self.machine.next_access(&self.machine.threads[race.thread]));
        let variable = self.names.variable(&self.machine, access.unwrap_or(race.access)).0;
        let halves = [
            (race.earlier_thread, race.earlier_is_write, Some(race.earlier_place)),
            (race.thread, race.access.is_write, self.position(race.thread)),
        ];
        let (mut deeds, mut places) = (Vec::new(), Vec::new());
        for (thread, is_write, at) in halves {
            let name = self.thread_name(thread);
            let (verb, done) = if is_write { ("writes", "written") } else { ("reads", "read") };
            deeds.push(format!("{done} by {name}"));
            places.extend(
                at.and_then(|at| program.place(at))
                    .map(|place| (place, format!("{name} {verb} it"))),
            );
        }
        if let Some(at) = self.position(race.thread) {
            let verb = if race.access.is_write { "write" } else { "read" };
            self.event(race.thread, at, format!("is about to {verb} {variable}"));
        }
        let message =
            format!("{variable} is {}, and nothing orders the two", deeds.join(" and then "));
        (message, places, vec![])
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
        (message, places, waiters)
    }

    pub(super) fn holds(&mut self, thread: usize) -> Vec<String> {
        let held = self.machine.threads[thread].holds.iter();
        held.map(|&(monitor, _)| self.names.object(&self.machine, monitor)).collect()
    }

    pub(super) fn waiter(&mut self, thread: usize) -> Waiter {
        let program = self.machine.program;
        let holds = self.holds(thread);
        self.machine.choices = Choices::default();
        let is_blocked = self.machine.run_transaction(thread) == End::Blocked;
        // In a loop, it may be blocked only at other moments.
        if !is_blocked {
            self.machine.undo();
        }
        let others: Vec<_> =
            self.machine.transaction.blockers.iter().map(|&(blocker, _)| blocker).collect();
        let blockers: Vec<_> = others.into_iter().map(|other| self.thread_name(other)).collect();
        let me = &self.machine.threads[thread];
        let (command, wait, entered) = (program.command(me.pc), me.wait, me.users_frame(program).1);
        let last = command.operands.get(usize::from(command.op == Op::Builtin(Builtin::Await)));
        // A thread that is only passed over may stand at any command.
        let last = last.filter(|&&operand| program.code(me.pc).kind(operand) == Kind::Ref);
        let subject = last.map_or(wait.map_or(0, |wait| wait.monitor), |&operand| {
            self.operand(thread, operand) as u32
        });
        let subject = self.names.object(&self.machine, subject);
        let by = |word| match blockers.is_empty() {
            true if is_blocked => String::new(),
            true => ", and may be too late each time".to_owned(),
            false => format!(", {word} {}", list(&blockers, "and")),
        };
        let waits = match command.op {
            Op::Once(procedure) => {
                format!(
                    "for the initialisation of {}{}",
                    short(&program.model[procedure].name),
                    by("begun by")
                )
            }
            Op::Builtin(Builtin::Join) => format!("for {subject} to end"),
            Op::Builtin(Builtin::Lock | Builtin::Pass) => format!("for {subject}{}", by("held by")),
            Op::Builtin(Builtin::Relock) if wait.is_some_and(|wait| !wait.is_enlisted) => {
                format!("for {subject}{}", by("held by"))
            }
            _ => match entered {
                Some(frame) => format!("in {}{}", self.call(thread, frame), by("held up by")),
                None => format!("on {subject}{}", by("held up by")),
            },
        };
        let place = self.position(thread).and_then(|at| program.place(at));
        self.machine.undo();
        Waiter { thread: self.thread_name(thread), place, holds, waits, blockers }
    }
}
