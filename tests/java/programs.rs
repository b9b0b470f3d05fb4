//! Compiles many programs at once, and reads verdicts.

use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, project_file, project_files};

pub const EVERYTHING: &str =
    "--all --check assertion --check exception --check deadlock --check race";
pub const BUT_RACES: &str = "--all --check assertion --check exception --check deadlock";
pub const REDUCTIONS: [&str; 7] =
    ["quick", "transactions", "protected", "local", "dead", "canonical", "symmetry"];

/// Each class in a folder of `tests/java`, with its source.
pub fn programs(folder: &str) -> Vec<(String, String)> {
    let program = |path: String| {
        (Path::new(&path).file_stem().unwrap().to_str().unwrap().to_owned(), project_file(&path))
    };
    project_files(&format!("tests/java/{folder}"), "java").into_iter().map(program).collect()
}

/// A sandbox with these classes' sources, and their class files in `out`.
pub fn compiled(programs: &[(String, String)]) -> Sandbox {
    compiled_with(programs, ".")
}

pub fn compiled_with(programs: &[(String, String)], class_path: &str) -> Sandbox {
    let sandbox = Sandbox::with("basl/Verify.java", project_file("models/src/basl/Verify.java"));
    programs.iter().for_each(|(name, source)| sandbox.write(&format!("{name}.java"), source));
    let files: Vec<_> = programs.iter().map(|(name, _)| format!("{}.java", name)).collect();
    sandbox.run(
        "javac",
        &format!(
            "-g --release 17 -nowarn -encoding UTF-8 -cp {class_path} -d out {}",
            files.join(" ")
        ),
    );
    sandbox
}

/// The words that verify one of the programs that [`compiled`] gives.
pub fn verify(name: &str, flags: &str) -> String {
    format!("verify out/{name}.class --jobs 1 {flags}")
}

/// A sandbox with `A.java`, a class with these members.
pub fn class(members: &str) -> Sandbox {
    Sandbox::with("A.java", format!("import java.util.*;\nclass A {{\n{members}\n}}\n"))
}

/// The same, with these statements as `main`, from line 4 on.
pub fn main(statements: &str) -> Sandbox {
    class(&format!("public static void main(String[] args) throws Exception {{\n{statements}\n}}"))
}

/// The names of the properties that are violated. Each of the others must hold.
#[track_caller]
pub fn violated(report: &Value) -> String {
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
    assert!(
        results.iter().all(|result| result["verdict"] != "unknown"),
        "{}",
        report["diagnostics"]
    );
    let violated = results.iter().filter(|result| result["verdict"] == "violated");
    violated.map(|result| result["property"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The first line of each program in a folder has its verdict, and words that go with that.
pub fn check_verdicts(folder: &str) {
    let all = programs(folder);
    let sandbox = compiled(&all);
    for (name, source) in &all {
        let line = source.lines().next().unwrap().strip_prefix("// ").unwrap();
        let (line, flags) = line.split_once("; with ").unwrap_or((line, ""));
        let (verdict, words) = line.split_once(':').unwrap();
        for switches in ["", "--no-slice --without quick,protected,symmetry"] {
            let report = sandbox.json(&verify(name, &format!("{switches} {flags}")));
            assert_eq!(report["verdict"], verdict, "{name} {switches}");
            let said = format!("{} {}", report["diagnostics"], report["results"]);
            assert!(said.contains(words.trim()), "{name}: {report}");
            if words.trim().is_empty() {
                assert_eq!(report["results"][0]["assumptions"], serde_json::json!([]), "{name}");
            }
        }
    }
}
