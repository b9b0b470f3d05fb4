//! Proving domains, and running the code that is generated from them.

use crate::measure::{BASL, Bench, Section};

pub const SECTIONS: &[Section] = &[
    ("domains", standard),
    ("blocks", blocks),
    ("generated", generated),
    ("derive", derive),
    ("precision", precision),
];

/// Each standard domain, whole.
fn standard(bench: &Bench) {
    let bases = ["Interval", "KnownBits", "Congruence", "Constant", "KnownBits * Interval"];
    let types = |width| ['i', 'u'].map(|sign| format!("{sign}{width}"));
    let integers = bases.map(|base| (base, [8, 16, 32, 64].map(types).concat()));
    for (base, types) in
        integers.into_iter().chain([("FloatInterval", vec!["float".into(), "double".into()])])
    {
        let time = |ty: &String| {
            bench.write("a.basl", &format!("domain D extends {ty} = {base};"));
            let run = bench.cold(1, "check a.basl --format json");
            assert!(run.output.contains(r#""verdict":"holds""#), "{base} on {ty}: {}", run.output);
            format!("{ty} {:.2}", run.seconds)
        };
        println!("  {base}, in seconds: {}", Vec::from_iter(types.iter().map(time)).join(", "));
    }
}

/// Products and quotients of intervals at 64 bits, against the same claims as bit-vectors at 16.
fn blocks(bench: &Bench) {
    const PATIENCE: u32 = 20;
    let blocks = [
        "operator * mul (a, b) = mulOverflows(a.hi, b.hi) ? T : D(a.lo * b.lo, a.hi * b.hi);",
        "operator / div (a, b) = b.lo == 0 ? T : D(a.lo / b.hi, a.hi / b.lo);",
    ];
    for block in blocks {
        let header =
            "field lo, hi; invariant lo <= hi; contains (n) = lo <= n && n <= hi; top = D(0, MAX);";
        bench.write("a.basl", &format!("domain D extends u64 begin {header} {block} end"));
        let basl = bench.cold(5, "check a.basl");
        bench.write("a.smt2", &bench.median(1, BASL, "build a.basl --as u16 --emit smtlib").output);
        let z3 = bench.median(1, "z3", &format!("-T:{PATIENCE} a.smt2"));
        let (name, last) = (&block[11..14], z3.output.lines().last().unwrap());
        println!(
            "  {name}: basl {basl}; z3 `{last}` after {z3}, {:.0} times as long",
            z3.seconds / basl.seconds
        );
    }
}

/// Generated arithmetic against the same written directly in Rust.
fn generated(bench: &Bench) {
    bench.write(
        "a.basl",
        "domain Bits extends u64 = KnownBits; domain Range extends u64 = Interval;",
    );
    bench.median(1, BASL, "build a.basl -o generated.rs");
    bench.write("main.rs", include_str!("direct.rs.in"));
    bench.median(1, "rustc", "-O --edition 2024 main.rs");
    print!("{}", bench.median(1, "./main", "").output);
}

/// Each block by itself, from the bare definition, until it is proved best or shown not to be.
fn derive(bench: &Bench) {
    let on_bits = "and or xor not add sub mul shl";
    let on_ends = "add sub neg smaller larger size mul shl shr";
    let ends = "field lo, hi; invariant lo <= hi; contains (n) = lo <= n && n <= hi; top = D(MIN, MAX);
        operation smaller(x, y) = min(x, y); operation larger(x, y) = max(x, y); operation size(x) = abs(x);";
    let masked = "field value, mask; invariant (value & mask) == 0;
        contains (n) = (n & ~mask) == value; top = D(0, ~0);";
    let paired = "field zeros, ones; invariant (zeros & ones) == 0;
        contains (n) = (n & zeros) == 0 && (n & ones) == ones; top = D(0, 0);";
    let domains = [
        ("value and mask", "u64", masked, on_bits),
        ("zeros and ones", "u64", paired, on_bits),
        ("unsigned interval", "u64", ends, on_ends),
        ("signed interval", "i64", ends, on_ends),
    ];
    for (encoding, ty, members, names) in domains {
        for name in names.split(' ') {
            bench.write("a.basl", &format!("domain D extends {ty} begin {members} end"));
            let run = bench.cold(1, &format!("derive a.basl --format short --op {name}"));
            let quality = run.output.lines().next().unwrap_or_default();
            println!("  {encoding}, {:.1} s: {quality}", run.seconds);
        }
    }
}

/// How precise the operators of the standard domains are, and how long it takes to say so of all blocks.
fn precision(bench: &Bench) {
    for instance in ["i64 = Interval", "u64 = Interval", "i64 = KnownBits", "u64 = KnownBits"] {
        bench.write("a.basl", &format!("domain D extends {instance};"));
        let run = bench.cold(1, "table a.basl --format short");
        println!("  {instance}: {:.1} s", run.seconds);
        let is_loose = |line: &&str| line.contains("best") && !line.ends_with(", best");
        run.output.lines().filter(is_loose).for_each(|line| println!("    {line}"));
    }
}
