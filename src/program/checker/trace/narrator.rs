//! Runs a confirmed witness one command at a time, and says what happens on the user's lines.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Violation;
use super::calls::{LibraryCall, users_calls};
use super::ending::Ending;
use super::locks::Locks;
use super::predicates::{PredicateChange, Reading};
use super::recorder::Recorder;
use super::script::{Script, Told};
use super::values::{Accessed, Names, is_text, plain, short, text};
use crate::program::bir::{Builtin, Kind, Op, TypeId};
use crate::program::checker::machine::{Choices, Frame, Level, Machine, PendingAccess, RunMode};
use crate::program::checker::recording::Incident;
use crate::program::checker::{Counterexample, Opcode, Step, Stretch, Witness};

/// Of a longer stretch, only this many commands from each end are told.
const TOLD_STEPS: u64 = 200_000;
const MOST_OUTPUT: usize = 1 << 20;

pub(super) struct Narrator<'p> {
    pub machine: Machine<'p>,
    pub names: Names,
    pub script: Script,
    output: String,
    inputs: Vec<i64>,
    is_telling: bool,
    /// By thread and frame.
    pub calls: FxHashMap<(usize, u32), LibraryCall>,
    /// The user's calls from which each object was first thrown, innermost first.
    pub thrown_at: FxHashMap<u32, Vec<u32>>,
    /// The user's command that started each thread.
    pub started_at: FxHashMap<usize, u32>,
    /// Where each thread last jumped back in the loop of a run.
    pub looped_at: FxHashMap<usize, u32>,
    pub reading: Reading,
    pub last_change: Option<PredicateChange>,
    pub locks: Locks,
    /// Each with its step.
    pub incidents: Vec<(usize, Incident)>,
}

impl<'p> Narrator<'p> {
    /// The machine has run the witness once, and so knows which shared data it changes.
    pub fn new(mut machine: Machine<'p>) -> Self {
        machine.reset();
        machine.mode = RunMode::SingleStep;
        let (names, script, output, calls, thrown_at, started_at) = Default::default();
        let (looped_at, reading, last_change, locks, incidents) = Default::default();
        Self {
            machine,
            names,
            script,
            output,
            inputs: Vec::new(),
            is_telling: true,
            calls,
            thrown_at,
            started_at,
            looped_at,
            reading,
            last_change,
            locks,
            incidents,
        }
    }

    pub fn tell(&mut self, witness: &Witness, violation: &Violation) -> Counterexample {
        let threads = self.play_all(witness, None);
        let Ending { message, places, waiters } = self.ending(violation, &witness.cycle);
        let named = |Told { thread, step }| Step { thread: threads[thread].clone(), ..step };
        Counterexample {
            message,
            places,
            steps: self.script.finish().into_iter().map(named).collect(),
            cycle: self.script.cycle,
            waiters,
            output: std::mem::take(&mut self.output),
            inputs: std::mem::take(&mut self.inputs),
            witness: witness.clone(),
            recording: None,
            others: Vec::new(),
        }
    }

    /// Gives the threads' names.
    pub fn play_all(&mut self, run: &Witness, mut recorder: Option<&mut Recorder>) -> Vec<String> {
        self.watch(0, None);
        self.play(&run.stretches, recorder.as_deref_mut());
        if !run.cycle.is_empty() {
            self.script.begin_cycle();
            self.reading.begin_cycle();
            self.play(&run.cycle, recorder);
        }
        (0..self.machine.threads.len()).map(|at| self.thread_name(at)).collect()
    }

    fn play(&mut self, stretches: &[Stretch], mut recorder: Option<&mut Recorder>) {
        for &Stretch { thread, steps, ref choices } in stretches {
            self.machine.choices = Choices::given(choices.clone());
            for done in 0..steps {
                let is_telling = match &mut recorder {
                    Some(recorder) => recorder.wants_next(),
                    None => done < TOLD_STEPS || steps - done <= TOLD_STEPS,
                };
                if std::mem::replace(&mut self.is_telling, is_telling) && !is_telling {
                    self.script.leave_out(1);
                    self.calls.clear();
                }
                let is_watched = self.machine.program.observer.is_some();
                let from = is_watched.then(|| self.position(thread)).flatten();
                let ran = self.machine.threads[thread].pc;
                if self.tell_throw(thread) {
                    recorder.iter_mut().for_each(|recorder| self.record_events(recorder, None));
                }
                self.step(thread);
                self.watch(thread, from);
                recorder.iter_mut().for_each(|recorder| self.record(recorder, thread, ran));
            }
        }
    }

    pub fn thread_name(&mut self, thread: usize) -> String {
        match self.machine.threads[thread].handle {
            0 => "start".to_owned(),
            handle => self.names.object(&self.machine, handle),
        }
    }

