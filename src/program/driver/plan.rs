//! Divides the properties among searches, and the time among those.
//!
//! The built-in properties share one search. Each temporal property has its own, on a model that
//! has only its predicates.

use std::borrow::Cow;
use std::time::Duration;

use super::{Engine, Findings, Job, Origin, Restartable, Subject};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::program::bir::Model;
use crate::program::checker::{Options, Property};

const MOST_TIME_FOR_COVERAGE: Duration = Duration::from_secs(30);

pub(super) struct Search<'m> {
    pub model: Cow<'m, Model>,
    pub options: Options,
}

impl Search<'_> {
    pub fn seeks_races(&self) -> bool {
        self.options.properties.contains(&Property::Race) && self.model.starts_threads()
    }
}

/// Refuses a name that no property has.
pub(super) fn check_names(
    model: &Model,
    origin: Option<&Origin>,
    wanted: &[String],
) -> Result<(), Diagnostic> {
    let typestates = origin.into_iter().flat_map(|Origin { specification, .. }| {
        specification.typestates.iter().chain(&specification.standard_typestates)
    });
    let properties = Property::all(model).map(|property| property.name(model));
    let names: Vec<_> =
        properties.chain(typestates.map(|typestate| &*typestate.name.text)).collect();
    let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) else {
        return Ok(());
    };
    let help = format!("give `--check` one of {}", list(names.iter().copied().map(quoted), "or"));
    let error = Diagnostic::new(Code::Usage, format!("there is no property {}", quoted(unknown)));
    Err(error.suggest(unknown, names, help))
}

/// The properties that a job names, or else those that are checked by default.
pub(super) fn properties(model: &Model, job: &Job) -> Vec<Property> {
    let is_wanted =
        |property: &Property| job.wanted.iter().any(|name| name == property.name(model));
    match job.wanted[..] {
        [] if job.adds_termination => Property::all(model).collect(),
        [] => Property::by_default(model).collect(),
        _ => Property::all(model).filter(is_wanted).collect(),
    }
}

pub(super) fn searches_to_verify<'m>(subject: &'m Subject, job: &Job) -> Vec<Search<'m>> {
    // Neither Spin nor the summary of an object can tell of races or of termination.
    let is_race_apart = matches!(job.engine, Engine::Spin(_))
        || subject.bindings.iter().any(|binding| binding.model.is_some());
    let options = Options { expects_loops: subject.expects_loops, ..job.options.clone() };
    searches(&subject.model, &properties(&subject.model, job), is_race_apart, &options)
}

pub(super) fn searches<'m>(
    model: &'m Model,
    properties: &[Property],
    is_race_apart: bool,
    options: &Options,
) -> Vec<Search<'m>> {
    let is_apart = |property: Property| match property {
        Property::Temporal(_) => true,
        Property::Race | Property::Termination => is_race_apart,
        Property::Declared(_) | Property::Deadlock => false,
    };
    let search = |group: &[Property]| {
        let (model, properties) = match group[0] {
            Property::Temporal(at) => {
                (Cow::Owned(model.focus(Some(at as usize))), vec![Property::Temporal(0)])
            }
            _ if model.predicates.is_empty() && model.temporals.is_empty() => {
                (Cow::Borrowed(model), group.to_vec())
            }
            _ => (Cow::Owned(model.focus(None)), group.to_vec()),
        };
        Search { model, options: Options { properties, ..options.clone() } }
    };
    properties.chunk_by(|&a, &b| !is_apart(a) && !is_apart(b)).map(search).collect()
}

/// The deadline of an exhaustive search, which leaves time to say what is covered if it fails.
pub(super) fn before_coverage(deadline: Deadline) -> Deadline {
    let early = |left: Duration| deadline.in_just(left - (left / 5).min(MOST_TIME_FOR_COVERAGE));
    deadline.remaining().map_or(deadline, early)
}

/// Runs the searches that have no findings yet, each with a share of the time, so that an endless
/// one does not starve the others. One that runs out tries again if the others leave it more.
pub(super) fn share_time(
    mut findings: Vec<Option<Findings>>,
    deadline: Deadline,
    mut search: impl FnMut(usize, Deadline) -> Restartable<Findings>,
) -> Restartable<Vec<Findings>> {
    let pending: Vec<_> = (0..findings.len()).filter(|&at| findings[at].is_none()).collect();
    let mut late = Vec::new();
    for (done, &position) in pending.iter().enumerate() {
        let shared = deadline.share(pending.len() - done);
        let allowed = shared.remaining();
        if findings[position].insert(search(position, shared)?).needs_more_time() {
            late.push((position, allowed));
        }
    }
    for (position, allowed) in late {
        if deadline.remaining() > allowed.map(|time: Duration| time.saturating_add(time / 4)) {
            findings[position] = Some(search(position, deadline)?);
        }
    }
    Ok(findings.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::checker::{Bound, Obstacle, Report};

    #[test]
    fn a_search_that_runs_out_of_time_gets_what_the_others_leave() {
        let findings = |is_late: bool| {
            let reasons = Vec::from_iter(is_late.then(|| Obstacle::Bound(Bound::Time).into()));
            Findings { report: Report { reasons, ..Report::default() }, extent: None }
        };
        let deadline = Deadline::after(Duration::from_secs(6 * 3600 + 1800));
        let mut calls = Vec::new();
        let all =
            share_time(vec![None, Some(findings(false)), None, None], deadline, |at, share| {
                calls.push((at, share.remaining().unwrap().as_secs() / 3600));
                Ok(findings(at != 2))
            });
        // The last has had all the time already, so only the first tries again.
        assert_eq!(calls, [(0, 2), (2, 3), (3, 6), (0, 6)]);
        assert!(all.is_ok_and(|all| all.len() == 4));
    }
}
