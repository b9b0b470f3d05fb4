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

struct Lift<'a, 'p> {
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

pub(super) fn lift(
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
        let mut lift =
            Lift { confirmer, whole, inputs, numbers, goals, stretches, first_open: 0, steps: 0 };
        lift.follow(&path.stem, path)?;
        if path.cycle.is_empty()
            && let found @ Some(_) = confirm(&lift.stretches, &[])
        {
            return found;
        }
        // Without fairness a loop may neglect the others.
        let runs_others = options.is_fair || path.cycle.is_empty();
        runs_others.then(|| lift.approach(path));
        if !matches!(property, Property::Temporal(_))
            && let found @ Some(_) = confirm(&lift.stretches, &[])
        {
            return found;
        }
        let mut seen = FxHashMap::default();
        for _ in 0..MOST_LAPS {
            lift.first_open = lift.stretches.len();
            if let Some(first) = seen.insert(lift.whole.fingerprint()?, lift.first_open) {
                return confirm(&lift.stretches[..first], &lift.stretches[first..]);
            }
            lift.follow(&path.cycle, path)?;
            let is_free = |lift: &Lift, own| lift.goal(own).is_none();
            runs_others.then(|| lift.run_others(is_free));
            if (0..lift.whole.threads()).all(|own| lift.whole.position(own).is_none()) {
                return confirm(&lift.stretches, &[]);
            }
        }
        None
    })
}

fn is_rest(position: Position) -> bool {
    position.at == crate::program::reduce::REST_OF_CALL as usize
}

impl Lift<'_, '_> {
    /// Where a thread of the whole model must stop, until the path takes it on.
    fn goal(&self, thread: usize) -> Option<Position> {
        let number = self.numbers.iter().find(|own| *own.1 == thread)?.0;
        let goal = *self.goals.get(number)?.front()?;
        if is_rest(goal) { self.whole.position(thread) } else { Some(goal) }
    }

    fn step(&mut self, thread: usize, choices: &[i64]) -> Option<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) && self.confirmer.control.go_on().is_err() {
            self.steps = MOST_STEPS;
        }
        let step = (self.steps < MOST_STEPS).then(|| self.whole.step(thread, true, choices))??;
        match self.stretches[self.first_open..].last_mut().filter(|own| own.thread == thread) {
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
            (self.whole.position(thread).is_some() && self.run_others(|_, own| own != thread))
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
        (path.horizons.iter().enumerate()).for_each(|(at, &own)| {
            self.goals.entry(at).or_default().extend(own.filter(|&own| !is_rest(own)))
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
                    let value = |own: &Pick| match *own {
                        Pick::Value(own) => Some(own),
                        Pick::Thread(own) => self.numbers.get(&own).map(|&own| own as i64),
                        Pick::Input(at) => self.inputs.get(at).copied(),
                    };
                    let choices = picks.iter().map(value).collect::<Option<Vec<_>>>()?;
                    self.bring(thread, Some(*position))?;
                    self.insist(thread, &choices)?;
                    self.goals.get_mut(number)?.pop_front();
                    self.numbers.extend(started.map(|own| (own, self.whole.threads() - 1)));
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
        let is_mark = |own: &Position| {
            matches!(self.confirmer.whole[own.id].code.commands[own.at].op, Op::Mark(..))
        };
        for (number, horizon) in path.horizons.iter().enumerate() {
            let is_still =
                path.cycle.iter().all(|own| own.0 != number || !matches!(own.1, Action::Step(..)));
            if let (Some(&thread), Some(goal)) = (
                self.numbers.get(&number),
                horizon.filter(|own| is_still && !is_rest(*own) && !is_mark(own)),
            ) {
                self.bring(thread, Some(goal));
            }
        }
    }
}
