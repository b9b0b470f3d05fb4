//! Each analysis on a small model whose answers can be seen at a glance.

use std::path::Path;

use super::*;
use crate::base::source::{FileId, Source, Sources};

pub(crate) fn file() -> FileId {
    Sources::default().add(Source::decode(Path::new("test.bir"), Vec::new()).ok().unwrap())
}

/// `;` ends a line of the text. A test finds a command by the `line` before it.
pub(crate) fn model(declarations: &str) -> Model {
    let traps =
        "trap null trap; trap division trap; proc trap(); local %e: ref; %e = new T; throw(%e)";
    let text = format!("bir 1; start main; record T; field f: ref; {traps}; {declarations}; end;");
    crate::program::bir::parse(&text.replace(';', "\n"), file()).unwrap()
}

fn flow(model: &Model) -> Flow<'_> {
    Flow::new(model, Deadline::NEVER).unwrap()
}

fn at(flow: &Flow, line: u32) -> Site {
    flow.sites().find(|&site| flow.command(site).line == line).unwrap()
}

#[test]
fn contexts_keep_objects_apart_and_constants_decide_branches() {
    let model = model(
        "global g: ref
        proc same(%o: ref): ref; return %o
        proc main(); local %a: ref, %b: ref, %c: ref, %d: ref, %e: ref, %n: int
            %a = new T; %b = new T; %c = call same(%a); %d = call same(%b); %e = new T
            line 1; put T.f(%c, %e); line 2; write g(%c); line 3; notnull(%d); line 4; notnull(%e)
            %n = read h; if %n == 0 goto done; line 5; write g(%b); done:; line 6; return
        global h: int",
    );
    let flow = flow(&model);
    let is_shared = |line| match flow.referents(at(&flow, line), 0)[..] {
        [only] => flow.is_shared(only),
        _ => panic!("line {line} has several objects"),
    };
    assert_eq!([1, 3, 4].map(is_shared), [true, false, true]);
    assert!(flow.sites().all(|site| flow.command(site).line != 5));
}

#[test]
fn ranges_and_earlier_writes_rule_traps_out() {
    let model = model(
        "global g: ref
        proc main(); local %n: int, %m: int, %o: ref, %early: ref, %late: ref
            %n = choose(0, 9); line 1; %m = 1 / %n; if %n < 3 goto on; line 2; %m = 1 / %n
            on:; %early = read g; %o = new T; write g(%o); %late = read g
            line 3; notnull(%early); line 4; notnull(%late); return",
    );
    let flow = flow(&model);
    let traps = |line| !flow.step(at(&flow, line)).traps.is_empty();
    assert_eq!([1, 2, 3, 4].map(traps), [true, false, true, false]);
    let division = at(&flow, 2);
    assert_eq!(flow.range(division, flow.command(division).operands[1]), Interval::between(3, 9));
}

#[test]
fn only_a_counter_that_cannot_overflow_ends_a_loop() {
    for (test, step, may_repeat) in [(">=", "+ 1", false), (">", "+ 1", true), (">=", "- 1", true)]
    {
        let model = model(&format!(
            "proc body(); line 1; return
            proc main(); local %i: int, %n: int; %i = 0; %n = choose(0, 2147483647)
                head:; if %i {test} %n goto done; call body(); %i = %i {step}; goto head
                done:; return"
        ));
        let flow = flow(&model);
        assert_eq!(Loops::new(&flow).may_repeat_for_ever(at(&flow, 1)), may_repeat);
    }
}

#[test]
fn locks_are_passed_to_callees_and_opposite_orders_may_block() {
    for (order, risk) in [("%a, %b", Risk::None), ("%b, %a", Risk::Blocking)] {
        let model = model(&format!(
            "record L; field other: ref; field n: int
            proc inner(%o: ref); line 1; put L.n(%o, 1); return
            proc both(%a: ref, %b: ref)
                line 2; lock(%a); lock(%b); call inner(%b); unlock(%b); unlock(%a)
                line 3; put L.n(%a, 2); return
            proc run(%a: ref); local %b: ref; %b = get L.other(%a); call both({order}); return
            proc main(); local %a: ref, %b: ref
                %b = new L; %a = new L; put L.other(%a, %b)
                spawn run(%a, 0); call both(%a, %b); return"
        ));
        let flow = flow(&model);
        assert_eq!([1, 3].map(|line| flow.locks.holds(&flow, at(&flow, line))), [true, false]);
        assert_eq!(Safety::new(&flow, &Loops::new(&flow)).risk(&flow, at(&flow, 2)), risk);
        assert!(flow.may_race().contains(&at(&flow, 3)));
    }
}
