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
