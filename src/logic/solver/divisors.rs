//! Finds the divisors of a number, by trial division and Pollard's rho method (BIT, 1975).

/// Trial division goes up to here.
const SMALL: u128 = 512;
/// Only numbers of at most this many bits are split, or proved prime.
const MAX_BITS: u32 = 80;
/// The Miller-Rabin test to these bases is exact below 3 * 10^24 (Sorenson and Webster, 2017).
const BASES: [u128; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
/// The rho method takes a gcd after this many steps.
const STEPS_TO_A_GCD: u32 = 32;

pub(crate) struct Divisors {
    pub found: Vec<u128>,
    /// Whether there are proved to be no others.
    pub is_complete: bool,
}

/// The divisors of a positive number. The rho method takes about `steps` before it gives up on a factor.
pub(crate) fn divisors(mut n: u128, steps: u32) -> Divisors {
    let (mut factors, mut is_complete) = (Vec::new(), true);
    for small in [2].into_iter().chain((3..SMALL).step_by(2)) {
        while n.is_multiple_of(small) {
            factors.push(small);
            n /= small;
        }
    }
    let mut large = Vec::from_iter((n > 1).then_some(n));
    while let Some(n) = large.pop() {
        let modulus = (n >> MAX_BITS == 0).then_some(Modulus(n));
        if modulus.is_some_and(Modulus::is_prime) {
            factors.push(n);
        } else if let Some(factor) = modulus.and_then(|modulus| modulus.proper_divisor(steps)) {
            large.extend([factor, n / factor]);
        } else {
            factors.push(n);
            is_complete = false;
        }
    }
    factors.sort_unstable();
    let mut found = vec![1];
    for equal in factors.chunk_by(|a, b| a == b) {
        for index in 0..found.len() * equal.len() {
            found.push(found[index] * equal[0]);
        }
    }
    Divisors { found, is_complete }
}

/// A number of at most [`MAX_BITS`] bits, with no small factor.
#[derive(Clone, Copy)]
struct Modulus(u128);

impl Modulus {
    /// A factor too long for one product is taken in two halves.
    fn product(self, a: u128, b: u128) -> u128 {
        let (Self(n), half) = (self, MAX_BITS / 2);
        let in_halves = || (((a * (b >> half) % n) << half) + a * (b % (1 << half))) % n;
        a.checked_mul(b).map_or_else(in_halves, |product| product % n)
    }

    fn power(self, base: u128, exponent: u128) -> u128 {
        let step = |power, place: u32| {
            let square = self.product(power, power);
            if exponent >> place & 1 == 1 { self.product(square, base) } else { square }
        };
        (0..=exponent.ilog2()).rev().fold(1, step)
    }

    fn is_prime(self) -> bool {
        let (minus_one, twos) = (self.0 - 1, (self.0 - 1).trailing_zeros());
        BASES.into_iter().all(|base| {
            let first = self.power(base, minus_one >> twos);
            let squares = std::iter::successors(Some(first), |&x| Some(self.product(x, x)));
            first == 1 || squares.take(twos as usize).any(|x| x == minus_one)
        })
    }

    fn proper_divisor(self, steps: u32) -> Option<u128> {
        let (Self(n), mut increment) = (self, 1);
        let (mut slow, mut fast) = (2_u128, 2_u128);
        for _ in 0..steps / STEPS_TO_A_GCD {
            let mut gaps = 1;
            for _ in 0..STEPS_TO_A_GCD {
                let next = |x| (self.product(x, x) + increment) % n;
                (slow, fast) = (next(slow), next(next(fast)));
                match self.product(gaps, slow.abs_diff(fast)) {
                    // The cycles of all factors have closed, so another sequence is tried.
                    0 => (increment, fast) = (increment + 1, slow),
                    product => gaps = product,
                }
            }
            match dashu_base::Gcd::gcd(n, gaps) {
                1 => {}
                factor => return Some(factor),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abstraction::tests::oracle::seeds;

    fn all(n: u128) -> Vec<u128> {
        let Divisors { mut found, is_complete } = divisors(n, 1 << 20);
        assert!(is_complete, "{n}");
        found.sort_unstable();
        found
    }

    #[test]
    fn it_agrees_with_trying_every_divisor() {
        for seed in seeds(300) {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let n = rng.u128(1..3000) * rng.u128(1..3000) * rng.u128(1..3000);
            let small = (1..=n.isqrt()).filter(|&divisor| n.is_multiple_of(divisor));
            let expected = std::collections::BTreeSet::from_iter(small.flat_map(|d| [d, n / d]));
            assert_eq!(all(n), Vec::from_iter(expected));
        }
    }

    #[test]
    fn it_tells_large_primes_from_numbers_that_resemble_them() {
        assert_eq!(all((1 << 64) + 1)[..3], [1, 274_177, 67_280_421_310_721]);
        assert_eq!(all((1 << 64) + 13).len(), 2);
        assert_eq!(all(521 * 521).len(), 3);
        // It passes the test to each of the first 11 bases.
        assert_eq!(all(149_491 * 747_451 * 34_233_211).len(), 8);
        assert!(!divisors((1 << 89) - 1, 1 << 20).is_complete);
    }
}
