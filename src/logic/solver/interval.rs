//! Intervals of integers, which may be unbounded.

use std::cmp::Ordering;

use dashu_int::IBig;

use crate::logic::concrete::Type;
use crate::logic::concrete::integer::floor_div;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Bound {
    Below,
    At(IBig),
    Above,
}

impl Bound {
    fn finite(&self) -> Option<&IBig> {
        match self {
            Self::At(n) => Some(n),
            _ => None,
        }
    }

    fn map(&self, change: impl FnOnce(&IBig) -> IBig) -> Self {
        self.finite().map_or_else(|| self.clone(), |n| Self::At(change(n)))
    }

    /// Both must be lower bounds, or both upper ones.
    fn plus(&self, other: &Self) -> Self {
        other.finite().map_or_else(|| other.clone(), |b| self.map(|a| a + b))
    }

    fn times(&self, other: &Self) -> Self {
        let sign = |bound: &Self| bound.cmp(&Self::At(IBig::ZERO));
        match (self, other, sign(self), sign(other)) {
            (Self::At(a), Self::At(b), ..) => Self::At(a * b),
            (.., Ordering::Equal, _) | (.., Ordering::Equal) => Self::At(IBig::ZERO),
            (.., a, b) if a == b => Self::Above,
            _ => Self::Below,
        }
    }
}

/// Both ends are included. It is empty when they cross.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    low: Bound,
    high: Bound,
}

impl Interval {
    pub const ALL: Self = Self { low: Bound::Below, high: Bound::Above };

    /// `None` is no bound.
    pub fn new(low: Option<IBig>, high: Option<IBig>) -> Self {
        Self {
            low: low.map_or(Bound::Below, Bound::At),
            high: high.map_or(Bound::Above, Bound::At),
        }
    }

    pub fn between(low: IBig, high: IBig) -> Self {
        Self::new(Some(low), Some(high))
    }

    pub fn point(n: IBig) -> Self {
        Self::between(n.clone(), n)
    }

    pub fn at_least(low: IBig) -> Self {
        Self::new(Some(low), None)
    }

    pub fn at_most(high: IBig) -> Self {
        Self::new(None, Some(high))
    }

    pub fn of_type(ty: Type) -> Self {
        match ty {
            Type::Machine(machine) => Self::between(machine.min(), machine.max()),
            Type::Text => Self::at_least(IBig::ZERO),
            _ => Self::ALL,
        }
    }

    /// The negative integers, zero, and the positive ones.
    pub fn signs() -> [Self; 3] {
        [Self::at_most(IBig::NEG_ONE), Self::point(IBig::ZERO), Self::at_least(IBig::ONE)]
    }

    pub fn low(&self) -> Option<&IBig> {
        self.low.finite()
    }

    pub fn high(&self) -> Option<&IBig> {
        self.high.finite()
    }

    pub fn as_point(&self) -> Option<&IBig> {
        self.low().filter(|_| self.low == self.high)
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn contains(&self, n: &IBig) -> bool {
        self.low().is_none_or(|low| low <= n) && self.high().is_none_or(|high| n <= high)
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn is_never_negative(&self) -> bool {
        self.low >= Bound::At(IBig::ZERO)
    }

    pub fn is_negative(&self) -> bool {
        self.high < Bound::At(IBig::ZERO)
    }

    /// Whether every member is at most every member of `other`.
    pub fn is_at_most(&self, other: &Self) -> bool {
        self.high <= other.low
    }

    /// Whether every member is less than every member of `other`.
    pub fn is_below(&self, other: &Self) -> bool {
        self.high < other.low
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).max(&other.low).clone(),
            high: (&self.high).min(&other.high).clone(),
        }
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).min(&other.low).clone(),
            high: (&self.high).max(&other.high).clone(),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
    }

    pub fn shifted(&self, by: &IBig) -> Self {
        Self { low: self.low.map(|n| n + by), high: self.high.map(|n| n + by) }
    }

    pub fn scaled(&self, factor: &IBig) -> Self {
        let factor = Bound::At(factor.clone());
        let (a, b) = (self.low.times(&factor), self.high.times(&factor));
        if a <= b { Self { low: a, high: b } } else { Self { low: b, high: a } }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut corners = [
            self.low.times(&other.low),
            self.low.times(&other.high),
            self.high.times(&other.low),
            self.high.times(&other.high),
        ];
        corners.sort_unstable();
        let [low, _, _, high] = corners;
        Self { low, high }
    }

    /// The quotients by a positive divisor, each rounded down.
    pub fn floor_divided(&self, divisor: &IBig) -> Self {
        let divide = |n: &IBig| floor_div(n, divisor);
        Self { low: self.low.map(divide), high: self.high.map(divide) }
    }

    /// Every `k` for which `step * k + offset` is a member. The step is positive.
    pub fn indices(&self, step: &IBig, offset: &IBig) -> Self {
        Self {
            low: self.low.map(|n| -floor_div(&(offset - n), step)),
            high: self.high.map(|n| floor_div(&(n - offset), step)),
        }
    }

    /// How many members there are, if finitely many. The interval is not empty.
    pub fn count(&self) -> Option<IBig> {
        Some(self.high()? - self.low()? + IBig::ONE)
    }
}
