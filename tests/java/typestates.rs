//! Typestates: against the JVM on random programs, and on programs whose lines say what is expected.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use crate::programs::{compiled, programs, verify};
use crate::protocols::{RES, TYPESTATES, generate, on_the_jvm};
use crate::sandbox::{Sandbox, check_snapshots, codes, project_file};
use crate::seeds::seeds;

fn lines(result: &Value, key: &str) -> BTreeSet<u64> {
    let all = result[key].as_array().unwrap_or_else(|| panic!("{result}"));
    all.iter().map(|fault| fault["line"].as_u64().unwrap()).collect()
}

#[test]
fn each_policy_finds_the_lines_that_the_jvm_shows() {
    let program =
        |seed| (format!("P{seed}"), generate(&format!("P{seed}"), &mut Rng::with_seed(seed)));
    let all: Vec<_> = seeds(60).map(program).collect();
    let sandbox = compiled(&[&all[..], &[("Res".to_owned(), RES.to_owned())]].concat());
    sandbox.write("res.prop", TYPESTATES);
    let expected = on_the_jvm(&sandbox, &all.iter().map(|(name, _)| &**name).collect::<Vec<_>>());
    let (mut proved, mut refined, mut violated) = (0, 0, 0);
    for ((name, source), expected) in all.iter().zip(expected) {
        let check = |flags: &str| {
            let flags = format!("--prop res.prop --check lenient --check strict {flags}");
            let report = sandbox.json(&verify(name, &flags));
            let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
            for (result, expected) in results.iter().zip(&expected) {
                let context = format!("{flags}, {}:\n{source}", result["property"]);
                assert_eq!(lines(result, "violations"), *expected, "{context}");
                let verdict = if expected.is_empty() { "holds" } else { "violated" };
                assert_eq!(result["verdict"], verdict, "{context}");
            }
            [0, 1].map(|at| results[at]["suspects"].as_u64().unwrap())
        };
        let [adaptive, full, none] =
            ["adaptive", "full", "none"].map(|policy| check(&format!("--context {policy}")));
        check("--without dataflow");
        assert_eq!(adaptive, full, "{source}");
        proved += adaptive.iter().filter(|&&suspects| suspects == 0).count();
        refined += usize::from(none != adaptive);
        violated += expected.iter().filter(|faulty| !faulty.is_empty()).count();
    }
    assert!(proved > 5 && refined > 0 && violated > 10, "{proved}, {refined}, {violated}");
}

/// A program's first line has its flags. Its lines at fault end in `// violation` or `// possible`.
fn check_marked(flags: &str, is_chosen: impl Fn(&str) -> bool) {
    let mut all = programs("typestates");
    all.retain(|(name, _)| is_chosen(name));
    assert!(!all.is_empty());
    let sandbox = compiled(&all);
    sandbox.write("all.prop", project_file("tests/java/typestates/all.prop"));
    for (name, source) in &all {
        let options = source.lines().next().unwrap().trim_start_matches("// ");
        let marked = |mark: &str| -> BTreeSet<u64> {
            (1..)
                .zip(source.lines())
                .filter(|(_, line)| line.ends_with(mark))
                .map(|(number, _)| number)
                .collect()
        };
        let report = sandbox.json(&verify(name, &format!("--prop all.prop {options} {flags}")));
        let (result, context) = (&report["results"][0], format!("{name} {flags}: {report}"));
        let expected = [marked("// violation"), marked("// possible")];
        assert_eq!([lines(result, "violations"), lines(result, "possible")], expected, "{context}");
        let verdict = match expected.map(|faulty| faulty.is_empty()) {
            [true, true] => "holds",
            [true, false] => "unknown",
            _ => "violated",
        };
        assert_eq!(report["verdict"], verdict, "{context}");
        for fault in result["violations"].as_array().unwrap() {
            assert!(!fault["trace"].as_array().unwrap().is_empty(), "{context}");
        }
    }
}

#[test]
fn marked_lines_are_found_under_each_policy() {
    for policy in ["adaptive", "full", "none"] {
        check_marked(&format!("--context {policy}"), |_| true);
    }
}

#[test]
fn spin_finds_them_too() {
    for policy in ["adaptive", "full"] {
        check_marked(&format!("--engine spin --context {policy}"), |name| name == "Recursive");
    }
}

#[test]
fn files_behave_as_on_the_jvm() {
    let mut all = programs("typestates");
    all.retain(|(name, _)| name == "FileWritten");
    let sandbox = compiled(&all);
    let report = sandbox.json(&verify("FileWritten", "--check Streams"));
    assert_eq!(report["results"][0]["output"], sandbox.run("java", "-cp out FileWritten"));
}

fn example() -> Sandbox {
    let sandbox = Sandbox::with("Doors.java", project_file("examples/java/Doors.java"));
    sandbox.write("doors.prop", project_file("examples/java/doors.prop"));
    sandbox
}

