//! Draws diagnostics: ariadne the full form, codespan the one-line form.

use std::collections::HashMap;
use std::fmt::{Debug, Display, Write as _};

use ariadne::{Color, Config, IndexType, Report, ReportKind};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::term;

use super::Diagnostic;
use crate::base::source::{FileId, Sources, Span};

/// A diagnostic on a longer line is drawn without its source.
const LONGEST_DRAWN_LINE: usize = 400;

pub(crate) struct Renderer<'a> {
    sources: &'a Sources,
    drawable: HashMap<FileId, ariadne::Source>,
    colour: bool,
}

impl<'a> Renderer<'a> {
    pub fn new(sources: &'a Sources, colour: bool) -> Self {
        Self { sources, drawable: HashMap::new(), colour }
    }

    /// One line, `file:line:column: severity[code]: message`, without a line break.
    pub fn short(&self, diagnostic: &Diagnostic) -> String {
        let severity = match diagnostic.code.is_warning() {
            true => codespan::Severity::Warning,
            false => codespan::Severity::Error,
        };
        let place = diagnostic.span().map(|span| codespan::Label::primary(span.file, span.range()));
        let plain = codespan::Diagnostic::new(severity)
            .with_code(diagnostic.code.as_str())
            .with_message(&diagnostic.message)
            .with_labels_iter(place);
        let config =
            term::Config { display_style: term::DisplayStyle::Short, ..Default::default() };
        let line = term::emit_into_string(&config, self.sources, &plain);
        printable(line.expect("spans lie in their file").trim_end())
    }

    /// The source lines with their labels, then the notes and the help.
    pub fn full(&mut self, diagnostic: &Diagnostic) -> String {
        match diagnostic.span() {
            Some(place) if diagnostic.labels.iter().all(|label| self.fits(label.span)) => {
                self.with_source(diagnostic, place)
            }
            _ => self.without_source(diagnostic),
        }
    }

    fn fits(&self, span: Span) -> bool {
        let end = span.range().end;
        let lines = [span, Span::new(span.file, end..end)].map(|at| self.sources.line(at));
        lines.iter().all(|line| line.range().len() <= LONGEST_DRAWN_LINE)
    }

    fn without_source(&self, diagnostic: &Diagnostic) -> String {
        let mut text = self.short(diagnostic) + "\n";
        let notes = diagnostic.notes.iter().map(|note| ("note", note));
        for (kind, line) in notes.chain(diagnostic.help.iter().map(|help| ("help", help))) {
            let _ = writeln!(text, "  {kind}: {}", printable(line));
        }
        text
    }

    fn with_source(&mut self, diagnostic: &Diagnostic, place: Span) -> String {
        let (kind, colour) = match diagnostic.code.is_warning() {
            true => (ReportKind::Warning, Color::Yellow),
            false => (ReportKind::Error, Color::Red),
        };
        let config = Config::new().with_color(self.colour).with_index_type(IndexType::Byte);
        let mut report = Report::build(kind, (place.file, place.range()))
            .with_config(config)
            .with_code(diagnostic.code.as_str())
            .with_message(printable(&diagnostic.message));
        let mut labels: Vec<_> = diagnostic.labels.iter().collect();
        labels.sort_by_key(|label| (label.span.file != place.file, label.span));
        for label in labels {
            report.add_label(
                ariadne::Label::new((label.span.file, label.span.range()))
                    .with_message(printable(&label.message))
                    .with_color(if label.span == place { colour } else { Color::Blue }),
            );
        }
        report.with_notes(diagnostic.notes.iter().map(|note| printable(note)));
        report.with_helps(diagnostic.help.iter().map(|help| printable(help)));
        let mut drawn = Vec::new();
        report.finish().write(&mut *self, &mut drawn).expect("writing to memory cannot fail");
        String::from_utf8_lossy(&drawn).lines().map(|l| format!("{}\n", l.trim_end())).collect()
    }
}

impl ariadne::Cache<FileId> for Renderer<'_> {
    type Storage = String;

    fn fetch(&mut self, file: &FileId) -> Result<&ariadne::Source, impl Debug> {
        let text = self.sources.get(*file).text();
        Ok::<_, ()>(self.drawable.entry(*file).or_insert_with(|| drawable(text).into()))
    }

    fn display<'a>(&self, file: &'a FileId) -> Option<impl Display + 'a> {
        Some(printable(&self.sources.get(*file).path().display().to_string()))
    }
}

/// Whether a terminal would act on `c`, or ariadne would take it for a line break.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with nothing that a terminal or Cargo would act on.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

/// Swaps each unprintable character for a visible one of the same length, so spans still apply.
fn drawable(text: &str) -> String {
    let swap = |c: char| match c.len_utf8() {
        _ if matches!(c, '\n' | '\r' | '\t') || !is_unprintable(c) => c,
        1 => ' ',
        2 => '·',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(swap).collect()
}
