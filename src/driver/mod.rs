//! Runs the passes on files, for the command line and for build scripts alike.

#[cfg(feature = "cli")]
pub(crate) mod commands;
#[cfg(feature = "cli")]
pub(crate) mod doc;
mod domains;
pub(crate) mod generics;
pub(crate) mod libraries;
mod load;
mod outputs;
mod precision;
mod system;

use std::any::type_name;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) use generics::Untried;
pub(crate) use outputs::check_replaceable;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::abstraction::{
    self, Abstraction, Checked, Factors, Findings, Judgement, Operation, ProductTokens, Question,
    Role, Scope, Table,
};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::files;
use crate::base::source::{Edit, FileId, Sources, Span};
use crate::codegen;
use crate::domain::{self, Domains, Finding, Selection};
use crate::logic::concrete::Type;
use crate::logic::solver::{Abandoned, Cache, Effort, run_workers, supervise};
use crate::property::{self, Specification};
use crate::spad::{self, Model, Typed};
use crate::syntax::Dialect;
use crate::typing::Program;

/// The texts that an editor holds, by [real path](files::real_path). They hide those on disk.
pub(crate) type Unsaved = HashMap<PathBuf, Arc<str>>;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Replaces the type in every header.
    pub as_type: Option<Type>,
    pub effort: u32,
    /// For the whole run.
    pub timeout: Duration,
    pub cache: Option<Cache>,
    pub allow_unsettled: bool,
    /// Where imports are sought, after the importing file's own folder.
    pub search_path: Vec<PathBuf>,
    /// Where they are sought last.
    pub libraries: libraries::Libraries,
    /// The operations to generate, if not all.
    pub operations: Option<Vec<String>>,
    pub unsaved: Unsaved,
}

impl Options {
    pub const TIMEOUT_SECONDS: u64 = 300;
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(Self::TIMEOUT_SECONDS);
        Self {
            as_type: None,
            effort: 1,
            timeout,
            cache: None,
            allow_unsettled: false,
            search_path: Vec::new(),
            libraries: Default::default(),
            operations: None,
            unsaved: HashMap::new(),
        }
    }
}

/// A file without syntax or type errors.
pub(crate) struct Unit {
    pub file: FileId,
    pub abstractions: Vec<Abstraction>,
    pub domains: Domains,
    /// The names of the file's generic definitions, and of all that have an instance in it.
    pub generic: Vec<Span>,
    pub instantiated: Vec<Span>,
    pub system: Option<Typed>,
    pub specification: Option<Specification>,
}

impl Unit {
    fn typestates(&self) -> &[property::Typestate] {
        self.specification.as_ref().map_or(&[], |specification| &specification.typestates)
    }

    /// For each abstraction, whether it is the file's own, or the type of a parameter.
    fn defined(&self) -> Vec<bool> {
        let is_type = |domain| self.system.as_ref().is_some_and(|s| s.has_parameter_of(domain));
        self.abstractions.iter().map(|a| a.role == Role::Own || is_type(&a.domain)).collect()
    }

    /// [`Self::defined`], with those that have tokens in their tables.
    fn needed(&self) -> Vec<bool> {
        let mut needed = self.defined();
        let mut pending: Vec<_> = (0..needed.len()).filter(|&position| needed[position]).collect();
        while let Some(user) = pending.pop() {
            let operations =
                self.abstractions[user].operations.iter().map(|written| &*written.operation);
            let defined = operations.filter(|operation| operation.op().is_none());
            for domain in defined.flat_map(Operation::domains) {
                let used = self.abstractions.iter().position(|a| Arc::ptr_eq(&a.domain, domain));
                pending.extend(used.filter(|&used| !std::mem::replace(&mut needed[used], true)));
            }
        }
        needed
    }
}

/// Is told of refutations as soon as they are found, with the edits that mend them.
pub(crate) type Observer = Box<dyn FnMut(&Diagnostics, &[Edit], &Sources)>;

/// One run. A step that gives nothing has said why in `diagnostics`.
pub(crate) struct Compiler {
    pub options: Options,
    pub deadline: Deadline,
    shelf: load::Shelf,
    /// Instances share most of their obligations, each of which is decided once.
    decided: HashMap<(Vec<u8>, Effort), Finding>,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    pub observer: Option<Observer>,
    /// Where the user is typing. What is there is tried first.
    pub edit: Option<Span>,
}

