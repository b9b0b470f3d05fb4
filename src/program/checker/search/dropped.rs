//! Whether `assume` has left any run. A proof about no runs would prove nothing.

use super::breadth_first::Search;

impl Search<'_, '_> {
    /// Looks for a cycle on which no thread is bound to drop the run. Ends are noted as they are
    /// met.
    pub(super) fn note_endless_run(&mut self) {
        if self.results.has_run || !self.program.drops_runs {
            return;
        }
        let viable = self.graph.greatest_fixpoint(0, |state, removed| {
            !self.graph.must_drop[state as usize]
                && !self.spins.forced.contains_key(&self.visited.roots()[state as usize])
                && self.graph.successors(state).iter().any(|&next| !removed.contains(next))
        });
        self.results.has_run = !viable.is_empty();
    }
}