#[test]
fn a_saved_trace_shows_its_violation_again() {
    let (sandbox, words) = (example(), "verify Doors.java --prop doors.prop --check door_use");
    let found = sandbox.json(&format!("{words} --save-trace a.trace"));
    let again = sandbox.json(&format!("{words} --replay a.trace"));
    assert_eq!(again["results"][0]["states"], 0);
    assert_eq!(found["results"][0]["violations"], again["results"][0]["violations"]);
}

#[test]
fn an_extracted_model_has_the_same_violations() {
    let sandbox = example();
    sandbox.basl("extract Doors.java --prop doors.prop --check door_use -o a.bir").expect(0);
    let found = sandbox.json("verify Doors.java --prop doors.prop --check door_use");
    let again = sandbox.json("verify a.bir --all");
    let results = again["results"].as_array().unwrap().iter();
    let violated = results.filter(|result| result["verdict"] == "violated");
    let names: Vec<_> = violated.map(|result| result["property"].as_str().unwrap()).collect();
    assert_eq!(names, ["door_use: leak at Doors.java:16", "door_use: pass at Doors.java:23"]);
    assert_eq!(lines(&found["results"][0], "violations"), BTreeSet::from([16, 23]));
}

/// Each of 100 layers calls the next twice.
#[test]
fn contexts_are_counted_without_being_expanded() {
    let layer = |at| format!("static void f{at}(Res r) {{ f{0}(r); f{0}(r); }}\n", at + 1);
    let layers: String = (0..100).map(layer).collect();
    let main = "public static void main(String[] args) { Res r = new Res(); r.open(); f0(r); }";
    let source = format!("class A {{ {layers} static void f100(Res r) {{ r.use(); }} {main} }}");
    let sandbox = Sandbox::with("A.java", source + RES);
    sandbox.write("res.prop", TYPESTATES);
    let words = "A.java --prop res.prop --check lenient";
    let shown = sandbox.basl(&format!("extract {words} --emit stats")).expect(0).stdout;
    let procedures = |policy: &str| -> u128 {
        let row = shown.lines().find(|row| row.starts_with(policy)).unwrap();
        row.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    // Besides the layers there are `main`, a constructor, `open` and `use`.
    assert_eq!([procedures("none"), procedures("adaptive")], [101 + 4; 2]);
    assert_eq!(procedures("full"), (1 << 101) - 1 + 3 + (1 << 100));
    let result = &sandbox.json(&format!("verify {words}"))["results"][0];
    assert_eq!((&result["verdict"], &result["states"]), (&"holds".into(), &0.into()));
}

#[test]
fn names_are_checked_against_the_program() {
    let sandbox = example();
    for (class, method, meant) in [("Dor", "open", "Door"), ("Door", "opn", "open")] {
        sandbox.write(
            "a.prop",
            format!("typestate t for {class} begin start A; A -[{method}]-> A; end"),
        );
        let report = sandbox.json("verify Doors.java --prop a.prop --check t");
        assert_eq!((&report["verdict"], codes(&report).len()), (&"error".into(), 1), "{report}");
        assert!(report["diagnostics"][0]["help"].as_str().unwrap().contains(meant), "{report}");
    }
}

#[test]
fn snapshots_of_what_is_refused() {
    check_snapshots("java/typestates/fail", "prop", "check", |code| code == 2);
}

#[test]
fn an_event_may_depend_on_the_result() {
    let source = "class A {
        boolean open(boolean works) { return works; }
        void pass() {}
        public static void main(String[] args) {
            A door = new A();
            if (door.open(basl.Verify.choose())) door.pass();
            else door.pass();
        }
    }";
    let sandbox = Sandbox::with("A.java", source);
    let check = |event: &str, flags: &str| {
        let lines = format!("start Shut; Shut -[{event}]-> Open; Open -[pass]-> Open;");
        sandbox.write("a.prop", format!("typestate door for A begin {lines} end"));
        sandbox.json(&format!("verify A.java --prop a.prop --check door {flags}"))
    };
    for flags in ["", "--without dataflow"] {
        for (event, expected) in
            [("open = true", &[7][..]), ("open = false", &[6]), ("open = _", &[])]
        {
            let found = lines(&check(event, flags)["results"][0], "violations");
            assert_eq!(Vec::from_iter(found), expected, "{event} {flags}");
        }
    }
    assert_eq!(codes(&check("pass = true", "")), ["E0203"]);
}

#[test]
fn a_lock_is_not_released_by_another_thread() {
    let sandbox = crate::programs::main(
        "var lock = new java.util.concurrent.locks.ReentrantLock();
        lock.lock();
        Thread other = new Thread(() -> lock.unlock());
        other.start();
        other.join();",
    );
    sandbox.basl("verify A.java --check Locks").expect(3);
}
