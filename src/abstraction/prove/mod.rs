//! Finds what is true of an abstraction.
//!
//! A result is in a cell because a concrete witness was evaluated, and out of it because that was
//! proved. What is neither stays open, and counts as possible. Sampling only makes this quicker.
//!
//! First `concretisation` finds where each token's values lie. Then `schedule` deals out the cells,
//! and `cell` settles each. Abstractions of objects go through `objects` and `method` instead.

mod bit_patterns;
mod blocks;
mod cell;
mod concretisation;
mod cover;
mod findings;
mod float_runs;
mod integer_runs;
mod method;
mod objects;
mod pieces;
mod question;
mod reduced_product;
mod samples;
mod schedule;

pub(crate) use findings::{Cardinality, Finding, Findings, UndecidedCell};
pub(crate) use question::{Question, Scope};
pub(crate) use reduced_product::{Factors, ProductTokens, product_tokens};

use crate::base::deadline::Deadline;
use crate::logic::concrete::Type;
use crate::logic::solver::{Answer, Searcher};
use concretisation::Concretisation;

/// The same question gets the same findings, unless the deadline passes.
pub(crate) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let is_object = question.classifiers[0].ty == Type::Object;
    let findings = if is_object { objects::prove } else { prove_scalars }(question, deadline);
    Findings { timed_out: deadline.has_passed(), ..findings }
}

fn prove_scalars(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (subject, unclassified) = Concretisation::of(&question.classifiers[0], &mut searcher);
    let mut findings = Findings { unclassified, ..Findings::default() };
    if matches!(findings.unclassified, Answer::Found(_)) {
        return findings;
    }
    findings.cardinalities = subject.cardinalities();
    findings.dead_arms = subject.dead_arms(&mut searcher);
    let mut concretes = vec![subject];
    for classifier in &question.classifiers[1..] {
        let (concrete, unclassified) = Concretisation::of(classifier, &mut searcher);
        findings.is_blocked |= unclassified != Answer::Impossible;
        concretes.push(concrete);
    }
    if !findings.is_blocked {
        (findings.operations, findings.stopped_at) =
            schedule::derive(question, &concretes, deadline);
    }
    findings
}
