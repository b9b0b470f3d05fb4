//! Token names: their declaration, and their uses.

use std::collections::{HashMap, HashSet};

use super::refuse_duplicates;
use crate::abstraction::tokens::MAX_TOKENS;
use crate::abstraction::{Token, TokenUse};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, list, quoted};
use crate::base::source::Span;
use crate::syntax::ast::{Declaration, Element, Name, Names};
use crate::typing::Env;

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
                return diagnostics
                    .fail(error.help("merge the tokens that you need not tell apart"));
            }
            Some(())
        })?;
    }
    Some(all)
}

pub(super) fn not_a_method<T>(span: Span, diagnostics: &mut Diagnostics) -> Option<T> {
    let error = Diagnostic::new(Code::TypeMismatch, "only a method's rule has `return` or `throw`");
    diagnostics.fail(error.at(span, "not a set of tokens").help("write the tokens alone"))
}

/// The distinct names in `TOKENS`.
pub(super) fn declare<'p>(
    declaration: &'p Declaration,
    env: &Env<'p>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Name>> {
    let mut names = expand(&declaration.value, env, diagnostics)?;
    if names.is_empty() {
        let error = Diagnostic::new(Code::MissingPart, "an abstraction needs at least one token");
        let error = error.at(declaration.value.span, "no tokens");
        return diagnostics.fail(error.help("name them, as in `TOKENS = {LOW, HIGH};`"));
    }
    refuse_duplicates("token", names.iter(), "remove one of them", diagnostics);
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.text.clone()));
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
                let message = format!("there is no token {}", quoted(&name.text));
                let error = Diagnostic::new(Code::UnknownToken, message);
                error.at(name.span, "not a token").suggest(&name.text, known, fallback)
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
    ) -> Option<TokenUse> {
        let [name] = &expand(names, env, diagnostics)?[..] else {
            let error = Diagnostic::new(Code::TypeMismatch, "expected one token, found a set");
            let error = error.at(names.span, "not a single token");
            return diagnostics.fail(error.help("every value has exactly one token; name it"));
        };
        Some(TokenUse { token: self.resolve(name, diagnostics)?, span: name.span })
    }
}