    pub fn event(&mut self, thread: usize, at: u32, event: String) {
        let program = self.machine.program;
        if let Some(file) = program.procedure(at).file.as_ref().filter(|_| self.is_telling) {
            self.script.event(thread, file, program.command(at).line, event);
        }
    }

    /// The step that was told last, unless the run has gone on untold.
    pub fn current_step(&self) -> Option<usize> {
        self.is_telling.then(|| self.script.len().saturating_sub(1))
    }

    /// An event that a recording marks.
    pub fn incident(&mut self, thread: usize, at: u32, event: String, incident: Incident) {
        self.event(thread, at, event);
        self.incidents.extend(self.current_step().map(|step| (step, incident)));
    }

    fn change(&mut self, thread: usize, at: u32, name: String, value: String) {
        let program = self.machine.program;
        if let Some(file) = &program.procedure(at).file {
            self.script.change(thread, file, program.command(at).line, name, value);
        }
    }

    fn step(&mut self, thread: usize) {
        let (program, me) = (self.machine.program, &self.machine.threads[thread]);
        let (here, depth) = (Frame { pc: me.pc, base: me.base }, me.callers.len());
        let command = program.command(here.pc);
        let is_users = program.is_users(here.pc);
        if is_users {
            self.locks.leave_library(thread);
        }
        if command.op == Op::Return {
            self.locks.note_return(&self.machine, thread);
        }
        let is_noted = matches!(command.op, Op::Spawn(_))
            || matches!(
                command.op,
                Op::Builtin(Builtin::Print | Builtin::Choose | Builtin::Expired)
            );
        if !self.is_telling && !is_noted {
            self.machine.advance(thread);
            return;
        }
        let first = command.operands.first().map_or(0, |&operand| me.operand(operand)) as u32;
        let (access, caller) = (self.machine.next_access(me), me.callers.last().copied());
        let concerns_others = self.concerns_others(thread, &command.op, first, access);
        let is_shown = matches!(command.op, Op::Put(field) if program.model[field].is_shown);
        let (users, entered) = match is_users || is_noted || is_shown || concerns_others {
            true => (me.users_frame(program), me.library_frame(program)),
            false => (None, None),
        };
        let call = entered.filter(|_| concerns_others).map(|frame| self.tell_call(thread, frame));
        if command.op == Op::Builtin(Builtin::Delist) {
            self.tell_waking(thread);
        }
        if let Some(users) = users.filter(|_| command.op == Builtin::Expired.into()) {
            let nanos = self.machine.threads[thread].operand(command.operands[0]) as i64;
            self.tell_time_out(thread, users, entered, nanos);
        }
        self.machine.advance(thread);

        let me = &self.machine.threads[thread];
        if is_users && me.callers.len() > depth && !program.is_users(me.pc) {
            let arguments = &me.stack[me.base as usize..][..program.code(me.pc).parameters];
            self.calls.insert((thread, me.base), LibraryCall::new(arguments));
        }
        let begins_users = me.callers.len() > depth && program.is_users(me.pc);
        let went_back = is_users && me.pc <= here.pc && command.op.targets().next().is_some();
        let went_on = me.pc == here.pc + 1 && me.callers.len() == depth;
        match (&command.op, users) {
            (Op::Builtin(Builtin::Print), _) if is_text(&self.machine, first) => {
                self.print(thread, users, first)
            }
            (&Op::Once(procedure), Some(users)) if begins_users => {
                let name = short(&program.model[procedure].name);
                self.event(thread, users.pc, format!("initialises {name}"))
            }
            (Op::Spawn(_), Some(users)) => {
                _ = self.started_at.insert(self.machine.threads.len() - 1, users.pc)
            }
            _ => {}
        }
        if !self.is_telling {
            return;
        }
        if went_back && self.script.cycle.is_some() {
            self.looped_at.insert(thread, self.machine.threads[thread].pc);
            self.event(thread, here.pc, "loops".to_owned());
        }
        if let Some((users, call)) = users.zip(call) {
            self.event(thread, users.pc, call);
        }
        if let Some(users) = users.filter(|_| self.machine.memory.has_missed) {
            let event = "comes before a store that is delayed".to_owned();
            self.incident(thread, users.pc, event, Incident::MissedStore);
        }
        if let Some(users) = users.filter(|_| (is_users || is_shown) && went_on) {
            let access = access.filter(|access| access.is_write || concerns_others);
            self.users_command(thread, here, users, first, access);
        }
        if let (Op::Return, Some(caller)) = (&command.op, caller) {
            self.tell_outcome(thread, here, caller);
            self.assigned(thread, caller);
        }
        if let (Op::Builtin(Builtin::Choose), Some(users)) = (&command.op, users) {
            let value = self.machine.choices.made().last().map_or(0, |choice| choice.value);
            self.event(thread, users.pc, format!("chooses {value}"));
            self.inputs.push(value);
        }
    }

