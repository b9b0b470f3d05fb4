//! Compiles an abstraction function, to give a concrete number its token as the model runs.

use super::numbers::{kind_of, literal_of};
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{self, Node, NodeId, Nodes, Type, Value};
use crate::program::bir::{Binary, Builtin, CodeBuilder, Kind, Label, Op, Operand, Scalar, Test};

/// The guards of a product share their parts and the code does not, so it can grow exponentially.
const LONGEST: usize = 20_000;
const DEEPEST: u32 = 300;

struct Guards<'a> {
    nodes: &'a Nodes,
    number: Operand,
    body: &'a mut CodeBuilder,
    limit: usize,
}

/// Jumps to the label of a number's token, which is one of `possible`. False, and nothing is
/// written, if the guards have an operation that BIR lacks.
pub(crate) fn classify(
    body: &mut CodeBuilder,
    classifier: &Classifier,
    number: Operand,
    possible: TokenSet,
    label: impl Fn(Token) -> Label,
) -> bool {
    let (start, limit) = (body.code.commands.len(), body.code.commands.len() + LONGEST);
    let mut guards = Guards { nodes: &classifier.nodes, number, body, limit };
    let mut arms: Vec<_> =
        classifier.arms.iter().filter(|arm| possible.contains(arm.token)).collect();
    // Every value takes an arm.
    let last = arms.pop();
    let is_written =
        arms.iter().all(|arm| guards.jump(arm.guard, true, label(arm.token), 0).is_some());
    match last.filter(|_| is_written) {
        Some(arm) => body.goto(label(arm.token)),
        None => body.code.commands.truncate(start),
    }
    is_written && last.is_some()
}

impl Guards<'_> {
    /// Jumps if a guard has this truth, and otherwise goes on.
    fn jump(&mut self, guard: NodeId, truth: bool, to: Label, depth: u32) -> Option<()> {
        (depth < DEEPEST && self.body.code.commands.len() < self.limit).then_some(())?;
        match self.nodes[guard] {
            Node::Constant(Value::Boolean(constant)) => {
                if constant == truth {
                    self.body.goto(to);
                }
            }
            Node::Apply(concrete::Op::Not, _, inner, _) => {
                self.jump(inner, !truth, to, depth + 1)?
            }
            ref node @ (Node::All(ref parts) | Node::Any(ref parts)) => {
                let decisive = matches!(node, Node::Any(_));
                let decided = if decisive == truth { to } else { self.body.label() };
                parts.iter().try_for_each(|&part| self.jump(part, decisive, decided, depth + 1))?;
                if decisive != truth {
                    self.body.goto(to);
                    self.body.place(decided);
                }
            }
            Node::Apply(op, _, left, right) if self.nodes.type_of(left) == Type::Text => {
                let known = self.nodes.as_constant(left).xor(self.nodes.as_constant(right))?;
                let units = concrete::text::units(known.as_integer()?)?;
                self.jump_by_text(&units, (op == concrete::Op::Eq) == truth, to);
            }
            Node::Apply(op, _, left, right) => {
                let test = *Test::ALL.iter().find(|&&test| test.operator() == op)?;
                let (mut left, mut right) =
                    (self.value(left, depth + 1)?, self.value(right, depth + 1)?);
                if !self.body.code.kind(left).is_integer() {
                    // NaN must fail the test.
                    let is_below = matches!(test, Test::Lt | Test::Le);
                    let order = if is_below { Binary::CompareHigh } else { Binary::CompareLow };
                    (left, right) = (self.body.binary(left, order, right), Operand::Int(0));
                }
                self.body.goto_if(left, if truth { test } else { test.opposite() }, right, to);
            }
            _ => return None,
        }
        Some(())
    }

    /// Jumps if the characters are these, or with `if_equal` false if they are not.
    fn jump_by_text(&mut self, units: &[u16], if_equal: bool, to: Label) {
        let (body, characters) = (&mut *self.body, self.number);
        let differs = if if_equal { body.label() } else { to };
        let length = body.value(Builtin::Length, &[characters], Scalar::Int);
        body.goto_if(length, Test::Ne, Operand::Int(units.len() as i32), differs);
        for (&unit, at) in units.iter().zip(0..) {
            let character =
                body.value(Builtin::Load, &[characters, Operand::Int(at)], Scalar::Char);
            body.goto_if(character, Test::Ne, Operand::Int(unit.into()), differs);
        }
        if if_equal {
            body.goto(to);
            body.place(differs);
        }
    }

    fn value(&mut self, id: NodeId, depth: u32) -> Option<Operand> {
        (depth < DEEPEST && self.body.code.commands.len() < self.limit).then_some(())?;
        let ty = self.nodes.type_of(id);
        match self.nodes[id] {
            Node::Apply(concrete::Op::Length, ..) => {
                let length = self.body.value(Builtin::Length, &[self.number], Scalar::Int);
                return Some(self.body.value(Op::Convert(Scalar::Long), &[length], Scalar::Long));
            }
            Node::Constant(ref constant) if ty == Type::Integral => {
                return literal_of(constant, Kind::Long);
            }
            _ => {}
        }
        let (kind, nodes) = (kind_of(ty)?, self.nodes);
        let (op, left, mut right) = match nodes[id] {
            Node::Variable(_) => return Some(self.number),
            Node::Constant(ref constant) => return literal_of(constant, kind),
            Node::Apply(op, _, left, right) => {
                (op, self.value(left, depth + 1)?, self.value(right, depth + 1)?)
            }
            _ => return None,
        };
        let body = &mut *self.body;

        let is_small =
            matches!(right, Operand::Int(1..0x4000_0000) | Operand::Long(1..0x4000_0000));
        Some(match op {
            concrete::Op::Neg => body.value(Builtin::Neg, &[left], kind.scalar()),
            concrete::Op::Not => body.binary(left, Binary::Xor, Operand::integer(-1, kind)),
            concrete::Op::FloorMod if is_small => {
                let rest = body.binary(left, Binary::Rem, right);
                let positive = body.binary(rest, Binary::Add, right);
                body.binary(positive, Binary::Rem, right)
            }
            concrete::Op::Abs if !kind.is_integer() => {
                let (bits, mask) = match kind {
                    Kind::Float => (Scalar::Int, Operand::Int(i32::MAX)),
                    _ => (Scalar::Long, Operand::Long(i64::MAX)),
                };
                let signed = body.value(Builtin::Bits, &[left], bits);
                let plain = body.binary(signed, Binary::And, mask);
                body.value(Builtin::Bits, &[plain], kind.scalar())
            }
            _ => {
                let binary = *Binary::ALL.iter().find(|binary| binary.operator() == Some(op))?;
                if binary.is_shift() && kind == Kind::Long {
                    right = body.value(Op::Convert(Scalar::Int), &[right], Scalar::Int);
                }
                body.binary(left, binary, right)
            }
        })
    }
}
