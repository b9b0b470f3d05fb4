//! The built-in functions that are defined by simpler operators.

use dashu_int::IBig;

use super::graph::Graph;
use crate::logic::concrete::integer::{magnitude, power_of_two};
use crate::logic::concrete::{Machine, NodeId, Op, Type, Value};

/// A constant up to this size can be factored at once.
pub(super) const LARGEST_GCD_CONSTANT: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    LeadingZeros,
    TrailingZeros,
    PopCount,
    RotateLeft,
    RotateRight,
    Overflows(Op),
}

impl Builtin {
    pub fn arity(self) -> usize {
        if matches!(self, Self::LeadingZeros | Self::TrailingZeros | Self::PopCount) {
            1
        } else {
            2
        }
    }
}

impl Graph {
    fn wrapped(&mut self, number: impl Into<IBig>, machine: Machine) -> NodeId {
        self.constant(Value::Integer(machine.wrap(&number.into())), Type::Machine(machine))
    }

    /// The meaning of a built-in function of machine integers.
    pub fn expand(&mut self, builtin: Builtin, arguments: &[NodeId]) -> NodeId {
        let (a, b) = (arguments[0], arguments[arguments.len() - 1]);
        let machine = self.nodes.type_of(a).machine().expect("it has been checked");
        let (width, zero) = (usize::from(machine.bits), self.wrapped(0, machine));
        let has_bit = |graph: &mut Self, position| {
            let bit = graph.wrapped(power_of_two(position), machine);
            let masked = graph.apply(Op::And, a, bit);
            graph.apply(Op::Ne, masked, zero)
        };
        let all_bits = self.wrapped(width, machine);
        match builtin {
            Builtin::LeadingZeros => (0..width).fold(all_bits, |below, position| {
                let (is_set, count) =
                    (has_bit(self, position), self.wrapped(width - 1 - position, machine));
                self.choose(is_set, count, below)
            }),
            Builtin::TrailingZeros => (0..width).rfold(all_bits, |above, position| {
                let (is_set, count) = (has_bit(self, position), self.wrapped(position, machine));
                self.choose(is_set, count, above)
            }),
            Builtin::PopCount => (0..width).fold(zero, |sum, position| {
                let (is_set, one) = (has_bit(self, position), self.wrapped(1, machine));
                let bit = self.choose(is_set, one, zero);
                self.apply(Op::Add, sum, bit)
            }),
            Builtin::RotateLeft | Builtin::RotateRight => {
                let reduced =
                    if width.is_power_of_two() { b } else { self.apply(Op::FloorMod, b, all_bits) };
                let back = self.apply(Op::Sub, all_bits, reduced);
                let (left, right) =
                    if builtin == Builtin::RotateLeft { (b, back) } else { (back, b) };
                let (high, low) = (self.apply(Op::Shl, a, left), self.apply(Op::Ushr, a, right));
                self.apply(Op::Or, high, low)
            }
            Builtin::Overflows(op) => {
                let [a, b] = [a, b].map(|operand| self.cast(operand, Type::Integral));
                let exact = self.apply(op, a, b);
                let beyond =
                    [(Op::Lt, machine.min()), (Op::Gt, machine.max())].map(|(test, end)| {
                        let end = self.constant(Value::Integer(end), Type::Integral);
                        self.apply(test, exact, end)
                    });
                self.chain(false, beyond.to_vec())
            }
        }
    }

    /// Whether a number is negative or `-0.0`. An abstraction's prover knows division, but not identity.
    pub(super) fn sign_bit(&mut self, a: NodeId, by_division: bool) -> NodeId {
        let ty = self.nodes.type_of(a);
        let zero = self.constant(ty.zero(), ty);
        let is_negative = self.apply(Op::Lt, a, zero);
        let Some(format) = ty.float() else { return is_negative };
        let [one, negative_zero] =
            [1.0, -0.0].map(|x| self.constant(Value::Float(format.round(x)), ty));
        let is_negative_zero = if by_division {
            let reciprocal = self.apply(Op::Div, one, a);
            self.apply(Op::Lt, reciprocal, zero)
        } else {
            self.apply(Op::Same, a, negative_zero)
        };
        self.chain(false, vec![is_negative, is_negative_zero])
    }

    /// `min` for `Lt`, and `max` for `Gt`. As in Java, NaN wins, and `-0.0` is below `0.0`.
    pub(super) fn extreme(&mut self, op: Op, a: NodeId, b: NodeId, by_division: bool) -> NodeId {
        let mut wins = self.apply(op, a, b);
        if self.nodes.type_of(a).float().is_some() {
            let lower = if op == Op::Lt { a } else { b };
            let tie = vec![self.apply(Op::Eq, a, b), self.sign_bit(lower, by_division)];
            let reasons = vec![wins, self.chain(true, tie), self.apply(Op::Ne, a, a)];
            wins = self.chain(false, reasons);
        }
        self.choose(wins, a, b)
    }

    /// The greatest divisor of a constant that also divides `a`. `None` unless one operand is a
    /// constant that is neither zero nor too large.
    pub(super) fn gcd_by_cases(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let (a, constant) = match self.nodes.as_constant(b) {
            Some(constant) => (a, constant),
            None => (b, self.nodes.as_constant(a)?),
        };
        let size = u64::try_from(magnitude(constant.as_integer()?)).ok();
        let size = size.filter(|size| (1..=LARGEST_GCD_CONSTANT).contains(size))?;
        let small = (1..=size.isqrt()).filter(|divisor| size % divisor == 0);
        let divisors = std::collections::BTreeSet::from_iter(small.flat_map(|d| [d, size / d]));
        let ty = self.nodes.type_of(a);
        let literal = |graph: &mut Self, number: u64| match ty.machine() {
            Some(machine) => graph.wrapped(number, machine),
            None => graph.constant(Value::Integer(number.into()), ty),
        };
        let [zero, one] = [0, 1].map(|number| literal(self, number));
        Some(divisors.into_iter().skip(1).fold(one, |smaller, divisor| {
            let divisor = literal(self, divisor);
            let remainder = self.apply(Op::Rem, a, divisor);
            let divides = self.apply(Op::Eq, remainder, zero);
            self.choose(divides, divisor, smaller)
        }))
    }
}
