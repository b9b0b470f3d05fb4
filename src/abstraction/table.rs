//! The compiler's product, which emitters and engines consume.

use std::sync::Arc;

use super::{Domain, Operation, Token, TokenSet};

pub(crate) struct Table {
    pub domain: Arc<Domain>,
    /// The token of the type's zero.
    pub default: Token,
    /// The tokens that the abstraction declares, and has been proved, to have exactly one value.
    pub one_to_one: TokenSet,
    pub operations: Vec<OperationTable>,
}

pub(crate) struct OperationTable {
    pub operation: Arc<Operation>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    /// Holds the token of every result.
    pub results: TokenSet,
    /// The results that are proved to need an overflow.
    pub overflow_only: TokenSet,
    pub traps: bool,
    /// Whether a question about the cell was left open, so that a sharper one may exist.
    pub unsettled: bool,
}

impl Cell {
    /// What an operation does on operands that may be in any of `cells`.
    pub fn union(cells: &[Self]) -> Self {
        let all = |part: fn(&Self) -> TokenSet| {
            cells.iter().map(part).fold(TokenSet::EMPTY, |a, b| a | b)
        };
        let results = all(|cell| cell.results);
        Self {
            results,
            overflow_only: results - all(|cell| cell.results - cell.overflow_only),
            traps: cells.iter().any(|cell| cell.traps),
            unsettled: cells.iter().any(|cell| cell.unsettled),
        }
    }
}
