//! Times whole processes, from start to exit.

use std::process::Command;
use std::time::Instant;
use std::{fmt, fs};

use serde_json::Value;

pub const BASL: &str = env!("CARGO_BIN_EXE_basl");

pub struct Bench(pub tempfile::TempDir);

pub struct Measure {
    pub seconds: f64,
    /// The peak resident size.
    pub megabytes: f64,
    pub output: String,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.3} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

impl Bench {
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn once(&self, program: &str, words: &str) -> Measure {
        let mut command = Command::new("time");
        command.args(["-f", "%M", program]).args(words.split(' '));
        command.current_dir(self.0.path()).env("BASL_CACHE_DIR", "cache");
        let start = Instant::now();
        let output = command.output().expect("GNU time is needed, which `./x bench` installs");
        let seconds = start.elapsed().as_secs_f64();
        let report = String::from_utf8_lossy(&output.stderr);
        // A verdict of `violated` or `unknown` is a result too.
        assert!(matches!(output.status.code(), Some(0 | 1 | 3)), "{program} {words}: {report}");
        let kibibytes: f64 = report.lines().last().unwrap().parse().unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        Measure { seconds, megabytes: kibibytes * 1024.0 / 1e6, output }
    }

    pub fn median(&self, runs: usize, program: &str, words: &str) -> Measure {
        median((0..runs).map(|_| self.once(program, words)).collect())
    }

    /// Runs basl, and reads its report.
    pub fn json(&self, runs: usize, words: &str) -> (Measure, Value) {
        let measure = self.median(runs, BASL, &format!("{words} --format json"));
        let report = serde_json::from_str(&measure.output).unwrap();
        (measure, report)
    }

    /// Runs basl, each time with an empty cache.
    pub fn cold(&self, runs: usize, words: &str) -> Measure {
        let run = |_| {
            let _ = fs::remove_dir_all(self.0.path().join("cache"));
            self.once(BASL, words)
        };
        median((0..runs).map(run).collect())
    }

    /// The cells of a file's first abstraction, by operation.
    pub fn operations(&self, file: &str) -> Value {
        let (_, mut report) = self.json(1, &format!("table {file}"));
        report["abstractions"][0]["operations"].take()
    }
}

pub type Section = (&'static str, fn(&Bench));

fn median(mut runs: Vec<Measure>) -> Measure {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}
