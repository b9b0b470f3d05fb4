//! What each of the tables of `basl.model.Linked` answers for one key.

use std::rc::Rc;

use super::bodies::Context;
use super::{Failure, Found, Linker, Mode};
use crate::program::bir::{
    Builtin, Code, Command, FieldId, Gap, GlobalId, Kind, Op, Operand, ProcId, Scalar,
};
use crate::program::java::class::{Class, Flags, Origin};
use crate::program::java::descriptor::{class_of, of_class, scalar, split};
use crate::program::java::lift::Emitter;
use crate::program::java::symbols::{Invoke, Member, interning};

const ANY: &str = "Ljava/lang/Object;";

fn malformed(key: &str) -> Failure {
    Failure::Gap(Gap::Unsupported, format!("reflection on `{key}`"))
}

impl Linker<'_> {
    /// Gives a procedure the code of one case of a table.
    pub(super) fn answer(&mut self, id: ProcId, table: &Member, key: &str) -> Found {
        let constant = match &*table.name {
            "findClass" => match self.mirror(key) {
                Err(Failure::Gap(..)) => Operand::Null,
                mirror => Operand::Constant(mirror?),
            },
            "classFile" => match self.reflected(key)?.bytes() {
                Some(bytes) => self.bytes(bytes.iter().copied())?,
                None => Operand::Null,
            },
            "fieldNames" | "methodNames" => {
                let class = self.reflected(key)?;
                let names: Vec<_> = match &*table.name {
                    "fieldNames" => class.fields.iter().map(|field| &field.name).collect(),
                    _ => class.methods.iter().map(|method| &method.name).collect(),
                };
                let all: Vec<_> =
                    names.into_iter().map(|name| self.text_of(name)).collect::<Found<_>>()?;
                self.array("[Ljava/lang/String;", all)?
            }
            "proxy" => Operand::Constant(self.proxy(key)?),
            "interfaces" => {
                let all = self.class(class_of(key))?.interfaces.clone().into_iter();
                let all: Vec<_> = all
                    .map(|name| self.mirror(&of_class(&name)).map(Operand::Constant))
                    .collect::<Found<_>>()?;
                self.array("[Ljava/lang/Class;", all)?
            }
            "simpleName" => {
                self.class(class_of(key)).and_then(|class| self.text_of(&class.as_declared().0))?
            }
            "resources" => {
                let all: Vec<_> = self
                    .loader
                    .resources(key)?
                    .into_iter()
                    .map(|bytes| self.bytes(bytes))
                    .collect::<Found<_>>()?;
                self.array("[[B", all)?
            }
            "providers" => {
                let all = self.loader.providers(class_of(key))?.into_iter();
                let all: Vec<_> =
                    all.map(|name| self.text_of(&name.replace('/', "."))).collect::<Found<_>>()?;
                self.array("[Ljava/lang/String;", all)?
            }
            "literal" if self.mode == Mode::Growing => self.text_of(key)?,
            "literal" => {
                self.tables.literals.push((id, key.encode_utf16().collect()));
                Operand::Null
            }
            _ => return self.answer_by_code(id, table, key),
        };
        let mut out = Emitter::new(&mut self.symbols, &table.descriptor, true);
        out.effect(Op::Return, &[constant]);
        self.model[id].code = out.code;
        Ok(())
    }

    /// Reflection shows the JDK's class and not its model, so what a model lacks is unsupported.
    fn reflected(&mut self, descriptor: &str) -> Found<Rc<Class>> {
        let class = self.class(class_of(descriptor))?;
        let original =
            if class.origin == Origin::Model { self.loader.unmodelled(&class.name)? } else { None };
        Ok(original.map_or(class, Rc::new))
    }

    fn answer_by_code(&mut self, id: ProcId, table: &Member, key: &str) -> Found {
        let (name, class) = (&*table.name, class_of(key));
        if name == "copy" {
            let ty = self.ty(class)?;
            // A run must take the same steps in a final model as in a growing one.
            for owner in Vec::from_iter(self.model.lineage(ty)) {
                let name = self.facts_of(owner).name.clone();
                self.fields_of(&name)?.iter().try_for_each(|field| self.field(field).map(drop))?;
            }
            self.tables.copies.push((id, ty));
            return Ok(());
        }
        let once = match name {
            "initialise" | "allocate" => {
                self.class(class).and_then(|class| self.initialiser(&class))?
            }
            _ => None,
        };
        let field = name.ends_with("Field").then(|| self.field_by_key(key)).transpose()?;
        let mut out = Emitter::new(&mut self.symbols, &table.descriptor, true);
        let parameters = out.parameters();
        let result = match (name, field) {
            ("initialise", _) => None,
            ("allocate", _) => Some(out.allocate(class, &[])),
            ("newArray", _) => Some(out.allocate(&format!("[{key}"), &parameters[1..])),
            ("enumValues", _) => {
                Some(out.ask(Invoke::Static, [class, "values", &format!("()[{key}")], &[]))
            }
            ("invoke", _) => {
                Some(out.invoke_reflectively(key, parameters[1]).ok_or_else(|| malformed(key))?)
            }
            (_, Some((class, at))) => {
                let field = &class.fields[at];
                let member = Member::new(&class.name, &field.name, &field.descriptor);
                let is_reference = name.contains("Reference");
                (is_reference == (scalar(&field.descriptor) == Scalar::Ref))
                    .then_some(())
                    .ok_or_else(|| malformed(key))?;
                out.access_reflectively(member, field.flags.has(Flags::STATIC), &parameters[1..])
            }
            _ => return Err(malformed(name)),
        };
        out.effect(Op::Return, result.as_slice());
        let code = out.code;
        // Once the JDK has started, a reflective call is taken for the program's, and patched as such.
        let class = (name == "invoke" && self.boot.is_some())
            .then(|| self.class(&self.main.clone()))
            .transpose()?;
        self.model[id].code = self.link_code(code, &Context { class, ..Context::default() })?;
        if let Some(once) = once {
            self.model[id].code.prepend(Command::new(None, Op::Once(once), &[]));
        }
        Ok(())
    }

    /// A text is a literal if any code has it, which is known only at the end.
    pub(super) fn complete_literals(&mut self) -> Found {
        for (id, units) in std::mem::take(&mut self.tables.literals) {
            let is_booted =
                self.boot.as_ref().is_some_and(|boot| boot.borrow().has_literal(&units));
            if is_booted || self.constants.texts.contains_key(&units) {
                // The user's code may come to this literal only after it has interned the text.
                if !is_booted && self.facts.known.insert(interning(&units)) {
                    self.loader.lifted.borrow_mut().clear();
                    self.has_wrong_facts = true;
                }
                self.model[id].code.commands[0].operands[0] = Operand::Constant(self.text(units)?);
            }
        }
        Ok(())
    }

    /// Comes when every field of their types is known.
    pub(super) fn complete_copies(&mut self) {
        for (id, ty) in std::mem::take(&mut self.tables.copies) {
            let mut code = Code { parameters: 2, result: Some(Scalar::Ref), ..Code::default() };
            let [_, original, copy] =
                [Scalar::Int, Scalar::Ref, Scalar::Ref].map(|scalar| code.temporary(scalar));
            if self.is_charged(ty) {
                let what = "a clone of an object whose typestate has accepting states";
                code.commands.push(Command::new(None, Op::Gap(Gap::Unsupported, what.into()), &[]));
            }
            code.commands.push(Command::new(Some(copy), Op::New(ty), &[]));
            let lineage: Vec<_> = self.model.lineage(ty).collect();
            for (field, at) in self
                .model
                .fields
                .iter()
                .zip(0..)
                .filter(|(field, _)| lineage.contains(&field.owner))
            {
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
            code.commands.push(Command::new(None, Op::Return, &[copy.into()]));
            code.prune();
            self.model[id].code = code;
        }
    }
}

