//! Finds divisors of a number, by trial division and Pollard's rho method (BIT, 1975).
//!
//! It may miss some, so it serves only to find witnesses.

/// Trial division goes up to here.
const SMALL: u128 = 512;
/// The rho method takes a gcd after this many steps, and gives up after so many gcds.
const STEPS: u32 = 64;
const MAX_GCDS: u32 = 64;

/// Some divisors of a positive number, and most often all of them.
pub(crate) fn divisors(n: u128) -> Vec<u128> {
    let mut factors = factors(n);
    factors.sort_unstable();
    let mut divisors = vec![1];
    for equal in factors.chunk_by(|a, b| a == b) {
        let count = divisors.len();
        for index in 0..count * equal.len() {
            divisors.push(divisors[index] * equal[0]);
        }
    }
    divisors
}

/// Numbers whose product is `n`.
fn factors(mut n: u128) -> Vec<u128> {
    let mut factors = Vec::new();
    for small in [2].into_iter().chain((3..SMALL).step_by(2)) {
        while n.is_multiple_of(small) {
            factors.push(small);
            n /= small;
        }
    }
    let mut large = Vec::from_iter((n > 1).then_some(n));
    while let Some(n) = large.pop() {
        match split(n) {
            Some(factor) => large.extend([factor, n / factor]),
            None => factors.push(n),
        }
    }
    factors
}

/// A proper divisor of an odd number, if it is below 2^64 so that products fit.
fn split(n: u128) -> Option<u128> {
    if n > u64::MAX.into() || is_likely_prime(n) {
        return None;
    }
    let next = |x: u128| (x * x + 1) % n;
    let (mut slow, mut fast, mut product) = (2_u128, 2_u128, 1);
    for _ in 0..MAX_GCDS {
        for _ in 0..STEPS {
            (slow, fast) = (next(slow), next(next(fast)));
            product = product * slow.abs_diff(fast) % n;
        }
        match dashu_base::Gcd::gcd(n, product) {
            1 => {}
            factor => return (factor < n).then_some(factor),
        }
    }
    None
}

/// Fermat's test, to the base 2.
fn is_likely_prime(n: u128) -> bool {
    let step = |power: u128, place: u32| ((power * power % n) << ((n - 1) >> place & 1)) % n;
    (0..=n.ilog2()).rev().fold(1, step) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_only_divisors_and_those_that_are_not_small() {
        let mut all = divisors(360);
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter((1..=360).filter(|d| 360 % d == 0)));
        let n = (1 << 64) + 2;
        assert!(divisors(n).iter().all(|d| n % d == 0) && divisors(n).contains(&5419));
    }
}
