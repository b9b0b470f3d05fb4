//! What the ids in IR stand for: names, as class files have them, which linking resolves.

use cafebabe::constant_pool::LiteralConstant;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::class::Name;
use crate::program::bir::{ConstId, MethodId, Op, Operand, ProcId, TypeId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Member {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
}

impl Member {
    pub fn new(class: &str, name: &str, descriptor: &str) -> Self {
        Self { class: class.into(), name: name.into(), descriptor: descriptor.into() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Invoke {
    Static,
    Special,
    Virtual,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Literal {
    Text(Vec<u16>),
    /// By the descriptor of its type.
    Class(Name),
    /// The one object of a lambda that captures nothing.
    Only(Name),
}

#[derive(Default)]
pub(super) struct Symbols {
    pub classes: IndexSet<Name, FxBuildHasher>,
    /// Static ones too.
    pub fields: IndexSet<Member, FxBuildHasher>,
    pub methods: IndexSet<(Invoke, Member), FxBuildHasher>,
    pub literals: IndexSet<Literal, FxBuildHasher>,
    /// The facts on which the code that was lifted last depends.
    pub asked: Vec<String>,
}

impl Symbols {
    pub fn class(&mut self, name: &str) -> TypeId {
        let known = self.classes.get_index_of(name);
        TypeId::at(known.unwrap_or_else(|| self.classes.insert_full(name.into()).0))
    }

    pub fn field(&mut self, field: Member) -> u32 {
        self.fields.insert_full(field).0 as u32
    }

    pub fn invocation(&mut self, how: Invoke, method: Member) -> Op {
        let at = self.methods.insert_full((how, method)).0;
        if how == Invoke::Virtual {
            Op::Dispatch(MethodId::at(at))
        } else {
            Op::Call(ProcId::at(at))
        }
    }

    pub fn invoked(&self, op: &Op) -> Option<&(Invoke, Member)> {
        match *op {
            Op::Call(ProcId(at)) | Op::Dispatch(MethodId(at)) => {
                self.methods.get_index(at as usize)
            }
            _ => None,
        }
    }

    pub fn literal(&mut self, literal: Literal) -> Operand {
        Operand::Constant(ConstId::at(self.literals.insert_full(literal).0))
    }

    /// The text of an operand that is a string literal.
    pub fn text_of(&self, operand: Operand) -> Option<String> {
        match self.literal_of(operand)? {
            Literal::Text(units) => Some(String::from_utf16_lossy(units)),
            _ => None,
        }
    }

    pub fn literal_of(&self, operand: Operand) -> Option<&Literal> {
        if let Operand::Constant(id) = operand { self.literals.get_index(id.index()) } else { None }
    }

    pub fn text(&mut self, text: &str) -> Operand {
        self.literal(Literal::Text(text.encode_utf16().collect()))
    }

    pub fn constant(&mut self, constant: &LiteralConstant) -> Operand {
        match *constant {
            LiteralConstant::Integer(value) => Operand::Int(value),
            LiteralConstant::Long(value) => Operand::Long(value),
            LiteralConstant::Float(value) => Operand::Float(value.to_bits()),
            LiteralConstant::Double(value) => Operand::Double(value.to_bits()),
            _ => self.literal(Literal::Text(units(constant).unwrap_or_default())),
        }
    }
}

/// A string constant's UTF-16.
pub(super) fn units(constant: &LiteralConstant) -> Option<Vec<u16>> {
    match constant {
        LiteralConstant::String(text) => Some(text.encode_utf16().collect()),
        // Modified UTF-8, with a surrogate that has no partner.
        LiteralConstant::StringBytes(bytes) => {
            let unit = |sequence: &[u8]| {
                let lead = sequence[0] & [0x7F, 0x1F, 0x0F][sequence.len().min(3) - 1];
                sequence[1..]
                    .iter()
                    .fold(u16::from(lead), |unit, &next| unit << 6 | u16::from(next & 0x3F))
            };
            Some(bytes.chunk_by(|_, next| next & 0xC0 == 0x80).map(unit).collect())
        }
        _ => None,
    }
}

/// The fact that a run interns a string with this text.
pub(super) fn interning(text: &[u16]) -> String {
    format!("interns {text:?}")
}
