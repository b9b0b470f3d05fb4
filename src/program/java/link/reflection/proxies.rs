//! The classes of `java.lang.reflect.Proxy`. Each of their methods hands its arguments to the models.

use std::rc::Rc;

use crate::program::bir::Op;
use crate::program::java::class::Method;
use crate::program::java::descriptor::{ANY, OBJECT, split};
use crate::program::java::link::{Found, Hierarchy};
use crate::program::java::{Class, Flags, Origin};

const PROXY: &str = "java/lang/reflect/Proxy";
const DISPATCH: [&str; 3] = [
    "java/lang/reflect/Proxies",
    "dispatch",
    "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/Object;",
];

/// Gives the loader a class, unless it has it. The key is its name, which this gives, and its interfaces.
pub(super) fn load<'k>(hierarchy: &mut Hierarchy, key: &'k str) -> Found<&'k str> {
    let (loader, mut words) = (hierarchy.loader, key.split(' '));
    let name = words.next().unwrap_or_default();
    if loader.find(name)?.is_none() {
        loader.add(make(hierarchy, name, &words.collect::<Vec<_>>())?);
    }
    Ok(name)
}

fn make(hierarchy: &mut Hierarchy, name: &str, interfaces: &[&str]) -> Found<Class> {
    let mut supertypes = vec![hierarchy.class(OBJECT)?];
    for interface in interfaces {
        supertypes.extend(hierarchy.ancestors(interface)?);
    }
    let host =
        supertypes.iter().find(|class| class.origin == Origin::User).unwrap_or(&supertypes[0]);
    let mut class = Class::made(name.into(), host);
    class.superclass = Some(PROXY.into());
    class.interfaces = interfaces.iter().map(|&interface| interface.into()).collect();
    let is_public =
        |class: &Rc<Class>| class.flags.has(Flags::PUBLIC) || !interfaces.contains(&&*class.name);
    if supertypes.iter().all(is_public) {
        class.flags.0 |= Flags::PUBLIC;
    }
    let methods = supertypes.iter().flat_map(|supertype| &supertype.methods);
    for Method { name, descriptor, flags, .. } in methods {
        let is_open = flags.has(Flags::PUBLIC)
            && !flags.has(Flags::STATIC | Flags::FINAL)
            && !name.starts_with('<');
        if is_open && class.method(name, descriptor).is_none() {
            let ((types, result), mut out) =
                (split(descriptor), hierarchy.loader.emitter(descriptor, false));
            let [name_text, descriptor_text] =
                [name, descriptor].map(|text| out.symbols.text(text));
            let operands =
                [out.parameters()[0], name_text, descriptor_text, out.boxed_arguments(&types)];
            let value = out.ask_static(DISPATCH, &operands);
            let value = (result != "V").then(|| out.adapt(value, ANY, result));
            out.effect(Op::Return, value.as_slice());
            class.methods.push(out.into_method(name, descriptor, Flags::FINAL));
        }
    }
    Ok(class)
}
