//! The models' calls of `basl.model.Machine`, each of which becomes one command.

use super::bodies::Body;
use super::{Failure, Found, Linker, THREAD};
use crate::bir::{
    Builtin, Code, Command, ConstId, Content, FieldId, Gap, Local, Math, MethodId, Op, Operand,
    ProcId, Scalar, Test,
};
use crate::java::class::Flags;
use crate::java::descriptor::class_of;
use crate::java::lift::Emitter;
use crate::java::loader::MAIN;
use crate::java::symbols::{Invoke, Literal, Member};

pub(super) const MACHINE: &str = "basl/model/Machine";

/// What is asked for now, and can be made only when the whole program is known.
#[derive(Default)]
pub(super) struct Late {
    pub needs_tags: bool,
    copy: Option<MethodId>,
    enum_values: Option<ProcId>,
    literals: Option<ConstId>,
}

impl Linker<'_> {
    pub(super) fn primitive(&mut self, body: &mut Body, command: &Command, name: &str) -> Found {
        let misused = || Failure::Gap(Gap::Unsupported, format!("this use of `Machine.{name}`"));
        let literal = match command.operands.first() {
            Some(Operand::Constant(id))
                if matches!(name, "unsupported" | "doubt" | "fail" | "math") =>
            {
                match &self.symbols.literals[id.index()] {
                    Literal::Text(units) => Some(String::from_utf16_lossy(units)),
                    _ => None,
                }
            }
            _ => None,
        };
        let mut operands = self.operands(&command.operands[usize::from(literal.is_some())..])?;
        let op = match (name, literal) {
            ("unsupported", Some(text)) => Op::Gap(Gap::Unsupported, text.into()),
            ("doubt", Some(text)) => Op::Gap(Gap::Doubt, text.into()),
            ("fail", Some(property)) => Op::Fail(property.into()),
            ("math", Some(function)) => Op::Math(Math::named(&function).ok_or_else(misused)?),
            ("spawn", _) => {
                self.note_beginning(body);
                Op::Spawn(self.model_procedure(THREAD, "live")?)
            }
            ("audit", _) => Op::Call(self.audit()),
            ("halt", _) if self.facts.seeks_leaks => {
                body.effect(Op::Call(self.audit()), &[]);
                Builtin::Halt.into()
            }
            ("main", _) => {
                let class = self.class(&self.main.clone())?;
                let main = self.resolve_method(&Member::new(&class.name, MAIN.0, MAIN.1))?;
                self.initialise(body, &class)?;
                self.note_beginning(body);
                Op::Call(self.procedure(&main)?)
            }
            ("intern", _) => {
                let class = &body.context.class.as_ref().ok_or_else(misused)?.name;
                self.fields_of(class)?.iter().try_for_each(|own| self.field(own).map(drop))?;
                Op::Intern(self.instantiated(class)?)
            }
            ("copy", _) => {
                let copy = self.late.copy.unwrap_or_else(|| self.add_method("copy"));
                Op::Dispatch(*self.late.copy.insert(copy))
            }
            ("enumValues", _) => {
                let values = self.late.enum_values.unwrap_or_else(|| self.declare("enumValues"));
                Op::Call(*self.late.enum_values.insert(values))
            }
            ("literals", _) => {
                let ty = self.ty("[Ljava/lang/String;")?;
                let all = self
                    .late
                    .literals
                    .unwrap_or_else(|| self.constant(ty, Content::Elements(vec![])));
                operands.push(Operand::Constant(*self.late.literals.insert(all)));
                Op::Copy
            }
            _ => Builtin::named(name).ok_or_else(misused)?.into(),
        };
        self.late.needs_tags |= op == Op::Builtin(Builtin::Tag);
        body.out.push(Command::new(command.to, op, &operands));
        Ok(())
    }

    pub(super) fn complete_primitives(&mut self) -> Found {
        if let Some(all) = self.late.literals {
            self.model[all].content =
                Content::Elements(self.texts.values().map(|&own| Operand::Constant(own)).collect());
        }
        let Some(id) = self.late.enum_values else { return Ok(()) };
        let is_enum = |descriptor: &&std::rc::Rc<str>| {
            let ty = self.types.get(class_of(descriptor)).and_then(|own| own.as_ref().ok());
            let class = ty
                .filter(|_| descriptor.starts_with('L'))
                .and_then(|&ty| self.facts_of(ty).class.as_ref());
            class.is_some_and(|own| {
                own.flags.has(Flags::ENUM) && own.superclass.as_deref() == Some("java/lang/Enum")
            })
        };
        let enums: Vec<_> = self.mirrors.keys().filter(is_enum).cloned().collect();
        let mut out =
            Emitter::new(&mut self.symbols, "(Ljava/lang/Class;)[Ljava/lang/Object;", true);
        for descriptor in enums {
            let mirror = out.symbols.literal(Literal::Class(descriptor.clone()));
            out.unless(Local(0).into(), Test::Ne, mirror, |out| {
                let values = out.ask(
                    Invoke::Static,
                    [class_of(&descriptor), "values", &format!("()[{descriptor}")],
                    &[],
                );
                out.effect(Op::Return, &[values]);
            });
        }
        out.effect(Op::Return, &[Operand::Null]);
        let code = out.code;
        self.define(id, code)
    }

    /// Comes last, when every field is known.
    pub(super) fn complete_copies(&mut self) {
        let Some(method) = self.late.copy else { return };
        let cloneable = self.types.get("java/lang/Cloneable").and_then(|own| own.clone().ok());
        for ty in cloneable.map(|own| self.facts_of(own).instantiated.clone()).unwrap_or_default() {
            if self.model[ty].element().is_some() {
                continue;
            }
            let mut code = Code { parameters: 1, result: Some(Scalar::Ref), ..Code::default() };
            let (original, copy) = (code.temporary(Scalar::Ref), code.temporary(Scalar::Ref));
            if self.is_charged(ty) {
                let what = "a clone of an object whose typestate has accepting states";
                code.commands.push(Command::new(None, Op::Gap(Gap::Unsupported, what.into()), &[]));
            }
            code.commands.push(Command::new(Some(copy), Op::New(ty), &[]));
            for (field, at) in self.model.fields.iter().zip(0..) {
                if self.model.lineage(ty).any(|own| own == field.owner) {
                    let value = code.temporary(field.scalar);
                    code.commands.push(Command::new(
                        Some(value),
                        Op::Get(FieldId(at)),
                        &[original.into()],
                    ));
                    code.commands.push(Command::new(
                        None,
                        Op::Put(FieldId(at)),
                        &[copy.into(), value.into()],
                    ));
                }
            }
            code.commands.push(Command::new(None, Op::Return, &[copy.into()]));
            code.prune();
            let id = self.declare(&format!("{}.<copy>", self.model[ty].name));
            self.model[id].code = code;
            self.model[method].cases.push((ty, id));
        }
    }
}
