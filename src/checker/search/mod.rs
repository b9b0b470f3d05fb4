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

use super::machine::Levels;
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
    let mut levels = Levels::new(&program);
    let mut hunt =
        (options.uses(Reduction::Quick) && program.observer.is_none()).then(|| Hunt::new(&program));
    hunt.iter_mut().for_each(|hunt| hunt.run(FIRST_HUNT, &mut ledger));
    loop {
        hunt.iter().for_each(|hunt| levels.meet(hunt.levels()));
        match Search::new(&program, &levels, control).run(&mut ledger, hunt.as_mut()) {
            Ending::Refuted(class, level) => levels.lower(class, level),
            ending => return ledger.report(ending == Ending::Complete),
        }
        ledger.statistics.restarts += 1;
    }
}
