//! Gathers what the report page shows beyond the verdicts. Nothing here can change one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::reduction::{Extent, Kept};
use super::searches::Search;
use super::{Compiler, Origin, Subject};
use crate::abstraction::Table;
use crate::base::deadline::Deadline;
use crate::program::bir::{Model, Operand, ProcId, Scalar, Target};
use crate::program::checker::{Outcome, Replayer, Report, Tokens};
use crate::program::reduce::{Family, Library, value_of};

/// For deriving the tables that no verdict needed.
const TIME_FOR_TABLES: Duration = Duration::from_secs(10);

/// For each file, its lines that have code, and whether any of that is in the slice.
pub(crate) type Lines = BTreeMap<String, BTreeMap<u32, bool>>;

/// What one search was made on.
#[derive(Default)]
pub(crate) struct Exhibit {
    pub lines: Lines,
    /// Each variable, with its abstraction and whether that was guessed.
    pub bindings: BTreeSet<(String, String, bool)>,
    families: Vec<Family>,
}

/// What of a program a specification can name.
pub(crate) struct Catalogue {
    pub lines: Lines,
    pub fields: Vec<NamedField>,
    /// Those of the predicates and the properties that it has.
    pub names: Vec<String>,
}

pub(crate) struct NamedField {
    pub name: String,
    pub scalar: Scalar,
    pub is_static: bool,
    /// What an abstraction of it must extend, if it can have one and has none.
    pub subject: Option<&'static str>,
}

/// `kept` is about `searched`, which is `whole` with only some of its properties.
pub(super) fn lines(whole: &Model, searched: &Model, kept: Option<&Kept>) -> Lines {
    let mut files = Lines::new();
    for (model, is_searched) in [(whole, false), (searched, true)] {
        for (procedure, id) in model.procedures.iter().zip((0..).map(ProcId)) {
            let Some(file) = &procedure.file else { continue };
            let lines = files.entry(file.clone()).or_default();
            for (at, command) in procedure.code.commands.iter().enumerate() {
                *lines.entry(command.line).or_default() |=
                    kept.is_none_or(|own| is_searched && own.contains(&(id, at)));
            }
        }
    }
    files
}

impl Origin {
    pub fn catalogue(&mut self, Subject { model, bindings, .. }: &Subject) -> Catalogue {
        let (fields, globals) = model.users_variables();
        let fields = fields.into_iter().map(|own| &model[own]);
        let fields = fields.map(|own| (Target::Field(own.owner, own.name.clone()), own.scalar));
        let globals = globals.into_iter().map(|own| &model[own]);
        let globals = globals.map(|own| (Target::Global(own.name.clone()), own.scalar));
        let named = |(target, scalar)| {
            Some(NamedField {
                name: crate::program::java::spelling(model, &target)?,
                scalar,
                is_static: matches!(target, Target::Global(_)),
                subject: self.program.subject_of(model, &target).filter(|_| {
                    scalar != Scalar::Boolean
                        && bindings.iter().all(|own| !own.variables.contains(&target))
                }),
            })
        };
        let fields = globals.chain(fields).filter_map(named).collect();
        Catalogue { lines: lines(model, model, None), fields, names: self.specification.names() }
    }
}

impl Compiler {
    /// None, if the file cannot be read.
    pub fn source_text(&mut self, file: &str) -> Option<&str> {
        let span = crate::base::files::source_line(Path::new(file), 1, &mut self.sources)?;
        Some(self.sources.get(span.file).text())
    }

    /// Also gives each violation in the report its recording.
    pub(super) fn exhibit(
        &mut self,
        (subject, search): (&Subject, &Search),
        report: &mut Report,
        extent: Option<&Extent>,
    ) -> Exhibit {
        let kept = extent.and_then(|own| own.kept.as_ref());
        let mut exhibit =
            Exhibit { lines: lines(&subject.model, &search.model, kept), ..Exhibit::default() };
        let mut bound = FxHashMap::default();
        for (own, spans) in subject.bindings.iter().zip(&subject.lines) {
            let [variable, abstraction] = spans.map(|own| self.sources.text(own).to_owned());
            exhibit.bindings.insert((variable, abstraction, false));
            let numbers = own.variables.iter().filter(|_| own.model.is_none());
            bound.extend(numbers.map(|target| (target.clone(), own.family.0)));
            exhibit.families.push(own.family);
        }
        for own in extent.iter().flat_map(|own| &own.guessed) {
            let family = self.standard(&own.abstraction);
            exhibit.bindings.insert((own.variable.clone(), own.abstraction.clone(), true));
            bound.insert(own.target.clone(), family.0);
            exhibit.families.push(family);
        }
        let replayer = Replayer::new(&search.model, &search.options, None);
        self.for_a_while(|compiler| {
            let mut token = |family, number: Operand| {
                let domain =
                    compiler.domain(Family(family), number.kind(&[]).scalar().concrete())?;
                Some(domain.tokens[domain.classifier.token_of(&value_of(number))?].clone())
            };
            for (property, outcome) in &mut report.outcomes {
                if let Outcome::Violated(found) = outcome {
                    let tokens = Tokens { bound: &bound, token: &mut token };
                    found.recording = replayer.record(*property, &found.witness, tokens);
                }
            }
        });
        exhibit
    }

    /// Does some work in a time of its own, and drops its diagnostics.
    fn for_a_while<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.deadline, Deadline::after(TIME_FOR_TABLES));
        let result = self.aside(work).0;
        self.deadline = outer;
        result
    }

    /// The abstractions of these searches by their spellings, as far as their tables come in time.
    pub fn tables_of_exhibits(&mut self, all: &[&Exhibit]) -> Vec<(String, Table)> {
        let is_used = |family| all.iter().any(|own| own.families.contains(&family));
        self.for_a_while(|compiler| compiler.tables_of_families(is_used))
    }

    /// Likewise, those of some rewrite systems.
    pub fn tables_of_files(&mut self, paths: &[std::path::PathBuf]) -> Vec<(String, Table)> {
        self.for_a_while(|compiler| {
            let tables = paths.iter().filter_map(|path| {
                let unit = compiler.load(path)?;
                compiler.tables(&unit)
            });
            tables.flatten().map(|own| (own.domain.name.clone(), own)).collect()
        })
    }
}
