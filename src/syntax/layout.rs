//! The formatter. It changes only the white space between tokens and comments.
//!
//! Statements, `begin` and `end` get lines of their own. Within a statement the author's line
//! breaks stay, and between statements so does one blank line.

use std::collections::HashMap;
use std::ops::Range;

use logos::Logos;

use super::Dialect;
use super::lexer::Lexer;
use super::token::Token::{self, *};
use crate::base::source::{Edit, FileId, Span};

/// `begin` and `end` stand half a level in from their header.
const LEVEL: usize = 4;

/// What the parser took a token for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Prefix,
    Infix,
    /// Has no space on either side.
    Tight,
    /// Ends a bracket.
    Closing,
    /// Opens a block's parameters, which a space sets apart from a call's arguments.
    Parameters,
}

#[derive(Clone)]
struct Piece {
    token: Token,
    role: Option<Role>,
    range: Range<usize>,
}

pub(super) fn edits(
    file: FileId,
    text: &str,
    dialect: Dialect,
    roles: &HashMap<usize, Role>,
) -> Vec<Edit> {
    let mut layout = Layout {
        file,
        text,
        edits: Vec::new(),
        end: 0,
        previous: None,
        blocks: 0,
        brackets: 0,
        is_in_enumeration: false,
        follows_enumeration: false,
    };
    for (start, token, end) in Lexer::new(file, text, dialect) {
        let role = roles.get(&start).copied();
        let token = if role == Some(Role::Name) { Word } else { token };
        layout.place(Some(Piece { token, role, range: start..end }));
    }
    layout.place(None);
    layout.edits
}

struct Layout<'a> {
    file: FileId,
    text: &'a str,
    edits: Vec<Edit>,
    /// Where the last token or comment ended.
    end: usize,
    previous: Option<Piece>,
    blocks: usize,
    brackets: usize,
    /// `enum NAME {...}` needs no semicolon.
    is_in_enumeration: bool,
    follows_enumeration: bool,
}

impl Layout<'_> {
    /// Lays out a token, or the end of the file, with the comments before it.
    fn place(&mut self, next: Option<Piece>) {
        let start = next.as_ref().map_or(self.text.len(), |next| next.range.start);
        let (before, token) =
            (self.previous.as_ref().map(|p| p.token), next.as_ref().map(|n| n.token));
        let follows_statement = matches!(before, None | Some(Semicolon | Begin | End))
            || self.follows_enumeration && token != Some(Semicolon);
        let is_stray_semicolon = token == Some(Semicolon) && before == Some(End);
        let starts_line =
            follows_statement && !is_stray_semicolon || matches!(token, Some(Begin | End));
        let inner = LEVEL * self.blocks + if starts_line { 0 } else { LEVEL };
        let column = match token {
            Some(Begin) => inner + LEVEL / 2,
            Some(End) => inner - LEVEL / 2,
            Some(CloseParen | CloseBrace | CloseBracket) if self.brackets == 1 => inner - LEVEL,
            _ => inner,
        };
        let mut allows_blank = follows_statement && before != Some(Begin);
        let mut wants_blank = self.blocks == 0 && before == Some(End) && !is_stray_semicolon;
        let (offset, mut follows_comment) = (self.end, false);
        for (_, comment) in Token::lexer(&self.text[offset..start]).spanned() {
            let range = offset + comment.start..offset + comment.end;
            let range = range.start..range.start + self.text[range].trim_end().len();
            let breaks = self.breaks(range.start).min(1 + usize::from(allows_blank));
            let indent = if token == Some(Begin) { column } else { inner };
            match breaks {
                0 => self.fill(range, " ".to_owned()),
                _ => {
                    self.fill(range, line(if wants_blank { 2 } else { breaks }, indent));
                    (allows_blank, wants_blank) = (follows_statement, false);
                }
            }
            follows_comment = true;
        }
        let Some(next) = next else { return self.fill(start..start, line(1, 0)) };
        let breaks = self.breaks(start).min(1 + usize::from(allows_blank && token != Some(End)));
        // A comment that begins a line stays on it with what it describes.
        let is_described = follows_comment && breaks == 0 && self.begins_line(offset);
        let gap = match &self.previous {
            _ if is_described && !matches!(token, Some(Begin | End)) => " ".to_owned(),
            _ if wants_blank => line(2, column),
            _ if starts_line => line(breaks.max(1), column),
            _ if breaks > 0 && (follows_comment || !matches!(token, Some(Semicolon | Comma))) => {
                line(1, column)
            }
            Some(previous) if !follows_comment && is_tight(previous, &next) => String::new(),
            _ => " ".to_owned(),
        };
        self.fill(next.range.clone(), gap);
        self.follows_enumeration = self.is_in_enumeration && next.token == CloseBrace;
        self.is_in_enumeration =
            next.token == Enum || self.is_in_enumeration && next.token != CloseBrace;
        match next.token {
            Begin => self.blocks += 1,
            End => self.blocks -= 1,
            OpenParen | OpenBrace | OpenBracket | Cast | Index => self.brackets += 1,
            CloseParen | CloseBrace | CloseBracket => self.brackets -= 1,
            _ => {}
        }
        self.previous = Some(next);
    }

    fn breaks(&self, until: usize) -> usize {
        self.text[self.end..until].matches('\n').count()
    }

    /// Whether a line begins between `offset` and the end of the last comment.
    fn begins_line(&self, offset: usize) -> bool {
        offset == 0 || self.text[offset..self.end].contains('\n')
    }

    /// Puts `gap` before the token or comment at `range`. Nothing comes before the first.
    fn fill(&mut self, range: Range<usize>, gap: String) {
        let (old, gap) = (self.end..range.start, if self.end == 0 { String::new() } else { gap });
        if self.text[old.clone()].replace("\r\n", "\n") != gap {
            self.edits.push(Edit { span: Span::new(self.file, old), text: gap });
        }
        self.end = range.end;
    }
}

