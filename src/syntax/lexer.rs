//! The token stream that the parser reads: comments gone, lookalikes mended, nesting bounded.

use std::iter::Peekable;
use std::ops::Range;

use logos::{Logos, SpannedIter};

use super::token::{LexError, Token, ascii_spelling};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, Span};

/// The most brackets, prefix operators and conditionals that may be open at once.
const MAX_NESTING: usize = 1024;

/// After this many errors the file is taken for something other than a source file.
pub(super) const MAX_ERRORS: usize = 100;

pub(crate) fn has_comment(text: &str) -> bool {
    Token::lexer(text).any(|token| token == Ok(Token::Comment))
}

pub(super) struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    raw: Peekable<SpannedIter<'a, Token>>,
    previous: Option<Token>,
    nesting: Nesting,
    errors: Vec<Diagnostic>,
    stopped_at: Option<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        Self {
            file,
            text,
            raw: Token::lexer(text).spanned().peekable(),
            previous: None,
            nesting: Nesting::default(),
            errors: Vec::new(),
            stopped_at: None,
        }
    }

    /// The errors found, and the offset from which the text was not read, if any.
    pub fn finish(self) -> (Vec<Diagnostic>, Option<usize>) {
        (self.errors, self.stopped_at)
    }

    fn peek(&mut self) -> Option<Token> {
        while self.raw.next_if(|(token, _)| *token == Ok(Token::Comment)).is_some() {}
        self.raw.peek().map(|(token, _)| token.unwrap_or(Token::Invalid))
    }

    /// `end` is a name where it stands beside an operator or inside a bracket. Settling that here
    /// gives the parser a word at which it can always recover.
    fn end_is_a_name(&mut self) -> bool {
        use Token::{Abstraction, OpenBrace, OpenParen};
        let after_symbol = self.previous.is_some_and(|token| {
            token.is_infix()
                || token.is_prefix()
                || matches!(token, OpenParen | OpenBrace | Abstraction)
        });
        after_symbol || self.peek().is_some_and(Token::is_infix)
    }

    fn stop(&mut self, at: usize, reason: Diagnostic) {
        self.errors.push(reason);
        self.stopped_at = Some(at);
    }

    fn lookalike(&mut self, span: Span) -> Token {
        let found = &self.text[span.range()];
        let (spelling, token) = ascii_spelling(found);
        self.errors.push(
            Diagnostic::new(Code::StrayCharacter, format!("write `{spelling}`, not `{found}`"))
                .at(span, "not a symbol of the language")
                .help(format!("replace it with `{spelling}`")),
        );
        token
    }

    fn stray(&mut self, mut range: Range<usize>) {
        let first = self.text[range.start..].chars().next().unwrap_or_default();
        while let Some((_, more)) = self
            .raw
            .next_if(|(token, next)| *token == Err(LexError::Stray) && next.start == range.end)
        {
            range.end = more.end;
        }
        let help = match first {
            '#' => "comments start with `//` or `/*`",
            '\'' | '‘' | '’' => "a character is written like 'a', '\\n' or '\\u00e9'",
            '[' | ']' => "sets are written in braces, like {NEG, ZERO}",
            _ => "remove it, or move it into a comment",
        };
        let message = format!("unexpected character `{first}` (U+{:04X})", u32::from(first));
        self.errors.push(
            Diagnostic::new(Code::StrayCharacter, message)
                .at(Span::new(self.file, range), "not a symbol of the language")
                .help(help),
        );
    }
}

impl Iterator for Lexer<'_> {
    type Item = (usize, Token, usize);

    fn next(&mut self) -> Option<Self::Item> {
        if self.stopped_at.is_some() {
            return None;
        }
        self.peek()?;
        let (token, range) = self.raw.next()?;
        let span = Span::new(self.file, range.clone());
        if self.errors.len() >= MAX_ERRORS {
            self.stop(range.start, super::errors::too_many(span));
            return None;
        }
        let token = match token {
            Ok(Token::End) if self.end_is_a_name() => Token::Word,
            Ok(Token::Lookalike) => self.lookalike(span),
            Ok(Token::Step) => {
                let message = format!("there is no operator `{}`", &self.text[range.clone()]);
                let error = Diagnostic::new(Code::StrayCharacter, message).at(span, "not here");
                self.errors.push(error.help("write `n + 1` or `n - 1`; or for two signs, `-(-n)`"));
                Token::Invalid
            }
            Ok(token) => token,
            Err(LexError::Stray) => {
                self.stray(range.clone());
                Token::Invalid
            }
            Err(LexError::OpenComment) => {
                let reason = Diagnostic::new(Code::Unterminated, "this comment never ends")
                    .at(Span::new(self.file, range.start..range.start + 2), "it starts here")
                    .help("close it with `*/`");
                self.stop(range.start, reason);
                return None;
            }
        };
        if self.nesting.after(token, self.previous) > MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            let reason = Diagnostic::new(Code::PastLimit, message)
                .at(span, "the limit is passed here")
                .help("split the expression over several guards; flat chains have no limit");
            self.stop(range.start, reason);
            return None;
        }
        self.previous = Some(token);
        Some((range.start, token, range.end))
    }
}

/// How deep the current token lies.
#[derive(Default)]
struct Nesting {
    /// The depth outside each open bracket.
    outer: Vec<usize>,
    depth: usize,
    prefixes: usize,
}

impl Nesting {
    fn after(&mut self, token: Token, previous: Option<Token>) -> usize {
        use Token::*;
        let follows_operand = matches!(previous, Some(Word | Number | Character | CloseParen));
        match token {
            _ if token.is_prefix() && !follows_operand => {
                self.prefixes += 1;
                return self.depth + self.prefixes;
            }
            OpenParen | OpenBrace => {
                self.outer.push(self.depth);
                self.depth += self.prefixes + 1;
            }
            CloseParen | CloseBrace => self.depth = self.outer.pop().unwrap_or(0),
            Question => self.depth += 1,
            Semicolon | Arrow => *self = Self::default(),
            _ => {}
        }
        self.prefixes = 0;
        self.depth
    }
}
