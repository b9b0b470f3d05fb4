//! Runs one search on as small a model as will decide it.
//!
//! What holds in a reduced model holds. A violation counts once it is replayed on the whole model;
//! where that fails, the next model is finer.

use std::time::Duration;

use super::searches::{Engine, Search};
use super::{Compiler, Subject, setbacks};
use crate::bir::{self, Builtin, Gap, Model};
use crate::checker::{self, Bound, Control, Obstacle, Outcome, Property, Report, Setback};
use crate::diagnostic::{Code, Diagnostic};
use crate::flow::Flow;
use crate::java;
use crate::property::Automaton;
use crate::reduce::{
    self, Aim, Binding, Confirmer, Conflict, Guess, Hindrance, Library, Plan, Reduced, Spurious,
};
use crate::solver::{Deadline, Effort};
use crate::spin;

/// How many spurious runs are taken away, in search of a real one.
const MOST_BANS: usize = 8;
/// Past this reach, no starvation is assumed.
const LONGEST_REACH: u32 = 1;
/// For a search on concrete values: before abstractions are guessed, and after bound ones have failed.
const FIRST_LOOK: Duration = Duration::from_millis(300);
const LAST_LOOK: Duration = Duration::from_secs(3);

/// Which reductions of the model are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Reductions {
    pub slices: bool,
    pub abstracts: bool,
}

impl Reductions {
    pub(super) fn of(self, subject: &Subject) -> Self {
        Self {
            slices: self.slices && subject.is_extracted,
            abstracts: self.abstracts && subject.is_extracted,
        }
    }
}

/// What the model of a last search was.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    /// How many commands of the whole model it has, and how many there are.
    pub commands: [usize; 2],
    pub is_abstract: bool,
    /// The `bind` lines of the abstractions that were guessed.
    pub guessed: Vec<String>,
}

impl Search<'_> {
    pub fn aim(&self, reach: u32) -> Aim {
        let (model, properties) = (&self.model, &self.options.properties);
        let declared = properties.iter().filter(|own| matches!(own, Property::Declared(_)));
        let has_liveness = model.temporals.iter().any(|own| {
            Automaton::of_violations(&own.formula, &own.from, model.predicates.len())
                .is_none_or(|own| own.has_liveness())
        });
        Aim {
            failures: declared.map(|own| own.name(model).to_owned()).collect(),
            wants_deadlock: properties.contains(&Property::Deadlock),
            liveness: has_liveness.then_some(self.options.is_fair),
            reach,
        }
    }

    /// Any access may be half of a race.
    pub fn can_be_sliced(&self) -> bool {
        !self.options.properties.contains(&Property::Race)
    }
}

/// A reduction that breaks BIR's rules is a bug, which must not cost a user the verdict.
pub(super) fn valid(reduced: Reduced) -> Option<Reduced> {
    let validity = bir::validate(&reduced.model);
    debug_assert!(validity.is_ok(), "{validity:?} in\n{}", reduced.model);
    validity.ok().map(|()| reduced)
}

/// What is known of a search's properties so far.
struct Progress<'a> {
    search: &'a Search<'a>,
    engine: Engine,
    control: Control<'a>,
    effort: Effort,
    report: Report,
    extent: Extent,
}

/// A model to search, and what may be concluded from it.
struct Attempt<'a> {
    reduced: Option<&'a Reduced>,
    unabstracted: Option<&'a Model>,
    proves: bool,
    time: Option<Duration>,
}

impl<'a> Attempt<'a> {
    fn on(reduced: Option<&'a Reduced>) -> Self {
        Self { reduced, unabstracted: None, proves: true, time: None }
    }
}

