//! Temporal properties: patterns, LTL, and the automata that accept their violations.
//!
//! It knows nothing of Java. What a location or a condition means is up to an extractor.

mod automaton;
mod check;
mod formula;
mod patterns;
#[cfg(test)]
mod tests;

pub(crate) use automaton::{Automaton, Letters};
pub(crate) use check::{Atom, Condition, Specification, check};
pub(crate) use formula::{Connective, Formula, Letter, Logic, MOST_ATOMS, Temporal};
