//! The engines for inputs of any size and any number of threads: their verdicts, and what they say.

use serde_json::Value;

use crate::programs::{class, compiled, main, programs, verify, violated};
use crate::sandbox::{Sandbox, codes, project_file};

/// The proofs of these take too long for a test, or are beyond the engines. The benchmark has them.
const HARD: [&str; 9] = [
    "AckermannRows",
    "ArrayListOfIndices",
    "CopyBackwards",
    "ReversalKeepsLength",
    "StackKnowsItsSize",
    "TowerMoves",
    "TreeKeysInRange",
    "SemaphoreAdmitsThree",
    "SpinLockWorkers",
];
/// Random search finds these bugs, among more shapes of the heap than a bounded search gets through.
const BUSHY: [&str; 2] = ["LinkedListWindowTooWide", "TreeGrowsTooTall"];

/// The verdicts in these folders are model-labelled, and each bug was run on the JVM.
fn check_folder(folder: &str, flags: &str) {
    let all = programs(folder);
    let sandbox = compiled(&all);
    for (name, source) in all.iter().filter(|(name, _)| !HARD.contains(&&**name)) {
        let flags = if BUSHY.contains(&&**name) { "" } else { flags };
        let report = sandbox.json(&verify(name, &format!("{flags} --effort 4")));
        let expected = if source.contains("/** Holds:") { "holds" } else { "violated" };
        assert_eq!(report["verdict"], expected, "{name}: {}", report["results"]);
    }
}

#[test]
fn programs_with_inputs_of_any_size_are_decided() {
    check_folder("inputs_of_any_size", "--engine symbolic");
}

#[test]
fn programs_with_any_number_of_threads_are_decided() {
    check_folder("any_number", "--engine rewrite --check assertion");
}

#[test]
fn the_bluetooth_drivers_give_two_bugs_and_a_proof() {
    let drivers = [1, 2, 3].map(|n| {
        (format!("Bluetooth{n}"), project_file(&format!("examples/java/Bluetooth{n}.java")))
    });
    let sandbox = compiled(&drivers);
    for ((name, _), expected) in drivers.iter().zip(["assertion", "assertion", ""]) {
        assert_eq!(
            violated(&sandbox.json(&verify(name, "--check assertion --engine rewrite"))),
            expected
        );
    }
    let report = sandbox.json(&verify("Bluetooth3", ""));
    assert_eq!(
        (violated(&report), &report["results"][0]["engine"]),
        (String::new(), &"rewrite".into())
    );
}

fn first(report: &Value) -> &Value {
    &report["results"][0]
}

#[test]
fn a_proof_names_its_engine_and_shows_its_invariant_in_the_programs_names() {
    let sandbox = main(
        "int total = new Random().nextInt(), left = total, moved = 0;
        while (left > 0) { left--; moved++; }
        assert total < 0 || moved == total;",
    );
    let report = sandbox.json("verify A.java");
    assert_eq!(
        (&first(&report)["verdict"], &first(&report)["engine"]),
        (&"holds".into(), &"symbolic".into())
    );
    let invariant = first(&report)["invariant"][0].as_str().unwrap();
    assert!(
        invariant.starts_with("at A.java:5: ") && invariant.contains("left + moved == total"),
        "{invariant}"
    );
    assert_eq!(
        first(&sandbox.json("verify A.java --engine builtin --timeout 1"))["engine"],
        Value::Null
    );
    assert_eq!(first(&main("").json("verify A.java"))["engine"], "builtin");
}

/// Compiles each body as the `main` of a class with some members, in which `SELF` is that class.
fn classes(members: &str, bodies: impl Iterator<Item = String>) -> Sandbox {
    let source = |(number, body): (usize, String)| {
        let main = format!("public static void main(String[] args) throws Exception {{ {body} }}");
        let text =
            format!("import basl.Verify;\nimport java.util.*;\nclass SELF {{ {members}\n{main} }}");
        (format!("A{number}"), text.replace("SELF", &format!("A{number}")))
    };
    compiled(&Vec::from_iter(bodies.enumerate().map(source)))
}

