//! Settles products that must land in a narrow range, by factorising the numbers that wrap into it.
//!
//! Few factors can reach such a range, but many of those numbers have a divisor of the right size.

use dashu_int::IBig;

use super::{Goal, OpenCase, Search};
use crate::abstraction::Token;
use crate::logic::concrete::integer::magnitude;
use crate::logic::concrete::{Op, Type, Value};
use crate::logic::solver::{Interval, Progression, Region, divisors};

/// A range is narrow if the type has room for 2 to this power of them.
const NARROW_BITS: usize = 10;
/// An operand with no more values is better tried value by value.
const FEW_FACTORS: u64 = 64;
/// The steps for one factorisation, where another number will do as well, and where none will.
const QUICK_STEPS: u32 = 1 << 10;
const THOROUGH_STEPS: u32 = 1 << 18;

/// The exact results of one case of a product.
struct Products {
    range: Interval,
    /// How far apart two of them are if they wrap to the same value.
    modulus: IBig,
}

impl Products {
    fn wrapping_to(&self, result: &IBig) -> Option<Progression> {
        Progression::new(&self.range, self.modulus.clone(), result)
    }

    /// Those that wrap into `results`, if there are at most `limit`.
    fn all_wrapping_into(&self, results: &Region, limit: usize) -> Option<Vec<IBig>> {
        if results.count() > limit as u64 {
            return None;
        }
        let members = |region: Region| {
            (0..region.count()).filter_map(move |i| region.nth(i).as_integer().cloned())
        };
        let exact = members(results.clone()).map(|result| self.wrapping_to(&result));
        let all = exact.flatten().flat_map(|laps| members(Region::integers(Type::Integral, laps)));
        let all: Vec<_> = all.take(limit + 1).collect();
        (all.len() <= limit).then_some(all)
    }
}

impl Search<'_> {
    /// Seeks witnesses, and drops the tokens whose few numbers have no divisors that fit.
    pub(super) fn try_factorising(&mut self, goal: Goal, open_case: &mut OpenCase) {
        let Some(products) = self.products(goal, open_case) else { return };
        let limit = self.searcher.effort().limit(256, 8) as usize;
        for token in (open_case.tokens & self.open(goal)).iter() {
            let results = self.deriver.result.pieces[token].iter().map(|piece| &piece.region);
            let all = results.map(|results| products.all_wrapping_into(results, limit));
            match all.collect::<Option<Vec<_>>>() {
                Some(all) if self.rules_out(goal, open_case, token, all.concat()) => {
                    open_case.tokens.remove(token);
                }
                Some(_) => {}
                None => self.factorise_some(goal, open_case, token, &products, limit),
            }
        }
    }

    fn products(&self, goal: Goal, OpenCase { regions, .. }: &OpenCase) -> Option<Products> {
        let applies = self.deriver.task.op == Some(Op::Mul)
            && self.searcher.effort().methods.evaluation
            && regions.iter().all(|region| region.count() > FEW_FACTORS);
        let modulus = regions.first()?.ty().machine().filter(|_| applies)?.modulus();
        let range = regions[0].members()?.range().times(regions[1].members()?.range());
        let range = match goal {
            Goal::Results => range,
            Goal::Plain => range.intersection(&Interval::of_type(regions[0].ty())),
        };
        Some(Products { range, modulus })
    }

    /// Whether none of `numbers` is a product of the operands. The easy ones are tried first.
    fn rules_out(
        &mut self,
        goal: Goal,
        open_case: &OpenCase,
        token: Token,
        mut numbers: Vec<IBig>,
    ) -> bool {
        for steps in [QUICK_STEPS, THOROUGH_STEPS] {
            numbers.retain(|number| {
                !self.is_worth_seeking(goal, token) || self.may_be_product(open_case, number, steps)
            });
        }
        numbers.is_empty()
    }

    fn factorise_some(
        &mut self,
        goal: Goal,
        open_case: &OpenCase,
        token: Token,
        products: &Products,
        attempts: usize,
    ) {
        let is_narrow = |results: &Progression| {
            results.range().count().is_some_and(|width| width << NARROW_BITS <= products.modulus)
        };
        let pieces = self.deriver.result.pieces[token].iter();
        let targets: Vec<_> =
            pieces.filter_map(|piece| piece.region.members()).filter(is_narrow).collect();
        for target in targets.iter().cycle().take(attempts) {
            if !self.is_worth_seeking(goal, token) {
                return;
            }
            if let Some(exact) = products.wrapping_to(&target.draw(&mut self.rng)) {
                let number = exact.draw(&mut self.rng);
                self.may_be_product(open_case, &number, QUICK_STEPS);
            }
        }
    }

    fn is_worth_seeking(&self, goal: Goal, token: Token) -> bool {
        self.open(goal).contains(token) && !self.searcher.is_out_of_time()
    }

    /// Observes operands whose exact product is `number`. False proves that there are none.
    fn may_be_product(&mut self, open_case: &OpenCase, number: &IBig, steps: u32) -> bool {
        let Ok(size @ 1..) = u128::try_from(magnitude(number)) else { return true };
        let divisors = divisors(size, steps);
        let signed = divisors.found.into_iter().map(IBig::from).flat_map(|n| [-&n, n]);
        let mut pairs = signed.map(|left| [left.clone(), number / left].map(Value::Integer));
        let regions = &open_case.regions;
        let is_inside = |pair: &[Value; 2]| {
            regions.iter().zip(pair).all(|(region, n)| region.contains(n))
                && self.is_member(open_case.case, pair)
        };
        let Some(pair) = pairs.find(is_inside) else { return !divisors.is_complete };
        self.observe(&pair);
        true
    }
}
