//! Links library code on demand. When a search reaches a part of the program that its model lacks,
//! the work begins again on a larger model.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Origin, Session, Subject};
use crate::driver::Compiler;
use crate::program::bir::{Gap, Model, Op, ProcId};
use crate::program::checker::{
    self, Bound, Control, Obstacle, Options, Property, Report, Statistics,
};

/// How far [`link_reachable`] searches, and how far if the program shows signs of using a library.
const TRANSITIONS: u64 = 5_000;
const TRANSITIONS_WITH_LIBRARY: u64 = 1_000_000;

/// Why some work on a model was left unfinished.
pub(super) enum Abort {
    /// An error has been reported.
    Failed,
    /// More has been linked, so the next model will be larger.
    Restart,
}

pub(super) type Restartable<T> = Result<T, Abort>;

/// Repeats some work until it asks for no restart.
pub(super) fn until_linked<T>(mut work: impl FnMut() -> Restartable<T>) -> Option<T> {
    loop {
        match work() {
            Err(Abort::Restart) => {}
            outcome => return outcome.ok(),
        }
    }
}

/// The same, with a subject for each try, of which the first is at hand.
pub(super) fn with_subject<T>(
    first: Subject,
    mut origin: Option<&mut Origin>,
    session: &mut Session,
    mut work: impl FnMut(Subject, Option<&mut Origin>, &mut Session) -> Restartable<T>,
) -> Option<T> {
    let mut first = Some(first);
    until_linked(|| {
        let subject = first.take().or_else(|| origin.as_deref_mut()?.subject(None, &[], session));
        work(subject.ok_or(Abort::Failed)?, origin.as_deref_mut(), session)
    })
}

/// Links what a search has found lacking, and asks for a restart if there was anything.
pub(super) fn fill_gaps(
    origin: Option<&mut Origin>,
    report: &mut Report,
    compiler: &mut Compiler,
) -> Restartable<()> {
    let Some(origin) = origin else { return Ok(()) };
    if !compiler.deadline.has_passed() {
        let has_grown = compiler.report(origin.program.widen(report)).ok_or(Abort::Failed)?;
        return if has_grown { Err(Abort::Restart) } else { Ok(()) };
    }
    // With more time it would have been linked.
    let (before, late) = (report.reasons.len(), Obstacle::Bound(Bound::Time));
    report.reasons.retain(|reason| !reason.is_unlinked() && reason.obstacle != late);
    report.reasons.extend((report.reasons.len() < before).then(|| late.into()));
    Ok(())
}

/// Links all that a bounded search reaches, since whoever reads an exported model cannot link more.
pub(super) fn link_reachable(
    subject: Subject,
    origin: &mut Origin,
    options: &Options,
    session: &mut Session,
) -> Option<Subject> {
    with_subject(subject, Some(origin), session, |subject, origin, session| {
        let model = subject.model.focus(None);
        let uses_library = origin.as_ref().is_some_and(|origin| origin.program.has_run_library())
            || calls_unlinked(&model);
        let limit = if uses_library { TRANSITIONS_WITH_LIBRARY } else { TRANSITIONS };
        let is_past_limit = AtomicBool::new(false);
        let progress = &|statistics: &Statistics| {
            is_past_limit.store(statistics.transitions > limit, Ordering::Relaxed)
        };
        let deadline = session.compiler.deadline;
        let control = Control { deadline, is_interrupted: &is_past_limit, progress };
        let properties = Property::by_default(&model).collect();
        let options = Options { properties, wants_all: true, ..options.clone() };
        let mut report = checker::check(&model, &options, control, u64::MAX);
        fill_gaps(origin, &mut report, session.compiler)?;
        Ok(subject)
    })
}

/// Whether the user's code calls a procedure that is not linked.
fn calls_unlinked(model: &Model) -> bool {
    let is_stub = |id: ProcId| matches!(model[id].code.commands[0].op, Op::Gap(Gap::Unlinked, _));
    let users = model.procedures.iter().filter(|procedure| procedure.file.is_some());
    users.flat_map(|procedure| procedure.code.ops()).any(|op| model.callees(op).any(is_stub))
}
