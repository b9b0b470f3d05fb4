//! Looks for witnesses by evaluation, which is far quicker than asking for them.

use smallvec::SmallVec;

use super::preimage::Equation;
use super::{Case, Goal, OpenCase, Search, regions};
use crate::abstraction::Token;
use crate::abstraction::operation::Shape;
use crate::abstraction::prove::pieces::Piece;

use crate::logic::concrete::{Op, Value};
use crate::logic::solver::{Progression, Region, point_count};

/// Many operands have too many corners to try.
const MAX_CORNERS: usize = 512;

type Point = SmallVec<[Value; 2]>;

impl Search<'_> {
    /// Tries the samples of each case. Returns the cases that have other values too.
    pub(super) fn try_corners<'c>(&mut self, mut cases: Vec<Case<'c>>) -> Vec<Case<'c>> {
        if !self.searcher.effort().methods.evaluation {
            return cases;
        }
        for case in &cases {
            // The first operand runs fastest, so that `MAX + 1` is met before `1 + MAX`.
            let shape = Shape(case.iter().rev().map(|piece| piece.samples.len()).collect());
            for index in 0..shape.cells().min(MAX_CORNERS) {
                let choices = case.iter().zip(shape.arguments(index).into_iter().rev());
                let point: Point = choices.map(|(piece, i)| piece.samples[i].clone()).collect();
                if self.observe(&point) && self.finding.is_settled() {
                    return Vec::new();
                }
            }
        }
        let is_tried = |piece: &&Piece| piece.region.count() == piece.samples.len() as u64;
        cases.retain(|case| {
            !(case.iter().all(is_tried) && point_count(&regions(case)) <= MAX_CORNERS as u64)
        });
        cases
    }

    pub(super) fn seek_witnesses(&mut self, goal: Goal, open_case: &OpenCase) {
        let effort = self.searcher.effort();
        // A comparison's outcomes show at the corners, if at all.
        if !effort.methods.evaluation || self.deriver.task.op.is_some_and(Op::is_test) {
            return;
        }
        let attempts = effort.limit(8, 8);
        let wanted = |search: &Self| search.open(goal) & open_case.tokens;
        let mut misses = 0;
        while misses < attempts && !wanted(self).is_empty() {
            let Some(point) = self.draw(open_case.case) else { return };
            misses = if self.observe_if_member(open_case.case, &point) { 0 } else { misses + 1 };
        }
        for token in wanted(self).iter() {
            let targets = self.targets(token, open_case);
            for attempt in (0..attempts as usize).take_while(|_| !targets.is_empty()) {
                if !self.open(goal).contains(token) {
                    break;
                }
                if let Some(point) = self.solve_for(open_case.case, &targets, attempt) {
                    self.observe_if_member(open_case.case, &point);
                }
            }
        }
        self.try_some_factors(goal, open_case, effort.limit(32, 6));
    }

    fn draw(&mut self, case: &[&Piece]) -> Option<Point> {
        let rng = &mut self.rng;
        let draw = |piece: &&Piece| match &piece.region {
            Region::Integers(..) | Region::Floats(..) if piece.is_exact || rng.bool() => {
                piece.region.draw(rng)
            }
            _ => rng.choice(&piece.samples).cloned(),
        };
        case.iter().map(draw).collect()
    }

    /// Where the case's results with this token would lie.
    fn targets(&self, token: Token, open_case: &OpenCase) -> Vec<Progression> {
        let reachable =
            |piece: &Piece| piece.region.members()?.intersection(open_case.estimate.as_ref()?);
        self.deriver.result.pieces[token].iter().filter_map(reachable).collect()
    }

    /// A point with one operand solved for, so that its result is likely to be in a target.
    fn solve_for(
        &mut self,
        case: &[&Piece],
        targets: &[Progression],
        attempt: usize,
    ) -> Option<Point> {
        let mut point = self.draw(case)?;
        let is_free = |&i: &usize| matches!(case[i].region, Region::Integers(..));
        let unknown = (0..case.len()).filter(is_free).cycle().nth(attempt % 2)?;
        let known = case.len() - 1 - unknown;
        if attempt % 4 >= 2 {
            point[known] = self.rng.choice(&case[known].samples)?.clone();
        }
        let equation = Equation {
            op: self.deriver.task.op?,
            machine: case[0].region.ty().machine(),
            unknown_is_left: unknown == 0,
            other: point[known].as_integer()?,
            result: &self.rng.choice(targets)?.draw(&mut self.rng),
        };
        let solution = equation.solve(&case[unknown].region.members()?, &mut self.rng)?;
        point[unknown] = Value::Integer(solution);
        Some(point)
    }
}
