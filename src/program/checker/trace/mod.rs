//! Replays a witness with every reduction off, and tells it in the terms of the user's program.

mod calls;
mod ending;
mod inspector;
mod lasso;
mod locks;
mod narrator;
mod predicates;
mod recorder;
mod script;
mod temporal;
mod values;
mod waiting;

use super::machine::{Choices, End, Levels, Machine, RunMode, Unordered, Watching};
use super::{
    Control, Counterexample, Limits, Options, Program, Property, Recording, Reduction, Stretch,
    Tokens, Waits, Witness,
};
use crate::program::bir::{Builtin, Model};
use narrator::Narrator;

/// It trusts nothing about a witness, so a wrong reduction cannot cause a wrong `violated`.
pub(crate) struct Replayer<'m> {
    model: &'m Model,
    limits: Limits,
    is_fair: bool,
    control: Option<Control<'m>>,
}

/// What is wrong at the end of a run.
enum Violation {
    /// A thread has just failed a property.
    Failed(usize),
    Racing([usize; 2]),
    Unordered(Unordered),
    Deadlocked(Vec<usize>),
    /// A temporal property is violated, whatever follows this many steps.
    Doomed(u64),
    /// The run ends with a temporal property unfulfilled, and these threads blocked.
    Ends(Vec<usize>),
    /// With the threads that do not move in the loop, and those of them that always could.
    Repeats {
        still: Vec<usize>,
        neglected: Vec<usize>,
    },
}

/// A replay looks at the clock this often.
const STEPS_AT_A_TIME: u64 = 1 << 22;

impl<'m> Replayer<'m> {
    pub fn new(model: &'m Model, options: &Options, control: Option<Control<'m>>) -> Self {
        Self { model, limits: options.limits, is_fair: options.is_fair, control }
    }

    /// The violation that a witness shows, if it does.
    /// `is_judged` says that a search has shown that nothing breaks the witness's cycle of waits,
    /// and that time passes where the witness says.
    pub fn confirm(
        &self,
        property: Property,
        witness: &Witness,
        is_judged: bool,
    ) -> Option<Counterexample> {
        let found = self.replay(property, witness, is_judged, None)?;
        if witness.cycle.is_empty() {
            return Some(found);
        }
        let mut shorter =
            self.shorter_lassos(witness, &self.options(property)).into_iter().flatten();
        shorter.find_map(|lasso| self.replay(property, &lasso, is_judged, None)).or(Some(found))
    }

    fn options(&self, property: Property) -> Options {
        // What is shared decides nothing in a replay, but tells which reads are worth showing.
        let unreduced = Options::for_running(&[Reduction::Dead, Reduction::Transactions]);
        let (is_fair, limits) = (self.is_fair, self.limits);
        Options { properties: vec![property], is_fair, limits, ..unreduced }
    }

    /// A violation that has been confirmed, with its states.
    pub fn record(&self, property: Property, run: &Witness, tokens: Tokens) -> Option<Recording> {
        self.replay(property, run, true, Some(tokens))?.recording
    }

