//! Tells a run of a reduced model by the commands of the whole one for which its steps stand.

use super::Confirmer;
use super::symbolic::Symbolic;
use crate::program::bir::{Builtin, Op};
use crate::program::checker::{Place, Position, Stepper, Stretch, Witness};
use crate::program::reduce::{NO_PROCEDURE, Reduced};

const LONGEST: u64 = 1 << 22;
/// How many commands that only help may come in a row.
const MOST_HELPERS: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Pick {
    Value(i64),
    Thread(usize),
    /// A position among the values that the solver finds.
    Input(usize),
}

/// Threads are numbered as in the reduced model.
pub(super) enum Action {
    /// A command, or a whole atomic call, with its choices and the thread that it starts.
    Step(Position, Vec<Pick>, Option<usize>),
    /// At a mark, which is seen.
    Arrive(Position),
    End,
}

#[derive(Default)]
pub(super) struct Path {
    pub stem: Vec<(usize, Action)>,
    pub cycle: Vec<(usize, Action)>,
    /// For each thread, the command that it would run next.
    pub next_positions: Vec<Option<Position>>,
    /// The last call of an abstracted object's method that had several outcomes.
    pub vague_call: Option<Place>,
}

fn in_whole(reduced: &Reduced, position: Position) -> Option<Position> {
    let origin = &reduced.origins[position.id.index()];
    Some(Position { id: origin.id, at: origin.sources[position.at].at? as usize, ..position })
}

fn follow(
    confirmer: &Confirmer,
    stepper: &mut Stepper,
    stretches: &[Stretch],
    mut symbolic: Option<&mut Symbolic>,
    vague_call: &mut Option<Place>,
) -> Option<Vec<(usize, Action)>> {
    let (reduced, mut actions) = (confirmer.reduced, Vec::new());
    let op = |position: Position| &reduced.model[position.id].code.commands[position.at].op;
    for &Stretch { thread, steps, ref choices } in stretches {
        let (mut choices, mut has_chosen) = (&choices[..], false);
        for count in 0..steps {
            (count % 1024 != 0 || confirmer.control.go_on().is_ok()).then_some(())?;
            let (here, threads) = (stepper.position(thread)?, stepper.threads());
            let source = in_whole(reduced, here);
            let head = source.filter(|_| !stepper.is_in_atomic_call(thread));
            actions.extend(head.map(|position| (thread, Action::Step(position, Vec::new(), None))));
            let input =
                symbolic.as_mut().and_then(|symbolic| symbolic.before(stepper, thread, here));
            let made = stepper.step(thread, false, &choices[..choices.len().min(1)])?.choices;
            let is_summary = reduced.origins[here.id.index()].id == NO_PROCEDURE;
            if is_summary && matches!(op(here), Op::Switch(..)) && has_chosen {
                *vague_call = stepper.place(thread);
            }
            has_chosen = !made.is_empty();
            choices = choices.get(made.len()..).unwrap_or_default();
            symbolic.iter_mut().for_each(|symbolic| symbolic.after(stepper, thread));
            if let Some((_, Action::Step(_, picks, started))) =
                actions.last_mut().filter(|_| source.is_some())
            {
                let wakes = *op(here) == Builtin::NotifyOne.into();
                picks.extend(made.iter().map(|&choice| {
                    if wakes { Pick::Thread(choice as usize) } else { Pick::Value(choice) }
                }));
                picks.extend(input.map(Pick::Input));
                *started = started.or((stepper.threads() > threads).then_some(threads));
            }
            actions.extend(match stepper.position(thread) {
                Some(next) if matches!(op(next), Op::Mark(..)) => {
                    Some((thread, Action::Arrive(in_whole(reduced, next)?)))
                }
                Some(_) => None,
                None => Some((thread, Action::End)),
            });
        }
    }
    Some(actions)
}

/// None, if it is too long.
pub(super) fn record(
    confirmer: &Confirmer,
    stepper: &mut Stepper,
    witness: &Witness,
    mut symbolic: Option<&mut Symbolic>,
) -> Option<Path> {
    (witness.stretches.iter().chain(&witness.cycle).map(|stretch| stretch.steps).sum::<u64>()
        <= LONGEST)
        .then_some(())?;
    symbolic.iter_mut().for_each(|symbolic| symbolic.observe(stepper));
    let mut vague_call = None;
    let stem =
        follow(confirmer, stepper, &witness.stretches, symbolic.as_deref_mut(), &mut vague_call)?;
    symbolic.iter_mut().for_each(|symbolic| symbolic.begin_cycle());
    let cycle =
        follow(confirmer, stepper, &witness.cycle, symbolic.as_deref_mut(), &mut vague_call)?;
    symbolic.iter_mut().for_each(|symbolic| symbolic.end_cycle(stepper));
    let threads = stepper.threads();
    let next_position = |thread| {
        for _ in 0..MOST_HELPERS {
            if let Some(position) = in_whole(confirmer.reduced, stepper.position(thread)?) {
                return Some(position);
            }
            stepper.step(thread, true, &[])?;
        }
        None
    };

    Some(Path {
        next_positions: (0..threads).map(next_position).collect(),
        stem,
        cycle,
        vague_call,
    })
}
