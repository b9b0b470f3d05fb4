//! Intervals of integers, over any type of end.
//!
//! The solver's ends are [`Bound`]s, which may be huge or infinite. The range analysis of programs has
//! `i128`s, which are cheaper.

use std::cmp::Ordering;

use dashu_int::IBig;

use crate::logic::concrete::Type;
use crate::logic::concrete::integer::floor_div;

pub(crate) trait End: Clone + Ord {
    /// The type of an interval's members.
    type Number;

    fn at(number: Self::Number) -> Self;

    fn compare(&self, number: &Self::Number) -> Ordering;
}

/// Both ends are included. It is empty when they cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval<E> {
    pub low: E,
    pub high: E,
}

impl<E: End> Interval<E> {
    pub fn between(low: E::Number, high: E::Number) -> Self {
        Self { low: E::at(low), high: E::at(high) }
    }

    pub fn point(number: E::Number) -> Self {
        let end = E::at(number);
        Self { low: end.clone(), high: end }
    }

    fn spanning(a: E, b: E) -> Self {
        if a <= b { Self { low: a, high: b } } else { Self { low: b, high: a } }
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn contains(&self, number: &E::Number) -> bool {
        self.low.compare(number).is_le() && self.high.compare(number).is_ge()
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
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

    /// The range of a function that is monotonic in each operand.
    pub fn corners(&self, other: &Self, apply: impl Fn(&E, &E) -> E) -> Self {
        let side = |end| Self::spanning(apply(end, &other.low), apply(end, &other.high));
        let (a, b) = (side(&self.low), side(&self.high));
        Self { low: a.low.min(b.low), high: a.high.max(b.high) }
    }
}

/// An integer of any size, or an infinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Bound {
    Below,
    At(IBig),
    Above,
}

impl End for Bound {
    type Number = IBig;

    fn at(number: IBig) -> Self {
        Self::At(number)
    }

    fn compare(&self, number: &IBig) -> Ordering {
        match self {
            Self::Below => Ordering::Less,
            Self::At(end) => end.cmp(number),
            Self::Above => Ordering::Greater,
        }
    }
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
        let sign = |bound: &Self| bound.compare(&IBig::ZERO);
        match (self, other, sign(self), sign(other)) {
            (Self::At(a), Self::At(b), ..) => Self::At(a * b),
            (.., Ordering::Equal, _) | (.., Ordering::Equal) => Self::At(IBig::ZERO),
            (.., a, b) if a == b => Self::Above,
            _ => Self::Below,
        }
    }
}

impl Interval<Bound> {
    pub const ALL: Self = Self { low: Bound::Below, high: Bound::Above };

    /// `None` is no bound.
    pub fn new(low: Option<IBig>, high: Option<IBig>) -> Self {
        Self {
            low: low.map_or(Bound::Below, Bound::At),
            high: high.map_or(Bound::Above, Bound::At),
        }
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

    pub fn plus(&self, other: &Self) -> Self {
        Self { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
    }

    pub fn shifted(&self, by: &IBig) -> Self {
        Self { low: self.low.map(|n| n + by), high: self.high.map(|n| n + by) }
    }

    pub fn scaled(&self, factor: &IBig) -> Self {
        let factor = Bound::At(factor.clone());
        Self::spanning(self.low.times(&factor), self.high.times(&factor))
    }

    pub fn times(&self, other: &Self) -> Self {
        self.corners(other, Bound::times)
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
