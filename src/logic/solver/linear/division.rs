//! Quotients, remainders and wrap-around as linear facts. This is how a cell of integer `/` or `%` is proved.

use dashu_int::IBig;

use super::{Form, Linear};
use crate::logic::concrete::integer::{floor_div, residue};
use crate::logic::concrete::{Machine, Type};
use crate::logic::solver::Interval;
use crate::logic::solver::encode::Theory;

pub(super) struct Division {
    pub quotient: Form,
    pub remainder: Form,
}

impl Linear {
    pub(super) fn wrapped(&mut self, a: &Form, machine: Machine) -> Form {
        if a.range.is_within(&Interval::of_type(Type::Machine(machine))) {
            return a.clone();
        }
        let min = machine.min();
        self.floor_division(&a.shifted(&-&min), &machine.modulus()).remainder.shifted(&min)
    }

    /// Division that rounds down, by a positive constant divisor.
    pub(super) fn floor_division(&mut self, a: &Form, divisor: &IBig) -> Division {
        let quotients = a.range.floor_divided(divisor);
        if let Some(only) = quotients.as_point() {
            let remainder = a.shifted(&-(only * divisor));
            return Division { quotient: Form::constant(only.clone()), remainder };
        }
        // With a = divisor * whole + rest, only `rest` matters to the remainder. Its smaller
        // coefficients keep what is known of a's residue, and spare the solver a search for it.
        let whole = self.part(a, floor_div(&a.constant, divisor), |c| c / divisor);
        let rest = self.part(a, residue(&a.constant, divisor), |c| c % divisor);
        let carry = self.unknown(rest.range.floor_divided(divisor));
        let remainders = Interval::between(IBig::ZERO, divisor - IBig::ONE);
        let remainder = self.constrained(rest.minus(&carry.scaled(divisor)), &remainders);
        Division { quotient: self.constrained(whole.plus(&carry), &quotients), remainder }
    }

    /// `a` with another constant, and each coefficient changed.
    fn part(&self, a: &Form, constant: IBig, change: impl Fn(&IBig) -> IBig) -> Form {
        a.terms.iter().fold(Form::constant(constant), |sum, (index, coefficient)| {
            let unknown = Form::unknown(*index, self.unknowns[*index].clone());
            sum.plus(&unknown.scaled(&change(coefficient)))
        })
    }

    pub(super) fn magnitude(&mut self, a: &Form) -> Form {
        let negative = self.is_negative(a);
        let chosen = self.choose(negative, &a.negated(), a);
        self.constrained(chosen, &Interval::at_least(IBig::ZERO))
    }

    /// Java's `/` and `%`. A zero divisor acts as 1.
    pub(super) fn truncated_division(&mut self, a: &Form, b: &Form) -> Division {
        let (dividend, divisor) = (self.magnitude(a), self.magnitude(b));
        let by_zero = self.equal(&divisor, &Form::constant(0));
        let divisor = self.choose(by_zero, &Form::constant(1), &divisor);
        let divisor = self.constrained(divisor, &Interval::at_least(IBig::ONE));
        let Division { quotient, remainder } = match divisor.as_constant() {
            Some(divisor) => self.floor_division(&dividend, divisor),
            None => self.natural_division(&dividend, &divisor),
        };
        let (a_negative, b_negative) = (self.is_negative(a), self.is_negative(b));
        let same_sign = self.terms.iff(a_negative, b_negative);
        Division {
            quotient: self.choose(same_sign, &quotient, &quotient.negated()),
            remainder: self.choose(a_negative, &remainder.negated(), &remainder),
        }
    }

    /// For `a >= 0` and `d >= 1`, as their ranges show.
    fn natural_division(&mut self, a: &Form, d: &Form) -> Division {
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
        Division { quotient, remainder: self.constrained(remainder, &remainders) }
    }

    pub(super) fn floor_mod(&mut self, a: &Form, b: &Form) -> Form {
        if let Some(divisor) = b.as_constant().filter(|&divisor| *divisor > IBig::ZERO) {
            return self.floor_division(a, divisor).remainder;
        }
        let remainder = self.truncated_division(a, b).remainder;
        let zero = Form::constant(0);
        let (above, below) = (self.less(&zero, &remainder), self.less(&remainder, &zero));
        let b_negative = self.is_negative(b);
        let wrong_sign = self.terms.ite(b_negative, above, below);
        self.choose(wrong_sign, &remainder.plus(b), &remainder)
    }
}
