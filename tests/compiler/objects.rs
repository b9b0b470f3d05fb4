//! The models of objects, against the JDK's classes.

use crate::sandbox::{Sandbox, codes, project_file};

#[test]
fn the_standard_models_allow_all_that_the_jdk_does() {
    let sandbox = Sandbox::with("models.basl", project_file("tests/compiler/jdk/models.basl"));
    sandbox.write("Conformance.java", project_file("tests/compiler/jdk/Conformance.java"));
    sandbox.basl("build models.basl --emit java -o ./").expect(0);
    sandbox.run("javac", "--release 17 -Xlint:all -Werror -sourcepath . Conformance.java");
    assert_eq!(sandbox.run("java", "-cp . Conformance"), "done\n");
}

#[test]
fn a_wrong_rule_for_a_method_is_refuted_and_fixed() {
    let source = |result| {
        format!(
            "abstraction A extends List = Contains begin method remove begin (PRESENT, TRACKED) -> {result}; end end"
        )
    };
    let sandbox = Sandbox::with("a.basl", source("ABSENT return TRUE"));
    let report = sandbox.json("check a.basl");
    assert_eq!(codes(&report), ["E0305"]);
    assert_eq!(report["unsound"][0]["missing"][0], "PRESENT return TRUE");
    sandbox.basl("fix a.basl").expect(0);
    assert_eq!(sandbox.read("a.basl"), source("{ABSENT return TRUE, PRESENT return TRUE}"));
}

#[test]
fn outcomes_in_json_have_their_parts() {
    let report =
        Sandbox::with("a.basl", "abstraction A extends Queue = Emptiness;").json("table a.basl");
    let cells = &report["abstractions"][0]["operations"]["element"];
    let expected =
        serde_json::json!([{"next": "EMPTY", "returns": null, "throws": "NoSuchElementException"}]);
    assert_eq!(cells[0]["outcomes"], expected);
    assert_eq!(
        cells[1]["outcomes"][1],
        serde_json::json!({"next": "NONEMPTY", "returns": "TRACKED", "throws": null})
    );
}

/// One method of a model with an `int` and a `text`, and one rule for it.
#[track_caller]
fn check(method: &str, rule: &str, expected: &[&str]) {
    let source = format!(
        "model M extends List begin field n: int; field s: text; method m{method} end
         abstraction A extends M = Point begin method m begin _ -> {rule}; end end"
    );
    let report = Sandbox::with("a.basl", source).json("check a.basl");
    let mut found = codes(&report);
    found.dedup();
    assert_eq!(found, expected, "{report}");
}

#[test]
fn arithmetic_on_literals_does_not_hide_an_overflow() {
    for addend in ["2", "60 * 60", "(size > 0 ? 1 : 0)", "abs(-1)"] {
        check(
            &format!("(): boolean begin _ -> return n + {addend} < n; end"),
            "return FALSE",
            &["E0305"],
        );
    }
    check("() begin _ -> n = 2 * 3; end", "POINT", &[]);
}

#[test]
fn only_one_string_is_empty() {
    check("(): boolean begin _ -> return length(s) == 0 && s != \"\"; end", "return FALSE", &[]);
    check(
        "(): boolean choose (t: text) begin _ -> return length(t) == 0 && t != \"\"; end",
        "return FALSE",
        &[],
    );
}

#[test]
fn a_float_may_be_a_parameter_beside_integers() {
    check(
        "(x: double): boolean begin _ -> return x < 0 && x > 0 || size < 0; end",
        "return FALSE",
        &[],
    );
}
