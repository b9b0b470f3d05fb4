//! Turns what a search has found into a verdict for each property, and into diagnostics.

use super::page::PageDetails;
use super::search::Attribution;
use super::test::TestRun;
use super::{DataFlow, Engine, Extent, Failure, Findings, Search, Subject, reasons};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, count, quoted};
use crate::base::source::Span;
use crate::driver::Compiler;
use crate::program::bir::Gap;
use crate::program::checker::{
    Counterexample, Limits, Obstacle, Outcome, Property, Report, Statistics, UnknownReason,
};

pub(crate) struct Decision {
    pub property: String,
    pub verdict: Verdict,
    pub reason: String,
    /// Only a typestate or a race has several.
    pub counterexamples: Vec<Counterexample>,
    /// Only a typestate has one.
    pub data_flow: Option<DataFlow>,
    /// The one that has decided it, if one has.
    pub engine: Engine,
    /// Of a proof for unbounded data or threads.
    pub invariant: Vec<String>,
}

impl Decision {
    /// Without a counterexample.
    pub fn new(property: String, verdict: Verdict, reason: String) -> Self {
        let (counterexamples, invariant) = Default::default();
        Self {
            property,
            verdict,
            reason,
            counterexamples,
            data_flow: None,
            engine: Engine::Builtin,
            invariant,
        }
    }
}

/// What one search has decided.
#[derive(Default)]
pub(crate) struct Decided {
    pub decisions: Vec<Decision>,
    /// What its proofs take for granted.
    pub assumptions: Vec<String>,
    pub statistics: Statistics,
    pub extent: Extent,
    pub page: Option<PageDetails>,
    /// If its one decision is on a test.
    pub test: Option<TestRun>,
}

impl Decided {
    /// As people are told it, for whom a test that is skipped does not hold.
    pub fn verdict_of(&self, decision: &Decision) -> &'static str {
        let is_skipped = self.test.as_ref().is_some_and(|run| run.is_skipped);
        if is_skipped { "skipped" } else { decision.verdict.as_str() }
    }

    /// Only a proof takes anything for granted.
    pub fn assumptions_of(&self, decision: &Decision) -> &[String] {
        if decision.verdict == Verdict::Holds { &self.assumptions } else { &[] }
    }
}

pub(super) fn conclude(
    subject: &Subject,
    search: &Search,
    findings: Findings,
    compiler: &mut Compiler,
) -> Decided {
    let why_unknown = report_reasons(&findings, &search.options.limits, compiler);
    let Report { outcomes, statistics, vacuity, assumptions, warnings, .. } = findings.report;
    for (place, text) in &warnings {
        compiler.diagnostics.push(reasons::warning(place, text, &mut compiler.sources));
    }
    let mut decisions = Vec::new();
    for (property, outcome) in outcomes {
        let name = property.name(&search.model);
        let declared = subject.declarations.get(name).copied();
        let mut counterexamples = Vec::new();
        let answer = findings
            .extent
            .iter()
            .flat_map(|extent| &extent.answers)
            .find(|answer| answer.property == property);
        let (verdict, reason) = match outcome {
            Outcome::Holds => {
                if let Some(reason) = &vacuity {
                    compiler.diagnostics.push(vacuous(name, reason, declared));
                }
                (
                    Verdict::Holds,
                    answer.and_then(Attribution::reason).unwrap_or_else(|| proof(&statistics)),
                )
            }
            Outcome::Unknown => match coverage(&findings.extent).filter(|_| property.is_safety()) {
                Some(covered) => (Verdict::Unknown, format!("{covered}; {why_unknown}")),
                None => (Verdict::Unknown, why_unknown.clone()),
            },
            Outcome::Violated(mut first) => {
                counterexamples = std::mem::take(&mut first.others);
                counterexamples.insert(0, *first);
                for found in &counterexamples {
                    report_violation(name, property, found, declared, compiler);
                }
                let reason = match &counterexamples[..] {
                    [only] => only.message.clone(),
                    races => format!("on {}", count(races.len(), "variable")),
                };
                (Verdict::Violated, reason)
            }
        };
        let engine = answer.map_or(Engine::Builtin, |answer| answer.engine);
        let invariant = answer
            .iter()
            .flat_map(|answer| &answer.proof)
            .flat_map(|proof| proof.invariant.clone())
            .collect();
        let decision = Decision::new(name.to_owned(), verdict, reason);
        decisions.push(Decision { counterexamples, engine, invariant, ..decision });
    }
    // The run's verdict comes from the diagnostics, and must never be better than a property's.
    if decisions.iter().any(|decision| decision.verdict > compiler.diagnostics.verdict()) {
        compiler.diagnostics.push(Diagnostic::internal("the search ended without saying why"));
    }
    let extent = findings.extent.unwrap_or_default();
    Decided { decisions, assumptions, statistics, extent, ..Decided::default() }
}

