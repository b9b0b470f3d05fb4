//! The slicer: keeps the commands on which a search's properties depend.

mod control;
mod data;
mod divergence;
mod emit;
mod index;

use rustc_hash::FxHashSet;

use super::Reduced;
use crate::base::deadline::Deadline;
use crate::program::bir::{Builtin, Command, Local, Op, Operand, Trap};
use crate::program::flow::{Cell, Flow, Mode, Site};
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
    /// A lock at which a thread could starve is kept with all that take it, and then the locks at
    /// which those could, and so on this many times. At the rest, a thread may simply stop.
    /// With a reach of zero none starves, and so the slice proves nothing if one could.
    pub starvation_depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Dropped,
    /// Only for where it sends control.
    Control,
    Full,
}

/// What is kept of one instance.
#[derive(Clone, Default)]
struct InstanceSlice {
    /// None until it is entered.
    levels: Vec<Level>,
    /// For each command, the first that is kept from there on.
    next: Vec<Next>,
    needed_parameters: Vec<bool>,
    /// It does something that is needed, whoever calls it.
    needs_calls: bool,
    needs_result: bool,
    /// Whether it matters if it returns or throws, and what.
    needs_exits: bool,
    /// Whether something that is kept may follow its end.
    needs_termination: bool,
    is_stale: bool,
}

enum Task {
    Keep(Site, Level),
    Calls(usize),
    /// The value of a local just before a command.
    Value(Site, Local),
    Cell(Cell),
}

struct Slicer<'a> {
    flow: &'a Flow<'a>,
    index: ReverseIndex,
    divergence: Divergence,
    instances: Vec<InstanceSlice>,
    tasks: Vec<Task>,
    stale: Vec<usize>,
    values: FxHashSet<(Site, Local)>,
    cells: FxHashSet<Cell>,
    /// The locks at which a thread may starve, unless they come to be kept in full.
    starving: FxHashSet<Site>,
    has_daemon: bool,
}

pub(crate) struct Slice {
    pub reduced: Reduced,
    /// Whether it leaves out the threads that could starve another at some lock.
    pub omits_starvation: bool,
}

/// None, if the time runs out.
pub(crate) fn slice(whole: &Reduced, criterion: &Criterion, deadline: Deadline) -> Option<Slice> {
    let flow = &Flow::new(&whole.model, deadline)?;
    let (tasks, stale, values, cells, starving) = Default::default();
    let mut slicer = Slicer {
        flow,
        index: ReverseIndex::new(flow),
        divergence: Divergence::new(flow, criterion),
        instances: vec![InstanceSlice::default(); flow.instances.len()],
        tasks,
        stale,
        values,
        cells,
        starving,
        has_daemon: false,
    };
    slicer.enter(0);
    flow.tests.iter().flatten().for_each(|&test| slicer.enter(test));
    let may_race = if criterion.wants_races { flow.may_race() } else { FxHashSet::default() };
    for site in flow.sites() {
        (may_race.contains(&site) || slicer.is_seed(site, criterion)).then(|| slicer.require(site));
    }
    for round in 0.. {
        slicer.close(deadline)?;
        slicer
            .starving
            .retain(|lock| slicer.instances[lock.instance].levels[lock.at] < Level::Full);
        if slicer.starving.is_empty() || round == criterion.starvation_depth {
            break;
        }
        slicer.tasks.extend(slicer.starving.iter().map(|&lock| Task::Keep(lock, Level::Full)));
    }
    let omits_starvation = !slicer.starving.is_empty();
    slicer.starving.retain(|_| criterion.starvation_depth > 0);
    Some(Slice { reduced: slicer.emit(whole), omits_starvation })
}

