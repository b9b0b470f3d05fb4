//! What `verify` found of a program, for people and as JSON.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde::Serialize;

use super::arguments::Format;
use super::contexts;
use super::progress::figures;
use crate::base::diagnostic::{Verdict, count, list, printable};
use crate::program::checker::{self, Counterexample, Place, Waiter};
use crate::program::driver::{
    self, Check, Decided, Decision, Engine, PossibleViolation, Sensitive,
};

/// Of one thread's longer run, people are shown this many steps from the beginning and the end.
const FIRST_STEPS: usize = 6;
const LAST_STEPS: usize = 10;
const MOST_INPUTS: usize = 20;
const MOST_CLAUSES: usize = 20;

#[derive(Serialize)]
pub(super) struct Property<'a> {
    property: &'a str,
    verdict: &'static str,
    reason: &'a str,
    assumptions: &'a [String],
    engine: Option<&'static str>,
    invariant: &'a [String],
    states: usize,
    transitions: u64,
    #[serde(flatten)]
    cost: Option<Cost>,
    message: Option<&'a str>,
    inputs: Vec<String>,
    /// The lines of the abstractions that basl chose.
    bindings: Vec<String>,
    violations: Vec<Violation<'a>>,
    trace: Vec<Step<'a>>,
    /// The position in `trace` from which it repeats.
    r#loop: Option<usize>,
    waiting: &'a [Waiter],
    output: Option<&'a str>,
    safe_preemptions: Option<u32>,
    #[serde(flatten)]
    data_flow: Option<DataFlow<'a>>,
    #[serde(flatten)]
    test: Option<Test<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    checks: &'a [Check],
    skipped: bool,
    cached: bool,
}

/// Only a typestate's, or one of several races, has a message and a trace.
#[derive(Serialize)]
struct Violation<'a> {
    #[serde(flatten)]
    place: &'a Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Step<'a>>>,
}

#[derive(Serialize)]
struct DataFlow<'a> {
    possible: &'a [PossibleViolation],
    sensitive: &'a [Sensitive],
    suspects: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis_seconds: Option<f64>,
}

#[derive(Serialize)]
struct Cost {
    seconds: f64,
    bytes: usize,
    restarts: u32,
    /// Of the model that was searched, and of the whole one.
    commands: usize,
    all_commands: usize,
    r#abstract: bool,
}

#[derive(Serialize)]
struct Step<'a> {
    thread: &'a str,
    #[serde(flatten)]
    place: &'a Place,
    events: &'a [String],
    changes: Vec<Change<'a>>,
    omitted: usize,
}

#[derive(Serialize)]
struct Change<'a> {
    variable: &'a str,
    value: &'a str,
}

fn step(step: &checker::Step) -> Step<'_> {
    let checker::Step { thread, place, events, omitted, .. } = step;
    let changes = step.changes.iter().map(|(variable, value)| Change { variable, value }).collect();
    Step { thread, place, events, changes, omitted: *omitted }
}

fn violations(decision: &Decision) -> impl Iterator<Item = Violation<'_>> {
    let are_separate = decision.data_flow.is_some() || decision.counterexamples.len() > 1;
    decision.counterexamples.iter().flat_map(move |found| {
        found.places.iter().map(move |(place, _)| Violation {
            place,
            message: are_separate.then_some(&found.message),
            trace: are_separate.then(|| found.steps.iter().map(step).collect()),
        })
    })
}

fn analysis(data_flow: &driver::DataFlow, wants_cost: bool) -> DataFlow<'_> {
    let driver::DataFlow { ref possible, ref sensitive, suspects, seconds } = *data_flow;
    DataFlow { possible, sensitive, suspects, analysis_seconds: wants_cost.then_some(seconds) }
}

