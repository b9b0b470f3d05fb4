//! Finds what is true of an abstraction.
//!
//! A result is in a cell because a concrete witness was evaluated, and out of it because that was
//! proved. What is neither stays open. Sampling and guessing only make this quicker.

mod cell;
mod extent;
mod facts;
mod findings;
mod partition;
mod preimage;
mod question;
mod samples;
mod schedule;
mod survey;

pub(crate) use findings::{Census, Finding, Findings};
pub(crate) use question::{Question, Scope};

use crate::solver::{Answer, Deadline, Searcher};
use survey::Survey;

/// The same question gets the same findings, unless the deadline passes.
pub(crate) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (subject, unclassified) = Survey::of(&question.classifiers[0], &mut searcher);
    let mut findings = Findings::new(unclassified);
    if !matches!(findings.unclassified, Answer::Found(_)) {
        findings.census = facts::census(&subject);
        findings.dead_arms = facts::dead_arms(&subject, &mut searcher);
        let others = question.classifiers[1..].iter().map(|c| Survey::of(c, &mut searcher).0);
        let surveys: Vec<_> = std::iter::once(subject).chain(others).collect();
        findings.operations = schedule::derive(question, &surveys, deadline);
    }
    findings.timed_out = deadline.has_passed();
    findings
}
