//! Finds the tests of a program, and checks them side by side.
//!
//! Each test gets an equal share of the time that is left when it begins, so that an endless one
//! does not starve the others. One that runs out tries again if the others leave it more.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::extraction::{Origin, Specified, read_specification, report_all};
use super::test::{Checked, Worker};
use super::{Decided, Job, Session, Subject, Watcher, reasons};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, quoted};
use crate::base::source::Sources;
use crate::driver::Compiler;
use crate::program::checker::{Control, Property, Statistics};
use crate::program::java::{Classes, Request, Standing, Test};

/// Linking recurses over classes.
const STACK_BYTES: usize = 16 << 20;
pub(super) const BUILT_IN: [&str; 5] =
    ["assertion", "exception", "deadlock", "race", Property::TERMINATION];

pub(super) struct Suite {
    pub modules: Vec<Request>,
    pub property_files: Vec<PathBuf>,
    tests: Vec<Member>,
    /// The names of the properties that each test is checked for, or none for the usual ones.
    wanted: Vec<String>,
}

/// A test, with the position of its module.
pub(super) struct Member {
    pub module: usize,
    pub test: Test,
}

pub(crate) struct Disabled {
    pub class: String,
    pub method: String,
    pub reason: String,
}

/// A test's whole name, a class or a package that it is in, or the end of one of these.
fn is_meant(test: &Test, name: &str) -> bool {
    let bounded = |name: &str| format!(".{}.", name.replace(['$', '#'], "."));
    bounded(&test.name()).contains(&bounded(name))
}

