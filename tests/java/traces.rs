//! What a counterexample says, and that it says the same every time.

use crate::programs::{class, compiled, violated};
use crate::sandbox::{Sandbox, check_snapshots, codes, project_file};

fn example(name: &str) -> (String, String) {
    (name.to_owned(), project_file(&format!("examples/java/{name}.java")))
}

#[test]
fn snapshots() {
    check_snapshots(
        "java/traces",
        "java",
        "verify --all --check assertion --check exception --check deadlock --check race",
        |code| code == 1,
    );
}

#[test]
fn one_bad_switch_among_a_hundred_threads_is_found_and_shown_alone() {
    let sandbox = compiled(&[example("Crowd")]);
    for seed in 0..3 {
        let report = sandbox.json(&format!("verify out --seed {seed}"));
        let mut threads: Vec<_> = report["results"][0]["trace"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| &step["thread"])
            .collect();
        threads.dedup();
        assert!(threads.len() <= 4, "{threads:?}");
        assert_eq!(report["results"][0]["message"], "java.lang.AssertionError: half moved");
    }
}

#[test]
fn the_number_of_workers_changes_nothing() {
    let (name, source) = example("Pipeline");
    let sandbox = compiled(&[(
        name,
        source.replace(
            "out.put(STOP);",
            "out.put(STOP); assert out.slot == STOP || in.slot != EMPTY;",
        ),
    )]);
    for flags in ["--without quick", "--all"] {
        let with = |jobs| sandbox.json(&format!("verify out {flags} --jobs {jobs} -- 4"));
        let alone = with(1);
        assert_eq!(alone["verdict"], "violated");
        assert!([2, 3].map(with).iter().all(|other| *other == alone), "{flags}");
    }
}

#[test]
fn a_saved_trace_is_a_regression_test() {
    let (_, source) = example("Bank");
    let sandbox = Sandbox::with("Bank.java", &source);
    let found = sandbox.json("verify Bank.java --save-trace bank.trace");
    let replayed = sandbox.json("verify Bank.java --replay bank.trace");
    assert_eq!(
        (&replayed["results"][2]["states"], &replayed["results"][2]["trace"]),
        (&0.into(), &found["results"][2]["trace"])
    );

    // The bug is still there, but the trace no longer fits.
    sandbox.write("Bank.java", source.replace("Account bob", "alice.balance *= 2; Account bob"));
    assert_eq!(codes(&sandbox.json("verify Bank.java --replay bank.trace")), ["E0310", "W0514"]);
    sandbox.write("Bank.java", source.replace("(bob, alice", "(alice, bob"));
    let fixed = sandbox.json("verify Bank.java --replay bank.trace");
    assert_eq!((violated(&fixed).as_str(), codes(&fixed)), ("", vec!["W0514"]));

    for (text, code) in [("{", "E0008"), (r#"{"basl_trace": 2}"#, "E0009")] {
        sandbox.write("bank.trace", text);
        assert_eq!(codes(&sandbox.json("verify Bank.java --replay bank.trace")), [code]);
    }
}

#[test]
fn a_forged_trace_cannot_split_an_atomic_step() {
    let sandbox = Sandbox::with(
        "a.bir",
        "bir 1\nstart main\nproperty seen\nrecord T\nglobal g: int
        proc main()\nlocal %t: ref\n%t = new T\nspawn look(%t, 0)\ncall flash\nreturn
        proc flash() atomic\nwrite g(1)\nwrite g(0)\nreturn
        proc look(%t: ref)\nlocal %g: int\n%g = read g\nif %g == 0 goto done\nfail seen(null)\ndone:\nreturn\nend",
    );
    let stretches = r#"[{"thread": 0, "steps": 4}, {"thread": 1, "steps": 3}]"#;
    sandbox.write(
        "a.trace",
        format!(
            r#"{{"basl_trace": 1, "runs": [{{"property": "seen", "stretches": {stretches}}}]}}"#
        ),
    );
    assert_eq!(violated(&sandbox.json("verify a.bir --replay a.trace")), "");
    sandbox.write("a.bir", sandbox.read("a.bir").replace(" atomic", ""));
    assert_eq!(codes(&sandbox.json("verify a.bir --replay a.trace")), ["E0310"]);
}

#[test]
fn a_failure_names_its_callers() {
    for failure in ["assert false;", "throw new IllegalStateException();"] {
        let sandbox = class(&format!(
            "static void down(int n) {{\nif (n > 0) down(n - 1);\n{failure}\n}}
            public static void main(String[] args) {{ down(9); }}"
        ));
        let shown = sandbox.basl("verify A.java").expect(1).shown();
        assert!(shown.contains("thread main, called from A.java:4, from A.java:7\n"), "{shown}");
    }
}

#[test]
fn a_wait_that_times_out_says_so() {
    let shown = |wait: &str| {
        let sandbox = class(&format!(
            "static final java.util.concurrent.Semaphore done = new java.util.concurrent.Semaphore(0);
            static boolean isDone;
            static synchronized void finish() {{ isDone = true; done.release(); A.class.notify(); }}
            public static synchronized void main(String[] args) throws Exception {{
                new Thread(A::finish).start();
                {wait}
            }}"
        ));
        sandbox.basl("verify A.java").expect(1).stdout
    };
    let unnotified = "wakes without being notified";
    assert!(shown("A.class.wait(5); assert isDone;").contains(unnotified));
    assert!(!shown("A.class.wait(); assert !isDone;").contains(unnotified));
    // A notification may come after the time-out, while the waiter lacks the lock.
    let late = shown("A.class.wait(5); assert !isDone;");
    assert!(late.find(unnotified) < late.find("notify()"), "{late}");
    let timed = "assert done.tryAcquire(4, java.util.concurrent.TimeUnit.SECONDS);";
    assert!(shown(timed).contains("gets false"));
}

#[test]
fn a_long_run_is_cut_in_the_middle() {
    let sandbox = class(
        "public static void main(String[] args) {\nint sum = 0;\nfor (int i = 0; i < 1_000_000; i++)\nsum++;\nassert sum == 0 : sum;\n}",
    );
    let result = sandbox.json("verify A.java")["results"][0].take();
    let trace = result["trace"].as_array().unwrap();
    assert!(trace.len() < 1000 && trace.iter().any(|step| step["omitted"] != 0));
    assert_eq!(trace[trace.len() - 3]["changes"][0]["value"], "1000000");
    assert!(sandbox.basl("verify A.java").stdout.lines().count() < 30);
}

#[test]
fn an_update_is_lost_among_a_hundred_thousand() {
    let sandbox = class(
        "static int count;
        public static void main(String[] args) throws Exception {
            Runnable adder = () -> { for (int i = 0; i < 100_000; i++) count++; };
            Thread other = new Thread(adder);
            other.start();
            adder.run();
            other.join();
            assert count == 200_000;
        }",
    );
    assert_eq!(sandbox.json("verify A.java")["results"][0]["verdict"], "violated");
}
