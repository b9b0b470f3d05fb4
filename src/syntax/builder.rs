//! What the grammar's actions call to make nodes and to record errors.

use std::collections::HashMap;

use super::ast::{Effect, ExprId, ExprKind, Exprs, Factor, File, Item, Name, Symbol};
use super::claims::{Location, Point, Probe};
use super::domain::Block;
use super::errors::{self, ParseError};
use super::layout::Role;
use super::lexer::{Lexed, MAX_ERRORS};
use super::literal::{self, Literal};
use super::rewrite::{Joint, Sort, SortKind, Term};
use super::token::Token;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::source::{FileId, Span};

pub(crate) struct Builder<'a> {
    file: FileId,
    text: &'a str,
    exprs: Exprs,
    found: Vec<Diagnostic>,
    /// By offset, the tokens that the formatter could not tell by themselves.
    pub(super) roles: HashMap<usize, Role>,
    /// By offset, what could have stood in place of each invalid token.
    pub(super) expected: HashMap<usize, Vec<String>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(file: FileId, text: &'a str) -> Self {
        let (exprs, found, roles, expected) = Default::default();
        Self { file, text, exprs, found, roles, expected }
    }

    pub(super) fn mark(&mut self, span: Span, role: Role) {
        self.roles.insert(span.range().start, role);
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
        let kind = self.read(span).map_or(ExprKind::Damaged, ExprKind::Literal);
        self.expr(kind, span, None)
    }

    pub(super) fn path(&mut self, span: Span) -> Option<Name> {
        let Literal::Text(units) = self.read(span)? else { unreachable!("it is in quotes") };
        Some(Name { text: String::from_utf16_lossy(&units), span })
    }

    fn read(&mut self, span: Span) -> Option<Literal> {
        let text = &self.text[span.range()];
        if literal::is_octal(text) && literal::read(text).is_ok() {
            let message = format!("{} is octal, as in Java", quoted(text));
            let warning = Diagnostic::new(Code::OctalLiteral, message).at(span, "read in base 8");
            self.record(warning.help("drop the leading 0 for a decimal number"));
        }
        let report = |advice| {
            let message = format!("{} is not a valid literal", quoted(text));
            let code = if advice == literal::TOO_LONG { Code::PastLimit } else { Code::BadLiteral };
            self.record(Diagnostic::new(code, message).at(span, "cannot be read").help(advice));
        };
        literal::read(text).map_err(report).ok()
    }

    pub(super) fn bare_return(&mut self, name: Name) -> Effect {
        if name.text != "return" {
            let error =
                Diagnostic::new(Code::Syntax, format!("{} is no effect", quoted(&name.text)));
            let help = "write `FIELD = VALUE`, `return VALUE`, `return` or `throw EXCEPTION`";
            self.record(error.at(name.span, "unexpected").help(help));
        }
        Effect::Return(None)
    }

    pub(super) fn with_symbol(&mut self, block: Block, symbol: Symbol) -> Block {
        if block.symbol.is_some() {
            let error = Diagnostic::new(Code::Syntax, "a block has at most one symbol")
                .at(symbol.span, "a second");
            self.record(error.help("write a header like `operator + add (a, b)`"));
        }
        Block { symbol: Some(symbol), header: block.header.to(symbol.span), ..block }
    }

    pub(super) fn nil(&mut self, span: Span) -> Term {
        if &self.text[span.range()] != "0" {
            let message = format!("{} is no term", quoted(&self.text[span.range()]));
            let error = Diagnostic::new(Code::Syntax, message).at(span, "a number");
            self.record(error.help("write a process, or `0` for one that has ended"));
        }
        Term::nil(span)
    }

    /// There is at least one part.
    pub(super) fn joined(&mut self, joint: Joint, mut parts: Vec<Term>) -> Term {
        let span = parts[0].span.to(parts[parts.len() - 1].span);
        if parts.len() == 1 { parts.remove(0) } else { self.term(joint, parts, span) }
    }

    pub(super) fn term(&mut self, joint: Joint, parts: Vec<Term>, span: Span) -> Term {
        self.within_depth(Term::joined(joint, parts, span), span)
    }

    pub(super) fn repeated(&mut self, inner: Term, star: Span) -> Term {
        let span = inner.span.to(star);
        self.within_depth(Term::repeated(inner, span), span)
    }

    fn within_depth(&mut self, term: Option<Term>, span: Span) -> Term {
        term.unwrap_or_else(|| {
            self.record(errors::too_deep(span, Term::MAX_DEPTH));
            Term::nil(span)
        })
    }

    /// A type is parsed as an expression, since a range may begin with one.
    pub(super) fn named_sort(&mut self, root: ExprId) -> Sort {
        let (mut factors, mut pending) = (Vec::new(), vec![root]);
        while let Some(id) = pending.pop() {
            let (span, arguments) = (self.exprs.span(id), self.exprs.operands(id));
            match self.exprs.kind(id) {
                ExprKind::Infix(Symbol { text: "*", .. }) => pending.extend(arguments.iter().rev()),
                ExprKind::Name(text) => {
                    factors.push(Factor {
                        name: Name { text: text.clone(), span },
                        arguments,
                        span,
                    });
                }
                ExprKind::Call { function, .. } => {
                    factors.push(Factor { name: (**function).clone(), arguments, span });
                }
                _ => {
                    let error =
                        Diagnostic::new(Code::Syntax, "expected a type").at(span, "a value");
                    let help = "write `boolean`, `0..3`, `{LEFT, RIGHT}` or an abstraction";
                    self.record(error.help(help));
                    (factors, pending) = Default::default();
                }
            }
        }
        Sort { kind: SortKind::Named(factors), span: self.exprs.span(root) }
    }

    /// A number that counts something.
    pub(super) fn count(&mut self, span: Span) -> u32 {
        self.text[span.range()].parse().unwrap_or_else(|_| {
            let error = Diagnostic::new(Code::BadLiteral, "expected a small whole number");
            self.record(error.at(span, "not one").help("write it in plain digits"));
            0
        })
    }

    pub(super) fn point(&mut self, word: Name, callee: Option<Name>) -> Option<Point> {
        let span = word.span;
        match (&*word.text, callee) {
            ("entry", None) => return Some(Point::Entry),
            ("return", None) => return Some(Point::Return),
            ("call", Some(callee)) => return Some(Point::Call(callee)),
            _ => {}
        }
        let error = Diagnostic::new(Code::Syntax, "expected `entry`, `return` or `call(NAME)`");
        let points = ["entry", "return"].into_iter().filter(|point| *point != word.text);
        let help =
            "write `at CLASS.METHOD:entry`, `:return` or `:call(METHOD)`, or `at FILE.java:LINE`";
        self.record(error.at(span, "no such point").suggest(&word.text, points, help));
        None
    }

    pub(super) fn location(
        &mut self,
        owner: Option<Name>,
        point: Option<Point>,
        span: Span,
    ) -> ExprId {
        let at =
            |(owner, point)| ExprKind::Probe(Box::new(Probe::At(Location { owner, point, span })));
        self.expr(owner.zip(point).map_or(ExprKind::Damaged, at), span, None)
    }

    pub(super) fn prefix(&mut self, symbol: Symbol, operand: ExprId) -> ExprId {
        self.mark(symbol.span, Role::Prefix);
        let span = symbol.span.to(self.exprs.span(operand));
        self.expr(ExprKind::Prefix(symbol), span, Some(operand))
    }

    /// Refuses an operator that is written as a letter.
    pub(super) fn modality(&mut self, span: Span) -> Symbol {
        let error = match &self.text[span.range()] {
            letter @ ("G" | "F") => {
                let symbol = if letter == "G" { "[]" } else { "<>" };
                Diagnostic::new(Code::Syntax, format!("write `{symbol}`, not `{letter}`"))
                    .help(format!("replace it with `{symbol}`"))
            }
            _ => Diagnostic::new(Code::NoSuchOperation, "there is no \"next\"")
                .note("what a thread's next step is depends on the compiler, and no reduction keeps it")
                .help("say what holds meanwhile with `U`, or what comes some time later with `<>`"),
        };
        self.record(error.at(span, "not an operator"));
        Symbol { text: "<>", span }
    }

    /// The parser goes on without a semicolon that is missing.
    pub(super) fn expect_semicolon(&mut self, found: Option<Token>, after: Span) {
        if found.is_none() {
            let error = Diagnostic::new(Code::Syntax, "expected `;`");
            self.record(error.at(after, "`;` should follow this").help("add `;`"));
        }
    }

    pub(super) fn syntax_error(&mut self, error: ParseError) {
        // The lexer has reported this one.
        if let ParseError::UnrecognizedToken { token: (start, Token::Invalid, _), expected } = error
        {
            self.expected.insert(start, expected);
        } else if let Some(diagnostic) = errors::describe(error, self.file, self.text) {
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

    /// Where the lexer gave up, the parser saw the end of the file. What it said of that is dropped.
    pub(super) fn finish(
        self,
        items: Vec<Option<Item>>,
        Lexed { errors: lexical_errors, stopped_at, docs }: Lexed,
        diagnostics: &mut Diagnostics,
    ) -> File {
        let read = self.text[..stopped_at.unwrap_or(0)].trim_end().len();
        let is_real = |diagnostic: &Diagnostic| {
            stopped_at.is_none() || diagnostic.span().is_some_and(|span| span.range().end < read)
        };
        for diagnostic in lexical_errors.into_iter().chain(self.found.into_iter().filter(is_real)) {
            diagnostics.push(diagnostic);
        }
        let mut file = File { id: Some(self.file), exprs: self.exprs, docs, ..File::default() };
        for item in items.into_iter().flatten() {
            match item {
                Item::Import(path) => file.imports.push(path),
                Item::Abstraction(abstraction) => file.abstractions.push(*abstraction),
                Item::Domain(domain) => file.domains.push(*domain),
                Item::Function(function) => file.functions.push(function),
                Item::Model(model) => file.models.push(model),
                Item::Statement(statement) => file.system.get_or_insert_default().add(statement),
                Item::Claim(claim) => file.claims.push(claim),
            }
        }
        file
    }
}
