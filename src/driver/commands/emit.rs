//! Generates text for several files, and writes it or compares it with what is there.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::abstraction::{self, Scope};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{self, named};
use crate::codegen::{self, java};
use crate::driver::{Compiler, Unit, check_replaceable};
use crate::spad::{Method, engine};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Language<'a> {
    Rust,
    Java { package: Option<&'a str> },
    Smtlib,
}

pub(crate) fn is_java_package(name: &str) -> bool {
    java::names::is_package(name)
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

    /// `path` is where the text goes, if not to standard output.
    pub fn emit(
        &mut self,
        units: &[Unit],
        language: Language,
        path: Option<&Path>,
    ) -> Option<String> {
        match language {
            Language::Rust => self.rust(units).map(|(text, _)| text),
            Language::Smtlib => self.smtlib(units),
            Language::Java { package } => {
                let stem = path.and_then(|path| path.file_stem()?.to_str());
                Some(java::file(&self.origin(units), package, &self.classes(units)?, stem))
            }
        }
    }

    fn classes(&mut self, units: &[Unit]) -> Option<Vec<java::Class>> {
        let only_rust = |unit: &Unit| match (&unit.system, unit.typestates()) {
            (Some(_), _) => Some((unit.file, "a rewrite system")),
            (None, all) => all.first().map(|_| (unit.file, "a typestate")),
        };
        if let Some((file, what)) = units.iter().find_map(only_rust) {
            let error =
                Diagnostic::new(Code::CannotGenerate, format!("{what} compiles only to Rust"));
            let error = error.about(self.sources.get(file).path());
            return self
                .report(Err(error.help("leave out `--emit java`, or build its `.basl` files")));
        }
        let proved = self.proved(units)?;
        self.report(java::classes(&proved))
    }

    /// Obligations are stated whether or not they were proved, so that another solver can try.
    fn smtlib(&mut self, units: &[Unit]) -> Option<String> {
        let mut script = Some(codegen::smtlib::preamble(&self.origin(units)));
        for written in units.iter().flat_map(|unit| &unit.abstractions) {
            let findings = self.findings(written, Scope::Tables)?;
            abstraction::judge(written, &findings, &self.sources, &mut self.diagnostics);
            script =
                script.zip(abstraction::conjecture(written, &findings)).map(|(script, table)| {
                    script + &codegen::smtlib::obligations(written, &findings.cardinalities, &table)
                });
        }
        for unit in units {
            self.prove_domains(unit.file, &unit.domains, self.selection());
            script =
                script.map(|script| script + &codegen::smtlib::domain_obligations(&unit.domains));
        }
        for unit in units.iter().filter(|unit| unit.system.is_some()) {
            let (model, timeout) = (self.ground(unit)?, self.deadline.remaining());
            let defaults = engine::Options::default();
            let timeout = timeout.map_or(defaults.timeout, |left| left.min(defaults.timeout));
            let options = engine::Options {
                timeout,
                method: Some(Method::Counting),
                wants_script: true,
                ..defaults
            };
            let questions =
                (0..model.places.len()).map(|bad| engine::Question { system: &model.system, bad });
            let outcomes = engine::verify(&Vec::from_iter(questions), &options);
            script = script.map(|script| script + &codegen::smtlib::invariants(outcomes.iter()));
        }
        script
    }

    /// Writes nothing unless there is text for every file.
    pub fn emit_to(&mut self, units: &[Unit], language: Language, to: &Destination) -> Option<()> {
        let is_folder =
            to.path.is_dir() || to.path.to_string_lossy().ends_with(std::path::is_separator);
        let outputs = match language {
            _ if !is_folder => {
                vec![(to.path.to_owned(), self.emit(units, language, Some(to.path))?)]
            }
            Language::Rust => self.one_for_each_source(units, language, to.path, "rs")?,
            Language::Smtlib => self.one_for_each_source(units, language, to.path, "smt2")?,
            Language::Java { package } => {
                let (classes, origin) = (self.classes(units)?, self.origin(units));
                let output = |one: &[java::Class]| {
                    let name = &*one[0].name;
                    (
                        to.path.join(format!("{name}.java")),
                        java::file(&origin, package, one, Some(name)),
                    )
                };
                classes.chunks(1).map(output).collect()
            }
        };
        if let Some((path, _)) = outputs.iter().find(|(path, _)| self.shelf.holds(path)) {
            let message = format!("the output {} is also an input", named(path));
            return self
                .report(Err(Diagnostic::new(Code::Usage, message).help("give `-o` another path")));
        }
        if is_folder && !to.only_check {
            self.report(outputs.iter().try_for_each(|(path, _)| check_replaceable(path)))?;
        }
        for (path, text) in &outputs {
            let deliver = if to.only_check { compare } else { files::write };
            self.report(deliver(path, text.as_bytes()));
        }
        Some(())
    }

    fn one_for_each_source(
        &mut self,
        units: &[Unit],
        language: Language,
        folder: &Path,
        extension: &str,
    ) -> Option<Vec<(PathBuf, String)>> {
        let (mut planned, mut outputs) = (HashMap::new(), Vec::new());
        for one in units.chunks(1) {
            let source = self.sources.get(one[0].file).path().to_owned();
            let output = files::output_for(&source, folder, extension);
            if let Some(other) = planned.insert(output.clone(), source.clone()) {
                return self.report(Err(files::shared_output(&other, &source, &output)));
            }
            outputs.push(self.emit(one, language, None).map(|text| (output, text)));
        }
        outputs.into_iter().collect()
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
