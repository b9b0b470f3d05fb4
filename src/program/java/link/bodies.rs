//! Links one method's IR, and spells out what Java leaves implicit: the initialisation of classes,
//! the checks for null, and the failing of assertions.

use std::rc::Rc;

use smallvec::SmallVec;

use super::procedures::{Variant, Zeal};
use super::{ASSERTION, Failure, Found, Linker, TRAPS};
use crate::program::bir::{
    Builtin, Code, Command, FieldId, GlobalId, Handler, Op, Operand, Scalar, Shape, Trap,
};
use crate::program::java::class::{Class, Name, Origin};
use crate::program::java::descriptor::{primitive_in, scalar};
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Literal, Member};

#[derive(Default)]
pub(super) struct Context {
    pub class: Option<Rc<Class>>,
    /// A class that needs no initialising while this code runs.
    pub initialised: Option<Name>,
    /// The JDK's classes are initialised by their own methods, so that a stub initialises nothing.
    pub initialises: Option<Rc<Class>>,
    pub variant: Variant,
    pub has_receiver: bool,
    pub hook: Option<Declared>,
    /// By the positions of its calls.
    pub events: rustc_hash::FxHashMap<usize, super::protocol::Hook>,
}

/// Where the value of a local comes from, if it is assigned in one place only.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Unassigned,
    Command(usize),
    Caught,
    Receiver,
    Other,
}

/// The IR that is being linked, and what one of its commands has become so far.
pub(super) struct Body<'b> {
    code: &'b Code,
    pub context: &'b Context,
    sources: Vec<Source>,
    pub out: SmallVec<[Command; 2]>,
}

