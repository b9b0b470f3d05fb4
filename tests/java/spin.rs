//! Spin as an engine: that it agrees with the built-in checker, and says when it has not looked everywhere.

use crate::programs::{class, compiled, main, programs, verify, violated};
use crate::sandbox::{Run, Sandbox, codes, project_file};
use crate::seeds::seeds;

/// `BASL_SEEDS=0..200` takes the whole corpus.
#[test]
fn the_engines_agree_on_the_corpus() {
    let mut all = programs("corpus");
    // The verifier for a pool takes half a minute to compile, and then refuses.
    all.retain(|(_, source)| {
        !["Executor", "ForkJoin", "Future"].iter().any(|word| source.contains(word))
    });
    let some: Vec<_> =
        seeds(8).take(all.len()).map(|seed| all[seed as usize * 101 % all.len()].clone()).collect();
    let (sandbox, mut decided) = (compiled(&some), 0);
    for (name, source) in &some {
        let flags =
            source.lines().next().unwrap().split_once("; with ").map_or("", |(_, flags)| flags);
        let [builtin, spins] = ["builtin", "spin"].map(|engine| {
            sandbox.json(&verify(name, &format!("--all --engine {engine} --timeout 60 {flags}")))
        });
        let pairs = || {
            builtin["results"]
                .as_array()
                .unwrap()
                .iter()
                .zip(spins["results"].as_array().expect(name))
        };
        for (builtin, spins) in pairs() {
            let is_refused = ["Promela cannot express", "the search needs more than"]
                .iter()
                .any(|refusal| spins["reason"].as_str().unwrap().starts_with(refusal));
            assert!(builtin["verdict"] == spins["verdict"] || is_refused, "{name}: {spins}");
        }
        decided +=
            usize::from(pairs().all(|(builtin, spins)| builtin["verdict"] == spins["verdict"]));
    }
    assert!(2 * decided >= some.len(), "Spin decides only {decided}");
}

#[test]
fn it_computes_and_recurs_as_java_does() {
    let sandbox = class(
        "static int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
        static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] args) {
            int least = Integer.MIN_VALUE + args.length, minus = args.length - 1;
            long wide = 7 * minus;
            boolean isRight = gcd(84, 36) == 12 && depth(30) == 30 && least / minus == least
                && least % minus == 0 && least - 1 > 0 && minus >>> 28 == 15 && minus >>> 32 == minus
                && 1 << 33 + args.length == 2 && (byte) (200 + args.length) == -56 && (char) minus == 65535
                && wide / 2 == -3 && wide % 2 == -1 && wide >> 40 == -1 && wide < Long.MAX_VALUE;
            try { Object[] all = new String[1]; all[0] = 1; } catch (ArrayStoreException e) { assert !isRight; }
        }",
    );
    assert_eq!(
        sandbox.json("verify A.java --engine spin --no-slice")["results"][0]["violations"][0]["line"],
        12
    );
}

#[test]
fn what_promela_lacks_is_refused_by_name() {
    for (statement, flags, name) in [
        ("assert args.length * 0.5 < 1;", "", "floating-point arithmetic, at A.java:4"),
        ("assert (args.length + 100_000L) * 100_000 > 0;", "", "more than 32 bits, at A.java:4"),
        ("while (new int[90].length > 0) { }", "", "a heap this large"),
        (
            "new java.util.concurrent.atomic.AtomicLong().lazySet(1);",
            "",
            "orders less than a volatile",
        ),
        ("Thread.currentThread().join(10_000);", "", "virtual time"),
    ] {
        let report =
            main(statement).json(&format!("verify A.java --engine spin --no-slice {flags}"));
        assert_eq!(codes(&report), ["E0410"], "{statement}");
        assert!(report["results"][0]["reason"].as_str().unwrap().contains(name), "{report}");
    }
}

#[test]
fn a_search_that_may_have_missed_states_proves_nothing() {
    let sandbox = main("for (int n = 1; n != 0; n += 2) { }");
    assert_eq!(codes(&sandbox.json("verify A.java --engine spin --memory 40")), ["E0404"]);
    let hurried = sandbox.json("verify A.java --engine spin --check assertion --timeout 0.1");
    assert_eq!(codes(&hurried), ["E0402"]);
    assert_eq!(
        codes(&main("").json("verify A.java --engine spin --bitstate --memory 64")),
        ["E0411"]
    );
}

#[test]
fn a_cycle_of_waits_is_found_while_another_thread_runs_in_each_mode() {
    let source = project_file("examples/java/Bank.java")
        .replace("transfer(bob", "new Thread(() -> { while (true) { } }).start(); transfer(bob");
    let sandbox = Sandbox::with("Bank.java", source);
    for flags in ["", "--bitstate --memory 64", "--jobs 2"] {
        let report =
            sandbox.json(&format!("verify Bank.java --engine spin --check deadlock {flags}"));
        assert_eq!(violated(&report), "deadlock", "{flags}");
    }
}

#[test]
fn names_stay_names_and_lines_are_in_comments() {
    let sandbox = Sandbox::with(
        "a.bir",
        "bir 1\nstart `é */ \\n#error`\nproperty `*/ x`\nglobal `int; now`: int = 1
        proc `é */ \\n#error`() in \"*/ #error \\\\\"\nlocal %`a b`: int\nline 7\n%`a b` = read `int; now`
        if %`a b` == 0 goto done\nfail `*/ x`(null)\ndone:\nreturn\nend",
    );
    assert_eq!(violated(&sandbox.json("verify a.bir --engine spin --all")), "*/ x");
    assert!(sandbox.basl("extract a.bir --emit promela").expect(0).stdout.contains(":7 */"));
}

#[test]
fn a_missing_spin_gets_the_command_that_installs_it() {
    let sandbox = Sandbox::with("a.bir", "bir 1\nstart main\nproc main()\nreturn\nend");
    let run = Run::of(sandbox.basl_command("verify a.bir --engine spin").env("PATH", "")).expect(2);
    assert!(
        run.stderr.contains("E0010") && run.stderr.contains("apt-get install spin"),
        "{}",
        run.stderr
    );
}
