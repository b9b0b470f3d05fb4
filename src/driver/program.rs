//! From a Java program with its properties, or from a BIR model, to a model and its forms.

use std::path::{Path, PathBuf};

use super::searches::{Engine, chosen, searches};
use super::{Compiler, setbacks};
use crate::bir::{self, Model};
use crate::checker::{Obstacle, Options, Property, Statistics};
use crate::diagnostic::{Code, Diagnostic, list, quoted};
use crate::files::{self, named};
use crate::java::{self, Extracted, Request};
use crate::property::Specification;
use crate::source::Span;
use crate::spin;
use crate::syntax::Dialect;

/// What is checked.
pub(crate) struct Subject {
    pub model: Model,
    /// The IR of the user's methods, if it was asked for.
    pub ir: String,
    /// Where each temporal property is written.
    pub(super) places: Vec<(String, Span)>,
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
        let (main, class_path, arguments) = Default::default();
        let (cache, deadline) = (self.options.cache.clone(), self.deadline);
        Request {
            main,
            class_path,
            arguments,
            wakes_spuriously: false,
            wants_ir: false,
            cache,
            deadline,
        }
    }

    pub fn extract(
        &mut self,
        paths: &[PathBuf],
        properties: &[PathBuf],
        request: &Request,
    ) -> Option<Subject> {
        if let [path] = paths
            && is_model(path)
        {
            let model =
                self.read(path).and_then(|file| bir::parse(self.sources.get(file).text(), file));
            return self.report(model).map(|model| Subject {
                model,
                ir: String::new(),
                places: Vec::new(),
            });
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
        let specification = self.specification(properties)?;
        let extracted = java::extract(paths, request, &specification, &mut self.sources);
        let refuse = |all: Vec<_>| all.into_iter().for_each(|error| self.diagnostics.push(error));
        let Extracted { model, ir } = extracted.map_err(refuse).ok()?;
        let places = specification.properties.into_iter().map(|(own, span)| (own.name, span));
        Some(Subject { model, ir, places: places.collect() })
    }

    /// `.prop` files, with those that they import, as one.
    fn specification(&mut self, paths: &[PathBuf]) -> Option<Specification> {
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
        if files.is_empty() {
            Some(Specification::default())
        } else {
            self.load_files(&files)?.specification
        }
    }

    /// With only the temporal properties that are `wanted`, if any is named.
    pub fn bir(&mut self, mut model: Model, wanted: &[String]) -> Option<String> {
        self.report(chosen(&model, wanted, &[]))?;
        model.temporals.retain(|own| wanted.is_empty() || wanted.contains(&own.name));
        Some(model.to_string())
    }

    /// For one search: that of the only temporal property, or else that of the built-in ones.
    pub fn promela(
        &mut self,
        model: &Model,
        wanted: &[String],
        options: &Options,
    ) -> Option<String> {
        let mut properties = self.report(chosen(model, wanted, &[]))?;
        if wanted.is_empty() && !model.temporals.is_empty() {
            properties.retain(|own| matches!(own, Property::Temporal(_)));
        }
        let text = match &searches(model, &properties, Engine::Spin(Default::default()), options)[..]
        {
            [only] => spin::promela(&only.model, &only.options).map_err(|what| {
                let setback = Obstacle::Inexpressible(what).into();
                setbacks::diagnose(
                    &setback,
                    &options.limits,
                    &Statistics::default(),
                    &mut self.sources,
                )
            }),
            _ => {
                let names = list(properties.iter().map(|own| quoted(own.name(model))), "or");
                let error = Diagnostic::new(
                    Code::Usage,
                    "a Promela model checks one temporal property, or the built-in ones",
                );
                Err(error.help(format!("give `--check` one of {names}")))
            }
        };
        self.report(text)
    }
}
