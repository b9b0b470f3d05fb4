//! Confirms an endless run, and a violation of a temporal property by the formula's own meaning.

use super::{Replayer, Violation};
use crate::program::checker::machine::Transaction;
use crate::program::checker::observer::History;
use crate::program::checker::stepper::fingerprint;
use crate::program::checker::{
    End, Machine, Options, Program, Property, RunMode, Store, Waits, Witness,
};

/// Whether a thread's next step must wait, and not just for time to pass.
pub(super) fn is_blocked(machine: &mut Machine, thread: usize) -> bool {
    let choices = std::mem::take(&mut machine.choices);
    machine.mode = RunMode::Steps(1);
    let is_blocked = loop {
        let end = machine.run_transaction(thread);
        machine.undo();
        if end != End::Blocked || !machine.choices.next_alternative() {
            break end == End::Blocked && !machine.transaction.asks_idle;
        }
    };
    machine.choices = choices;
    is_blocked
}

impl Replayer<'_> {
    pub(super) fn judge_ltl(&self, machine: &mut Machine, witness: &Witness) -> Option<Violation> {
        let (observer, mut history) = (machine.program.observer.as_ref()?, History::new(machine));
        // How many steps come before each letter.
        let (mut steps, mut changes) = (0, vec![0; history.letters.len()]);
        let mut watch = |machine: &mut Machine| {
            steps += machine.transaction.steps;
            changes.extend(history.note(machine).then_some(steps));
        };
        self.run(machine, &witness.stretches, Some(&mut watch))?;
        let mut back = history.letters.len().checked_sub(1)?;
        let violation = if !witness.cycle.is_empty() {
            self.judge_loop(machine, witness, |machine| _ = history.note(machine))?
        } else if observer.automaton.is_bad_prefix(&history.letters) {
            let positions: Vec<_> = (0..back).collect();
            back = positions
                .partition_point(|&at| !observer.automaton.is_bad_prefix(&history.letters[..=at]));
            history.letters.truncate(back + 1);
            Violation::Doomed(changes[back])
        } else if machine.is_over {
            Violation::Ends(Vec::new())
        } else {
            machine.mode = RunMode::Steps(1);
            let waits = Waits::survey(machine, &mut 0);
            Violation::Ends(waits.deadlocked().filter(|_| waits.is_halted())?)
        };
        (!observer.temporal.formula.holds_on(&history.letters, back)).then_some(violation)
    }

    /// Goes round a witness's loop, at whose beginning the machine stands, if a fair run can do so
    /// for ever.
    pub(super) fn judge_loop(
        &self,
        machine: &mut Machine,
        witness: &Witness,
        mut after_each_step: impl FnMut(&mut Machine),
    ) -> Option<Violation> {
        let is_still = |at: &usize| witness.cycle.iter().all(|stretch| stretch.thread != *at);
        let living = (0..machine.threads.len()).filter(|&at| machine.is_alive(at));
        let still: Vec<_> = living.filter(is_still).collect();
        let mut neglected = still.clone();
        let mut watch = |machine: &mut Machine| {
            after_each_step(machine);
            neglected.retain(|&thread| !machine.is_alive(thread) || !is_blocked(machine, thread));
        };
        self.run(machine, &witness.cycle, Some(&mut watch))??;
        let is_fair = neglected.is_empty() || !self.is_fair;
        (is_fair && self.repeats(witness, machine.program.options)?)
            .then_some(Violation::Repeats { still, neglected })
    }

    /// Whether the loop comes back to the state in which it began, but for what is never read.
    fn repeats(&self, witness: &Witness, options: &Options) -> Option<bool> {
        let options = options.stepwise();
        let (program, mut store) = (Program::new(self.model, &options), Store::new());
        let mut machine = Machine::for_replay(&program);
        self.run(&mut machine, &witness.stretches, None).filter(|_| !machine.is_over)?;
        let (first, mut is_fleeting) = (fingerprint(&machine, &mut store)?, false);
        let mut watch = |machine: &mut Machine| {
            let Transaction { has_faltered, asks_spinning, advances_clock, .. } =
                machine.transaction;
            is_fleeting |= has_faltered || asks_spinning && !advances_clock;
        };
        self.run(&mut machine, &witness.cycle, Some(&mut watch)).filter(|_| !machine.is_over)?;
        let is_real = !is_fleeting || !options.wants(Property::Termination);
        Some(is_real && first == fingerprint(&machine, &mut store)?)
    }
}
