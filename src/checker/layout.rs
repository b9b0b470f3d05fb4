//! Where everything lies in the heap's words.
//!
//! Object 0 is null. The constants follow, then the globals in a few objects of their own, so that
//! a command treats a global as a field, and then what the model allocates.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::machine::Heap;
use crate::bir::{Content, FieldId, GlobalId, Kind, Model, Op, Operand, ProcId, Relevance, Scalar};

/// Small, since a change to one global stores its whole object anew.
const GLOBAL_WORDS: u32 = 12;
pub(super) const INTERNED: std::ops::RangeInclusive<i32> = -128..=127;

/// A field or a global.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub owner: u32,
    /// From the object's header.
    pub offset: u32,
    pub kind: Kind,
    pub is_volatile: bool,
    /// Its value never matters, so it is not written.
    pub is_ghost: bool,
}

#[derive(Clone, Default)]
pub(super) struct Form {
    /// In words, with the header and without any elements.
    pub size: u32,
    pub element: Option<Kind>,
    pub bound: Option<u32>,
    /// The offsets of its fields of kind `Ref`.
    pub references: Vec<u32>,
    /// Its cells, inherited ones too.
    pub cells: Vec<u32>,
    pub tag: u32,
    ancestors: FixedBitSet,
}

/// An object and an offset in it.
pub(super) type Spot = (u32, u32);

pub(super) struct Layout {
    /// One for each type of the model, then one for each object of globals.
    pub forms: Vec<Form>,
    /// The fields, then the globals.
    pub cells: Vec<Cell>,
    first_global_cell: usize,
    global_objects: Vec<u32>,
    /// For each type that is interned, its object for the lowest value.
    pub interned: FxHashMap<u32, u32>,
    /// For each procedure that is run once, how far that has got.
    pub onces: FxHashMap<ProcId, Spot>,
    /// Set once there has been a second thread.
    pub has_spawned: Spot,
    pub first_global: u32,
    pub first_allocated: u32,
    pub initial: Heap,
}

pub(super) fn width(kind: Kind) -> u32 {
    1 + u32::from(kind.is_wide())
}

/// A literal as the machine holds it.
pub(super) fn bits(literal: Operand) -> u64 {
    match literal {
        Operand::Int(value) => u64::from(value as u32),
        Operand::Long(value) => value as u64,
        Operand::Float(bits) => bits.into(),
        Operand::Double(bits) => bits,
        Operand::Constant(constant) => u64::from(constant.0) + 1,
        Operand::Null | Operand::Local(_) => 0,
    }
}

impl Form {
    fn add(&mut self, kind: Kind) -> u32 {
        let offset = self.size;
        self.size += width(kind);
        self.references.extend((kind == Kind::Ref).then_some(offset));
        offset
    }
}

impl Layout {
    pub fn new(model: &Model, relevance: &Relevance) -> Self {
        let unplaced =
            Cell { owner: 0, offset: 0, kind: Kind::Int, is_volatile: false, is_ghost: false };
        let mut layout = Self {
            forms: Vec::new(),
            cells: vec![unplaced; model.fields.len() + model.globals.len()],
            first_global_cell: model.fields.len(),
            global_objects: vec![0; model.globals.len()],
            interned: FxHashMap::default(),
            onces: FxHashMap::default(),
            has_spawned: (0, 0),
            first_global: 0,
            first_allocated: 0,
            initial: Heap::new(),
        };
        layout.place_types(model, relevance);
        layout.place_constants(model);
        layout.place_globals(model, relevance);
        layout
    }

    #[inline]
    pub fn is_subtype(&self, ty: u32, ancestor: u32) -> bool {
        ty == ancestor || self.forms[ty as usize].ancestors.contains(ancestor as usize)
    }

    /// The object and the cell of a global.
    pub fn global(&self, global: GlobalId) -> (u32, u32) {
        (self.global_objects[global.index()], (self.first_global_cell + global.index()) as u32)
    }

    /// Accesses are classed by their cell, or by the type of their array. Monitors, by their type.
    pub fn classes(&self) -> usize {
        self.cells.len() + 2 * self.forms.len()
    }

    pub fn element_class(&self, ty: u32) -> u32 {
        self.cells.len() as u32 + ty
    }

    pub fn monitor_class(&self, ty: u32) -> u32 {
        (self.cells.len() + self.forms.len()) as u32 + ty
    }

