//! Finds the commands before which other threads must get a chance to move. What lies between two
//! such points is one atomic block, which is the only reduction that Spin's search gets.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

use super::plan::{Key, Plan};
use crate::program::bir::{Builtin, Kind, Op, ProcId, SingleThreadedPrefix};

/// Data that commands are told apart by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Data {
    Field(u32),
    Global(u32),
    Elements(Kind),
}

struct Access {
    data: Data,
    is_write: bool,
}

pub(super) struct Visibility<'p> {
    plan: &'p Plan<'p>,
    /// What may be written while another thread can reach it.
    changing: FxHashSet<Data>,
    /// Whether it can be told when a monitor is let go of, and when a waiter is notified.
    sees_releases: bool,
    sees_notifications: bool,
    /// By routine: whether a call of it may do something visible, may pause, and may throw.
    acts: FixedBitSet,
    pub pauses: FixedBitSet,
    pub throws: FixedBitSet,
    /// The routines that call each other, each group after those that it calls.
    pub groups: Vec<Vec<usize>>,
    pub calls: DiGraph<(), ()>,
}

impl<'p> Visibility<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let mut calls = DiGraph::new();
        plan.routines.iter().for_each(|_| _ = calls.add_node(()));
        for (key, at) in plan.positions() {
            let edge = |callee| (plan.index(key) as u32, plan.index(callee) as u32);
            calls.extend_with_edges(plan.callees(key, at).into_iter().map(edge));
        }
        let groups = petgraph::algo::kosaraju_scc(&calls).into_iter();
        let (none, is_observed) =
            (FixedBitSet::with_capacity(plan.routines.len()), !plan.model.temporals.is_empty());
        let mut all = Self {
            plan,
            changing: FxHashSet::default(),
            sees_releases: is_observed || plan.has(&[Builtin::Owner]),
            sees_notifications: is_observed || plan.has(&[Builtin::Enlisted, Builtin::Delist]),
            acts: none.clone(),
            pauses: none.clone(),
            throws: none,
            groups: groups.map(|group| group.into_iter().map(NodeIndex::index).collect()).collect(),
            calls,
        };
        let prefix = SingleThreadedPrefix::new(plan.model);
        let shared = plan.positions().filter(|&(key, at)| !prefix.is_alone(key.id, at));
        let accesses = shared.filter_map(|(key, at)| all.access(key.id, at));
        all.changing = accesses.filter(|access| access.is_write).map(|write| write.data).collect();
        for (key, at) in plan.positions() {
            let (routine, op) = (plan.index(key), &plan.command(key.id, at).op);
            all.acts.set(routine, all.acts[routine] || all.is_visible(key.id, at));
            all.throws.set(routine, all.throws[routine] || *op == Builtin::Throw.into());
        }
        (all.acts, all.throws) = (all.with_callers(&all.acts), all.with_callers(&all.throws));
        for (index, (&key, routine)) in plan.routines.iter().enumerate() {
            let has_point = routine.reached.ones().any(|at| all.is_point(key, at));
            all.pauses.set(index, has_point || all.is_atomic_point(key));
        }
        all.pauses = all.with_callers(&all.pauses);
        all
    }

    pub fn callees(&self, routines: &[usize]) -> impl Iterator<Item = usize> {
        let nodes = routines.iter().map(|&routine| NodeIndex::new(routine));
        nodes.flat_map(|node| self.calls.neighbors(node)).map(NodeIndex::index)
    }

    fn with_callers(&self, routines: &FixedBitSet) -> FixedBitSet {
        let mut all = routines.clone();
        for group in &self.groups {
            if group.iter().copied().chain(self.callees(group)).any(|routine| all[routine]) {
                all.extend(group.iter().copied());
            }
        }
        all
    }

    /// What a command touches that matters and that others may reach.
    fn access(&self, id: ProcId, at: usize) -> Option<Access> {
        let (plan, command, code) =
            (self.plan, self.plan.command(id, at), &self.plan.model[id].code);
        let (data, is_write) = match command.op {
            Op::Read(global) => (Data::Global(global.0), false),
            Op::Write(global) => (Data::Global(global.0), true),
            Op::Get(field) if plan.matters(id, command.to) => (Data::Field(field.0), false),
            Op::Put(field) if plan.relevance.field(field) => (Data::Field(field.0), true),
            Op::Builtin(Builtin::Load) => (Data::Elements(code.kind(command.to?)), false),
            Op::Builtin(Builtin::Store) => (Data::Elements(code.kind(command.operands[2])), true),
            _ => return None,
        };
        let is_shared = matches!(data, Data::Global(_))
            || !plan.ownership.is_fresh(id, at, command.operands[0]);
        is_shared.then_some(Access { data, is_write })
    }

    pub fn is_visible(&self, id: ProcId, at: usize) -> bool {
        use Builtin::*;
        match self.plan.command(id, at).op {
            _ if self.plan.is_skipped(id, at) => false,
            _ if self.plan.refusal(id, at).is_some() => true,
            Op::Gap(gap, _) => gap.ends_run(),
            Op::Once(_) | Op::Spawn(_) | Op::Mark(..) => true,
            Op::Builtin(Unlock | Enlist) => self.sees_releases,
            Op::Builtin(NotifyOne | NotifyEvery) => self.sees_notifications,
            Op::Builtin(
                Assume | Halt | Await | Lock | Owner | Pass | Enlisted | Delist | Relock | Join
                | Ended,
            ) => true,
            // A predicate may read what no command does.
            _ => self.access(id, at).is_some_and(|Access { data, is_write }| {
                self.changing.contains(&data) || is_write && !self.plan.model.temporals.is_empty()
            }),
        }
    }

    /// Whether control can come back to a command, so that a thread might never leave it behind.
    pub fn is_loop_head(&self, id: ProcId, at: usize) -> bool {
        let code = &self.plan.model[id].code;
        (at..code.commands.len()).any(|from| code.successors(from).any(|(next, _)| next == at))
    }

    pub fn is_point(&self, key: Key, at: usize) -> bool {
        !self.plan.is_closed(key) && (self.is_visible(key.id, at) || self.is_loop_head(key.id, at))
    }

    pub fn is_atomic_point(&self, key: Key) -> bool {
        !key.is_inside
            && self.plan.is_closed(key)
            && self.plan.routines.get_index_of(&key).is_some_and(|at| self.acts[at])
    }
}
