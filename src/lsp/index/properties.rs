//! The names in a `.prop` file's own statements. Those of Java are known only with the program.

use super::expressions::Context;
use super::{Kind, Resolver, Symbol, Word};
use crate::syntax::ast::{ExprId, ExprKind, Name};
use crate::syntax::claims::{Claim, Demand, Line, Pattern, Protocol, Scope, Typestate};

fn formulas(demand: &Demand) -> Vec<ExprId> {
    let (pattern, scope) = match demand {
        &Demand::Ltl(formula) => return vec![formula],
        Demand::Pattern(pattern, scope) => (pattern, scope),
    };
    let mut all = match pattern {
        &(Pattern::Absent(only) | Pattern::Universal(only)) => vec![only],
        &(Pattern::Exists(only) | Pattern::Bounded(only, _)) => vec![only],
        Pattern::Precedes(first, second) | Pattern::Responds(first, second) => {
            [&first[..], second].concat()
        }
    };
    match *scope {
        Scope::Globally => {}
        Scope::Before(edge) | Scope::After(edge) => all.push(edge),
        Scope::Between(begin, end) | Scope::Until(begin, end) => all.extend([begin, end]),
    }
    all
}

impl<'p> Resolver<'p> {
    pub(super) fn claims(&self, claims: &'p [Claim]) {
        let (mut predicates, mut typestates) = (Vec::new(), Vec::new());
        for claim in self.program.modules.iter().flat_map(|module| &module.tree.claims) {
            match claim {
                Claim::Predicate(name, _) => {
                    predicates.push(Symbol::declared(name, Kind::Predicate))
                }
                Claim::Typestate(written) => {
                    typestates.push(Symbol::declared(&written.name, Kind::Typestate))
                }
                _ => {}
            }
        }
        let refer_to_predicates = |root| {
            for expr in self.tree(self.root).exprs.postfix(root) {
                if let ExprKind::Name(text) = &expr.kind {
                    self.refer(Word { text, span: expr.span }, predicates.iter().cloned());
                }
            }
        };
        for claim in claims {
            match claim {
                Claim::Predicate(name, body) => {
                    self.declare(name, Kind::Predicate);
                    refer_to_predicates(*body);
                }
                Claim::Property(name, demand) => {
                    self.declare(name, Kind::Property);
                    formulas(demand).into_iter().for_each(refer_to_predicates);
                }
                Claim::Binding(binding) => {
                    self.factors(&binding.factors, &self.abstractions, None, &Context::default());
                }
                Claim::Acceptance(what, _) => {
                    _ = self.refer(what, [Symbol::built_in("race", Kind::Keyword)])
                }
                Claim::Typestate(written) => {
                    let is_other = |other: &&Symbol| other.declaration != Some(written.name.span);
                    let earlier = Vec::from_iter(typestates.iter().take_while(is_other).cloned());
                    self.typestate(written, earlier);
                }
            }
        }
    }

    fn typestate(&self, written: &'p Typestate, earlier: Vec<Symbol<'p>>) {
        self.declare(&written.name, Kind::Typestate);
        written.classes.iter().for_each(|class| self.record(class.span, Kind::Type, None));
        let lines = match &written.protocol {
            Protocol::Named(name) => {
                self.refer(name, earlier.into_iter().rev());
                return;
            }
            Protocol::Lines(lines) => lines,
        };
        let mut states: Vec<&Name> = Vec::new();
        for line in lines {
            match line {
                Line::Start(state) => states.push(state),
                Line::Accept(accepted) => states.extend(accepted),
                Line::Transition { sources, events, target } => {
                    states.extend(sources.iter().chain([target]).filter(|state| state.text != "_"));
                    events
                        .iter()
                        .for_each(|event| self.record(event.method.span, Kind::Method, None));
                }
            }
        }
        // A state is declared by its first mention.
        for &state in &states {
            self.refer(state, states.iter().map(|&first| Symbol::declared(first, Kind::State)));
        }
    }
}
