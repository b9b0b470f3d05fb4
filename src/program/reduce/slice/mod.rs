//! Backward slicing of a concurrent program, with the dependences of Hatcliff, Corbett, Dwyer,
//! Sokolowski and Zheng (SAS 1999).
//!
//! The seeds are the commands that the criterion observes. A worklist closes them under data and
//! interference dependence (`data`), control dependence (`control`), divergence and ready
//! dependence (`divergence`), and synchronisation dependence: a kept command keeps the locks around
//! it. Each instance of a procedure is sliced separately, which makes the slice as
//! context-sensitive as the [`Flow`].

mod bearing;
mod control;
mod data;
mod divergence;
mod emit;
mod index;

use std::mem::replace;

use rustc_hash::FxHashSet;

use super::Reduced;
use crate::base::deadline::Deadline;
use crate::program::bir::{Builtin, Command, Local, Op, Operand, Trap};
use crate::program::flow::{Cell, Flow, Mode, Site};
pub(crate) use bearing::bearing;
use control::Next;
use divergence::Divergence;
use index::ReverseIndex;

/// What a slice must keep, beyond the model's predicates.
#[derive(Clone)]
pub(crate) struct Criterion {
    /// Names of the model's own properties.
    pub failures: Vec<String>,
    pub wants_deadlock: bool,
    pub wants_races: bool,
    /// Whether a run may violate a property by never doing something, and then whether it is fair.
    pub liveness: Option<bool>,
    /// How far starvation is followed. A lock at which a thread could starve is kept with all that
    /// take it, then the locks at which those could starve, and so on. At any further lock a thread
    /// may simply stop. At a depth of zero no thread starves, so the slice proves nothing if one
    /// could.
    pub starvation_depth: u32,
}

/// How much of a command is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Dropped,
    /// Only where it sends control, by a jump, a call or a trap.
    Control,
    Full,
}

/// What is kept of one instance.
#[derive(Clone, Default)]
struct InstanceSlice {
    /// By command. Empty, while the instance is not in the slice.
    levels: Vec<Level>,
    /// For each command, the first that is kept from there on.
    next: Vec<Next>,
    needed_parameters: Vec<bool>,
    /// It has an effect that is needed, so every call of it is kept.
    needs_calls: bool,
    needs_result: bool,
    /// Whether it matters if it returns or throws, and what.
    needs_exits: bool,
    /// Whether something that is kept may follow its end.
    needs_termination: bool,
    /// Its control and divergence dependences must be followed again.
    is_stale: bool,
}

enum Task {
    Keep(Site, Level),
    /// Every call of an instance.
    Calls(usize),
    /// The value of a local just before a command.
    Value(Site, Local),
    /// Every write to a cell, in any thread.
    Cell(Cell),
}

struct Slicer<'a> {
    flow: &'a Flow<'a>,
    index: ReverseIndex,
    divergence: Divergence,
    slices: Vec<InstanceSlice>,
    tasks: Vec<Task>,
    stale: Vec<usize>,
    /// The tasks of these two kinds that are done.
    values: FxHashSet<(Site, Local)>,
    cells: FxHashSet<Cell>,
    /// The locks at which a thread may starve, unless they come to be kept in full.
    starving: FxHashSet<Site>,
    has_daemon: bool,
    /// Whether an operand whose value the flow knows, or that goes unused, needs no source.
    folds: bool,
}

pub(crate) struct Slice {
    pub reduced: Reduced,
    /// Whether it leaves out the threads that could starve another at some lock.
    pub omits_starvation: bool,
}

/// None, if the time runs out.
pub(crate) fn slice(whole: &Reduced, criterion: &Criterion, deadline: Deadline) -> Option<Slice> {
    let flow = &Flow::new(&whole.model, deadline)?;
    let mut slicer = Slicer::seeded(flow, criterion);
    for round in 0.. {
        slicer.close(deadline)?;
        slicer.starving.retain(|lock| slicer.slices[lock.instance].levels[lock.at] < Level::Full);
        if slicer.starving.is_empty() || round == criterion.starvation_depth {
            break;
        }
        slicer.tasks.extend(slicer.starving.iter().map(|&lock| Task::Keep(lock, Level::Full)));
    }
    let omits_starvation = !slicer.starving.is_empty();
    if criterion.starvation_depth == 0 {
        slicer.starving.clear();
    }
    Some(Slice { reduced: slicer.emit(whole), omits_starvation })
}

