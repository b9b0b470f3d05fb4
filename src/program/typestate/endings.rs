//! How a call of each procedure may end, and when it may run.

use super::outline::{Action, Point};
use super::pointers::Pointers;
use crate::program::bir::ProcId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ending {
    pub returns: bool,
    pub throws: bool,
    pub exits: bool,
}

/// From where a procedure may be called, besides from the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aside {
    Nowhere,
    Initialiser(ProcId),
    /// At any time, and in any thread.
    Anywhere,
}

pub(super) struct Endings {
    of: Vec<Ending>,
    aside: Vec<Aside>,
    /// Whether the program may exit at a time that is not known.
    pub exits_aside: bool,
}

impl Endings {
    pub fn new(pointers: &Pointers) -> Self {
        let size = pointers.callers.len();
        let (of, aside) = (vec![Ending::default(); size], vec![Aside::Nowhere; size]);
        let mut all = Self { of, aside, exits_aside: false };
        let mut pending: indexmap::IndexSet<_> = pointers.reached().collect();
        while let Some(id) = pending.pop() {
            let ending = all.walk(pointers, id);
            if std::mem::replace(&mut all.of[id.index()], ending) != ending {
                pending.extend(pointers.callers[id.index()].iter().map(|call| call.id));
            }
        }
        let callbacks = pointers.callbacks.iter().map(|&id| (id, Aside::Anywhere));
        let initialisers = pointers.initialisers.iter().map(|&id| (id, Aside::Initialiser(id)));
        let mut pending: Vec<_> = callbacks.chain(initialisers).collect();
        all.exits_aside = pending.iter().any(|&(id, _)| all.of(id).exits);
        while let Some((id, from)) = pending.pop() {
            let known = all.aside(id);
            let joined =
                if known == Aside::Nowhere || known == from { from } else { Aside::Anywhere };
            if std::mem::replace(&mut all.aside[id.index()], joined) != joined {
                let callees = pointers.outline.points(id).flat_map(|point| pointers.callees(point));
                pending.extend(callees.map(|&callee| (callee, joined)));
            }
        }
        all
    }

    pub fn of(&self, id: ProcId) -> Ending {
        self.of[id.index()]
    }

    pub fn aside(&self, id: ProcId) -> Aside {
        self.aside[id.index()]
    }

    /// By what is known so far of those that it calls.
    fn walk(&self, pointers: &Pointers, id: ProcId) -> Ending {
        let nodes = &pointers.outline.procedure(id).nodes;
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
                    let callees = || pointers.callees(point).iter().map(|&callee| self.of(callee));
                    let is_librarys = pointers.may_run_library(point) || callees().len() == 0;
                    goes_on = is_librarys || callees().any(|callee| callee.returns);
                    throws |= is_librarys || callees().any(|callee| callee.throws);
                    ending.exits |= callees().any(|callee| callee.exits);
                }
                _ => {}
            }
            pending.extend(node.next.iter().filter(|_| goes_on));
            pending.extend(node.handlers.iter().filter(|_| throws).map(|&(_, target)| target));
            ending.throws |= throws && node.may_unwind;
        }
        ending
    }
}
