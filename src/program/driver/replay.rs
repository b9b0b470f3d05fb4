//! Tries the runs that the user has saved, so that a known violation needs no search.

use super::plan::Search;
use super::search::Findings;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::checker::{Control, Outcome, Property, Replayer, Report, Witness};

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
    let has_runs = |search: &Search| {
        let is_stored = |property: &Property| {
            stored.iter().any(|run| run.property == property.name(&search.model))
        };
        search.options.properties.iter().any(is_stored)
    };
    let findings: Vec<_> = searches
        .iter()
        .map(|search| has_runs(search).then(|| replay(search, stored, control)).flatten())
        .collect();
    let is_unused = !stored.is_empty() && !searches.iter().any(has_runs);
    let has_failed =
        searches.iter().zip(&findings).any(|(search, found)| found.is_none() && has_runs(search));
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
