//! Generated Rust is linted, compiled and run.

use std::fmt::Write as _;
use std::path::Path;

use fastrand::Rng;

use crate::oracle::{BINARY, Integers, Model, TESTS, seeds};
use crate::sandbox::{Sandbox, project_file, project_files};
use crate::{SIGNS, abstraction, range};

/// Lints the code for `source` as a `no_std` library, and returns what `program` prints with it.
#[track_caller]
fn check(source: &str, program: &str) -> String {
    check_file("a.basl", source, program)
}

#[track_caller]
fn check_file(name: &str, source: &str, program: &str) -> String {
    let sandbox = Sandbox::with(name, source);
    sandbox.basl(&format!("build {name} -o generated.rs --allow-widened")).expect(0);
    lint(&sandbox);
    sandbox.write("main.rs", format!("include!(\"generated.rs\");\n{program}"));
    sandbox.run("rustc", "main.rs --edition 2021 -D warnings");
    sandbox.run(sandbox.path("main"), "")
}

/// Lints `generated.rs` as a `no_std` library.
#[track_caller]
pub fn lint(sandbox: &Sandbox) {
    sandbox.write("lib.rs", "//! Tables.\n#![no_std]\ninclude!(\"generated.rs\");\n");
    let strict = "-D warnings -D missing_docs -D clippy::pedantic -F unsafe_code";
    sandbox.run(
        "clippy-driver",
        &format!("lib.rs --edition 2024 --crate-type lib --emit metadata {strict}"),
    );
}

/// Each `run/NAME.basl` is used by the assertions in `run/NAME.rs`.
#[test]
fn programs_that_use_it() {
    let files = project_files("tests/compiler/run", "basl");
    assert!(!files.is_empty());
    for path in files {
        let program = Path::new(&path).with_extension("rs");
        check(&project_file(&path), &project_file(program.to_str().unwrap()));
    }
}

#[test]
fn a_typestate_is_a_monitor() {
    let source = project_file("examples/java/doors.prop")
        + "typestate streams = Streams;
        typestate odd for A begin start Self; Self -[new(int[]), new(), a_b, aB]-> START_STATE; end";
    let program = r#"fn main() {
        let mut door = DoorUse::default();
        let refused = door.step(DoorUseEvent::Pass).unwrap_err();
        assert_eq!(refused.to_string(), "`pass` is not allowed in the state `Shut`");
        assert!(door.is_accepting() && door.step(DoorUseEvent::Open).is_ok());
        assert_eq!((door, door.is_accepting()), (DoorUse::Open, false));
        assert_eq!(DoorUseEvent::ALL.map(|event| door.after(event)), [None, Some(door), Some(DoorUse::Shut)]);
        assert_eq!(Streams::Closed.after(StreamsEvent::ReadLine), None);
        assert_eq!(OddEvent::ALL.map(OddEvent::name), ["new(int[])", "new()", "a_b", "aB"]);
    }"#;
    check_file("a.prop", &source, program);
}

/// Prints each cell as the oracle's numbers.
const PRINT_CELLS: &str = r#"
macro_rules! bits { ($set:expr) => { $set.iter().map(|token| 1u64 << token as u8).sum::<u64>() } }
macro_rules! cells {
    ($T:ident, |$a:ident, $b:ident| $cell:expr) => {
        for $a in $T::ALL { for $b in $T::ALL { println!("{:?}", $cell); } }
    };
}
"#;

