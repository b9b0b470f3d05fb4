//! A model of a class, which an abstraction of objects extends.

use super::ModuleId;
use crate::logic::concrete::{Formula, Type};
use crate::syntax::ast::{self, Name};

/// A method, with the model that declares it.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredMethod<'p> {
    pub module: ModuleId,
    pub declarer: &'p Name,
    pub written: &'p ast::Method,
}

pub(crate) struct Model<'p> {
    pub name: &'p Name,
    pub fields: Vec<(Name, Type)>,
    /// Over the fields.
    pub invariant: Formula,
    pub methods: Vec<DeclaredMethod<'p>>,
}

impl<'p> Model<'p> {
    pub fn field_types(&self) -> Vec<Type> {
        self.fields.iter().map(|&(_, ty)| ty).collect()
    }

    /// Whether a method takes or gives this type of number.
    pub fn uses(&self, ty: Type) -> bool {
        let types = |&DeclaredMethod { written, .. }: &DeclaredMethod<'p>| {
            written.parameters.iter().map(|parameter| &parameter.ty).chain(&written.result)
        };
        ty != Type::Boolean
            && self.methods.iter().flat_map(types).any(|name| Type::named(&name.text) == Some(ty))
    }

    /// The fields as those of `object`: `list.size`.
    pub fn fields_of(&self, object: &Name) -> Vec<(Name, Type)> {
        let name = |field: &Name| Name {
            text: format!("{}.{}", object.text, field.text),
            span: object.span,
        };
        self.fields.iter().map(|(field, ty)| (name(field), *ty)).collect()
    }
}
