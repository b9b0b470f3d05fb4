//! Searches abstractions of a slice: what is bound, and ever finer guesses for the inputs that remain.

use super::progress::{Attempt, Progress};
use super::{Guessed, Refusal, Slices, valid};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::{Builtin, Command, Model, Operand};
use crate::program::checker::UnknownReason;
use crate::program::driver::searches::{Engine, Search};
use crate::program::driver::{Subject, reasons};
use crate::program::flow::Flow;
use crate::program::java;
use crate::program::reduce::{self, AbstractionError, Binding, Library, Plan, Precision, Reduced};

/// How many spurious runs are taken away, in search of a real one.
const MOST_BANS: usize = 8;
/// The work of a search on concrete values before abstractions are guessed, and of each after one has failed.
const FIRST_LOOK: u64 = 30_000_000;
pub(super) const LAST_LOOK: u64 = 300_000_000;

/// Abstractions have been searched.
pub(super) struct Tried {
    pub is_bound: bool,
    /// Why properties are left open.
    pub reasons: Vec<UnknownReason>,
}

fn may_choose_widely(model: &Model, most: u32) -> bool {
    let is_narrow = |own: &Command| matches!(own.operands[..], [Operand::Int(a), Operand::Int(b)] if a.abs_diff(b) < most);
    model.commands().any(|own| own.op == Builtin::Choose.into() && !is_narrow(own))
}

impl Search<'_> {
    /// The model with summaries in the place of the objects that are bound, if any is.
    pub(in crate::program::driver) fn summary(
        &self,
        subject: &Subject,
        library: &mut dyn Library,
        deadline: Deadline,
    ) -> Result<Option<Reduced>, AbstractionError> {
        let is_wanted =
            !self.seeks_races() && subject.bindings.iter().any(|own| own.model.is_some());
        let Some(flow) = is_wanted.then(|| Flow::new(&self.model, deadline)).flatten() else {
            return Ok(None);
        };
        Ok(reduce::summarise(&Reduced::whole(&self.model), &flow, &subject.bindings, library)?
            .and_then(valid))
    }
}

impl Progress<'_> {
    /// None, if there is nothing to abstract. `is_eager` is as for [`Plan::initial_precision`].
    pub(super) fn search_abstractions(
        &mut self,
        slices: &Slices,
        (bindings, library): (&[Binding], &mut dyn Library),
        is_eager: bool,
    ) -> Result<Option<Tried>, Refusal> {
        let (model, most) = (
            slices.current.as_ref().map_or(&*self.search.model, |own| &own.model),
            self.search.options.limits.choices,
        );
        if bindings.is_empty() && !may_choose_widely(model, most) {
            return Ok(None);
        }
        let base = slices.reduced();
        let Some(flow) = Flow::new(&base.model, self.control.deadline) else { return Ok(None) };
        let mut plan =
            Plan::new(&base, &flow, bindings, library).map_err(AbstractionError::Conflict)?;
        let (guess, is_bound) =
            (plan.initial_precision(most, is_eager), !plan.is_empty() || base.is_summarised());
        if !is_bound && guess.is_empty() {
            return Ok(None);
        }
        let attempt = Attempt { proves: slices.proves(), ..Attempt::on(Some(&base)) };
        if !is_bound && !is_eager && matches!(self.engine, Engine::Builtin) {
            self.attempt(Attempt { work: Some(FIRST_LOOK), ..attempt })?;
        }
        Ok(Some(Tried {
            is_bound,
            reasons: self.refine(&mut plan, guess, (&base.model, attempt))?,
        }))
    }

    fn refine(
        &mut self,
        plan: &mut Plan,
        mut guess: Precision,
        (base, attempt): (&Model, Attempt),
    ) -> Result<Vec<UnknownReason>, Diagnostic> {
        let (mut pending, mut reasons) = (self.open(), Vec::new());
        while !pending.is_empty() && !self.is_over() {
            let spelt = |(target, abstraction)| {
                let variable = java::spelling(&self.search.model, &target)?;
                Some(Guessed { target, variable, abstraction })
            };
            let guessed: Vec<_> = plan.adopt(&guess).into_iter().filter_map(spelt).collect();
            let Some(mut reduced) = plan.specialise().and_then(valid) else {
                reasons.push(reasons::too_many_readings());
                break;
            };
            let unabstracted = Some((base, &guessed[..]));
            let mut left = self.attempt(Attempt {
                reduced: Some(&reduced),
                unabstracted,
                properties: Some(&pending),
                ..attempt
            })?;
            if left.spurious.is_empty() {
                reasons.append(&mut left.reasons);
                break;
            } else if left.spurious.iter().filter(|own| guess.refine(&own.1.refinements)).count()
                > 0
            {
                continue;
            }
            let lost: Vec<_> = left.spurious.iter().map(|own| own.0).collect();
            reasons.extend(left.spurious.iter().map(|own| reasons::spurious(&own.1)));
            pending.retain(|own| !lost.contains(own));
            for _ in 0..MOST_BANS {
                if left.spurious.iter().filter(|own| reduced.exclude_choice(&own.1)).count() > 0
                    && !self.is_over()
                {
                    left = self.attempt(Attempt {
                        unabstracted,
                        properties: Some(&lost),
                        ..Attempt::look(Some(&reduced), LAST_LOOK)
                    })?;
                }
            }
        }
        Ok(reasons)
    }
}
