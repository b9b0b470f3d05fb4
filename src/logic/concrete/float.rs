//! IEEE 754 numbers, numbered in their order so that ranges of them are ranges of integers.

use std::fmt;

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Format {
    Single,
    Double,
}

impl Format {
    pub fn bits(self) -> u8 {
        match self {
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    /// The bits of the significand, with the hidden one.
    pub fn precision(self) -> u8 {
        match self {
            Self::Single => 24,
            Self::Double => 53,
        }
    }

    pub(super) fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn infinite_rank(self) -> i64 {
        (self.sign_bit() - (1 << (self.precision() - 1))).cast_signed()
    }

    pub fn with_bits(self, bits: u64) -> Float {
        let magnitude = (bits & (self.sign_bit() - 1)).cast_signed();
        self.with_rank(match bits & self.sign_bit() {
            _ if magnitude > self.infinite_rank() => self.infinite_rank() + 1,
            0 => magnitude,
            _ => !magnitude,
        })
    }

    /// The rank must be that of some value.
    pub fn with_rank(self, rank: i64) -> Float {
        debug_assert!((!self.infinite_rank()..=self.infinite_rank() + 1).contains(&rank));
        Float { format: self, rank }
    }

    /// The nearest value, and the even one of two.
    pub fn round(self, x: f64) -> Float {
        self.with_bits(self.encode(x))
    }

    /// Leaves the rounding to the standard library, by way of more digits than can matter.
    pub fn round_exact(self, r: &RBig) -> Float {
        const PLACES: usize = 1100;
        let scaled = r * RBig::from(dashu_int::UBig::from(10u8).pow(PLACES));
        let sticky = u8::from(!scaled.is_int());
        let sign = if *r < RBig::ZERO { "-" } else { "" };
        let (_, digits) = scaled.trunc().into_parts();
        let text = format!("{sign}{digits}{sticky}e-{}", PLACES + 1);
        self.round(match self {
            Self::Single => text.parse::<f32>().expect("a numeral").into(),
            Self::Double => text.parse().expect("a numeral"),
        })
    }

    pub fn largest(self) -> Float {
        self.with_rank(self.infinite_rank() - 1)
    }

    pub fn least_normal(self) -> Float {
        self.with_rank(1 << (self.precision() - 1))
    }

    /// The ranks of -∞, the negative numbers, -0, 0, the positive numbers, ∞ and NaN. Within one
    /// such class, arithmetic is monotonic in each operand.
    pub fn classes(self) -> [(i64, i64); 7] {
        let (top, only) = (self.infinite_rank(), |rank| (rank, rank));
        [only(!top), (-top, -2), only(-1), only(0), (1, top - 1), only(top), only(top + 1)]
    }
}

/// Equality and order are by rank: -0 is below 0, and there is one NaN, above the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Float {
    format: Format,
    rank: i64,
}

impl Float {
    pub fn format(self) -> Format {
        self.format
    }

    pub fn rank(self) -> i64 {
        self.rank
    }

    pub fn bits(self) -> u64 {
        match self.rank {
            ..0 => (!self.rank).cast_unsigned() | self.format.sign_bit(),
            rank => rank.cast_unsigned(),
        }
    }

    /// Exact, for both formats.
    pub fn get(self) -> f64 {
        if self.rank > self.format.infinite_rank() {
            f64::NAN
        } else {
            self.format.decode(self.bits())
        }
    }

    /// Its magnitude as a whole number times a power of two, which is the step to the next float.
    /// `None` unless it is finite and not zero.
    pub fn significand_and_exponent(self) -> Option<(u64, i32)> {
        let (places, magnitude) = (self.format.precision() - 1, self.rank.max(!self.rank));
        let least = if self.format == Format::Single { -149 } else { -1074 };
        let binade = ((magnitude >> places) - 1).max(0);
        let is_ordinary = (1..self.format.infinite_rank()).contains(&magnitude);
        is_ordinary
            .then(|| ((magnitude - (binade << places)).cast_unsigned(), least + binade as i32))
    }

    /// `None` unless it is finite.
    pub fn exact(self) -> Option<RBig> {
        RBig::try_from(self.get()).ok()
    }
}

/// The shortest text that Java and Rust read back as the same value.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.get(), self.format) {
            (f64::INFINITY, _) => f.write_str("Infinity"),
            (f64::NEG_INFINITY, _) => f.write_str("-Infinity"),
            (x, Format::Single) => write!(f, "{:?}", x as f32),
            (x, Format::Double) => write!(f, "{x:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_follow_the_order_and_values_survive() {
        let mut rng = fastrand::Rng::with_seed(1);
        for format in [Format::Single, Format::Double] {
            for _ in 0..300 {
                let [a, b] =
                    [(); 2].map(|()| format.with_bits(rng.u64(..) >> (64 - format.bits())));
                assert_eq!(a.cmp(&b), a.get().total_cmp(&b.get()));
                assert_eq!((format.round(a.get()), format.with_bits(a.bits())), (a, a));
                let (significand, exponent) = a.significand_and_exponent().unwrap_or_default();
                let halves = [exponent / 2, exponent - exponent / 2].map(|half| 2f64.powi(half));
                assert!(
                    significand == 0 || significand as f64 * halves[0] * halves[1] == a.get().abs()
                );
                assert!(a.exact().is_none_or(|exact| format.round_exact(&exact) == a));
            }
        }
    }
}