impl Compiler {
    pub fn new(options: Options) -> Self {
        let (shelf, decided, sources, diagnostics) = Default::default();
        Self {
            deadline: Deadline::after(options.timeout),
            options,
            shelf,
            decided,
            sources,
            diagnostics,
            observer: None,
            edit: None,
        }
    }

    pub fn report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.diagnostics.report(result)
    }

    pub fn is_edited(&self, text: Span) -> bool {
        self.edit.is_some_and(|edit| text.contains(edit))
    }

    /// Does some work, and keeps its diagnostics apart.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Diagnostics) {
        let outer = std::mem::take(&mut self.diagnostics);
        let result = work(self);
        (result, std::mem::replace(&mut self.diagnostics, outer))
    }

    /// Turns a panic, which is a bug, into an error and never into a verdict.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        self.diagnostics.context = Default::default();
        self.report(outcome.map_err(|_| Diagnostic::internal("the compiler failed")))
    }

    /// Every path at which an import has been sought.
    pub fn sought_paths(&self) -> &[PathBuf] {
        &self.shelf.sought
    }

    pub fn load(&mut self, path: &Path) -> Option<Unit> {
        if path.extension().is_some_and(|extension| {
            ["java", "class", "jar", "bir"].iter().any(|kind| extension == *kind)
        }) {
            let message = format!("{} is a program, and no specification", files::named(path));
            let error = Diagnostic::new(Code::Usage, message).about(path);
            return self.report(Err(error.help("check it with `basl verify`")));
        }
        let file = self.read(path);
        let file = self.report(file)?;
        self.load_files(&[file])
    }

    /// Only `.prop` files come several at once.
    pub fn load_files(&mut self, files: &[FileId]) -> Option<Unit> {
        let (errors, file) = (self.diagnostics.errors(), *files.last()?);
        let program = self.program(files)?;
        // With a statement lost, each use of its name would be an error too.
        let has_claims = Dialect::of(self.sources.get(file).path()) == Dialect::Properties;
        let specification = (has_claims && self.diagnostics.errors() == errors).then(|| {
            let trees: Vec<_> = program.modules.iter().map(|module| &*module.tree).collect();
            property::check(&trees, &self.sources, &mut self.diagnostics)
        });
        let tree = &program.modules[program.root()].tree;
        let Checked { abstractions, mut instantiated, sorts } = self.check_abstractions(&program);
        let system = tree.system.as_ref().and_then(|statements| {
            let path = self.sources.get(file).path();
            spad::check(path, statements, &tree.exprs, &abstractions, &sorts, &mut self.diagnostics)
        });
        let domains =
            domain::check(&program, self.selection(), &self.sources, &mut self.diagnostics);
        if self.diagnostics.errors() > errors {
            return None;
        }
        let has_library =
            tree.abstractions.len() + tree.models.len() + tree.domains.len() + tree.functions.len()
                > 0;
        if !has_library && tree.imports.is_empty() && system.is_none() && tree.claims.is_empty() {
            let path = self.sources.get(file).path();
            let message = format!("{} defines nothing", files::named(path));
            let help = match has_claims {
                true => "begin with `predicate NAME =`",
                false => "begin with `abstraction NAME extends int`",
            };
            let warning = Diagnostic::new(Code::NothingDefined, message).about(path).help(help);
            self.diagnostics.push(warning);
        }
        let generic = tree.abstractions.iter().filter(|a| a.is_generic()).map(|a| a.name.span);
        let generic_domains = tree.domains.iter().filter(|d| d.is_generic()).map(|d| d.name.span);
        let generic = generic.chain(generic_domains).collect();
        instantiated.extend(&domains.instantiated);
        Some(Unit { file, abstractions, domains, generic, instantiated, system, specification })
    }

    /// With those that a rewrite system has as types.
    pub fn check_abstractions(&mut self, program: &Program) -> Checked {
        let is_defined = |name: &str| {
            let mut all = program.modules.iter().flat_map(|module| &module.tree.abstractions);
            all.any(|defined| defined.name.text == name)
        };
        let system = program.modules[program.root()].tree.system.as_ref();
        abstraction::check(
            program,
            &system.map(|system| spad::abstract_sorts(system, is_defined)).unwrap_or_default(),
            &self.sources,
            self.options.as_type,
            &mut meeting(&self.options, self.deadline),
            &mut self.diagnostics,
        )
    }

    /// Answers questions in parallel, each with a solver of its own. `None` is for a time-out.
    fn ask_each<Q, A>(
        &self,
        questions: Vec<Option<Q>>,
        answer: fn(&Q, Deadline) -> A,
    ) -> Vec<Option<A>>
    where
        Q: Serialize + Send + 'static,
        A: Serialize + DeserializeOwned + Send + 'static,
    {
        let answers = Mutex::new(Vec::from_iter(questions.iter().map(|_| None)));
        let (options, deadline) = (&self.options, self.deadline);
        let numbered =
            questions.into_iter().enumerate().filter_map(|(at, question)| Some((at, question?)));
        run_workers(numbered.collect(), |(at, question)| {
            let found =
                ask(question, move |question| answer(question, deadline), options, deadline);
            answers.lock().expect("storing cannot panic")[at] = found.ok();
        });
        answers.into_inner().expect("storing cannot panic")
    }

    pub fn selection(&self) -> Selection {
        Selection { as_type: self.options.as_type, ..Selection::default() }
    }

    pub fn judge(&mut self, abstraction: &Abstraction, scope: Scope) -> Option<Judgement> {
        let findings = self.findings(abstraction, scope)?;
        let judgement =
            abstraction::judge(abstraction, &findings, &self.sources, &mut self.diagnostics);
        if let Some(observer) = self.observer.as_mut().filter(|_| judgement.table.is_none()) {
            observer(&self.diagnostics, &judgement.repairs, &self.sources);
        }
        Some(judgement)
    }

    pub fn findings(&mut self, abstraction: &Abstraction, scope: Scope) -> Option<Findings> {
        let question = Question::new(abstraction, scope, Effort::new(self.options.effort));
        let deadline = self.deadline;
        match ask(
            question,
            move |question| abstraction::prove(question, deadline),
            &self.options,
            deadline,
        ) {
            Ok(findings) => Some(findings),
            Err(Abandoned::OutOfTime) => Some(Findings::abandoned()),
            Err(Abandoned::Panicked) => {
                let message = format!("the prover failed on {}", quoted(&abstraction.domain.name));
                let failure = Diagnostic::internal(message);
                self.report(Err(failure.at(abstraction.places.name, "nothing is known of it")))
            }
        }
    }

    /// The tables of the abstractions that are `wanted`, if they and all the others are proved.
    fn prove_all<'u>(
        &mut self,
        unit: &'u Unit,
        wanted: &[bool],
    ) -> Option<Vec<(&'u Abstraction, Table)>> {
        let (errors, mut tables) = (self.diagnostics.errors(), Vec::new());
        for (abstraction, &is_wanted) in unit.abstractions.iter().zip(wanted) {
            match is_wanted {
                true => tables.extend(self.table(abstraction).map(|table| (abstraction, table))),
                false => drop(self.judge(abstraction, Scope::Claims)),
            }
        }
        self.prove_domains(unit.file, &unit.domains, self.selection());
        (self.diagnostics.errors() == errors).then_some(tables)
    }

    /// What code for these units must hold, if all of it is proved.
    fn proved<'u>(&mut self, units: &'u [Unit]) -> Option<codegen::Proved<'u>> {
        let all: Vec<_> = units.iter().map(|unit| self.prove_all(unit, &unit.needed())).collect();
        let all = all.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten();
        let domains = units.iter().map(|unit| &unit.domains).collect();
        self.report(codegen::Proved::new(all, domains, self.options.operations.clone()))
    }

    fn table(&mut self, abstraction: &Abstraction) -> Option<Table> {
        let is_chosen = |operation: &Operation| {
            self.options.operations.as_ref().is_none_or(|names| names.contains(&operation.name))
        };
        let chosen: Vec<_> =
            abstraction.operations.iter().map(|written| is_chosen(&written.operation)).collect();
        let scope = match chosen.contains(&false) {
            true => Scope::Chosen { operations: &chosen, marks_overflow: true },
            false => Scope::Tables,
        };
        let mut table = self.judge(abstraction, scope)?.table?;
        if let Some(names) = &self.options.operations {
            table.operations.retain(|derived| names.contains(&derived.operation.name));
        }
        let allowed = self.options.allow_unsettled;
        abstraction::report_unsettled(abstraction, &table, allowed, &mut self.diagnostics);
        Some(table)
    }

    /// Refuses an operation to generate that no input has.
    pub fn check_chosen_operations(&mut self, units: &[Unit]) -> Option<()> {
        let in_tables = units
            .iter()
            .flat_map(|unit| &unit.abstractions)
            .flat_map(|abstraction| &abstraction.operations);
        let in_domains = units.iter().flat_map(|unit| &unit.domains.blocks).filter(|block| {
            matches!(block.role, domain::Role::Transfer(_) | domain::Role::Convert(_))
        });
        let known: Vec<_> = in_tables
            .map(|written| &*written.operation.name)
            .chain(in_domains.map(|block| &*block.name))
            .collect();
        let Some(name) =
            self.options.operations.iter().flatten().find(|name| !known.contains(&name.as_str()))
        else {
            return Some(());
        };
        let error = Diagnostic::new(
            Code::NoSuchOperation,
            format!("no input has an operation {}", quoted(name)),
        );
        self.diagnostics.fail(error.suggest(
            name,
            known,
            "name operations as `basl table` does, such as `add` or `lt`",
        ))
    }

    /// One Rust file for these units, if all of it is proved, and the system that it has.
    pub fn rust(&mut self, units: &[Unit]) -> Option<(String, Option<Model>)> {
        let mut systems = units.iter().filter(|unit| unit.system.is_some());
        let system = systems.next();
        if let Some(second) = systems.next() {
            let error =
                Diagnostic::new(Code::CannotGenerate, "two rewrite systems would be in one file");
            let error = error.about(self.sources.get(second.file).path());
            return self.report(Err(error.help("get a file for each input with `-o FOLDER/`")));
        }
        let proved = self.proved(units)?;
        let model = if let Some(unit) = system { Some(self.ground(unit)?) } else { None };
        let system = system.zip(model.as_ref()).and_then(|(unit, model)| {
            let (typed, file) = (unit.system.as_ref()?, self.origin(std::slice::from_ref(unit)));
            Some(codegen::rust::RewriteSystem { typed, ground: &model.system, file })
        });
        // Two files that import one typestate each have a copy of it.
        let mut seen = HashSet::new();
        let all = units.iter().flat_map(Unit::typestates);
        let typestates: Vec<_> = all.filter(|typestate| seen.insert(typestate.name.span)).collect();
        let text = codegen::rust::generate(&self.origin(units), &proved, system, &typestates);
        Some((self.report(text)?, model))
    }

    /// The files' names without their folders, so that output is the same on every machine.
    fn origin(&self, units: &[Unit]) -> String {
        let names = units.iter().filter_map(|unit| self.sources.get(unit.file).path().file_name());
        names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ")
    }
}

