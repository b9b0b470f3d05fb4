//! What `verify` found of a program, for people and as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::arguments::Format;
use super::progress::figures;
use super::sizes;
use crate::base::diagnostic::{Verdict, count, list, printable};
use crate::program::checker::{self, Counterexample};
use crate::program::driver::{Decided, Decision};

/// Of one thread's longer run, people are shown this many steps from the beginning and the end.
const SHOWN: (usize, usize) = (6, 10);
const MOST_INPUTS: usize = 20;

#[derive(Serialize)]
pub(super) struct Property<'a> {
    property: &'a str,
    verdict: &'static str,
    reason: &'a str,
    assumptions: &'a [String],
    states: usize,
    transitions: u64,
    #[serde(flatten)]
    cost: Option<Cost>,
    message: Option<&'a str>,
    inputs: Vec<String>,
    /// The lines of the abstractions that were guessed.
    bindings: Vec<String>,
    violations: Vec<Violation<'a>>,
    trace: Vec<Step<'a>>,
    /// The position in `trace` from which it repeats.
    r#loop: Option<usize>,
    waiting: Vec<Waiter<'a>>,
    output: Option<&'a str>,
    #[serde(flatten)]
    reasoning: Option<Reasoning<'a>>,
}

/// Only a typestate's, or one of several races, has a message, and a trace once it is confirmed.
#[derive(Serialize)]
struct Violation<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Step<'a>>>,
}

#[derive(Serialize)]
struct Reasoning<'a> {
    possible: Vec<Violation<'a>>,
    sensitive: Vec<sizes::Sensitive<'a>>,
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
struct Place<'a> {
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct Step<'a> {
    thread: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    events: &'a [String],
    changes: Vec<Change<'a>>,
    omitted: usize,
}

#[derive(Serialize)]
struct Change<'a> {
    variable: &'a str,
    value: &'a str,
}

#[derive(Serialize)]
pub(super) struct Waiter<'a> {
    thread: &'a str,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    holds: &'a [String],
    waits: &'a str,
    blockers: &'a [String],
}

fn place(own: &checker::Place) -> Place<'_> {
    Place { file: &own.file, line: own.line }
}

fn step(own: &checker::Step) -> Step<'_> {
    let changes = own.changes.iter().map(|(variable, value)| Change { variable, value }).collect();
    Step {
        thread: &own.thread,
        place: place(&own.place),
        events: &own.events,
        changes,
        omitted: own.omitted,
    }
}

pub(super) fn waiter(own: &checker::Waiter) -> Waiter<'_> {
    let checker::Waiter { thread, holds, waits, blockers, .. } = own;
    Waiter { thread, place: own.place.as_ref().map(place), holds, waits, blockers }
}

fn violations(found: &Counterexample, has_own_traces: bool) -> impl Iterator<Item = Violation<'_>> {
    found.places.iter().map(move |own| Violation {
        place: place(&own.0),
        message: has_own_traces.then_some(&found.message),
        trace: has_own_traces.then(|| found.steps.iter().map(step).collect()),
    })
}

fn reasoning(own: &crate::program::driver::Reasoning, wants_cost: bool) -> Reasoning<'_> {
    let possible = own.possible.iter().map(|own| Violation {
        place: place(&own.0),
        message: Some(&own.1),
        trace: None,
    });
    Reasoning {
        possible: possible.collect(),
        sensitive: sizes::sensitive(&own.sensitive),
        suspects: own.suspects,
        analysis_seconds: wants_cost.then_some(own.seconds),
    }
}

pub(super) fn json(decided: &Decided, wants_cost: bool) -> Vec<Property<'_>> {
    let checker::Statistics { states, transitions, bytes, seconds, restarts } = decided.statistics;
    let [commands, all_commands] = decided.extent.commands;
    let each = decided.decisions.iter().map(|decision| {
        let all = &decision.counterexamples;
        let has_own_traces = decision.reasoning.is_some() || all.len() > 1;
        let found = all.first();
        Property {
            property: &decision.property,
            verdict: decision.verdict.as_str(),
            reason: &decision.reason,
            assumptions: if decision.verdict == Verdict::Holds {
                &decided.assumptions
            } else {
                &[]
            },
            states,
            transitions,
            cost: wants_cost.then_some(Cost {
                seconds,
                bytes,
                restarts,
                commands,
                all_commands,
                r#abstract: decided.extent.is_abstract,
            }),
            message: found.map(|own| &*own.message),
            inputs: found.iter().flat_map(|own| &own.inputs).map(i64::to_string).collect(),
            bindings: decided.extent.bind_lines(),
            violations: all.iter().flat_map(|own| violations(own, has_own_traces)).collect(),
            trace: found.iter().flat_map(|own| &own.steps).map(step).collect(),
            r#loop: found.and_then(|own| own.cycle),
            waiting: found.iter().flat_map(|own| &own.waiters).map(waiter).collect(),
            output: found.map(|own| &*own.output),
            reasoning: decision.reasoning.as_ref().map(|own| reasoning(own, wants_cost)),
        }
    });
    each.collect()
}

