//! Checks Java programs: extracts a BIR model, reduces it, and searches it.

pub(crate) mod bir;
pub(crate) mod checker;
pub(crate) mod driver;
mod flow;
mod horn;
pub(crate) mod java;
mod promela;
mod reduce;
mod rewriting;
mod scratch;
mod smv;
pub(crate) mod solver;
pub(crate) mod spin;
mod stdlib;
mod symbolic;
pub(crate) mod typestate;
