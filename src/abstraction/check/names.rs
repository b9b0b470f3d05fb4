//! Token names: their declaration, and their uses.

use std::collections::HashMap;

use super::duplicate;
use super::env::Env;
use crate::abstraction::Token;
use crate::abstraction::tokens::MAX_TOKENS;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::Span;
use crate::syntax::ast::{Declaration, Element, Name, Names};

/// The names in a set of tokens, with each family spelt out. It stops just past the limit.
pub(super) fn expand<'p>(
    names: &'p Names,
    env: &Env<'p>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Name>> {
    let mut all = Vec::new();
    for (element, clauses) in &names.elements {
        env.each(clauses, diagnostics, |env, diagnostics| {
            let Element::Token(token) = element else {
                return not_a_method(names.span, diagnostics);
            };
            all.push(env.spell(token, diagnostics)?);
            if all.len() > MAX_TOKENS {
                let message = format!("these are more than the limit of {MAX_TOKENS} tokens");
                let error = Diagnostic::new(Code::PastLimit, message)
                    .at(token.span, "the limit is passed here");
                diagnostics.push(error.help("merge the tokens that you need not tell apart"));
            }
            (all.len() <= MAX_TOKENS).then_some(())
        })?;
    }
    Some(all)
}

pub(super) fn not_a_method<T>(span: Span, diagnostics: &mut Diagnostics) -> Option<T> {
    let error = Diagnostic::new(Code::TypeMismatch, "only a method's rule has `return` or `throw`");
    diagnostics.push(error.at(span, "not a set of tokens").help("write the tokens alone"));
    None
}

/// The distinct names in `TOKENS`.
pub(super) fn declare<'p>(
    declaration: &'p Declaration,
    env: &Env<'p>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Name>> {
    let mut names = expand(&declaration.value, env, diagnostics)?;
    if names.is_empty() {
        diagnostics.push(
            Diagnostic::new(Code::MissingPart, "an abstraction needs at least one token")
                .at(declaration.value.span, "no tokens")
                .help("name them, as in `TOKENS = {LOW, HIGH};`"),
        );
        return None;
    }
    let mut seen = HashMap::new();
    names.retain(|name| {
        let first = seen.insert(name.text.clone(), name.span);
        if let Some(first) = first {
            let what = format!("the token {}", quoted(&name.text));
            diagnostics.push(duplicate(&what, name.span, first).help("remove one of them"));
        }
        first.is_none()
    });
    Some(names)
}

pub(super) struct TokenNames<'a> {
    names: &'a [String],
    positions: HashMap<&'a str, Token>,
}

impl<'a> TokenNames<'a> {
    pub fn of(names: &'a [String]) -> Self {
        Self { names, positions: names.iter().map(String::as_str).zip(0..).collect() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn get(&self, name: &str) -> Option<Token> {
        self.positions.get(name).copied()
    }

    pub fn resolve(&self, name: &Name, diagnostics: &mut Diagnostics) -> Option<Token> {
        let token = self.get(&name.text);
        if token.is_none() {
            diagnostics.push_with(Code::UnknownToken, || {
                let known = self.names.iter().map(String::as_str);
                let fallback = format!("write {}", list(known.clone().map(quoted), "or"));
                Diagnostic::new(
                    Code::UnknownToken,
                    format!("there is no token {}", quoted(&name.text)),
                )
                .at(name.span, "not a token")
                .suggest(&name.text, known, fallback)
            });
        }
        token
    }

    /// For a place that takes exactly one token.
    pub fn only<'p>(
        &self,
        names: &'p Names,
        env: &Env<'p>,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Token, Span)> {
        let [name] = &expand(names, env, diagnostics)?[..] else {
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
