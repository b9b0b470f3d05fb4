//! Prints results on random elements. `Sampled.java` prints the same.

include!("generated.rs");

fn main() {
    let mut state = 1i64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let edge = [0, 0, i64::MIN, 1 << 32][(state >> 20 & 3) as usize];
        edge.wrapping_add(state >> (state >> 30 & 63))
    };
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0];
    for _ in 0..500 {
        let (x, y, p, q) = (next(), next(), next(), next());
        let (a, b) = (Range::of(x).join(Range::of(p)), Range::of(y).join(Range::of(q)));
        let results = [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b, a >> b, a.ushr(b)];
        let exact = [
            Some(x.wrapping_add(y)), Some(x.wrapping_sub(y)), Some(x.wrapping_mul(y)), x.checked_div(y),
            x.checked_rem(y), Some(x & y), Some(x | y), Some(x ^ y), Some(x << (y & 63)), Some(x >> (y & 63)),
            Some((x as u64 >> (y & 63)) as i64),
        ];
        for (at, result) in results.into_iter().enumerate() {
            assert!(exact[at].is_none_or(|n| result.contains(n)), "{at}: {a} {b}");
            println!("{}", if result.is_bottom() { "{}".into() } else { format!("{} {}", result.lo(), result.hi()) });
        }

        let (m, n) = (x as u64, y as u64);
        let (a, b) = (Bits::of(m).join(Bits::of(m ^ (p & q) as u64)), Bits::of(n).join(Bits::of(n ^ q as u64 & 9)));
        assert!((a * b).contains(m.wrapping_mul(n)) && (a << b).contains(m << (n & 63)));
        for result in [a + b, a - b, a * b, a / b, a % b, a & b, a << b, a >> b] {
            println!("{}", if result.is_bottom() { "{}".into() } else { format!("{:x} {:x}", result.value(), result.mask()) });
        }
        println!("{}", a.test_lt(b).can_be(true));

        let [x, y, p, q] = [x, y, p, q].map(|n| special.get((n & 15) as usize).copied().unwrap_or(n as f64 / 7.0));
        let (a, b) = (Floats::of(x).join(Floats::of(p)), Floats::of(y).join(Floats::of(q)));
        for (result, exact) in [(a + b, x + y), (a - b, x - y), (a * b, x * y), (a / b, x / y), (a % b, x % y)] {
            assert!(result.contains(exact), "{a} {b}");
            println!("{:x} {:x} {}", result.lo().to_bits(), result.hi().to_bits(), result.nan());
        }
        let (p, q) = a.narrow_ge(b, x >= y);
        assert!(p.contains(x) && q.contains(y) && a.test_gt(b).can_be(x > y));
    }
}
