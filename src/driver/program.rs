//! The passes for a Java program or a BIR model: extraction, the search, and what that means.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::{Compiler, setbacks};
use crate::bir::{self, Model};
use crate::checker::{
    self, Control, Counterexample, Outcome, Property, Report, Statistics, Witness,
};
use crate::diagnostic::{Code, Diagnostic, Verdict, count, list, quoted};
use crate::files::{self, named};
use crate::java::{self, Extracted, Request};

/// What is asked of a program.
pub(crate) struct Job<'a> {
    /// The names of the properties, or none for those that are checked by default.
    pub wanted: &'a [String],
    /// Its properties are filled in here.
    pub options: checker::Options,
    /// Stored runs to try first, each with its property's name.
    pub stored: Vec<(String, Witness)>,
    pub is_interrupted: &'a AtomicBool,
    pub progress: &'a (dyn Fn(&Statistics) + Sync),
}

pub(crate) struct Decision {
    pub property: String,
    pub verdict: Verdict,
    pub reason: String,
    pub counterexample: Option<Box<Counterexample>>,
}

pub(crate) struct Decided {
    pub decisions: Vec<Decision>,
    pub statistics: Statistics,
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

    pub fn extract(&mut self, paths: &[PathBuf], request: &Request) -> Option<Extracted> {
        if let [path] = paths
            && is_model(path)
        {
            let model =
                self.read(path).and_then(|file| bir::parse(self.sources.get(file).text(), file));
            return self.report(model).map(|model| Extracted { model, ir: String::new() });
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
        let extracted = java::extract(paths, request, &mut self.sources);
        extracted.map_err(|all| all.into_iter().for_each(|error| self.diagnostics.push(error))).ok()
    }

    pub fn decide(&mut self, model: &Model, job: Job) -> Option<Decided> {
        let properties = self.report(chosen(model, &job))?;
        let options = checker::Options { properties, ..job.options };
        let control = Control {
            deadline: self.deadline,
            is_interrupted: job.is_interrupted,
            progress: job.progress,
        };
        let replayed = self.replay(model, &options, &job.stored, control);
        let is_replayed = replayed.is_some();
        let Report { outcomes, setbacks, statistics } =
            replayed.unwrap_or_else(|| checker::check(model, &options, control));
        let obstacles: Vec<_> = setbacks
            .iter()
            .map(|own| setbacks::diagnose(own, &options.limits, &statistics, &mut self.sources))
            .collect();
        let otherwise = match obstacles.first() {
            Some(first) => first.message.clone(),
            None if is_replayed => "only the trace was replayed".to_owned(),
            None => "the search stopped at the first violation; `--all` goes on".to_owned(),
        };
        obstacles.into_iter().for_each(|own| self.diagnostics.push(own));
        let decide = |(property, outcome): (Property, _)| {
            let property = property.name(model).to_owned();
            let (verdict, reason, counterexample) = match outcome {
                Outcome::Holds => (
                    Verdict::Holds,
                    format!("in every run, by {}", count(statistics.states, "state")),
                    None,
                ),
                Outcome::Unknown => (Verdict::Unknown, otherwise.clone(), None),
                Outcome::Violated(found) => {
                    self.report_violation(&property, &found);
                    (Verdict::Violated, found.message.clone(), Some(found))
                }
            };
            Decision { property, verdict, reason, counterexample }
        };
        let decisions: Vec<_> = outcomes.into_iter().map(decide).collect();
        // The run's verdict comes from the diagnostics, and must never be better than a property's.
        if decisions.iter().any(|own| own.verdict > self.diagnostics.verdict()) {
            self.diagnostics.push(Diagnostic::internal("the search ended without saying why"));
        }
        Some(Decided { decisions, statistics })
    }

    /// A report, if a stored run still shows its violation.
    fn replay(
        &mut self,
        model: &Model,
        options: &checker::Options,
        stored: &[(String, Witness)],
        control: Control,
    ) -> Option<Report> {
        let outcome = |&property: &Property| {
            let mut witnesses = stored.iter().filter(|own| own.0 == property.name(model));
            let found = witnesses
                .find_map(|own| checker::replay(model, options.limits, property, &own.1, control));
            (property, found.map_or(Outcome::Unknown, |own| Outcome::Violated(Box::new(own))))
        };
        let outcomes: Vec<_> = options.properties.iter().map(outcome).collect();
        if outcomes.iter().any(|own| matches!(own.1, Outcome::Violated(_))) {
            return Some(Report {
                outcomes,
                setbacks: Vec::new(),
                statistics: Statistics::default(),
            });
        }
        if !stored.is_empty() {
            let warning = Diagnostic::new(
                Code::StaleTrace,
                "the saved trace no longer leads to its violation",
            );
            let warning =
                warning.note("that does not show that the bug is gone, so every run is searched");
            self.diagnostics.push(warning.help("if the verdict is `violated`, save the new trace"));
        }
        None
    }

    fn report_violation(&mut self, property: &str, found: &Counterexample) {
        let mut error = Diagnostic::new(Code::Violation, format!("{property}: {}", found.message));
        for (place, label) in &found.places {
            error = setbacks::placed(error, place, label, &mut self.sources);
        }
        self.diagnostics.push(error.help(match property {
            "deadlock" => {
                "take locks in one order, wait in a loop on a condition, and shut executors down"
            }
            "race" => "guard both accesses with one lock, or make the variable volatile or atomic",
            _ => "the trace shows how the program gets there",
        }));
    }
}

fn chosen(model: &Model, job: &Job) -> Result<Vec<Property>, Diagnostic> {
    let names = || Property::all(model).map(|own| own.name(model));
    if let Some(name) = job.wanted.iter().find(|name| !names().any(|own| own == *name)) {
        let help = format!("give `--check` one of {}", list(names().map(quoted), "or"));
        let error = Diagnostic::new(Code::Usage, format!("there is no property {}", quoted(name)));
        return Err(error.suggest(name, names(), help));
    }
    let is_chosen = |own: &Property| match job.wanted {
        [] => *own != Property::Race || job.stored.iter().any(|stored| stored.0 == own.name(model)),
        wanted => wanted.iter().any(|name| name == own.name(model)),
    };
    Ok(Property::all(model).filter(is_chosen).collect())
}
