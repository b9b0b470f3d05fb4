//! Asks a project's own Maven or Gradle for its modules. Nothing is built, and nothing is written
//! into the project.
//!
//! Each tool is given a small extension from `build-tools/`, which writes lines of a key, a tab and
//! a value. The key `module` begins each module.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::Fallible;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::named;
use crate::program::scratch::Scratch;

const MAVEN_EXTENSION: &[u8] = include_bytes!("../../../../build-tools/maven.jar");
const GRADLE_SCRIPT: &[u8] = include_bytes!("../../../../build-tools/describe.gradle");
const MOST_NOTES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Maven,
    Gradle,
}

/// All its paths are absolute.
#[derive(Default)]
pub(super) struct Module {
    pub folder: PathBuf,
    pub main: Vec<PathBuf>,
    pub test: Vec<PathBuf>,
    /// The folders in which a build has put a folder of sources for each generator.
    pub generated: Vec<PathBuf>,
    /// Where a build puts the classes of `main`.
    pub classes: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
    /// The folders of the modules whose main classes it needs, and whose test classes.
    pub uses: Vec<PathBuf>,
    pub uses_tests: Vec<PathBuf>,
    pub encoding: Option<String>,
    /// The system properties of its tests, each as `key=value`.
    pub properties: Vec<String>,
}

impl Tool {
    pub fn of(folder: &Path) -> Option<Self> {
        let gradle = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
        let has = |file: &str| folder.join(file).is_file();
        has("pom.xml")
            .then_some(Self::Maven)
            .or(gradle.into_iter().any(has).then_some(Self::Gradle))
    }

    /// The project's wrapper, if it has one, and else the installed program.
    fn program(self, root: &Path) -> PathBuf {
        let (wrapper, installed) = match (self, cfg!(windows)) {
            (Self::Maven, false) => ("mvnw", "mvn"),
            (Self::Maven, true) => ("mvnw.cmd", "mvn.cmd"),
            (Self::Gradle, false) => ("gradlew", "gradle"),
            (Self::Gradle, true) => ("gradlew.bat", "gradle.bat"),
        };
        Some(root.join(wrapper)).filter(|path| path.is_file()).unwrap_or(installed.into())
    }

    fn command(self, root: &Path, scratch: &Path) -> io::Result<Command> {
        let mut command = Command::new(self.program(root));
        let description = scratch.join("description");
        fs::write(&description, "")?;
        match self {
            Self::Maven => {
                let extension = scratch.join("basl.jar");
                fs::write(&extension, MAVEN_EXTENSION)?;
                command.arg(format!("-Dmaven.ext.class.path={}", extension.display()));
                command.arg(format!("-Dbasl.description={}", description.display()));
                // Maven needs a phase, and this one does nothing.
                command.args(["--batch-mode", "--quiet", "pre-clean"]);
            }
            Self::Gradle => {
                let script = scratch.join("describe.gradle");
                fs::write(&script, GRADLE_SCRIPT)?;
                command.arg("--init-script").arg(script);
                command.arg("--project-cache-dir").arg(scratch.join("cache"));
                command.arg(format!("-Pbasl.description={}", description.display()));
                command.args(["--no-daemon", "--quiet", "--max-workers=1", "baslDescribe"]);
            }
        }
        let log = fs::File::create(scratch.join("log"))?;
        command.current_dir(root).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        Ok(command)
    }

    /// `root` is absolute.
    pub fn describe(self, root: &Path, deadline: Deadline) -> Fallible<Vec<Module>> {
        let (program, place) = (named(&self.program(root)), named(root));
        let refusal = |cause: String| {
            let message =
                format!("{program} gave no class path for the project in {place}: {cause}");
            let help = "make the project's own build work here, or give its jars by `--classpath`";
            Diagnostic::new(Code::BuildTool, message).help(help)
        };
        let failed = |error: io::Error| refusal(error.to_string());
        let scratch = Scratch::new().map_err(failed)?;
        let mut command = self.command(root, scratch.path()).map_err(failed)?;
        let go_on = || if deadline.has_passed() { Err(()) } else { Ok(()) };
        let Ok(status) = scratch.run(&mut command, go_on).map_err(failed)? else {
            let message = format!("the time ran out while {program} was running");
            return Err(Diagnostic::new(Code::TimedOut, message).help("raise `--timeout`"));
        };
        let text = |name| fs::read(scratch.path().join(name)).map_err(failed);
        if status.success() {
            return Ok(parse(&String::from_utf8_lossy(&text("description")?)));
        }
        let log = text("log")?;
        let log = String::from_utf8_lossy(&log);
        let lines = log.lines().map(|line| line.trim_start_matches("[ERROR]").trim());
        let notes = lines.filter(|line| !line.is_empty()).take(MOST_NOTES);
        Err(notes.fold(refusal(format!("it failed ({status})")), Diagnostic::note))
    }
}

fn parse(description: &str) -> Vec<Module> {
    let mut modules = Vec::<Module>::new();
    for (key, value) in description.lines().filter_map(|line| line.split_once('\t')) {
        if key == "module" {
            modules.push(Module { folder: value.into(), ..Module::default() });
        }
        let Some(module) = modules.last_mut() else { continue };
        match key {
            "main" => module.main.push(value.into()),
            "test" => module.test.push(value.into()),
            "generated" => module.generated.push(value.into()),
            "classes" => module.classes.push(value.into()),
            "resources" => module.resources.push(value.into()),
            "library" => module.libraries.push(value.into()),
            "uses" => module.uses.push(value.into()),
            "uses-tests" => module.uses_tests.push(value.into()),
            "encoding" => module.encoding = Some(value.to_owned()),
            "define" => module.properties.push(value.to_owned()),
            _ => {}
        }
    }
    modules
}

/// From the current folder, if it lies below that, so that messages are short.
pub(super) fn relative(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}