    fn replay(
        &self,
        property: Property,
        witness: &Witness,
        is_judged: bool,
        tokens: Option<Tokens>,
    ) -> Option<Counterexample> {
        let options = self.options(property);
        if !is_judged && (self.model.uses(Builtin::Idle) || self.model.uses(Builtin::Spinning)) {
            // Whether a thread can move is a matter of transactions, and so of the reductions.
            let options = Options { switched_off: Vec::new(), ..options.clone() };
            let program = Program::new(self.model, &options);
            let mut machine = Machine::for_replay(&program);
            machine.checks_ticks = true;
            self.run(&mut machine, &witness.stretches, None)?;
        }
        let program = Program::new(self.model, &options);
        let mut machine = Machine::for_replay(&program);
        let violation = match property {
            Property::Temporal(_) => self.judge_ltl(&mut machine, witness),
            Property::Termination => {
                self.run(&mut machine, &witness.stretches, None)?;
                self.judge_loop(&mut machine, witness, |_| ())
            }
            _ if !witness.cycle.is_empty() => None,
            Property::Declared(wanted) => {
                let last = self.run(&mut machine, &witness.stretches, None)?;
                last.filter(|&(_, end)| end == End::Failed(wanted))
                    .map(|(thread, _)| Violation::Failed(thread))
            }
            Property::Race => {
                let adjacent =
                    self.run(&mut machine, &witness.stretches, None).and(adjacent_race(&machine));
                let mut with_private = options.clone();
                with_private.switched_off.push(Reduction::Local);
                let mut searches = [&options, &with_private].into_iter();
                adjacent.or_else(|| searches.find_map(|options| self.unordered(options, witness)))
            }
            Property::Deadlock => {
                self.run(&mut machine, &witness.stretches, None)?;
                machine.mode = RunMode::Steps(1);
                let waits = Waits::survey(&mut machine, &mut 0);
                let cycle = || waits.cycles(false).into_iter().next().filter(|_| is_judged);
                waits.deadlocked().or_else(cycle).map(Violation::Deadlocked)
            }
        };
        let (violation, mut narrator) = (violation?, Narrator::new(machine));
        let mut found = match violation {
            Violation::Doomed(steps) => narrator.tell(&witness.beginning(steps), &violation),
            Violation::Unordered(race) => narrator.tell(&witness.beginning(race.steps), &violation),
            _ => narrator.tell(witness, &violation),
        };
        found.recording = tokens.map(|tokens| narrator.retell(&found.witness, &violation, tokens));
        if let Violation::Unordered(_) = violation {
            found.witness = witness.clone();
        }
        Some(found)
    }

    /// The first access of a run that happens-before does not order after an earlier one.
    fn unordered(&self, options: &Options, witness: &Witness) -> Option<Violation> {
        let program = Program::new(self.model, options).watching_races();
        let levels = Levels::assuming_nothing(program.layout.classes());
        let mut machine = Machine::new(&program, levels, RunMode::SingleStep);
        machine.memory.watching = Watching::All;
        self.run(&mut machine, &witness.stretches, None);
        machine.memory.race.map(Violation::Unordered)
    }

    /// Runs all of these stretches, if they can be run, and gives how the last one ended.
    fn run(
        &self,
        machine: &mut Machine,
        stretches: &[Stretch],
        mut after_each_step: Option<&mut dyn FnMut(&mut Machine)>,
    ) -> Option<Option<(usize, End)>> {
        let (mut last, at_a_time) =
            (None, if after_each_step.is_some() { 1 } else { STEPS_AT_A_TIME });
        for stretch in stretches {
            machine.choices = Choices::given(stretch.choices.clone());
            let mut left = stretch.steps;
            while left > 0 {
                let may_go_on = self.control.is_none_or(|control| control.go_on().is_ok());
                if !may_go_on || !machine.is_alive(stretch.thread) {
                    return None;
                }
                machine.mode = RunMode::Steps(left.min(at_a_time));
                let end = machine.advance(stretch.thread);
                if !end.has_moved() {
                    return None;
                }
                let made = machine.choices.made().iter().map(|choice| choice.value);
                if machine.checks_ticks
                    && made.zip(&stretch.choices).any(|(made, &given)| made != given)
                {
                    return None;
                }
                left = left.checked_sub(machine.transaction.steps)?;
                last = Some((stretch.thread, end));
                after_each_step.iter_mut().for_each(|watch| watch(machine));
            }
        }
        Some(last)
    }
}

/// Two threads whose next accesses race.
fn adjacent_race(machine: &Machine) -> Option<Violation> {
    let is_free = |at: &usize| machine.is_alive(*at) && machine.threads[*at].atomic.is_none();
    let next = |at: usize| Some((at, machine.next_access(&machine.threads[at])?));
    let all: Vec<_> = (0..machine.threads.len()).filter(is_free).filter_map(next).collect();
    all.iter().enumerate().find_map(|(position, (first, access))| {
        let (second, _) = all[position + 1..].iter().find(|(_, other)| access.races_with(other))?;
        Some(Violation::Racing([*first, *second]))
    })
}
