//! Methods and fields together with the classes that declare them.

use std::ops::Deref;
use std::rc::Rc;

use super::class::{Class, Field, Flags, Method, Name};
use super::descriptor::signature;
use super::symbols::Member;

/// Identifies a method, or a field, in a map.
pub(super) type MemberKey = (Name, usize);

#[derive(Clone)]
pub(super) struct MethodRef {
    pub class: Rc<Class>,
    /// Among the class's methods.
    pub index: usize,
}

#[derive(Clone)]
pub(super) struct FieldRef {
    pub class: Rc<Class>,
    /// Among the class's fields.
    pub index: usize,
}

impl Deref for MethodRef {
    type Target = Method;

    fn deref(&self) -> &Method {
        &self.class.methods[self.index]
    }
}

impl Deref for FieldRef {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.class.fields[self.index]
    }
}

impl MethodRef {
    pub fn all(class: &Rc<Class>) -> impl Iterator<Item = Self> + use<> {
        let class = class.clone();
        (0..class.methods.len()).map(move |index| Self { class: class.clone(), index })
    }

    pub fn find(class: &Rc<Class>, name: &str, descriptor: &str) -> Option<Self> {
        class.method(name, descriptor).map(|index| Self { class: class.clone(), index })
    }

    pub fn static_initialiser(class: &Rc<Class>) -> Option<Self> {
        Self::find(class, "<clinit>", "()V")
    }

    pub fn key(&self) -> MemberKey {
        (self.class.name.clone(), self.index)
    }

    pub fn member(&self) -> Member {
        Member::new(&self.class.name, &self.name, &self.descriptor)
    }

    /// With its class and its parameters.
    pub fn full_name(&self) -> String {
        signature(&self.class.name, &self.name, &self.descriptor)
    }

    /// The texts in one of the models' annotations on it.
    pub fn annotation(&self, name: &str) -> Option<Vec<String>> {
        self.class.annotation(Some(self.index), name)
    }
}

impl FieldRef {
    pub fn all(class: &Rc<Class>) -> impl Iterator<Item = Self> + use<> {
        let class = class.clone();
        (0..class.fields.len()).map(move |index| Self { class: class.clone(), index })
    }

    pub fn of_instances(class: &Rc<Class>) -> impl Iterator<Item = Self> + use<> {
        Self::all(class).filter(|field| !field.flags.has(Flags::STATIC))
    }

    pub fn key(&self) -> MemberKey {
        (self.class.name.clone(), self.index)
    }

    pub fn member(&self) -> Member {
        Member::new(&self.class.name, &self.name, &self.descriptor)
    }
}
