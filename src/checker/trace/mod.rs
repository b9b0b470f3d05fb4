//! Replays a witness with every reduction off, and tells it in the terms of the user's program.

mod ending;
mod narrator;
mod script;
mod values;

use super::machine::{Choices, End, Levels, Machine, Pace};
use super::program::Program;
use super::waits::Waits;
use super::{Counterexample, Limits, Options, Property, Reduction, Witness};
use crate::bir::Model;
use narrator::Narrator;

/// The violation that a stored witness shows, if it still does. Nothing about it is trusted.
pub(crate) fn replay(
    model: &Model,
    limits: Limits,
    property: Property,
    witness: &Witness,
    control: super::Control,
) -> Option<Counterexample> {
    Replayer { model, limits, control: Some(control) }.confirm(property, witness, false)
}

pub(super) struct Replayer<'m> {
    pub model: &'m Model,
    pub limits: Limits,
    pub control: Option<super::Control<'m>>,
}

/// What is wrong at the end of a run.
enum Wrong {
    /// A thread has just failed a property.
    Failed(usize),
    Racing([usize; 2]),
    Deadlocked(Vec<usize>),
}

/// A replay looks at the clock this often.
const STEPS_AT_A_TIME: u64 = 1 << 22;

impl Replayer<'_> {
    /// `is_judged` says that a search has shown that nothing breaks the witness's cycle of waits.
    pub fn confirm(
        &self,
        property: Property,
        witness: &Witness,
        is_judged: bool,
    ) -> Option<Counterexample> {
        let options = Options {
            properties: vec![property],
            wants_all: false,
            // What is shared decides nothing in a replay, but tells which reads are worth showing.
            switched_off: vec![Reduction::Dead, Reduction::Transactions],
            limits: self.limits,
            workers: 1,
            seed: 0,
        };
        let program = Program::new(self.model, &options);
        let mut machine = Machine::new(&program, Levels::new(&program), Pace::Single);
        let last = self.run(&mut machine, witness)?;
        let wrong = match property {
            Property::Declared(wanted) => {
                last.filter(|own| own.1 == End::Failed(wanted)).map(|own| Wrong::Failed(own.0))
            }
            Property::Race => race(&machine),
            Property::Deadlock => {
                machine.pace = Pace::Exactly(1);
                let waits = Waits::survey(&mut machine, &mut 0);
                let cycle = || waits.cycles(false).into_iter().next().filter(|_| is_judged);
                waits.deadlocked().or_else(cycle).map(Wrong::Deadlocked)
            }
        };
        Some(Narrator::new(machine).tell(witness, &wrong?))
    }

    /// Runs all of a witness, if it can be run, and gives how the last stretch ended.
    fn run(&self, machine: &mut Machine, witness: &Witness) -> Option<Option<(usize, End)>> {
        let mut last = None;
        for stretch in &witness.stretches {
            machine.choices = Choices::given(stretch.choices.clone());
            let mut left = stretch.steps;
            while left > 0 {
                let may_go_on = self.control.is_none_or(|control| control.go_on().is_ok());
                if !may_go_on || !machine.is_alive(stretch.thread) {
                    return None;
                }
                machine.pace = Pace::Exactly(left.min(STEPS_AT_A_TIME));
                let end = machine.advance(stretch.thread);
                if !matches!(end, End::Paused | End::Failed(_)) {
                    return None;
                }
                left = left.checked_sub(machine.turn.steps)?;
                last = Some((stretch.thread, end));
            }
        }
        Some(last)
    }
}

fn race(machine: &Machine) -> Option<Wrong> {
    let is_free = |at: &usize| machine.is_alive(*at) && machine.threads[*at].atomic.is_none();
    let next = |at: usize| Some((at, machine.next_access(&machine.threads[at])?));
    let all: Vec<_> = (0..machine.threads.len()).filter(is_free).filter_map(next).collect();
    all.iter().enumerate().find_map(|(position, (first, own))| {
        let (second, _) = all[position + 1..].iter().find(|(_, other)| own.races_with(other))?;
        Some(Wrong::Racing([*first, *second]))
    })
}
