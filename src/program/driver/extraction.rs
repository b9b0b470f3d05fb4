//! Makes the model that is checked, from a Java program with its properties or from a BIR file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::job::{is_model, is_specification};
use super::{Input, Job, Session};
use crate::base::diagnostic::{Code, Diagnostic, refuse_stray_bytes};
use crate::base::files::{self, named};
use crate::base::source::{FileId, Span};
use crate::driver::Compiler;
use crate::logic::concrete::Type;
use crate::program::bir::{self, Model};
use crate::program::checker::Reduction;
use crate::program::java::{self, Bound, Extracted, Goal, Program};
use crate::program::reduce::Binding;
use crate::program::typestate::Suspect;
use crate::property::{self, Specification};
use crate::syntax::claims;

/// What is checked.
pub(super) struct Subject {
    pub model: Model,
    /// The IR of the user's methods, if it was asked for.
    pub ir: String,
    /// Where each temporal property is written, by its name.
    pub declarations: HashMap<String, Span>,
    /// None under `--no-abstract`.
    pub bindings: Vec<Binding>,
    /// One for each binding.
    pub bind_lines: Vec<BindLine>,
    /// In a typestate's model, what each of its properties stands for, by its name.
    pub suspects: Vec<(String, Suspect)>,
    pub is_extracted: bool,
}

#[derive(Clone, Copy)]
pub(super) struct BindLine {
    pub variable: Span,
    pub abstraction: Span,
}

/// A Java program with its specification, from which more models can be extracted.
pub(super) struct Origin {
    pub program: Program,
    pub specification: Specification,
    property_files: Vec<FileId>,
    obeys_bindings: bool,
}

/// A BIR model has no origin.
pub(super) fn extract(
    input: Input,
    job: &Job,
    session: &mut Session,
) -> Option<(Subject, Option<Origin>)> {
    let compiler = &mut *session.compiler;
    let Input { paths, property_files, mut request, has_java_flags } = input;
    let (mut specifications, paths): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| is_specification(path));
    specifications.extend(property_files);
    let needs_java = has_java_flags || request.wants_ir || !specifications.is_empty();
    compiler.report(check_paths(&paths, needs_java))?;
    if is_model(&paths[0]) {
        let subject = read_model(&paths[0], compiler);
        return Some((compiler.report(subject)?, None));
    }
    let (specification, property_files) = read_specification(&specifications, compiler)?;
    request.uses_shortcuts = job.options.uses(Reduction::Models);
    let leads = job.stored.iter().map(|run| run.witness.clone()).collect();
    let program = Program::open(&paths, request, leads, &mut compiler.sources);
    let program = report_all(program, compiler)?;
    let obeys_bindings = job.reductions.abstracts;
    let mut origin = Origin { program, specification, property_files, obeys_bindings };
    Some((origin.subject(None, &[], session)?, Some(origin)))
}

/// Accepts one BIR model, or the parts of a Java program.
fn check_paths(paths: &[PathBuf], needs_java: bool) -> Result<(), Diagnostic> {
    let refuse = |message, help| Err(Diagnostic::new(Code::Usage, message).help(help));
    match paths {
        [] => return refuse("properties are given without a program", "name its sources too"),
        _ if needs_java && paths.iter().all(|path| is_model(path)) => {
            let help = "a model has its main class, arguments, wake-ups and properties built in, and has no IR";
            return refuse("a flag for Java programs is given with a BIR model", help);
        }
        [only] if is_model(only) => return Ok(()),
        _ => {}
    }
    let Some(stray) = paths.iter().find(|path| !java::is_input(path)) else { return Ok(()) };
    stray.metadata().map_err(|error| files::cannot_read(stray, &error))?;
    let message = format!("{} is no part of a Java program", named(stray));
    let help = "give `.java`, `.class` and `.jar` files and folders, or one `.bir` file";
    Err(Diagnostic::new(Code::Usage, message).about(stray).help(help))
}

