//! How large a program is when some procedures have a copy for each call. Nothing is copied.

use super::Analyser;
use crate::program::bir::ProcId;

/// A count that does not fit is the largest that does.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(crate) struct Locations {
    pub procedures: u128,
    pub statements: u128,
}

impl Analyser<'_> {
    /// Procedures that call each other are copied together.
    pub fn locations(&self, is_sensitive: impl Fn(ProcId) -> bool) -> Locations {
        let (points_to, start) = (&self.points_to, self.outline.start);
        let calls = points_to.call_graph(&is_sensitive);
        let is_root = |id: ProcId| {
            id == start || points_to.callbacks.contains(&id) || points_to.initialisers.contains(&id)
        };
        let mut copies = vec![0_u128; self.outline.procedures.len()];
        // Callers come first, and those in the same group have no copies yet.
        for group in calls.components().into_iter().rev() {
            let has_root = group.iter().any(|&member| is_root(ProcId::at(member)));
            let callers = group.iter().flat_map(|&member| calls.callers(member));
            let called = callers.map(|caller| copies[caller.instance]);
            let count = match is_sensitive(ProcId::at(group[0])) {
                true => called.fold(has_root.into(), u128::saturating_add),
                false => 1,
            };
            group.into_iter().for_each(|member| copies[member] = count);
        }
        let mut total = Locations::default();
        for id in points_to.reached().filter(|&id| id != start) {
            let (count, size) = (copies[id.index()], self.outline.procedure(id).statements as u128);
            total.procedures = total.procedures.saturating_add(count);
            total.statements = total.statements.saturating_add(count.saturating_mul(size));
        }
        total
    }
}
