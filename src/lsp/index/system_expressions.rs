//! The names in a rewrite system's expressions.
//!
//! Two types may each have a value `ON`, or an operation `step`. So as in the type checker, sorts go
//! up from the variables, and then down to the names that need them.

use std::rc::Rc;

use super::systems::{System, Values, built_in, first};
use super::{Kind, Resolver, Symbol, Word};
use crate::syntax::ast::{Expr, ExprId, ExprKind, Member, Name};

const TESTS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

struct Node<'p> {
    expr: &'p Expr,
    operands: Vec<usize>,
    inferred: Option<Values<'p>>,
    wanted: Option<Values<'p>>,
    is_variable: bool,
}

/// An operation that an abstraction defines.
struct Defined<'p> {
    symbol: Symbol<'p>,
    operands: Vec<Values<'p>>,
    result: Values<'p>,
}

fn common<'p>(nodes: &[Node<'p>], operands: &[usize]) -> Option<Values<'p>> {
    operands.iter().find_map(|&operand| nodes[operand].inferred.clone())
}

impl<'p> Resolver<'p> {
    /// The abstractions that define operations.
    pub(super) fn definers(&self) -> Vec<Values<'p>> {
        let defines = |&definition: &_| {
            self.written_abstraction(definition)
                .members
                .iter()
                .any(|member| matches!(member, Member::Operation(_)))
        };
        self.abstractions
            .all()
            .filter(defines)
            .map(|definition| Rc::new(self.tokens(definition)))
            .collect()
    }
}

impl<'p> System<'_, 'p> {
    /// Those of `hint` come first.
    fn operations(&self, hint: Option<Values<'p>>) -> impl Iterator<Item = Defined<'p>> {
        let resolver = self.resolver;
        hint.into_iter().chain(self.definers.iter().cloned()).flat_map(move |owner| {
            let members = owner.ancestry.clone().into_iter().flat_map(move |layer| {
                resolver
                    .written_abstraction(layer)
                    .members
                    .iter()
                    .map(move |member| (layer.module, member))
            });
            members.filter_map(move |(module, member)| {
                let Member::Operation(written) = member else { return None };
                let sort = |ty: &Option<Name>| match ty {
                    Some(name) => Rc::new(resolver.tokens_named(name.into(), module)),
                    None => Rc::clone(&owner),
                };
                let operands = written.operands.iter().map(|(_, ty)| sort(ty)).collect();
                Some(Defined {
                    symbol: Symbol::declared(&written.name, Kind::Operation),
                    operands,
                    result: sort(&written.result),
                })
            })
        })
    }

    fn operation(&self, name: &Name, hint: Option<Values<'p>>) -> Option<Defined<'p>> {
        self.operations(hint).find(|defined| defined.symbol.name == name.text)
    }

    pub(super) fn expression(&self, root: ExprId, wanted: Option<Values<'p>>) {
        let (mut nodes, mut stack) = (Vec::<Node>::new(), Vec::new());
        for expr in self.resolver.tree(self.resolver.root).exprs.postfix(root) {
            let operands: Vec<usize> = stack.split_off(stack.len() - expr.kind.operands());
            let variable = match &expr.kind {
                ExprKind::Name(text) => self.refer_to_variable(Word { text, span: expr.span }),
                _ => None,
            };
            let is_variable = variable.is_some();
            let inferred = match &expr.kind {
                ExprKind::Name(_) => variable.and_then(first),
                ExprKind::Infix(symbol) if TESTS.contains(&symbol.text) => None,
                ExprKind::Conditional => common(&nodes, &operands[1..]),
                ExprKind::Call { function, .. } => self
                    .operation(function, common(&nodes, &operands))
                    .map(|defined| defined.result),
                _ => common(&nodes, &operands),
            };
            stack.push(nodes.len());
            nodes.push(Node { expr, operands, inferred, wanted: None, is_variable });
        }
        nodes.last_mut().into_iter().for_each(|whole| whole.wanted = wanted.clone());
        while let Some(Node { expr, operands, wanted, is_variable, .. }) = nodes.pop() {
            let given = common(&nodes, &operands);
            let sorts = match &expr.kind {
                ExprKind::Name(text) if !is_variable => {
                    self.refer_to_value(Word { text, span: expr.span }, wanted.as_ref());
                    Vec::new()
                }
                ExprKind::Call { function, .. } => {
                    let hint = given.or(wanted);
                    let defined = self.operations(hint.clone()).map(|defined| defined.symbol);
                    self.resolver.refer(
                        &**function,
                        defined.chain(built_in(["abs", "floorMod"], Kind::Function)),
                    );
                    let defined = self.operation(function, hint);
                    defined.into_iter().flat_map(|defined| defined.operands).map(Some).collect()
                }
                ExprKind::Conditional => vec![None, wanted.clone(), wanted],
                ExprKind::Infix(symbol) if TESTS.contains(&symbol.text) => vec![given; 2],
                _ => vec![wanted.or(given); operands.len()],
            };
            operands
                .into_iter()
                .zip(sorts)
                .for_each(|(operand, sort)| nodes[operand].wanted = sort);
        }
    }
}
