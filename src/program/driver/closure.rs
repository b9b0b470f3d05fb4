//! Completes a model that is to be written out, since whoever reads it cannot have more linked.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Compiler, Origin, Subject};
use crate::program::bir::{Gap, Model, Op, ProcId};
use crate::program::checker::{self, Control, Options, Property, Statistics};

/// How far the search for what is lacking goes, in transitions: if the program shows no sign of
/// using a library, and if it does.
const REACH: [u64; 2] = [5_000, 1_000_000];

fn calls_unlinked(model: &Model) -> bool {
    let is_stub = |id: ProcId| matches!(model[id].code.commands[0].op, Op::Gap(Gap::Unlinked, _));
    let users = model.procedures.iter().filter(|procedure| procedure.file.is_some());
    users
        .flat_map(|procedure| &procedure.code.commands)
        .any(|command| model.callees(&command.op).any(is_stub))
}

impl Compiler {
    /// Links all that a search reaches within a bound.
    pub fn close(
        &mut self,
        subject: Subject,
        origin: &mut Origin,
        options: Options,
    ) -> Option<Subject> {
        self.widening_subject(subject, Some(origin), |compiler, subject, origin| {
            let has_run_library =
                origin.as_ref().is_some_and(|origin| origin.program.has_run_library());
            let model = subject.model.focus(None);
            let reach = REACH[usize::from(has_run_library || calls_unlinked(&model))];
            let is_far = AtomicBool::new(false);
            let progress = |statistics: &Statistics| {
                is_far.store(statistics.transitions > reach, Ordering::Relaxed)
            };
            let control = Control {
                deadline: compiler.deadline,
                is_interrupted: &is_far,
                progress: &progress,
            };
            let options = Options {
                properties: Property::all(&model).collect(),
                wants_all: true,
                ..options.clone()
            };
            compiler.widen(origin, &mut checker::check(&model, &options, control, u64::MAX))?;
            Ok(subject)
        })
    }
}
