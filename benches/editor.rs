//! How soon the language server answers an edit, and whether it grows.

#[path = "../tests/support/editor.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::measure::{BASL, Bench, Section};
use client::Editor;

pub const SECTIONS: &[Section] = &[("editor", latency), ("editor-memory", memory)];

const LINES: usize = 500;
const EDITS: usize = 40;

/// A file of at least [`LINES`] lines, and an edit of it for each kind of fault. A `#` in an edit stands
/// for its number, so that no edit finds its answer in the cache.
struct Subject {
    title: &'static str,
    name: &'static str,
    text: String,
    old: &'static str,
    ill_typed: &'static str,
    /// With the code of its refutation.
    unsound: (&'static str, &'static str),
}

fn repeated(part: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for number in 0.. {
        if text.lines().count() >= LINES {
            break;
        }
        text += &part(number);
    }
    text
}

fn subjects() -> [Subject; 6] {
    let threshold = |number: usize| {
        let rules = |header: &str, rules: &str| {
            format!("{header}\nbegin\n{}end\n", rules.replace("; ", ";\n"))
        };
        format!(
            "abstraction A{number} extends long\nbegin\nTOKENS = {{NEG, ZERO, LOW, HIGH}};\n{}{}{}{}end\n",
            rules(
                "abstract (n)",
                &format!("n < 0 -> NEG; n == 0 -> ZERO; n < 1{number}00 -> LOW; _ -> HIGH; ")
            ),
            rules("operator + add", "(ZERO, x) -> x; (x, ZERO) -> x; (LOW, LOW) -> {LOW, HIGH}; "),
            rules(
                "operator * mul",
                "(ZERO, _) -> ZERO; (LOW, LOW) -> {LOW, HIGH}; (HIGH, HIGH) -> T; "
            ),
            rules("test < lt", "(NEG, LOW) -> TRUE; (HIGH, LOW) -> FALSE; (LOW, LOW) -> T; "),
        )
    };
    let sums = repeated(|cell| {
        format!("(R[{}], R[{}]) -> R[{}];\n", cell / 32, cell % 32, (cell / 32 + cell % 32) % 32)
    });
    let residues = format!(
        "abstraction A extends int begin TOKENS = {{R[r] for r in 0..31, X}};\n\
         abstract (n) begin n != n -> X; floorMod(n, 32) == r -> R[r] for r in 0..31; end\n\
         operator + add begin\n{sums}end end\n"
    );
    let library = include_str!("../stdlib-abstractions/domains.basl");
    let names = library.lines().filter_map(|line| line.strip_prefix("domain ")?.split_once('<'));
    let instances = names.map(|(name, kind)| {
        format!(
            "domain My{name} extends {} = {name};\n",
            if kind.contains("floating") { "float" } else { "int" }
        )
    });
    let instantiated = library.to_owned() + &String::from_iter(instances);
    let steps = repeated(|step| {
        format!(
            "process S{step};\nS{step} -> S{} when count < 9 do count = count + 1;\n",
            (step + 1) % (LINES / 2)
        )
    });
    let domains = |title, text| Subject {
        title,
        name: "a.basl",
        text,
        old: "ifKnown(a, b, a.value + b.value)",
        ill_typed: "ifKnown(a, b, a.value + b.value#)",
        unsound: ("ifKnown(a, b, a.value + b.value + #)", "E0311"),
    };
    [
        Subject {
            title: "many abstractions",
            name: "a.basl",
            text: repeated(threshold),
            old: "n < 1900 -> LOW",
            ill_typed: "n < 1900 -> LOW#",
            unsound: ("n < 1900 || n == MAX - # -> LOW", "E0305"),
        },
        Subject {
            title: "one abstraction of 500 rules",
            name: "a.basl",
            text: residues,
            old: "n != n",
            ill_typed: "n != n#",
            unsound: ("n == 100#", "E0305"),
        },
        Subject {
            old: "wrapped(a.lo + b.lo, a.hi + b.hi, a, b)",
            ill_typed: "wrapped(a.lo + b.lo#, a.hi + b.hi, a, b)",
            unsound: ("wrapped(a.lo + b.lo + #, a.hi + b.hi, a, b)", "E0311"),
            ..domains("the standard domains on 32 bits, editing Interval", instantiated.clone())
        },
        domains("the standard domains on 32 bits, editing Constant", instantiated),
        domains("the standard domains on every type, editing Constant", library.to_owned()),
        Subject {
            title: "a rewrite system",
            name: "a.spad",
            text: format!(
                "var count: 0..99 = 0;\n{steps}init S0*;\nbad many = _ when count > 9;\n"
            ),
            old: "count > 9;",
            ill_typed: "count# > 9;",
            unsound: ("count > 5 && count != 50 + #;", "E0309"),
        },
    ]
}

