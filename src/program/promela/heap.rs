//! Where objects lie, in the heap or in the table of constants, and how their types are numbered.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::{Plan, number};
use crate::program::bir::{Builtin, ConstId, Content, FieldId, Op, Operand, Shape, TypeId};

/// The address of the first constant, and what is added to their words to keep them from being negative.
pub(super) const FIXED: i32 = 1_000_000;
pub(super) const BIAS: i32 = 128;
const MOST_TYPES: usize = 1 << 12;

pub(super) struct Heap<'p> {
    plan: &'p Plan<'p>,
    /// Those with objects. A type's descendants follow it.
    types: IndexSet<TypeId>,
    offsets: Vec<usize>,
    sizes: Vec<usize>,
    addresses: FxHashMap<ConstId, i32>,
    interned: IndexMap<TypeId, i32>,
    /// The constants that may be locked. Each has a word of the heap for that.
    pub seats: IndexSet<ConstId>,
    pub constants: Vec<i32>,
}

impl<'p> Heap<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Result<Self, &'static str> {
        let (model, mut types) = (plan.model, plan.types.clone());
        types.sort_by_cached_key(|&ty| {
            model.lineage(ty).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>()
        });
        if types.len() > MOST_TYPES {
            return Err("more than 4096 types of object");
        }
        let (mut offsets, mut sizes) = (vec![0; model.fields.len()], Vec::new());
        for (ty, id) in model.types.iter().zip((0..).map(TypeId)) {
            let mut size = ty.base().map_or(1, |base| sizes[base.index()]);
            for at in (0..offsets.len())
                .filter(|&at| model.fields[at].owner == id && plan.relevance.field(FieldId::at(at)))
            {
                offsets[at] = size;
                size += 1;
            }
            sizes.push(size);
        }
        let may_lock = |op: &Op| matches!(op, Op::Copy | Op::Write(_) | Op::Builtin(Builtin::Lock));
        let commands = plan.commands().filter(|command| may_lock(&command.op));
        let initial = model.globals.iter().filter_map(|global| global.initial);
        let named = commands.flat_map(|command| command.operands.iter().copied()).chain(initial);
        let seats = named.filter_map(|operand| match operand {
            Operand::Constant(id) if plan.constants.contains(&id) => Some(id),
            _ => None,
        });
        let seats = seats.collect();
        let (addresses, interned, constants) = Default::default();
        let mut heap = Self { plan, types, offsets, sizes, addresses, interned, seats, constants };
        heap.place_constants().ok_or("a constant with a large or a fractional number")?;
        Ok(heap)
    }

    fn place_constants(&mut self) -> Option<()> {
        let (plan, mut next) = (self.plan, FIXED);
        for &id in &plan.constants {
            self.addresses.insert(id, next);
            next += match &plan.model[id].content {
                Content::Fields(_) => self.size(plan.model[id].ty),
                Content::Elements(all) => 2 + all.len(),
            } as i32;
        }
        let mut words = Vec::new();
        for &id in &plan.constants {
            let (start, ty) = (words.len(), plan.model[id].ty);
            let seat = self.seats.get_index_of(&id).map_or(0, |at| at + 1);
            words.push((self.code(ty) | seat << 12) as i32);
            match &plan.model[id].content {
                Content::Elements(all) => {
                    words.push(all.len() as i32);
                    for &element in all {
                        words.push(self.value(element)?);
                    }
                }
                Content::Fields(all) => {
                    words.resize(start + self.size(ty), 0);
                    for &(field, value) in all.iter().filter(|(id, _)| plan.relevance.field(*id)) {
                        words[start + self.offsets[field.index()]] = self.value(value)?;
                    }
                }
            }
        }
        for &ty in &plan.interned {
            self.interned.insert(ty, FIXED + words.len() as i32 + 2 * 128);
            words.extend((-128..128).flat_map(|value| [self.code(ty) as i32, value]));
        }
        let biased = words.into_iter().map(|word| word.checked_add(BIAS).filter(|&word| word >= 0));
        self.constants = biased.collect::<Option<_>>()?;
        Some(())
    }

    /// A literal as a word, if it is one.
    pub fn value(&self, literal: Operand) -> Option<i32> {
        match literal {
            Operand::Constant(id) => self.addresses.get(&id).copied(),
            other => number(other),
        }
    }

    pub fn code(&self, ty: TypeId) -> usize {
        self.types.get_index_of(&ty).unwrap_or(0)
    }

    /// Of a record.
    pub fn size(&self, ty: TypeId) -> usize {
        self.sizes[ty.index()]
    }

    pub fn interned(&self, ty: TypeId, value: &str) -> String {
        format!("({} + 2 * {value})", self.interned.get(&ty).unwrap_or(&0))
    }

    /// Which can be assigned to.
    pub fn slot(&self, object: &str, field: FieldId) -> String {
        format!("heap[{object} + {}]", self.offsets[field.index()])
    }

    pub fn field(&self, object: &str, field: FieldId) -> String {
        let Plan { model, constants, interned, .. } = self.plan;
        let mut of_constants =
            constants.iter().map(|&id| model[id].ty).chain(interned.iter().copied());
        match of_constants.any(|ty| model.lineage(ty).any(|base| base == model[field].owner)) {
            true => format!("WORD({object}, {})", self.offsets[field.index()]),
            false => self.slot(object, field),
        }
    }

    /// That an object, which is not null, has one of these types exactly.
    pub fn is_among(&self, object: &str, is_wanted: impl Fn(TypeId) -> bool) -> String {
        let codes: Vec<_> = (0..self.types.len()).filter(|&at| is_wanted(self.types[at])).collect();
        let ranges = codes.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [only] => format!("TYPE({object}) == {only}"),
            _ => format!("AMONG({object}, {}, {})", run[0], run[run.len() - 1]),
        });
        match codes.len() {
            0 => "false".to_owned(),
            all if all == self.types.len() => "true".to_owned(),
            _ => format!("({})", ranges.collect::<Vec<_>>().join(" || ")),
        }
    }

    pub fn is(&self, object: &str, ty: TypeId) -> String {
        let test = self.is_among(object, |candidate| self.plan.model.is_subtype(candidate, ty));
        format!("({object} != 0 && {test})")
    }

    /// That an array cannot hold a value.
    pub fn refuses(&self, array: &str, value: &str) -> String {
        let bounded = self.types.iter().enumerate().filter_map(|(code, &ty)| {
            match self.plan.model[ty].shape {
                Shape::Array { bound: Some(bound), .. } => {
                    Some(format!(" || TYPE({array}) == {code} && !{}", self.is(value, bound)))
                }
                _ => None,
            }
        });
        format!("({value} != 0 && (false{}))", bounded.collect::<String>())
    }

    /// The tag of each type, by its number.
    pub fn tags(&self) -> Vec<i32> {
        let tag = |&ty: &TypeId| self.plan.model[ty].tag.and_then(|id| self.addresses.get(&id));
        self.types.iter().map(|ty| tag(ty).copied().unwrap_or(0)).collect()
    }

    pub fn legend(&self) -> impl Iterator<Item = (usize, &str)> {
        self.types.iter().map(|&ty| &*self.plan.model[ty].name).enumerate()
    }
}
