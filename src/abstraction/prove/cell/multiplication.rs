//! Settles wrapping products one factor at a time, without Z3.

use dashu_int::IBig;

use super::{Goal, OpenCase, Search};
use crate::abstraction::Token;
use crate::logic::concrete::{Machine, Op, Value};
use crate::logic::solver::{Progression, wrapping_multiple};

/// What one [`wrapping_multiple`] costs, in nodes evaluated.
const COST: usize = 4;

/// A case of a product, seen from the operand that has fewer values.
pub(super) struct Product {
    machine: Machine,
    few: usize,
    many: Progression,
}

impl Search<'_> {
    pub(super) fn as_product(&self, goal: Goal, open_case: &OpenCase) -> Option<Product> {
        let applies = self.deriver.task.op == Some(Op::Mul) && matches!(goal, Goal::Results);
        let regions = &open_case.regions;
        let machine = regions[0].ty().machine().filter(|_| applies)?;
        let few = usize::from(regions[1].count() < regions[0].count());
        let many = regions[1 - few].members()?;
        self.searcher.effort().methods.evaluation.then_some(Product { machine, few, many })
    }

    /// Looks for a witness of `token` with this factor. Tells whether there may be one.
    pub(super) fn try_factor(
        &mut self,
        product: &Product,
        open_case: &OpenCase,
        factor: &IBig,
        token: Token,
    ) -> bool {
        let mut is_possible = false;
        for piece in &self.deriver.result.pieces[token] {
            let target = piece.region.members().expect("machine integers lie in progressions");
            if let Some(other) = wrapping_multiple(product.machine, factor, &product.many, &target)
            {
                let mut point = [factor.clone(), other].map(Value::Integer);
                point.rotate_left(product.few);
                self.observe_if_member(open_case.case, &point);
                is_possible = true;
            }
        }
        is_possible
    }

    /// Tries every value of a factor that has few, and drops the tokens that none can give.
    pub(super) fn try_all_factors(&mut self, goal: Goal, open_case: &mut OpenCase) {
        let Some(product) = self.as_product(goal, open_case) else { return };
        let factors = open_case.regions[product.few].clone();
        for token in (open_case.tokens & self.open(goal)).iter() {
            let cost = COST * self.deriver.result.pieces[token].len();
            if !self.searcher.pay_to_enumerate(factors.count(), cost) {
                continue;
            }
            let mut is_possible = false;
            for factor in (0..factors.count()).map(|index| factors.nth(index)) {
                let factor = factor.as_integer().expect("the type is a machine integer");
                is_possible |= self.try_factor(&product, open_case, factor, token);
                if !self.open(goal).contains(token) {
                    break;
                }
            }
            if !is_possible {
                open_case.tokens.remove(token);
            }
        }
    }

    /// Tries some values of the smaller factor. Even ones reach few results, but reach them often.
    pub(super) fn try_some_factors(&mut self, goal: Goal, open_case: &OpenCase, attempts: u32) {
        let Some(product) = self.as_product(goal, open_case) else { return };
        let Some(factors) = open_case.regions[product.few].members() else { return };
        for token in (open_case.tokens & self.open(goal)).iter() {
            for _ in 0..u64::from(attempts).min(open_case.regions[product.few].count()) {
                let drawn = factors.draw(&mut self.rng);
                let bits = usize::from(product.machine.bits);
                let zeros = if self.rng.bool() { 0 } else { self.rng.usize(..bits) };
                let even = &drawn >> zeros << zeros;
                let factor = if factors.contains(&even) { even } else { drawn };
                self.try_factor(&product, open_case, &factor, token);
                if !self.open(goal).contains(token) {
                    break;
                }
            }
        }
    }
}