impl Progress<'_> {
    fn open(&self) -> Vec<Property> {
        let all = self.report.outcomes.iter();
        let is_done = !self.search.options.wants_all
            && all.clone().any(|own| matches!(own.1, Outcome::Violated(_)));
        all.filter(|own| !is_done && matches!(own.1, Outcome::Unknown)).map(|own| own.0).collect()
    }

    fn is_over(&self) -> bool {
        self.open().is_empty() || self.control.go_on().is_err()
    }

    /// Searches for those of `properties` that are open, and gives the violations that are not real.
    fn attempt(
        &mut self,
        attempt: Attempt,
        properties: &[Property],
    ) -> Result<Vec<(Property, Spurious)>, Diagnostic> {
        let whole = &*self.search.model;
        let (model, mut options) =
            (attempt.reduced.map_or(whole, |own| &own.model), self.search.options.clone());
        options.properties =
            self.open().into_iter().filter(|own| properties.contains(own)).collect();
        if options.properties.is_empty() {
            return Ok(Vec::new());
        }
        let time = attempt
            .time
            .filter(|&own| self.control.deadline.remaining().is_none_or(|left| own < left));
        let control = Control {
            deadline: time.map_or(self.control.deadline, Deadline::after),
            ..self.control
        };
        let report = match self.engine {
            Engine::Spin(modes) if attempt.time.is_none() => {
                spin::check(model, &options, modes, control)?
            }
            _ => checker::check(model, &options, control),
        };
        let (mut spurious, before) = (Vec::new(), self.open());
        for (property, outcome) in report.outcomes {
            let outcome = match (outcome, attempt.reduced) {
                (Outcome::Violated(found), Some(reduced)) => {
                    let (unabstracted, options, control, effort) =
                        (attempt.unabstracted, &options, self.control, self.effort);
                    match (Confirmer { whole, reduced, unabstracted, options, control, effort })
                        .confirm(property, &found.witness)
                    {
                        Ok(real) => Outcome::Violated(Box::new(real)),
                        Err(why) => {
                            spurious.push((property, why));
                            continue;
                        }
                    }
                }
                (Outcome::Holds, _) if !attempt.proves => continue,
                (outcome, _) => outcome,
            };
            self.report.outcomes.iter_mut().find(|own| own.0 == property).expect("it is open").1 =
                outcome;
        }
        if attempt.proves && time.is_none() || self.open() != before {
            (self.report.statistics, self.report.vacuity) = (report.statistics, report.vacuity);
            self.report.setbacks = report.setbacks;
            self.extent.commands[0] =
                attempt.reduced.map_or(self.extent.commands[1], |own| own.kept().len());
            self.extent.is_abstract = attempt.unabstracted.is_some();
        }
        Ok(spurious)
    }

    /// Whether the last search met something that only a reduction can have put there.
    fn has_met_artefact(&self) -> bool {
        self.report.setbacks.iter().any(|own| {
            matches!(own.obstacle, Obstacle::Fault(_) | Obstacle::Unconfirmed)
                || own.text == Gap::UNREACHABLE
        })
    }

    /// Searches the slices of a model from the smallest, until one is faithful.
    fn search_slices(
        &mut self,
        slices: &mut Slices,
        proves: bool,
        time: Option<Duration>,
    ) -> Result<(), Diagnostic> {
        let all = &self.search.options.properties;
        loop {
            let spurious = self
                .attempt(Attempt { proves, time, ..Attempt::on(slices.current.as_ref()) }, all)?;
            if spurious.is_empty() && !self.has_met_artefact()
                || self.is_over()
                || !slices.refine(self.control.deadline)
            {
                return Ok(());
            }
        }
    }

    /// Searches abstractions of `base` until no more can be decided. Gives why that is.
    fn search_abstractions(
        &mut self,
        plan: &mut Plan,
        mut guess: Guess,
        base: &Model,
    ) -> Result<Vec<Setback>, Diagnostic> {
        let (mut pending, mut reasons) = (self.open(), Vec::new());
        while !pending.is_empty() && !self.is_over() {
            let spelt = |(target, abstraction)| {
                Some((java::spelling(&self.search.model, &target)?, abstraction))
            };
            let lines: std::collections::BTreeMap<_, _> =
                plan.adopt(&guess).into_iter().filter_map(spelt).collect();
            let Some(mut reduced) = plan.specialise().and_then(valid) else { break };
            self.extent.guessed =
                lines.iter().map(|(name, own)| format!("bind {name} : {own};")).collect();
            let attempt = Attempt { unabstracted: Some(base), ..Attempt::on(Some(&reduced)) };
            let mut spurious = self.attempt(attempt, &pending)?;
            if spurious.is_empty() {
                reasons.append(&mut self.report.setbacks);
                break;
            } else if spurious.iter().filter(|own| guess.learn(&own.1.lessons)).count() > 0 {
                continue;
            }
            let lost: Vec<_> = spurious.iter().map(|own| own.0).collect();
            reasons.extend(spurious.iter().map(|own| setbacks::spurious(&own.1)));
            pending.retain(|own| !lost.contains(own));
            for _ in 0..MOST_BANS {
                if spurious.iter().filter(|own| reduced.ban(&own.1)).count() > 0 && !self.is_over()
                {
                    let attempt = Attempt {
                        unabstracted: Some(base),
                        proves: false,
                        time: Some(LAST_LOOK),
                        reduced: Some(&reduced),
                    };
                    spurious = self.attempt(attempt, &lost)?;
                }
            }
        }
        Ok(reasons)
    }
}

