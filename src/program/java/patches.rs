//! The models that change single members of the JDK's classes.
//!
//! Within the models a patch's name stands for the class that it patches. So its fields and its
//! native methods are that class's, whatever their access, and a field that the class lacks is added.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::class::{Class, Method, Name, Origin};
use super::descriptor::{self, OBJECT, class_of, split};
use super::inputs::Jar;
use super::{Facts, MethodRef};
use crate::base::diagnostic::Diagnostic;
use crate::program::bir::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Replace,
    Before,
    Getter,
}

struct Patch {
    role: Role,
    member: String,
    method: MethodRef,
    /// The callers whose calls alone it changes. Without any it changes the method itself.
    callers: Vec<String>,
    /// The fact under which it gives way to the bytecode, if it is only a shortcut.
    shortcut: Option<String>,
}

/// A patch is read only when a class that it patches is.
pub(super) struct Patches {
    models: RefCell<Jar>,
    classes: FxHashMap<Name, PatchClass>,
    targets: FxHashMap<Name, Target>,
}

struct PatchClass {
    /// The first class that it patches.
    stands_for: Name,
    class: OnceCell<Rc<Class>>,
}

#[derive(Default)]
struct Target {
    patch_classes: Vec<Name>,
    patches: OnceCell<Vec<Patch>>,
}

impl Patch {
    fn applies_to(&self, caller: Option<&Class>) -> bool {
        let Some(caller) = caller else { return self.callers.is_empty() };
        self.callers.iter().any(|wanted| match &**wanted {
            "program" => caller.is_programs(),
            "library" => caller.is_library,
            prefix => caller.origin != Origin::Model && caller.name.starts_with(prefix),
        })
    }
}

/// A patch's native method `originalRun` is `run` as it would be without the patch, and
/// `originalNew` is a constructor.
pub(super) fn original_name(shadow: &str) -> Option<String> {
    let (first, rest) = shadow.strip_prefix("original")?.split_at_checked(1)?;
    Some(if shadow == "originalNew" { "<init>".to_owned() } else { first.to_lowercase() + rest })
}

/// The patches of single members in a patch class.
fn patches_in(class: &Rc<Class>) -> Vec<Patch> {
    let mut all = Vec::new();
    for method in MethodRef::all(class) {
        let annotation = |name| method.annotation(name).or_else(|| class.annotation(None, name));
        for (role, name) in
            [(Role::Replace, "Replace"), (Role::Before, "Before"), (Role::Getter, "Getter")]
        {
            let Some(mut members) = method.annotation(name) else { continue };
            members.extend(members.is_empty().then(|| method.name.to_string()));
            let callers = annotation("From").unwrap_or_default();
            all.extend(members.into_iter().map(|member| Patch {
                role,
                member,
                method: method.clone(),
                callers: callers.iter().map(|caller| caller.replace('.', "/")).collect(),
                shortcut: annotation("Shortcut").and_then(|mut facts| facts.pop()),
            }));
        }
    }
    all
}

impl Patches {
    pub fn new(mut models: Jar) -> Result<Self, Diagnostic> {
        let index = models.read("patches.txt")?.unwrap_or_default();
        let (mut classes, mut targets) = (FxHashMap::default(), FxHashMap::<_, Target>::default());
        for line in String::from_utf8_lossy(&index).lines() {
            let names: Vec<_> = line.split(' ').map(Name::from).collect();
            let [patch, first, ..] = &names[..] else { continue };
            let class = PatchClass { stands_for: first.clone(), class: OnceCell::new() };
            classes.insert(patch.clone(), class);
            for target in &names[1..] {
                targets.entry(target.clone()).or_default().patch_classes.push(patch.clone());
            }
        }
        Ok(Self { models: models.into(), classes, targets })
    }

    /// The class for which the name of a patch class stands.
    pub fn alias(&self, name: &str) -> Option<&Name> {
        self.classes.get(name).map(|patch| &patch.stands_for)
    }

    pub fn class(&self, name: &str) -> Option<&Rc<Class>> {
        Some(self.classes.get(name)?.class.get_or_init(|| {
            let class = self.models.borrow_mut().class(name, Origin::Model);
            Rc::new(class.ok().flatten().expect("the models have each patch in their index"))
        }))
    }

    fn classes_for(&self, target: &str) -> impl Iterator<Item = &Rc<Class>> {
        let names = self.targets.get(target).into_iter().flat_map(|target| &target.patch_classes);
        names.filter_map(|name| self.class(name))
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
        let read = || self.classes_for(class).flat_map(patches_in).collect();
        let all = self.targets.get(class).map(|target| target.patches.get_or_init(read));
        all.into_iter().flatten().filter(move |patch| patch.role == role && patch.member == name)
    }

    pub fn getter(&self, class: &str, field: &str) -> Option<MethodRef> {
        self.named(class, Role::Getter, field).next().map(|patch| patch.method.clone())
    }

    /// The patch of a method, or of a caller's calls of it. One with the same types is preferred.
    pub fn find(
        &self,
        role: Role,
        target: &MethodRef,
        caller: Option<&Class>,
        facts: &mut Facts,
    ) -> Option<MethodRef> {
        let misfit = |patch: &Patch| match role {
            Role::Before if patch.method.takes_nothing() => Some(0),
            _ => self.misfit(&patch.method, target, role == Role::Replace),
        };
        let named = self.named(&target.class.name, role, &target.name);
        let named = named.filter(|patch| patch.applies_to(caller));
        let mut fitting: Vec<_> = named.filter_map(|patch| Some((misfit(patch)?, patch))).collect();
        fitting.sort_by_key(|&(misfit, _)| misfit);
        let is_in_force = |patch: &&Patch| {
            patch.shortcut.as_ref().is_none_or(|fact| facts.uses_shortcuts && !facts.ask(fact))
        };
        let best = fitting.into_iter().map(|(_, patch)| patch).find(is_in_force);
        best.map(|patch| patch.method.clone())
    }

    /// For how many of a method's types a patch's has only a stand-in. None, if they do not fit.
    pub fn misfit(&self, patch: &Method, target: &Method, needs_result: bool) -> Option<usize> {
        let ((given, result), (wanted, wanted_result)) =
            (split(&patch.descriptor), split(&target.descriptor));
        let given = match (patch.is_static(), target.is_static()) {
            (true, false) => given.get(1..)?,
            (false, true) => return None,
            _ => &given[..],
        };
        let stands_in = |given: &str, wanted: &str| {
            let alias = self.alias(class_of(given)).map(|target| &**target);
            descriptor::scalar(wanted) == Scalar::Ref
                && (class_of(given) == OBJECT || alias == Some(class_of(wanted)))
        };
        let returns =
            !needs_result || descriptor::result(result) == descriptor::result(wanted_result);
        let mut different = given.iter().zip(&wanted).filter(|(given, wanted)| given != wanted);
        let count = different.clone().count();
        let fits = different.all(|(given, wanted)| stands_in(given, wanted));
        (returns && given.len() == wanted.len() && fits).then_some(count)
    }
}
