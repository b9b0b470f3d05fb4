//! Another solver checks the obligations.

use fastrand::Rng;

use crate::oracle::{Integers, Model, seeds};
use crate::sandbox::{Sandbox, project_file};
use crate::{SCHOOL_SIGNS, SIGNS, abstraction};

/// `expected` lists the claims for which cvc5 finds a counterexample.
#[track_caller]
fn check(source: &str, flags: &str, expected: &[&str]) {
    let sandbox = Sandbox::with("a.basl", source);
    let run = sandbox.basl(&format!("build a.basl --emit smtlib {flags}"));
    let script = run.expect(expected.len().min(1) as i32).stdout;
    // cvc5 takes minutes over the quotients and remainders of floats.
    let end = script.find("; --- sub").filter(|_| script.contains("FloatingPoint"));
    let script = &script[..end.unwrap_or(script.len())];
    sandbox.write("a.smt2", script);
    let answers = sandbox.run("cvc5", "--incremental a.smt2");
    let lines: Vec<_> = script.lines().collect();
    let asked = lines.windows(2).filter(|pair| pair[1].starts_with("(push 1) (assert"));
    let claims: Vec<_> = asked.map(|pair| pair[0].trim_start_matches("; ")).collect();
    assert!(claims.len() > 5);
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
    let arms = "isNaN(n) -> NAN; n != 0 -> OTHER; _ -> ZERO;";
    let wrong = "operator + add begin (OTHER, OTHER) -> {OTHER, ZERO}; end";
    check(
        &abstraction("float", "NAN, ZERO, OTHER", arms, wrong),
        "",
        &["add(OTHER, OTHER) -> {ZERO, OTHER}"],
    );
}

/// `DEFAULT` is about zero alone, so these terms have no variable and any solver can compute them.
#[test]
fn remainders_and_casts_of_floats_are_stated_as_java_has_them() {
    let facts = "(x + 5.5) % -2 == 1.5 && (x - 7.5) % 2 == -1.5 && 1 / ((x - 4) % 2) < 0 && isNaN(1 % x) \
        && (byte) (x + 300.7) == 44 && (int) (x / x) == 0 && (long) (x - 1e30) < -9223372036854775807 \
        && (u32) (x - 1) == 0 && (float) (u64) (x + 1e30) == 18446744073709551616";
    let source = abstraction(
        "float",
        "YES, NO",
        &format!("x == 0 && {facts} -> YES; _ -> NO;"),
        "DEFAULT = YES;",
    );
    let sandbox = Sandbox::with("a.basl", source.replace("(n)", "(x)"));
    let script = sandbox.basl("build a.basl --emit smtlib").expect(0).stdout;
    let lines = script.lines().take_while(|line| !line.starts_with("; ---"));
    let ground: Vec<_> =
        lines.filter(|line| !line.contains("(check-sat)") || !line.contains("a0")).collect();
    sandbox.write("a.smt2", ground.join("\n"));
    assert_eq!(sandbox.run("cvc5", "--incremental a.smt2"), "unsat\n");
}
