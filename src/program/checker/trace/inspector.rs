//! Shows variables and the objects that they lead to, and notices which of those change.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::values::{Accessed, Names, short_member};
use crate::program::bir::{FieldId, Global, GlobalId, Model, Operand, Scalar, Target, TypeId};
use crate::program::checker::layout::width;
use crate::program::checker::machine::{Machine, Underway};
use crate::program::checker::recording::{Changes, DelayedStore, Object, Tokens, Variable};

const MOST_OBJECTS: usize = 2000;
const MOST_ELEMENTS: u32 = 32;

pub(super) struct Inspector<'t> {
    tokens: Tokens<'t>,
    /// The fields that the user's code touches.
    users_fields: FxHashSet<FieldId>,
    /// Those that the user's code touches, each as it was last shown.
    globals: IndexMap<GlobalId, Option<u64>>,
    objects: IndexMap<u32, Watched>,
    delayed: Vec<DelayedStore>,
}

/// A variable that is to be shown.
pub(super) struct Reading {
    pub name: String,
    /// Its abstraction, among [`Tokens::bound`].
    pub binding: Option<usize>,
    pub scalar: Scalar,
    pub value: u64,
}

struct Watched {
    /// The binding of the variable that led to it, which is about the numbers in it.
    binding: Option<usize>,
    /// As it was last shown.
    words: Option<Vec<u32>>,
}

fn delayed(machine: &Machine, names: &mut Names, store: Underway) -> Option<DelayedStore> {
    let Underway { author, address, value, old, unaware, is_flushed } = store;
    let class = machine.program.layout.class_at(&machine.heap, address.object, address.offset);
    let Accessed { name, scalar, is_synthetic } = names.variable_at(machine, address, class);
    (!is_synthetic).then_some(())?;
    let [value, old] = [value, old].map(|bits| names.value(machine, scalar, bits));
    Some(DelayedStore { thread: author, variable: name, value, old, unaware, is_flushed })
}

impl<'t> Inspector<'t> {
    pub fn new(machine: &Machine, tokens: Tokens<'t>) -> Self {
        let model = machine.program.model;
        let (fields, globals) = model.users_variables();
        let is_shown =
            |global: &GlobalId| !model[*global].is_synthetic && !model[*global].is_library;
        let globals = globals.into_iter().filter(is_shown).map(|global| (global, None)).collect();
        let users_fields = fields.into_iter().collect();
        Self { tokens, users_fields, globals, objects: IndexMap::new(), delayed: Vec::new() }
    }

    pub fn binding(&self, target: &Target) -> Option<usize> {
        self.tokens.bound.get(target).copied()
    }

    pub fn variable(&mut self, machine: &Machine, names: &mut Names, reading: Reading) -> Variable {
        let Reading { name, binding, scalar, value } = reading;
        let token = binding.zip(Operand::from_bits(value, scalar.kind()));
        let token = token.filter(|_| scalar != Scalar::Boolean);
        let token = token.and_then(|(binding, operand)| (self.tokens.token)(binding, operand));
        let object = (scalar == Scalar::Ref && value != 0).then_some(value as u32);
        let object = object.filter(|&object| self.watch(machine, object, binding));
        Variable { name, value: names.value(machine, scalar, value), token, object }
    }

    /// Gives whether it is watched now.
    fn watch(&mut self, machine: &Machine, object: u32, binding: Option<usize>) -> bool {
        if let Some(known) = self.objects.get_mut(&object) {
            if known.binding.is_none() && binding.is_some() {
                *known = Watched { binding, words: None };
            }
            return true;
        }
        let ty = TypeId(machine.heap.ty(object));
        let has_parts =
            machine.program.model[ty].element().is_some() || !self.fields(machine, ty).is_empty();
        let is_watched = has_parts && self.objects.len() < MOST_OBJECTS;
        self.objects.extend(is_watched.then_some((object, Watched { binding, words: None })));
        is_watched
    }

