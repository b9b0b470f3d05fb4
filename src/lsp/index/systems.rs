//! The names in a rewrite system.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use super::expressions::Context;
use super::tokens::Tokens;
use super::{Kind, Resolver, Symbol, Word};
use crate::spad::DEADLOCK;
use crate::syntax::ast::{ExprId, ExprKind, Name};
use crate::syntax::rewrite::{Applied, Clause, Declared, Sort, SortKind, Statements, Term};

/// The values of a type.
pub(super) type Values<'p> = Rc<Tokens<'p>>;

/// Each name with what it means, and the sorts of its parameters or of its value.
type Names<'p> = IndexMap<&'p str, (Symbol<'p>, Vec<Values<'p>>)>;

pub(super) struct System<'r, 'p> {
    pub resolver: &'r Resolver<'p>,
    pub definers: Vec<Values<'p>>,
    sorts: Vec<Values<'p>>,
    /// The type checker takes abstractions that are spelt alike for one.
    by_spelling: HashMap<String, Values<'p>>,
    types: Names<'p>,
    /// The processes and the sets.
    terms: Names<'p>,
    actions: Names<'p>,
    shared: Names<'p>,
    /// Of the statement that is being read.
    variables: Names<'p>,
    is_in_set: bool,
}

impl<'p> Resolver<'p> {
    pub(super) fn system(&self, statements: &'p Statements) {
        let (sorts, by_spelling, types, terms, actions, shared, variables) = Default::default();
        let mut system = System {
            resolver: self,
            definers: self.definers(),
            sorts,
            by_spelling,
            types,
            terms,
            actions,
            shared,
            variables,
            is_in_set: false,
        };
        system.declarations(statements);
        for rule in &statements.rules {
            system.variables.clear();
            let guards = system.clauses(&rule.clauses);
            rule.lefts.iter().for_each(|left| system.term(left, true));
            if let Some(label) = &rule.label {
                let sorts = system.refer(&label.action.name, &system.actions);
                system.arguments(&label.action, &sorts.unwrap_or_default(), true);
            }
            rule.rights.iter().for_each(|right| system.term(right, false));
            guards.into_iter().for_each(|guard| system.expression(guard, None));
            for assignment in &rule.assignments {
                let sort = system.refer(&assignment.target, &system.shared).and_then(first);
                assignment.value.iter().for_each(|&value| system.expression(value, sort.clone()));
            }
        }
        system.is_in_set = true;
        for set in statements.all_sets() {
            system.variables.clear();
            let guards = system.clauses(&set.clauses);
            system.term(&set.members, true);
            guards.into_iter().for_each(|guard| system.expression(guard, None));
        }
    }
}

pub(super) fn first<'p>(sorts: Vec<Values<'p>>) -> Option<Values<'p>> {
    sorts.into_iter().next()
}

pub(super) fn built_in<const N: usize>(names: [&str; N], kind: Kind) -> [Symbol<'_>; N] {
    names.map(|name| Symbol::built_in(name, kind))
}

