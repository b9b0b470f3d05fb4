//! What `extract --emit stats` counts, and which procedures keep their contexts.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::diagnostic::printable;
use crate::program::driver::{self, ContextCounts};

#[derive(Serialize)]
pub(super) struct Report<'a> {
    locations: BTreeMap<&'static str, Locations>,
    sensitive: Vec<Sensitive<'a>>,
}

#[derive(Serialize)]
struct Locations {
    procedures: u128,
    statements: u128,
}

#[derive(Serialize)]
pub(super) struct Sensitive<'a> {
    procedure: &'a str,
    reason: &'a str,
}

pub(super) fn sensitive(choice: &driver::Sensitive) -> Sensitive<'_> {
    Sensitive { procedure: &choice.procedure, reason: &choice.reason }
}

pub(super) fn json(counts: &ContextCounts) -> Report<'_> {
    let locations = counts.locations.map(|(policy, counted)| {
        (policy, Locations { procedures: counted.procedures, statements: counted.statements })
    });
    Report {
        locations: locations.into(),
        sensitive: counts.sensitive.iter().map(sensitive).collect(),
    }
}

pub(super) fn describe(driver::Sensitive { procedure, reason }: &driver::Sensitive) -> String {
    printable(&format!("{procedure} keeps its contexts: {reason}")).to_string()
}

pub(super) fn text(counts: &ContextCounts) -> String {
    let figures = counts.locations.map(|(policy, counted)| {
        [policy.to_owned(), counted.procedures.to_string(), counted.statements.to_string()]
    });
    let rows: Vec<_> = [["context", "procedures", "statements"].map(str::to_owned)]
        .into_iter()
        .chain(figures)
        .collect();
    let [a, b, c] = [0, 1, 2].map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let table = rows.iter().map(|[policy, procedures, statements]| {
        format!("{policy:a$}  {procedures:>b$}  {statements:>c$}")
    });
    table.chain(counts.sensitive.iter().map(describe)).map(|line| line + "\n").collect()
}
