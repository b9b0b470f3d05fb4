//! Finds a violation of a temporal property in the graph of the states that a search has expanded,
//! by the automata-theoretic method (Vardi and Wolper, LICS 1986).
//!
//! The graph is the same for any automaton, so each state is expanded once, and asking whether a
//! property holds vacuously costs no second search.

mod cycles;
mod fairness;
mod graph;
mod product;

pub(super) use fairness::Fairness;
pub(super) use graph::{Edge, Graph, Hop, Recurrence};
pub(super) use product::{Answer, Fate, Product, Run};
