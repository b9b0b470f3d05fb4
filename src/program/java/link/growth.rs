//! Finds what the program needs of libraries and the JDK, by running it while it is linked.

use super::procedures::Zeal;
use super::{Demands, Failure, Found, Goal, Linker, Mode, Session};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::Model;
use crate::program::checker::{Growing, Growth, Halt, LazyRunner, Witness};

const MOST_GUESSES: usize = 24;

pub(super) struct Grower<'g> {
    pub linker: &'g mut Linker<'static>,
    pub failure: Option<Failure>,
}

impl Growing for Grower<'_> {
    fn model(&self) -> &Model {
        &self.linker.model
    }

    fn grow(&mut self, demand: &str) -> Option<Growth> {
        self.failure = self.linker.meet(demand).err();
        let may_go_on =
            self.failure.is_none() && (self.linker.boot.is_none() || !self.linker.has_wrong_facts);
        may_go_on.then(|| self.linker.growth())
    }
}

impl Grower<'_> {
    /// With so many more of the methods that those call, the nearest first.
    fn meet_all(
        &mut self,
        scout: &mut LazyRunner,
        demands: &[String],
        guesses: usize,
    ) -> Result<(), Halt> {
        let (mut all, mut next) = (Demands::from_iter(demands.iter().cloned()), 0);
        while let Some(demand) = all.get_index(next).filter(|_| next < demands.len() + guesses) {
            let growth = self.grow(demand).ok_or(Halt::Dismissed)?;
            scout.catch_up(&self.linker.model, &growth)?;
            all.extend(self.linker.stubs_called_by(&growth.redefined));
            next += 1;
        }
        Ok(())
    }
}

impl Linker<'_> {
    fn meet(&mut self, demand: &str) -> Found {
        self.demands.insert(demand.to_owned());
        if let Some(fact) = demand.strip_prefix(super::primitives::FACT) {
            self.make_known(fact.to_owned());
        }
        self.fill_stubs(demand)?;
        self.with_zeal(Zeal::None, |linker| linker.settle())
    }

    /// What has changed since this was last asked.
    pub(super) fn growth(&mut self) -> Growth {
        self.complete_copies();
        let mut redefined = std::mem::take(&mut self.redefined);
        redefined.sort_unstable();
        redefined.dedup();
        Growth { redefined, reinitialised: std::mem::take(&mut self.image.reinitialised) }
    }
}

/// Adds to the session what runs along these leads demand, and gives whether those came to an end.
pub(in crate::program::java) fn scout(
    session: &mut Session,
    leads: &[Witness],
    demands: &[String],
) -> Result<bool, Diagnostic> {
    let mut linker = Linker::new(session, Goal::plain(), Mode::Growing);
    linker.constants.needs_tags = true;
    let failure = linker.begin().err();
    linker.growth();
    let (mut grower, mut is_done) = (Grower { linker: &mut linker, failure }, false);
    while grower.failure.is_none() && !grower.linker.has_wrong_facts && !is_done {
        let mut scout = LazyRunner::new(&grower.linker.model);
        // Without a run to follow, what lies beyond a gap has to be guessed.
        let guesses =
            if leads.iter().all(|lead| lead.stretches.is_empty()) { MOST_GUESSES } else { 0 };
        let met = grower.meet_all(&mut scout, demands, guesses);
        is_done = met.and_then(|()| scout.explore(&mut grower, leads)).is_ok();
    }
    let failure = grower.failure;
    session.demands = std::mem::take(&mut linker.demands);
    match (linker.report_facts(session), failure) {
        (true, _) | (_, Some(Failure::Outdated)) => Ok(false),
        (_, Some(failure)) => Err(failure.into_error()),
        (false, None) => Ok(true),
    }
}
