//! Sparse vectors of integers, and linear inequalities. They are over shared variables in a rule,
//! and over places in a net.

use dashu_base::Gcd;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Budgeted, Stop};

/// No product is larger. So sums of as many as there is time for do not overflow.
const MAX_MAGNITUDE: i128 = 1 << 44;

/// A number that was computed by multiplying.
pub(crate) fn within_limit(number: i128) -> Budgeted<i64> {
    if number.abs() <= MAX_MAGNITUDE { Ok(number as i64) } else { Err(Stop::TooLarge) }
}

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { a.unsigned_abs().gcd(b.unsigned_abs()) as i64 }
}

/// Ascending indices, each with a factor other than zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Linear(SmallVec<[(u32, i64); 3]>);

impl FromIterator<(u32, i64)> for Linear {
    fn from_iter<I: IntoIterator<Item = (u32, i64)>>(terms: I) -> Self {
        let mut terms: SmallVec<_> = terms.into_iter().collect();
        terms.sort_unstable_by_key(|&(index, _)| index);
        terms.dedup_by(|(index, factor), (earlier, sum)| {
            *sum += if index == earlier { *factor } else { 0 };
            index == earlier
        });
        terms.retain(|(_, factor)| *factor != 0);
        Self(terms)
    }
}

impl Linear {
    pub fn of(index: u32) -> Self {
        Self::default().with(index, 1)
    }

    pub fn sum(indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().map(|index| (index, 1)).collect()
    }

    pub fn terms(&self) -> &[(u32, i64)] {
        &self.0
    }

    pub fn iter(&self) -> std::iter::Copied<std::slice::Iter<'_, (u32, i64)>> {
        self.0.iter().copied()
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> + Clone {
        self.iter().map(|(index, _)| index)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + if self.0.spilled() { 16 * (self.0.capacity() + 1) } else { 0 }
    }

    pub fn total(&self) -> i64 {
        self.iter().map(|(_, factor)| factor).sum()
    }

    pub fn is_positive(&self) -> bool {
        self.iter().all(|(_, factor)| factor > 0)
    }

    pub fn get(&self, index: u32) -> i64 {
        self.0.binary_search_by_key(&index, |&(known, _)| known).map_or(0, |at| self.0[at].1)
    }

    pub fn add(&mut self, index: u32, factor: i64) {
        match self.0.binary_search_by_key(&index, |&(known, _)| known) {
            Ok(at) if self.0[at].1 == -factor => _ = self.0.remove(at),
            Ok(at) => self.0[at].1 += factor,
            Err(at) if factor != 0 => self.0.insert(at, (index, factor)),
            Err(_) => {}
        }
    }

    pub fn with(mut self, index: u32, factor: i64) -> Self {
        self.add(index, factor);
        self
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(u32, i64) -> bool) {
        self.0.retain(|&mut (index, factor)| is_kept(index, factor));
    }

    /// Combines the two factors of each index that either has.
    pub fn zip(&self, other: &Self, mut combine: impl FnMut(i64, i64) -> i64) -> Self {
        let (left, right, mut terms) = (self.terms(), other.terms(), SmallVec::new());
        let (mut i, mut j, end) = (0, 0, (u32::MAX, 0));
        terms.reserve(left.len().max(right.len()));
        while i < left.len() || j < right.len() {
            let (&(a, left_factor), &(b, right_factor)) =
                (left.get(i).unwrap_or(&end), right.get(j).unwrap_or(&end));
            let factor = combine(
                if a <= b { left_factor } else { 0 },
                if b <= a { right_factor } else { 0 },
            );
            if factor != 0 {
                terms.push((a.min(b), factor));
            }
            (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
        }
        Self(terms)
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    /// The difference, where that is positive.
    pub fn excess_over(&self, other: &Self) -> Self {
        self.zip(other, |a, b| (a - b).max(0))
    }

    pub fn negated(&self) -> Self {
        self.divided(-1)
    }

    pub fn divided(&self, divisor: i64) -> Self {
        Self(self.iter().map(|(index, factor)| (index, factor / divisor)).collect())
    }

    /// `scale * self + other_scale * other`
    pub fn combined(&self, scale: i64, other: &Self, other_scale: i64) -> Budgeted<Self> {
        let (wide, mut failure) = (i128::from, None);
        let sum = self.zip(other, |a, b| {
            let factor = within_limit(wide(a) * wide(scale) + wide(b) * wide(other_scale));
            failure = failure.or(factor.err());
            factor.unwrap_or(0)
        });
        failure.map_or(Ok(sum), Err)
    }

    pub fn scaled(&self, scale: i64) -> Budgeted<Self> {
        self.combined(scale, &Self::default(), 0)
    }

    /// The greatest common divisor of its factors and another number.
    pub fn divisor(&self, other: i64) -> i64 {
        let common = |so_far, (_, factor)| Some(gcd(so_far, factor)).filter(|&common| common > 1);
        self.iter().try_fold(other.abs(), common).unwrap_or(1).max(1)
    }

    pub fn at(&self, value: impl Fn(u32) -> i64) -> i128 {
        self.iter().map(|(index, factor)| i128::from(factor) * i128::from(value(index))).sum()
    }

    pub fn dot(&self, other: &Self) -> i128 {
        let (short, long) = if self.len() < other.len() { (self, other) } else { (other, self) };
        short.at(|index| long.get(index))
    }

    /// For vectors without negative factors.
    pub fn is_within(&self, other: &Self) -> bool {
        self.iter().all(|(index, factor)| factor <= other.get(index))
    }

    pub fn at_least(self, least: i64) -> Bound {
        Bound { sum: self, least }
    }

    pub fn at_most(&self, most: i64) -> Bound {
        self.negated().at_least(-most)
    }
}

/// `sum >= least`
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Bound {
    pub sum: Linear,
    pub least: i64,
}

impl Bound {
    pub fn holds(&self, value: impl Fn(u32) -> i64) -> bool {
        self.sum.at(value) >= self.least.into()
    }

    pub fn negated(&self) -> Self {
        self.sum.at_most(self.least - 1)
    }

    /// The same for integers, without a common divisor.
    pub fn reduced(self) -> Self {
        match self.sum.divisor(0) {
            1 => self,
            divisor => self.sum.divided(divisor).at_least(-(-self.least).div_euclid(divisor)),
        }
    }

    /// Whether it holds, if that is the same for all natural numbers.
    pub fn truth(&self) -> Option<bool> {
        match self.least <= 0 {
            true => self.sum.is_positive().then_some(true),
            false => self.sum.iter().all(|(_, factor)| factor < 0).then_some(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_bounds_agree_with_dense_vectors() {
        let vectors = || (0..125).map(|n| [n % 5 - 2, n / 5 % 5 - 2, n / 25 - 2]);
        let sparse = |dense: [i64; 3]| Linear::from_iter((0..).zip(dense));
        for (x, y) in vectors().flat_map(|x| vectors().map(move |y| (x, y))) {
            let (a, b) = (sparse(x), sparse(y));
            assert_eq!(a.combined(2, &b, -1), Ok(sparse([0, 1, 2].map(|at| 2 * x[at] - y[at]))));
            assert_eq!(a.plus(&b), a.iter().chain(b.iter()).collect());
            for bound in (-3..3).map(|least| a.clone().at_least(least)) {
                let value = |index: u32| y[index as usize].abs();
                assert_ne!(bound.holds(value), bound.negated().holds(value));
                assert!(bound.truth().is_none_or(|truth| truth == bound.holds(value)));
                assert_eq!(bound.holds(value), bound.reduced().holds(value));
            }
        }
    }
}
