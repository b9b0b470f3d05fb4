//! The passes that a rewrite system goes through after its names are resolved.

use std::sync::Arc;

use super::{Compiler, Unit};
use crate::abstraction::{self, OperationTable, Scope};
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
            let chosen: Vec<_> = written
                .operations
                .iter()
                .map(|rules| position(&rules.operation).is_some())
                .collect();
            let scope = Scope::Chosen { operations: &chosen, marks_overflow: false };
            let Some(mut table) = self.judge(written, scope)?.table else {
                continue;
            };
            table.operations.retain(|derived| position(&derived.operation).is_some());
            abstraction::report_unsettled(
                written,
                &table,
                self.options.allow_unsettled,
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
}
