//! Properties of programs: patterns, LTL, the automata that accept their violations, and typestates.
//!
//! It knows nothing of Java. What a location or a condition means is up to an extractor.

mod automaton;
mod check;
mod definition;
mod explanation;
mod formula;
mod patterns;
#[cfg(test)]
mod tests;
mod typestate;

pub(crate) use automaton::{Automaton, Cube, Letters};
pub(crate) use check::{Atom, Condition, Specification, check};
pub(crate) use explanation::Run;
pub(crate) use formula::{Connective, Formula, Letter, Logic, MOST_ATOMS, Temporal, Vacuity};
pub(crate) use typestate::{Event, Moment, Signature, State, Typestate};
