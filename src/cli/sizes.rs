//! What `extract --emit stats` counts, and which procedures keep their contexts.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::diagnostic::printable;
use crate::program::driver::Sizes;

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

pub(super) fn sensitive(all: &[(String, String)]) -> Vec<Sensitive<'_>> {
    all.iter().map(|(procedure, reason)| Sensitive { procedure, reason }).collect()
}

pub(super) fn json(sizes: &Sizes) -> Report<'_> {
    let counted = sizes.locations.map(|(policy, own)| {
        (policy, Locations { procedures: own.procedures, statements: own.statements })
    });
    Report { locations: counted.into(), sensitive: sensitive(&sizes.sensitive) }
}

pub(super) fn choices(all: &[(String, String)]) -> impl Iterator<Item = String> {
    all.iter()
        .map(|(name, why)| printable(&format!("{name} keeps its contexts: {why}")).to_string())
}

pub(super) fn text(sizes: &Sizes) -> String {
    let counts = sizes.locations.map(|(policy, own)| {
        [policy.to_owned(), own.procedures.to_string(), own.statements.to_string()]
    });
    let rows: Vec<_> = [["context", "procedures", "statements"].map(str::to_owned)]
        .into_iter()
        .chain(counts)
        .collect();
    let [a, b, c] = [0, 1, 2].map(|at| rows.iter().map(|own| own[at].len()).max().unwrap_or(0));
    let table = rows.iter().map(|[policy, procedures, statements]| {
        format!("{policy:a$}  {procedures:>b$}  {statements:>c$}")
    });
    table.chain(choices(&sizes.sensitive)).map(|line| line + "\n").collect()
}