    /// A label says all about the library's part of an object.
    fn fields(&self, machine: &Machine, ty: TypeId) -> Vec<FieldId> {
        let model = machine.program.model;
        let is_labelled = model.lineage(ty).any(|ancestor| !model[ancestor].labels.is_empty());
        let all = machine.program.layout.forms[ty.index()].cells.iter().map(|&cell| FieldId(cell));
        let is_shown = |field: &FieldId| {
            let is_wanted =
                !is_labelled || self.users_fields.contains(field) || model[*field].is_shown;
            is_wanted && !model[*field].is_synthetic
        };
        all.filter(is_shown).collect()
    }

    fn parts(&self, machine: &Machine, object: u32) -> Vec<Reading> {
        let (model, heap) = (machine.program.model, &machine.heap);
        let (ty, outer) = (TypeId(heap.ty(object)), self.objects[&object].binding);
        let Some(scalar) = model[ty].element() else {
            let all = self.fields(machine, ty);
            let field = |&id: &FieldId| {
                let (field, cell) = (&model[id], machine.program.layout.cells[id.index()]);
                let binding =
                    self.binding(&Target::Field(field.owner, field.name.clone())).or(outer);
                let value = heap.read(object, cell.offset, cell.kind);
                let is_shadowed =
                    all.iter().any(|&other| other != id && model[other].name == field.name);
                let qualified =
                    || short_member(&format!("{}.{}", model[field.owner].name, field.name));
                let name = if is_shadowed { qualified() } else { field.name.clone() };
                Reading { name, binding, scalar: field.scalar, value }
            };
            return all.iter().map(field).collect();
        };
        let (kind, length) = (scalar.kind(), heap.length(object, scalar.kind()));
        let elements = (0..length.min(MOST_ELEMENTS)).map(|at| {
            let value = heap.read(object, 1 + at * width(kind), kind);
            Reading { name: format!("[{at}]"), binding: outer, scalar, value }
        });
        let (name, value) = ("length".to_owned(), length.into());
        let length = Reading { name, binding: None, scalar: Scalar::Int, value };
        std::iter::once(length).chain(elements).collect()
    }

    /// Its short name, unless that is another's too.
    fn global_name(&self, model: &Model, id: GlobalId) -> String {
        let name = short_member(&model[id].name);
        let is_namesake =
            |&other: &GlobalId| other != id && short_member(&model[other].name) == name;
        if self.globals.keys().any(is_namesake) { model[id].name.clone() } else { name }
    }

    /// Adds the globals, the objects and the delayed stores that differ from when they were last
    /// shown.
    pub fn look(&mut self, machine: &Machine, names: &mut Names, changes: &mut Changes) {
        let stores = machine.stores_underway().into_iter();
        let delayed: Vec<_> = stores.filter_map(|store| delayed(machine, names, store)).collect();
        if delayed != self.delayed {
            self.delayed.clone_from(changes.delayed.insert(delayed));
        }
        for at in 0..self.globals.len() {
            let (&id, last) = self.globals.get_index_mut(at).expect("it is in range");
            let Global { name, scalar, .. } = &machine.program.model[id];
            let value = machine.heap.read_at(machine.program.layout.global(id), scalar.kind());
            if last.replace(value) != Some(value) {
                let binding = self.binding(&Target::Global(name.clone()));
                let name = self.global_name(machine.program.model, id);
                let reading = Reading { name, binding, scalar: *scalar, value };
                changes.globals.push(self.variable(machine, names, reading));
            }
        }
        let mut next = 0;
        while let Some((&id, watched)) = self.objects.get_index_mut(next) {
            next += 1;
            let mut words = &machine.heap.object(id)[1..];
            if machine.program.model[TypeId(machine.heap.ty(id))].element().is_some() {
                words = &words[..words.len().min(2 * MOST_ELEMENTS as usize)];
            }
            if watched.words.as_deref() != Some(words) {
                watched.words = Some(words.to_vec());
                let (name, parts) = (names.object(machine, id), self.parts(machine, id));
                let fields =
                    parts.into_iter().map(|part| self.variable(machine, names, part)).collect();
                changes.objects.push(Object { id, name, fields });
            }
        }
    }
}
