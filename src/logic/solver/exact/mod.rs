//! The direct encoding: bit-vectors for machine integers, and SMT-LIB's own other numbers.

mod float;

use dashu_base::PowerOfTwo;
use dashu_int::IBig;

use super::encode::{Encoded, Symbolic, Theory, encode};
use super::term::{Function as F, Sort, Term, TermId, Terms};
use crate::logic::concrete::{Formula, Machine, Node, Op, Type, Value, text};

pub(super) fn sort(ty: Type) -> Sort {
    match ty {
        Type::Boolean => Sort::Bool,
        Type::Machine(machine) => Sort::BitVec(machine.bits),
        Type::Integral | Type::Text => Sort::Int,
        Type::Float(format) => Sort::Float(format),
        Type::Object => unreachable!("formulas see only fields"),
        Type::Real => Sort::Real,
    }
}

/// Encodes `formula` over variables of the given types, numbered in their order.
pub(super) fn encode_exactly(formula: &Formula, variables: &[Type]) -> (Terms, Encoded<TermId>) {
    let mut theory = Exact(Terms::default());
    let declare = |(index, &ty): (usize, &Type)| {
        let variable = theory.0.push(Term::Variable(index, sort(ty)));
        if ty == Type::Boolean { Symbolic::Truth(variable) } else { Symbolic::Number(variable) }
    };
    let arguments: Vec<_> = variables.iter().enumerate().map(declare).collect();
    let encoded = encode(&mut theory, formula, &arguments);
    (theory.0, encoded)
}

/// Roughly how large a formula is as a circuit.
pub(super) struct Gates {
    pub all: u64,
    /// Those that multiply or divide.
    pub heavy: u64,
}

pub(super) fn gates(formula: &Formula) -> Gates {
    let is_shift = |id| match formula.nodes.as_constant(id).and_then(Value::as_integer) {
        Some(n) => n.as_ubig().is_some_and(PowerOfTwo::is_power_of_two),
        None => false,
    };
    let (mut all, mut heavy) = (0, 0);
    for (node, _) in formula.nodes.iter() {
        let Node::Apply(op, _, a, b) = *node else { continue };
        let width = match formula.nodes.type_of(a) {
            // Z3 would spell this out over the whole range of exponents.
            Type::Float(_) if op == Op::Rem => return Gates { all: u64::MAX, heavy: u64::MAX },
            Type::Float(format) => format.precision().into(),
            ty => ty.machine().map_or(1, |m| u64::from(m.bits)),
        };
        if (op == Op::Mul || op.divides()) && !is_shift(b) {
            heavy += 4 * width * width;
        }
        all += if op.is_test() { width } else { 4 * width };
    }
    Gates { all: all + heavy, heavy }
}

#[derive(Default)]
pub(super) struct Exact(Terms);

impl Exact {
    pub fn term(&self, id: TermId) -> &Term {
        self.0.get(id)
    }

    pub fn into_terms(self) -> Terms {
        self.0
    }

    /// Euclid's algorithm, which needs fewer than one and a half steps for each bit.
    fn gcd(&mut self, machine: Machine, a: TermId, b: TermId) -> TermId {
        let [mut a, mut b] =
            [a, b].map(|term| self.wrapping(Op::Abs, Type::Machine(machine), &term, &term));
        let zero = self.bits(&IBig::ZERO, machine);
        for _ in 0..=u32::from(machine.bits) * 3 / 2 {
            let (is_done, remainder) =
                (self.0.apply(F::Equal, &[b, zero]), self.0.apply(F::BvUrem, &[a, b]));
            (a, b) = (self.0.ite(is_done, a, b), self.0.ite(is_done, zero, remainder));
        }
        a
    }

    fn bits(&mut self, n: &IBig, machine: Machine) -> TermId {
        let value = machine.unsigned().wrap(n);
        self.0.push(Term::Bits { value, width: machine.bits })
    }

    fn on_bits(&mut self, op: Op, machine: Machine, a: TermId, mut b: TermId) -> TermId {
        let by_sign = |signed, unsigned| if machine.signed { signed } else { unsigned };
        if op.is_shift() && !machine.bits.is_power_of_two() {
            let width = self.bits(&machine.bits.into(), machine);
            b = self.on_bits(Op::FloorMod, machine, b, width);
        } else if op.is_shift() {
            let mask = self.bits(&(machine.bits - 1).into(), machine);
            b = self.0.apply(F::BvAnd, &[b, mask]);
        }
        let function = match op {
            Op::Add => F::BvAdd,
            Op::Sub => F::BvSub,
            Op::Mul => F::BvMul,
            Op::Div => by_sign(F::BvSdiv, F::BvUdiv),
            Op::Rem => by_sign(F::BvSrem, F::BvUrem),
            Op::FloorMod => match self.0.get(b) {
                // Solvers build a whole divider even for this common case.
                Term::Bits { value, .. }
                    if value.as_ubig().is_some_and(PowerOfTwo::is_power_of_two)
                        && machine.fits(value) =>
                {
                    b = self.bits(&(value - IBig::ONE), machine);
                    F::BvAnd
                }
                _ => by_sign(F::BvSmod, F::BvUrem),
            },
            Op::Gcd => return self.gcd(machine, a, b),
            Op::Neg => F::BvNeg,
            Op::And => F::BvAnd,
            Op::Or => F::BvOr,
            Op::Xor => F::BvXor,
            Op::Not => F::BvNot,
            Op::Shl => F::BvShl,
            Op::Shr => by_sign(F::BvAshr, F::BvLshr),
            Op::Ushr => F::BvLshr,
            _ => unreachable!("{op:?} is encoded elsewhere"),
        };
        self.0.apply(function, &[a, b][..op.arity()])
    }

