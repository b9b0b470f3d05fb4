//! Which declaration a name means, by chapter 5 of the virtual machine's specification.

use std::rc::Rc;

use super::{Failure, Found, Linker};
use crate::program::bir::{Gap, TypeId};
use crate::program::java::class::{Class, Flags, Origin};
use crate::program::java::descriptor::{OBJECT, dotted, package, signature};
use crate::program::java::patches::Declared;
use crate::program::java::symbols::Member;

pub(super) fn flags_of((class, at): &Declared) -> Flags {
    class.methods[*at].flags
}

/// A patch's native method `originalRun` is `run` as it would be without the patch, and
/// `originalNew` is a constructor.
pub(super) fn original_name(shadow: &str) -> Option<String> {
    let (first, rest) = shadow.strip_prefix("original")?.split_at_checked(1)?;
    Some(if shadow == "originalNew" { "<init>".to_owned() } else { first.to_lowercase() + rest })
}

impl Linker<'_> {
    /// A type's class and its superclasses. An array has only `Object`.
    fn superclasses(&mut self, ty: TypeId) -> Found<Vec<Rc<Class>>> {
        let ty = if self.facts_of(ty).class.is_some() { ty } else { self.ty(OBJECT)? };
        Ok(self
            .model
            .lineage(ty)
            .filter_map(|ancestor| self.facts_of(ancestor).class.clone())
            .collect())
    }

    /// Something that the library's models may have left out is unsupported, and not missing.
    fn lacking(&self, ty: TypeId, what: String) -> Failure {
        let mut classes = self
            .facts_of(ty)
            .ancestors
            .iter()
            .filter_map(|&ancestor| self.facts_of(ancestor).class.as_ref());
        let is_modelled = classes.clone().next().is_none_or(|class| class.origin != Origin::User)
            || classes.any(|class| class.origin == Origin::Model);
        Failure::Gap(if is_modelled { Gap::Unsupported } else { Gap::Missing }, what)
    }

    pub(super) fn resolve_field(&mut self, field: &Member) -> Found<Declared> {
        let ty = self.ty(&field.class)?;
        let (mut pending, is_patched) =
            (vec![ty], self.loader.patches.alias(&field.class).is_some());
        while let Some(owner) = pending.pop() {
            let Some(class) = &self.facts_of(owner).class else { continue };
            let is_it = |declared: &crate::program::java::class::Field| {
                declared.name == field.name
                    && (is_patched || declared.descriptor == field.descriptor)
            };
            if let Some(at) = class.fields.iter().position(is_it) {
                return Ok((class.clone(), at));
            }
            pending.extend(
                self.model[owner]
                    .base()
                    .into_iter()
                    .chain(self.model[owner].supers.iter().rev().copied()),
            );
        }
        Err(self.lacking(ty, format!("the field `{}.{}`", dotted(&field.class), field.name)))
    }

    /// The interfaces' declarations of a method that no other interface's overrides.
    fn in_interfaces(&self, ty: TypeId, name: &str, descriptor: &str) -> Vec<Declared> {
        let declared = |&ancestor: &TypeId| {
            let class =
                self.facts_of(ancestor).class.as_ref().filter(|class| class.is_interface())?;
            let found = (class.clone(), class.method(name, descriptor)?);
            (!flags_of(&found).has(Flags::PRIVATE | Flags::STATIC)).then_some((ancestor, found))
        };
        let all: Vec<_> = self.facts_of(ty).ancestors.iter().filter_map(declared).collect();
        let is_overridden = |interface| {
            all.iter().any(|other| self.facts_of(other.0).ancestors[1..].contains(&interface))
        };
        let mut specific: Vec<_> = all
            .iter()
            .filter(|&&(interface, _)| !is_overridden(interface))
            .map(|(_, method)| method.clone())
            .collect();
        specific.sort_by_key(|method| flags_of(method).has(Flags::ABSTRACT));
        specific
    }

    pub(super) fn resolve_method(&mut self, method: &Member) -> Found<Declared> {
        let (ty, Member { class, name, descriptor }) = (self.ty(&method.class)?, method);
        let mut classes = self.superclasses(ty)?;
        if let Some(patch) = self.loader.patches.class(class)
            && let Some(at) = patch.method(name, descriptor)
        {
            let shadow = &patch.methods[at];
            if !shadow.flags.has(Flags::NATIVE) && &**name != "<init>" {
                return Ok((patch.clone(), at));
            }
            let name = &original_name(name).map_or(name.clone(), Into::into);
            let fitting = classes.iter().flat_map(|class| {
                let named =
                    class.methods.iter().enumerate().filter(|(_, method)| method.name == *name);
                named.filter_map(|(at, method)| {
                    Some((self.loader.patches.misfit(shadow, method, true)?, (class.clone(), at)))
                })
            });
            let best = fitting.min_by_key(|(misfit, _)| *misfit).map(|(_, method)| method);
            let lacking =
                || format!("the method `{}`", signature(&classes[0].name, name, descriptor));
            return best.ok_or_else(|| self.lacking(ty, lacking()));
        }
        if classes[0].method(name, descriptor).is_none()
            && let Some(kept) = self.loader.kept(&classes[0], name, descriptor)?
        {
            return Ok(kept);
        }
        // A constructor is not inherited, and an interface has only the public methods of `Object`.
        classes.truncate(if &**name == "<init>" { 1 } else { usize::MAX });
        let is_interface = classes[0].is_interface();
        let mut declared = classes
            .into_iter()
            .filter_map(|class| class.method(name, descriptor).map(|at| (class, at)));
        declared
            .find(|found| {
                !is_interface || found.0.is_interface() || flags_of(found).has(Flags::PUBLIC)
            })
            .or_else(|| self.in_interfaces(ty, name, descriptor).into_iter().next())
            .ok_or_else(|| {
                self.lacking(ty, format!("the method `{}`", signature(class, name, descriptor)))
            })
    }

    /// The method that runs when `resolved` is called on an object of a type.
    pub(super) fn select(&mut self, ty: TypeId, resolved: &Declared) -> Found<Declared> {
        let (name, descriptor) =
            (&resolved.0.methods[resolved.1].name, &resolved.0.methods[resolved.1].descriptor);
        let classes = self.superclasses(ty)?;
        let top = classes
            .iter()
            .position(|class| Rc::ptr_eq(class, &resolved.0))
            .map_or(classes.len(), |at| at + 1);
        let is_open = |method: &Declared| flags_of(method).has(Flags::PUBLIC | Flags::PROTECTED);
        // From the top down, since a method may be overridden by way of one between.
        let (mut chosen, mut is_reachable) = (None, is_open(resolved));
        for class in classes[..top].iter().rev() {
            let Some(method) = class.method(name, descriptor).map(|at| (class.clone(), at)) else {
                continue;
            };
            let overrides = is_reachable || package(&class.name) == package(&resolved.0.name);
            if overrides && !flags_of(&method).has(Flags::PRIVATE | Flags::STATIC) {
                is_reachable |= is_open(&method);
                chosen = Some(method);
            }
        }
        chosen
            .or_else(|| self.in_interfaces(ty, name, descriptor).into_iter().next())
            .filter(|method| !flags_of(method).has(Flags::ABSTRACT))
            .ok_or_else(|| {
                self.lacking(
                    ty,
                    format!(
                        "the method `{}`",
                        signature(&self.facts_of(ty).name, name, descriptor)
                    ),
                )
            })
    }
}
