//! Static analyses of a BIR model: points-to, escape, lock, loop and range analysis.
//!
//! [`Flow::new`] runs the points-to analysis, and then those that build on it. The result has an
//! *instance* of each procedure for each calling context that is told apart. A command of an instance
//! calls one instance of each of its procedures, so the instances are themselves a model. Every answer
//! is an over-approximation: whatever a run can do, the flow says that it may.

#[rustfmt::skip]
mod bounds;
mod call_graph;
mod contexts;
mod escape;
mod initialisation;
mod interval;
mod locks;
mod loops;
mod points_to;
mod prune;
mod races;
mod ranges;
mod safety;
pub(crate) mod solver;
#[cfg(test)]
pub(crate) mod tests;
mod transfer;
mod value;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{Array, SmallVec};

use crate::base::deadline::Deadline;
use crate::program::bir::{
    Builtin, Code, Command, FieldId, GlobalId, Local, Model, Op, Operand, ProcId, Target, Trap,
    TypeId,
};
pub(crate) use call_graph::CallGraph;
pub(crate) use interval::Interval;
pub(crate) use locks::Locks;
pub(crate) use loops::Loops;
use points_to::PointsTo;
use ranges::Ranges;
pub(crate) use safety::{Risk, Safety};
pub(crate) use value::{NULL, Number, Object, Value};

/// A command of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site {
    pub instance: usize,
    pub at: usize,
}

impl Site {
    fn entry(instance: usize) -> Self {
        Self { instance, at: 0 }
    }
}

/// Within what kind of call an instance runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    Open,
    Atomic,
    /// An atomic call that may block.
    Guard,
    Pure,
    Test,
}

/// A part of the state that threads can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Field(Object, FieldId),
    Elements(Object),
    Length(Object),
    Global(GlobalId),
    Monitor(Object),
    /// Whether the thread that an object stands for has begun and ended.
    Life(Object),
    /// The objects that stand for threads.
    Handles,
}

impl Cell {
    /// The variable that it is, or is a part of.
    pub fn target(self, model: &Model) -> Option<Target> {
        match self {
            Self::Field(_, id) => Some(Target::Field(model[id].owner, model[id].name.clone())),
            Self::Global(id) => Some(Target::Global(model[id].name.clone())),
            _ => None,
        }
    }
}

pub(crate) struct Instance {
    pub id: ProcId,
    pub mode: Mode,
    /// What each local may hold, anywhere.
    pub values: Vec<Value>,
    pub steps: Vec<Step>,
}

/// What a command of an instance may do.
#[derive(Clone, Default)]
pub(crate) struct Step {
    pub is_reached: bool,
    pub next: SmallVec<[u32; 2]>,
    /// The handlers that may catch what it throws, by their positions in its list.
    pub handlers: SmallVec<[u32; 2]>,
    pub throws_out: bool,
    pub traps: SmallVec<[Trap; 4]>,
    pub callees: SmallVec<[u32; 2]>,
    pub made: SmallVec<[Object; 2]>,
}

/// Adds to a list that serves as a set.
fn insert<A: Array<Item: PartialEq>>(set: &mut SmallVec<A>, member: A::Item) {
    if !set.contains(&member) {
        set.push(member);
    }
}

impl Step {
    fn absorb(&mut self, other: Self) {
        self.is_reached |= other.is_reached;
        self.throws_out |= other.throws_out;
        other.next.into_iter().for_each(|next| insert(&mut self.next, next));
        other.handlers.into_iter().for_each(|handler| insert(&mut self.handlers, handler));
        other.traps.into_iter().for_each(|trap| insert(&mut self.traps, trap));
        other.callees.into_iter().for_each(|callee| insert(&mut self.callees, callee));
        other.made.into_iter().for_each(|object| insert(&mut self.made, object));
    }
}

/// Where control can go from a command.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub at: usize,
    /// The local that is assigned on the way.
    pub assigned: Option<Local>,
    pub is_thrown: bool,
}

/// The data that a command reads or writes.
pub(crate) struct Access {
    pub cells: SmallVec<[Cell; 4]>,
    pub is_write: bool,
}

/// The instance that a trap calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TrapHandler {
    pub trap: Trap,
    pub instance: usize,
}

/// What an [`Object`] other than null stands for.
#[derive(Clone, Copy)]
pub(crate) struct ObjectKind {
    pub ty: TypeId,
    pub is_constant: bool,
}

