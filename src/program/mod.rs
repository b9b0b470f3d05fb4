//! Checks Java programs: extracts a BIR model, reduces it, and searches it.

pub(crate) mod bir;
pub(crate) mod checker;
pub(crate) mod driver;
mod flow;
pub(crate) mod java;
mod promela;
mod reduce;
mod scratch;
pub(crate) mod spin;
mod stdlib;
pub(crate) mod typestate;
