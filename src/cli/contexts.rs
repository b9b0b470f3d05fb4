//! What `extract --emit stats` counts, and which procedures keep their contexts.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::diagnostic::printable;
use crate::program::driver::{ContextCounts, Sensitive};
use crate::program::typestate::Locations;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    locations: BTreeMap<&'static str, Locations>,
    sensitive: &'a [Sensitive],
}

pub(super) fn json(counts: &ContextCounts) -> Report<'_> {
    Report { locations: counts.locations.into(), sensitive: &counts.sensitive }
}

pub(super) fn describe(Sensitive { procedure, reason }: &Sensitive) -> String {
    printable(&format!("{procedure} keeps its contexts: {reason}")).to_string()
}

pub(super) fn text(counts: &ContextCounts) -> String {
    let figures = counts.locations.map(|(policy, counted)| {
        [policy.to_owned(), counted.procedures.to_string(), counted.statements.to_string()]
    });
    let heading = ["context", "procedures", "statements"].map(str::to_owned);
    let rows = [&[heading][..], &figures].concat();
    let [a, b, c] = [0, 1, 2].map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let table = rows.iter().map(|[policy, procedures, statements]| {
        format!("{policy:a$}  {procedures:>b$}  {statements:>c$}")
    });
    table.chain(counts.sensitive.iter().map(describe)).map(|line| line + "\n").collect()
}
