//! Another solver checks the obligations.

use fastrand::Rng;

use crate::oracle::{Integers, Model, seeds};
use crate::sandbox::{Sandbox, project_file};
use crate::{SCHOOL_SIGNS, SIGNS};

/// `expected` lists the claims for which cvc5 finds a counterexample.
#[track_caller]
fn check(source: &str, flags: &str, expected: &[&str]) {
    let sandbox = Sandbox::with("a.basl", source);
    let run = sandbox.basl(&format!("build a.basl --emit smtlib {flags}"));
    let script = run.expect(expected.len().min(1) as i32).stdout;
    sandbox.write("a.smt2", &script);
    let answers = sandbox.run("cvc5", "--incremental a.smt2");
    let lines: Vec<_> = script.lines().collect();
    let asked = lines.windows(2).filter(|pair| pair[1].starts_with("(push 1) (assert"));
    let claims: Vec<_> = asked.map(|pair| pair[0].trim_start_matches("; ")).collect();
    assert!(claims.len() > 20);
    assert_eq!(answers.lines().count(), claims.len());
    let open = claims.into_iter().zip(answers.lines()).filter(|(_, answer)| *answer != "unsat");
    let expected: Vec<_> = expected.iter().map(|&claim| (claim, "sat")).collect();
    assert_eq!(open.collect::<Vec<_>>(), expected, "{source}");
}

#[test]
fn proved_tables_are_confirmed() {
    for ty in ["i8", "integral", "real"] {
        check(SIGNS, &format!("--as {ty}"), &[]);
    }
    check(&project_file("tests/compiler/pass/truth.basl"), "", &[]);
}

#[test]
fn random_tables_are_confirmed() {
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        check(&Model::total(Integers::random(8, rng), 1, rng).source("A", ""), "", &[]);
    }
}

#[test]
fn a_wrong_rule_is_refuted_there_too() {
    check(SCHOOL_SIGNS, "--as i8", &["add(POS, POS) -> POS"]);
}

#[test]
fn defined_operations_and_methods_are_confirmed() {
    let casts = "abstraction A extends i8 = Signs begin convert to B; convert to C;
        operation mean(a, b: B) = (i8) (((short) a + (short) b) / 2); end
        abstraction B extends u8 = EvenOdd; abstraction C extends integral = Signs;";
    check(casts, "", &[]);
    check("abstraction A extends Queue = Contains begin values int = Point; end", "", &[]);
    check(
        "abstraction A extends float = FloatSigns begin operator + add begin (POS, NEG) -> {NEG, POS, POS_ZERO}; end end",
        "",
        &["add(POS, NEG) -> {NEG, POS_ZERO, POS}"],
    );
}
