//! Token names: their declaration, and their uses.

use std::collections::HashMap;

use super::duplicate;
use crate::abstraction::Token;
use crate::abstraction::tokens::MAX_TOKENS;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::source::Span;
use crate::syntax::ast::{Declaration, Name, Names};

pub(super) struct TokenNames<'a> {
    declared: Vec<&'a Name>,
    positions: HashMap<&'a str, Token>,
}

impl<'a> TokenNames<'a> {
    pub fn declare(declaration: &'a Declaration, diagnostics: &mut Diagnostics) -> Option<Self> {
        let names = &declaration.value.names;
        if names.is_empty() {
            diagnostics.push(
                Diagnostic::new(Code::MissingPart, "an abstraction needs at least one token")
                    .at(declaration.value.span, "no tokens")
                    .help("name them, as in `TOKENS = {LOW, HIGH};`"),
            );
            return None;
        }
        if let Some(excess) = names.get(MAX_TOKENS) {
            let message = format!("{} tokens are more than the limit of {MAX_TOKENS}", names.len());
            diagnostics.push(
                Diagnostic::new(Code::PastLimit, message)
                    .at(excess.span, "the limit is passed here")
                    .help("merge the tokens that you need not tell apart"),
            );
            return None;
        }
        let mut tokens = Self { declared: Vec::new(), positions: HashMap::new() };
        for name in names {
            if let Some(&first) = tokens.positions.get(&*name.text) {
                let what = format!("the token {}", quoted(&name.text));
                let first = tokens.declared[first].span;
                diagnostics.push(duplicate(&what, name.span, first).help("remove one of them"));
            } else {
                tokens.positions.insert(&name.text, tokens.declared.len());
                tokens.declared.push(name);
            }
        }
        Some(tokens)
    }

    pub fn len(&self) -> usize {
        self.declared.len()
    }

    pub fn spellings(&self) -> Vec<String> {
        self.declared.iter().map(|name| name.text.clone()).collect()
    }

    pub fn spans(&self) -> Vec<Span> {
        self.declared.iter().map(|name| name.span).collect()
    }

    pub fn resolve(&self, name: &Name, diagnostics: &mut Diagnostics) -> Option<Token> {
        let token = self.positions.get(&*name.text).copied();
        if token.is_none() {
            let known = self.declared.iter().map(|name| &*name.text);
            diagnostics.push_with(Code::UnknownToken, || unknown_token(name, known));
        }
        token
    }

    /// For a place that takes exactly one token.
    pub fn only(&self, names: &Names, diagnostics: &mut Diagnostics) -> Option<(Token, Span)> {
        let [name] = &names.names[..] else {
            diagnostics.push(
                Diagnostic::new(Code::TypeMismatch, "expected one token, found a set")
                    .at(names.span, "not a single token")
                    .help("every value has exactly one token; name it"),
            );
            return None;
        };
        Some((self.resolve(name, diagnostics)?, name.span))
    }
}

pub(super) fn unknown_token<'a>(
    name: &Name,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    let fallback = format!("write {}", list(known.clone().map(quoted), "or"));
    Diagnostic::new(Code::UnknownToken, format!("there is no token {}", quoted(&name.text)))
        .at(name.span, "not a token")
        .suggest(&name.text, known, fallback)
}
