//! `.prop` files: what they mean, what is said of wrong ones, and how their violations are shown.

use fastrand::Rng;

use crate::mangle::mangle;
use crate::programs::{class, compiled, violated};
use crate::sandbox::{ROOT, Sandbox, codes, project_file};
use crate::seeds::seeds;

const FRAGMENTS: &str = "predicate property bind ltl at is absent exists most times responds to precedes before after \
    until between and U W R X [] <> -> <-> && || ! ( ) [ ] . : , ; = 0 32 -1 1.5 null this Shop Shop.java \"a\" call entry";

/// With the class files of `Shop` in `out`, and one of the files about it.
fn shop(name: &str) -> Sandbox {
    let sandbox = compiled(&[("Shop".into(), project_file("tests/java/properties/Shop.java"))]);
    sandbox.write(name, project_file(&format!("tests/java/properties/{name}")));
    sandbox
}

#[test]
fn conditions_mean_what_they_do_in_java() {
    let sandbox = shop("conditions.prop");
    sandbox.basl("extract out --prop conditions.prop -o a.bir").expect(0);
    assert!(sandbox.basl("extract a.bir").expect(0).stdout == sandbox.read("a.bir"));
    for words in ["out conditions.prop --no-slice --no-abstract", "a.bir --without transactions"] {
        let report = sandbox.json(&format!("verify {words}"));
        let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
        for result in &results[4..] {
            let name = result["property"].as_str().unwrap();
            assert_eq!(result["verdict"], name.split('_').next().unwrap(), "{name}");
        }
        assert!(results.len() > 15 && !codes(&report).contains(&"W0515"));
    }
    let some = "--check violated_a_local_leads_to_shared_data --check holds_fields_of_this";
    let report = sandbox.json(&format!("verify a.bir --engine spin {some}"));
    assert_eq!(violated(&report), "violated_a_local_leads_to_shared_data");
}

#[test]
fn snapshots() {
    for (name, code) in [("vacuous", 0), ("traces", 1), ("names", 2), ("syntax", 2), ("meaning", 2)]
    {
        let run = shop(&format!("{name}.prop"))
            .basl(&format!("verify out --prop {name}.prop"))
            .expect(code);
        insta::with_settings!(
            { snapshot_path => format!("{ROOT}/tests/java/properties"), prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, run.shown()) }
        );
    }
}

#[test]
fn a_file_is_checked_formatted_and_imported_without_a_program() {
    let sandbox = Sandbox::with("a.prop", project_file("tests/java/properties/conditions.prop"));
    sandbox.basl("fmt a.prop --check").expect(0);
    sandbox.write("b.prop", "import \"a.prop\"; abstraction Few extends int=Range(0,1);property p=ltl[ ]<>(R<->!U)U(end);\
        predicate q=at A.b : call ( c )&&d [ 0 ] . e>0;bind A.b:Few;");
    sandbox.basl("fmt b.prop").expect(0);
    let tail = "property p = ltl []<>(R <-> !U) U (end);\npredicate q = at A.b:call(c) && d[0].e > 0;\nbind A.b : Few;\n";
    assert!(sandbox.read("b.prop").ends_with(tail), "{}", sandbox.read("b.prop"));
    assert!(sandbox.basl("check b.prop").expect(0).stdout.contains("well formed: b.prop"));
    sandbox.write("c.basl", "import \"a.prop\";");
    assert_eq!(codes(&sandbox.json("check c.basl")), ["E0002"]);
}

