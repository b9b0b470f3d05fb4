//! Tries each method on every pair of elements, against plain arithmetic on their members.

include!("generated.rs");

macro_rules! try_all {
    ($domain:ident, $ty:ty, $bits:expr, $elements:expr) => {{
        let size = 1i32 << $bits;
        let least = if <$ty>::MIN == 0 { 0 } else { -size / 2 };
        let wrap = |n: i32| ((n - least).rem_euclid(size) + least) as $ty;
        let values = Vec::from_iter((least..least + size).map(wrap));
        let pairs = values.iter().flat_map(|&x| values.iter().map(move |&y| (x, y)));
        let mut elements: Vec<$domain> = pairs.flat_map(|(x, y)| $elements(x, y)).collect();
        elements.push($domain::BOTTOM);
        let members = |a: $domain| Vec::from_iter(values.iter().copied().filter(|&n| a.contains(n)));
        assert!(members($domain::TOP) == values && members($domain::BOTTOM).is_empty());
        assert!(values.iter().all(|&n| members($domain::of(n)) == [n]));
        for (&a, &b) in elements.iter().flat_map(|a| elements.iter().map(move |b| (a, b))) {
            let (left, right) = (members(a), members(b));
            assert!(left.iter().chain(&right).all(|&n| a.join(b).contains(n) && a.widen(b).contains(n)));
            assert!(left.iter().all(|&n| if b.contains(n) { a.meet(b).contains(n) } else { !a.is_within(b) }));
            let results = [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, !a];
            let tests = [a.test_eq(b), a.test_ne(b), a.test_lt(b), a.test_le(b), a.test_gt(b), a.test_ge(b)];
            let narrowed = [false, true].map(|outcome| {
                [$domain::narrow_eq, $domain::narrow_ne, $domain::narrow_lt, $domain::narrow_le, $domain::narrow_gt, $domain::narrow_ge]
                    .map(|narrow| narrow(a, b, outcome))
            });
            for (&x, &y) in left.iter().flat_map(|x| right.iter().map(move |y| (x, y))) {
                let (m, n) = (i32::from(x), i32::from(y));
                let distance = n.rem_euclid($bits);
                let exact = [
                    Some(m + n), Some(m - n), Some(m * n), m.checked_div(n), m.checked_rem(n), Some(m & n),
                    Some(m | n), Some(m ^ n), Some(m << distance), Some(m >> distance), Some(-m), Some(!m),
                ];
                for (at, exact) in exact.into_iter().enumerate() {
                    assert!(exact.is_none_or(|n| results[at].contains(wrap(n))), "operator {at}: {a} {b} {x} {y}");
                }
                for (at, truth) in [x == y, x != y, x < y, x <= y, x > y, x >= y].into_iter().enumerate() {
                    let (p, q) = narrowed[usize::from(truth)][at];
                    assert!(tests[at].can_be(truth) && p.contains(x) && q.contains(y), "test {at}: {a} {b} {x} {y}");
                }
            }
        }
        println!("{}", elements.len());
    }};
}

fn main() {
    try_all!(Signed, i8, 4, Signed::new);
    try_all!(Unsigned, u8, 4, Unsigned::new);
    try_all!(Bits, u8, 4, Bits::new);
    try_all!(SignedBits, i8, 3, SignedBits::new);
    try_all!(Classes, i8, 4, Classes::new);
    try_all!(Known, u8, 4, |value, flag| Known::new(flag == 0, value).filter(|_| flag < 2));
    try_all!(Both, u8, 3, |x, y| [Both::of(x).join(Both::of(y)), Both::of(x).widen(Both::of(y))]);
    assert_eq!((Signed::new(2, 1), Signed::new(0, 8), Bits::new(1, 1)), (None, None, None));
}
