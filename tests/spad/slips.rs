//! Models that hold because of a slip, and what a verdict takes for granted.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, codes};

/// It lets everyone in.
const BROKEN_LOCK: &str = "action lock; process Main, Worker, Inside(0..1), Lock;
    Main -> Main || Worker; Worker -[lock]-> Inside(0); Lock -[~lock]-> Lock;";

fn verify(source: &str) -> Value {
    Sandbox::with("a.spad", source).json("verify a.spad")
}

#[track_caller]
fn warns(source: &str, expected: &[&str], words: &str) {
    let report = verify(source);
    assert_eq!(report["verdict"], "holds", "{report:#}");
    assert_eq!(codes(&report), expected, "{source}");
    assert!(report["diagnostics"].to_string().contains(words), "{report:#}");
}

#[test]
fn a_bad_set_that_forgets_the_rest_of_the_term() {
    let with = |bad| format!("{BROKEN_LOCK} init Main || Lock; bad two = {bad};");
    warns(&with("Inside(0) || Inside(0)"), &["W0517"], "active(Inside(0), Inside(0))");
    warns(&with("Inside(n) || Inside(n) || Lock"), &["W0517"], "active(");
    warns(&with("Inside(0) || Inside(0) || 0"), &[], "");
    let call = "process Main, Fail, After; Main -> Fail . After || Main; init Main; bad b =";
    let after = "W0511";
    warns(&format!("{call} Fail || _;"), &[after, "W0517"], "active(Fail)");
    warns(&format!("{call} Fail . After;"), &[after, "W0517"], "|| _");
    warns(&format!("{call} Fail . After . After;"), &[after], "");
}

#[test]
fn alternatives_in_init_that_were_meant_to_run_together() {
    let source = format!("{BROKEN_LOCK} init Main | Lock; bad two = active(Inside(0), Inside(0));");
    warns(&source, &["W0511", "W0502", "W0502", "W0518", "W0519"], "a || b");
    warns("process A, B, C; init C || (A | B); bad both = active(A, B);", &["W0518"], "a || b");
    warns("process A, B; A -> 0; B -> 0; init A | B; bad two = active(A, A);", &[], "");
}

#[test]
fn an_operand_that_no_rule_produces() {
    for bad in ["active(Inside(1))", "active(Inside(0), Inside(1))", "Inside(1) || _"] {
        warns(&format!("{BROKEN_LOCK} init Main || Lock; bad b = {bad};"), &["W0519"], "Inside(1)");
    }
    // That a computed value never occurs is a property like any other.
    warns(
        "process P(0..3); P(n) -> P(n + 1) when n < 2; init P(0); bad b = active(P(3));",
        &[],
        "",
    );
}

#[test]
fn a_rule_that_never_fires() {
    let source =
        "process P(0..2); P(0) -> P(1); P(2) -> P(0); init P(0); bad b = active(P(0), P(1));";
    warns(source, &["W0502"], "left side");
}

#[test]
fn a_proof_says_which_steps_it_left_out() {
    let source = "process P(0..3);\nP(n) -> P(n + 1) when n < 3;\nP(n) -> P(n - 1) when n > 0;
        P(n) -> P(3 / n);\ninit P(0); bad two = active(P(_), P(_)); bad top = active(P(3));";
    let expected = [
        "`P` needs no value past 3, where line 2 stops it",
        "line 4 never divides by zero, which gives no step",
    ];
    let sandbox = Sandbox::with("a.spad", source);
    let report = sandbox.json("verify a.spad --report a.html");
    assert_eq!(report["results"][0]["assumptions"], json!(expected));
    assert_eq!(report["results"][1]["assumptions"], json!([]));
    let sentence = format!("assuming that {}", expected[0]);
    assert!(sandbox.read("a.html").contains(&sentence));
    assert!(sandbox.basl("verify a.spad").stdout.contains(&format!("\n  {sentence}\n")));
}

#[test]
fn a_witness_on_abstract_data_says_that_it_may_be_spurious() {
    let source = "process P(Signs), Q(Signs), R(Signs);\nP(n) -> Q(n + 1);\nQ(n) -> R(n - 1);
        init P(0); bad exact = active(Q(POS)); bad spurious = active(R(POS));";
    let results = &verify(source)["results"];
    assert_eq!(results[0]["assumptions"], json!([]));
    let assumption = results[1]["assumptions"][0].as_str().unwrap();
    assert!(assumption.contains("spurious") && assumption.ends_with("line 3"), "{assumption}");
}
