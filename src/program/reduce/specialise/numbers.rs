//! Translates BIR's literals and operations to those of formulas.

use crate::logic::concrete::{self, Format, Node, NodeId, Overflow, Type, Value};
use crate::program::bir::{Binary, Builtin, Kind, Op, Operand, Test};

pub(super) fn kind_of(ty: Type) -> Option<Kind> {
    let kinds = [Kind::Int, Kind::Long, Kind::Float, Kind::Double];
    kinds.into_iter().find(|kind| kind.scalar().concrete() == ty)
}

/// Of a literal that is a number.
pub(crate) fn value_of(literal: Operand) -> Value {
    match literal {
        Operand::Long(value) => Value::Integer(value.into()),
        Operand::Float(bits) => Value::Float(Format::Single.round(f32::from_bits(bits).into())),
        Operand::Double(bits) => Value::Float(Format::Double.round(f64::from_bits(bits))),
        Operand::Int(value) => Value::Integer(value.into()),
        _ => unreachable!("it is a number"),
    }
}

pub(super) fn literal_of(value: &Value, kind: Kind) -> Option<Operand> {
    Some(match (value, kind) {
        (Value::Integer(integer), _) => Operand::integer(integer.try_into().ok()?, kind),
        (Value::Float(float), Kind::Float) => Operand::Float((float.get() as f32).to_bits()),
        (Value::Float(float), _) => Operand::Double(float.get().to_bits()),
        _ => return None,
    })
}

/// The operator of an operation that has one. A branch has that of its test.
pub(super) fn operator_of(op: &Op) -> Option<concrete::Op> {
    match *op {
        Op::Binary(binary) => binary.operator(),
        Op::Builtin(Builtin::Neg) => Some(concrete::Op::Neg),
        Op::Branch(test, _) => Some(test.operator()),
        _ => None,
    }
}

/// Builds the formula of an operation with `push`. None, if formulas lack it.
pub(crate) fn operator(
    op: &Op,
    operands: &[(NodeId, Type)],
    push: &mut dyn FnMut(Node, Type) -> NodeId,
) -> Option<NodeId> {
    let ((left, ty), (right, right_type)) = (operands[0], operands[operands.len() - 1]);
    let mut cast = |operand, from, to| {
        if from == to { operand } else { push(Node::Cast(Overflow::Wraps, operand), to) }
    };
    match *op {
        Op::Copy => Some(left),
        Op::Convert(scalar) => {
            let narrow = cast(left, ty, scalar.concrete());
            Some(cast(narrow, scalar.concrete(), scalar.kind().scalar().concrete()))
        }
        Op::Binary(binary) if binary.is_comparison() => {
            let unordered = if binary == Binary::CompareLow { -1 } else { 1 };
            let mut number =
                |value: i32| push(Node::Constant(Value::Integer(value.into())), Type::INT);
            let (mut result, orders) = (number(unordered), [-1, 0, 1].map(number));
            for (test, order) in [Test::Lt, Test::Eq, Test::Gt].into_iter().zip(orders) {
                let holds =
                    push(Node::Apply(test.operator(), Overflow::Wraps, left, right), Type::Boolean);
                result = push(Node::If(holds, order, result), Type::INT);
            }
            Some(result)
        }
        _ => {
            // The distance of a shift is an `int`.
            let (operator, right) = (operator_of(op)?, cast(right, right_type, ty));
            let node = Node::Apply(operator, Overflow::Wraps, left, right);
            Some(push(node, operator.result_type(ty)))
        }
    }
}
