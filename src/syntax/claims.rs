//! The syntax tree of a `.prop` file's own statements. Formulas are among the file's expressions.

use super::ast::{ExprId, Factor, Name};
use crate::base::source::Span;

#[derive(Debug)]
pub(crate) enum Claim {
    Predicate(Name, ExprId),
    Property(Name, Box<Demand>),
    Binding(Binding),
    /// `accept race FIELD`
    Acceptance(Name, Name),
    Typestate(Typestate),
}

#[derive(Debug)]
pub(crate) enum Demand {
    Ltl(ExprId),
    Pattern(Pattern<ExprId>, Scope<ExprId>),
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern<P> {
    Absent(P),
    Universal(P),
    Exists(P),
    /// How often it may become true.
    Bounded(P, u32),
    /// Two chains, of which the second is the trigger.
    Precedes(Vec<P>, Vec<P>),
    Responds(Vec<P>, Vec<P>),
}

#[derive(Clone, Debug)]
pub(crate) enum Scope<P> {
    Globally,
    Before(P),
    After(P),
    Between(P, P),
    Until(P, P),
}

/// `bind TARGET : FACTORS`
#[derive(Debug)]
pub(crate) struct Binding {
    pub target: Name,
    pub factors: Vec<Factor>,
}

/// `typestate NAME for CLASSES`, and its automaton.
#[derive(Debug)]
pub(crate) struct Typestate {
    pub name: Name,
    pub classes: Vec<Name>,
    pub protocol: Protocol,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Protocol {
    /// That of another typestate.
    Named(Name),
    Lines(Vec<Line>),
}

#[derive(Debug)]
pub(crate) enum Line {
    Start(Name),
    Accept(Vec<Name>),
    /// No sources stand for `_`.
    Transition {
        sources: Vec<Name>,
        events: Vec<Event>,
        target: Name,
    },
}

/// A method or `new`, with its parameters' types if only one overload is meant.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub method: Name,
    pub parameters: Option<Vec<Name>>,
    /// What follows `=`, if the event is the return of the call.
    pub result: Option<Name>,
}

/// What only a predicate can have.
#[derive(Clone, Debug)]
pub(crate) enum Probe {
    /// `ARRAY[INDEX]`
    Element,
    /// `.NAME` after a bracket.
    Member(Name),
    At(Location),
}

/// `at OWNER:POINT`
#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// A method, or for a line a file.
    pub owner: Name,
    pub point: Point,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Point {
    Line(u32, Span),
    Entry,
    Return,
    Call(Name),
}

impl Probe {
    pub fn operands(&self) -> usize {
        match self {
            Self::Element => 2,
            Self::Member(_) => 1,
            Self::At(_) => 0,
        }
    }
}
