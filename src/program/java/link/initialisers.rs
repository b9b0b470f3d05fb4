//! The initialisation of classes, as procedures that run once, unless the boot has done it.

use std::rc::Rc;

use super::bodies::Body;
use super::procedures::Zeal;
use super::{Failure, Found, Linker, TRAPS};
use crate::program::bir::{
    Builtin, Code, Command, GlobalId, Handler, Op, Operand, ProcId, Scalar, Trap,
};
use crate::program::java::class::{Class, Flags, Origin};
use crate::program::java::descriptor::{OBJECT, dotted};
use crate::program::java::patches::Declared;

/// A larger array is better made only where it is needed.
const LONGEST_EARLY_ARRAY: i32 = 1024;

impl Linker<'_> {
    pub(super) fn initialise(&mut self, body: &mut Body, class: &Rc<Class>) -> Found {
        if body.context.initialised.as_ref() != Some(&class.name)
            && let Some(procedure) = self.initialiser(class)?
        {
            body.effect(Op::Once(procedure), &[]);
        }
        Ok(())
    }

    /// The classes that are initialised before this one, in order.
    fn predecessors(&mut self, class: &Class) -> Found<Vec<Rc<Class>>> {
        let Some(superclass) = class.superclass.as_ref().filter(|_| !class.is_interface()) else {
            return Ok(Vec::new());
        };
        let mut all = vec![self.class(superclass)?];
        self.add_interfaces(class, &mut all)?;
        let has_default = |interface: &Class| {
            interface.methods.iter().any(|m| !m.flags.has(Flags::ABSTRACT | Flags::STATIC))
        };
        all.retain(|earlier| !earlier.is_interface() || has_default(earlier));
        Ok(all)
    }

    fn add_interfaces(&mut self, class: &Class, all: &mut Vec<Rc<Class>>) -> Found {
        for name in &class.interfaces {
            if !all.iter().any(|known| known.name == *name) {
                let interface = self.class(name)?;
                self.add_interfaces(&interface, all)?;
                all.push(interface);
            }
        }
        Ok(())
    }

    /// None, if no thread can tell when the class is initialised.
    pub(super) fn initialiser(&mut self, class: &Rc<Class>) -> Found<Option<ProcId>> {
        if let Some(&known) = self.initialisers.get(&class.name) {
            return Ok(known);
        }
        let has_code = class.method("<clinit>", "()V").is_some();
        if class.origin != Origin::User && has_code && self.boot(class)? {
            self.initialisers.insert(class.name.clone(), None);
            return Ok(None);
        }
        let mut commands = Vec::new();
        for earlier in self.predecessors(class)? {
            commands.extend(
                self.initialiser(&earlier)?.map(|once| Command::new(None, Op::Once(once), &[])),
            );
        }
        let mut call = None;
        if let Some(method) = class.method("<clinit>", "()V").map(|at| (class.clone(), at)) {
            let is_early = class.is_programs()
                && commands.is_empty()
                && self.early.is_some()
                && self.is_plain(&method)?;
            match self.with_zeal(Zeal::None, |linker| linker.procedure(&method)) {
                Ok(procedure) if is_early => self.early.get_or_insert_default().push(procedure),
                Ok(procedure) => call = Some(Op::Call(procedure)),
                Err(Failure::Gap(gap, what)) => call = Some(Op::Gap(gap, what.into())),
                Err(error) => return Err(error),
            }
        }
        let id =
            (call.is_some() || !commands.is_empty()).then(|| self.declare(&dotted(&class.name)));
        self.initialisers.insert(class.name.clone(), id);
        if let Some(id) = id {
            self.model[id].code = self.guarded(commands, call)?;
            if self.model.trap(Trap::Once).is_none() {
                let procedure = self.model_procedure(TRAPS, "onOnce")?;
                self.model.traps.push((Trap::Once, procedure));
            }
        }
        Ok(id)
    }

    /// The predecessors, then the class's own initialiser, whose exception is wrapped.
    fn guarded(&mut self, commands: Vec<Command>, call: Option<Op>) -> Found<Code> {
        let mut code = Code { commands, ..Code::default() };
        code.commands
            .extend(call.map(|op| Command { catch: Some(0), ..Command::new(None, op, &[]) }));
        code.commands.push(Command::new(None, Op::Return, &[]));
        let (to, target) = (code.temporary(Scalar::Ref), code.commands.len() as u32);
        code.catches.push(vec![Handler { ty: None, to, target }]);
        let wrap = Op::Call(self.model_procedure(TRAPS, "fromInitialiser")?);
        code.commands.push(Command::new(Some(to), wrap, &[to.into()]));
        code.commands.push(Command::new(None, Builtin::Throw, &[to.into()]));
        code.prune();
        Ok(code)
    }

    /// Whether a static initialiser only gives its own fields literals and fresh objects.
    fn is_plain(&mut self, method: &Declared) -> Found<bool> {
        let source = self.implementation(method)?;
        let code = self.lift(&source)?;
        let declares = |at: u32| {
            let field = &self.symbols.fields[at as usize];
            field.class == method.0.name
                && method.0.fields.iter().any(|declared| declared.name == field.name)
        };
        let is_class = |operand: &Operand| match *operand {
            Operand::Constant(id) => !matches!(
                self.symbols.literals[id.index()],
                crate::program::java::symbols::Literal::Text(_)
            ),
            _ => false,
        };
        // Only as in an array's initialiser, where a store cannot trap.
        let fits = |array: Operand, index: i32, value: Operand| {
            let mut sources =
                code.commands.iter().filter(|source| source.to.map(Into::into) == Some(array));
            match (sources.next().map(|source| (&source.op, &source.operands[..])), sources.next())
            {
                (Some((Op::New(ty), &[Operand::Int(length)])), None) => {
                    let takes = match (&*self.symbols.classes[ty.index()], value) {
                        ("[Ljava/lang/Object;", _)
                        | ("[Ljava/lang/String;", Operand::Constant(_)) => true,
                        _ => code.kind(value).scalar() != Scalar::Ref,
                    };
                    takes && (0..length).contains(&index)
                }
                _ => false,
            }
        };
        let is_plain =
            |(at, command): (usize, &Command)| match (&command.op, &command.operands[..]) {
                // A class that is named may be missing.
                (_, all) if all.iter().any(is_class) => false,
                (Op::Copy | Op::Return, _) => true,
                (Op::Builtin(Builtin::Store), &[array, Operand::Int(index), value]) => {
                    fits(array, index, value)
                }
                (Op::Goto(target), _) => *target as usize > at,
                (Op::Write(GlobalId(field)), _) => {
                    declares(*field)
                        && code.commands[..at].iter().all(|earlier| earlier.op != command.op)
                }
                (Op::New(ty), [Operand::Int(0..=LONGEST_EARLY_ARRAY)]) => {
                    let element = self.symbols.classes[ty.index()].trim_start_matches('[');
                    element.len() == 1 || element.starts_with("Ljava/lang/")
                }
                (Op::New(ty), []) => &*self.symbols.classes[ty.index()] == OBJECT,
                (op, _) => self.symbols.invoked(op).is_some_and(|(_, callee)| {
                    (&*callee.class, &*callee.name) == (OBJECT, "<init>")
                }),
            };
        Ok(code.commands.iter().enumerate().all(is_plain) && !self.is_watched(method, &code))
    }
}
