//! The classes and array types that have been named so far, each loaded with all its supertypes.

use std::ops::Index;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Failure, Found};
use crate::program::bir::{Gap, Scalar, Shape, TypeId};
use crate::program::java::class::damaged;
use crate::program::java::descriptor::{OBJECT, class_of, dotted, of_class, scalar};
use crate::program::java::{Class, Loader, Name, Origin};

const DEEPEST_HIERARCHY: usize = 400;

pub(super) struct LoadedType {
    pub name: Name,
    /// An array has none.
    pub class: Option<Rc<Class>>,
    pub shape: Shape,
    /// Its direct supertypes, but for its superclass.
    pub supers: Vec<TypeId>,
    /// Itself, then all its supertypes.
    pub ancestors: Vec<TypeId>,
}

/// A type is numbered after its supertypes, and has the same number in the model.
pub(super) struct Hierarchy {
    pub loader: &'static Loader,
    types: Vec<LoadedType>,
    by_name: FxHashMap<Name, Found<TypeId>>,
    /// How many types are being loaded, each for the sake of the one before.
    depth: usize,
}

impl LoadedType {
    pub fn base(&self) -> Option<TypeId> {
        if let Shape::Record { base } = self.shape { base } else { None }
    }

    fn parents(&self) -> impl Iterator<Item = TypeId> {
        self.base().into_iter().chain(self.supers.iter().copied())
    }

    pub fn is_interface(&self) -> bool {
        self.class.as_ref().is_some_and(|class| class.is_interface())
    }
}

impl Index<TypeId> for Hierarchy {
    type Output = LoadedType;

    fn index(&self, ty: TypeId) -> &LoadedType {
        &self.types[ty.index()]
    }
}

impl Hierarchy {
    pub fn new(loader: &'static Loader) -> Self {
        Self { loader, types: Vec::new(), by_name: FxHashMap::default(), depth: 0 }
    }

    /// Those that have been loaded by now.
    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId::at)
    }

    pub fn get(&self, ty: TypeId) -> Option<&LoadedType> {
        self.types.get(ty.index())
    }

    /// A type by its name, if it has been loaded.
    pub fn loaded(&self, name: &str) -> Option<TypeId> {
        self.by_name.get(name)?.as_ref().ok().copied()
    }

    /// By a class's name or an array's descriptor.
    pub fn ty(&mut self, name: &str) -> Found<TypeId> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        if let Some(patched) = self.loader.patches.alias(name) {
            return self.ty(patched);
        }
        self.depth += 1;
        let found = match name.strip_prefix('[') {
            Some(element) => self.add_array(name, element),
            None => self.add_class(name),
        };
        self.depth -= 1;
        self.by_name.insert(name.into(), found.clone());
        found
    }

    /// The type for which a symbol of the IR stands.
    pub fn resolve_type(&mut self, symbol: TypeId) -> Found<TypeId> {
        self.ty(&self.loader.symbols.class_name(symbol))
    }

    /// A class whose supertypes can all be found. An array has the methods of `Object`.
    pub fn class(&mut self, name: &str) -> Found<Rc<Class>> {
        let ty = self.ty(name)?;
        self[ty].class.clone().map_or_else(|| self.class(OBJECT), Ok)
    }

    /// A class and all its supertypes.
    pub fn ancestors(&mut self, class: &str) -> Found<Vec<Rc<Class>>> {
        let ty = self.ty(class)?;
        Ok(self.classes_above(ty).cloned().collect())
    }

    /// The classes of a type's ancestors.
    pub fn classes_above(&self, ty: TypeId) -> impl Iterator<Item = &Rc<Class>> + Clone {
        self[ty].ancestors.iter().filter_map(|&ancestor| self[ancestor].class.as_ref())
    }

    /// A type and its superclasses.
    pub fn lineage(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(ty), |&subclass| self[subclass].base())
    }

    pub fn extends(&self, ty: TypeId, ancestor: TypeId) -> bool {
        self[ty].ancestors.contains(&ancestor)
    }

    pub fn is_subtype(&self, ty: TypeId, of: &str) -> bool {
        self.loaded(of).is_some_and(|ancestor| self.extends(ty, ancestor))
    }

    pub fn is_users(&self, ty: TypeId) -> bool {
        self[ty].class.as_ref().is_some_and(|class| class.origin == Origin::User)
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
        if base.iter().chain(&supers).any(|&parent| self[parent].class.is_none()) {
            return Err(damaged(&class.location, "it extends an array").into());
        }
        Ok(self.add(name, Some(class), Shape::Record { base }, supers))
    }

    /// Arrays are covariant: the supertypes of `T[]` are the arrays of those of `T`.
    fn add_array(&mut self, name: &str, element: &str) -> Found<TypeId> {
        let element_type =
            (scalar(element) == Scalar::Ref).then(|| self.ty(class_of(element))).transpose()?;
        let parents = element_type.into_iter().flat_map(|element| self[element].parents());
        let mut supers: Vec<_> =
            parents.map(|parent| format!("[{}", of_class(&self[parent].name))).collect();
        let bound = element_type.filter(|_| !supers.is_empty());
        if supers.is_empty() {
            supers =
                [OBJECT, "java/lang/Cloneable", "java/io/Serializable"].map(str::to_owned).into();
        }
        let supers = supers.iter().map(|name| self.ty(name)).collect::<Found<_>>()?;
        Ok(self.add(name, None, Shape::Array { element: scalar(element), bound }, supers))
    }

    fn add(
        &mut self,
        name: &str,
        class: Option<Rc<Class>>,
        shape: Shape,
        supers: Vec<TypeId>,
    ) -> TypeId {
        let id = TypeId::at(self.types.len());
        let ty = LoadedType { name: name.into(), class, shape, supers, ancestors: Vec::new() };
        let mut ancestors = vec![id];
        for ancestor in ty.parents().flat_map(|parent| &self[parent].ancestors) {
            ancestors.extend((!ancestors.contains(ancestor)).then_some(ancestor));
        }
        self.types.push(LoadedType { ancestors, ..ty });
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_are_covariant() {
        let mut hierarchy = Hierarchy::new(Loader::for_tests());
        let [strings, ints] =
            ["[[Ljava/lang/String;", "[I"].map(|name| hierarchy.ty(name).ok().unwrap());
        for supertype in
            ["[[Ljava/lang/CharSequence;", "[Ljava/lang/Cloneable;", "[Ljava/lang/Object;"]
        {
            assert!(hierarchy.is_subtype(strings, supertype), "{supertype}");
            assert!(!hierarchy.is_subtype(ints, supertype), "{supertype}");
        }
        assert!(hierarchy.is_subtype(ints, "java/io/Serializable"));
        assert!(hierarchy.ids().all(|ty| hierarchy[ty].parents().all(|parent| parent < ty)));
    }

    #[test]
    fn a_cycle_is_damage_and_an_absent_superclass_is_a_gap() {
        let loader = Loader::for_tests();
        loader.add_for_test("Hen", "Egg", &[]);
        loader.add_for_test("Egg", "Hen", &[]);
        loader.add_for_test("Orphan", "Absent", &[]);
        let mut hierarchy = Hierarchy::new(loader);
        assert!(matches!(hierarchy.ty("Hen"), Err(Failure::Error(_))));
        assert!(matches!(hierarchy.ty("Orphan"), Err(Failure::Gap(Gap::Missing, _))));
    }
}
