//! The abstractions that are measured.

use serde_json::Value;

/// Each operation that is written out: its name, its symbol, and its function in SMT-LIB.
pub const WRITTEN: [(&str, &str, &str); 11] = [
    ("add", "+", "bvadd"),
    ("sub", "-", "bvsub"),
    ("mul", "*", "bvmul"),
    ("div", "/", "bvsdiv"),
    ("rem", "%", "bvsrem"),
    ("eq", "==", "="),
    ("ne", "!=", "distinct"),
    ("lt", "<", "bvslt"),
    ("le", "<=", "bvsle"),
    ("gt", ">", "bvsgt"),
    ("ge", ">=", "bvsge"),
];

pub fn is_test(name: &str) -> bool {
    WRITTEN[5..].iter().any(|&(test, ..)| test == name)
}

/// Token `Ki` has the `i`th guard, and the last token has the rest.
fn abstraction(ty: &str, guards: impl Iterator<Item = String>, members: &str) -> String {
    let guards = guards.chain(["_".to_owned()]).enumerate();
    let (tokens, arms): (Vec<_>, String) =
        guards.map(|(i, guard)| (format!("K{i}"), format!("{guard} -> K{i};\n"))).unzip();
    format!(
        "abstraction A extends {ty} begin TOKENS = {{{}}};\nabstract (n) begin\n{arms}end\n{members}end",
        tokens.join(", ")
    )
}

/// The negative ints, then 0, 1 and so on, then the rest.
pub fn range(tokens: usize, members: &str) -> String {
    let points = (0..tokens - 2).map(|n| format!("n == {n}"));
    abstraction("int", ["n < 0".to_owned()].into_iter().chain(points), members)
}

pub fn residues(modulus: usize) -> String {
    abstraction("long", (0..modulus - 1).map(|r| format!("floorMod(n, {modulus}) == {r}")), "")
}

/// Each with its name.
pub fn shapes() -> [(&'static str, String); 7] {
    let alignments = (0..12).map(|k| format!("((n >>> {k}) & 1) == 1"));
    let magnitudes = |ty, base: i64| {
        let below = |limit| format!("-{limit} < n && n < {limit}");
        abstraction(ty, (1..8).map(|exponent| below(base.pow(exponent))), "")
    };
    let instance = |ty, definition| format!("abstraction A extends {ty} = {definition};");
    [
        ("13 alignments on u64", abstraction("u64", alignments, "")),
        ("Mask(0xF000) on int", instance("int", "Mask(0xF000)")),
        ("Mask(255) on int", instance("int", "Mask(255)")),
        ("8 magnitudes on int, by powers of 10", magnitudes("int", 10)),
        ("8 magnitudes on long, by powers of 100", magnitudes("long", 100)),
        ("BoundedSize(20) on List", instance("List", "BoundedSize(20)")),
        ("BoundedSize(100) on List", instance("List", "BoundedSize(100)")),
    ]
}

/// The tightest rule for each cell.
pub fn rules(operations: &Value) -> String {
    let names = |list: &Value| list.to_string().replace(['[', ']', '"'], "");
    let rule =
        |cell: &Value| format!("({}) -> {{{}}};\n", names(&cell["args"]), names(&cell["results"]));
    let block = |(name, symbol, _)| {
        let rules: String = operations[name].as_array().unwrap().iter().map(rule).collect();
        let kind = if is_test(name) { "test" } else { "operator" };
        format!("{kind} {symbol} {name} begin\n{rules}end\n")
    };
    WRITTEN.map(block).concat()
}
