//! Settles a cell of a built-in operator in machine words, where each token is a few blocks.
//!
//! A result is excluded if it lies outside the operator's image. What lies inside and gets no
//! witness stays open, for the slower methods.

use std::borrow::Cow;

use super::{Goal, Search};
use crate::abstraction::prove::blocks::Blocks;
use crate::abstraction::prove::concretisation::Concretisation;
use crate::abstraction::prove::question::Task;
use crate::abstraction::{Domain, Token, TokenSet};
use crate::logic::concrete::{Op, Value};
use crate::logic::solver::{Block, Operator};

/// How many guesses in a row may show nothing new, before the next case has its turn.
const FIRST_PATIENCE: u32 = 4;
/// The same for each token, in the second pass. A query about a divider costs millions of guesses.
const PATIENCE_FOR_A_TOKEN: u32 = 32;

/// A built-in operation, with a block for each operand.
pub(super) struct BlockOperation<'a> {
    operator: Operator,
    blocks: &'a Blocks,
    /// A unary operator becomes a binary one, with this on the left.
    constant: Option<Block>,
    rights: Cow<'a, [Vec<Block>]>,
    patience: u32,
}

impl<'a> BlockOperation<'a> {
    pub fn new(task: &Task, operand: &'a Concretisation) -> Option<Self> {
        let (blocks, machine) = (operand.blocks.as_ref()?, operand.classifier.ty.machine()?);
        let all_ones = if machine.signed { -1 } else { (1 << machine.bits) - 1 };
        let (op, constant) = match task.op.filter(|op| Op::TABULATED.contains(op))? {
            Op::Neg => (Op::Sub, Some(Block::point(0))),
            Op::Not => (Op::Xor, Some(Block::point(all_ones))),
            op => (op, None),
        };
        let rights = match op.is_shift() {
            true => blocks.as_distances(machine.bits).into(),
            false => blocks.of_token[..].into(),
        };
        // Between mere ranges the guesses seldom miss, so what they leave is likely impossible.
        let is_range = |block: &Block| {
            block.is_point() || block.bits().known & 1 == 0 && block.is_progression()
        };
        let are_ranges = blocks.of_token.iter().flatten().all(is_range);
        let tokens = if are_ranges { 1 } else { blocks.of_token.len().max(32) as u32 };
        let patience = PATIENCE_FOR_A_TOKEN * tokens;
        Some(Self { operator: Operator { op, machine }, blocks, constant, rights, patience })
    }

    fn cases<'s>(
        &'s self,
        arguments: &[Token],
    ) -> impl Iterator<Item = (&'s Block, &'s Block)> + Clone + use<'s> {
        let lefts = match &self.constant {
            Some(constant) => std::slice::from_ref(constant),
            None => &self.blocks.of_token[arguments[0]],
        };
        let rights = self.rights[arguments[arguments.len() - 1]].iter();
        rights.flat_map(move |right| lefts.iter().map(move |left| (left, right)))
    }
}

/// Results that two blocks may give, all of one token.
struct Target<'a> {
    token: Token,
    results: Block,
    left: &'a Block,
    right: &'a Block,
}

