//! Generated Java gives the same answers as generated Rust.

use std::fmt::Write as _;

use fastrand::Rng;

use crate::oracle::{BINARY, Integers, Model, TESTS, seeds};
use crate::sandbox::{Sandbox, project_file};

/// The same questions, as statements in each language. Each prints a line.
#[derive(Default)]
struct Probes {
    rust: String,
    java: Vec<String>,
}

impl Probes {
    fn add(&mut self, rust: &str, java: &str) {
        writeln!(self.rust, "println!(\"{{}}\", {rust});").unwrap();
        self.java.push(format!("show({java});"));
    }

    /// For each pair of tokens, and in `x` and `y` for some pairs of sets.
    fn for_each_pair(&mut self, class: &str, probes: &[(String, String)]) {
        for (rust, java) in probes {
            writeln!(
                self.rust,
                "for a in {class}::ALL {{ for b in {class}::ALL {{
                 let (x, y) = (a.to_set().complement(), b.to_set().with(a)); let _ = (x, y);
                 println!(\"{{}}\", {rust}); }} }}"
            )
            .unwrap();
            self.java.push(format!(
                "for (var a : {class}.values()) for (var b : {class}.values()) {{
                 var x = EnumSet.complementOf(EnumSet.of(a)); var y = EnumSet.of(a, b); show({java}); }}"
            ));
        }
    }

    #[track_caller]
    fn compare(&self, source: &str) {
        let sandbox = Sandbox::with("a.basl", source);
        sandbox.basl("build a.basl --allow-widened -o a.rs").expect(0);
        sandbox.write("main.rs", format!("include!(\"a.rs\"); fn main() {{ {} }}", self.rust));
        sandbox.run("rustc", "main.rs --edition 2024 -D warnings");
        sandbox
            .basl("build a.basl --allow-widened --emit java --package org.example -o org/example/")
            .expect(0);
        let parts: Vec<_> = self
            .java
            .chunks(100)
            .map(|part| format!("((Runnable) () -> {{ {} }}).run();", part.concat()))
            .collect();
        sandbox.write("Main.java", format!(
            "import java.math.BigInteger; import java.util.EnumSet; import org.example.*;
             class Main {{ public static void main(java.lang.String[] arguments) {{ {} }}
             static void show(java.lang.Object x) {{ System.out.println(x.toString().replace('[', '{{').replace(']', '}}')); }} }}",
            parts.concat()));
        let classes: Vec<_> =
            sandbox.list("org/example").iter().map(|name| format!("org/example/{name}")).collect();
        sandbox.run("javac", &format!("--release 17 -encoding ascii -Xlint:all,-cast -Xdoclint:all,-missing -Werror Main.java {}", classes.join(" ")));
        let (java, rust) = (
            sandbox.run("java", "-Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -cp . Main"),
            sandbox.run(sandbox.path("main"), ""),
        );
        assert!(rust.lines().count() > 10);
        assert_eq!(
            java.lines().zip(rust.lines()).enumerate().find(|(_, (java, rust))| java != rust),
            None
        );
        assert_eq!(java.len(), rust.len());
    }
}

#[test]
fn random_abstractions() {
    let (mut source, mut probes) = (String::new(), Probes::default());
    let pair = |rust: &str, java: &str| (rust.to_owned(), java.to_owned());
    for seed in seeds(21) {
        let (rng, class) = (&mut Rng::with_seed(seed), format!("A{seed}"));
        let ty = Integers::random([8, 8, 8, 16, 32, 64, 0][seed as usize % 7], rng);
        let model = Model::total(ty, if ty.bits == 8 { 3 } else { 1 }, rng);
        let text = model.source(&class, "operation max(a, b) = a > b ? a : b;");
        if !crate::is_total(&text) {
            continue;
        }
        source += &text;
        for n in (0..40).map(|_| ty.draw(rng)) {
            let argument = match (ty.bits, ty.signed) {
                (0, _) => format!("BigInteger.valueOf({n})"),
                (16, false) => format!("(char) {n}"),
                (bits, _) => format!(
                    "({}) {}L",
                    ["byte", "short", "int", "long"][bits.ilog2() as usize - 3],
                    n as i64
                ),
            };
            probes.add(&format!("{class}::of({n})"), &format!("{class}.of({argument})"));
        }
        if seed >= 2 {
            continue;
        }
        let mut all: Vec<_> =
            BINARY.iter().map(|(op, _)| (format!("a.{op}(b)"), format!("a.{op}(b)"))).collect();
        for (op, _) in TESTS {
            let name = op[..1].to_uppercase() + &op[1..];
            all.push((
                format!("a.test_{op}(b).can_be(true)"),
                format!("a.test{name}(b).contains(true)"),
            ));
            all.push((
                format!("x.narrow_{op}(y, false).1"),
                format!("{class}.narrow{name}(x, y, false).get(1)"),
            ));
        }
        all.extend([
            pair("-a", "a.neg()"),
            pair("a.div_traps(b)", "a.divTraps(b)"),
            pair("x.mul_no_overflow(y)", &format!("{class}.mulNoOverflow(x, y)")),
            pair("x.max(y)", &format!("{class}.max(x, y)")),
        ]);
        probes.for_each_pair(&class, &all);
    }
    probes.compare(&source);
}