/// Finds which tokens a product has.
pub(crate) fn meeting(
    options: &Options,
    deadline: Deadline,
) -> impl FnMut(Factors) -> ProductTokens {
    move |pairing| {
        let question = (pairing, Effort::new(options.effort));
        let work =
            move |(pairing, effort): &_| abstraction::product_tokens(pairing, *effort, deadline);
        ask(question, work, options, deadline).unwrap_or(ProductTokens::Unknown)
    }
}

/// An answer from the cache, or else from `work`. One that may have been cut short is not stored.
fn ask<Q: Serialize + Send + 'static, A: Serialize + DeserializeOwned + Send + 'static>(
    question: Q,
    work: impl FnOnce(&Q) -> A + Send + 'static,
    options: &Options,
    deadline: Deadline,
) -> Result<A, Abandoned> {
    let entry = options.cache.as_ref().map(|cache| cache.entry(&(type_name::<A>(), &question)));
    if let Some(answer) = entry.as_ref().and_then(|entry| entry.load()) {
        return Ok(answer);
    }
    if deadline.has_passed() {
        return Err(Abandoned::OutOfTime);
    }
    let answer = supervise(deadline, move || work(&question))?;
    entry.iter().filter(|_| !deadline.has_passed()).for_each(|entry| entry.store(&answer));
    Ok(answer)
}
