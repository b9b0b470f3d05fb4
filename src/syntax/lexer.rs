//! The token stream that the parser reads. It drops comments, keeps doc comments aside, replaces
//! typeset symbols such as `≤` with an error and their ASCII token, and bounds nesting.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use logos::{Logos, SpannedIter};

use super::Dialect;
use super::context::{self, Mode};
use super::token::{LexError, Token, ascii_spelling};
use crate::base::diagnostic::{Code, Diagnostic, stray_bytes};
use crate::base::source::{FileId, STRAYS, Span};

/// The most brackets, prefix operators and conditionals that may be open at once.
const MAX_NESTING: usize = 1024;

/// After this many errors the file is taken for something other than a source file.
pub(super) const MAX_ERRORS: usize = 100;

pub(crate) fn has_comment(text: &str) -> bool {
    comments(text).next().is_some()
}

pub(crate) fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let tokens = Token::lexer(text).spanned();
    tokens.filter(|(token, _)| *token == Ok(Token::Comment)).map(|(_, range)| range)
}

/// The strings and the characters in quotes, as far as the text is made of tokens.
pub(super) fn quotations(text: &str) -> impl Iterator<Item = Range<usize>> {
    let tokens = Token::lexer(text).spanned().take_while(|(token, _)| token.is_ok());
    tokens.map(|(_, range)| range).filter(|range| text[range.clone()].starts_with(['"', '\'']))
}

/// The lines of a `///` or `/** */` comment, and nothing for another.
fn doc_lines(comment: &str) -> Vec<&str> {
    if let Some(line) = comment.strip_prefix("///").filter(|line| !line.starts_with('/')) {
        return vec![line.trim()];
    }
    let block = comment.strip_prefix("/**").and_then(|rest| rest.strip_suffix("*/"));
    let lines = block.filter(|block| !block.starts_with('*')).into_iter().flat_map(str::lines);
    lines.map(|line| line.trim().trim_start_matches('*').trim()).collect()
}

pub(super) struct Lexed {
    pub errors: Vec<Diagnostic>,
    /// The offset from which the text was not read.
    pub stopped_at: Option<usize>,
    pub docs: HashMap<usize, String>,
}

