//! What each engine is there for, and what is said when none can answer.

use crate::language::verdicts;
use crate::sandbox::{Sandbox, codes, project_file};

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
            "process W(0..65535); W(_) -> B for n in 0..65535; init A; bad b = B;".to_owned(),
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