    /// Whether a command synchronises, or touches data that another thread may have changed.
    fn concerns_others(
        &self,
        thread: usize,
        op: &Op,
        first: u32,
        access: Option<PendingAccess>,
    ) -> bool {
        use Builtin::{Await, Enlist, Halt, Join, Lock, NotifyEvery, NotifyOne, Relock, Unlock};
        let machine = &self.machine;
        let is_alone =
            || !(0..machine.threads.len()).any(|at| at != thread && machine.is_alive(at));
        match (op, access) {
            (Op::Builtin(Lock | Unlock), _) => machine.heap.is_shared(first),
            (Op::Builtin(Await | Enlist | Halt | Join | NotifyEvery | NotifyOne | Relock), _)
            | (Op::Spawn(_), _) => true,
            (_, Some(access)) => {
                let layout = &machine.program.layout;
                let cell = layout.cells.get(access.class as usize);
                let is_number = cell.is_some_and(|cell| cell.kind != Kind::Ref);
                let is_users = machine.program.is_users(machine.threads[thread].pc);
                let may_change = machine.levels.of(access.class) != Level::Frozen
                    || is_number && is_users && !is_alone();
                let is_bookkeeping = !is_users
                    && (access.object < layout.first_allocated
                        || access.object == machine.threads[thread].handle);
                may_change && !is_bookkeeping && machine.heap.is_exposed(access.object)
            }
            _ => false,
        }
    }

    fn print(&mut self, thread: usize, users: Option<Frame>, array: u32) {
        if self.output.len() < MOST_OUTPUT {
            self.output += &text(&self.machine, array, MOST_OUTPUT);
        }
        let shown = text(&self.machine, array, 80);
        if let Some(users) = users.filter(|_| !shown.trim().is_empty()) {
            self.event(thread, users.pc, format!("prints {:?}", shown.trim_end_matches('\n')));
        }
    }

    /// Comes before the command, which unwinds the stack. Gives whether it first throws its object.
    fn tell_throw(&mut self, thread: usize) -> bool {
        let (program, me) = (self.machine.program, &self.machine.threads[thread]);
        let command = program.command(me.pc);
        if command.op != Op::Builtin(Builtin::Throw) {
            return false;
        }
        let thrown = self.machine.threads[thread].operand(command.operands[0]) as u32;
        let Some(users) = me.users_frame(program).filter(|_| thrown != 0) else { return false };
        let Entry::Vacant(first) = self.thrown_at.entry(thrown) else { return false };
        first.insert(users_calls(&self.machine, thread));
        let ty = &program.model[TypeId(self.machine.heap.ty(thrown))];
        self.event(thread, users.pc, format!("throws {}", short(&ty.name)));
        true
    }

    fn users_command(
        &mut self,
        thread: usize,
        here: Frame,
        users: Frame,
        first: u32,
        access: Option<PendingAccess>,
    ) {
        if let Some(access) = access
            && let Accessed { name, scalar, is_synthetic: false } =
                self.names.variable(&self.machine, access)
        {
            let latest = self.machine.heap.read_at(access.address(), scalar.kind());
            let value = self.machine.memory.stale.unwrap_or(latest);
            let value = self.names.value(&self.machine, scalar, value);
            match access.is_write {
                true => self.change(thread, users.pc, name, value),
                false => self.event(thread, here.pc, format!("reads {name} = {value}")),
            }
        }
        let verb = match self.machine.program.instructions[here.pc as usize].opcode {
            Opcode::Builtin(Builtin::Lock) => "locks",
            Opcode::Builtin(Builtin::Unlock) => "unlocks",
            Opcode::Builtin(Builtin::Enlist) => "waits on",
            Opcode::Builtin(Builtin::NotifyOne | Builtin::NotifyEvery) => "notifies",
            Opcode::Builtin(Builtin::Join) => "joins",
            Opcode::Spawn => "starts",
            _ => return self.assigned(thread, here),
        };
        let object = self.names.object(&self.machine, first);
        self.event(thread, here.pc, format!("{verb} {object}"));
    }

    /// Tells of the local that a command of the user's has just assigned.
    fn assigned(&mut self, thread: usize, frame: Frame) {
        let program = self.machine.program;
        let Some(to) = program.command(frame.pc).to.filter(|_| program.is_users(frame.pc)) else {
            return;
        };
        let local = &program.code(frame.pc).locals[to.index()];
        if let Some(name) = local.name.as_deref().map(plain) {
            let value = self.machine.threads[thread].stack[(frame.base + to.0) as usize];
            let value = self.names.value(&self.machine, local.scalar, value);
            // A thread often has the name of its variable.
            if value != name {
                self.change(thread, frame.pc, name.to_owned(), value);
            }
        }
    }
}
