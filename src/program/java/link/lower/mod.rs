//! Lowers one method's IR to BIR. It resolves the symbols, and spells out what Java leaves implicit:
//! the initialisation of classes, the checks for null, and the failing of assertions.

mod body;
mod calls;
mod handles;
mod orders;
mod primitives;

use std::rc::Rc;

use smallvec::SmallVec;

use super::initialisers::Initialisers;
use super::monitor::{HookedCall, Monitor};
use super::reflection::Tables;
use super::{ASSERTION, Eagerness, Failure, Found, ModelBuilder, Predicates, Procedures, TRAPS};
use crate::program::bir::{
    Builtin, Code, Command, FieldId, GlobalId, Handler, Local, Op, Operand, ProcId, Scalar, Trap,
    TypeId,
};
use crate::program::java::descriptor::{primitive_in, scalar};
use crate::program::java::{Class, FieldRef, Flags, Literal, Member, Origin, Request};
use body::Body;
pub(super) use body::Context;
pub(super) use calls::Wrappers;
pub(super) use primitives::FACT;

/// What lowering may add to. It has no state of its own between two methods.
pub(super) struct Lowering<'l, 'g> {
    pub request: &'l Request,
    pub builder: &'l mut ModelBuilder,
    pub procedures: &'l mut Procedures,
    pub initialisers: &'l mut Initialisers,
    pub tables: &'l mut Tables,
    pub wrappers: &'l mut Wrappers,
    pub predicates: &'l Predicates<'g>,
    pub monitor: Option<&'l mut Monitor<'g>>,
}

impl Lowering<'_, '_> {
    /// Gives a procedure the lowering of some IR.
    pub fn define(&mut self, id: ProcId, code: Code, context: &Context) -> Found {
        self.builder.model[id].code = self.lower(code, context)?;
        Ok(())
    }

