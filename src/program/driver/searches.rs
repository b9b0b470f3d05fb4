//! Decides a model's properties: those that are built in by one search, and each temporal one by its own.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;

use super::exhibits::Exhibit;
use super::reduction::{Extent, Reductions};
use super::subject::{Origin, Subject};
use super::typestates::Reasoning;
use super::widening::{Abort, Attempt};
use super::{Compiler, reasons};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Verdict, count, list, quoted};
use crate::base::source::Span;
use crate::program::bir::{Gap, Model};
use crate::program::checker::{
    Bound, Control, Counterexample, Obstacle, Options, Outcome, Property, Replayer, Report,
    Statistics, UnknownReason, Witness,
};
use crate::program::spin;
use crate::program::typestate::Policy;

#[derive(Clone, Copy)]
pub(crate) enum Engine {
    Builtin,
    Spin(spin::Modes),
}

/// What is asked of a program.
pub(crate) struct Job<'a> {
    /// The names of the properties, or none for those that are checked by default.
    pub wanted: &'a [String],
    pub engine: Engine,
    pub reductions: Reductions,
    pub policy: Policy,
    /// Its properties are filled in here.
    pub options: Options,
    /// Stored runs to try first, each with its property's name.
    pub stored: Vec<(String, Witness)>,
    /// Whether to gather what a report page shows.
    pub wants_exhibits: bool,
    pub is_interrupted: &'a AtomicBool,
    pub progress: &'a (dyn Fn(&Statistics) + Sync),
}

pub(crate) struct Decision {
    pub property: String,
    pub verdict: Verdict,
    pub reason: String,
    /// Only a typestate or a race has several.
    pub counterexamples: Vec<Counterexample>,
    pub reasoning: Option<Reasoning>,
}

/// What one search has decided.
pub(crate) struct Decided {
    pub decisions: Vec<Decision>,
    /// What its proofs take for granted.
    pub assumptions: Vec<String>,
    pub statistics: Statistics,
    pub extent: Extent,
    pub exhibit: Option<Exhibit>,
}

pub(super) struct Search<'m> {
    pub model: Cow<'m, Model>,
    pub options: Options,
}

pub(super) fn chosen(model: &Model, wanted: &[String]) -> Vec<Property> {
    let is_chosen = |property: &Property| {
        wanted.is_empty() || wanted.iter().any(|name| name == property.name(model))
    };
    Property::all(model).filter(is_chosen).collect()
}

/// Refuses a name that no property has.
pub(super) fn check_names(
    model: &Model,
    origin: Option<&Origin>,
    wanted: &[String],
) -> Result<(), Diagnostic> {
    let (own, standard) = origin
        .map(|own| (&own.specification.typestates, &own.specification.standard_typestates))
        .unzip();
    let typestates = || own.into_iter().chain(standard).flatten().map(|own| &*own.name.text);
    let names = || Property::all(model).map(|own| own.name(model)).chain(typestates());
    let Some(name) = wanted.iter().find(|name| !names().any(|own| own == *name)) else {
        return Ok(());
    };
    let help = format!("give `--check` one of {}", list(names().map(quoted), "or"));
    let error = Diagnostic::new(Code::Usage, format!("there is no property {}", quoted(name)));
    Err(error.suggest(name, names(), help))
}

pub(super) fn searches<'m>(
    model: &'m Model,
    properties: &[Property],
    is_race_apart: bool,
    options: &Options,
) -> Vec<Search<'m>> {
    let is_apart = |property: Property| {
        matches!(property, Property::Temporal(_)) || property == Property::Race && is_race_apart
    };
    let search = |group: &[Property]| {
        let (model, properties) = match group[0] {
            Property::Temporal(at) => {
                (Cow::Owned(model.focus(Some(at as usize))), vec![Property::Temporal(0)])
            }
            _ if model.predicates.is_empty() && model.temporals.is_empty() => {
                (Cow::Borrowed(model), group.to_vec())
            }
            _ => (Cow::Owned(model.focus(None)), group.to_vec()),
        };
        Search { model, options: Options { properties, ..options.clone() } }
    };
    properties.chunk_by(|&a, &b| !is_apart(a) && !is_apart(b)).map(search).collect()
}

impl Search<'_> {
    /// A report, if a stored run still shows its violation. The error is that one no longer does.
    pub(super) fn replay(
        &self,
        stored: &[(String, Witness)],
        control: Control,
    ) -> Result<Option<Report>, ()> {
        let (replayer, properties) =
            (Replayer::new(&self.model, &self.options, Some(control)), &self.options.properties);
        let witnesses = |property: Property| {
            stored.iter().filter(move |own| own.0 == property.name(&self.model))
        };
        let outcome = |&property: &Property| {
            let found =
                witnesses(property).find_map(|own| replayer.confirm(property, &own.1, false));
            (property, found.map_or(Outcome::Unknown, |own| Outcome::Violated(Box::new(own))))
        };
        let outcomes: Vec<_> = properties.iter().map(outcome).collect();
        match outcomes.iter().any(|own| matches!(own.1, Outcome::Violated(_))) {
            true => Ok(Some(Report { outcomes, ..Report::default() })),
            false if properties.iter().any(|&own| witnesses(own).next().is_some()) => Err(()),
            false => Ok(None),
        }
    }
}

