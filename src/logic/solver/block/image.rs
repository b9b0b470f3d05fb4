//! Bounds the results of an operator on two blocks.

use smallvec::SmallVec;

use super::bits::low_mask;
use super::{Bits, Block};
use crate::logic::concrete::{Machine, Op, Type, word};

/// Products are cut off about here, so that an `i128` holds them. It is many laps past any type.
const FAR: i128 = 1 << 100;
/// Remainders are bounded for each quotient, if there are no more than this.
const FEW_QUOTIENTS: i128 = 16;

/// A binary operator that gives a number, on a standard machine type.
///
/// The block of each operand is all negative, all positive, or zero. That of a distance is one value.
#[derive(Clone, Copy)]
pub(crate) struct Operator {
    pub op: Op,
    pub machine: Machine,
}

impl Operator {
    pub(super) fn width(self) -> u32 {
        self.machine.bits.into()
    }

    pub(super) fn modulus(self) -> i128 {
        1 << self.width()
    }

    pub(super) fn distance(self, right: i128) -> u32 {
        right as u32 & (self.width() - 1)
    }

    pub(super) fn wrap(self, n: i128) -> i128 {
        let number = self.machine.extend(n as u64);
        if self.machine.signed { number.into() } else { number.cast_unsigned().into() }
    }

    /// The least and the greatest value of the type.
    fn limits(self) -> (i128, i128) {
        let min = if self.machine.signed { -self.modulus() / 2 } else { 0 };
        (min, min + self.modulus() - 1)
    }

