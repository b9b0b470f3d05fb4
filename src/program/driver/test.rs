//! Checks one test as a program of its own, and makes one verdict of those on its properties.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::abstractions::Abstractions;
use super::extraction::{Origin, Specified, read_specification, report_all};
use super::remembered::Memory;
use super::suite::{BUILT_IN, Member, Suite};
use super::{Decided, Decision, Job, Session, StoredRun, decide_all};
use crate::base::diagnostic::{Code, Diagnostic, Verdict};
use crate::base::source::Sources;
use crate::driver::{Compiler, Options};
use crate::program::checker::{Control, Obstacle};
use crate::program::java::{Classes, Plan, Standing, Test};

/// What a test's harness has a proof assume, if some run passes and if some run is aborted.
const PASSES: &str = "the test runs";
const ABORTS: &str = "the test's assumptions are true";

/// What is told of a test besides its verdict.
pub(crate) struct TestRun {
    pub class: String,
    pub method: String,
    /// The verdict on each property.
    pub checks: Vec<Check>,
    /// Whether one of JUnit's assumptions is false in every run.
    pub is_skipped: bool,
    pub is_cached: bool,
    pub seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Check {
    pub property: String,
    pub verdict: String,
    pub reason: String,
}

pub(super) struct Checked {
    /// `None` if the inputs have an error.
    pub decided: Option<Decided>,
    pub diagnostics: Vec<Diagnostic>,
    /// The time that it had, if more could decide it.
    pub ran_out_of: Option<Duration>,
}

/// One thread's share of a suite. It parses and lifts each class once for all its tests.
pub(super) struct Worker<'s> {
    suite: &'s Suite,
    compiler: Compiler,
    specified: Option<Specified>,
    /// By module.
    classes: Vec<Option<Classes>>,
}

impl<'s> Worker<'s> {
    pub fn new(suite: &'s Suite, options: Options) -> Self {
        let mut compiler = Compiler::new(options);
        // What is wrong with it has been reported.
        let (specified, _) =
            compiler.aside(|compiler| read_specification(&suite.property_files, compiler));
        Self { suite, compiler, specified, classes: suite.modules.iter().map(|_| None).collect() }
    }

    pub fn into_sources(self) -> Sources {
        self.compiler.sources
    }

    pub fn check(
        &mut self,
        Member { module, test }: &Member,
        job: &Job,
        control: Control,
    ) -> Checked {
        let (began, allowed) = (Instant::now(), control.deadline.remaining());
        let (request, classes) = (&self.suite.modules[*module], &mut self.classes[*module]);
        self.compiler.deadline = control.deadline;
        let work = |compiler: &mut Compiler| {
            let plan = compiler.report(runnable(test, control))?;
            if classes.is_none() {
                *classes =
                    report_all(Classes::open(request.clone(), &mut compiler.sources), compiler);
            }
            let session = &mut Session { compiler, abstractions: Abstractions::default() };
            decide(classes.as_ref()?, test, plan, self.specified.clone()?, job, control, session)
        };
        let (found, diagnostics) = self.compiler.aside(|compiler| compiler.guarded(work).flatten());
        let (verdict, diagnostics) =
            (diagnostics.verdict(), diagnostics.in_order(&self.compiler.sources));
        let is_late = verdict == Verdict::Unknown
            && diagnostics.iter().any(|found| found.code == Code::TimedOut);
        let mut decided = found.or_else(|| {
            let cause =
                diagnostics.iter().find(|found| found.code.verdict() == Verdict::Unknown)?;
            let decision = Decision::new(test.name(), Verdict::Unknown, cause.message.clone());
            let run = Some(TestRun::new(test, Vec::new()));
            (verdict == Verdict::Unknown).then(|| Decided {
                decisions: vec![decision],
                test: run,
                ..Decided::default()
            })
        });
        for run in decided.iter_mut().flat_map(|decided| &mut decided.test) {
            run.seconds = began.elapsed().as_secs_f64();
        }
        Checked { decided, diagnostics, ran_out_of: allowed.filter(|_| is_late) }
    }
}

