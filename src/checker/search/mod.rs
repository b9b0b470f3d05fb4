//! Decides a model's properties: a quick hunt for bugs, then a search of every state.

mod breadth;
mod conflicts;
mod explorer;
mod ledger;
mod paths;
mod quick;
mod release;
mod rounds;
mod shorten;
mod temporal;

use super::machine::{Levels, Start};
use super::program::Program;
use super::{Control, Options, Reduction, Report};
use crate::bir::Model;
use breadth::{Ending, Search};
use ledger::Ledger;
pub(super) use ledger::{Finding, confirm};
use quick::Hunt;

/// The work of the hunt before the search begins: some milliseconds.
const FIRST_HUNT: u64 = 1_000_000;

pub(crate) fn check(model: &Model, options: &Options, control: Control) -> Report {
    let program = Program::new(model, options);
    let mut ledger = Ledger::new(&program, control);
    let (starts, mut levels) = (Start::all(&program, control), Levels::new(&program));
    let hunts = options.uses(Reduction::Quick) && program.observer.is_none();
    let mut hunt = hunts.then(|| Hunt::new(&program, &starts));
    hunt.iter_mut().for_each(|hunt| hunt.run(FIRST_HUNT, &mut ledger));
    for start in &starts {
        ledger.earlier = ledger.statistics;
        loop {
            hunt.iter().for_each(|hunt| levels.meet(hunt.levels()));
            match Search::new(&program, start, &levels, control).run(
                &mut levels,
                &mut ledger,
                hunt.as_mut(),
            ) {
                Ending::Refuted(..) | Ending::Restart => {}
                Ending::Complete => break,
                Ending::Cut => return ledger.report(false),
            }
            ledger.statistics.restarts += 1;
        }
    }
    ledger.report(true)
}
