//! A path condition, with the range of each integer that follows from it.
//!
//! The ranges are computed by the standard library's `Interval`, as proved. They decide most
//! branches without a solver, and tell which sums cannot overflow.

use rustc_hash::FxHashMap;

use super::term::{Inputs, Operator, Overflow, Sort, Term, Terms, bits, signed};
use crate::program::bir::{Binary, Kind, Scalar, Test};
use crate::program::flow::Interval;

/// A test that was made further back than this is made again, which is only slower.
const REMEMBERED_TESTS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Condition {
    pub conjuncts: Vec<Term>,
    ranges: FxHashMap<Term, Interval>,
}

fn overflow(exact: Option<Interval>, whole: Interval) -> Overflow {
    let beyond =
        |exact: Interval| Overflow { below: exact.low < whole.low, above: exact.high > whole.high };
    exact.map_or(Overflow::ANY, beyond)
}

impl Condition {
    /// Of an integer.
    pub fn range(&self, terms: &Terms, term: Term) -> Interval {
        if let Some(number) = terms.as_integer(term) {
            return Interval::point(number);
        }
        let (base, offset) = terms.as_offset(term);
        let whole = Interval::of_kind(terms.kind(term));
        let known = self.ranges.get(&base).unwrap_or(&whole);
        Interval::between(known.low + offset, known.high + offset).intersection(&whole)
    }

    /// Records what is true of an integer. False, if nothing is left of its range.
    pub fn restrict(&mut self, terms: &Terms, term: Term, range: Interval) -> bool {
        let range = self.range(terms, term).intersection(&range);
        if !terms.is_constant(term) {
            let (base, offset) = terms.as_offset(term);
            self.ranges.insert(base, Interval::between(range.low - offset, range.high - offset));
        }
        !range.is_empty()
    }

    /// Makes a range part of the condition, for an integer whose term does not imply it.
    pub fn bound(&mut self, terms: &mut Terms, term: Term, range: Interval) -> bool {
        let (kind, whole) = (terms.kind(term), Interval::of_kind(terms.kind(term)));
        for (test, end, limit) in
            [(Test::Ge, range.low, whole.low), (Test::Le, range.high, whole.high)]
        {
            if end != limit {
                let end = terms.integer(kind, end);
                let truth = terms.test(test, term, end);
                self.conjuncts.extend((truth != Term::TRUE).then_some(truth));
            }
        }
        self.restrict(terms, term, range)
    }

    /// The constant, if a term can have only one value.
    pub fn resolve(&self, terms: &mut Terms, term: Term) -> Term {
        if !terms.is_integer(term) || terms.is_constant(term) {
            return term;
        }
        let range = self.range(terms, term);
        if range.size() == 1 { terms.integer(terms.kind(term), range.low) } else { term }
    }

    /// A truth's value, if that is plain.
    pub fn known(&self, terms: &mut Terms, truth: Term) -> Option<bool> {
        if terms.is_constant(truth) {
            return Some(truth == Term::TRUE);
        }
        if let (Operator::Test(test), &[left, right]) =
            (terms[truth].operator, &terms[truth].operands[..])
        {
            let (left, right) = (self.range(terms, left), self.range(terms, right));
            for (outcome, excluded) in [(true, test.opposite()), (false, test)] {
                if left.passing(excluded, right).is_none() {
                    return Some(outcome);
                }
            }
        }
        let opposite = terms.not(truth);
        let mut recent = self.conjuncts.iter().rev().take(REMEMBERED_TESTS);
        recent.find(|&&made| made == truth || made == opposite).map(|&made| made == truth)
    }

    /// False, if the condition is then plainly unsatisfiable.
    pub fn assume(&mut self, terms: &mut Terms, truth: Term) -> bool {
        match self.known(terms, truth) {
            Some(false) => return false,
            // Its ranges may have been forgotten, or may only now be narrowed by it.
            Some(true) => {}
            None => self.conjuncts.push(truth),
        }
        let (Operator::Test(test), &[left, right]) =
            (terms[truth].operator, &terms[truth].operands[..])
        else {
            return true;
        };
        [(left, test, right), (right, test.mirrored(), left)].into_iter().all(
            |(term, test, other)| {
                let passing = self.range(terms, term).passing(test, self.range(terms, other));
                passing.is_some_and(|range| self.restrict(terms, term, range))
            },
        )
    }

