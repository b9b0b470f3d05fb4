//! The objects that are there when a run begins: string literals, `Class` objects (mirrors), lambdas
//! that capture nothing, and what the boot has made.
//!
//! Each gets a value only for the fields that the model has, so it is filled in as those are added.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::ModelBuilder;
use crate::program::bir::{ConstId, Constant, Content, FieldId, Operand, Scalar, TypeId};
use crate::program::java::descriptor::{
    self, OBJECT, STRING, class_of, dotted, of_class, package, spelt,
};
use crate::program::java::link::Found;
use crate::program::java::{FieldRef, Flags, Literal, Member, Name, Origin};

const CLASS: &str = "java/lang/Class";

/// Where a constant's values come from.
#[derive(Clone)]
pub(super) enum Source {
    /// By the descriptor of its type.
    Mirror(Name),
    /// An object of the boot's heap.
    Boot(u32),
}

/// A part of a constant that has no value yet.
enum Hole {
    Elements { array: ConstId, object: u32 },
    Field { record: ConstId, source: Source, id: FieldId, field: FieldRef },
}

#[derive(Default)]
pub struct Constants {
    texts: IndexMap<Vec<u16>, ConstId>,
    mirrors: FxHashMap<Name, ConstId>,
    lambdas: FxHashMap<TypeId, ConstId>,
    /// The literal for which a constant stands, if there is one.
    pub literals: FxHashMap<ConstId, Literal>,
    /// For each class, its subclasses' constants that have a source, and its fields in the model.
    records: FxHashMap<TypeId, Vec<(ConstId, Source)>>,
    fields: FxHashMap<TypeId, Vec<(FieldId, FieldRef)>>,
    holes: Vec<Hole>,
    /// The types with objects that have no tag yet.
    pub(super) untagged: Vec<TypeId>,
    /// Whether a command asks for the tag of an object.
    pub needs_tags: bool,
}

impl Constants {
    pub fn has_text(&self, units: &[u16]) -> bool {
        self.texts.contains_key(units)
    }

    pub(super) fn add_field(&mut self, owner: TypeId, id: FieldId, field: &FieldRef) {
        for (record, source) in self.records.get(&owner).into_iter().flatten().cloned() {
            self.holes.push(Hole::Field { record, source, id, field: field.clone() });
        }
        self.fields.entry(owner).or_default().push((id, field.clone()));
    }

    fn add_record(&mut self, owner: TypeId, record: ConstId, source: &Source) {
        for (id, field) in self.fields.get(&owner).into_iter().flatten().cloned() {
            self.holes.push(Hole::Field { record, source: source.clone(), id, field });
        }
        self.records.entry(owner).or_default().push((record, source.clone()));
    }
}

