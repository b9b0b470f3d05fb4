//! The types of parameters, and the processes and actions that have them.

use std::sync::Arc;

use crate::abstraction::Domain;
use crate::base::diagnostic::quoted;
use crate::syntax::ast::Name;

/// A boolean is 0 or 1, and an enumeration's value or a token is its position.
pub(crate) type Datum = i64;

#[derive(Debug)]
pub(crate) struct Enumeration {
    pub name: Option<String>,
    pub values: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Sort {
    Boolean,
    Range(Datum, Datum),
    Enumeration(Arc<Enumeration>),
    Abstraction(Arc<Domain>),
}

impl Sort {
    /// What arithmetic on ranges gives.
    pub const INTEGER: Self = Self::Range(Datum::MIN, Datum::MAX);

    pub fn first(&self) -> Datum {
        if let Self::Range(first, _) = self { *first } else { 0 }
    }

    pub fn last(&self) -> Datum {
        match self {
            Self::Boolean => 1,
            Self::Range(_, last) => *last,
            _ => self.names().len() as Datum - 1,
        }
    }

    /// How many values it has. Not for [`Self::INTEGER`], which has too many.
    pub fn len(&self) -> usize {
        self.first().abs_diff(self.last()) as usize + 1
    }

    pub fn values(&self) -> std::ops::RangeInclusive<Datum> {
        self.first()..=self.last()
    }

    /// The names of an enumeration's values, or the tokens.
    pub fn names(&self) -> &[String] {
        match self {
            Self::Enumeration(enumeration) => &enumeration.values,
            Self::Abstraction(domain) => &domain.tokens,
            _ => &[],
        }
    }

    pub fn value_named(&self, name: &str) -> Option<Datum> {
        match self {
            Self::Boolean => name.parse::<bool>().ok().map(Datum::from),
            _ => Some(self.names().iter().position(|known| known == name)? as Datum),
        }
    }

    pub fn spell(&self, value: Datum) -> String {
        match self {
            Self::Boolean => (value == 1).to_string(),
            Self::Range(..) => value.to_string(),
            _ => self.names()[value as usize].clone(),
        }
    }

    /// Whether an expression may go from the one to the other. All ranges are alike.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean, Self::Boolean) | (Self::Range(..), Self::Range(..)) => true,
            (Self::Enumeration(a), Self::Enumeration(b)) => a.values == b.values,
            (Self::Abstraction(a), Self::Abstraction(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// "a boolean", "a value of `Side`".
    pub fn describe(&self) -> String {
        let name = match self {
            Self::Boolean => return "a boolean".to_owned(),
            Self::Range(..) => return "a number".to_owned(),
            Self::Abstraction(domain) => domain.name.clone(),
            Self::Enumeration(enumeration) => enumeration
                .name
                .clone()
                .unwrap_or_else(|| format!("{{{}}}", enumeration.values.join(", "))),
        };
        format!("a value of {}", quoted(&name))
    }
}

/// A declared process or action. It has a ground one for each choice of its parameters.
#[derive(Clone)]
pub(crate) struct Family {
    pub name: Name,
    pub parameters: Vec<Sort>,
    /// The number of its first ground one. The last parameter runs fastest.
    pub first: u32,
}

impl Family {
    pub fn len(&self) -> usize {
        self.parameters.iter().fold(1, |size, sort| size.saturating_mul(sort.len()))
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        self.first..self.first + self.len() as u32
    }

    pub fn arguments(&self, id: u32) -> Vec<Datum> {
        let mut rest = (id - self.first) as usize;
        let mut take = |sort: &Sort| {
            let position = rest % sort.len();
            rest /= sort.len();
            sort.first() + position as Datum
        };
        let mut arguments: Vec<_> = self.parameters.iter().rev().map(&mut take).collect();
        arguments.reverse();
        arguments
    }

    pub fn spell(&self, id: u32) -> String {
        let arguments = self.parameters.iter().zip(self.arguments(id));
        let spelt: Vec<_> = arguments.map(|(sort, value)| sort.spell(value)).collect();
        let name = &self.name.text;
        if spelt.is_empty() { name.clone() } else { format!("{name}({})", spelt.join(", ")) }
    }
}
