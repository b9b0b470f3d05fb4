//! Runs an engine on one model after another, and gathers what is known of a search's properties.
//!
//! What holds in a reduced model holds in the whole one. A violation counts only once it has been
//! confirmed there; otherwise it is spurious, and the caller tries a finer model.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::cegar::Inferred;
use super::unbounded::Results;
use super::{Engine, Search};
use crate::base::diagnostic::Diagnostic;
use crate::logic::solver::Effort;
use crate::program::bir::{Builtin, Gap, Model, ProcId};
use crate::program::checker::{
    self, Bound, Control, Obstacle, Options, Outcome, Property, Report, UnknownReason,
};
use crate::program::reduce::{AbstractionError, Confirmer, Reduced, Spurious};
use crate::program::spin;
use crate::program::symbolic::{Finding, Proof};

/// The work of [`Searcher::find_unlinked_runs`].
const WORK_FOR_UNLINKED_RUNS: u64 = 25_000_000;

/// What one search has found.
pub(super) struct Findings {
    pub report: Report,
    /// `None` if only a stored run was replayed.
    pub extent: Option<Extent>,
}

impl Findings {
    pub fn has_violation(&self) -> bool {
        self.report.outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Violated(_)))
    }

    pub fn needs_more_time(&self) -> bool {
        let is_late = |reason: &UnknownReason| reason.obstacle == Obstacle::Bound(Bound::Time);
        self.report.reasons.iter().any(is_late) && !self.has_violation()
    }
}

/// Commands of the whole model, each by its procedure and its position there.
pub(super) type Kept = FxHashSet<(ProcId, usize)>;

/// How much of the whole model the last one searched had.
#[derive(Default)]
pub(crate) struct Extent {
    pub all_commands: usize,
    pub is_abstract: bool,
    /// If the search was cut off: no run with at most this many preemptions has a violation.
    pub safe_preemptions: Option<u32>,
    /// `None` if it was the whole model.
    pub(super) kept: Option<Kept>,
    pub(super) inferred: Vec<Inferred>,
    /// The properties that the built-in search has not decided itself.
    pub(super) answers: Vec<Attribution>,
}

/// Which engine has decided a property.
pub(super) struct Attribution {
    pub property: Property,
    pub engine: Engine,
    /// Only from an engine for unbounded programs.
    pub proof: Option<Proof>,
}

impl Extent {
    pub fn kept_commands(&self) -> usize {
        self.kept.as_ref().map_or(self.all_commands, Kept::len)
    }

    /// The abstractions that basl has chosen, as lines for a `.prop` file.
    pub fn bind_lines(&self) -> Vec<String> {
        let pairs = self.inferred.iter().map(|chosen| (&chosen.variable, &chosen.abstraction));
        let line = |(variable, abstraction)| format!("bind {variable} : {abstraction};");
        BTreeMap::from_iter(pairs).into_iter().map(line).collect()
    }
}

/// Why a search has no findings.
pub(super) enum Failure {
    Engine(Box<Diagnostic>),
    Binding(AbstractionError),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Engine(Box::new(error))
    }
}

impl From<AbstractionError> for Failure {
    fn from(error: AbstractionError) -> Self {
        Self::Binding(error)
    }
}

/// A model to search, and what may be concluded from it.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    /// `None` is the search's own model.
    pub reduced: Option<&'a Reduced>,
    /// Present if that model runs on tokens.
    pub specialisation: Option<Specialisation<'a>>,
    /// Of the open properties only these, if any are given.
    pub properties: Option<&'a [Property]>,
    /// Whether what holds in it counts.
    pub proves: bool,
    /// Only the built-in checker runs a search with a limit on its work.
    pub work: Option<u64>,
    pub bounds_preemptions: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Specialisation<'a> {
    /// The model before it was abstracted.
    pub concrete: &'a Model,
    pub inferred: &'a [Inferred],
}

impl<'a> Attempt<'a> {
    pub fn exhaustive(reduced: Option<&'a Reduced>) -> Self {
        Self {
            reduced,
            specialisation: None,
            properties: None,
            proves: true,
            work: None,
            bounds_preemptions: false,
        }
    }

    /// It can find a violation, but proves nothing.
    pub fn bounded(reduced: Option<&'a Reduced>, work: u64) -> Self {
        Self { proves: false, work: Some(work), ..Self::exhaustive(reduced) }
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
        let is_artefact = |reason: &UnknownReason| {
            matches!(reason.obstacle, Obstacle::Fault(_) | Obstacle::Unconfirmed)
                || reason.text == Gap::UNREACHABLE
        };
        self.spurious.is_empty() && !self.reasons.iter().any(is_artefact)
    }
}

