//! Settles one cell of any operation: finds a `witness` for each result, and proves the `exclusion`
//! of the others. Where it can, `on_blocks` does both first, and more quickly.
//!
//! The solver does the proving. For example, a cell of integer `/` becomes linear facts in
//! `logic/solver/linear/division.rs`, or else a circuit in `logic/solver/exact`.

mod exclusion;
mod factorisation;
mod multiplication;
mod on_blocks;
mod preimage;
mod witness;

use std::borrow::Cow;

use smallvec::SmallVec;

use super::concretisation::Concretisation;
use super::findings::{Finding, Reach};
use super::pieces::{Piece, as_distances};
use super::question::Task;
use crate::abstraction::TokenSet;
use crate::abstraction::operation::{Arguments, Shape};
use crate::logic::concrete::{Formula, Op, Value};
use crate::logic::solver::{Effort, Progression, Region, Searcher};
use on_blocks::BlockOperation;

/// One operation, ready for its cells to be settled on any thread.
pub(super) struct Deriver<'a> {
    task: &'a Task,
    formula: &'a Formula,
    shape: Shape,
    operands: Vec<Operand<'a>>,
    result: &'a Concretisation<'a>,
    on_blocks: Option<BlockOperation<'a>>,
}

struct Operand<'a> {
    concrete: &'a Concretisation<'a>,
    pieces: Cow<'a, [Vec<Piece>]>,
}

impl<'a> Deriver<'a> {
    pub fn new(task: &'a Task, concretes: &'a [Concretisation<'a>]) -> Self {
        let operand = |(position, &index): (usize, &usize)| {
            let concrete = &concretes[index];
            let distances = |pieces: &Vec<Piece>| as_distances(pieces, concrete.classifier.ty);
            let pieces = match task.op.is_some_and(Op::is_shift) && position == 1 {
                true => concrete.pieces.iter().map(distances).collect(),
                false => Cow::Borrowed(&concrete.pieces[..]),
            };
            Operand { concrete, pieces }
        };
        let operands: Vec<_> = task.operands.iter().enumerate().map(operand).collect();
        let shape = Shape(operands.iter().map(|operand| operand.pieces.len()).collect());
        let formula = task.formula.as_ref().expect("only objects have methods");
        let on_blocks =
            operands.first().and_then(|first| BlockOperation::new(task, first.concrete));
        Self { task, formula, shape, operands, result: &concretes[task.result], on_blocks }
    }

    /// Every cell, with nothing known of it.
    pub fn start(&self) -> Vec<Finding> {
        let reach = Reach { found: TokenSet::EMPTY, open: self.result.inhabited() };
        let finding = Finding {
            results: reach,
            plain: self.task.checked.is_some().then_some(reach),
            traps: (!self.formula.divides()).then_some(false),
            witness: None,
        };
        vec![finding; self.shape.cells()]
    }

    pub fn needs_work(&self, cell: usize, finding: &Finding, effort: Effort) -> bool {
        let matters = match self.task.claim(cell) {
            _ if !self.task.only_claimed => true,
            // A rule that is proved gets one round, to see whether it is loose.
            Some(claim) => effort.is_first_round() || !finding.results.possible().is_subset(claim),
            None => false,
        };
        matters && !finding.is_settled()
    }

    pub fn settle(&self, cell: usize, finding: &mut Finding, searcher: &mut Searcher) {
        let arguments = self.shape.arguments(cell);
        let (claim, rng) = (self.task.claim(cell), searcher.effort().rng(cell));
        let mut search = Search { deriver: self, arguments, claim, finding, searcher, rng };
        if let Some(operation) = &self.on_blocks {
            // A message about a wrong rule should have the simplest witness.
            if claim.is_some() {
                search.try_corners(self.cases(&search.arguments));
            }
            search.settle_on_blocks(operation);
            if search.finding.is_settled() {
                return;
            }
        }
        let unsettled = search.try_corners(self.cases(&search.arguments));
        for goal in [Goal::Results, Goal::Plain] {
            search.pursue(goal, &unsettled);
        }
        search.settle_traps(&unsettled);
    }

    /// Each way to take one piece of every argument, the first argument running fastest.
    fn cases(&self, arguments: &Arguments) -> Vec<Case<'_>> {
        let mut cases = vec![Case::new()];
        for (operand, &token) in self.operands.iter().zip(arguments) {
            let with =
                |piece| cases.iter().map(move |case| case.iter().copied().chain([piece]).collect());
            cases = operand.pieces[token].iter().flat_map(with).collect();
        }
        cases
    }
}

