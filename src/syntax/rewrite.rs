//! The syntax tree of a rewrite system, in basl's own format or in the SPADE tool's.

use super::ast::{ExprId, Factor, Name};
use crate::base::source::Span;

#[derive(Debug, Default)]
pub(crate) struct Statements {
    pub types: Vec<(Name, Sort)>,
    pub variables: Vec<Variable>,
    pub actions: Vec<Declared>,
    pub processes: Vec<Declared>,
    pub rules: Vec<Rule>,
    pub sets: Vec<Set>,
    /// Each is named by its keyword.
    pub inits: Vec<Set>,
    pub bads: Vec<Set>,
    /// Whether the sets are tree automata, which may recur in any way.
    pub has_automata: bool,
}

pub(crate) enum Statement {
    Type(Name, Sort),
    Variable(Variable),
    Actions(Vec<Declared>),
    Processes(Vec<Declared>),
    Rule(Box<Rule>),
    Set(Set),
    Init(Set),
    Bad(Set),
}

impl Statements {
    pub(super) fn add(&mut self, statement: Statement) {
        match statement {
            Statement::Type(name, sort) => self.types.push((name, sort)),
            Statement::Variable(variable) => self.variables.push(variable),
            Statement::Actions(actions) => self.actions.extend(actions),
            Statement::Processes(processes) => self.processes.extend(processes),
            Statement::Rule(rule) => self.rules.push(*rule),
            Statement::Set(set) => self.sets.push(set),
            Statement::Init(set) => self.inits.push(set),
            Statement::Bad(set) => self.bads.push(set),
        }
    }

    pub fn all_sets(&self) -> impl Iterator<Item = &Set> {
        self.sets.iter().chain(&self.inits).chain(&self.bads)
    }

    /// Every type that is written, with the name that `type` gives it.
    pub fn sorts(&self) -> impl Iterator<Item = (Option<&Name>, &Sort)> {
        let declared = self.actions.iter().chain(&self.processes).flat_map(|d| &d.parameters);
        let clauses = self.rules.iter().map(|rule| &rule.clauses);
        let clauses = clauses.chain(self.all_sets().map(|set| &set.clauses)).flatten();
        let chosen = clauses.filter_map(|clause| match clause {
            Clause::For(_, sort) => Some(sort),
            Clause::When(_) => None,
        });
        let shared = self.variables.iter().map(|variable| &variable.sort);
        let unnamed = declared.chain(chosen).chain(shared).map(|sort| (None, sort));
        self.types.iter().map(|(name, sort)| (Some(name), sort)).chain(unnamed)
    }
}

/// `var readers: natural = 0`
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub sort: Sort,
    pub initial: ExprId,
}

/// An action or a process, with the types of its parameters.
#[derive(Debug)]
pub(crate) struct Declared {
    pub name: Name,
    pub parameters: Vec<Sort>,
}

/// The type of a parameter.
#[derive(Debug)]
pub(crate) struct Sort {
    pub kind: SortKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum SortKind {
    Range(ExprId, ExprId),
    Enumeration(Vec<Name>),
    /// A name, an instance or a product. It is empty if it was malformed.
    Named(Vec<Factor>),
}

#[derive(Debug)]
pub(crate) struct Rule {
    /// One for each process that takes part.
    pub lefts: Vec<Term>,
    pub label: Option<Label>,
    pub rights: Vec<Term>,
    pub clauses: Vec<Clause>,
    pub assignments: Vec<Assignment>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub target: Name,
    /// `None` for `_`.
    pub value: Option<ExprId>,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub half: Half,
    pub action: Applied,
}

/// `a`, `~a`, `!a` or `?a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Half {
    Plain,
    Partner,
    Send,
    Receive,
}

#[derive(Debug)]
pub(crate) enum Clause {
    For(Name, Sort),
    When(ExprId),
}

#[derive(Debug)]
pub(crate) struct Set {
    pub name: Name,
    pub members: Term,
    pub clauses: Vec<Clause>,
}

/// `Main` or `Pool(n - 1, _)`
#[derive(Debug)]
pub(crate) struct Applied {
    pub name: Name,
    /// `None` for `_`.
    pub arguments: Vec<Option<ExprId>>,
    pub span: Span,
}

/// A term, or a set of them.
#[derive(Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
    depth: usize,
}

#[derive(Debug)]
pub(crate) enum TermKind {
    Any,
    Named(Applied),
    /// `P*`
    Repeated(Box<Term>),
    /// `0` is a [`Joint::Parallel`] of nothing.
    Joined(Joint, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Joint {
    Chain,
    Parallel,
    Union,
    Active,
}

impl Term {
    /// Terms are walked by recursion, so their depth is limited.
    pub const MAX_DEPTH: usize = 200;

    pub(super) fn new(kind: TermKind, span: Span) -> Self {
        let parts = match &kind {
            TermKind::Joined(_, parts) => &parts[..],
            TermKind::Repeated(inner) => std::slice::from_ref(&**inner),
            TermKind::Any | TermKind::Named(_) => &[],
        };
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        Self { kind, span, depth }
    }

    pub(super) fn nil(span: Span) -> Self {
        Self::new(TermKind::Joined(Joint::Parallel, Vec::new()), span)
    }

    pub fn is_nil(&self) -> bool {
        matches!(&self.kind, TermKind::Joined(Joint::Parallel, parts) if parts.is_empty())
    }

    pub(super) fn named(name: Name) -> Self {
        let span = name.span;
        Self::new(TermKind::Named(Applied { name, arguments: Vec::new(), span }), span)
    }

    /// Brackets that change nothing are dropped, but `0` stays. `None` if the term is too deep.
    pub(super) fn joined(joint: Joint, parts: Vec<Self>, span: Span) -> Option<Self> {
        let mut flat = Vec::new();
        for part in parts {
            match part.kind {
                TermKind::Joined(inner, more)
                    if inner == joint && joint != Joint::Active && !more.is_empty() =>
                {
                    flat.extend(more);
                }
                _ => flat.push(part),
            }
        }
        let term = Self::new(TermKind::Joined(joint, flat), span);
        (term.depth <= Self::MAX_DEPTH).then_some(term)
    }

    /// `None` if the term is too deep.
    pub(super) fn repeated(inner: Self, span: Span) -> Option<Self> {
        Some(Self::new(TermKind::Repeated(Box::new(inner)), span))
            .filter(|term| term.depth <= Self::MAX_DEPTH)
    }

    /// Each name that it mentions, from left to right.
    pub fn names(&self) -> Vec<&Applied> {
        match &self.kind {
            TermKind::Any => Vec::new(),
            TermKind::Named(applied) => vec![applied],
            TermKind::Repeated(inner) => inner.names(),
            TermKind::Joined(_, parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}
