//! The concrete semantics: types, values, operators and formulas over them.
//!
//! This is the definition that every encoding answers to, and in which every witness is replayed.

mod float;
mod folding;
mod formula;
pub(crate) mod integer;
mod operator;
pub(crate) mod text;
mod types;
mod value;
pub(crate) mod word;

pub(crate) use float::{Float, Format};
pub(crate) use formula::{Formula, Node, NodeId, Nodes, Overflow, Values};
pub(crate) use operator::Op;
pub(crate) use types::{Machine, Type};
pub(crate) use value::Value;