impl<'a> Slicer<'a> {
    /// With a task for each command that the criterion observes.
    fn seeded(flow: &'a Flow<'a>, criterion: &Criterion) -> Self {
        let (tasks, stale, values, cells, starving) = Default::default();
        let mut slicer = Self {
            flow,
            index: ReverseIndex::new(flow),
            divergence: Divergence::new(flow, criterion),
            slices: vec![InstanceSlice::default(); flow.instances.len()],
            tasks,
            stale,
            values,
            cells,
            starving,
            has_daemon: false,
            folds: true,
        };
        slicer.enter(0);
        flow.tests.iter().flatten().for_each(|&test| slicer.enter(test));
        let may_race = if criterion.wants_races { flow.may_race() } else { FxHashSet::default() };
        for site in flow.sites() {
            if may_race.contains(&site) || slicer.is_seed(site, criterion) {
                slicer.require(site);
            }
        }
        slicer
    }

    fn is_seed(&self, site: Site, criterion: &Criterion) -> bool {
        let flow = self.flow;
        let is_unstructured = |monitor| flow.locks.is_unstructured(monitor);
        let is_observed = match &flow.command(site).op {
            _ if matches!(flow.mode(site), Mode::Pure | Mode::Test) => return false,
            Op::Fail(name) => criterion.failures.iter().any(|failure| **failure == **name),
            Op::Gap(..) | Op::Mark(..) => true,
            Op::Builtin(Builtin::Halt | Builtin::Assume | Builtin::Become) => true,
            Op::Builtin(Builtin::Blame) => criterion.wants_deadlock,
            Op::Builtin(Builtin::Glimpse) => criterion.wants_races,
            Op::Builtin(Builtin::Lock) => flow.referents(site, 0).into_iter().any(is_unstructured),
            Op::Once(_) => false,
            // The stack may overflow.
            _ => self.divergence.loops.recurs(site),
        };
        is_observed
            || (criterion.wants_deadlock || criterion.liveness == Some(false))
                && self.divergence.may_not_end(site)
    }

    fn level(&self, site: Site) -> Level {
        self.slices[site.instance].levels.get(site.at).copied().unwrap_or(Level::Dropped)
    }

    /// Keeps a command, and every way to it.
    fn require(&mut self, site: Site) {
        let level = self.divergence.level(self.flow, site);
        self.tasks.extend([Task::Keep(site, level), Task::Calls(site.instance)]);
    }

    /// Follows dependences until no more is kept.
    fn close(&mut self, deadline: Deadline) -> Option<()> {
        loop {
            while let Some(task) = self.tasks.pop() {
                match task {
                    Task::Keep(site, level) => self.keep(site, level),
                    Task::Calls(instance) => self.need_calls(instance),
                    Task::Value(site, local) => self.need_value(site, local),
                    Task::Cell(cell) => self.need_cell(cell),
                }
            }
            let Some(instance) = self.stale.pop() else { return Some(()) };
            (!deadline.has_passed()).then_some(())?;
            self.slices[instance].is_stale = false;
            self.follow_control(instance);
            self.follow_divergence(instance);
        }
    }

    fn mark_stale(&mut self, instance: usize) {
        if !replace(&mut self.slices[instance].is_stale, true) {
            self.stale.push(instance);
        }
    }

    /// Gives an instance a place in the slice.
    fn enter(&mut self, instance: usize) {
        let (flow, slice) = (self.flow, &mut self.slices[instance]);
        if !slice.levels.is_empty() {
            return;
        }
        let (code, mode) = (flow.code(instance), flow.instances[instance].mode);
        slice.levels = vec![Level::Dropped; code.commands.len()];
        slice.needed_parameters = vec![false; code.parameters];
        // An atomic call that blocks has had no effect.
        slice.needs_termination |= mode != Mode::Open;
        if mode == Mode::Test {
            slice.needed_parameters.fill(true);
            self.tasks.extend(flow.sites_of(instance).map(|site| Task::Keep(site, Level::Full)));
        }
        if self.is_pure(instance) {
            self.need_exits(instance);
        }
        self.mark_stale(instance);
    }

    fn is_pure(&self, instance: usize) -> bool {
        let callee = &self.flow.instances[instance];
        callee.mode == Mode::Pure && self.flow.model[callee.id].is_pure
    }

    fn need_calls(&mut self, instance: usize) {
        // What a pure call writes can be reached only through its result.
        if self.is_pure(instance) || replace(&mut self.slices[instance].needs_calls, true) {
            return;
        }
        for site in self.index.entries(self.flow, instance) {
            self.tasks.extend([Task::Keep(site, Level::Control), Task::Calls(site.instance)]);
        }
    }

