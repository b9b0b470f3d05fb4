//! Random programs that open, use and close objects, and what the JVM does in each of their runs.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::sandbox::Sandbox;

pub const RES: &str = "class Res { Res next; void open() {} void use() {} void close() {} }
class Sub extends Res { @Override void use() {} }
class Oops extends RuntimeException {}";

/// `lenient` leaves an object in any state, and `strict` only closed.
pub const TYPESTATES: &str = "typestate lenient for Res begin start Closed;
  Closed -[open]-> Open; Open -[use]-> Open; _ -[close]-> Closed; end
typestate strict for Res begin start Closed; accept Closed;
  _ -[open]-> Open; _ -[close]-> Closed; end";

/// The same classes with a monitor of their own, and a `main` that makes every sequence of choices.
const WATCHED: &str = r#"import java.util.*;
class Res {
    static final List<Res> ALL = new ArrayList<>();
    static final Set<Integer> MISUSES = new TreeSet<>(), LEAKS = new TreeSet<>();
    Res next;
    boolean isOpen;
    final int birth = line();
    Res() { ALL.add(this); }
    static int line() {
        return StackWalker.getInstance()
            .walk(all -> all.filter(frame -> frame.getClassName().startsWith("P")).findFirst())
            .get().getLineNumber();
    }
    void open() { if (isOpen) MISUSES.add(line()); isOpen = true; }
    void use() { if (!isOpen) MISUSES.add(line()); }
    void close() { isOpen = false; }
}
class Sub extends Res {}
class Oops extends RuntimeException {}
class Runs {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            Res.MISUSES.clear();
            Res.LEAKS.clear();
            var main = Class.forName(name).getMethod("main", String[].class);
            for (int choices = 0; choices < 1 << FUEL; choices++) {
                basl.Verify.choices = choices;
                Res.ALL.clear();
                try { main.invoke(null, (Object) names); }
                catch (java.lang.reflect.InvocationTargetException ended) {}
                for (Res res : Res.ALL) if (res.isOpen) Res.LEAKS.add(res.birth);
            }
            System.out.println(Res.MISUSES + ";" + Res.LEAKS);
        }
    }
}"#;
const CHOICES: &str = "package basl; public class Verify { public static int choices;
    public static boolean choose() { boolean bit = choices % 2 == 1; choices /= 2; return bit; } }";

/// How many choices a run makes at most.
const FUEL: u32 = 5;
const HELPERS: usize = 4;

/// For each program in the sandbox's `out`, the lines that violate `lenient` and those that violate `strict`.
pub fn on_the_jvm(sandbox: &Sandbox, names: &[&str]) -> Vec<[BTreeSet<u64>; 2]> {
    sandbox.write("watched/Runs.java", WATCHED.replace("FUEL", &FUEL.to_string()));
    sandbox.write("watched/basl/Verify.java", CHOICES);
    sandbox.run("javac", "-g -d watched watched/Runs.java watched/basl/Verify.java");
    let numbers = |text: &str| text.split(['[', ']', ',', ' ']).flat_map(str::parse).collect();
    let printed = sandbox.run("java", &format!("-cp watched:out Runs {}", names.join(" ")));
    let halves = printed.lines().map(|line| line.split_once(';').unwrap());
    halves.map(|(misuses, leaks)| [numbers(misuses), numbers(leaks)]).collect()
}

struct Generator<'a> {
    rng: &'a mut Rng,
    /// Besides the locals. Most programs have few, so that data flow has a chance.
    places: Vec<&'static str>,
    lines: Vec<String>,
}

/// Each event and each allocation has a line of its own.
pub fn generate(name: &str, rng: &mut Rng) -> String {
    let shared = ["g", "h", "a.next", "row[0]", "list"].into_iter().filter(|_| rng.u8(..4) == 0);
    let mut all = Generator { places: shared.collect(), rng, lines: Vec::new() };
    all.line(format!(
        "public class {name} {{ static Res g, h; static Res[] row; static java.util.List<Res> list;
        static int fuel; static boolean maybe() {{ return fuel-- > 0 && basl.Verify.choose(); }}"
    ));
    for helper in 0..HELPERS {
        all.line(format!("static Res f{helper}(Res a, Res b) {{"));
        let size = all.rng.usize(..3);
        all.block(size, helper + 1, 2);
        let result = all.local();
        all.line(format!("return {result}; }}"));
    }
    all.line(format!(
        "public static void main(String[] args) {{ fuel = {FUEL}; g = h = null; row = new Res[1];
        list = new java.util.ArrayList<>();"
    ));
    all.line("Res a = new Res();".into());
    all.line("Res b = new Sub();".into());
    all.line("a.open();".into());
    let size = all.rng.usize(3..8);
    all.block(size, 0, 2);
    for variable in ["a", "b"] {
        if all.rng.u8(..4) > 0 {
            all.line(format!("{variable}.close();"));
        }
    }
    all.lines.join("\n") + "\n}}\n"
}

impl Generator<'_> {
    fn line(&mut self, text: String) {
        self.lines.push(text);
    }

    fn local(&mut self) -> &'static str {
        if self.rng.bool() { "a" } else { "b" }
    }

    /// It calls the helpers from `first` on, and by choice the one before.
    fn block(&mut self, size: usize, first: usize, depth: u32) {
        (0..size).for_each(|_| self.statement(first, depth));
    }

    fn nested(&mut self, parts: &[&str], first: usize, depth: u32) {
        for part in parts {
            self.line((*part).to_owned());
            let size = self.rng.usize(1..3);
            self.block(size, first, depth - 1);
        }
        self.line("}".into());
    }

    fn statement(&mut self, first: usize, depth: u32) {
        let [x, y, z] = [(); 3].map(|()| self.local());
        let place = self.rng.choice(self.places.clone());
        let line = match (self.rng.u8(..22), place) {
            (0 | 1, _) => format!("{x}.open();"),
            (2 | 3, _) => format!("{x}.use();"),
            (4 | 5, _) => format!("{x}.close();"),
            (6, _) => format!("{x} = {y};"),
            (7, _) => format!("{x} = new {}();", if self.rng.bool() { "Res" } else { "Sub" }),
            (8, _) if first > 0 => format!("if (maybe()) {x} = f{}({y}, {z});", first - 1),
            (9, _) => "if (maybe()) throw new Oops();".to_owned(),
            (10, _) if depth > 0 => {
                return self.nested(&["if (maybe()) {", "} else {"], first, depth);
            }
            (11, _) if depth > 0 => return self.nested(&["while (maybe()) {"], first, depth),
            (12, _) if depth > 0 => {
                let last = ["} catch (Oops e%) {", "} finally {"][self.rng.usize(..2)];
                return self.nested(
                    &["try {", &last.replace('%', &depth.to_string())],
                    first,
                    depth,
                );
            }
            (13 | 14, Some("list")) => format!("list.add({x});"),
            (13 | 14, Some(place)) => format!("{place} = {x};"),
            (15 | 16, Some("list")) => format!("if (!list.isEmpty()) {x} = list.get(0);"),
            (15 | 16, Some(place)) => format!("if ({place} != null) {x} = {place};"),
            _ if first < HELPERS => {
                let call = format!("f{}({y}, {z});", self.rng.usize(first..HELPERS));
                if self.rng.bool() { format!("{x} = {call}") } else { call }
            }
            _ => format!("{x}.close();"),
        };
        self.line(line);
    }
}
