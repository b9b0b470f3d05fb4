//! Arithmetic progressions of integers.

use dashu_base::BitTest;
use dashu_int::IBig;

use super::Interval;
use crate::logic::concrete::integer::{gcd, magnitude, residue, solve_congruence};

/// The integers in a range that are congruent to `offset` modulo `step`. Never empty, and the
/// range's ends are members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Progression {
    range: Interval,
    step: IBig,
    offset: IBig,
}

impl Progression {
    /// `None` if it would be empty. The step is positive.
    pub fn new(range: &Interval, step: IBig, offset: &IBig) -> Option<Self> {
        let indices = range.indices(&step, offset);
        if indices.is_empty() {
            return None;
        }
        let range = indices.scaled(&step).shifted(offset);
        let step = if range.as_point().is_some() { IBig::ONE } else { step };
        Some(Self { range, offset: residue(offset, &step), step })
    }

    pub fn whole(range: Interval) -> Self {
        debug_assert!(!range.is_empty());
        Self { range, step: IBig::ONE, offset: IBig::ZERO }
    }

    pub fn range(&self) -> &Interval {
        &self.range
    }

    pub fn step(&self) -> &IBig {
        &self.step
    }

    pub fn offset(&self) -> &IBig {
        &self.offset
    }

    pub fn indices(&self) -> Interval {
        self.range.indices(&self.step, &self.offset)
    }

    pub fn contains(&self, n: &IBig) -> bool {
        self.range.contains(n) && residue(n, &self.step) == self.offset
    }

    pub fn within(&self, range: &Interval) -> Option<Self> {
        Self::new(&self.range.intersection(range), self.step.clone(), &self.offset)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let range = self.range.intersection(&other.range);
        if range.is_empty() {
            return None;
        }
        let gap = &other.offset - &self.offset;
        let (index, period) = solve_congruence(&self.step, &gap, &other.step)?;
        Self::new(&range, &self.step * period, &(&self.step * index + &self.offset))
    }

    /// The least progression that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        let gap = self.nearest_zero() - other.nearest_zero();
        let strides = [self, other].into_iter().filter(|p| p.range.as_point().is_none());
        let step = strides.fold(magnitude(&gap), |step, p| gcd(&step, &p.step)).max(IBig::ONE);
        Self::new(&self.range.hull(&other.range), step, &self.nearest_zero())
            .expect("it holds the members of both")
    }

    pub fn by_sign(&self) -> impl Iterator<Item = Self> {
        Interval::signs().into_iter().filter_map(|sign| self.within(&sign))
    }

    /// The parts up to `last`, and after it.
    pub fn cut_after(&self, last: &IBig) -> impl DoubleEndedIterator<Item = Self> {
        let parts = [Interval::at_most(last.clone()), Interval::at_least(last + IBig::ONE)];
        parts.into_iter().filter_map(|part| self.within(&part))
    }

    /// The least member that is not negative, or else the greatest.
    pub fn nearest_zero(&self) -> IBig {
        match (self.range.low(), self.range.high()) {
            (Some(low), _) if *low > IBig::ZERO => low.clone(),
            (_, Some(high)) if *high < IBig::ZERO => high.clone(),
            _ => self.offset.clone(),
        }
    }

    /// The simplest member and its neighbours, then each end and its neighbour; all distinct.
    pub fn corners(&self) -> Vec<IBig> {
        let first = self.nearest_zero();
        let mut candidates = vec![first.clone(), &first + &self.step, &first - &self.step];
        candidates.extend(self.range.high().into_iter().flat_map(|n| [n.clone(), n - &self.step]));
        candidates.extend(self.range.low().into_iter().flat_map(|n| [n.clone(), n + &self.step]));
        let mut corners = Vec::new();
        for n in candidates {
            if self.range.contains(&n) && !corners.contains(&n) {
                corners.push(n);
            }
        }
        corners
    }

    /// A member, at a distance from one end whose length in bits is uniform.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> IBig {
        let count = self.indices().count();
        let most_bits = count.as_ref().map_or(48, |count| count.bit_len().min(64) as u32);
        let bits = if rng.u8(..4) == 0 { most_bits } else { rng.u32(1..=most_bits) };
        let steps = IBig::from(rng.u64(..) >> (64 - bits));
        let distance = count.map_or(steps.clone(), |count| steps % count) * &self.step;
        match (self.range.low(), self.range.high(), rng.bool()) {
            (Some(low), None, _) | (Some(low), _, true) => low + distance,
            (_, Some(high), _) => high - distance,
            (None, None, true) => &self.offset + distance,
            (None, None, false) => &self.offset - distance,
        }
    }
}
