//! Small random programs that compute with numbers, in threads, methods and handlers, with random
//! properties and bindings. Every run of one ends.

use fastrand::Rng;

const SHARED: [&str; 6] = ["a", "b", "one.f", "two.f", "cells[0]", "cells[1]"];
const ABSTRACTIONS: [&str; 9] = [
    "Signs",
    "Signs",
    "EvenOdd",
    "Point",
    "Range(0, 3)",
    "Intervals(0, 2, 10)",
    "Modulo(3)",
    "Signs * EvenOdd",
    "Set(-1, 1)",
];
const TESTS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const PROPERTIES: [&str; 7] = [
    "p is absent",
    "p exists",
    "q responds to p",
    "q precedes p",
    "ltl [] (p <-> q)",
    "ltl <> [] (p || !q)",
    "p is universal after q until r",
];

pub struct Program {
    pub source: String,
    pub properties: String,
    pub bindings: String,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    lines: Vec<String>,
    /// How many of the methods may be called here.
    methods: usize,
    inputs: u32,
    loops: usize,
}

impl Writer<'_> {
    fn pick<'t>(&mut self, all: &[&'t str]) -> &'t str {
        self.rng.choice(all).unwrap()
    }

    fn literal(&mut self) -> String {
        let rare = ["Integer.MAX_VALUE", "Integer.MIN_VALUE", "100", "1 << 30"];
        if self.rng.u8(..12) == 0 {
            format!("({})", self.pick(&rare))
        } else {
            format!("({})", self.rng.i8(-2..5))
        }
    }

    fn variable(&mut self) -> &'static str {
        if self.rng.bool() { self.pick(&["x", "y"]) } else { self.pick(&SHARED) }
    }

    fn value(&mut self, depth: u32) -> String {
        let inner = |writer: &mut Self| writer.value(depth - 1);
        match self.rng.u8(..if depth == 0 { 4 } else { 16 }) {
            0 => self.literal(),
            1..=3 => self.variable().to_owned(),
            4..=6 => {
                format!("({} {} {})", self.variable(), self.pick(&["+", "-", "*"]), inner(self))
            }
            7 => format!(
                "({} {} {})",
                self.variable(),
                self.pick(&["/", "%", "&", "|", "^", "<<", ">>", ">>>"]),
                inner(self)
            ),
            8 => format!(
                "({} {})",
                self.variable(),
                self.pick(&["% 2", "& 5", "% 3", "/ 2", "+ 1", "- 1"])
            ),
            9 => format!(
                "{}({})",
                self.pick(&["-", "(byte) ", "Math.abs", "~", "(int) (Integer) "]),
                inner(self)
            ),
            10 => {
                format!("(int) ({} * {})", self.variable(), self.pick(&["3L", "0.5", "(1L << 32)"]))
            }
            11 => format!("{}[{}]", self.pick(&["cells", "TABLE"]), self.variable()),
            12 if self.methods > 0 => {
                format!("m{}({})", self.rng.usize(..self.methods), inner(self))
            }
            13 => format!("{}.get()", self.pick(&["one", "two", "any"])),
            14 | 15 if self.inputs > 0 => {
                self.inputs -= 1;
                "basl.Verify.choose(-3, 6)".to_owned()
            }
            _ => format!("({} ? {} : {})", self.condition(0), inner(self), self.literal()),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        format!(
            "{} {} {}",
            self.variable(),
            self.pick(&TESTS),
            if self.rng.bool() { self.literal() } else { self.value(depth) }
        )
    }

    fn block(&mut self, head: String, depth: u32, tail: &str) {
        self.lines.push(head + " {");
        (0..self.rng.usize(1..=2)).for_each(|_| self.statement(depth));
        self.lines.push(format!("}} {tail}"));
    }

    fn statement(&mut self, depth: u32) {
        let (kind, condition) =
            (self.rng.u8(..if depth == 0 { 12 } else { 20 }), self.condition(1));
        let line = match kind {
            0..=6 => format!("{} = {};", self.variable(), self.value(2)),
            7 => format!("assert {condition} || {};", self.condition(0)),
            8 => format!("if ({condition}) throw new IllegalStateException();"),
            9 => format!("{}.set({});", self.pick(&["one", "two", "any"]), self.value(1)),
            10 => format!("any = {};", self.pick(&["one", "two", "null"])),
            11 => format!(
                "switch ({}) {{ case 0 -> a = 1; case 2, 3 -> y = b; default -> x = 2; }}",
                self.variable()
            ),
            12..=14 => return self.block(format!("if ({condition})"), depth - 1, ""),
            15 => {
                self.loops += 1;
                return self.block(
                    format!("for (int i{0} = 0; i{0} < 2; i{0}++)", self.loops),
                    depth - 1,
                    "",
                );
            }
            16 | 17 => {
                let caught = self.pick(&[
                    "ArithmeticException",
                    "RuntimeException",
                    "IllegalStateException",
                ]);
                let tail =
                    format!("catch ({caught} e) {{ {} = {}; }}", self.variable(), self.literal());
                return self.block("try".to_owned(), depth - 1, &tail);
            }
            _ => {
                let head = format!("synchronized ({})", self.pick(&["one", "two"]));
                return self.block(head, depth - 1, "");
            }
        };
        self.lines.push(line);
    }

    fn body(&mut self, first: &str, count: usize) {
        let line = format!("int x = {first}, y = {};", self.literal());
        self.lines.push(line);
        (0..self.rng.usize(1..=count)).for_each(|_| self.statement(2));
    }

    fn predicate(&mut self, class: &str) -> String {
        let shared = |writer: &mut Self| format!("{class}.{}", writer.pick(&SHARED));
        let (test, literal, first) = (self.pick(&TESTS), self.rng.i8(-1..4), shared(self));
        match self.rng.u8(..6) {
            0 => format!("at {class}.main:return && x {test} {literal}"),
            1 => format!("at {class}.m0:entry"),
            2 => format!("{first} + 1 {test} {}", shared(self)),
            _ => format!("{first} {test} {literal}"),
        }
    }
}