    fn keep(&mut self, site: Site, level: Level) {
        let (flow, step) = (self.flow, self.flow.step(site));
        // A command cannot check for these traps without having its effect.
        let is_inseparable = |trap: &Trap| matches!(trap, Trap::Store | Trap::Size | Trap::Monitor);
        let level = if step.traps.iter().any(is_inseparable) { Level::Full } else { level };
        self.enter(site.instance);
        let before = self.level(site);
        if before >= level {
            return;
        }
        self.slices[site.instance].levels[site.at] = level;
        if before == Level::Dropped {
            self.mark_stale(site.instance);
            flow.entries(site).for_each(|entry| self.enter(entry.instance));
            flow.trap_handlers(site).for_each(|handler| self.need_exits(handler));
        }
        // Synchronisation dependence.
        if !flow.is_local(site) {
            self.tasks.extend(flow.locks.enclosing(site).map(|lock| Task::Keep(lock, Level::Full)));
        }
        let Command { op, operands, .. } = flow.command(site);
        match op {
            // Whichever `once` comes first runs the procedure, so all are kept.
            Op::Once(_) => self.tasks.extend(flow.callees(site).map(Task::Calls)),
            Op::Spawn(_) if flow.folded(site.instance, operands[1]) != Operand::Int(0) => {
                self.note_daemon()
            }
            _ => {}
        }
        self.follow_data(site, level);
    }

    /// A daemon runs for as long as the other threads live.
    fn note_daemon(&mut self) {
        if !replace(&mut self.has_daemon, true) {
            for start in self.index.thread_starts.clone() {
                self.need_lifetime(start);
            }
            self.need_termination(0);
        }
    }

    /// Keeps whether and when the thread that begins at a command ends.
    fn need_lifetime(&mut self, start: Site) {
        self.require(start);
        let is_first = self.flow.command(start).op == Builtin::Become.into();
        let bodies = self.flow.callees(start).chain(is_first.then_some(0));
        bodies.for_each(|instance| self.need_termination(instance));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::bir::{Model, parsed, validate};

    /// The slice for the property `lost`. A semicolon ends a line.
    fn sliced(declarations: &str) -> Model {
        let model = parsed(&format!("property lost;record T;{declarations}").replace(';', "\n"));
        let criterion = Criterion {
            failures: vec!["lost".to_owned()],
            wants_deadlock: false,
            wants_races: false,
            liveness: None,
            starvation_depth: 0,
        };
        let slice = slice(&Reduced::whole(&model.unwrap()), &criterion, Deadline::NEVER).unwrap();
        assert!(validate(&slice.reduced.model).is_ok());
        slice.reduced.model
    }

    fn globals(model: &Model) -> Vec<&str> {
        model.globals.iter().map(|global| &*global.name).collect()
    }

    #[test]
    fn keeps_data_and_control_dependences() {
        let model = sliced(
            "global data: int; global guard: int; global noise: int
            proc main(); local %a: int, %b: int
                %a = choose(0, 3); write guard(%a); write noise(%a)
                %b = read guard; if %b == 0 goto skip; write data(1)
            skip:; %b = read noise; if %b == 0 goto check; write noise(1)
            check:; %b = read data; if %b == 0 goto done; fail lost(null)
            done:; return",
        );
        assert_eq!(globals(&model), ["data", "guard"]);
    }

    #[test]
    fn keeps_a_loop_only_if_it_may_prevent_a_failure() {
        let model = sliced(
            "global before: int; global after: int
            proc main(); local %a: int, %b: int
                %a = choose(0, 1); write before(%a); write after(%a)
            first:; %b = read before; if %b == 1 goto first
                fail lost(null)
            second:; %b = read after; if %b == 1 goto second
                return",
        );
        assert_eq!(globals(&model), ["before"]);
    }

    #[test]
    fn keeps_the_threads_that_interfere_with_their_locks() {
        let model = sliced(
            "global data: int; global noise: int
            proc main(); local %t: ref, %u: ref, %a: int
                %t = new T; spawn writer(%t, 0); %u = new T; spawn bystander(%u, 0)
                lock(%t); %a = read data; unlock(%t); if %a == 0 goto done; fail lost(null)
            done:; return
            proc writer(%t: ref); lock(%t); write data(1); write data(0); unlock(%t); return
            proc bystander(%u: ref); lock(%u); write noise(1); unlock(%u); return",
        );
        let count = |builtin: Builtin| {
            model.commands().filter(|command| command.op == builtin.into()).count()
        };
        let names: Vec<_> = model.procedures.iter().map(|procedure| &*procedure.name).collect();
        assert_eq!(names, ["main", "writer"]);
        assert_eq!([Builtin::Lock, Builtin::Unlock].map(count), [2, 2]);
    }
}
