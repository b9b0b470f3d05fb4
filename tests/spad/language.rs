//! What the language's constructs mean.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, codes};

/// The verdict of each bad set, as `h`, `v` or `u`.
#[track_caller]
pub fn verdicts(source: &str, flags: &str) -> String {
    let report = Sandbox::with("a.spad", source).json(&format!("verify a.spad {flags}"));
    assert_ne!(report["verdict"], "error", "{:#}", report["diagnostics"]);
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| &result["verdict"].as_str().unwrap()[..1])
        .collect()
}

/// Which of the `candidates` the system can reach.
#[track_caller]
fn reached<'a>(source: &str, candidates: &'a str) -> Vec<&'a str> {
    let bad = candidates.split("; ").enumerate().map(|(n, term)| format!("bad b{n} = {term};\n"));
    let verdicts = verdicts(&format!("{source}\n{}", bad.collect::<String>()), "");
    assert!(!verdicts.contains('u'));
    candidates
        .split("; ")
        .zip(verdicts.chars())
        .filter(|&(_, verdict)| verdict == 'v')
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn no_word_is_reserved() {
    let source = "action when, for, end, action; enum type {set, bad}
        process init(type), set, process, end, begin, test, abstraction, import, active, when, enum;
        init(set) -[when]-> set . process . end; set -> 0; process -> 0; end -> begin . test;
        begin . test -> abstraction || import; abstraction -> active; import -> when when true; when -> enum;
        init(bad) -[~when]-> 0;
        init (init(set) || init(bad));";
    assert_eq!(
        reached(source, "active || enum; active(active, when); active(test)"),
        ["active || enum", "active(active, when)"]
    );
}

#[test]
fn zero_needs_no_spaces() {
    let source = "process A, B; A->0.B.0;B-> 0. 0; init 0.A.0||0;";
    assert_eq!(reached(source, "0; B; 0._.B; A.B"), ["0", "B", "0._.B"]);
}

#[test]
fn ranges_compute_as_java_does_and_a_trap_gives_no_step() {
    let source = "process P(-3..3), Q(-3..3); init P(-3) | P(0);
        P(n) -> Q(n / 2); P(n) -> Q(floorMod(n, 2) + 1) when n != 0 && 3 / n < 0;
        P(n) -> Q(3 / n) when n == 0; P(n) -> Q(n == 0 ? -2 : 3 / n * abs(n));";
    assert_eq!(
        reached(source, "Q(-3); Q(-2); Q(-1); Q(0); Q(1); Q(2); Q(3)"),
        ["Q(-3)", "Q(-2)", "Q(-1)", "Q(0)", "Q(2)"]
    );
}

#[test]
fn patterns_choices_and_data_in_actions() {
    let source = "type Colour = {RED, GREEN}; action paint(Colour, boolean);
        process Brush, Wall(Colour, wet: boolean), Twin(0..2, 0..2), Same, Down(0..2);
        Brush -[paint(c, c == RED)]-> 0 for c in Colour;
        Wall(_, false) -[~paint(c, wet)]-> Wall(c, wet);
        Twin(n, n) -> Same; Twin(n, n + 1) -> Down(n) || Down(_);
        init Brush || Wall(GREEN, false) | Twin(1, 2);";
    let candidates = "Wall(RED, true); Wall(RED, false); Wall(GREEN, true); Wall(GREEN, false); Same; \
        Down(1) || Down(0); Down(2) || Down(2); Down(n) || Down(n) when n > 0; Down(n) || Down(n) when n != 1";
    let expected = [
        "Wall(RED, true)",
        "Wall(GREEN, false)",
        "Down(1) || Down(0)",
        "Down(n) || Down(n) when n > 0",
    ];
    assert_eq!(reached(source, candidates), expected);
}

/// The steps are compared with what `basl table` shows, which other tests compare with brute force.
#[test]
fn a_rule_stands_for_every_outcome_in_the_table() {
    let library = "abstraction Few extends i8 = Range(0, 1) begin operation gap(a, b) = a - b; end";
    let sandbox = Sandbox::with("few.basl", library);
    let table = sandbox.json("table few.basl")["abstractions"][0].take();
    let tokens = table["tokens"].as_array().unwrap().iter().map(|token| token.as_str().unwrap());
    for (name, rule) in [
        ("add", "Out(a + b)"),
        ("div", "Out(a / b)"),
        ("gap", "Out(gap(a, b))"),
        ("lt", "Out(N1) when a < b"),
    ] {
        let mut source =
            "import \"few.basl\"; process In(Few, Few), Out(Few), Was(Few, Few); init In(_, _);\n"
                .to_owned();
        source += &format!("In(a, b) -> Was(a, b) || {rule};\n");
        let mut expected = BTreeSet::new();
        for cell in table["operations"][name].as_array().unwrap() {
            let [a, b] = [0, 1].map(|side| cell["args"][side].as_str().unwrap());
            source.extend(
                tokens
                    .clone()
                    .map(|out| format!("bad {a}_{b}_{out} = Was({a}, {b}) || Out({out});\n")),
            );
            let results =
                cell["results"].as_array().unwrap().iter().map(|result| result.as_str().unwrap());
            expected.extend(
                results
                    .filter(|result| *result != "FALSE")
                    .map(|result| format!("{a}_{b}_{}", result.replace("TRUE", "N1"))),
            );
        }
        sandbox.write("a.spad", source);
        let report = sandbox.json("verify a.spad --method search");
        let reached = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|result| result["verdict"] == "violated");
        assert_eq!(
            reached
                .map(|result| result["property"].as_str().unwrap().to_owned())
                .collect::<BTreeSet<_>>(),
            expected
        );
    }
}

