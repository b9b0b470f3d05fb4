//! From a Java program with its properties, or from a BIR model, to the model that is checked.

use std::path::{Path, PathBuf};

use super::Compiler;
use crate::base::diagnostic::{Code, Diagnostic, refuse_stray_bytes};
use crate::base::files::{self, named};
use crate::base::source::{FileId, Span};
use crate::logic::concrete::Type;
use crate::program::bir::{self, Model};
use crate::program::checker::Witness;
use crate::program::java::{self, Bound, Extracted, Goal, Program, Request};
use crate::program::reduce::Binding;
use crate::program::typestate::Suspect;
use crate::property::{Specification, Typestate};
use crate::syntax::Dialect;

/// What is checked.
pub(crate) struct Subject {
    pub model: Model,
    /// The IR of the user's methods, if it was asked for.
    pub ir: String,
    /// Where each temporal property is written.
    pub(super) places: Vec<(String, Span)>,
    pub(super) bindings: Vec<Binding>,
    /// For each of those, where its variable and its abstraction are written.
    pub(super) lines: Vec<[Span; 2]>,
    /// A BIR file is searched as it is.
    pub(super) is_extracted: bool,
}

/// A Java program with its specification, from which each typestate gets a model of its own.
pub(crate) struct Origin {
    pub(super) program: Program,
    pub(super) specification: Specification,
    roots: Vec<FileId>,
    abstracts: bool,
}

impl Origin {
    /// Those with these names, or without any all that the user has written.
    pub(super) fn typestates(&self, wanted: &[String]) -> Vec<Typestate> {
        let Specification { typestates, standard_typestates, properties, .. } = &self.specification;
        let is_wanted = |own: &&Typestate| wanted.contains(&own.name.text);
        let is_shadowed = |name: &String| {
            typestates.iter().any(|own| own.name.text == *name)
                || properties.iter().any(|own| own.0.name == *name)
        };
        let standard =
            standard_typestates.iter().filter(|own| is_wanted(own) && !is_shadowed(&own.name.text));
        typestates
            .iter()
            .filter(|own| wanted.is_empty() || is_wanted(own))
            .chain(standard)
            .cloned()
            .collect()
    }
}

pub(crate) fn is_specification(path: &Path) -> bool {
    Dialect::of(path) == Dialect::Properties && !path.is_dir()
}

pub(crate) fn is_program(path: &Path) -> bool {
    is_model(path) || java::is_input(path)
}

pub(crate) fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case("bir")) && !path.is_dir()
}

impl Compiler {
    /// A request with this run's cache and deadline, and nothing else.
    pub fn request(&self) -> Request {
        let (main, class_path, arguments, properties, release, encoding) = Default::default();
        let (cache, deadline) = (self.options.cache.clone(), self.deadline);
        Request {
            main,
            class_path,
            arguments,
            properties,
            release,
            encoding,
            uses_shortcuts: true,
            wakes_spuriously: false,
            time_threshold: Some(std::time::Duration::from_secs(5)),
            wants_ir: false,
            cache,
            deadline,
        }
    }

    pub fn extract(
        &mut self,
        paths: &[PathBuf],
        properties: &[PathBuf],
        (request, leads): (Request, Vec<Witness>),
        abstracts: bool,
    ) -> Option<(Subject, Option<Origin>)> {
        if let [path] = paths
            && is_model(path)
        {
            let model = self.read(path).and_then(|file| {
                let text = self.sources.get(file).text();
                refuse_stray_bytes(&self.sources, file, bir::token_ranges(text))?;
                bir::parse(text, file)
            });
            let (ir, places, bindings, lines) = Default::default();
            let subject =
                |model| Subject { model, ir, places, bindings, lines, is_extracted: false };
            return self.report(model).map(|own| (subject(own), None));
        }
        if let Some(path) = paths.iter().find(|path| !java::is_input(path)) {
            let error = match path.metadata() {
                Err(error) => files::cannot_read(path, &error),
                Ok(_) => Diagnostic::new(
                    Code::Usage,
                    format!("{} is no part of a Java program", named(path)),
                )
                .about(path)
                .help("give `.java`, `.class` and `.jar` files and folders, or one `.bir` file"),
            };
            return self.report(Err(error));
        }
        let (specification, roots) = self.specification(properties)?;
        let opened = Program::open(paths, request, leads, &mut self.sources);
        let mut origin =
            Origin { program: self.report_all(opened)?, specification, roots, abstracts };
        let (subject, _) = self.subject(&mut origin, None, &[])?;
        Some((subject, Some(origin)))
    }

    pub(super) fn report_all<T>(&mut self, result: Result<T, Vec<Diagnostic>>) -> Option<T> {
        result.map_err(|all| all.into_iter().for_each(|error| self.diagnostics.push(error))).ok()
    }

    /// With a typestate built in, and what its properties stand for, or else with the temporal ones.
    pub(super) fn subject(
        &mut self,
        Origin { program, specification, roots, abstracts }: &mut Origin,
        protocol: Option<&java::Protocol>,
        apart: &[String],
    ) -> Option<(Subject, Vec<(String, Suspect)>)> {
        let extracted = program.extract(Goal { specification, protocol, apart });
        program.take_warnings().into_iter().for_each(|warning| self.diagnostics.push(warning));
        let Extracted { model, ir, bound, suspects } = self.report_all(extracted)?;
        let (mut bindings, mut lines, mut is_admitted) = (Vec::new(), Vec::new(), true);
        for Bound { position, subject, variables } in bound.into_iter().filter(|_| *abstracts) {
            let (target, factors) = &specification.bindings[position];
            let span = factors[0].span.to(factors[factors.len() - 1].span);
            let family = self.family(roots, span);
            is_admitted &= self.admit(family, subject, target.span).is_some();
            let model = Some(subject).filter(|own| Type::named(own).is_none());
            bindings.push(Binding { variables, family, model });
            lines.push([target.span, span]);
        }
        let places =
            specification.properties.iter().map(|(own, span)| (own.name.clone(), *span)).collect();
        is_admitted.then_some((
            Subject { model, ir, places, bindings, lines, is_extracted: true },
            suspects,
        ))
    }

    /// `.prop` files, with those that they import, as one.
    fn specification(&mut self, paths: &[PathBuf]) -> Option<(Specification, Vec<FileId>)> {
        let mut files = Vec::new();
        for path in paths {
            let read = match is_specification(path) {
                true => self.read(path),
                false => Err(Diagnostic::new(
                    Code::Usage,
                    format!("{} is no `.prop` file", named(path)),
                )
                .about(path)
                .help(
                    "give `--prop` a file of predicates and properties, whose name ends in `.prop`",
                )),
            };
            files.push(self.report(read)?);
        }
        let specification = match files.is_empty() {
            true => {
                let standard = self.standard_trees(is_specification);
                let trees: Vec<_> = standard.iter().map(|tree| &**tree).collect();
                crate::property::check(&trees, &self.sources, &mut self.diagnostics)
            }
            false => self.load_files(&files)?.specification?,
        };
        Some((specification, files))
    }
}