fn line(breaks: usize, indent: usize) -> String {
    "\n".repeat(breaks) + &" ".repeat(indent)
}

fn is_tight(left: &Piece, right: &Piece) -> bool {
    match (left.token, right.token) {
        // Together they would be other tokens.
        (Plus, Plus) | (Minus, Minus) => false,
        _ if right.role == Some(Role::Parameters) => false,
        _ if matches!(left.role, Some(Role::Prefix | Role::Tight)) => true,
        _ if matches!(right.role, Some(Role::Tight | Role::Closing)) => true,
        (Dot, _) if left.role == Some(Role::Infix) => false,
        (OpenParen | OpenBrace | OpenBracket | Cast | Dot | Dots, _) => true,
        (Index | Select, _) | (_, Index | Select) => true,
        (_, OpenBracket) if right.role == Some(Role::Prefix) => false,
        (_, CloseParen | CloseBrace | CloseBracket | OpenBracket | Comma | Semicolon) => true,
        (_, Dots | Ellipsis) => true,
        (Arrow, _) => false,
        (Active, _) => true,
        (_, Dot | Colon) => right.role != Some(Role::Infix),
        (_, OpenParen | Cast) => {
            matches!(left.token, Word | Abstract) || left.role == Some(Role::Closing)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::base::source::Sources;

    fn formatted(text: &str) -> String {
        let (sources, file) = Sources::of_text("a.spad", text);
        let edits = crate::syntax::format(&sources, file, &mut Default::default()).expect(text);
        String::from_utf8(sources.get(file).edited(&edits)).unwrap()
    }

    #[test]
    fn formatting_keeps_every_token_and_is_idempotent() {
        let words = "abstraction A extends int begin TOKENS = { X } ; abstract ( n ) begin \
            n < - 1 -> X ; end end action a ; P . Q - [ ~ a ] -> ( P || 0 ) when ! true ;";
        let gaps = [" ", "   ", "\n", "\n\n\n\t", " /* c */ ", " // c\n"];
        let solid = |text: &str| text.replace(char::is_whitespace, "");
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..200 {
            let spaced = words.split(' ').flat_map(|word| [word, gaps[rng.usize(..gaps.len())]]);
            let text: String = spaced.collect();
            let once = formatted(&text);
            assert_eq!(solid(&once), solid(&text));
            assert_eq!(formatted(&once), once, "{text}");
        }
    }
}
