//! The primitive operators and what they compute.

use dashu_base::Abs;
use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::Serialize;

use super::integer::{gcd, magnitude, residue};
use super::{Machine, Overflow, Type, Value, text, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[rustfmt::skip]
pub(crate) enum Op {
    Add, Sub, Mul, Div, Rem, Neg,
    And, Or, Xor, Not, Shl, Shr, Ushr,
    Eq, Ne, Lt, Le, Gt, Ge,
    FloorMod, Abs, Length, Gcd,
    /// Identity, which tells the zeros apart and is true of two NaNs. Users cannot write it.
    Same,
}

impl Op {
    /// The operators that have a table, in the order in which tables are shown.
    #[rustfmt::skip]
    pub const TABULATED: [Self; 19] = [
        Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Rem, Self::Neg,
        Self::And, Self::Or, Self::Xor, Self::Not, Self::Shl, Self::Shr, Self::Ushr,
        Self::Eq, Self::Ne, Self::Lt, Self::Le, Self::Gt, Self::Ge,
    ];

    pub fn name(self) -> &'static str {
        let [name, _] = self.spellings();
        name
    }

    /// How the operator is written on operands of type `ty`.
    pub fn symbol(self, ty: Type) -> &'static str {
        let [_, symbol] = self.spellings();
        if (self, ty) == (Self::Not, Type::Boolean) { "!" } else { symbol }
    }

    fn spellings(self) -> [&'static str; 2] {
        match self {
            Self::Add => ["add", "+"],
            Self::Sub => ["sub", "-"],
            Self::Mul => ["mul", "*"],
            Self::Div => ["div", "/"],
            Self::Rem => ["rem", "%"],
            Self::Neg => ["neg", "-"],
            Self::And => ["and", "&"],
            Self::Or => ["or", "|"],
            Self::Xor => ["xor", "^"],
            Self::Not => ["not", "~"],
            Self::Shl => ["shl", "<<"],
            Self::Shr => ["shr", ">>"],
            Self::Ushr => ["ushr", ">>>"],
            Self::Eq => ["eq", "=="],
            Self::Ne => ["ne", "!="],
            Self::Lt => ["lt", "<"],
            Self::Le => ["le", "<="],
            Self::Gt => ["gt", ">"],
            Self::Ge => ["ge", ">="],
            Self::FloorMod => ["floorMod", "floorMod"],
            Self::Abs => ["abs", "abs"],
            Self::Length => ["length", "length"],
            Self::Gcd => ["gcd", "gcd"],
            Self::Same => ["same", "same"],
        }
    }

    /// The operator that the grammar spells so between two operands.
    pub fn infix(symbol: &str) -> Self {
        let is_spelt = |op: &Self| op.arity() == 2 && op.symbol(Type::INT) == symbol;
        Self::TABULATED.into_iter().find(is_spelt).expect("the grammar has no others")
    }

    pub fn arity(self) -> usize {
        if matches!(self, Self::Neg | Self::Not | Self::Abs | Self::Length) { 1 } else { 2 }
    }

    pub fn is_test(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge | Self::Same)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    /// Whether a zero on the right traps.
    pub fn traps_on(self, ty: Type) -> bool {
        self.divides() && ty.float().is_none()
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Rem | Self::FloorMod)
    }

    /// Whether its table on `ty` records which results need an overflow.
    pub fn tracks_overflow(self, ty: Type) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Neg)
            && ty.machine().is_some()
    }

    pub fn applies_to(self, ty: Type) -> bool {
        let on_bits = self.is_bitwise() || self == Self::Not;
        match ty {
            _ if self == Self::Length => ty == Type::Text,
            _ if self == Self::Gcd => matches!(ty, Type::Machine(_) | Type::Integral),
            Type::Object => false,
            Type::Text => matches!(self, Self::Eq | Self::Ne),
            Type::Float(_) => self == Self::Rem || self.applies_to(Type::Real),
            Type::Boolean => on_bits || matches!(self, Self::Eq | Self::Ne),
            Type::Machine(_) => true,
            Type::Integral => !on_bits && !self.is_shift(),
            Type::Real => {
                self.applies_to(Type::Integral) && !matches!(self, Self::Rem | Self::FloorMod)
            }
        }
    }

    pub fn result_type(self, operands: Type) -> Type {
        match self {
            Self::Length => Type::Integral,
            _ if self.is_test() => Type::Boolean,
            _ => operands,
        }
    }

    /// The result on operands of type `ty`, or `None` for a trap. A unary operator ignores `b`.
    pub fn apply(self, ty: Type, overflow: Overflow, a: &Value, b: &Value) -> Option<Value> {
        let outcome = |holds| Some(Value::Boolean(holds));
        match (self, a, b) {
            (Self::Same, ..) => outcome(a == b),
            (_, Value::Float(a), Value::Float(b)) if self.is_test() => {
                outcome(self.holds(&a.get(), &b.get()))
            }
            (_, Value::Float(a), Value::Float(b)) => {
                let bits = word::apply(self, Type::Float(a.format()), a.bits(), b.bits())?;
                Some(Value::Float(a.format().with_bits(bits)))
            }
            (Self::Length, Value::Integer(a), _) => Some(Value::Integer(text::length(a))),
            _ if self.is_test() => outcome(self.holds(a, b)),
            (_, &Value::Boolean(a), &Value::Boolean(b)) => outcome(self.on_booleans(a, b)),
            (_, Value::Real(a), Value::Real(b)) => self.on_reals(a, b).map(Value::Real),
            (_, Value::Integer(a), Value::Integer(b)) => match ty {
                Type::Machine(machine) if !machine.is_standard() || self == Self::Gcd => {
                    self.at_any_width(machine, a, b).map(Value::Integer)
                }
                Type::Machine(machine)
                    if overflow == Overflow::Wraps || !self.tracks_overflow(ty) =>
                {
                    let bits = word::apply(self, ty, word::low_bits(a), word::low_bits(b))?;
                    Some(Value::Integer(machine.decode(bits)))
                }
                _ => ty.integer(self.on_integers(a, b)?),
            },
            _ => unreachable!("the operands of {self:?} have one type"),
        }
    }

    /// The outcome of a comparison.
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
            _ => unreachable!("the operator is no comparison"),
        }
    }

    fn on_booleans(self, a: bool, b: bool) -> bool {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Not => !a,
            _ => unreachable!("{self:?} does not apply to booleans"),
        }
    }

    fn on_reals(self, a: &RBig, b: &RBig) -> Option<RBig> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div if b.is_zero() => return None,
            Self::Div => a / b,
            Self::Neg => -a,
            Self::Abs => a.clone().abs(),
            _ => unreachable!("{self:?} does not apply to reals"),
        })
    }

    /// By the definition: the exact result, wrapped. Only a domain computes so, and never traps on overflow.
    fn at_any_width(self, machine: Machine, a: &IBig, b: &IBig) -> Option<IBig> {
        let distance =
            || usize::try_from(residue(b, &machine.bits.into())).expect("it is below the width");
        Some(machine.wrap(&match self {
            Self::Shl => a << distance(),
            Self::Shr => a >> distance(),
            Self::Ushr => machine.unsigned().wrap(a) >> distance(),
            _ => self.on_integers(a, b)?,
        }))
    }

    /// On the mathematical integers.
    fn on_integers(self, a: &IBig, b: &IBig) -> Option<IBig> {
        Some(match self {
            _ if self.divides() && b.is_zero() => return None,
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::FloorMod if *b < IBig::ZERO => -residue(&-a, b),
            Self::FloorMod => residue(a, b),
            Self::Neg => -a,
            Self::Abs => magnitude(a),
            Self::Gcd => gcd(a, b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Not => !a,
            _ => unreachable!("{self:?} applies only to machine integers"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares every operator with Rust's own arithmetic on edge values and random ones.
    macro_rules! agrees_with_rust {
        ($($name:ident: $ty:ident / $unsigned:ident),*) => {$(
            #[test]
            #[allow(unused_comparisons, clippy::unnecessary_cast)]
            fn $name() {
                let ty = Type::named(stringify!($ty)).unwrap();
                let mut rng = fastrand::Rng::with_seed(1);
                let mut values = vec![$ty::MIN, $ty::MIN + 1, $ty::MAX, !0, 0, 1, 2, 7, 63, 64];
                values.extend((0..40).map(|_| rng.$ty(..)));
                for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                    let remainder = (b != 0).then(|| a.wrapping_rem(b));
                    let floored = remainder.map(|r| if r != 0 && (r ^ b) < 0 { r + b } else { r });
                    for (op, wrapped, exact) in [
                        (Op::Add, Some(a.wrapping_add(b)), Some(a.checked_add(b))),
                        (Op::Sub, Some(a.wrapping_sub(b)), Some(a.checked_sub(b))),
                        (Op::Mul, Some(a.wrapping_mul(b)), Some(a.checked_mul(b))),
                        (Op::Div, (b != 0).then(|| a.wrapping_div(b)), Some(a.checked_div(b))),
                        (Op::Neg, Some(a.wrapping_neg()), Some(a.checked_neg())),
                        (Op::Rem, remainder, None),
                        (Op::FloorMod, floored, None),
                        (Op::Abs, Some(if a < 0 { a.wrapping_neg() } else { a }), None),
                        (Op::And, Some(a & b), None),
                        (Op::Or, Some(a | b), None),
                        (Op::Xor, Some(a ^ b), None),
                        (Op::Not, Some(!a), None),
                        (Op::Shl, Some(a.wrapping_shl(b as u32)), None),
                        (Op::Shr, Some(a.wrapping_shr(b as u32)), None),
                        (Op::Ushr, Some((a as $unsigned).wrapping_shr(b as u32) as $ty), None),
                    ] {
                        let value = |n: $ty| Value::Integer(n.into());
                        let got = |overflow| op.apply(ty, overflow, &value(a), &value(b));
                        assert_eq!(got(Overflow::Wraps), wrapped.map(value), "{op:?} {a} {b}");
                        if let Some(exact) = exact {
                            assert_eq!(got(Overflow::Traps), exact.map(value), "{op:?} {a} {b}");
                        }
                    }
                }
            }
        )*};
    }

    agrees_with_rust!(
        on_i8: i8 / u8, on_i16: i16 / u16, on_i32: i32 / u32, on_i64: i64 / u64,
        on_u8: u8 / u8, on_u16: u16 / u16, on_u32: u32 / u32, on_u64: u64 / u64
    );
}