    fn place_types(&mut self, model: &Model, relevance: &Relevance) {
        let mut own_fields = vec![Vec::new(); model.types.len()];
        model.fields.iter().zip(0..).for_each(|(own, at)| own_fields[own.owner.index()].push(at));
        for ((ty, fields), owner) in model.types.iter().zip(own_fields).zip(0..) {
            let inherited = ty.base().map(|base| self.forms[base.index()].clone());
            let mut form = inherited.unwrap_or(Form { size: 1, ..Form::default() });
            for parent in ty.parents() {
                form.ancestors.union_with(&self.forms[parent.index()].ancestors);
                form.ancestors.grow_and_insert(parent.index());
            }
            form.element = ty.element().map(Scalar::kind);
            if let crate::bir::Shape::Array { bound, .. } = ty.shape {
                form.bound = bound.map(|bound| bound.0);
            }
            form.tag = ty.tag.map_or(0, |tag| bits(Operand::Constant(tag)) as u32);
            for at in fields {
                let (field, is_ghost) = (&model[FieldId(at)], !relevance.field(FieldId(at)));
                let (kind, is_volatile) = (field.scalar.kind(), field.is_volatile);
                self.cells[at as usize] =
                    Cell { owner, offset: form.add(kind), kind, is_volatile, is_ghost };
                form.cells.push(at);
            }
            self.forms.push(form);
        }
    }

    fn place_constants(&mut self, model: &Model) {
        for constant in &model.constants {
            let form = &self.forms[constant.ty.index()];
            match &constant.content {
                Content::Fields(values) => {
                    let object = self.initial.allocate(constant.ty.0, form.size, true);
                    for &(field, value) in values {
                        let Cell { offset, kind, .. } = self.cells[field.index()];
                        self.initial.write(object, offset, kind, bits(value));
                    }
                }
                Content::Elements(values) => {
                    let kind = form.element.unwrap_or(Kind::Int);
                    let size = 1 + values.len() as u32 * width(kind);
                    let object = self.initial.allocate(constant.ty.0, size, true);
                    for (&value, at) in values.iter().zip(0..) {
                        self.initial.write(object, 1 + at * width(kind), kind, bits(value));
                    }
                }
            }
        }
        for command in model.commands() {
            let Op::Intern(ty) = command.op else { continue };
            self.interned.entry(ty.0).or_insert_with(|| {
                let (first, form) = (self.initial.count(), &self.forms[ty.index()]);
                let kind = self.cells[form.cells[0] as usize].kind;
                for value in INTERNED {
                    let object = self.initial.allocate(ty.0, form.size, true);
                    self.initial.write(object, 1, kind, i64::from(value) as u64);
                }
                first
            });
        }
    }

    fn place_globals(&mut self, model: &Model, relevance: &Relevance) {
        self.first_global = self.initial.count();
        let first_form = self.forms.len();
        self.has_spawned = self.add_global(first_form, Kind::Int);
        for command in model.commands() {
            if let Op::Once(procedure) = command.op
                && !self.onces.contains_key(&procedure)
            {
                let spot = self.add_global(first_form, Kind::Int);
                self.onces.insert(procedure, spot);
            }
        }
        let mut globals: Vec<_> = (0..model.globals.len()).map(GlobalId::at).collect();
        globals.sort_by_key(|&global| !relevance.global(global));
        for &id in &globals {
            let (kind, is_volatile) = (model[id].scalar.kind(), model[id].is_volatile);
            let (object, offset) = self.add_global(first_form, kind);
            let (owner, is_ghost) = (self.forms.len() as u32 - 1, !relevance.global(id));
            self.global_objects[id.index()] = object;
            self.cells[self.first_global_cell + id.index()] =
                Cell { owner, offset, kind, is_volatile, is_ghost };
        }
        for (ty, form) in self.forms.iter().enumerate().skip(first_form) {
            self.initial.allocate(ty as u32, form.size, true);
        }
        self.first_allocated = self.initial.count();
        for id in globals {
            let (object, cell) = self.global(id);
            let Cell { offset, kind, .. } = self.cells[cell as usize];
            self.initial.write(object, offset, kind, model[id].initial.map_or(0, bits));
        }
    }

    fn add_global(&mut self, first_form: usize, kind: Kind) -> Spot {
        if self.forms[first_form..].last().is_none_or(|form| form.size > GLOBAL_WORDS) {
            self.forms.push(Form { size: 1, ..Form::default() });
        }
        let last = self.forms.len() - 1;
        (self.first_global + (last - first_form) as u32, self.forms[last].add(kind))
    }
}
