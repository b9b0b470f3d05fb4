//! Finds what the program needs of libraries and the JDK, by running it while it is linked.
//!
//! A run takes the same steps in a growing model as in a final one. So it can follow a run of the
//! search that has ended in a gap, and go on from there to find many more demands at once.

use super::lower::FACT;
use super::{Demands, Failure, Found, Linker, Mode, Session};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Gap, Model, Op, ProcId};
use crate::program::checker::{Growing, Growth, Halt, LazyRunner, Witness};

const MOST_GUESSES: usize = 24;

/// A linker, as the runner sees it.
pub(super) struct GrowingModel<'l> {
    pub linker: &'l mut Linker,
    pub failure: Option<Failure>,
}

impl Growing for GrowingModel<'_> {
    fn model(&self) -> &Model {
        &self.linker.builder.model
    }

    fn grow(&mut self, demand: &str) -> Option<Growth> {
        self.failure = self.meet(demand).err();
        let builder = &self.linker.builder;
        let must_restart = builder.facts.is_refuted && builder.image.boot().is_some();
        (self.failure.is_none() && !must_restart).then(|| self.take_growth())
    }
}

impl GrowingModel<'_> {
    fn meet(&mut self, demand: &str) -> Found {
        if let Some(fact) = demand.strip_prefix(FACT) {
            self.linker.builder.facts.establish(fact);
        }
        self.linker.procedures.meet(&mut self.linker.builder, demand)?;
        self.linker.settle(&mut Default::default())
    }

    /// What has changed since this was last asked.
    pub fn take_growth(&mut self) -> Growth {
        let Linker { builder, tables, .. } = self.linker;
        tables.complete_copies(builder, None);
        let mut redefined = std::mem::take(&mut builder.redefined);
        redefined.sort_unstable();
        redefined.dedup();
        Growth { redefined, reinitialised: std::mem::take(&mut builder.image.reinitialised) }
    }

    /// Meets the demands, and so many more for the methods that those call, the nearest first.
    fn meet_all(
        &mut self,
        runner: &mut LazyRunner,
        demands: &[String],
        guesses: usize,
    ) -> Result<(), Halt> {
        let (mut all, mut next) = (Demands::from_iter(demands.iter().cloned()), 0);
        while let Some(demand) = all.get_index(next).filter(|_| next < demands.len() + guesses) {
            let growth = self.grow(demand).ok_or(Halt::Dismissed)?;
            runner.catch_up(self.model(), &growth)?;
            let model = self.model();
            all.extend(growth.redefined.iter().flat_map(|&id| demands_of_callees(model, id)));
            next += 1;
        }
        Ok(())
    }
}

/// What the stubs demand that a procedure calls directly.
fn demands_of_callees(model: &Model, caller: ProcId) -> impl Iterator<Item = String> {
    model[caller].code.commands.iter().filter_map(|command| {
        let Op::Call(callee) = command.op else { return None };
        let Op::Gap(Gap::Unlinked, demand) = &model[callee].code.commands.first()?.op else {
            return None;
        };
        Some(demand.to_string())
    })
}

/// Adds to the session these demands, and those of runs that begin like the given ones. False, if it
/// has to be done again because of something that the session has learnt.
pub(in crate::program::java) fn collect_demands(
    session: &mut Session,
    runs: &[Witness],
    demands: &[String],
) -> Result<bool, Diagnostic> {
    let mut linker = Linker::for_program(session, Mode::Growing);
    let failure = linker.link_program(&mut Default::default()).err();
    let (mut growing, mut is_done) = (GrowingModel { linker: &mut linker, failure }, false);
    growing.take_growth();
    // Without a run to follow, what lies beyond a gap has to be guessed.
    let guesses = if runs.iter().all(|run| run.stretches.is_empty()) { MOST_GUESSES } else { 0 };
    while growing.failure.is_none() && !growing.linker.builder.facts.is_refuted && !is_done {
        let mut runner = LazyRunner::new(growing.model());
        let met = growing.meet_all(&mut runner, demands, guesses);
        is_done = met.and_then(|()| runner.explore(&mut growing, runs)).is_ok();
    }
    let failure = growing.failure;
    session.demands = linker.procedures.demands;
    match (session.learn(&linker.builder.facts), failure) {
        (true, _) | (_, Some(Failure::Outdated)) => Ok(false),
        (_, Some(failure)) => Err(failure.into_error()),
        (false, None) => Ok(true),
    }
}
