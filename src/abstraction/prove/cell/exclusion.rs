//! Proves that the results without a witness cannot happen: by trying every point, or by the solver.

use std::ops::ControlFlow;

use super::{Case, Goal, OpenCase, Search, regions};
use crate::abstraction::TokenSet;
use crate::abstraction::prove::pieces::Piece;
use crate::logic::concrete::{Formula, NodeId, Nodes, Op};
use crate::logic::solver::{Answer, Region, each_point, point_count};

impl Search<'_> {
    /// Settles a case, and returns the tokens that it could not. Those already `undecided` in
    /// another case can only be settled by a witness now, so little is spent on them.
    pub(super) fn exclude(
        &mut self,
        goal: Goal,
        open_case: &OpenCase,
        undecided: TokenSet,
    ) -> TokenSet {
        let wanted = open_case.tokens & self.open(goal);
        if wanted.is_empty() || self.enumerate(goal, open_case) {
            return TokenSet::EMPTY;
        }
        let mut left = wanted & undecided;
        let open = self.ask(goal, open_case, wanted - undecided);
        for token in open.iter() {
            let alone = TokenSet::of(token);
            left |= if open == alone { alone } else { self.ask(goal, open_case, alone) };
        }
        if !self.searcher.effort().is_first_round() {
            self.ask(goal, open_case, wanted & undecided);
        }
        left
    }

    /// Tries every point, if there are few.
    fn enumerate(&mut self, goal: Goal, open_case: &OpenCase) -> bool {
        let OpenCase { case, regions, tokens, .. } = open_case;
        let deriver = self.deriver;
        let inexact = deriver.operands.iter().zip(case.iter()).filter(|(_, piece)| !piece.is_exact);
        let membership: usize = inexact.map(|(operand, _)| operand.concrete.cost()).sum();
        let cost = deriver.formula.nodes.len() + deriver.result.cost() + membership;
        if !self.searcher.pay_to_enumerate(point_count(regions), cost) {
            return false;
        }
        let _ = each_point(regions, |point| {
            let is_done =
                self.observe_if_member(case, point) && (*tokens & self.open(goal)).is_empty();
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        true
    }

    /// Asks for any result in `tokens` until none is left. Returns those that stay undecided.
    fn ask(&mut self, goal: Goal, open_case: &OpenCase, tokens: TokenSet) -> TokenSet {
        let (formula, result) = (self.formula(goal), self.deriver.result);
        loop {
            let wanted = tokens & self.open(goal);
            if wanted.is_empty() {
                return wanted;
            }
            let is_wanted = |nodes: &mut Nodes, value| {
                // The test may not look at the value, and then would not notice a trap.
                let facts = vec![nodes.completes(value), result.token_in(nodes, value, wanted)];
                nodes.all(facts)
            };
            match self.find(open_case.case, &open_case.regions, formula, is_wanted) {
                Answer::Impossible => return TokenSet::EMPTY,
                Answer::Found(point) if self.observe(&point) => {}
                _ => return wanted,
            }
        }
    }

    pub(super) fn settle_traps(&mut self, cases: &[Case]) {
        let mut is_excluded = true;
        for case in cases {
            if self.finding.traps.is_some() {
                return;
            }
            match self.find(case, &regions(case), self.formula(Goal::Results), Nodes::traps) {
                Answer::Impossible => {}
                Answer::Found(_) => self.finding.traps = Some(true),
                Answer::Undecided => is_excluded = false,
            }
        }
        if is_excluded {
            self.finding.traps.get_or_insert(false);
        }
    }

    /// Looks for values of the arguments for which `test` is true of the formula's value.
    fn find(
        &mut self,
        case: &[&Piece],
        regions: &[Region],
        formula: &Formula,
        test: impl FnOnce(&mut Nodes, NodeId) -> NodeId,
    ) -> Answer {
        let mut nodes = Nodes::default();
        let variables = nodes.variables(regions.iter().map(Region::ty));
        let mut facts = Vec::new();
        for i in (0..case.len()).filter(|&i| !case[i].is_exact) {
            let concrete = self.deriver.operands[i].concrete;
            let token = TokenSet::of(self.arguments[i]);
            facts.push(concrete.token_in(&mut nodes, variables[i], token));
        }
        // Values with different tokens differ, which Z3 is slow to see through a hard function.
        if let ([a, b], [x, y]) = (&self.deriver.task.operands[..], &self.arguments[..])
            && (a == b && x != y && !facts.is_empty())
        {
            let same = nodes.apply(Op::Same, variables[0], variables[1]);
            facts.push(nodes.not(same));
        }
        let value = nodes.call(formula, &variables);
        facts.push(test(&mut nodes, value));
        let root = nodes.all(facts);
        self.searcher.find(&nodes.finish(root), regions)
    }
}
