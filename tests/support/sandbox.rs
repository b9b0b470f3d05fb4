//! Runs the `basl` command, and other programs, in a folder of their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The text of one of the project's files.
/// For `.mvn/maven.config`. Debian has another release of Surefire than Maven's own repository.
pub const OFFLINE_MAVEN: &str =
    "-o -Dmaven.repo.local=/usr/share/maven-repo -Dsurefire.version=2.22.3";

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The files below one of the project's folders that have an extension, from the project's root.
pub fn project_files(folder: &str, extension: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(Result::unwrap) {
        let path = format!("{folder}/{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            found.extend(project_files(&path, extension));
        } else if entry.path().extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, content);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, words: &str) -> Command {
        let mut command = Command::new(&program);
        if program.as_ref() == "javac" {
            // It runs too briefly for the optimising compiler to pay.
            command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
        }
        command.args(words.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("BASL_CACHE_DIR", self.path("cache"));
        // Spin's searches here are far shorter than optimising them would be.
        command.env("CFLAGS", "-O0");
        command
    }

    pub fn basl_command(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_basl"), words)
    }

    pub fn basl(&self, words: &str) -> Run {
        Run::of(&mut self.basl_command(words))
    }

    /// The command's report, after checking that its verdict and its exit code agree.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        let (command, rest) = words.split_once(' ').unwrap_or((words, ""));
        let run = self.basl(&format!("{command} --format json {rest}"));
        let report: Value = serde_json::from_str(&run.stdout).expect(&run.stdout);
        let verdict = ["holds", "violated", "error", "unknown"][run.code as usize];
        assert_eq!(report["verdict"], verdict);
        report
    }

    /// Runs a program that must succeed, and returns what it prints.
    #[track_caller]
    pub fn run(&self, program: impl AsRef<std::ffi::OsStr>, words: &str) -> String {
        Run::of(&mut self.command(program, words)).expect(0).stdout
    }
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| {
            panic!("cannot run {:?}, which `./x test` installs: {error}", command.get_program())
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        let code = output.status.code().unwrap_or_else(|| panic!("{command:?} died: {stderr}"));
        Self { code, stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.shown());
        self
    }

    /// What a terminal shows at the end: the diagnostics, then the product. It has erased the progress.
    pub fn shown(&self) -> String {
        let lines = self.stderr.split_inclusive('\n');
        lines.filter(|line| !line.starts_with("searching: ")).collect::<String>() + &self.stdout
    }
}

/// The codes of a JSON report's diagnostics.
pub fn codes(report: &Value) -> Vec<&str> {
    let diagnostics = report["diagnostics"].as_array().unwrap();
    diagnostics.iter().map(|found| found["code"].as_str().unwrap()).collect()
}

/// Compares what a command says of each file in a folder of `tests/` with the `.snap` beside it.
pub fn check_snapshots(
    folder: &str,
    extension: &str,
    command: &str,
    is_expected: impl Fn(i32) -> bool,
) {
    let files = project_files(&format!("tests/{folder}"), extension);
    assert!(!files.is_empty());
    for path in files {
        let name = Path::new(&path).file_stem().unwrap().to_str().unwrap();
        let sandbox = Sandbox::with(&format!("{name}.{extension}"), project_file(&path));
        let run = sandbox.basl(&format!("{command} {name}.{extension}"));
        assert!(is_expected(run.code), "{path}: {}", run.shown());
        let folder = Path::new(ROOT).join("tests").join(folder);
        insta::with_settings!(
            { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, format!("exit {}\n{}", run.code, run.shown())) }
        );
    }
}
