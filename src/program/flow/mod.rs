//! Static analyses of a BIR model, shared by the passes that need them. It knows nothing of Java.
//!
//! A [`Flow`] has an *instance* of each procedure for each context that is told apart. A command of an
//! instance calls one instance of each of its procedures, so the instances are themselves a model.
//! Whatever a run can do, the flow says that it may.

mod contexts;
mod control;
mod escape;
mod interval;
mod locks;
mod loops;
mod races;
mod ranges;
mod safety;
mod solver;
mod transfer;
mod unwritten;
mod value;

use std::cell::OnceCell;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::base::deadline::Deadline;
use crate::program::bir::{
    Builtin, Code, Command, FieldId, GlobalId, Model, Op, Operand, ProcId, Target, Trap, TypeId,
};
pub(crate) use interval::Interval;
pub(crate) use locks::Locks;
pub(crate) use loops::Loops;
use ranges::Ranges;
pub(crate) use safety::{Risk, Safety};
pub(crate) use value::{NULL, Number, Object, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site {
    pub instance: usize,
    pub at: usize,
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
    pub callers: Vec<Site>,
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

pub(crate) struct Flow<'m> {
    pub model: &'m Model,
    /// The first is that of the model's start.
    pub instances: Vec<Instance>,
    pub traps: Vec<(Trap, usize)>,
    /// The instance of each predicate's own test.
    pub tests: Vec<Option<usize>>,
    /// The type of each object but null, and whether it stands for constants.
    pub objects: Vec<(TypeId, bool)>,
    pub cells: FxHashMap<Cell, Value>,
    pub locks: Locks,
    shared: FixedBitSet,
    ranges: Vec<OnceCell<Ranges>>,
}

impl<'m> Flow<'m> {
    /// None, if the time runs out.
    pub fn new(model: &'m Model, deadline: Deadline) -> Option<Self> {
        let mut flow = contexts::merge(solver::solve(model, deadline)?);
        flow.shared = escape::shared(&flow);
        flow.locks = Locks::new(&flow);
        control::prune(&mut flow);
        Some(flow)
    }

    pub fn code(&self, instance: usize) -> &'m Code {
        &self.model[self.instances[instance].id].code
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

    pub fn callees(&self, site: Site) -> impl Iterator<Item = usize> {
        self.step(site).callees.iter().map(|&callee| callee as usize)
    }

    /// Those that run as a part of the command, in its thread. A pure call is one step instead.
    pub fn called(&self, site: Site) -> impl Iterator<Item = usize> {
        let is_call = match self.command(site).op {
            Op::Call(callee) => !self.model[callee].is_pure,
            ref op => matches!(op, Op::Dispatch(_) | Op::Once(_)),
        };
        self.callees(site).filter(move |_| is_call)
    }

    /// The instances of the procedures for a command's traps.
    pub fn sprung(&self, site: Site) -> impl Iterator<Item = usize> {
        self.traps
            .iter()
            .filter(move |(trap, _)| self.step(site).traps.contains(&trap))
            .map(|&(_, instance)| instance)
    }

    pub fn entered(&self, site: Site) -> impl Iterator<Item = usize> {
        self.called(site).chain(self.sprung(site))
    }

    /// Whether a `dispatch` is as good as a `call`.
    pub fn has_one_case(&self, site: Site) -> bool {
        let (step, is_pure) =
            (self.step(site), |callee: usize| self.model[self.instances[callee].id].is_pure);
        step.callees.len() == 1 && step.traps.is_empty() && !self.callees(site).any(is_pure)
    }

    /// Whether control may leave the instance at a command.
    pub fn is_exit(&self, site: Site) -> bool {
        self.command(site).op == Op::Return || self.step(site).throws_out
    }

    /// Whether a command concerns nothing but its own thread's locals and control.
    pub fn is_local(&self, site: Site) -> bool {
        use Builtin::{Bits, Choose, Neg, NotNull, Reading, Throw};
        matches!(
            self.command(site).op,
            Op::Copy
                | Op::Binary(_)
                | Op::Convert(_)
                | Op::Math(_)
                | Op::Is(_)
                | Op::Cast(_)
                | Op::Goto(_)
                | Op::Branch(..)
                | Op::Switch(..)
                | Op::Return
                | Op::Builtin(Bits | Choose | Neg | NotNull | Reading | Throw)
        )
    }

    /// Some commands, and what follows those that `goes_on` in their instances.
    pub fn sites_from(
        &self,
        first: impl IntoIterator<Item = Site>,
        goes_on: impl Fn(Site) -> bool,
    ) -> FxHashSet<Site> {
        let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(first));
        while let Some(site) = pending.pop() {
            if all.insert(site) && goes_on(site) {
                pending.extend(self.successors(site).map(|(at, _)| Site { at: at, ..site }));
            }
        }
        all
    }

    /// Where control can go from a command, with the local that is assigned on the way.
    pub fn successors(
        &self,
        site: Site,
    ) -> impl Iterator<Item = (usize, Option<crate::program::bir::Local>)> {
        let (step, command) = (self.step(site), self.command(site));
        let handlers = self.code(site.instance).handlers(command);
        let caught = step.handlers.iter().map(|&position| handlers[position as usize]);
        let normal = step.next.iter().map(|&next| (next as usize, command.to));
        normal.chain(caught.map(|handler| (handler.target as usize, Some(handler.to))))
    }

    /// What an operand may refer to, apart from null.
    pub fn referents(&self, site: Site, position: usize) -> SmallVec<[Object; 4]> {
        let all = match self.command(site).operands[position] {
            Operand::Local(local) => {
                &self.instances[site.instance].values[local.index()].objects[..]
            }
            Operand::Constant(id) => &[value::constant(self.model[id].ty)],
            _ => &[],
        };
        all.iter().copied().filter(|&object| object != NULL).collect()
    }

    /// The operand, or the literal that it always is.
    pub fn folded(&self, instance: usize, operand: Operand) -> Operand {
        let Some(local) = operand.local() else { return operand };
        let kind = self.code(instance).kind(local);
        self.instances[instance].values[local.index()].literal(kind).unwrap_or(operand)
    }

    /// Whether more than one thread may reach it.
    pub fn is_shared(&self, object: Object) -> bool {
        self.shared[object as usize]
    }

    /// The data that a command reads or writes, and whether it writes.
    pub fn access(&self, site: Site) -> Option<(SmallVec<[Cell; 4]>, bool)> {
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
        Some((cells, command.to.is_none()))
    }

    /// The values that an integer operand may have just before a command.
    pub fn range(&self, site: Site, operand: Operand) -> Interval {
        let ranges = self.ranges[site.instance].get_or_init(|| Ranges::new(self, site.instance));
        ranges.of(self, site, operand)
    }

    /// The exact results of an integer command, before any wraps round.
    pub fn exact_result(&self, site: Site) -> Option<Interval> {
        interval::exact(self.code(site.instance), self.command(site), |operand| {
            self.range(site, operand)
        })
    }

    pub fn may_overflow(&self, site: Site) -> bool {
        let kind = self.command(site).to.map(|to| self.code(site.instance).kind(to));
        let both = self.exact_result(site).zip(kind);
        !both.is_some_and(|(result, kind)| Interval::of_kind(kind).includes(result))
    }

    /// For each instance, whether a call of it can lead to such a command in its own thread.
    pub fn reaching(&self, is_it: impl Fn(Site) -> bool) -> Vec<bool> {
        let mut callers = vec![Vec::new(); self.instances.len()];
        for site in self.sites() {
            self.entered(site).for_each(|callee| callers[callee].push(site.instance));
        }
        let first = self.sites().filter(|&site| is_it(site)).map(|site| site.instance);
        crate::program::bir::reaching(&callers, first.collect())
    }
}
