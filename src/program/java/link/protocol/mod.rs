//! Which calls are the events of a typestate. Its outline and its monitor both go by this.

mod names;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Failure, Found, Linker};
use crate::program::bir::{Code, Op, Operand, TypeId};
use crate::program::java::class::{Class, Flags, Name, Origin};
use crate::program::java::descriptor::{class_of, spelt, split};
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Invoke, Member};
use crate::property::{Event, Moment, Signature, Typestate};

pub(super) const CONSTRUCTOR: &str = "<init>";
const CLOSEABLE: &str = "java/lang/AutoCloseable";

/// A typestate whose classes have been found.
pub(crate) struct Protocol {
    pub typestate: Typestate,
    pub(in crate::program::java) classes: Vec<Name>,
}

/// What a call means for the typestate.
#[derive(Clone, Copy, Default)]
pub(super) struct Hook {
    /// The event before the call.
    pub event: Option<usize>,
    /// Those after it has given `false` and `true`. They are the same if it gives nothing.
    pub outcomes: [Option<usize>; 2],
    /// The type by which the receiver is known.
    pub receiver: TypeId,
    pub makes: Option<Made>,
}

/// What the program has to answer for, once a call has returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Made {
    Receiver,
    Result,
}

impl Protocol {
    pub(super) fn event(&self, called: &Member, moment: Moment) -> Option<usize> {
        let is_named = self.names(event_name(&called.name));
        is_named.then(|| {
            self.typestate
                .event(&signature(&called.class, &called.name, &called.descriptor), moment)
        })?
    }

    fn names(&self, method: &str) -> bool {
        self.typestate.events.iter().any(|event| event.method.text == method)
    }
}

fn event_name(method: &str) -> &str {
    if method == CONSTRUCTOR { Event::CONSTRUCTOR } else { method }
}

pub(super) fn signature<'a>(class: &str, method: &'a str, descriptor: &str) -> Signature<'a> {
    let (written, (parameters, result)) = (|ty| spelt(ty).replace('$', "."), split(descriptor));
    Signature {
        class: class.replace(['/', '$'], "."),
        method: event_name(method),
        parameters: parameters.into_iter().map(written).collect(),
        result: if result == "V" { "void".to_owned() } else { written(result) },
    }
}

/// Whether the library's method opens a stream on what may or may not be a file.
pub(super) fn opens_resource(Member { class, name, .. }: &Member) -> bool {
    matches!(&**name, "getResourceAsStream" | "getSystemResourceAsStream")
        || &**class == "java/net/URL" && &**name == "openStream"
        || class.ends_with("URLConnection") && &**name == "getInputStream"
}

/// Whether the library's method gives a new object.
pub(super) fn is_factory(called @ Member { class, name, descriptor }: &Member) -> bool {
    let is_named = match &**class {
        "java/nio/file/Files" => name.starts_with("new"),
        "java/nio/channels/FileChannel" => &**name == "open",
        _ => matches!(&**name, "iterator" | "listIterator" | "descendingIterator"),
    };
    (is_named || opens_resource(called)) && split(descriptor).1.starts_with("Ljava/")
}

/// Whether the program has to answer for what the library's method gives, new or not.
fn opens(called @ Member { class, name, descriptor }: &Member) -> bool {
    let is_named = match &**name {
        "accept" | "getConnection" => true,
        "list" | "lines" | "walk" | "find" => &**class == "java/nio/file/Files",
        _ => ["new", "open", "create", "prepare"].iter().any(|prefix| name.starts_with(prefix)),
    };
    let is_librarys = class.starts_with("java/") || class.starts_with("javax/");
    is_factory(called) || is_named && is_librarys && split(descriptor).1.starts_with("Ljava")
}

/// For each local of an instance method, whether it never holds anything but the receiver.
pub(super) fn receivers(code: &Code) -> Vec<bool> {
    let mut all: Vec<_> =
        (0..code.locals.len()).map(|at| at == 0 || at >= code.parameters).collect();
    code.catches.iter().flatten().for_each(|handler| all[handler.to.index()] = false);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for command in &code.commands {
            let is_kept = command.op == Op::Copy && command.reads().any(|local| all[local.index()]);
            if let Some(to) = command.to.filter(|_| !is_kept) {
                has_changed |= std::mem::take(&mut all[to.index()]);
            }
        }
    }
    all
}

