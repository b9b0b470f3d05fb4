//! Number theory on unbounded integers.

use dashu_base::{Abs, DivEuclid, ExtendedGcd, Gcd, RemEuclid};
use dashu_int::IBig;

pub(crate) fn power_of_two(exponent: usize) -> IBig {
    IBig::ONE << exponent
}

pub(crate) fn magnitude(n: &IBig) -> IBig {
    n.clone().abs()
}

/// Never negative, and 0 only for two zeros.
pub(crate) fn gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_zero() { magnitude(b) } else { a.gcd(b).into() }
}

/// The quotient rounded down, for a positive divisor.
pub(crate) fn floor_div(n: &IBig, divisor: &IBig) -> IBig {
    n.div_euclid(divisor)
}

/// The remainder in `0..|modulus|`.
pub(crate) fn residue(n: &IBig, modulus: &IBig) -> IBig {
    n.rem_euclid(modulus).into()
}

/// The least `x >= 0` with `factor * x = product` modulo `modulus`, and the period of the others.
pub(crate) fn solve_congruence(
    factor: &IBig,
    product: &IBig,
    modulus: &IBig,
) -> Option<(IBig, IBig)> {
    let (common, inverse, _) = factor.gcd_ext(modulus);
    let common = IBig::from(common);
    let period = modulus / &common;
    (product % &common).is_zero().then(|| (residue(&(product / common * inverse), &period), period))
}
