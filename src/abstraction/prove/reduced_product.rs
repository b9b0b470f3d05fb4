//! Finds the tokens of a reduced product: the pairs, one from each factor, that some value has.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cover::{Cover, FieldBox};
use crate::abstraction::tokens::MAX_TOKENS;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::base::deadline::Deadline;
use crate::logic::concrete::Value;
use crate::logic::solver::{Answer, Effort, Searcher, point_count};

/// How many random values of a box are tried, for each token that it might meet.
const DRAWS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Factors(pub [Arc<Classifier>; 2]);

#[derive(Serialize, Deserialize)]
pub(crate) enum ProductTokens {
    /// In order. The list is cut short once it is past the limit on tokens.
    Pairs(Vec<(Token, Token)>),
    /// One of the two gives this value no token.
    Partial(usize, Value),
    Open(Token, Token),
    Unknown,
}

pub(crate) fn product_tokens(
    Factors([left, right]): &Factors,
    effort: Effort,
    deadline: Deadline,
) -> ProductTokens {
    let mut searcher = Searcher::new(effort, deadline);
    let covers = [left, right].map(|classifier| Cover::of(classifier, &mut searcher));
    for (factor, cover) in covers.iter().enumerate() {
        match &cover.unclassified {
            Answer::Found(point) => return ProductTokens::Partial(factor, point[0].clone()),
            Answer::Undecided => return ProductTokens::Unknown,
            Answer::Impossible => {}
        }
    }
    let mut pairs = Vec::new();
    for (token, boxes) in covers[0].boxes.iter().enumerate() {
        let mut search =
            Search { left, right, token, met: TokenSet::EMPTY, searcher: &mut searcher };
        boxes.iter().for_each(|part| search.sample(part));
        for part in boxes {
            if let Err(other) = search.exhaust(part) {
                return ProductTokens::Open(token, other);
            }
        }
        pairs.extend(search.met.iter().map(|other| (token, other)));
        if pairs.len() > MAX_TOKENS {
            break;
        }
    }
    ProductTokens::Pairs(pairs)
}

struct Search<'a> {
    left: &'a Classifier,
    right: &'a Classifier,
    token: Token,
    met: TokenSet,
    searcher: &'a mut Searcher,
}

impl Search<'_> {
    fn observe(&mut self, fields: &[Value]) {
        if self.left.token_of_fields(fields) == Some(self.token)
            && let Some(other) = self.right.token_of_fields(fields)
        {
            self.met.insert(other);
        }
    }

    fn sample(&mut self, part: &FieldBox) {
        part.samples.iter().for_each(|sample| self.observe(sample));
        let mut rng = self.searcher.effort().rng(self.token);
        for _ in 0..point_count(&part.regions).min((DRAWS * self.right.tokens) as u64) {
            if let Some(point) =
                part.regions.iter().map(|r| r.draw(&mut rng)).collect::<Option<Vec<_>>>()
            {
                self.observe(&point);
            }
        }
    }

    /// Asks about all the tokens not met at once, and if that is too hard, about each alone.
    fn exhaust(&mut self, part: &FieldBox) -> Result<(), Token> {
        let all = TokenSet::all(self.right.tokens);
        if self.ask(part, all) {
            return Ok(());
        }
        all.iter().find(|&other| !self.ask(part, TokenSet::of(other))).map_or(Ok(()), Err)
    }

    /// Whether it is settled which of these tokens the box meets.
    fn ask(&mut self, part: &FieldBox, among: TokenSet) -> bool {
        while !(among - self.met).is_empty() {
            let formula = self.left.formula_on_fields(|nodes, fields| {
                let sides = [(self.left, TokenSet::of(self.token)), (self.right, among - self.met)];
                let facts =
                    sides.map(|(classifier, tokens)| classifier.is_member(nodes, fields, tokens));
                nodes.all(facts.to_vec())
            });
            match self.searcher.insist(&formula, &part.regions) {
                Answer::Found(point) => self.observe(&point),
                Answer::Impossible => break,
                Answer::Undecided => return false,
            }
        }
        true
    }
}
