//! The slicer: keeps the commands on which a search's properties depend.

mod control;
mod data;
mod emit;
mod hazards;
mod index;

use rustc_hash::FxHashSet;

use super::Reduced;
use crate::base::deadline::Deadline;
use crate::program::bir::{Builtin, Command, Local, Op, Operand, Trap};
use crate::program::flow::{Cell, Flow, Mode, Site};
use control::Next;
use hazards::Hazards;
use index::Index;

/// What a slice must keep, beyond the model's predicates.
#[derive(Clone)]
pub(crate) struct Aim {
    /// Names of the model's own properties.
    pub failures: Vec<String>,
    pub wants_deadlock: bool,
    pub wants_races: bool,
    /// Whether a run may violate a property by never doing something, and then whether it is fair.
    pub liveness: Option<bool>,
    /// A lock at which a thread could starve is kept with all that take it, and then the locks at
    /// which those could, and so on this many times. At the rest, a thread may simply stop.
    /// With a reach of zero none starves, and so the slice proves nothing if one could.
    pub reach: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Dropped,
    /// Only for where it sends control.
    Checked,
    Full,
}

/// What is kept of one instance.
#[derive(Clone, Default)]
struct Part {
    /// None until it is entered.
    levels: Vec<Level>,
    /// For each command, the first that is kept from there on.
    next: Vec<Next>,
    needed_parameters: Vec<bool>,
    /// It does something that is needed, whoever calls it.
    is_obliged: bool,
    needs_result: bool,
    /// Whether it matters if it returns or throws, and what.
    exits_matter: bool,
    /// Whether something that is kept may follow its end.
    leads: bool,
    is_stale: bool,
}

enum Task {
    Keep(Site, Level),
    Oblige(usize),
    /// The value of a local just before a command.
    Value(Site, Local),
    Cell(Cell),
}

struct Slicer<'a> {
    flow: &'a Flow<'a>,
    index: Index,
    hazards: Hazards,
    parts: Vec<Part>,
    tasks: Vec<Task>,
    stale: Vec<usize>,
    values: FxHashSet<(Site, Local)>,
    cells: FxHashSet<Cell>,
    /// The locks at which a thread may starve, unless they come to be kept in full.
    stalls: FxHashSet<Site>,
    has_daemon: bool,
}

/// With whether a lock at which a thread could starve is left out. None, if the time runs out.
pub(crate) fn slice(whole: &Reduced, aim: &Aim, deadline: Deadline) -> Option<(Reduced, bool)> {
    let flow = &Flow::new(&whole.model, deadline)?;
    let (tasks, stale, values, cells, stalls) = Default::default();
    let mut slicer = Slicer {
        flow,
        index: Index::new(flow),
        hazards: Hazards::new(flow, aim),
        parts: vec![Part::default(); flow.instances.len()],
        tasks,
        stale,
        values,
        cells,
        stalls,
        has_daemon: false,
    };
    slicer.enter(0);
    flow.tests.iter().flatten().for_each(|&own| slicer.enter(own));
    let may_race = if aim.wants_races { flow.may_race() } else { FxHashSet::default() };
    for site in flow.sites() {
        (may_race.contains(&site) || slicer.is_criterion(site, aim)).then(|| slicer.require(site));
    }
    for round in 0.. {
        slicer.close(deadline)?;
        slicer.stalls.retain(|own| slicer.parts[own.instance].levels[own.at] < Level::Full);
        if slicer.stalls.is_empty() || round == aim.reach {
            break;
        }
        slicer.tasks.extend(slicer.stalls.iter().map(|&own| Task::Keep(own, Level::Full)));
    }
    let has_stalls = !slicer.stalls.is_empty();
    slicer.stalls.retain(|_| aim.reach > 0);
    Some((slicer.emit(whole), has_stalls))
}