/// Ever larger slices of a model, and then the model itself.
pub(super) struct Slices<'a> {
    search: &'a Search<'a>,
    /// What is sliced, unless that is the search's own model.
    source: Option<&'a Reduced>,
    pub current: Option<Reduced>,
    reach: Option<u32>,
    has_stalls: bool,
    is_whole: bool,
}

impl<'a> Slices<'a> {
    /// `reach` is as an [`Aim`] has it, or None if nothing is to be sliced.
    pub fn new(
        search: &'a Search,
        source: Option<&'a Reduced>,
        reach: Option<u32>,
        deadline: Deadline,
    ) -> Self {
        let slice = |reach| {
            let whole = source.is_none().then(|| Reduced::whole(&search.model));
            let (sliced, has_stalls) =
                reduce::slice(source.or(whole.as_ref())?, &search.aim(reach), deadline)?;
            Some((valid(sliced)?, has_stalls))
        };
        let (sliced, has_stalls) = reach.filter(|_| search.can_be_sliced()).and_then(slice).unzip();
        let is_whole = sliced.is_none();
        Self {
            search,
            source,
            current: sliced.or(source.cloned()),
            reach,
            has_stalls: has_stalls == Some(true),
            is_whole,
        }
    }

    fn refine(&mut self, deadline: Deadline) -> bool {
        let was_whole = self.is_whole;
        *self = Self::new(
            self.search,
            self.source,
            self.reach
                .filter(|_| self.has_stalls)
                .map(|own| if own < LONGEST_REACH { own + 1 } else { u32::MAX }),
            deadline,
        );
        !was_whole
    }

    pub fn reduced(&self) -> std::borrow::Cow<'_, Reduced> {
        self.current.as_ref().map_or_else(
            || std::borrow::Cow::Owned(Reduced::whole(&self.search.model)),
            std::borrow::Cow::Borrowed,
        )
    }
}

fn may_choose_widely(model: &Model, most: u32) -> bool {
    let is_narrow = |own: &bir::Command| matches!(own.operands[..], [bir::Operand::Int(a), bir::Operand::Int(b)] if a.abs_diff(b) < most);
    model.commands().any(|own| own.op == Builtin::Choose.into() && !is_narrow(own))
}

/// Why a search has no report.
pub(super) enum Refusal {
    Failed(Box<Diagnostic>),
    Conflict(Conflict),
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl From<Conflict> for Refusal {
    fn from(conflict: Conflict) -> Self {
        Self::Conflict(conflict)
    }
}

impl Progress<'_> {
    /// Tries what is bound, and guesses for the unbounded inputs that remain. Gives why that leaves
    /// properties open, and whether anything is bound; or None, if there is nothing to abstract.
    fn abstract_slices(
        &mut self,
        slices: &mut Slices,
        (bindings, library): (&[Binding], &mut dyn Library),
        is_eager: bool,
    ) -> Result<Option<(Vec<Setback>, bool)>, Refusal> {
        let (deadline, most) = (self.control.deadline, self.search.options.limits.choices);
        loop {
            let model = slices.current.as_ref().map_or(&*self.search.model, |own| &own.model);
            if bindings.is_empty() && !may_choose_widely(model, most) {
                return Ok(None);
            }
            let base = slices.reduced();
            let Some(flow) = Flow::new(&base.model, deadline) else { return Ok(None) };
            let mut plan = Plan::new(&base, &flow, bindings, library)?;
            let (guess, is_bound) =
                (plan.guess(most, is_eager), !plan.is_empty() || base.is_summarised());
            if !is_bound && guess.is_empty() {
                return Ok(None);
            } else if !is_bound && !is_eager && matches!(self.engine, Engine::Builtin) {
                let look = Attempt { time: Some(FIRST_LOOK), ..Attempt::on(Some(&base)) };
                self.attempt(look, &self.search.options.properties)?;
            }
            let reasons = self.search_abstractions(&mut plan, guess, &base.model)?;
            drop(plan);
            drop(flow);
            drop(base);
            if !slices.has_stalls || self.is_over() || !slices.refine(deadline) {
                return Ok(Some((reasons, is_bound)));
            }
        }
    }

