//! Where everything lies in the heap's words.
//!
//! Object 0 is null. The constants follow, then the globals in a few objects of their own, so that
//! a command treats a global as a field, and then what the model allocates. If the model grows
//! while it runs, its later constants and globals come between the allocated objects.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::machine::{Heap, Sharing};
use crate::program::bir::{
    Content, FieldId, GlobalId, Kind, Model, Op, Operand, ProcId, Relevance, Scalar, Shape, TypeId,
};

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

/// The layout of the objects of one type.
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
    ancestors: FixedBitSet,
}

/// A word of an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub object: u32,
    pub offset: u32,
}

/// How much of a model a layout can hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Capacity {
    types: usize,
    fields: usize,
    globals: usize,
    onces: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    capacity: Capacity,
    /// One for each type of the model, then one for each object of globals, then two for views.
    pub forms: Vec<Form>,
    /// The fields, then the globals.
    pub cells: Vec<Cell>,
    /// The object of each constant, and that in which each global lies.
    pub constants: Vec<u32>,
    global_objects: Vec<u32>,
    placed_types: usize,
    placed_fields: usize,
    /// The form and the object that take the next global.
    open_form: usize,
    open_object: u32,
    /// For each type that is interned, its object for the lowest value.
    pub interned: FxHashMap<u32, u32>,
    /// For each procedure that is run once, how far that has got.
    pub onces: FxHashMap<ProcId, Address>,
    /// Set once there has been a second thread.
    pub has_spawned: Address,
    /// The outcome of the last ordering of times.
    pub last_ordering: Address,
    pub views: ViewsLayout,
    pub first_global: u32,
    pub first_allocated: u32,
}

/// Where a state keeps its views: the global that leads to them, and the forms of their two arrays.
#[derive(Clone, Copy, Default)]
pub(super) struct ViewsLayout {
    pub anchor: Address,
    pub objects: u32,
    pub numbers: u32,
}

impl Capacity {
    pub fn exactly(model: &Model) -> Self {
        let onces = model.commands().filter(|command| matches!(command.op, Op::Once(_))).count();
        let (types, fields, globals) = (model.types.len(), model.fields.len(), model.globals.len());
        Self { types, fields, globals, onces: onces.min(model.procedures.len()) }
    }

    /// For a model that is still growing, and has at most one `once` procedure for each type.
    pub fn ample(model: &Model) -> Self {
        let types = 4 * model.types.len() + 1024;
        Self { types, fields: 4 * model.fields.len() + 4096, globals: 4 * types, onces: types }
    }
}

pub(super) fn width(kind: Kind) -> u32 {
    1 + u32::from(kind.is_wide())
}

