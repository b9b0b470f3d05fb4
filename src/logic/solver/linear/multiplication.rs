//! A product of unknowns as a fresh unknown, within McCormick's envelope (Mathematical Programming, 1976).

use dashu_int::IBig;
use smallvec::SmallVec;

use super::{Form, Linear};
use crate::logic::solver::Interval;

/// A factor with at most this many values is multiplied exactly, case by case.
const FEW_VALUES: u8 = 8;

impl Linear {
    /// Multiplies out, so that only the product of the two cores is unknown and residues survive.
    pub(super) fn product(&mut self, a: &Form, b: &Form) -> Form {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => return b.scaled(factor),
            (_, Some(factor)) => return a.scaled(factor),
            _ => {}
        }
        let ((a_stride, x), (b_stride, y)) = (a.factored(), b.factored());
        let expanded = self
            .unknown_product(&x, &y)
            .scaled(&(&a_stride * &b_stride))
            .plus(&x.scaled(&(a_stride * &b.constant)))
            .plus(&y.scaled(&(b_stride * &a.constant)))
            .shifted(&(&a.constant * &b.constant));
        let mut range = a.range.times(&b.range);
        if a == b {
            range = range.intersection(&Interval::at_least(IBig::ZERO));
        }
        self.constrained(expanded, &range)
    }

    fn unknown_product(&mut self, x: &Form, y: &Form) -> Form {
        let product = self.unknown(x.range.times(&y.range));
        for (few, other) in [(x, y), (y, x)] {
            let count = few.range.count().and_then(|count| u8::try_from(count).ok());
            if let (Some(low), Some(count @ ..=FEW_VALUES)) = (few.range.low(), count) {
                for value in (0..count).map(|i| low + i) {
                    let fact = self.equal(&product, &other.scaled(&value));
                    let case = self.equal(few, &Form::constant(value));
                    self.require_if(case, [fact]);
                }
                return product;
            }
        }
        // McCormick's envelope: the sign of (x - p) * (y - q) is known for ends p and q.
        for (p, p_is_low) in ends(&x.range) {
            for (q, q_is_low) in ends(&y.range) {
                let plane = x.scaled(q).plus(&y.scaled(p)).shifted(&-(p * q));
                let fact = match p_is_low == q_is_low {
                    true => self.at_most(&plane, &product),
                    false => self.at_most(&product, &plane),
                };
                self.require(fact);
            }
        }
        product
    }
}

/// The finite ends, each with whether it is the low one.
fn ends(range: &Interval) -> SmallVec<[(&IBig, bool); 2]> {
    let ends = [(range.low(), true), (range.high(), false)];
    ends.into_iter().filter_map(|(end, is_low)| Some((end?, is_low))).collect()
}
