//! Bit operations as linear facts, on integers in two's complement of unbounded width.

use dashu_base::BitTest;
use dashu_int::IBig;

use super::{Form, Linear};
use crate::logic::concrete::integer::{power_of_two, residue};
use crate::logic::concrete::{Machine, Op};
use crate::logic::solver::encode::Theory;
use crate::logic::solver::{Interval, Progression};

/// A mask with at most this many runs of ones is applied exactly.
const FEW_RUNS: usize = 4;

pub(super) fn complement(a: &Form) -> Form {
    a.negated().shifted(&IBig::NEG_ONE)
}

impl Linear {
    /// All three come from `a & b`, since `a + b = (a & b) + (a | b)`.
    pub(super) fn bitwise(&mut self, op: Op, a: &Form, b: &Form) -> Form {
        self.has_bit_operations = true;
        let (a_bits, b_bits) = (KnownBits::of(a), KnownBits::of(b));
        let both = match (a.as_constant(), b.as_constant()) {
            (Some(mask), _) => self.masked(b, mask),
            (_, Some(mask)) => self.masked(a, mask),
            _ => None,
        };
        let both = both.unwrap_or_else(|| self.unknown_conjunction(a, b, &a_bits.and(&b_bits)));
        let both = self.constrained(both, &conjunction_range(&a.range, &b.range));
        let (result, bits) = match op {
            Op::And => (both, a_bits.and(&b_bits)),
            Op::Or => (self.disjunction(a, b, &both), a_bits.or(&b_bits)),
            _ => (self.disjunction(a, b, &both).minus(&both), a_bits.xor(&b_bits)),
        };
        self.constrained(result, &bits.range(&a.range.hull(&b.range)))
    }

    fn disjunction(&mut self, a: &Form, b: &Form, both: &Form) -> Form {
        let neither = conjunction_range(&complement(a).range, &complement(b).range);
        let range = neither.scaled(&IBig::NEG_ONE).shifted(&IBig::NEG_ONE);
        self.constrained(a.plus(b).minus(both), &range)
    }

    /// `a & mask`, as differences of remainders.
    fn masked(&mut self, a: &Form, mask: &IBig) -> Option<Form> {
        if let Some(a) = a.as_constant() {
            return Some(Form::constant(a & mask));
        }
        if *mask < IBig::ZERO {
            return Some(a.minus(&self.masked(a, &!mask)?));
        }
        let changes: IBig = mask ^ (mask << 1);
        let edges: Vec<_> = (0..changes.bit_len()).filter(|&bit| changes.bit(bit)).collect();
        if edges.len() > 2 * FEW_RUNS {
            return None;
        }
        let mut sum = Form::constant(0);
        for run in edges.chunks(2) {
            let above = self.floor_division(a, &power_of_two(run[0])).quotient;
            let field = self.floor_division(&above, &power_of_two(run[1] - run[0])).remainder;
            sum = sum.plus(&field.scaled(&power_of_two(run[0])));
        }
        Some(sum)
    }

    fn unknown_conjunction(&mut self, a: &Form, b: &Form, bits: &KnownBits) -> Form {
        let range = conjunction_range(&a.range, &b.range);
        let step = power_of_two(bits.unknown.trailing_zeros().unwrap_or(0));
        let values = Progression::new(&range, step, &bits.ones).expect("it holds the result");
        let both = self.member_of(&values);
        // Clearing bits makes a number smaller, unless it clears the sign.
        let (a_negative, b_negative) = (self.is_negative(a), self.is_negative(b));
        for (operand, negative, other_negative) in
            [(a, a_negative, b_negative), (b, b_negative, a_negative)]
        {
            let keeps_sign = self.terms.implies(negative, other_negative);
            let fact = self.at_most(&both, operand);
            self.require_if(keeps_sign, [fact]);
        }
        let some_negative = self.terms.or([a_negative, b_negative]);
        let disjunction_negative = self.is_negative(&a.plus(b).minus(&both));
        self.require_if(some_negative, [disjunction_negative]);
        let (negative, both_negative) =
            (self.is_negative(&both), self.terms.and([a_negative, b_negative]));
        let fact = self.terms.iff(negative, both_negative);
        self.require(fact);
        both
    }

