//! What the grammar's actions call to make nodes and to record errors.

use super::ast::{Abstraction, ExprId, ExprKind, Exprs, File, Name, Symbol};
use super::errors::{self, ParseError};
use super::lexer::MAX_ERRORS;
use super::literal;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::source::{FileId, Span};

pub(crate) struct Builder<'a> {
    file: FileId,
    text: &'a str,
    exprs: Exprs,
    found: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(file: FileId, text: &'a str) -> Self {
        Self { file, text, exprs: Exprs::default(), found: Vec::new() }
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start..end)
    }

    pub(super) fn name(&self, span: Span) -> Name {
        Name { text: self.text[span.range()].to_owned(), span }
    }

    pub(super) fn expr(&mut self, kind: ExprKind, span: Span, first: Option<ExprId>) -> ExprId {
        self.exprs.push(kind, span, first)
    }

    pub(super) fn infix(&mut self, left: ExprId, symbol: Symbol, span: Span) -> ExprId {
        self.expr(ExprKind::Infix(symbol), span, Some(left))
    }

    pub(super) fn literal(&mut self, span: Span) -> ExprId {
        let text = &self.text[span.range()];
        let read = if text.starts_with('\'') { literal::character } else { literal::number };
        let kind = match read(text) {
            Ok(value) => {
                if literal::is_octal(text) {
                    let message = format!("{} is octal, as in Java", quoted(text));
                    let warning = Diagnostic::new(Code::OctalLiteral, message)
                        .at(span, "read in base 8")
                        .help("drop the leading 0 for a decimal number");
                    self.record(warning);
                }
                ExprKind::Literal(value)
            }
            Err(advice) => {
                let message = format!("{} is not a valid literal", quoted(text));
                let code =
                    if advice == literal::TOO_LONG { Code::PastLimit } else { Code::BadLiteral };
                let error = Diagnostic::new(code, message).at(span, "cannot be read");
                self.record(error.help(advice));
                ExprKind::Damaged
            }
        };
        self.expr(kind, span, None)
    }

    /// Reports that `symbol` should follow `after`, where the parser can go on without it.
    pub(super) fn missing(&mut self, symbol: &str, after: Span) {
        self.record(
            Diagnostic::new(Code::Syntax, format!("expected `{symbol}`"))
                .at(after, format!("`{symbol}` should follow this"))
                .help(format!("add `{symbol}`")),
        );
    }

    pub(super) fn syntax_error(&mut self, error: ParseError) {
        if let Some(diagnostic) = errors::describe(error, self.file, self.text) {
            self.record(diagnostic);
        }
    }

    fn record(&mut self, diagnostic: Diagnostic) {
        // Warnings are counted apart, so that they never crowd out an error.
        let is_alike =
            |other: &&Diagnostic| other.code.is_warning() == diagnostic.code.is_warning();
        if self.found.iter().filter(is_alike).count() < MAX_ERRORS {
            self.found.push(diagnostic);
        }
    }

    /// `stopped_at` is where the lexer gave up. The parser took that for the end of the file, and
    /// what it said about the end is dropped.
    pub(super) fn finish(
        self,
        abstractions: Vec<Option<Abstraction>>,
        lexical_errors: Vec<Diagnostic>,
        stopped_at: Option<usize>,
        diagnostics: &mut Diagnostics,
    ) -> File {
        let read = self.text[..stopped_at.unwrap_or(0)].trim_end().len();
        let is_real = |diagnostic: &Diagnostic| {
            stopped_at.is_none() || diagnostic.span().is_some_and(|span| span.range().end < read)
        };
        for diagnostic in lexical_errors.into_iter().chain(self.found.into_iter().filter(is_real)) {
            diagnostics.push(diagnostic);
        }
        File { abstractions: abstractions.into_iter().flatten().collect(), exprs: self.exprs }
    }
}
