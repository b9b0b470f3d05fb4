//! Outlines a call: its event, the code that it may run, and what it makes.

use super::bodies::Draft;
use super::{Outliner, library};
use crate::program::bir::{Gap, Local, Op};
use crate::program::java::descriptor::{signature, split};
use crate::program::java::{Flags, Invoke, Member, MethodRef, Origin};

use crate::program::java::link::protocol::{CONSTRUCTOR, Made, is_factory};
use crate::program::java::link::{Failure, Found};
use crate::program::typestate::outline::{Action, Call, Gives, Keeps, LibraryEffect, Target};

/// Whether the constructor at a position is the first to get an object that the method has allocated.
fn is_untouched(draft: &Draft, at: usize, object: Local) -> bool {
    let mut earlier = draft.code.commands[..at].iter().rev();
    let last = earlier
        .find(|command| command.to == Some(object) || command.reads().any(|read| read == object));
    last.is_some_and(|command| matches!(command.op, Op::New(_)))
}

impl Outliner<'_> {
    pub(super) fn outline_call(
        &mut self,
        draft: &mut Draft,
        at: usize,
        how: Invoke,
        called: &Member,
        arguments: Vec<Option<Local>>,
    ) -> Found {
        let (command, hook) =
            (&draft.code.commands[at], draft.hooks.get(&at).copied().unwrap_or_default());
        let (to, first) = (draft.result(command), arguments.first().copied().flatten());
        if let Some(object) = first.filter(|_| hook.makes == Some(Made::Receiver)) {
            draft.push(Action::Oblige { object, is_made: false }, false);
        }
        let event = |event: Option<usize>| {
            Some(Action::Event { receiver: first?, ty: hook.receiver, event: event? })
        };
        if let Some(before) = event(hook.event) {
            draft.push(before, false);
        }
        let resolved = self.hierarchy.resolve_method(called)?;
        let name = || signature(&called.class, &called.name, &called.descriptor);
        if resolved.is_static() != (how == Invoke::Static) {
            return Err(Failure::Gap(Gap::Missing, format!("the method `{}`", name())));
        } else if how == Invoke::Static {
            self.initialise(draft, &resolved.class.name)?;
        }
        // As its own class has it.
        let declared = Member { class: resolved.class.name.clone(), ..called.clone() };
        let is_constructor = &*called.name == CONSTRUCTOR;
        let may_be_null =
            how != Invoke::Static && !is_constructor && !draft.is_receiver(command.operands[0]);
        let is_wrapping = is_constructor && library::wraps(&declared);
        match (first, arguments.get(1).copied().flatten(), library::redirects(&declared)) {
            _ if library::exits(&declared) => draft.push(Action::Exit, may_be_null).next.clear(),
            _ if library::is_idle(&declared) && to.is_none() => {
                _ = draft.push(Action::Skip, !is_constructor)
            }
            (from, ..) if library::is_null_check(&declared) => {
                draft.push(to.map_or(Action::Skip, |to| Action::Copy { to, from }), true);
            }
            (from, _, Some(field)) => {
                let field = self.hierarchy.resolve_field(&field)?;
                let cell = self.cell(&field)?;
                draft.push(cell.map_or(Action::Skip, |cell| Action::Put { cell, from }), false);
                draft.push(Action::library(to, arguments, Gives::NoObject), false);
            }
            (Some(wrapper), Some(inner), _) if is_wrapping && is_untouched(draft, at, wrapper) => {
                let takes_more = arguments.len() > 2;
                draft.push(Action::Wrap { wrapper, inner, takes_more }, true);
            }
            _ => {
                let is_library = resolved.class.origin != Origin::User;
                let target = self.target(how, called, resolved)?;
                let effect = self.effect(draft, how, &declared, is_factory(called))?;
                let is_opaque = is_library && library::is_reflective(&declared);
                let call = Action::Call(Box::new(Call { to, arguments, target, effect }));
                draft.push(call, may_be_null).opaque =
                    is_opaque.then(|| format!("reflection by `{}`", name()));
            }
        }
        if hook.outcomes != [None; 2] {
            draft.fork(at, hook.outcomes.map(|outcome| event(outcome).unwrap_or_default()));
        }
        let made = hook.makes.and_then(|made| if made == Made::Receiver { first } else { to });
        if let Some(object) = made {
            draft.push(Action::Oblige { object, is_made: true }, false);
        }
        Ok(())
    }

    fn target(&mut self, how: Invoke, called: &Member, resolved: MethodRef) -> Found<Target> {
        let is_final = resolved.flags.has(Flags::PRIVATE | Flags::FINAL);
        Ok(match how {
            Invoke::Virtual if !is_final && !called.class.starts_with('[') => {
                Target::Method(self.method(called, resolved)?)
            }
            _ => self.procedure(&resolved).map_or(Target::Library, Target::Procedure),
        })
    }

    fn effect(
        &mut self,
        draft: &Draft,
        how: Invoke,
        method: &Member,
        is_factory: bool,
    ) -> Found<LibraryEffect> {
        let has_receiver = how != Invoke::Static;
        let (_, result) = split(&method.descriptor);
        let gives = match self.type_of(result)? {
            None => Gives::NoObject,
            Some(ty) if is_factory => {
                Gives::Fresh(self.add_object(ty, false, Some(draft.point()))?)
            }
            Some(ty) if has_receiver && library::gives_receiver(method) => Gives::Receiver(ty),
            Some(ty) => Gives::Any(ty),
        };
        let keeps = match library::lets_go(method) {
            _ if library::is_idle(method) => Keeps::Nothing,
            true => Keeps::AllButConfinedReceiver,
            false => Keeps::Everything,
        };
        Ok(LibraryEffect { has_receiver, keeps, gives, closes: &*method.name == "close" })
    }
}
