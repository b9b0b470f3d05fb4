//! A classifier in the form that the search of cells needs.

use super::extent::{self, Piece};
use super::floats;
use super::partition::{Failure, Partition};
use super::samples::likely_values;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{NodeId, Nodes, Value};
use crate::logic::solver::{Answer, Progression, Region, Searcher};

pub(super) struct Survey<'a> {
    pub classifier: &'a Classifier,
    partition: Option<Partition>,
    /// For each token, pieces that hold all its values.
    pub extents: Vec<Vec<Piece>>,
}

impl<'a> Survey<'a> {
    /// Also the search for a value without a token. If one is found, the survey is empty.
    pub fn of(classifier: &'a Classifier, searcher: &mut Searcher) -> (Self, Answer) {
        let mut survey = Self { classifier, partition: None, extents: Vec::new() };
        let runs = match classifier.ty.float() {
            Some(format) => {
                floats::pieces(classifier, format, searcher).map(|all| survey.extents = all)
            }
            None => Partition::prove(classifier, searcher).map(|partition| survey.adopt(partition)),
        };
        let unclassified = match runs {
            Ok(()) => Answer::Impossible,
            Err(Failure::Unclassified(value)) => survey.search(Some(value), searcher),
            Err(Failure::Irregular) => survey.search(None, searcher),
        };
        (survey, unclassified)
    }

    fn adopt(&mut self, partition: Partition) {
        let mut runs = vec![Vec::new(); self.classifier.tokens];
        partition.runs().for_each(|run| runs[run.token].push(&run.members));
        let pieces = |runs: &Vec<_>| extent::of_runs(self.classifier, runs, partition.modulus());
        self.extents = runs.iter().map(pieces).collect();
        self.partition = Some(partition);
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
            let search = |(token, known)| extent::by_search(classifier, token, known, searcher);
            self.extents = members.into_iter().enumerate().map(search).collect();
        }
        answer
    }

    /// The tokens that are not proved empty.
    pub fn inhabited(&self) -> TokenSet {
        (0..self.extents.len()).filter(|&token| !self.extents[token].is_empty()).collect()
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
                && self.extents.iter().flatten().all(|p| p.is_exact) =>
            {
                let pieces = set.iter().flat_map(|token| &self.extents[token]);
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
        among.iter().filter(|&token| self.extents[token].iter().any(meets)).collect()
    }
}