impl Slicer<'_> {
    fn is_seed(&self, site: Site, criterion: &Criterion) -> bool {
        let flow = self.flow;
        let is_observed = match &flow.command(site).op {
            _ if matches!(flow.mode(site), Mode::Pure | Mode::Test) => return false,
            Op::Fail(name) => criterion.failures.iter().any(|failure| **failure == **name),
            Op::Gap(..) | Op::Mark(..) => true,
            Op::Builtin(Builtin::Halt | Builtin::Assume | Builtin::Become) => true,
            Op::Builtin(Builtin::Blame) => criterion.wants_deadlock,
            Op::Builtin(Builtin::Glimpse) => criterion.wants_races,
            Op::Builtin(Builtin::Lock) => flow
                .referents(site, 0)
                .into_iter()
                .any(|monitor| flow.locks.is_unstructured(monitor)),
            Op::Once(_) => false,
            // The stack may overflow.
            _ => self.divergence.loops.recurs(site),
        };
        is_observed
            || (criterion.wants_deadlock || criterion.liveness == Some(false))
                && self.divergence.may_not_end(site)
    }

    fn level(&self, site: Site) -> Level {
        self.instances[site.instance].levels.get(site.at).copied().unwrap_or(Level::Dropped)
    }

    /// Keeps a command, and every way to it.
    fn require(&mut self, site: Site) {
        self.tasks.extend([
            Task::Keep(site, self.divergence.level(self.flow, site)),
            Task::Calls(site.instance),
        ]);
    }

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
            self.instances[instance].is_stale = false;
            self.follow_control(instance);
            self.follow_divergence(instance);
        }
    }

    fn mark_stale(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.instances[instance].is_stale, true) {
            self.stale.push(instance);
        }
    }

    /// Gives an instance a place in the slice.
    fn enter(&mut self, instance: usize) {
        let (flow, slice) = (self.flow, &mut self.instances[instance]);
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
        self.is_pure(instance).then(|| self.need_exits(instance));
        self.mark_stale(instance);
    }

    fn is_pure(&self, instance: usize) -> bool {
        let callee = &self.flow.instances[instance];
        callee.mode == Mode::Pure && self.flow.model[callee.id].is_pure
    }

    fn need_calls(&mut self, instance: usize) {
        // What a pure call writes can be reached only through its result.
        if self.is_pure(instance)
            || std::mem::replace(&mut self.instances[instance].needs_calls, true)
        {
            return;
        }
        for site in self.index.entries(self.flow, instance) {
            self.tasks.extend([Task::Keep(site, Level::Control), Task::Calls(site.instance)]);
        }
    }

    fn keep(&mut self, site: Site, level: Level) {
        let (flow, step) = (self.flow, self.flow.step(site));
        // These traps cannot be had without the effect.
        let is_inseparable = |trap: &Trap| matches!(trap, Trap::Store | Trap::Size | Trap::Monitor);
        let level = if step.traps.iter().any(is_inseparable) { Level::Full } else { level };
        self.enter(site.instance);
        let before = self.level(site);
        if before >= level {
            return;
        }
        self.instances[site.instance].levels[site.at] = level;
        if before == Level::Dropped {
            self.mark_stale(site.instance);
            flow.callees(site)
                .chain(flow.trap_handlers(site))
                .for_each(|callee| self.enter(callee));
            flow.trap_handlers(site).for_each(|handler| self.need_exits(handler));
        }
        if !flow.is_local(site) {
            self.tasks.extend(flow.locks.enclosing(site).map(|lock| Task::Keep(lock, Level::Full)));
        }
        let Command { op, operands, .. } = flow.command(site);
        match op {
            // Whichever comes first runs it.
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
        if !std::mem::replace(&mut self.has_daemon, true) {
            self.index
                .thread_starts
                .clone()
                .into_iter()
                .for_each(|start| self.need_lifetime(start));
            self.need_termination(0);
        }
    }

    /// Keeps whether and when the thread that begins at a command ends.
    fn need_lifetime(&mut self, start: Site) {
        self.require(start);
        let is_first = self.flow.command(start).op == Builtin::Become.into();
        self.flow
            .callees(start)
            .chain(is_first.then_some(0))
            .for_each(|thread| self.need_termination(thread));
    }
}
