//! Makes the model that is checked, from a Java program with its properties or from a BIR file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::job::{is_model, is_specification};
use super::suite::Suite;
use super::{Input, Job, Session, StoredRun};
use crate::base::diagnostic::{Code, Diagnostic, count, refuse_stray_bytes};
use crate::base::files::{self, named};
use crate::base::source::{FileId, Span};
use crate::driver::Compiler;
use crate::logic::concrete::Type;
use crate::program::bir::{self, Model};
use crate::program::checker::{Property, Reduction};
use crate::program::java::{self, Bound, Classes, Extracted, Goal, Program};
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
    /// Likewise, the statements that define it.
    pub definitions: HashMap<String, Vec<String>>,
    /// None under `--no-abstract`.
    pub bindings: Vec<Binding>,
    /// One for each binding.
    pub bind_lines: Vec<BindLine>,
    /// In a typestate's model, what each of its properties stands for, by its name.
    pub suspects: Vec<(String, Suspect)>,
    pub is_extracted: bool,
    /// Whether the model has all that only an endless run can show.
    pub expects_loops: bool,
}

#[derive(Clone, Copy)]
pub(super) struct BindLine {
    pub variable: Span,
    pub abstraction: Span,
}

/// A Java program with its specification, from which more models can be extracted.
pub(super) struct Origin {
    pub program: Program,
    pub specification: Rc<Specification>,
    property_files: Vec<FileId>,
    obeys_bindings: bool,
}

/// A specification, with the files that it was read from.
#[derive(Clone)]
pub(super) struct Specified {
    pub specification: Rc<Specification>,
    files: Vec<FileId>,
}

/// What the inputs have turned out to be.
pub(super) enum Opened {
    /// A BIR model has no origin.
    Program(Box<(Subject, Option<Origin>)>),
    Tests(Suite),
}

pub(super) fn open(input: Input, job: &Job, session: &mut Session) -> Option<Opened> {
    let compiler = &mut *session.compiler;
    let Input { paths, property_files, mut request, has_java_flags, wants_tests } = input;
    let (mut specifications, paths): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| is_specification(path));
    specifications.extend(property_files);
    let needs_java = has_java_flags || request.wants_ir || !specifications.is_empty();
    compiler.report(check_paths(&paths, needs_java))?;
    if is_model(&paths[0]) {
        let subject = read_model(&paths[0], compiler);
        return Some(Opened::Program((compiler.report(subject)?, None).into()));
    }
    let specified = read_specification(&specifications, compiler)?;
    (request.paths, request.uses_shortcuts) = (paths, job.options.uses(Reduction::Models));
    let names_main = request.main.is_some();
    let (modules, failure) = open_modules(request, compiler)?;
    let has_main = compiler.report(modules[0].has_main())?;
    if wants_tests || !names_main && (!has_main || modules.len() > 1) {
        let suite = Suite::discover(&modules, specifications, compiler)?;
        if !suite.is_empty() || wants_tests {
            // Without their libraries, tests would only be `unknown`, and would not say why.
            compiler.report(failure.map_or(Ok(()), Err))?;
            return suite.select(&job.wanted, &specified, compiler).map(Opened::Tests);
        }
    }
    let leads = || job.stored.iter().map(|run| run.witness.clone()).collect();
    let mut programs = modules.iter().map(|classes| classes.program(leads()));
    let first = programs.next()?;
    let program = first.or_else(|error| programs.find_map(Result::ok).ok_or(error));
    if !names_main && modules[0].may_have_tests() {
        let tests = compiler.report(modules[0].tests())?.len();
        let message = format!("a `main` method is checked, and not the {}", count(tests, "test"));
        let warning = Diagnostic::new(Code::TestsLeftOut, message);
        let warning =
            (tests > 0).then(|| warning.help("pass `--tests`, or name the class by `--main`"));
        warning.into_iter().for_each(|warning| compiler.diagnostics.push(warning));
    }
    let mut origin = Origin::new(compiler.report(program)?, specified, job);
    Some(Opened::Program((origin.subject(None, &[], session)?, Some(origin)).into()))
}

/// With the reason why a project's build tool has told nothing, if it has not.
fn open_modules(
    request: java::Request,
    compiler: &mut Compiler,
) -> Option<(Vec<Classes>, Option<Diagnostic>)> {
    let java::Modules { requests, failure } = java::modules(request);
    let opened = requests.into_iter().map(|request| Classes::open(request, &mut compiler.sources));
    match (opened.collect::<Result<_, _>>(), failure) {
        (Ok(modules), failure) => Some((modules, failure)),
        (Err(errors), None) => report_all(Err(errors), compiler),
        // Every use of a library would be an error too.
        (Err(errors), Some(failure)) => {
            let first = errors.first().map(|error| format!("without it: {}", error.message));
            compiler.report(Err(first.into_iter().fold(failure, Diagnostic::note)))
        }
    }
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
    let (ir, declarations, definitions, bindings, bind_lines, suspects) = Default::default();
    let (is_extracted, expects_loops) = (false, true);
    Ok(Subject {
        model,
        ir,
        declarations,
        definitions,
        bindings,
        bind_lines,
        suspects,
        is_extracted,
        expects_loops,
    })
}

/// Reads `.prop` files, with those that they import, as one.
pub(super) fn read_specification(paths: &[PathBuf], compiler: &mut Compiler) -> Option<Specified> {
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
    Some(Specified { specification: specification.into(), files })
}

pub(super) fn report_all<T>(
    result: Result<T, Vec<Diagnostic>>,
    compiler: &mut Compiler,
) -> Option<T> {
    let report = |error| compiler.diagnostics.push(error);
    result.map_err(|errors| errors.into_iter().for_each(report)).ok()
}

impl Origin {
    pub fn new(mut program: Program, specified: Specified, job: &Job) -> Self {
        let is_endless = |run: &StoredRun| !run.witness.cycle.is_empty();
        if job.stored.iter().any(|run| run.property == Property::TERMINATION && is_endless(run)) {
            program.expect_loops();
        }
        let Specified { specification, files: property_files } = specified;
        Self { program, specification, property_files, obeys_bindings: job.reductions.abstracts }
    }

    /// The model with a typestate's monitor built in, or else with the temporal properties.
    /// `apart` names the procedures whose calls the typestate's analysis tells apart.
    pub fn subject(
        &mut self,
        protocol: Option<&java::Protocol>,
        apart: &[String],
        Session { compiler, abstractions }: &mut Session,
    ) -> Option<Subject> {
        let specification = &*self.specification;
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
            properties.clone().map(|claim| (claim.temporal.name.clone(), claim.span)).collect();
        let definitions = properties
            .map(|claim| (claim.temporal.name.clone(), claim.definition.clone()))
            .collect();
        let (is_extracted, expects_loops) = (true, self.program.expects_loops());
        let subject = Subject {
            model,
            ir,
            declarations,
            definitions,
            bindings,
            bind_lines,
            suspects,
            is_extracted,
            expects_loops,
        };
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