impl<'p> System<'_, 'p> {
    fn declarations(&mut self, statements: &'p Statements) {
        for (name, sort) in &statements.types {
            let sort = self.sort(sort, Some(name));
            self.types.insert(&name.text, (self.resolver.declare(name, Kind::Type), vec![sort]));
        }
        self.terms = self.families(&statements.processes, Kind::Process);
        self.actions = self.families(&statements.actions, Kind::Action);
        // The states of an automaton have names that are written nowhere.
        let is_written = |name: &&Name| self.resolver.sources.text(name.span) == name.text;
        for name in statements.sets.iter().map(|set| &set.name).filter(is_written) {
            self.terms.insert(&name.text, (self.resolver.declare(name, Kind::Set), Vec::new()));
        }
        for name in statements.bads.iter().map(|bad| &bad.name).filter(is_written) {
            self.resolver.declare(name, Kind::Property);
        }
        for variable in &statements.variables {
            let sort = self.sort(&variable.sort, None);
            self.expression(variable.initial, Some(Rc::clone(&sort)));
            let symbol = self.resolver.declare(&variable.name, Kind::SharedVariable);
            self.shared.insert(&variable.name.text, (symbol, vec![sort]));
        }
    }

    fn families(&mut self, declared: &'p [Declared], kind: Kind) -> Names<'p> {
        let family = |Declared { name, parameters }: &'p Declared| {
            let sorts = parameters.iter().map(|sort| self.sort(sort, None)).collect();
            (&*name.text, (self.resolver.declare(name, kind), sorts))
        };
        declared.iter().map(family).collect()
    }

    fn sort(&mut self, sort: &'p Sort, alias: Option<&Name>) -> Values<'p> {
        let resolver = self.resolver;
        let tokens = match &sort.kind {
            &SortKind::Range(first, last) => {
                [first, last].into_iter().for_each(|bound| self.expression(bound, None));
                Tokens::default()
            }
            SortKind::Enumeration(values) => {
                values.iter().for_each(|value| _ = resolver.declare(value, Kind::Token));
                Tokens::of_enumeration(values)
            }
            SortKind::Named(factors) => {
                if let [only] = &factors[..]
                    && only.arguments.is_empty()
                {
                    if let Some(known) = self.refer(&only.name, &self.types).and_then(first) {
                        return known;
                    }
                    resolver.refer(&only.name, built_in(["boolean", "natural"], Kind::Type));
                }
                resolver.factors(factors, &resolver.abstractions, None, &Context::default());
                let spelling = resolver.sources.text(sort.span).split_whitespace().collect();
                let origin = alias.map_or(sort.span, |alias| alias.span);
                let known = self.by_spelling.entry(spelling).or_insert_with(|| {
                    let tokens =
                        Rc::new(resolver.tokens_of_factors(factors, resolver.root, Some(origin)));
                    self.sorts.push(Rc::clone(&tokens));
                    tokens
                });
                return Rc::clone(known);
            }
        };
        let tokens = Rc::new(tokens);
        self.sorts.extend((!tokens.is_empty()).then(|| Rc::clone(&tokens)));
        tokens
    }

    /// By hashing, since a system may have thousands of names.
    fn refer(&self, name: impl Into<Word<'p>>, names: &Names<'p>) -> Option<Vec<Values<'p>>> {
        let word = name.into();
        if self.resolver.offer(word, names.values().map(|(symbol, _)| symbol.clone())) {
            return None;
        }
        let (symbol, sorts) = names.get(word.text)?;
        self.resolver.record(word.span, symbol.kind, symbol.declaration);
        Some(sorts.clone())
    }

    pub(super) fn refer_to_variable(&self, word: Word<'p>) -> Option<Vec<Values<'p>>> {
        self.refer(word, &self.variables).or_else(|| self.refer(word, &self.shared))
    }

    pub(super) fn refer_to_value(&self, word: Word<'p>, sort: Option<&Values<'p>>) -> bool {
        let sorts = sort.map_or(&self.sorts[..], std::slice::from_ref);
        let constants = built_in(["true", "false", DEADLOCK], Kind::Constant);
        let constants =
            constants.into_iter().filter(|known| self.is_in_set || known.name != DEADLOCK);
        sorts.iter().any(|tokens| self.resolver.refer_to_token(word, tokens))
            || sort.is_none_or(|sort| sort.is_empty())
                && self.resolver.refer(word, constants).is_some()
    }

    fn bind(&mut self, word: Word<'p>, sort: Option<Values<'p>>) {
        let symbol = self.resolver.declare(word, Kind::Variable);
        self.variables.insert(word.text, (symbol, Vec::from_iter(sort)));
    }

    /// Gives the guards, which also see what the terms bind.
    fn clauses(&mut self, clauses: &'p [Clause]) -> Vec<ExprId> {
        let mut guards = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(name, sort) => {
                    let sort = self.sort(sort, None);
                    self.bind(name.into(), Some(sort));
                }
                &Clause::When(guard) => guards.push(guard),
            }
        }
        guards
    }

    fn term(&mut self, term: &'p Term, binds: bool) {
        for applied in term.names() {
            let sorts = self.refer(&applied.name, &self.terms);
            if sorts.is_none() && self.is_in_set {
                self.resolver.refer(&applied.name, built_in([DEADLOCK], Kind::Constant));
            }
            self.arguments(applied, &sorts.unwrap_or_default(), binds);
        }
    }

    /// Where it `binds`, a bare name that means nothing yet is a new variable.
    fn arguments(&mut self, applied: &'p Applied, sorts: &[Values<'p>], binds: bool) {
        let exprs = &self.resolver.tree(self.resolver.root).exprs;
        for (position, &argument) in applied.arguments.iter().enumerate() {
            let (Some(argument), sort) = (argument, sorts.get(position).cloned()) else { continue };
            match exprs.kind(argument) {
                ExprKind::Name(text) if binds => {
                    let word = Word { text, span: exprs.span(argument) };
                    if self.refer_to_variable(word).is_none()
                        && !self.refer_to_value(word, sort.as_ref())
                    {
                        self.bind(word, sort);
                    }
                }
                _ => self.expression(argument, sort),
            }
        }
    }
}
