//! Concrete values.

use std::fmt;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

/// A value of a machine type is the integer that it means, so a `u8` is never negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Value {
    Boolean(bool),
    Integer(IBig),
    /// Irrational reals have no witness, though proofs cover them.
    Real(RBig),
}

impl Value {
    pub const TRUE: Self = Self::Boolean(true);
    pub const FALSE: Self = Self::Boolean(false);

    pub fn as_integer(&self) -> Option<&IBig> {
        match self {
            Self::Integer(n) => Some(n),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean(b) => b.fmt(f),
            Self::Integer(n) => n.fmt(f),
            Self::Real(r) => r.fmt(f),
        }
    }
}
