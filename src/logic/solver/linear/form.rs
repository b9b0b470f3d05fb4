//! Linear combinations of integer unknowns, each with a range that its value is known to lie in.

use dashu_int::IBig;
use smallvec::SmallVec;

use crate::logic::concrete::integer::gcd;
use crate::logic::solver::{Interval, Progression};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::logic::solver) struct Form {
    /// Unknowns in order, with coefficients that are not zero.
    pub(super) terms: SmallVec<[(usize, IBig); 2]>,
    pub(super) constant: IBig,
    pub(super) range: Interval,
}

impl Form {
    pub(super) fn constant(n: impl Into<IBig>) -> Self {
        let constant = n.into();
        Self { terms: SmallVec::new(), range: Interval::point(constant.clone()), constant }
    }

    pub(super) fn unknown(index: usize, range: Interval) -> Self {
        Self { terms: [(index, IBig::ONE)].into_iter().collect(), constant: IBig::ZERO, range }
    }

    pub(super) fn as_constant(&self) -> Option<&IBig> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The value is congruent to the constant modulo this, which is 0 for a constant.
    pub(super) fn stride(&self) -> IBig {
        self.terms.iter().fold(IBig::ZERO, |stride, (_, coefficient)| gcd(&stride, coefficient))
    }

    /// The values that it can take, by its range and its stride.
    pub(super) fn values(&self) -> Progression {
        Progression::new(&self.range, self.stride().max(IBig::ONE), &self.constant)
            .expect("a form's range holds its value")
    }

    /// The same form, given that its value lies in `range`.
    pub(super) fn known_within(mut self, range: &Interval) -> Self {
        self.range = self.range.intersection(range);
        self.range = self.values().range().clone();
        self.range.as_point().cloned().map_or(self, Self::constant)
    }

    pub(super) fn shifted(&self, by: &IBig) -> Self {
        let (constant, range) = (&self.constant + by, self.range.shifted(by));
        Self { terms: self.terms.clone(), constant, range }
    }

    pub(super) fn scaled(&self, factor: &IBig) -> Self {
        if factor.is_zero() {
            return Self::constant(0);
        }
        let terms = self.terms.iter().map(|(unknown, c)| (*unknown, c * factor)).collect();
        Self { terms, constant: &self.constant * factor, range: self.range.scaled(factor) }
    }

    pub(super) fn negated(&self) -> Self {
        self.scaled(&IBig::NEG_ONE)
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        for (unknown, coefficient) in &other.terms {
            match terms.binary_search_by_key(unknown, |&(known, _)| known) {
                Ok(at) => {
                    let (_, sum) = &mut terms[at];
                    *sum += coefficient;
                }
                Err(at) => terms.insert(at, (*unknown, coefficient.clone())),
            }
        }
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        let constant = &self.constant + &other.constant;
        if terms.is_empty() {
            return Self::constant(constant);
        }
        Self { terms, constant, range: self.range.plus(&other.range) }
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// For a form that is no constant, `(stride, core)` with `self = stride * core + constant`.
    pub(super) fn factored(&self) -> (IBig, Self) {
        let stride = self.stride();
        let terms = self.terms.iter().map(|(unknown, c)| (*unknown, c / &stride)).collect();
        let range = self.range.indices(&stride, &self.constant);
        (stride, Self { terms, constant: IBig::ZERO, range })
    }
}