pub(super) fn json(decided: &Decided, wants_cost: bool) -> Vec<Property<'_>> {
    let checker::Statistics { states, transitions, bytes, seconds, restarts, .. } =
        decided.statistics;
    let (commands, all_commands) = (decided.extent.kept_commands(), decided.extent.all_commands);
    let r#abstract = decided.extent.is_abstract;
    let cost = || Cost { seconds, bytes, restarts, commands, all_commands, r#abstract };
    let properties = decided.decisions.iter().map(|decision| {
        let found = decision.counterexamples.first();
        Property {
            property: &decision.property,
            verdict: decision.verdict.as_str(),
            reason: &decision.reason,
            assumptions: decided.assumptions_of(decision),
            engine: (decision.verdict != Verdict::Unknown).then(|| decision.engine.name()),
            invariant: &decision.invariant,
            states,
            transitions,
            cost: wants_cost.then(cost),
            message: found.map(|found| &*found.message),
            inputs: found.iter().flat_map(|found| &found.inputs).map(i64::to_string).collect(),
            bindings: decided.extent.bind_lines(),
            violations: violations(decision).collect(),
            trace: found.iter().flat_map(|found| &found.steps).map(step).collect(),
            r#loop: found.and_then(|found| found.cycle),
            waiting: found.map_or(&[], |found| &found.waiters),
            output: found.map(|found| &*found.output),
            safe_preemptions: decided.extent.safe_preemptions.filter(|_| {
                decision.verdict == Verdict::Unknown
                    && decision.property != checker::Property::TERMINATION
            }),
            test: decided.test.as_ref().map(|run| Test {
                checks: &run.checks,
                skipped: run.is_skipped,
                cached: run.is_cached,
            }),
            data_flow: decision.data_flow.as_ref().map(|data_flow| analysis(data_flow, wants_cost)),
        }
    });
    properties.collect()
}

pub(super) fn write(
    out: &mut impl Write,
    decided: &Decided,
    wants_cost: bool,
    format: Format,
) -> io::Result<()> {
    for decision @ Decision { property, reason, .. } in &decided.decisions {
        let (run, verdict) = (decided.test.as_ref(), decided.verdict_of(decision));
        let source = if run.is_some_and(|run| run.is_cached) { " (cached)" } else { "" };
        writeln!(out, "{verdict}: {}{source}", printable(&format!("{property}: {reason}")))?;
        if format == Format::Human {
            let mut lines = details(decision, wants_cost);
            let violated = run
                .iter()
                .flat_map(|run| &run.checks)
                .filter(|check| check.verdict == Verdict::Violated.as_str());
            let others = violated.map(|check| format!("{}: {}", check.property, check.reason));
            lines.extend(
                others
                    .filter(|other| other != reason)
                    .map(|other| format!("also violated: {other}")),
            );
            lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line.trim_end())))?;
        }
    }
    if format == Format::Human {
        let clauses = IndexSet::<_>::from_iter(
            decided.decisions.iter().flat_map(|decision| &decision.invariant),
        );
        for clause in clauses.iter().take(MOST_CLAUSES) {
            writeln!(out, "  invariant: {}", printable(clause))?;
        }
        if clauses.len() > MOST_CLAUSES {
            writeln!(
                out,
                "  … and {}, which JSON has",
                count(clauses.len() - MOST_CLAUSES, "more clause")
            )?;
        }
    }
    // Those of tests come once, with the summary.
    for assumption in decided.assumptions.iter().filter(|_| decided.test.is_none()) {
        writeln!(out, "  {}", printable(&assuming(assumption)))?;
    }
    let bind_lines = decided.extent.bind_lines();
    if !bind_lines.is_empty() {
        writeln!(out, "  // The abstractions that were found, for a `.prop` file:")?;
        bind_lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    if wants_cost {
        let (kept, all) = (decided.extent.kept_commands(), decided.extent.all_commands);
        writeln!(out, "{}; {kept} of {all} commands", figures(&decided.statistics))?;
    }
    Ok(())
}

pub(super) fn assuming(assumption: &str) -> String {
    format!("assuming that {assumption}")
}

