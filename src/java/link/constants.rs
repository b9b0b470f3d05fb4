//! The objects that never change: string literals, classes, and lambdas that capture nothing.

use super::{Found, Linker};
use crate::bir::{ConstId, Constant, Content, Operand, Scalar, TypeId};
use crate::java::class::Flags;
use crate::java::descriptor::{self, OBJECT, STRING, class_of, of_class, spelt};
use crate::java::symbols::{Literal, Member};

const CLASS: &str = "java/lang/Class";

impl Linker<'_> {
    pub(super) fn operand(&mut self, operand: Operand) -> Found<Operand> {
        let Operand::Constant(symbol) = operand else { return Ok(operand) };
        Ok(Operand::Constant(match self.symbols.literals[symbol.index()].clone() {
            Literal::Text(units) => self.text(units)?,
            Literal::Class(descriptor) => self.mirror(&descriptor)?,
            Literal::Only(class) => self.ty(&class).map(|ty| self.sample(ty))?,
        }))
    }

    pub(super) fn constant(&mut self, ty: TypeId, content: Content) -> ConstId {
        self.instantiate(ty);
        self.model.constants.push(Constant { ty, content, is_mutable: false });
        ConstId::at(self.model.constants.len() - 1)
    }

    /// One empty object of a type.
    fn sample(&mut self, ty: TypeId) -> ConstId {
        self.samples.get(&ty).copied().unwrap_or_else(|| {
            let is_array = self.model[ty].element().is_some();
            let id = self.constant(
                ty,
                if is_array { Content::Elements(vec![]) } else { Content::Fields(vec![]) },
            );
            self.samples.insert(ty, id);
            id
        })
    }

    fn text(&mut self, units: Vec<u16>) -> Found<ConstId> {
        if let Some(&known) = self.texts.get(&units) {
            return Ok(known);
        }
        let value = self.resolve_field(&Member::new(STRING, "value", "[C"))?;
        let (value, chars, string) = (self.field(&value)?, self.ty("[C")?, self.ty(STRING)?);
        let chars = self.constant(
            chars,
            Content::Elements(units.iter().map(|&own| Operand::Int(own.into())).collect()),
        );
        let id = self.constant(string, Content::Fields(vec![(value, Operand::Constant(chars))]));
        self.texts.insert(units, id);
        Ok(id)
    }

    /// The `Class` of a descriptor. Its fields are filled once it is known which are read.
    pub(super) fn mirror(&mut self, descriptor: &str) -> Found<ConstId> {
        if let Some(&known) = self.mirrors.get(descriptor) {
            return Ok(known);
        }
        self.type_of(descriptor)?;
        let class = self.ty(CLASS)?;
        let id = self.constant(class, Content::Fields(Vec::new()));
        self.mirrors.insert(descriptor.into(), id);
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

    pub(super) fn fill_mirrors(&mut self) -> Found {
        for ty in (0..self.model.types.len()).map(TypeId::at) {
            if self.late.needs_tags && self.facts_of(ty).has_objects {
                self.model[ty].tag = Some(self.mirror(&of_class(&self.facts_of(ty).name))?);
            }
        }
        let mut wanted = Vec::new();
        for declared in if self.mirrors.is_empty() { Vec::new() } else { self.fields_of(CLASS)? } {
            let (name, key) =
                (declared.0.fields[declared.1].name.clone(), (declared.0.name.clone(), declared.1));
            // A trace shows the name.
            if &*name == "name"
                || self.fields.get(&key).is_some_and(|own| self.read_fields.contains(own))
            {
                wanted.push((self.field(&declared)?, name));
            }
        }
        let mut next = 0;
        while let Some((descriptor, id)) =
            self.mirrors.get_index(next).map(|(own, &id)| (own.clone(), id))
        {
            next += 1;
            for (field, name) in &wanted {
                let is_filled = matches!(&self.model[id].content, Content::Fields(all) if all.iter().any(|own| own.0 == *field));
                if !is_filled
                    && let Some(value) = self.mirrored(&descriptor, name)?
                    && let Content::Fields(all) = &mut self.model[id].content
                {
                    all.push((*field, value));
                }
            }
        }
        Ok(())
    }

    fn simple_name(&mut self, descriptor: &str) -> Found<String> {
        Ok(match (descriptor.strip_prefix('['), self.type_of(descriptor)?) {
            (Some(element), _) => format!("{}[]", self.simple_name(element)?),
            (_, Some(_)) => self.class(class_of(descriptor))?.as_declared().0,
            _ => spelt(descriptor),
        })
    }

    /// The value of one field of a `Class`, unless it is zero.
    fn mirrored(&mut self, descriptor: &str, field: &str) -> Found<Option<Operand>> {
        let (ty, element) = (self.type_of(descriptor)?, descriptor.strip_prefix('['));
        let class = ty.and_then(|ty| self.facts_of(ty).class.clone());
        let flag = |is_set: bool| is_set.then_some(Operand::Int(1));
        let text = |own: &mut Self, text: String| {
            own.text(text.encode_utf16().collect()).map(|id| Some(Operand::Constant(id)))
        };
        Ok(match (field, ty) {
            ("name", Some(_)) => text(self, class_of(descriptor).replace('/', "."))?,
            ("name", None) => text(self, spelt(descriptor))?,
            ("simpleName", _) => self.simple_name(descriptor).and_then(|name| text(self, name))?,
            ("modifiers", _) => {
                let otherwise = Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT;
                Some(Operand::Int(class.map_or(otherwise, |own| own.as_declared().1).into()))
            }
            ("isArray", _) => flag(element.is_some()),
            ("isPrimitive", _) => flag(ty.is_none()),
            ("componentType", _) => {
                element.map(|own| self.mirror(own)).transpose()?.map(Operand::Constant)
            }
            ("superclass", Some(_)) if element.is_some() => {
                Some(Operand::Constant(self.mirror(&of_class(OBJECT))?))
            }
            ("superclass", Some(ty)) if class.is_some_and(|own| !own.is_interface()) => {
                self.model[ty].base().map(|base| self.mirror_of(base)).transpose()?
            }
            ("supertypes", _) => {
                let all = match ty {
                    Some(ty) => self
                        .facts_of(ty)
                        .ancestors
                        .clone()
                        .into_iter()
                        .map(|own| self.mirror_of(own))
                        .collect(),
                    None => self.mirror(descriptor).map(|own| vec![Operand::Constant(own)]),
                };
                let array = self.ty("[Ljava/lang/Class;")?;
                Some(Operand::Constant(self.constant(array, Content::Elements(all?))))
            }
            ("emptyArray", _) => {
                let array =
                    self.types.get(&*format!("[{descriptor}")).and_then(|own| own.clone().ok());
                array.map(|array| Operand::Constant(self.sample(array)))
            }
            ("sample", Some(ty)) if element.is_some() => Some(Operand::Constant(self.sample(ty))),
            ("keepsEquals", Some(_)) => {
                let equals = self.resolve_method(&Member::new(
                    class_of(descriptor),
                    "equals",
                    "(Ljava/lang/Object;)Z",
                ))?;
                flag(matches!(&*equals.0.name, OBJECT | "java/lang/Enum"))
            }
            _ => None,
        })
    }
}
