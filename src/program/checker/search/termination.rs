//! Decides `termination`: whether the graph of states has a cycle that a fair run can go round.
//!
//! Most programs that end have no cycle at all, which needs no account of fairness and survives
//! symmetry reduction. So the first cycle only asks for a search that keeps that account.

use super::breadth_first::{Ending, Going, Search};
use super::paths::Numbering;
use super::spins::spinning_reason;
use crate::program::checker::temporal::{Hop, Product, Recurrence};
use crate::program::checker::{Obstacle, Property};

impl Search<'_, '_> {
    /// `is_complete` says that every state has been expanded.
    pub(super) fn judge_termination(&mut self, is_complete: bool) -> Going {
        if !self.results.is_open(Property::Termination) || self.restart_at.is_some() {
            return Going::Continue(());
        }
        if !self.program.judges_loops {
            return if self.graph.has_cycle() {
                self.stop(Obstacle::Loops)
            } else {
                Going::Continue(())
            };
        }
        if let Some((first, cycle)) = self.fair_cycle(Recurrence::Possible)? {
            let mut numbering = Numbering::new();
            let stem = self.path_to(first as usize, &mut numbering)?;
            let finding = self.lasso(Property::Termination, stem, &cycle, numbering)?;
            self.results.record(finding);
            if self.results.is_done() {
                return Going::Break(Ending::Cut);
            }
        } else if is_complete && self.fair_cycle(Recurrence::Doubtful)?.is_some() {
            self.results.may_not_end = Some(spinning_reason());
        }
        Going::Continue(())
    }

    fn fair_cycle(&mut self, least: Recurrence) -> Going<Option<(u32, Vec<Hop>)>> {
        let graph = self.graph.recurring(&self.spins.edges, least);
        match Product::fair_cycle_of(&graph, &self.store, self.results.control) {
            Ok(found) => Going::Continue(found),
            Err(obstacle) => self.stop(obstacle),
        }
    }
}