    /// Only the commands that can be reached are lowered, so nothing after a gap is linked.
    pub fn lower(&mut self, mut code: Code, context: &Context) -> Found<Code> {
        let mut body = Body::new(&code, context);
        if let Some(class) = &context.initialises
            && let Some(once) = self.initialiser(class)?
        {
            body.effect(Op::Once(once), &[]);
        }
        if let Some(patch) = &context.before {
            let parameters: Vec<_> = (0..code.parameters).map(|at| Local::at(at).into()).collect();
            self.call_before(&mut body, patch, &parameters)?;
        }
        let mut commands = std::mem::take(&mut body.out).into_vec();
        let (mut lowered, mut catches) =
            (vec![None; code.commands.len()], vec![None; code.catches.len()]);
        // A pure call does not throw, so it needs nothing of the code that only does.
        let exits = (context.eagerness == Eagerness::All).then(|| code.exits());
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            if lowered[at].is_some() {
                continue;
            }
            let only_throws = exits.as_ref().is_some_and(|exits| !exits[at]);
            body.command = &code.commands[at];
            body.eagerness = if only_throws { Eagerness::Lazy } else { context.eagerness };
            match self.lower_monitored(&mut body, at) {
                Err(Failure::Gap(gap, what)) => body.effect(Op::Gap(gap, what.into()), &[]),
                other => other?,
            }
            for new in &mut body.out {
                let may_throw = !new.is_pure(&code.locals)
                    && !matches!(new.op, Op::Read(_) | Op::Write(_) | Op::Gap(..) | Op::Mark(..));
                new.catch = body.command.catch.filter(|_| may_throw);
                (new.line, new.offset) = (body.command.line, body.command.offset);
                if let Some(catch) = new.catch.map(|catch| catch as usize)
                    && catches[catch].is_none()
                {
                    let handlers =
                        catches[catch].insert(self.lower_handlers(&code.catches[catch])?);
                    pending.extend(handlers.iter().map(|handler| handler.target as usize));
                }
                for &(trap, name) in traps_of(new, &code) {
                    self.procedures.handle_trap(self.builder, trap, name)?;
                }
            }
            pending.extend(body.out.iter().flat_map(|new| new.op.targets()).map(|to| to as usize));
            pending.extend(body.out.iter().all(|new| new.op.falls_through()).then_some(at + 1));
            lowered[at] = Some(std::mem::take(&mut body.out));
        }
        let mut moved = Vec::new();
        for new in lowered {
            moved.push(commands.len() as u32);
            commands.extend(new.into_iter().flatten());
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
    fn lower_handlers(&mut self, handlers: &[Handler]) -> Found<Vec<Handler>> {
        let mut lowered = Vec::new();
        for &handler in handlers {
            match handler.ty.map(|ty| self.builder.hierarchy.resolve_type(ty)).transpose() {
                Err(Failure::Gap(..)) => {}
                ty => lowered.push(Handler { ty: ty?, ..handler }),
            }
        }
        Ok(lowered)
    }

    /// A command, with what a typestate's monitor does before and after it.
    fn lower_monitored(&mut self, body: &mut Body, at: usize) -> Found {
        let (Some(&hook), Some(class)) = (body.context.hooks.get(&at), &body.context.class) else {
            return self.lower_command(body);
        };
        let hooked = HookedCall { class, command: body.command, hook };
        if let Some(monitor) = &mut self.monitor {
            monitor.before(self.builder, hooked, &mut body.out)?;
        }
        self.lower_command(body)?;
        if let Some(monitor) = &mut self.monitor {
            monitor.after(self.builder, hooked, &mut body.out)?;
        }
        Ok(())
    }

    fn lower_command(&mut self, body: &mut Body) -> Found {
        let (command, symbols) = (body.command, &self.builder.loader.symbols);
        // The one object of a lambda is made when it is first needed, with its interfaces.
        if command.op == Op::Copy
            && let Some(Literal::Only(name)) = symbols.literal_of(command.operands[0])
        {
            let class = self.builder.hierarchy.class(&name)?;
            self.initialise(body, &class)?;
        }
        if let Some((how, method)) = symbols.invoked(&command.op) {
            return self.lower_call(body, how, &method);
        }
        let operands = self.operands(&body.command.operands)?;
        let op = match command.op {
            Op::New(ty) => Op::New(self.lower_new(body, ty)?),
            Op::Is(ty) => Op::Is(self.builder.hierarchy.resolve_type(ty)?),
            Op::Cast(ty) => Op::Cast(self.builder.hierarchy.resolve_type(ty)?),
            Op::Get(FieldId(symbol)) | Op::Put(FieldId(symbol)) => {
                let field =
                    self.builder.hierarchy.resolve_field_as(&symbols.field_of(symbol), false)?;
                let field = self.builder.field(&field)?;
                if command.to.is_some() { Op::Get(field) } else { Op::Put(field) }
            }
            Op::Read(GlobalId(symbol)) => {
                return self.read_static(body, &symbols.field_of(symbol));
            }
            Op::Write(GlobalId(symbol)) => {
                let field = self.static_field(body, &symbols.field_of(symbol))?;
                Op::Write(self.builder.global(&field)?)
            }
            Op::Builtin(Builtin::Lock) => {
                self.tell_models(body, "watchesStates", "beforeLock", &operands)?;
                body.effect(Builtin::Lock, &operands);
                self.tell_models(body, "watchesStates", "afterLock", &[])?;
                return self.tell_models(body, "pinsThreads", "countLock", &[]);
            }
            Op::Builtin(Builtin::Unlock) => {
                body.effect(Builtin::Unlock, &operands);
                return self.tell_models(body, "pinsThreads", "countUnlock", &[]);
            }
            Op::Builtin(Builtin::Throw) => {
                self.before_throw(body, command.operands[0], &operands)?;
                command.op.clone()
            }
            _ => command.op.clone(),
        };
        body.give(op, &operands);
        Ok(())
    }

    fn operands(&mut self, all: &[Operand]) -> Found<SmallVec<[Operand; 2]>> {
        all.iter().map(|&operand| self.builder.operand(operand)).collect()
    }

    fn model_procedure(&mut self, class: &str, name: &str) -> Found<ProcId> {
        self.procedures.of_model(self.builder, class, name)
    }

    pub fn initialiser(&mut self, class: &Rc<Class>) -> Found<Option<ProcId>> {
        self.initialisers.request(self.builder, self.procedures, self.predicates, class)
    }

    fn initialise(&mut self, body: &mut Body, class: &Rc<Class>) -> Found {
        if body.context.initialised.as_ref() != Some(&class.name)
            && let Some(once) = self.initialiser(class)?
        {
            body.effect(Op::Once(once), &[]);
        }
        Ok(())
    }

    fn lower_new(&mut self, body: &mut Body, symbol: TypeId) -> Found<TypeId> {
        let ty = self.builder.hierarchy.resolve_type(symbol)?;
        if let Some(class) = self.builder.hierarchy[ty].class.clone()
            && class.origin == Origin::User
        {
            self.initialise(body, &class)?;
        }
        self.builder.instantiate(ty);
        Ok(ty)
    }

    /// Tells the models of a monitor that is taken or given back, if a fact says that they care.
    fn tell_models(
        &mut self,
        body: &mut Body,
        fact: &str,
        method: &str,
        operands: &[Operand],
    ) -> Found {
        if self.builder.facts.ask(fact) {
            body.effect(Op::Call(self.model_procedure("java/lang/Monitors", method)?), operands);
        }
        Ok(())
    }

    /// Throwing an `AssertionError` fails the property, unless a test may expect it. What has been
    /// caught was checked before.
    fn before_throw(&mut self, body: &mut Body, thrown: Operand, lowered: &[Operand]) -> Found {
        if self.builder.facts.ask("isTest") {
            return Ok(());
        }
        if let Some(&Op::New(ty)) = body.producer(thrown) {
            let ty = self.builder.hierarchy.resolve_type(ty)?;
            if self.builder.hierarchy.is_subtype(ty, "java/lang/AssertionError") {
                body.effect(Op::Fail(ASSERTION.into()), lowered);
            }
        } else if !body.is_caught(thrown) {
            body.effect(Op::Call(self.model_procedure(TRAPS, "beforeThrow")?), lowered);
        }
        Ok(())
    }

    fn read_static(&mut self, body: &mut Body, field: &Member) -> Found {
        if let Some(getter) = self.builder.loader.patches.getter(&field.class, &field.name) {
            return self.static_call(body, &getter).map(|call| body.give(call, &[]));
        }
        let primitive =
            primitive_in(&field.class).or((&*field.class == "java/lang/Void").then_some("V"));
        if let Some(primitive) = primitive.filter(|_| &*field.name == "TYPE") {
            body.give(Op::Copy, &[self.builder.mirror(primitive)?]);
            return Ok(());
        }
        let field = self.static_field(body, field)?;
        match self.booted_value(&field)? {
            Some(bits) => {
                body.give(Op::Copy, &[self.builder.import(bits, scalar(&field.descriptor))?])
            }
            None => body.give(Op::Read(self.builder.global(&field)?), &[]),
        }
        Ok(())
    }

    /// Resolves a static field and initialises its class.
    fn static_field(&mut self, body: &mut Body, field: &Member) -> Found<FieldRef> {
        let field = self.builder.hierarchy.resolve_field_as(field, true)?;
        self.initialise(body, &field.class).map(|()| field)
    }

    /// The bits of a static field, if it is final and the boot has initialised its class.
    fn booted_value(&mut self, field: &FieldRef) -> Found<Option<u64>> {
        let is_booted = field.class.origin != Origin::User
            && field.flags.has(Flags::FINAL)
            && self.builder.image.boot().is_some()
            && self.initialiser(&field.class)?.is_none();
        Ok(self.builder.image.boot().filter(|_| is_booted).and_then(|boot| boot.global(field)))
    }

    /// The same for an operand that was read from a static field.
    fn booted_operand(&mut self, body: &Body, operand: Operand) -> Found<Option<u64>> {
        let Some(&Op::Read(GlobalId(symbol))) = body.producer(operand) else { return Ok(None) };
        let field =
            self.builder.hierarchy.resolve_field(&self.builder.loader.symbols.field_of(symbol))?;
        self.booted_value(&field)
    }
}

/// The traps that a command may spring, each with its method in the models' `Traps`.
fn traps_of(command: &Command, code: &Code) -> &'static [(Trap, &'static str)] {
    use Builtin::{Enlist, Like, Load, NotifyEvery, NotifyOne, Store, Unlock};
    match command.op {
        Op::Binary(_) if !command.is_pure(&code.locals) => &[(Trap::Division, "onDivision")],
        Op::Builtin(Store) if code.kind(command.operands[2]).scalar() == Scalar::Ref => {
            &[(Trap::Index, "onIndex"), (Trap::Store, "onStore")]
        }
        Op::Builtin(Load | Store) => &[(Trap::Index, "onIndex")],
        Op::New(_) | Op::Builtin(Like) if !command.operands.is_empty() => &[(Trap::Size, "onSize")],
        Op::Builtin(Unlock | Enlist | NotifyOne | NotifyEvery) => &[(Trap::Monitor, "onMonitor")],
        Op::Cast(_) => &[(Trap::Cast, "onCast")],
        Op::Once(_) => &[(Trap::Once, "onOnce")],
        _ => &[(Trap::Null, "onNull")],
    }
}
