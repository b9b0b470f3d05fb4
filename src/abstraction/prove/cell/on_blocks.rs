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
/// The most guesses, or splits, that are spent at a time on a cell, for each token.
const STEPS_FOR_A_TOKEN: u32 = 32;
/// Few tokens make few cells, which can each have as many steps as with this many tokens.
const MIN_TOKENS: usize = 32;

/// A built-in operation, with a block for each operand.
pub(super) struct BlockOperation<'a> {
    operator: Operator,
    blocks: &'a Blocks,
    /// A unary operator becomes a binary one, with this on the left.
    constant: Option<Block>,
    rights: Cow<'a, [Vec<Block>]>,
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
        Some(Self { operator: Operator { op, machine }, blocks, constant, rights })
    }

    /// Visits what two blocks may give, among some tokens.
    fn each_target(
        &self,
        goal: Goal,
        (left, right): Pair,
        among: TokenSet,
        mut visit: impl FnMut(Token, Block),
    ) {
        let image = match goal {
            _ if among.is_empty() => return,
            Goal::Results => self.operator.image(&left, &right),
            Goal::Plain => self.operator.plain_image(&left, &right).into_iter().collect(),
        };
        let mut visit = |token, results| {
            if self.operator.may_give(&left, &right, &results) {
                visit(token, results);
            }
        };
        image.iter().for_each(|part| self.blocks.each_meeting(part, among, &mut visit));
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

type Pair = (Block, Block);

/// Results that two blocks may give, all of one token.
#[derive(Clone, Copy)]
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
            // Whether a target can be reached is not known, so guesses and splits take turns.
            let tokens = operation.blocks.of_token.len().max(MIN_TOKENS) as u32;
            let most = self.searcher.effort().limit(STEPS_FOR_A_TOKEN * tokens, 8);
            let mut steps = FIRST_PATIENCE;
            while !targets.is_empty() && steps < most && !self.searcher.is_out_of_time() {
                steps = steps.saturating_mul(4);
                self.aim(operation, goal, &mut targets, steps);
                targets = self.narrowed(operation, goal, &targets, steps);
            }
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
        let (operator, mut targets) = (operation.operator, Vec::new());
        operation.each_target(goal, (*left, *right), self.open(goal), |token, results| {
            targets.push(Target { token, results, left, right });
        });
        if operator.is_sum() {
            targets.retain(|target| {
                let operands = operator.solve_sum(left, right, &target.results);
                operands.map(|(a, b)| self.observe_words(operation, a, b, Some(target))).is_some()
            });
        }
        targets
    }

    /// The targets that are left after each case is split up to `steps` times.
    fn narrowed<'b>(
        &mut self,
        operation: &BlockOperation,
        goal: Goal,
        targets: &[Target<'b>],
        steps: u32,
    ) -> Vec<Target<'b>> {
        let mut kept = Vec::new();
        for of_case in targets.chunk_by(|a, b| (a.left, a.right) == (b.left, b.right)) {
            let tokens = of_case.iter().map(|target| target.token).collect();
            let pair = (*of_case[0].left, *of_case[0].right);
            let undecided = self.branch_and_bound(operation, goal, pair, tokens, steps);
            kept.extend(of_case.iter().filter(|target| undecided.contains(target.token)));
        }
        kept
    }

    /// Splits two blocks until no part's image has one of `tokens` that is still open. Returns
    /// those that some part may yet give when the steps run out.
    fn branch_and_bound(
        &mut self,
        operation: &BlockOperation,
        goal: Goal,
        pair: Pair,
        tokens: TokenSet,
        steps: u32,
    ) -> TokenSet {
        let mut parts = vec![(pair, tokens)];
        for _ in 0..steps {
            let Some(((left, right), tokens)) = parts.pop() else { break };
            let mut possible = TokenSet::EMPTY;
            let among = tokens & self.open(goal);
            operation.each_target(goal, (left, right), among, |token, _| possible.insert(token));
            if possible.is_empty() {
                continue;
            }
            self.observe_words(operation, left.low(), right.low(), None);
            if !(left.is_point() && right.is_point()) {
                let halves = operation.operator.split(&left, &right, matches!(goal, Goal::Results));
                parts.extend(halves.into_iter().flatten().map(|half| (half, possible)));
            }
        }
        parts.into_iter().fold(TokenSet::EMPTY, |all, (_, tokens)| all | tokens) & self.open(goal)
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