    fn reduce(
        &mut self,
        subject: &Subject,
        wanted: Reductions,
        library: &mut dyn Library,
    ) -> Result<(), Refusal> {
        let (search, deadline) = (self.search, self.control.deadline);
        let (reach, bindings) = (wanted.slices.then_some(0), &subject.bindings[..]);
        let summary =
            if wanted.abstracts { search.summary(subject, library, deadline)? } else { None };
        let mut slices = Slices::new(search, summary.as_ref(), reach, deadline);
        let mut abstracted = None;
        if wanted.abstracts {
            abstracted = self.abstract_slices(&mut slices, (bindings, library), false)?;
        }
        if !self.is_over() {
            if summary.is_some() {
                slices = Slices::new(search, None, reach, deadline);
            }
            // What the user has bound may be all that makes the search end.
            let is_bound = abstracted.as_ref().is_some_and(|own| own.1);
            self.search_slices(&mut slices, !is_bound, is_bound.then_some(LAST_LOOK))?;
        }
        let is_wide =
            self.report.setbacks.iter().any(|own| own.obstacle == Obstacle::Bound(Bound::Choices));
        let concrete = self.report.setbacks.clone();
        if wanted.abstracts && is_wide && abstracted.is_none() && !self.is_over() {
            abstracted = self.abstract_slices(&mut slices, (bindings, library), true)?;
        }
        let mut reasons = abstracted.map(|own| own.0).unwrap_or_default();
        reasons.extend(concrete);
        reasons
            .extend(self.control.go_on().err().filter(|_| reasons.is_empty()).map(Setback::from));
        let mut seen = Vec::new();
        reasons.retain(|own| {
            let key = (own.obstacle, own.text.clone());
            !seen.contains(&key) && {
                seen.push(key);
                true
            }
        });
        reasons.extend(reasons.is_empty().then(|| Obstacle::Unconfirmed.into()));
        self.report.setbacks = if self.open().is_empty() { Vec::new() } else { reasons };
        Ok(())
    }
}

impl Search<'_> {
    /// The model with summaries in the place of the objects that are bound, if any is.
    pub fn summary(
        &self,
        subject: &Subject,
        library: &mut dyn Library,
        deadline: Deadline,
    ) -> Result<Option<Reduced>, Refusal> {
        if !self.can_be_sliced() || subject.bindings.iter().all(|own| own.model.is_none()) {
            return Ok(None);
        }
        let (whole, Some(flow)) = (Reduced::whole(&self.model), Flow::new(&self.model, deadline))
        else {
            return Ok(None);
        };
        match reduce::summarise(&whole, &flow, &subject.bindings, library) {
            Ok(summarised) => Ok(summarised.and_then(valid)),
            Err(Hindrance::Conflict(conflict)) => Err(conflict.into()),
            Err(Hindrance::Observed(at)) => {
                let error = Diagnostic::new(
                    Code::BindingConflict,
                    "a predicate looks into an object that is abstracted",
                );
                Err(error.at(subject.lines[at][0], "bound here").help("leave this line out, or keep what the predicate needs in a field of its own").into())
            }
        }
    }
}

impl Compiler {
    pub(super) fn settle(
        &mut self,
        subject: &Subject,
        search: &Search,
        (engine, wanted): (Engine, Reductions),
        control: Control,
    ) -> Option<(Report, Extent)> {
        let outcomes =
            search.options.properties.iter().map(|&own| (own, Outcome::Unknown)).collect();
        let extent = Extent { commands: [search.model.commands().count(); 2], ..Extent::default() };
        let (effort, report) =
            (Effort::new(self.options.effort), Report { outcomes, ..Report::default() });
        let mut progress = Progress { search, engine, control, effort, report, extent };
        let outer = std::mem::replace(&mut self.deadline, control.deadline);
        let ending = progress.reduce(subject, wanted.of(subject), self);
        self.deadline = outer;
        self.refuse(subject, ending)?;
        progress.extent.guessed.retain(|_| progress.extent.is_abstract);
        Some((progress.report, progress.extent))
    }

    pub(super) fn refuse<T>(&mut self, subject: &Subject, ending: Result<T, Refusal>) -> Option<T> {
        let ending = ending.map_err(|refusal| match refusal {
            Refusal::Failed(error) => *error,
            Refusal::Conflict(conflict) => {
                setbacks::conflict(&conflict, &subject.lines, &mut self.sources)
            }
        });
        self.report(ending)
    }
}
