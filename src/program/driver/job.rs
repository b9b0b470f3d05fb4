//! What the driver is asked to do, and which files it takes.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::{StoredRun, Subject};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::named;
use crate::program::checker::{Options, Statistics};
use crate::program::typestate::Policy;
use crate::program::{java, spin};
use crate::syntax::Dialect;

/// A Java program with its properties, or a BIR model.
pub(crate) struct Input {
    /// These may have `.prop` files among them.
    pub paths: Vec<PathBuf>,
    pub property_files: Vec<PathBuf>,
    pub request: java::Request,
    /// Whether the user has set anything that a BIR model has built in.
    pub has_java_flags: bool,
    /// Whether tests are meant even if there is a `main`.
    pub wants_tests: bool,
}

#[derive(Clone)]
pub(crate) struct Job {
    /// The names of the properties, or none for those that are checked by default.
    pub wanted: Vec<String>,
    /// Whether `termination` is among those.
    pub adds_termination: bool,
    pub engine: Engine,
    pub reductions: Reductions,
    pub policy: Policy,
    /// Each search fills in its own properties.
    pub options: Options,
    /// These are tried before anything is searched.
    pub stored: Vec<StoredRun>,
    /// Whether to gather what a report page shows.
    pub wants_page: bool,
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) enum Engine {
    /// The built-in search, and beside it the engines for unbounded programs.
    Auto,
    Builtin,
    Spin(spin::Modes),
    Symbolic,
    Rewrite,
}

impl Engine {
    /// Of the one that answers, as `--engine` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto | Self::Builtin => "builtin",
            Self::Spin(_) => "spin",
            Self::Symbolic => "symbolic",
            Self::Rewrite => "rewrite",
        }
    }

    pub(super) fn is_builtin(self) -> bool {
        matches!(self, Self::Auto | Self::Builtin)
    }
}

/// Which reductions of the model are wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reductions {
    pub slices: bool,
    pub abstracts: bool,
}

impl Reductions {
    /// A BIR file is searched as it is.
    pub(super) fn on(self, subject: &Subject) -> Self {
        if subject.is_extracted { self } else { Self { slices: false, abstracts: false } }
    }
}

/// Shows how the searches are getting on, and may stop them.
pub(crate) trait Watcher: Sync {
    fn show(&self, statistics: &Statistics);
    fn show_tests(&self, decided: usize, all: usize);
    fn is_interrupted(&self) -> &AtomicBool;
}

pub(crate) fn is_program(path: &Path) -> bool {
    is_model(path) || java::is_input(path)
}

pub(super) fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bir"))
        && !path.is_dir()
}

pub(super) fn is_specification(path: &Path) -> bool {
    Dialect::of(path) == Dialect::Properties && !path.is_dir()
}

/// Refuses an output that could replace what the user wrote.
pub(crate) fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    let is_input = output.canonicalize().is_ok_and(|output| {
        inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == output))
    });
    if is_input || is_specification(output) || java::is_input(output) {
        let message = format!("the output {} could replace an input", named(output));
        return Err(Diagnostic::new(Code::Usage, message).help("give another path"));
    }
    Ok(())
}
