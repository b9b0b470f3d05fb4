//! Blocks: the integers in a range that have some known bits. Ranges, signs, masks and alignments
//! are each a few blocks.
//!
//! Everything here computes in machine words, and so is far quicker than the other methods. `image`
//! bounds an operator's results, `split` makes those bounds tighter, and `carries` decides sums bit
//! by bit. Proofs trust those three. `preimage` only guesses operands.

mod bits;
mod carries;
mod image;
mod preimage;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use bits::Bits;
pub(crate) use image::Operator;

use super::{Interval, Progression};
use crate::logic::concrete::{NodeId, Nodes, Op, Value};
use bits::low_mask;

/// Never empty. Its ends are members, and `bits` has the leading bits that they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    low: i128,
    high: i128,
    bits: Bits,
}

impl Block {
    /// `None` if it would be empty.
    pub fn new(low: i128, high: i128, bits: Bits) -> Option<Self> {
        let (low, high) = (bits.at_least(low), bits.at_most(high));
        let leading = Bits::of(low as u64, !low_mask(i128::BITS - (low ^ high).leading_zeros()));
        (low <= high).then_some(Self { low, high, bits: bits.meet(leading)? })
    }

    pub fn point(n: i128) -> Self {
        Self { low: n, high: n, bits: Bits::of(n as u64, u64::MAX) }
    }

    /// The same machine integers as `members`, if its step is a power of two.
    pub fn of_progression(members: &Progression) -> Option<Self> {
        let end = |end: Option<&_>| i128::try_from(end?).ok();
        let (low, high) = (end(members.range().low())?, end(members.range().high())?);
        let step = u64::try_from(members.step()).ok().filter(|step| step.is_power_of_two())?;
        Self::new(low, high, Bits::of(low as u64, step - 1))
    }

    /// A progression that holds the members of a block of machine integers.
    pub fn hull(&self) -> Progression {
        let range = Interval::between(self.low.into(), self.high.into());
        let step = 1_i128 << self.bits.known.trailing_ones();
        Progression::new(&range, step.into(), &self.low.into()).expect("it holds the ends")
    }

    /// Whether it has every member of its [`Self::hull`].
    pub fn is_progression(&self) -> bool {
        Self::of_progression(&self.hull()) == Some(*self)
    }

    pub fn low(&self) -> i128 {
        self.low
    }

    pub fn high(&self) -> i128 {
        self.high
    }

    pub fn bits(&self) -> Bits {
        self.bits
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// The end that is nearer to zero, and the other one.
    pub fn ends(&self) -> [i128; 2] {
        if self.high < 0 { [self.high, self.low] } else { [self.low, self.high] }
    }

    /// The least magnitude and the greatest, in a block of one sign.
    fn magnitudes(&self) -> [i128; 2] {
        self.ends().map(i128::abs)
    }

    pub fn contains(&self, n: i128) -> bool {
        self.low <= n && n <= self.high && self.bits.imposed_on(n) == n
    }

    pub fn within(&self, low: i128, high: i128) -> Option<Self> {
        Self::new(self.low.max(low), self.high.min(high), self.bits)
    }

    /// The members whose magnitude is from `least` to `most`, in a block of one sign.
    fn of_magnitude(&self, least: i128, most: i128) -> Option<Self> {
        if self.high < 0 { self.within(-most, -least) } else { self.within(least, most) }
    }

    pub fn with_bits(&self, bits: Bits) -> Option<Self> {
        Self::new(self.low, self.high, self.bits.meet(bits)?)
    }

    pub fn meet(&self, other: &Self) -> Option<Self> {
        Self::new(self.low.max(other.low), self.high.min(other.high), self.bits.meet(other.bits)?)
    }

    /// `n` if it is a member, and else a member that resembles it.
    pub fn nearest(&self, n: i128) -> i128 {
        self.bits.imposed_on(n).clamp(self.low, self.high)
    }

    /// A member of a block of machine integers, at a distance from one end whose length in bits is
    /// uniform.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> i128 {
        let (span, dice) = ((self.high - self.low) as u64, rng.u32(..));
        let length = u64::BITS - span.leading_zeros();
        let shortening = if dice & 6 == 0 { 0 } else { ((dice >> 16) * length) >> 16 };
        let distance = i128::from(rng.u64(..) & low_mask(length - shortening));
        self.nearest(if dice & 1 == 0 { self.low + distance } else { self.high - distance })
    }

    /// A node that tells whether a machine integer has the known bits.
    pub fn test_bits(&self, nodes: &mut Nodes, value: NodeId) -> NodeId {
        let machine = nodes.type_of(value).machine().expect("only machine integers have bits");
        let word = |bits: u64| Value::Integer(machine.wrap(&bits.into()));
        let masked = nodes.apply_to_constant(Op::And, value, word(self.bits.known));
        nodes.apply_to_constant(Op::Eq, masked, word(self.bits.ones))
    }
}
