//! Generates text for several files, and writes it or compares it with what is there.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::{self, named};
use super::{Compiler, Unit};
use crate::abstraction::{self, Scope};
use crate::codegen;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Language {
    Rust,
    Smtlib,
}

impl Language {
    fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::Smtlib => "smt2",
        }
    }
}

pub(crate) struct Destination<'a> {
    /// A file for everything, or a folder for one file from each source.
    pub path: &'a Path,
    /// Whether to compare, and write nothing.
    pub only_check: bool,
}

impl Compiler {
    /// The files, if none has an error.
    pub fn load_all(&mut self, paths: &[PathBuf]) -> Option<Vec<Unit>> {
        let units: Vec<_> = paths.iter().map(|path| self.load(path)).collect();
        units.into_iter().collect()
    }

    pub fn emit(&mut self, units: &[Unit], language: Language) -> Option<String> {
        match language {
            Language::Rust => self.rust(units),
            Language::Smtlib => self.smtlib(units),
        }
    }

    /// Obligations are stated whether or not they were proved, so that another solver can try.
    fn smtlib(&mut self, units: &[Unit]) -> Option<String> {
        let mut script = Some(codegen::smtlib::preamble(&self.origin(units)));
        for written in units.iter().flat_map(|unit| &unit.abstractions) {
            let findings = self.findings(written, Scope::Tables)?;
            abstraction::judge(written, &findings, &self.sources, &mut self.diagnostics);
            script =
                script.zip(abstraction::conjecture(written, &findings)).map(|(script, table)| {
                    script + &codegen::smtlib::obligations(written, &findings.census, &table)
                });
        }
        script
    }

    /// Writes nothing unless there is text for every file.
    pub fn emit_to(&mut self, units: &[Unit], language: Language, to: &Destination) -> Option<()> {
        let plan = self.report(self.plan(units, language, to.path))?;
        let texts: Vec<_> = plan.iter().map(|(_, units)| self.emit(units, language)).collect();
        let texts: Vec<_> = texts.into_iter().collect::<Option<_>>()?;
        for ((path, _), text) in plan.iter().zip(&texts) {
            let deliver = if to.only_check { compare } else { files::write };
            self.report(deliver(path, text.as_bytes()));
        }
        Some(())
    }

    /// Each output's path, with the units that go into it.
    fn plan<'u>(
        &self,
        units: &'u [Unit],
        language: Language,
        path: &Path,
    ) -> Result<Vec<(PathBuf, &'u [Unit])>, Diagnostic> {
        let source = |unit: &Unit| self.sources.get(unit.file).path();
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let plan: Vec<_> = if is_folder {
            let output = |unit| files::output_for(source(unit), path, language.extension());
            units.chunks(1).map(|one| (output(&one[0]), one)).collect()
        } else {
            vec![(path.to_owned(), units)]
        };
        let inputs: Vec<_> = units.iter().filter_map(|u| source(u).canonicalize().ok()).collect();
        let mut planned = HashMap::new();
        for (output, units) in &plan {
            if output.canonicalize().is_ok_and(|output| inputs.contains(&output)) {
                let message = format!("the output {} is also an input", named(output));
                return Err(Diagnostic::new(Code::Usage, message).help("give `-o` another path"));
            }
            if let Some(other) = planned.insert(output, &units[0]) {
                return Err(files::shared_output(source(other), source(&units[0]), output));
            }
        }
        Ok(plan)
    }
}

/// Line endings may differ, since a checkout may have converted them.
fn compare(path: &Path, expected: &[u8]) -> Result<(), Diagnostic> {
    let problem = match files::read_up_to(path, 2 * expected.len() + 1) {
        Ok(found)
            if String::from_utf8_lossy(&found).replace("\r\n", "\n").as_bytes() == expected =>
        {
            return Ok(());
        }
        Ok(_) => "is out of date",
        Err(error) if error.kind() == ErrorKind::NotFound => "has not been generated",
        Err(error) => return Err(files::cannot_read(path, &error)),
    };
    Err(Diagnostic::new(Code::StaleOutput, format!("{} {problem}", named(path)))
        .about(path)
        .help("run the same command without `--check`"))
}