pub(super) fn is_instance_method((class, at): &Declared) -> bool {
    !class.methods[*at].flags.has(Flags::STATIC) && &*class.methods[*at].name != "<clinit>"
}

impl Linker<'_> {
    /// The types that the typestate names.
    pub(super) fn followed(&mut self) -> Vec<TypeId> {
        let classes = self.protocol.into_iter().flat_map(|protocol| &protocol.classes);
        classes.filter_map(|name| self.ty(name).ok()).collect()
    }

    pub(super) fn is_followed(&mut self, ty: TypeId) -> bool {
        self.followed().iter().any(|followed| self.facts_of(ty).ancestors.contains(followed))
    }

    /// Whether an object of this type, or of a subtype, may be one that the typestate is about.
    pub(super) fn may_be_followed(&mut self, ty: TypeId) -> bool {
        let followed = self.followed();
        let may_add = |interface: TypeId, class: TypeId| {
            let (interface, class) = (self.facts_of(interface), self.facts_of(class));
            interface.class.as_ref().is_some_and(|class| class.is_interface())
                && class.class.as_ref().is_some_and(|class| !class.flags.has(Flags::FINAL))
        };
        let is_within =
            |a: TypeId, b: TypeId| self.facts_of(a).ancestors.contains(&b) || may_add(a, b);
        followed.into_iter().any(|followed| is_within(followed, ty) || is_within(ty, followed))
    }

    /// Whether the typestate is about what can be closed.
    pub(super) fn follows_closeables(&mut self) -> bool {
        self.followed().into_iter().any(|ty| self.is_subtype(ty, CLOSEABLE))
    }

    /// The program need not close what it gets by a type that has no `close`.
    fn can_be_owed_as(&mut self, ty: TypeId) -> bool {
        if !self.follows_closeables() || self.is_subtype(ty, CLOSEABLE) || self.is_followed(ty) {
            return true;
        }
        self.followed().into_iter().any(|named| {
            !self.is_subtype(named, CLOSEABLE) && self.facts_of(named).ancestors.contains(&ty)
        })
    }

    pub(super) fn is_users(&self, ty: TypeId) -> bool {
        self.facts_of(ty).class.as_ref().is_some_and(|class| class.origin == Origin::User)
    }

    /// Of a class and its superclasses, the topmost of the program's that the typestate names. Its
    /// constructor is the event, so that a subclass's objects have it too.
    fn anchor(&mut self, ty: TypeId) -> Option<TypeId> {
        let followed = self.followed();
        self.model
            .lineage(ty)
            .filter(|ancestor| followed.contains(ancestor) && self.is_users(*ancestor))
            .last()
    }

    /// Before a call, and after it has given `false` and `true`.
    fn events(&mut self, called: &Member) -> Found<[Option<usize>; 3]> {
        let [before, if_false, if_true] =
            [Moment::Call, Moment::Return(Some(false)), Moment::Return(Some(true))]
                .map(|moment| self.event(called, moment));
        Ok([before?, if_false?, if_true?])
    }

    /// A method that overrides a generic one is the same event, though its parameters differ.
    fn event(&mut self, called: &Member, moment: Moment) -> Found<Option<usize>> {
        let Some(protocol) = self.protocol else { return Ok(None) };
        let direct = protocol.event(called, moment);
        if direct.is_some() || !protocol.names(&called.name) {
            return Ok(direct);
        }
        let classes = match self.ancestors(&called.class) {
            Err(Failure::Gap(..)) => Vec::new(),
            found => found?,
        };
        for class in classes {
            for (at, bridge) in class.methods.iter().enumerate() {
                let is_bridge = bridge.flags.has(Flags::BRIDGE) && bridge.name == called.name;
                let general = || Member::new(&class.name, &bridge.name, &bridge.descriptor);
                let event = is_bridge.then(|| protocol.event(&general(), moment)).flatten();
                if event.is_some() {
                    let code = self.lift(&(class.clone(), at))?;
                    let mut calls = code
                        .commands
                        .iter()
                        .filter_map(|command| self.symbols.invoked(&command.op));
                    if calls.any(|(_, callee)| callee.descriptor == called.descriptor) {
                        return Ok(event);
                    }
                }
            }
        }
        Ok(None)
    }

    /// A lambda has no constructor. The type is a symbol.
    fn is_followed_lambda(&mut self, ty: TypeId) -> bool {
        let class = self.symbols.classes[ty.index()].clone();
        let Ok(ty) = self.ty(&class) else { return false };
        let has_none =
            |class: &Rc<Class>| class.methods.iter().all(|method| &*method.name != CONSTRUCTOR);
        self.is_followed(ty) && self.facts_of(ty).class.as_ref().is_some_and(has_none)
    }

    /// By the positions of the calls in a method's IR.
    pub(super) fn hooks(
        &mut self,
        method: &Declared,
        code: &Code,
    ) -> Found<FxHashMap<usize, Hook>> {
        let mut all = FxHashMap::default();
        if self.protocol.is_none() {
            return Ok(all);
        }
        let (class, declared) = (&method.0, &method.0.methods[method.1]);
        let receivers = if is_instance_method(method) { receivers(code) } else { Vec::new() };
        let is_in_event = &*declared.name != CONSTRUCTOR
            && self.events(&Member::new(&class.name, &declared.name, &declared.descriptor))?
                != [None; 3];
        // `super::close` is compiled to a method with such a name.
        let around = declared.name.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$'));
        for (at, command) in code.commands.iter().enumerate() {
            if let Op::New(ty) = command.op
                && class.origin == Origin::User
                && self.is_followed_lambda(ty)
            {
                all.insert(at, Hook { makes: Some(Made::Result), ..Hook::default() });
            }
            let Some((how, called)) = self.symbols.invoked(&command.op).cloned() else { continue };
            let first = command.operands.first().copied().and_then(Operand::local);
            let is_on_self = first.is_some_and(|local| receivers.get(local.index()) == Some(&true));
            let goes_up = how == Invoke::Special
                && called.class != class.name
                && around.is_some_and(|(outer, _)| *outer == *called.name);
            let is_inner = is_on_self && (class.origin != Origin::User || is_in_event || goes_up);
            let events = self.events(&called)?;
            let hook = match &*called.name {
                CONSTRUCTOR => self.of_constructor(class, &called, events[0], is_on_self),
                _ => {
                    let is_event = how != Invoke::Static && !is_inner;
                    self.of_method(class, &called, if is_event { events } else { [None; 3] })
                }
            };
            match hook {
                Ok(Hook { event: None, outcomes: [None, None], makes: None, .. })
                | Err(Failure::Gap(..)) => {}
                hook => _ = all.insert(at, hook?),
            }
        }
        Ok(all)
    }

    fn of_constructor(
        &mut self,
        caller: &Class,
        called: &Member,
        event: Option<usize>,
        is_on_self: bool,
    ) -> Found<Hook> {
        let ty = self.ty(&called.class)?;
        if caller.origin != Origin::User || !self.is_followed(ty) {
            return Ok(Hook::default());
        }
        let followed = self.followed();
        let is_named_by_class = self.model.lineage(ty).any(|ancestor| followed.contains(&ancestor));
        let is_event = match self.anchor(ty) {
            Some(anchor) => anchor == ty && !(is_on_self && called.class == caller.name),
            // A subclass has parameters of its own, so its call of `super` is what counts.
            None if is_named_by_class => !self.is_users(ty),
            None => !is_on_self,
        };
        let (event, makes) = (event.filter(|_| is_event), (!is_on_self).then_some(Made::Receiver));
        Ok(Hook { event, receiver: ty, makes, ..Hook::default() })
    }

    fn of_method(
        &mut self,
        caller: &Class,
        called: &Member,
        events: [Option<usize>; 3],
    ) -> Found<Hook> {
        let mut hook = Hook::default();
        if events != [None; 3] {
            hook.receiver = self.ty(&called.class)?;
            if self.may_be_followed(hook.receiver) {
                (hook.event, hook.outcomes) = (events[0], [events[1], events[2]]);
            }
        }
        if caller.origin == Origin::User && opens(called) {
            let ty = self.ty(class_of(split(&called.descriptor).1))?;
            let is_fit = self.can_be_owed_as(ty);
            hook.makes = (is_fit && self.may_be_followed(ty)).then_some(Made::Result);
        }
        Ok(hook)
    }
}