    /// `None` for a trap.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        let bits = word::apply(self.op, Type::Machine(self.machine), a as u64, b as u64)?;
        Some(self.wrap(bits.into()))
    }

    /// Whether `result`, which these operands give, is not the exact one.
    pub fn overflows(self, a: i128, b: i128, result: i128) -> bool {
        match self.op {
            Op::Add => a + b != result,
            Op::Sub => a - b != result,
            Op::Mul => a.saturating_mul(b) != result,
            Op::Div => a < 0 && b < 0 && result < 0,
            _ => false,
        }
    }

    /// Blocks that hold every result.
    pub fn image(self, a: &Block, b: &Block) -> SmallVec<[Block; 2]> {
        if self.op == Op::Rem {
            return self.remainders(a, b);
        }
        let Some(exact) = self.unwrapped(a, b) else { return SmallVec::new() };
        let ((min, max), bits) = (self.limits(), exact.bits.only(low_mask(self.width())));
        let (low, span) = (self.wrap(exact.low), exact.high - exact.low);
        if span >= self.modulus() {
            return Block::new(min, max, bits).into_iter().collect();
        }
        let next_lap = Block::new(min, low + span - self.modulus(), bits);
        Block::new(low, max.min(low + span), bits).into_iter().chain(next_lap).collect()
    }

    fn remainders(self, a: &Block, b: &Block) -> SmallVec<[Block; 2]> {
        if b.contains(0) {
            return SmallVec::new();
        }
        let ([least, most], [least_divisor, most_divisor]) = (a.magnitudes(), b.magnitudes());
        let (first, last) = (least / most_divisor, most / least_divisor);
        // The divisor exceeds the remainder, and is taken away at least `quotient` times.
        let bounded = |remainders: Block, quotient: i128| {
            let size = (most_divisor - 1).min((most - quotient) / (quotient + 1));
            if a.high < 0 { remainders.within(-size, 0) } else { remainders.within(0, size) }
        };
        let sign = if (a.high < 0) == (b.high < 0) { 1 } else { -1 };
        let with_quotient = |quotient: i128| {
            let taken =
                Self { op: Op::Mul, ..self }.unwrapped(b, &Block::point(sign * quotient))?;
            bounded(Self { op: Op::Sub, ..self }.unwrapped(a, &taken)?, quotient)
        };
        if last - first < FEW_QUOTIENTS {
            return (first..=last).filter_map(with_quotient).collect();
        }
        // Taking away multiples of the divisor keeps the bits below its lowest one.
        let kept = Block::new(-most, most, a.bits.only(low_mask(b.bits.zeros().trailing_ones())));
        let others = kept.and_then(|remainders| bounded(remainders, first + 1));
        others.into_iter().chain(with_quotient(first)).collect()
    }

    /// False proves that no result is in `results`, which is a part of the image.
    pub fn may_give(self, a: &Block, b: &Block, results: &Block) -> bool {
        let ([_, most], [divisor, _]) = (a.magnitudes(), b.magnitudes());
        // In `a = quotient * b + remainder`, `b` exceeds the remainder.
        let fits = |quotient: i128, remainder: i128| {
            quotient.saturating_mul(divisor.max(remainder + 1)) <= most - remainder
        };
        let [least, _] = results.magnitudes();
        match self.op {
            // The quotient is zero, or has the zeros of the product that the divisor cannot supply.
            Op::Rem => {
                let zeros = a.bits.minus(results.bits).zeros().trailing_ones();
                let quotient = 1 << zeros.saturating_sub(b.bits.ones.trailing_zeros());
                fits(quotient, least) || a.meet(results).is_some()
            }
            // The remainder is zero, or at least as large as its zeros make it.
            Op::Div => {
                let product = results.bits.times(b.bits).only(low_mask(self.width()));
                a.bits.meet(product).is_some()
                    || fits(least, 1 << a.bits.minus(product).zeros().trailing_ones())
            }
            // One known factor fixes the other's low bits.
            Op::Mul if a.is_point() || b.is_point() => {
                let (factor, other) = if a.is_point() { (a.low, b) } else { (b.low, a) };
                let count = results.bits.known.trailing_ones().min(self.width());
                let bits = Bits::of_quotient(results.bits.ones, factor as u64, count);
                bits.is_some_and(|bits| other.with_bits(bits).is_some())
            }
            _ => true,
        }
    }

    /// A block that holds every result that needs no overflow, if the operator can have one.
    pub fn plain_image(self, a: &Block, b: &Block) -> Option<Block> {
        let (min, max) = self.limits();
        self.unwrapped(a, b)?.within(min, max)
    }

    /// Holds each exact result that fits the type, and for each other one a number that wraps to
    /// the same value. `None` if all trap.
    fn unwrapped(self, a: &Block, b: &Block) -> Option<Block> {
        let corners = |apply: fn(i128, i128) -> i128, b: &Block| {
            let all = [a.low, a.high].map(|x| [apply(x, b.low), apply(x, b.high)]);
            let ends = all.as_flattened().iter();
            ends.fold((FAR, i128::MIN), |(low, high), &n| (low.min(n), high.max(n.min(2 * FAR))))
        };
        let ((min, max), distance) = (self.limits(), self.distance(b.low));
        let (a_negative, b_negative) = (a.high < 0, b.high < 0);
        let ((low, high), bits) = match self.op {
            Op::Div if b.contains(0) => return None,
            Op::Add => ((a.low + b.low, a.high + b.high), a.bits.plus(b.bits)),
            Op::Sub => ((a.low - b.high, a.high - b.low), a.bits.minus(b.bits)),
            Op::Mul => (corners(i128::saturating_mul, b), a.bits.times(b.bits)),
            Op::Div => (corners(|x, y| x / y, b), Bits::default()),
            // Clearing bits makes a number smaller, and setting them larger, if the sign is kept.
            Op::And => {
                let of_a = if !a_negative || b_negative { a.high } else { max };
                let of_b = if !b_negative || a_negative { b.high } else { max };
                ((min, of_a.min(of_b)), a.bits.and(b.bits))
            }
            Op::Or => {
                let of_a = if a_negative || !b_negative { a.low } else { min };
                let of_b = if b_negative || !a_negative { b.low } else { min };
                ((of_a.max(of_b), max), a.bits.or(b.bits))
            }
            Op::Xor => ((min, max), a.bits.xor(b.bits)),
            Op::Shl => {
                let bits = Bits::of(a.bits.ones << distance, !(!a.bits.known << distance));
                (corners(i128::saturating_mul, &Block::point(1 << distance)), bits)
            }
            Op::Shr | Op::Ushr => {
                let lift = if self.op == Op::Ushr && a_negative { self.modulus() } else { 0 };
                let Bits { known, ones } = a.bits.only(low_mask(self.width()));
                let ends = ((a.low + lift) >> distance, (a.high + lift) >> distance);
                (ends, Bits::of(ones >> distance, known >> distance))
            }
            _ => unreachable!("{:?} has no image of one block", self.op),
        };
        Block::new(low, high, bits)
    }
}
