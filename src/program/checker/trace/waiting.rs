//! Says what a thread holds, what it waits for, and who is in its way.

use indexmap::IndexSet;

use super::narrator::Narrator;
use super::values::short;
use crate::base::diagnostic::list;
use crate::program::bir::{Builtin, Kind, Op};
use crate::program::checker::Waiter;
use crate::program::checker::machine::{Choices, End, Machine, RunMode};
use crate::program::checker::recording::{HeldLock, Wait};

/// How far a thread is run ahead to see whether it waits, and with how many outcomes of its choices.
const MOST_STEPS_AHEAD: usize = 400;
const MOST_ALTERNATIVES: usize = 16;

impl Narrator<'_> {
    pub(super) fn holds(&mut self, thread: usize) -> Vec<HeldLock> {
        let monitors = self.machine.threads[thread].holds.iter();
        let monitors = monitors.map(|held| (held.monitor, held.monitor, false));
        let others = self.locks.held_by(thread).into_iter();
        let all = monitors.chain(others.map(|(claim, face)| (claim.lock, face, claim.is_shared)));
        let named = |(lock, face, is_shared)| HeldLock {
            lock,
            name: self.names.object(&self.machine, face),
            is_shared,
        };
        all.map(named).collect()
    }

    pub(super) fn waiter(&mut self, thread: usize) -> Waiter {
        let holds = self.holds(thread).into_iter().map(|held| held.name).collect();
        self.machine.choices = Choices::default();
        let is_blocked = self.machine.run_transaction(thread) == End::Blocked;
        // In a loop, it may be blocked only at other moments.
        if !is_blocked {
            self.machine.undo();
        }
        let wait = self.wait(thread, is_blocked);
        self.machine.undo();
        let blockers = wait.blockers.iter().map(|&other| self.thread_name(other)).collect();
        let place = self.position(thread).and_then(|at| self.machine.program.place(at));
        let (thread, waits) = (self.thread_name(thread), wait.text.clone());
        Waiter { thread, place, holds, waits, blockers, wait }
    }

    /// Why a thread cannot get out of the library, or past the user's next command, by itself.
    pub(super) fn present_wait(&mut self, thread: usize) -> Option<Wait> {
        (self.machine.choices, self.machine.mode) = (Choices::default(), RunMode::Steps(1));
        for _ in 0..MOST_ALTERNATIVES {
            let is_blocked = self.run_ahead(thread) == End::Blocked;
            let is_last = !is_blocked || !self.machine.choices.next_alternative();
            let wait = (is_blocked && is_last).then(|| self.wait(thread, true));
            self.machine.undo();
            if is_last {
                return wait;
            }
        }
        None
    }

    /// A run may leave a thread in the library some steps short of where it blocks. The steps are
    /// still to be undone.
    fn run_ahead(&mut self, thread: usize) -> End {
        let machine = &mut self.machine;
        let is_in_library = |machine: &Machine| {
            machine.is_alive(thread) && !machine.program.is_users(machine.threads[thread].pc)
        };
        if !is_in_library(machine) {
            return machine.run_transaction(thread);
        }
        // They decide which reads are told, and must not learn from steps that are never taken.
        let levels = machine.levels.clone();
        let mut end = machine.run_transaction(thread);
        for _ in 0..MOST_STEPS_AHEAD {
            if end != End::Paused || !is_in_library(machine) {
                break;
            }
            end = machine.prolong(thread);
        }
        machine.levels = levels;
        end
    }

    /// The object that a thread's next command is about.
    fn subject(&self, thread: usize) -> u32 {
        let (program, me) = (self.machine.program, &self.machine.threads[thread]);
        let command = program.command(me.pc);
        let last = command.operands.get(usize::from(command.op == Op::Builtin(Builtin::Await)));
        // A thread that is only passed over may stand at any command.
        let last = last.filter(|&&operand| program.code(me.pc).kind(operand) == Kind::Ref);
        last.map_or(me.wait.map_or(0, |wait| wait.monitor), |&operand| me.operand(operand) as u32)
    }

    /// The monitor in a field of an object, if one of these threads has it.
    fn monitor_within(&self, object: u32, holders: &IndexSet<usize>) -> Option<u32> {
        let (heap, layout) = (&self.machine.heap, &self.machine.program.layout);
        (object != 0).then_some(())?;
        let cells = layout.forms[heap.ty(object) as usize].cells.iter();
        let cells =
            cells.map(|&at| layout.cells[at as usize]).filter(|cell| cell.kind == Kind::Ref);
        let mut parts = cells.map(|cell| heap.read(object, cell.offset, cell.kind) as u32);
        parts.find(|&part| {
            holders.iter().any(|&holder| self.machine.threads[holder].holds(part) > 0)
        })
    }

    /// The machine has just tried a thread. If that is blocked, it still stands where it was stopped.
    fn wait(&mut self, thread: usize, is_blocked: bool) -> Wait {
        let program = self.machine.program;
        let is_timed = is_blocked && self.machine.transaction.asks_idle;
        let blamed = self.machine.transaction.blockers.iter().map(|blocker| blocker.thread);
        let mut blockers: IndexSet<_> = blamed.collect();
        let (me, subject) = (&self.machine.threads[thread], self.subject(thread));
        let (op, entered) = (&program.command(me.pc).op, me.library_frame(program));
        let wants_monitor = match op {
            Op::Builtin(Builtin::Lock | Builtin::Pass) => true,
            Op::Builtin(Builtin::Relock) => me.wait.is_some_and(|wait| !wait.is_enlisted),
            _ => false,
        };
        let lock = match op {
            _ if wants_monitor => Some(subject),
            Op::Builtin(Builtin::Await) if is_blocked && self.locks.is_lock(subject) => {
                blockers.extend(self.locks.rivals(&self.machine, thread, subject));
                Some(subject)
            }
            Op::Builtin(Builtin::Await) => self.monitor_within(subject, &blockers),
            _ => None,
        };
        let names: Vec<_> = blockers.iter().map(|&other| self.thread_name(other)).collect();
        let mut subject = || self.names.object(&self.machine, subject);
        let (aim, by) = match (op, entered) {
            (&Op::Once(procedure), _) => {
                let name = short(&program.model[procedure].name);
                (format!("for the initialisation of {name}"), Some("begun by"))
            }
            (Op::Builtin(Builtin::Join), _) => (format!("for {} to end", subject()), None),
            _ if wants_monitor => (format!("for {}", subject()), Some("held by")),
            (_, Some(frame)) => (format!("in {}", self.call(thread, frame)), Some("held up by")),
            (_, None) => (format!("on {}", subject()), Some("held up by")),
        };
        let text = match by {
            Some(by) if !names.is_empty() => format!("{aim}, {by} {}", list(&names, "and")),
            Some(_) if !is_blocked => format!("{aim}, and may be too late each time"),
            _ => aim.clone(),
        };
        Wait { thread, aim, text, lock, blockers: Vec::from_iter(blockers), is_timed }
    }
}
