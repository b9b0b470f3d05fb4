//! Intervals of integers, wide enough to hold the exact result of any one operation.

use crate::program::bir::{Binary, Builtin, Code, Command, Kind, Op, Operand, Scalar, Test};

/// With both its ends. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(low: i128, high: i128) -> Option<Self> {
        (low <= high).then_some(Self { low, high })
    }

    pub fn point(value: impl Into<i128>) -> Self {
        let low = value.into();
        Self { low, high: low }
    }

    pub fn of_kind(kind: Kind) -> Self {
        Self::of_scalar(kind.scalar())
    }

    fn of_scalar(scalar: Scalar) -> Self {
        let (low, bits) = match scalar {
            Scalar::Char => (0, 16),
            Scalar::Byte => (i8::MIN.into(), 8),
            Scalar::Short => (i16::MIN.into(), 16),
            Scalar::Int => (i32::MIN.into(), 32),
            _ => (i64::MIN.into(), 64),
        };
        Self { low, high: low + (1 << bits) - 1 }
    }

    pub fn size(self) -> i128 {
        self.high - self.low + 1
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn includes(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// Its values that pass a test against some value of another.
    pub fn passing(self, test: Test, other: Self) -> Option<Self> {
        let Self { low, high } = self;
        match test {
            Test::Eq => self.meet(other),
            Test::Ne if other.size() > 1 => Some(self),
            Test::Ne => {
                Self::new(low + i128::from(low == other.low), high - i128::from(high == other.low))
            }
            Test::Lt => Self::new(low, high.min(other.high - 1)),
            Test::Le => Self::new(low, high.min(other.high)),
            Test::Gt => Self::new(low.max(other.low + 1), high),
            Test::Ge => Self::new(low.max(other.low), high),
        }
    }

    /// Of a function that is monotonic in each operand.
    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let ends = |end: i128| {
            Self::point(apply(end, other.low)).hull(Self::point(apply(end, other.high)))
        };
        ends(self.low).hull(ends(self.high))
    }

    fn binary(self, op: Binary, other: Self, kind: Kind) -> Option<Self> {
        let largest = |range: Self| range.low.abs().max(range.high.abs());
        let are_points = self.size() == 1 && other.size() == 1;
        let distance = Self::point(other.low & if kind == Kind::Long { 63 } else { 31 });
        Some(match op {
            Binary::Add => self.corners(other, |a, b| a + b),
            Binary::Sub => self.corners(other, |a, b| a - b),
            Binary::Mul => self.corners(other, |a, b| a * b),
            Binary::Div if !other.contains(0) => self.corners(other, |a, b| a / b),
            Binary::Div => Self { low: -largest(self), high: largest(self) },
            Binary::Rem if are_points => Self::point(self.low.checked_rem(other.low)?),
            Binary::Rem => {
                let most = (largest(other) - 1).max(0);
                Self { low: self.low.clamp(-most, 0), high: self.high.clamp(0, most) }
            }
            Binary::And if are_points => Self::point(self.low & other.low),
            Binary::Or if are_points => Self::point(self.low | other.low),
            Binary::Xor if are_points => Self::point(self.low ^ other.low),
            Binary::And => {
                let positive = [self, other].into_iter().filter(|range| range.low >= 0);
                Self { low: 0, high: positive.map(|range| range.high).min()? }
            }
            Binary::Shl if other.size() == 1 => self.corners(distance, |a, b| a << b),
            Binary::Shr if other.size() == 1 => self.corners(distance, |a, b| a >> b),
            Binary::Ushr if other.size() == 1 && self.low >= 0 => {
                self.corners(distance, |a, b| a >> b)
            }
            Binary::CompareLow | Binary::CompareHigh => {
                self.corners(other, |a, b| (a - b).signum())
            }
            _ => return None,
        })
    }
}

impl Interval {
    /// The results of a command that computes an integer from integers, before any wraps round.
    /// `range` gives an operand's by its position.
    pub fn result(
        code: &Code,
        command: &Command,
        range: impl Fn(usize) -> Option<Self>,
    ) -> Option<Self> {
        let kind = code.kind(command.to?);
        let operand = |at: usize| {
            command
                .operands
                .get(at)
                .filter(|operand| code.kind(**operand).is_integer())
                .and_then(|_| range(at))
        };
        match command.op {
            _ if !kind.is_integer() => None,
            Op::Copy | Op::Convert(Scalar::Int | Scalar::Long) => operand(0),
            Op::Convert(scalar) => {
                let whole = Interval::of_scalar(scalar);
                operand(0).filter(|&range| whole.includes(range)).or(Some(whole))
            }
            Op::Binary(op) => operand(0)?.binary(op, operand(1)?, kind),
            Op::Builtin(Builtin::Neg) => Interval::point(0).binary(Binary::Sub, operand(0)?, kind),
            Op::Builtin(Builtin::Choose) => Interval::new(operand(0)?.low, operand(1)?.high),
            Op::Builtin(Builtin::Length) => Interval::new(0, i32::MAX.into()),
            _ => None,
        }
    }
}

pub(super) fn exact(
    code: &Code,
    command: &Command,
    range: impl Fn(Operand) -> Interval,
) -> Option<Interval> {
    Interval::result(code, command, |at| Some(range(command.operands[at])))
}
