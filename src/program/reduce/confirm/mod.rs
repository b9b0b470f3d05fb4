//! Decides whether a counterexample of a reduced model is real.
//!
//! `path` runs it, and says which commands of the whole model its steps stand for. If it has
//! tokens, `symbolic` meanwhile gathers its path condition, and `solve` finds inputs that satisfy
//! it. `replay` then runs the whole model along the path, and only what that finds counts. For a
//! spurious counterexample, `refinements` says how to make the abstraction finer.

mod path;
mod predicates;
mod refinements;
mod replay;
mod solve;
mod symbolic;
mod terms;

use super::Reduced;
use super::specialise::Refinement;
use crate::logic::solver::Effort;
use crate::program::bir::{Model, Op, ProcId};
use crate::program::checker::{
    Control, Counterexample, Options, Place, Property, Stepper, Witness,
};
use symbolic::Symbolic;

pub(crate) struct Confirmer<'a> {
    pub whole: &'a Model,
    pub reduced: &'a Reduced,
    /// What was specialised, if `reduced` has tokens.
    pub unabstracted: Option<&'a Model>,
    pub options: &'a Options,
    pub control: Control<'a>,
    pub effort: Effort,
}

/// Why no real run follows an abstract one.
#[derive(Default)]
pub(crate) struct Spurious {
    pub loss: Loss,
    pub place: Option<Place>,
    /// The one that is to blame, or else the last.
    choice: Option<Choice>,
    pub refinements: Vec<Refinement>,
}

/// A case of a `switch` by which an abstract model picks one of a cell's outcomes.
#[derive(Clone, Copy)]
struct Choice {
    procedure: ProcId,
    at: usize,
    case: usize,
}

/// Where precision was lost.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Loss {
    Test,
    Operation,
    Predicate,
    /// Of a method of an abstracted object.
    Call,
    /// The tokens repeat, and the numbers do not.
    Loop,
    /// No reason was found.
    #[default]
    Unknown,
}

impl Confirmer<'_> {
    pub fn confirm(
        &self,
        property: Property,
        witness: &Witness,
    ) -> Result<Counterexample, Spurious> {
        let options = Options { properties: vec![property], ..self.options.clone() };
        let mut symbolic = self.unabstracted.map(|model| Symbolic::new(self.reduced, model));
        let path = Stepper::with(&self.reduced.model, &options, true, |stepper| {
            path::record(self, stepper, witness, &mut symbolic)
        });
        let path = path.ok_or_else(Spurious::default)?;
        let replay = |inputs: &[i64]| replay::replay(self, &options, &path, inputs);
        let found = match symbolic {
            Some(symbolic) => solve::solve(self, symbolic, !witness.cycle.is_empty(), replay),
            None => replay(&[]).ok_or_else(Spurious::default),
        };
        found.map_err(|spurious| match (spurious.loss, &path.ambiguous_call) {
            (Loss::Unknown | Loss::Loop, place @ Some(_)) => {
                Spurious { loss: Loss::Call, place: place.clone(), ..spurious }
            }
            _ => spurious,
        })
    }
}

impl Reduced {
    /// Removes a spurious run's choice, so that a search finds another run. The model then
    /// under-approximates. False, if nothing is removed.
    pub fn exclude_choice(&mut self, spurious: &Spurious) -> bool {
        let Some(Choice { procedure, at, case }) = spurious.choice else { return false };
        let Op::Switch(cases, unreachable) = &mut self.model[procedure].code.commands[at].op else {
            return false;
        };
        let (_, target) = &mut cases[case];
        std::mem::replace(target, *unreachable) != *unreachable
    }
}
