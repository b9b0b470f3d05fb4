//! What the prover found, as plain data.

use serde::{Deserialize, Serialize};

use crate::abstraction::{Token, TokenSet};
use crate::logic::concrete::Value;
use crate::logic::solver::Answer;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// The search for a value that has no token. If there is one, nothing else was looked into.
    pub unclassified: Answer,
    /// For each token, how many values it has.
    pub cardinalities: Vec<Cardinality>,
    /// The arms that are proved never to be taken.
    pub dead_arms: Vec<usize>,
    /// For each operation its cells, or none if it was out of scope.
    pub operations: Vec<Vec<Finding>>,
    /// For each method, the search for inputs that have no outcome.
    pub undefined: Vec<Answer>,
    /// Whether an operation uses another abstraction that is not total. Then none was looked into.
    pub is_blocked: bool,
    pub timed_out: bool,
    /// After a time-out, the cell that was being settled.
    pub stopped_at: Option<UndecidedCell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UndecidedCell {
    pub operation: usize,
    pub cell: usize,
}

impl Findings {
    /// The tokens that are proved to have no value.
    pub fn empty_tokens(&self) -> TokenSet {
        let tokens = 0..self.cardinalities.len();
        tokens.filter(|&token| self.cardinalities[token] == Cardinality::None).collect()
    }

    /// For a prover that did not come back.
    pub fn abandoned() -> Self {
        Self { timed_out: true, ..Self::default() }
    }
}

/// How many values a token has.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cardinality {
    None,
    One(Value),
    Several(Value, Value),
    Undecided,
}

/// How far the search for the tokens of some results has got. The rest are proved impossible.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub found: TokenSet,
    pub open: TokenSet,
}

impl Reach {
    pub fn possible(self) -> TokenSet {
        self.found | self.open
    }

    /// Whether the token is new.
    pub(super) fn record(&mut self, token: Token) -> bool {
        let is_new = !self.found.contains(token);
        self.found.insert(token);
        self.open.remove(token);
        is_new
    }
}

/// What is known of one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub results: Reach,
    /// The results without an overflow, where the table records that.
    pub plain: Option<Reach>,
    /// `None` while it is open.
    pub traps: Option<bool>,
    /// Operands whose result the cell's rule leaves out.
    pub witness: Option<Box<[Value]>>,
}

impl Finding {
    /// Notes that `inputs` give this token, and keeps them if that is the first to break `claim`.
    /// Tells whether the token is new.
    pub(super) fn record(
        &mut self,
        token: Token,
        inputs: &[Value],
        claim: Option<TokenSet>,
    ) -> bool {
        let is_new = self.results.record(token);
        if is_new && claim.is_some_and(|claim| !claim.contains(token)) {
            self.witness.get_or_insert_with(|| inputs.into());
        }
        is_new
    }

    pub(super) fn open_plain(&self) -> TokenSet {
        self.plain.map_or(TokenSet::EMPTY, |plain| plain.open & self.results.possible())
    }

    pub fn is_settled(&self) -> bool {
        self.results.open.is_empty() && self.open_plain().is_empty() && self.traps.is_some()
    }
}
