//! The types that an abstraction can extend.

use std::fmt;

use dashu_int::IBig;
use serde::{Deserialize, Serialize};

use super::integer::{power_of_two, residue};
use super::{Format, Value, word};

/// A machine integer type, whose arithmetic wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub signed: bool,
    pub bits: u8,
}

impl Machine {
    /// Whether Java or Rust has it at this width, below 128 bits. Only a domain can use another.
    pub fn is_standard(self) -> bool {
        matches!(self.bits, 8 | 16 | 32 | 64)
    }

    pub fn min(self) -> IBig {
        if self.signed { -power_of_two(usize::from(self.bits) - 1) } else { IBig::ZERO }
    }

    pub fn max(self) -> IBig {
        power_of_two(usize::from(self.bits - u8::from(self.signed))) - IBig::ONE
    }

    /// How many values the type has.
    pub fn modulus(self) -> IBig {
        power_of_two(self.bits.into())
    }

    pub fn fits(self, n: &IBig) -> bool {
        match i128::try_from(n) {
            Ok(small) if self.bits <= 64 => {
                let high_bits = small >> (self.bits - u8::from(self.signed));
                high_bits == 0 || self.signed && high_bits == -1
            }
            _ => (self.min()..=self.max()).contains(n),
        }
    }

    pub fn wrap(self, n: &IBig) -> IBig {
        match self.bits {
            ..=64 => self.decode(word::low_bits(n)),
            _ => residue(&(n - self.min()), &self.modulus()) + self.min(),
        }
    }

    pub fn unsigned(self) -> Self {
        Self { signed: false, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Type {
    Boolean,
    Machine(Machine),
    /// The mathematical integers.
    Integral,
    /// The mathematical reals.
    Real,
    Float(Format),
    /// Strings, as the numbers that [`super::text`] gives them.
    Text,
    /// A record. No node that is evaluated has this type: formulas see the fields.
    Object,
}

const fn machine(signed: bool, bits: u8) -> Type {
    Type::Machine(Machine { signed, bits })
}

/// A type's first name here is the one that messages use.
const NAMES: [(&str, Type); 20] = [
    ("int", machine(true, 32)),
    ("long", machine(true, 64)),
    ("i8", machine(true, 8)),
    ("i16", machine(true, 16)),
    ("i32", machine(true, 32)),
    ("i64", machine(true, 64)),
    ("u8", machine(false, 8)),
    ("u16", machine(false, 16)),
    ("u32", machine(false, 32)),
    ("u64", machine(false, 64)),
    ("byte", machine(true, 8)),
    ("short", machine(true, 16)),
    ("char", machine(false, 16)),
    ("boolean", Type::Boolean),
    ("float", Type::Float(Format::Single)),
    ("double", Type::Float(Format::Double)),
    ("f32", Type::Float(Format::Single)),
    ("f64", Type::Float(Format::Double)),
    ("integral", Type::Integral),
    ("real", Type::Real),
];

impl Type {
    pub const SUMMARY: &str = "the types are i8 to i64, u8 to u64, byte, short, char, int, long, \
                               boolean, float, double, integral and real";
    pub const INT: Self = machine(true, 32);
    pub const LONG: Self = machine(true, 64);

    pub fn named(name: &str) -> Option<Self> {
        let numbered = || {
            let (sign, digits) = name.split_at_checked(1)?;
            let bits = digits
                .parse()
                .ok()
                .filter(|bits: &u8| (1..=128).contains(bits) && bits.to_string() == digits)?;
            matches!(sign, "i" | "u").then(|| machine(sign == "i", bits))
        };
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, ty)| ty).or_else(numbered)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(name, _)| name)
    }

    pub fn machine(self) -> Option<Machine> {
        match self {
            Self::Machine(machine) => Some(machine),
            _ => None,
        }
    }

    pub fn float(self) -> Option<Format> {
        match self {
            Self::Float(format) => Some(format),
            _ => None,
        }
    }

    /// Whether its values are [`Value::Integer`]s.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Machine(_) | Self::Integral | Self::Text)
    }

    pub fn casts_to(self, to: Self) -> bool {
        use Type::{Float, Integral, Machine};
        self == to
            || matches!((self, to), (Machine(_) | Integral, Machine(_) | Integral))
            || matches!((self, to), (Float(_), Float(_)))
            || matches!((self, to), (Machine(machine), Float(_)) | (Float(_), Machine(machine)) if machine.is_standard())
    }

    /// Whether some integer of the type `from` does not fit this one.
    pub fn can_lose(self, from: Self) -> bool {
        match (from, self) {
            (Self::Machine(from), Self::Machine(to)) => {
                !to.fits(&from.min()) || !to.fits(&from.max())
            }
            _ => from == Self::Integral && self.machine().is_some(),
        }
    }

    /// The type at whose ends a float stops on its way to this one. Java goes through `int`.
    pub fn saturating(self) -> Self {
        if self.machine().is_some_and(|machine| machine.bits < 32) { Self::INT } else { self }
    }

    /// The values that have a name in expressions.
    pub fn constants(self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Machine(m) => {
                vec![("MIN", Value::Integer(m.min())), ("MAX", Value::Integer(m.max()))]
            }
            Self::Float(format) => vec![
                ("MAX", Value::Float(format.largest())),
                ("MIN_NORMAL", Value::Float(format.least_normal())),
                ("Infinity", Value::Float(format.round(f64::INFINITY))),
                ("NaN", Value::Float(format.round(f64::NAN))),
            ],
            _ => Vec::new(),
        }
    }

    /// The value that a field of this type starts with.
    pub fn zero(self) -> Value {
        self.integer(IBig::ZERO).unwrap_or(Value::Boolean(false))
    }

    /// `n` as a value of this type, if it is one.
    pub fn integer(self, n: IBig) -> Option<Value> {
        match self {
            Self::Boolean | Self::Object => None,
            Self::Text => (n >= IBig::ZERO).then_some(Value::Integer(n)),
            Self::Float(format) => Some(Value::Float(format.round_exact(&n.into()))),
            Self::Machine(machine) => machine.fits(&n).then_some(Value::Integer(n)),
            Self::Integral => Some(Value::Integer(n)),
            Self::Real => Some(Value::Real(n.into())),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Machine(machine) if !machine.is_standard() => {
                return write!(f, "{}{}", if machine.signed { 'i' } else { 'u' }, machine.bits);
            }
            Self::Text => "text",
            Self::Object => "object",
            _ => {
                Self::names().find(|name| Self::named(name) == Some(*self)).expect("it has a name")
            }
        })
    }
}
