//! Finds the field or the method that a symbolic reference means, and the method that a virtual
//! call runs, by sections 5.4.3 and 5.4.6 of the Java Virtual Machine Specification.

use std::rc::Rc;

use super::{Failure, Found, Hierarchy};
use crate::program::bir::{Gap, TypeId};
use crate::program::java::descriptor::{OBJECT, dotted, package, signature};
use crate::program::java::patches::original_name;
use crate::program::java::{Class, FieldRef, Flags, Member, MethodRef, Origin, launcher};

impl Hierarchy {
    pub fn resolve_field(&mut self, field: &Member) -> Found<FieldRef> {
        let ty = self.ty(&field.class)?;
        let is_patched = self.loader.patches.alias(&field.class).is_some();
        let mut pending = vec![ty];
        while let Some(owner) = pending.pop() {
            let Some(class) = &self[owner].class else { continue };
            let index = class.fields.iter().position(|declared| {
                declared.name == field.name
                    && (is_patched || declared.descriptor == field.descriptor)
            });
            if let Some(index) = index {
                return Ok(FieldRef { class: class.clone(), index });
            }
            pending.extend(self[owner].base().iter().chain(self[owner].supers.iter().rev()));
        }
        Err(self.lacking(ty, format!("the field `{}.{}`", dotted(&field.class), field.name)))
    }

    pub fn resolve_field_as(&mut self, field: &Member, is_static: bool) -> Found<FieldRef> {
        let found = self.resolve_field(field)?;
        if found.flags.has(Flags::STATIC) == is_static {
            return Ok(found);
        }
        let kind = if is_static { "static" } else { "instance" };
        let what = format!("the {kind} field `{}.{}`", dotted(&found.class.name), field.name);
        Err(Failure::Gap(Gap::Missing, what))
    }

    /// The key is the name of a class, a dot, and the name of a field that it declares.
    pub fn field_by_key(&mut self, key: &str) -> Found<FieldRef> {
        let lacking =
            || Failure::Gap(Gap::Unsupported, format!("the field `{}`", key.replace('/', ".")));
        let (class, name) = key.rsplit_once('.').ok_or_else(lacking)?;
        FieldRef::all(&self.class(class)?).find(|field| &*field.name == name).ok_or_else(lacking)
    }

    pub fn resolve_method(&mut self, method: &Member) -> Found<MethodRef> {
        let (ty, Member { class, name, descriptor }) = (self.ty(&method.class)?, method);
        let (mut classes, patches) = (self.superclasses(ty)?, &self.loader.patches);
        let shadow =
            patches.class(class).and_then(|patch| MethodRef::find(patch, name, descriptor));
        if let Some(shadow) = shadow {
            if !shadow.flags.has(Flags::NATIVE) && &**name != "<init>" {
                return Ok(shadow);
            }
            let name = original_name(name).unwrap_or_else(|| name.to_string());
            let named =
                classes.iter().flat_map(MethodRef::all).filter(|method| *method.name == *name);
            let fitting =
                named.filter_map(|method| Some((patches.misfit(&shadow, &method, true)?, method)));
            let best = fitting.min_by_key(|&(misfit, _)| misfit).map(|(_, method)| method);
            return best
                .ok_or_else(|| self.lacking_method(ty, &classes[0].name, &name, descriptor));
        }
        if classes[0].method(name, descriptor).is_none()
            && let Some(kept) = self.loader.kept(&classes[0], name, descriptor)?
        {
            return Ok(kept);
        }
        // A constructor is not inherited, and an interface has only the public methods of `Object`.
        classes.truncate(if &**name == "<init>" { 1 } else { usize::MAX });
        let is_interface = classes[0].is_interface();
        let mut declared =
            classes.iter().filter_map(|class| MethodRef::find(class, name, descriptor));
        declared
            .find(|found| {
                !is_interface || found.class.is_interface() || found.flags.has(Flags::PUBLIC)
            })
            .or_else(|| self.in_interfaces(ty, name, descriptor))
            .ok_or_else(|| self.lacking_method(ty, class, name, descriptor))
    }

    /// The method that runs when `resolved` is called on an object of a type.
    pub fn select(&mut self, ty: TypeId, resolved: &MethodRef) -> Found<MethodRef> {
        let (name, descriptor) = (&resolved.name, &resolved.descriptor);
        let classes = self.superclasses(ty)?;
        let top = classes.iter().position(|class| Rc::ptr_eq(class, &resolved.class));
        let below = &classes[..top.map_or(classes.len(), |top| top + 1)];
        let is_open = |method: &MethodRef| method.flags.has(Flags::PUBLIC | Flags::PROTECTED);
        // From the top down, since a method may be overridden by way of one between.
        let (mut chosen, mut is_reachable) = (None, is_open(resolved));
        let declared = below.iter().filter_map(|class| MethodRef::find(class, name, descriptor));
        for method in declared.rev() {
            let overrides =
                is_reachable || package(&method.class.name) == package(&resolved.class.name);
            if overrides && !method.flags.has(Flags::PRIVATE | Flags::STATIC) {
                is_reachable |= is_open(&method);
                chosen = Some(method);
            }
        }
        chosen
            .or_else(|| self.in_interfaces(ty, name, descriptor))
            .filter(|method| !method.flags.has(Flags::ABSTRACT))
            .ok_or_else(|| self.lacking_method(ty, &self[ty].name, name, descriptor))
    }

