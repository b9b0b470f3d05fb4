//! Leads a violation of a reduced model back to the whole one, or says why it is spurious.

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
    /// The choice that led the run astray: a `switch`, and its case.
    choice: Option<(ProcId, usize, usize)>,
    /// For the groups of a guess.
    pub refinements: Vec<Refinement>,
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
            path::record(self, stepper, witness, symbolic.as_mut())
        });
        let path = path.ok_or_else(Spurious::default)?;
        let replay = |inputs: &[i64]| replay::replay(self, &options, &path, inputs);
        let found = match symbolic {
            Some(symbolic) => solve::solve(self, symbolic, !witness.cycle.is_empty(), replay),
            None => replay(&[]).ok_or_else(Spurious::default),
        };
        found.map_err(|why| match (why.loss, &path.vague_call) {
            (Loss::Unknown | Loss::Loop, place @ Some(_)) => {
                Spurious { loss: Loss::Call, place: place.clone(), ..why }
            }
            _ => why,
        })
    }
}

impl Reduced {
    /// Takes a spurious choice away, so that a search finds another run. It then proves nothing.
    pub fn exclude_choice(&mut self, spurious: &Spurious) -> bool {
        let Some((id, at, case)) = spurious.choice else { return false };
        let Op::Switch(cases, nowhere) = &mut self.model[id].code.commands[at].op else {
            return false;
        };
        std::mem::replace(&mut cases[case].1, *nowhere) != *nowhere
    }
}