    /// The right operand of a division is not zero.
    pub fn binary(&mut self, terms: &mut Terms, op: Binary, left: Term, right: Term) -> Term {
        let kind = terms.kind(left);
        let sort = Sort::Number(if op.is_comparison() { Kind::Int } else { kind });
        if !kind.is_integer() || terms.is_constant(left) && terms.is_constant(right) {
            return terms.apply(Operator::Binary(op, Overflow::ANY), &[left, right], sort);
        }
        if let Some(simpler) = self.simplified(terms, op, left, right) {
            return simpler;
        }
        let exact = self.range(terms, left).binary(op, self.range(terms, right), kind);
        let overflow = overflow(exact, Interval::of_kind(kind));
        let result = terms.apply(Operator::Binary(op, overflow), &[left, right], sort);
        match exact.filter(|_| overflow == Overflow::NEVER) {
            Some(range) if terms.is_linear(result) => self.restrict(terms, result, range),
            Some(range) => self.bound(terms, result, range),
            None => true,
        };
        result
    }

    fn simplified(
        &mut self,
        terms: &mut Terms,
        op: Binary,
        left: Term,
        right: Term,
    ) -> Option<Term> {
        use Binary::{Add, And, Mul, Or, Sub, Xor};
        let (kind, (base, offset)) = (terms.kind(left), terms.as_offset(left));
        let whole = Interval::of_kind(kind);
        let is_bit = |term| self.range(terms, term).is_within(&Interval::between(0, 1));
        Some(match (op, terms.as_integer(right)) {
            (Add | Mul | And | Or | Xor, _) if terms.is_constant(left) => {
                self.binary(terms, op, right, left)
            }
            (Add | Or | Xor, Some(0)) | (Mul, Some(1)) | (And, Some(-1)) => left,
            (Mul | And, Some(0)) => right,
            (Sub, Some(number)) => {
                let negated = terms.integer(kind, -number);
                self.binary(terms, Add, left, negated)
            }
            (Add, Some(number)) if offset != 0 && whole.contains(&(offset + number)) => {
                let sum = terms.integer(kind, offset + number);
                self.binary(terms, Add, base, sum)
            }
            (Xor, Some(-1)) => self.binary(terms, Sub, right, left),
            (And | Or | Xor, _) if is_bit(left) && is_bit(right) => {
                let [zero, one] = [0, 1].map(|bit| terms.integer(kind, bit));
                let is_zero = terms.test(Test::Eq, left, zero);
                let result = match op {
                    And => terms.choice(is_zero, zero, right),
                    Or => terms.choice(is_zero, right, one),
                    _ => {
                        let are_equal = terms.test(Test::Eq, left, right);
                        terms.choice(are_equal, zero, one)
                    }
                };
                self.restrict(terms, result, Interval::between(0, 1));
                result
            }
            _ => return None,
        })
    }

    pub fn convert(&mut self, terms: &mut Terms, to: Scalar, operand: Term) -> Term {
        let is_integral = terms.is_integer(operand) && to.kind().is_integer();
        let exact = is_integral.then(|| self.range(terms, operand));
        let overflow = overflow(exact, Interval::of_scalar(to));
        if overflow == Overflow::NEVER && terms.kind(operand) == to.kind() {
            return operand;
        }
        let result =
            terms.apply(Operator::Convert(to, overflow), &[operand], Sort::Number(to.kind()));
        if let Some(exact) = exact {
            let range = if overflow == Overflow::NEVER { exact } else { Interval::of_scalar(to) };
            self.restrict(terms, result, range);
        }
        result
    }

    /// Becomes the disjunction of itself and another, which it excludes. Gives what tells it apart.
    pub fn merge(&mut self, terms: &mut Terms, other: &Self) -> Term {
        let pairs = self.conjuncts.iter().zip(&other.conjuncts);
        let common = pairs.take_while(|(mine, theirs)| mine == theirs).count();
        let rests = [&*self, other].map(|side| terms.all(&side.conjuncts[common..]));
        let either = terms.any(&rests);
        self.conjuncts.truncate(common);
        self.conjuncts.extend((either != Term::TRUE).then_some(either));
        self.ranges.retain(|term, range| {
            other.ranges.get(term).inspect(|theirs| *range = range.hull(theirs)).is_some()
        });
        let [mine, _] = rests;
        mine
    }

    /// Forgets the ranges of all terms but these.
    pub fn keep_ranges(&mut self, terms: &Terms, live: &[Term]) {
        let entry = |&term: &Term| {
            let (base, _) = terms.as_offset(term);
            Some((base, *self.ranges.get(&base)?))
        };
        self.ranges = live.iter().filter_map(entry).collect();
    }

    /// Some inputs, each moved into its range. `None` if all are there already.
    pub fn nearest_inputs(&self, terms: &Terms, inputs: &Inputs) -> Option<Inputs> {
        let mut moved = None;
        for (&term, range) in &self.ranges {
            let kind = terms.kind(term);
            let value = signed(kind, inputs.get(&term).copied().unwrap_or(0)).into();
            if matches!(terms[term].operator, Operator::Variable(_))
                && !range.is_empty()
                && !range.contains(&value)
            {
                let nearest = bits(kind, value.clamp(range.low, range.high));
                moved.get_or_insert_with(|| inputs.clone()).insert(term, nearest);
            }
        }
        moved
    }
}
