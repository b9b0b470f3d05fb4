//! The models that change single members of the JDK's classes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::class::{Class, Flags, Name};
use super::descriptor::{self, split};
use crate::bir::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Replace,
    Before,
    Getter,
}

/// A method, by its class and its position there.
pub(super) type Declared = (Rc<Class>, usize);

/// By the class that is patched: each patch's role, and the name of the member that it concerns.
#[derive(Default)]
pub(super) struct Patches(FxHashMap<Name, Vec<(Role, String, Declared)>>);

impl Patches {
    pub fn add(&mut self, patch: &Rc<Class>) {
        let Some(target) = patch.annotation(None, "Patch").and_then(|mut own| own.pop()) else {
            return;
        };
        let all = self.0.entry(target.replace('.', "/").into()).or_default();
        for (at, method) in patch.methods.iter().enumerate() {
            for (role, name) in
                [(Role::Replace, "Replace"), (Role::Before, "Before"), (Role::Getter, "Getter")]
            {
                if let Some(mut named) = patch.annotation(Some(at), name) {
                    let member = named.pop().unwrap_or_else(|| method.name.to_string());
                    all.push((role, member, (patch.clone(), at)));
                }
            }
        }
    }

    fn named(&self, class: &str, role: Role, name: &str) -> impl Iterator<Item = &Declared> {
        let all = self.0.get(class).into_iter().flatten();
        all.filter(move |own| own.0 == role && own.1 == name).map(|own| &own.2)
    }

    pub fn getter(&self, class: &str, field: &str) -> Option<Declared> {
        self.named(class, Role::Getter, field).next().cloned()
    }

    /// The patch of a method, of which one with the very same parameters comes first.
    pub fn find(&self, role: Role, class: &Class, method: usize) -> Option<Declared> {
        let target = &class.methods[method];
        let fitting = self.named(&class.name, role, &target.name).filter_map(|patch| {
            let ((wanted, result), (own, own_result)) =
                (split(&target.descriptor), split(&patch.0.methods[patch.1].descriptor));
            let own = own.get(usize::from(!target.flags.has(Flags::STATIC))..)?;
            let fits = |(own, wanted): (&&str, &&str)| {
                own == wanted
                    || *own == "Ljava/lang/Object;" && descriptor::scalar(wanted) == Scalar::Ref
            };
            let returns = role == Role::Before
                || descriptor::result(result) == descriptor::result(own_result);
            (returns && own.len() == wanted.len() && own.iter().zip(&wanted).all(fits))
                .then_some((own != wanted, patch))
        });
        fitting.min_by_key(|own| own.0).map(|own| own.1.clone())
    }
}
