// Each operation on sets is the union of its cells.

/// Sets of every density, from empty to full.
macro_rules! sets {
    ($Token:ident, $Set:ident) => {{
        let mut state = 1_u64;
        let mut below = |chance: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state >> 60 < chance
        };
        let set = |chance| $Token::ALL.into_iter().filter(|_| below(chance)).collect::<$Set>();
        [0, 1, 1, 2, 4, 8, 12, 15, 15, 16].map(set)
    }};
}

macro_rules! compare {
    ($Token:ident, $Set:ident, [$($op:ident)*], [$($traps:ident)*], [$($test:ident $narrow:ident)*]) => {
        let sets = sets!($Token, $Set);
        for (x, y) in sets.into_iter().flat_map(|x| sets.map(|y| (x, y))) {
            let pairs = || x.iter().flat_map(|a| y.iter().map(move |b| (a, b)));
            assert_eq!(x.neg_no_overflow(), x.iter().flat_map($Token::neg_no_overflow).collect());
            assert_eq!(!x, x.iter().flat_map(|a| !a).collect());
            $(assert_eq!(x.$op(y), pairs().flat_map(|(a, b)| a.$op(b)).collect());)*
            $(assert_eq!(x.$traps(y), pairs().any(|(a, b)| a.$traps(b)));)*
            $(for outcome in [true, false] {
                let kept: ($Set, $Set) = pairs().filter(|&(a, b)| a.$test(b).can_be(outcome)).unzip();
                assert_eq!(x.$narrow(y, outcome), kept);
                assert_eq!(x.$test(y).can_be(outcome), !kept.0.is_empty());
            })*
        }
    };
    ($Token:ident, $Set:ident) => {
        compare!(
            $Token, $Set,
            [add add_no_overflow sub_no_overflow mul mul_no_overflow div rem and or shl ushr],
            [div_traps rem_traps],
            [test_eq narrow_eq test_lt narrow_lt test_ge narrow_ge]
        )
    };
}

fn main() {
    compare!(Small, SmallSet);
    compare!(Large, LargeSet);
    compare!(Single, SingleSet);
    compare!(Small, SmallSet, [average average_no_overflow], [divides_traps], [divides narrow_divides]);
}
