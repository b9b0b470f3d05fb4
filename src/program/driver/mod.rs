//! The passes that check a Java program or a BIR model, in their order.
//!
//! 1. [`extraction`] makes the model, and [`linking`] a larger one if a search needs more of the JDK.
//! 2. [`plan`] divides the properties among searches, and the time too.
//! 3. [`slicing`] drops the code that cannot affect a search's properties.
//! 4. [`cegar`] abstracts data, and refines the abstraction where it gives spurious runs.
//! 5. [`search`] runs an engine on what is left, and confirms each violation on the whole model.
//!    [`unbounded`] has the engines for what no search can finish, which run [`beside`] it.
//! 6. [`diagnose`] turns what was found into verdicts and diagnostics.
//!
//! A typestate has a model of its own, which [`typestates`] takes through the same passes.
//! So has each test of a [`suite`].
//! A function that gives `None` has said why in the compiler's diagnostics.

mod abstractions;
mod beside;
mod cegar;
mod diagnose;
mod export;
mod extraction;
mod job;
mod linking;
mod page;
mod plan;
mod reasons;
mod remembered;
mod replay;
mod search;
mod slicing;
mod suite;
mod test;
mod typestates;
mod unbounded;

pub(crate) use diagnose::{Decided, Decision};
pub(crate) use export::{Exported, Form};
pub(crate) use job::{Engine, Input, Job, Reductions, Watcher, check_output, is_program};
pub(crate) use page::{Catalogue, Lines, NamedField, NamedTable, ShownBinding, tables_of_systems};
pub(crate) use replay::StoredRun;
pub(crate) use suite::Disabled;
pub(crate) use test::{Check, TestRun};
pub(crate) use typestates::{ContextCounts, DataFlow, PossibleViolation, Sensitive};

use std::collections::BTreeMap;

use crate::driver::Compiler;
use crate::program::checker::{Bound, Control, Obstacle, UnknownReason};
use crate::program::java::{Snapshot, Snapshots};
use crate::program::reduce::Library;
use abstractions::Abstractions;
use extraction::{Opened, Origin, Subject};
use linking::{Abort, Restartable};
use plan::Search;
use search::{Attempt, Extent, Failure, Findings, Kept, Remainder, Searcher, Specialisation};
use slicing::Slices;
use unbounded::Portfolio;

/// What the passes share.
struct Session<'c> {
    compiler: &'c mut Compiler,
    abstractions: Abstractions,
}

pub(crate) struct Verification {
    pub decided: Vec<Decided>,
    /// Only if a report page of a Java program is wanted.
    pub catalogue: Option<Catalogue>,
    /// Likewise, the sources that were checked, by the names that models have for them.
    pub sources: BTreeMap<String, Snapshot>,
    /// Only if tests are checked: those that are not run.
    pub disabled: Option<Vec<Disabled>>,
    abstractions: Abstractions,
}

/// Decides a job's properties. `watch` is called once the model is extracted.
pub(crate) fn verify<W: Watcher>(
    mut input: Input,
    mut job: Job,
    watch: impl FnOnce() -> W,
    compiler: &mut Compiler,
) -> Option<Verification> {
    let mut session = Session { compiler, abstractions: Abstractions::default() };
    let snapshots = Snapshots::default();
    input.request.snapshots = job.wants_page.then(|| snapshots.clone());
    let opened = extraction::open(input, &job, &mut session)?;
    let watcher = watch();
    let (subject, mut origin) = match opened {
        Opened::Program(program) => *program,
        Opened::Tests(suite) => {
            let (decided, disabled) = suite.check(&job, &watcher, session.compiler)?;
            let (disabled, abstractions) = (Some(disabled), session.abstractions);
            let sources = snapshots.finish();
            return Some(Verification {
                decided,
                catalogue: None,
                sources,
                disabled,
                abstractions,
            });
        }
    };
    let control = Control {
        deadline: session.compiler.deadline,
        is_interrupted: watcher.is_interrupted(),
        progress: &|statistics| watcher.show(statistics),
    };
    let catalogue =
        origin.as_mut().filter(|_| job.wants_page).map(|origin| page::catalogue(&subject, origin));
    let (decided, _) = decide_all(subject, origin.as_mut(), &mut job, control, &mut session)?;
    let (sources, abstractions) = (snapshots.finish(), session.abstractions);
    Some(Verification { decided, catalogue, sources, disabled: None, abstractions })
}

