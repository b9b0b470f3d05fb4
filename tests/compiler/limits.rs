//! Input up to each stated limit is accepted, and input past it is refused.

use crate::sandbox::{Sandbox, codes};
use crate::{SIGNS, abstraction, range};

#[track_caller]
fn check(source: String, expected: &[&str]) {
    assert_eq!(codes(&Sandbox::with("a.basl", source).json("check a.basl")), expected);
}

fn guarded(guard: &str) -> String {
    let rule = "operator + add begin (YES, NO) -> T; end";
    abstraction("int", "YES, NO", &format!("{guard} -> YES; _ -> NO;"), rule)
}

#[test]
fn file_size() {
    let padded = |size: usize| format!("{SIGNS}//{}", "-".repeat(size - SIGNS.len() - 2));
    check(padded(32 << 20), &[]);
    check(padded((32 << 20) + 1), &["E0005"]);
}

#[test]
fn tokens() {
    check(range("int", 256), &[]);
    check(range("int", 257), &["E0005"]);
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("- ", ""), ("abs(", ")"), ("(1 + ", ")"), ("~", "")] {
        let nested = |n| guarded(&format!("{}n{} > 7", open.repeat(n), close.repeat(n)));
        check(nested(1000), &[]);
        check(nested(100_000), &["E0005"]);
    }
}

#[test]
fn a_flat_chain_is_not_nesting() {
    let tests: Vec<_> = (0..20_000).map(|number| format!("n == {number}")).collect();
    check(guarded(&tests.join(" || ")), &[]);
    check(guarded(&format!("n{} > 7", " + 1".repeat(20_000))), &[]);
}

#[test]
fn digits() {
    let compared = |digits| {
        abstraction("integral", "A, B", &format!("n < {} -> A; _ -> B;", "9".repeat(digits)), "")
    };
    check(compared(1000), &[]);
    check(compared(1001), &["E0005"]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let report = Sandbox::with("a.basl", "# @ ; ".repeat(1 << 20)).json("check a.basl");
    assert_eq!(report["verdict"], "error");
    assert!(codes(&report).len() < 1000);
}
