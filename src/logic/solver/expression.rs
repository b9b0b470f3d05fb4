//! A formula over numbered integers, as a solver gives it back.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Expression {
    Variable(usize),
    Number(i128),
    /// A function of SMT-LIB.
    Apply(String, Vec<Expression>),
}

impl Expression {
    pub fn apply(function: &str, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::Apply(function.to_owned(), operands.into_iter().collect())
    }

    pub fn truth(value: bool) -> Self {
        Self::apply(&value.to_string(), [])
    }

    /// With a text for each variable.
    pub fn smtlib(&self, variables: &[String]) -> String {
        match self {
            Self::Variable(at) => variables[*at].clone(),
            Self::Number(number @ 0..) => number.to_string(),
            Self::Number(number) => format!("(- {})", number.unsigned_abs()),
            Self::Apply(function, operands) if operands.is_empty() => function.clone(),
            Self::Apply(function, operands) => {
                let operands =
                    Vec::from_iter(operands.iter().map(|operand| operand.smtlib(variables)));
                format!("({function} {})", operands.join(" "))
            }
        }
    }

    /// The formulas of which it is the conjunction.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Apply(function, operands) if function == "and" || function == "true" => {
                operands.into_iter().flat_map(Self::conjuncts).collect()
            }
            other => vec![other],
        }
    }

    pub fn mentions(&self, is_meant: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Variable(at) => is_meant(*at),
            Self::Number(_) => false,
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.mentions(is_meant)),
        }
    }
}