#[test]
fn tables_agree_with_brute_force() {
    let (mut source, mut program, mut expected) = (String::new(), String::new(), String::new());
    for seed in seeds(6) {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::total(Integers::random(8, rng), 2, rng);
        source += &model.source(&format!("A{seed}"), "");
        let values = model.samples(rng);
        let mut compare = |name, cell: String, show: fn(crate::oracle::Observed) -> String| {
            writeln!(program, "cells!(A{seed}, |a, b| {cell});").unwrap();
            expected.extend(model.observe(name, &values).into_iter().map(|c| show(c) + "\n"));
        };
        for (name, symbol) in BINARY {
            let applied = if name == "ushr" { "a.ushr(b)".into() } else { format!("a {symbol} b") };
            compare(name, format!("bits!({applied})"), |cell| cell.results.to_string());
        }
        for name in ["add", "sub", "mul", "div"] {
            let plain = format!("bits!(a.{name}_no_overflow(b))");
            compare(name, plain, |cell| cell.without_overflow.to_string());
        }
        compare("rem", "a.rem_traps(b)".into(), |cell| cell.traps.to_string());
        for (name, _) in TESTS {
            let can = |outcome| format!("u8::from(a.test_{name}(b).can_be({outcome}))");
            let outcomes = format!("{} + 2 * {}", can(true), can(false));
            compare(name, outcomes, |cell| cell.results.to_string());
        }
    }
    assert_eq!(check(&source, &format!("{PRINT_CELLS} fn main() {{ {program} }}")), expected);
}

#[test]
fn the_function_agrees_with_the_oracle() {
    let (mut source, mut program) = (String::new(), String::new());
    for seed in seeds(15) {
        let rng = &mut Rng::with_seed(seed);
        let ty = Integers::random([8, 8, 8, 16, 32, 64, 0][seed as usize % 7], rng);
        let model = Model::total(ty, if ty.bits == 8 { 3 } else { 1 }, rng);
        let text = model.source(&format!("A{seed}"), "");
        if !crate::is_total(&text) {
            continue;
        }
        source += &text;
        let cases: Vec<_> =
            model.samples(rng).into_iter().map(|n| (n, model.token_of(n).unwrap())).collect();
        let assertion = format!("assert_eq!(A{seed}::of(n) as u8, token, \"A{seed}: {{n}}\")");
        writeln!(program, "for (n, token) in {cases:?} {{ {assertion}; }}").unwrap();
    }
    assert!(program.lines().count() > 8);
    check(&source, &format!("fn main() {{ {program} }}"));
}

#[test]
fn sets_of_several_words() {
    let program = "fn main() {
        assert_eq!(ASet::ALL.len(), 130);
        assert_eq!(ASet::ALL.iter().collect::<Vec<_>>(), A::ALL);
        for n in 0..128 { assert_eq!(A::of(n) + A::of(1), A::of(n + 1).to_set()); }
        assert_eq!(A::K129.to_set().complement().len(), 129);
        assert_eq!(ASet::ALL.narrow_gt(A::of(126).into(), true).0, ASet::of(&[A::K128, A::K129]));
    }";
    check(&range("short", 130), program);
}

#[test]
fn long_and_deep_guards() {
    let chain: Vec<_> = (0..1500).map(|number| format!("n == {number}")).collect();
    let deep = format!("{}n{} == 1000", "(1 + ".repeat(1000), ")".repeat(1000));
    for (ty, guard) in [("int", chain.join(" || ")), ("short", deep)] {
        let source = abstraction(ty, "YES, NO", &format!("{guard} -> YES; _ -> NO;"), "");
        check(&source, "fn main() { assert_eq!([A::of(0), A::of(1500)], [A::Yes, A::No]); }");
    }
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_text() {
    let name = "a\ncompile_error!(\"\");\u{202e}.basl";
    let sandbox = Sandbox::with(name, SIGNS);
    crate::sandbox::Run::of(sandbox.basl_command("build -o a.rs").arg(name)).expect(0);
    sandbox.run("rustc", "a.rs --edition 2021 --crate-type lib --emit metadata -D warnings");
}

#[test]
fn a_chosen_operation_knows_which_results_need_an_overflow() {
    let sandbox = Sandbox::with("a.basl", "abstraction Sign extends int = Signs;");
    sandbox.basl("build a.basl --op add -o a.rs").expect(0);
    let main =
        "fn main() { print!(\"{:?}\", Sign::Pos.add_no_overflow(Sign::Pos) == Sign::Pos.into()); }";
    sandbox.write("main.rs", format!("include!(\"a.rs\");\n{main}"));
    sandbox.run("rustc", "--edition 2021 main.rs");
    assert_eq!(sandbox.run(sandbox.path("main"), ""), "true");
}
