//! The rewrite engines' speed, each figure beside a baseline from the same run.

mod families;
mod nets;

use serde_json::Value;

use crate::measure::{Bench, Measure, Section};

/// How long a baseline may take, in seconds.
const PATIENCE: u32 = 60;

macro_rules! examples {
    ($($name:literal $verdict:literal $paper:literal,)*) => {
        [$(($name, include_str!(concat!("../../examples/systems/", $name, ".spad")), $verdict, $paper)),*]
    };
}

/// Each with its verdict, and the figures in Table 1 of the SPADE paper.
const EXAMPLES: [(&str, &str, &str, &str); 7] = examples! {
    "bluetooth-1" "violated" "27 h 3 min, 50 MB",
    "bluetooth-2" "violated" "20 h 16 min, 46 MB",
    "bluetooth-3" "holds" "none",
    "vector-1" "violated" "7 s, 3.4 MB",
    "vector-2" "holds" "14 s, 14.8 MB",
    "tree-1" "violated" "8 s, 3.6 MB",
    "tree-2" "holds" "none",
};

pub const SECTIONS: &[Section] = &[
    ("systems", systems),
    ("protocols", protocols),
    ("families", families),
    ("rules", rules),
    ("values", values),
    ("nets", nets),
    ("memory", memory),
];

fn verify(bench: &Bench, runs: usize, flags: &str) -> (Measure, Value) {
    let measure = bench.cold(runs, format!("verify a.spad --format json {flags}").trim_end());
    let result = serde_json::from_str::<Value>(&measure.output).unwrap()["results"][0].take();
    (measure, result)
}

fn summary(result: &Value) -> String {
    let text = |key: &str| result[key].as_str().unwrap_or("no engine");
    format!("{} by {}: {}", text("verdict"), text("method"), text("reason"))
}

/// The examples, against the prefix abstraction alone at the last depth that it comes to.
fn systems(bench: &Bench) {
    for (name, source, verdict, paper) in EXAMPLES {
        bench.write("a.spad", source);
        let (all, result) = verify(bench, 11, "");
        assert_eq!(result["verdict"], verdict);
        println!("  {name} (in the paper: {paper})\n    {all}: {}", summary(&result));
        let deeper =
            |depth| (depth, verify(bench, 1, &format!("--depth {depth} --timeout {PATIENCE}")));
        let is_last = |(depth, (_, result)): &(u64, (_, Value))| {
            result["safe_handshakes"] != *depth || *depth == 100
        };
        let (depth, (alone, result)) = (1..).map(deeper).find(is_last).unwrap();
        let ratio = alone.seconds / all.seconds;
        println!("    --depth {depth}: {alone}, {ratio:.1} times as long: {}", summary(&result));
    }
}

/// Systems that grow to ten times the rules, against the smallest of each.
fn families(bench: &Bench) {
    type Family = (&'static str, fn(usize, bool) -> String, [usize; 3]);
    let all: [Family; 3] = [
        ("devices", families::devices, [1, 3, 10]),
        ("kinds of request", families::requests, [1, 10, 33]),
        ("nodes", families::tree, [7, 22, 70]),
    ];
    for (unit, source, sizes) in all {
        for (is_right, verdict) in [(true, "holds"), (false, "violated")] {
            let mut first = None;
            for size in sizes {
                bench.write("a.spad", &source(size, is_right));
                let checked = bench.cold(1, "check a.spad").output;
                let rules: f64 = checked.split(' ').find_map(|word| word.parse().ok()).unwrap();
                let (all, result) = verify(bench, 1, &format!("--timeout {PATIENCE}"));
                assert!(result["verdict"] == verdict || result["verdict"] == "unknown");
                let (first_rules, first_seconds) = *first.get_or_insert((rules, all.seconds));
                let (more, longer) = (rules / first_rules, all.seconds / first_seconds);
                println!(
                    "  {size:3} {unit}, {verdict}, {rules} rules: {all}; rules x{more:.1}, time x{longer:.1}; {}",
                    summary(&result)
                );
            }
        }
    }
}

/// The examples that have variables and broadcasts.
fn protocols(bench: &Bench) {
    for name in ["mesi", "moesi", "barrier"]
        .iter()
        .flat_map(|name| [1, 2].map(|version| format!("{name}-{version}")))
    {
        let path = format!("{}/examples/systems/{name}.spad", env!("CARGO_MANIFEST_DIR"));
        bench.write("a.spad", &std::fs::read_to_string(path).unwrap());
        let (all, result) = verify(bench, 11, "");
        println!("  {name}: {all}: {}", summary(&result));
    }
}

/// Straight-line code, with one bad set that holds and one whose witness is twice as long as the code.
fn rules(bench: &Bench) {
    for (has_variables, locks) in [(false, "processes"), (true, "variables")] {
        for rules in [500, 5000, 50_000] {
            bench.write("a.spad", &families::straight_code(rules, has_variables));
            let both = bench.cold(3, "verify a.spad --format short");
            assert!(
                both.output.contains("holds: shared") && both.output.contains("violated: apart")
            );
            println!("  {rules} rules, with {locks} as locks: {both}");
        }
    }
}

fn values(bench: &Bench) {
    for (is_variable, kind) in [(false, "process"), (true, "variable")] {
        for values in [100, 1000] {
            bench.write("a.spad", &families::register(values, is_variable));
            let (all, result) = verify(bench, 3, "");
            println!("  a {kind} of {values} values: {all}: {}", summary(&result));
        }
    }
}

/// Coverability in Petri nets, beside Z3's Spacer on the same net.
fn nets(bench: &Bench) {
    let all = [
        ("kanban of 2 cells, 2 cards", nets::kanban(2, Some(2), 1), "violated"),
        ("kanban, any number of cards", nets::kanban(4, None, 6), "violated"),
        ("kanban, 6 cards", nets::kanban(4, Some(6), 6), "violated"),
        ("kanban, 5 cards", nets::kanban(4, Some(5), 6), "holds"),
        ("kanban of 25 cells, 6 cards", nets::kanban(25, Some(6), 6), "violated"),
        ("kanban of 25 cells, 5 cards", nets::kanban(25, Some(5), 6), "holds"),
        ("readers and writers, 5 permits", nets::readers_and_writers(5, 3), "holds"),
        ("readers and writers, 50 permits", nets::readers_and_writers(50, 47), "holds"),
    ];
    for (name, net, verdict) in all {
        bench.write("a.spad", &net.as_rules());
        bench.write("a.smt2", &net.as_horn_clauses());
        let ((basl, result), peer) = (verify(bench, 11, ""), bench.median(1, "z3", "-T:10 a.smt2"));
        let (answer, ratio) = (peer.output.trim(), peer.seconds / basl.seconds);
        assert_eq!(result["verdict"], verdict);
        assert_ne!(answer, if verdict == "holds" { "unsat" } else { "sat" });
        println!("  {name}, {} places: {basl}: {}", net.places().len(), summary(&result));
        println!("    Spacer: {answer}, {peer}, {ratio:.0} times as long");
    }
}

/// What a process takes that stops at `--memory`, against that limit.
fn memory(bench: &Bench) {
    let (_, bluetooth, ..) = EXAMPLES[2];
    bench.write("a.spad", bluetooth);
    for flags in ["--method search", "--method prefix"] {
        for limit in [50, 500] {
            let (used, result) =
                verify(bench, 1, &format!("{flags} --memory {limit} --timeout {PATIENCE}"));
            let (share, summary) = (used.megabytes / f64::from(limit), summary(&result));
            println!("  {flags} --memory {limit}: {used}, {share:.2} of the limit: {summary}");
        }
    }
}
