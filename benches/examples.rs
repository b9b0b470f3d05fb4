//! The example programs, and checking them from class files.

use serde_json::Value;

use crate::measure::{BASL, Bench, Measure};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/java");

pub struct Checked {
    pub measure: Measure,
    /// That of the first property, with the verdict of the whole run.
    pub result: Value,
}

impl Checked {
    pub fn number(&self, key: &str) -> f64 {
        self.result[key].as_f64().unwrap()
    }

    /// The verdict, the states, the time and the memory.
    pub fn brief(&self) -> String {
        format!("{}, {} states, {}", self.result["verdict"], self.number("states"), self.measure)
    }
}

pub fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

/// Copies the examples, and compiles them to `classes`.
pub fn compile(bench: &Bench) -> Measure {
    bench.write("Verify.java", &source("../../models/src/basl/Verify.java"));
    let mut sources = " Verify.java".to_owned();
    for entry in std::fs::read_dir(FOLDER).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_file() {
            bench.write(name, &source(name));
            sources.extend(name.ends_with(".java").then(|| format!(" {name}")));
        }
    }
    bench.median(1, "javac", &format!("-g -d classes{sources}"))
}

/// `job` is a class with any flags and arguments.
pub fn verify(bench: &Bench, runs: usize, flags: &str, job: &str) -> Checked {
    let words = format!("verify classes --format json --stats {flags} --main {job}");
    let measure = bench.median(runs, BASL, &words.split_whitespace().collect::<Vec<_>>().join(" "));
    let report: Value = serde_json::from_str(&measure.output).unwrap();
    let mut result = report["results"][0].clone();
    result["verdict"] = report["verdict"].clone();
    Checked { measure, result }
}
