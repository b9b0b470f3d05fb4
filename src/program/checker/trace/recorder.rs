//! Follows a narration, and notes after each of its steps how the threads and the data stand.

use super::Violation;
use super::inspector::{Inspector, Reading};
use super::narrator::Narrator;
use super::script::{Script, Told};
use super::values::{Names, plain, procedure_name};
use crate::program::bir::{Local, Target};
use crate::program::checker::machine::{Frame, Machine};
use crate::program::checker::recording::{
    Call, Changes, Moment, Recording, Stack, Standing, Tokens,
};
use crate::program::checker::{Step, Witness};

/// Of a longer run, about this many steps from each end are recorded.
const HALF: usize = 25_000;

pub(super) struct Recorder<'t> {
    inspector: Inspector<'t>,
    threads: Vec<Followed>,
    /// One for each step of the script.
    changes: Vec<Changes>,
    /// How many events the script had at the last look.
    events: usize,
    commands_done: u64,
    commands_left: u64,
    /// The step at which telling stopped, and how many commands it had taken to get there.
    gap: Option<usize>,
    commands_before_gap: u64,
    has_skipped: bool,
}

#[derive(Default)]
struct Followed {
    /// One for each of its frames, the library's too.
    frames: Vec<Activation>,
    /// The frames before this one are as they were last shown.
    unchanged: usize,
    /// With the positions of their frames.
    shown: Vec<(usize, Call)>,
    standing: Option<Standing>,
}

struct Activation {
    /// The command that it last ran.
    last: u32,
    /// The locals that have names and values.
    assigned: Vec<Local>,
}

impl Activation {
    fn begun(machine: &Machine, frame: Frame) -> Self {
        let mut activation = Self { last: frame.pc, assigned: Vec::new() };
        let parameters = machine.program.code(frame.pc).parameters as u32;
        (0..parameters).for_each(|at| activation.assign(machine, Local(at)));
        activation
    }

    /// It takes the place of another of its name, whose scope must have ended.
    fn assign(&mut self, machine: &Machine, local: Local) {
        let locals = &machine.program.code(self.last).locals;
        let name = |local: Local| locals[local.index()].name.as_deref().map(plain);
        if machine.program.is_users(self.last) && name(local).is_some() {
            match self.assigned.iter_mut().find(|assigned| name(**assigned) == name(local)) {
                Some(namesake) => *namesake = local,
                None => self.assigned.push(local),
            }
        }
    }
}

impl<'t> Recorder<'t> {
    fn new(machine: &Machine, tokens: Tokens<'t>, commands: u64) -> Self {
        let mut recorder = Self {
            inspector: Inspector::new(machine, tokens),
            threads: Vec::new(),
            changes: Vec::new(),
            events: 0,
            commands_done: 0,
            commands_left: commands,
            gap: None,
            commands_before_gap: 0,
            has_skipped: false,
        };
        recorder.meet_threads(machine);
        recorder
    }

    fn gap(&self) -> Option<usize> {
        self.gap.filter(|_| self.has_skipped)
    }

    /// Whether the next command is told.
    pub fn wants_next(&mut self) -> bool {
        if self.gap.is_none() && self.changes.len() >= HALF {
            (self.gap, self.commands_before_gap) = (Some(self.changes.len()), self.commands_done);
        }
        let is_wanted = self.gap.is_none() || self.commands_left <= self.commands_before_gap;
        self.has_skipped |= !is_wanted;
        (self.commands_done, self.commands_left) = (self.commands_done + 1, self.commands_left - 1);
        is_wanted
    }

    fn meet_threads(&mut self, machine: &Machine) {
        for thread in &machine.threads[self.threads.len()..] {
            let frames =
                thread.frames().map(|(frame, _)| Activation::begun(machine, frame)).collect();
            self.threads.push(Followed { frames, ..Followed::default() });
        }
    }

    /// A thread has just run the command `ran`.
    fn follow(&mut self, machine: &Machine, thread: usize, ran: u32) {
        self.meet_threads(machine);
        let (me, followed) = (&machine.threads[thread], &mut self.threads[thread]);
        let (depth, before) = (me.callers.len() + usize::from(me.is_alive), followed.frames.len());
        followed.frames.last_mut().into_iter().for_each(|top| top.last = ran);
        followed.frames.truncate(depth);
        followed.unchanged = followed.unchanged.min(depth.min(before).saturating_sub(1));
        if depth > before {
            let begun =
                me.frames().skip(before).map(|(frame, _)| Activation::begun(machine, frame));
            followed.frames.extend(begun);
        } else if let Some(top) = followed.frames.last_mut() {
            // A handler's first command gives the thrown object its name.
            let to = machine.program.command(top.last).to.filter(|_| me.pc == top.last + 1);
            to.into_iter().for_each(|local| top.assign(machine, local));
        }
    }

