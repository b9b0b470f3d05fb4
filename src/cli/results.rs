//! What `verify` found, for people and as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::arguments::Format;
use crate::base::diagnostic::{count, printable};
use crate::spad::engine::{Language, TraceStep};
use crate::spad::{Method, Outcome};

#[derive(Serialize)]
pub(super) struct Property<'a> {
    property: &'a str,
    file: &'a str,
    verdict: &'static str,
    reason: &'a str,
    assumptions: &'a [String],
    method: Option<&'static str>,
    invariant: Option<&'a [String]>,
    states: usize,
    safe_steps: Option<usize>,
    safe_handshakes: Option<usize>,
    trace: Vec<Step<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prefixes: Option<&'a Language>,
}

#[derive(Serialize)]
pub(super) struct Step<'a> {
    state: &'a str,
    #[serde(serialize_with = "as_map")]
    variables: &'a [(String, String)],
    moves: Vec<Move<'a>>,
}

#[derive(Serialize)]
struct Move<'a> {
    thread: &'a str,
    rule: &'a str,
    file: &'a str,
    line: u32,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

pub(super) fn json(outcome: &Outcome) -> Property<'_> {
    let (file, progress) = (&*outcome.file, &outcome.found.progress);
    Property {
        property: outcome.property(),
        file,
        verdict: outcome.found.verdict().as_str(),
        reason: outcome.reason(),
        assumptions: &outcome.assumptions,
        method: outcome.method().map(Method::name),
        invariant: outcome.invariant(),
        states: progress.states,
        safe_steps: progress.safe_steps,
        safe_handshakes: progress.safe_handshakes,
        trace: steps(outcome),
        prefixes: progress.language.as_ref(),
    }
}

pub(super) fn steps(outcome: &Outcome) -> Vec<Step<'_>> {
    outcome.trace().iter().map(|taken| step(taken, &outcome.file)).collect()
}

fn step<'a>(step: &'a TraceStep, file: &'a str) -> Step<'a> {
    let moves = step.moves.iter();
    let moves = moves.map(|by| Move { thread: &by.thread, rule: &by.rule, file, line: by.line });
    Step { state: &step.term, variables: &step.variables, moves: moves.collect() }
}

pub(super) fn write(out: &mut impl Write, outcome: &Outcome, format: Format) -> io::Result<()> {
    let lines = if format == Format::Short { 1 + outcome.assumptions.len() } else { usize::MAX };
    for line in outcome.to_string().lines().take(lines) {
        writeln!(out, "{}", printable(line))?;
    }
    let Some(Language { words, size }) = &outcome.found.progress.language else { return Ok(()) };
    let (is_whole, first) = (words.len() as u64 == *size, words.len());
    let shown = if is_whole { "" } else { &format!(", of which the first {first} are shown") };
    writeln!(out, "  the prefix language has {}{shown}", count(*size as usize, "word"))?;
    words.iter().try_for_each(|word| writeln!(out, "    {word}"))
}
