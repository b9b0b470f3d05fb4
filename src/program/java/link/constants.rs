//! The objects that are there when a run begins: string literals, classes, lambdas that capture
//! nothing, and what the boot has made. Each gets a value only for the fields that the model has.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Found, Linker, Mode};
use crate::program::bir::{ConstId, Constant, Content, FieldId, Operand, Scalar, TypeId};
use crate::program::java::class::{Flags, Name, Origin};
use crate::program::java::descriptor::{self, OBJECT, STRING, class_of, of_class, spelt};
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Literal, Member};

const CLASS: &str = "java/lang/Class";

/// Where a constant's values come from.
#[derive(Clone)]
pub(super) enum Source {
    /// By the descriptor of its type.
    Mirror(Name),
    /// An object of the boot's heap.
    Boot(u32),
}

/// A field of the model, with its declaration.
type Field = (FieldId, Declared);

#[derive(Default)]
pub(super) struct Constants {
    pub texts: IndexMap<Vec<u16>, ConstId>,
    mirrors: FxHashMap<Name, ConstId>,
    samples: FxHashMap<TypeId, ConstId>,
    /// The literal for which a constant stands, if there is one.
    pub literals: FxHashMap<ConstId, Literal>,
    /// By each type that gives them fields: the records that have a source, and those fields.
    records: FxHashMap<TypeId, Vec<(ConstId, Source)>>,
    fields: FxHashMap<TypeId, Vec<Field>>,
    unfilled: Vec<(ConstId, Source, Option<Field>)>,
    /// The types with objects that have no tag yet, and whether a command asks for tags.
    pub untagged: Vec<TypeId>,
    pub needs_tags: bool,
}

impl Constants {
    pub fn add_field(&mut self, owner: TypeId, id: FieldId, field: Declared) {
        let records = self.records.get(&owner).into_iter().flatten();
        self.unfilled.extend(
            records.map(|(record, source)| (*record, source.clone(), Some((id, field.clone())))),
        );
        self.fields.entry(owner).or_default().push((id, field));
    }
}

