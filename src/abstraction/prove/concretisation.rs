//! The concretisation of each token: regions that are proved to hold all of its values.

use super::blocks::Blocks;
use super::integer_runs::{Failure, Partition};
use super::pieces::{self, Piece};
use super::samples::likely_values;
use super::{Cardinality, bit_patterns, float_runs};
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{Machine, NodeId, Nodes, Value};
use crate::logic::solver::{Answer, Progression, Region, Searcher};

/// Dead arms are only warned of, so a huge function is not searched for them.
const MAX_ARMS_TIMES_NODES: usize = 4_000_000;
/// A token of one block for each sign has this many.
const FEW_BLOCKS: usize = 3;

pub(super) struct Concretisation<'a> {
    pub classifier: &'a Classifier,
    partition: Option<Partition>,
    /// For each token, pieces that hold all its values.
    pub pieces: Vec<Vec<Piece>>,
    /// The same values exactly, where they are a few blocks of machine integers.
    pub blocks: Option<Blocks>,
}

impl<'a> Concretisation<'a> {
    /// Also the search for a value without a token. If one is found, there are no pieces.
    pub fn of(classifier: &'a Classifier, searcher: &mut Searcher) -> (Self, Answer) {
        let mut found = Self { classifier, partition: None, pieces: Vec::new(), blocks: None };
        let runs = match classifier.ty.float() {
            Some(format) => {
                float_runs::pieces(classifier, format, searcher).map(|all| found.pieces = all)
            }
            None => Partition::prove(classifier, searcher).map(|partition| found.adopt(partition)),
        };
        if !matches!(runs, Err(Failure::Unclassified(_))) {
            found.find_blocks(searcher);
        }
        let unclassified = match runs {
            Ok(()) => Answer::Impossible,
            Err(Failure::Unclassified(value)) => found.search(Some(value), searcher),
            Err(Failure::Irregular) if found.blocks.is_some() => Answer::Impossible,
            Err(Failure::Irregular) => found.search(None, searcher),
        };
        (found, unclassified)
    }

    fn adopt(&mut self, partition: Partition) {
        let mut runs = vec![Vec::new(); self.classifier.tokens];
        partition.runs().for_each(|run| runs[run.token].push(&run.members));
        let of_token = |runs: &Vec<_>| pieces::of_runs(self.classifier, runs, partition.modulus());
        self.pieces = runs.iter().map(of_token).collect();
        self.partition = Some(partition);
    }

    /// Takes the runs or the patterns of bits, whichever make fewer blocks.
    fn find_blocks(&mut self, searcher: &mut Searcher) {
        let ty = self.classifier.ty;
        if !(ty.machine().is_some_and(Machine::is_standard) && searcher.effort().methods.evaluation)
        {
            return;
        }
        let of_runs = self.partition.as_ref().and_then(|_| Blocks::of_pieces(&self.pieces));
        let are_few = |blocks: &Blocks| blocks.of_token.iter().all(|all| all.len() <= FEW_BLOCKS);
        let mut of_bits = None;
        if !of_runs.as_ref().is_some_and(are_few) {
            of_bits = bit_patterns::prove(self.classifier, searcher);
        }
        if let (None, Some(blocks)) = (&self.partition, &of_bits) {
            let pieces =
                |all: &Vec<_>| all.iter().map(|block| Piece::of_block(ty, block)).collect();
            self.pieces = blocks.of_token.iter().map(pieces).collect();
        }
        self.blocks = of_runs.into_iter().chain(of_bits).min_by_key(Blocks::count);
    }

    fn search(&mut self, unclassified: Option<Value>, searcher: &mut Searcher) -> Answer {
        let classifier = self.classifier;
        let mut members = vec![Vec::new(); classifier.tokens];
        for value in likely_values(classifier).into_iter().chain(unclassified) {
            match classifier.token_of(&value) {
                Some(token) => members[token].push(value),
                None => return Answer::Found(vec![value]),
            }
        }
        // The attempt at a partition must not use up what the obligations need.
        searcher.set_budget(searcher.effort().budget());
        let answer = searcher.insist(&classifier.lacks_any(), &[Region::of_type(classifier.ty)]);
        if !matches!(answer, Answer::Found(_)) {
            let search = |(token, known)| pieces::by_search(classifier, token, known, searcher);
            self.pieces = members.into_iter().enumerate().map(search).collect();
        }
        answer
    }

