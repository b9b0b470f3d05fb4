//! Works backwards from a wanted result to an operand. Only a guess: the caller evaluates it.

use dashu_int::IBig;

use crate::logic::concrete::integer::{magnitude, power_of_two, residue, solve_congruence};
use crate::logic::concrete::{Machine, Op};
use crate::logic::solver::{Interval, Progression};

/// `op(x, other) = result` if the unknown is on the left, and `op(other, x) = result` if not.
pub(super) struct Equation<'a> {
    pub op: Op,
    pub machine: Option<Machine>,
    pub unknown_is_left: bool,
    pub other: &'a IBig,
    pub result: &'a IBig,
}

impl Equation<'_> {
    /// A member of `among` that is likely to be a solution.
    pub fn solve(&self, among: &Progression, rng: &mut fastrand::Rng) -> Option<IBig> {
        let (other, result) = (self.other, self.result);
        let wrap = |n: IBig| self.machine.map_or(n.clone(), |machine| machine.wrap(&n));
        let between = |a: IBig, b: IBig| {
            let (a, b) = (wrap(a), wrap(b));
            Some(Progression::whole(Interval::point(a).hull(&Interval::point(b))))
        };
        let only = |n: IBig| between(n.clone(), n);
        let distance = || usize::try_from(residue(other, &self.machine?.bits.into())).ok();
        let solutions = match (self.op, self.unknown_is_left) {
            (Op::Add, _) => only(result - other),
            (Op::Sub, true) => only(result + other),
            (Op::Sub, false) => only(other - result),
            (Op::Neg, _) => only(-result),
            (Op::Not, _) => only(!result),
            (Op::Xor, _) => only(result ^ other),
            (Op::And, _) => only(result | (among.draw(rng) & !other)),
            (Op::Or, _) => only(result & (among.draw(rng) | !other)),
            (Op::Mul | Op::Div | Op::Rem, _) if other.is_zero() => None,
            (Op::Mul, _) if (result % other).is_zero() && among.contains(&(result / other)) => {
                only(result / other)
            }
            (Op::Mul, _) => self.wrapping_to_result(other),
            (Op::Div, true) => between(result * other, (result + result.signum()) * other),
            (Op::Div, false) if result.is_zero() => None,
            (Op::Div, false) => between(other / result, other / (result + result.signum())),
            (Op::Rem, true) => Progression::new(&Interval::ALL, magnitude(other), result),
            (Op::Rem, false) => only(if rng.bool() { other - result } else { result - other }),
            (Op::Shl, true) => self.wrapping_to_result(&power_of_two(distance()?)),
            (Op::Shr | Op::Ushr, true) => {
                between(result << distance()?, ((result + IBig::ONE) << distance()?) - IBig::ONE)
            }
            _ => None,
        };
        Some(solutions?.intersection(among)?.draw(rng))
    }

    fn wrapping_to_result(&self, factor: &IBig) -> Option<Progression> {
        let (first, period) = solve_congruence(factor, self.result, &self.machine?.modulus())?;
        Progression::new(&Interval::ALL, period, &first)
    }
}
