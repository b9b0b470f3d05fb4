//! Gathers what the report page shows beyond the verdicts. Nothing here can change one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Findings, Kept, Origin, Search, Session, Subject, Verification, slicing};
use crate::abstraction::Table;
use crate::base::deadline::Deadline;
use crate::driver::Compiler;
use crate::program::bir::{Model, Operand, ProcId, Scalar, Target};
use crate::program::checker::{Counterexample, Outcome, Recording, Replayer, Tokens};
use crate::program::java;
use crate::program::reduce::{Family, value_of};

/// For each piece of work that no verdict needed.
const EXTRA_TIME: Duration = Duration::from_secs(10);

/// Some lines of each file.
pub(crate) type Lines = BTreeMap<String, BTreeSet<u32>>;

/// What one search was made on.
#[derive(Default)]
pub(crate) struct PageDetails {
    /// Those that have code.
    pub lines: Lines,
    /// Those that cannot affect its verdicts.
    pub irrelevant: Lines,
    /// Of its temporal property, if it has one.
    pub definition: Vec<String>,
    pub bindings: BTreeSet<ShownBinding>,
    families: Vec<Family>,
}

impl PageDetails {
    /// Makes it that of a test, which has had this many searches. The page is written where a
    /// test's abstractions are not known.
    pub(super) fn stand_for_test(&mut self, searches: usize) {
        self.families.clear();
        self.definition.clear();
        if searches > 1 {
            self.irrelevant.clear();
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ShownBinding {
    pub variable: String,
    pub abstraction: String,
    /// Whether basl chose it, and not the user.
    pub is_inferred: bool,
}

/// What of a program a specification can name.
pub(crate) struct Catalogue {
    pub lines: Lines,
    pub fields: Vec<NamedField>,
    /// Those of the predicates and the properties that it has.
    pub names: Vec<String>,
    pub predicates: Vec<String>,
}

#[derive(serde::Serialize)]
pub(crate) struct NamedField {
    pub name: String,
    pub r#type: &'static str,
    pub is_static: bool,
    /// What an abstraction of it must extend, if it can have one and has none.
    pub subject: Option<&'static str>,
}

pub(crate) struct NamedTable {
    pub name: String,
    pub table: Table,
}

/// Each command of the user's own, by its procedure and its position there, with its file and line.
pub(super) fn users_commands(
    model: &Model,
) -> impl Iterator<Item = ((ProcId, usize), &String, u32)> {
    let all = model.procedures.iter().zip((0..).map(ProcId));
    all.filter(|(procedure, _)| !procedure.is_folded).flat_map(|(procedure, id)| {
        let commands = procedure.code.commands.iter().enumerate();
        commands.filter_map(move |(at, command)| {
            Some(((id, at), procedure.file.as_ref()?, command.line))
        })
    })
}

fn by_file<'m>(places: impl Iterator<Item = (&'m String, u32)>) -> Lines {
    let mut files = Lines::new();
    for (file, line) in places {
        files.entry(file.clone()).or_default().extend((line > 0).then_some(line));
    }
    files
}

/// Those that have code.
pub(super) fn lines(model: &Model) -> Lines {
    by_file(users_commands(model).map(|(_, file, line)| (file, line)))
}

/// The lines that may be run, and have no command that was searched or that bears on a verdict.
fn irrelevant_lines(search: &Search, kept: &Kept) -> Lines {
    let bearing = slicing::bearing(search, Deadline::after(EXTRA_TIME)).unwrap_or_default();
    let mut is_relevant = FxHashMap::<_, bool>::default();
    for (command, file, line) in users_commands(&search.model) {
        if let Some(&bears) = bearing.get(&command) {
            *is_relevant.entry((file, line)).or_default() |= bears || kept.contains(&command);
        }
    }
    by_file(
        is_relevant.into_iter().filter_map(|(place, is_relevant)| (!is_relevant).then_some(place)),
    )
}

/// The statements that define a search's temporal property. A BIR model has only its formula.
fn definition(subject: &Subject, search: &Search) -> Vec<String> {
    let Some(temporal) = search.model.temporals.first() else { return Vec::new() };
    subject.definitions.get(&temporal.name).cloned().unwrap_or_else(|| {
        let formula = temporal.formula.spelt(&search.model.predicate_names());
        vec![format!("property {} = ltl {formula};", temporal.name)]
    })
}

pub(super) fn catalogue(subject: &Subject, origin: &mut Origin) -> Catalogue {
    let Subject { model, bindings, .. } = subject;
    let (fields, globals) = model.users_variables();
    let fields = fields.into_iter().map(|id| &model[id]);
    let fields = fields.map(|field| (Target::Field(field.owner, field.name.clone()), field.scalar));
    let globals = globals.into_iter().map(|id| &model[id]);
    let globals = globals.map(|global| (Target::Global(global.name.clone()), global.scalar));
    let named = |(target, scalar): (_, Scalar)| {
        let name = java::spelling(model, &target)?;
        let is_bound = bindings.iter().any(|binding| binding.variables.contains(&target));
        let subject = origin.program.subject_of(model, &target);
        let subject = subject.filter(|_| scalar != Scalar::Boolean && !is_bound);
        let is_static = matches!(target, Target::Global(_));
        Some(NamedField { name, r#type: scalar.word(), is_static, subject })
    };
    let fields = globals.chain(fields).filter_map(named).collect();
    let (names, predicates) =
        (origin.specification.names(), origin.specification.predicates.clone());
    Catalogue { lines: lines(model), fields, names, predicates }
}

/// Also gives each violation its recording, for the page's debugger.
pub(super) fn details(
    subject: &Subject,
    search: &Search,
    is_typestate: bool,
    Findings { report, extent }: &mut Findings,
    Session { compiler, abstractions }: &mut Session,
) -> PageDetails {
    let (lines, definition) = (lines(&subject.model), definition(subject, search));
    let mut details = PageDetails { lines, definition, ..PageDetails::default() };
    let has_verdict =
        report.outcomes.iter().any(|(_, outcome)| !matches!(outcome, Outcome::Unknown));
    // What data flow has shown of a typestate is no part of its search.
    if has_verdict
        && !is_typestate
        && let Some(kept) = extent.as_ref().and_then(|extent| extent.kept.as_ref())
    {
        details.irrelevant = irrelevant_lines(search, kept);
    }
    let mut bound = FxHashMap::default();
    for (binding, line) in subject.bindings.iter().zip(&subject.bind_lines) {
        let [variable, abstraction] =
            [line.variable, line.abstraction].map(|span| compiler.sources.text(span).to_owned());
        details.bindings.insert(ShownBinding { variable, abstraction, is_inferred: false });
        let numbers = binding.variables.iter().filter(|_| binding.model.is_none());
        bound.extend(numbers.map(|target| (target.clone(), binding.family.0)));
        details.families.push(binding.family);
    }
    for inferred in extent.iter().flat_map(|extent| &extent.inferred) {
        let family = abstractions.standard(&inferred.abstraction, compiler);
        let (variable, abstraction) = (inferred.variable.clone(), inferred.abstraction.to_string());
        details.bindings.insert(ShownBinding { variable, abstraction, is_inferred: true });
        bound.insert(inferred.target.clone(), family.0);
        details.families.push(family);
    }
    let replayer = Replayer::new(&search.model, &search.options, None);
    in_extra_time(compiler, |compiler| {
        let mut token = |family, number: Operand| {
            let ty = number.kind(&[]).scalar().concrete();
            let domain = abstractions.domain(Family(family), ty, compiler)?;
            Some(domain.tokens[domain.classifier.token_of(&value_of(number))?].clone())
        };
        for (property, outcome) in &mut report.outcomes {
            let Outcome::Violated(first) = outcome else { continue };
            let mut record = |found: &mut Counterexample| {
                let tokens = Tokens { bound: &bound, token: &mut token };
                let definition = details.definition.clone();
                let recording = replayer.record(*property, &found.witness, tokens);
                found.recording = recording.map(|recording| Recording { definition, ..recording });
            };
            record(first);
            first.others.iter_mut().for_each(record);
        }
    });
    details
}

impl Verification {
    /// The tables of the abstractions that the searches used, as far as they come in time.
    pub fn tables(&mut self, compiler: &mut Compiler) -> Vec<NamedTable> {
        let pages = self.decided.iter().flat_map(|decided| &decided.page);
        let used: Vec<_> = pages.flat_map(|page| &page.families).copied().collect();
        in_extra_time(compiler, |compiler| self.abstractions.tables(&used, compiler))
    }
}

/// Likewise, those of some rewrite systems.
pub(crate) fn tables_of_systems(paths: &[PathBuf], compiler: &mut Compiler) -> Vec<NamedTable> {
    in_extra_time(compiler, |compiler| {
        let tables = paths.iter().filter_map(|path| {
            let unit = compiler.load(path)?;
            compiler.tables(&unit)
        });
        let named = |table: Table| NamedTable { name: table.domain.name.clone(), table };
        tables.flatten().map(named).collect()
    })
}

/// Does some work with a deadline of its own, and drops its diagnostics.
fn in_extra_time<T>(compiler: &mut Compiler, work: impl FnOnce(&mut Compiler) -> T) -> T {
    let outer = std::mem::replace(&mut compiler.deadline, Deadline::after(EXTRA_TIME));
    let (result, _) = compiler.aside(work);
    compiler.deadline = outer;
    result
}
