//! The model so far, and the tables that give each type, field, global and constant one place in it.
//!
//! A final model has only the fields that its code mentions. In a growing one each type has all its
//! fields from the beginning, since a run may already have made objects of it.

mod constants;
mod dispatch;
mod image;

use rustc_hash::FxHashMap;

use super::hierarchy::LoadedType;
use super::races::is_volatile;
use super::{ASSERTION, Found, Hierarchy, Session};
use crate::program::bir::{
    Field, FieldId, Gap, Global, GlobalId, Model, Op, ProcId, Procedure, Scalar, Type, TypeId,
};
use crate::program::java::descriptor::{dotted, scalar};
use crate::program::java::{Facts, FieldRef, Loader, MemberKey, Origin, UniqueNames};
use constants::Constants;
use dispatch::Dispatch;
use image::Image;

pub(super) struct ModelBuilder {
    pub loader: &'static Loader,
    pub hierarchy: Hierarchy,
    pub facts: Facts,
    pub model: Model,
    /// Whether the model runs while it is linked.
    pub is_growing: bool,
    /// The procedures that have got new code since the runner last looked.
    pub redefined: Vec<ProcId>,
    pub dispatch: Dispatch,
    pub constants: Constants,
    pub image: Image,
    fields: FxHashMap<MemberKey, FieldId>,
    globals: FxHashMap<MemberKey, GlobalId>,
    names: Namespaces,
}

#[derive(Default)]
struct Namespaces {
    types: UniqueNames,
    fields: FxHashMap<TypeId, UniqueNames>,
    globals: UniqueNames,
    procedures: UniqueNames,
}

impl ModelBuilder {
    pub fn new(session: &Session, is_growing: bool) -> Self {
        let properties = vec![ASSERTION.to_owned(), "exception".to_owned()];
        Self {
            loader: session.loader,
            hierarchy: Hierarchy::new(session.loader),
            facts: session.facts.clone(),
            model: Model { properties, ..Model::default() },
            is_growing,
            redefined: Vec::new(),
            dispatch: Dispatch::default(),
            constants: Constants::default(),
            image: Image::new(session.boot.clone()),
            fields: FxHashMap::default(),
            globals: FxHashMap::default(),
            names: Namespaces::default(),
        }
    }

    /// Takes the finished model out.
    pub fn seal(&mut self) -> Model {
        self.declare_loaded_types();
        self.model.methods.iter_mut().for_each(|method| method.cases.sort_unstable());
        std::mem::take(&mut self.model)
    }

    /// Adds the types that the hierarchy has loaded since this was last done.
    pub fn declare_loaded_types(&mut self) {
        loop {
            let ty = TypeId::at(self.model.types.len());
            let Some(LoadedType { name, class, shape, supers, .. }) = self.hierarchy.get(ty) else {
                return;
            };
            let labels = class.as_ref().and_then(|class| match &class.label {
                Some(label) => Some(vec![label.clone()]),
                None => self.loader.patches.annotation(class, "Label"),
            });
            self.model.types.push(Type {
                name: self.names.types.fresh(&dotted(name)),
                shape: *shape,
                supers: supers.clone(),
                labels: labels.unwrap_or_default(),
                tag: None,
            });
            if let Some(class) = class.as_ref().filter(|_| self.is_growing) {
                FieldRef::of_instances(class).for_each(|field| _ = self.declare_field(ty, &field));
            }
        }
    }

    /// Notes that a type has objects.
    pub fn instantiate(&mut self, ty: TypeId) {
        if self.dispatch.instantiate(&self.hierarchy, ty) {
            self.constants.untagged.push(ty);
            if watches_exceptions(&self.hierarchy, ty) {
                self.facts.establish("watchesExceptions");
            }
        }
    }

    pub fn known_field(&self, field: &FieldRef) -> Option<FieldId> {
        self.fields.get(&field.key()).copied()
    }

    pub fn field(&mut self, field: &FieldRef) -> Found<FieldId> {
        let owner = self.hierarchy.ty(&field.class.name)?;
        self.declare_loaded_types();
        Ok(self.known_field(field).unwrap_or_else(|| self.declare_field(owner, field)))
    }

    fn declare_field(&mut self, owner: TypeId, field: &FieldRef) -> FieldId {
        let shown = self.loader.patches.annotation(&field.class, "Shown");
        let is_shown = shown.is_some_and(|names| names == [&*field.name]);
        let name = field.name.to_string();
        let new = Field::new(owner, name, scalar(&field.descriptor), is_volatile(field));
        let id = self.add_field(Field { is_shown, ..new });
        self.fields.insert(field.key(), id);
        self.constants.add_field(owner, id, field);
        id
    }

    /// Its name is made unique.
    pub fn add_field(&mut self, field: Field) -> FieldId {
        let name = self.names.fields.entry(field.owner).or_default().fresh(&field.name);
        self.model.fields.push(Field { name, ..field });
        FieldId::at(self.model.fields.len() - 1)
    }

    pub fn known_global(&self, field: &FieldRef) -> Option<GlobalId> {
        self.globals.get(&field.key()).copied()
    }

    pub fn global(&mut self, field: &FieldRef) -> Found<GlobalId> {
        if let Some(known) = self.known_global(field) {
            return Ok(known);
        }
        let constant = field.class.constant(field.index);
        let literal = constant.map(|constant| self.loader.symbols.constant(constant));
        let initial = literal.map(|literal| self.operand(literal)).transpose()?;
        let name = format!("{}.{}", dotted(&field.class.name), field.name);
        let id = self.add_volatile_global(&name, scalar(&field.descriptor));
        (self.model[id].initial, self.model[id].is_volatile) = (initial, is_volatile(field));
        self.globals.insert(field.key(), id);
        self.import_global(id, field.clone())?;
        Ok(id)
    }

    pub fn add_volatile_global(&mut self, name: &str, scalar: Scalar) -> GlobalId {
        let name = self.names.globals.fresh(name);
        self.model.globals.push(Global::new(name, scalar, true));
        GlobalId::at(self.model.globals.len() - 1)
    }

    /// A procedure whose code is still to come.
    pub fn declare(&mut self, name: &str) -> ProcId {
        let name = self.names.procedures.fresh(name);
        self.model.procedures.push(Procedure { name, ..Procedure::default() });
        ProcId::at(self.model.procedures.len() - 1)
    }

    /// Gives a procedure the parameters of a method, and nothing but a gap.
    pub fn define_gap(
        &mut self,
        id: ProcId,
        descriptor: &str,
        is_static: bool,
        gap: Gap,
        what: &str,
    ) {
        let mut out = self.loader.emitter(descriptor, is_static);
        out.effect(Op::Gap(gap, what.into()), &[]);
        self.model[id].code = out.finish();
    }
}

/// Whether an object of a type has code of the user's that an uncaught exception may run.
fn watches_exceptions(hierarchy: &Hierarchy, ty: TypeId) -> bool {
    hierarchy[ty].ancestors.iter().any(|&ancestor| {
        let class = hierarchy[ancestor].class.iter().filter(|class| class.origin == Origin::User);
        class.flat_map(|class| &class.methods).any(|method| match &*method.name {
            "uncaughtException" | "getUncaughtExceptionHandler" => true,
            "toString" | "getMessage" | "getLocalizedMessage" | "getCause" | "printStackTrace" => {
                hierarchy.is_subtype(ancestor, "java/lang/Throwable")
            }
            _ => false,
        })
    })
}
