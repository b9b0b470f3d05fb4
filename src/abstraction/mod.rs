//! Abstractions, from syntax to proved tables, in three passes that neither read nor print.
//!
//! 1. [`check`] resolves names and types. After it an [`Abstraction`] is well formed.
//! 2. [`prove`] finds what is true of it. It sees no names and no places, so it can be cached.
//! 3. [`judge`] compares that with what was written, and makes the [`Table`].

mod check;
mod domain;
mod judge;
mod operation;
mod prove;
mod table;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::Arc;

pub(crate) use check::check;
pub(crate) use domain::{Classifier, Domain};
pub(crate) use judge::{Judgement, Unsound, conjecture, judge, report_widened};
pub(crate) use operation::{Operation, Rules};
pub(crate) use prove::{Census, Findings, Question, Scope, prove};
pub(crate) use table::{Cell, OperationTable, Table};
pub(crate) use tokens::{Token, TokenSet};

use crate::concrete::Type;
use crate::source::Span;

/// What a user wrote about a [`Domain`], with the places where they wrote it.
pub(crate) struct Abstraction {
    pub domain: Arc<Domain>,
    /// The type in the header, which the user may have overridden.
    pub declared_type: Type,
    pub places: Places,
    pub default: Option<(Token, Span)>,
    pub one_to_one: Vec<(Token, Span)>,
    /// Every operation of the type, whether or not it has rules.
    pub operations: Vec<(Arc<Operation>, Rules)>,
}

pub(crate) struct Places {
    pub name: Span,
    pub tokens: Vec<Span>,
    pub function: Span,
    pub arms: Vec<Span>,
}
