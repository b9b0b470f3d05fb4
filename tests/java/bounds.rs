//! Whatever cuts a search short gives `unknown`, and says what it was.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::programs::{class, main, violated};
use crate::sandbox::{Sandbox, codes};

/// Two threads whose counter never stops growing.
const ENDLESS: &str =
    "long[] n = {0}; Runnable r = () -> { while (true) { synchronized (n) { n[0]++; } } };
    new Thread(r).start(); r.run();";

#[track_caller]
fn is_unknown(sandbox: &Sandbox, flags: &str, code: &str, mentions: &[&str]) {
    let report = sandbox.json(&format!("verify A.java --no-slice --no-abstract {flags}"));
    assert_eq!(codes(&report), [code], "{report}");
    for result in report["results"].as_array().unwrap() {
        assert_eq!(result["verdict"], "unknown");
        mentions.iter().for_each(|word| {
            assert!(result["reason"].as_str().unwrap().contains(word), "{result}")
        });
    }
}

#[test]
fn each_bound_is_generous_and_names_its_flag() {
    let sandbox = class(
        "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] args) throws Exception {
            var all = new Object[100_000];
            for (int i = 0; i < all.length; i++) all[i] = new Object();
            assert depth(5000) == 5000 && new Random().nextInt(20) < 20;
            var before = Thread.currentThread();
            for (int i = 0; i < 256; i++) {
                var earlier = before;
                (before = new Thread(() -> { try { earlier.join(); } catch (InterruptedException e) { } })).start();
            }
            assert all[0] != all[1];
        }",
    );
    assert_eq!(violated(&sandbox.json("verify A.java")), "");
    is_unknown(&sandbox, "--max-objects 1000", "E0407", &["--max-objects"]);
    is_unknown(&sandbox, "--max-threads 100", "E0407", &["--max-threads", "A.java:11"]);
    is_unknown(&sandbox, "--max-stack 100", "E0407", &["--max-stack", "A.java:3"]);
    is_unknown(&sandbox, "--max-choices 10", "E0406", &["--max-choices", "A.java:7"]);
}

#[test]
fn time_and_memory_run_out() {
    let sandbox = main(ENDLESS);
    is_unknown(&sandbox, "--memory 2", "E0404", &["--memory"]);
    is_unknown(&sandbox, "--timeout 1", "E0402", &["--timeout"]);
    is_unknown(&main("assert new long[2_000_000_000].length > 0;"), "", "E0404", &["A.java:4"]);
}

#[test]
fn a_long_search_shows_progress_and_can_be_interrupted() {
    let sandbox = main(ENDLESS);
    let mut command = sandbox.basl_command("verify A.java --no-slice --engine builtin");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    errors.read_line(&mut line).unwrap();
    assert!(line.starts_with("searching: "), "{line}");
    sandbox.write("kill.sh", format!("kill -INT {}", child.id()));
    sandbox.run("sh", "kill.sh");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains("unknown: deadlock: the search was interrupted after")
    );
}

#[test]
fn what_is_unsupported_matters_only_where_it_is_reached() {
    let sandbox =
        main("if (args.length > 0) {\nnew java.io.File(args[0]).delete();\nassert false;\n}");
    assert_eq!(violated(&sandbox.json("verify A.java")), "");
    is_unknown(&sandbox, "-- name", "E0405", &["java.io.File", "A.java:5"]);
}

#[test]
fn a_violation_is_found_beside_what_is_unknown() {
    let sandbox =
        main("new Thread(() -> { assert false; }).start();\nnew java.io.File(\"a\").delete();");
    let report = sandbox.json("verify A.java --all --without quick");
    let verdicts: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["violated", "unknown", "unknown", "unknown"]);
}

#[test]
fn a_value_with_too_many_possibilities_is_never_proved() {
    for statement in [
        "assert new Random().nextInt() != 123456;",
        "assert Math.random() != 0.375;",
        "assert System.nanoTime() != 123456;",
        "assert new Object().hashCode() != 123456;",
    ] {
        is_unknown(&main(statement), "", "E0406", &["A.java:4"]);
    }
}

#[test]
fn an_assumption_drops_runs_but_not_what_came_before() {
    let sandbox = class(
        "static volatile int v;
        public static void main(String[] args) {
            int n = basl.Verify.choose(0, 3);
            basl.Verify.assume(n != 2);
            assert n != 2;
            new Thread(() -> { if (v == 1) throw new IllegalStateException(); }).start();
            v = 1;
            basl.Verify.assume(false);
        }",
    );
    let results = &sandbox.json("verify A.java --all --without quick")["results"];
    assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["unknown", "violated"]);
}

#[test]
fn a_bound_hides_nothing_that_came_before_it() {
    for excess in ["deep();", "assert new long[2_000_000_000].length > 0;"] {
        let sandbox = class(&format!(
            "static volatile int v; static void deep() {{ deep(); }}
            public static void main(String[] args) {{
                new Thread(() -> {{ v = 1; {excess} }}).start();
                assert v == 0;
            }}"
        ));
        assert_eq!(sandbox.json("verify A.java --without quick")["verdict"], "violated");
    }
}

#[test]
fn an_assumption_that_drops_every_run_proves_nothing() {
    let never = "basl.Verify.assume(basl.Verify.choose(0, 5) > 10);";
    let spinner = "new Thread(() -> { while (true) Thread.yield(); }).start();";
    for statements in [never, &format!("{spinner} {never}")] {
        for flags in ["", "--engine spin"] {
            let report = main(statements).json(&format!("verify A.java --check assertion {flags}"));
            let reason = report["results"][0]["reason"].as_str().unwrap();
            assert!(
                reason.starts_with("every run is dropped, at A.java:4"),
                "{statements}: {reason}"
            );
        }
    }
    let sometimes = "basl.Verify.assume(basl.Verify.choose());";
    for statements in
        [sometimes, &format!("while (true) {sometimes}"), &format!("{spinner} {sometimes}")]
    {
        assert_eq!(violated(&main(statements).json("verify A.java")), "", "{statements}");
    }
}

#[test]
fn what_is_only_printed_is_no_part_of_a_state() {
    let sandbox = class(
        "static long count;
        static synchronized void tick() { System.out.println(++count + \" at \" + System.nanoTime()); }
        public static void main(String[] args) {
            Runnable ticker = () -> { while (true) tick(); };
            new Thread(ticker).start();
            ticker.run();
        }",
    );
    assert_eq!(violated(&sandbox.json("verify A.java")), "");
}
