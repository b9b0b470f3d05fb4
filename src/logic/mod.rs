//! Types, values and formulas, and the solver that decides them.

pub(crate) mod concrete;
pub(crate) mod interval;
pub(crate) mod solver;
