//! Runs the whole model along a path, to get a counterexample that the checker confirms.
//!
//! What was sliced away runs between the path's steps, as late as it can. The path's cycle is
//! repeated until the whole model's state repeats too.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Confirmer;
use super::path::{Action, Event, Path, Pick};
use crate::program::bir::{Builtin, Op};
use crate::program::checker::{
    Counterexample, Options, Position, Property, Replayer, Stepper, Stretch, Witness,
};
use crate::program::reduce::REST_OF_CALL;

const MOST_STEPS: u64 = 1 << 23;
const MOST_LAPS: usize = 1 << 12;
/// How long a thread runs at a time, where the path leaves that open.
const TIME_SLICE: usize = 256;

struct Replay<'a, 'p> {
    confirmer: &'a Confirmer<'a>,
    whole: &'a mut Stepper<'p>,
    inputs: &'a [i64],
    /// For each thread of the path: its number here, and the commands that the path has yet to give
    /// it.
    numbers: FxHashMap<usize, usize>,
    goals: FxHashMap<usize, VecDeque<Position>>,
    stretches: Vec<Stretch>,
    /// The first stretch of the current lap. A step is never merged into an earlier one.
    lap_start: usize,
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
        let witness = Witness { stretches: stretches.to_vec(), cycle: cycle.to_vec() };
        replayer.confirm(property, &witness, false)
    };
    Stepper::with(confirmer.whole, options, false, |whole| {
        let (numbers, (goals, stretches)) = (FxHashMap::from_iter([(0, 0)]), Default::default());
        let mut replay =
            Replay { confirmer, whole, inputs, numbers, goals, stretches, lap_start: 0, steps: 0 };
        replay.follow(&path.stem, path)?;
        if path.cycle.is_empty()
            && let found @ Some(_) = confirm(&replay.stretches, &[])
        {
            return found;
        }
        // Without fairness a loop may neglect the others.
        let runs_others = options.is_fair || path.cycle.is_empty();
        if runs_others {
            replay.approach(path);
        }
        if !matches!(property, Property::Temporal(_) | Property::Termination)
            && let found @ Some(_) = confirm(&replay.stretches, &[])
        {
            return found;
        }
        let mut seen = FxHashMap::default();
        for _ in 0..MOST_LAPS {
            replay.lap_start = replay.stretches.len();
            if let Some(first) = seen.insert(replay.whole.fingerprint()?, replay.lap_start) {
                return confirm(&replay.stretches[..first], &replay.stretches[first..]);
            }
            replay.follow(&path.cycle, path)?;
            if runs_others {
                replay.run_others(|replay, thread| replay.goal(thread).is_none());
            }
            if (0..replay.whole.threads()).all(|thread| replay.whole.position(thread).is_none()) {
                return confirm(&replay.stretches, &[]);
            }
        }
        None
    })
}

fn is_rest_of_call(position: Position) -> bool {
    position.at == REST_OF_CALL as usize
}

impl Replay<'_, '_> {
    /// Where a thread of the whole model must stop, until the path takes it on.
    fn goal(&self, thread: usize) -> Option<Position> {
        let (number, _) = self.numbers.iter().find(|&(_, &here)| here == thread)?;
        let goal = *self.goals.get(number)?.front()?;
        if is_rest_of_call(goal) { self.whole.position(thread) } else { Some(goal) }
    }

    fn step(&mut self, thread: usize, choices: &[i64]) -> Option<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) && self.confirmer.control.go_on().is_err() {
            self.steps = MOST_STEPS;
        }
        let step = (self.steps < MOST_STEPS).then(|| self.whole.step(thread, true, choices))??;
        match self.stretches[self.lap_start..].last_mut().filter(|last| last.thread == thread) {
            Some(last) => {
                last.steps += step.steps;
                last.choices.extend(step.choices);
            }
            None => self.stretches.push(step),
        }
        Some(())
    }

    /// Runs each chosen thread for a time slice, but not past its goal. Says whether any moves.
    fn run_others(&mut self, is_chosen: impl Fn(&Self, usize) -> bool) -> bool {
        let mut has_moved = false;
        for thread in 0..self.whole.threads() {
            let (goal, share) =
                (self.goal(thread), if is_chosen(self, thread) { TIME_SLICE } else { 0 });
            let steps = (0..share).map_while(|_| {
                (self.whole.position(thread) != goal).then(|| self.step(thread, &[]))?
            });
            has_moved |= steps.count() > 0;
        }
        has_moved
    }

    /// Takes a step. While the thread waits for something that was sliced away, the others run.
    fn force_step(&mut self, thread: usize, choices: &[i64]) -> Option<()> {
        while self.step(thread, choices).is_none() {
            (self.whole.position(thread).is_some() && self.run_others(|_, other| other != thread))
                .then_some(())?;
        }
        Some(())
    }

    /// None for a goal is the thread's end.
    fn run_to(&mut self, thread: usize, goal: Option<Position>) -> Option<()> {
        while self.whole.position(thread) != goal {
            self.force_step(thread, &[])?;
        }
        Some(())
    }

    fn follow(&mut self, events: &[Event], path: &Path) -> Option<()> {
        self.goals.clear();
        for event in events.iter().chain(&path.cycle) {
            if let Action::Step { position, .. } = event.action {
                self.goals.entry(event.thread).or_default().push_back(position);
            }
        }
        for (number, next) in path.next_positions.iter().enumerate() {
            let goal = next.filter(|&next| !is_rest_of_call(next));
            self.goals.entry(number).or_default().extend(goal);
        }
        let watches_ends = self.confirmer.reduced.model.uses(Builtin::Ended);
        for Event { thread: number, action } in events {
            let thread = *self.numbers.get(number)?;
            match action {
                &Action::Step { position, .. } if is_rest_of_call(position) => {
                    while self.whole.position(thread)?.depth >= position.depth {
                        self.force_step(thread, &[])?;
                    }
                    self.goals.get_mut(number)?.pop_front();
                }
                Action::Step { position, picks, started } => {
                    let value = |pick: &Pick| match *pick {
                        Pick::Value(value) => Some(value),
                        Pick::Thread(woken) => Some(*self.numbers.get(&woken)? as i64),
                        Pick::Input(at) => self.inputs.get(at).copied(),
                    };
                    let choices = picks.iter().map(value).collect::<Option<Vec<_>>>()?;
                    self.run_to(thread, Some(*position))?;
                    self.force_step(thread, &choices)?;
                    self.goals.get_mut(number)?.pop_front();
                    self.numbers.extend(started.map(|started| (started, self.whole.threads() - 1)));
                }
                Action::Arrive(position) => self.run_to(thread, Some(*position))?,
                Action::End if watches_ends => self.run_to(thread, None)?,
                Action::End => {}
            }
        }
        Some(())
    }

    /// Brings the threads that the path leaves still to where they wait or race.
    fn approach(&mut self, path: &Path) {
        let whole = self.confirmer.whole;
        for (number, &next) in path.next_positions.iter().enumerate() {
            let moves = |event: &Event| {
                event.thread == number && matches!(event.action, Action::Step { .. })
            };
            if let Some(&thread) = self.numbers.get(&number)
                && let Some(goal) = next
                && !path.cycle.iter().any(moves)
                && !is_rest_of_call(goal)
                && !matches!(whole[goal.id].code.commands[goal.at].op, Op::Mark(..))
            {
                self.run_to(thread, Some(goal));
            }
        }
    }
}
