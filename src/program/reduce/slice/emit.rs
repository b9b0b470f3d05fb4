//! Writes a slice: the commands that are kept, each followed by a jump to the next that is.

use indexmap::IndexMap;

use super::{Level, Next, Slicer};
use crate::program::bir::{Builtin, Command, Label, Op, Operand, Scalar, Test, Trap};
use crate::program::flow::{Flow, Mode, Site};
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::Body;
use crate::program::reduce::{Reduced, tidy};

/// Leads the jumps of one instance past the commands that are dropped.
struct Jumps<'a> {
    flow: &'a Flow<'a>,
    instance: usize,
    next: &'a [Next],
    /// Targets that are no kept command. They are written after those.
    stubs: IndexMap<Next, Label>,
}

fn block_for_ever(body: &mut Body) {
    body.effect(Builtin::Await, &[Operand::Int(0), Operand::Null]);
    body.goto_unreachable();
}

impl Jumps<'_> {
    /// The kept command that comes next from a position, if control may go straight there. It may
    /// not skip to a mark, since a predicate must be seen false where the old code was between two
    /// marks.
    fn direct(&self, at: u32) -> Option<Label> {
        let Next::Kept(kept) = self.next[at as usize] else { return None };
        let op = &self.flow.code(self.instance).commands[kept as usize].op;
        (kept == at || !matches!(op, Op::Mark(..))).then_some(kept)
    }

    /// For a jump to a position of the old code, or to none.
    fn label(&mut self, body: &mut Body, at: Option<u32>) -> Label {
        let Some(at) = at else { return body.unreachable() };
        self.direct(at).unwrap_or_else(|| {
            *self.stubs.entry(self.next[at as usize]).or_insert_with(|| body.label())
        })
    }

    /// Goes on from a position of the old code. `following` is the kept command that is written
    /// next.
    fn go_on(&self, body: &mut Body, at: Option<u32>, following: Option<&Site>) {
        let Some(at) = at else { return body.goto_unreachable() };
        if following.is_none_or(|site| self.direct(at) != Some(site.at as Label)) {
            self.jump(body, self.next[at as usize]);
        }
    }

    fn jump(&self, body: &mut Body, next: Next) {
        match next {
            Next::Kept(kept) => body.goto(kept),
            Next::Exit => {
                let result = body.code.result.map(|scalar| Operand::zero(scalar.kind()));
                body.effect(Op::Return, result.as_slice());
            }
            Next::Never if self.flow.instances[self.instance].mode == Mode::Open => {
                block_for_ever(body)
            }
            Next::Never | Next::Several => body.goto_unreachable(),
        }
    }
}

impl Slicer<'_> {
    pub(super) fn emit(&self, whole: &Reduced) -> Reduced {
        let (flow, mut assembly) = (self.flow, Assembly::new(self.flow));
        for instance in (0..self.slices.len()).filter(|&at| !self.slices[at].levels.is_empty()) {
            let mut body = Body::new(flow.code(instance));
            if flow.instances[instance].mode == Mode::Test {
                for (at, command) in flow.code(instance).commands.iter().enumerate() {
                    body.begin(at, command);
                    body.push_for(at, command.clone());
                }
            } else {
                self.write(instance, &mut body, &mut assembly);
            }
            assembly.drafts[instance] = Some(body.into_draft(whole, flow.id(instance)));
        }
        let mut sliced = assembly.finish();
        tidy::drop_declarations(&mut sliced.model);
        sliced
    }

    fn write(&self, instance: usize, body: &mut Body, assembly: &mut Assembly) {
        let (flow, next) = (self.flow, &self.slices[instance].next);
        let mut jumps = Jumps { flow, instance, next, stubs: IndexMap::new() };
        let kept: Vec<_> =
            flow.sites_of(instance).filter(|&site| self.level(site) > Level::Dropped).collect();
        jumps.go_on(body, Some(0), kept.first());
        for (position, &site) in kept.iter().enumerate() {
            body.begin(site.at, flow.command(site));
            let successors = &flow.step(site).next;
            let mut onward = successors.first().copied();
            let Some(mut command) = self.residue(site, body, assembly) else {
                let label = jumps.label(body, onward);
                body.push_for(site.at, Command::new(None, Op::Goto(label), &[]));
                continue;
            };
            if successors.len() > 1 {
                onward = Some(site.at as u32 + 1);
                command.op.retarget(|at| jumps.label(body, successors.contains(&at).then_some(at)));
            }
            command.catch = body.catch_for(flow, site, |body, at| jumps.label(body, Some(at)));
            let falls_through = command.op.falls_through();
            body.push_for(site.at, command);
            if falls_through {
                jumps.go_on(body, onward, kept.get(position + 1));
            }
        }
        for (&next, &label) in &jumps.stubs {
            body.place(label);
            jumps.jump(body, next);
        }
    }

    /// What is left of a kept command. None, if only its place matters.
    fn residue(&self, site: Site, body: &mut Body, assembly: &mut Assembly) -> Option<Command> {
        let (flow, old, step) = (self.flow, self.flow.command(site), self.flow.step(site));
        let operand = |(position, &given)| match self.needs_operand(site, position) {
            true => flow.folded(site.instance, given),
            false => Operand::zero(body.code.kind(given)),
        };
        let operands: Vec<_> = old.operands.iter().enumerate().map(operand).collect();
        if self.starving.contains(&site) {
            let starves = body.value(Builtin::Choose, &[0, 1].map(Operand::Int), Scalar::Int);
            let goes_on = body.branch(starves, Test::Eq, Operand::Int(0));
            block_for_ever(body);
            body.place(goes_on);
        }
        let traps = |trap| step.traps.contains(&trap);
        Some(match assembly.op(site) {
            Some(Op::Goto(_) | Op::Branch(..) | Op::Switch(..)) if step.next.len() < 2 => {
                return None;
            }
            Some(op) if self.level(site) == Level::Full => Command::new(old.to, op, &operands),
            // The rest keep where control goes, and change nothing.
            Some(Op::Builtin(Builtin::Load | Builtin::Store)) if traps(Trap::Index) => {
                let to = body.temporary_like(old.to.map_or_else(|| operands[2], Operand::from));
                Command::new(Some(to), Builtin::Load, &operands[..2])
            }
            Some(op @ Op::Binary(_)) if traps(Trap::Division) => {
                Command::new(Some(body.temporary_like(operands[0])), op, &operands)
            }
            Some(op @ Op::Cast(_)) if traps(Trap::Cast) => Command::new(None, op, &operands),
            Some(op @ (Op::Branch(..) | Op::Switch(..) | Op::Builtin(Builtin::Throw)))
            | Some(op @ (Op::Call(_) | Op::Dispatch(_) | Op::Once(_) | Op::Spawn(_)))
            | Some(op @ Op::Mark(..)) => Command::new(None, op, &operands),
            _ if traps(Trap::Null) => Command::new(None, Builtin::NotNull, &operands[..1]),
            _ => return None,
        })
    }
}