impl Linker<'_> {
    pub(super) fn operand(&mut self, operand: Operand) -> Found<Operand> {
        match self.symbols.literal_of(operand).cloned() {
            Some(literal) => self.literal(literal),
            None => Ok(operand),
        }
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Found<Operand> {
        Ok(Operand::Constant(match literal {
            Literal::Text(units) => self.text(units)?,
            Literal::Class(descriptor) => self.mirror(&descriptor)?,
            Literal::Only(class) => self.sample(class)?,
        }))
    }

    pub(super) fn constant(&mut self, ty: TypeId, content: Content, is_mutable: bool) -> ConstId {
        self.instantiate(ty);
        self.model.constants.push(Constant { ty, content, is_mutable });
        ConstId::at(self.model.constants.len() - 1)
    }

    /// An array that never changes, by its descriptor.
    pub(super) fn array(
        &mut self,
        descriptor: &str,
        elements: impl IntoIterator<Item = Operand>,
    ) -> Found<Operand> {
        let ty = self.ty(descriptor)?;
        Ok(Operand::Constant(self.constant(
            ty,
            Content::Elements(elements.into_iter().collect()),
            false,
        )))
    }

    pub(super) fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> Found<Operand> {
        self.array("[B", bytes.into_iter().map(|byte| Operand::Int((byte as i8).into())))
    }

    /// A constant whose content is filled in later.
    pub(super) fn sourced(
        &mut self,
        ty: TypeId,
        source: Source,
        is_mutable: bool,
    ) -> Found<ConstId> {
        if self.model[ty].element().is_some() {
            let id = self.constant(ty, Content::Elements(Vec::new()), is_mutable);
            self.constants.unfilled.push((id, source, None));
            return Ok(id);
        }
        let id = self.constant(ty, Content::Fields(Vec::new()), is_mutable);
        for owner in self.model.lineage(ty) {
            let Constants { records, fields, unfilled, .. } = &mut self.constants;
            records.entry(owner).or_default().push((id, source.clone()));
            let fields = fields.get(&owner).into_iter().flatten();
            unfilled.extend(fields.map(|field| (id, source.clone(), Some(field.clone()))));
        }
        Ok(id)
    }

    fn sample(&mut self, class: Name) -> Found<ConstId> {
        let ty = self.ty(&class)?;
        Ok(self.constants.samples.get(&ty).copied().unwrap_or_else(|| {
            let id = self.constant(ty, Content::Fields(Vec::new()), false);
            self.constants.samples.insert(ty, id);
            self.constants.literals.insert(id, Literal::Only(class));
            id
        }))
    }

    pub(super) fn text(&mut self, units: Vec<u16>) -> Found<ConstId> {
        if let Some(&known) = self.constants.texts.get(&units) {
            return Ok(known);
        }
        let latin1: Result<Vec<_>, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        let coder = Operand::Int(latin1.is_err().into());
        let bytes = self.bytes(
            latin1.unwrap_or_else(|_| units.iter().flat_map(|unit| unit.to_le_bytes()).collect()),
        )?;
        let mut values = Vec::new();
        for (name, descriptor, value) in [("value", "[B", bytes), ("coder", "B", coder)] {
            let field = self.resolve_field(&Member::new(STRING, name, descriptor))?;
            values.push((self.field(&field)?, value));
        }
        let string = self.ty(STRING)?;
        let id = self.constant(string, Content::Fields(values), false);
        if self.mode == Mode::Growing {
            self.constants.literals.insert(id, Literal::Text(units.clone()));
        }
        self.constants.texts.insert(units, id);
        Ok(id)
    }

    pub(super) fn text_of(&mut self, text: &str) -> Found<Operand> {
        self.text(text.encode_utf16().collect()).map(Operand::Constant)
    }

    /// The `Class` of a descriptor.
    pub(super) fn mirror(&mut self, descriptor: &str) -> Found<ConstId> {
        let descriptor: Name = match self.type_of(descriptor)? {
            Some(ty) => of_class(&self.facts_of(ty).name).into(),
            None => descriptor.into(),
        };
        if let Some(&known) = self.constants.mirrors.get(&descriptor) {
            return Ok(known);
        }
        // A trace shows the name.
        let name = self.resolve_field(&Member::new(CLASS, "name", "Ljava/lang/String;"))?;
        let class = self.field(&name).and_then(|_| self.ty(CLASS))?;
        let id = self.sourced(class, Source::Mirror(descriptor.clone()), true)?;
        self.constants.mirrors.insert(descriptor.clone(), id);
        self.constants.literals.insert(id, Literal::Class(descriptor));
        Ok(id)
    }

    fn type_of(&mut self, descriptor: &str) -> Found<Option<TypeId>> {
        (descriptor::result(descriptor) == Some(Scalar::Ref))
            .then(|| self.ty(class_of(descriptor)))
            .transpose()
    }

    fn mirror_of(&mut self, ty: TypeId) -> Found<Operand> {
        self.mirror(&of_class(&self.facts_of(ty).name)).map(Operand::Constant)
    }

    /// Gives a type its tag, or a constant a part of its content. Whether one lacked it.
    pub(super) fn fill_next(&mut self) -> Found<bool> {
        if self.constants.needs_tags
            && let Some(ty) = self.constants.untagged.pop()
        {
            self.model[ty].tag = Some(self.mirror(&of_class(&self.facts_of(ty).name))?);
            return Ok(true);
        }
        let Some((id, source, field)) = self.constants.unfilled.pop() else { return Ok(false) };
        let value = match (source, &field) {
            (Source::Boot(array), None) => {
                self.model[id].content =
                    Content::Elements(self.import_elements(array, self.model[id].ty)?);
                return Ok(true);
            }
            (Source::Boot(record), Some((_, field))) => self.import_field(record, field)?,
            (Source::Mirror(descriptor), Some((_, (class, at)))) => {
                self.mirrored(&descriptor, &class.fields[*at].name)?
            }
            (Source::Mirror(_), None) => None,
        };
        if let Content::Fields(all) = &mut self.model[id].content {
            all.extend(field.map(|(id, _)| id).zip(value));
        }
        Ok(true)
    }

    /// The value of one field of a `Class`, unless it is zero.
    fn mirrored(&mut self, descriptor: &str, field: &str) -> Found<Option<Operand>> {
        let (ty, element) = (self.type_of(descriptor)?, descriptor.strip_prefix('['));
        let class = ty.and_then(|ty| self.facts_of(ty).class.clone());
        let flag = |is_set: bool| is_set.then_some(Operand::Int(1));
        Ok(match (field, ty) {
            ("number", _) => Some(Operand::Int(self.loader.number(descriptor))),
            ("name", Some(_)) => Some(self.text_of(&class_of(descriptor).replace('/', "."))?),
            ("name", None) => Some(self.text_of(&spelt(descriptor))?),
            ("modifiers", _) => {
                let otherwise = Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT;
                Some(Operand::Int(class.map_or(otherwise, |class| class.as_declared().1).into()))
            }
            ("modulePlace", _)
                if class.as_ref().is_some_and(|class| class.origin == Origin::Jdk) =>
            {
                self.loader
                    .module_place(class_of(descriptor))?
                    .map(|place| Operand::Int(place as i32 + 1))
            }
            ("packageName", _) if class.is_some() => {
                let package = class_of(descriptor).rsplit_once('/').unwrap_or_default().0;
                Some(self.text_of(&package.replace('/', "."))?)
            }
            ("primitive", _) => flag(ty.is_none()),
            ("isUsers", _) => flag(class.is_some_and(|class| class.origin == Origin::User)),
            ("isMade", _) => flag(class.is_some_and(|class| class.bytes().is_none())),
            ("componentType", _) => {
                element.map(|element| self.mirror(element)).transpose()?.map(Operand::Constant)
            }
            ("superclass", Some(_)) if element.is_some() => {
                Some(Operand::Constant(self.mirror(&of_class(OBJECT))?))
            }
            ("superclass", Some(ty)) if class.is_some_and(|class| !class.is_interface()) => {
                self.model[ty].base().map(|base| self.mirror_of(base)).transpose()?
            }
            ("supertypes", Some(ty)) => {
                let all = self
                    .facts_of(ty)
                    .ancestors
                    .clone()
                    .into_iter()
                    .map(|ancestor| self.mirror_of(ancestor));
                let all: Vec<_> = all.collect::<Found<_>>()?;
                Some(self.array("[Ljava/lang/Class;", all)?)
            }
            ("keepsEquals", Some(_)) => {
                let equals = Member::new(class_of(descriptor), "equals", "(Ljava/lang/Object;)Z");
                flag(matches!(&*self.resolve_method(&equals)?.0.name, OBJECT | "java/lang/Enum"))
            }
            _ => None,
        })
    }
}
