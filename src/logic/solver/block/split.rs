//! Splits a pair of blocks in two, so that the image of each part is tighter.

use super::{Bits, Block, Operator};
use crate::logic::concrete::Op;

impl Operator {
    /// Pairs that together have the same pairs of members. Not both blocks are points.
    pub fn split(self, a: &Block, b: &Block, may_wrap: bool) -> [Option<(Block, Block)>; 2] {
        // Where a product wraps all the way round, only its low bits can be known.
        let most = |block: &Block| block.magnitudes()[1];
        let is_scattered =
            may_wrap && self.op == Op::Mul && most(a).saturating_mul(most(b)) > 16 * self.modulus();
        let need = if is_scattered { Block::need_for_low_bits } else { Block::relative_width };
        let halves = if is_scattered { Block::split_on_lowest_bit } else { Block::split_range };
        match b.is_point() || !a.is_point() && need(a) > need(b) {
            true => halves(a).map(|half| Some((half?, *b))),
            false => halves(b).map(|half| Some((*a, half?))),
        }
    }
}

impl Block {
    /// A factor tells little until its lowest one is known, and then more with each bit.
    fn need_for_low_bits(&self) -> f64 {
        let (known, zeros) = (self.bits.known.trailing_ones(), self.bits.zeros().trailing_ones());
        -f64::from(known - zeros)
    }

    fn split_on_lowest_bit(&self) -> [Option<Self>; 2] {
        let bit = 1 << self.bits.known.trailing_ones();
        [0, bit].map(|value| self.with_bits(Bits::of(value, bit)))
    }

    fn relative_width(&self) -> f64 {
        (self.high - self.low) as f64 / self.magnitudes()[0] as f64
    }

    /// A wide range is cut by orders of magnitude.
    fn split_range(&self) -> [Option<Self>; 2] {
        let [least, most] = self.magnitudes();
        let middle = match most > 8 * least {
            true => 1 << least.ilog2().midpoint(most.ilog2()),
            false => (least + most) / 2,
        };
        [self.of_magnitude(least, middle), self.of_magnitude(middle + 1, most)]
    }
}
