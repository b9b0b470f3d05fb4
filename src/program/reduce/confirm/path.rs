//! Runs a counterexample of a reduced model, and translates its steps to commands of the whole one.

use super::{Confirmer, Symbolic};
use crate::program::bir::{Builtin, Op};
use crate::program::checker::{Place, Position, Stepper, Stretch, Witness};
use crate::program::reduce::{NO_PROCEDURE, Reduced};

const LONGEST: u64 = 1 << 22;
/// How many auxiliary commands may come in a row.
const MOST_AUXILIARY_STEPS: usize = 10_000;

/// How a step resolves a choice.
#[derive(Clone, Copy)]
pub(super) enum Pick {
    Value(i64),
    Thread(usize),
    /// A position among the values that the solver finds.
    Input(usize),
}

pub(super) struct Event {
    pub thread: usize,
    pub action: Action,
}

pub(super) enum Action {
    /// Runs a command, or a whole atomic call. That may start a thread.
    Step {
        position: Position,
        picks: Vec<Pick>,
        started: Option<usize>,
    },
    /// Gets to a mark, where a predicate sees it.
    Arrive(Position),
    End,
}

/// Threads are numbered as in the reduced model.
pub(super) struct Path {
    pub stem: Vec<Event>,
    pub cycle: Vec<Event>,
    /// For each thread, the command that it would run next.
    pub next_positions: Vec<Option<Position>>,
    /// The last call of an abstracted object's method that had several outcomes.
    pub ambiguous_call: Option<Place>,
}

fn in_whole(reduced: &Reduced, position: Position) -> Option<Position> {
    let origin = &reduced.origins[position.id.index()];
    Some(Position { id: origin.id, at: origin.sources[position.at].at? as usize, ..position })
}

fn follow(
    confirmer: &Confirmer,
    stepper: &mut Stepper,
    stretches: &[Stretch],
    symbolic: &mut Option<Symbolic>,
    ambiguous_call: &mut Option<Place>,
) -> Option<Vec<Event>> {
    let (reduced, mut events) = (confirmer.reduced, Vec::new());
    let op = |position: Position| &reduced.model[position.id].code.commands[position.at].op;
    for &Stretch { thread, steps, ref choices } in stretches {
        let (mut choices, mut has_chosen) = (&choices[..], false);
        for count in 0..steps {
            (count % 1024 != 0 || confirmer.control.go_on().is_ok()).then_some(())?;
            let (here, threads) = (stepper.position(thread)?, stepper.threads());
            let source = in_whole(reduced, here);
            if let Some(position) = source.filter(|_| !stepper.is_in_atomic_call(thread)) {
                let action = Action::Step { position, picks: Vec::new(), started: None };
                events.push(Event { thread, action });
            }
            let input =
                symbolic.as_mut().and_then(|symbolic| symbolic.before(stepper, thread, here));
            let made = stepper.step(thread, false, &choices[..choices.len().min(1)])?.choices;
            let is_summary = reduced.origins[here.id.index()].id == NO_PROCEDURE;
            if is_summary && matches!(op(here), Op::Switch(..)) && has_chosen {
                *ambiguous_call = stepper.place(thread);
            }
            has_chosen = !made.is_empty();
            choices = choices.get(made.len()..).unwrap_or_default();
            symbolic.iter_mut().for_each(|symbolic| symbolic.after(stepper, thread));
            let current = events.last_mut().filter(|_| source.is_some());
            if let Some(Event { action: Action::Step { picks, started, .. }, .. }) = current {
                let wakes = *op(here) == Builtin::NotifyOne.into();
                picks.extend(made.iter().map(|&choice| {
                    if wakes { Pick::Thread(choice as usize) } else { Pick::Value(choice) }
                }));
                picks.extend(input.map(Pick::Input));
                *started = started.or((stepper.threads() > threads).then_some(threads));
            }
            let action = match stepper.position(thread) {
                Some(next) if matches!(op(next), Op::Mark(..)) => {
                    Action::Arrive(in_whole(reduced, next)?)
                }
                Some(_) => continue,
                None => Action::End,
            };
            events.push(Event { thread, action });
        }
    }
    Some(events)
}

/// None, if it is too long.
pub(super) fn record(
    confirmer: &Confirmer,
    stepper: &mut Stepper,
    witness: &Witness,
    symbolic: &mut Option<Symbolic>,
) -> Option<Path> {
    let stretches = witness.stretches.iter().chain(&witness.cycle);
    if stretches.map(|stretch| stretch.steps).sum::<u64>() > LONGEST {
        return None;
    }
    symbolic.iter_mut().for_each(|symbolic| symbolic.observe(stepper));
    let mut ambiguous_call = None;
    let stem = follow(confirmer, stepper, &witness.stretches, symbolic, &mut ambiguous_call)?;
    symbolic.iter_mut().for_each(|symbolic| symbolic.begin_cycle());
    let cycle = follow(confirmer, stepper, &witness.cycle, symbolic, &mut ambiguous_call)?;
    symbolic.iter_mut().for_each(|symbolic| symbolic.end_cycle(stepper));
    let threads = stepper.threads();
    let next_position = |thread| {
        for _ in 0..MOST_AUXILIARY_STEPS {
            if let Some(position) = in_whole(confirmer.reduced, stepper.position(thread)?) {
                return Some(position);
            }
            stepper.step(thread, true, &[])?;
        }
        None
    };

    let next_positions = (0..threads).map(next_position).collect();
    Some(Path { stem, cycle, next_positions, ambiguous_call })
}