pub(super) struct Searcher<'a> {
    pub search: &'a Search<'a>,
    pub engine: Engine,
    pub control: Control<'a>,
    effort: Effort,
    report: Report,
    extent: Extent,
}

impl<'a> Searcher<'a> {
    pub fn new(search: &'a Search, engine: Engine, control: Control<'a>, effort: u32) -> Self {
        let properties = search.options.properties.iter();
        let outcomes = properties.map(|&property| (property, Outcome::Unknown)).collect();
        let report = Report { outcomes, ..Report::default() };
        let extent = Extent { all_commands: search.model.commands().count(), ..Extent::default() };
        Self { search, engine, control, effort: Effort::new(effort), report, extent }
    }

    /// The properties that are still sought.
    pub fn open(&self) -> Vec<Property> {
        let outcomes = &self.report.outcomes;
        let has_stopped = outcomes.iter().any(|(property, outcome)| {
            *property != Property::Race && matches!(outcome, Outcome::Violated(_))
        });
        if has_stopped && !self.search.options.wants_all {
            return Vec::new();
        }
        let unknown = outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Unknown));
        unknown.map(|&(property, _)| property).collect()
    }

    pub fn is_over(&self) -> bool {
        self.open().is_empty() || self.control.go_on().is_err()
    }

    /// The error is that Spin is missing or fails.
    pub fn run(&mut self, attempt: Attempt) -> Result<Remainder, Diagnostic> {
        let before = self.open();
        let mut options = Options { properties: before.clone(), ..self.search.options.clone() };
        options.bounds_preemptions = attempt.bounds_preemptions;
        if let Some(only) = attempt.properties {
            options.properties.retain(|property| only.contains(property));
        }
        if options.properties.is_empty() {
            return Ok(Remainder::default());
        }
        let Report { outcomes, reasons, unlinked_runs, statistics, vacuity, assumptions, warnings } =
            self.run_engine(attempt, &options)?;
        if attempt.proves && outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Holds)) {
            self.assume(assumptions);
        }
        // A run on tokens may not be a real one.
        if attempt.specialisation.is_none() {
            self.report.warnings.extend(warnings);
        }
        if attempt.reduced.is_none() {
            self.report.unlinked_runs.extend(unlinked_runs);
        }
        self.extent.safe_preemptions = statistics.safe_preemptions;
        let spurious = self.confirm(outcomes, attempt, &options);
        let has_decided = self.open() != before;
        if self.suits_spin(attempt, &options) {
            let decided = self.report.outcomes.iter().filter(|(property, outcome)| {
                before.contains(property) && !matches!(outcome, Outcome::Unknown)
            });
            let by_spin = |&(property, _): &(_, _)| Attribution {
                property,
                engine: self.engine,
                proof: None,
            };
            self.extent.answers.extend(decided.map(by_spin));
        }
        if attempt.work.is_none() || has_decided {
            (self.report.statistics, self.report.vacuity) = (statistics, vacuity);
            self.extent.kept = attempt.reduced.map(Reduced::kept);
            self.extent.is_abstract = attempt.specialisation.is_some();
        }
        if let Some(specialisation) = attempt.specialisation.filter(|_| has_decided) {
            self.extent.inferred = specialisation.inferred.to_vec();
        }
        Ok(Remainder { spurious, reasons })
    }

    fn suits_spin(&self, attempt: Attempt, options: &Options) -> bool {
        let is_foreign =
            |property: &Property| matches!(property, Property::Race | Property::Termination);
        matches!(self.engine, Engine::Spin(_))
            && attempt.work.is_none()
            && !options.properties.iter().any(is_foreign)
    }

    /// Takes what the engines for unbounded programs have found of the properties that are still
    /// open, and gives their reasons.
    pub fn adopt(
        &mut self,
        Results { findings, reasons, unlinked_runs, .. }: Results,
    ) -> Vec<UnknownReason> {
        let open = self.open();
        for (property, engine, finding) in
            findings.into_iter().filter(|(property, ..)| open.contains(property))
        {
            let (outcome, proof) = match finding {
                Finding::Proof(proof) => (Outcome::Holds, Some(proof)),
                Finding::Violation(found) => (Outcome::Violated(found), None),
            };
            self.assume(proof.iter().flat_map(|proof| proof.assumptions.clone()));
            self.decide(property, outcome);
            self.extent.answers.push(Attribution { property, engine, proof });
        }
        self.report.unlinked_runs.extend(unlinked_runs);
        reasons
    }

    fn assume(&mut self, assumptions: impl IntoIterator<Item = String>) {
        let known = &mut self.report.assumptions;
        known.extend(Vec::from_iter(assumptions.into_iter().filter(|new| !known.contains(new))));
    }

    fn decide(&mut self, property: Property, outcome: Outcome) {
        let mut all = self.report.outcomes.iter_mut();
        let (_, known) = all.find(|(open, _)| *open == property).expect("it is open");
        *known = outcome;
    }

    fn run_engine(&self, attempt: Attempt, options: &Options) -> Result<Report, Diagnostic> {
        let model = attempt.reduced.map_or(&*self.search.model, |reduced| &reduced.model);
        let model = &*model.unfolded();
        let (Engine::Spin(modes), true) = (self.engine, self.suits_spin(attempt, options)) else {
            let work = attempt.work.unwrap_or(u64::MAX);
            return Ok(checker::check(model, options, self.control, work));
        };
        let mut report = spin::check(model, options, modes, self.control)?;
        if model.uses(Builtin::Assume) {
            report.demand_a_run(model, options, self.control);
        }
        Ok(report)
    }

    /// Records the outcomes that count for the whole model, and gives the violations that do not.
    fn confirm(
        &mut self,
        outcomes: Vec<(Property, Outcome)>,
        attempt: Attempt,
        options: &Options,
    ) -> Vec<(Property, Spurious)> {
        let mut spurious = Vec::new();
        for (property, mut outcome) in outcomes {
            if let (Outcome::Violated(found), Some(reduced)) = (&mut outcome, attempt.reduced) {
                let confirmer = Confirmer {
                    whole: &self.search.model,
                    reduced,
                    unabstracted: attempt.specialisation.map(|from| from.concrete),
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
                self.decide(property, outcome);
            }
        }
        spurious
    }

    /// Seeks runs of the whole model that reach unlinked code, since the linker can follow no others.
    pub fn find_unlinked_runs(&mut self) -> Result<Vec<UnknownReason>, Diagnostic> {
        let mut reasons = self.run(Attempt::bounded(None, WORK_FOR_UNLINKED_RUNS))?.reasons;
        reasons.retain(UnknownReason::is_unlinked);
        Ok(reasons)
    }

    /// Whether it can say what is covered, should the search be cut off.
    pub fn may_bound_preemptions(&self) -> bool {
        self.engine.is_builtin()
            && self.search.options.properties.iter().any(|property| property.is_safety())
            && self.search.model.starts_threads()
    }

    /// Searches the runs of the whole model in the order of their preemptions, if these `reasons`
    /// only say that it is too large. Gives the gaps that have to be linked.
    pub fn bound_preemptions(
        &mut self,
        reasons: &[UnknownReason],
    ) -> Result<Vec<UnknownReason>, Diagnostic> {
        let is_size = |reason: &UnknownReason| {
            matches!(reason.obstacle, Obstacle::Bound(Bound::Time | Bound::Memory))
                || reason.obstacle.is_of_unbounded_engine()
        };
        if reasons.is_empty() || !reasons.iter().all(is_size) || self.is_over() {
            return Ok(Vec::new());
        }
        let safety =
            Vec::from_iter(self.open().into_iter().filter(|property| property.is_safety()));
        let attempt = Attempt {
            properties: Some(&safety),
            bounds_preemptions: true,
            ..Attempt::bounded(None, u64::MAX)
        };
        let mut gaps = self.run(attempt)?.reasons;
        gaps.retain(UnknownReason::is_unlinked);
        Ok(gaps)
    }

    /// `reasons` say why properties are left open, if any are.
    pub fn finish(mut self, reasons: Vec<UnknownReason>) -> Findings {
        if !self.open().is_empty() {
            let are_spurious = reasons.iter().all(|reason| reason.obstacle == Obstacle::Spurious);
            let stop = self.control.go_on().err().filter(|_| are_spurious);
            let last = stop.or(reasons.is_empty().then_some(Obstacle::Unconfirmed));
            for reason in reasons.into_iter().chain(last.map(UnknownReason::from)) {
                let is_same = |told: &UnknownReason| {
                    told.obstacle == reason.obstacle && told.text == reason.text
                };
                if !self.report.reasons.iter().any(is_same) {
                    self.report.reasons.push(reason);
                }
            }
        }
        Findings { report: self.report, extent: Some(self.extent) }
    }
}
