//! The linear equations that all of some points satisfy (Karr, Acta Informatica 1976).

use dashu_base::Gcd;

use super::linear::Linear;
use crate::logic::solver::Expression;

/// What an `int` wraps round by.
const WORD: i128 = 1 << 32;
/// A solver is slow with larger ones.
const LARGEST_FACTOR: i128 = 1 << 24;

/// It says that a sum is zero.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Equation {
    pub sum: Linear,
    /// Whether that is only so in `int` arithmetic.
    wraps: bool,
}

pub(super) struct Hull(pub Vec<Equation>);

impl Equation {
    fn error(&self, point: &[i128]) -> i128 {
        let error = self.sum.at(point);
        if self.wraps { (error as i32).into() } else { error }
    }

    pub fn formula(&self) -> Expression {
        if !self.wraps {
            return self.sum.compared("=");
        }
        let residue = Expression::apply("mod", [self.sum.expression(), Expression::Number(WORD)]);
        Expression::apply("=", [residue, Expression::Number(0)])
    }
}

impl Hull {
    /// Of one point, in some of its parameters.
    pub fn new(point: &[i128], parameters: &[usize]) -> Self {
        let equation =
            |&at: &usize| Equation { sum: Linear::new(&[(at, 1)], -point[at]), wraps: false };
        Self(parameters.iter().map(equation).collect())
    }

    /// Says whether the point is new. An equation whose numbers grow too large is dropped.
    pub fn include(&mut self, point: &[i128]) -> bool {
        let is_new = self.0.iter().any(|equation| equation.error(point) != 0);
        for equation in &mut self.0 {
            let error = equation.error(point);
            equation.wraps |= error != 0 && error % WORD == 0;
        }
        let broken = (0..self.0.len()).filter(|&at| self.0[at].error(point) != 0);
        let Some(first) = broken.min_by_key(|&at| self.0[at].wraps) else { return is_new };
        let pivot = self.0.remove(first);
        let combine = |equation: &Equation| {
            if equation.error(point) == 0 {
                return Some(equation.clone());
            }
            let scaled = Linear::default().plus(&equation.sum, pivot.error(point))?;
            let sum = reduced(scaled.plus(&pivot.sum, -equation.error(point))?);
            let is_small = sum.factors.values().all(|factor| factor.abs() < LARGEST_FACTOR);
            Some(Equation { sum, wraps: equation.wraps || pivot.wraps })
                .filter(|new| is_small && new.error(point) == 0)
        };
        self.0 = self.0.iter().filter_map(combine).collect();
        true
    }
}

/// With no common divisor, and a last factor that is positive.
fn reduced(mut sum: Linear) -> Linear {
    let numbers = sum.factors.values().chain([&sum.constant]).filter(|&&number| number != 0);
    let divisor =
        numbers.map(|number| number.unsigned_abs()).reduce(Gcd::gcd).unwrap_or(1).cast_signed();
    let divisor = divisor * sum.factors.values().next_back().map_or(1, |last| last.signum());
    sum.factors.values_mut().chain([&mut sum.constant]).for_each(|number| *number /= divisor);
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_just_the_equations_of_its_points() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let [a, b, c] = [(); 3].map(|()| rng.i128(-9..9));
            let point = |x: i128, y: i128| [x, y, a * x + b * y + c];
            let mut hull = Hull::new(&point(3, 4), &[0, 1, 2]);
            assert!(hull.include(&point(5, 4)) && hull.include(&point(0, 7)));
            assert!(!hull.include(&point(rng.i128(-99..99), rng.i128(-99..99))));
            let sum = Linear::new(&[(0, -a), (1, -b), (2, 1)], -c);
            assert_eq!(hull.0, [Equation { sum: sum.clone(), wraps: false }]);
            let [x, y, z] = point(1 << 30, 1 << 30);
            assert!(hull.include(&[x, y, z - WORD]));
            assert_eq!(hull.0, [Equation { sum, wraps: true }]);
        }
    }
}