pub(super) fn write(
    out: &mut impl Write,
    decided: &Decided,
    wants_cost: bool,
    format: Format,
) -> io::Result<()> {
    for own @ Decision { property, verdict, reason, .. } in &decided.decisions {
        writeln!(out, "{}: {}", verdict.as_str(), printable(&format!("{property}: {reason}")))?;
        for line in if format == Format::Human { details(own, wants_cost) } else { Vec::new() } {
            writeln!(out, "  {}", printable(line.trim_end()))?;
        }
    }
    for assumption in &decided.assumptions {
        writeln!(out, "  assuming that {}", printable(assumption))?;
    }
    if !decided.extent.guessed.is_empty() {
        writeln!(out, "  // The abstractions that were found, for a `.prop` file:")?;
        decided.extent.bind_lines().iter().try_for_each(|own| writeln!(out, "  {own}"))?;
    }
    let [kept, all] = decided.extent.commands;
    if wants_cost {
        writeln!(out, "{}; {kept} of {all} commands", figures(&decided.statistics))
    } else {
        Ok(())
    }
}

fn details(
    Decision { counterexamples, reasoning, .. }: &Decision,
    wants_cost: bool,
) -> Vec<String> {
    let headed = |own: &Counterexample| {
        let at =
            own.places.first().map(|own| format!("at {}, ", brief(&own.0))).unwrap_or_default();
        [format!("{at}{}:", own.message)]
            .into_iter()
            .chain(describe(own).into_iter().map(|own| format!("  {own}")))
    };
    let mut lines = match &counterexamples[..] {
        [only] => describe(only),
        all => all.iter().flat_map(headed).collect(),
    };
    if let Some(own) = reasoning {
        lines.extend(
            own.possible.iter().map(|(at, what)| format!("possible: at {}, {what}", brief(at))),
        );
        if wants_cost {
            lines.push(format!(
                "data flow suspects {}, in {:.2} s",
                count(own.suspects, "place"),
                own.seconds
            ));
            lines.extend(sizes::choices(&own.sensitive));
        }
    }
    lines
}

/// A place without its folders.
fn brief(place: &checker::Place) -> String {
    let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    checker::Place { file, line: place.line }.to_string()
}

fn describe(found: &Counterexample) -> Vec<String> {
    let widest =
        |width: fn(&checker::Step) -> usize| found.steps.iter().map(width).max().unwrap_or(0);
    let (thread, place) =
        (widest(|own| own.thread.chars().count()), widest(|own| brief(&own.place).chars().count()));
    let mut lines = Vec::new();
    let (stem, cycle) = found.steps.split_at(found.cycle.unwrap_or(found.steps.len()));
    let runs = |steps| <[checker::Step]>::chunk_by(steps, |a, b| a.thread == b.thread);
    let first_of_cycle = runs(stem).count();
    for (position, run) in runs(stem).chain(runs(cycle)).enumerate() {
        if position == first_of_cycle {
            lines.push("and then again and again:".to_owned());
        }
        let hidden = SHOWN.0..run.len().saturating_sub(SHOWN.1);
        for (at, own) in run.iter().enumerate() {
            if hidden.len() < 2 || !hidden.contains(&at) {
                let name = if at == 0 { &*own.thread } else { "" };
                lines.push(format!(
                    "{name:thread$}  {:place$}  {}",
                    brief(&own.place),
                    own.events.join("; ")
                ));
            } else if at == hidden.start {
                let more = run.iter().map(|own| own.omitted).sum::<usize>();
                let least = if more > 0 { "at least " } else { "" };
                lines.push(format!(
                    "{:thread$}  … {least}{}",
                    "",
                    count(hidden.len() + more, "more step")
                ));
            }
        }
    }
    if !found.inputs.is_empty() {
        let shown = found.inputs.iter().take(MOST_INPUTS).map(i64::to_string);
        let more = (found.inputs.len() > MOST_INPUTS).then(|| "…".to_owned());
        lines.push(format!("inputs: {}", shown.chain(more).collect::<Vec<_>>().join(", ")));
    }
    for own in &found.waiters {
        let holds = if own.holds.is_empty() {
            String::new()
        } else {
            format!("holds {}, and ", list(&own.holds, "and"))
        };
        let at =
            own.place.as_ref().map(|place| format!("at {} ", brief(place))).unwrap_or_default();
        lines.push(format!("{} {holds}waits {at}{}", own.thread, own.waits));
    }
    lines
}
