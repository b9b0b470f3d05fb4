//! A test class with its supertypes, and their methods in the order in which JUnit takes them.

use std::rc::Rc;

use super::annotations::Annotations;
use super::{Call, Understood};
use crate::base::diagnostic::Diagnostic;
use crate::program::java::class_file::Part;
use crate::program::java::descriptor::{dotted, parameters, spelt};
use crate::program::java::{Class, FieldRef, Flags, Loader, MethodRef, Name, Origin};

/// A damaged hierarchy may be a cycle.
const MOST_TYPES: usize = 256;

pub(super) struct Lineage {
    /// Each class, then its interfaces, then its superclass. The JDK's are left out.
    pub types: Vec<Rc<Class>>,
    /// A supertype that cannot be found.
    pub missing: Option<Name>,
}

impl Lineage {
    pub fn of(loader: &Loader, class: Rc<Class>) -> Result<Self, Diagnostic> {
        let mut lineage = Self { types: Vec::new(), missing: None };
        let mut pending = vec![class];
        while let Some(class) = pending.pop().filter(|_| lineage.types.len() < MOST_TYPES) {
            for name in class.superclass.iter().chain(class.interfaces.iter().rev()) {
                match loader.find(name)? {
                    Some(found) => pending.extend((found.origin == Origin::User).then_some(found)),
                    None => lineage.missing = Some(name.clone()),
                }
            }
            lineage.types.retain(|known| known.name != class.name);
            lineage.types.push(class);
        }
        Ok(lineage)
    }

    pub fn class(&self) -> &Rc<Class> {
        &self.types[0]
    }

    pub fn is_whole(&self) -> Understood<()> {
        let lacking =
            |name: &Name| Err(format!("the class `{}`, which cannot be found", dotted(name)));
        self.missing.as_ref().map_or(Ok(()), lacking)
    }

    pub fn extends(&self, name: &str) -> bool {
        self.types.iter().any(|class| class.superclass.as_deref() == Some(name))
    }

    /// Those of the class come first.
    pub fn annotations(&self) -> Annotations {
        self.types.iter().map(|class| Annotations::written(class, Part::Class)).collect()
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldRef> {
        self.types.iter().flat_map(FieldRef::all)
    }

    /// The methods that `is_wanted`, for each type in turn, without those that a wanted one
    /// overrides. Within a type, JUnit sorts them by the hash codes of their names.
    pub fn methods(&self, is_wanted: impl Fn(&MethodRef) -> bool) -> Vec<Vec<MethodRef>> {
        let mut all = Vec::<Vec<MethodRef>>::new();
        for class in &self.types {
            let is_overridden = |method: &MethodRef| {
                let overrides =
                    |other: &MethodRef| is_like(other, method) || overrides_generic(other, method);
                all.iter().flatten().any(overrides)
            };
            let is_written = |method: &MethodRef| {
                !method.flags.has(Flags::SYNTHETIC) && !method.name.starts_with('<')
            };
            let mut own: Vec<_> =
                MethodRef::all(class).filter(is_written).filter(&is_wanted).collect();
            own.retain(|method| !is_overridden(method));
            own.sort_by_key(|method| (hash_code(&method.name), method.name.clone()));
            all.push(own);
        }
        all
    }

    /// The only constructor.
    pub fn constructor(&self) -> Understood<MethodRef> {
        let is_written =
            |method: &MethodRef| &*method.name == "<init>" && !method.flags.has(Flags::SYNTHETIC);
        match &Vec::from_iter(MethodRef::all(self.class()).filter(is_written))[..] {
            [only] => Ok(only.clone()),
            _ => Err("a test class with several constructors".to_owned()),
        }
    }
}

fn is_like(one: &MethodRef, other: &MethodRef) -> bool {
    one.name == other.name && parameters(&one.descriptor) == parameters(&other.descriptor)
}

/// That takes a bridge. But a public class also has one for each public method that it inherits
/// from a class that is not public.
fn overrides_generic(lower: &MethodRef, upper: &MethodRef) -> bool {
    let is_bridge = |method: MethodRef| method.flags.has(Flags::BRIDGE) && is_like(&method, upper);
    lower.name == upper.name
        && parameters(&lower.descriptor).len() == parameters(&upper.descriptor).len()
        && !(is_public(&lower.class) && upper.flags.has(Flags::PUBLIC) && !is_public(&upper.class))
        && MethodRef::all(&lower.class).any(is_bridge)
}

pub(super) fn is_public(class: &Class) -> bool {
    Flags(class.modifiers()).has(Flags::PUBLIC)
}

fn hash_code(name: &str) -> i32 {
    name.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

pub(super) fn written_on(method: &MethodRef) -> Annotations {
    Annotations::written(&method.class, Part::Method(method.index))
}

/// A call of a method that must have no parameters, since only an extension could fill them.
pub(super) fn plain_call(method: &MethodRef) -> Understood<Call> {
    match parameters(&method.descriptor).first() {
        None => Ok(Call::of(method)),
        Some(first) => Err(parameter_of(first, &method.name)),
    }
}

pub(super) fn parameter_of(descriptor: &str, method: &str) -> String {
    let owner = if method == "<init>" { "a constructor".to_owned() } else { format!("`{method}`") };
    format!("the parameter of {owner} whose type is `{}`", spelt(descriptor))
}