    pub(super) fn shift(&mut self, op: Op, machine: Machine, a: &Form, b: &Form) -> Form {
        let distance = self.floor_division(b, &machine.bits.into()).remainder;
        let a = if op == Op::Ushr { self.wrapped(a, machine.unsigned()) } else { a.clone() };
        let possible = distance.values();
        let mut result: Option<Form> = None;
        for bits in (0..machine.bits).filter(|&bits| possible.contains(&bits.into())) {
            let factor = power_of_two(bits.into());
            let shifted = match op {
                Op::Shl => a.scaled(&factor),
                _ => self.floor_division(&a, &factor).quotient,
            };
            let shifted = self.wrapped(&shifted, machine);
            self.has_bit_operations |= result.is_some();
            let is_this = self.equal(&distance, &Form::constant(bits));
            result = Some(result.map_or(shifted.clone(), |r| self.choose(is_this, &shifted, &r)));
        }
        result.expect("some distance is possible")
    }
}

/// The least `n` for which the members of a finite range lie in `-2^n..2^n`.
fn width(range: &Interval) -> usize {
    let bits = |end: Option<&IBig>| {
        let end = end.expect("bit operations are on machine integers, which are bounded");
        if *end < IBig::ZERO { (!end).bit_len() } else { end.bit_len() }
    };
    bits(range.low()).max(bits(range.high()))
}

/// Bounds on `a & b`.
fn conjunction_range(a: &Interval, b: &Interval) -> Interval {
    let highs = || [a, b].into_iter().filter_map(|range| range.high().cloned());
    if a.is_never_negative() || b.is_never_negative() {
        let naturals = [a, b].into_iter().filter(|range| range.is_never_negative());
        return Interval::new(Some(IBig::ZERO), naturals.filter_map(Interval::high).min().cloned());
    }
    let high = if a.is_negative() && b.is_negative() { highs().min() } else { highs().max() };
    Interval::new(Some(-power_of_two(width(&a.hull(b)))), high)
}

/// The bits that all of a number's values share. `unknown` is negative if the sign is not known.
struct KnownBits {
    ones: IBig,
    unknown: IBig,
}

impl KnownBits {
    /// The low bits are known from the stride, and the high ones from the range.
    fn of(a: &Form) -> Self {
        let (Some(low), Some(high), Some(low_bits)) =
            (a.range.low(), a.range.high(), a.stride().trailing_zeros())
        else {
            return Self { ones: a.constant.clone(), unknown: IBig::ZERO };
        };
        let varying = match low ^ high {
            differing if differing < IBig::ZERO => IBig::NEG_ONE,
            differing => power_of_two(differing.bit_len()) - IBig::ONE,
        };
        let period = power_of_two(low_bits);
        let ones = (low & !&varying) | residue(&a.constant, &period);
        Self { ones, unknown: varying & -period }
    }

    fn may_be_one(&self) -> IBig {
        &self.ones | &self.unknown
    }

    fn between(ones: IBig, may_be_one: &IBig) -> Self {
        Self { unknown: may_be_one & !&ones, ones }
    }

    fn and(&self, other: &Self) -> Self {
        Self::between(&self.ones & &other.ones, &(self.may_be_one() & other.may_be_one()))
    }

    fn or(&self, other: &Self) -> Self {
        Self::between(&self.ones | &other.ones, &(self.may_be_one() | other.may_be_one()))
    }

    fn xor(&self, other: &Self) -> Self {
        let unknown = &self.unknown | &other.unknown;
        Self { ones: (&self.ones ^ &other.ones) & !&unknown, unknown }
    }

    /// The range of a result with these bits, from operands that lie in `operands`.
    fn range(&self, operands: &Interval) -> Interval {
        if self.unknown >= IBig::ZERO {
            return Interval::between(self.ones.clone(), self.may_be_one());
        }
        let limit = power_of_two(width(operands));
        Interval::between(-&limit, limit - IBig::ONE)
    }
}
