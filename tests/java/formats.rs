//! SARIF and JUnit XML, each validated against its schema.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, project_file};
use crate::suites::{suite, verify};

/// Its names and messages have what XML and URIs must escape.
const TESTS: &str = "class T {
    volatile int count;
    @Test void loses() throws Exception {
        Thread other = new Thread(() -> count++);
        other.start(); count++; other.join();
        assertEquals(2, count, \"<lost> & ]]> \\u0001\");
    }
    @Test void adds() {}
    @Test @Disabled(\"not \\\"yet\\\"\") void later() {}
    @Test void extended(TestInfo info) {}
}";

/// A sandbox, and commands of each kind with their exit codes.
fn commands() -> (Sandbox, Vec<(String, i32)>) {
    let sandbox = suite(TESTS);
    for example in [
        "signs.basl",
        "school-signs.basl",
        "ceiling.basl",
        "java/Bank.java",
        "systems/bluetooth-1.spad",
    ] {
        sandbox.write(example, project_file(&format!("examples/{example}")));
    }
    sandbox.write("é#1.basl", "abstraction");
    let others = [
        ("check signs.basl", 0),
        ("check school-signs.basl ceiling.basl", 1),
        ("check é#1.basl", 2),
        ("check absent.basl", 2),
        ("table signs.basl", 0),
        ("build signs.basl", 0),
        ("fmt --check signs.basl", 0),
        ("fix signs.basl", 0),
        ("library Signs", 0),
        ("extract java/Bank.java", 0),
        ("verify java/Bank.java", 1),
        ("verify systems/bluetooth-1.spad", 1),
    ];
    let others = others.into_iter().map(|(words, code)| (words.to_owned(), code));
    (sandbox, [(verify("T.java", ""), 1)].into_iter().chain(others).collect())
}

/// The path of a schema, which `./x test` fetches.
fn schema(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set, as `./x test` does"))
}

#[test]
fn every_command_writes_valid_sarif() {
    let (sandbox, commands) = commands();
    let mut logs = Vec::new();
    for (number, (words, code)) in commands.iter().enumerate() {
        let run = sandbox.basl(&format!("{words} --format sarif")).expect(*code);
        sandbox.write(&format!("{number}.sarif"), &run.stdout);
        let log: Value = serde_json::from_str(&run.stdout).expect(words);
        let results = log["runs"][0]["results"].as_array().unwrap();
        assert_eq!(results.iter().any(|result| result["level"] == "error"), *code != 0, "{words}");
        logs.push(log);
    }
    let instances: String = (0..logs.len()).map(|number| format!("-i {number}.sarif ")).collect();
    Run::of(&mut sandbox.command("/usr/bin/jsonschema", &(instances + &schema("SARIF_SCHEMA"))))
        .expect(0);
    let failure = &logs[0]["runs"][0]["results"][0];
    assert_eq!(failure["ruleId"], "E0310");
    assert_eq!(failure["locations"][0]["physicalLocation"]["region"]["startLine"], 7);
    assert_eq!(failure["codeFlows"][0]["threadFlows"].as_array().unwrap().len(), 2);
    let place = &logs[3]["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "%C3%A9%231.basl");
}

#[test]
fn every_command_writes_valid_junit_xml() {
    let (sandbox, commands) = commands();
    let count = |nodes: &str| {
        sandbox.run("xmllint", &format!("--xpath count({nodes}) report.xml")).trim().to_owned()
    };
    for (words, code) in commands.iter().rev() {
        sandbox.write(
            "report.xml",
            sandbox.basl(&format!("{words} --format junit")).expect(*code).stdout,
        );
        sandbox.run("xmllint", &format!("--noout --schema {} report.xml", schema("JUNIT_SCHEMA")));
        assert_eq!(count("//failure|//error") == "0", *code == 0, "{words}");
    }
    for (name, inside) in [
        ("loses", "failure"),
        ("adds", "self::*[not(*)]"),
        ("later", "skipped"),
        ("extended", "error"),
    ] {
        assert_eq!(
            count(&format!("//testcase[@classname='T'][@name='{name}']/{inside}")),
            "1",
            "{name}"
        );
    }
}
