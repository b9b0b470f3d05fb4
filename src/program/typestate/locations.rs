//! How large a program is when some procedures have a copy for each call. Nothing is copied.

use petgraph::graph::{DiGraph, NodeIndex};

use super::Analyser;
use crate::program::bir::ProcId;

/// A count that does not fit is the largest that does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Locations {
    pub procedures: u128,
    pub statements: u128,
}

impl Analyser<'_> {
    /// Procedures that call each other are copied together.
    pub fn locations(&self, is_sensitive: impl Fn(ProcId) -> bool) -> Locations {
        let (points_to, mut calls) = (&self.points_to, DiGraph::<(), ()>::new());
        let callers = |id: ProcId| points_to.callers[id.index()].iter().map(|call| call.id);
        points_to.callers.iter().for_each(|_| _ = calls.add_node(()));
        for id in points_to.reached().filter(|&id| is_sensitive(id)) {
            calls.extend_with_edges(callers(id).map(|caller| (id.0, caller.0)));
        }
        let mut copies = vec![0_u128; points_to.callers.len()];
        let is_root = |id: &ProcId| {
            *id == self.outline.start
                || points_to.callbacks.contains(id)
                || points_to.initialisers.contains(id)
        };
        // Callers come first, and those in the same group have no copies yet.
        for group in petgraph::algo::kosaraju_scc(&calls) {
            let group: Vec<_> = group.into_iter().map(NodeIndex::index).map(ProcId::at).collect();
            let called =
                group.iter().flat_map(|&id| callers(id)).map(|caller| copies[caller.index()]);
            let count = match is_sensitive(group[0]) {
                true => called.fold(group.iter().any(is_root).into(), u128::saturating_add),
                false => 1,
            };
            group.iter().for_each(|id| copies[id.index()] = count);
        }
        let mut all = Locations::default();
        for id in points_to.reached().filter(|&id| id != self.outline.start) {
            let (count, size) = (copies[id.index()], self.outline.procedure(id).statements as u128);
            all.procedures = all.procedures.saturating_add(count);
            all.statements = all.statements.saturating_add(count.saturating_mul(size));
        }
        all
    }
}
