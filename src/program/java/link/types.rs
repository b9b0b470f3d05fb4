//! Classes and arrays as BIR's types, and which of them have objects.

use std::rc::Rc;

use super::{Failure, Found, Linker, Mode, Sort};
use crate::program::bir::{Gap, MethodId, Scalar, Shape, Type, TypeId};
use crate::program::java::class::{Class, Name, Origin, damaged};
use crate::program::java::descriptor::{OBJECT, class_of, dotted, of_class, scalar};

const DEEPEST_HIERARCHY: usize = 400;

pub(super) struct TypeFacts {
    pub name: Name,
    /// An array has none.
    pub class: Option<Rc<Class>>,
    /// Itself, then all its supertypes.
    pub ancestors: Vec<TypeId>,
    pub has_objects: bool,
    /// Its subtypes that have objects, and the methods that are dispatched through it.
    pub instantiated: Vec<TypeId>,
    pub selectors: Vec<MethodId>,
}

impl Linker<'_> {
    pub(super) fn facts_of(&self, ty: TypeId) -> &TypeFacts {
        &self.type_facts[ty.index()]
    }

    /// A class whose supertypes can all be found. An array has the methods of `Object`.
    pub(super) fn class(&mut self, name: &str) -> Found<Rc<Class>> {
        let ty = self.ty(name)?;
        self.facts_of(ty).class.clone().map_or_else(|| self.class(OBJECT), Ok)
    }

    pub(super) fn ty(&mut self, name: &str) -> Found<TypeId> {
        if let Some(known) = self.types.get(name) {
            return known.clone();
        }
        if let Some(patched) = self.loader.patches.alias(name) {
            return self.ty(&patched.clone());
        }
        self.depth += 1;
        let found = match name.strip_prefix('[') {
            Some(element) => self.add_array(name, element),
            None => self.add_class(name),
        };
        self.depth -= 1;
        self.types.insert(name.into(), found.clone());
        if self.mode == Mode::Growing && found.is_ok() && !name.starts_with('[') {
            self.fields_of(name)?.iter().try_for_each(|field| self.field(field).map(drop))?;
        }
        found
    }

    fn add_class(&mut self, name: &str) -> Found<TypeId> {
        let Some(class) = self.loader.find(name)? else {
            let is_jdks = name.starts_with("java/") || name.starts_with("jdk/");
            let gap = if is_jdks { Gap::Unsupported } else { Gap::Missing };
            return Err(Failure::Gap(gap, format!("the class `{}`", dotted(name))));
        };
        if self.depth > DEEPEST_HIERARCHY || class.superclass.is_none() && name != OBJECT {
            return Err(damaged(&class.location, "its superclasses do not lead to `Object`").into());
        }
        let base = class.superclass.as_ref().map(|name| self.ty(name)).transpose()?;
        let supers: Vec<_> =
            class.interfaces.iter().map(|name| self.ty(name)).collect::<Found<_>>()?;
        if base.iter().chain(&supers).any(|&parent| self.facts_of(parent).class.is_none()) {
            return Err(damaged(&class.location, "it extends an array").into());
        }
        Ok(self.add_type(name, Some(class), Shape::Record { base }, supers))
    }

    fn add_array(&mut self, name: &str, element: &str) -> Found<TypeId> {
        let element_type =
            (scalar(element) == Scalar::Ref).then(|| self.ty(class_of(element))).transpose()?;
        let parents: Vec<_> =
            element_type.into_iter().flat_map(|element| self.model[element].parents()).collect();
        let mut supers: Vec<_> = parents
            .iter()
            .map(|&parent| format!("[{}", of_class(&self.facts_of(parent).name)))
            .collect();
        if supers.is_empty() {
            supers =
                [OBJECT, "java/lang/Cloneable", "java/io/Serializable"].map(str::to_owned).into();
        }
        let supers = supers.iter().map(|name| self.ty(name)).collect::<Found<_>>()?;
        let bound = element_type.filter(|_| !parents.is_empty());
        Ok(self.add_type(name, None, Shape::Array { element: scalar(element), bound }, supers))
    }

    fn add_type(
        &mut self,
        name: &str,
        class: Option<Rc<Class>>,
        shape: Shape,
        supers: Vec<TypeId>,
    ) -> TypeId {
        let id = TypeId::at(self.model.types.len());
        let labels = class
            .as_ref()
            .and_then(|class| self.loader.patches.annotation(class, "Label"))
            .unwrap_or_default();
        let ty =
            Type { name: self.name(Sort::Type, &dotted(name)), shape, supers, labels, tag: None };
        let mut ancestors = vec![id];
        for ancestor in ty.parents().flat_map(|parent| &self.facts_of(parent).ancestors) {
            ancestors.extend((!ancestors.contains(ancestor)).then_some(ancestor));
        }
        self.model.types.push(ty);
        let (instantiated, selectors) = Default::default();
        self.type_facts.push(TypeFacts {
            name: name.into(),
            class,
            ancestors,
            has_objects: false,
            instantiated,
            selectors,
        });
        id
    }

    pub(super) fn is_subtype(&mut self, ty: TypeId, of: &str) -> bool {
        self.types.get(of).is_some_and(|known| {
            known.as_ref().is_ok_and(|supertype| self.facts_of(ty).ancestors.contains(supertype))
        })
    }

    /// Whether a class has code of the user's that an uncaught exception may run.
    fn watches_exceptions(&mut self, ty: TypeId) -> bool {
        let Some(class) =
            self.facts_of(ty).class.clone().filter(|class| class.origin == Origin::User)
        else {
            return false;
        };
        let is_throwable = self.is_subtype(ty, "java/lang/Throwable");
        class.methods.iter().any(|method| match &*method.name {
            "uncaughtException" | "getUncaughtExceptionHandler" => true,
            "toString" | "getMessage" | "getLocalizedMessage" | "getCause" | "printStackTrace" => {
                is_throwable
            }
            _ => false,
        })
    }

    /// Notes that a type has objects, which makes its cases of dispatched methods reachable.
    pub(super) fn instantiate(&mut self, ty: TypeId) {
        if std::mem::replace(&mut self.type_facts[ty.index()].has_objects, true) {
            return;
        }
        self.constants.untagged.push(ty);
        if self
            .facts_of(ty)
            .ancestors
            .clone()
            .into_iter()
            .any(|ancestor| self.watches_exceptions(ancestor))
        {
            self.make_known("watchesExceptions".to_owned());
        }
        for ancestor in self.facts_of(ty).ancestors.clone() {
            let facts = &mut self.type_facts[ancestor.index()];
            facts.instantiated.push(ty);
            self.pending_cases.extend(facts.selectors.iter().map(|&selector| (selector, ty)));
        }
    }
}
