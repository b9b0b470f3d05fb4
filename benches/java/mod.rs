//! The Java checker's speed from class files, each figure beside a baseline from the same run.

mod jdk;
mod suites;

use crate::examples::{Checked, compile, verify};
use crate::measure::{BASL, Bench, Section};

const REDUCTIONS: [&str; 7] =
    ["quick", "transactions", "protected", "local", "dead", "canonical", "symmetry"];
/// How long a baseline may take, in seconds.
const PATIENCE: u32 = 20;

pub const SECTIONS: &[Section] = &[
    ("programs", programs),
    ("cores", cores),
    ("reductions", reductions),
    ("races", races),
    ("start", start),
    ("hello", jdk::hello),
    ("heap", jdk::heap),
    ("shortcuts", jdk::shortcuts),
    ("libraries", jdk::libraries),
    ("suite", suites::suite),
    ("pool", suites::pool),
    ("sampling", suites::sampling),
];

fn summary(checked: &Checked) -> String {
    let (Checked { measure, result }, number) = (checked, |key| checked.number(key));
    format!(
        "{}, {measure}, {} states, {:.2} million transitions a second, {:.0} bytes a state",
        result["verdict"].as_str().unwrap(),
        number("states"),
        number("transitions") / number("seconds") / 1e6,
        number("bytes") / number("states"),
    )
}

fn compare(name: &str, checked: &Checked, baseline: &Checked) {
    let ratio = baseline.measure.seconds / checked.measure.seconds;
    println!("    {name}: {}: {ratio:.1} times as long", summary(baseline));
}

/// Beside the same search on one core with every reduction off.
fn programs(bench: &Bench) {
    compile(bench);
    for job in ["Dinner -- 6", "Dinner -- 10", "Pipeline --check deadlock", "Crowd"] {
        let reduced = verify(bench, 5, "", job);
        println!("  {job}: {}", summary(&reduced));
        let plain =
            format!("--timeout {PATIENCE} --no-slice --jobs 1 --without {}", REDUCTIONS.join(","));
        compare("plain", &reduced, &verify(bench, 1, &plain, job));
    }
}

/// Large searches, beside the same on one core.
fn cores(bench: &Bench) {
    compile(bench);
    for job in ["Dinner -- 20", "Pipeline --check deadlock -- 16"] {
        let parallel = verify(bench, 3, "--no-slice", job);
        println!("  {job}: {}", summary(&parallel));
        compare("one core", &parallel, &verify(bench, 3, "--no-slice --jobs 1", job));
    }
}

fn reductions(bench: &Bench) {
    compile(bench);
    let job = "Pipeline --check deadlock -- 4";
    let reduced = verify(bench, 3, "--no-slice", job);
    println!("  {job}: {}", summary(&reduced));
    for name in REDUCTIONS {
        let flags = format!("--timeout {PATIENCE} --no-slice --without {name}");
        compare(&format!("without {name}"), &reduced, &verify(bench, 1, &flags, job));
    }
}

/// Programs without races, beside the same with only the other default properties.
fn races(bench: &Bench) {
    compile(bench);
    for job in ["Bank", "Dinner -- 10", "Dinner -- 16", "Pipeline", "Stages"] {
        let others = "--check assertion --check exception --check deadlock";
        let without = verify(bench, 3, others, job);
        println!("  {job}: {}", summary(&without));
        compare("with `race`", &without, &verify(bench, 3, "--timeout 60", job));
    }
}

/// A small program from its source, beside compiling it.
fn start(bench: &Bench) {
    compile(bench);
    println!("  javac: {}", bench.median(3, "javac", "-g -d classes Bank.java"));
    println!("  first run: {}", bench.cold(3, "verify Bank.java"));
    println!("  again: {}", bench.median(5, BASL, "verify Bank.java"));
}
