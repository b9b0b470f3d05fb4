//! Finds again the turns that lead to a state, since the search keeps only each state's parent.

use super::breadth::{Going, Search, stop};
use super::explorer::{Event, Explorer};
use super::ledger::{Finding, Ledger};
use crate::checker::machine::Pace;
use crate::checker::witness::Move;
use crate::checker::{Obstacle, Property};

impl Search<'_> {
    /// The violation in a state, or the deadlock of these threads there.
    pub(super) fn finding(
        &mut self,
        state: usize,
        property: Property,
        cycle: Option<&[usize]>,
        ledger: &mut Ledger,
    ) -> Going<Finding> {
        let path: Vec<_> =
            self.visited.ancestry(state).map(|at| self.visited.roots()[at]).collect();
        // For each thread of the current state, which it is in the order of starting.
        let (mut numbers, mut started, mut moves) = (vec![0], 1, Vec::new());
        for pair in path.windows(2).rev() {
            let leads_on = |explorer: &Explorer, event| match event {
                Event::Successor(root, thread) if root == pair[0] => {
                    let threads = &explorer.machine.threads;
                    let remaining = 0..threads.iter().filter(|own| own.remains()).count();
                    let origins: Vec<_> = remaining.map(|at| explorer.codec.origin(at)).collect();
                    Some((Move::last(&explorer.machine, thread), threads.len(), origins))
                }
                _ => None,
            };
            let found = self.expand(pair[1], ledger, leads_on)?.into_iter().next();
            let Some((own, threads, origins)) = found else {
                return stop(ledger, Obstacle::Unconfirmed);
            };
            let new = threads - numbers.len();
            numbers.extend(started..started + new);
            started += new;
            moves.push(own.renumbered(&numbers));
            numbers = origins.into_iter().map(|origin| numbers[origin]).collect();
        }
        let violates = |explorer: &Explorer, event| match event {
            Event::Violation(own, last) if own == property => Some(last),
            Event::Cycle(own) if cycle == Some(&own) => Some(explorer.approaches(&own)),
            _ => None,
        };
        let Some(last) = self.expand(path[0], ledger, violates)?.into_iter().next() else {
            return stop(ledger, Obstacle::Unconfirmed);
        };
        // The last turn may start threads, and choose among them.
        numbers.extend(started..started + self.program.options.limits.threads.min(1 << 16));
        let mut approaches: Vec<_> = last.into_iter().map(|own| own.renumbered(&numbers)).collect();
        if let Property::Declared(_) = property {
            moves.append(&mut approaches);
        }
        let levels = self.explorers[0].machine.levels.clone();
        Going::Continue(Finding { property, moves, approaches, levels, pace: Pace::Coarse })
    }
}
