//! The ranges of BIR's commands. The arithmetic is the standard library's `Interval`, as proved.

use std::cmp::Ordering;

use super::bounds::Bounds;
use crate::logic::interval::{self, End};
use crate::program::bir::{Binary, Builtin, Code, Command, Kind, Op, Scalar, Test};

/// What might be empty is given as an `Option`.
pub(crate) type Interval = interval::Interval<i128>;

impl End for i128 {
    type Number = Self;

    fn at(number: Self) -> Self {
        number
    }

    fn compare(&self, number: &Self) -> Ordering {
        self.cmp(number)
    }
}

impl Interval {
    pub fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    pub fn of_kind(kind: Kind) -> Self {
        Self::of_scalar(kind.scalar())
    }

    pub fn of_scalar(scalar: Scalar) -> Self {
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

    /// Whether none of its values wraps round in a kind.
    pub fn fits(self, kind: Kind) -> bool {
        self.is_within(&Self::of_kind(kind))
    }

    fn bounds(self) -> Bounds {
        Bounds::new(self.low, self.high).unwrap_or(Bounds::BOTTOM)
    }

    fn of_bounds(bounds: Bounds) -> Option<Self> {
        (!bounds.is_bottom()).then(|| Self { low: bounds.lo(), high: bounds.hi() })
    }

    /// Its values that pass a test against some value of another.
    pub fn passing(self, test: Test, other: Self) -> Option<Self> {
        let (a, b) = (self.bounds(), other.bounds());
        let (passing, _) = match test {
            Test::Eq | Test::Ne => a.narrow_eq(b, test == Test::Eq),
            Test::Lt | Test::Ge => a.narrow_lt(b, test == Test::Lt),
            Test::Le | Test::Gt => a.narrow_le(b, test == Test::Le),
        };
        Self::of_bounds(passing)
    }

    /// The results of an operator on two ranges, before any wraps round.
    pub fn binary(self, op: Binary, other: Self, kind: Kind) -> Option<Self> {
        let (a, b) = (self.bounds(), other.bounds());
        let distance = Bounds::of(other.low & if kind == Kind::Long { 63 } else { 31 });
        Self::of_bounds(match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::Div => a / b,
            Binary::Rem => a % b,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl if other.size() == 1 => a << distance,
            Binary::Shr if other.size() == 1 => a >> distance,
            Binary::Ushr if other.size() == 1 && self.low >= 0 => a >> distance,
            Binary::CompareLow | Binary::CompareHigh => {
                return Some(self.corners(&other, |a, b| (a - b).signum()));
            }
            _ => return None,
        })
    }

    /// The results of a command that computes an integer from integers, before any wraps round.
    /// `range` gives an operand's by its position.
    pub fn result(
        code: &Code,
        command: &Command,
        range: impl Fn(usize) -> Option<Self>,
    ) -> Option<Self> {
        let kind = code.kind(command.to?);
        let operand =
            |at: usize| code.kind(*command.operands.get(at)?).is_integer().then(|| range(at))?;
        match command.op {
            _ if !kind.is_integer() => None,
            Op::Copy | Op::Convert(Scalar::Int | Scalar::Long) => operand(0),
            Op::Convert(scalar) => {
                let whole = Interval::of_scalar(scalar);
                operand(0).filter(|range| range.is_within(&whole)).or(Some(whole))
            }
            Op::Binary(op) => operand(0)?.binary(op, operand(1)?, kind),
            Op::Builtin(Builtin::Neg) => Interval::point(0).binary(Binary::Sub, operand(0)?, kind),
            Op::Builtin(Builtin::Choose) => {
                Self { low: operand(0)?.low, high: operand(1)?.high }.non_empty()
            }
            Op::Builtin(Builtin::Length) => Some(Self::between(0, i32::MAX.into())),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small() -> impl Iterator<Item = Interval> {
        (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval { low, high }))
    }

    fn pairs(a: Interval, b: Interval) -> impl Iterator<Item = (i32, i32)> {
        (a.low..=a.high).flat_map(move |x| (b.low..=b.high).map(move |y| (x as i32, y as i32)))
    }

    #[test]
    fn a_result_that_fits_has_every_concrete_one() {
        use Binary::*;
        let concrete = |op, x: i32, y: i32| match op {
            Add => Some(x + y),
            Sub => Some(x - y),
            Mul => Some(x * y),
            Div => x.checked_div(y),
            Rem => x.checked_rem(y),
            And => Some(x & y),
            Or => Some(x | y),
            Xor => Some(x ^ y),
            Shl => Some(x.wrapping_shl(y as u32)),
            Shr => Some(x.wrapping_shr(y as u32)),
            Ushr => Some((x as u32).wrapping_shr(y as u32) as i32),
            CompareLow | CompareHigh => Some(x.cmp(&y) as i32),
        };
        for op in [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr, CompareLow] {
            for (a, b) in small().flat_map(|a| small().map(move |b| (a, b))) {
                let range = a.binary(op, b, Kind::Int).filter(|range| range.fits(Kind::Int));
                let Some(range) = range else { continue };
                let mut results = pairs(a, b).filter_map(|(x, y)| concrete(op, x, y));
                assert!(results.all(|result| range.contains(&result.into())), "{a:?} {op:?} {b:?}");
            }
        }
    }

    #[test]
    fn a_test_narrows_to_the_hull_of_what_passes() {
        for test in [Test::Eq, Test::Ne, Test::Lt, Test::Le, Test::Gt, Test::Ge] {
            for (a, b) in small().flat_map(|a| small().map(move |b| (a, b))) {
                let passing = pairs(a, b).filter(|&(x, y)| test.passes(x.into(), y.into()));
                let hull =
                    passing.map(|(x, _)| Interval::point(x.into())).reduce(|a, b| a.hull(&b));
                assert_eq!(a.passing(test, b), hull, "{a:?} {test:?} {b:?}");
            }
        }
    }
}
