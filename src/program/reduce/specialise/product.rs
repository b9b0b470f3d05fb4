//! The abstractions that basl chooses by itself, as products of the standard library's.

use std::fmt;

use crate::logic::concrete::Value;

/// It is displayed as a `bind` line has it: `Intervals(0, 5) * Modulo(2)`.
#[derive(Clone)]
pub(crate) struct Product {
    pub factors: Vec<Factor>,
}

#[derive(Clone)]
pub(crate) struct Factor {
    pub name: &'static str,
    pub arguments: Vec<Value>,
}

impl Product {
    pub fn named(name: &'static str) -> Self {
        Self { factors: vec![Factor { name, arguments: Vec::new() }] }
    }

    /// Tells apart the intervals that begin at ascending `cuts`, and the residues of `modulus`.
    pub fn partition(cuts: Vec<Value>, modulus: i128) -> Self {
        let intervals = (!cuts.is_empty()).then_some(Factor { name: "Intervals", arguments: cuts });
        let arguments = vec![Value::Integer(modulus.into())];
        let residues = (modulus > 1).then_some(Factor { name: "Modulo", arguments });
        let factors: Vec<_> = intervals.into_iter().chain(residues).collect();
        if factors.is_empty() { Self::named("Point") } else { Self { factors } }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |Factor { name, arguments }: &Factor| {
            let arguments = Vec::from_iter(arguments.iter().map(Value::to_string)).join(", ");
            if arguments.is_empty() { (*name).to_owned() } else { format!("{name}({arguments})") }
        };
        f.write_str(&Vec::from_iter(self.factors.iter().map(spell)).join(" * "))
    }
}