impl Body<'_> {
    fn source(&self, mut operand: Operand) -> Source {
        for _ in 0..4 {
            let source = operand.local().map_or(Source::Other, |local| self.sources[local.index()]);
            match source {
                Source::Command(at) if self.code.commands[at].op == Op::Copy => {
                    operand = self.code.commands[at].operands[0]
                }
                _ => return source,
            }
        }
        Source::Other
    }

    fn allocation(&self, operand: Operand) -> Option<crate::program::bir::TypeId> {
        match self.source(operand) {
            Source::Command(at) => {
                if let Op::New(ty) = self.code.commands[at].op {
                    Some(ty)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The commands that read what a command gives.
    pub fn readers(&self, command: &Command) -> impl Iterator<Item = &Command> {
        let result = command.to.map(Operand::from);
        self.code
            .commands
            .iter()
            .filter(move |other| result.is_some_and(|result| other.operands.contains(&result)))
    }

    pub fn may_be_null(&self, operand: Operand) -> bool {
        !matches!(operand, Operand::Constant(_))
            && self.source(operand) != Source::Receiver
            && self.allocation(operand).is_none()
    }

    pub fn effect(&mut self, op: impl Into<Op>, operands: &[Operand]) {
        self.out.push(Command::new(None, op, operands));
    }
}

fn sources(code: &Code, has_receiver: bool) -> Vec<Source> {
    let mut all = vec![Source::Unassigned; code.locals.len()];
    all[..code.parameters].fill(Source::Other);
    all.iter_mut().take(usize::from(has_receiver)).for_each(|first| *first = Source::Receiver);
    let caught = code.catches.iter().flatten().map(|handler| (handler.to, Source::Caught));
    let assigned = code
        .commands
        .iter()
        .enumerate()
        .filter_map(|(at, command)| Some((command.to?, Source::Command(at))));
    for (local, source) in caught.chain(assigned) {
        let known = &mut all[local.index()];
        *known =
            if *known == Source::Unassigned || *known == source { source } else { Source::Other };
    }
    all
}

impl Linker<'_> {
    /// Only what can be reached is linked, so nothing after a gap is taken in.
    pub(super) fn link_code(&mut self, mut code: Code, context: &Context) -> Found<Code> {
        let sources = sources(&code, context.has_receiver);
        let mut body = Body { code: &code, context, sources, out: SmallVec::new() };
        if let Some(class) = &context.initialises {
            body.out
                .extend(self.initialiser(class)?.map(|id| Command::new(None, Op::Once(id), &[])));
        }
        if let Some(hook) = &context.hook {
            let parameters: Vec<_> =
                (0..code.parameters).map(|at| crate::program::bir::Local::at(at).into()).collect();
            self.call_hook(&mut body, hook, &parameters)?;
        }
        let mut commands = std::mem::take(&mut body.out).into_vec();
        let (mut linked, mut catches) =
            (vec![None; code.commands.len()], vec![None; code.catches.len()]);
        // A pure call does not throw, so it needs nothing of the code that only does.
        let (zeal, exits) = (self.zeal, (self.zeal == Zeal::All).then(|| code.exits()));
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            self.zeal =
                if exits.as_ref().is_some_and(|exits| !exits[at]) { Zeal::None } else { zeal };
            if linked[at].is_some() {
                continue;
            }
            let command = &code.commands[at];
            let hook = context.events.get(&at).copied();
            let linked_command =
                (hook.iter().try_for_each(|&hook| self.before_call(&mut body, command, hook)))
                    .and_then(|()| self.link_command(&mut body, command))
                    .and_then(|()| {
                        hook.iter().try_for_each(|&hook| self.after_call(&mut body, command, hook))
                    });
            match linked_command {
                Err(Failure::Gap(gap, what)) => body.effect(Op::Gap(gap, what.into()), &[]),
                other => other?,
            }
            for lowered in &mut body.out {
                let may_throw = !lowered.is_pure(&code.locals)
                    && !matches!(
                        lowered.op,
                        Op::Read(_) | Op::Write(_) | Op::Gap(..) | Op::Mark(..)
                    );
                lowered.catch = command.catch.filter(|_| may_throw);
                lowered.line = command.line;
                if let Some(catch) = lowered
                    .catch
                    .map(|catch| catch as usize)
                    .filter(|&catch| catches[catch].is_none())
                {
                    let handlers = catches[catch].insert(self.link_handlers(&code.catches[catch])?);
                    pending.extend(handlers.iter().map(|handler| handler.target as usize));
                }
                self.prepare_traps(lowered, &code)?;
            }
            pending.extend(
                body.out
                    .iter()
                    .flat_map(|lowered| lowered.op.targets())
                    .map(|target| target as usize),
            );
            pending.extend(
                body.out.iter().all(|lowered| lowered.op.falls_through()).then_some(at + 1),
            );
            linked[at] = Some(std::mem::take(&mut body.out));
        }
        self.zeal = zeal;
        let mut moved = Vec::new();
        for lowered in linked {
            moved.push(commands.len() as u32);
            commands.extend(lowered.into_iter().flatten());
        }
        code.catches = catches.into_iter().map(Option::unwrap_or_default).collect();
        for command in &mut commands {
            command.catch = command.catch.filter(|&catch| !code.catches[catch as usize].is_empty());
        }
        code.commands = commands;
        code.retarget(|target| moved[target as usize]);
        code.prune();
        Ok(code)
    }

    /// Nothing can be thrown that is of a class that cannot be found.
    fn link_handlers(&mut self, handlers: &[Handler]) -> Found<Vec<Handler>> {
        let mut linked = Vec::new();
        for &handler in handlers {
            match handler
                .ty
                .map(|ty| self.ty(&self.symbols.classes[ty.index()].clone()))
                .transpose()
            {
                Err(Failure::Gap(..)) => {}
                ty => linked.push(Handler { ty: ty?, ..handler }),
            }
        }
        Ok(linked)
    }

    fn prepare_traps(&mut self, command: &Command, code: &Code) -> Found {
        use Builtin::{Enlist, Like, Load, NotifyEvery, NotifyOne, Store, Unlock};
        let traps: &[_] = match command.op {
            Op::Binary(_) if !command.is_pure(&code.locals) => &[(Trap::Division, "onDivision")],
            Op::Builtin(Store) if code.kind(command.operands[2]).scalar() == Scalar::Ref => {
                &[(Trap::Index, "onIndex"), (Trap::Store, "onStore")]
            }
            Op::Builtin(Load | Store) => &[(Trap::Index, "onIndex")],
            Op::New(_) | Op::Builtin(Like) if !command.operands.is_empty() => {
                &[(Trap::Size, "onSize")]
            }
            Op::Builtin(Unlock | Enlist | NotifyOne | NotifyEvery) => {
                &[(Trap::Monitor, "onMonitor")]
            }
            Op::Cast(_) => &[(Trap::Cast, "onCast")],
            Op::Once(_) => &[(Trap::Once, "onOnce")],
            _ => &[(Trap::Null, "onNull")],
        };
        for &(trap, name) in traps {
            if self.model.trap(trap).is_none() {
                let procedure = self.model_procedure(TRAPS, name)?;
                self.model.traps.push((trap, procedure));
            }
        }
        Ok(())
    }

    pub(super) fn operands(&mut self, all: &[Operand]) -> Found<SmallVec<[Operand; 2]>> {
        all.iter().map(|&operand| self.operand(operand)).collect()
    }

    fn link_command(&mut self, body: &mut Body, command: &Command) -> Found {
        // The one object of a lambda is made when it is first needed, with its interfaces.
        if let (Op::Copy, [Operand::Constant(id)]) = (&command.op, &command.operands[..])
            && let Literal::Only(name) = self.symbols.literals[id.index()].clone()
        {
            let class = self.class(&name)?;
            self.initialise(body, &class)?;
        }
        if let Some((how, method)) = self.symbols.invoked(&command.op).cloned() {
            return self.link_call(body, command, how, &method);
        }
        let operands = self.operands(&command.operands)?;
        let class = |linker: &Self, ty: crate::program::bir::TypeId| {
            linker.symbols.classes[ty.index()].clone()
        };
        let op = match command.op {
            Op::New(ty) => Op::New(self.link_new(body, &class(self, ty))?),
            Op::Is(ty) => Op::Is(self.ty(&class(self, ty))?),
            Op::Cast(ty) => Op::Cast(self.ty(&class(self, ty))?),
            Op::Get(FieldId(at)) | Op::Put(FieldId(at)) => {
                let declared =
                    self.resolve_field_as(&self.symbols.fields[at as usize].clone(), false)?;
                let field = self.field(&declared)?;
                if command.to.is_some() { Op::Get(field) } else { Op::Put(field) }
            }
            Op::Read(GlobalId(at)) | Op::Write(GlobalId(at)) => {
                return self.link_static(body, command, &self.symbols.fields[at as usize].clone());
            }
            Op::Builtin(op @ (Builtin::Lock | Builtin::Unlock)) => {
                return self.link_locking(body, op, &operands);
            }
            Op::Builtin(Builtin::Throw) => {
                self.before_throw(body, command.operands[0], &operands)?;
                command.op.clone()
            }
            _ => command.op.clone(),
        };
        body.out.push(Command::new(command.to, op, &operands));
        Ok(())
    }

    fn link_new(&mut self, body: &mut Body, name: &str) -> Found<crate::program::bir::TypeId> {
        let ty = self.ty(name)?;
        if let Shape::Record { .. } = self.model[ty].shape {
            let class = self.class(name)?;
            if class.origin == Origin::User {
                self.initialise(body, &class)?;
            }
        }
        self.instantiate(ty);
        Ok(ty)
    }

    /// What has been caught was thrown before, and was looked at then.
    fn before_throw(&mut self, body: &mut Body, thrown: Operand, linked: &[Operand]) -> Found {
        if let Some(ty) = body.allocation(thrown) {
            let ty = self.ty(&self.symbols.classes[ty.index()].clone())?;
            if self.is_subtype(ty, "java/lang/AssertionError") {
                body.effect(Op::Fail(ASSERTION.into()), linked);
            }
        } else if body.source(thrown) != Source::Caught {
            body.effect(Op::Call(self.model_procedure(TRAPS, "beforeThrow")?), linked);
        }
        Ok(())
    }

    fn link_static(&mut self, body: &mut Body, command: &Command, field: &Member) -> Found {
        if let Some(getter) =
            self.loader.patches.getter(&field.class, &field.name).filter(|_| command.to.is_some())
        {
            return self.call_static(body, &getter, command.to, &[]);
        }
        let primitive =
            primitive_in(&field.class).or((&*field.class == "java/lang/Void").then_some("V"));
        if let Some(primitive) =
            primitive.filter(|_| &*field.name == "TYPE" && command.to.is_some())
        {
            body.out.push(Command::new(
                command.to,
                Op::Copy,
                &[Operand::Constant(self.mirror(primitive)?)],
            ));
            return Ok(());
        }
        let declared = self.resolve_field_as(field, true)?;
        self.initialise(body, &declared.0)?;
        if let Some(bits) = self.booted_final(&declared)?.filter(|_| command.to.is_some()) {
            let value = self.import(bits, scalar(&field.descriptor))?;
            body.out.push(Command::new(command.to, Op::Copy, &[value]));
            return Ok(());
        }
        let global = self.global(&declared)?;
        let op = if command.to.is_some() { Op::Read(global) } else { Op::Write(global) };
        body.out.push(Command::new(command.to, op, &self.operands(&command.operands)?));
        Ok(())
    }

    /// The value of an operand that was read from a final static field, which the boot has set.
    pub(super) fn booted_operand(&mut self, body: &Body, operand: Operand) -> Found<Option<u64>> {
        let Source::Command(at) = body.source(operand) else { return Ok(None) };
        let Op::Read(GlobalId(field)) = body.code.commands[at].op else { return Ok(None) };
        let declared = self.resolve_field(&self.symbols.fields[field as usize].clone())?;
        self.booted_final(&declared)
    }
}
