//! Which locals certainly hold an object, and which hold one that no other thread can reach yet.
//!
//! This is a forward "must" analysis over the whole call graph, without calling contexts.

use fixedbitset::FixedBitSet;

use super::Builtin::{Length, Like, Load, Lock, NotNull, Store, Tag};
use super::{Command, Local, Model, Op, Operand, ProcId};

/// A command, by its procedure and its position.
type Point = (ProcId, usize);

/// Of the locals before one command.
#[derive(Clone, PartialEq)]
struct Known {
    objects: FixedBitSet,
    /// Nothing but this local, and the callers' locals that it was passed from, refers to these.
    fresh: FixedBitSet,
}

impl Known {
    fn nothing(locals: usize) -> Self {
        let none = FixedBitSet::with_capacity(locals);
        Self { objects: none.clone(), fresh: none }
    }

    fn set(&mut self, local: Local, is_object: bool, is_fresh: bool) {
        self.objects.set(local.index(), is_object);
        self.fresh.set(local.index(), is_fresh);
    }

    fn is_object(&self, operand: Operand) -> bool {
        let is_constant = matches!(operand, Operand::Constant(_));
        operand.local().map_or(is_constant, |local| self.objects[local.index()])
    }

    fn is_fresh(&self, operand: Operand) -> bool {
        operand.local().is_some_and(|local| self.fresh[local.index()])
    }
}

/// Whether it changes what is known.
fn meet(into: &mut Option<Known>, other: &Known) -> bool {
    let mut both = into.clone().unwrap_or_else(|| other.clone());
    both.objects.intersect_with(&other.objects);
    both.fresh.intersect_with(&other.fresh);
    into.replace(both) != *into
}

pub(crate) struct Ownership {
    /// For each procedure and each command that can be reached.
    known: Vec<Vec<Option<Known>>>,
    /// For each procedure, the locals that it may copy, store or hand on to one that does.
    leaks: Vec<FixedBitSet>,
}

impl Ownership {
    pub fn new(model: &Model) -> Self {
        let known = model.codes().map(|code| vec![None; code.commands.len()]).collect();
        let leaks = model.codes().map(|code| FixedBitSet::with_capacity(code.locals.len()));
        let mut all = Self { known, leaks: leaks.collect() };
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for (at, code) in model.codes().enumerate().rev() {
                for command in &code.commands {
                    for local in Vec::from_iter(all.leaked(model, command)) {
                        is_changed |= !all.leaks[at].put(local.index());
                    }
                }
            }
        }
        let mut pending = Vec::new();
        for root in model.traps.iter().map(|&(_, handler)| handler).chain([model.start]) {
            all.known[root.index()][0] = Some(Known::nothing(model[root].code.locals.len()));
            pending.push((root, 0));
        }
        while let Some((id, at)) = pending.pop() {
            all.propagate(model, id, at, &mut pending);
        }
        all
    }

    pub fn is_object(&self, id: ProcId, at: usize, operand: Operand) -> bool {
        self.known[id.index()][at].as_ref().is_some_and(|known| known.is_object(operand))
    }

    pub fn is_fresh(&self, id: ProcId, at: usize, operand: Operand) -> bool {
        self.known[id.index()][at].as_ref().is_some_and(|known| known.is_fresh(operand))
    }

    fn leaked(&self, model: &Model, command: &Command) -> impl Iterator<Item = Local> {
        let leaks = move |position: usize| match command.op {
            Op::Put(_) => position == 1,
            Op::Builtin(Store) => position == 2,
            Op::Call(_) | Op::Dispatch(_) => {
                model.callees(&command.op).any(|callee| self.leaks[callee.index()][position])
            }
            Op::Get(_) | Op::Is(_) | Op::Cast(_) | Op::Branch(..) => false,
            Op::Fail(_) | Op::Mark(..) | Op::Builtin(Load | Length | NotNull | Tag) => false,
            _ => true,
        };
        let leaking = command.operands.iter().enumerate().filter(move |&(at, _)| leaks(at));
        leaking.filter_map(|(_, operand)| operand.local())
    }

    fn propagate(&mut self, model: &Model, id: ProcId, at: usize, pending: &mut Vec<Point>) {
        let Some(mut known) = self.known[id.index()][at].clone() else { return };
        let code = &model[id].code;
        let command @ Command { op, operands, .. } = &code.commands[at];
        let needs_object = matches!(op, Op::Get(_) | Op::Put(_) | Op::Dispatch(_) | Op::Spawn(_))
            || matches!(op, Op::Builtin(Load | Store | Length | NotNull | Lock));
        for callee in model.callees(&command.op) {
            let mut entry = Known::nothing(model[callee].code.locals.len());
            for (&operand, position) in operands.iter().zip(0..model[callee].code.parameters) {
                let is_alone = operands.iter().filter(|other| **other == operand).count() == 1;
                let is_fresh = known.is_fresh(operand) && is_alone && !matches!(op, Op::Spawn(_));
                let is_object = known.is_object(operand) || needs_object && position == 0;
                entry.set(Local::at(position), is_object, is_fresh);
            }
            pending.extend(meet(&mut self.known[callee.index()][0], &entry).then_some((callee, 0)));
        }
        self.leaked(model, command).for_each(|local| known.fresh.remove(local.index()));
        let mut flow = |next: usize, known: &Known| {
            pending.extend(meet(&mut self.known[id.index()][next], known).then_some((id, next)));
        };
        for handler in code.handlers(command) {
            let mut caught = known.clone();
            caught.set(handler.to, true, false);
            flow(handler.target as usize, &caught);
        }
        if needs_object && let Some(Operand::Local(first)) = operands.first() {
            known.objects.insert(first.index());
        }
        if let Some(to) = command.to {
            let is_new = matches!(command.op, Op::New(_) | Op::Builtin(Like));
            let is_copy = command.op == Op::Copy && known.is_object(command.operands[0]);
            known.set(to, is_new || is_copy || matches!(command.op, Op::Intern(_)), is_new);
        }
        code.normal_successors(at).for_each(|next| flow(next, &known));
    }
}
