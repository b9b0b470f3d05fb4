//! Arithmetic on literals alone. Like one literal, it waits for the type of what it meets.

use super::{Checked, Expressions, Kind, Operand, literal};
use crate::base::source::Span;
use crate::logic::concrete::{NodeId, Op, Type};
use crate::syntax::ast::{Literal, Symbol};

/// In postfix order.
#[derive(Clone)]
pub(super) enum Step {
    Literal(Literal, Span),
    Apply(Op, Symbol),
    /// `? :`, with this condition.
    Choose(NodeId),
}

impl Operand {
    pub(super) fn is_untyped(&self) -> bool {
        match &self.kind {
            Kind::Literal(literal) => !matches!(literal, Literal::Text(_)),
            kind => matches!(kind, Kind::Untyped(_)),
        }
    }

    pub(super) fn has_literal(&self, is_wanted: impl Fn(&Literal) -> bool) -> bool {
        match &self.kind {
            Kind::Literal(only) => is_wanted(only),
            Kind::Untyped(steps) => {
                steps.iter().any(|step| matches!(step, Step::Literal(l, _) if is_wanted(l)))
            }
            _ => false,
        }
    }
}

/// Puts `last` off until a type is known. The operands are untyped.
pub(super) fn defer(operands: impl IntoIterator<Item = Operand>, last: Step) -> Kind {
    let mut steps = Vec::new();
    for Operand { kind, span } in operands {
        match kind {
            Kind::Literal(literal) => steps.push(Step::Literal(literal, span)),
            // Taking the first over keeps a long flat chain linear.
            Kind::Untyped(first) if steps.is_empty() => steps = first,
            Kind::Untyped(more) => steps.extend(more),
            _ => unreachable!("the operands are untyped"),
        }
    }
    steps.push(last);
    Kind::Untyped(steps)
}

impl Expressions {
    pub(super) fn resume(&mut self, steps: Vec<Step>, ty: Type) -> Checked<NodeId> {
        let mut stack = Vec::new();
        for step in steps {
            let mut pop = || stack.pop().expect("operands come first");
            let node = match step {
                Step::Literal(written, span) => {
                    self.graph.constant(literal::value(written, ty, span).map_err(Some)?, ty)
                }
                Step::Apply(op, symbol) => {
                    let b = pop();
                    self.apply(op, symbol, if op.arity() == 2 { pop() } else { b }, b)?
                }
                Step::Choose(test) => {
                    let (otherwise, then) = (pop(), pop());
                    self.graph.choose(test, then, otherwise)
                }
            };
            stack.push(node);
        }
        Ok(stack[0])
    }
}