    pub fn main_class(&mut self) -> Found<Rc<Class>> {
        self.class(&self.loader.main())
    }

    pub fn main_method(&mut self) -> Found<MethodRef> {
        let class = self.main_class()?;
        Ok(launcher::main_method(self.loader, &class)?.expect("the main class has a main method"))
    }

    /// A type's class and its superclasses. An array has only `Object`.
    fn superclasses(&mut self, ty: TypeId) -> Found<Vec<Rc<Class>>> {
        let ty = if self[ty].class.is_some() { ty } else { self.ty(OBJECT)? };
        Ok(self.lineage(ty).filter_map(|ancestor| self[ancestor].class.clone()).collect())
    }

    /// A maximally specific method of a type's interfaces: one with code, if there is one.
    fn in_interfaces(&self, ty: TypeId, name: &str, descriptor: &str) -> Option<MethodRef> {
        let declared = |&ancestor: &TypeId| {
            let interface = self[ancestor].class.as_ref().filter(|class| class.is_interface())?;
            let method = MethodRef::find(interface, name, descriptor)?;
            (!method.flags.has(Flags::PRIVATE | Flags::STATIC)).then_some((ancestor, method))
        };
        let all: Vec<_> = self[ty].ancestors.iter().filter_map(declared).collect();
        let is_overridden = |interface| {
            all.iter().any(|&(other, _)| other != interface && self.extends(other, interface))
        };
        let specific = all.iter().filter(|&&(interface, _)| !is_overridden(interface));
        let methods = specific.map(|(_, method)| method.clone());
        methods.min_by_key(|method| method.flags.has(Flags::ABSTRACT))
    }

    /// Something that the library's models may have left out is unsupported, and not missing.
    fn lacking(&self, ty: TypeId, what: String) -> Failure {
        let mut classes = self.classes_above(ty);
        let is_modelled = classes.clone().next().is_none_or(|class| class.origin != Origin::User)
            || classes.any(|class| class.origin == Origin::Model);
        Failure::Gap(if is_modelled { Gap::Unsupported } else { Gap::Missing }, what)
    }

    fn lacking_method(&self, ty: TypeId, class: &str, name: &str, descriptor: &str) -> Failure {
        self.lacking(ty, format!("the method `{}`", signature(class, name, descriptor)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::java::loader::Loader;

    /// The class whose method runs when a member is called on an object of a class.
    fn selected(loader: &'static Loader, called: Member, object: &str) -> String {
        let mut hierarchy = Hierarchy::new(loader);
        let (resolved, ty) = (hierarchy.resolve_method(&called).ok(), hierarchy.ty(object).ok());
        hierarchy.select(ty.unwrap(), &resolved.unwrap()).ok().unwrap().class.name.to_string()
    }

    #[test]
    fn a_package_private_method_is_overridden_from_outside_only_by_way_of_a_public_one() {
        let loader = Loader::for_tests();
        loader.add_for_test("a/Top", OBJECT, &[("run", 0)]);
        loader.add_for_test("b/Stranger", "a/Top", &[("run", Flags::PUBLIC)]);
        loader.add_for_test("a/Opener", "a/Top", &[("run", Flags::PUBLIC)]);
        loader.add_for_test("b/Heir", "a/Opener", &[("run", Flags::PUBLIC)]);
        let run = || Member::new("a/Top", "run", "()V");
        assert_eq!(selected(loader, run(), "b/Stranger"), "a/Top");
        assert_eq!(selected(loader, run(), "b/Heir"), "b/Heir");
    }

    #[test]
    fn the_most_specific_default_method_is_selected() {
        let called = Member::new("java/lang/Iterable", "spliterator", "()Ljava/util/Spliterator;");
        assert_eq!(selected(Loader::for_tests(), called, "java/util/AbstractSet"), "java/util/Set");
    }

    #[test]
    fn a_field_is_inherited_and_keeps_its_kind() {
        let mut hierarchy = Hierarchy::new(Loader::for_tests());
        let count = Member::new("java/util/Stack", "modCount", "I");
        let found = hierarchy.resolve_field_as(&count, false).ok().unwrap();
        assert_eq!(&*found.class.name, "java/util/AbstractList");
        assert!(hierarchy.resolve_field_as(&count, true).is_err());
    }
}
