//! What each engine is there for, and what is said when none can answer.

use crate::language::verdicts;
use crate::sandbox::{Run, Sandbox, codes, project_file};

#[test]
fn a_limit_gives_unknown_with_the_depth_that_is_safe() {
    let sandbox = Sandbox::with("a.spad", project_file("examples/systems/bluetooth-3.spad"));
    for (flags, code) in [
        ("--timeout 0", "E0402"),
        ("--memory 0", "E0404"),
        ("--depth 2", "E0401"),
        ("--method summary", "E0401"),
    ] {
        assert_eq!(codes(&sandbox.json(&format!("verify a.spad {flags}"))), [code], "{flags}");
    }
    let report = sandbox.json("verify a.spad --method search --memory 2");
    let steps = report["results"][0]["safe_steps"].as_u64().unwrap();
    assert!(
        steps > 11
            && report["results"][0]["reason"]
                .to_string()
                .contains(&format!("at most {steps} steps"))
    );
}

#[test]
fn a_hard_set_does_not_starve_an_easy_one() {
    let source = project_file("examples/systems/bluetooth-3.spad") + "bad easy = active(Working);";
    assert_eq!(verdicts(&source, "--timeout 3 --method search"), "uv");
}

#[test]
fn summaries_follow_a_recursion_that_restores_its_shared_state() {
    let source = "action rotate(boolean), is(0..6); process Walk, Turn(boolean), Check, Wrong, Dial(0..6), Main, Idle;
        Walk -> 0; Walk -> Turn(true) . Walk . Turn(false) . Walk;
        Turn(up) -[rotate(up)]-> 0; Check -[is(n)]-> Wrong when n != 1;
        Dial(n) -[~rotate(up)]-> Dial(n * (up ? 3 : 5) % 7); Dial(n) -[~is(n)]-> Dial(n);
        Main -> Main || Idle;
        bad wrong = active(Wrong); bad deep = Walk . _ || Dial(5) || _;";
    assert_eq!(
        verdicts(&format!("{source} init Walk . Check || Dial(1);"), "--method summary"),
        "hv"
    );
    assert_eq!(verdicts(&format!("{source} init Walk . Check || Dial(1) || Main;"), ""), "hv");
}

#[test]
fn counting_proves_sets_that_are_not_upward_closed_from_infinitely_many_terms() {
    let source = "action lock, unlock; process Setup, Worker, Inside, Free, Held, Frame;
        Setup -> 0; Worker -[lock]-> Inside; Inside -[unlock]-> 0; Frame -> 0;
        Free -[~lock]-> Held; Held -[~unlock]-> Free;
        set Frames = 0 | Frame . Frames;
        set Workers = 0 | Worker . Frames || Workers;
        init Setup . Workers || Free;
        bad leaked = Held || Workers; bad two = Inside . _ || Inside . _ || _;
        bad crowd = Inside . Frame . Frame || Worker || Worker || Worker . Frame || Held;";
    assert_eq!(verdicts(source, "--method counting"), "hhv");
}

#[test]
fn a_witness_is_found_where_breadth_first_search_would_drown() {
    let threads: Vec<_> = (0..30).map(|thread| format!("Step({thread}, 0)")).collect();
    let (init, bad) = (threads.join(" || "), threads.join(" || ").replace(", 0)", ", 9)"));
    let source = format!(
        "process Step(0..29, 0..9); Step(t, n) -> Step(t, n + 1) when n < 9; init {init}; bad done = {bad};"
    );
    assert_eq!(verdicts(&source, ""), "v");
}

#[test]
fn a_witness_that_is_too_long_to_replay_is_no_verdict() {
    let source =
        "process Call(0..40), Done; Call(0) -> 0; Call(n + 1) -> Call(n) . Call(n) for n in 0..39;
        init Call(40) . Done; bad ends = Done;";
    assert_eq!(verdicts(source, "--depth 1"), "u");
    assert_eq!(verdicts(&source.replace("init Call(40)", "init Call(10)"), "--depth 1"), "v");
}

#[test]
fn large_inputs_end_in_a_verdict_or_a_stated_limit() {
    let doubled: String = (0..60).map(|n| format!("set S{} = S{n} || S{n};", n + 1)).collect();
    let aliases: String = (0..20_000).map(|n| format!("set S{} = S{n};", n + 1)).collect();
    for (body, verdict) in [
        (format!("init A{}; bad b = B . _;", " . B".repeat(20_000)), "violated"),
        (format!("init A{}; bad b = active(B, B);", " || A".repeat(20_000)), "holds"),
        (format!("init A; bad b = A{};", " . B".repeat(2000)), "holds"),
        (format!("init {}A{}; bad b = 0;", "(A || B . ".repeat(300), ")".repeat(300)), "error"),
        (format!("set S0 = A; {doubled} init S60; bad b = active(B);"), "holds"),
        (format!("set S0 = A; {doubled} init S60; bad b = active(A);"), "unknown"),
        (format!("set S0 = A; {aliases} init S20000; bad b = S20000;"), "violated"),
        (format!("A{} -> B; init A; bad b = B;", " . A".repeat(20_000)), "error"),
        (
            "process W(0..65535); W(_) -> W(n) for n in 0..65535; init A; bad b = B;".to_owned(),
            "error",
        ),
        (format!("init A; bad b = active({}A) . B;", "A, ".repeat(40)), "error"),
    ] {
        let sandbox = Sandbox::with("a.spad", format!("process A, B; A -> 0; {body}"));
        let report = sandbox.json("verify a.spad --memory 100 --timeout 5");
        assert_eq!(
            report["verdict"],
            verdict,
            "{}: {}",
            &body[body.len() - 40..],
            report["diagnostics"]
        );
        assert!(!codes(&report).contains(&"E0006"));
    }
}

