//! Makes a violating run easier to read: fewer threads, fewer transactions and fewer switches.

use std::ops::Range;

use super::explorer::WORK_OF_A_TRANSACTION;
use super::races::next_accesses_meet;
use super::results::Finding;
use crate::program::checker::machine::{Choices, End, Machine, PendingAccess, RunMode};
use crate::program::checker::observer::History;
use crate::program::checker::{Move, Property, Waits};

/// A fraction of a second.
const MOST_WORK: u64 = 30_000_000;
const MOST_FURTHER_TRANSACTIONS: usize = 32;

/// A run that shows the violation.
#[derive(Default)]
struct Attempt {
    moves: Vec<Move>,
    approaches: Vec<Move>,
}

impl From<Vec<Move>> for Attempt {
    fn from(moves: Vec<Move>) -> Self {
        Self { moves, approaches: Vec::new() }
    }
}

struct Shortener<'s, 'p> {
    machine: &'s mut Machine<'p>,
    found: &'s Finding,
    best: Attempt,
    work: u64,
}

/// The machine must have the finding's mode and levels.
pub(super) fn shorten(machine: &mut Machine, found: &Finding) -> Option<Finding> {
    let mut shortener = Shortener { machine, found, best: Attempt::default(), work: 0 };
    shortener.best = shortener.attempt(&found.moves)?;
    // A loop needs the state in which it begins, so the transactions before it can only change
    // places.
    let may_drop = found.laps[0].is_empty();
    while shortener.work < MOST_WORK
        && ((may_drop && shortener.drop_tails() | shortener.drop_runs()) | shortener.join_runs())
    {
    }
    let Attempt { moves, approaches } = shortener.best;
    Some(Finding { moves, approaches, ..found.clone() })
}

/// The stretches of one thread's transactions, by their first positions and their ends.
fn runs(moves: &[Move]) -> Vec<Range<usize>> {
    let mut start = 0;
    let next = |run: &[Move]| {
        start += run.len();
        start - run.len()..start
    };
    moves.chunk_by(|a, b| a.thread == b.thread).map(next).collect()
}

/// Gives a thread a transaction with the choices of a move, if it can have one.
fn take(machine: &mut Machine, step: &Move, work: &mut u64) -> Option<End> {
    machine.is_alive(step.thread).then_some(())?;
    machine.choices = Choices::given(step.values());
    let end = machine.run_transaction(step.thread);
    *work += WORK_OF_A_TRANSACTION + machine.transaction.work();
    if !end.has_moved() {
        machine.undo();
    }
    end.has_moved().then_some(end)
}

impl Shortener<'_, '_> {
    /// Gives these threads their transactions, as far as they can take them, until the violation
    /// shows.
    fn attempt(&mut self, moves: &[Move]) -> Option<Attempt> {
        if self.machine.program.observer.is_some() {
            return self.attempt_temporal(moves);
        }
        let (machine, property, mut made) =
            (&mut *self.machine, self.found.goal.property, Vec::new());
        machine.reset();
        self.work += machine.heap.size() as u64 / 32;
        for step in moves {
            let Some(end) = take(machine, step, &mut self.work) else { continue };
            made.push(Move::last(machine, step.thread));
            let is_race = || {
                machine.mode == RunMode::EachAccess
                    && next_accesses_meet(machine, step.thread, PendingAccess::races_with)
                        == Some(self.found.goal.class)
            };
            match (property, end) {
                (Property::Declared(wanted), End::Failed(failed)) if wanted == failed => {}
                (Property::Race, End::Paused) if is_race() => {}
                _ => continue,
            }
            return Some(made.into());
        }
        (property == Property::Deadlock).then_some(())?;
        let approaches = Waits::survey(machine, &mut self.work).ways_to_deadlock()?;
        Some(Attempt { moves: made, approaches })
    }

