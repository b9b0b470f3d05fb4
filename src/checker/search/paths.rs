//! Finds again the turns that lead to a state, since the search keeps only each state's parent.

use super::breadth::{Going, Search, stop};
use super::explorer::{Event, Explorer};
use super::ledger::{Finding, Ledger};
use crate::checker::machine::Pace;
use crate::checker::program::Program;
use crate::checker::states::Root;
use crate::checker::temporal::Hop;
use crate::checker::witness::Move;
use crate::checker::{Obstacle, Property};

/// For each thread of the current state, which it is in the order of starting.
pub(super) struct Numbering {
    numbers: Vec<usize>,
    started: usize,
}

impl Numbering {
    pub fn new() -> Self {
        Self { numbers: vec![0], started: 1 }
    }

    /// Moves from the current state, which may start threads and choose among them.
    pub fn last_moves(&self, moves: Vec<Move>, program: &Program) -> Vec<Move> {
        let new = self.started..self.started + program.options.limits.threads.min(1 << 16);
        let numbers: Vec<_> = self.numbers.iter().copied().chain(new).collect();
        moves.into_iter().map(|own| own.renumbered(&numbers)).collect()
    }
}

impl Search<'_> {
    /// The first turn from a state whose successor, by its position and its root, `is_wanted`.
    fn turn(
        &mut self,
        from: Root,
        is_wanted: impl Fn(u32, Root) -> bool,
        numbering: &mut Numbering,
        ledger: &mut Ledger,
    ) -> Going<Move> {
        let successor = |explorer: &Explorer, event| match event {
            Event::Successor(root, thread) => {
                let threads = &explorer.machine.threads;
                let remaining = 0..threads.iter().filter(|own| own.remains()).count();
                let origins: Vec<_> = remaining.map(|at| explorer.codec.origin(at)).collect();
                Some((root, Move::last(&explorer.machine, thread), threads.len(), origins))
            }
            _ => None,
        };
        let mut all = (0..).zip(self.expand(from, ledger, successor)?);
        let Some((_, (_, own, threads, origins))) = all.find(|(at, own)| is_wanted(*at, own.0))
        else {
            return stop(ledger, Obstacle::Unconfirmed);
        };
        let Numbering { numbers, started } = numbering;
        let new = threads - numbers.len();
        numbers.extend(*started..*started + new);
        *started += new;
        let own = own.renumbered(numbers);
        *numbers = origins.into_iter().map(|origin| numbers[origin]).collect();
        Going::Continue(own)
    }

    pub(super) fn follow(
        &mut self,
        hops: &[Hop],
        numbering: &mut Numbering,
        ledger: &mut Ledger,
    ) -> Going<Vec<Move>> {
        let mut moves = Vec::new();
        for hop in hops {
            let from = self.visited.roots()[hop.state as usize];
            moves.push(self.turn(from, |at, _| at == hop.successor, numbering, ledger)?);
        }
        Going::Continue(moves)
    }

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
        let (mut numbering, mut moves) = (Numbering::new(), Vec::new());
        for pair in path.windows(2).rev() {
            moves.push(self.turn(pair[1], |_, root| root == pair[0], &mut numbering, ledger)?);
        }
        let violates = |explorer: &Explorer, event| match event {
            Event::Violation(own, last) if own == property => Some(last),
            Event::Cycle(own) if cycle == Some(&own) => Some(explorer.approaches(&own)),
            _ => None,
        };
        let Some(last) = self.expand(path[0], ledger, violates)?.into_iter().next() else {
            return stop(ledger, Obstacle::Unconfirmed);
        };
        let mut approaches = numbering.last_moves(last, self.program);
        if let Property::Declared(_) = property {
            moves.append(&mut approaches);
        }
        let (levels, laps) = (self.explorers[0].machine.levels.clone(), Default::default());
        Going::Continue(Finding { property, moves, approaches, laps, levels, pace: Pace::Coarse })
    }
}
