//! Finds what the program needs of libraries and the JDK, by running it while it is linked.

use super::procedures::Zeal;
use super::{Failure, Found, Goal, Linker, Mode, Session};
use crate::bir::Model;
use crate::checker::{Growing, Growth, Halt, Scout, Witness};
use crate::diagnostic::Diagnostic;

pub(super) struct Grower<'g> {
    pub linker: &'g mut Linker<'static>,
    pub failure: Option<Failure>,
}

impl Growing for Grower<'_> {
    fn model(&self) -> &Model {
        &self.linker.model
    }

    fn grow(&mut self, demand: &str) -> Option<Growth> {
        crate::debug::say(4, || format!("{} {demand}", if self.linker.boot.is_none() { "boot" } else { "scout" })); // DEBUG
        self.failure = self.linker.meet(demand).err();
        let may_go_on = self.failure.is_none() && (self.linker.boot.is_none() || !self.linker.has_wrong_facts);
        may_go_on.then(|| self.linker.growth())
    }
}

impl Linker<'_> {
    fn meet(&mut self, demand: &str) -> Found {
        self.demands.insert(demand.to_owned());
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
pub(in crate::java) fn scout(session: &mut Session, leads: &[Witness], demands: &[String]) -> Result<bool, Diagnostic> {
    let mut linker = Linker::new(session, Goal::plain(), Mode::Growing);
    linker.constants.needs_tags = true;
    let failure = linker.begin().err();
    linker.growth();
    let (mut grower, mut is_done) = (Grower { linker: &mut linker, failure }, false);
    while grower.failure.is_none() && !grower.linker.has_wrong_facts && !is_done {
        let mut scout = Scout::new(&grower.linker.model);
        let mut meet = |demand: &String| {
            let growth = grower.grow(demand).ok_or(Halt::Dismissed)?;
            scout.catch_up(&grower.linker.model, &growth)
        };
        is_done = demands.iter().try_for_each(&mut meet).and_then(|()| scout.explore(&mut grower, leads)).is_ok();
    }
    let failure = grower.failure;
    crate::debug::say(1, || format!("scouted {} leads, {} demands {:?}; now {} demands, facts {:?}", leads.len(), demands.len(), demands.first(), linker.demands.len(), linker.facts.known)); // DEBUG
    session.demands = std::mem::take(&mut linker.demands);
    match (linker.report_facts(session), failure) {
        (true, _) | (_, Some(Failure::Outdated)) => Ok(false),
        (_, Some(failure)) => Err(failure.into_error()),
        (false, None) => Ok(true),
    }
}
