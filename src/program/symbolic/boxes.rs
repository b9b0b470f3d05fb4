//! Finds the tables of boxed numbers in a model, such as the cache of small integers.
//!
//! An element of one is then known by its number, so that a look-up need not fork.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::bir::{ConstId, Content, FieldId, Model, Op, Operand, TypeId};

const SHORTEST_TABLE: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Boxed {
    pub ty: TypeId,
    pub number: i128,
}

#[derive(Default)]
pub(super) struct Boxes {
    /// Those that have one table, or that `intern` gives.
    pub types: FxHashSet<TypeId>,
    /// Each with its first element. The numbers of the others follow on from that.
    pub tables: FxHashMap<ConstId, Boxed>,
    pub elements: FxHashMap<ConstId, Boxed>,
}

impl Boxes {
    /// `fields` has those that matter, for each type.
    pub fn new(model: &Model, fields: &[Vec<FieldId>]) -> Self {
        let interned = model.commands().filter_map(|command| match command.op {
            Op::Intern(ty) => Some(ty),
            _ => None,
        });
        let mut boxes = Self { types: interned.collect(), ..Self::default() };
        let unboxed = |operand: &Operand| {
            let &Operand::Constant(id) = operand else { return None };
            let (Content::Fields(given), &[only]) =
                (&model[id].content, &fields[model[id].ty.index()][..])
            else {
                return None;
            };
            let value = given.iter().find(|&&(field, _)| field == only).map(|&(_, value)| value);
            let number = match value.unwrap_or(Operand::zero(model[only].scalar.kind())) {
                Operand::Int(number) => number.into(),
                Operand::Long(number) => number.into(),
                _ => return None,
            };
            Some((id, Boxed { ty: model[id].ty, number }))
        };
        for (table, constant) in (0..).map(ConstId).zip(&model.constants) {
            let Content::Elements(elements) = &constant.content else { continue };
            let Some(elements) = elements.iter().map(unboxed).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let follows = |(_, earlier): &(_, Boxed), (_, later): &(_, Boxed)| {
                (earlier.ty, earlier.number + 1) == (later.ty, later.number)
            };
            if let [(_, first), ..] = elements[..]
                && elements.len() >= SHORTEST_TABLE
                && elements.is_sorted_by(follows)
                && boxes.types.insert(first.ty)
            {
                boxes.tables.insert(table, first);
                boxes.elements.extend(elements);
            }
        }
        boxes
    }
}