pub(super) struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    raw: Peekable<SpannedIter<'a, Token>>,
    previous: Option<Token>,
    dialect: Dialect,
    /// `None` in a library.
    mode: Option<Mode>,
    /// The later parts of a token that was split, the last first.
    split: Vec<(Token, Range<usize>)>,
    docs: HashMap<usize, String>,
    nesting: Nesting,
    errors: Vec<Diagnostic>,
    stopped_at: Option<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(file: FileId, text: &'a str, dialect: Dialect) -> Self {
        Self {
            file,
            text,
            raw: Token::lexer(text).spanned().peekable(),
            previous: None,
            dialect,
            mode: (dialect != Dialect::Library).then(Mode::default),
            split: Vec::new(),
            docs: HashMap::new(),
            nesting: Nesting::default(),
            errors: Vec::new(),
            stopped_at: None,
        }
    }

    pub fn finish(self) -> Lexed {
        Lexed { errors: self.errors, stopped_at: self.stopped_at, docs: self.docs }
    }

    /// The next token that is no comment. Doc comments are kept for it.
    fn advance(&mut self) -> Option<(Result<Token, LexError>, Range<usize>)> {
        if let Some((token, range)) = self.split.pop() {
            return Some((Ok(token), range));
        }
        let mut lines = Vec::new();
        while let Some((_, range)) = self.raw.next_if(|(token, _)| *token == Ok(Token::Comment)) {
            lines.extend(doc_lines(&self.text[range]));
        }
        let (token, range) = self.raw.next()?;
        if !lines.is_empty() {
            self.docs.insert(range.start, lines.join("\n").trim().to_owned());
        }
        let Range { start, end } = range;
        let has_terms = self.dialect == Dialect::System
            && self.mode.is_some_and(|mode| !mode.is_in_definition());
        let text = &self.text[range.clone()];
        self.split = match token {
            Ok(Token::NumberAndDots) => {
                vec![(Token::Dots, end - 2..end), (Token::Number, start..end - 2)]
            }
            // In `A.0` and `0.A`, the dot joins two terms.
            Ok(Token::Number) if has_terms && text == ".0" => {
                vec![(Token::Number, start + 1..end), (Token::Dot, start..start + 1)]
            }
            Ok(Token::Number) if has_terms && text.starts_with("0.") => {
                let rest = match &text[2..] {
                    "" => None,
                    "_" => Some(Token::Underscore),
                    rest if rest.starts_with(char::is_numeric) => return Some((token, range)),
                    _ => Some(Token::Word),
                };
                let first = [(Token::Dot, start + 1..start + 2), (Token::Number, start..start + 1)];
                rest.map(|rest| (rest, start + 2..end)).into_iter().chain(first).collect()
            }
            _ => return Some((token, range)),
        };
        self.advance()
    }

    fn in_context(&mut self, token: Token, range: Range<usize>) -> Token {
        let text = self.text;
        let ahead = self.raw.clone().filter(|(token, _)| *token != Ok(Token::Comment));
        let ahead = ahead.map(|(token, at)| (token.unwrap_or(Token::Invalid), &text[at]));
        match &mut self.mode {
            Some(mode) => mode.classify(self.dialect, token, &text[range], self.previous, ahead),
            None => context::classify(token, &text[range], self.previous, ahead),
        }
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
            '"' | '“' | '”' => "a string is written like \"text\", on one line",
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
        let (token, range) = self.advance()?;
        let span = Span::new(self.file, range.clone());
        if self.errors.len() >= MAX_ERRORS {
            self.stop(range.start, super::errors::too_many(span));
            return None;
        }
        let token = match token {
            Ok(Token::Lookalike)
                if self.mode == Some(Mode::Formula) && &self.text[span.range()] == "<>" =>
            {
                Token::Eventually
            }
            Ok(Token::Lookalike) => self.lookalike(span),
            Ok(Token::Step) => {
                let message = format!("there is no operator `{}`", &self.text[range.clone()]);
                let error = Diagnostic::new(Code::StrayCharacter, message).at(span, "not here");
                self.errors.push(error.help("write `n + 1` or `n - 1`; or for two signs, `-(-n)`"));
                Token::Invalid
            }
            Ok(token) => self.in_context(token, range.clone()),
            // The rest is in the same encoding, and would say the same.
            Err(LexError::Stray) if self.text[range.clone()].starts_with(STRAYS) => {
                self.stop(range.start, stray_bytes(span));
                return None;
            }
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
        let follows_operand = previous.is_some_and(Token::ends_operand);
        match token {
            _ if token.is_prefix() && !follows_operand => {
                self.prefixes += 1;
                return self.depth + self.prefixes;
            }
            OpenParen | OpenBrace | OpenBracket | Cast | Index => {
                self.outer.push(self.depth);
                self.depth += self.prefixes + 1;
            }
            CloseParen | CloseBrace | CloseBracket => self.depth = self.outer.pop().unwrap_or(0),
            Question => self.depth += 1,
            Semicolon | Arrow => *self = Self::default(),
            _ => {}
        }
        self.prefixes = 0;
        self.depth
    }
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;
    use crate::base::source::Sources;

    fn lex(dialect: Dialect, text: &str) -> (Vec<Token>, Vec<Code>) {
        let (_, file) = Sources::of_text("a", text);
        let mut lexer = Lexer::new(file, text, dialect);
        let tokens = lexer.by_ref().map(|(_, token, _)| token).collect();
        (tokens, lexer.finish().errors.iter().map(|error| error.code).collect())
    }

    #[test]
    fn context_tells_keywords_from_names_and_dots_from_decimal_points() {
        use Dialect::{Library, Properties, System};
        let cases: [(_, _, &[_]); 10] = [
            (Library, "0..3 /* or */ 0.5", &[Number, Dots, Number, Number]),
            (System, "A.0.B", &[Word, Dot, Number, Dot, Word]),
            (Library, "model model", &[Model, Word]),
            (Library, "end + in for end", &[Word, Plus, Word, For, End]),
            (Library, "(long) -n", &[Cast, Word, CloseParen, Minus, Word]),
            (Library, "(m) -n", &[OpenParen, Word, CloseParen, Minus, Word]),
            (System, "init (A);", &[Init, OpenParen, Word, CloseParen, Semicolon]),
            (System, "init(n) -> when", &[Word, OpenParen, Word, CloseParen, Arrow, Word]),
            (
                Properties,
                "property p = ltl U U R",
                &[Property, Word, Assign, Ltl, Word, StrongUntil, Word],
            ),
            (Properties, "property p = is is absent", &[Property, Word, Assign, Word, Is, Absent]),
        ];
        for (dialect, text, expected) in cases {
            assert_eq!(lex(dialect, text), (expected.to_vec(), Vec::new()), "{text}");
        }
    }

    #[test]
    fn it_goes_on_after_a_typeset_symbol_and_stops_at_an_open_comment() {
        let errors = vec![Code::StrayCharacter, Code::Unterminated];
        assert_eq!(lex(Dialect::Library, "n ≤ 1 /* n"), (vec![Word, LessOrEqual, Number], errors));
    }
}