/// Which engine has found a violation, unless that is a search.
pub(super) fn finder(decision: &Decision) -> Option<String> {
    let is_told = decision.verdict == Verdict::Violated
        && matches!(decision.engine, Engine::Symbolic | Engine::Rewrite);
    is_told.then(|| format!("found by the {} engine", decision.engine.name()))
}

pub(super) fn inputs(found: &Counterexample) -> Option<String> {
    let shown = found.inputs.iter().take(MOST_INPUTS).map(i64::to_string);
    let more = (found.inputs.len() > MOST_INPUTS).then(|| "…".to_owned());
    let all: Vec<_> = shown.chain(more).collect();
    (!all.is_empty()).then(|| format!("inputs: {}", all.join(", ")))
}

/// A sentence that follows the thread's name.
pub(super) fn waiting(waiter: &Waiter, place: Option<&Place>) -> String {
    let holds = match &waiter.holds[..] {
        [] => String::new(),
        locks => format!("holds {}, and ", list(locks, "and")),
    };
    let at = place.map_or(String::new(), |at| format!("at {} ", at.brief()));
    format!("{holds}waits {at}{}", waiter.waits)
}

pub(super) fn details(decision: &Decision, wants_cost: bool) -> Vec<String> {
    let headed = |found: &Counterexample| {
        let at = found.places.first().map(|(at, _)| format!("at {}, ", at.brief()));
        let heading = format!("{}{}:", at.unwrap_or_default(), found.message);
        [heading].into_iter().chain(describe(found).into_iter().map(|line| format!("  {line}")))
    };
    let mut lines = match &decision.counterexamples[..] {
        [only] => describe(only),
        all => all.iter().flat_map(headed).collect(),
    };
    lines.extend(finder(decision));
    let Some(data_flow) = &decision.data_flow else { return lines };
    for possible in &data_flow.possible {
        lines.push(format!("possible: at {}, {}", possible.place.brief(), possible.message));
    }
    if wants_cost {
        let suspects = count(data_flow.suspects, "place");
        lines.push(format!("data flow suspects {suspects}, in {:.2} s", data_flow.seconds));
        lines.extend(data_flow.sensitive.iter().map(contexts::describe));
    }
    lines
}

fn describe(found: &Counterexample) -> Vec<String> {
    let widest =
        |width: fn(&checker::Step) -> usize| found.steps.iter().map(width).max().unwrap_or(0);
    let thread = widest(|step| step.thread.chars().count());
    let place = widest(|step| step.place.brief().chars().count());
    let mut lines = Vec::new();
    let (stem, cycle) = found.steps.split_at(found.cycle.unwrap_or(found.steps.len()));
    let runs = |steps| <[checker::Step]>::chunk_by(steps, |a, b| a.thread == b.thread);
    let first_of_cycle = runs(stem).count();
    for (position, run) in runs(stem).chain(runs(cycle)).enumerate() {
        if position == first_of_cycle {
            lines.push("and then again and again:".to_owned());
        }
        let hidden = FIRST_STEPS..run.len().saturating_sub(LAST_STEPS);
        for (at, step) in run.iter().enumerate() {
            if hidden.len() < 2 || !hidden.contains(&at) {
                let name = if at == 0 { &*step.thread } else { "" };
                let (at, events) = (step.place.brief(), step.events.join("; "));
                lines.push(format!("{name:thread$}  {at:place$}  {events}"));
            } else if at == hidden.start {
                let more = run.iter().map(|step| step.omitted).sum::<usize>();
                let least = if more > 0 { "at least " } else { "" };
                let steps = count(hidden.len() + more, "more step");
                lines.push(format!("{:thread$}  … {least}{steps}", ""));
            }
        }
    }
    lines.extend(inputs(found));
    lines.extend(
        found
            .waiters
            .iter()
            .map(|waiter| format!("{} {}", waiter.thread, waiting(waiter, waiter.place.as_ref()))),
    );
    lines
}
