//! The blocks that a domain leaves out. Each is sound if the written ones that it calls are.

use super::body::Builder;
use super::plan::{Planned, Source};
use crate::domain::{Operation, Origin, Role};
use crate::logic::concrete::{NodeId, Op, Type, Value};
use crate::typing::{Callee, Sort};

struct Deriver<'a, 'b> {
    builder: &'a mut Builder<'b>,
    all: &'a [Planned<'a>],
    ty: Type,
}

/// A comparison that says the same as another.
#[derive(Clone, Copy)]
struct Equivalent {
    op: Op,
    is_swapped: bool,
    is_negated: bool,
}

pub(super) fn derive(builder: &mut Builder, all: &[Planned]) -> Origin {
    let (role, ty) = (&builder.planned.role, builder.carriers[builder.planned.domain].ty);
    let (parameters, mut deriver) = (builder.parameters.clone(), Deriver { builder, all, ty });
    let derived = match role {
        Role::Order => deriver.order(parameters[0], parameters[1]),
        Role::Transfer(operation) if operation.is_test => deriver.test(operation, &parameters),
        Role::Transfer(operation) => operation.op.and_then(|op| deriver.operator(op, &parameters)),
        Role::Narrow(operation, outcome) => deriver.narrow(operation, *outcome, &parameters),
        _ => None,
    };
    let result = derived.unwrap_or_else(|| match role {
        Role::Meet => parameters[0],
        Role::Narrow(..) => builder.together(parameters),
        Role::Order => {
            let top = builder.call("top", &[]);
            let ways = [parameters[0], top].map(|other| are_equal(builder, other, parameters[1]));
            builder.expressions.graph.chain(false, ways.to_vec())
        }
        Role::Join | Role::Widen => {
            let is_covered = builder.call("order", &[parameters[1], parameters[0]]);
            builder.case(is_covered, parameters[0]);
            builder.extremum(true)
        }
        _ => builder.extremum(true),
    });
    builder.give(result);
    if derived.is_some() { Origin::Derived } else { Origin::Default }
}

fn are_equal(builder: &mut Builder, a: NodeId, b: NodeId) -> NodeId {
    builder.expressions.call_node(Callee::Equal, vec![a, b], Sort::BOOLEAN)
}

impl Deriver<'_, '_> {
    fn is_written(&self, name: &str) -> bool {
        let signature = self.builder.carriers[self.builder.planned.domain].signature(name);
        signature.is_some_and(|found| matches!(self.all[found.block].source, Source::Text(_)))
    }

    fn order(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let joined = self.is_written("join").then(|| self.builder.call("join", &[a, b]))?;
        Some(are_equal(self.builder, joined, b))
    }

    fn operator(&mut self, op: Op, operands: &[NodeId]) -> Option<NodeId> {
        let is_unsigned = self.ty.machine().is_some_and(|machine| !machine.signed);
        Some(match op {
            Op::Sub if self.is_written("add") && self.is_written("neg") => {
                let negated = self.builder.call("neg", &operands[1..]);
                self.builder.call("add", &[operands[0], negated])
            }
            Op::Neg if self.is_written("sub") && self.ty.float().is_none() => {
                let zero: Value = self.ty.zero();
                let zero = self.builder.expressions.graph.constant(zero, self.ty);
                let zero = self.builder.call("abstract", &[zero]);
                self.builder.call("sub", &[zero, operands[0]])
            }
            Op::Ushr if is_unsigned && self.is_written("shr") => self.builder.call("shr", operands),
            Op::Shr if is_unsigned && self.is_written("ushr") => {
                self.builder.call("ushr", operands)
            }
            _ => return None,
        })
    }

    /// With NaN, `!(a < b)` is not `a >= b`.
    fn equivalents(&self, op: Op) -> Vec<Equivalent> {
        let (swapped, negated, both) = match op {
            Op::Lt => (Op::Gt, Op::Ge, Op::Le),
            Op::Gt => (Op::Lt, Op::Le, Op::Ge),
            Op::Le => (Op::Ge, Op::Gt, Op::Lt),
            Op::Ge => (Op::Le, Op::Lt, Op::Gt),
            Op::Eq => (Op::Eq, Op::Ne, Op::Ne),
            _ => (Op::Ne, Op::Eq, Op::Eq),
        };
        let ways = [
            (op, false, false),
            (swapped, true, false),
            (negated, false, true),
            (both, true, true),
        ];
        let is_total = self.ty.float().is_none() || matches!(op, Op::Eq | Op::Ne);
        let valid = ways.into_iter().filter(|&(_, _, is_negated)| is_total || !is_negated);
        valid
            .map(|(op, is_swapped, is_negated)| Equivalent { op, is_swapped, is_negated })
            .collect()
    }