fn runnable<'t>(test: &'t Test, control: Control) -> Result<&'t Plan, Diagnostic> {
    match (&test.standing, control.go_on()) {
        (Standing::NotUnderstood(what) | Standing::Disabled(what), _) => {
            let help =
                "move what it does into the test or its set-up, or choose other tests by `--check`";
            Err(Diagnostic::new(Code::UnknownTest, format!("basl does not understand {what}"))
                .help(help))
        }
        (_, Err(Obstacle::Interrupted)) => {
            Err(Diagnostic::new(Code::Interrupted, "the check was interrupted before this test")
                .help("run it again, to its end"))
        }
        (_, Err(_)) => {
            Err(Diagnostic::new(Code::TimedOut, "the time ran out (`--timeout`) before this test")
                .help("raise `--timeout`"))
        }
        (Standing::Runs(plan), Ok(())) => Ok(plan),
    }
}

fn decide(
    classes: &Classes,
    test: &Test,
    plan: &Plan,
    specified: Specified,
    job: &Job,
    control: Control,
    session: &mut Session,
) -> Option<Decided> {
    // A saved run names only its test, so it is tried for each property.
    let runs = Vec::from_iter(
        job.stored.iter().filter(|run| run.property == test.name()).map(|run| run.witness.clone()),
    );
    let names = BUILT_IN.map(String::from).into_iter().chain(job.wanted.iter().cloned());
    let stored = names.flat_map(|property| {
        runs.iter().map(move |run| StoredRun { property: property.clone(), witness: run.clone() })
    });
    let mut job = Job { stored: stored.collect(), ..job.clone() };
    let origin = |job: &Job| {
        Origin::new(classes.test(plan, runs.clone(), control.deadline), specified.clone(), job)
    };
    let memory = Memory::new(classes.request(), test, &specified, &job);
    if let Some(decided) = memory.as_ref().and_then(|memory| memory.recall(origin(&job), session)) {
        return Some(decided);
    }
    let mut origin = origin(&job);
    let subject = origin.subject(None, &[], session)?;
    let (searches, subject) = decide_all(subject, Some(&mut origin), &mut job, control, session)?;
    let decided = merge(test, searches, job.options.wants_all);
    if let Some(memory) = memory.filter(|_| session.compiler.diagnostics.tally() == [0, 0]) {
        memory.keep(&origin, subject.model, &decided);
    }
    Some(decided)
}

impl TestRun {
    pub(super) fn new(test: &Test, checks: Vec<Check>) -> Self {
        let (class, method) = (test.class.clone(), test.method.clone());
        Self { class, method, checks, is_skipped: false, is_cached: false, seconds: 0.0 }
    }
}

/// The worst decision stands for all. A failure says more than the race that may have caused it.
fn merge(test: &Test, mut searches: Vec<Decided>, wants_all: bool) -> Decided {
    let check = |decision: &Decision| Check {
        property: decision.property.clone(),
        verdict: decision.verdict.as_str().to_owned(),
        reason: decision.reason.clone(),
    };
    let checks = searches.iter().flat_map(|search| &search.decisions).map(check).collect();
    let mut assumptions =
        Vec::from_iter(searches.iter().flat_map(|search| search.assumptions.clone()));
    let mut all = Vec::new();
    for (position, search) in searches.iter_mut().enumerate() {
        all.extend(search.decisions.drain(..).map(|decision| (position, decision)));
    }
    all.sort_by_key(|(_, decision)| {
        (std::cmp::Reverse(decision.verdict), decision.property == "race")
    });
    let (position, mut worst) = all.remove(0);
    if wants_all {
        worst.counterexamples.extend(all.into_iter().flat_map(|(_, other)| other.counterexamples));
    }
    for found in worst.counterexamples.iter_mut().filter(|found| found.places.is_empty()) {
        found.places.push((test.place.clone(), "the test begins here".to_owned()));
    }
    let has = |text: &str| assumptions.iter().any(|assumption| assumption == text);
    let is_skipped = worst.verdict == Verdict::Holds && has(ABORTS) && !has(PASSES);
    assumptions.retain(|assumption| {
        assumption != PASSES && assumption != ABORTS && worst.verdict == Verdict::Holds
    });
    assumptions.sort();
    assumptions.dedup();
    worst.reason = match worst.verdict {
        Verdict::Violated => format!("{}: {}", worst.property, worst.reason),
        _ if is_skipped => "an assumption is false in every run".to_owned(),
        _ => worst.reason,
    };
    let decisions = vec![Decision { property: test.name(), ..worst }];
    let run = TestRun { is_skipped, ..TestRun::new(test, checks) };
    let searched = searches.len();
    let mut decided =
        Decided { decisions, assumptions, test: Some(run), ..searches.swap_remove(position) };
    decided.page.iter_mut().for_each(|page| page.stand_for_test(searched));
    decided
}