#[test]
fn a_thread_starves_at_a_lock_but_not_for_want_of_a_turn() {
    let sandbox = class(
        "static volatile boolean isDone;
        public static void main(String[] args) {
            new Thread(() -> { while (true) { synchronized (A.class) { } } }).start();
            if (args.length > 0) { synchronized (A.class) { } }
            isDone = true;
        }",
    );
    sandbox.write("a.prop", "predicate done = A.isDone; property served = done exists;");
    let job = "verify A.java a.prop --check served";
    assert_eq!(violated(&sandbox.json(job)), "");
    let unfair = sandbox.json(&format!("{job} --no-fairness --save-trace unfair.trace"));
    assert_eq!(unfair["results"][0]["waiting"][0]["waits"], "to be scheduled");
    assert_eq!(codes(&sandbox.json(&format!("{job} --replay unfair.trace"))), ["W0514"]);

    let starved =
        sandbox.json(&format!("{job} --save-trace a.trace -- locked"))["results"][0].take();
    let (trace, first) =
        (starved["trace"].as_array().unwrap(), starved["loop"].as_u64().unwrap() as usize);
    assert!(first < trace.len() && trace[first..].iter().all(|step| step["thread"] == "Thread-0"));
    assert_eq!(starved["waiting"][0]["line"], 6);
    let replayed = sandbox.json(&format!("{job} --replay a.trace -- locked"))["results"][0].take();
    assert_eq!((&replayed["states"], &replayed["trace"]), (&0.into(), &starved["trace"]));
}

#[test]
fn what_an_endless_search_has_seen_can_decide_a_property() {
    let sandbox = class(
        "static int count;
        public static void main(String[] args) {
            for (long n = 1; n != 0; n++) { count = (int) (n % 100); }
        }",
    );
    let properties = "property early = high exists; property bad = high is absent; property endless = low responds to high;";
    sandbox.write(
        "a.prop",
        format!("predicate high = count > 50; predicate low = count < 5; {properties}"),
    );
    let report =
        sandbox.json("verify A.java a.prop --check early --check bad --check endless --memory 8");
    let verdicts: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["holds", "violated", "unknown"]);
}

#[test]
fn a_run_that_never_gets_to_main_proves_nothing() {
    let sandbox = class(
        "static int n; static { while (n == 0) { } } public static void main(String[] args) { }",
    );
    sandbox.write("a.prop", "predicate set = n > 0; property p = set exists;");
    for engine in ["builtin", "spin"] {
        assert_eq!(
            codes(&sandbox.json(&format!("verify A.java a.prop --check p --engine {engine}"))),
            ["E0401"]
        );
    }
}

#[test]
fn no_damaged_file_makes_it_panic() {
    let sandbox = shop("conditions.prop");
    let whole = sandbox.read("conditions.prop");
    for seed in seeds(150) {
        sandbox.write("a.prop", mangle(&whole, FRAGMENTS, &mut Rng::with_seed(seed)));
        assert!(
            !codes(&sandbox.json("extract out --prop a.prop -o a.bir")).contains(&"E0006"),
            "seed {seed}"
        );
    }
    for (piece, code) in [("!", "E0005"), ("[]", "E0005"), ("p U ", "E0005"), ("(", "E0005")] {
        sandbox.write(
            "a.prop",
            format!("predicate p = true; property q = ltl {}p;", piece.repeat(100_000)),
        );
        assert_eq!(codes(&sandbox.json("check a.prop")), [code], "{piece}");
    }
}

#[test]
fn calls_are_matched_through_subclasses_and_locals_by_their_scopes() {
    let sandbox = class(
        "static int x; static class Worker extends Thread { } static class K { static int v = 1; static { v = 2; } }
        public static void main(String[] args) {
            new Worker().start(); x = K.v; new Thread().start();
            for (int i = 0; i < 7; i++) x = 1;
            for (int i = 0; i < 3; i++) x = 2;
        }",
    );
    sandbox.write(
        "a.prop",
        "predicate starts = at A.main:call(Thread.start); predicate set = x > 0; predicate first = K.v == 1;
        property order = set precedes starts; property skipped = first is absent;",
    );
    assert_eq!(violated(&sandbox.json("verify A.java a.prop")), "order skipped");
    sandbox.write("a.prop", "predicate stale = at A.java:7 && i == 7;");
    assert_eq!(codes(&sandbox.json("verify A.java a.prop")), ["E0203"]);
}