/// Each goes wrong only after more steps than any search takes, so only a proof could answer.
#[test]
fn a_bug_that_is_too_deep_to_find_is_never_proved_absent() {
    let start = |work: &str| {
        format!("while (Verify.choose()) {{ new Thread(() -> {{ {work} }}).start(); }}")
    };
    let sequential = [
        "int n = 0; while (any.nextBoolean()) { n++; } assert n >= 0;",
        "long s = 0; for (int i = 0; i < 1 << 30; i++) { s += 1L << 34; } assert s >= 1;",
        "int[] a = new int[1 << 26]; for (int i = 0; i < a.length; i++) { a[i] = i * 64; } assert a[a.length - 1] >= 0;",
        "SELF a = new SELF(); int n = 0; while (any.nextBoolean()) { SELF b = new SELF(); b.value = n++; a.next = b; a = b; } assert a.value >= 0;",
        // The slice has a short run that fails, which the whole program is too slow to follow.
        "int x = any.nextInt(); for (int i = 0; i < 2_000_000_000; i++) { count += i; } assert x != 12345;",
    ];
    let concurrent = [
        "synchronized (SELF.class) { count += 100_000; assert count > 0; }",
        "while (true) { synchronized (SELF.class) { count++; assert count > 0; } }",
        "synchronized (SELF.class) { count++; } synchronized (SELF.class) { count++; assert count > 0; }",
    ];
    let sequential = sequential.map(|body| ("symbolic", body.to_owned()));
    let cases = [&sequential[..], &concurrent.map(|work| ("rewrite", start(work)))].concat();
    let members = "static final Random any = new Random(); static int count; int value; SELF next;";
    let sandbox = classes(members, cases.iter().map(|(_, body)| body.clone()));
    for (number, (engine, body)) in cases.iter().enumerate() {
        let flags = format!("--engine {engine} --check assertion --timeout 1.5");
        assert_eq!(
            sandbox.json(&verify(&format!("A{number}"), &flags))["verdict"],
            "unknown",
            "{body}"
        );
    }
}

#[test]
fn no_path_is_lost_where_ranges_or_locksets_might_hide_it() {
    let slot =
        "int n = new Random().nextInt(), c = 0; int[] a = new int[10]; Verify.assume(n % 10 >= 0);
        for (int i = 0; i < 3; i++) { if (Verify.choose()) { c++; } }";
    let cases = [
        ("assertion", "new Thread(() -> x = 1).start(); assert x == 0;".to_owned()),
        ("race", "new Thread(() -> x = 1).start(); int y = x;".to_owned()),
        ("assertion", "String[] a = {\"a\", \"b\", null}; int i = Verify.choose(0, 20); if (i != 1 && i < 3) { assert a[i] != null; }".to_owned()),
        ("assertion", "int n = new Random().nextInt(); if (n != 1 && n >= 0 && n < 4) { assert new Object[n].length < 2; }".to_owned()),
        ("assertion", format!("{slot} a[n % 10] = 1; assert a[7] == 0 || c > 3;")),
        ("assertion", format!("{slot} a[7] = 1; assert a[n % 10] == 0 || c > 3;")),
        // One initialiser makes two objects, which another thread than the first publishes in turn.
        ("assertion", "new Thread(() -> new Worker().start()).start();".to_owned()),
    ];
    let members = "static int x; int value; static volatile SELF published;
        static class Worker extends Thread { SELF mine; public void run() {
            SELF first = Holder.first; published = mine; published.value = 1; assert first.value == 1; } }
        static class Holder { static SELF first; static { for (int i = 0; i < 2; i++) {
            SELF made = new SELF(); if (i == 0) { first = made; } else { ((Worker) Thread.currentThread()).mine = made; } } } }";
    let sandbox = classes(members, cases.iter().map(|(_, body)| body.clone()));
    for (number, (property, body)) in cases.iter().enumerate() {
        let verdict = |engine: &str| {
            let flags = format!("--classpath out --engine {engine} --check {property}");
            sandbox.json(&verify(&format!("A{number}"), &flags))["verdict"].clone()
        };
        assert_eq!(verdict("symbolic"), "violated", "{body}");
        assert_ne!(verdict("rewrite"), "holds", "{body}");
    }
}

#[test]
fn the_stack_is_not_assumed_to_suffice_where_it_cannot_or_the_program_expects_otherwise() {
    let members = "static int endless(int n) { return endless(n + 1) + 1; }
        static int depth(int n) { return n <= 0 ? 0 : depth(n - 1) + 1; }";
    let bodies = [
        "assert endless(0) == 0;",
        "try { depth(new Random().nextInt()); } catch (StackOverflowError e) { assert false; }",
    ];
    let sandbox = classes(members, bodies.into_iter().map(str::to_owned));
    for (name, engine) in
        ["A0", "A1"].into_iter().flat_map(|name| [(name, "symbolic"), (name, "rewrite")])
    {
        let report = sandbox.json(&verify(name, &format!("--engine {engine} --timeout 1")));
        assert_eq!(report["verdict"], "unknown", "{name}, {engine}");
    }
}