fn start(bench: &Bench) -> Editor {
    let mut command = Command::new(BASL);
    command.args(["lsp", "--no-cache"]).current_dir(bench.0.path());
    Editor::start(command, json!({}))
}

impl Subject {
    fn edited(&self, new: &str, number: usize) -> String {
        assert!(self.text.contains(self.old));
        self.text.replacen(self.old, &new.replace('#', &number.to_string()), 1)
    }

    /// The milliseconds from an edit until a diagnostic whose code begins so.
    fn time(&self, editor: &mut Editor, text: &str, code: &str) -> f64 {
        let (start, version) = (Instant::now(), editor.replace(self.name, text));
        loop {
            let published = editor.published(self.name, version);
            if published.codes().iter().any(|found| found.starts_with(code)) {
                return start.elapsed().as_secs_f64() * 1e3;
            }
            assert_eq!(published.verdict, "proving", "{}: {published:?}", self.title);
        }
    }
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    format!("{:.1} ms (worst {:.1})", times[times.len() / 2], times[times.len() - 1])
}

fn latency(bench: &Bench) {
    for subject in subjects() {
        let mut editor = start(bench);
        let (begun, version) = (Instant::now(), editor.open(subject.name, &subject.text));
        let verdict = editor.decided(subject.name, version).verdict;
        println!(
            "{}, {} lines: {verdict} after {:.2} s",
            subject.title,
            subject.text.lines().count(),
            begun.elapsed().as_secs_f64()
        );
        for (fault, (new, code)) in
            [("type error", (subject.ill_typed, "E02")), ("refutation", subject.unsound)]
        {
            let times = (1..=EDITS).map(|number| {
                let version = editor.replace(subject.name, &subject.text);
                editor.published(subject.name, version);
                subject.time(&mut editor, &subject.edited(new, number), code)
            });
            println!("  {fault}: {}", spread(times.collect()));
        }
        let position = client::position(&subject.text, subject.text.find(subject.old).unwrap());
        editor.replace(subject.name, &subject.text);
        for method in ["completion", "definition", "semanticTokens/full", "hover"] {
            let times = (0..EDITS).map(|_| {
                let start = Instant::now();
                editor.ask(method, subject.name, json!({"position": position})).unwrap();
                start.elapsed().as_secs_f64() * 1e3
            });
            println!("  {method}: {}", spread(times.collect()));
        }
    }
}

/// A third of the edits have a type error, a third are refuted, and a third are overtaken by the next.
fn memory(bench: &Bench) {
    let ([subject, ..], mut editor) = (subjects(), start(bench));
    editor.open(subject.name, &subject.text);
    for number in 1..=1000 {
        match number % 3 {
            0 => _ = subject.time(&mut editor, &subject.edited(subject.ill_typed, number), "E02"),
            1 => {
                _ = subject.time(
                    &mut editor,
                    &subject.edited(subject.unsound.0, number),
                    subject.unsound.1,
                )
            }
            _ => _ = editor.replace(subject.name, &subject.edited("n < 19# -> LOW", number)),
        }
        editor.ask("semanticTokens/full", subject.name, json!({})).unwrap();
        if number == 100 || number % 500 == 0 {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
            println!("after {number} edits: {}", resident.trim());
        }
    }
}