/// With the last subject, on which the properties that are no typestates were decided.
fn decide_all(
    subject: Subject,
    mut origin: Option<&mut Origin>,
    job: &mut Job,
    control: Control,
    session: &mut Session,
) -> Option<(Vec<Decided>, Subject)> {
    session.compiler.report(plan::check_names(&subject.model, origin.as_deref(), &job.wanted))?;
    let of_typestates = match &mut origin {
        Some(origin) => typestates::decide_all(origin, job, control, session)?,
        None => Vec::new(),
    };
    let work = |subject: Subject, origin: Option<&mut Origin>, session: &mut Session| {
        Ok((decide(&subject, origin, job, control, session)?, subject))
    };
    let (mut decided, subject) = linking::with_subject(subject, origin, session, work)?;
    decided.extend(of_typestates);
    Some((decided, subject))
}

/// Decides the properties that are no typestates.
fn decide(
    subject: &Subject,
    mut origin: Option<&mut Origin>,
    job: &Job,
    control: Control,
    session: &mut Session,
) -> Restartable<Vec<Decided>> {
    let searches = plan::searches_to_verify(subject, job);
    let replayed = replay::all(&searches, &job.stored, control);
    let findings = plan::share_time(replayed.findings, control.deadline, |position, deadline| {
        let control = Control { deadline, ..control };
        let mut findings = run_search(subject, &searches[position], job, control, session)?;
        linking::fill_gaps(origin.as_deref_mut(), &mut findings.report, session.compiler)?;
        Ok(findings)
    })?;
    if replayed.is_stale {
        session.compiler.diagnostics.push(replay::stale_trace());
    }
    let conclude = |(search, mut findings)| {
        let page =
            job.wants_page.then(|| page::details(subject, search, false, &mut findings, session));
        Decided { page, ..diagnose::conclude(subject, search, findings, session.compiler) }
    };
    Ok(searches.iter().zip(findings).map(conclude).collect())
}

/// Runs one search, on as small a model as will decide it.
fn run_search(
    subject: &Subject,
    search: &Search,
    job: &Job,
    control: Control,
    session: &mut Session,
) -> Restartable<Findings> {
    let effort = session.compiler.options.effort;
    let reductions = job.reductions.on(subject);
    let portfolio =
        Portfolio { search, engine: job.engine, may_slice: reductions.slices, control, effort };
    let mut searcher = Searcher::new(search, job.engine, control, effort);
    let tells_coverage = searcher.may_bound_preemptions();
    if tells_coverage {
        searcher.control.deadline = plan::before_coverage(control.deadline);
    }
    let mut explicit = |searcher: &mut Searcher| {
        // Proving the abstractions counts against this search's share of the time.
        let outer = std::mem::replace(&mut session.compiler.deadline, searcher.control.deadline);
        let ending = reduce_and_search(searcher, subject, reductions, session);
        session.compiler.deadline = outer;
        ending
    };
    let mut ending = match job.engine {
        Engine::Auto
            if job.reductions.abstracts
                && job.options.switched_off.is_empty()
                && search.model.temporals.is_empty() =>
        {
            beside::search(&mut searcher, &portfolio, explicit)
        }
        Engine::Symbolic | Engine::Rewrite => Ok(beside::alone(&mut searcher, &portfolio)),
        _ => explicit(&mut searcher),
    };
    if let (Ok(reasons), true) = (&mut ending, tells_coverage) {
        if reasons.iter().all(|reason| reason.obstacle == Obstacle::Spurious) {
            reasons.extend(searcher.control.go_on().err().map(UnknownReason::from));
        }
        searcher.control.deadline = control.deadline;
        match searcher.bound_preemptions(reasons) {
            Ok(gaps) => reasons.extend(gaps),
            Err(error) => ending = Err(error.into()),
        }
    }
    let reasons = diagnose::report_failure(ending, subject, session.compiler);
    Ok(searcher.finish(reasons.ok_or(Abort::Failed)?))
}