    fn ordered(operands: &[NodeId], is_swapped: bool) -> Vec<NodeId> {
        if is_swapped { operands.iter().rev().copied().collect() } else { operands.to_vec() }
    }

    fn written_test(&self, operation: &Operation) -> Option<Equivalent> {
        self.equivalents(operation.op?).into_iter().find(|other| self.is_written(other.op.name()))
    }

    /// From a written test that says the same, or else from the narrowings.
    fn test(&mut self, operation: &Operation, operands: &[NodeId]) -> Option<NodeId> {
        let [can_be_true, can_be_false] = match self.written_test(operation) {
            Some(Equivalent { op, is_swapped, is_negated }) => {
                let outcome = self.builder.call(op.name(), &Self::ordered(operands, is_swapped));
                [true, false].map(|truth| self.builder.can_be(outcome, truth != is_negated))
            }
            None => {
                let narrowed =
                    [true, false].map(|truth| self.narrow_by_blocks(operation, truth, operands));
                narrowed.iter().any(Option::is_some).then_some(())?;
                narrowed.map(|elements| {
                    let empty = elements
                        .into_iter()
                        .flatten()
                        .map(|element| self.builder.expressions.is_empty(element));
                    let empty = empty.collect();
                    let is_impossible = self.builder.expressions.graph.chain(false, empty);
                    self.builder.expressions.graph.not(is_impossible)
                })
            }
        };
        Some(self.builder.outcome(can_be_true, can_be_false))
    }

    /// From other narrowings, or else from a written test.
    fn narrow(
        &mut self,
        operation: &Operation,
        outcome: bool,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        if let Some(elements) = self.narrow_by_blocks(operation, outcome, operands) {
            return Some(self.builder.together(elements));
        }
        (self.is_written(&operation.name) || self.written_test(operation).is_some())
            .then_some(())?;
        let outcomes = self.builder.call(&operation.name, operands);
        let (is_possible, unchanged) =
            (self.builder.can_be(outcomes, outcome), self.builder.together(operands.to_vec()));
        self.builder.case(is_possible, unchanged);
        Some(self.builder.extremum(false))
    }

    /// The operands after a test, by written narrowings and `meet`, and by no test.
    fn narrow_by_blocks(
        &mut self,
        operation: &Operation,
        outcome: bool,
        operands: &[NodeId],
    ) -> Option<Vec<NodeId>> {
        let name = |name: &str, outcome| Role::Narrow(operation.clone(), outcome).name_for(name);
        let Some(op) = operation.op else {
            let name = name(&operation.name, outcome);
            let narrowed = self.is_written(&name).then(|| self.builder.call(&name, operands))?;
            return Some(self.builder.apart(narrowed));
        };
        let ways = self.equivalents(op);
        if let Some(way) =
            ways.iter().find(|way| self.is_written(&name(way.op.name(), outcome != way.is_negated)))
        {
            let name = name(way.op.name(), outcome != way.is_negated);
            let narrowed = self.builder.call(&name, &Self::ordered(operands, way.is_swapped));
            return Some(Self::ordered(&self.builder.apart(narrowed), way.is_swapped));
        }
        // Two floats that are equal may be the two zeros.
        self.ty.float().is_none().then_some(())?;
        let holding = ways.iter().find(|way| outcome != way.is_negated && !way.is_swapped)?.op;
        let of = |op| Operation { op: Some(op), ..operation.clone() };
        match holding {
            Op::Eq => self.is_written("meet").then(|| vec![self.builder.call("meet", operands); 2]),
            Op::Le | Op::Ge if self.is_written("join") => {
                let strict = self.narrow_by_blocks(
                    &of(if holding == Op::Le { Op::Lt } else { Op::Gt }),
                    true,
                    operands,
                )?;
                let equal = self.narrow_by_blocks(&of(Op::Eq), true, operands)?;
                Some(
                    strict
                        .into_iter()
                        .zip(equal)
                        .map(|(a, b)| self.builder.call("join", &[a, b]))
                        .collect(),
                )
            }
            _ => None,
        }
    }
}
