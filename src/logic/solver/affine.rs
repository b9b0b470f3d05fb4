//! Decides where a wrapped multiple lands, by Euclid's algorithm.
//!
//! The question is linear, but its coefficients are as large as the type, and Z3's branching takes
//! time in proportion to them. This takes time in proportion to their digits.

use dashu_int::IBig;

use super::Progression;
use crate::logic::concrete::Machine;
use crate::logic::concrete::integer::{floor_div, gcd, residue, solve_congruence};

/// A member `x` of `among` for which `factor * x` wraps to a member of `target`, or `None` if there
/// is none. Both lie within the machine type.
pub(crate) fn wrapping_multiple(
    machine: Machine,
    factor: &IBig,
    among: &Progression,
    target: &Progression,
) -> Option<IBig> {
    let ends = |members: &Progression| {
        let (low, high) = (members.range().low(), members.range().high());
        low.cloned().zip(high.cloned()).expect("machine integers are bounded")
    };
    let ((first, last), (low, high)) = (ends(among), ends(target));
    // With x = first + i * among.step and the result low + j * target.step, the question is
    // slope * i + start = j * target.step, modulo the type's size.
    let (size, slope, start) = (machine.modulus(), factor * among.step(), factor * &first - &low);
    // Only every `period`th i, from `i0`, makes the left side a multiple of `shared`.
    let shared = gcd(target.step(), &size);
    let (i0, period) = solve_congruence(&slope, &-&start, &shared)?;
    let i0 = residue(&i0, &period);
    // Dividing by it leaves a step that has an inverse, so that j is a linear function of i.
    let modulus = size / &shared;
    let (inverse, _) = solve_congruence(&(target.step() / &shared), &IBig::ONE, &modulus)?;
    let j_start = (start + &slope * &i0) / &shared * &inverse;
    let j_slope = slope * &period / &shared * inverse;
    let steps = first_at_most(&j_slope, &j_start, &modulus, &((high - low) / target.step()))?;
    Some(first + (i0 + steps * period) * among.step()).filter(|x| *x <= last)
}

/// The least `k >= 0` for which `(slope * k + start) mod modulus <= most`.
fn first_at_most(slope: &IBig, start: &IBig, modulus: &IBig, most: &IBig) -> Option<IBig> {
    let start = residue(start, modulus);
    if start <= *most {
        return Some(IBig::ZERO);
    }
    let low = modulus - start;
    first_between(&residue(slope, modulus), modulus, &low, &(&low + most))
}

/// The least `k` with `low <= slope * k mod modulus <= high`, for `0 < low <= high < modulus`.
fn first_between(slope: &IBig, modulus: &IBig, low: &IBig, high: &IBig) -> Option<IBig> {
    if slope.is_zero() {
        return None;
    }
    let reaching = |n: &IBig| -floor_div(&-n, slope);
    let direct = reaching(low);
    if &direct * slope <= *high {
        return Some(direct);
    }
    // The window holds no multiple of the slope. Find how many laps shift one into it.
    let (below, above) = (residue(&-high, slope), residue(&-low, slope));
    let laps = first_between(&(modulus % slope), slope, &below, &above)?;
    Some(reaching(&(laps * modulus + low)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::solver::Interval;

    #[test]
    fn it_agrees_with_trying_every_value() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut solvable = 0;
        for round in 0..40_000 {
            let machine = Machine { signed: rng.bool(), bits: if round % 8 == 0 { 16 } else { 8 } };
            let size = 1_i64 << machine.bits;
            let min = if machine.signed { -size / 2 } else { 0 };
            let mut draw = || {
                let (first, step, most) =
                    (rng.i64(min..min + size), rng.i64(1..13), rng.i64(1..200));
                let last = (first + step * rng.i64(0..most)).min(min + size - 1);
                let range = Interval::between(first.into(), last.into());
                let members: Vec<_> = (first..=last).step_by(step as usize).collect();
                (Progression::new(&range, step.into(), &first.into()).unwrap(), members)
            };
            let ((among, xs), (target, results)) = (draw(), draw());
            let factor = rng.i64(-size..size);
            let lands = |x: &&i64| {
                results.binary_search(&((factor * **x - min).rem_euclid(size) + min)).is_ok()
            };
            let expected = xs.iter().find(lands).map(|&x| IBig::from(x));
            solvable += usize::from(expected.is_some());
            let found = wrapping_multiple(machine, &factor.into(), &among, &target);
            assert_eq!(found, expected, "{factor} * {among:?} in {target:?} on {machine:?}");
        }
        assert!((5_000..35_000).contains(&solvable));
    }
}
