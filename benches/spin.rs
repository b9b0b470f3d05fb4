//! The built-in checker beside Spin, on the Promela that basl writes.

use crate::examples::{Checked, compile, verify};
use crate::measure::{Bench, Section};

pub const SECTIONS: &[Section] = &[("small", small), ("large", large)];

fn both(bench: &Bench, runs: usize, job: &str) -> [Checked; 2] {
    let [builtin, spins] = [(runs, "--jobs 1"), (1, "--engine spin --memory 10000")]
        .map(|(runs, flags)| verify(bench, runs, &format!("--no-slice {flags}"), job));
    assert_eq!(builtin.result["verdict"], spins.result["verdict"], "the engines disagree on {job}");
    println!("  {job}: {}", builtin.result["verdict"]);
    println!("    built in: {}, {} states", builtin.measure, builtin.number("states"));
    [builtin, spins]
}

/// From class files to the verdict, which for Spin includes compiling its verifier.
fn small(bench: &Bench) {
    compile(bench);
    for job in [
        "Bank --check deadlock",
        "Dinner -- 4",
        "Filter -- 2",
        "Filter --prop filter.prop --check no_starvation -- 2",
        "Tickets -- 2",
        "Pipeline --check deadlock -- 1",
    ] {
        let [builtin, spins] = both(bench, 5, job);
        let (states, ratio) =
            (spins.number("states"), spins.measure.seconds / builtin.measure.seconds);
        println!("    Spin: {}, {states} states: {ratio:.0} times as long", spins.measure);
    }
}

/// The whole of basl on one core, beside what the compiled verifier reports of its last run alone.
fn large(bench: &Bench) {
    compile(bench);
    for job in ["Dinner -- 7", "Tickets -- 3", "Pipeline --check deadlock -- 5"] {
        let [builtin, spins] = both(bench, 3, job);
        let (seconds, megabytes) = (spins.number("seconds"), spins.number("bytes") / 1e6);
        println!(
            "    pan: {seconds:.2} s, {megabytes:.0} MB, {} states: {:.1} times as long, in {:.1} times the memory",
            spins.number("states"),
            seconds / builtin.measure.seconds,
            megabytes / builtin.measure.megabytes
        );
    }
}
