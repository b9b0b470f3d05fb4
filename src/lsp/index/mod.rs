//! Which declaration each name in a file means.
//!
//! The type checkers see only what an instance uses, and stop at errors. An editor must also know
//! the names in a function that nothing calls, and in a file that is half written. So this walks the
//! syntax tree, with the checkers' own scopes for the definitions of a module.

mod abstractions;
mod domains;
mod expressions;
mod models;
mod properties;
mod resolver;
mod system_expressions;
mod systems;
mod tokens;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::base::source::{Sources, Span};
use crate::syntax::ast::Name;
use crate::typing::Program;
use resolver::{Resolver, base, lineage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Import,
    Abstraction,
    Domain,
    Model,
    Type,
    TypeParameter,
    Parameter,
    Variable,
    Constant,
    Function,
    /// Of an abstraction, or a value of an enumeration.
    Token,
    Field,
    Method,
    Operation,
    /// A call of a domain's block that the language names, such as `join`.
    Block,
    /// A word that only the type checker knows as one, such as `narrow`.
    Keyword,
    SharedVariable,
    Process,
    Action,
    Set,
    Predicate,
    Property,
    Typestate,
    State,
}

impl Kind {
    /// Whether one statement can declare several.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Token | Self::Field | Self::Process | Self::Action | Self::State)
    }

    /// Whether it is known only within one statement or definition.
    pub fn is_local(self) -> bool {
        matches!(self, Self::TypeParameter | Self::Parameter | Self::Variable | Self::State)
    }
}

/// Something that a name can mean.
#[derive(Clone, Debug)]
pub(super) struct Symbol<'p> {
    pub name: Cow<'p, str>,
    pub kind: Kind,
    /// `None` for what is built in, or is Java's.
    pub declaration: Option<Span>,
    /// The same, unless that overrides another: then the first of them. All must be spelt alike.
    original: Option<Span>,
}

impl<'p> Symbol<'p> {
    fn declared(name: impl Into<Word<'p>>, kind: Kind) -> Self {
        let Word { text, span } = name.into();
        Self { name: text.into(), kind, declaration: Some(span), original: Some(span) }
    }

    fn built_in(name: impl Into<Cow<'p, str>>, kind: Kind) -> Self {
        Self { name: name.into(), kind, declaration: None, original: None }
    }

    /// The first of `names` that are spelt alike overrides the later ones.
    fn overriding(names: &[&'p Name], kind: Kind) -> Vec<Self> {
        let originals =
            HashMap::<_, _>::from_iter(names.iter().map(|name| (&name.text, name.span)));
        let symbol = |&name: &&'p Name| Self {
            original: Some(originals[&name.text]),
            ..Self::declared(name, kind)
        };
        names.iter().map(symbol).collect()
    }
}

/// A name, or a part of one: `POS_ODD` has two tokens in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence {
    pub span: Span,
    pub kind: Kind,
    pub declaration: Option<Span>,
    /// As for a [`Symbol`].
    pub original: Option<Span>,
}

impl Occurrence {
    pub fn is_declaration(&self) -> bool {
        self.declaration == Some(self.span)
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// In order, and none overlaps another.
    pub occurrences: Vec<Occurrence>,
    /// Of the blocks of abstractions and domains.
    pub headers: Vec<Span>,
    /// `None` unless the cursor is on a name in the tree.
    pub choices: Option<Choices>,
}

/// What could stand at the cursor.
#[derive(Default)]
pub(super) struct Choices {
    pub symbols: Vec<Symbol<'static>>,
    /// Where the abstractions are named whose tokens could. Only their instances spell families out.
    pub abstractions: Vec<Span>,
}

impl Index {
    /// Of the program's last module. `cursor` is the place of a name that is being typed.
    pub fn new(program: &Program, sources: &Sources, cursor: Option<Span>) -> Self {
        let resolver = Resolver::new(program, sources, cursor);
        resolver.file();
        let mut index = resolver.index.into_inner();
        index.occurrences.sort_by_key(|occurrence| occurrence.span);
        index.occurrences.dedup_by(|next, kept| next.span.range().start < kept.span.range().end);
        index
    }

    /// A cursor just after a name is on it too.
    pub fn at(&self, cursor: Span) -> Option<Occurrence> {
        self.occurrences.iter().rfind(|occurrence| occurrence.span.contains(cursor)).copied()
    }
}

#[derive(Clone, Copy)]
struct Word<'p> {
    text: &'p str,
    span: Span,
}

impl<'p> From<&'p Name> for Word<'p> {
    fn from(name: &'p Name) -> Self {
        Self { text: &name.text, span: name.span }
    }
}

impl Word<'_> {
    fn part(self, start: usize, length: usize) -> Self {
        let offset = self.span.range().start + start;
        let span = Span::new(self.span.file, offset..offset + length);
        Self { text: &self.text[start..start + length], span }
    }
}
