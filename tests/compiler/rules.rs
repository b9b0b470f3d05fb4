//! Rules that say nothing, and rules about equal tokens.

use serde_json::Value;

use crate::abstraction;
use crate::sandbox::{Sandbox, codes};

fn check(tokens: &str, members: &str, flags: &str) -> Value {
    let source =
        abstraction("integral", tokens, "n < 0 -> NEG; n == 0 -> ZERO; _ -> POS;", members);
    Sandbox::with("a.basl", source).json(&format!("check a.basl {flags}"))
}

fn mul(rules: &str) -> String {
    format!("operator * mul begin {rules} end")
}

#[test]
fn a_rule_that_is_only_about_empty_tokens_is_an_error() {
    let with_top = |members: &str| check("NEG, ZERO, POS, TOP", members, "");
    for rule in ["(TOP, TOP) -> POS;", "(_, TOP) -> TOP;", "(TOP, x) -> x;"] {
        let report = with_top(&mul(rule));
        assert_eq!(codes(&report), ["W0503", "E0223"], "{rule}");
        assert!(report["diagnostics"][1]["help"].as_str().unwrap().contains("lattice"));
    }
    assert_eq!(codes(&with_top(&mul("(ZERO, _) -> ZERO;"))), ["W0503"]);
    let other = "operation f(a, b: B) = a begin (_, BELOW) -> POS; end end
        abstraction B extends u8 = Range(0, 1) begin";
    assert_eq!(codes(&check("NEG, ZERO, POS", other, "")), ["E0223"]);
}

#[test]
fn a_token_may_be_empty_on_another_type() {
    let rule = mul("(NEG, NEG) -> POS;");
    assert_eq!(check("NEG, ZERO, POS", &rule, "--as u8")["verdict"], "holds");
    let instance = format!("{rule} end abstraction B extends u8 = A begin");
    assert_eq!(check("NEG, ZERO, POS", &instance, "")["verdict"], "holds");
}

#[test]
fn a_repeated_variable_matches_equal_tokens() {
    let check = |rules| check("NEG, ZERO, POS", &mul(rules), "");
    assert!(codes(&check("(ZERO, ZERO) -> ZERO; (x, x) -> POS;")).is_empty());
    assert_eq!(check("(x, x) -> POS;")["unsound"][0]["args"], serde_json::json!(["ZERO", "ZERO"]));
    for misspelt in ["(PSO, PSO) -> POS;", "(pos, pos) -> POS;", "(TOP, TOP) -> POS;"] {
        assert_eq!(codes(&check(misspelt)), ["E0210"], "{misspelt}");
    }
}

#[test]
fn a_rule_about_a_method_that_has_no_outcome_is_an_error() {
    let source = "model Die begin field face: int;
            method roll() choose (n: int) where n < 1 && n > 6 begin _ -> face = n; end end
        abstraction A extends Die = Point begin method roll begin _ -> {}; end end";
    assert_eq!(codes(&Sandbox::with("a.basl", source).json("check a.basl")), ["E0223"]);
}
