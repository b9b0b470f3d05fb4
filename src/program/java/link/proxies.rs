//! The classes of `java.lang.reflect.Proxy`. Each of their methods hands its arguments to the models.

use std::rc::Rc;

use super::{Found, Linker};
use crate::program::bir::{ConstId, Op};
use crate::program::java::class::{Class, Flags, Method, Origin};
use crate::program::java::descriptor::{OBJECT, of_class, split};
use crate::program::java::lift::Emitter;
use crate::program::java::symbols::Invoke;

const PROXY: &str = "java/lang/reflect/Proxy";
const DISPATCH: [&str; 3] = [
    "java/lang/reflect/Proxies",
    "dispatch",
    "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/Object;",
];

impl Linker<'_> {
    /// The key is the class's name and its interfaces. The loader keeps the class for other linkers.
    pub(super) fn proxy(&mut self, key: &str) -> Found<ConstId> {
        let mut words = key.split(' ');
        let name = words.next().unwrap_or_default();
        if self.loader.find(name)?.is_none() {
            let class = self.make_proxy(name, &words.collect::<Vec<_>>())?;
            self.loader.add(class);
        }
        self.mirror(&of_class(name))
    }

    fn make_proxy(&mut self, name: &str, interfaces: &[&str]) -> Found<Class> {
        let mut supertypes = vec![self.class(OBJECT)?];
        for interface in interfaces {
            let ty = self.ty(interface)?;
            supertypes.extend(
                self.facts_of(ty)
                    .ancestors
                    .iter()
                    .filter_map(|&ancestor| self.facts_of(ancestor).class.clone()),
            );
        }
        let host =
            supertypes.iter().find(|class| class.origin == Origin::User).unwrap_or(&supertypes[0]);
        let mut class = Class::made(name.into(), host);
        class.superclass = Some(PROXY.into());
        class.interfaces = interfaces.iter().map(|&interface| interface.into()).collect();
        let is_public = |class: &Rc<Class>| {
            class.flags.has(Flags::PUBLIC) || !interfaces.contains(&&*class.name)
        };
        if supertypes.iter().all(is_public) {
            class.flags.0 |= Flags::PUBLIC;
        }
        for Method { name, descriptor, flags, .. } in
            supertypes.iter().flat_map(|supertype| &supertype.methods)
        {
            let is_open = flags.has(Flags::PUBLIC)
                && !flags.has(Flags::STATIC | Flags::FINAL)
                && !name.starts_with('<');
            if is_open && class.method(name, descriptor).is_none() {
                let mut out = Emitter::new(&mut self.symbols, descriptor, false);
                let (types, result) = split(descriptor);
                let operands = [
                    out.parameters()[0],
                    out.symbols.text(name),
                    out.symbols.text(descriptor),
                    out.boxed_arguments(&types),
                ];
                let value = out.ask(Invoke::Static, DISPATCH, &operands);
                let value = (result != "V").then(|| out.adapt(value, &of_class(OBJECT), result));
                out.effect(Op::Return, value.as_slice());
                class.methods.push(out.into_method(name, descriptor, Flags::FINAL));
            }
        }
        Ok(class)
    }
}
