//! Makes a smaller BIR model for one search, and leads its runs back. It knows nothing of Java.
//!
//! Whatever violates a property in a model does so in its reduction. The converse is not trusted: a
//! violation counts only when it has been replayed on the model itself.
//! See `docs/internals/slicing-and-abstraction.md`.

mod assembly;
mod body;
mod confirm;
mod objects;
mod slice;
mod specialise;
mod tidy;

use crate::program::bir::{Code, Model, Op, Operand, ProcId, Relevance};
pub(crate) use confirm::{Confirmer, Loss, Spurious};
pub(crate) use objects::{AbstractionError, summarise};
pub(crate) use slice::{Criterion, Slice, slice};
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

/// The origin of a summary.
const NO_PROCEDURE: ProcId = ProcId(u32::MAX);
/// In the place of a command: all that the procedure does from here on.
const REST_OF_CALL: u32 = u32::MAX;

/// Where a command comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Source {
    /// The command that it stands for. One that only helps has none.
    at: Option<u32>,
    notes: Vec<Note>,
}

impl Reduced {
    /// Nothing is reduced yet.
    pub fn whole(model: &Model) -> Self {
        let origin = |(procedure, id): (&crate::program::bir::Procedure, u32)| Origin {
            id: ProcId(id),
            sources: (0..procedure.code.commands.len()).map(Source::at).collect(),
        };
        let origins = model.procedures.iter().zip(0..).map(origin).collect();
        Self { model: model.clone(), origins }.with_plain_gaps()
    }

    /// Whether a run meets a gap in a pure call depends on whether its result is needed, which a
    /// reduction must not change. So such a call becomes an atomic one, or goes.
    fn with_plain_gaps(mut self) -> Self {
        let model = &mut self.model;
        let (has_gap, relevance) =
            (model.reaching(|command| matches!(command.op, Op::Gap(..))), Relevance::new(model));
        let is_changed: Vec<_> = model
            .procedures
            .iter()
            .zip(has_gap)
            .map(|(procedure, has_gap)| procedure.is_pure && has_gap)
            .collect();
        for (procedure, id) in model.procedures.iter_mut().zip((0..).map(ProcId)) {
            if is_changed[id.index()] {
                (procedure.is_pure, procedure.is_atomic) = (false, true);
            }
            let Code { commands, locals, .. } = &mut procedure.code;
            for (command, next) in commands.iter_mut().zip(1..) {
                if matches!(command.op, Op::Call(callee) if is_changed[callee.index()])
                    && !command.to.is_some_and(|to| relevance.local(id, to))
                {
                    command.operands = command
                        .to
                        .iter()
                        .map(|to| Operand::zero(locals[to.index()].scalar.kind()))
                        .collect();
                    command.op = if command.to.is_some() { Op::Copy } else { Op::Goto(next) };
                }
            }
        }
        self
    }

    /// The commands of the whole model that are left.
    pub fn kept(&self) -> rustc_hash::FxHashSet<(ProcId, usize)> {
        let all = self
            .origins
            .iter()
            .flat_map(|origin| origin.sources.iter().map(|source| (origin.id, source.at)));
        all.filter_map(|(id, at)| Some((id, at.filter(|&at| at != REST_OF_CALL)? as usize)))
            .collect()
    }

    /// Whether a summary stands for some object's methods.
    pub fn is_summarised(&self) -> bool {
        self.origins
            .iter()
            .flat_map(|origin| &origin.sources)
            .any(|source| source.at == Some(REST_OF_CALL))
    }
}