impl Compiler {
    pub fn decide(
        &mut self,
        subject: Subject,
        mut origin: Option<Origin>,
        mut job: Job,
    ) -> Option<Vec<Decided>> {
        self.report(check_names(&subject.model, origin.as_ref(), job.wanted))?;
        let mut of_typestates = Vec::new();
        if let Some(origin) = &mut origin {
            let all = origin.typestates(job.wanted);
            let has_others = job.wanted.is_empty() || job.wanted.len() > all.len();
            for (own, later) in all.iter().zip((0..all.len() as u32).rev()) {
                let share =
                    self.deadline.remaining().map(|own| own / (1 + later + u32::from(has_others)));
                let deadline = share.map_or(self.deadline, Deadline::after);
                of_typestates.push(self.until_wide_enough(|compiler| {
                    compiler.decide_typestate(origin, own, &job, deadline)
                })?);
                job.stored.retain(|stored| stored.0 != own.name.text);
            }
        }
        let others =
            self.widening_subject(subject, origin.as_mut(), |compiler, subject, origin| {
                compiler.decide_others(&subject, origin, &job)
            })?;
        Some(others.into_iter().chain(of_typestates).collect())
    }

    pub(super) fn warn_of_stale_trace(&mut self) {
        let warning =
            Diagnostic::new(Code::StaleTrace, "the saved trace no longer leads to its violation")
                .note("that does not show that the bug is gone, so every run is searched");
        self.diagnostics.push(warning.help("if the verdict is `violated`, save the new trace"));
    }

    /// Reports them, and gives the reason for which a property is left open.
    pub(super) fn report_reasons(
        &mut self,
        report: &Report,
        options: &Options,
        is_replay: bool,
    ) -> String {
        let mut diagnose =
            |own| reasons::diagnose(own, &options.limits, &report.statistics, &mut self.sources);
        // What ends a run has to be mended first, so doubts are only notes to it.
        let ends_run = |reason: &&UnknownReason| {
            matches!(
                reason.obstacle,
                Obstacle::Gap(Gap::Unsupported | Gap::Missing) | Obstacle::Fault(_)
            )
        };
        let (ending, others): (Vec<_>, Vec<_>) = report.reasons.iter().partition(ends_run);
        let is_note = |reason: &&UnknownReason| {
            !ending.is_empty() && reason.obstacle == Obstacle::Gap(Gap::UnderApproximation)
        };
        let (notes, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_note);
        let mut obstacles: Vec<_> = ending.into_iter().chain(others).map(&mut diagnose).collect();
        for note in notes.into_iter().map(diagnose) {
            obstacles[0] = obstacles[0].clone().note(format!("besides, {}", note.message));
        }
        let reason = match obstacles.first() {
            Some(first) => first.message.clone(),
            None if is_replay => "only the trace was replayed".to_owned(),
            None => "the search stopped at the first violation; `--all` goes on".to_owned(),
        };
        obstacles.into_iter().for_each(|own| self.diagnostics.push(own));
        reason
    }

    fn decide_others(
        &mut self,
        subject: &Subject,
        mut origin: Option<&mut Origin>,
        job: &Job,
    ) -> Attempt<Vec<Decided>> {
        let properties = chosen(&subject.model, job.wanted);
        // Neither Spin nor the summary of an object can tell of races.
        let is_race_apart = matches!(job.engine, Engine::Spin(_))
            || subject.bindings.iter().any(|binding| binding.model.is_some());
        let all = searches(&subject.model, &properties, is_race_apart, &job.options);
        let whole = Control {
            deadline: self.deadline,
            is_interrupted: job.is_interrupted,
            progress: job.progress,
        };
        let replayed: Vec<_> = all.iter().map(|own| own.replay(&job.stored, whole)).collect();
        let is_unused =
            !job.stored.is_empty() && replayed.iter().all(|own| matches!(own, Ok(None)));
        let is_stale = is_unused || replayed.iter().any(Result::is_err);
        let mut reports: Vec<_> =
            replayed.into_iter().map(|own| own.ok().flatten().map(|own| (own, None))).collect();
        let means = (job.engine, job.reductions);
        // Each search gets a share of the time, so that an endless one does not starve the others.
        let mut late = Vec::new();
        for (at, search) in all.iter().enumerate() {
            if reports[at].is_none() {
                let sharers = reports[at..].iter().filter(|own| own.is_none()).count() as u32;
                let share = self.deadline.remaining().map(|own| own / sharers);
                let control =
                    Control { deadline: share.map_or(self.deadline, Deadline::after), ..whole };
                let (mut report, extent) =
                    self.settle(subject, search, means, control).ok_or(Abort::Failed)?;
                self.widen(origin.as_deref_mut(), &mut report)?;
                let is_late =
                    report.reasons.iter().any(|own| own.obstacle == Obstacle::Bound(Bound::Time));
                let has_found =
                    report.outcomes.iter().any(|own| matches!(own.1, Outcome::Violated(_)));
                late.extend((is_late && !has_found).then_some((at, share)));
                reports[at] = Some((report, Some(extent)));
            }
        }
        for (at, share) in late {
            if self.deadline.remaining() > share.map(|own| own.saturating_add(own / 4)) {
                let (mut report, extent) =
                    self.settle(subject, &all[at], means, whole).ok_or(Abort::Failed)?;
                self.widen(origin.as_deref_mut(), &mut report)?;
                reports[at] = Some((report, Some(extent)));
            }
        }
        if is_stale {
            self.warn_of_stale_trace();
        }
        let each = all.iter().zip(reports.into_iter().flatten());
        let conclude = |(search, (mut report, extent)): (_, (_, Option<Extent>))| {
            let exhibit = job
                .wants_exhibits
                .then(|| self.exhibit((subject, search), &mut report, extent.as_ref()));
            Decided { exhibit, ..self.conclude(subject, search, report, extent) }
        };
        Ok(each.map(conclude).collect())
    }