impl Emitter<'_> {
    /// The key is `static`, `special` or `virtual`, a class, a name and a descriptor, between spaces.
    fn invoke_reflectively(&mut self, key: &str, arguments: Operand) -> Option<Operand> {
        let [how, class, name, descriptor] = key.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let how = match how {
            "static" => Invoke::Static,
            "special" => Invoke::Special,
            _ => Invoke::Virtual,
        };
        let ((types, result), receiver) = (split(descriptor), of_class(class));
        let mut operands = Vec::new();
        for (ty, at) in
            (how != Invoke::Static).then_some(&*receiver).into_iter().chain(types).zip(0..)
        {
            let argument = self.value(Builtin::Load, &[arguments, Operand::Int(at)], Scalar::Ref);
            operands.push(self.adapt(argument, ANY, ty));
        }
        let value = self.invoke(how, Member::new(class, name, descriptor), &operands);
        Some(value.map_or(Operand::Null, |value| self.adapt(value, result, ANY)))
    }

    /// Given an object it reads, and given a value too it writes. A number comes as a `long` of its bits.
    fn access_reflectively(
        &mut self,
        field: Member,
        is_static: bool,
        operands: &[Operand],
    ) -> Option<Operand> {
        let (ty, at) = (scalar(&field.descriptor), self.symbols.field(field));
        let mut used = Vec::from_iter((!is_static).then_some(operands[0]));
        let Some(&given) = operands.get(1) else {
            let op = if is_static { Op::Read(GlobalId(at)) } else { Op::Get(FieldId(at)) };
            let value = self.value(op, &used, ty);
            let bits = match ty.kind() {
                Kind::Ref | Kind::Long => return Some(value),
                Kind::Double => return Some(self.value(Builtin::Bits, &[value], Scalar::Long)),
                Kind::Float => self.value(Builtin::Bits, &[value], Scalar::Int),
                Kind::Int => value,
            };
            return Some(self.value(Op::Convert(Scalar::Long), &[bits], Scalar::Long));
        };
        used.push(match ty {
            Scalar::Ref | Scalar::Long => given,
            Scalar::Double => self.value(Builtin::Bits, &[given], ty),
            Scalar::Float => {
                let bits = self.value(Op::Convert(Scalar::Int), &[given], Scalar::Int);
                self.value(Builtin::Bits, &[bits], ty)
            }
            Scalar::Boolean => self.value(Op::Convert(Scalar::Byte), &[given], ty),
            _ => self.value(Op::Convert(ty), &[given], ty),
        });
        self.effect(if is_static { Op::Write(GlobalId(at)) } else { Op::Put(FieldId(at)) }, &used);
        None
    }
}