impl Search<'_> {
    pub(super) fn settle_on_blocks(&mut self, operation: &BlockOperation) {
        let (cases, op) = (operation.cases(&self.arguments), operation.operator.op);
        for (left, right) in cases.clone() {
            let ends =
                |block: &Block| block.ends().into_iter().take(2 - usize::from(block.is_point()));
            for b in ends(right) {
                ends(left).for_each(|a| _ = self.observe_words(operation, a, b, None));
            }
        }
        // A zero divisor is a block of its own, so it has been tried.
        self.finding.traps.get_or_insert(false);
        // Both operands have the same disjoint blocks, so the ends show each outcome of a test.
        if op.is_test() {
            self.finding.results.open = TokenSet::EMPTY;
            return;
        }
        let cases = cases.filter(|(left, right)| !(left.is_point() && right.is_point()));
        for goal in [Goal::Results, Goal::Plain] {
            let mut targets = Vec::new();
            for (left, right) in cases.clone() {
                let mut of_case = self.targets_of(operation, goal, left, right);
                self.aim(operation, goal, &mut of_case, FIRST_PATIENCE);
                targets.append(&mut of_case);
            }
            let patience = self.searcher.effort().limit(operation.patience, 8);
            self.aim(operation, goal, &mut targets, patience);
            self.keep_open(goal, targets.iter().map(|target| target.token).collect());
        }
    }

    /// What the two blocks may give, among the open tokens.
    fn targets_of<'b>(
        &mut self,
        operation: &BlockOperation,
        goal: Goal,
        left: &'b Block,
        right: &'b Block,
    ) -> Vec<Target<'b>> {
        let (operator, open, mut targets) = (operation.operator, self.open(goal), Vec::new());
        let image = match goal {
            _ if open.is_empty() => return targets,
            Goal::Results => operator.image(left, right),
            Goal::Plain => [operator.plain_image(left, right), None],
        };
        let mut add = |token, results| targets.push(Target { token, results, left, right });
        image.iter().flatten().for_each(|part| operation.blocks.each_meeting(part, open, &mut add));
        if operator.is_sum() {
            targets.retain(|target| {
                let operands = operator.solve_sum(left, right, &target.results);
                operands.map(|(a, b)| self.observe_words(operation, a, b, Some(target))).is_some()
            });
        }
        targets
    }

    /// Guesses operands for each target in turn, and drops those whose token has been seen.
    fn aim(
        &mut self,
        operation: &BlockOperation,
        goal: Goal,
        targets: &mut Vec<Target>,
        patience: u32,
    ) {
        let (operator, mut misses) = (operation.operator, 0);
        // A right operand that served one target is likely to serve the next.
        let mut last_right = None;
        while misses < patience && !targets.is_empty() {
            targets.retain(|target| {
                let Target { token, results, left, right } = target;
                if !self.open(goal).contains(*token) {
                    return false;
                }
                let rng = &mut self.rng;
                let (b, result) = match last_right.filter(|&b| right.contains(b)) {
                    Some(b) => (b, results.ends()[0]),
                    None => {
                        let result = results.draw(rng);
                        (operator.guess_right(left, right, result, rng), result)
                    }
                };
                let a = operator.guess_left(left, b, result, rng);
                let is_new = self.observe_words(operation, a, b, Some(target));
                let is_hit = !self.open(goal).contains(*token);
                last_right = is_hit.then_some(b);
                misses = if is_new { 0 } else { misses + 1 };
                !is_hit
            });
        }
    }

    /// [`Self::observe`] for members of the arguments' blocks. `likely` spares a search for the token.
    fn observe_words(
        &mut self,
        operation: &BlockOperation,
        a: i128,
        b: i128,
        likely: Option<&Target>,
    ) -> bool {
        let (operator, finding) = (operation.operator, &mut *self.finding);
        let (token, overflows) = if operator.op.is_test() {
            (if operator.op.holds(&a, &b) { Domain::TRUE } else { Domain::FALSE }, false)
        } else {
            let Some(result) = operator.apply(a, b) else {
                return finding.traps.replace(true).is_none();
            };
            let hit = likely.filter(|target| target.results.contains(result));
            let token = hit.map_or_else(|| operation.blocks.token_of(result), |hit| hit.token);
            (token, operator.overflows(a, b, result))
        };
        let is_new = match self.claim {
            Some(_) => {
                let inputs = [a, b].map(|n| Value::Integer(n.into()));
                finding.record(token, &inputs[2 - self.arguments.len()..], self.claim)
            }
            None => finding.results.record(token),
        };
        let plain = finding.plain.as_mut().filter(|_| !overflows);
        is_new | plain.is_some_and(|plain| plain.record(token))
    }
}
