//! Whether `assume` has left any run. A proof about no runs would prove nothing.

use super::breadth_first::Search;
use super::results::Results;

impl Search<'_> {
    /// Looks for a cycle on which no thread is bound to drop the run. Ends are noted as they are
    /// met.
    pub(super) fn note_endless_run(&self, results: &mut Results) {
        if results.has_run || !self.program.drops_runs {
            return;
        }
        let mut is_viable =
            Vec::from_iter(self.spins.timings.iter().map(|timing| !timing.is_doomed));
        let mut viable =
            Vec::from_iter((0..is_viable.len()).rev().filter(|&state| is_viable[state]));
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, viable.len()) > viable.len() {
            viable.retain(|&state| {
                let goes_on = |&next: &u32| is_viable.get(next as usize) != Some(&false);
                let is_spin = self.spins.forced.contains_key(&self.visited.roots()[state]);
                is_viable[state] =
                    !is_spin && self.graph.successors(state as u32).iter().any(goes_on);
                is_viable[state]
            });
        }
        results.has_run = !viable.is_empty();
    }
}
