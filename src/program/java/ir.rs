//! Prints IR: BIR's commands, with names that are not resolved and checks that are still implicit.

use super::class::{Class, Flags};
use super::descriptor::{dotted, signature, spelt};
use super::symbols::{Literal, Symbols};
use crate::program::bir::{Code, ConstId, FieldId, GlobalId, Names, Op, Spelt, TypeId, write_code};

impl Names for Symbols {
    fn ty(&self, ty: TypeId) -> String {
        Spelt::Name(&dotted(&self.classes[ty.index()])).to_string()
    }

    fn constant(&self, constant: ConstId) -> String {
        match &self.literals[constant.index()] {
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
                let field = &self.fields[at as usize];
                format!("{}.{}", dotted(&field.class), field.name)
            }
            _ => self
                .invoked(op)
                .map(|(_, callee)| signature(&callee.class, &callee.name, &callee.descriptor))?,
        };
        Some(Spelt::Name(&name).to_string())
    }
}

pub(super) fn write(
    out: &mut String,
    class: &Class,
    method: usize,
    code: &Code,
    symbols: &Symbols,
) {
    let declared = &class.methods[method];
    let name = format!("{}.{}", dotted(&class.name), declared.name);
    let kind = if declared.flags.has(Flags::STATIC) { "static " } else { "" };
    *out +=
        &format!("{}{kind}method {}", if out.is_empty() { "" } else { "\n" }, Spelt::Name(&name));
    let file = class.source.as_ref().map(|file| format!(" in {}", Spelt::Text(file)));
    write_code(out, code, &file.unwrap_or_default(), symbols)
        .expect("writing to memory cannot fail");
}
