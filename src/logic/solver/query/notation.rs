//! Rust's operators on terms of linear integer arithmetic, so that a lemma reads as one.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, Neg, Not, Sub};

use dashu_int::IBig;

use crate::logic::concrete::Value;
use crate::logic::solver::term::{Function as F, Term, TermId, Terms};

/// An integer or a truth value.
#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    pub terms: &'a RefCell<Terms>,
    pub id: TermId,
}

/// A symbol, or a literal that stands beside one.
pub(super) trait Operand<'a> {
    fn beside(self, other: Symbol<'a>) -> TermId;
}

impl<'a> Operand<'a> for Symbol<'a> {
    fn beside(self, _: Self) -> TermId {
        self.id
    }
}

impl<'a> Operand<'a> for &IBig {
    fn beside(self, other: Symbol<'a>) -> TermId {
        other.terms.borrow_mut().push(Term::Int(self.clone()))
    }
}

impl<'a> Operand<'a> for i64 {
    fn beside(self, other: Symbol<'a>) -> TermId {
        (&IBig::from(self)).beside(other)
    }
}

impl<'a> Symbol<'a> {
    fn with(self, build: impl FnOnce(&mut Terms) -> TermId) -> Self {
        Self { id: build(&mut self.terms.borrow_mut()), ..self }
    }

    fn apply(self, function: F, other: impl Operand<'a>) -> Self {
        let other = other.beside(self);
        self.with(|terms| terms.apply(function, &[self.id, other]))
    }

    pub fn is(self, other: impl Operand<'a>) -> Self {
        self.apply(F::Equal, other)
    }

    pub fn lt(self, other: impl Operand<'a>) -> Self {
        self.apply(F::Less, other)
    }

    pub fn le(self, other: impl Operand<'a>) -> Self {
        self.apply(F::AtMost, other)
    }

    pub fn gt(self, other: impl Operand<'a>) -> Self {
        !self.le(other)
    }

    pub fn ge(self, other: impl Operand<'a>) -> Self {
        !self.lt(other)
    }

    pub fn times(self, factor: &IBig) -> Self {
        self.apply(F::Mul, factor)
    }

    pub fn abs(self) -> Self {
        self.lt(0).select(-self, self)
    }

    pub fn implies(self, conclusion: Self) -> Self {
        !self | conclusion
    }

    pub fn select(self, then: impl Operand<'a>, otherwise: impl Operand<'a>) -> Self {
        let (then, otherwise) = (then.beside(self), otherwise.beside(self));
        self.with(|terms| terms.ite(self.id, then, otherwise))
    }
}

impl<'a, Other: Operand<'a>> Add<Other> for Symbol<'a> {
    type Output = Self;

    fn add(self, other: Other) -> Self {
        self.apply(F::Add, other)
    }
}

impl<'a, Other: Operand<'a>> Sub<Other> for Symbol<'a> {
    type Output = Self;

    fn sub(self, other: Other) -> Self {
        self.apply(F::Sub, other)
    }
}

impl Neg for Symbol<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(|terms| terms.apply(F::Neg, &[self.id]))
    }
}

impl BitAnd for Symbol<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.with(|terms| terms.and([self.id, other.id]))
    }
}

impl BitOr for Symbol<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(|terms| terms.or([self.id, other.id]))
    }
}

impl Not for Symbol<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.with(|terms| terms.not(self.id))
    }
}

/// The value of each term in a model. A truth value is 0 or 1.
pub(super) struct Valuation(Vec<IBig>);

impl Valuation {
    pub fn new(terms: &Terms, model: &[Value]) -> Self {
        let mut values: Vec<IBig> = Vec::with_capacity(terms.len());
        for (_, term) in terms.iter() {
            values.push(match term {
                Term::Bool(truth) => IBig::from(*truth),
                Term::Int(number) => number.clone(),
                Term::Variable(index, _) => match &model[*index] {
                    Value::Integer(number) => number.clone(),
                    truth => IBig::from(*truth == Value::TRUE),
                },
                Term::Apply(function, arguments) => {
                    let all = || arguments.iter().map(|argument| &values[argument.index()]);
                    let at = |position: usize| &values[arguments[position].index()];
                    match function {
                        F::And => all().all(IBig::is_one).into(),
                        F::Or => all().any(IBig::is_one).into(),
                        F::Not => at(0).is_zero().into(),
                        F::Equal => (at(0) == at(1)).into(),
                        F::Less => (at(0) < at(1)).into(),
                        F::AtMost => (at(0) <= at(1)).into(),
                        F::Ite => at(if at(0).is_one() { 1 } else { 2 }).clone(),
                        F::Add => at(0) + at(1),
                        F::Sub => at(0) - at(1),
                        F::Mul => at(0) * at(1),
                        F::Neg => -at(0),
                        _ => unreachable!("{function:?} is not linear arithmetic"),
                    }
                }
                Term::Real(_) | Term::Bits { .. } => unreachable!("the terms are integers"),
            });
        }
        Self(values)
    }

    pub fn of(&self, term: TermId) -> &IBig {
        &self.0[term.index()]
    }

    pub fn holds(&self, term: TermId) -> bool {
        self.of(term).is_one()
    }
}
