//! Reduces a BIR model for one search, and checks the violations that are found in the reduction.
//!
//! `objects` abstracts collections and strings, `slice` removes what the properties do not depend
//! on, and `specialise` abstracts numbers. Each over-approximates: a violation of a model is one of
//! its reduction. The converse is not trusted, so `confirm` replays each violation on the whole
//! model. For that, every command of a [`Reduced`] knows which command it comes from. See
//! `docs/internals/slicing-and-abstraction.md`.

mod assembly;
mod body;
mod confirm;
mod objects;
mod slice;
mod specialise;
mod tidy;

use rustc_hash::FxHashSet;

use crate::program::bir::{Code, Local, Model, Op, Operand, ProcId, Procedure, Relevance};
pub(crate) use confirm::{Confirmer, Loss, Spurious};
pub(crate) use objects::{AbstractionError, summarise};
pub(crate) use slice::{Criterion, Slice, bearing, slice};
use specialise::Note;
pub(crate) use specialise::{
    Binding, BindingFlow, Conflict, Family, Library, Plan, Precision, Product, value_of,
};
pub(crate) use tidy::original_name;

#[derive(Clone)]
pub(crate) struct Reduced {
    pub model: Model,
    /// One for each procedure.
    origins: Vec<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Origin {
    /// The procedure of the whole model. Its locals come first, in their order.
    id: ProcId,
    sources: Vec<Source>,
}

/// Where a summary has its procedure of origin.
const NO_PROCEDURE: ProcId = ProcId(u32::MAX);
/// Where a summary's step has its position of origin. It stands for all that the real method does.
const REST_OF_CALL: u32 = u32::MAX;

/// Where a command comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Source {
    /// The position of the command that it stands for. An auxiliary command has none.
    at: Option<u32>,
    notes: Vec<Note>,
}

impl Reduced {
    /// Nothing is reduced yet.
    pub fn whole(model: &Model) -> Self {
        let origin = |(id, procedure): (u32, &Procedure)| {
            let positions = 0..procedure.code.commands.len() as u32;
            let sources = positions.map(|at| Source { at: Some(at), notes: Vec::new() });
            Origin { id: ProcId(id), sources: sources.collect() }
        };
        let origins = (0..).zip(&model.procedures).map(origin).collect();
        Self { model: model.clone(), origins }.without_gaps_in_pure_calls()
    }

    /// Whether a run meets a gap in a pure call depends on whether its result is needed, which a
    /// reduction must not change. So such a call becomes an atomic one, or goes.
    fn without_gaps_in_pure_calls(mut self) -> Self {
        let model = &mut self.model;
        let relevance = Relevance::new(model);
        let mut is_changed = model.reaching(|command| matches!(command.op, Op::Gap(..)));
        for (is_changed, procedure) in is_changed.iter_mut().zip(&model.procedures) {
            *is_changed &= procedure.is_pure;
        }
        for (procedure, id) in model.procedures.iter_mut().zip((0..).map(ProcId)) {
            if is_changed[id.index()] {
                (procedure.is_pure, procedure.is_atomic) = (false, true);
            }
            let Code { commands, locals, .. } = &mut procedure.code;
            for (command, next) in commands.iter_mut().zip(1..) {
                if matches!(command.op, Op::Call(callee) if is_changed[callee.index()])
                    && !command.to.is_some_and(|to| relevance.local(id, to))
                {
                    let zero = |to: Local| Operand::zero(locals[to.index()].scalar.kind());
                    command.operands = command.to.map(zero).into_iter().collect();
                    command.op = if command.to.is_some() { Op::Copy } else { Op::Goto(next) };
                }
            }
        }
        self
    }

    /// The commands of the whole model that are left.
    pub fn kept(&self) -> FxHashSet<(ProcId, usize)> {
        let commands = self.origins.iter().flat_map(|origin| {
            let positions = origin.sources.iter().filter_map(|source| source.at);
            positions.filter(|&at| at != REST_OF_CALL).map(|at| (origin.id, at as usize))
        });
        commands.collect()
    }

    /// Whether a summary stands for some object's methods.
    pub fn is_summarised(&self) -> bool {
        let mut sources = self.origins.iter().flat_map(|origin| &origin.sources);
        sources.any(|source| source.at == Some(REST_OF_CALL))
    }
}
