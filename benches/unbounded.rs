//! The engines for inputs of any size and any number of threads.

use std::fs;
use std::path::Path;

use crate::examples::{compile, verify};
use crate::measure::{Bench, Section};

pub const SECTIONS: &[Section] =
    &[("inputs", inputs), ("threads", threads), ("bluetooth", bluetooth), ("beside", beside)];

/// How long each program may take, in seconds.
const PATIENCE: u32 = 30;

/// Decides the programs of a folder of the tests, whose first comments have their verdicts.
fn decide_all(bench: &Bench, folder: &str, flags: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = Vec::from_iter(
        root.join("tests/java").join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    let files = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(" ");
    bench.median(
        1,
        "javac",
        &format!("-g -d classes {} {files}", root.join("models/src/basl/Verify.java").display()),
    );
    let mut times = Vec::new();
    for path in &paths {
        let name = path.file_stem().unwrap().display();
        let expected = if fs::read_to_string(path).unwrap().contains("/** Holds:") {
            "holds"
        } else {
            "violated"
        };
        let (measure, report) =
            bench.json(1, &format!("verify classes --main {name} --timeout {PATIENCE} {flags}"));
        assert!(
            report["verdict"] == expected || report["verdict"] == "unknown",
            "{name} is decided wrongly"
        );
        let engines = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|result| result["verdict"] == expected);
        let engine = engines.filter_map(|result| result["engine"].as_str()).max().unwrap_or("none");
        println!("  {name}: {}, by {engine}, {measure}", report["verdict"].as_str().unwrap());
        times.extend((report["verdict"] == expected).then_some(measure.seconds));
    }
    times.sort_by(f64::total_cmp);
    println!(
        "  {} of {} decided: median {:.2} s, slowest {:.2} s",
        times.len(),
        paths.len(),
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

fn inputs(bench: &Bench) {
    decide_all(bench, "inputs_of_any_size", "--jobs 2");
}

fn threads(bench: &Bench) {
    decide_all(bench, "any_number", "--check assertion");
}

fn bluetooth(bench: &Bench) {
    compile(bench);
    for driver in ["Bluetooth1", "Bluetooth2", "Bluetooth3"] {
        for flags in ["", "--engine rewrite"] {
            let checked = verify(bench, 3, flags, &format!("{driver} --check assertion"));
            println!(
                "  {driver} {flags}: {}, {}",
                checked.result["verdict"].as_str().unwrap(),
                checked.measure
            );
        }
    }
}

/// What the other engines cost a program that the explicit search decides.
fn beside(bench: &Bench) {
    compile(bench);
    for job in ["Dinner -- 10", "Dinner -- 20", "Pipeline --check deadlock -- 16"] {
        let [alone, together] = ["builtin", "auto"]
            .map(|engine| verify(bench, 3, &format!("--no-slice --engine {engine}"), job).measure);
        println!(
            "  {job}: {alone} alone, and {:.2} times as long beside them",
            together.seconds / alone.seconds
        );
    }
}
