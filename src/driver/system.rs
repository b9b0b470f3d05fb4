//! The passes that a rewrite system goes through after its names are resolved.

use std::sync::Arc;

use super::{Compiler, Unit};
use crate::abstraction::{self, OperationTable, Scope};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::files;
use crate::spad::engine;
use crate::spad::{self, Model, Outcome, Typed};

impl Compiler {
    /// A unit's ground system, if it has one and its abstractions are proved.
    pub fn ground(&mut self, unit: &Unit) -> Option<Model> {
        let typed = unit.system.as_ref()?;
        let tables = self.tables_of_rules(unit, typed)?;
        spad::ground(typed, &tables, &self.sources, self.deadline, &mut self.diagnostics)
    }

    /// Derives only the tables that the rules use, since some others are slow.
    fn tables_of_rules(&mut self, unit: &Unit, typed: &Typed) -> Option<Vec<OperationTable>> {
        let (errors, mut tables) = (self.diagnostics.errors(), Vec::new());
        let position =
            |operation: &_| typed.operations.iter().position(|used| Arc::ptr_eq(used, operation));
        for written in &unit.abstractions {
            let chosen: Vec<_> =
                written.operations.iter().map(|own| position(&own.operation).is_some()).collect();
            let Some(mut table) = self.judge(written, Scope::Chosen(&chosen))?.table else {
                continue;
            };
            table.operations.retain(|own| position(&own.operation).is_some());
            abstraction::report_widened(
                written,
                &table,
                self.options.allow_widened,
                &mut self.diagnostics,
            );
            tables.extend(table.operations);
        }
        tables.sort_by_key(|table| position(&table.operation));
        (self.diagnostics.errors() == errors).then_some(tables)
    }

    /// Decides the bad sets that are `wanted`, or all if none is named, in the time that is left.
    pub fn verify(
        &mut self,
        models: &[Model],
        wanted: &[String],
        options: &engine::Options,
    ) -> Vec<Outcome> {
        let all =
            models.iter().flat_map(|model| (0..model.places.len()).map(move |bad| (model, bad)));
        let chosen: Vec<_> = all
            .filter(|(model, bad)| {
                wanted.is_empty() || wanted.contains(&model.system.bad[*bad].name)
            })
            .collect();
        let questions: Vec<_> = chosen
            .iter()
            .map(|&(model, bad)| engine::Question { system: &model.system, bad })
            .collect();
        let deadline = self.deadline;
        let in_time_left = || {
            let timeout = deadline.remaining().unwrap_or(std::time::Duration::MAX);
            engine::Options { timeout, ..options.clone() }
        };
        let outcomes = engine::verify(&questions, &in_time_left());
        let report = |(outcome, (model, bad)): (_, (&Model, usize))| {
            let found = spad::diagnose(&outcome, model.places[bad], options.depth.is_some())
                .or_else(|| spad::warn_of_whole_term(model, bad, &in_time_left()));
            found.into_iter().for_each(|found| self.diagnostics.push(found));
            let assumptions = model.assumptions.of(&outcome);
            Outcome::new(outcome, &model.system.file, assumptions)
        };
        outcomes.into_iter().zip(chosen).map(report).collect()
    }

    /// The systems in some files, if each has a bad set and each name in `wanted` is one.
    #[cfg(feature = "cli")]
    pub fn models(
        &mut self,
        paths: &[std::path::PathBuf],
        wanted: &[String],
    ) -> Option<Vec<Model>> {
        let models: Vec<_> = paths.iter().map(|path| self.model(path)).collect();
        let models: Vec<_> = models.into_iter().collect::<Option<_>>()?;
        let known = || models.iter().flat_map(|model| &model.system.bad).map(|bad| &*bad.name);
        let Some(name) = wanted.iter().find(|name| !known().any(|own| own == *name)) else {
            return Some(models);
        };
        let help = format!("give `--check` one of {}", list(known().map(quoted), "or"));
        let error = Diagnostic::new(Code::Usage, format!("there is no bad set {}", quoted(name)));
        self.report(Err(error.suggest(name, known(), help)))
    }

    #[cfg(feature = "cli")]
    fn model(&mut self, path: &std::path::Path) -> Option<Model> {
        if crate::syntax::Dialect::of(path) != crate::syntax::Dialect::System {
            let message = format!("{} is no program and no rewrite system", files::named(path));
            let help = "`verify` takes Java with its `.prop` files, `.bir` and `.spad`; `basl check` proves abstractions";
            return self.report(Err(Diagnostic::new(Code::Usage, message).about(path).help(help)));
        }
        let unit = self.load(path)?;
        let model = self.ground(&unit)?;
        self.report(model.with_bad_sets())
    }
}
