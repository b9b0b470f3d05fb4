//! A classifier that looks at bits, restated as blocks.
//!
//! Masks of high bits and alignments have too many runs, but few blocks. A block is split on a bit
//! for as long as it shows two tokens. Then each is proved to have its token throughout, so a bad
//! split costs only time.

use super::blocks::Blocks;
use super::pieces::{max_pieces, signs};
use crate::abstraction::{Classifier, Token};
use crate::logic::concrete::{Node, Value};
use crate::logic::solver::{Answer, Bits, Block, Interval, Progression, Region, Searcher};

/// How many random members of a block are classified, besides its ends.
const DRAWS: usize = 6;
/// Bounds the work of classifying members, in tokens times nodes.
const MAX_SIZE: usize = 1_000_000;

/// Success proves that every value has a token, and so that no guard traps.
pub(super) fn prove(classifier: &Classifier, searcher: &mut Searcher) -> Option<Blocks> {
    let looks_at_bits = |(node, _): (&Node, _)| matches!(node, Node::Apply(op, ..) if op.is_bitwise() || op.is_shift());
    let is_small = classifier.tokens * classifier.nodes.len() <= MAX_SIZE;
    if !(is_small && classifier.nodes.iter().any(looks_at_bits)) {
        return None;
    }
    let whole = Progression::whole(Interval::of_type(classifier.ty));
    let by_sign =
        signs().into_iter().filter_map(|sign| Block::of_progression(&whole.within(&sign)?));
    let splitter = Splitter { classifier };
    let mut rng = fastrand::Rng::with_seed(0);
    let guessed = splitter.refine(by_sign.collect(), |block, _| {
        Some((0..DRAWS).map(|_| block.draw(&mut rng)).collect())
    })?;
    let proved =
        splitter.refine(guessed.concat(), |block, token| splitter.search(block, token, searcher));
    proved.map(Blocks::new)
}

struct Splitter<'a> {
    classifier: &'a Classifier,
}

impl Splitter<'_> {
    fn arm_of(&self, n: i128) -> Option<usize> {
        self.classifier.arm_of(&Value::Integer(n.into())).ok()
    }

    /// Splits blocks until their ends, and the members that `suspects` gives, have one token.
    /// Returns those of each token, or `None` if they would be too many.
    fn refine(
        &self,
        mut blocks: Vec<Block>,
        mut suspects: impl FnMut(&Block, Token) -> Option<Vec<i128>>,
    ) -> Option<Vec<Vec<Block>>> {
        let token_of = |arm: usize| self.classifier.arms[arm].token;
        let mut of_token = vec![Vec::new(); self.classifier.tokens];
        blocks.reverse();
        while let Some(block) = blocks.pop() {
            let token = token_of(self.arm_of(block.low())?);
            let members = block.ends().into_iter().chain(suspects(&block, token)?);
            let mut members: Vec<_> =
                members.map(|n| Some((self.arm_of(n)?, n))).collect::<Option<_>>()?;
            // The earliest arm decides first, so its bits make the best splits.
            members.sort_unstable();
            let (arm, first) = members[0];
            match members.iter().rfind(|&&(other, _)| token_of(other) != token_of(arm)) {
                Some(&(_, other)) => {
                    let bit = self.deciding_bit(arm, first, other);
                    let half = |value| block.with_bits(Bits::of(value, bit));
                    blocks.extend([bit, 0].into_iter().filter_map(half));
                }
                None if of_token[token].len() == max_pieces(self.classifier) => return None,
                None => of_token[token].push(block),
            }
        }
        Some(of_token)
    }

    /// A bit in which `inside`, which takes `arm`, differs from `outside`, which does not. It is
    /// found by bisection, as more and more low bits are taken from `outside`.
    fn deciding_bit(&self, arm: usize, inside: i128, outside: i128) -> u64 {
        let (mut fewer, mut more) = (0, u64::BITS);
        while more - fewer > 1 {
            let middle = fewer.midpoint(more);
            let mixed = inside ^ (inside ^ outside) & ((1 << middle) - 1);
            *(if self.arm_of(mixed) == Some(arm) { &mut fewer } else { &mut more }) = middle;
        }
        1 << fewer
    }

    /// A member that lacks the token, or none if all are proved to have it.
    fn search(&self, block: &Block, token: Token, searcher: &mut Searcher) -> Option<Vec<i128>> {
        let classifier = self.classifier;
        let formula = classifier.formula(|nodes, n| {
            let facts = vec![block.test_bits(nodes, n), nodes.call(&classifier.lacks(token), &[n])];
            nodes.all(facts)
        });
        match searcher.insist(&formula, &[Region::integers(classifier.ty, block.hull())]) {
            Answer::Impossible => Some(Vec::new()),
            Answer::Found(point) => Some(vec![point[0].as_integer()?.try_into().ok()?]),
            Answer::Undecided => None,
        }
    }
}