impl Slicer<'_> {
    fn is_criterion(&self, site: Site, aim: &Aim) -> bool {
        let flow = self.flow;
        let is_observed = match &flow.command(site).op {
            _ if matches!(flow.mode(site), Mode::Pure | Mode::Test) => return false,
            Op::Fail(name) => aim.failures.iter().any(|own| **own == **name),
            Op::Gap(..) | Op::Mark(..) => true,
            Op::Builtin(Builtin::Halt | Builtin::Assume | Builtin::Become) => true,
            Op::Builtin(Builtin::Blame) => aim.wants_deadlock,
            Op::Builtin(Builtin::Glimpse) => aim.wants_races,
            Op::Builtin(Builtin::Lock) => {
                flow.referents(site, 0).into_iter().any(|own| flow.locks.is_wild(own))
            }
            Op::Once(_) => false,
            // The stack may overflow.
            _ => self.hazards.loops.recurs(site),
        };
        is_observed
            || (aim.wants_deadlock || aim.liveness == Some(false)) && self.hazards.is_own(site)
    }

    fn level(&self, site: Site) -> Level {
        self.parts[site.instance].levels.get(site.at).copied().unwrap_or(Level::Dropped)
    }

    /// Keeps a command, and every way to it.
    fn require(&mut self, site: Site) {
        self.tasks.extend([
            Task::Keep(site, self.hazards.level(self.flow, site)),
            Task::Oblige(site.instance),
        ]);
    }

    fn close(&mut self, deadline: Deadline) -> Option<()> {
        loop {
            while let Some(task) = self.tasks.pop() {
                match task {
                    Task::Keep(site, level) => self.keep(site, level),
                    Task::Oblige(instance) => self.oblige(instance),
                    Task::Value(site, local) => self.need_value(site, local),
                    Task::Cell(cell) => self.need_cell(cell),
                }
            }
            let Some(instance) = self.stale.pop() else { return Some(()) };
            (!deadline.has_passed()).then_some(())?;
            self.parts[instance].is_stale = false;
            self.follow_control(instance);
            self.follow_hazards(instance);
        }
    }

    fn touch(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.parts[instance].is_stale, true) {
            self.stale.push(instance);
        }
    }

    /// Gives an instance a place in the slice.
    fn enter(&mut self, instance: usize) {
        let (flow, part) = (self.flow, &mut self.parts[instance]);
        if !part.levels.is_empty() {
            return;
        }
        let (code, mode) = (flow.code(instance), flow.instances[instance].mode);
        part.levels = vec![Level::Dropped; code.commands.len()];
        part.needed_parameters = vec![false; code.parameters];
        // An atomic call that blocks has had no effect.
        part.leads |= mode != Mode::Open;
        if mode == Mode::Test {
            part.needed_parameters.fill(true);
            self.tasks.extend(flow.sites_of(instance).map(|own| Task::Keep(own, Level::Full)));
        }
        self.is_pure(instance).then(|| self.heed_exits(instance));
        self.touch(instance);
    }

    fn is_pure(&self, instance: usize) -> bool {
        let own = &self.flow.instances[instance];
        own.mode == Mode::Pure && self.flow.model[own.id].is_pure
    }

    fn oblige(&mut self, instance: usize) {
        // What a pure call writes can be reached only through its result.
        if self.is_pure(instance) || std::mem::replace(&mut self.parts[instance].is_obliged, true) {
            return;
        }
        for site in self.index.entries(self.flow, instance) {
            self.tasks.extend([Task::Keep(site, Level::Checked), Task::Oblige(site.instance)]);
        }
    }

    fn keep(&mut self, site: Site, level: Level) {
        let (flow, step) = (self.flow, self.flow.step(site));
        // These traps cannot be had without the effect.
        let is_inseparable = |own: &Trap| matches!(own, Trap::Store | Trap::Size | Trap::Monitor);
        let level = if step.traps.iter().any(is_inseparable) { Level::Full } else { level };
        self.enter(site.instance);
        let before = self.level(site);
        if before >= level {
            return;
        }
        self.parts[site.instance].levels[site.at] = level;
        if before == Level::Dropped {
            self.touch(site.instance);
            flow.callees(site).chain(flow.sprung(site)).for_each(|own| self.enter(own));
            flow.sprung(site).for_each(|own| self.heed_exits(own));
        }
        if !flow.is_local(site) {
            self.tasks.extend(flow.locks.enclosing(site).map(|own| Task::Keep(own, Level::Full)));
        }
        let Command { op, operands, .. } = flow.command(site);
        match op {
            // Whichever comes first runs it.
            Op::Once(_) => self.tasks.extend(flow.callees(site).map(Task::Oblige)),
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
            self.index.births.clone().into_iter().for_each(|own| self.need_life(own));
            self.lead(0);
        }
    }

    /// Keeps whether and when the thread that begins at a command ends.
    fn need_life(&mut self, birth: Site) {
        self.require(birth);
        let is_first = self.flow.command(birth).op == Builtin::Become.into();
        self.flow.callees(birth).chain(is_first.then_some(0)).for_each(|own| self.lead(own));
    }
}
