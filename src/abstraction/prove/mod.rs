//! Finds what is true of an abstraction.
//!
//! A result is in a cell because a concrete witness was evaluated, and out of it because that was
//! proved. What is neither stays open. Sampling and guessing only make this quicker.

mod cell;
mod extent;
mod facts;
mod findings;
mod floats;
mod objects;
mod partition;
mod preimage;
mod question;
mod reduced_product;
mod samples;
mod schedule;
mod survey;
mod territory;

pub(crate) use findings::{Cardinality, Finding, Findings};
pub(crate) use question::{Question, Scope};
pub(crate) use reduced_product::{Factors, ProductTokens, product_tokens};

use crate::base::deadline::Deadline;
use crate::logic::concrete::Type;
use crate::logic::solver::{Answer, Searcher};
use survey::Survey;

/// The same question gets the same findings, unless the deadline passes.
pub(crate) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let is_object = question.classifiers[0].ty == Type::Object;
    let findings = if is_object { objects::prove } else { prove_scalars }(question, deadline);
    Findings { timed_out: deadline.has_passed(), ..findings }
}

fn prove_scalars(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (subject, unclassified) = Survey::of(&question.classifiers[0], &mut searcher);
    let mut findings = Findings::new(unclassified);
    if matches!(findings.unclassified, Answer::Found(_)) {
        return findings;
    }
    findings.cardinalities = facts::cardinalities(&subject);
    findings.dead_arms = facts::dead_arms(&subject, &mut searcher);
    let mut surveys = vec![subject];
    for classifier in &question.classifiers[1..] {
        let (survey, unclassified) = Survey::of(classifier, &mut searcher);
        findings.is_blocked |= unclassified != Answer::Impossible;
        surveys.push(survey);
    }
    if !findings.is_blocked {
        findings.operations = schedule::derive(question, &surveys, deadline);
    }
    findings
}
