//! Compiles an abstraction function, to give a concrete number its token as the model runs.

use super::numbers::{kind_of, literal_of};
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{self, Node, NodeId, Nodes, Type, Value};
use crate::program::bir::{Binary, Builtin, Kind, Op, Operand, Scalar, Test};
use crate::program::reduce::body::{Body, Label};

/// The guards of a product share their parts, and the code does not.
const LONGEST: usize = 20_000;
const DEEPEST: u32 = 300;

struct Guards<'a> {
    nodes: &'a Nodes,
    number: Operand,
    body: &'a mut Body,
    limit: usize,
}

/// Jumps to the label of a number's token, which is one of `possible`. False, and nothing is written,
/// if the guards have an operation that BIR lacks.
pub(crate) fn classify(
    body: &mut Body,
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
        None => body.truncate(start),
    }
    is_written && last.is_some()
}

impl Guards<'_> {
    /// Jumps if a guard has this truth, and otherwise goes on.
    fn jump(&mut self, guard: NodeId, truth: bool, to: Label, depth: u32) -> Option<()> {
        (depth < DEEPEST && self.body.code.commands.len() < self.limit).then_some(())?;
        match self.nodes[guard] {
            Node::Constant(Value::Boolean(constant)) => {
                (constant == truth).then(|| self.body.goto(to)).or(Some(()))
            }
            Node::Apply(concrete::Op::Not, _, negated, _) => {
                self.jump(negated, !truth, to, depth + 1)
            }
            ref node @ (Node::All(ref parts) | Node::Any(ref parts)) => {
                let decisive = matches!(node, Node::Any(_));
                let decided = if decisive == truth { to } else { self.body.label() };
                parts.iter().try_for_each(|&part| self.jump(part, decisive, decided, depth + 1))?;
                if decisive != truth {
                    self.body.goto(to);
                    self.body.place(decided);
                }
                Some(())
            }
            Node::Apply(op, _, a, b) if self.nodes.type_of(a) == Type::Text => {
                let known = self.nodes.as_constant(a).xor(self.nodes.as_constant(b))?;
                self.jump_by_text(
                    &concrete::text::units(known.as_integer()?)?,
                    (op == concrete::Op::Eq) == truth,
                    to,
                );
                Some(())
            }
            Node::Apply(op, _, a, b) => {
                let test = *Test::ALL.iter().find(|&&test| test.operator() == op)?;
                let mut operands = [self.value(a, depth + 1)?, self.value(b, depth + 1)?];
                if !self.body.code.kind(operands[0]).is_integer() {
                    let is_below = matches!(test, Test::Lt | Test::Le);
                    let order = if is_below { Binary::CompareHigh } else { Binary::CompareLow };
                    operands = [
                        self.body.compute(Scalar::Int, Op::Binary(order), &operands),
                        Operand::Int(0),
                    ];
                }
                self.body.help(
                    None,
                    Op::Branch(if truth { test } else { test.opposite() }, to),
                    &operands,
                );
                Some(())
            }
            _ => None,
        }
    }

    /// Jumps if the characters are these, or with `if_equal` false if they are not.
    fn jump_by_text(&mut self, units: &[u16], if_equal: bool, to: Label) {
        let (body, characters) = (&mut *self.body, self.number);
        let differs = if if_equal { body.label() } else { to };
        let length = body.compute(Scalar::Int, Builtin::Length, &[characters]);
        body.help(None, Op::Branch(Test::Ne, differs), &[length, Operand::Int(units.len() as i32)]);
        for (&unit, at) in units.iter().zip(0..) {
            let character =
                body.compute(Scalar::Char, Builtin::Load, &[characters, Operand::Int(at)]);
            body.help(None, Op::Branch(Test::Ne, differs), &[character, Operand::Int(unit.into())]);
        }
        if if_equal {
            body.goto(to);
            body.place(differs);
        }
    }

    fn value(&mut self, id: NodeId, depth: u32) -> Option<Operand> {
        (depth < DEEPEST && self.body.code.commands.len() < self.limit).then_some(())?;
        let ty: Type = self.nodes.type_of(id);
        match self.nodes[id] {
            Node::Apply(concrete::Op::Length, ..) => {
                let length = self.body.compute(Scalar::Int, Builtin::Length, &[self.number]);
                return Some(self.body.compute(Scalar::Long, Op::Convert(Scalar::Long), &[length]));
            }
            Node::Constant(ref constant) if ty == Type::Integral => {
                return literal_of(constant, Kind::Long);
            }
            _ => {}
        }
        let (kind, nodes) = (kind_of(ty)?, self.nodes);
        let (op, a, b) = match nodes[id] {
            Node::Variable(_) => return Some(self.number),
            Node::Constant(ref constant) => return literal_of(constant, kind),
            Node::Apply(op, _, a, b) => (op, self.value(a, depth + 1)?, self.value(b, depth + 1)?),
            _ => return None,
        };
        let body = &mut *self.body;
        let mut apply = |op: Binary, a, b| body.compute(kind.scalar(), Op::Binary(op), &[a, b]);
        Some(match op {
            concrete::Op::Neg => body.compute(kind.scalar(), Builtin::Neg, &[a]),
            concrete::Op::Not => apply(Binary::Xor, a, Operand::integer(-1, kind)),
            concrete::Op::FloorMod
                if matches!(b, Operand::Int(1..0x4000_0000) | Operand::Long(1..0x4000_0000)) =>
            {
                let rest = apply(Binary::Rem, a, b);
                let positive = apply(Binary::Add, rest, b);
                apply(Binary::Rem, positive, b)
            }
            concrete::Op::Abs if !kind.is_integer() => {
                let (bits, mask) = match kind {
                    Kind::Float => (Scalar::Int, Operand::Int(i32::MAX)),
                    _ => (Scalar::Long, Operand::Long(i64::MAX)),
                };
                let signed = body.compute(bits, Builtin::Bits, &[a]);
                let plain = body.compute(bits, Op::Binary(Binary::And), &[signed, mask]);
                body.compute(kind.scalar(), Builtin::Bits, &[plain])
            }
            _ => {
                let binary = *Binary::ALL.iter().find(|binary| binary.operator() == Some(op))?;
                let is_narrowed = binary.is_shift() && kind == Kind::Long;
                let b = if is_narrowed {
                    body.compute(Scalar::Int, Op::Convert(Scalar::Int), &[b])
                } else {
                    b
                };
                body.compute(kind.scalar(), Op::Binary(binary), &[a, b])
            }
        })
    }
}
