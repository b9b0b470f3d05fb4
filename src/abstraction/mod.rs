//! Finite abstractions, from syntax to proved tables, in three passes that neither read nor print.
//!
//! An abstraction gives each value one of a few tokens, as in Bandera (Dwyer and others, ICSE 2001).
//! Its tables are the best abstract transformers (Cousot and Cousot, POPL 1979) on sets of tokens.
//!
//! 1. [`check`] resolves names and types, and expands instances. After it an [`Abstraction`] is well formed.
//! 2. [`prove`] finds what is true of it. It sees no names and no spans, so it can be cached.
//! 3. [`judge`] compares that with what was written, and makes the [`Table`].

mod check;
mod classifier;
mod domain;
mod judge;
pub(crate) mod operation;
mod prove;
mod rules;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;

use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use check::rules::operator_of;
pub(crate) use check::{Checked, check, instantiate, subjects};
pub(crate) use classifier::Classifier;
pub(crate) use domain::Domain;
#[cfg(feature = "cli")]
pub(crate) use judge::conjecture;
pub(crate) use judge::{Judgement, Unsound, judge, report_unsettled};
pub(crate) use operation::{Exit, Method, Operation};
#[cfg(feature = "cli")]
pub(crate) use prove::Cardinality;
pub(crate) use prove::{Factors, Findings, ProductTokens, Question, Scope, product_tokens, prove};
pub(crate) use rules::{OperationRules, Rules};
pub(crate) use table::{Cell, OperationTable, Table};
pub(crate) use tokens::{Token, TokenSet};

use crate::base::diagnostic::Context;
use crate::base::source::Span;
use crate::logic::concrete::Type;

/// What a user wrote about a [`Domain`], with the places where they wrote it.
pub(crate) struct Abstraction {
    pub domain: Arc<Domain>,
    pub role: Role,
    /// The instances through which its definition was reached.
    pub context: Context,
    pub doc: Option<String>,
    pub token_docs: Vec<Option<String>>,
    /// The type in the header, which the user may have overridden.
    pub declared_type: Type,
    pub places: Places,
    pub default: Option<TokenUse>,
    pub one_to_one: Vec<TokenUse>,
    /// Every operation of the type, whether or not it has rules.
    pub operations: Vec<OperationRules>,
}

/// A token where `DEFAULT`, `ONE2ONE` or an arm names it.
#[derive(Clone, Copy)]
pub(crate) struct TokenUse {
    pub token: Token,
    pub span: Span,
}

/// Why a program has an abstraction. All are proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The file defines it.
    Own,
    /// It stands in for a model that the file defines.
    Model,
    /// The file imports it, or its methods need it.
    Used,
}

/// Where the parts of an abstraction are written.
pub(crate) struct Places {
    pub name: Span,
    pub tokens: Vec<Span>,
    pub function: Span,
    pub arms: Vec<Span>,
}
