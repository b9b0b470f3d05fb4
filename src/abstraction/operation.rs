//! Operations on domains, their cells, and the rules that a user wrote for them.

use std::collections::HashSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Domain, Token, TokenSet};
use crate::concrete::{Formula, Op, Overflow, Value};
use crate::source::Span;

/// One token for each operand.
pub(crate) type Arguments = SmallVec<[Token; 3]>;

pub(crate) struct Operation {
    pub op: Op,
    pub operands: Vec<Arc<Domain>>,
    pub result: Arc<Domain>,
    pub formula: Formula,
}

impl Operation {
    pub fn built_in(op: Op, domain: &Arc<Domain>) -> Self {
        Self {
            op,
            operands: vec![Arc::clone(domain); op.arity()],
            result: if op.is_test() { Domain::truth() } else { Arc::clone(domain) },
            formula: Formula::of_operator(op, domain.ty(), Overflow::Wraps),
        }
    }

    pub fn name(&self) -> &str {
        self.op.name()
    }

    /// The formula that traps where this one overflows, if the table records overflows.
    pub fn checked_formula(&self) -> Option<Formula> {
        let ty = self.operands[0].ty();
        self.op.tracks_overflow(ty).then(|| Formula::of_operator(self.op, ty, Overflow::Traps))
    }

    pub fn shape(&self) -> Shape {
        Shape(self.operands.iter().map(|domain| domain.tokens.len()).collect())
    }

    pub fn argument_names(&self, cell: usize) -> impl Iterator<Item = &str> + Clone {
        let arguments = self.shape().arguments(cell);
        self.operands.iter().zip(arguments).map(|(domain, token)| &*domain.tokens[token])
    }

    /// A cell as a rule's left side is written: `(NEG, POS)`.
    pub fn spell_pattern(&self, cell: usize) -> String {
        format!("({})", self.argument_names(cell).collect::<Vec<_>>().join(", "))
    }

    /// The operation on operands that are already spelt: `a + b`.
    pub fn spell(&self, operands: &[impl AsRef<str>]) -> String {
        let symbol = self.op.symbol(self.operands[0].ty());
        match operands {
            [a, b] => format!("{} {symbol} {}", a.as_ref(), b.as_ref()),
            _ => format!("{symbol}{}", operands[0].as_ref()),
        }
    }

    /// The operation on values: `0 - (-1)`.
    pub fn spell_values(&self, values: &[Value]) -> String {
        let operand = |(position, value): (usize, &Value)| {
            let text = value.to_string();
            let follows_symbol = position + 1 == values.len();
            let is_unclear = text.contains('/') || follows_symbol && text.starts_with('-');
            if is_unclear { format!("({text})") } else { text }
        };
        self.spell(&values.iter().enumerate().map(operand).collect::<Vec<_>>())
    }
}

/// How many tokens each operand has. Cells are numbered with the last operand running fastest.
#[derive(Clone, Debug)]
pub(crate) struct Shape(pub SmallVec<[usize; 3]>);

impl Shape {
    pub fn cells(&self) -> usize {
        self.0.iter().product()
    }

    pub fn arguments(&self, mut cell: usize) -> Arguments {
        let mut arguments = self.0.clone();
        for argument in arguments.iter_mut().rev() {
            (*argument, cell) = (cell % *argument, cell / *argument);
        }
        arguments
    }
}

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
    pub left: Span,
    pub right: Span,
}

impl Rule {
    pub fn span(&self) -> Span {
        self.left.to(self.right)
    }

    pub fn results(&self, arguments: &[Token]) -> TokenSet {
        self.tokens | self.copied.iter().map(|&operand| arguments[operand]).collect()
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
