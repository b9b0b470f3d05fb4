//! Domains: their proofs, and the code that is generated from them.

use crate::sandbox::{Sandbox, codes, project_file};

/// The name, type and definition of each instance that is tried in full.
const NARROW: [(&str, &str, &str); 7] = [
    ("Signed", "i4", "Interval"),
    ("Unsigned", "u4", "Interval"),
    ("Bits", "u4", "KnownBits"),
    ("SignedBits", "i3", "KnownBits"),
    ("Classes", "i4", "Congruence"),
    ("Known", "u4", "Constant"),
    ("Both", "u3", "KnownBits * Interval"),
];

fn instances(all: &[(&str, &str, &str)]) -> String {
    all.iter().map(|(name, ty, base)| format!("domain {name} extends {ty} = {base};\n")).collect()
}

fn source(name: &str) -> String {
    project_file(&format!("tests/compiler/domains/{name}"))
}

#[test]
fn generated_rust_loses_no_value_at_narrow_widths() {
    let sandbox = Sandbox::with("a.basl", instances(&NARROW));
    sandbox.basl("build a.basl -o generated.rs").expect(0);
    crate::rust::lint(&sandbox);
    sandbox.write("main.rs", source("exhaustive.rs"));
    sandbox
        .run("rustc", "main.rs --edition 2024 -C opt-level=1 -C debug-assertions=on -D warnings");
    assert_eq!(sandbox.run(sandbox.path("main"), "").lines().count(), NARROW.len());
}

/// The Rust program also checks its results against plain arithmetic.
#[test]
fn generated_java_and_rust_agree_at_full_width() {
    let wide = [
        ("Range", "i64", "Interval"),
        ("Bits", "u64", "KnownBits"),
        ("Floats", "double", "FloatInterval"),
    ];
    let sandbox = Sandbox::with("a.basl", instances(&wide));
    sandbox.basl("build a.basl -o generated.rs").expect(0);
    sandbox.basl("build a.basl --emit java -o ./").expect(0);
    crate::rust::lint(&sandbox);
    sandbox.write("main.rs", source("sampled.rs"));
    sandbox.write("Sampled.java", source("Sampled.java"));
    sandbox.run("rustc", "main.rs --edition 2024 -D warnings");
    sandbox.run(
        "javac",
        "--release 17 -Xlint:all,-cast -Werror Sampled.java Range.java Bits.java Floats.java",
    );
    let (rust, java) =
        (sandbox.run(sandbox.path("main"), ""), sandbox.run("java", "-cp . Sampled"));
    assert!(rust.lines().count() > 10_000);
    assert_eq!(rust.lines().zip(java.lines()).find(|(rust, java)| rust != java), None);
    assert_eq!(rust.len(), java.len());
}

#[test]
fn a_slip_that_only_the_full_width_shows_is_refuted() {
    let sandbox = Sandbox::with(
        "a.basl",
        "domain Low extends u64 = Interval begin
           operator + add (a, b) = a.hi > 0xFFFFFFFFFF || b.hi > 9 ? Low(a.lo, MAX) : Low(a.lo + b.lo, a.hi + b.hi);
         end",
    );
    let report = sandbox.json("check a.basl");
    assert_eq!(codes(&report), ["E0311"]);
    let number =
        |at: usize| report["unsound"][0]["witness"][at].as_str().unwrap().parse::<u64>().unwrap();
    assert!(number(0).checked_add(number(1)).is_none(), "{report}");
}

#[test]
fn another_solver_finds_the_same_blocks_wrong() {
    let sandbox = Sandbox::with("a.basl", project_file("tests/compiler/fail/domain-unsound.basl"));
    let script = sandbox.basl("build a.basl --as i4 --emit smtlib").expect(1).stdout;
    sandbox.write("a.smt2", &script);
    let answers = sandbox.run("cvc5", "--incremental a.smt2");
    let blocks = script.lines().filter_map(|line| line.strip_prefix("; ===== ")?.split(' ').next());
    let answers = Vec::from_iter(answers.lines());
    let wrong = blocks.zip(answers.chunks(2)).filter(|(_, answers)| *answers != ["unsat"; 2]);
    let report = sandbox.json("check a.basl --as i4");
    let refuted = report["unsound"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["operation"].as_str().unwrap());
    assert_eq!(Vec::from_iter(wrong.map(|(block, _)| block)), Vec::from_iter(refuted));
    assert!(answers.contains(&"sat"));
}

#[test]
fn only_the_chosen_operations_are_generated() {
    let sandbox = Sandbox::with(
        "a.basl",
        "domain K extends u8 = Constant; abstraction P extends int = EvenOdd;",
    );
    let code = sandbox.basl("build a.basl --op mul").expect(0).stdout;
    assert_eq!(["pub const fn mul(", "fn div("].map(|text| code.contains(text)), [true, false]);
    assert!(sandbox.basl("build a.basl --op mull").expect(2).stderr.contains("`mul`"));
}

#[test]
fn the_committed_bounds_are_up_to_date() {
    let sandbox = Sandbox::with("bounds.basl", project_file("src/program/flow/bounds.basl"));
    let operations = "add sub mul div rem and or xor shl shr eq lt le".replace(' ', " --op ");
    let fresh = sandbox.basl(&format!("build bounds.basl --op {operations}")).expect(0).stdout;
    crate::check_committed("src/program/flow/bounds.rs", &fresh, "committed_bounds");
}
