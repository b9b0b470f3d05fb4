//! Decides a model's properties: a quick hunt for bugs, then a search of every state.

mod breadth;
mod conflicts;
mod dropped;
mod explorer;
mod ledger;
mod paths;
mod quick;
mod release;
mod reserves;
mod rounds;
mod shorten;
mod spins;
mod temporal;

use super::clock::NO_STALLS;
use super::machine::{Levels, Start};
use super::program::{Opcode, Program};
use super::{
    Bound, Control, Obstacle, Options, Outcome, Property, Reduction, Report, UnknownReason,
};
use crate::program::bir::{Builtin, Model};
use breadth::{Ending, Search};
use ledger::Ledger;
pub(super) use ledger::{Finding, confirm};
use quick::Hunt;

/// The work of the hunt before the search begins: some milliseconds.
const FIRST_HUNT: u64 = 1_000_000;

/// The least work that a search with stalls gets: a second or two.
const WORK_FOR_STALLS: u64 = 200_000_000;

/// What holds is searched again where the first search has seen a need: to follow happens-before,
/// if a thread has learnt of another without synchronising, and to try stalls, for a bounded time.
/// A search ends undecided after `most_work`, which is counted roughly in steps.
pub(crate) fn check(model: &Model, options: &Options, control: Control, most_work: u64) -> Report {
    let program = Program::new(model, options);
    let (mut report, work) = search(&program, control, most_work);
    let only = |report: &Report, is_meant: fn(Property) -> bool| {
        let holding =
            report.outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Holds));
        let properties: Vec<_> =
            holding.map(|&(property, _)| property).filter(|&property| is_meant(property)).collect();
        (!properties.is_empty()).then(|| Options { properties, ..options.clone() })
    };
    if program.has_met(Opcode::Builtin(Builtin::Glimpse))
        && let Some(mut options) = only(&report, |property| property == Property::Race)
    {
        options.switched_off.push(Reduction::Quick);
        report
            .revise(search(&Program::new(model, &options).watching_races(), control, most_work).0);
    }
    if program.has_met(Opcode::Stalls(true))
        && let Some(options) = only(&report, |_| true)
    {
        let mut program = Program::new(model, &options);
        program.tries_stalls = true;
        let (stalled, _) = search(&program, control, work.max(WORK_FOR_STALLS));
        // Work and memory are counted, but whether the time suffices depends on the load.
        let is_bound = |reason: &UnknownReason| reason.obstacle == Obstacle::Bound(Bound::Memory);
        let is_open =
            stalled.outcomes.iter().all(|(_, outcome)| matches!(outcome, Outcome::Unknown));
        match is_open && stalled.reasons.iter().all(is_bound) {
            true => report.assumptions.push(NO_STALLS.to_owned()),
            false => report.revise(stalled),
        }
    }
    report
}

impl Report {
    /// For another engine's proofs: takes them back, unless some run of the model is not dropped.
    pub fn demand_a_run(&mut self, model: &Model, options: &Options, control: Control) {
        let mut proofs =
            self.outcomes.iter_mut().filter(|(_, outcome)| matches!(outcome, Outcome::Holds)).peekable();
        if proofs.peek().is_none() {
            return;
        }
        let (model, options) =
            (model.focus(None), Options { properties: Vec::new(), ..options.clone() });
        let (found, _) = search(&Program::new(&model, &options), control, u64::MAX);
        if !found.reasons.is_empty() {
            proofs.for_each(|(_, outcome)| *outcome = Outcome::Unknown);
            self.reasons.extend(found.reasons);
        }
    }
}

/// With the work that it took.
fn search(program: &Program, control: Control, most_work: u64) -> (Report, u64) {
    let (options, mut ledger) = (program.options, Ledger::new(program, control, most_work));
    let (starts, mut levels) = (Start::all(program, control), Levels::new(program));
    let hunts = options.uses(Reduction::Quick) && program.observer.is_none();
    let mut hunt = hunts.then(|| Hunt::new(program, &starts));
    hunt.iter_mut().for_each(|hunt| hunt.run(FIRST_HUNT, &mut ledger));
    for mut start in starts.iter().cloned() {
        ledger.earlier = ledger.statistics;
        loop {
            hunt.iter().for_each(|hunt| levels.meet(hunt.levels()));
            match Search::new(program, &start, &levels, control).run(
                &mut start,
                &mut levels,
                &mut ledger,
                hunt.as_mut(),
            ) {
                Ending::Refuted(..) | Ending::Restart => {}
                Ending::Complete => break,
                Ending::Cut => return ledger.finish(false),
            }
            ledger.statistics.restarts += 1;
        }
    }
    ledger.finish(true)
}