#[test]
fn an_object_that_is_got_without_synchronising_races_with_its_making() {
    let bodies = [
        "Thread me = Thread.currentThread();
        new Thread(() -> {
            if (java.util.concurrent.locks.LockSupport.getBlocker(me) instanceof SELF it) { int seen = it.value; }
            java.util.concurrent.locks.LockSupport.unpark(me);
        }).start();
        SELF blocker = new SELF(); blocker.value = 1; java.util.concurrent.locks.LockSupport.park(blocker);",
        "new Thread(() -> {
            Thread[] all = new Thread[4]; Thread.enumerate(all);
            for (Thread other : all) { if (other instanceof Worker it) { int seen = it.value; } }
        }).start();
        Worker worker = new Worker(); worker.value = 1; worker.start();",
    ];
    let members = "int value; static class Worker extends Thread { int value; }";
    let sandbox = classes(members, bodies.into_iter().map(str::to_owned));
    for name in ["A0", "A1"] {
        let check = |engine: &str| {
            sandbox.json(&verify(name, &format!("--classpath out --check race --engine {engine}")))
        };
        assert_eq!(violated(&check("builtin")), "race", "{name}");
        assert!(
            ["symbolic", "rewrite"].iter().all(|engine| check(engine)["verdict"] != "holds"),
            "{name}"
        );
    }
}

#[test]
fn a_proof_about_no_runs_is_none() {
    let sandbox = main(
        "int n = new Random().nextInt(); basl.Verify.assume(n > 5 && n < 3 + args.length); assert n == 7;",
    );
    assert_eq!(codes(&sandbox.json("verify A.java --engine symbolic")), ["E0401"]);
}

#[test]
fn what_an_engine_cannot_express_is_named() {
    let sandbox = main("assert System.nanoTime() <= System.nanoTime();");
    for engine in ["symbolic", "rewrite"] {
        let report = sandbox.json(&format!("verify A.java --engine {engine}"));
        assert_eq!(codes(&report), ["E0410"], "{report}");
        assert!(
            first(&report)["reason"].as_str().unwrap().contains("the passing of time"),
            "{report}"
        );
    }
}

fn recursive(result: i32) -> Sandbox {
    class(&format!(
        "static int f(int x) {{ return x > 100 ? x - 10 : f(f(x + 11)); }}
        public static void main(String[] args) {{ int x = new Random().nextInt(); assert x > 100 || f(x) == {result}; }}"
    ))
}

#[test]
fn z3_gives_the_verdicts_from_the_horn_clauses() {
    for (result, expected) in [(91, "sat"), (92, "unsat")] {
        let sandbox = recursive(result);
        sandbox.basl("extract A.java --emit horn -o a.smt2").expect(0);
        assert!(sandbox.read("a.smt2").contains("; when f returns: (old(x), result)"));
        assert_eq!(sandbox.run("z3", "a.smt2").trim(), expected);
    }
}

#[test]
fn the_rewrite_system_is_readable_and_has_the_programs_verdict() {
    for (number, verdict) in [(2, "violated"), (3, "holds")] {
        let name = format!("Bluetooth{number}.java");
        let sandbox = Sandbox::with(&name, project_file(&format!("examples/java/{name}")));
        sandbox.basl(&format!("extract {name} --check assertion --emit spad -o a.spad")).expect(0);
        let text = sandbox.read("a.spad");
        for part in [
            "var pending: natural",
            "do pending = pending + 1",
            "-[!notifyAll_",
            "process enter_27;",
        ] {
            assert!(text.contains(part), "{part} in {text}");
        }
        assert_eq!(sandbox.json("verify a.spad --check assertion")["verdict"], verdict);
    }
}

#[test]
fn recursion_is_a_chain_of_processes_and_is_refused_by_smv() {
    let sandbox = recursive(91);
    assert!(sandbox.basl("extract A.java --emit spad").expect(0).stdout.contains(" . "));
    let refusal = sandbox.basl("extract A.java --emit smv").expect(3).stderr;
    assert!(
        refusal.contains("cannot express recursion") && refusal.contains("--emit horn"),
        "{refusal}"
    );
}