    /// A report that has no extent comes from a stored run.
    fn conclude(
        &mut self,
        subject: &Subject,
        search: &Search,
        report: Report,
        extent: Option<Extent>,
    ) -> Decided {
        let otherwise = self.report_reasons(&report, &search.options, extent.is_none());
        let Report { outcomes, statistics, vacuity, assumptions, warnings, .. } = report;
        for (place, text) in &warnings {
            self.diagnostics.push(reasons::warning(place, text, &mut self.sources));
        }
        let decide = |(own, outcome): (Property, _)| {
            let property = own.name(&search.model).to_owned();
            let declared = subject.places.iter().find(|own| own.0 == property).map(|own| own.1);
            let (verdict, reason, counterexamples) = match outcome {
                Outcome::Holds => {
                    vacuity
                        .iter()
                        .for_each(|reason| self.warn_of_vacuity(&property, reason, declared));
                    (
                        Verdict::Holds,
                        format!("in every run, by {}", count(statistics.states, "state")),
                        Vec::new(),
                    )
                }
                Outcome::Unknown => (Verdict::Unknown, otherwise.clone(), Vec::new()),
                Outcome::Violated(mut first) => {
                    let mut all = std::mem::take(&mut first.others);
                    all.insert(0, *first);
                    all.iter()
                        .for_each(|found| self.report_violation(&property, own, found, declared));
                    let reason = match &all[..] {
                        [only] => only.message.clone(),
                        all => format!("on {}", count(all.len(), "variable")),
                    };
                    (Verdict::Violated, reason, all)
                }
            };
            Decision { property, verdict, reason, counterexamples, reasoning: None }
        };
        let decisions: Vec<_> = outcomes.into_iter().map(decide).collect();
        // The run's verdict comes from the diagnostics, and must never be better than a property's.
        if decisions.iter().any(|own| own.verdict > self.diagnostics.verdict()) {
            self.diagnostics.push(Diagnostic::internal("the search ended without saying why"));
        }
        let extent = extent.unwrap_or_default();
        Decided { decisions, assumptions, statistics, extent, exhibit: None }
    }

    fn warn_of_vacuity(&mut self, name: &str, reason: &str, declared: Option<Span>) {
        let warning =
            Diagnostic::new(Code::Vacuous, format!("{} holds only because {reason}", quoted(name)));
        let warning = declared
            .into_iter()
            .fold(warning, |own, span| own.at(span, "nothing is asked of any run"));
        self.diagnostics.push(
            warning.help("check that its predicates name the places and values that you mean"),
        );
    }

    pub(super) fn report_violation(
        &mut self,
        name: &str,
        property: Property,
        found: &Counterexample,
        declared: Option<Span>,
    ) {
        let mut error = Diagnostic::new(Code::Violation, format!("{name}: {}", found.message));
        for (place, label) in &found.places {
            error = reasons::placed(error, place, label, &mut self.sources);
        }
        error = declared.into_iter().fold(error, |own, span| own.at(span, "this property"));
        self.diagnostics.push(error.help(match property {
            Property::Deadlock => {
                "take locks in one order, wait in a loop on a condition, and shut executors down"
            }
            Property::Race => {
                "guard both accesses with one lock, or make the variable volatile or atomic; \
                 a `.prop` file can accept a race that is meant, by `accept race CLASS.FIELD;`"
            }
            _ if found.cycle.is_some() => "the trace shows the way to the loop, and then the loop",
            _ => "the trace shows how the program gets there",
        }));
    }
}
