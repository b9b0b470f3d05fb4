//! The compiler's speed, each figure beside a baseline from the same run.

mod baseline;
mod sources;

use serde_json::Value;

use crate::measure::{BASL, Bench, Section};

pub const SECTIONS: &[Section] = &[
    ("check", check),
    ("residues", residues),
    ("scaling", scaling),
    ("shapes", shapes),
    ("sets", sets),
    ("cache", cache),
    ("library", library),
];

/// Proving 11 written operations of a 7-token range, against one query for each candidate.
fn check(bench: &Bench) {
    bench.write("derived.basl", &sources::range(7, ""));
    let operations = bench.operations("derived.basl");
    bench.write("written.basl", &sources::range(7, &sources::rules(&operations)));
    let (script, expected) = baseline::queries(7, &operations);
    bench.write("baseline.smt2", &script);
    let z3 = bench.median(3, "z3", "baseline.smt2");
    assert!(z3.output.lines().eq(expected.iter().copied()), "z3 and basl disagree");
    let basl = bench.cold(51, "check written.basl");
    println!("  z3, {} queries: {z3}", expected.len());
    println!("  basl check: {basl}, {:.0} times as fast", z3.seconds / basl.seconds);
}

/// The whole table of residues modulo 10 on `long`, against its first cell as bit-vectors.
fn residues(bench: &Bench) {
    const PATIENCE: u32 = 20;
    bench.write("digits.basl", &sources::residues(10));
    let basl = bench.cold(11, "table digits.basl");
    println!("  basl table: {basl}, {}", unsettled(&bench.operations("digits.basl")));
    bench.write("baseline.smt2", &baseline::residue_query(PATIENCE));
    let z3 = bench.median(1, "z3", "baseline.smt2");
    println!("  z3, one candidate of one cell: `{}` after {z3}", z3.output.trim());
}

/// Whole tables of ranges, against the smallest.
fn scaling(bench: &Bench) {
    let mut first = None;
    for tokens in [8, 16, 32, 64, 128, 256] {
        bench.write("range.basl", &sources::range(tokens, ""));
        let basl = bench.cold(5, "table range.basl --format short");
        let now = [basl.output.lines().count() as f64, basl.seconds, basl.megabytes];
        let first = *first.get_or_insert(now);
        let [cells, time, memory] = std::array::from_fn(|i| now[i] / first[i]);
        println!(
            "  {tokens:3} tokens: {basl}; cells x{cells:.0}, time x{time:.1}, memory x{memory:.1}, {}",
            unsettled(&bench.operations("range.basl"))
        );
    }
}

/// Whole tables whose tokens are scattered, or far apart, or many.
fn shapes(bench: &Bench) {
    for (name, source) in sources::shapes() {
        bench.write("shape.basl", &source);
        let basl = bench.cold(3, "table shape.basl --format short");
        let (cells, open) =
            (basl.output.lines().count(), basl.output.matches("; unsettled").count());
        println!("  {name}: {cells} cells, {open} unsettled: {basl}");
    }
}

/// Generated operations on sets of tokens, against a loop over their cells.
fn sets(bench: &Bench) {
    bench.write("range.basl", &sources::range(35, ""));
    bench.median(1, BASL, "build range.basl -o generated.rs");
    bench.write("main.rs", include_str!("sets.rs.in"));
    bench.median(1, "rustc", "-O --edition 2024 main.rs");
    print!("{}", bench.median(1, "./main", "").output);
}

/// An unchanged file, against its first run.
fn cache(bench: &Bench) {
    bench.write("range.basl", &sources::range(64, ""));
    let cold = bench.cold(5, "build range.basl");
    let warm = bench.median(21, BASL, "build range.basl");
    assert_eq!(cold.output, warm.output);
    println!("  basl build, 64 tokens: {cold}");
    println!("  again: {warm}, {:.0} times as fast", cold.seconds / warm.seconds);
}

/// Every table of the standard library's instances, against the plainest of them.
fn library(bench: &Bench) {
    let source = include_str!("../../stdlib-abstractions/instances/all.basl");
    bench.write("all.basl", source);
    bench.write("one.basl", "abstraction A extends int = Signs;");
    let (all, one) =
        (bench.cold(5, "table all.basl --format short"), bench.cold(21, "table one.basl"));
    let (instances, cells) = (source.matches("\nabstraction ").count(), all.output.lines().count());
    let unsettled = all.output.matches("; unsettled").count();
    println!("  {instances} instances, {cells} cells, {unsettled} unsettled: {all}");
    println!("  `Signs` on `int` alone: {one}, {:.0} times as fast", all.seconds / one.seconds);
}

fn unsettled(operations: &Value) -> String {
    let cells = operations.as_object().unwrap().iter().flat_map(|(name, cells)| {
        let unsettled = cells.as_array().unwrap().iter().filter(|cell| cell["widened"] == true);
        unsettled.map(move |cell| format!("{name}{}", cell["args"]))
    });
    let cells: Vec<_> = cells.collect();
    format!("unsettled: {}", if cells.is_empty() { "none".to_owned() } else { cells.join(" ") })
}
