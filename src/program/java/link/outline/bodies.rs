//! Outlines one method's IR. Each command becomes a few nodes.

use rustc_hash::FxHashMap;

use super::{Outliner, library};
use crate::program::bir::{
    Builtin, Code, Command, FieldId, Gap, GlobalId, Handler, Kind, Liveness, Local, Op, Operand,
    ProcId, Test,
};
use crate::program::java::descriptor::{OBJECT, STRING, class_of, dotted, of_class, split};
use crate::program::java::{Flags, Literal, MethodRef, Origin};

use crate::program::java::link::protocol::{Hook, receivers};
use crate::program::java::link::{Failure, Found};
use crate::program::typestate::outline::{Action, Catch, Gives, Node, Point, Procedure};

/// A procedure so far.
pub(super) struct Draft<'c> {
    id: ProcId,
    pub code: &'c Code,
    pub method: Option<&'c MethodRef>,
    pub hooks: FxHashMap<usize, Hook>,
    /// Whether each local is the receiver.
    receivers: Vec<bool>,
    locals: usize,
    nodes: Vec<Node>,
    initialisers: indexmap::IndexSet<ProcId>,
    forks: Vec<Fork>,
}

/// A call whose result is an event.
struct Fork {
    /// The position of its command.
    call: usize,
    /// The node after it has given `false`, and that after `true`.
    outcomes: [u32; 2],
}

impl Draft<'_> {
    /// Of the next node.
    pub fn point(&self) -> Point {
        Point { id: self.id, at: self.nodes.len() as u32 }
    }

    pub fn push(&mut self, action: Action, traps: bool) -> &mut Node {
        let next = [self.nodes.len() as u32 + 1].into_iter().collect();
        self.nodes.push(Node { action, traps, next, ..Node::default() });
        self.nodes.last_mut().expect("it has been pushed")
    }

    /// What happens after the call at a position has given `false`, and what after `true`.
    pub fn fork(&mut self, call: usize, outcomes: [Action; 2]) {
        let first = self.point().at + 1;
        self.push(Action::Skip, false).next.push(first + 1);
        for outcome in outcomes {
            self.push(outcome, false).next[0] = first + 2;
        }
        self.forks.push(Fork { call, outcomes: [first, first + 1] });
    }

    /// If a call's result is tested at once, each of its outcomes goes only its own way.
    fn follow_tests(&mut self, firsts: &[usize]) {
        for &Fork { call, outcomes } in &self.forks {
            let [command, test, ..] = &self.code.commands[call..] else { continue };
            let ways = match test.op {
                Op::Branch(Test::Eq, target) => [target as usize, call + 2],
                Op::Branch(Test::Ne, target) => [call + 2, target as usize],
                _ => continue,
            };
            if command.to.is_some_and(|to| test.operands[..] == [to.into(), Operand::Int(0)]) {
                for (outcome, way) in outcomes.into_iter().zip(ways) {
                    self.nodes[outcome as usize].next[0] = firsts[way] as u32;
                }
            }
        }
    }

    /// The operand, if it is a local that holds a reference.
    fn reference(&self, operand: Operand) -> Option<Local> {
        operand.local().filter(|&local| self.code.kind(local) == Kind::Ref)
    }

    /// The local that a command assigns, if it is a reference.
    pub fn result(&self, command: &Command) -> Option<Local> {
        self.reference(command.to?.into())
    }

    pub fn is_receiver(&self, operand: Operand) -> bool {
        operand.local().is_some_and(|local| self.receivers.get(local.index()) == Some(&true))
    }
}

