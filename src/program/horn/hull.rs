//! The linear equations that all of some points satisfy (Karr, Acta Informatica 1976).

use dashu_base::Gcd;

use super::linear::Linear;

/// Each equation says that its sum is zero. They are in reduced echelon form, from the last parameter.
pub(super) struct Hull(pub Vec<Linear>);

impl Hull {
    /// Of one point, in some of its parameters.
    pub fn new(point: &[i128], parameters: &[usize]) -> Self {
        Self(parameters.iter().map(|&at| Linear::new(&[(at, 1)], -point[at])).collect())
    }

    /// Says whether the point is new. An equation whose numbers grow too large is dropped.
    pub fn include(&mut self, point: &[i128]) -> bool {
        let Some(first) = self.0.iter().position(|equation| equation.at(point) != 0) else {
            return false;
        };
        let pivot = self.0.remove(first);
        let combine = |equation: &Linear| {
            let scaled = Linear::default().plus(equation, pivot.at(point))?;
            Some(reduced(scaled.plus(&pivot, -equation.at(point))?))
                .filter(|sum| sum.at(point) == 0)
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
            assert_eq!(hull.0, [Linear::new(&[(0, -a), (1, -b), (2, 1)], -c)]);
        }
    }
}
