//! Which commands may bear on a verdict. It is for people, so nothing that is searched depends on it.
//!
//! That is more than a slice keeps. A slice drops what the [`Flow`] has worked out ahead: a constant,
//! a branch that goes one way, a trap that cannot happen, locks that cannot deadlock. Here those are
//! seeds, and no operand is folded, so the commands that settled them are found.

use rustc_hash::FxHashMap;

use super::{Criterion, Level, Slicer, Task};
use crate::base::deadline::Deadline;
use crate::program::bir::{Builtin, Code, Liveness, Local, Model, Op, ProcId, Procedure};
use crate::program::flow::{Flow, Mode, Site};

/// For each command of the user's that may be reached, by its procedure and its position there,
/// whether it may bear on the criterion. None, if the time runs out.
pub(crate) fn bearing(
    model: &Model,
    criterion: &Criterion,
    deadline: Deadline,
) -> Option<FxHashMap<(ProcId, usize), bool>> {
    let flow = &Flow::new(model, deadline)?;
    let mut slicer = Slicer { folds: false, ..Slicer::seeded(flow, criterion) };
    for site in flow.sites().filter(|&site| !matches!(flow.mode(site), Mode::Pure | Mode::Test)) {
        if synchronises(flow, site) || criterion.wants_races && flow.access(site).is_some() {
            slicer.require(site);
        } else if may_be_settled(flow, site) {
            slicer.tasks.extend([Task::Keep(site, Level::Control), Task::Calls(site.instance)]);
        }
    }
    slicer.close(deadline)?;
    let mut all = FxHashMap::default();
    for (instance, slice) in slicer.slices.iter().enumerate() {
        let id = flow.id(instance);
        if model[id].file.is_none() {
            continue;
        }
        let liveness = Liveness::new(&model[id].code, |_, _| true);
        for site in flow.sites_of(instance) {
            *all.entry((id, site.at)).or_default() |= slicer.level(site) > Level::Dropped
                // Its line may be the head of a class, which has a constructor's code.
                || flow.command(site).op == Op::Return
                || !slice.levels.is_empty() && steers(&model[id].code, site.at)
                || may_define_constant(&model[id], &liveness, site.at);
        }
    }
    Some(all)
}

fn synchronises(flow: &Flow, site: Site) -> bool {
    matches!(flow.command(site).op, Op::Spawn(_))
        || flow.is_any(site, &[Builtin::Lock, Builtin::Unlock, Builtin::Join])
}

/// Whether the flow may have ruled out a way on from a command, or a loop's going on for ever.
fn may_be_settled(flow: &Flow, site: Site) -> bool {
    let (command, next) = (flow.command(site), &flow.step(site).next);
    let procedure = &flow.model[flow.id(site.instance)];
    let onward = command.op.falls_through().then_some(site.at as u32 + 1);
    let mut ways = command.op.targets().chain(onward);
    let may_trap = match command.op {
        Op::Get(_) | Op::Put(_) => {
            !procedure.has_receiver || command.operands[0] != Local(0).into()
        }
        Op::Binary(_) => !command.is_pure(&procedure.code.locals),
        Op::New(_) => !command.operands.is_empty(),
        Op::Cast(_) => true,
        _ => command.op.needs_object(),
    };
    may_trap || ways.any(|way| way as usize <= site.at || !next.contains(&way))
}

/// Whether a command is, or stands for, a `break`, a `case` or a `catch`. A slice makes
/// jumps of its own instead.
fn steers(code: &Code, at: usize) -> bool {
    let cases = code.ops().filter(|op| matches!(op, Op::Switch(..))).flat_map(Op::targets);
    let handlers = code.catches.iter().flatten().map(|handler| handler.target);
    matches!(code.commands[at].op, Op::Goto(_))
        || cases.chain(handlers).any(|target| target as usize == at)
}

/// A compiler puts the value of a constant wherever it is used, so nothing reads its variable.
fn may_define_constant(procedure: &Procedure, liveness: &Liveness, at: usize) -> bool {
    let command = &procedure.code.commands[at];
    let is_literal = command.operands.last().is_some_and(|value| value.local().is_none());
    match (&command.op, command.to) {
        (Op::Copy, Some(to)) => is_literal && !liveness.before(at + 1).contains(&to),
        (Op::Put(_), _) => is_literal && procedure.is_constructor,
        _ => false,
    }
}