impl Outliner<'_> {
    pub(super) fn outline_method(&mut self, method: &MethodRef) -> Found<Procedure> {
        let class = &method.class;
        let code = match method.flags.has(Flags::NATIVE) {
            true => {
                let mut out = self.hierarchy.loader.emitter(&method.descriptor, method.is_static());
                let what = format!("the native method `{}`", method.full_name());
                out.effect(Op::Gap(Gap::Unsupported, what.into()), &[]);
                out.finish()
            }
            false => self.hierarchy.loader.lift(method, &mut self.facts)?,
        };
        let (mut procedure, (parameters, result)) =
            (self.outline_code(Some(method), &code)?, split(&method.descriptor));
        let receiver = (!method.is_static()).then(|| of_class(&class.name));
        for descriptor in receiver.as_deref().into_iter().chain(parameters) {
            procedure.parameters.push(self.type_of(descriptor)?);
        }
        if library::is_given_its_caller(&method.name, &method.descriptor) {
            procedure.nodes[0].opaque =
                Some(format!("the formatter that `{}` is given", method.full_name()));
            procedure.nodes[0].line = code.commands.first().map_or(0, |command| command.line);
        }
        let file = class.source.clone().unwrap_or_default();
        Ok(Procedure { name: method.full_name(), file, result: self.type_of(result)?, ..procedure })
    }

    pub fn outline_code(&mut self, method: Option<&MethodRef>, code: &Code) -> Found<Procedure> {
        let hooks = |method| self.events.hooks(&mut self.hierarchy, &mut self.facts, method, code);
        let has_receiver = method.is_some_and(|method| !method.is_static());
        let mut draft = Draft {
            id: ProcId::at(self.outline.procedures.len()),
            code,
            method,
            hooks: method.map(hooks).transpose()?.unwrap_or_default(),
            receivers: if has_receiver { receivers(code) } else { Vec::new() },
            locals: code.locals.len(),
            nodes: Vec::new(),
            initialisers: indexmap::IndexSet::new(),
            forks: Vec::new(),
        };
        draft.push(Action::Skip, false);
        let mut firsts = Vec::new();
        for (at, command) in code.commands.iter().enumerate() {
            firsts.push(draft.nodes.len());
            match self.outline_command(&mut draft, at, command) {
                Err(Failure::Gap(_, what)) => self.outline_gap(&mut draft, command, what)?,
                other => other?,
            }
            if draft.nodes.len() == firsts[at] {
                draft.push(Action::Skip, false);
            }
        }
        firsts.push(draft.nodes.len());
        draft.push(Action::Unwind, false).next.clear();
        for (at, command) in code.commands.iter().enumerate() {
            self.join(&mut draft.nodes[firsts[at]..firsts[at + 1]], code, command, &firsts);
            draft.nodes[firsts[at]].statement = Some(at as u32);
        }
        draft.follow_tests(&firsts);
        let Draft { locals, nodes, initialisers, .. } = draft;
        let (name, file, parameters) = Default::default();
        Ok(Procedure {
            name,
            file,
            parameters,
            result: None,
            locals,
            nodes,
            live: Liveness::new(code, |_, local| code.kind(local) == Kind::Ref),
            statements: code.commands.len(),
            initialisers: Vec::from_iter(initialisers),
        })
    }

    /// Gives a command's nodes its line, its jumps and its handlers.
    fn join(&self, nodes: &mut [Node], code: &Code, command: &Command, firsts: &[usize]) {
        let (handlers, first) =
            (code.handlers(command), |target: u32| firsts[target as usize] as u32);
        let class_name = |ty| self.hierarchy.loader.symbols.class_name(ty);
        let catches_all = |ty| &*class_name(ty) == "java/lang/Throwable";
        // No handler after one that catches everything gets anything from here.
        let last_handler = handlers.iter().position(|handler| handler.ty.is_none_or(catches_all));
        let reached = last_handler.map_or(handlers, |last| &handlers[..=last]);
        let catch = |handler: &Handler| Catch { to: handler.to, target: first(handler.target) };
        for node in nodes.iter_mut() {
            node.line = command.line;
            node.handlers = reached.iter().map(catch).collect();
            node.may_unwind = last_handler.is_none();
        }
        let Some(last) = nodes.last_mut() else { return };
        let mut caught = handlers.iter().filter_map(|handler| handler.ty).map(class_name);
        if let Some(class) = caught.find(|class| library::may_strike_anywhere(class)) {
            last.opaque.get_or_insert(format!("a handler of `{}`", dotted(&class)));
        }
        if !command.op.falls_through() {
            last.next.clear();
        }
        last.next.extend(command.op.targets().map(first));
        if matches!((&last.action, &command.op), (Action::Test(_), Op::Branch(Test::Ne, _))) {
            last.next.reverse();
        }
    }

    /// What cannot be seen is taken for the library, so that the rest is still analysed.
    fn outline_gap(&mut self, draft: &mut Draft, command: &Command, what: String) -> Found {
        let arguments = command.operands.iter().map(|&operand| draft.reference(operand));
        let gives = Gives::Any(self.hierarchy.ty(OBJECT)?);
        let call = Action::library(draft.result(command), arguments.collect(), gives);
        draft.push(call, false).opaque = Some(what);
        Ok(())
    }

    /// A constant gets a local of its own.
    pub(super) fn operand(&mut self, draft: &mut Draft, operand: Operand) -> Found<Option<Local>> {
        let Some(literal) = self.hierarchy.loader.symbols.literal_of(operand) else {
            return Ok(draft.reference(operand));
        };
        let class = match literal {
            Literal::Text(_) => STRING.into(),
            Literal::Only(class) => self.initialise(draft, &class).map(|()| class)?,
            // The library initialises an enum to get at its values.
            Literal::Class(descriptor) if descriptor.starts_with('L') => {
                self.initialise(draft, class_of(&descriptor)).map(|()| "java/lang/Class".into())?
            }
            Literal::Class(_) => "java/lang/Class".into(),
        };
        let (ty, to) = (self.hierarchy.ty(&class)?, Local::at(draft.locals));
        draft.locals += 1;
        let object = self.object(ty, None)?;
        draft.push(Action::New { to, object }, false);
        Ok(Some(to))
    }

    /// An initialiser may throw, unless the code that is running shows that it has begun.
    pub(super) fn initialise(&mut self, draft: &mut Draft, class: &str) -> Found {
        let all = self.initialisers(class)?;
        if !all.is_empty() && draft.method.is_none_or(|method| *method.class.name != *class) {
            draft.push(Action::Skip, true);
        }
        draft.initialisers.extend(all);
        Ok(())
    }

    fn outline_command(&mut self, draft: &mut Draft, at: usize, command: &Command) -> Found {
        let operands = command.operands.iter().map(|&operand| self.operand(draft, operand));
        let (operands, to) = (operands.collect::<Found<Vec<_>>>()?, draft.result(command));
        if let Some((how, called)) = self.hierarchy.loader.symbols.invoked(&command.op) {
            return self.outline_call(draft, at, how, &called, operands);
        }
        let operand = |at: usize| operands.get(at).copied().flatten();
        let cleared = to.map_or(Action::Skip, |to| Action::Copy { to, from: None });
        let mut traps = !command.is_pure(&draft.code.locals);
        let action = match (&command.op, to, operand(0)) {
            (Op::Copy, Some(to), from) => Action::Copy { to, from },
            (&Op::New(ty), Some(to), _) => {
                let class = self.hierarchy.loader.symbols.class_name(ty);
                let ty = self.hierarchy.ty(&class)?;
                self.initialise(draft, &class)?;
                traps = !matches!(command.operands[..], [] | [Operand::Int(0..)]);
                Action::New { to, object: self.object(ty, Some(draft.point()))? }
            }
            (&(Op::Get(FieldId(field)) | Op::Put(FieldId(field))), ..)
            | (&(Op::Read(GlobalId(field)) | Op::Write(GlobalId(field))), ..) => {
                return self.access(draft, command, field, &operands);
            }
            (Op::Builtin(Builtin::Load), Some(to), Some(array)) => Action::Load { to, array },
            (Op::Builtin(Builtin::Store), _, Some(array)) => {
                operand(2).map_or(Action::Skip, |from| Action::Store { array, from })
            }
            (Op::Builtin(Builtin::Throw), _, thrown) => Action::Throw(thrown),
            (Op::Return, _, result) => Action::Return(result),
            (Op::Branch(Test::Eq | Test::Ne, _), _, Some(local))
                if command.operands[1] == Operand::Null =>
            {
                Action::Test(local)
            }
            (Op::Gap(gap, what), ..) => return Err(Failure::Gap(*gap, what.to_string())),
            _ => cleared,
        };
        let only_jumps = command.op == Op::Return || command.op.targets().next().is_some();
        draft.push(action, traps && !only_jumps);
        if let Some(object) = to.filter(|_| draft.hooks.contains_key(&at)) {
            draft.push(Action::Oblige { object, is_made: true }, false);
        }
        Ok(())
    }

    /// Of a field, by its symbol.
    fn access(
        &mut self,
        draft: &mut Draft,
        command: &Command,
        field: u32,
        operands: &[Option<Local>],
    ) -> Found {
        let is_static = matches!(command.op, Op::Read(_) | Op::Write(_));
        let traps = !is_static && !draft.is_receiver(command.operands[0]);
        let member = self.hierarchy.loader.symbols.field_of(field);
        let declared = self.hierarchy.resolve_field_as(&member, is_static)?;
        if is_static {
            self.initialise(draft, &declared.class.name)?;
        }
        let to = draft.result(command);
        let is_hidden =
            declared.class.origin != Origin::User && &*declared.class.name != "java/lang/System";
        let action = match (self.cell(&declared)?, to) {
            (None, _) => Action::Skip,
            (Some(cell), _) if is_hidden => {
                let gives = self.outline.cells[cell].ty.map_or(Gives::NoObject, Gives::Any);
                Action::library(to, operands.to_vec(), gives)
            }
            (Some(cell), Some(to)) => Action::Get { to, cell },
            (Some(cell), None) => Action::Put { cell, from: operands.last().copied().flatten() },
        };
        draft.push(action, traps);
        Ok(())
    }
}
