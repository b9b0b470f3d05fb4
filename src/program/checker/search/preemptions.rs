//! Iterative context bounding (Musuvathi and Qadeer, PLDI 2007), for a program that is too large to
//! prove. It searches every run without a preemption, then every run with one, and so on.
//!
//! Each state says which thread has moved last. A successor by another thread is put off, unless
//! that one is blocked or has ended.

use super::breadth_first::{Ending, Going, Search};
use crate::program::checker::states::{Root, Visited};

/// The states that take one more preemption than the current bound.
#[derive(Default)]
pub(super) struct Deferred {
    bound: u32,
    /// Each with its parent among the search's own states.
    states: Visited,
}

impl Deferred {
    pub fn add(&mut self, root: Root, parent: usize) {
        self.states.insert(root, parent);
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes()
    }
}

impl Search<'_, '_> {
    /// Notes that every run within the bound has been searched, and raises it.
    pub(super) fn allow_another_preemption(&mut self) -> Going<bool> {
        if self.restart_at.is_some() {
            return Going::Break(Ending::Restart);
        }
        // This search does not let time pass where threads spin, and so could lack runs.
        if !self.results.is_clean() || self.program.watches_time && self.graph.has_cycle() {
            return Going::Break(Ending::Cut);
        }
        let safe = &mut self.results.statistics.safe_preemptions;
        *safe = (*safe).max(Some(self.deferred.bound));
        self.deferred.bound += 1;
        let states = std::mem::take(&mut self.deferred.states);
        for (at, &root) in states.roots().iter().enumerate() {
            self.visited.insert(root, states.parent(at));
        }
        match self.next < self.visited.roots().len() {
            true => Going::Continue(true),
            false => Going::Break(Ending::Cut),
        }
    }
}
