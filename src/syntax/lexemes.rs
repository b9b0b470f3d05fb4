//! A file as a row of tokens, for an editor: their colours, the statement around one, and what may come next.

use std::ops::Range;

use super::token::Token;
use super::{Dialect, builder, classic, lexer, parser};
use crate::base::source::{FileId, Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Keyword,
    Name,
    Number,
    Text,
    Comment,
    Operator,
}

/// The parser's names for kinds of token, which are not spelt so.
const KINDS: [&str; 7] = ["name", "number", "character", "text", "cast", "invalid", "modality"];
/// The keywords that the grammar also takes wherever it takes a name.
const ALSO_NAMES: [&str; 9] = [
    "abstraction",
    "extends",
    "abstract",
    "operator",
    "test",
    "TOKENS",
    "DEFAULT",
    "ONE2ONE",
    "begin",
];

pub(crate) struct Lexemes<'a> {
    file: FileId,
    text: &'a str,
    dialect: Dialect,
    tokens: Vec<(usize, Token, usize)>,
}

impl<'a> Lexemes<'a> {
    /// A file in the SPADE tool's format has none.
    pub fn new(sources: &'a Sources, file: FileId) -> Self {
        let (text, dialect) = (sources.get(file).text(), Dialect::of(sources.get(file).path()));
        let text =
            if dialect == Dialect::System && classic::is_classic(file, text) { "" } else { text };
        Self { file, text, dialect, tokens: lexer::Lexer::new(file, text, dialect).collect() }
    }

    /// In order, without punctuation.
    pub fn classes(&self) -> Vec<(Span, Class)> {
        let tokens = self.tokens.iter().filter_map(|&(start, token, end)| {
            let class = match token {
                // Alone, `return` is a name to the lexer.
                Token::Word if &self.text[start..end] != "return" => Class::Name,
                Token::Number => Class::Number,
                Token::Text | Token::Character => Class::Text,
                Token::Comma | Token::Invalid => return None,
                _ if self.text[start..].starts_with(char::is_alphabetic) => Class::Keyword,
                _ if token.is_infix() || token.is_prefix() => Class::Operator,
                _ => return None,
            };
            Some((start..end, class))
        });
        let all = tokens.chain(lexer::comments(self.text).map(|range| (range, Class::Comment)));
        let mut all =
            Vec::from_iter(all.map(|(range, class)| (Span::new(self.file, range), class)));
        all.sort_by_key(|&(span, _)| span);
        all
    }

    /// How many tokens end by this offset.
    fn before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|&(.., end)| end <= offset)
    }

    /// The position of the first token of the statement that has the token at `position`.
    fn statement_start(&self, position: usize) -> usize {
        use Token::*;
        let is_first = |&first: &usize| {
            let opens = |&(_, token, _): &_| {
                matches!(
                    token,
                    Action | Process | Set | Init | Bad | Type | Enum | Var | Abstraction
                )
            };
            self.tokens.get(first).is_some_and(opens)
                || matches!(self.tokens[first - 1], (_, Semicolon | Begin | End, _))
        };
        (1..=position).rev().find(is_first).unwrap_or(0)
    }

    /// The statement, member or definition that a name is declared by, and its part before any `begin`.
    pub fn statement(&self, name: Span) -> [Span; 2] {
        let first = self.statement_start(self.before(name.range().start));
        let Some(&(start, keyword, _)) = self.tokens.get(first) else { return [name; 2] };
        let (mut depth, mut last, mut heading) = (0, name.range().end, None);
        for &(_, token, end) in &self.tokens[first..] {
            match token {
                Token::Begin => (heading, depth) = (heading.or(Some(last)), depth + 1),
                Token::End if depth == 0 => break,
                Token::End => depth -= 1,
                _ => {}
            }
            last = last.max(end);
            let is_last = matches!(token, Token::Semicolon | Token::End)
                || (keyword, token) == (Token::Enum, Token::CloseBrace);
            if depth == 0 && is_last {
                break;
            }
        }
        let start = start.min(name.range().start);
        [last, heading.unwrap_or(last)].map(|end| Span::new(self.file, start..end))
    }

    /// The end of the last token on the line of `offset`, and the brackets that its statement leaves open there.
    pub fn line_end(&self, offset: usize) -> (usize, String) {
        let line = self.text[offset..].find('\n').map_or(self.text.len(), |length| offset + length);
        let (count, mut open) = (self.before(line), Vec::new());
        for (_, token, _) in &self.tokens[self.statement_start(count)..count] {
            match token {
                Token::OpenParen | Token::Cast => open.push(')'),
                Token::OpenBracket | Token::Index => open.push(']'),
                Token::OpenBrace => open.push('}'),
                Token::CloseParen | Token::CloseBracket | Token::CloseBrace => _ = open.pop(),
                _ => {}
            }
        }
        let end = self.tokens[..count].last().map_or(offset, |&(.., end)| end.max(offset));
        (end, open.into_iter().rev().collect())
    }

    /// The keywords that the grammar allows at an offset.
    pub fn keywords(&self, offset: usize) -> Vec<String> {
        let mut builder = builder::Builder::new(self.file, self.text);
        let written = self.tokens[..self.before(offset)].iter().copied();
        // No rule takes the last of these, so the parser says what it would take.
        let tokens = [(0, self.dialect.first_token(), 0)].into_iter().chain(written);
        let tokens = tokens.chain([(offset, Token::Invalid, offset)]);
        if let Err(error) = parser::FileParser::new().parse(&mut builder, tokens) {
            builder.syntax_error(error);
        }
        let terminals = builder.expected.remove(&offset).unwrap_or_default();
        let terminals = Vec::from_iter(terminals.iter().map(|terminal| terminal.trim_matches('"')));
        let is_keyword = |word: &&&str| {
            word.chars().all(char::is_alphanumeric)
                && !KINDS.contains(word)
                // The grammar has locations in any expression, and only a predicate may.
                && (**word != "at" || self.dialect == Dialect::Properties)
                && !(terminals.contains(&"name") && ALSO_NAMES.contains(word))
        };
        terminals.iter().filter(is_keyword).map(|&word| word.to_owned()).collect()
    }
}

/// The word that touches an offset, which is empty if none does.
pub(crate) fn word_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].trim_end_matches(unicode_ident::is_xid_continue).len();
    start..text.len() - text[offset..].trim_start_matches(unicode_ident::is_xid_continue).len()
}

/// Whether this is spelt as a name.
pub(crate) fn is_name(text: &str) -> bool {
    let mut tokens = <Token as logos::Logos>::lexer(text).spanned();
    let is_word = |token: Token| {
        token.is_word() || matches!(token, Token::Begin | Token::End | Token::Extends)
    };
    tokens.next().is_some_and(|(token, range)| token.is_ok_and(is_word) && range == (0..text.len()))
}