#[test]
fn a_literal_or_a_number_stands_for_its_token() {
    let source = "process P(Signs), Q(Signs * EvenOdd), R(-1..0), F(Fraction);
        abstraction Fraction extends double = Signs;
        P(7) -> P(1 + 1); R(k) -> Q(k) . F(-0.5); init P(POS) | R(_);";
    let candidates = "P(NEG); P(ZERO); Q(NEG_ODD) . F(NEG); Q(ZERO_EVEN) . _; Q(POS_EVEN) . _";
    assert_eq!(reached(source, candidates), ["P(NEG)", "Q(NEG_ODD) . F(NEG)", "Q(ZERO_EVEN) . _"]);
}

#[test]
fn an_automaton_has_what_equals_a_term_that_it_accepts() {
    // It accepts as many `a` as `b`, which no regular set can say, and only with these brackets.
    let source = |init: &str| {
        format!(
            "Ops seq:2 par:2 idle:0 a:0 b:0 SPAD Set init {init}
             Automaton bad States even:0 A B Final States even
             Transitions idle -> even  a -> A  b -> B  par(par(A, even), B) -> even"
        )
    };
    assert_eq!(verdicts(&source("par(par(b, b), par(a, seq(idle, a)))"), ""), "v");
    assert_eq!(verdicts(&source("par(par(b, b), par(a, b))"), ""), "h");
    assert_eq!(verdicts(&source("par(par(b, b), par(a, b))"), "--depth 1"), "u");
}

#[test]
fn fmt_lays_a_system_out_and_leaves_the_classic_format_alone() {
    let sandbox = Sandbox::with(
        "a.spad",
        "enum S{L,R}action a(0 .. 1);process P(S,n:boolean),Q;P(s,_).Q- [ ~ a(k) ] ->(Q||0).Q when!(k>0);bad b=active (Q)|_.Q;init(Q);",
    );
    sandbox.write("b.spad", "Ops   a:0\nSet init a");
    assert_eq!(sandbox.json("fmt a.spad b.spad")["formatted"], serde_json::json!(["a.spad"]));
    let expected = "enum S {L, R}\naction a(0..1);\nprocess P(S, n: boolean), Q;\n\
        P(s, _) . Q -[~a(k)]-> (Q || 0) . Q when !(k > 0);\nbad b = active(Q) | _ . Q;\ninit (Q);\n";
    assert_eq!(sandbox.read("a.spad"), expected);
}

#[test]
fn verify_refuses_what_it_cannot_decide() {
    let sandbox = Sandbox::with("a.spad", "process A; init A; bad first = A; bad second = 0;");
    sandbox.write("none.spad", "process A; init A;");
    sandbox.write("a.basl", "import \"a.spad\";");
    assert_eq!(
        sandbox.json("verify a.spad --check second")["results"].as_array().unwrap().len(),
        1
    );
    for (command, code) in [
        ("verify a.spad --check secnod", "E0001"),
        ("verify a.spad --prefixes", "E0001"),
        ("verify a.basl", "E0001"),
        ("verify none.spad", "E0205"),
        ("check a.basl", "E0002"),
        ("build a.spad none.spad", "E0211"),
        ("build a.spad --emit java", "E0211"),
    ] {
        assert_eq!(codes(&sandbox.json(command)), [code], "{command}");
    }
}

#[test]
fn a_variable_in_a_set_does_not_take_one_of_two_types_in_silence() {
    let source = "process Small(0..2), Big(0..5), Sign(Signs); init Big(4); bad b = active(Small(n) | Big(n))";
    for wrong in [format!("{source};"), source.replace("| Big", "| Sign") + ";"] {
        assert_eq!(codes(&Sandbox::with("a.spad", wrong).json("verify a.spad")), ["E0206"]);
    }
    assert_eq!(verdicts(&(source.replace("Big(n)", "Big(n + 3)") + ";"), ""), "v");
    assert_eq!(verdicts(&format!("{source} for n in 0..2;"), ""), "h");
}

