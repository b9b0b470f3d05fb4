//! The one type in which every pass reports, and the ways to draw it.

mod code;
mod render;
mod wording;

pub(crate) use code::{Code, Verdict};
pub(crate) use render::{Renderer, printable};
pub(crate) use wording::{closest, count, list, quoted};

use crate::source::Span;

/// Past this many errors, or warnings, more would only hide the first ones.
const MAX_OF_A_SEVERITY: usize = 500;

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub code: Code,
    pub message: String,
    /// The first is the diagnostic's place.
    pub labels: Vec<Label>,
    /// The file concerned, where there is no text to point into.
    pub path: Option<Box<str>>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message, labels: Vec::new(), path: None, notes: Vec::new(), help: None }
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(Code::Internal, message)
            .help("this is a bug in basl, or memory ran out; please report it with the input")
    }

    pub fn at(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn about(mut self, path: &std::path::Path) -> Self {
        self.path = Some(path.display().to_string().into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the candidate that `name` most likely misspells, or else `fallback`.
    pub fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        fallback: impl Into<String>,
    ) -> Self {
        match closest(name, candidates) {
            Some(found) => self.help(format!("did you mean `{found}`?")),
            None => self.help(fallback),
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }
}

/// What a run has to say. The verdict follows from it, and counts dropped diagnostics too.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    kept: Vec<Diagnostic>,
    verdict: Verdict,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.push_with(diagnostic.code, || diagnostic);
    }

    /// For a diagnostic that is costly to word: one that would be dropped is only counted.
    pub fn push_with(&mut self, code: Code, word: impl FnOnce() -> Diagnostic) {
        self.verdict = self.verdict.max(code.verdict());
        let seen = if code.is_warning() { &mut self.warnings } else { &mut self.errors };
        *seen += 1;
        if *seen <= MAX_OF_A_SEVERITY {
            self.kept.push(word());
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.kept.extend(other.kept);
        self.verdict = self.verdict.max(other.verdict);
        self.errors += other.errors;
        self.warnings += other.warnings;
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// In the order of their places, with a last word on any that were dropped.
    pub fn in_order(&self) -> Vec<Diagnostic> {
        let mut all = self.kept.clone();
        all.sort_by_key(|diagnostic| (diagnostic.span().is_none(), diagnostic.span()));
        let dropped = self.errors + self.warnings - all.len();
        if dropped > 0 {
            let message = format!("{} not shown", count(dropped, "more diagnostic"));
            all.push(Diagnostic::new(Code::MoreDiagnostics, message).help("mend these first"));
        }
        all
    }
}