impl Attribution {
    /// The reason for `holds`, unless that is a search.
    pub fn reason(&self) -> Option<String> {
        Some(format!(
            "in every run, by the {} engine: {}",
            self.engine.name(),
            self.proof.as_ref()?.means
        ))
    }
}

/// The reason for `holds`.
pub(super) fn proof(statistics: &Statistics) -> String {
    format!("in every run, by {}", count(statistics.states, "state"))
}

/// What a search that was cut off has shown.
fn coverage(extent: &Option<Extent>) -> Option<String> {
    Some(match extent.as_ref()?.safe_preemptions? {
        0 => "no violation in any schedule without preemptions".to_owned(),
        most => format!(
            "no violation in any schedule with up to {}",
            count(most as usize, "preemption")
        ),
    })
}

/// Reports why a search was not complete, and gives the reason for `unknown`.
pub(super) fn report_reasons(
    Findings { report, extent }: &Findings,
    limits: &Limits,
    compiler: &mut Compiler,
) -> String {
    let mut diagnose =
        |reason| reasons::diagnose(reason, limits, &report.statistics, &mut compiler.sources);
    // What ends a run has to be mended first, so an under-approximation is only a note to it.
    let ends_run = |UnknownReason { obstacle, .. }: &&UnknownReason| {
        matches!(obstacle, Obstacle::Gap(Gap::Unsupported | Gap::Missing) | Obstacle::Fault(_))
    };
    let (ending, others): (Vec<_>, Vec<_>) = report.reasons.iter().partition(ends_run);
    // So is why another engine has done no better than the search.
    let has_searched =
        report.reasons.iter().any(|reason| !reason.obstacle.is_of_unbounded_engine());
    let is_note = |reason: &&UnknownReason| {
        !ending.is_empty() && reason.obstacle == Obstacle::Gap(Gap::UnderApproximation)
            || has_searched && reason.obstacle.is_of_unbounded_engine()
    };
    let (notes, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_note);
    let mut errors: Vec<_> = ending.into_iter().chain(others).map(&mut diagnose).collect();
    for note in notes.into_iter().map(diagnose) {
        errors[0].notes.push(format!("besides, {}", note.message));
    }
    errors.iter_mut().for_each(|error| error.notes.extend(coverage(extent)));
    let reason = match errors.first() {
        Some(first) => first.message.clone(),
        None if extent.is_none() => "only the trace was replayed".to_owned(),
        None => "the search stopped at the first violation; `--all` goes on".to_owned(),
    };
    errors.into_iter().for_each(|error| compiler.diagnostics.push(error));
    reason
}

/// `declared` is where the user has written the property.
pub(super) fn report_violation(
    name: &str,
    property: Property,
    found: &Counterexample,
    declared: Option<Span>,
    compiler: &mut Compiler,
) {
    let mut error = Diagnostic::new(Code::Violation, format!("{name}: {}", found.message));
    for (place, label) in &found.places {
        error = reasons::placed(error, place, label, &mut compiler.sources);
    }
    if let Some(span) = declared {
        error = error.at(span, "this property");
    }
    compiler.diagnostics.push(error.help(match property {
        Property::Deadlock => {
            "take locks in one order, wait in a loop on a condition, and shut executors down"
        }
        Property::Race => {
            "guard both accesses with one lock, or make the variable volatile or atomic; \
             a `.prop` file can accept a race that is meant, by `accept race CLASS.FIELD;`"
        }
        Property::Termination => {
            "let the loop block or end when it cannot get on; the trace shows the way to it, and then one round"
        }
        _ if found.cycle.is_some() => "the trace shows the way to the loop, and then the loop",
        _ => "the trace shows how the program gets there",
    }));
}

pub(super) fn report_failure<T>(
    result: Result<T, Failure>,
    subject: &Subject,
    compiler: &mut Compiler,
) -> Option<T> {
    let result = result.map_err(|failure| match failure {
        Failure::Engine(error) => *error,
        Failure::Binding(error) => {
            reasons::abstraction_error(&error, &subject.bind_lines, &mut compiler.sources)
        }
    });
    compiler.report(result)
}

fn vacuous(name: &str, reason: &str, declared: Option<Span>) -> Diagnostic {
    let message = format!("{} holds only because {reason}", quoted(name));
    let help = "check that its predicates name the places and values that you mean";
    let warning = Diagnostic::new(Code::Vacuous, message).help(help);
    let Some(span) = declared else { return warning };
    warning.at(span, "nothing is asked of any run")
}
