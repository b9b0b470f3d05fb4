//! The models of objects, against the JDK's classes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::oracle::seeds;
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
    let expected = json!([{"next": "EMPTY", "returns": null, "throws": "NoSuchElementException"}]);
    assert_eq!(cells[0]["outcomes"], expected);
    assert_eq!(
        cells[1]["outcomes"][1],
        json!({"next": "NONEMPTY", "returns": "TRACKED", "throws": null})
    );
}

#[test]
fn outcomes_are_those_of_brute_force() {
    for seed in seeds(8) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [sizes, numbers, gap, divisor] = [(); 4].map(|()| rng.i32(1..6));
        let source = format!(
            "abstraction A extends M = BoundedSize({sizes}) begin values int = Range(0, {numbers}); end
             model M begin field size: int; field count: int;
               invariant 0 <= count && count <= size && size <= 9;
               method take(index: int): int choose (hit: boolean) begin
                 index < 0 || index >= size + {gap} -> throw E;
                 count > 0 && size / count > {divisor} && hit -> size = size - 1, return count;
                 _ -> return index % {divisor}; end end"
        );
        let object = |size| if size > sizes { "MORE".into() } else { format!("SIZE{size}") };
        let number = |n| match n {
            ..0 => "BELOW".into(),
            _ if n > numbers => "ABOVE".into(),
            _ => format!("N{n}"),
        };
        let mut expected = BTreeMap::<_, BTreeSet<_>>::new();
        let objects = (0..=9).flat_map(|size| (0..=size).map(move |count| (size, count)));
        for ((size, count), index) in objects.flat_map(|o| (-1..16).map(move |index| (o, index))) {
            let outcome = |hit| match hit && count > 0 && size / count > divisor {
                _ if index < 0 || index >= size + gap => json!([object(size), null, "E"]),
                true => json!([object(size - 1), number(count), null]),
                false => json!([object(size), number(index % divisor), null]),
            };
            let cell = expected.entry(json!([object(size), number(index)]).to_string());
            cell.or_default().extend([false, true].map(|hit| outcome(hit).to_string()));
        }
        let report = Sandbox::with("a.basl", &source).json("table a.basl");
        let cells = report["abstractions"][0]["operations"]["take"].as_array().unwrap().iter();
        let derived = cells.map(|cell| {
            let outcomes = cell["outcomes"].as_array().unwrap().iter();
            let parts = outcomes.map(|o| json!([o["next"], o["returns"], o["throws"]]).to_string());
            (cell["args"].to_string(), parts.collect())
        });
        assert_eq!(BTreeMap::from_iter(derived), expected, "{source}");
    }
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