    /// The last thread may go on, since it gets less far in a transaction if others are left alive.
    fn attempt_temporal(&mut self, moves: &[Move]) -> Option<Attempt> {
        let (machine, found, mut made) = (&mut *self.machine, self.found, Vec::new());
        let (observer, has_loop) = (machine.program.observer.as_ref()?, !found.laps[0].is_empty());
        machine.reset();
        let mut history = History::new(machine);
        let more = moves.last().filter(|_| !has_loop).map(|last| Move::approach(last.thread, 0));
        for step in moves.iter().chain(more.iter().cycle().take(MOST_FURTHER_TRANSACTIONS)) {
            if take(machine, step, &mut self.work).is_some() {
                made.push(Move::last(machine, step.thread));
                if history.note(machine) && observer.automaton.is_bad_prefix(&history.letters) {
                    return (!has_loop).then_some(made.into());
                }
            }
        }
        let back = history.letters.len().checked_sub(1)?;
        let approaches = if has_loop {
            let steps = |all: &[Move]| all.iter().map(|step| step.steps).sum::<u64>();
            (steps(&made) == steps(&found.moves)).then_some(())?;
            for step in &found.laps[0] {
                take(machine, step, &mut self.work)?;
                history.note(machine);
            }
            found.approaches.clone()
        } else if machine.is_over {
            Vec::new()
        } else {
            let is_halted = Waits::survey(machine, &mut self.work).is_halted();
            is_halted.then(|| Waits::survey(machine, &mut self.work).ways_to_deadlock())??
        };
        (!observer.temporal.formula.holds_on(&history.letters, back))
            .then_some(Attempt { moves: made, approaches })
    }

    fn adopt(&mut self, moves: Vec<Move>) -> bool {
        let switch =
            if self.machine.program.observer.is_some() { MOST_FURTHER_TRANSACTIONS } else { 1 };
        let cost = |moves: &[Move]| (switch * runs(moves).len() + moves.len(), moves.len());
        let found = (self.work < MOST_WORK).then(|| self.attempt(&moves)).flatten();
        let better = found.filter(|attempt| cost(&attempt.moves) < cost(&self.best.moves));
        better.map(|attempt| self.best = attempt).is_some()
    }

    /// Lets each thread, the youngest first, stop as early as it can.
    fn drop_tails(&mut self) -> bool {
        let mut is_shorter = false;
        for thread in (0..=self.best.moves.iter().map(|step| step.thread).max().unwrap_or(0)).rev()
        {
            let transactions =
                |moves: &[Move]| moves.iter().filter(|step| step.thread == thread).count();
            let mut dropped = transactions(&self.best.moves);
            while dropped > 0 && self.work < MOST_WORK {
                let mut left = transactions(&self.best.moves).saturating_sub(dropped) as isize;
                let mut moves = self.best.moves.clone();
                moves.retain(|step| {
                    left -= isize::from(step.thread == thread);
                    step.thread != thread || left >= 0
                });
                match self.adopt(moves) {
                    true => is_shorter = true,
                    false => dropped /= 2,
                }
            }
        }
        is_shorter
    }

    /// Tries a change to each run, from the last to the first.
    fn change_runs(&mut self, change: impl Fn(&[Move], Range<usize>) -> Vec<Vec<Move>>) -> bool {
        let mut is_shorter = false;
        for at in (0..runs(&self.best.moves).len()).rev() {
            if self.work >= MOST_WORK {
                break;
            }
            let changed =
                runs(&self.best.moves).get(at).map(|run| change(&self.best.moves, run.clone()));
            is_shorter |= changed.into_iter().flatten().any(|moves| self.adopt(moves));
        }
        is_shorter
    }

    fn drop_runs(&mut self) -> bool {
        self.change_runs(|moves, run| {
            let ends = [run.start, run.start + run.len() / 2].into_iter();
            ends.map(|end| [&moves[..end], &moves[run.end..]].concat()).collect()
        })
    }

    /// Moves a run back to its thread's last one, or on to its next.
    fn join_runs(&mut self) -> bool {
        self.change_runs(|moves, run| {
            let is_same = |step: &Move| step.thread == moves[run.start].thread;
            let back = moves[..run.start].iter().rposition(is_same).map(|last| {
                let mut moved = moves.to_vec();
                moved[last + 1..run.end].rotate_right(run.len());
                moved
            });
            let on = moves[run.end..].iter().position(is_same).map(|gap| {
                let mut moved = moves.to_vec();
                moved[run.start..run.end + gap].rotate_left(run.len());
                moved
            });
            back.into_iter().chain(on).collect()
        })
    }
}
