//! Finds the classes and the methods that a typestate names.

use std::rc::Rc;

use super::{Protocol, signature};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::program::java::class::{Class, Flags, Origin};
use crate::program::java::link::{Found, Linker};
use crate::property::{Event, Moment, Signature, Typestate};

/// Where a class of the library is sought, if its package is left out.
const PACKAGES: [&str; 6] = [
    "java.io",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.locks",
    "java.net",
    "java.nio.channels",
];

impl Linker<'_> {
    pub(in crate::program::java::link) fn resolve(
        &mut self,
        typestate: &Typestate,
    ) -> Found<Protocol> {
        let mut classes = Vec::new();
        for name in &typestate.classes {
            let mut found = self.class_named(&name.text, name.span)?;
            for package in PACKAGES {
                if found.is_none() {
                    found = self.class_named(&format!("{package}.{}", name.text), name.span)?;
                }
            }
            let Some(class) = found else {
                return Err(self.no_class(&name.text, &[], name.span).into());
            };
            self.ty(&class.name)?;
            classes.push(class.name.clone());
        }
        Ok(Protocol { typestate: typestate.clone(), classes })
    }

    /// An event that no call can be is a mistake, which would let the typestate hold.
    pub(in crate::program::java::link) fn check_events(
        &mut self,
        protocol: &Protocol,
    ) -> Found<Vec<Diagnostic>> {
        // A subclass may have a method of its own.
        self.loader.users_names().iter().for_each(|name| _ = self.ty(name));
        let mut classes = Vec::<Rc<Class>>::new();
        for ty in (0..self.model.types.len()).map(crate::program::bir::TypeId::at) {
            if self.is_followed(ty) {
                classes.extend(self.ancestors(&self.facts_of(ty).name.clone())?);
            }
        }
        let mut methods = Vec::new();
        for class in classes.iter().filter(|class| class.origin != Origin::Model) {
            let is_inherited = self.ty(&class.name).is_ok_and(|ty| !self.is_followed(ty));
            for declared in
                class.methods.iter().filter(|declared| !declared.flags.has(Flags::STATIC))
            {
                let method = signature(&class.name, &declared.name, &declared.descriptor);
                if !(is_inherited && method.method == Event::CONSTRUCTOR) {
                    methods.push(method);
                }
            }
        }
        let is_known = |event: &&Event| {
            event.is_constructor() && event.parameters.is_none() && event.class.is_none()
                || methods.iter().any(|method| event.fits(method))
        };
        let names = protocol.typestate.classes.iter().map(|name| quoted(&name.text));
        let (owners, events) = (list(names, "or"), protocol.typestate.events.iter());
        Ok(events
            .filter(|event| !is_known(event))
            .map(|event| no_method(event, &owners, &methods))
            .collect())
    }
}

fn no_method(event: &Event, owners: &str, methods: &[Signature]) -> Diagnostic {
    let (name, message) =
        (&event.method, format!("{owners} has no method {}", quoted(&event.to_string())));
    let error = Diagnostic::new(Code::UnknownName, message).at(name.span, "not found");
    if methods.iter().any(|method| Event { moment: Moment::Call, ..event.clone() }.fits(method)) {
        return error.help(
            "`= true` and `= false` need a `boolean` method, and `= _` that or a `void` one",
        );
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
