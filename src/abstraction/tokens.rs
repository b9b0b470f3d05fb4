//! Tokens, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::{Deserialize, Serialize};

pub(crate) const MAX_TOKENS: usize = 256;

/// A token's position in its domain.
pub(crate) type Token = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TokenSet([u64; MAX_TOKENS / 64]);

impl TokenSet {
    pub const EMPTY: Self = Self([0; _]);

    pub fn of(token: Token) -> Self {
        let mut set = Self::EMPTY;
        set.insert(token);
        set
    }

    /// Every token of a domain that has `count`.
    pub fn all(count: usize) -> Self {
        Self(std::array::from_fn(|word| match count.saturating_sub(64 * word) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        }))
    }

    pub fn insert(&mut self, token: Token) {
        self.0[token / 64] |= 1 << (token % 64);
    }

    pub fn remove(&mut self, token: Token) {
        self.0[token / 64] &= !(1 << (token % 64));
    }

    pub fn contains(self, token: Token) -> bool {
        self.0[token / 64] >> (token % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_subset(self, of: Self) -> bool {
        (self - of).is_empty()
    }

    pub fn meets(&self, other: &Self) -> bool {
        let ([a, b, c, d], [w, x, y, z]) = (&self.0, &other.0);
        a & w | b & x | c & y | d & z != 0
    }

    pub fn first(self) -> Option<Token> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Token> + Clone {
        std::iter::from_fn(move || self.first().inspect(|&token| self.remove(token)))
    }

    /// One bit for each token, the first token lowest.
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    fn combine(self, other: Self, bits: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| bits(self.0[word], other.0[word])))
    }
}

impl BitOr for TokenSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for TokenSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for TokenSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for TokenSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Token> for TokenSet {
    fn from_iter<I: IntoIterator<Item = Token>>(tokens: I) -> Self {
        let mut set = Self::EMPTY;
        tokens.into_iter().for_each(|token| set.insert(token));
        set
    }
}
