//! The one type in which every pass reports, and the ways to draw it.

mod code;
mod render;
mod wording;

pub(crate) use code::{Code, Verdict};
pub(crate) use render::{Renderer, printable};
pub(crate) use wording::{closest, count, list, quoted};

use std::collections::HashSet;
use std::ops::Range;

use crate::base::source::{FileId, STRAYS, Sources, Span};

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

pub(crate) fn duplicate(what: &str, again: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::Duplicate, format!("{what} is given twice"))
        .at(again, "given again here")
        .at(first, "first given here")
}

pub(crate) fn stray_bytes(place: Span) -> Diagnostic {
    Diagnostic::new(Code::NotText, "this is not text in UTF-8")
        .at(place, "perhaps a character in another encoding")
        .help("save the file as UTF-8, or as UTF-16 with a byte-order mark")
}

/// `parts` are those of a file that mean something, and so must have been read as they were written.
pub(crate) fn refuse_stray_bytes(
    sources: &Sources,
    file: FileId,
    parts: impl IntoIterator<Item = Range<usize>>,
) -> Result<(), Diagnostic> {
    let source = sources.get(file);
    let mut parts = parts.into_iter().take_while(|_| source.has_stray_bytes());
    let first = parts.find_map(|part| {
        let (offset, stray) = source.text()[part.clone()].match_indices(STRAYS).next()?;
        Some(part.start + offset..part.start + offset + stray.len())
    });
    first.map_or(Ok(()), |stray| Err(stray_bytes(Span::new(file, stray))))
}

/// The abstraction that is being checked, which may be an instance of text that lies elsewhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    /// All of its text.
    pub definition: Option<Span>,
    /// The instances that lead from there to the other text.
    pub uses: Vec<Span>,
    /// Warnings about an imported file are for its author.
    pub is_quiet: bool,
    /// What to say of an instance that is written nowhere.
    pub note: Option<String>,
}

impl Context {
    /// Whether a span is in the definition's text, and not in one that it instantiates.
    pub fn owns(&self, span: Span) -> bool {
        self.definition.is_some_and(|text| text.contains(span))
    }
}

/// What a run has to say. The verdict follows from it, and counts dropped diagnostics too.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    pub context: Context,
    kept: Vec<Diagnostic>,
    /// A file that several import, or a line that `for` repeats, would say the same again.
    seen: HashSet<(String, Vec<Span>)>,
    verdict: Verdict,
    errors: Count,
    warnings: Count,
}

#[derive(Debug, Default)]
struct Count {
    all: usize,
    repeats: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.push_with(diagnostic.code, || diagnostic);
    }

    /// Reports an error, for a caller that gives up.
    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.push(error);
        None
    }

    /// An error of `None` has been reported already.
    pub fn report<T>(&mut self, result: Result<T, impl Into<Option<Diagnostic>>>) -> Option<T> {
        result.map_err(|error| error.into().map(|error| self.push(error))).ok()
    }

    /// For a diagnostic that is costly to build: one that would be dropped is only counted.
    pub fn push_with(&mut self, code: Code, build: impl FnOnce() -> Diagnostic) {
        if code.is_warning() && self.context.is_quiet {
            return;
        }
        self.verdict = self.verdict.max(code.verdict());
        let Count { all, repeats } =
            if code.is_warning() { &mut self.warnings } else { &mut self.errors };
        *all += 1;
        if *all - *repeats > MAX_OF_A_SEVERITY {
            return;
        }
        let mut diagnostic = build();
        let is_elsewhere = diagnostic.span().is_some_and(|at| !self.context.owns(at));
        if is_elsewhere && self.context.definition.is_some() {
            let uses = self.context.uses.iter();
            diagnostic = uses.fold(diagnostic, |found, &span| found.at(span, "in this instance"));
        }
        diagnostic.notes.extend(self.context.note.clone());
        let places = diagnostic.labels.iter().map(|label| label.span).collect();
        match self.seen.insert((diagnostic.message.clone(), places)) {
            true => self.kept.push(diagnostic),
            false => *repeats += 1,
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.kept.extend(other.kept);
        self.verdict = self.verdict.max(other.verdict);
        for (count, more) in
            [(&mut self.errors, other.errors), (&mut self.warnings, other.warnings)]
        {
            count.all += more.all;
            count.repeats += more.repeats;
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Grows with every error, even one that was reported before.
    pub fn errors(&self) -> usize {
        self.errors.all
    }

    /// How many different errors and warnings there are.
    pub fn tally(&self) -> [usize; 2] {
        [&self.errors, &self.warnings].map(|count| count.all - count.repeats)
    }

    /// In the order of their places, with a last word on any that were dropped.
    pub fn in_order(&self, sources: &Sources) -> Vec<Diagnostic> {
        let mut all = self.kept.clone();
        // The place to mend is in the user's file, never in the standard library.
        for diagnostic in &mut all {
            diagnostic.labels.sort_by_key(|label| sources.get(label.span.file).is_standard);
        }
        all.sort_by_key(|diagnostic| (diagnostic.span().is_none(), diagnostic.span()));
        let dropped = self.tally().iter().sum::<usize>() - all.len();
        if dropped > 0 {
            let message = format!("{} not shown", count(dropped, "more diagnostic"));
            all.push(Diagnostic::new(Code::MoreDiagnostics, message).help("mend these first"));
        }
        all
    }
}