    fn on_numbers(&mut self, op: Op, ty: Type, a: TermId, b: TermId) -> TermId {
        let function = match op {
            Op::Add => F::Add,
            Op::Sub => F::Sub,
            Op::Mul => F::Mul,
            Op::Neg => F::Neg,
            Op::Gcd => F::Gcd,
            Op::Div if ty == Type::Real => F::RealDiv,
            // SMT-LIB's remainder is never negative. Mirroring the dividend gives the other sign.
            Op::Div | Op::Rem | Op::FloorMod => {
                let function = if op == Op::Div { F::IntDiv } else { F::IntMod };
                let negative = self.is_negative(ty, if op == Op::FloorMod { b } else { a });
                let direct = self.0.apply(function, &[a, b]);
                let opposite = self.0.apply(F::Neg, &[a]);
                let of_opposite = self.0.apply(function, &[opposite, b]);
                let mirrored = self.0.apply(F::Neg, &[of_opposite]);
                return self.0.ite(negative, mirrored, direct);
            }
            _ => unreachable!("{op:?} does not apply to {ty}"),
        };
        self.0.apply(function, &[a, b][..op.arity()])
    }

    fn is_negative(&mut self, ty: Type, a: TermId) -> TermId {
        let zero = self.number(&ty.zero(), ty);
        self.ordered(true, ty, &a, &zero)
    }
}

impl Theory for Exact {
    type Number = TermId;

    fn terms(&mut self) -> &mut Terms {
        &mut self.0
    }

    fn number(&mut self, value: &Value, ty: Type) -> TermId {
        match (value, ty.machine()) {
            (Value::Integer(n), Some(machine)) => self.bits(n, machine),
            (Value::Integer(n), None) => self.0.push(Term::Int(n.clone())),
            (Value::Real(r), _) => self.0.push(Term::Real(Box::new(r.clone()))),
            (Value::Float(x), _) => self.float(*x),
            (Value::Boolean(_) | Value::Record(_), _) => unreachable!("{value} is no number"),
        }
    }

    fn equal(&mut self, ty: Type, a: &TermId, b: &TermId) -> TermId {
        self.0.apply(if ty.float().is_some() { F::FpEqual } else { F::Equal }, &[*a, *b])
    }

    fn same(&mut self, _: Type, a: &TermId, b: &TermId) -> TermId {
        self.0.apply(F::Equal, &[*a, *b])
    }

    fn cast(&mut self, from: Type, to: Type, a: &TermId) -> (TermId, TermId) {
        self.convert(from, to, *a)
    }

    fn ordered(&mut self, strict: bool, ty: Type, a: &TermId, b: &TermId) -> TermId {
        let (less, at_most) = match ty.machine() {
            Some(machine) if machine.signed => (F::BvSlt, F::BvSle),
            Some(_) => (F::BvUlt, F::BvUle),
            None if ty.float().is_some() => (F::FpLess, F::FpAtMost),
            None => (F::Less, F::AtMost),
        };
        self.0.apply(if strict { less } else { at_most }, &[*a, *b])
    }

    fn wrapping(&mut self, op: Op, ty: Type, a: &TermId, b: &TermId) -> TermId {
        if let Some(format) = ty.float() {
            return self.on_floats(op, format, *a, *b);
        }
        match (op, ty.machine()) {
            (Op::Length, _) => {
                let modulus = self.0.push(Term::Int(text::length_modulus()));
                self.0.apply(F::IntMod, &[*a, modulus])
            }
            (Op::Abs, _) => {
                let negative = self.is_negative(ty, *a);
                let opposite = self.wrapping(Op::Neg, ty, a, a);
                self.0.ite(negative, opposite, *a)
            }
            (_, Some(machine)) => self.on_bits(op, machine, *a, *b),
            (_, None) => self.on_numbers(op, ty, *a, *b),
        }
    }

    fn checked(&mut self, op: Op, ty: Type, a: &TermId, b: &TermId) -> (TermId, TermId) {
        let result = self.wrapping(op, ty, a, b);
        let machine = ty.machine().expect("only machine integers overflow");
        if op == Op::Div {
            let (min, minus_one) =
                (self.bits(&machine.min(), machine), self.bits(&IBig::NEG_ONE, machine));
            let is_signed = TermId::of(machine.signed);
            let cause = [is_signed, self.equal(ty, a, &min), self.equal(ty, b, &minus_one)];
            return (result, self.0.and(cause));
        }
        // With this many more bits the operation is exact.
        let extra = if op == Op::Mul { machine.bits } else { 1 };
        let extend = if machine.signed { F::SignExtend(extra) } else { F::ZeroExtend(extra) };
        let [a, b, wrapped] = [*a, *b, result].map(|term| self.0.apply(extend, &[term]));
        let exact = self.on_bits(op, machine, a, b);
        let fits = self.equal(ty, &exact, &wrapped);
        (result, self.0.not(fits))
    }

    fn choose(&mut self, condition: TermId, a: &TermId, b: &TermId) -> TermId {
        self.0.ite(condition, *a, *b)
    }
}
