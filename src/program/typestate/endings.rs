//! How a call of each procedure may end, and from which roots of the call graph it may be called.

use super::{Action, Point, PointsTo};
use crate::program::bir::ProcId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ending {
    pub returns: bool,
    pub throws: bool,
    pub exits: bool,
}

/// From where a procedure may be called, besides from the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    /// From nowhere else.
    Start,
    Initialiser(ProcId),
    /// At any time, and in any thread.
    Any,
}

pub(super) struct Endings {
    of: Vec<Ending>,
    root: Vec<Root>,
    /// Whether the program may exit at a time that is not known.
    pub exits_asynchronously: bool,
}

impl Endings {
    pub fn new(points_to: &PointsTo) -> Self {
        let size = points_to.outline.procedures.len();
        let (of, root) = (vec![Ending::default(); size], vec![Root::Start; size]);
        let mut all = Self { of, root, exits_asynchronously: false };
        let mut pending: indexmap::IndexSet<_> = points_to.reached().collect();
        while let Some(id) = pending.pop() {
            let ending = all.walk(points_to, id);
            if std::mem::replace(&mut all.of[id.index()], ending) != ending {
                pending.extend(points_to.callers(id).map(|call| call.id));
            }
        }
        let callbacks = points_to.callbacks.iter().map(|&id| (id, Root::Any));
        let initialisers = points_to.initialisers.iter().map(|&id| (id, Root::Initialiser(id)));
        let mut pending: Vec<_> = callbacks.chain(initialisers).collect();
        all.exits_asynchronously = pending.iter().any(|&(id, _)| all.of(id).exits);
        while let Some((id, from)) = pending.pop() {
            let known = all.root(id);
            let joined = if known == Root::Start || known == from { from } else { Root::Any };
            if std::mem::replace(&mut all.root[id.index()], joined) != joined {
                let callees = points_to.calls.callees(id.index()).iter();
                pending.extend(callees.map(|&callee| (ProcId::at(callee), joined)));
            }
        }
        all
    }

    pub fn of(&self, id: ProcId) -> Ending {
        self.of[id.index()]
    }

    pub fn root(&self, id: ProcId) -> Root {
        self.root[id.index()]
    }

    /// By what is known so far of those that it calls.
    fn walk(&self, points_to: &PointsTo, id: ProcId) -> Ending {
        let nodes = &points_to.outline.procedure(id).nodes;
        let (mut ending, mut is_seen, mut pending) =
            (Ending::default(), vec![false; nodes.len()], vec![0]);
        while let Some(at) = pending.pop() {
            if std::mem::replace(&mut is_seen[at as usize], true) {
                continue;
            }
            let (node, point) = (&nodes[at as usize], Point { id, at });
            let (mut goes_on, mut throws) = (true, node.traps);
            match node.action {
                Action::Return(_) => ending.returns = true,
                Action::Throw(_) => throws = true,
                Action::Exit => ending.exits = true,
                Action::Call(_) => {
                    let callees = || points_to.callees(point).iter().map(|&callee| self.of(callee));
                    let is_library = points_to.may_run_library(point);
                    goes_on = is_library || callees().any(|callee| callee.returns);
                    throws |= is_library || callees().any(|callee| callee.throws);
                    ending.exits |= callees().any(|callee| callee.exits);
                }
                _ => {}
            }
            pending.extend(node.next.iter().filter(|_| goes_on));
            pending.extend(node.handlers.iter().filter(|_| throws).map(|catch| catch.target));
            ending.throws |= throws && node.may_unwind;
        }
        ending
    }
}
