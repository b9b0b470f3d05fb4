//! Before which commands other threads must get a chance to move.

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
        let (index, mut calls) =
            (|key: Key| plan.routines.get_index_of(&key).unwrap_or(0), DiGraph::new());
        plan.routines.iter().for_each(|_| _ = calls.add_node(()));
        for (key, at) in plan.commands() {
            calls.extend_with_edges(
                plan.callees(key, at)
                    .into_iter()
                    .map(|callee| (index(key) as u32, index(callee) as u32)),
            );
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
        let (prefix, is_write) =
            (SingleThreadedPrefix::new(plan.model), |&(_, is_write): &(Data, bool)| is_write);
        let writes = plan.commands().filter(|&(key, at)| !prefix.is_alone(key.0, at));
        all.changing = writes
            .filter_map(|(key, at)| all.access(key.0, at).filter(is_write))
            .map(|(data, _)| data)
            .collect();
        for (key, at) in plan.commands() {
            let is_thrown = plan.command(key.0, at).op == Builtin::Throw.into();
            all.acts.set(index(key), all.acts[index(key)] || all.is_visible(key.0, at));
            all.throws.set(index(key), all.throws[index(key)] || is_thrown);
        }
        (all.acts, all.throws) = (all.with_callers(&all.acts), all.with_callers(&all.throws));
        for (at, (&key, routine)) in plan.routines.iter().enumerate() {
            let mut reached =
                (0..routine.is_reached.len()).filter(|&command| routine.is_reached[command]);
            let pauses =
                all.is_atomic_point(key) || reached.any(|command| all.is_point(key, command));
            all.pauses.set(at, pauses);
        }
        all.pauses = all.with_callers(&all.pauses);
        all
    }

    fn with_callers(&self, routines: &FixedBitSet) -> FixedBitSet {
        let mut all = routines.clone();
        for group in &self.groups {
            let mut callees =
                group.iter().flat_map(|&routine| self.calls.neighbors(NodeIndex::new(routine)));
            if group.iter().any(|&routine| all[routine])
                || callees.any(|callee| all[callee.index()])
            {
                all.extend(group.iter().copied());
            }
        }
        all
    }

    /// What a command touches that matters and that others may reach, and whether it writes it.
    fn access(&self, id: ProcId, at: usize) -> Option<(Data, bool)> {
        let (plan, command, code) =
            (self.plan, self.plan.command(id, at), &self.plan.model[id].code);
        let access = match command.op {
            Op::Read(global) => return Some((Data::Global(global.0), false)),
            Op::Write(global) => return Some((Data::Global(global.0), true)),
            Op::Get(field) if plan.matters(id, command.to) => (Data::Field(field.0), false),
            Op::Put(field) if plan.relevance.field(field) => (Data::Field(field.0), true),
            Op::Builtin(Builtin::Load) => (Data::Elements(code.kind(command.to?)), false),
            Op::Builtin(Builtin::Store) => (Data::Elements(code.kind(command.operands[2])), true),
            _ => return None,
        };
        (!plan.ownership.is_fresh(id, at, command.operands[0])).then_some(access)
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
            _ => self.access(id, at).is_some_and(|(data, is_write)| {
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
        !self.plan.is_closed(key) && (self.is_visible(key.0, at) || self.is_loop_head(key.0, at))
    }

    pub fn is_atomic_point(&self, key: Key) -> bool {
        !key.1
            && self.plan.is_closed(key)
            && self.plan.routines.get_index_of(&key).is_some_and(|at| self.acts[at])
    }
}