/// `run/unions.rs` compares the same Rust with the union of its cells.
#[test]
fn operations_on_sets_of_every_density() {
    let mut probes = Probes::default();
    for class in ["Small", "Large"] {
        let all = (format!("{class}Set::ALL"), format!("EnumSet.allOf({class}.class)"));
        let rights = [("x".into(), "x".into()), ("y".into(), "y".into()), all];
        let of_each = |(rust, java): &(String, String)| {
            [
                (format!("y.rem({rust})"), format!("{class}.rem(y, {java})")),
                (format!("x.and({rust})"), format!("{class}.and(x, {java})")),
                (format!("y.sub_no_overflow({rust})"), format!("{class}.subNoOverflow(y, {java})")),
                (format!("y.div_traps({rust})"), format!("{class}.divTraps(y, {java})")),
            ]
        };
        probes.for_each_pair(class, &Vec::from_iter(rights.iter().flat_map(of_each)));
    }
    probes.compare(&project_file("tests/compiler/run/unions.basl"));
}

/// The token is one bit of one cast. A model without methods has no tables, which would be hard.
#[test]
fn every_cast() {
    let types = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"];
    let pairs: Vec<_> = types.iter().flat_map(|from| types.map(|to| (*from, to))).collect();
    let cast = |(k, (from, to)): (usize, &(&str, &str))| {
        let scale =
            if from.starts_with('f') { format!("* 3 / ({from}) o.divisor") } else { String::new() };
        format!("o.cast == {k} ? (long) ({to}) (({from}) o.n {scale}) : ")
    };
    let source = format!(
        "model M begin field cast: long; field bit: long; field n: long; field divisor: long; end
         abstraction A extends M begin TOKENS = {{K0, K1}}; abstract (o) begin
         o.cast < -1 || o.cast >= 0 && (({}0) >>> o.bit & 1) == 1 -> K1; _ -> K0; end end",
        pairs.iter().enumerate().map(cast).collect::<String>()
    );
    let (rng, mut probes) = (&mut Rng::with_seed(1), Probes::default());
    for _ in 0..60 {
        let (n, divisor) = (rng.i64(..) >> rng.u32(..64), rng.choice([0, 1, 1, 7, -1000]).unwrap());
        let all = 64 * pairs.len();
        probes.add(
            &format!("(0..{all}).map(|i| A::of(i / 64, i % 64, {n}, {divisor}).name()).collect::<String>()"),
            &format!(
                "java.util.stream.IntStream.range(0, {all}).mapToObj(i -> A.of(i / 64, i % 64, {n}L, {divisor}).name())
                 .collect(java.util.stream.Collectors.joining())"
            ),
        );
    }
    probes.compare(&source);
}

#[test]
fn other_types_and_awkward_names() {
    let mut probes = Probes::default();
    let big = |n: i32| format!("BigInteger.valueOf({n})");
    for n in 0..12 {
        probes.add(&format!("Option::of({n})"), &format!("Option.of((byte) {n})"));
        probes.add(&format!("Near::of({n}, -30)"), &format!("Near.of({}, {})", big(n), big(-30)));
        probes.add(&format!("Near::of({n}, 30)"), &format!("Near.of({}, {})", big(n), big(30)));
        probes.add(&format!("Cube::of({n})"), &format!("Cube.of({})", big(n)));
    }
    probes.add("Truth::of(true)", "Truth.of(true)");
    probes.add("Word::of(\"a\\\"\\n\")", "Word.of(\"a\\\"\\n\")");
    probes.add("Word::of(\"😀\")", "Word.of(\"\\ud83d\\ude00\")");
    probes.add("Wide::N100 * Wide::N2", "Wide.N100.mul(Wide.N2)");
    let sources = ["names", "types", "library"]
        .map(|name| project_file(&format!("tests/compiler/run/{name}.basl")));
    probes.compare(&(sources.concat() + "abstraction Wide extends u8 = Range(0, 200);"));
}

#[test]
fn standard_output_compiles_under_any_name() {
    let sandbox = Sandbox::with(
        "a.basl",
        "abstraction A extends List = Contains; abstraction String extends int = Signs;",
    );
    sandbox.write("Any.java", sandbox.basl("build a.basl --emit java").expect(0).stdout);
    sandbox.run("javac", "-Xlint:all,-auxiliaryclass -Werror Any.java");
    sandbox.basl("build a.basl --emit java -o A.java").expect(0);
    assert_eq!(sandbox.read("A.java").matches("\npublic enum").count(), 1);
    sandbox.basl("build a.basl --emit java --package a;b").expect(2);
}
