//! Products, quotients and wrap-around as linear facts.

use dashu_int::IBig;
use smallvec::SmallVec;

use super::{Form, Linear};
use crate::logic::concrete::integer::{floor_div, residue};
use crate::logic::concrete::{Machine, Type};
use crate::logic::solver::Interval;
use crate::logic::solver::encode::Theory;

/// A factor with at most this many values is multiplied exactly, case by case.
const FEW_VALUES: u8 = 8;

impl Linear {
    pub(super) fn wrapped(&mut self, a: &Form, machine: Machine) -> Form {
        if a.range.is_within(&Interval::of_type(Type::Machine(machine))) {
            return a.clone();
        }
        let min = machine.min();
        self.floor_division(&a.shifted(&-&min), &machine.modulus()).1.shifted(&min)
    }

    /// The quotient, rounded down, and the remainder, for a positive constant divisor.
    pub(super) fn floor_division(&mut self, a: &Form, divisor: &IBig) -> (Form, Form) {
        let quotients = a.range.floor_divided(divisor);
        if let Some(only) = quotients.as_point() {
            return (Form::constant(only.clone()), a.shifted(&-(only * divisor)));
        }
        // With a = divisor * whole + rest, only `rest` matters to the remainder. Its smaller
        // coefficients keep what is known of a's residue, and spare the solver a search for it.
        let whole = self.part(a, floor_div(&a.constant, divisor), |c| c / divisor);
        let rest = self.part(a, residue(&a.constant, divisor), |c| c % divisor);
        let carry = self.unknown(rest.range.floor_divided(divisor));
        let remainders = Interval::between(IBig::ZERO, divisor - IBig::ONE);
        let remainder = self.constrained(rest.minus(&carry.scaled(divisor)), &remainders);
        (self.constrained(whole.plus(&carry), &quotients), remainder)
    }

    /// `a` with another constant, and each coefficient changed.
    fn part(&self, a: &Form, constant: IBig, change: impl Fn(&IBig) -> IBig) -> Form {
        a.terms.iter().fold(Form::constant(constant), |sum, (index, coefficient)| {
            let unknown = Form::unknown(*index, self.unknowns[*index].clone());
            sum.plus(&unknown.scaled(&change(coefficient)))
        })
    }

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

    pub(super) fn magnitude(&mut self, a: &Form) -> Form {
        let negative = self.is_negative(a);
        let chosen = self.choose(negative, &a.negated(), a);
        self.constrained(chosen, &Interval::at_least(IBig::ZERO))
    }

    /// Java's `/` and `%`. A zero divisor acts as 1.
    pub(super) fn truncated_division(&mut self, a: &Form, b: &Form) -> (Form, Form) {
        let (dividend, divisor) = (self.magnitude(a), self.magnitude(b));
        let by_zero = self.equal(&divisor, &Form::constant(0));
        let divisor = self.choose(by_zero, &Form::constant(1), &divisor);
        let divisor = self.constrained(divisor, &Interval::at_least(IBig::ONE));
        let (quotient, remainder) = match divisor.as_constant() {
            Some(divisor) => self.floor_division(&dividend, divisor),
            None => self.natural_division(&dividend, &divisor),
        };
        let (a_negative, b_negative) = (self.is_negative(a), self.is_negative(b));
        let same_sign = self.terms.iff(a_negative, b_negative);
        (
            self.choose(same_sign, &quotient, &quotient.negated()),
            self.choose(a_negative, &remainder.negated(), &remainder),
        )
    }

    /// For `a >= 0` and `d >= 1`, as their ranges show.
    fn natural_division(&mut self, a: &Form, d: &Form) -> (Form, Form) {
        let least = a.range.low().zip(d.range.high()).map_or(IBig::ZERO, |(a, d)| a / d);
        let most = a.range.high().zip(d.range.low()).map(|(a, d)| a / d);
        let quotient = self.unknown(Interval::new(Some(least), most));
        let remainder = a.minus(&self.product(&quotient, d));

        let below_divisor = self.less(&remainder, d);
        self.require(below_divisor);
        let (too_small, large_enough) = (self.less(a, d), self.at_most(d, a));
        let none_taken = [self.equal(&quotient, &Form::constant(0)), self.equal(&remainder, a)];
        self.require_if(too_small, none_taken);
        let some_taken =
            [self.at_most(&Form::constant(1), &quotient), self.at_most(&remainder, &a.minus(d))];
        self.require_if(large_enough, some_taken);

        let highs = [a.range.high().cloned(), d.range.high().map(|d| d - IBig::ONE)];
        let remainders = Interval::new(Some(IBig::ZERO), highs.into_iter().flatten().min());
        (quotient, self.constrained(remainder, &remainders))
    }

    pub(super) fn floor_mod(&mut self, a: &Form, b: &Form) -> Form {
        if let Some(divisor) = b.as_constant().filter(|&divisor| *divisor > IBig::ZERO) {
            return self.floor_division(a, divisor).1;
        }
        let (_, remainder) = self.truncated_division(a, b);
        let zero = Form::constant(0);
        let (above, below) = (self.less(&zero, &remainder), self.less(&remainder, &zero));
        let b_negative = self.is_negative(b);
        let wrong_sign = self.terms.ite(b_negative, above, below);
        self.choose(wrong_sign, &remainder.plus(b), &remainder)
    }
}

/// The finite ends, each with whether it is the low one.
fn ends(range: &Interval) -> SmallVec<[(&IBig, bool); 2]> {
    let ends = [(range.low(), true), (range.high(), false)];
    ends.into_iter().filter_map(|(end, is_low)| Some((end?, is_low))).collect()
}