#[test]
fn a_state_may_have_the_name_of_an_operator_or_a_process() {
    for state in ["idle", "par", "a", "b"] {
        let source = format!(
            "Ops seq:2 par:2 idle:0 a:0 b:0 SPAD a -> b : Tau Set init par(a, seq(b, idle))
             Automaton bad States {state} f Final States f Transitions b -> {state}  par({state}, {state}) -> f"
        );
        assert_eq!(verdicts(&source, ""), "v", "{state}");
        assert_eq!(verdicts(&source.replace("a -> b : Tau", ""), ""), "h", "{state}");
    }
}

#[test]
fn assignments_read_the_old_values_and_a_natural_stays_one() {
    let source = "var a: natural = 1; var b: natural = 3; var side: {LEFT, RIGHT} = LEFT; process P, Q(boolean), R;
        P -> Q(a < b) do a = b, b = a, side = RIGHT; Q(_) -> R do b = b - 2; init P;";
    let candidates = "Q(true) when a == 3 && b == 1; Q(_) when side == LEFT; Q(false); R";
    assert_eq!(reached(source, candidates), ["Q(true) when a == 3 && b == 1"]);
}

#[test]
fn a_shared_variable_in_a_left_side_is_compared_and_not_bound() {
    let source =
        "var turn: 0..2 = 1; process Wait(0..2), Go(0..2); Wait(turn) -> Go(turn); init Wait(_);";
    assert_eq!(reached(source, "Go(0); Go(1); Go(2)"), ["Go(1)"]);
}

#[test]
fn each_party_is_rewritten_where_it_stands() {
    let source =
        "process A, B, C, F, G; A, A, B . F -> C, 0, C || C; init A . F || (A || B . F) . G;";
    let candidates = "C . F || (C || C) . G; F || (C || C || C) . G; active(A, C)";
    assert_eq!(reached(source, candidates), ["C . F || (C || C) . G", "F || (C || C || C) . G"]);
}

#[test]
fn every_receiver_takes_a_broadcast_and_the_sender_never_waits() {
    let source = "action go; process S, T, R, X, Y, Deaf; S -[!go]-> T; S -[?go]-> Y;
        R -[?go]-> X; R -[?go]-> Y; init S || R* || Deaf . R;";
    let candidates = "active(T, R); active(T, X, Y); T || Deaf . R; active(S, Y); Deaf . X || _";
    assert_eq!(reached(source, candidates), ["active(T, X, Y)", "T || Deaf . R"]);
}

#[test]
fn a_star_repeats_any_set() {
    let source = "process A, B, C(0..1); init (A || B)* || C(n)*;";
    let candidates = "0; A || B || A || B || C(1) || C(1); A || B || B || 0; active(C(0), C(1))";
    assert_eq!(reached(source, candidates), ["0", "A || B || A || B || C(1) || C(1)"]);
}

#[test]
fn the_copies_of_a_star_are_in_parallel_though_nothing_else_is() {
    let source = "process A, B; A -> B; bad two = B || B || _; bad pair = A || A || 0;";
    for init in ["A*", "A || A*"] {
        assert_eq!(verdicts(&format!("{source} init {init};"), "--method counting"), "vv");
    }
}

#[test]
fn a_receiver_may_take_a_natural_into_a_range() {
    let source = "var n: natural = 0; action tell; process S, R, Got(0..40);
        S -[!tell]-> S do n = n + 2; R -[?tell]-> Got(k) for k in 0..40 when k == n; init S || R*;
        bad late = active(Got(2)); bad first = active(Got(0), Got(0));";
    assert_eq!(verdicts(source, "--method counting"), "hv");
}

#[test]
fn deadlock_is_a_term_that_has_not_ended_and_has_no_step() {
    let forks = "process Think(0..2), Hold(0..2), Fork(0..2);
        Think(n), Fork(n) -> Hold(n), 0; Hold(n), Fork((n + 1) % 3) -> Think(n), Fork(n) || Fork((n + 1) % 3);
        init Fork(0) || Fork(1) || Fork(2) || Think(0) || Think(1)";
    for way in ["--check deadlock", "--check deadlock --method counting"] {
        assert_eq!(verdicts(&format!("{forks};"), way), "h");
        assert_eq!(verdicts(&format!("{forks} || Think(2);"), way), "v");
        assert_eq!(verdicts("process A; A -> 0; init A*;", way), "h");
    }
    let source = "process Idle, Busy, Key; Idle, Key -> Busy, 0; Busy -> Key; init Idle* || Key;
        bad any = deadlock; bad starved = active(Idle) when deadlock;";
    assert_eq!(verdicts(source, ""), "vh");
}

#[test]
fn the_new_keywords_are_still_names() {
    let source = "enum natural {deadlock, var} process do(natural), var, deadlock;
        var -> do(do) for do in natural when do != deadlock; init var;";
    assert_eq!(reached(source, "do(var); do(x) when deadlock == x; deadlock"), ["do(var)"]);
}
