//! Everything on which the findings depend, and nothing else: the key of the cache.

use std::sync::Arc;

use serde::Serialize;

use crate::abstraction::{Abstraction, Classifier, Domain, OperationRules, TokenSet};
use crate::logic::concrete::{Formula, Op};
use crate::logic::solver::Effort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope<'a> {
    /// Only what was written.
    Claims,
    /// Every cell of every operation.
    Tables,
    /// What was written, and every cell of the operations that are marked.
    Chosen { operations: &'a [bool], marks_overflow: bool },
}

#[derive(Serialize)]
pub(crate) struct Question {
    /// The abstraction's own comes first.
    pub(super) classifiers: Vec<Arc<Classifier>>,
    /// One for each operation, where it is in scope.
    pub(super) tasks: Vec<Option<Task>>,
    pub(super) effort: Effort,
}

#[derive(Serialize)]
pub(super) struct Task {
    /// Known operators have quicker ways to a witness.
    pub op: Option<Op>,
    /// Positions among the classifiers.
    pub operands: Vec<usize>,
    pub result: usize,
    /// `None` for a method, whose result classifies its inputs.
    pub formula: Option<Formula>,
    /// The formula that traps on overflow.
    pub checked: Option<Formula>,
    /// What the rules say of each cell.
    pub claims: Vec<Option<TokenSet>>,
    pub only_claimed: bool,
}

impl Question {
    pub fn new(abstraction: &Abstraction, scope: Scope, effort: Effort) -> Self {
        let mut classifiers = vec![Arc::clone(&abstraction.domain.classifier)];
        let mut position = |domain: &Arc<Domain>| {
            let known = classifiers.iter().position(|c| Arc::ptr_eq(c, &domain.classifier));
            known.unwrap_or_else(|| {
                classifiers.push(Arc::clone(&domain.classifier));
                classifiers.len() - 1
            })
        };
        let marks_overflow =
            matches!(scope, Scope::Tables | Scope::Chosen { marks_overflow: true, .. });
        let tasks = abstraction.operations.iter().enumerate().map(|(index, written)| {
            let OperationRules { operation, rules } = written;
            let only_claimed = match scope {
                Scope::Chosen { operations, .. } => !operations[index],
                _ => scope == Scope::Claims,
            };
            let shape = operation.shape();
            let claimed = if rules.all.is_empty() { 0 } else { shape.cells() };
            (claimed > 0 || !only_claimed || operation.method().is_some()).then(|| Task {
                op: operation.op(),
                operands: operation.operands.iter().map(&mut position).collect(),
                result: position(&operation.result),
                formula: operation.formula().cloned(),
                checked: operation.checked_formula().filter(|_| marks_overflow && !only_claimed),
                claims: (0..claimed).map(|cell| rules.claim(&shape, cell)).collect(),
                only_claimed,
            })
        });
        let tasks = tasks.collect();
        Self { classifiers, tasks, effort }
    }
}

impl Task {
    pub fn wants(&self, cell: usize) -> bool {
        !self.only_claimed || self.claim(cell).is_some()
    }

    pub fn claim(&self, cell: usize) -> Option<TokenSet> {
        self.claims.get(cell).copied().flatten()
    }
}