/// Searches ever larger slices, each first abstracted and then concrete, and gives the reasons for
/// which properties are left open.
fn reduce_and_search(
    searcher: &mut Searcher,
    subject: &Subject,
    wanted: Reductions,
    library: &mut dyn Library,
) -> Result<Vec<UnknownReason>, Failure> {
    let (search, deadline) = (searcher.search, searcher.control.deadline);
    let summary = cegar::summarise_objects(search, &subject.bindings, library, deadline)?;
    let mut slices = Slices::new(search, summary.as_ref(), wanted.slices.then_some(0), deadline);
    loop {
        let mut abstract_and_refine = |searcher: &mut Searcher, is_eager| match wanted.abstracts {
            true => cegar::search(searcher, &slices, &subject.bindings, library, is_eager),
            false => Ok(None),
        };
        let mut abstracted = abstract_and_refine(searcher, false)?;
        // What the user has bound may be all that makes the search end.
        let is_bound = abstracted.as_ref().is_some_and(|abstracted| abstracted.is_bound);
        let concrete =
            if is_bound { Remainder::default() } else { searcher.run(slices.attempt())? };

        // A gap in the model is filled before anything is refined.
        let of_abstraction = abstracted.iter().flat_map(|abstracted| &abstracted.reasons);
        let mut reasons: Vec<_> = of_abstraction.chain(&concrete.reasons).cloned().collect();
        if reasons.iter().any(UnknownReason::is_unlinked) {
            if slices.current.is_some() || is_bound {
                reasons.extend(searcher.find_unlinked_runs()?);
            }
            return Ok(reasons);
        }
        // A choice whose bounds are variables is abstracted only once it has turned out too wide.
        let is_too_wide =
            |reason: &UnknownReason| reason.obstacle == Obstacle::Bound(Bound::Choices);
        if abstracted.is_none() && reasons.iter().any(is_too_wide) {
            abstracted = abstract_and_refine(searcher, true)?;
        }

        let is_faithful = concrete.is_faithful()
            && slices.proves()
            && !(abstracted.is_some() && slices.omits_starvation);
        if is_faithful || searcher.is_over() || !slices.refine(deadline) {
            if is_bound && !searcher.is_over() {
                cegar::seek_violation(searcher, wanted.slices)?;
            }
            // What failed on an abstraction of basl's own choice says nothing about the program.
            let of_abstraction = abstracted.into_iter().flat_map(|abstracted| abstracted.reasons);
            let told = of_abstraction
                .filter(|reason| is_bound || reason.obstacle != Obstacle::Unconfirmed);
            return Ok(told.chain(concrete.reasons).collect());
        }
    }
}

/// Gives the model in some form, without checking it.
pub(crate) fn export(
    mut input: Input,
    mut job: Job,
    form: Form,
    compiler: &mut Compiler,
) -> Option<Exported> {
    let session = &mut Session { compiler, abstractions: Abstractions::default() };
    input.request.wants_ir = form == Form::Ir;
    let (subject, origin) = match extraction::open(input, &job, session)? {
        Opened::Program(program) => *program,
        Opened::Tests(suite) => suite.extract_only(&mut job, session)?,
    };
    let write = match form {
        Form::Ir => return Some(Exported::Text(subject.ir)),
        Form::Stats => {
            let counts = typestates::count_contexts(&subject, origin, &job, session.compiler);
            return counts.map(Exported::ContextCounts);
        }
        Form::Bir => export::bir,
        Form::Promela => export::promela,
        Form::Horn => export::horn,
        Form::Smv => export::smv,
        Form::Spad => export::spad,
        Form::Slice => export::slice,
    };
    let subject = export::choose_model(subject, origin, &mut job, form, session)?;
    write(subject, &job, session).map(Exported::Text)
}