/// A piece of each operand.
type Case<'a> = SmallVec<[&'a Piece; 2]>;

fn regions(case: &[&Piece]) -> SmallVec<[Region; 2]> {
    case.iter().map(|piece| piece.region.clone()).collect()
}

#[derive(Clone, Copy)]
enum Goal {
    Results,
    /// The results without an overflow.
    Plain,
}

/// A case, with the tokens that it may still give.
struct OpenCase<'a> {
    case: &'a [&'a Piece],
    regions: SmallVec<[Region; 2]>,
    estimate: Option<Progression>,
    tokens: TokenSet,
}

struct Search<'a> {
    deriver: &'a Deriver<'a>,
    arguments: Arguments,
    claim: Option<TokenSet>,
    finding: &'a mut Finding,
    searcher: &'a mut Searcher,
    rng: fastrand::Rng,
}

impl<'a> Search<'a> {
    fn formula(&self, goal: Goal) -> &'a Formula {
        let task = self.deriver.task;
        match goal {
            Goal::Results => self.deriver.formula,
            Goal::Plain => task.checked.as_ref().expect("only tracked overflows are open"),
        }
    }

    fn open(&self, goal: Goal) -> TokenSet {
        match goal {
            Goal::Results => self.finding.results.open,
            Goal::Plain => self.finding.open_plain(),
        }
    }

    /// Witnesses are sought in every case before any proof, since each one spares a query.
    fn pursue(&mut self, goal: Goal, cases: &[Case]) {
        let mut open_cases = Vec::new();
        for case in cases {
            if self.open(goal).is_empty() {
                return;
            }
            let open_case = self.open_case(goal, case);
            if !open_case.tokens.is_empty() {
                self.seek_witnesses(goal, &open_case);
                open_cases.push(open_case);
            }
        }
        open_cases.iter_mut().for_each(|open_case| self.try_factorising(goal, open_case));
        let mut undecided = TokenSet::EMPTY;
        for open_case in &mut open_cases {
            self.try_all_factors(goal, open_case);
            undecided |= self.exclude(goal, open_case, undecided);
        }
        self.keep_open(goal, undecided);
    }

    /// Notes that the other tokens without a witness are proved impossible.
    fn keep_open(&mut self, goal: Goal, undecided: TokenSet) {
        let reach = match goal {
            Goal::Results => Some(&mut self.finding.results),
            Goal::Plain => self.finding.plain.as_mut(),
        };
        if let Some(reach) = reach {
            reach.open = reach.open & undecided;
        }
    }

    fn open_case<'c>(&self, goal: Goal, case: &'c [&'c Piece]) -> OpenCase<'c> {
        let (regions, open) = (regions(case), self.open(goal));
        let estimate = self.searcher.estimate(self.formula(goal), &regions);
        let result = self.deriver.result;
        let tokens = estimate.as_ref().map_or(open, |values| result.tokens_meeting(values, open));
        OpenCase { case, regions, estimate, tokens }
    }

    /// Evaluates the operation on values of the arguments. Tells whether that showed anything new.
    fn observe(&mut self, point: &[Value]) -> bool {
        let (task, finding) = (self.deriver.task, &mut *self.finding);
        let Some(value) = self.deriver.formula.evaluate(point) else {
            return finding.traps.replace(true).is_none();
        };
        let Some(token) = self.deriver.result.token_of(&value) else { return false };
        let mut is_new = finding.record(token, point, self.claim);
        if let (Some(plain), Some(checked)) = (&mut finding.plain, &task.checked)
            && !plain.found.contains(token)
            && checked.evaluate(point).is_some()
        {
            is_new |= plain.record(token);
        }
        is_new
    }

    /// [`Self::observe`] for a point in a case's regions, which may hold other tokens' values too.
    fn observe_if_member(&mut self, case: &[&Piece], point: &[Value]) -> bool {
        self.is_member(case, point) && self.observe(point)
    }

    /// Whether a point in a case's regions has the arguments' tokens.
    fn is_member(&self, case: &[&Piece], point: &[Value]) -> bool {
        let belongs = |i: usize| {
            case[i].is_exact
                || self.deriver.operands[i].concrete.token_of(&point[i]) == Some(self.arguments[i])
        };
        (0..case.len()).all(belongs)
    }
}
