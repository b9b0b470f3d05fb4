//! The models that change single members of the JDK's classes.
//!
//! Within the models a patch's name stands for the class that it patches. So its fields and its
//! native methods are that class's, whatever their access, and a field that the class lacks is added.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::class::{Class, Flags, Method, Name, Origin};
use super::descriptor::{self, OBJECT, class_of, split};
use crate::bir::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Replace,
    Before,
    Getter,
}

/// A method, by its class and its position there.
pub(super) type Declared = (Rc<Class>, usize);

pub(super) struct Patch {
    role: Role,
    member: String,
    pub method: Declared,
    /// The callers whose calls alone it changes. Without any it changes the method itself.
    callers: Vec<String>,
    /// The fact under which it gives way to the bytecode, if it is only a shortcut.
    pub shortcut: Option<String>,
}

#[derive(Default)]
pub(super) struct Patches {
    by_target: FxHashMap<Name, Vec<Patch>>,
    classes_by_target: FxHashMap<Name, Vec<Rc<Class>>>,
    /// Each patch class by its name, with the first class that it patches.
    classes: FxHashMap<Name, (Rc<Class>, Name)>,
}

impl Patch {
    fn applies_to(&self, caller: Option<&Class>) -> bool {
        let Some(caller) = caller else { return self.callers.is_empty() };
        self.callers.iter().any(|wanted| match &**wanted {
            "program" => caller.is_programs(),
            "library" => caller.is_library,
            prefix => caller.origin == Origin::Jdk && caller.name.starts_with(prefix),
        })
    }
}

impl Patches {
    pub fn add(&mut self, class: Class) {
        let class = Rc::new(class);
        for target in class.annotation(None, "Patch").unwrap_or_default() {
            let target = Name::from(target.replace('.', "/"));
            self.classes.entry(class.name.clone()).or_insert((class.clone(), target.clone()));
            self.classes_by_target.entry(target.clone()).or_default().push(class.clone());
            let all = self.by_target.entry(target).or_default();
            for (at, method) in class.methods.iter().enumerate() {
                let annotation = |name| {
                    class.annotation(Some(at), name).or_else(|| class.annotation(None, name))
                };
                for (role, name) in
                    [(Role::Replace, "Replace"), (Role::Before, "Before"), (Role::Getter, "Getter")]
                {
                    let Some(mut members) = class.annotation(Some(at), name) else { continue };
                    members.extend(members.is_empty().then(|| method.name.to_string()));
                    let callers = annotation("From").unwrap_or_default();
                    all.extend(members.into_iter().map(|member| Patch {
                        role,
                        member,
                        method: (class.clone(), at),
                        callers: callers.iter().map(|caller| caller.replace('.', "/")).collect(),
                        shortcut: annotation("Shortcut").and_then(|mut facts| facts.pop()),
                    }));
                }
            }
        }
    }

    /// The patch class of this name, and the class for which it stands.
    pub fn alias(&self, name: &str) -> Option<&(Rc<Class>, Name)> {
        self.classes.get(name)
    }

    fn classes_for(&self, target: &str) -> impl Iterator<Item = &Rc<Class>> {
        self.classes_by_target.get(target).into_iter().flatten()
    }

    pub fn add_fields(&self, class: &mut Class) {
        for patch in self.classes_for(&class.name.clone()) {
            for (at, field) in patch.fields.iter().enumerate() {
                if patch.constant(at).is_none()
                    && class.fields.iter().all(|known| known.name != field.name)
                {
                    class.fields.push(field.clone());
                }
            }
        }
    }

    /// An annotation of a model, or of a patch of a class.
    pub fn annotation(&self, class: &Class, name: &str) -> Option<Vec<String>> {
        let patched =
            || self.classes_for(&class.name).find_map(|patch| patch.annotation(None, name));
        class.annotation(None, name).or_else(patched)
    }

    fn named(&self, class: &str, role: Role, name: &str) -> impl Iterator<Item = &Patch> {
        let all = self.by_target.get(class).into_iter().flatten();
        all.filter(move |patch| patch.role == role && patch.member == name)
    }

    pub fn getter(&self, class: &str, field: &str) -> Option<Declared> {
        self.named(class, Role::Getter, field).next().map(|patch| patch.method.clone())
    }

    /// The patches of a method, or of a caller's calls of it. One with the same types comes first.
    pub fn find(&self, role: Role, (class, at): &Declared, caller: Option<&Class>) -> Vec<&Patch> {
        let target = &class.methods[*at];
        let misfit = |patch: &Patch| {
            let method = &patch.method.0.methods[patch.method.1];
            let is_general_hook = role == Role::Before
                && method.descriptor.starts_with("()")
                && method.flags.has(Flags::STATIC);
            if is_general_hook {
                Some(0)
            } else {
                self.misfit(method, target, role == Role::Replace)
            }
        };
        let named =
            self.named(&class.name, role, &target.name).filter(|patch| patch.applies_to(caller));
        let mut fitting: Vec<_> = named.filter_map(|patch| Some((misfit(patch)?, patch))).collect();
        fitting.sort_by_key(|&(misfit, _)| misfit);
        fitting.into_iter().map(|(_, patch)| patch).collect()
    }

    /// For how many of a method's types a patch's has only a stand-in. None, if they do not fit.
    pub fn misfit(&self, patch: &Method, target: &Method, needs_result: bool) -> Option<usize> {
        let ((given, result), (wanted, wanted_result)) =
            (split(&patch.descriptor), split(&target.descriptor));
        let is_static =
            |method: &Method| method.flags.has(Flags::STATIC) || &*method.name == "<clinit>";
        let given = match (is_static(patch), is_static(target)) {
            (true, false) => given.get(1..)?,
            (false, true) => return None,
            _ => &given[..],
        };
        let stands_in = |given: &str, wanted: &str| {
            let alias = self.alias(class_of(given)).map(|(_, target)| &**target);
            descriptor::scalar(wanted) == Scalar::Ref
                && (class_of(given) == OBJECT || alias == Some(class_of(wanted)))
        };
        let returns =
            !needs_result || descriptor::result(result) == descriptor::result(wanted_result);
        let mut different = given.iter().zip(&wanted).filter(|(given, wanted)| given != wanted);
        let count = different.clone().count();
        (returns
            && given.len() == wanted.len()
            && different.all(|(given, wanted)| stands_in(given, wanted)))
        .then_some(count)
    }
}
