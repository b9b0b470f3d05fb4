//! What is wrong in a document: at once its syntax and type errors, and later what the proofs find.

use std::rc::Rc;
use std::time::Duration;

use gen_lsp_types as lsp;
use serde::{Deserialize, Serialize};

use super::analysis::without_proofs;
use super::fixes::{self, Fix};
use super::imports::Imports;
use super::places::Places;
use super::workspace::Workspace;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Verdict};
use crate::base::source::{Edit, FileId, Sources, Span};
use crate::driver::Compiler;
use crate::spad::{Model, Outcome, engine};

/// The most lines of a rewrite system's trace that a message has.
const MOST_LINES: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Finding {
    pub diagnostic: lsp::Diagnostic,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Some(lsp::DiagnosticSeverity::Error)
    }

    /// One that is about the whole document.
    pub fn without_place(found: &Diagnostic) -> Self {
        Self { diagnostic: describe(found, lsp::Range::default()), fix: None }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub findings: Vec<Finding>,
    /// `None` while there is more to prove.
    pub verdict: Option<String>,
}

/// Parses and type-checks. The imports are `None` if Cargo has not yet said where the libraries are.
pub(super) fn check_types(workspace: &Workspace, uri: &lsp::Uri) -> (Report, Option<Imports>) {
    let path = workspace.path(uri);
    let mut compiler = without_proofs(workspace.options(&path));
    let file = compiler.read(&path);
    let file = compiler.report(file);
    let unit = compiler.guarded(|compiler| {
        compiler.load_files(file.as_slice()).inspect(|unit| compiler.check_types_of_generics(unit))
    });
    let mut found = compiler.diagnostics.in_order(&compiler.sources);
    let imports = found
        .iter()
        .all(|found| found.code != Code::TimedOut)
        .then(|| Imports::of(&path, &compiler));
    // Only the prover knows the tokens of a new product.
    let is_whole = found.extract_if(.., |found| found.code == Code::Undecided).count() == 0;
    let has_failed = is_whole && unit.flatten().is_none();
    let verdict = has_failed.then(|| compiler.diagnostics.verdict().as_str().to_owned());
    let findings =
        Translator { workspace, file, blocks: &[] }.findings(&found, &[], &compiler.sources);
    (Report { findings, verdict }, imports)
}

/// What `basl check` does, and for a rewrite system `basl verify`. `send` gets each refutation as it is
/// found, and last of all the verdict.
pub(super) fn prove(workspace: Rc<Workspace>, uri: &lsp::Uri, send: fn(Report)) {
    let path = workspace.path(uri);
    let mut compiler = Compiler::new(workspace.options(&path));
    let file = compiler.read(&path);
    let file = compiler.report(file);
    let (mut blocks, mut repairs, mut outcomes, mut has_claims) = Default::default();
    compiler.guarded(|compiler| {
        let mut unit = compiler.load_files(&[file?])?;
        has_claims = unit.system.is_some() || unit.specification.is_some();
        let document = &workspace.documents[uri];
        let edit =
            *compiler.edit.insert(Span::new(unit.file, document.edited_at..document.edited_at));
        unit.abstractions.sort_by_key(|written| !written.context.owns(edit));
        let mut so_far = document.findings.clone();
        blocks = Vec::from_iter(fixes::mendable_blocks(&unit).filter_map(|block| block.span));
        let (workspace, blocks) = (Rc::clone(&workspace), blocks.clone());
        compiler.observer = Some(Box::new(move |diagnostics: &Diagnostics, repairs, sources| {
            let translator = Translator { workspace: &workspace, file, blocks: &blocks };
            let mut new = translator.findings(&diagnostics.in_order(sources), repairs, sources);
            new.retain(|new| so_far.iter().all(|old| old.diagnostic.range != new.diagnostic.range));
            if !new.is_empty() {
                so_far.extend(new);
                send(Report { findings: so_far.clone(), verdict: None });
            }
        }));
        let checked = compiler.check(vec![unit], 1);
        repairs = checked.repairs;
        outcomes = verify(compiler, &checked.models, &[]);
        Some(())
    });
    let mut found = compiler.diagnostics.in_order(&compiler.sources);
    let violated = outcomes.iter().filter(|outcome| !outcome.trace().is_empty());
    for outcome in violated {
        let name = format!("`{}`", outcome.property());
        let is_it = |found: &&mut Diagnostic| {
            found.code == Code::Reachable && found.message.contains(&name)
        };
        let trace = outcome.to_string().split_once('\n').map(|(_, trace)| abridge(trace));
        found
            .iter_mut()
            .find(is_it)
            .into_iter()
            .for_each(|found| found.notes.extend(trace.clone()));
    }
    let translator = Translator { workspace: &workspace, file, blocks: &blocks };
    let findings = translator.findings(&found, &repairs, &compiler.sources);
    let verdict = match compiler.diagnostics.verdict() {
        // `holds` would seem to be said of the properties, or of a system that has no bad set yet.
        Verdict::Holds if has_claims && outcomes.is_empty() => "well-formed",
        verdict => verdict.as_str(),
    };
    send(Report { findings, verdict: Some(verdict.to_owned()) });
}

