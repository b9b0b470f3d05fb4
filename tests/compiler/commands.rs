//! Flags, exit codes, JSON and output files.

use serde_json::json;

use crate::sandbox::{Sandbox, codes};
use crate::{SCHOOL_SIGNS, SIGNS, abstraction};

fn both() -> Sandbox {
    let sandbox = Sandbox::with("signs.basl", SIGNS);
    sandbox.write("school.basl", SCHOOL_SIGNS);
    sandbox
}

#[test]
fn a_refutation_in_json_has_its_place_and_its_witness() {
    let report = both().json("check school.basl");
    let expected = json!([{"abstraction": "Signs", "operation": "add", "args": ["POS", "POS"],
        "missing": ["NEG"], "witness": ["2147483647", "1"]}]);
    assert_eq!(report["unsound"], expected);
    let found = &report["diagnostics"][0];
    let place = json!([found["severity"], found["file"], found["line"], found["column"]]);
    assert_eq!(place, json!(["error", "school.basl", 15, 9]));
}

#[test]
fn a_table_in_json_records_traps_and_overflows() {
    let report = both().json("table signs.basl");
    let operations = report["abstractions"][0]["operations"].as_object().unwrap();
    assert_eq!(operations.len(), 19);
    let cell = |operation: &str, index: usize| {
        let cell = &operations[operation][index];
        json!([cell["args"], cell["results"], cell["overflow_only"], cell["traps"]])
    };
    assert_eq!(cell("div", 7), json!([["POS", "ZERO"], [], [], true]));
    assert_eq!(cell("div", 0), json!([["NEG", "NEG"], ["NEG", "ZERO", "POS"], ["NEG"], false]));
    assert_eq!(cell("neg", 0), json!([["NEG"], ["NEG", "POS"], ["NEG"], false]));
    assert_eq!(cell("lt", 1), json!([["NEG", "ZERO"], ["TRUE"], [], false]));
}

#[test]
fn the_type_decides_the_verdict() {
    for (ty, verdict) in [("integral", "holds"), ("real", "holds"), ("u8", "violated")] {
        assert_eq!(both().json(&format!("check school.basl --as {ty}"))["verdict"], verdict);
    }
}

#[test]
fn the_worst_verdict_among_files_wins() {
    assert_eq!(both().json("check school.basl signs.basl")["verdict"], "violated");
    assert_eq!(codes(&both().json("check school.basl missing.basl")).len(), 2);
    assert_eq!(both().json("check school.basl missing.basl")["verdict"], "error");
}

#[test]
fn bad_usage_is_reported_in_the_chosen_format() {
    for words in ["check", "chek signs.basl", "check signs.basl --as itn", "build a --check"] {
        assert_eq!(codes(&both().json(words)), ["E0001"], "{words}");
        both().basl(words).expect(2);
    }
}

#[test]
fn no_command_holds_or_writes_after_a_time_out() {
    let sandbox = both();
    for words in ["check signs.basl", "table signs.basl", "build signs.basl -o out.rs"] {
        assert_eq!(sandbox.json(&format!("{words} --timeout 0"))["verdict"], "unknown");
    }
    assert_eq!(sandbox.json("fix school.basl --timeout 0")["verdict"], "unknown");
    assert_eq!(sandbox.list(""), ["school.basl", "signs.basl"]);
    assert_eq!(sandbox.read("school.basl"), SCHOOL_SIGNS);
}

/// 2^89 - 1 is prime, which no solver will show.
fn about_a_prime(members: &str) -> Sandbox {
    let arms = "n == 618970019642690137449562111 -> PRIME; n > 1 -> MANY; _ -> FEW;";
    Sandbox::with("a.basl", abstraction("integral", "PRIME, MANY, FEW", arms, members))
}

#[test]
fn a_rule_that_cannot_be_decided_is_unknown() {
    let sandbox = about_a_prime("operator * mul begin (MANY, MANY) -> MANY; end");
    assert_eq!(codes(&sandbox.json("check a.basl")), ["E0401"]);
}

#[test]
fn an_unsettled_cell_is_built_only_on_request() {
    let sandbox = about_a_prime("");
    let report = sandbox.json("table a.basl");
    let cell = &report["abstractions"][0]["operations"]["mul"][4];
    assert_eq!(json!([cell["results"], cell["widened"]]), json!([["PRIME", "MANY"], true]));
    assert!(codes(&report).contains(&"W0504"));
    assert_eq!(sandbox.basl("build a.basl").expect(3).stdout, "");
    assert!(sandbox.basl("build a.basl --allow-widened").expect(0).stdout.contains("pub enum A"));
}

#[test]
fn a_failed_build_leaves_every_output_as_it_was() {
    let sandbox = both();
    sandbox.write("out/signs.rs", "old");
    sandbox.basl("build signs.basl school.basl -o out/").expect(1);
    assert_eq!(sandbox.list("out"), ["signs.rs"]);
    assert_eq!(sandbox.read("out/signs.rs"), "old");
    assert_eq!(codes(&sandbox.json("build signs.basl -o ./signs.basl")), ["E0001"]);
    assert_eq!(sandbox.read("signs.basl"), SIGNS);
}

#[test]
fn build_check_finds_stale_output_and_writes_nothing() {
    let sandbox = both();
    let check = "build signs.basl -o signs.rs --check";
    assert_eq!(codes(&sandbox.json(check)), ["E0306"]);
    sandbox.basl("build signs.basl -o signs.rs").expect(0);
    let generated = sandbox.read("signs.rs");
    assert_eq!(generated, sandbox.basl("build signs.basl --no-cache").stdout);
    sandbox.basl(check).expect(0);
    sandbox.write("signs.basl", SIGNS.replace("n < 0", "n < -1"));
    assert_eq!(codes(&sandbox.json(check)), ["E0306"]);
    assert_eq!(sandbox.read("signs.rs"), generated);
}
