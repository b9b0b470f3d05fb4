//! Writes the commands that are kept, each followed by the next that is.

use super::control::Next;
use super::{Level, Slicer};
use crate::program::bir::{Builtin, Command, Op, Operand, Scalar, Test, Trap};
use crate::program::flow::{Flow, Mode, Site};
use crate::program::reduce::assembly::Assembly;
use crate::program::reduce::body::{Body, Label};
use crate::program::reduce::{Reduced, Source};

/// Where control goes from what is kept of one instance.
struct Jumps<'a> {
    flow: &'a Flow<'a>,
    instance: usize,
    next: &'a [Next],
    /// What has yet to be written after the commands.
    endings: Vec<(Next, Label)>,
}

/// The thread does nothing more.
fn stop(body: &mut Body) {
    body.help(None, Builtin::Await, &[Operand::Int(0), Operand::Null]);
    let nowhere = body.nowhere();
    body.goto(nowhere);
}

impl Jumps<'_> {
    /// A predicate must be seen false where the old code was between two marks.
    fn skips_to_mark(&self, at: u32) -> bool {
        let is_mark = |position: u32| {
            matches!(self.flow.code(self.instance).commands[position as usize].op, Op::Mark(..))
        };
        matches!(self.next[at as usize], Next::Kept(kept) if kept != at && is_mark(kept))
    }

    fn label(&mut self, body: &mut Body, at: u32) -> Label {
        let next = self.next[at as usize];
        match (next, self.endings.iter().find(|&&(ending, _)| ending == next)) {
            (Next::Kept(kept), _) if !self.skips_to_mark(at) => kept,
            (_, Some(known)) => known.1,
            _ => {
                let label = body.label();
                self.endings.push((next, label));
                label
            }
        }
    }

    /// Goes on with what is kept from a command on. `following` is what is written next.
    fn go(&mut self, body: &mut Body, at: Option<u32>, following: Option<Site>) {
        let Some(at) = at else {
            let nowhere = body.nowhere();
            return body.goto(nowhere);
        };
        match self.next[at as usize] {
            Next::Kept(kept) if self.skips_to_mark(at) => body.goto(kept),
            Next::Kept(kept) if following.is_some_and(|site| site.at == kept as usize) => {}
            Next::Kept(kept) => body.goto(kept),
            next => self.end(body, next),
        }
    }

    fn end(&self, body: &mut Body, next: Next) {
        match next {
            Next::Kept(kept) => body.goto(kept),
            Next::Exit => {
                let result =
                    Vec::from_iter(body.code.result.map(|scalar| Operand::zero(scalar.kind())));
                body.help(None, Op::Return, &result);
            }
            Next::Never if self.flow.instances[self.instance].mode == Mode::Open => stop(body),
            Next::Never | Next::Several => {
                let nowhere = body.nowhere();
                body.goto(nowhere);
            }
        }
    }
}

impl Slicer<'_> {
    pub(super) fn emit(&self, whole: &Reduced) -> Reduced {
        let (flow, mut assembly) = (self.flow, Assembly::new(self.flow));
        for instance in
            (0..self.instances.len()).filter(|&at| !self.instances[at].levels.is_empty())
        {
            let mut body = Body::new(flow.code(instance));
            match flow.instances[instance].mode {
                Mode::Test => body.copy(flow.code(instance)),
                _ => self.write(instance, &mut body, &mut assembly),
            }
            assembly.drafts[instance] = Some(body.finish(whole, flow.instances[instance].id));
        }
        let mut sliced = assembly.finish();
        crate::program::reduce::tidy::drop_declarations(&mut sliced.model);
        sliced
    }

    fn write(&self, instance: usize, body: &mut Body, assembly: &mut Assembly) {
        let flow = self.flow;
        let mut jumps =
            Jumps { flow, instance, next: &self.instances[instance].next, endings: Vec::new() };
        let kept: Vec<_> =
            flow.sites_of(instance).filter(|&site| self.level(site) > Level::Dropped).collect();
        jumps.go(body, Some(0), kept.first().copied());
        for (position, &site) in kept.iter().enumerate() {
            body.begin(site.at, flow.command(site));
            let mut command = self.sliced(site, body, assembly);
            let normal = &flow.step(site).next;
            let mut on = normal.first().copied();
            if let Some(command) = &mut command {
                if normal.len() > 1 {
                    on = Some(site.at as u32 + 1);
                    command.op.retarget(|target| match normal.contains(&target) {
                        true => jumps.label(body, target),
                        false => body.nowhere(),
                    });
                }
                command.catch = body.catch(flow, site, |body, target| jumps.label(body, target));
            }
            let command = command.unwrap_or_else(|| {
                let label = match on {
                    Some(target) => jumps.label(body, target),
                    None => body.nowhere(),
                };
                Command::new(None, Op::Goto(label), &[])
            });
            let falls_through = command.op.falls_through();
            body.push(command, Source::at(site.at));
            falls_through.then(|| jumps.go(body, on, kept.get(position + 1).copied()));
        }
        for &(next, label) in &jumps.endings {
            body.place(label);
            jumps.end(body, next);
        }
    }

    /// What is left of a command, unless that is only its place.
    fn sliced(&self, site: Site, body: &mut Body, assembly: &mut Assembly) -> Option<Command> {
        let (flow, old, step) = (self.flow, self.flow.command(site), self.flow.step(site));
        let operand =
            |(position, &given): (usize, &Operand)| match self.needs_operand(site, position) {
                true => flow.folded(site.instance, given),
                false => Operand::zero(body.code.kind(given)),
            };
        let operands: Vec<_> = old.operands.iter().enumerate().map(operand).collect();
        if self.starving.contains(&site) {
            let bounds = [Operand::Int(0), Operand::Int(1)];
            let (starves, goes_on) =
                (body.compute(Scalar::Int, Builtin::Choose, &bounds), body.label());
            body.help(None, Op::Branch(Test::Eq, goes_on), &[starves, Operand::Int(0)]);
            stop(body);
            body.place(goes_on);
        }
        let traps = |trap| step.traps.contains(&trap);
        let (op, is_full) = (assembly.op(site), self.level(site) == Level::Full);
        Some(match op {
            Some(Op::Goto(_) | Op::Branch(..) | Op::Switch(..)) if step.next.len() < 2 => {
                return None;
            }
            Some(op) if is_full => Command::new(old.to, op, &operands),
            Some(Op::Builtin(Builtin::Load | Builtin::Store)) if traps(Trap::Index) => {
                let kind = body.code.kind(old.to.map_or_else(|| operands[2], Into::into));
                Command::new(
                    Some(body.code.temporary(kind.scalar())),
                    Builtin::Load,
                    &operands[..2],
                )
            }
            Some(op @ Op::Binary(_)) if traps(Trap::Division) => {
                let scalar = body.code.kind(operands[0]).scalar();
                Command::new(Some(body.code.temporary(scalar)), op, &operands)
            }
            Some(op @ Op::Cast(_)) if traps(Trap::Cast) => Command::new(None, op, &operands),
            Some(
                op @ (Op::Branch(..) | Op::Switch(..) | Op::Builtin(Builtin::Throw) | Op::Mark(..)),
            ) => Command::new(None, op, &operands),
            Some(op @ (Op::Call(_) | Op::Dispatch(_) | Op::Once(_) | Op::Spawn(_))) => {
                Command::new(None, op, &operands)
            }
            _ if traps(Trap::Null) => Command::new(None, Builtin::NotNull, &operands[..1]),
            _ => return None,
        })
    }
}
