//! Small random sequential programs on a few inputs, by every engine against the explicit search.

use fastrand::Rng;

use crate::programs::{compiled, verify, violated};
use crate::seeds::seeds;
use crate::smv::violated_in_nusmv;

const CHECKS: &str = "--check assertion --check exception";
const CONSTANTS: [&str; 10] =
    ["0", "1", "2", "3", "7", "-1", "-5", "255", "0x7fffffff", "0x80000000"];
const OPERATORS: [&str; 14] =
    ["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "+"];

struct Writer {
    rng: Rng,
    /// Whether the program may recurse and build a list, which SMV cannot follow.
    may_grow: bool,
    loops: usize,
}

impl Writer {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn expression(&mut self, depth: u32) -> String {
        let inner = |writer: &mut Self| writer.expression(depth - 1);
        match self.rng.u8(..if depth == 0 { 4 } else { 12 }) {
            0 => self.pick(&CONSTANTS).to_owned(),
            1..=3 => self.pick(&["x", "y", "z", "head.value", "shared"]).to_owned(),
            4 => format!("cells[{} & 3]", inner(self)),
            5 => format!("({}) ({})", self.pick(&["byte", "char", "short"]), inner(self)),
            6 => format!("(int) ((long) {} * {} >> 2)", inner(self), self.pick(&CONSTANTS)),
            7 if self.may_grow => format!("down(x & 3, {})", inner(self)),
            _ => format!("({} {} {})", inner(self), self.pick(&OPERATORS), inner(self)),
        }
    }

    fn condition(&mut self) -> String {
        format!(
            "{} {} {}",
            self.expression(1),
            self.pick(&["<", "<=", "==", "!=", "!=", ">"]),
            self.expression(1)
        )
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.rng.usize(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 5 } else { 10 }) {
            0..=2 => format!(
                "{} = {};",
                self.pick(&["x", "y", "z", "head.value", "shared"]),
                self.expression(2)
            ),
            3 => format!("cells[{} & 3] = {};", self.expression(1), self.expression(1)),
            4 if self.may_grow => "head = new Node(y, head);".to_owned(),
            4 => "z++;".to_owned(),
            5 | 6 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}",
                self.condition(),
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            7 => format!(
                "try {{\n{}}} catch (RuntimeException e{depth}) {{ y--; }}",
                self.block(depth - 1)
            ),
            _ => {
                self.loops += 1;
                let counter = format!("i{}", self.loops);
                format!(
                    "for (int {counter} = 0; {counter} < rounds; {counter}++) {{\n{}}}",
                    self.block(depth - 1)
                )
            }
        }
    }

    fn program(&mut self, name: &str) -> String {
        let (body, last) = (self.block(2), self.condition());
        format!(
            "class {name} {{
            static class Node {{ int value; Node next; Node(int value, Node next) {{ this.value = value; this.next = next; }} }}
            static int shared;
            static int down(int n, int sum) {{ shared++; return n <= 0 ? sum : down(n - 1, sum + n) + 1; }}
            public static void main(String[] args) {{
            int x = basl.Verify.choose(-2, 3), y = basl.Verify.choose(0, 2), z = 1, rounds = basl.Verify.choose(0, 3);
            int[] cells = new int[basl.Verify.choose(4, {})];
            Node head = new Node(x, null);
            {body}
            for (Node node = head.next; node != null; node = node.next) {{ z += node.value; }}
            assert {last};
            }} }}",
            if self.may_grow { 5 } else { 4 }
        )
        .replace("class Node", &format!("class {name}Node"))
        .replace(" Node", &format!(" {name}Node"))
        .replace("(Node", &format!("({name}Node"))
    }
}

fn generated(count: u64, may_grow: bool) -> Vec<(String, String)> {
    let program = |seed| {
        let name = format!("P{seed}");
        let source = Writer { rng: Rng::with_seed(seed), may_grow, loops: 0 }.program(&name);
        (name, source)
    };
    seeds(count).map(program).collect()
}

fn verify_all(name: &str, flags: &str) -> String {
    verify(name, &format!("--classpath out --all {CHECKS} {flags}"))
}

#[test]
fn every_engine_agrees_with_the_explicit_search() {
    let (programs, mut decided) = (generated(40, true), [0; 3]);
    let sandbox = compiled(&programs);
    for (name, source) in &programs {
        let expected = sandbox.json(&verify_all(name, "--engine builtin"));
        let is_safe = violated(&expected).is_empty();
        for (engine, decided) in ["symbolic", "rewrite"].iter().zip(&mut decided) {
            let report = sandbox.json(&verify_all(name, &format!("--engine {engine} --timeout 1")));
            for (result, expected) in report["results"]
                .as_array()
                .unwrap()
                .iter()
                .zip(expected["results"].as_array().unwrap())
            {
                assert!(
                    result["verdict"] == expected["verdict"] || result["verdict"] == "unknown",
                    "{engine}: {result}\n{source}"
                );
            }
            *decided += usize::from(report["verdict"] == expected["verdict"]);
        }
        // A bounded search answers first on these, so the clauses are tried by themselves.
        sandbox
            .basl(&format!(
                "extract out/{name}.class --classpath out {CHECKS} --emit horn -o a.smt2"
            ))
            .expect(0);
        let output = sandbox.command("z3", "-T:1 a.smt2").output().unwrap().stdout;
        assert!(is_safe || output != b"sat\n", "the clauses have a solution:\n{source}");
        decided[2] += usize::from(output == if is_safe { &b"sat\n"[..] } else { b"unsat\n" });
    }
    assert!(decided.iter().all(|&count| 3 * count >= programs.len()), "{decided:?}");
}

#[test]
fn nusmv_agrees_with_the_explicit_search() {
    let programs = generated(12, false);
    let sandbox = compiled(&programs);
    for (name, source) in &programs {
        let expected = violated(&sandbox.json(&verify_all(name, "--engine builtin")));
        assert_eq!(
            violated_in_nusmv(&sandbox, name, &format!("--classpath out {CHECKS}")),
            expected,
            "{source}"
        );
    }
}