fn read_model(path: &Path, compiler: &mut Compiler) -> Result<Subject, Diagnostic> {
    let file = compiler.read(path)?;
    let text = compiler.sources.get(file).text();
    refuse_stray_bytes(&compiler.sources, file, bir::token_ranges(text))?;
    let model = bir::parse(text, file)?;
    let (ir, declarations, bindings, bind_lines, suspects) = Default::default();
    Ok(Subject { model, ir, declarations, bindings, bind_lines, suspects, is_extracted: false })
}

/// Reads `.prop` files, with those that they import, as one.
fn read_specification(
    paths: &[PathBuf],
    compiler: &mut Compiler,
) -> Option<(Specification, Vec<FileId>)> {
    let mut files = Vec::new();
    for path in paths {
        if !is_specification(path) {
            let error = Diagnostic::new(Code::Usage, format!("{} is no `.prop` file", named(path)));
            let help =
                "give `--prop` a file of predicates and properties, whose name ends in `.prop`";
            return compiler.report(Err(error.about(path).help(help)));
        }
        let file = compiler.read(path);
        files.push(compiler.report(file)?);
    }
    let specification = if files.is_empty() {
        let standard = compiler.standard_trees(is_specification);
        let trees: Vec<_> = standard.iter().map(|tree| &**tree).collect();
        property::check(&trees, &compiler.sources, &mut compiler.diagnostics)
    } else {
        compiler.load_files(&files)?.specification?
    };
    Some((specification, files))
}

pub(super) fn report_all<T>(
    result: Result<T, Vec<Diagnostic>>,
    compiler: &mut Compiler,
) -> Option<T> {
    let report = |error| compiler.diagnostics.push(error);
    result.map_err(|errors| errors.into_iter().for_each(report)).ok()
}

impl Origin {
    /// The model with a typestate's monitor built in, or else with the temporal properties.
    /// `apart` names the procedures whose calls the typestate's analysis tells apart.
    pub fn subject(
        &mut self,
        protocol: Option<&java::Protocol>,
        apart: &[String],
        Session { compiler, abstractions }: &mut Session,
    ) -> Option<Subject> {
        let specification = &self.specification;
        let extracted = self.program.extract(Goal { specification, protocol, apart });
        for warning in self.program.take_warnings() {
            compiler.diagnostics.push(warning);
        }
        let Extracted { model, ir, bound, suspects } = report_all(extracted, compiler)?;
        let (mut bindings, mut bind_lines, mut are_proved) = (Vec::new(), Vec::new(), true);
        let bound = if self.obeys_bindings { bound } else { Vec::new() };
        for Bound { position, subject, variables } in bound {
            let claims::Binding { target, factors } = &specification.bindings[position];
            let abstraction = factors[0].span.to(factors[factors.len() - 1].span);
            let family =
                abstractions.bound(&self.property_files, factors, abstraction, compiler)?;
            are_proved &= abstractions.prove(family, subject, target.span, compiler).is_some();
            let model = Type::named(subject).is_none().then_some(subject);
            bindings.push(Binding { variables, family, model });
            bind_lines.push(BindLine { variable: target.span, abstraction });
        }
        let properties = specification.properties.iter();
        let declarations =
            properties.map(|claim| (claim.temporal.name.clone(), claim.span)).collect();
        let subject =
            Subject { model, ir, declarations, bindings, bind_lines, suspects, is_extracted: true };
        are_proved.then_some(subject)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_stands_alone() {
        let refusal = |paths: &[&str], needs_java| {
            let paths: Vec<_> = paths.iter().map(PathBuf::from).collect();
            check_paths(&paths, needs_java).err().map(|error| error.code)
        };
        assert_eq!(refusal(&["a.bir"], false), None);
        assert_eq!(refusal(&["A.java", "b.jar"], true), None);
        assert_eq!(refusal(&["a.bir"], true), Some(Code::Usage));
        assert_eq!(refusal(&[], false), Some(Code::Usage));
        assert!(refusal(&["a.bir", "A.java"], false).is_some());
        assert!(refusal(&["a.bir", "b.bir"], false).is_some());
    }
}