    /// The thread that is `telling` is shown on the line that it has run, and others on that which
    /// they run next.
    fn stack(
        &mut self,
        machine: &Machine,
        names: &mut Names,
        thread: usize,
        is_telling: bool,
    ) -> Option<Stack> {
        let (program, me, followed) =
            (machine.program, &machine.threads[thread], &mut self.threads[thread]);
        let top = followed.frames.len().saturating_sub(usize::from(is_telling));
        let first = std::mem::replace(&mut followed.unchanged, top);
        let mut fresh = Vec::new();
        for (at, (frame, _)) in me.frames().enumerate().skip(first) {
            let (id, activation) = (program.owner(frame.pc), &followed.frames[at]);
            let pc = if is_telling { activation.last } else { frame.pc };
            let Some(place) = program.place(pc).filter(|_| program.is_users(pc)) else { continue };
            let show = |&local: &Local| {
                let declared = &program.code(frame.pc).locals[local.index()];
                let name = plain(declared.name.as_deref().unwrap_or_default()).to_owned();
                let binding = self.inspector.binding(&Target::Local(id, local));
                let value = me.stack[(frame.base + local.0) as usize];
                let reading = Reading { name, binding, scalar: declared.scalar, value };
                self.inspector.variable(machine, names, reading)
            };
            let name = procedure_name(&program.model[id]);
            let is_visible = |local: &&Local| {
                // The scope of a variable begins after the command that gives it its first value.
                let (command, has_run) = (program.command(pc), pc != frame.pc);
                program.code(pc).locals[local.index()].is_in_scope_at(command)
                    || has_run && command.to == Some(**local)
            };
            let locals = activation.assigned.iter().filter(is_visible).map(show).collect();
            fresh.push((at, Call { name, file: place.file, line: place.line, locals }));
        }
        let kept = followed.shown.partition_point(|&(position, _)| position < first);
        if followed.shown[kept..] == fresh {
            return None;
        }
        let calls = fresh.iter().map(|(_, call)| call.clone()).collect();
        followed.shown.splice(kept.., fresh);
        Some(Stack { thread, kept, calls })
    }
}

impl Narrator<'_> {
    /// Tells a run once more, with its states. Objects keep the names that they were given.
    pub fn retell(self, witness: &Witness, violation: &Violation, tokens: Tokens) -> Recording {
        let mut again = Self::new(self.machine);
        (again.names, again.script) = (self.names, Script::unabridged());
        let commands =
            witness.stretches.iter().chain(&witness.cycle).map(|stretch| stretch.steps).sum();
        let mut recorder = Recorder::new(&again.machine, tokens, commands);
        let (threads, mut end) = (again.play_all(witness, Some(&mut recorder)), Changes::default());
        let failed = if let Violation::Failed(thread) = *violation { Some(thread) } else { None };
        again.look(&mut recorder, failed, &mut end);
        // A thread that an exception has unwound is shown as it was when it threw.
        end.stacks
            .retain(|stack| Some(stack.thread) != failed || stack.kept + stack.calls.len() > 0);
        let (gap, mut changes) = (recorder.gap(), recorder.changes);
        let told = again.script.len();
        let clues = again.clues(violation);
        let waiters = again.ending(violation, &witness.cycle).waiters;
        let stuck = waiters.into_iter().map(|waiter| waiter.wait).collect();
        changes.resize_with(again.script.len(), Changes::default);
        // The steps that the ending adds are in the last state.
        changes.get_mut(told).into_iter().for_each(|last| *last = std::mem::take(&mut end));
        let moment = |(Told { thread, step: Step { place, events, .. } }, changes)| Moment {
            thread,
            file: place.file,
            line: place.line,
            events,
            incidents: Vec::new(),
            changes,
        };
        let mut moments: Vec<_> =
            again.script.finish().into_iter().zip(changes).map(moment).collect();
        again.incidents.dedup();
        for (step, incident) in again.incidents {
            moments[step].incidents.push(incident);
        }
        let (cycle, definition) = (again.script.cycle, Vec::new());
        Recording { threads, moments, end, cycle, gap, stuck, definition, clues }
    }

    /// A thread has just run the command `ran`, which has been told.
    pub fn record(&mut self, recorder: &mut Recorder, thread: usize, ran: u32) {
        recorder.follow(&self.machine, thread, ran);
        // Nobody can see the middle of an atomic call.
        if self.machine.threads[thread].atomic.is_none() {
            self.record_events(recorder, Some(thread));
        }
    }

    pub fn record_events(&mut self, recorder: &mut Recorder, teller: Option<usize>) {
        if std::mem::replace(&mut recorder.events, self.script.events) != self.script.events {
            let mut all = std::mem::take(&mut recorder.changes);
            all.resize_with(self.script.len(), Changes::default);
            self.look(recorder, teller, all.last_mut().expect("an event has a step"));
            recorder.changes = all;
        }
    }

    /// Adds what differs from the last look.
    fn look(&mut self, recorder: &mut Recorder, teller: Option<usize>, changes: &mut Changes) {
        let (choices, mode) = (std::mem::take(&mut self.machine.choices), self.machine.mode);
        for thread in 0..self.machine.threads.len() {
            let stack =
                recorder.stack(&self.machine, &mut self.names, thread, teller == Some(thread));
            changes.stacks.extend(stack);
            let (standing, last) = (self.standing(thread), &mut recorder.threads[thread].standing);
            if last.as_ref() != Some(&standing) {
                changes.standings.push(last.insert(standing).clone());
            }
        }
        (self.machine.choices, self.machine.mode) = (choices, mode);
        recorder.inspector.look(&self.machine, &mut self.names, changes);
    }

    fn standing(&mut self, thread: usize) -> Standing {
        let is_alive = self.machine.is_alive(thread);
        let wait = is_alive.then(|| self.present_wait(thread)).flatten();
        Standing { thread, is_alive, holds: self.holds(thread), wait }
    }
}
