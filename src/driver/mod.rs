//! Runs the passes on files, for the command line and for build scripts alike.

#[cfg(feature = "cli")]
mod emit;
pub(crate) mod files;
#[cfg(feature = "cli")]
mod fix;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

#[cfg(feature = "cli")]
pub(crate) use emit::{Destination, Language};

use crate::abstraction::{self, Abstraction, Findings, Judgement, Question, Scope, Table};
use crate::codegen;
use crate::concrete::Type;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::solver::{Abandoned, Cache, Deadline, Effort, supervise};
use crate::source::{FileId, Source, Sources};
use crate::syntax;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Replaces the type in every header.
    pub as_type: Option<Type>,
    pub effort: u32,
    /// For the whole run.
    pub timeout: Duration,
    pub cache: Option<Cache>,
    pub allow_widened: bool,
}

impl Options {
    pub const TIMEOUT_SECONDS: u64 = 300;
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(Self::TIMEOUT_SECONDS);
        Self { as_type: None, effort: 1, timeout, cache: None, allow_widened: false }
    }
}

/// A file without syntax or type errors.
pub(crate) struct Unit {
    pub file: FileId,
    pub abstractions: Vec<Abstraction>,
}

/// One run. A step that gives nothing has said why in `diagnostics`.
pub(crate) struct Compiler {
    options: Options,
    deadline: Deadline,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
}

impl Compiler {
    pub fn new(options: Options) -> Self {
        let (sources, diagnostics) = Default::default();
        Self { deadline: Deadline::after(options.timeout), options, sources, diagnostics }
    }

    pub fn report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.diagnostics.push(diagnostic)).ok()
    }

    /// Turns a panic, which is a bug, into an error and never into a verdict.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        self.report(outcome.map_err(|_| Diagnostic::internal("the compiler failed")))
    }

    pub fn load(&mut self, path: &Path) -> Option<Unit> {
        let source = self.report(files::read_source(path))?;
        self.load_source(source)
    }

    pub fn load_source(&mut self, source: Source) -> Option<Unit> {
        let errors = self.diagnostics.errors();
        let file = self.sources.add(source);
        let tree = syntax::parse(&self.sources, file, &mut self.diagnostics);
        let abstractions = abstraction::check(&tree, self.options.as_type, &mut self.diagnostics);
        if self.diagnostics.errors() > errors {
            return None;
        }
        if abstractions.is_empty() {
            let path = self.sources.get(file).path();
            let message = format!("{} defines nothing", files::named(path));
            let help = "begin with `abstraction NAME extends int`";
            let warning = Diagnostic::new(Code::NothingDefined, message).about(path).help(help);
            self.diagnostics.push(warning);
        }
        Some(Unit { file, abstractions })
    }

    pub fn judge(&mut self, abstraction: &Abstraction, scope: Scope) -> Option<Judgement> {
        let findings = self.findings(abstraction, scope)?;
        Some(abstraction::judge(abstraction, &findings, &self.sources, &mut self.diagnostics))
    }

    fn findings(&mut self, abstraction: &Abstraction, scope: Scope) -> Option<Findings> {
        let question = Question::new(abstraction, scope, Effort::new(self.options.effort));
        let entry = self.options.cache.as_ref().map(|cache| cache.entry(&question));
        if let Some(findings) = entry.as_ref().and_then(|entry| entry.load()) {
            return Some(findings);
        }
        let deadline = self.deadline;
        if deadline.has_passed() {
            return Some(Findings::abandoned());
        }
        match supervise(deadline, move || abstraction::prove(&question, deadline)) {
            Ok(findings) => {
                entry.iter().filter(|_| !findings.timed_out).for_each(|e| e.store(&findings));
                Some(findings)
            }
            Err(Abandoned::OutOfTime) => Some(Findings::abandoned()),
            Err(Abandoned::Panicked) => {
                let message = format!("the prover failed on {}", quoted(&abstraction.domain.name));
                let failure = Diagnostic::internal(message);
                self.report(Err(failure.at(abstraction.places.name, "nothing is known of it")))
            }
        }
    }

    /// Every table of a unit, if all are proved.
    pub fn tables(&mut self, unit: &Unit) -> Option<Vec<Table>> {
        let errors = self.diagnostics.errors();
        let tables: Vec<_> = unit.abstractions.iter().filter_map(|a| self.table(a)).collect();
        (self.diagnostics.errors() == errors).then_some(tables)
    }

    fn table(&mut self, abstraction: &Abstraction) -> Option<Table> {
        let table = self.judge(abstraction, Scope::Tables)?.table?;
        let allowed = self.options.allow_widened;
        abstraction::report_widened(abstraction, &table, allowed, &mut self.diagnostics);
        Some(table)
    }

    /// One Rust file for these units, if all of it is proved.
    pub fn rust(&mut self, units: &[Unit]) -> Option<String> {
        let tables: Vec<_> = units.iter().map(|unit| self.tables(unit)).collect();
        let tables: Vec<_> = tables.into_iter().collect::<Option<Vec<_>>>()?;
        let abstractions = units.iter().flat_map(|unit| &unit.abstractions);
        let proved: Vec<_> = abstractions.zip(tables.iter().flatten()).collect();
        self.report(codegen::rust::generate(&self.origin(units), &proved))
    }

    /// The files' names without their folders, so that output is the same on every machine.
    fn origin(&self, units: &[Unit]) -> String {
        let names = units.iter().filter_map(|unit| self.sources.get(unit.file).path().file_name());
        names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ")
    }
}
