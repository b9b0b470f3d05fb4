//! The rules that a user wrote for an operation.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::operation::{Arguments, Shape};
use super::{Operation, Token, TokenSet};
use crate::base::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Any,
    Token(Token),
    /// The same token as an earlier operand.
    SameAs(usize),
}

pub(crate) struct Rule {
    pub patterns: Vec<Pattern>,
    pub tokens: TokenSet,
    /// The operands whose own tokens are results too.
    pub copied: Vec<usize>,
    /// A method's outcomes that depend on the cell.
    pub by_argument: HashMap<Arguments, TokenSet>,
    pub left: Span,
    pub right: Span,
    /// Whether its text is this rule alone, and not a pattern for several.
    pub is_plain: bool,
}

impl Rule {
    pub fn span(&self) -> Span {
        self.left.to(self.right)
    }

    pub fn results(&self, arguments: &[Token]) -> TokenSet {
        let outcomes = self.by_argument.get(arguments).copied().unwrap_or_default();
        self.tokens | outcomes | self.copied.iter().map(|&operand| arguments[operand]).collect()
    }

    pub fn first_cell(&self, shape: &Shape) -> usize {
        let token =
            |pattern: &Pattern| if let Pattern::Token(token) = pattern { *token } else { 0 };
        let operands = self.patterns.iter().zip(&shape.0);
        operands.fold(0, |cell, (pattern, size)| cell * size + token(pattern))
    }

    pub fn matching_cells(&self, shape: &Shape) -> Vec<usize> {
        let mut cells = vec![0];
        for (position, (&pattern, &size)) in self.patterns.iter().zip(&shape.0).enumerate() {
            let tokens = |prefix: usize| match pattern {
                Pattern::Any => 0..size,
                Pattern::Token(token) => token..token + 1,
                Pattern::SameAs(earlier) => {
                    let token = Shape(shape.0[..position].into()).arguments(prefix)[earlier];
                    token..token + 1
                }
            };
            let extend = |&prefix: &usize| tokens(prefix).map(move |token| prefix * size + token);
            cells = cells.iter().flat_map(extend).collect();
        }
        cells
    }
}

/// An operation, with the rules that were written for it.
pub(crate) struct OperationRules {
    pub operation: Arc<Operation>,
    pub rules: Rules,
}

impl From<Operation> for OperationRules {
    fn from(operation: Operation) -> Self {
        Self { operation: Arc::new(operation), rules: Rules::default() }
    }
}

/// An operation's rules in order, and the one that decides each cell.
#[derive(Default)]
pub(crate) struct Rules {
    pub all: Vec<Rule>,
    /// Empty if there are no rules.
    deciding: Vec<Option<u32>>,
}

impl Rules {
    pub fn new(all: Vec<Rule>, shape: &Shape) -> Self {
        let mut deciding = vec![None; if all.is_empty() { 0 } else { shape.cells() }];
        // Skipping repeats bounds the work by the table's size, however many rules there are.
        let mut seen = HashSet::new();
        for (index, rule) in (0..).zip(&all).filter(|(_, rule)| seen.insert(&rule.patterns)) {
            for cell in rule.matching_cells(shape) {
                deciding[cell].get_or_insert(index);
            }
        }
        Self { all, deciding }
    }

    /// The position of the first rule that matches the cell.
    pub fn deciding(&self, cell: usize) -> Option<usize> {
        self.deciding.get(cell).copied().flatten().map(|index| index as usize)
    }

    /// The results that the rules give the cell.
    pub fn claim(&self, shape: &Shape, cell: usize) -> Option<TokenSet> {
        self.deciding(cell).map(|index| self.all[index].results(&shape.arguments(cell)))
    }
}