impl ModelBuilder {
    /// An operand of the IR, as one of the model.
    pub fn operand(&mut self, operand: Operand) -> Found<Operand> {
        self.loader.symbols.literal_of(operand).map_or(Ok(operand), |literal| self.literal(literal))
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Found<Operand> {
        match literal {
            Literal::Text(units) => self.utf16_text(units),
            Literal::Class(descriptor) => self.mirror(&descriptor),
            Literal::Only(class) => self.lambda(class),
        }
    }

    fn constant(&mut self, ty: TypeId, content: Content, is_mutable: bool) -> ConstId {
        self.instantiate(ty);
        self.model.constants.push(Constant { ty, content, is_mutable });
        ConstId::at(self.model.constants.len() - 1)
    }

    /// An array that never changes, with an element for each item.
    pub fn array<T>(
        &mut self,
        descriptor: &str,
        items: impl IntoIterator<Item = T>,
        mut element: impl FnMut(&mut Self, T) -> Found<Operand>,
    ) -> Found<Operand> {
        let elements = items.into_iter().map(|item| element(self, item)).collect::<Found<_>>()?;
        let ty = self.hierarchy.ty(descriptor)?;
        Ok(Operand::Constant(self.constant(ty, Content::Elements(elements), false)))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Found<Operand> {
        self.array("[B", bytes, |_, &byte| Ok(Operand::Int((byte as i8).into())))
    }

    /// A constant whose content is filled in later.
    pub(super) fn sourced(&mut self, ty: TypeId, source: Source, is_mutable: bool) -> ConstId {
        self.declare_loaded_types();
        if let (Some(_), &Source::Boot(object)) = (self.model[ty].element(), &source) {
            let array = self.constant(ty, Content::Elements(Vec::new()), is_mutable);
            self.constants.holes.push(Hole::Elements { array, object });
            return array;
        }
        let record = self.constant(ty, Content::Fields(Vec::new()), is_mutable);
        self.hierarchy
            .lineage(ty)
            .for_each(|owner| self.constants.add_record(owner, record, &source));
        record
    }

    fn lambda(&mut self, class: Name) -> Found<Operand> {
        let ty = self.hierarchy.ty(&class)?;
        Ok(Operand::Constant(self.constants.lambdas.get(&ty).copied().unwrap_or_else(|| {
            let id = self.constant(ty, Content::Fields(Vec::new()), false);
            self.constants.lambdas.insert(ty, id);
            self.constants.literals.insert(id, Literal::Only(class));
            id
        })))
    }

    pub fn text(&mut self, text: &str) -> Found<Operand> {
        self.utf16_text(text.encode_utf16().collect())
    }

    /// The JDK keeps a string in Latin-1 if it can, and otherwise in UTF-16.
    pub fn utf16_text(&mut self, units: Vec<u16>) -> Found<Operand> {
        if let Some(&known) = self.constants.texts.get(&units) {
            return Ok(Operand::Constant(known));
        }
        let latin1: Result<Vec<_>, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        let coder = Operand::Int(latin1.is_err().into());
        let bytes =
            latin1.unwrap_or_else(|_| units.iter().flat_map(|unit| unit.to_le_bytes()).collect());
        let mut values = Vec::new();
        let value = self.bytes(&bytes)?;
        for (name, descriptor, value) in [("value", "[B", value), ("coder", "B", coder)] {
            let field = self.hierarchy.resolve_field(&Member::new(STRING, name, descriptor))?;
            values.push((self.field(&field)?, value));
        }
        let string = self.hierarchy.ty(STRING)?;
        let id = self.constant(string, Content::Fields(values), false);
        if self.is_growing {
            self.constants.literals.insert(id, Literal::Text(units.clone()));
        }
        self.constants.texts.insert(units, id);
        Ok(Operand::Constant(id))
    }

    /// The `Class` of a descriptor.
    pub fn mirror(&mut self, descriptor: &str) -> Found<Operand> {
        self.mirror_id(descriptor).map(Operand::Constant)
    }

    fn mirror_of(&mut self, ty: TypeId) -> Found<Operand> {
        self.mirror(&of_class(&self.hierarchy[ty].name))
    }

    fn mirror_id(&mut self, descriptor: &str) -> Found<ConstId> {
        // A patch's name stands for the class that it patches.
        let descriptor: Name = match self.reference_type(descriptor)? {
            Some(ty) => of_class(&self.hierarchy[ty].name).into(),
            None => descriptor.into(),
        };
        if let Some(&known) = self.constants.mirrors.get(&descriptor) {
            return Ok(known);
        }
        // A trace shows the name.
        let name =
            self.hierarchy.resolve_field(&Member::new(CLASS, "name", "Ljava/lang/String;"))?;
        let class = self.field(&name).and_then(|_| self.hierarchy.ty(CLASS))?;
        let id = self.sourced(class, Source::Mirror(descriptor.clone()), true);
        self.constants.mirrors.insert(descriptor.clone(), id);
        self.constants.literals.insert(id, Literal::Class(descriptor));
        Ok(id)
    }

    fn reference_type(&mut self, descriptor: &str) -> Found<Option<TypeId>> {
        let is_reference = descriptor::result(descriptor) == Some(Scalar::Ref);
        is_reference.then(|| self.hierarchy.ty(class_of(descriptor))).transpose()
    }

    /// Gives one type its tag, or fills one hole in a constant. Whether there was any to do.
    pub fn fill_next(&mut self) -> Found<bool> {
        if (self.is_growing || self.constants.needs_tags)
            && let Some(ty) = self.constants.untagged.pop()
        {
            self.model[ty].tag = Some(self.mirror_id(&of_class(&self.hierarchy[ty].name))?);
            return Ok(true);
        }
        match self.constants.holes.pop() {
            None => return Ok(false),
            Some(Hole::Elements { array, object }) => {
                self.model[array].content =
                    Content::Elements(self.import_elements(object, self.model[array].ty)?);
            }
            Some(Hole::Field { record, source, id, field }) => {
                let value = match source {
                    Source::Boot(object) => self.import_field(object, &field)?,
                    Source::Mirror(descriptor) => self.mirror_field(&descriptor, &field.name)?,
                };
                if let Content::Fields(values) = &mut self.model[record].content {
                    values.extend(value.map(|value| (id, value)));
                }
            }
        }
        Ok(true)
    }

    /// The value of one field of a `Class`, unless it is zero.
    fn mirror_field(&mut self, descriptor: &str, field: &str) -> Found<Option<Operand>> {
        let (ty, element) = (self.reference_type(descriptor)?, descriptor.strip_prefix('['));
        let (class, name) =
            (ty.and_then(|ty| self.hierarchy[ty].class.clone()), class_of(descriptor));
        let flag = |is_set: bool| is_set.then_some(Operand::Int(1));
        Ok(match (field, ty, class) {
            ("number", ..) => Some(Operand::Int(self.loader.number(descriptor))),
            ("name", Some(_), _) => Some(self.text(&name.replace('/', "."))?),
            ("name", None, _) => Some(self.text(&spelt(descriptor))?),
            ("modifiers", _, class) => {
                let otherwise = Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT;
                Some(Operand::Int(class.map_or(otherwise, |class| class.modifiers()).into()))
            }
            ("modulePlace", _, Some(class)) if class.origin == Origin::Jdk => {
                self.loader.module_place(name)?.map(|place| Operand::Int(place as i32 + 1))
            }
            ("packageName", _, Some(_)) => Some(self.text(&dotted(package(name)))?),
            ("primitive", ..) => flag(ty.is_none()),
            ("isUsers", _, Some(class)) => flag(class.origin == Origin::User),
            ("isMade", _, Some(class)) => flag(class.bytes().is_none()),
            ("componentType", ..) => element.map(|element| self.mirror(element)).transpose()?,
            ("superclass", Some(_), None) => Some(self.mirror(&of_class(OBJECT))?),
            ("superclass", Some(ty), Some(class)) if !class.is_interface() => {
                self.hierarchy[ty].base().map(|base| self.mirror_of(base)).transpose()?
            }
            ("supertypes", Some(ty), _) => {
                let ancestors = self.hierarchy[ty].ancestors.clone();
                Some(self.array("[Ljava/lang/Class;", ancestors, Self::mirror_of)?)
            }
            ("keepsEquals", Some(_), _) => {
                let equals = Member::new(name, "equals", "(Ljava/lang/Object;)Z");
                let declarer = self.hierarchy.resolve_method(&equals)?.class;
                flag(matches!(&*declarer.name, OBJECT | "java/lang/Enum"))
            }
            _ => None,
        })
    }
}
