//! Follows a condition's paths through the heap. Where one cannot go on, its comparison is false.

use super::conditions::{NULL, Tester, Value, mismatch};
use crate::program::java::{FieldRef, Flags};

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::program::bir::{Builtin, Command, Local, Op, Operand, Scalar, Test};
use crate::program::java::descriptor::{OBJECT, class_of, of_class, primitive_in, scalar, spelt};
use crate::program::java::link::Found;
use crate::program::java::link::source_names::{
    class_named, field_named, no_class, unknown, visible_fields,
};
use crate::property::Condition;
use crate::syntax::ast::Name;

const ATOMICS: [&str; 4] = ["Boolean", "Integer", "Long", "Reference"];

pub(super) fn no_calls(span: Span) -> Diagnostic {
    Diagnostic::new(Code::NoSuchOperation, "a predicate cannot call a method")
        .at(span, "a call")
        .note("only `get()` of an atomic is understood")
        .help("name the field that the method reads, even a private one")
}

fn is_atomic(descriptor: &str) -> bool {
    let name = class_of(descriptor).strip_prefix("java/util/concurrent/atomic/Atomic");
    name.is_some_and(|name| ATOMICS.contains(&name))
}

impl Tester<'_> {
    fn local(&self, name: &str) -> Option<Value> {
        let at = self.locals.iter().position(|local| local.name == name)?;
        let descriptor = self.locals[at].descriptor.clone();
        Some(Value { operand: Local::at(at).into(), descriptor })
    }

    /// Some names with dots between them.
    pub fn path(&mut self, path: &str, span: Span) -> Found<Value> {
        let constant =
            |operand, descriptor: &str| Ok(Value { operand, descriptor: descriptor.to_owned() });
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        match path {
            "null" => return constant(Operand::Null, NULL),
            "true" | "false" => return constant(Operand::Int((path == "true").into()), "Z"),
            _ if first.ends_with("()") => return Err(no_calls(span).into()),
            _ => {}
        }
        if let Some(local) = self.local(first) {
            return self.members(local, rest, span);
        }
        let (this, mut fields) =
            (self.local("this"), visible_fields(&mut self.builder.hierarchy, &self.class)?);
        fields.retain(|field| this.is_some() || field.flags.has(Flags::STATIC));
        if let Some(field) = fields.iter().find(|field| *field.name == *first) {
            let value = self.read(this, field, span)?;
            return self.members(value, rest, span);
        }
        for (end, _) in path.rmatch_indices('.') {
            if let Some(class) = class_named(self.builder.loader, &path[..end], span)? {
                let (name, rest) =
                    path[end + 1..].split_once('.').unwrap_or((&path[end + 1..], ""));
                if name.ends_with("()") {
                    return Err(no_calls(span).into());
                }
                let field = field_named(&mut self.builder.hierarchy, &class.name, name, span)?;
                let value = self.read(None, &field, span)?;
                return self.members(value, rest, span);
            }
        }
        let locals = self.locals.iter().map(|local| local.name.clone());
        let names = locals.chain(fields.iter().map(|field| field.name.to_string()));
        let others: Vec<_> = names.chain(["null".to_owned()]).collect();
        Err(no_class(self.builder.loader, first, &others, span).into())
    }

    pub fn members(&mut self, start: Value, path: &str, span: Span) -> Found<Value> {
        path.split_terminator('.').try_fold(start, |object, name| match name {
            _ if scalar(&object.descriptor) != Scalar::Ref || object.descriptor == NULL => {
                mismatch(&object, &format!("an object with {}", quoted(name)), span)
            }
            "length" if object.descriptor.starts_with('[') => {
                self.fail_if(object.operand, Test::Eq, Operand::Null);
                Ok(self.compute(Builtin::Length, &[object.operand], "I"))
            }
            "get()" if is_atomic(&object.descriptor) => self.content(object),
            _ if name.ends_with("()") => Err(no_calls(span).into()),
            _ => {
                let class = class_of(&object.descriptor);
                let field = field_named(&mut self.builder.hierarchy, class, name, span)?;
                self.read(Some(object), &field, span)
            }
        })
    }

    fn read(&mut self, object: Option<Value>, field: &FieldRef, span: Span) -> Found<Value> {
        if !field.flags.has(Flags::STATIC) {
            let error = || {
                unknown(&field.class, &format!("static field {}", quoted(&field.name)), span)
                    .help("each object has its own: lead to one from a static field, or from a local at a location")
            };
            return self.get(object.ok_or_else(error)?.operand, field);
        }
        let global = self.builder.global(field)?;
        let value = self.compute(Op::Read(global), &[], &field.descriptor);
        if field.flags.has(Flags::ENUM) {
            // Until its class is initialised nothing equals it, not even `null`.
            let exists = self.out.branch(value.operand, Test::Ne, Operand::Null);
            let stand_in = self.builder.text(&field.name)?;
            self.out.push(Command::new(value.operand.local(), Op::Copy, &[stand_in]));
            self.out.place(exists);
        }
        Ok(value)
    }

    fn expect_type(&mut self, object: Operand, class: &str) -> Found {
        let ty = self.builder.hierarchy.ty(class)?;
        let fits = self.compute(Op::Is(ty), &[object], "Z");
        self.fail_if(fits.operand, Test::Eq, Operand::Int(0));
        Ok(())
    }

    fn get(&mut self, object: Operand, field: &FieldRef) -> Found<Value> {
        self.expect_type(object, &field.class.name)?;
        let id = self.builder.field(field)?;
        Ok(self.compute(Op::Get(id), &[object], &field.descriptor))
    }

    /// What a box or an atomic holds.
    fn content(&mut self, object: Value) -> Found<Value> {
        let class = self.builder.hierarchy.class(class_of(&object.descriptor))?;
        let field = FieldRef::of_instances(&class).find(|field| &*field.name == "value");
        self.get(object.operand, &field.expect("its model has one"))
    }

    pub fn unboxed(&mut self, value: Value) -> Found<Value> {
        match primitive_in(class_of(&value.descriptor)) {
            Some(_) => self.content(value),
            None => Ok(value),
        }
    }

    pub fn element(&mut self, array: &Condition, index: &Condition) -> Found<Value> {
        let (whole, position) = (self.value(array)?, self.integer(index)?);
        let Some(element) = whole.descriptor.strip_prefix('[') else {
            return mismatch(&whole, "an array", array.span);
        };
        if position.descriptor != "I" {
            return mismatch(&position, "an `int`", index.span);
        }
        self.expect_type(whole.operand, &whole.descriptor)?;
        let length = self.compute(Builtin::Length, &[whole.operand], "I");
        self.fail_if(position.operand, Test::Lt, Operand::Int(0));
        self.fail_if(position.operand, Test::Ge, length.operand);
        Ok(self.compute(Builtin::Load, &[whole.operand, position.operand], element))
    }

    pub fn cast(&mut self, to: &Name, operand: &Condition) -> Found<Value> {
        let value = self.value(operand)?;
        let primitives = ["B", "C", "S", "I", "J", "F", "D"];
        if let Some(primitive) = primitives.iter().find(|primitive| spelt(primitive) == to.text) {
            let number = self.number(value, operand.span)?;
            return Ok(self.converted(number, primitive));
        }
        let class = class_named(self.builder.loader, &to.text, to.span)?;
        let class = class.ok_or_else(|| no_class(self.builder.loader, &to.text, &[], to.span))?;
        let descriptor = of_class(&class.name);
        if scalar(&value.descriptor) != Scalar::Ref
            || !self.may_be_same(&value.descriptor, &descriptor)?
        {
            let wanted = format!("what could be a {}", quoted(&to.text));
            return mismatch(&value, &wanted, operand.span);
        }
        let is_null = self.out.branch(value.operand, Test::Eq, Operand::Null);
        self.expect_type(value.operand, &class.name)?;
        self.out.place(is_null);
        Ok(Value { descriptor, ..value })
    }

    /// Whether one object could have both types.
    pub fn may_be_same(&mut self, left: &str, right: &str) -> Found<bool> {
        if [left, right].iter().any(|side| *side == NULL || class_of(side) == OBJECT) {
            return Ok(true);
        }
        let hierarchy = &mut self.builder.hierarchy;
        let (left, right) = (hierarchy.ty(class_of(left))?, hierarchy.ty(class_of(right))?);
        let may_be = |one, other| hierarchy.extends(one, other) || hierarchy[one].is_interface();
        Ok(may_be(left, right) || may_be(right, left))
    }
}
