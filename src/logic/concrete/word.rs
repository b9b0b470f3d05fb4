//! Java's arithmetic, on the bits of machine numbers. The evaluator and the checker both use it.
//!
//! A number is held in the low bits of a `u64`, and a result has zeros above those. All is inlined,
//! so that a caller whose type is a constant gets the processor's own instructions.

use dashu_int::IBig;

use super::{Format, Machine, Op, Type};

impl Machine {
    #[inline(always)]
    fn truncate(self, number: i64) -> u64 {
        number.cast_unsigned() & u64::MAX >> (64 - self.bits)
    }

    /// The number in a word, modulo 2^64.
    #[inline(always)]
    pub fn extend(self, word: u64) -> i64 {
        let spare = 64 - self.bits;
        match self.signed {
            true => word.cast_signed() << spare >> spare,
            false => (word << spare >> spare).cast_signed(),
        }
    }

    pub(super) fn decode(self, word: u64) -> IBig {
        let number = self.extend(word);
        if self.signed { number.into() } else { number.cast_unsigned().into() }
    }
}

impl Format {
    /// Exact, for both formats.
    #[inline(always)]
    pub fn decode(self, word: u64) -> f64 {
        match self {
            Self::Single => f32::from_bits(word as u32).into(),
            Self::Double => f64::from_bits(word),
        }
    }

    /// Rounds to the nearest value. Processors differ in which NaN they give, so one stands for
    /// all.
    #[inline(always)]
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Self::Single => if number.is_nan() { f32::NAN } else { number as f32 }.to_bits().into(),
            Self::Double => if number.is_nan() { f64::NAN } else { number }.to_bits(),
        }
    }
}

/// An integer modulo 2^64.
pub(super) fn low_bits(number: &IBig) -> u64 {
    let masked = |_| u64::try_from(number & IBig::from(u64::MAX)).expect("the mask has 64 bits");
    i128::try_from(number).map_or_else(masked, |small| small as u64)
}

/// `None` if an integer is divided by zero. A unary operator ignores `right`.
#[inline(always)]
pub(crate) fn apply(op: Op, ty: Type, left: u64, right: u64) -> Option<u64> {
    match ty {
        Type::Machine(machine) => on_integers(op, machine, left, right),
        Type::Float(format) => Some(on_floats(op, format, left, right)),
        _ => unreachable!("only machine numbers fit a word"),
    }
}

#[inline(always)]
fn on_integers(op: Op, machine: Machine, left: u64, right: u64) -> Option<u64> {
    let (a, b) = (machine.extend(left), machine.extend(right));
    let (unsigned_a, unsigned_b) = (machine.truncate(a), machine.truncate(b));
    let distance = right as u32 & u32::from(machine.bits - 1);
    Some(machine.truncate(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Div | Op::Rem | Op::FloorMod if b == 0 => return None,
        Op::Div if machine.signed => a.wrapping_div(b),
        Op::Div => (unsigned_a / unsigned_b).cast_signed(),
        Op::Rem if machine.signed => a.wrapping_rem(b),
        Op::FloorMod if machine.signed => match a.wrapping_rem(b) {
            remainder if remainder != 0 && remainder ^ b < 0 => remainder + b,
            remainder => remainder,
        },
        Op::Rem | Op::FloorMod => (unsigned_a % unsigned_b).cast_signed(),
        Op::Neg => a.wrapping_neg(),
        Op::Abs if machine.signed => a.wrapping_abs(),
        Op::Abs => a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Shl => a << distance,
        Op::Shr if machine.signed => a >> distance,
        Op::Shr | Op::Ushr => (unsigned_a >> distance).cast_signed(),
        _ => unreachable!("a test gives no number"),
    }))
}

/// A `double` has over twice the digits of a `float`, so rounding twice is the same as once.
#[inline(always)]
fn on_floats(op: Op, format: Format, left: u64, right: u64) -> u64 {
    let (a, b) = (format.decode(left), format.decode(right));
    format.encode(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Rem => a % b,
        Op::Abs => a.abs(),
        Op::Neg => return left ^ format.sign_bit(),
        _ => unreachable!("the operator does not apply to floats"),
    })
}

/// Java's cast between machine numbers.
#[inline(always)]
pub(crate) fn convert(from: Type, to: Type, word: u64) -> u64 {
    match (from, to) {
        (Type::Machine(from), Type::Machine(to)) => to.truncate(from.extend(word)),
        (Type::Float(from), Type::Float(to)) => to.encode(from.decode(word)),
        // A way through `f64` would round twice.
        (Type::Machine(from), Type::Float(to)) => match (from.extend(word), from.signed, to) {
            (number, true, Format::Single) => (number as f32).to_bits().into(),
            (number, true, Format::Double) => (number as f64).to_bits(),
            (number, false, Format::Single) => (number.cast_unsigned() as f32).to_bits().into(),
            (number, false, Format::Double) => (number.cast_unsigned() as f64).to_bits(),
        },
        (Type::Float(from), Type::Machine(narrow)) => {
            let number = from.decode(word);
            narrow.truncate(match to.saturating() {
                Type::INT => (number as i32).into(),
                Type::LONG => number as i64,
                Type::Machine(Machine { bits: 32, .. }) => (number as u32).into(),
                _ => (number as u64).cast_signed(),
            })
        }
        _ => unreachable!("only machine numbers fit a word"),
    }
}