/// A literal as the machine holds it, in a model that has not grown.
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
    /// With the heap in which a run begins. Without a `relevance`, every variable matters.
    pub fn new(model: &Model, relevance: Option<&Relevance>, capacity: Capacity) -> (Self, Heap) {
        let unplaced =
            Cell { owner: 0, offset: 0, kind: Kind::Int, is_volatile: false, is_ghost: false };
        let global_forms =
            1 + (3 + 2 * capacity.globals + capacity.onces) / (GLOBAL_WORDS as usize - 1);
        let mut layout = Self {
            capacity,
            forms: vec![Form::default(); capacity.types + global_forms + 2],
            cells: vec![unplaced; capacity.fields + capacity.globals],
            open_form: capacity.types,
            ..Self::default()
        };
        let mut heap = Heap::new();
        layout.place_types(model, relevance);
        layout.place_constants(model, &mut heap);
        layout.place_interned(model, &mut heap);
        layout.first_global = heap.count();
        layout.has_spawned = layout.add_global(Kind::Int, &mut heap);
        layout.last_ordering = layout.add_global(Kind::Int, &mut heap);
        layout.place_views(&mut heap);
        layout.place_onces(model, (0..model.procedures.len()).map(ProcId::at), &mut heap);
        layout.place_globals(model, relevance, &mut heap);
        layout.first_allocated = heap.count();
        (layout, heap)
    }

    pub fn has_room_for(&self, model: &Model) -> bool {
        let Capacity { types, fields, globals, .. } = self.capacity;
        model.types.len() <= types && model.fields.len() <= fields && model.globals.len() <= globals
    }

    /// Places what a model has gained. An old type has gained no field.
    pub fn extend(&mut self, model: &Model, new_code: &[ProcId], heap: &mut Heap) {
        self.place_types(model, None);
        self.place_constants(model, heap);
        self.place_onces(model, new_code.iter().copied(), heap);
        self.place_globals(model, None, heap);
    }

    pub fn literal(&self, literal: Operand) -> u64 {
        match literal {
            Operand::Constant(constant) => self.constants[constant.index()].into(),
            other => bits(other),
        }
    }

    #[inline]
    pub fn is_subtype(&self, ty: u32, ancestor: u32) -> bool {
        ty == ancestor || self.forms[ty as usize].ancestors.contains(ancestor as usize)
    }

    pub fn global_cell(&self, global: GlobalId) -> u32 {
        (self.capacity.fields + global.index()) as u32
    }

    pub fn global(&self, global: GlobalId) -> Address {
        let offset = self.cells[self.global_cell(global) as usize].offset;
        Address { object: self.global_objects[global.index()], offset }
    }

    /// Accesses are classed by their cell, or by the type of their array. Monitors, by their type.
    /// The weak loads of each class of accesses are a class too.
    pub fn classes(&self) -> usize {
        2 * self.cells.len() + 3 * self.forms.len()
    }

    pub fn weak_class(&self, class: u32) -> u32 {
        (self.cells.len() + 2 * self.forms.len()) as u32 + class
    }

    pub fn class_at(&self, heap: &Heap, object: u32, offset: u32) -> u32 {
        let ty = heap.ty(object);
        let mut cells = self.forms[ty as usize].cells.iter().copied();
        let mut globals = (self.capacity.fields..).zip(&self.global_objects);
        let is_there = |cell: usize| self.cells[cell].offset == offset;
        let field = cells.find(|&cell| is_there(cell as usize));
        let mut global = || globals.find(|&(cell, &holder)| holder == object && is_there(cell));
        field.or_else(|| global().map(|(cell, _)| cell as u32)).unwrap_or(self.element_class(ty))
    }

    pub fn element_class(&self, ty: u32) -> u32 {
        self.cells.len() as u32 + ty
    }

    pub fn monitor_class(&self, ty: u32) -> u32 {
        (self.cells.len() + self.forms.len()) as u32 + ty
    }

    fn place_types(&mut self, model: &Model, relevance: Option<&Relevance>) {
        let first = std::mem::replace(&mut self.placed_types, model.types.len());
        let mut declared = vec![Vec::new(); model.types.len() - first];
        let fields =
            std::mem::replace(&mut self.placed_fields, model.fields.len())..model.fields.len();
        fields.map(FieldId::at).for_each(|id| declared[model[id].owner.index() - first].push(id));
        for (owner, fields) in (first..).map(TypeId::at).zip(declared) {
            let ty = &model[owner];
            let inherited = ty.base().map(|base| self.forms[base.index()].clone());
            let mut form = inherited.unwrap_or(Form { size: 1, ..Form::default() });
            for parent in ty.parents() {
                form.ancestors.union_with(&self.forms[parent.index()].ancestors);
                form.ancestors.grow_and_insert(parent.index());
            }
            form.element = ty.element().map(Scalar::kind);
            if let Shape::Array { bound, .. } = ty.shape {
                form.bound = bound.map(|bound| bound.0);
            }
            for id in fields {
                let is_ghost = relevance.is_some_and(|relevance| !relevance.field(id));
                let (kind, is_volatile) = (model[id].scalar.kind(), model[id].is_volatile);
                self.cells[id.index()] =
                    Cell { owner: owner.0, offset: form.add(kind), kind, is_volatile, is_ghost };
                form.cells.push(id.0);
            }
            self.forms[owner.index()] = form;
        }
    }

    fn place_constants(&mut self, model: &Model, heap: &mut Heap) {
        let new = &model.constants[self.constants.len()..];
        let first = heap.count();
        self.constants.extend(first..first + new.len() as u32);
        for constant in new {
            let form = &self.forms[constant.ty.index()];
            let sharing = if constant.is_mutable { Sharing::Shared } else { Sharing::Immutable };
            match &constant.content {
                Content::Fields(values) => {
                    let object = heap.allocate(constant.ty.0, form.size, sharing);
                    for &(field, value) in values {
                        let Cell { offset, kind, .. } = self.cells[field.index()];
                        heap.initialise(object, offset, kind, self.literal(value));
                    }
                }
                Content::Elements(values) => {
                    let kind = form.element.unwrap_or(Kind::Int);
                    let size = 1 + values.len() as u32 * width(kind);
                    let object = heap.allocate(constant.ty.0, size, sharing);
                    for (&value, at) in values.iter().zip(0..) {
                        heap.initialise(object, 1 + at * width(kind), kind, self.literal(value));
                    }
                }
            }
        }
    }

    fn place_interned(&mut self, model: &Model, heap: &mut Heap) {
        for command in model.commands() {
            let Op::Intern(ty) = command.op else { continue };
            self.interned.entry(ty.0).or_insert_with(|| {
                let (first, form) = (heap.count(), &self.forms[ty.index()]);
                let kind = self.cells[form.cells[0] as usize].kind;
                for value in INTERNED {
                    let object = heap.allocate(ty.0, form.size, Sharing::Immutable);
                    heap.initialise(object, 1, kind, i64::from(value) as u64);
                }
                first
            });
        }
    }

    fn place_views(&mut self, heap: &mut Heap) {
        let (objects, numbers) = (self.forms.len() - 2, self.forms.len() - 1);
        for (form, kind) in [(objects, Kind::Ref), (numbers, Kind::Int)] {
            self.forms[form] = Form { size: 1, element: Some(kind), ..Form::default() };
        }
        let anchor = self.add_global(Kind::Ref, heap);
        self.views = ViewsLayout { anchor, objects: objects as u32, numbers: numbers as u32 };
    }

    fn place_onces(&mut self, model: &Model, users: impl Iterator<Item = ProcId>, heap: &mut Heap) {
        for command in users.flat_map(|user| &model[user].code.commands) {
            if let Op::Once(procedure) = command.op
                && !self.onces.contains_key(&procedure)
            {
                let address = self.add_global(Kind::Int, heap);
                self.onces.insert(procedure, address);
            }
        }
    }

    fn place_globals(&mut self, model: &Model, relevance: Option<&Relevance>, heap: &mut Heap) {
        let is_ghost = |id| relevance.is_some_and(|relevance| !relevance.global(id));
        let mut new: Vec<_> =
            (self.global_objects.len()..model.globals.len()).map(GlobalId::at).collect();
        new.sort_by_key(|&id| is_ghost(id));
        self.global_objects.resize(model.globals.len(), 0);
        for id in new {
            let (kind, is_volatile) = (model[id].scalar.kind(), model[id].is_volatile);
            let Address { object, offset } = self.add_global(kind, heap);
            let owner = self.open_form as u32;
            self.global_objects[id.index()] = object;
            self.cells[self.capacity.fields + id.index()] =
                Cell { owner, offset, kind, is_volatile, is_ghost: is_ghost(id) };
            self.initialise_global(model, id, heap);
        }
    }

    pub fn initialise_global(&self, model: &Model, id: GlobalId, heap: &mut Heap) {
        let Address { object, offset } = self.global(id);
        let value = model[id].initial.map_or(0, |initial| self.literal(initial));
        heap.initialise(object, offset, model[id].scalar.kind(), value);
    }

    fn add_global(&mut self, kind: Kind, heap: &mut Heap) -> Address {
        self.open_form +=
            usize::from(self.forms[self.open_form].size + width(kind) > 1 + GLOBAL_WORDS);
        let form = &mut self.forms[self.open_form];
        if form.size == 0 {
            form.size = 1;
            self.open_object =
                heap.allocate(self.open_form as u32, 1 + GLOBAL_WORDS, Sharing::Shared);
        }
        Address { object: self.open_object, offset: form.add(kind) }
    }
}
