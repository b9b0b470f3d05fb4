//! Known bits: what some integers share in their low 64 bits, in two's complement.

/// `ones` lies within `known`. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bits {
    pub known: u64,
    pub ones: u64,
}

/// A mask of the lowest `count` bits, or of all if there are fewer.
pub(super) fn low_mask(count: u32) -> u64 {
    1_u64.checked_shl(count).map_or(u64::MAX, |bit| bit - 1)
}

impl Bits {
    /// The bits that `value` has in the places of `known`.
    pub fn of(value: u64, known: u64) -> Self {
        Self { known, ones: value & known }
    }

    pub(super) fn zeros(self) -> u64 {
        self.known & !self.ones
    }

    /// Forgets the bits outside `mask`.
    pub(super) fn only(self, mask: u64) -> Self {
        Self::of(self.ones, self.known & mask)
    }

    /// `None` if they disagree on a bit.
    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let agree = (self.ones ^ other.ones) & self.known & other.known == 0;
        agree.then_some(Self { known: self.known | other.known, ones: self.ones | other.ones })
    }

    /// `n`, with the known bits set to their values.
    pub(super) fn imposed_on(self, n: i128) -> i128 {
        n & !i128::from(self.known) | i128::from(self.ones)
    }

    /// The least integer from `n` on that has these bits.
    pub(super) fn at_least(self, n: i128) -> i128 {
        let Some(highest_wrong) = ((n as u64 ^ self.ones) & self.known).checked_ilog2() else {
            return n;
        };
        let below = low_mask(highest_wrong + 1);
        // A one that should be a zero is cleared by a carry into the next unknown bit.
        let is_too_large = n >> highest_wrong & 1 == 1;
        let raised = if is_too_large { (n | i128::from(self.known | below)) + 1 } else { n };
        self.imposed_on(raised & !i128::from(below))
    }

    pub(super) fn at_most(self, n: i128) -> i128 {
        !self.complement().at_least(!n)
    }

    pub(super) fn complement(self) -> Self {
        Self::of(!self.ones, self.known)
    }

    pub(super) fn and(self, other: Self) -> Self {
        let ones = self.ones & other.ones;
        Self { known: ones | self.zeros() | other.zeros(), ones }
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.complement().and(other.complement()).complement()
    }

    pub(super) fn xor(self, other: Self) -> Self {
        Self::of(self.ones ^ other.ones, self.known & other.known)
    }

    /// A carry is known where the least and the greatest operands agree on it.
    pub(super) fn plus(self, other: Self) -> Self {
        let least = self.ones.wrapping_add(other.ones);
        let greatest = (!self.zeros()).wrapping_add(!other.zeros());
        Self::of(least, self.known & other.known & !(least ^ greatest))
    }

    pub(super) fn minus(self, other: Self) -> Self {
        self.complement().plus(other).complement()
    }

    /// With `a = p + 2^i x` and `b = q + 2^j y`, the product is `pq + 2^i xq + 2^j yp + 2^(i+j) xy`.
    pub(super) fn times(self, other: Self) -> Self {
        let (i, j) = (self.known.trailing_ones(), other.known.trailing_ones());
        let count = (i + other.zeros().trailing_ones()).min(j + self.zeros().trailing_ones());
        Self::of(self.ones.wrapping_mul(other.ones), low_mask(count))
    }

    /// The bits of each `x` for which `factor * x` and `product` have the same lowest `count` bits.
    pub(super) fn of_quotient(product: u64, factor: u64, count: u32) -> Option<Self> {
        let zeros = factor.trailing_zeros().min(count);
        if product.trailing_zeros() < zeros {
            return None;
        }
        let [odd, product] = [factor, product].map(|n| n.checked_shr(zeros).unwrap_or(0));
        // Newton's method doubles the number of right bits, and starts with three.
        let improve = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x)));
        let inverse = (0..5).fold(odd, improve);
        Some(Self::of(product.wrapping_mul(inverse), low_mask(count - zeros)))
    }
}