    pub fn cardinalities(&self) -> Vec<Cardinality> {
        let of_token = |pieces: &Vec<Piece>| {
            let mut members = pieces.iter().flat_map(|piece| &piece.samples).cloned();
            match (members.next(), members.next()) {
                (Some(first), Some(second)) => Cardinality::Several(first, second),
                _ if pieces.iter().any(|piece| !piece.is_exact) => Cardinality::Undecided,
                (Some(only), _) => Cardinality::One(only),
                _ => Cardinality::None,
            }
        };
        self.pieces.iter().map(of_token).collect()
    }

    /// The arms that are proved never to be taken.
    pub fn dead_arms(&self, searcher: &mut Searcher) -> Vec<usize> {
        let (classifier, arms) = (self.classifier, &self.classifier.arms);
        if arms.len().saturating_mul(classifier.nodes.len()) > MAX_ARMS_TIMES_NODES {
            return Vec::new();
        }
        let is_dead = |&arm: &usize| {
            let pieces = &self.pieces[arms[arm].token];
            if arms.iter().filter(|other| other.token == arms[arm].token).count() == 1 {
                return pieces.is_empty();
            }
            let formula =
                classifier.formula(|nodes, n| classifier.takes_arm(nodes, &[n], |a| a == arm));
            let mut samples = pieces.iter().flat_map(|piece| &piece.samples);
            !samples.any(|sample| formula.holds(std::slice::from_ref(sample)))
                && pieces.iter().all(|piece| {
                    searcher.find(&formula, std::slice::from_ref(&piece.region))
                        == Answer::Impossible
                })
        };
        (0..arms.len()).filter(is_dead).collect()
    }

    /// The tokens that are not proved empty.
    pub fn inhabited(&self) -> TokenSet {
        (0..self.pieces.len()).filter(|&token| !self.pieces[token].is_empty()).collect()
    }

    /// What [`Self::token_of`] costs, in nodes evaluated.
    pub fn cost(&self) -> usize {
        if self.partition.is_some() { 1 } else { self.classifier.nodes.len() }
    }

    pub fn token_of(&self, value: &Value) -> Option<Token> {
        match (&self.partition, value) {
            (Some(partition), Value::Integer(n)) => Some(partition.token_of(n)),
            _ => self.classifier.token_of(value),
        }
    }

    /// A node that tells whether `value` has a token in `set`.
    pub fn token_in(&self, nodes: &mut Nodes, value: NodeId, set: TokenSet) -> NodeId {
        match &self.partition {
            // With many residues, the guards as written are the shorter form.
            Some(partition) if partition.modulus() <= self.classifier.nodes.len() => {
                partition.token_in(nodes, value, set)
            }
            // Ranges of floats suit interval evaluation better than the guards that made them.
            None if self.classifier.ty.float().is_some()
                && self.pieces.iter().flatten().all(|p| p.is_exact) =>
            {
                let pieces = set.iter().flat_map(|token| &self.pieces[token]);
                let tests = pieces.map(|piece| piece.region.test(nodes, value)).collect();
                nodes.any(tests)
            }
            _ => self.classifier.token_in(nodes, value, set),
        }
    }

    /// The tokens in `among` that a member of `values` may have.
    pub fn tokens_meeting(&self, values: &Progression, among: TokenSet) -> TokenSet {
        if let Some(partition) = &self.partition {
            return partition.tokens_meeting(values, among);
        }
        let meets = |piece: &Piece| {
            piece.region.members().is_none_or(|members| members.intersection(values).is_some())
        };
        among.iter().filter(|&token| self.pieces[token].iter().any(meets)).collect()
    }
}
