//! Decides a model's properties: a quick hunt for bugs, then a search of every state.

mod breadth;
mod conflicts;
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
use super::program::Program;
use super::{Bound, Control, Obstacle, Options, Outcome, Reduction, Report, Setback};
use crate::bir::Model;
use breadth::{Ending, Search};
use ledger::Ledger;
pub(super) use ledger::{Finding, confirm};
use quick::Hunt;

/// The work of the hunt before the search begins: some milliseconds.
const FIRST_HUNT: u64 = 1_000_000;

/// The least work that a search with stalls gets: a second or two.
const WORK_FOR_STALLS: u64 = 200_000_000;

/// Stalls multiply the states, so what holds without them is searched again, for a bounded time.
pub(crate) fn check(model: &Model, options: &Options, control: Control) -> Report {
    let program = Program::new(model, options);
    let (mut report, work) = search(&program, control, u64::MAX);
    let holding = report.outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Holds));
    let properties: Vec<_> = holding.map(|&(property, _)| property).collect();
    if properties.is_empty() || !program.has_left_stalls_out() {
        return report;
    }
    let options = Options { properties, ..options.clone() };
    let program = Program { tries_stalls: true, ..Program::new(model, &options) };
    let (mut stalled, _) = search(&program, control, work.max(WORK_FOR_STALLS));
    let is_open = stalled.outcomes.iter().all(|(_, outcome)| matches!(outcome, Outcome::Unknown));
    let is_bound = |setback: &Setback| {
        matches!(setback.obstacle, Obstacle::Bound(Bound::Time | Bound::Memory))
    };
    if is_open && stalled.setbacks.iter().all(is_bound) {
        report.assumptions.push(NO_STALLS.to_owned());
        return report;
    }
    let mut again = std::mem::take(&mut stalled.outcomes).into_iter();
    for decided in report.outcomes {
        let is_repeated = matches!(decided.1, Outcome::Holds);
        stalled.outcomes.extend(if is_repeated { again.next() } else { Some(decided) });
    }
    stalled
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
