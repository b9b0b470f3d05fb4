//! Copies into a model what the boot's initialisers have left: the values of static fields, and the
//! objects that those lead to.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ModelBuilder;
use super::constants::Source;
use crate::program::bir::{GlobalId, Operand, Scalar, TypeId};
use crate::program::java::descriptor::{STRING, scalar};
use crate::program::java::link::{Boot, Failure, Found};
use crate::program::java::{Class, FieldRef, Origin};

/// What a model has taken from the boot.
#[derive(Default)]
pub struct Image {
    /// None in the boot's own model.
    boot: Option<Rc<RefCell<Boot>>>,
    objects: FxHashMap<u32, Operand>,
    globals: Vec<ImportedGlobal>,
    /// The globals that have been given another value since the runner last looked.
    pub reinitialised: Vec<GlobalId>,
    /// A later initialiser has changed an object that was taken.
    pub is_stale: bool,
}

#[derive(Clone)]
struct ImportedGlobal {
    id: GlobalId,
    field: FieldRef,
    bits: Option<u64>,
}

impl Image {
    pub(super) fn new(boot: Option<Rc<RefCell<Boot>>>) -> Self {
        Self { boot, ..Self::default() }
    }

    pub fn boot(&self) -> Option<Ref<'_, Boot>> {
        self.boot.as_ref().map(|boot| boot.borrow())
    }

    fn heap(&self) -> Ref<'_, Boot> {
        self.boot().expect("an object is imported only from a boot")
    }
}

impl ModelBuilder {
    /// Has the boot initialise a class, unless it has done so. Whether it could.
    pub fn boot(&mut self, class: &Rc<Class>) -> Found<bool> {
        let Some(boot) = self.image.boot.clone() else { return Ok(false) };
        let has_restarted = boot.borrow_mut().initialise(class)?;
        let written = boot.borrow_mut().take_written();
        self.image.is_stale |= written.iter().any(|object| self.image.objects.contains_key(object));
        if has_restarted && !self.image.objects.is_empty() {
            return Err(Failure::Outdated);
        }
        let boot = boot.borrow();
        let has_changed = |global: &&ImportedGlobal| boot.global(&global.field) != global.bits;
        let changed = Vec::from_iter(self.image.globals.iter().filter(has_changed).cloned());
        for ImportedGlobal { id, field, .. } in changed {
            self.image.globals.retain(|global| global.id != id);
            self.image.reinitialised.push(id);
            self.import_global(id, field)?;
        }
        Ok(boot.has_initialised(class))
    }

    pub(super) fn import_global(&mut self, id: GlobalId, field: FieldRef) -> Found {
        let bits = match self.image.boot() {
            Some(boot) if field.class.origin != Origin::User => boot.global(&field),
            _ => return Ok(()),
        };
        if let Some(bits) = bits {
            self.model[id].initial =
                Some(self.import(bits, self.model[id].scalar)?).filter(|_| bits != 0);
        }
        self.image.globals.push(ImportedGlobal { id, field, bits });
        Ok(())
    }

    /// None for zero.
    pub(super) fn import_field(&mut self, record: u32, field: &FieldRef) -> Found<Option<Operand>> {
        let bits = self.image.heap().field(record, field).filter(|&bits| bits != 0);
        let import = |bits| match (&*field.class.name, &*field.name) {
            (STRING, "value") => self.import_object(bits as u32, false),
            _ => self.import(bits, scalar(&field.descriptor)),
        };
        bits.map(import).transpose()
    }

    pub(super) fn import_elements(&mut self, array: u32, ty: TypeId) -> Found<Vec<Operand>> {
        let element = self.model[ty].element().expect("it is an array");
        let all = self.image.heap().elements(array, element.kind());
        all.into_iter().map(|bits| self.import(bits, element)).collect()
    }

    /// A value of the boot's, as a literal of this model.
    pub fn import(&mut self, bits: u64, scalar: Scalar) -> Found<Operand> {
        match Operand::from_bits(bits, scalar.kind()) {
            Some(number) => Ok(number),
            None if bits == 0 => Ok(Operand::Null),
            None => self.import_object(bits as u32, true),
        }
    }

    fn import_object(&mut self, object: u32, may_change: bool) -> Found<Operand> {
        if let Some(&known) = self.image.objects.get(&object) {
            return Ok(known);
        }
        let literal = self.image.heap().literal(object);
        if let Some(literal) = literal {
            return self.literal(literal);
        }
        let class = self.image.heap().type_of(object).name.clone();
        let ty = self.hierarchy.ty(&class)?;
        let is_mutable = may_change && &*class != STRING;
        let constant = Operand::Constant(self.sourced(ty, Source::Boot(object), is_mutable));
        self.image.objects.insert(object, constant);
        Ok(constant)
    }
}
