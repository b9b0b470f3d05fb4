//! Which procedures call which.

use super::{Command, Local, Model, Op, ProcId};

impl Model {
    /// The procedures that a command names.
    pub fn callees<'m>(&'m self, op: &Op) -> impl Iterator<Item = ProcId> + use<'m> {
        let (only, cases) = match *op {
            Op::Call(callee) | Op::Once(callee) | Op::Spawn(callee) => (Some(callee), &[][..]),
            Op::Mark(_, test) => (test, &[][..]),
            Op::Dispatch(method) => (None, &self[method].cases[..]),
            _ => (None, &[][..]),
        };
        only.into_iter().chain(cases.iter().map(|&(_, case)| case))
    }

    /// For each procedure, whether a call of it can lead to such a command.
    pub fn reaching(&self, is_sought: impl Fn(&Command) -> bool) -> Vec<bool> {
        let (mut callers, mut pending) = (vec![Vec::new(); self.procedures.len()], Vec::new());
        for (at, procedure) in self.procedures.iter().enumerate() {
            for command in &procedure.code.commands {
                pending.extend(is_sought(command).then_some(at));
                if !matches!(command.op, Op::Spawn(_)) {
                    self.callees(&command.op).for_each(|callee| callers[callee.index()].push(at));
                }
            }
        }
        reaching(&callers, pending)
    }

    /// The variables that take the results of some commands.
    pub fn results_of(&self, is_meant: impl Fn(ProcId, &Command) -> bool) -> Vec<(ProcId, Local)> {
        let meant = self.sites().filter(|&(id, _, command)| is_meant(id, command));
        meant.filter_map(|(id, _, command)| Some((id, command.to?))).collect()
    }

    /// Each command, with its procedure and its position there.
    pub fn sites(&self) -> impl Iterator<Item = (ProcId, usize, &Command)> {
        self.codes().enumerate().flat_map(|(index, code)| {
            code.commands
                .iter()
                .enumerate()
                .map(move |(at, command)| (ProcId::at(index), at, command))
        })
    }

    /// For each procedure, whether a call of it may block.
    pub fn blockers(&self) -> Vec<bool> {
        use super::Builtin::{Await, Join, Lock, Pass, Relock};
        let mut may_block = self.reaching(|command| {
            matches!(command.op, Op::Once(_) | Op::Builtin(Await | Join | Lock | Pass | Relock))
        });
        if self.traps.iter().any(|(_, handler)| may_block[handler.index()]) {
            may_block.fill(true);
        }
        may_block
    }

    /// The procedures that decide predicates.
    pub fn tests(&self) -> impl Iterator<Item = ProcId> {
        let marked =
            |command: &Command| if let Op::Mark(_, test) = command.op { test } else { None };
        let global = self.predicates.iter().filter_map(|predicate| predicate.test);
        global.chain(self.commands().filter_map(marked))
    }

    /// For each procedure, whether any run could call it.
    pub(super) fn reached(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.procedures.len()];
        let mut pending = vec![self.start];
        pending.extend(self.traps.iter().map(|&(_, handler)| handler));
        pending.extend(self.predicates.iter().filter_map(|predicate| predicate.test));
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_reached[id.index()], true) {
                pending.extend(self[id].code.ops().flat_map(|op| self.callees(op)));
            }
        }
        is_reached
    }
}

/// Marks the nodes that can reach one of `pending`, given the sources of each node's edges.
pub(crate) fn reaching(sources: &[Vec<usize>], mut pending: Vec<usize>) -> Vec<bool> {
    let mut is_marked = vec![false; sources.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_marked[node], true) {
            pending.extend(&sources[node]);
        }
    }
    is_marked
}
