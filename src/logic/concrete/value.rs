//! Concrete values.

use std::fmt;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::{Float, Machine, Overflow, Type, word};

/// A value of a machine type is the integer that it means, so a `u8` is never negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Value {
    Boolean(bool),
    Integer(IBig),
    /// Irrational reals have no witness, though proofs cover them.
    Real(RBig),
    Float(Float),
    /// The fields of an object, or all the inputs of a method.
    Record(Box<[Value]>),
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

    pub fn as_float(&self) -> Option<Float> {
        match self {
            Self::Float(x) => Some(*x),
            _ => None,
        }
    }

    /// A record's fields. Any other value is its own only field.
    pub fn fields(&self) -> &[Self] {
        match self {
            Self::Record(fields) => fields,
            _ => std::slice::from_ref(self),
        }
    }

    /// Java's cast. `None` if an integer does not fit and `overflow` says to trap.
    pub fn cast(&self, to: Type, overflow: Overflow) -> Option<Self> {
        match (self, to) {
            (Self::Integer(n), Type::Machine(machine)) if overflow == Overflow::Wraps => {
                Some(Self::Integer(machine.wrap(n)))
            }
            (Self::Integer(n), Type::Float(format)) => {
                let from = Type::Machine(Machine { signed: *n < IBig::ZERO, bits: 64 });
                Some(Self::Float(format.with_bits(word::convert(from, to, word::low_bits(n)))))
            }
            (Self::Integer(n), _) => to.integer(n.clone()),
            (Self::Float(x), Type::Float(format)) => Some(Self::Float(format.round(x.get()))),
            (Self::Float(x), Type::Machine(machine)) => {
                let bits = word::convert(Type::Float(x.format()), to, x.bits());
                Some(Self::Integer(machine.decode(bits)))
            }
            _ => unreachable!("there is no cast of {self} to {to}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean(b) => b.fmt(f),
            Self::Integer(n) => n.fmt(f),
            Self::Real(r) => r.fmt(f),
            Self::Float(x) => x.fmt(f),
            Self::Record(fields) => {
                write!(f, "({})", fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
