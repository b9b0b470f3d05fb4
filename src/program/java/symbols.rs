//! What the ids in IR stand for: names, as class files have them, which linking resolves.

use std::cell::RefCell;
use std::hash::Hash;

use cafebabe::constant_pool::{LiteralConstant, MethodHandle};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::class::Name;
use crate::program::bir::{ConstId, MethodId, Op, Operand, ProcId, TypeId};

/// A symbolic reference to a field or a method.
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

    pub fn of_handle(handle: &MethodHandle) -> Self {
        Self::new(&handle.class_name, &handle.member_ref.name, &handle.member_ref.descriptor)
    }

    pub fn is(&self, class: &str, name: &str) -> bool {
        *self.class == *class && *self.name == *name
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

/// Numbers values. It only grows, and gives out copies, so all can share it.
struct Interner<T>(RefCell<IndexSet<T, FxBuildHasher>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn number(&self, value: T) -> usize {
        let (number, _) = self.0.borrow_mut().insert_full(value);
        number
    }

    fn get(&self, number: usize) -> T {
        self.0.borrow()[number].clone()
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    classes: Interner<Name>,
    /// Static ones too.
    fields: Interner<Member>,
    methods: Interner<(Invoke, Member)>,
    literals: Interner<Literal>,
}

impl Symbols {
    pub fn class(&self, name: &str) -> TypeId {
        TypeId::at(self.classes.number(name.into()))
    }

    pub fn class_name(&self, symbol: TypeId) -> Name {
        self.classes.get(symbol.index())
    }

    pub fn field(&self, field: Member) -> u32 {
        self.fields.number(field) as u32
    }

    pub fn field_of(&self, symbol: u32) -> Member {
        self.fields.get(symbol as usize)
    }

    pub fn invocation(&self, how: Invoke, method: Member) -> Op {
        let at = self.methods.number((how, method));
        if how == Invoke::Virtual {
            Op::Dispatch(MethodId::at(at))
        } else {
            Op::Call(ProcId::at(at))
        }
    }

    pub fn invoked(&self, op: &Op) -> Option<(Invoke, Member)> {
        let (Op::Call(ProcId(at)) | Op::Dispatch(MethodId(at))) = *op else { return None };
        Some(self.methods.get(at as usize))
    }

    pub fn callee(&self, op: &Op) -> Option<Member> {
        self.invoked(op).map(|(_, callee)| callee)
    }

    pub fn literal(&self, literal: Literal) -> Operand {
        Operand::Constant(ConstId::at(self.literals.number(literal)))
    }

    pub fn literal_of(&self, operand: Operand) -> Option<Literal> {
        if let Operand::Constant(id) = operand { Some(self.literals.get(id.index())) } else { None }
    }

    pub fn text(&self, text: &str) -> Operand {
        self.literal(Literal::Text(text.encode_utf16().collect()))
    }

    /// The text of an operand that is a string literal.
    pub fn text_of(&self, operand: Operand) -> Option<String> {
        let Literal::Text(units) = self.literal_of(operand)? else { return None };
        Some(String::from_utf16_lossy(&units))
    }

    pub fn constant(&self, constant: &LiteralConstant) -> Operand {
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
                let add = |unit: u16, &next: &u8| unit << 6 | u16::from(next & 0x3F);
                sequence[1..].iter().fold(u16::from(lead), add)
            };
            Some(bytes.chunk_by(|_, next| next & 0xC0 == 0x80).map(unit).collect())
        }
        _ => None,
    }
}

/// Gives a name as it is the first time, and then with `#` and a number.
#[derive(Default)]
pub(super) struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    pub fn fresh(&mut self, name: &str) -> String {
        let name = name.replace('#', "$");
        match *self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}#{count}"),
        }
    }

    /// A name without its number.
    pub fn stem(name: &str) -> &str {
        name.split('#').next().unwrap_or(name)
    }
}
