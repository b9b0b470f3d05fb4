//! Floats and casts, in SMT-LIB's own theories.

use dashu_int::IBig;

use super::Exact;
use crate::logic::concrete::{Float, Format, Machine, Op, Type};
use crate::logic::solver::encode::Theory;
use crate::logic::solver::term::{Function as F, Term, TermId};

impl Exact {
    pub(super) fn float(&mut self, x: Float) -> TermId {
        let bits = self.0.push(Term::Bits { value: x.bits().into(), width: x.format().bits() });
        self.0.apply(F::FloatOfBits(x.format()), &[bits])
    }

    pub(super) fn on_floats(&mut self, op: Op, format: Format, a: TermId, b: TermId) -> TermId {
        let function = match op {
            Op::Add => F::FpAdd,
            Op::Sub => F::FpSub,
            Op::Mul => F::FpMul,
            Op::Div => F::FpDiv,
            Op::Neg => F::FpNeg,
            Op::Abs => F::FpAbs,
            Op::Rem => return self.truncated_remainder(format, a, b),
            _ => unreachable!("{op:?} does not apply to floats"),
        };
        self.0.apply(function, &[a, b][..op.arity()])
    }

    /// IEEE's remainder rounds the quotient to the nearest, and Java's towards zero. Where they
    /// differ it is by one divisor, and that sum is exact.
    fn truncated_remainder(&mut self, format: Format, a: TermId, b: TermId) -> TermId {
        let [dividend, divisor] = [a, b].map(|x| self.0.apply(F::FpAbs, &[x]));
        let nearest = self.0.apply(F::FpRem, &[dividend, divisor]);
        let zero = self.float(format.round(0.0));
        let is_past = self.0.apply(F::FpLess, &[nearest, zero]);
        let raised = self.0.apply(F::FpAdd, &[nearest, divisor]);
        let magnitude = self.0.ite(is_past, raised, nearest);
        let opposite = self.0.apply(F::FpNeg, &[magnitude]);
        let is_negative = self.0.apply(F::FpIsNegative, &[a]);
        self.0.ite(is_negative, opposite, magnitude)
    }

    /// The result, and whether an integer did not fit.
    pub(super) fn convert(&mut self, from: Type, to: Type, a: TermId) -> (TermId, TermId) {
        let function = match (from, to) {
            (Type::Machine(from), Type::Machine(to)) => return self.between_machines(from, to, a),
            (Type::Float(format), Type::Machine(machine)) => {
                let wide = to.saturating().machine().expect("it is a machine type too");
                let saturated = self.saturate(format, wide, a);
                return (self.resize(wide, machine.bits, saturated), TermId::FALSE);
            }
            (Type::Machine(machine), Type::Integral) => {
                return (self.integral_of(machine, a), TermId::FALSE);
            }
            (Type::Integral, Type::Machine(machine)) => {
                let bits = self.0.apply(F::BitsOfInt(machine.bits), &[a]);
                let back = self.integral_of(machine, bits);
                let fits = self.equal(Type::Integral, &back, &a);
                return (bits, self.0.not(fits));
            }
            (Type::Machine(Machine { signed: false, .. }), Type::Float(to)) => {
                F::FloatOfUnsigned(to)
            }
            (_, Type::Float(to)) => F::FloatOf(to),
            _ => unreachable!("there is no cast from {from} to {to}"),
        };
        (self.0.apply(function, &[a]), TermId::FALSE)
    }

    pub fn resize(&mut self, from: Machine, bits: u8, a: TermId) -> TermId {
        match bits.checked_sub(from.bits) {
            Some(0) => a,
            Some(extra) if from.signed => self.0.apply(F::SignExtend(extra), &[a]),
            Some(extra) => self.0.apply(F::ZeroExtend(extra), &[a]),
            None => self.0.apply(F::LowBits(bits), &[a]),
        }
    }

    fn between_machines(&mut self, from: Machine, to: Machine, a: TermId) -> (TermId, TermId) {
        let (result, wide) = (self.resize(from, to.bits, a), from.bits.max(to.bits) + 1);
        let both = [self.resize(from, wide, a), self.resize(to, wide, result)];
        let fits = self.0.apply(F::Equal, &both);
        (result, self.0.not(fits))
    }

    fn integral_of(&mut self, machine: Machine, a: TermId) -> TermId {
        let unsigned = self.0.apply(F::IntOfBits, &[a]);
        let modulus = self.0.push(Term::Int(machine.modulus()));
        let lowered = self.0.apply(F::Sub, &[unsigned, modulus]);
        let is_negative = self.is_negative(Type::Machine(machine), a);
        self.0.ite(is_negative, lowered, unsigned)
    }

    /// Both bounds are powers of two or zero, and so exact in either format.
    fn saturate(&mut self, format: Format, to: Machine, a: TermId) -> TermId {
        let mut bound = |n: IBig| self.float(format.round_exact(&n.into()));
        let (low, high) = (bound(to.min()), bound(to.max() + 1));
        let truncate = if to.signed { F::SignedOfFloat } else { F::UnsignedOfFloat };
        let mut result = self.0.apply(truncate(to.bits), &[a]);
        let is_number = self.0.apply(F::FpEqual, &[a, a]);
        let cases = [
            (self.0.apply(F::FpAtMost, &[a, low]), to.min()),
            (self.0.apply(F::FpAtMost, &[high, a]), to.max()),
            (self.0.not(is_number), IBig::ZERO),
        ];
        for (applies, value) in cases {
            let value = self.bits(&value, to);
            result = self.0.ite(applies, value, result);
        }
        result
    }
}
