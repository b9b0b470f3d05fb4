//! Decides a model's properties: a short random search for bugs, then a search of every state.

mod breadth_first;
mod dropped;
mod explorer;
mod paths;
mod preemptions;
mod races;
mod random;
mod reserves;
mod results;
mod rounds;
mod shorten;
mod spins;
mod temporal;
mod termination;
mod wait_cycles;

use super::clock::NO_STALLS;
use super::{
    Bound, Control, Levels, Obstacle, Opcode, Options, Outcome, Program, Property, Reduction,
    Report, Start, UnknownReason,
};
use crate::program::bir::{Builtin, Model};
use breadth_first::{Ending, Search};
use random::RandomSearch;
use results::Results;
pub(super) use results::{Finding, confirm};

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
        options.switched_off.push(Reduction::RandomSearch);
        options.switched_off.extend(program.has_glimpsed_object().then_some(Reduction::Local));
        let (watched, _) =
            search(&Program::new(model, &options).watching_races(), control, most_work);
        report.revise(watched);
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
        let outcomes = self.outcomes.iter_mut().map(|(_, outcome)| outcome);
        let mut proofs = outcomes.filter(|outcome| matches!(outcome, Outcome::Holds)).peekable();
        if proofs.peek().is_none() {
            return;
        }
        let (model, options) =
            (model.focus(None), Options { properties: Vec::new(), ..options.clone() });
        let (found, _) = search(&Program::new(&model, &options), control, u64::MAX);
        if !found.reasons.is_empty() {
            proofs.for_each(|outcome| *outcome = Outcome::Unknown);
            self.reasons.extend(found.reasons);
        }
    }
}

/// With the work that it took.
fn search(program: &Program, control: Control, most_work: u64) -> (Report, u64) {
    let (options, mut results) = (program.options, Results::new(program, control, most_work));
    let (starts, mut levels) = (Start::all(program, control), Levels::new(program));
    let runs_randomly = options.uses(Reduction::RandomSearch)
        && (options.uses(Reduction::Pct) || options.uses(Reduction::Pos))
        && program.observer.is_none()
        && !options.bounds_preemptions;
    let mut random = runs_randomly.then(|| RandomSearch::new(program, &starts));
    random.iter_mut().for_each(|random| random.begin(&mut results));
    for mut start in starts.iter().cloned() {
        results.earlier = results.statistics;
        loop {
            random.iter().for_each(|random| levels.meet(random.levels()));
            let search = Search::new(&start, &levels, &mut results, random.as_mut());
            match search.run(&mut start, &mut levels) {
                Ending::Refuted(..) | Ending::Restart => {}
                Ending::Complete => break,
                Ending::Cut => {
                    if results.is_out_of_memory() {
                        random.iter_mut().for_each(|random| random.finish(&mut results));
                    }
                    return results.finish(false);
                }
            }
            results.statistics.restarts += 1;
        }
    }
    results.finish(true)
}
