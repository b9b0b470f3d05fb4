//! What each of the tables of `basl.model.Linked` answers for one key.

use std::rc::Rc;

use super::proxies;
use crate::program::bir::{
    Builtin, Command, FieldId, Gap, GlobalId, Kind, Op, Operand, ProcId, Scalar, TypeId,
};
use crate::program::java::descriptor::{ANY, class_of, dotted, of_class, scalar, split};
use crate::program::java::link::lower::{Context, Lowering};
use crate::program::java::link::{Failure, Found, Hierarchy, ModelBuilder};
use crate::program::java::{Class, Emitter, FieldRef, Flags, Invoke, Member, Origin};

const TEXTS: &str = "[Ljava/lang/String;";

fn malformed(key: &str) -> Failure {
    Failure::Gap(Gap::Unsupported, format!("reflection on `{key}`"))
}

/// Gives a procedure the code of one case of a table.
pub(super) fn define(lowering: &mut Lowering, id: ProcId, table: &Member, key: &str) -> Found {
    let (builder, class) = (&mut *lowering.builder, class_of(key));
    let constant = match &*table.name {
        "findClass" => match builder.mirror(key) {
            Err(Failure::Gap(..)) => Operand::Null,
            mirror => mirror?,
        },
        "classFile" => {
            let class = reflected(&mut builder.hierarchy, class)?;
            class.bytes().map_or(Ok(Operand::Null), |bytes| builder.bytes(bytes))?
        }
        "fieldNames" => {
            let class = reflected(&mut builder.hierarchy, class)?;
            builder.array(TEXTS, &class.fields, |builder, field| builder.text(&field.name))?
        }
        "methodNames" => {
            let class = reflected(&mut builder.hierarchy, class)?;
            builder.array(TEXTS, &class.methods, |builder, method| builder.text(&method.name))?
        }
        "proxy" => {
            let name = proxies::load(&mut builder.hierarchy, key)?;
            builder.mirror(&of_class(name))?
        }
        "interfaces" => {
            let class = builder.hierarchy.class(class)?;
            builder.array("[Ljava/lang/Class;", &class.interfaces, |builder, name| {
                builder.mirror(&of_class(name))
            })?
        }
        "simpleName" => {
            builder.hierarchy.class(class).and_then(|class| builder.text(class.simple_name()))?
        }
        "resources" => builder
            .array("[[B", builder.loader.resources(key)?, |builder, bytes| builder.bytes(&bytes))?,
        "providers" => {
            builder.array(TEXTS, builder.loader.providers(class)?, |builder, name| {
                builder.text(&dotted(&name))
            })?
        }
        "literal" if builder.is_growing => builder.text(key)?,
        "literal" => {
            lowering.tables.literals.push((id, key.encode_utf16().collect()));
            Operand::Null
        }
        "copy" => {
            return with_all_fields(builder, class).map(|ty| lowering.tables.copies.push((id, ty)));
        }
        _ => return define_by_code(lowering, id, table, key),
    };
    let mut out = builder.loader.emitter(&table.descriptor, true);
    out.effect(Op::Return, &[constant]);
    builder.model[id].code = out.finish();
    Ok(())
}

/// Reflection shows the JDK's class and not its model, so what a model lacks is unsupported.
fn reflected(hierarchy: &mut Hierarchy, name: &str) -> Found<Rc<Class>> {
    let class = hierarchy.class(name)?;
    let is_model = class.origin == Origin::Model;
    let original = if is_model { hierarchy.loader.unmodelled(&class.name)? } else { None };
    Ok(original.map_or(class, Rc::new))
}

/// A copy must take the same steps in a final model as in a growing one, which has every field.
fn with_all_fields(builder: &mut ModelBuilder, class: &str) -> Found<TypeId> {
    let ty = builder.hierarchy.ty(class)?;
    let classes =
        builder.hierarchy.lineage(ty).filter_map(|owner| builder.hierarchy[owner].class.as_ref());
    for field in Vec::from_iter(classes.flat_map(FieldRef::of_instances)) {
        builder.field(&field)?;
    }
    Ok(ty)
}

