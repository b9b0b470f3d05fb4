//! What is known of a search's properties, as one model after another is searched.

use super::{Extent, Guessed};
use crate::base::diagnostic::Diagnostic;
use crate::logic::solver::Effort;
use crate::program::bir::{Builtin, Gap, Model};
use crate::program::checker::{self, Control, Obstacle, Outcome, Property, Report, UnknownReason};
use crate::program::driver::searches::{Engine, Search};
use crate::program::reduce::{Confirmer, Reduced, Spurious};
use crate::program::spin;

pub(super) struct Progress<'a> {
    pub search: &'a Search<'a>,
    pub engine: Engine,
    pub control: Control<'a>,
    effort: Effort,
    report: Report,
    extent: Extent,
}

/// A model to search, and what may be concluded from it.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    /// None is the search's own.
    pub reduced: Option<&'a Reduced>,
    /// What was specialised, and what was guessed for that.
    pub unabstracted: Option<(&'a Model, &'a [Guessed])>,
    /// Of the open properties only these, if any are given.
    pub properties: Option<&'a [Property]>,
    pub proves: bool,
    /// A search with a limit on its work is the built-in checker's.
    pub work: Option<u64>,
}

impl<'a> Attempt<'a> {
    pub fn on(reduced: Option<&'a Reduced>) -> Self {
        Self { reduced, unabstracted: None, properties: None, proves: true, work: None }
    }

    /// For violations alone.
    pub fn look(reduced: Option<&'a Reduced>, work: u64) -> Self {
        Self { proves: false, work: Some(work), ..Self::on(reduced) }
    }
}

/// What an attempt has left undecided.
#[derive(Default)]
pub(super) struct Remainder {
    pub spurious: Vec<(Property, Spurious)>,
    pub reasons: Vec<UnknownReason>,
}

impl Remainder {
    /// Whether it has nothing that only a reduction can have put there.
    pub fn is_faithful(&self) -> bool {
        let is_artefact = |own: &UnknownReason| {
            matches!(own.obstacle, Obstacle::Fault(_) | Obstacle::Unconfirmed)
                || own.text == Gap::UNREACHABLE
        };
        self.spurious.is_empty() && !self.reasons.iter().any(is_artefact)
    }
}

impl<'a> Progress<'a> {
    pub fn new(search: &'a Search, engine: Engine, control: Control<'a>, effort: Effort) -> Self {
        let outcomes =
            search.options.properties.iter().map(|&own| (own, Outcome::Unknown)).collect();
        let extent = Extent { commands: [search.model.commands().count(); 2], ..Extent::default() };
        Self {
            search,
            engine,
            control,
            effort,
            report: Report { outcomes, ..Report::default() },
            extent,
        }
    }

    pub fn open(&self) -> Vec<Property> {
        let all = self.report.outcomes.iter();
        let stops = |(property, outcome): &(Property, Outcome)| {
            *property != Property::Race && matches!(outcome, Outcome::Violated(_))
        };
        let is_done = !self.search.options.wants_all && all.clone().any(stops);
        all.filter(|own| !is_done && matches!(own.1, Outcome::Unknown)).map(|own| own.0).collect()
    }

    pub fn is_over(&self) -> bool {
        self.open().is_empty() || self.control.go_on().is_err()
    }

    pub fn attempt(&mut self, attempt: Attempt) -> Result<Remainder, Diagnostic> {
        let (whole, before, mut options) =
            (&*self.search.model, self.open(), self.search.options.clone());
        options.properties = before.clone();
        options.properties.retain(|own| attempt.properties.is_none_or(|all| all.contains(own)));
        if options.properties.is_empty() {
            return Ok(Remainder::default());
        }
        let control = self.control;
        let model = &*attempt.reduced.map_or(whole, |own| &own.model).unfolded();
        let Report { outcomes, reasons, unlinked_runs, statistics, vacuity, assumptions, warnings } =
            match self.engine {
                Engine::Spin(modes)
                    if attempt.work.is_none() && !options.properties.contains(&Property::Race) =>
                {
                    let mut report = spin::check(model, &options, modes, control)?;
                    if model.uses(Builtin::Assume) {
                        report.demand_a_run(model, &options, control);
                    }
                    report
                }
                _ => checker::check(model, &options, control, attempt.work.unwrap_or(u64::MAX)),
            };
        if attempt.proves && outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Holds)) {
            let all = &mut self.report.assumptions;
            all.extend(Vec::from_iter(assumptions.into_iter().filter(|new| !all.contains(new))));
        }
        // A run on tokens may not be a real one.
        if attempt.unabstracted.is_none() {
            self.report.warnings.extend(warnings);
        }
        if attempt.reduced.is_none() {
            self.report.unlinked_runs.extend(unlinked_runs);
        }
        let mut spurious = Vec::new();
        for (property, mut outcome) in outcomes {
            if let (Outcome::Violated(found), Some(reduced)) = (&mut outcome, attempt.reduced) {
                let (unabstracted, options) = (attempt.unabstracted.map(|own| own.0), &options);
                let confirmer = Confirmer {
                    whole,
                    reduced,
                    unabstracted,
                    options,
                    control: self.control,
                    effort: self.effort,
                };
                match confirmer.confirm(property, &found.witness) {
                    Ok(real) => **found = real,
                    Err(why) => {
                        spurious.push((property, why));
                        continue;
                    }
                }
            }
            if attempt.proves || !matches!(outcome, Outcome::Holds) {
                self.report
                    .outcomes
                    .iter_mut()
                    .find(|own| own.0 == property)
                    .expect("it is open")
                    .1 = outcome;
            }
        }
        if attempt.work.is_none() || self.open() != before {
            (self.report.statistics, self.report.vacuity) = (statistics, vacuity);
            self.extent.kept = attempt.reduced.map(Reduced::kept);
            self.extent.commands[0] =
                self.extent.kept.as_ref().map_or(self.extent.commands[1], |own| own.len());
            self.extent.is_abstract = attempt.unabstracted.is_some();
        }
        if let Some((_, guessed)) = attempt.unabstracted.filter(|_| self.open() != before) {
            self.extent.guessed = guessed.to_vec();
        }
        Ok(Remainder { spurious, reasons })
    }

    pub fn finish(mut self, reasons: Vec<UnknownReason>) -> (Report, Extent) {
        if !self.open().is_empty() {
            let last = self
                .control
                .go_on()
                .err()
                .filter(|_| reasons.iter().all(|own| own.obstacle == Obstacle::Spurious));
            let last = last.or(reasons.is_empty().then_some(Obstacle::Unconfirmed));
            for reason in reasons.into_iter().chain(last.map(UnknownReason::from)) {
                let all = &mut self.report.reasons;
                all.extend(
                    all.iter()
                        .all(|own| (own.obstacle, &own.text) != (reason.obstacle, &reason.text))
                        .then_some(reason),
                );
            }
        }
        (self.report, self.extent)
    }
}
