//! Finds the path to a state again, since the search keeps only each state's parent.

use super::breadth_first::{Going, Search};
use super::explorer::{Event, Explorer};
use super::results::{Finding, Goal};
use crate::program::checker::temporal::Hop;
use crate::program::checker::{Move, Obstacle, Program, Property, Root, UnknownReason, Witness};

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
        moves.into_iter().map(|step| step.renumbered(&numbers)).collect()
    }
}

struct Successor {
    root: Root,
    step: Move,
    /// How many threads the machine had, and the position there of each that is stored.
    threads: usize,
    origins: Vec<usize>,
}

impl Search<'_, '_> {
    /// The first transaction from a state whose successor, by its position and its root,
    /// `is_wanted`.
    fn transaction(
        &mut self,
        from: Root,
        is_wanted: impl Fn(u32, Root) -> bool,
        numbering: &mut Numbering,
    ) -> Going<Move> {
        let successor = |explorer: &Explorer, event| match event {
            Event::Successor(root, thread) => {
                let threads = &explorer.machine.threads;
                let remaining = 0..threads.iter().filter(|thread| thread.remains()).count();
                let origins: Vec<_> = remaining.map(|at| explorer.codec.origin(at)).collect();
                let step = Move::last(&explorer.machine, thread);
                Some(Successor { root, step, threads: threads.len(), origins })
            }
            _ => None,
        };
        let mut all = (0..).zip(self.expand(from, successor)?);
        let wanted = all.find(|(at, successor)| is_wanted(*at, successor.root));
        let Some((_, Successor { step, threads, origins, .. })) = wanted else {
            return self.stop(Obstacle::Unconfirmed);
        };
        let Numbering { numbers, started } = numbering;
        let new = threads - numbers.len();
        numbers.extend(*started..*started + new);
        *started += new;
        let renumbered = step.renumbered(numbers);
        *numbers = origins.into_iter().map(|origin| numbers[origin]).collect();
        Going::Continue(renumbered)
    }

    pub fn follow(&mut self, hops: &[Hop], numbering: &mut Numbering) -> Going<Vec<Move>> {
        let mut moves = Vec::new();
        for hop in hops {
            let from = self.visited.roots()[hop.state as usize];
            moves.push(self.transaction(from, |at, _| at == hop.successor, numbering)?);
        }
        Going::Continue(moves)
    }

    pub fn path_to(&mut self, state: usize, numbering: &mut Numbering) -> Going<Vec<Move>> {
        let path: Vec<_> =
            self.visited.ancestry(state).map(|at| self.visited.roots()[at]).collect();
        let mut moves = Vec::new();
        for pair in path.windows(2).rev() {
            moves.push(self.transaction(pair[1], |_, root| root == pair[0], numbering)?);
        }
        Going::Continue(moves)
    }

    /// The run that meets a reason from a state.
    pub fn run_to_gap(&mut self, state: usize, reason: &UnknownReason) -> Going<Witness> {
        let mut numbering = Numbering::new();
        let moves = self.path_to(state, &mut numbering)?;
        let meets = |_: &Explorer, event| match event {
            Event::UnknownReason(met, last) if met.text == reason.text => Some(last),
            _ => None,
        };
        let mut last = self.expand(self.visited.roots()[state], meets)?;
        last.truncate(1);
        let last = numbering.last_moves(last, self.program);
        let start = &self.explorers[0].machine.start;
        Going::Continue(Witness::run_to_gap(start, &[moves, last].concat()))
    }

    /// The violation in a state, or the deadlock of these threads there.
    pub fn finding(&mut self, state: usize, goal: Goal, cycle: Option<&[usize]>) -> Going<Finding> {
        let (mut numbering, root) = (Numbering::new(), self.visited.roots()[state]);
        let mut moves = self.path_to(state, &mut numbering)?;
        let violates = |explorer: &Explorer, event| match event {
            Event::Violation(met, last) if met == goal => Some(last),
            Event::Cycle(threads) if cycle == Some(&threads) => {
                Some(explorer.waits.approaches(&threads))
            }
            _ => None,
        };
        let Some(last) = self.expand(root, violates)?.into_iter().next() else {
            return self.stop(Obstacle::Unconfirmed);
        };
        let mut approaches = numbering.last_moves(last, self.program);
        if let Property::Declared(_) = goal.property {
            moves.append(&mut approaches);
        }
        let finding = Finding::new(goal, moves, &self.explorers[0].machine);
        Going::Continue(Finding { approaches, ..finding })
    }
}