pub(crate) struct Flow<'m> {
    pub model: &'m Model,
    /// The first is that of the model's start.
    pub instances: Vec<Instance>,
    /// Of [`Self::callees`], so without the traps.
    pub calls: CallGraph,
    pub traps: Vec<TrapHandler>,
    /// The instance of each predicate's own test.
    pub tests: Vec<Option<usize>>,
    pub objects: Vec<ObjectKind>,
    pub cells: FxHashMap<Cell, Value>,
    pub locks: Locks,
    shared: Vec<bool>,
    ranges: Vec<OnceCell<Ranges>>,
}

impl<'m> Flow<'m> {
    /// None, if the time runs out.
    pub fn new(model: &'m Model, deadline: Deadline) -> Option<Self> {
        let mut flow = PointsTo::solve(model, deadline)?.into_flow();
        flow.calls = flow.call_graph(|site| flow.callees(site));
        flow.shared = escape::shared(&flow);
        flow.locks = Locks::new(&flow);
        prune::prune(&mut flow);
        flow.calls = flow.call_graph(|site| flow.callees(site));
        Some(flow)
    }

    /// Of the calls that `callees` counts.
    fn call_graph<I: Iterator<Item = usize>>(&self, callees: impl Fn(Site) -> I) -> CallGraph {
        let calls = self.sites().flat_map(|site| callees(site).map(move |callee| (site, callee)));
        CallGraph::new(self.instances.len(), calls)
    }

    pub fn is_any(&self, site: Site, builtins: &[Builtin]) -> bool {
        matches!(self.command(site).op, Op::Builtin(builtin) if builtins.contains(&builtin))
    }

    pub fn id(&self, instance: usize) -> ProcId {
        self.instances[instance].id
    }

