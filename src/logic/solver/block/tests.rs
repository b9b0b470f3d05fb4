//! Blocks against brute force: over all members on 8 bits, and over samples on wider types.

use fastrand::Rng;

use super::{Bits, Block, Operator};
use crate::abstraction::tests::oracle::{BINARY, Integers, seeds};
use crate::logic::concrete::{Machine, Op};

fn random_bits(rng: &mut Rng) -> Bits {
    let known = match rng.u8(..4) {
        0 => 0,
        1 => u64::MAX >> rng.u8(..64) >> rng.u8(..64),
        _ => (0..rng.u8(1..4)).fold(u64::MAX, |known, _| known & rng.u64(..)),
    };
    Bits::of(if rng.u8(..4) == 0 { 0 } else { rng.u64(..) }, known)
}

/// All negative, all positive, or zero.
fn random_block(ty: Integers, rng: &mut Rng) -> Block {
    loop {
        let (x, y) = (ty.draw(rng), ty.draw(rng));
        let bits = random_bits(rng).only(u64::MAX >> (64 - ty.bits));
        let (low, high) = [(i128::MIN, -1), (1, i128::MAX)][usize::from(rng.bool())];
        let block = Block::new(x.min(y), x.max(y), bits).and_then(|block| block.within(low, high));
        match block {
            _ if rng.u8(..64) == 0 => return Block::point(0),
            Some(block) => return block,
            None => {}
        }
    }
}

fn members(block: &Block, ty: Integers, rng: &mut Rng) -> Vec<i128> {
    match ty.bits {
        8 => ty.values().filter(|&n| block.contains(n)).collect(),
        _ => (0..12).map(|_| block.draw(rng)).chain(block.ends()).collect(),
    }
}

#[test]
fn a_block_has_exactly_the_integers_in_its_range_with_its_bits() {
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let (low, high) = (rng.i128(-300..300), rng.i128(-300..300));
        let bits = random_bits(rng).only(if rng.bool() { 0xFF } else { 0xFF | 1 << 63 });
        let expected: Vec<_> =
            (low..=high).filter(|&n| n as u64 & bits.known == bits.ones).collect();
        let Some(block) = Block::new(low, high, bits) else {
            assert_eq!(expected, [], "seed {seed}");
            continue;
        };
        assert_eq!(Vec::from_iter((-400..400).filter(|&n| block.contains(n))), expected);
        assert_eq!([block.low, block.high], [expected[0], expected[expected.len() - 1]]);
        assert!(expected.contains(&block.draw(rng)));
        let hull = block.hull();
        assert!(expected.iter().all(|&n| hull.contains(&n.into())));
        assert!(!block.is_progression() || hull.indices().count() == Some(expected.len().into()));
    }
}

#[test]
fn no_result_is_excluded_that_can_happen() {
    for seed in seeds(4000) {
        let rng = &mut Rng::with_seed(seed);
        let ty = Integers::random([8, 8, 16, 32, 64, 64][seed as usize % 6], rng);
        let machine = Machine { signed: ty.signed, bits: ty.bits as u8 };
        for (name, symbol) in BINARY {
            let operator = Operator { op: Op::infix(symbol), machine };
            let [a, mut b, target] = [(); 3].map(|()| random_block(ty, rng));
            if operator.op.is_shift() || rng.u8(..8) == 0 {
                b = Block::point(b.draw(rng));
            }
            let can_overflow = ["add", "sub", "mul", "div"].contains(&name);
            let image = operator.image(&a, &b);
            let plain = can_overflow.then(|| operator.plain_image(&a, &b)).flatten();
            let halves = match a.is_point() && b.is_point() {
                true => [Some((a, b)), None],
                false => operator.split(&a, &b, rng.bool()),
            };
            let misses_target = match operator.is_sum() {
                true => operator.solve_sum(&a, &b, &target).is_none(),
                false => !operator.may_give(&a, &b, &target),
            };
            let rights = members(&b, ty, rng);
            for x in members(&a, ty, rng) {
                for &y in &rights {
                    let case = || format!("{x} {symbol} {y} on {ty}, in {a:?} and {b:?}");
                    let has_both =
                        |(left, right): &(Block, Block)| left.contains(x) && right.contains(y);
                    assert!(halves.iter().flatten().any(has_both), "{}", case());
                    let outcome = ty.apply(name, x, y);
                    assert_eq!(operator.apply(x, y), outcome.map(|(n, _)| n), "{}", case());
                    let Some((n, overflows)) = outcome else { continue };
                    assert!(image.iter().any(|part| part.contains(n)), "{}", case());
                    assert!(!(misses_target && target.contains(n)), "{}", case());
                    assert!(operator.may_give(&a, &b, &Block::point(n)), "{}", case());
                    if can_overflow {
                        assert_eq!(operator.overflows(x, y, n), overflows, "{}", case());
                        assert!(overflows || plain.is_some_and(|p| p.contains(n)), "{}", case());
                    }
                }
            }
            if !b.contains(0) {
                let right = operator.guess_right(&a, &b, target.low, rng);
                let left = operator.guess_left(&a, right, target.low, rng);
                assert!(a.contains(left) && b.contains(right), "seed {seed}");
            }
        }
    }
}
