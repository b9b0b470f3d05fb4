//! What a variable may hold: a set of abstract objects, and a constant or any number.

use smallvec::SmallVec;

use super::Interval;
use super::solver::Lattice;
use crate::program::bir::{Kind, Model, Operand, TypeId};

/// Stands for null, for the constants of one type, or for what one command allocates in one context.
pub(crate) type Object = u32;

pub(crate) const NULL: Object = 0;

pub(super) fn constant(ty: TypeId) -> Object {
    1 + ty.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Number {
    #[default]
    Never,
    /// Only of integers.
    Is(i64),
    Any,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    /// In rising order.
    pub objects: SmallVec<[Object; 4]>,
    pub number: Number,
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self { number, ..Self::default() }
    }
}

impl Value {
    pub(super) fn object(object: Object) -> Self {
        Self { objects: [object][..].into(), number: Number::Never }
    }

    pub(super) fn of_literal(literal: Operand, model: &Model) -> Self {
        match literal {
            Operand::Int(number) => Number::Is(number.into()).into(),
            Operand::Long(number) => Number::Is(number).into(),
            Operand::Null => Self::object(NULL),
            Operand::Constant(id) => Self::object(constant(model[id].ty)),
            _ => Number::Any.into(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.number == Number::Never
    }

    pub(super) fn interval(&self, kind: Kind) -> Interval {
        match self.number {
            Number::Is(number) => Interval::point(number.into()),
            _ => Interval::of_kind(kind),
        }
    }

    pub(super) fn literal(&self, kind: Kind) -> Option<Operand> {
        match (self.number, kind) {
            (Number::Is(number), Kind::Int | Kind::Long) => Some(Operand::integer(number, kind)),
            _ => (self.objects[..] == [NULL]).then_some(Operand::Null),
        }
    }
}

impl Lattice for Value {
    fn object_count(&self) -> usize {
        self.objects.len()
    }

    fn join(&mut self, other: &Self) -> bool {
        let before = (self.number, self.objects.len());
        self.number = match (self.number, other.number) {
            (Number::Never, number) | (number, Number::Never) => number,
            (number, other) if number == other => number,
            _ => Number::Any,
        };
        for &object in &other.objects {
            if let Err(at) = self.objects.binary_search(&object) {
                self.objects.insert(at, object);
            }
        }
        before != (self.number, self.objects.len())
    }
}
