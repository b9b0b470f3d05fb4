//! The initialisation of classes, by section 5.5 of the Java Virtual Machine Specification.
//!
//! A class gets a procedure that runs once, unless no thread can tell when it is initialised. Then
//! the boot has done it, or it is done before `main`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::predicates::Predicates;
use super::procedures::source;
use super::{Eagerness, Failure, Found, Hierarchy, ModelBuilder, Procedures, TRAPS, Variant};
use crate::program::bir::{
    Builtin, Code, Command, GlobalId, Handler, Op, Operand, ProcId, Scalar, Trap,
};
use crate::program::java::descriptor::{OBJECT, dotted};
use crate::program::java::symbols::Symbols;
use crate::program::java::{Class, Flags, Literal, MethodRef, Name, Origin};

/// A larger array is better made only where it is needed.
const LONGEST_EARLY_ARRAY: i32 = 1024;

#[derive(Default)]
pub(super) struct Initialisers {
    ids: FxHashMap<Name, Option<ProcId>>,
    /// The static initialisers that are run before anything else. None while no more can be added.
    pub early: Option<Vec<ProcId>>,
}

impl Initialisers {
    pub fn known(&self, class: &Class) -> Option<ProcId> {
        *self.ids.get(&class.name)?
    }

    /// The procedure that initialises a class, if it needs one.
    pub fn request(
        &mut self,
        builder: &mut ModelBuilder,
        procedures: &mut Procedures,
        predicates: &Predicates,
        class: &Rc<Class>,
    ) -> Found<Option<ProcId>> {
        if let Some(&known) = self.ids.get(&class.name) {
            return Ok(known);
        }
        let method = MethodRef::static_initialiser(class);
        if class.origin != Origin::User && method.is_some() && builder.boot(class)? {
            self.ids.insert(class.name.clone(), None);
            return Ok(None);
        }
        let mut commands = Vec::new();
        for earlier in predecessors(&mut builder.hierarchy, class)? {
            let once = self.request(builder, procedures, predicates, &earlier)?;
            commands.extend(once.map(|once| Command::new(None, Op::Once(once), &[])));
        }
        let mut call = None;
        if let Some(method) = method {
            let is_early = class.is_programs() && commands.is_empty() && self.early.is_some() && {
                let source = source(builder, &method, &Variant::General)?;
                let code = builder.loader.lift(&source, &mut builder.facts)?;
                is_unobservable(class, &code, &builder.loader.symbols)
                    && !predicates.has_point_in(&mut builder.hierarchy, &method, &code)
            };
            match procedures.request(builder, &method, Variant::General, Eagerness::Lazy) {
                Ok(procedure) if is_early => self.early.get_or_insert_default().push(procedure),
                Ok(procedure) => call = Some(Op::Call(procedure)),
                Err(Failure::Gap(gap, what)) => call = Some(Op::Gap(gap, what.into())),
                Err(error) => return Err(error),
            }
        }
        let id =
            (call.is_some() || !commands.is_empty()).then(|| builder.declare(&dotted(&class.name)));
        self.ids.insert(class.name.clone(), id);
        if let Some(id) = id {
            let wrap = procedures.of_model(builder, TRAPS, "fromInitialiser")?;
            builder.model[id].code = guarded(commands, call, wrap);
            procedures.handle_trap(builder, Trap::Once, "onOnce")?;
        }
        Ok(id)
    }
}

/// The classes that are initialised before this one, in order.
fn predecessors(hierarchy: &mut Hierarchy, class: &Class) -> Found<Vec<Rc<Class>>> {
    let Some(superclass) = class.superclass.as_ref().filter(|_| !class.is_interface()) else {
        return Ok(Vec::new());
    };
    let mut all = vec![hierarchy.class(superclass)?];
    add_interfaces(hierarchy, class, &mut all)?;
    let has_default = |interface: &Class| {
        interface.methods.iter().any(|method| !method.flags.has(Flags::ABSTRACT | Flags::STATIC))
    };
    all.retain(|earlier| !earlier.is_interface() || has_default(earlier));
    Ok(all)
}

fn add_interfaces(hierarchy: &mut Hierarchy, class: &Class, all: &mut Vec<Rc<Class>>) -> Found {
    for name in &class.interfaces {
        if !all.iter().any(|known| known.name == *name) {
            let interface = hierarchy.class(name)?;
            add_interfaces(hierarchy, &interface, all)?;
            all.push(interface);
        }
    }
    Ok(())
}

/// The commands, then the call of the class's own initialiser, whose exception goes through `wrap`.
fn guarded(commands: Vec<Command>, call: Option<Op>, wrap: ProcId) -> Code {
    let mut code = Code { commands, ..Code::default() };
    code.commands.extend(call.map(|op| Command { catch: Some(0), ..Command::new(None, op, &[]) }));
    code.commands.push(Command::new(None, Op::Return, &[]));
    let (to, target) = (code.temporary(Scalar::Ref), code.commands.len() as u32);
    code.catches.push(vec![Handler { ty: None, to, target }]);
    code.commands.push(Command::new(Some(to), Op::Call(wrap), &[to.into()]));
    code.commands.push(Command::new(None, Builtin::Throw, &[to.into()]));
    code.prune();
    code
}

/// Whether a static initialiser's IR only gives its class's fields literals and fresh objects.
fn is_unobservable(class: &Class, code: &Code, symbols: &Symbols) -> bool {
    let declares = |symbol: u32| {
        let field = symbols.field_of(symbol);
        field.class == class.name && class.fields.iter().any(|declared| declared.name == field.name)
    };
    let names_class = |&operand: &Operand| {
        matches!(symbols.literal_of(operand), Some(Literal::Class(_) | Literal::Only(_)))
    };
    // Only as in an array's initialiser, where a store cannot trap.
    let fits = |array: Operand, index: i32, value: Operand| {
        let mut sources =
            code.commands.iter().filter(|source| source.to.map(Into::into) == Some(array));
        match (sources.next().map(|source| (&source.op, &source.operands[..])), sources.next()) {
            (Some((&Op::New(ty), &[Operand::Int(length)])), None) => {
                let takes = match (&*symbols.class_name(ty), value) {
                    ("[Ljava/lang/Object;", _) => true,
                    ("[Ljava/lang/String;", Operand::Constant(_)) => true,
                    _ => code.kind(value).scalar() != Scalar::Ref,
                };
                takes && (0..length).contains(&index)
            }
            _ => false,
        }
    };
    code.commands.iter().enumerate().all(|(at, command)| {
        match (&command.op, &command.operands[..]) {
            // A class that is named may be missing.
            (_, operands) if operands.iter().any(names_class) => false,
            (Op::Copy | Op::Return, _) => true,
            (Op::Builtin(Builtin::Store), &[array, Operand::Int(index), value]) => {
                fits(array, index, value)
            }
            (&Op::Goto(target), _) => target as usize > at,
            (&Op::Write(GlobalId(field)), _) => {
                declares(field)
                    && code.commands[..at].iter().all(|earlier| earlier.op != command.op)
            }
            (&Op::New(ty), [Operand::Int(0..=LONGEST_EARLY_ARRAY)]) => {
                let array = symbols.class_name(ty);
                let element = array.trim_start_matches('[');
                element.len() == 1 || element.starts_with("Ljava/lang/")
            }
            (&Op::New(ty), []) => &*symbols.class_name(ty) == OBJECT,
            (op, _) => symbols.callee(op).is_some_and(|callee| callee.is(OBJECT, "<init>")),
        }
    })
}
