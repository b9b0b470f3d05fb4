//! Finds the classes and the methods that a typestate names.

use super::{Events, Protocol, signature};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::program::java::link::source_names::{class_named, no_class};
use crate::program::java::link::{Found, Hierarchy};
use crate::program::java::{Flags, Loader, Origin};
use crate::property::{Event, Moment, Signature, Typestate};

/// Where a class is sought: as it is written, and then in these packages of the library.
const PREFIXES: [&str; 7] = [
    "",
    "java.io.",
    "java.util.",
    "java.util.concurrent.",
    "java.util.concurrent.locks.",
    "java.net.",
    "java.nio.channels.",
];

impl Protocol {
    pub(in crate::program::java::link) fn resolve(
        loader: &'static Loader,
        typestate: &Typestate,
    ) -> Found<Self> {
        let (mut hierarchy, mut classes) = (Hierarchy::new(loader), Vec::new());
        for name in &typestate.classes {
            let within = |prefix| {
                class_named(loader, &format!("{prefix}{}", name.text), name.span).transpose()
            };
            let class = PREFIXES.into_iter().find_map(within);
            let class = class.ok_or_else(|| no_class(loader, &name.text, &[], name.span))??;
            hierarchy.ty(&class.name)?;
            classes.push(class.name.clone());
        }
        Ok(Self { typestate: typestate.clone(), classes })
    }
}

impl Events<'_> {
    /// An event that no call can be is a mistake, which would let the typestate hold.
    pub fn check(&self, hierarchy: &mut Hierarchy) -> Vec<Diagnostic> {
        let Some(Protocol { typestate, .. }) = self.protocol else { return Vec::new() };
        // A subclass may have a method of its own.
        hierarchy.loader.users_names().iter().for_each(|name| _ = hierarchy.ty(name));
        let (hierarchy, mut methods) = (&*hierarchy, Vec::new());
        let followed = hierarchy.ids().filter(|&ty| self.is_followed(hierarchy, ty));
        for &ty in followed.flat_map(|ty| &hierarchy[ty].ancestors) {
            let Some(class) =
                hierarchy[ty].class.as_ref().filter(|class| class.origin != Origin::Model)
            else {
                continue;
            };
            let declared = class.methods.iter().filter(|method| !method.flags.has(Flags::STATIC));
            let declared =
                declared.map(|method| signature(&class.name, &method.name, &method.descriptor));
            methods.extend(declared.filter(|method| {
                method.method != Event::CONSTRUCTOR || self.is_followed(hierarchy, ty)
            }));
        }
        let is_known = |event: &Event| {
            event.is_constructor() && event.parameters.is_none() && event.class.is_none()
                || methods.iter().any(|method| event.fits(method))
        };
        let owners = list(typestate.classes.iter().map(|name| quoted(&name.text)), "or");
        let unknown = typestate.events.iter().filter(|event| !is_known(event));
        unknown.map(|event| no_method(event, &owners, &methods)).collect()
    }
}

fn no_method(event: &Event, owners: &str, methods: &[Signature]) -> Diagnostic {
    let (name, message) =
        (&event.method, format!("{owners} has no method {}", quoted(&event.to_string())));
    let error = Diagnostic::new(Code::UnknownName, message).at(name.span, "not found");
    if methods.iter().any(|method| Event { moment: Moment::Call, ..event.clone() }.fits(method)) {
        let help = "`= true` and `= false` need a `boolean` method, and `= _` that or a `void` one";
        return error.help(help);
    }
    if methods.iter().any(|method| Event { class: None, ..event.clone() }.fits(method)) {
        return error.help(
            "before `.new`, name a class that the typestate is about and that has this constructor",
        );
    }
    let overloads = methods.iter().filter(|method| method.method == name.text);
    let overloads: indexmap::IndexSet<_> = overloads
        .map(|overload| format!("`{}({})`", overload.method, overload.parameters.join(", ")))
        .collect();
    match overloads.is_empty() {
        true => error.suggest(
            &name.text,
            methods.iter().map(|method| method.method),
            "name an instance method, or add the subclass that has it after `for`",
        ),
        false => error.help(format!("write {}", list(overloads, "or"))),
    }
}
