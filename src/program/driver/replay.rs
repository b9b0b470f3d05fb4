//! Tries the runs that the user has saved, so that a known violation needs no search.

use super::{Findings, Search};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::checker::{Control, Outcome, Property, Replayer, Report, Witness};

#[derive(Clone)]
pub(crate) struct StoredRun {
    /// The name of the property that it violated.
    pub property: String,
    pub witness: Witness,
}

pub(super) struct Replayed {
    /// For each search, the violations that stored runs still show, if there are any.
    pub findings: Vec<Option<Findings>>,
    /// Whether some search's runs no longer violate anything, or no run was for any search.
    pub is_stale: bool,
}

pub(super) fn all(searches: &[Search], stored: &[StoredRun], control: Control) -> Replayed {
    let (mut findings, mut has_failed, mut is_unused) = (Vec::new(), false, !stored.is_empty());
    for search in searches {
        let mut names =
            search.options.properties.iter().map(|property| property.name(&search.model));
        let has_runs = names.any(|name| stored.iter().any(|run| run.property == name));
        let found = if has_runs { replay(search, stored, control) } else { None };
        is_unused &= !has_runs;
        has_failed |= has_runs && found.is_none();
        findings.push(found);
    }
    Replayed { findings, is_stale: is_unused || has_failed }
}

fn replay(search: &Search, stored: &[StoredRun], control: Control) -> Option<Findings> {
    let replayer = Replayer::new(&search.model, &search.options, Some(control));
    let outcome = |&property: &Property| {
        let mut runs = stored.iter().filter(|run| run.property == property.name(&search.model));
        let found = runs.find_map(|run| replayer.confirm(property, &run.witness, false));
        (property, found.map_or(Outcome::Unknown, |found| Outcome::Violated(Box::new(found))))
    };
    let outcomes = search.options.properties.iter().map(outcome).collect();
    Some(Findings { report: Report { outcomes, ..Report::default() }, extent: None })
        .filter(Findings::has_violation)
}

pub(super) fn stale_trace() -> Diagnostic {
    Diagnostic::new(Code::StaleTrace, "the saved trace no longer leads to its violation")
        .note("that does not show that the bug is gone, so every run is searched")
        .help("if the verdict is `violated`, save the new trace")
}