/// Within the limits that `basl verify` has by default.
pub(super) fn verify(compiler: &mut Compiler, models: &[Model], wanted: &[String]) -> Vec<Outcome> {
    let (options, left) = (engine::Options::default(), compiler.deadline.remaining());
    compiler.deadline =
        compiler.deadline.in_just(options.timeout.min(left.unwrap_or(Duration::MAX)));
    compiler.verify(models, wanted, &options)
}

pub(super) fn abridge(text: &str) -> String {
    let mut lines = Vec::from_iter(text.lines());
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, ["..."]);
    }
    lines.join("\n")
}

struct Translator<'a> {
    workspace: &'a Workspace,
    /// `None` if the document could not be read.
    file: Option<FileId>,
    /// Those for which `basl fix` would seek a replacement.
    blocks: &'a [Span],
}

impl Translator<'_> {
    fn findings(&self, found: &[Diagnostic], repairs: &[Edit], sources: &Sources) -> Vec<Finding> {
        let places = Places::new(self.workspace, sources);
        found.iter().map(|found| self.finding(found, repairs, &places)).collect()
    }

    fn finding(&self, found: &Diagnostic, repairs: &[Edit], places: &Places) -> Finding {
        let Some(first) = found.span() else { return Finding::without_place(found) };
        let is_here = |span: &Span| Some(span.file) == self.file;
        let own = found.labels.iter().map(|label| label.span).find(is_here);
        // A fault in another file is shown at the import that leads to it.
        let importer = |span: &Span| places.sources.imported_at.get(&span.file).copied();
        let place = own.or_else(|| std::iter::successors(Some(first), importer).find(is_here));
        let mut diagnostic =
            describe(found, place.map(|span| places.range(span)).unwrap_or_default());
        let related =
            found.labels.iter().filter(|label| Some(label.span) != own).filter_map(|label| {
                let location = places.location(label.span)?;
                Some(lsp::DiagnosticRelatedInformation { location, message: label.message.clone() })
            });
        diagnostic.related_information =
            Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty());
        if let lsp::Message::String(message) = &mut diagnostic.message
            && !is_here(&first)
        {
            let name = places.sources.get(first.file).path().file_name().unwrap_or_default();
            message.insert_str(
                0,
                &format!("{}:{}: ", name.display(), places.sources.position(first).line),
            );
        }
        Finding {
            diagnostic,
            fix: Fix::of(found, repairs, self.blocks, places).filter(|_| is_here(&first)),
        }
    }
}

fn describe(found: &Diagnostic, range: lsp::Range) -> lsp::Diagnostic {
    // A library's generic definition may well have its instances in other files.
    let is_warning = found.code.verdict() == Verdict::Holds || found.code == Code::UnprovedGeneric;
    let notes = found.notes.iter().map(|note| format!("\nnote: {note}"));
    let help = found.help.iter().map(|help| format!("\nhelp: {help}"));
    lsp::Diagnostic {
        range,
        severity: Some(if is_warning {
            lsp::DiagnosticSeverity::Warning
        } else {
            lsp::DiagnosticSeverity::Error
        }),
        code: Some(found.code.as_str().to_owned().into()),
        source: Some("basl".to_owned()),
        message: [found.message.clone()]
            .into_iter()
            .chain(notes)
            .chain(help)
            .collect::<String>()
            .into(),
        tags: (found.code == Code::DeadRule).then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        code_description: None,
        related_information: None,
        data: None,
    }
}
