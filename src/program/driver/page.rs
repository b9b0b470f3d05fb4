//! Gathers what the report page shows beyond the verdicts. Nothing here can change one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Findings, Kept, Origin, Search, Session, Subject, Verification};
use crate::abstraction::Table;
use crate::base::deadline::Deadline;
use crate::base::files;
use crate::base::source::Sources;
use crate::driver::Compiler;
use crate::program::bir::{Model, Operand, ProcId, Scalar, Target};
use crate::program::checker::{Outcome, Replayer, Tokens};
use crate::program::java;
use crate::program::reduce::{Family, value_of};

/// For deriving the tables that no verdict needed.
const TIME_FOR_TABLES: Duration = Duration::from_secs(10);

/// For each file, its lines that have code, and whether any of that is in the slice.
pub(crate) type Lines = BTreeMap<String, BTreeMap<u32, bool>>;

/// What one search was made on.
#[derive(Default)]
pub(crate) struct PageDetails {
    pub lines: Lines,
    pub bindings: BTreeSet<ShownBinding>,
    families: Vec<Family>,
}

impl PageDetails {
    /// For a page that is written where its abstractions are not known.
    pub(super) fn forget_tables(&mut self) {
        self.families.clear();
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

/// `kept` is about `searched`, which is `whole` with only some of its properties.
pub(super) fn lines(whole: &Model, searched: &Model, kept: Option<&Kept>) -> Lines {
    let mut files = Lines::new();
    for (model, is_searched) in [(whole, false), (searched, true)] {
        for (procedure, id) in model.procedures.iter().zip((0..).map(ProcId)) {
            let Some(file) = procedure.file.as_ref().filter(|_| !procedure.is_folded) else {
                continue;
            };
            let lines = files.entry(file.clone()).or_default();
            for (at, command) in procedure.code.commands.iter().enumerate() {
                *lines.entry(command.line).or_default() |=
                    kept.is_none_or(|kept| is_searched && kept.contains(&(id, at)));
            }
        }
    }
    files
}

/// `None` if the file cannot be read.
pub(crate) fn source_text<'s>(file: &str, sources: &'s mut Sources) -> Option<&'s str> {
    let span = files::source_line(Path::new(file), 1, sources)?;
    Some(sources.get(span.file).text())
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
    Catalogue { lines: lines(model, model, None), fields, names: origin.specification.names() }
}

/// Also gives each violation its recording, for the page's debugger.
pub(super) fn details(
    subject: &Subject,
    search: &Search,
    Findings { report, extent }: &mut Findings,
    Session { compiler, abstractions }: &mut Session,
) -> PageDetails {
    let kept = extent.as_ref().and_then(|extent| extent.kept.as_ref());
    let mut details =
        PageDetails { lines: lines(&subject.model, &search.model, kept), ..PageDetails::default() };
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
            if let Outcome::Violated(found) = outcome {
                let tokens = Tokens { bound: &bound, token: &mut token };
                found.recording = replayer.record(*property, &found.witness, tokens);
            }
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
    let outer = std::mem::replace(&mut compiler.deadline, Deadline::after(TIME_FOR_TABLES));
    let (result, _) = compiler.aside(work);
    compiler.deadline = outer;
    result
}
