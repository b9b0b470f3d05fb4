//! The file of `--save-trace` and `--replay`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};
use crate::program::checker::{Counterexample, Stretch, Witness};
use crate::program::driver::{Decided, Decision, StoredRun};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    basl_trace: u32,
}

#[derive(Serialize, Deserialize)]
struct File {
    basl_trace: u32,
    runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    property: String,
    /// Only for a person who reads the file.
    #[serde(default)]
    message: String,
    stretches: Vec<Part>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    r#loop: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    thread: usize,
    steps: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<i64>,
}

/// None, if nothing is violated.
pub(super) fn text(decided: &[Decided]) -> Option<String> {
    let run = |(decision, found): (&Decision, &Counterexample)| {
        let part = |Stretch { thread, steps, choices }| Part { thread, steps, choices };
        let Witness { stretches, cycle } = found.witness.clone();
        let [stretches, r#loop] = [stretches, cycle].map(|all| all.into_iter().map(part).collect());
        let (property, message) = (decision.property.clone(), found.message.clone());
        Run { property, message, stretches, r#loop }
    };
    let decisions = decided.iter().flat_map(|search| &search.decisions);
    let all = decisions
        .flat_map(|decision| decision.counterexamples.iter().map(move |found| (decision, found)));
    let file = File { basl_trace: VERSION, runs: all.map(run).collect() };
    let text = serde_json::to_string_pretty(&file).ok()?;
    (!file.runs.is_empty()).then(|| text + "\n")
}

pub(super) fn read(path: &Path) -> Result<Vec<StoredRun>, Diagnostic> {
    let source = files::read_source(path)?;
    let refusal = |code, problem: String| {
        let error = Diagnostic::new(code, format!("{} {problem}", named(path)));
        error.about(path).help("save it again with `--save-trace`")
    };
    let damaged = |error| refusal(Code::Damaged, format!("is no saved trace: {error}"));
    let Header { basl_trace } = serde_json::from_str(source.text()).map_err(damaged)?;
    if basl_trace != VERSION {
        let problem = format!("is a trace of version {basl_trace}, which is not known");
        return Err(refusal(Code::UnknownVersion, problem));
    }
    let file: File = serde_json::from_str(source.text()).map_err(damaged)?;
    let stretch = |Part { thread, steps, choices }| Stretch { thread, steps, choices };
    let run = |run: Run| {
        let [stretches, cycle] =
            [run.stretches, run.r#loop].map(|all| all.into_iter().map(stretch).collect());
        StoredRun { property: run.property, witness: Witness { stretches, cycle } }
    };
    Ok(file.runs.into_iter().map(run).collect())
}