#[test]
fn an_engine_declines_the_forms_that_it_cannot_follow() {
    let source =
        "var n: natural = 0; process A; A -> A do n = n + 2; init A; bad b = A when n == 4;";
    for (way, verdict) in [("search", "v"), ("counting", "v"), ("prefix", "u"), ("summary", "u")] {
        assert_eq!(verdicts(source, &format!("--method {way}")), verdict, "{way}");
    }
}

#[test]
fn summaries_follow_a_recursion_that_restores_its_variable() {
    let source = "var dial: 0..6 = 1; process Walk, Turn(boolean), Done;
        Walk -> 0; Walk -> Turn(true) . Walk . Turn(false) . Walk;
        Turn(up) -> 0 do dial = dial * (up ? 3 : 5) % 7;
        init Walk . Done; bad wrong = Done when dial != 1; bad deep = active(Walk) when dial == 5;";
    assert_eq!(verdicts(source, "--method summary"), "hv");
}

#[test]
fn counting_knows_remainders() {
    let source = "process A, B; A -> A || B || B || B; B, B, B -> 0, 0, 0; init A;
        bad one = A || B || 0; bad six = A || B || B || B || B || B || B;";
    assert_eq!(verdicts(source, "--method counting"), "hv");
    let source = "var n: natural = 0; process A; A -> A do n = n + 4; A -> A do n = n - 6; init A;
        bad odd = _ when n == 7; bad even = _ when n == 2;";
    assert_eq!(verdicts(source, "--method counting"), "hv");
}

#[test]
fn a_variable_or_a_process_with_many_values_is_not_multiplied_out() {
    let code =
        "type Slot = 0..899; process Idle, Held, Read(Slot), Wrote; var is_busy: boolean = false;
        Idle -> Held when !is_busy do is_busy = true; Wrote -> Idle do is_busy = false;";
    let by_variable =
        "var slot: Slot = 0; Held -> Read(slot); Read(n) -> Wrote do slot = (n + 7) % 900;
        init Idle*; bad stale = active(Read(n)) when n != slot;";
    let by_process = "action read(Slot), write(Slot); process Box(Slot);
        Held -[read(n)]-> Read(n); Read(n) -[write((n + 7) % 900)]-> Wrote;
        Box(n) -[~read(n)]-> Box(n); Box(_) -[~write(n)]-> Box(n);
        init Idle* || Box(0); bad stale = active(Read(n), Box(m)) when n != m;";
    for rest in [by_variable, by_process] {
        let source = format!("{code} {rest}");
        assert_eq!(verdicts(&source, "--timeout 300 --method counting"), "h");
        assert_eq!(verdicts(&source.replace("when !is_busy", ""), "--timeout 300"), "v");
    }
}

#[test]
fn a_long_witness_is_folded_for_people_and_whole_in_json() {
    let source = "var made: natural = 0; process Main, Part, Done;
        Main -> Main || Part; Part -> Done do made = made + 1; init Main; bad full = _ when made == 500;";
    let sandbox = Sandbox::with("a.spad", source);
    let shown = sandbox.basl("verify a.spad --timeout 300").expect(1).stdout;
    assert!(shown.lines().count() < 30 && shown.contains("500 × Done"), "{shown}");
    assert!(shown.contains("up to step 1000") && shown.contains("made = 500"), "{shown}");
    let report = sandbox.json("verify a.spad --timeout 300");
    assert_eq!(report["results"][0]["trace"].as_array().unwrap().len(), 1001);
}

#[test]
fn the_process_stays_within_its_memory() {
    let sandbox = Sandbox::with("a.spad", project_file("examples/systems/bluetooth-3.spad"));
    for method in ["search", "prefix"] {
        let basl = env!("CARGO_BIN_EXE_basl");
        let words = format!(
            "-f %M -o peak {basl} verify a.spad --timeout 300 --memory 60 --method {method}"
        );
        assert!(Run::of(&mut sandbox.command("time", &words)).expect(3).stderr.contains("E0404"));
        let kilobytes: usize = sandbox.read("peak").lines().last().unwrap().parse().unwrap();
        assert!((30_000_000..=60_000_000).contains(&(1024 * kilobytes)), "{method}: {kilobytes}");
    }
}

#[test]
fn another_solver_accepts_an_invariant_and_no_weaker_one() {
    let sandbox = Sandbox::with("a.spad", project_file("examples/systems/bluetooth-3.spad"));
    let script = sandbox.basl("verify a.spad --emit smtlib").expect(0).stdout;
    assert_eq!(sandbox.basl("build a.spad --emit smtlib").expect(0).stdout, script);
    let answers = |script: &str| {
        sandbox.write("a.smt2", script);
        sandbox.run("cvc5", "--incremental a.smt2")
    };
    assert!(answers(&script).lines().all(|answer| answer == "unsat"));
    let clause = script.lines().find(|line| line.starts_with("  (not ")).unwrap();
    assert!(answers(&script.replace(clause, "")).lines().any(|answer| answer == "sat"));
}