    pub fn code(&self, instance: usize) -> &'m Code {
        &self.model[self.id(instance)].code
    }

    pub fn command(&self, site: Site) -> &'m Command {
        &self.code(site.instance).commands[site.at]
    }

    pub fn step(&self, site: Site) -> &Step {
        &self.instances[site.instance].steps[site.at]
    }

    pub fn mode(&self, site: Site) -> Mode {
        self.instances[site.instance].mode
    }

    /// The commands of an instance that may be reached.
    pub fn sites_of(&self, instance: usize) -> impl Iterator<Item = Site> + Clone {
        let steps = self.instances[instance].steps.iter().enumerate();
        steps.filter(|(_, step)| step.is_reached).map(move |(at, _)| Site { instance, at })
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> + Clone {
        (0..self.instances.len()).flat_map(|instance| self.sites_of(instance))
    }

    /// The instances that a command calls, spawns or tests with.
    pub fn callees(&self, site: Site) -> impl Iterator<Item = usize> {
        self.step(site).callees.iter().map(|&callee| callee as usize)
    }

    /// The callees that run as a part of the command, in its thread. A pure call is one step instead.
    pub fn called(&self, site: Site) -> impl Iterator<Item = usize> {
        let is_call = match self.command(site).op {
            Op::Call(callee) => !self.model[callee].is_pure,
            ref op => matches!(op, Op::Dispatch(_) | Op::Once(_)),
        };
        self.callees(site).filter(move |_| is_call)
    }

    /// The instances of the procedures for a command's traps.
    pub fn trap_handlers(&self, site: Site) -> impl Iterator<Item = usize> {
        let traps = &self.step(site).traps;
        let handlers = self.traps.iter().filter(|handler| traps.contains(&handler.trap));
        handlers.map(|handler| handler.instance)
    }

    pub fn entered(&self, site: Site) -> impl Iterator<Item = usize> {
        self.called(site).chain(self.trap_handlers(site))
    }

    /// The first commands of all that a command may call, spawn or trap into.
    pub fn entries(&self, site: Site) -> impl Iterator<Item = Site> {
        self.callees(site).chain(self.trap_handlers(site)).map(Site::entry)
    }

    /// Where control can go from a command, with a throw or without.
    fn targets(&self, site: Site, is_thrown: bool) -> impl Iterator<Item = Site> {
        let successors = self.successors(site).filter(move |next| next.is_thrown == is_thrown);
        successors.map(move |next| Site { at: next.at, ..site })
    }

    /// Whether a `dispatch` is as good as a `call`.
    pub fn has_one_case(&self, site: Site) -> bool {
        let is_pure = |callee: usize| self.model[self.instances[callee].id].is_pure;
        let step = self.step(site);
        step.callees.len() == 1 && step.traps.is_empty() && !self.callees(site).any(is_pure)
    }

    /// Whether control may leave the instance at a command.
    pub fn is_exit(&self, site: Site) -> bool {
        self.command(site).op == Op::Return || self.step(site).throws_out
    }

    /// Whether a command concerns nothing but its own thread's locals and control.
    pub fn is_local(&self, site: Site) -> bool {
        use Builtin::{Bits, Choose, Neg, NotNull, Reading, Stall, Throw};
        match self.command(site).op {
            Op::Copy | Op::Binary(_) | Op::Convert(_) | Op::Math(_) | Op::Is(_) | Op::Cast(_) => {
                true
            }
            Op::Goto(_) | Op::Branch(..) | Op::Switch(..) | Op::Return => true,
            _ => self.is_any(site, &[Bits, Choose, Neg, NotNull, Reading, Stall, Throw]),
        }
    }

    /// What control can reach within an instance from some commands, passing only those that `goes_on`.
    pub fn sites_from(
        &self,
        first: impl IntoIterator<Item = Site>,
        goes_on: impl Fn(Site) -> bool,
    ) -> FxHashSet<Site> {
        let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(first));
        while let Some(site) = pending.pop() {
            if all.insert(site) && goes_on(site) {
                pending.extend(self.successors(site).map(|next| Site { at: next.at, ..site }));
            }
        }
        all
    }

    pub fn successors(&self, site: Site) -> impl Iterator<Item = Successor> {
        let (step, command) = (self.step(site), self.command(site));
        let handlers = self.code(site.instance).handlers(command);
        let normal =
            |&at: &u32| Successor { at: at as usize, assigned: command.to, is_thrown: false };
        let caught = |&position: &u32| {
            let handler = handlers[position as usize];
            Successor { at: handler.target as usize, assigned: Some(handler.to), is_thrown: true }
        };
        step.next.iter().map(normal).chain(step.handlers.iter().map(caught))
    }

    fn value(&self, instance: usize, local: Local) -> &Value {
        &self.instances[instance].values[local.index()]
    }

    /// What an operand may refer to, apart from null.
    pub fn referents(&self, site: Site, position: usize) -> SmallVec<[Object; 4]> {
        let all = match self.command(site).operands[position] {
            Operand::Local(local) => &self.value(site.instance, local).objects[..],
            Operand::Constant(id) => &[value::constant(self.model[id].ty)],
            _ => &[],
        };
        all.iter().copied().filter(|&object| object != NULL).collect()
    }

    /// The operand, or the literal that it always is.
    pub fn folded(&self, instance: usize, operand: Operand) -> Operand {
        let Some(local) = operand.local() else { return operand };
        let kind = self.code(instance).kind(local);
        self.value(instance, local).literal(kind).unwrap_or(operand)
    }

    /// Whether more than one thread may reach it.
    pub fn is_shared(&self, object: Object) -> bool {
        self.shared[object as usize]
    }

    pub fn access(&self, site: Site) -> Option<Access> {
        let command = self.command(site);
        let of = |cell: &dyn Fn(Object) -> Cell| {
            let all = self.referents(site, 0).into_iter().map(cell);
            all.filter(|cell| self.cells.contains_key(cell)).collect()
        };
        let cells = match command.op {
            Op::Get(field) | Op::Put(field) => of(&|object| Cell::Field(object, field)),
            Op::Read(global) | Op::Write(global) => [Cell::Global(global)][..].into(),
            Op::Builtin(Builtin::Load | Builtin::Store) => of(&Cell::Elements),
            _ => return None,
        };
        Some(Access { cells, is_write: command.to.is_none() })
    }

    /// The values that an integer operand may have just before a command.
    pub fn range(&self, site: Site, operand: Operand) -> Interval {
        let ranges = self.ranges[site.instance].get_or_init(|| Ranges::new(self, site.instance));
        ranges.of(self, site, operand)
    }

    /// The exact results of an integer command, before any wraps round.
    pub fn exact_result(&self, site: Site) -> Option<Interval> {
        let command = self.command(site);
        let range = |at: usize| Some(self.range(site, command.operands[at]));
        Interval::result(self.code(site.instance), command, range)
    }

    pub fn may_overflow(&self, site: Site) -> bool {
        let kind = self.command(site).to.map(|to| self.code(site.instance).kind(to));
        !self.exact_result(site).zip(kind).is_some_and(|(result, kind)| result.fits(kind))
    }

    /// For each instance, whether a call of it can lead to such a command in its own thread.
    pub fn reaching(&self, is_sought: impl Fn(Site) -> bool) -> Vec<bool> {
        let sought = self.sites().filter(|&site| is_sought(site));
        self.call_graph(|site| self.entered(site)).reaching(sought.map(|site| site.instance))
    }
}
