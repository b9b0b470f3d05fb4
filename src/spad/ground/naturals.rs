//! Symbolic evaluation of `natural`s, which have too many values to try each.
//!
//! Their sums stay linear forms. A comparison of those has no value until it is assumed true or
//! false, and grounding then tries both.

use smallvec::smallvec;

use super::evaluate::Data;
use crate::logic::concrete::Op;
use crate::spad::typed::{Instruction, Slot};
use crate::spad::{Bound, Datum, Linear, MAX_CONSTANT};

/// Why an expression has no values to list.
#[derive(Clone)]
pub(in crate::spad) enum Obstacle {
    /// They depend on whether this holds.
    Undecided(Bound),
    /// They are those of a `natural`.
    Unbounded,
    Nonlinear,
    TooLarge,
}

/// `sum + constant`
#[derive(Clone, Default)]
pub(super) struct Affine {
    pub sum: Linear,
    pub constant: i64,
}

#[derive(Clone)]
pub(super) enum Operand {
    Data(Data),
    Sum(Box<Affine>),
    /// Like a trap, it does no harm in a branch that is not taken.
    Blocked(Box<Obstacle>),
}

impl Operand {
    pub fn of(natural: Slot) -> Self {
        Self::Sum(Affine { sum: Linear::of(natural as u32), constant: 0 }.into())
    }

    fn truth(truth: bool) -> Self {
        Self::Data(smallvec![truth.into()])
    }

    pub fn data(&self) -> Option<&[Datum]> {
        if let Self::Data(data) = self { Some(data) } else { None }
    }

    /// Each value that it may have.
    pub fn sums(&self) -> Result<Vec<Affine>, Obstacle> {
        let constant = |&constant: &Datum| Affine { constant, ..Affine::default() }.checked();
        match self {
            Self::Data(data) => data.iter().map(constant).collect(),
            Self::Sum(affine) => Ok(vec![Affine::clone(affine)]),
            Self::Blocked(obstacle) => Err(Obstacle::clone(obstacle)),
        }
    }
}

impl Affine {
    fn checked(self) -> Result<Self, Obstacle> {
        let is_small = |number: i64| (-MAX_CONSTANT..=MAX_CONSTANT).contains(&number);
        let fits = is_small(self.constant) && self.sum.iter().all(|(_, factor)| is_small(factor));
        fits.then_some(self).ok_or(Obstacle::TooLarge)
    }

    fn plus(&self, scale: i64, other: &Self) -> Result<Self, Obstacle> {
        let sum = self.sum.combined(1, &other.sum, scale).map_err(|_| Obstacle::TooLarge)?;
        Self { sum, constant: self.constant + scale * other.constant }.checked()
    }

    pub fn at_least(&self, least: i64) -> Bound {
        self.sum.clone().at_least(least - self.constant).reduced()
    }
}

/// The bounds that are taken to hold.
#[derive(Clone, Default)]
pub(super) struct Assumed(pub Vec<Bound>);

impl Assumed {
    pub fn with(&self, bound: Bound) -> Self {
        let others = self.0.iter().filter(|weaker| weaker.sum != bound.sum).cloned();
        Self(others.chain([bound.clone()]).collect())
    }

    pub fn decide(&self, bound: Bound) -> Result<bool, Obstacle> {
        let follows = |wanted: &Bound| {
            self.0.iter().any(|known| known.sum == wanted.sum && known.least >= wanted.least)
        };
        let assumed =
            follows(&bound).then_some(true).or(follows(&bound.negated()).then_some(false));
        bound.truth().or(assumed).ok_or(Obstacle::Undecided(bound))
    }

    /// An instruction with an operand that is no list of values.
    pub fn step(&self, instruction: &Instruction, operands: &[Operand]) -> Operand {
        let choose = |yes: &Operand, no: &Operand| match operands[0].sums()?[..] {
            [] => Ok(Operand::Data(Data::new())),
            [Affine { constant: truth, .. }] => Ok(if truth == 1 { yes } else { no }.clone()),
            _ => yes.sums().and(no.sums()).and(Err(Obstacle::Nonlinear)),
        };
        let result = match instruction {
            Instruction::AndAlso => choose(&operands[1], &Operand::truth(false)),
            Instruction::OrElse => choose(&Operand::truth(true), &operands[1]),
            Instruction::Conditional => choose(&operands[1], &operands[2]),
            Instruction::Exact(op) => self.apply(*op, operands),
            _ => {
                let blocked = operands.iter().try_for_each(|operand| operand.sums().map(drop));
                blocked.and(Err(Obstacle::Nonlinear))
            }
        };
        result.unwrap_or_else(|obstacle| Operand::Blocked(obstacle.into()))
    }

    fn apply(&self, op: Op, operands: &[Operand]) -> Result<Operand, Obstacle> {
        let (zero, lefts) = (Affine::default(), operands[0].sums()?);
        let rights = operands.get(1).map_or(Ok(vec![zero.clone()]), Operand::sums)?;
        let (left, right) = match (&lefts[..], &rights[..]) {
            ([], _) | (_, []) => return Ok(Operand::Data(Data::new())),
            ([left], [right]) => (left, right),
            _ => return Err(Obstacle::Nonlinear),
        };
        let exceeds_by = |least| self.decide(left.plus(-1, right)?.at_least(least));
        let is_equal = || Ok::<_, Obstacle>(exceeds_by(0)? && !exceeds_by(1)?);
        let result = match op {
            Op::Add => left.plus(1, right)?,
            Op::Sub => left.plus(-1, right)?,
            Op::Neg => zero.plus(-1, left)?,
            Op::Mul if left.sum.is_empty() => zero.plus(left.constant, right)?,
            Op::Mul if right.sum.is_empty() => zero.plus(right.constant, left)?,
            Op::Ge => return Ok(Operand::truth(exceeds_by(0)?)),
            Op::Gt => return Ok(Operand::truth(exceeds_by(1)?)),
            Op::Lt => return Ok(Operand::truth(!exceeds_by(0)?)),
            Op::Le => return Ok(Operand::truth(!exceeds_by(1)?)),
            Op::Eq => return Ok(Operand::truth(is_equal()?)),
            Op::Ne => return Ok(Operand::truth(!is_equal()?)),
            _ => return Err(Obstacle::Nonlinear),
        };
        Ok(match result.sum.is_empty() {
            true => Operand::Data(smallvec![result.constant]),
            false => Operand::Sum(result.into()),
        })
    }
}