impl Suite {
    pub fn discover(
        modules: &[Classes],
        property_files: Vec<PathBuf>,
        compiler: &mut Compiler,
    ) -> Option<Self> {
        let mut tests = Vec::new();
        for (module, classes) in modules.iter().enumerate() {
            let found = compiler.report(classes.tests())?;
            tests.extend(found.into_iter().map(|test| Member { module, test }));
            classes
                .take_warnings()
                .into_iter()
                .for_each(|warning| compiler.diagnostics.push(warning));
        }
        let modules = modules.iter().map(|classes| classes.request().clone()).collect();
        Some(Self { modules, property_files, tests, wanted: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Each name is that of a property, or else chooses some tests.
    pub fn select(
        mut self,
        names: &[String],
        specified: &Specified,
        compiler: &mut Compiler,
    ) -> Option<Self> {
        if self.is_empty() {
            let help =
                "name the project's folder, or the sources or class files of its JUnit tests";
            return compiler
                .report(Err(Diagnostic::new(Code::NoMain, "there is no test").help(help)));
        }
        let specification = &specified.specification;
        let standard =
            specification.standard_typestates.iter().map(|typestate| typestate.name.text.clone());
        let properties: Vec<_> = BUILT_IN
            .map(String::from)
            .into_iter()
            .chain(specification.names())
            .chain(standard)
            .collect();
        let (wanted, chosen): (Vec<_>, Vec<_>) =
            names.iter().cloned().partition(|name| properties.contains(name));
        let all = Vec::from_iter(self.tests.iter().map(|member| member.test.name()));
        let chooses = |name: &String, test: &Test| {
            if all.contains(name) { test.name() == *name } else { is_meant(test, name) }
        };
        if let Some(unknown) =
            chosen.iter().find(|name| !self.tests.iter().any(|member| chooses(name, &member.test)))
        {
            let error = Diagnostic::new(
                Code::Usage,
                format!("there is no test or property {}", quoted(unknown)),
            );
            let help = format!(
                "give `--check` a test such as {}, a class, or a property such as `race`",
                quoted(&all[0])
            );
            return compiler.report(Err(error.suggest(
                unknown,
                all.iter().chain(&properties).map(String::as_str),
                help,
            )));
        }
        self.tests.retain(|member| {
            chosen.is_empty() || chosen.iter().any(|name| chooses(name, &member.test))
        });
        Some(Self { wanted, ..self })
    }

    /// The model of the one test that is chosen. The job then wants only properties.
    pub fn extract_only(
        self,
        job: &mut Job,
        session: &mut Session,
    ) -> Option<(Subject, Option<Origin>)> {
        let compiler = &mut *session.compiler;
        let [Member { module, test: Test { standing: Standing::Runs(plan), .. } }] =
            &self.tests[..]
        else {
            let error = Diagnostic::new(Code::Usage, "each test has a model of its own");
            let help = format!(
                "give `--check` one test that runs, such as {}",
                quoted(&self.tests[0].test.name())
            );
            return compiler.report(Err(error.help(help)));
        };
        let classes = Classes::open(self.modules[*module].clone(), &mut compiler.sources);
        let program = report_all(classes, compiler)?.test(plan, Vec::new(), compiler.deadline);
        let (specified, _) =
            compiler.aside(|compiler| read_specification(&self.property_files, compiler));
        job.wanted = self.wanted;
        let mut origin = Origin::new(program, specified?, job);
        Some((origin.subject(None, &[], session)?, Some(origin)))
    }

    /// `None` if the inputs have a fault that only a test's extraction shows.
    pub fn check(
        &self,
        job: &Job,
        watcher: &impl Watcher,
        compiler: &mut Compiler,
    ) -> Option<(Vec<Decided>, Vec<Disabled>)> {
        let job = Job { wanted: self.wanted.clone(), adds_termination: true, ..job.clone() };
        let runs = |member: &&Member| !matches!(member.test.standing, Standing::Disabled(_));
        let members = Vec::from_iter(self.tests.iter().filter(runs));
        let mut results: Vec<Option<Checked>> = members.iter().map(|_| None).collect();
        let mut pending: Vec<_> = (0..members.len()).collect();
        while !pending.is_empty() {
            let round = Round { suite: self, job: &job, members: &members, pending: &pending };
            for (position, checked) in round.run(watcher, compiler) {
                results[position] = Some(checked);
            }
            let needed = |position: &usize| {
                results[*position].as_ref().and_then(|checked| checked.ran_out_of)
            };
            pending.retain(|position| needed(position).is_some());
            let share = compiler.deadline.share(pending.len().div_ceil(job.options.workers).max(1));
            let is_worth = |had: Duration| share.remaining() > Some(had.saturating_add(had / 2));
            pending.retain(|position| {
                needed(position).is_some_and(is_worth) && !watcher.is_interrupted().load(Relaxed)
            });
        }
        let (mut decided, mut disabled) = (Vec::new(), Vec::new());
        let mut results = results.into_iter().flatten();
        for member in &self.tests {
            let (test, checked) = (&member.test, runs(&member).then(|| results.next()).flatten());
            // What is set up for a disabled test may fail.
            let is_skipped = checked.as_ref().is_none_or(|checked| {
                checked.decided.iter().flat_map(|decided| &decided.test).any(|run| run.is_skipped)
            });
            if let Some(reason) = test.excuse().filter(|_| is_skipped) {
                let (class, method) = (test.class.clone(), test.method.clone());
                disabled.push(Disabled { class, method, reason: reason.to_owned() });
            } else if let Some(checked) = checked {
                for diagnostic in checked.diagnostics {
                    let diagnostic = of_test(diagnostic, test, &mut compiler.sources);
                    compiler.diagnostics.push(diagnostic);
                }
                decided.push(checked.decided);
            }
        }
        Some((decided.into_iter().collect::<Option<_>>()?, disabled))
    }
}

/// Names the test, and points at it if at nothing else. A fault of the inputs is no test's.
fn of_test(mut diagnostic: Diagnostic, test: &Test, sources: &mut Sources) -> Diagnostic {
    if !matches!(diagnostic.code.verdict(), Verdict::Unknown | Verdict::Violated)
        && diagnostic.code != Code::StaleTrace
    {
        return diagnostic;
    }
    diagnostic.message = format!("{}: {}", test.name(), diagnostic.message);
    match diagnostic.span().is_none() && diagnostic.path.is_none() {
        true => reasons::placed(diagnostic, &test.place, "the test begins here", sources),
        false => diagnostic,
    }
}

/// One try at each of some tests.
struct Round<'a> {
    suite: &'a Suite,
    job: &'a Job,
    members: &'a [&'a Member],
    /// Positions among the members.
    pending: &'a [usize],
}

impl Round<'_> {
    /// Each result, with its position. Its diagnostics point into the compiler's sources.
    fn run(&self, watcher: &impl Watcher, compiler: &mut Compiler) -> Vec<(usize, Checked)> {
        let workers = self.job.options.workers.min(self.pending.len());
        let mut job = self.job.clone();
        job.options.workers /= workers;
        job.options.limits.megabytes = job.options.limits.megabytes.div_ceil(workers);
        let (options, deadline) = (&compiler.options, compiler.deadline);
        let (next, decided) =
            (AtomicUsize::new(0), AtomicUsize::new(self.members.len() - self.pending.len()));
        let progress =
            &|_: &Statistics| watcher.show_tests(decided.load(Relaxed), self.members.len());
        let work = || {
            let (mut worker, mut results) = (Worker::new(self.suite, options.clone()), Vec::new());
            loop {
                let taken = next.fetch_add(1, Relaxed);
                let Some(&position) = self.pending.get(taken) else { break };
                let deadline = deadline.share((self.pending.len() - taken).div_ceil(workers));
                let control =
                    Control { deadline, is_interrupted: watcher.is_interrupted(), progress };
                let checked = worker.check(self.members[position], &job, control);
                decided.fetch_add(checked.ran_out_of.is_none().into(), Relaxed);
                progress(&Statistics::default());
                results.push((position, checked));
            }
            (worker.into_sources(), results)
        };
        let finished: Vec<_> = std::thread::scope(|scope| {
            let start = |_| {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
            };
            let others: Vec<_> = (1..workers).filter_map(start).collect();
            let join = |other: std::thread::ScopedJoinHandle<_>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            [work()].into_iter().chain(others.into_iter().map(join)).collect()
        });
        let mut all = Vec::new();
        for (sources, mut results) in finished {
            let diagnostics = results.iter_mut().flat_map(|(_, checked)| &mut checked.diagnostics);
            for label in diagnostics.flat_map(|diagnostic| &mut diagnostic.labels) {
                label.span = compiler.sources.import(label.span, &sources);
            }
            all.append(&mut results);
        }
        all
    }
}