fn define_by_code(lowering: &mut Lowering, id: ProcId, table: &Member, key: &str) -> Found {
    let (name, class) = (&*table.name, class_of(key));
    let once = match name {
        "initialise" | "allocate" => {
            let class = lowering.builder.hierarchy.class(class)?;
            lowering.initialiser(&class)?
        }
        _ => None,
    };
    let mut out = lowering.builder.loader.emitter(&table.descriptor, true);
    let parameters = out.parameters();
    let result = match name {
        "initialise" => None,
        "allocate" => Some(out.allocate(class, &[])),
        "newArray" => Some(out.allocate(&format!("[{key}"), &parameters[1..])),
        "enumValues" => Some(out.ask_static([class, "values", &format!("()[{key}")], &[])),
        "invoke" => Some(invoke(&mut out, key, parameters[1]).ok_or_else(|| malformed(key))?),
        _ if name.ends_with("Field") => {
            let field = lowering.builder.hierarchy.field_by_key(key)?;
            if name.contains("Reference") != (scalar(&field.descriptor) == Scalar::Ref) {
                return Err(malformed(key));
            }
            access(&mut out, &field, &parameters[1..])
        }
        _ => return Err(malformed(name)),
    };
    out.effect(Op::Return, result.as_slice());
    // Once the JDK has started, a reflective call is taken for the program's, and patched as such.
    let is_programs = name == "invoke" && lowering.builder.image.boot().is_some();
    let class = is_programs.then(|| lowering.builder.hierarchy.main_class()).transpose()?;
    lowering.define(id, out.finish(), &Context { class, ..Context::default() })?;
    if let Some(once) = once {
        lowering.builder.model[id].code.prepend(Command::new(None, Op::Once(once), &[]));
    }
    Ok(())
}

/// The key is `static`, `special` or `virtual`, a class, a name and a descriptor, between spaces.
fn invoke(out: &mut Emitter, key: &str, arguments: Operand) -> Option<Operand> {
    let [how, class, name, descriptor] = key.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let how = match how {
        "static" => Invoke::Static,
        "special" => Invoke::Special,
        _ => Invoke::Virtual,
    };
    let ((types, result), receiver) =
        (split(descriptor), (how != Invoke::Static).then(|| of_class(class)));
    let mut operands = Vec::new();
    for (ty, at) in receiver.as_deref().into_iter().chain(types).zip(0..) {
        let argument = out.value(Builtin::Load, &[arguments, Operand::Int(at)], Scalar::Ref);
        operands.push(out.adapt(argument, ANY, ty));
    }
    let value = out.invoke(how, Member::new(class, name, descriptor), &operands);
    Some(value.map_or(Operand::Null, |value| out.adapt(value, result, ANY)))
}

/// Given an object it reads, and given a value too it writes. A number comes as a `long` of its bits.
fn access(out: &mut Emitter, field: &FieldRef, operands: &[Operand]) -> Option<Operand> {
    let (ty, is_static) = (scalar(&field.descriptor), field.flags.has(Flags::STATIC));
    let (symbol, mut used) =
        (out.symbols.field(field.member()), Vec::from_iter((!is_static).then_some(operands[0])));
    let Some(&given) = operands.get(1) else {
        let op = if is_static { Op::Read(GlobalId(symbol)) } else { Op::Get(FieldId(symbol)) };
        let value = out.value(op, &used, ty);
        let bits = match ty.kind() {
            Kind::Ref | Kind::Long => return Some(value),
            Kind::Double => return Some(out.value(Builtin::Bits, &[value], Scalar::Long)),
            Kind::Float => out.value(Builtin::Bits, &[value], Scalar::Int),
            Kind::Int => value,
        };
        return Some(out.value(Op::Convert(Scalar::Long), &[bits], Scalar::Long));
    };
    used.push(match ty {
        Scalar::Ref | Scalar::Long => given,
        Scalar::Double => out.value(Builtin::Bits, &[given], ty),
        Scalar::Float => {
            let bits = out.value(Op::Convert(Scalar::Int), &[given], Scalar::Int);
            out.value(Builtin::Bits, &[bits], ty)
        }
        Scalar::Boolean => out.value(Op::Convert(Scalar::Byte), &[given], ty),
        _ => out.value(Op::Convert(ty), &[given], ty),
    });
    let op = if is_static { Op::Write(GlobalId(symbol)) } else { Op::Put(FieldId(symbol)) };
    out.effect(op, &used);
    None
}
