//! Works backwards from a wanted result to members of two blocks. Only a guess: the caller evaluates it.

use fastrand::Rng;

use super::bits::low_mask;
use super::{Bits, Block, Operator};
use crate::logic::concrete::Op;

impl Operator {
    /// A member of `b` with which some member of `a` is likely to give `result`.
    pub fn guess_right(self, a: &Block, b: &Block, result: i128, rng: &mut Rng) -> i128 {
        let ([least, most], size) = (a.magnitudes(), result.abs());
        let mut laps = [result, result + self.modulus(), result - self.modulus()].into_iter();
        let word = result as u64;
        let likely = match self.op {
            Op::Add => laps.find_map(|exact| b.within(exact - a.high, exact - a.low)),
            Op::Sub => laps.find_map(|exact| b.within(a.low - exact, a.high - exact)),
            Op::And => b.with_bits(Bits::of(word, word | a.bits.ones)),
            Op::Or => b.with_bits(Bits::of(word, !word | a.bits.zeros())),
            Op::Xor => b.with_bits(Bits::of(word ^ a.bits.ones, a.bits.known)),
            Op::Mul if least > 0 && rng.bool() => b.of_magnitude(size / most, size / least),
            Op::Div if size > 0 => b.of_magnitude(least / (size + 1) + 1, most / size),
            Op::Rem => b.of_magnitude(size + 1, most),
            _ => None,
        };
        likely.unwrap_or(*b).draw(rng)
    }

    /// A member of `a` that is likely to give `result` with `right`, which is no zero divisor.
    pub fn guess_left(self, a: &Block, right: i128, result: i128, rng: &mut Rng) -> i128 {
        let (word, distance, width) = (result as u64, self.distance(right), self.width());
        let with_bits = |bits| Some(a.with_bits(bits)?.ends()[0]);
        let likely = match self.op {
            Op::Add => Some(self.wrap(result - right)),
            Op::Sub => Some(self.wrap(result + right)),
            Op::And => with_bits(Bits::of(word, right as u64)),
            Op::Or => with_bits(Bits::of(word, !right as u64)),
            Op::Xor => Some(result ^ right),
            Op::Shl => with_bits(Bits::of(word >> distance, low_mask(width - distance))),
            Op::Shr | Op::Ushr => {
                with_bits(Bits::of(word << distance, low_mask(width) & u64::MAX << distance))
            }
            Op::Mul if rng.bool() => result.checked_div(right),
            Op::Mul => Bits::of_quotient(word, right as u64, width).and_then(with_bits),
            Op::Div => {
                let least = result.abs().saturating_mul(right.abs()).min(self.modulus());
                a.of_magnitude(least, least + right.abs() - 1).map(|block| block.low)
            }
            Op::Rem => dividend(a, right.abs(), result, rng),
            _ => None,
        };
        likely.map_or_else(|| a.draw(rng), |n| a.nearest(n))
    }
}

/// `remainder` plus a multiple of `divisor`, near `a` and with its lowest known bits.
fn dividend(a: &Block, divisor: i128, remainder: i128, rng: &mut Rng) -> Option<i128> {
    let multiple = a.bits.ones.wrapping_sub(remainder as u64);
    let bits = Bits::of_quotient(multiple, divisor as u64, a.bits.known.trailing_ones())?;
    let [low, high] = [a.low, a.high].map(|end| (end - remainder) / divisor);
    Some(remainder + Block::new(low, high, bits)?.draw(rng) * divisor)
}
