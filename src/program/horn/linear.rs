//! A sum of multiples of a relation's parameters, and a constant.

use std::collections::BTreeMap;

use crate::logic::solver::Expression;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    /// By the position of a parameter. None is zero.
    pub factors: BTreeMap<usize, i128>,
    pub constant: i128,
}

impl Linear {
    pub fn new(factors: &[(usize, i128)], constant: i128) -> Self {
        Self {
            factors: factors.iter().copied().filter(|&(_, factor)| factor != 0).collect(),
            constant,
        }
    }

    /// `None` unless the expression is such a sum, of a size that can be computed with.
    pub fn of(expression: &Expression) -> Option<Self> {
        let (function, operands) = match expression {
            Expression::Variable(at) => return Some(Self::new(&[(*at, 1)], 0)),
            Expression::Number(number) => return Some(Self::new(&[], *number)),
            Expression::Apply(function, operands) => (&**function, operands),
        };
        let parts = operands.iter().map(Self::of).collect::<Option<Vec<_>>>()?;
        match (function, &parts[..]) {
            ("+", _) => parts.iter().try_fold(Self::default(), |sum, part| sum.plus(part, 1)),
            ("-", [only]) => Self::default().plus(only, -1),
            ("-", [left, right]) => left.clone().plus(right, -1),
            ("*", [factor, other] | [other, factor]) if factor.factors.is_empty() => {
                Self::default().plus(other, factor.constant)
            }
            _ => None,
        }
    }

    /// Adds a multiple of another.
    pub fn plus(mut self, other: &Self, times: i128) -> Option<Self> {
        for (&parameter, factor) in &other.factors {
            let sum = self.factors.entry(parameter).or_default();
            *sum = sum.checked_add(factor.checked_mul(times)?)?;
        }
        self.factors.retain(|_, factor| *factor != 0);
        self.constant = self.constant.checked_add(other.constant.checked_mul(times)?)?;
        Some(self)
    }

    /// A solver's model may have an index of any size, so this saturates.
    pub fn at(&self, point: &[i128]) -> i128 {
        let products =
            self.factors.iter().map(|(&parameter, factor)| factor.saturating_mul(point[parameter]));
        products.fold(self.constant, i128::saturating_add)
    }

    pub fn expression(&self) -> Expression {
        let product = |(&parameter, &factor): (&usize, &i128)| match factor {
            1 => Expression::Variable(parameter),
            _ => Expression::apply(
                "*",
                [Expression::Number(factor), Expression::Variable(parameter)],
            ),
        };
        let mut parts = Vec::from_iter(self.factors.iter().map(product));
        parts.extend(
            (self.constant != 0 || parts.is_empty()).then_some(Expression::Number(self.constant)),
        );
        if parts.len() == 1 { parts.remove(0) } else { Expression::apply("+", parts) }
    }

    /// That it compares with zero in this way.
    pub fn compared(&self, test: &str) -> Expression {
        let sum = Self { constant: 0, ..self.clone() };
        Expression::apply(test, [sum.expression(), Expression::Number(-self.constant)])
    }
}
