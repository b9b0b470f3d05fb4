//! A classifier on machine integers as disjoint blocks, with a decision tree that finds them.

use super::pieces::Piece;
use crate::abstraction::{Token, TokenSet};
use crate::logic::solver::{Bits, Block};

/// A progression that is no block is listed value by value, if it has at most this many.
const MAX_POINTS: u64 = 4;

pub(super) struct Blocks {
    /// For each token, blocks that hold exactly its values. Each is of one sign, or is zero.
    pub of_token: Vec<Vec<Block>>,
    tree: Tree,
}

struct Tree {
    tokens: TokenSet,
    shape: Shape,
}

enum Shape {
    Leaf(Vec<(Token, Block)>),
    /// The blocks of whose members the test is false, and those of whose members it is true.
    Fork(Test, Box<[Tree; 2]>),
}

#[derive(Clone, Copy)]
enum Test {
    HasBit(u64),
    AtLeast(i128),
}

impl Test {
    fn holds(self, n: i128) -> bool {
        match self {
            Self::HasBit(bit) => n as u64 & bit != 0,
            Self::AtLeast(cut) => n >= cut,
        }
    }

    /// `None` unless it is the same for all members.
    fn outcome(self, block: &Block) -> Option<bool> {
        let is_same = match self {
            Self::HasBit(bit) => block.bits().known & bit != 0,
            Self::AtLeast(_) => self.holds(block.low()) == self.holds(block.high()),
        };
        is_same.then(|| self.holds(block.low()))
    }
}

impl Blocks {
    pub fn new(of_token: Vec<Vec<Block>>) -> Self {
        let labelled = |(token, blocks): (Token, &Vec<Block>)| {
            blocks.iter().map(|&block| (token, block)).collect::<Vec<_>>()
        };
        let tree = Tree::of(of_token.iter().enumerate().flat_map(labelled).collect());
        Self { of_token, tree }
    }

    /// `None` unless every piece is exact, and is a block or a few values.
    pub fn of_pieces(pieces: &[Vec<Piece>]) -> Option<Self> {
        let of_piece = |piece: &Piece| {
            let members = piece.region.members().filter(|_| piece.is_exact)?;
            let count = piece.region.count();
            let point =
                |i| i128::try_from(piece.region.nth(i).as_integer()?).ok().map(Block::point);
            match Block::of_progression(&members) {
                Some(block) => Some(vec![block]),
                None if count <= MAX_POINTS => (0..count).map(point).collect(),
                None => None,
            }
        };
        let of_token = |pieces: &Vec<Piece>| {
            Some(pieces.iter().map(of_piece).collect::<Option<Vec<_>>>()?.concat())
        };
        pieces.iter().map(of_token).collect::<Option<_>>().map(Self::new)
    }

    pub fn count(&self) -> usize {
        self.of_token.iter().map(Vec::len).sum()
    }

    pub fn token_of(&self, n: i128) -> Token {
        let mut tree = &self.tree;
        loop {
            match &tree.shape {
                Shape::Fork(test, sides) => tree = &sides[usize::from(test.holds(n))],
                Shape::Leaf(blocks) => {
                    let found = blocks.iter().find(|(_, block)| block.contains(n));
                    let &(token, _) = found.expect("the blocks cover the type");
                    return token;
                }
            }
        }
    }

    /// Visits what `values` shares with each block of a token in `among`.
    pub fn each_meeting(
        &self,
        values: &Block,
        among: TokenSet,
        visit: &mut impl FnMut(Token, Block),
    ) {
        self.tree.each_meeting(values, &among, visit);
    }

    /// For each token, one value for each distance by which its values shift.
    pub fn as_distances(&self, width: u8) -> Vec<Vec<Block>> {
        let class = |distance| Bits::of(distance, u64::from(width) - 1);
        let of_token = |blocks: &Vec<Block>| {
            let member = |bits| blocks.iter().find_map(|block| block.with_bits(bits));
            let members = (0..width.into()).map(class).filter_map(member);
            members.map(|block| Block::point(block.ends()[0])).collect()
        };
        self.of_token.iter().map(of_token).collect()
    }
}

impl Tree {
    fn of(blocks: Vec<(Token, Block)>) -> Self {
        let tokens = blocks.iter().map(|&(token, _)| token).collect();
        let Some(test) = most_even_test(&blocks) else {
            return Self { tokens, shape: Shape::Leaf(blocks) };
        };
        let (passing, failing) = blocks.into_iter().partition(|(_, block)| test.holds(block.low()));
        Self { tokens, shape: Shape::Fork(test, Box::new([failing, passing].map(Self::of))) }
    }

    fn each_meeting(&self, values: &Block, among: &TokenSet, visit: &mut impl FnMut(Token, Block)) {
        match &self.shape {
            _ if !self.tokens.meets(among) => {}
            Shape::Fork(test, sides) => match test.outcome(values) {
                Some(outcome) => sides[usize::from(outcome)].each_meeting(values, among, visit),
                None => sides.iter().for_each(|side| side.each_meeting(values, among, visit)),
            },
            Shape::Leaf(blocks) => {
                for (token, block) in blocks.iter().filter(|&&(token, _)| among.contains(token)) {
                    block.meet(values).into_iter().for_each(|shared| visit(*token, shared));
                }
            }
        }
    }
}

/// A test that cuts no block in two, and has some on each side.
fn most_even_test(blocks: &[(Token, Block)]) -> Option<Test> {
    let bits = (0..u64::BITS).map(|place| Test::HasBit(1 << place));
    let cuts = blocks.iter().map(|(_, block)| Test::AtLeast(block.low()));
    let smaller_side = |test: Test| {
        let outcomes = blocks.iter().map(|(_, block)| test.outcome(block).map(usize::from));
        let passing = outcomes.sum::<Option<usize>>()?;
        Some((test, passing.min(blocks.len() - passing))).filter(|&(_, size)| size > 0)
    };
    bits.chain(cuts).filter_map(smaller_side).max_by_key(|&(_, size)| size).map(|(test, _)| test)
}
