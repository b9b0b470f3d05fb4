//! Abstract domains with any number of elements, from syntax to proved blocks.
//!
//! 1. [`check`] resolves names and types, expands instances and products, and derives the blocks
//!    that are left out. Each block becomes a [`Routine`].
//! 2. [`Obligation`] states what must be true of a written block, as queries for the solver.
//! 3. [`explain`] runs a block on a counterexample, and says what goes wrong.
//! 4. [`precision`] decides whether a block is the best possible, and `synthesis` writes such blocks.

mod check;
mod explain;
mod lower;
mod obligation;
pub(crate) mod precision;
mod routine;
#[cfg(feature = "cli")]
pub(crate) mod synthesis;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub(crate) use check::{Selection, check};
#[cfg(feature = "cli")]
pub(crate) use check::{block_keywords, field_names, lattice_blocks};
pub(crate) use explain::{Refutation, explain};
pub(crate) use lower::Lowering;
pub(crate) use obligation::{Finding, Obligation};
pub(crate) use routine::{Loop, Routine, Statement};

use crate::base::diagnostic::Context;
use crate::base::source::Span;
use crate::logic::concrete::{Op, Type};
use crate::typing::{BlockId, Carrier, DomainId};

/// The domains of a file and of its imports. It means something only if no error was reported.
#[derive(Default)]
pub(crate) struct Domains {
    pub carriers: Rc<[Carrier]>,
    /// One for each carrier.
    pub all: Vec<Domain>,
    pub blocks: Vec<Block>,
    /// The names of the definitions that have an instance.
    pub instantiated: Vec<Span>,
}

impl Domains {
    pub fn block_named(&self, domain: DomainId, name: &str) -> BlockId {
        self.carriers[domain].signature(name).expect("every domain has it").block
    }

    pub fn blocks_of(&self, domain: DomainId) -> impl Iterator<Item = (BlockId, &Block)> {
        self.blocks.iter().enumerate().filter(move |(_, block)| block.domain == domain)
    }

    /// The domain that a definition of the file gives.
    pub fn named_at(&self, name: Span) -> Option<DomainId> {
        self.defined().find(|&domain| self.all[domain].span == name)
    }

    /// Those that the file itself defines.
    pub fn defined(&self) -> impl Iterator<Item = DomainId> {
        (0..self.all.len()).filter(|&domain| self.all[domain].is_defined_here)
    }
}

pub(crate) struct Domain {
    /// Of its name.
    pub span: Span,
    pub doc: Option<String>,
    pub is_defined_here: bool,
    /// The instances through which its definition was reached.
    pub context: Context,
    /// The domains of its fields, if it is a product.
    pub factors: Vec<DomainId>,
}

pub(crate) struct Block {
    pub domain: DomainId,
    /// As in JSON, and as other blocks call it.
    pub name: String,
    pub role: Role,
    pub origin: Origin,
    /// All of its text. That of a meaning is the formula.
    pub span: Option<Span>,
    pub claims_best: bool,
    pub doc: Option<String>,
    pub routine: Routine,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// With this header. Only these need a proof.
    Written(Span),
    /// It follows from other blocks.
    Derived,
    /// It says nothing, and so is sound.
    Default,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    Invariant,
    Contains,
    Abstract,
    Top,
    Join,
    Meet,
    Order,
    Widen,
    Rank,
    /// What an operation computes on values. It has no result where it traps or has no case.
    Meaning,
    /// The transfer function of an operator or of a test.
    Transfer(Operation),
    /// The operands, once a test has had this outcome.
    Narrow(Operation, bool),
    /// The operands, once the result is known.
    Backward(Operation),
    Convert(DomainId),
    /// Sharpens the factors of a product at these positions by one another.
    Reduce(Vec<usize>),
    /// Applies each reduction of a product.
    Reduced,
}

impl Role {
    /// Whether its block can be the best possible.
    pub fn has_precision(&self) -> bool {
        self.operation().is_some()
            || matches!(self, Self::Abstract | Self::Join | Self::Meet | Self::Convert(_))
    }

    pub fn operation(&self) -> Option<&Operation> {
        match self {
            Self::Transfer(operation) | Self::Narrow(operation, _) | Self::Backward(operation) => {
                Some(operation)
            }
            _ => None,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Operation {
    pub name: String,
    /// `None` if the user has defined it.
    pub op: Option<Op>,
    pub arity: usize,
    pub is_test: bool,
    pub meaning: BlockId,
}

impl Operation {
    /// The operation on operands that are written so.
    pub fn spell(&self, ty: Type, operands: &[String]) -> String {
        match (self.op.map(|op| op.symbol(ty)), operands) {
            (Some(symbol), [only]) if only.starts_with('-') => format!("{symbol}({only})"),
            (Some(symbol), [only]) => format!("{symbol}{only}"),
            (Some(symbol), [left, right]) => format!("{left} {symbol} {right}"),
            _ => format!("{}({})", self.name, operands.join(", ")),
        }
    }
}
