//! Tells of calls: those that a thread is in, and what one into the library was given and came to.

use super::narrator::Narrator;
use super::values::{short, short_member};
use crate::program::bir::Scalar;
use crate::program::checker::machine::{Frame, Machine};
use crate::program::checker::recording::Incident;

/// A call from the user's code into the library.
pub(super) struct LibraryCall {
    arguments: Vec<u64>,
    is_told: bool,
}

impl LibraryCall {
    pub fn new(arguments: &[u64]) -> Self {
        Self { arguments: arguments.to_vec(), is_told: false }
    }
}

/// The command at which each of a thread's frames in the user's code stands, innermost first.
pub(super) fn users_calls(machine: &Machine, thread: usize) -> Vec<u32> {
    let commands = machine.threads[thread].frames().rev().map(|(frame, _)| frame.pc);
    commands.filter(|&pc| machine.program.is_users(pc)).collect()
}

impl Narrator<'_> {
    /// A call into the library, as the user would write it.
    pub(super) fn call(&mut self, thread: usize, frame: Frame) -> String {
        let program = self.machine.program;
        let procedure = program.procedure(frame.pc);
        let (name, code) = (&procedure.name, &procedure.code);
        let member = short_member(name);

        let arguments = self.calls.get(&(thread, frame.base)).map(|call| &call.arguments);
        let arguments = arguments.filter(|values| values.len() == code.parameters);
        let values = arguments.into_iter().flatten().zip(&code.locals);
        let mut shown =
            values.map(|(&value, local)| self.names.value(&self.machine, local.scalar, value));
        let receiver = procedure.has_receiver.then(|| shown.next()).flatten();
        let arguments = shown.collect::<Vec<_>>().join(", ");
        match (member.split_once('.'), receiver) {
            (parts, _) if procedure.is_constructor => {
                format!("new {}({arguments})", parts.map_or(&*member, |(ty, _)| ty))
            }
            (Some((_, method)), Some(receiver)) => format!("{receiver}.{method}({arguments})"),
            (Some(_), None) => format!("{member}({arguments})"),
            (None, _) => format!("initialises {}", short(name)),
        }
    }

    /// The same for a call that gets an event, and so has its outcome told too.
    pub(super) fn tell_call(&mut self, thread: usize, frame: Frame) -> String {
        self.calls.entry((thread, frame.base)).and_modify(|call| call.is_told = true);
        self.call(thread, frame)
    }

    /// The thread is about to leave its wait set, unless it was notified.
    pub(super) fn tell_waking(&mut self, thread: usize) {
        let me = &self.machine.threads[thread];
        if let Some(users) = me.users_frame(self.machine.program)
            && me.wait.is_some_and(|wait| wait.is_enlisted)
        {
            self.event(thread, users.pc, "wakes without being notified".to_owned());
        }
    }

    pub fn tell_time_out(&mut self, thread: usize, users: Frame, call: Option<Frame>, nanos: i64) {
        if let Some(call) = call.map(|frame| self.tell_call(thread, frame)) {
            self.event(thread, users.pc, call);
        }
        let length = std::time::Duration::from_nanos(nanos.max(0) as u64);
        self.incident(thread, users.pc, format!("times out after {length:?}"), Incident::TimeOut);
    }

    /// A frame has just returned. Without this, a wait that timed out would look like any other.
    pub(super) fn tell_outcome(&mut self, thread: usize, returned: Frame, caller: Frame) {
        let program = self.machine.program;
        if !program.is_users(caller.pc) || program.is_users(returned.pc) {
            return;
        }
        let Some(call) = self.calls.remove(&(thread, returned.base)) else { return };
        // A result that has a name is told as a change.
        let unnamed = |at: &usize| program.code(caller.pc).locals[*at].name.is_none();
        if let Some(to) = program.command(caller.pc).to.map(|local| local.index()).filter(unnamed)
            && call.is_told
            && program.code(returned.pc).result == Some(Scalar::Boolean)
        {
            let answer = self.machine.threads[thread].stack[caller.base as usize + to] != 0;
            self.event(thread, caller.pc, format!("gets {answer}"));
        }
    }
}
