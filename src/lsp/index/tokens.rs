//! Which declared tokens a name is made of: `N3` is of the family `N`, and `POS_ODD` of two factors.

use super::{Kind, Resolver, Symbol, Word};
use crate::base::source::Span;
use crate::syntax::ast::{Element, Factor, Member, Name, Names};
use crate::typing::{Definition, ModuleId};

/// Bounds the walk of a product of products, which may even be a cycle.
const MOST_DEFINITIONS: usize = 256;

#[derive(Clone, Copy)]
struct Declared<'p> {
    name: &'p Name,
    is_family: bool,
}

/// The tokens of an abstraction, or the values of an enumeration.
#[derive(Clone, Default)]
pub(super) struct Tokens<'p> {
    /// Where the abstraction is named.
    origin: Option<Span>,
    /// The definitions that it is made of, the nearest first.
    pub ancestry: Vec<Definition>,
    /// Those of each factor.
    factors: Vec<Vec<Declared<'p>>>,
}

impl<'p> Tokens<'p> {
    pub fn of_enumeration(values: &'p [Name]) -> Self {
        let values = values.iter().map(|name| Declared { name, is_family: false });
        Self { factors: vec![values.collect()], ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.factors.is_empty()
    }

    /// The parts of a word, each with the declaration that it names.
    fn parts(&self, word: Word<'p>) -> Option<Vec<(Word<'p>, &'p Name)>> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (position, tokens) in self.factors.iter().enumerate() {
            let rest = &word.text[start..];
            let (length, name) = match self.factors.get(position + 1) {
                None => (rest.len(), named(tokens, rest)?),
                Some(next) => rest.match_indices('_').find_map(|(length, _)| {
                    let follows =
                        |token: &Declared| rest[length + 1..].starts_with(&token.name.text);
                    Some((
                        length,
                        named(tokens, &rest[..length]).filter(|_| next.iter().any(follows))?,
                    ))
                })?,
            };
            parts.push((word.part(start, name.text.len()), name));
            start += length + 1;
        }
        Some(parts).filter(|parts| !parts.is_empty())
    }
}

fn named<'p>(tokens: &[Declared<'p>], text: &str) -> Option<&'p Name> {
    let has_member = |token: &&Declared| {
        let index = text.strip_prefix(&token.name.text).filter(|_| token.is_family);
        index.is_some_and(|index| {
            index.starts_with(|first: char| first.is_ascii_digit() || first == '_')
        })
    };
    let family =
        || tokens.iter().filter(has_member).min_by_key(|token| text.len() - token.name.text.len());
    tokens.iter().find(|token| token.name.text == text).or_else(family).map(|token| token.name)
}

fn declared(names: &Names) -> Vec<Declared<'_>> {
    let tokens = names.elements.iter().filter_map(|(element, _)| match element {
        Element::Token(token) => {
            Some(Declared { name: &token.name, is_family: token.index.is_some() })
        }
        _ => None,
    });
    tokens.collect()
}

impl<'p> Resolver<'p> {
    pub(super) fn tokens(&self, definition: Definition) -> Tokens<'p> {
        self.tokens_of_each(vec![definition], self.abstractions.symbol(definition).declaration)
    }

    /// Those of a type that is written as an abstraction, an instance or a product.
    pub(super) fn tokens_of_factors(
        &self,
        factors: &[Factor],
        module: ModuleId,
        origin: Option<Span>,
    ) -> Tokens<'p> {
        let find = |factor: &Factor| self.abstractions.find((&factor.name).into(), module, None);
        match Vec::from_iter(factors.iter().rev().filter_map(find))[..] {
            [only] if !self.written_abstraction(only).is_generic() => self.tokens(only),
            ref all => self.tokens_of_each(all.to_vec(), origin),
        }
    }

    /// Each definition, followed by those that it is made of. `pending` has the first last.
    pub(super) fn ancestry(&self, mut pending: Vec<Definition>) -> Vec<Definition> {
        let all = std::iter::from_fn(|| {
            let definition = pending.pop()?;
            let factors = self.written_abstraction(definition).factors.iter().rev();
            pending.extend(factors.filter_map(|factor| {
                self.abstractions.find((&factor.name).into(), definition.module, Some(definition))
            }));
            Some(definition)
        });
        all.take(MOST_DEFINITIONS).collect()
    }

    fn tokens_of_each(&self, definitions: Vec<Definition>, origin: Option<Span>) -> Tokens<'p> {
        let ancestry = self.ancestry(definitions);
        let factors = ancestry.iter().filter_map(|&definition| {
            self.written_abstraction(definition).members.iter().find_map(|member| match member {
                Member::Tokens(declaration) => Some(declared(&declaration.value)),
                _ => None,
            })
        });
        Tokens { origin, factors: factors.collect(), ancestry }
    }

    /// Whether the word is one of the tokens.
    pub(super) fn refer_to_token(&self, word: Word<'p>, tokens: &Tokens<'p>) -> bool {
        let plain = if let [only] = &tokens.factors[..] { &only[..] } else { &[] };
        if self.offer(word, plain.iter().map(|token| Symbol::declared(token.name, Kind::Token))) {
            let choices = &mut self.index.borrow_mut().choices;
            choices.get_or_insert_default().abstractions.extend(tokens.origin);
            return false;
        }
        let Some(parts) = tokens.parts(word) else { return false };
        parts
            .into_iter()
            .for_each(|(part, name)| self.record(part.span, Kind::Token, Some(name.span)));
        true
    }
}