pub fn generate(class: &str, rng: &mut Rng) -> Program {
    let mut writer = Writer { rng, lines: Vec::new(), methods: 0, inputs: 2, loops: 0 };
    writer.lines.push(format!(
        "class {class} {{ static int a; static volatile int b = 1; int f; static final int[] cells = new int[2], TABLE = {{ 3, -1, 0 }};
        static final {class} one = new {class}(), two = new {class}(); static {class} any = one;
        synchronized int get() {{ return f; }} void set(int given) {{ f = given; }}"
    ));
    for method in 0..2 {
        writer.lines.push(format!("static int m{method}(int given) {{"));
        writer.body("given", 2);
        writer.lines.push("return x + y; }".into());
        writer.methods += 1;
    }
    writer.lines.push("static void other() {".into());
    writer.body("a", 3);
    writer.lines.push(format!("}} public static void main(String[] args) throws Exception {{ Thread t = new Thread({class}::other); t.start();"));
    let first = writer.pick(&["0", "basl.Verify.choose(-3, 6)", "basl.Verify.choose(-140, 140)"]);
    writer.body(first, 4);
    let (join, last) = (writer.pick(&["", "t.join();"]), writer.condition(1));
    writer.lines.push(format!("{join} assert {last} || y != x; }} }}"));

    let mut properties: String = ["p", "q", "r"]
        .map(|name| format!("predicate {name} = {};\n", writer.predicate(class)))
        .concat();
    (0..2)
        .for_each(|at| properties += &format!("property t{at} = {};\n", writer.pick(&PROPERTIES)));
    let (usual, mut targets) = (
        writer.pick(&ABSTRACTIONS),
        ["a", "b", "f", "cells", "TABLE", "main.x", "m0.given", "other.y"],
    );
    writer.rng.shuffle(&mut targets);
    let binding = |target| {
        let abstraction = if writer.rng.u8(..4) == 0 { writer.pick(&ABSTRACTIONS) } else { usual };
        format!("bind {class}.{target} : {abstraction};\n")
    };
    let bindings = targets[..1 + usual.len() % 3].iter().map(binding).collect();
    Program { source: writer.lines.join("\n"), properties, bindings }
}
