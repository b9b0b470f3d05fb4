//! A whole model: its types, variables, constants and procedures.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use super::{Builtin, Code, Command, Op, Operand, Order, Scalar, Trap};
use crate::property::Temporal;

macro_rules! ids {
    ($($name:ident $(in $table:ident of $item:ty)?,)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$name> for Model {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$name> for Model {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$table[id.index()]
            }
        })?
    )*};
}

ids! {
    Local,
    TypeId in types of Type,
    FieldId in fields of Field,
    GlobalId in globals of Global,
    ConstId in constants of Constant,
    MethodId in methods of Method,
    ProcId in procedures of Procedure,
    PredicateId in predicates of Predicate,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    /// What the first thread runs.
    pub start: ProcId,
    /// The properties that a command can fail.
    pub properties: Vec<String>,
    /// The only properties for which it stands for its program, unless that is all.
    pub only: Vec<String>,
    /// Their atoms are predicates.
    pub temporals: Vec<Temporal>,
    pub predicates: Vec<Predicate>,
    pub traps: Vec<(Trap, ProcId)>,
    /// Each comes after its supertypes.
    pub types: Vec<Type>,
    pub fields: Vec<Field>,
    pub globals: Vec<Global>,
    pub constants: Vec<Constant>,
    pub methods: Vec<Method>,
    pub procedures: Vec<Procedure>,
}

/// A variable, named so that it can be found in a model's reductions too.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Target {
    Local(ProcId, Local),
    Field(TypeId, String),
    Global(String),
}

/// True while its test passes, and while a thread stands at one of its marks.
#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub name: String,
    pub test: Option<ProcId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Type {
    pub name: String,
    pub shape: Shape,
    /// The direct supertypes that give it no fields.
    pub supers: Vec<TypeId>,
    /// Templates by which a trace shows its objects.
    pub labels: Vec<String>,
    pub tag: Option<ConstId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Record {
        base: Option<TypeId>,
    },
    /// What is stored in it must be of the type `bound`.
    Array {
        element: Scalar,
        bound: Option<TypeId>,
    },
}

impl Type {
    pub fn base(&self) -> Option<TypeId> {
        match self.shape {
            Shape::Record { base } => base,
            Shape::Array { .. } => None,
        }
    }

    pub fn element(&self) -> Option<Scalar> {
        match self.shape {
            Shape::Record { .. } => None,
            Shape::Array { element, .. } => Some(element),
        }
    }

    pub fn parents(&self) -> impl Iterator<Item = TypeId> {
        self.base().into_iter().chain(self.supers.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub owner: TypeId,
    pub name: String,
    pub scalar: Scalar,
    pub is_volatile: bool,
    /// A trace shows each write to it, even the library's.
    pub is_shown: bool,
    /// A compiler has added it, so a trace leaves it out.
    pub is_synthetic: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: String,
    pub scalar: Scalar,
    pub is_volatile: bool,
    pub initial: Option<Operand>,
    /// As for a field.
    pub is_synthetic: bool,
    /// It is part of the runtime library, so a recording does not list it.
    pub is_library: bool,
}

impl Field {
    pub fn new(owner: TypeId, name: String, scalar: Scalar, is_volatile: bool) -> Self {
        Self { owner, name, scalar, is_volatile, is_shown: false, is_synthetic: false }
    }
}

impl Global {
    pub fn new(name: String, scalar: Scalar, is_volatile: bool) -> Self {
        Self { name, scalar, is_volatile, initial: None, is_synthetic: false, is_library: false }
    }
}

/// An object that is there when a run begins.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub ty: TypeId,
    pub content: Content,
    pub is_mutable: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// A field that is not listed is zero.
    Fields(Vec<(FieldId, Operand)>),
    Elements(Vec<Operand>),
}

/// A choice of procedure by the exact type of the first argument.
#[derive(Clone, Debug)]
pub(crate) struct Method {
    pub name: String,
    pub cases: Vec<(TypeId, ProcId)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Procedure {
    pub name: String,
    /// Where its lines are. A procedure without a file is library code, which traces fold away.
    pub file: Option<String>,
    pub is_atomic: bool,
    /// A call of it only gives a result, in one step.
    pub is_pure: bool,
    /// An engine gives each call of it a copy of its own, which changes no run.
    pub is_apart: bool,
    /// Its races are meant, so none of its accesses is reported as half of one.
    pub is_trusted: bool,
    pub order: Option<Order>,
    /// A trace shows a call of it as `new T(…)`.
    pub is_constructor: bool,
    /// Its first parameter is the object on which it is called.
    pub has_receiver: bool,
    /// It has a file, but is not the user's own work, so traces fold it away too.
    pub is_folded: bool,
    /// A trace names it by where it is written.
    pub is_anonymous: bool,
    /// From this a trace knows who holds a lock that is no monitor.
    pub locking: Option<super::Locking>,
    pub code: Code,
}

impl Model {
    /// A type, and those whose fields it has too.
    pub fn lineage(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(ty), |&derived| self[derived].base())
    }

    pub fn is_subtype(&self, ty: TypeId, of: TypeId) -> bool {
        let (mut seen, mut next) = (indexmap::IndexSet::from([ty]), 0);
        while let Some(&subtype) = seen.get_index(next) {
            seen.extend(self[subtype].parents());
            next += 1;
        }
        seen.contains(&of)
    }

    /// The fields and the globals that the user's code reads or writes.
    pub fn users_variables(&self) -> (BTreeSet<FieldId>, BTreeSet<GlobalId>) {
        let (mut fields, mut globals) = (BTreeSet::new(), BTreeSet::new());
        let users = self.procedures.iter().filter(|procedure| procedure.file.is_some());
        for command in users.flat_map(|procedure| &procedure.code.commands) {
            match command.op {
                Op::Get(field) | Op::Put(field) => _ = fields.insert(field),
                Op::Read(global) | Op::Write(global) => _ = globals.insert(global),
                _ => {}
            }
        }
        (fields, globals)
    }

    /// By the atoms that they are in formulas.
    pub fn predicate_names(&self) -> Vec<&str> {
        self.predicates.iter().map(|predicate| &*predicate.name).collect()
    }

    pub fn trap(&self, trap: Trap) -> Option<ProcId> {
        self.traps.iter().find(|(kind, _)| *kind == trap).map(|&(_, procedure)| procedure)
    }

    /// Whether a command only computes its result, and so can go if that is not needed.
    pub fn only_computes(&self, code: &Code, command: &Command) -> bool {
        match command.op {
            Op::Call(callee) => self[callee].is_pure,
            _ => command.is_pure(&code.locals),
        }
    }

    pub fn has_weak_orders(&self) -> bool {
        self.procedures.iter().filter_map(|procedure| procedure.order).any(Order::is_weak)
    }

    pub fn starts_threads(&self) -> bool {
        self.commands().any(|command| matches!(command.op, Op::Spawn(_)))
    }

    pub fn uses(&self, builtin: Builtin) -> bool {
        self.commands().any(|command| command.op == builtin.into())
    }

    pub fn codes(&self) -> impl DoubleEndedIterator<Item = &Code> + ExactSizeIterator {
        self.procedures.iter().map(|procedure| &procedure.code)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.codes().flat_map(|code| &code.commands)
    }
}
