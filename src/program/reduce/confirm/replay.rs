//! Runs the whole model along a path. What was sliced away runs in between, as late as it can.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Confirmer;
use super::path::{Action, Path, Pick};
use crate::program::bir::{Builtin, Op};
use crate::program::checker::{
    Counterexample, Options, Position, Property, Replayer, Stepper, Stretch, Witness,
};

const MOST_STEPS: u64 = 1 << 23;
const MOST_LAPS: usize = 1 << 12;
/// How long a thread runs at a time, where the path leaves that open.
const SHARE: usize = 256;

struct Replay<'a, 'p> {
    confirmer: &'a Confirmer<'a>,
    whole: &'a mut Stepper<'p>,
    inputs: &'a [i64],
    /// For each thread of the path: its number here, and the commands that the path has yet to give it.
    numbers: FxHashMap<usize, usize>,
    goals: FxHashMap<usize, VecDeque<Position>>,
    stretches: Vec<Stretch>,
    /// Those before this one stay as they are.
    first_open: usize,
    steps: u64,
}

pub(super) fn replay(
    confirmer: &Confirmer,
    options: &Options,
    path: &Path,
    inputs: &[i64],
) -> Option<Counterexample> {
    let (replayer, property) =
        (Replayer::new(confirmer.whole, options, Some(confirmer.control)), options.properties[0]);
    let confirm = |stretches: &[Stretch], cycle: &[Stretch]| {
        replayer.confirm(
            property,
            &Witness { stretches: stretches.to_vec(), cycle: cycle.to_vec() },
            false,
        )
    };
    Stepper::with(confirmer.whole, options, false, |whole| {
        let (numbers, (goals, stretches)) = (FxHashMap::from_iter([(0, 0)]), Default::default());
        let mut replay =
            Replay { confirmer, whole, inputs, numbers, goals, stretches, first_open: 0, steps: 0 };
        replay.follow(&path.stem, path)?;
        if path.cycle.is_empty()
            && let found @ Some(_) = confirm(&replay.stretches, &[])
        {
            return found;
        }
        // Without fairness a loop may neglect the others.
        let runs_others = options.is_fair || path.cycle.is_empty();
        runs_others.then(|| replay.approach(path));
        if !matches!(property, Property::Temporal(_))
            && let found @ Some(_) = confirm(&replay.stretches, &[])
        {
            return found;
        }
        let mut seen = FxHashMap::default();
        for _ in 0..MOST_LAPS {
            replay.first_open = replay.stretches.len();
            if let Some(first) = seen.insert(replay.whole.fingerprint()?, replay.first_open) {
                return confirm(&replay.stretches[..first], &replay.stretches[first..]);
            }
            replay.follow(&path.cycle, path)?;
            let is_free = |replay: &Replay, thread| replay.goal(thread).is_none();
            runs_others.then(|| replay.run_others(is_free));
            if (0..replay.whole.threads()).all(|thread| replay.whole.position(thread).is_none()) {
                return confirm(&replay.stretches, &[]);
            }
        }
        None
    })
}

fn is_rest(position: Position) -> bool {
    position.at == crate::program::reduce::REST_OF_CALL as usize
}

impl Replay<'_, '_> {
    /// Where a thread of the whole model must stop, until the path takes it on.
    fn goal(&self, thread: usize) -> Option<Position> {
        let number = self.numbers.iter().find(|&(_, number)| *number == thread)?.0;
        let goal = *self.goals.get(number)?.front()?;
        if is_rest(goal) { self.whole.position(thread) } else { Some(goal) }
    }

    fn step(&mut self, thread: usize, choices: &[i64]) -> Option<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) && self.confirmer.control.go_on().is_err() {
            self.steps = MOST_STEPS;
        }
        let step = (self.steps < MOST_STEPS).then(|| self.whole.step(thread, true, choices))??;
        match self.stretches[self.first_open..].last_mut().filter(|last| last.thread == thread) {
            Some(last) => {
                last.steps += step.steps;
                last.choices.extend(step.choices);
            }
            None => self.stretches.push(step),
        }
        Some(())
    }

    /// Whether any moves.
    fn run_others(&mut self, is_meant: impl Fn(&Self, usize) -> bool) -> bool {
        let mut has_moved = false;
        for thread in 0..self.whole.threads() {
            let (goal, share) = (self.goal(thread), if is_meant(self, thread) { SHARE } else { 0 });
            let steps = (0..share).map_while(|_| {
                (self.whole.position(thread) != goal).then(|| self.step(thread, &[]))?
            });
            has_moved |= steps.count() > 0;
        }
        has_moved
    }

    /// Where a thread has to wait for something that was sliced away, the others catch up.
    fn insist(&mut self, thread: usize, choices: &[i64]) -> Option<()> {
        while self.step(thread, choices).is_none() {
            (self.whole.position(thread).is_some() && self.run_others(|_, other| other != thread))
                .then_some(())?;
        }
        Some(())
    }

    /// None for a goal is the thread's end.
    fn bring(&mut self, thread: usize, goal: Option<Position>) -> Option<()> {
        while self.whole.position(thread) != goal {
            self.insist(thread, &[])?;
        }
        Some(())
    }

    fn follow(&mut self, actions: &[(usize, Action)], path: &Path) -> Option<()> {
        self.goals.clear();
        for (thread, action) in actions.iter().chain(&path.cycle) {
            if let Action::Step(position, ..) = *action {
                self.goals.entry(*thread).or_default().push_back(position);
            }
        }
        (path.next_positions.iter().enumerate()).for_each(|(at, &next_position)| {
            self.goals
                .entry(at)
                .or_default()
                .extend(next_position.filter(|&position| !is_rest(position)))
        });
        let watches_ends = self.confirmer.reduced.model.uses(Builtin::Ended);
        for (number, action) in actions {
            let thread = *self.numbers.get(number)?;
            match action {
                &Action::Step(position, ..) if is_rest(position) => {
                    while self.whole.position(thread)?.depth >= position.depth {
                        self.insist(thread, &[])?;
                    }
                    self.goals.get_mut(number)?.pop_front();
                }
                Action::Step(position, picks, started) => {
                    let value = |pick: &Pick| match *pick {
                        Pick::Value(value) => Some(value),
                        Pick::Thread(woken) => {
                            self.numbers.get(&woken).map(|&thread| thread as i64)
                        }
                        Pick::Input(at) => self.inputs.get(at).copied(),
                    };
                    let choices = picks.iter().map(value).collect::<Option<Vec<_>>>()?;
                    self.bring(thread, Some(*position))?;
                    self.insist(thread, &choices)?;
                    self.goals.get_mut(number)?.pop_front();
                    self.numbers.extend(started.map(|started| (started, self.whole.threads() - 1)));
                }
                Action::Arrive(position) => self.bring(thread, Some(*position))?,
                Action::End if watches_ends => self.bring(thread, None)?,
                Action::End => {}
            }
        }
        Some(())
    }

    /// Brings the threads that the path leaves still to where they wait or race.
    fn approach(&mut self, path: &Path) {
        let is_mark = |position: &Position| {
            matches!(self.confirmer.whole[position.id].code.commands[position.at].op, Op::Mark(..))
        };
        for (number, next_position) in path.next_positions.iter().enumerate() {
            let is_still = path
                .cycle
                .iter()
                .all(|(mover, action)| *mover != number || !matches!(action, Action::Step(..)));
            if let (Some(&thread), Some(goal)) = (
                self.numbers.get(&number),
                next_position
                    .filter(|position| is_still && !is_rest(*position) && !is_mark(position)),
            ) {
                self.bring(thread, Some(goal));
            }
        }
    }
}
