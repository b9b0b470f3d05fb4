//! Prints IR: BIR's commands, with names that are not resolved and checks that are still implicit.

use super::descriptor::{dotted, signature, spelt};
use super::symbols::{Literal, Symbols};
use super::{Flags, MethodRef};
use crate::program::bir::{self, ConstId, FieldId, GlobalId, Names, Op, Operand, Spelt, TypeId};

impl Names for Symbols {
    fn ty(&self, ty: TypeId) -> String {
        Spelt::Name(&dotted(&self.class_name(ty))).to_string()
    }

    fn constant(&self, constant: ConstId) -> String {
        match &self.literal_of(Operand::Constant(constant)).expect("it is a constant") {
            Literal::Text(units) => Spelt::Units(units).to_string(),
            Literal::Class(descriptor) => format!("{}.class", Spelt::Name(&spelt(descriptor))),
            Literal::Only(class) => format!("{}.instance", Spelt::Name(&dotted(class))),
        }
    }

    fn member(&self, op: &Op) -> Option<String> {
        let name = match *op {
            Op::Get(FieldId(at))
            | Op::Put(FieldId(at))
            | Op::Read(GlobalId(at))
            | Op::Write(GlobalId(at)) => {
                let field = self.field_of(at);
                format!("{}.{}", dotted(&field.class), field.name)
            }
            _ => self
                .callee(op)
                .map(|callee| signature(&callee.class, &callee.name, &callee.descriptor))?,
        };
        Some(Spelt::Name(&name).to_string())
    }
}

pub(super) fn write(out: &mut String, method: &MethodRef, code: &bir::Code, symbols: &Symbols) {
    let name = format!("{}.{}", dotted(&method.class.name), method.name);
    let kind = if method.flags.has(Flags::STATIC) { "static " } else { "" };
    *out +=
        &format!("{}{kind}method {}", if out.is_empty() { "" } else { "\n" }, Spelt::Name(&name));
    let file = method.class.source.as_ref().map(|file| format!(" in {}", Spelt::Text(file)));
    bir::write_code(out, code, &file.unwrap_or_default(), symbols)
        .expect("writing to memory cannot fail");
}
