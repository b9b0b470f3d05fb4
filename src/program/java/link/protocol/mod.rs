//! Which calls are the events of a typestate. Its outline and its monitor both go by this.

mod names;

use rustc_hash::FxHashMap;

use super::{Failure, Found, Hierarchy};
use crate::program::bir::{Code, Op, Operand, TypeId};
use crate::program::java::descriptor::{
    as_written, class_of, enclosing_method, returned, spelt, split,
};
use crate::program::java::{Class, Facts, Flags, Invoke, Member, MethodRef, Name, Origin};
use crate::property::{Event, Moment, Signature, Typestate};

pub(super) const CONSTRUCTOR: &str = "<init>";
const CLOSEABLE: &str = "java/lang/AutoCloseable";

/// A typestate whose classes have been found.
pub(crate) struct Protocol {
    pub typestate: Typestate,
    classes: Vec<Name>,
}

/// A protocol in terms of one hierarchy. Without a protocol, no call is an event.
#[derive(Default)]
pub(super) struct Events<'p> {
    pub protocol: Option<&'p Protocol>,
    /// The types that the typestate names.
    pub followed: Vec<TypeId>,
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

impl Hook {
    fn has_events(&self) -> bool {
        self.event.is_some() || self.outcomes != [None; 2]
    }
}

impl Protocol {
    pub(super) fn event(&self, called: &Member, moment: Moment) -> Option<usize> {
        let signature = || signature(&called.class, &called.name, &called.descriptor);
        self.names(event_name(&called.name)).then(|| self.typestate.event(&signature(), moment))?
    }

    fn names(&self, method: &str) -> bool {
        self.typestate.events.iter().any(|event| event.method.text == method)
    }

    /// A method that overrides a generic one is the same event, though its parameters differ. A
    /// bridge method shows that it does.
    fn bridged_event(
        &self,
        hierarchy: &mut Hierarchy,
        facts: &mut Facts,
        called: &Member,
        moment: Moment,
    ) -> Found<Option<usize>> {
        let direct = self.event(called, moment);
        if direct.is_some() || !self.names(&called.name) {
            return Ok(direct);
        }
        let classes = match hierarchy.ancestors(&called.class) {
            Err(Failure::Gap(..)) => Vec::new(),
            found => found?,
        };
        let is_bridge =
            |method: &MethodRef| method.flags.has(Flags::BRIDGE) && method.name == called.name;
        for bridge in classes.iter().flat_map(MethodRef::all).filter(is_bridge) {
            let Some(event) = self.event(&bridge.member(), moment) else { continue };
            let (code, symbols) =
                (hierarchy.loader.lift(&bridge, facts)?, &hierarchy.loader.symbols);
            let mut callees =
                code.commands.iter().filter_map(|command| symbols.callee(&command.op));
            if callees.any(|callee| callee.descriptor == called.descriptor) {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    /// The events before and after a call, whatever its receiver.
    fn events(&self, hierarchy: &mut Hierarchy, facts: &mut Facts, called: &Member) -> Found<Hook> {
        let mut at = |moment| self.bridged_event(hierarchy, facts, called, moment);
        let event = at(Moment::Call)?;
        let outcomes = [at(Moment::Return(Some(false)))?, at(Moment::Return(Some(true)))?];
        Ok(Hook { event, outcomes, ..Hook::default() })
    }
}

fn event_name(method: &str) -> &str {
    if method == CONSTRUCTOR { Event::CONSTRUCTOR } else { method }
}

pub(super) fn signature<'a>(class: &str, method: &'a str, descriptor: &str) -> Signature<'a> {
    let (written, (parameters, result)) = (|ty| as_written(&spelt(ty)), split(descriptor));
    Signature {
        class: as_written(class),
        method: event_name(method),
        parameters: parameters.into_iter().map(written).collect(),
        result: written(result),
    }
}

/// Whether the library's method opens a stream on what may or may not be a file.
pub(super) fn opens_resource(called @ Member { class, name, .. }: &Member) -> bool {
    matches!(&**name, "getResourceAsStream" | "getSystemResourceAsStream")
        || called.is("java/net/URL", "openStream")
        || class.ends_with("URLConnection") && &**name == "getInputStream"
}

/// Whether the library's method gives a new object.
pub(super) fn is_factory(called @ Member { class, name, descriptor }: &Member) -> bool {
    let is_named = match &**class {
        "java/nio/file/Files" => name.starts_with("new"),
        "java/nio/channels/FileChannel" => &**name == "open",
        _ => matches!(&**name, "iterator" | "listIterator" | "descendingIterator"),
    };
    (is_named || opens_resource(called)) && returned(descriptor).starts_with("Ljava/")
}

/// Whether the program has to answer for what the library's method gives, new or not.
fn opens(called @ Member { class, name, descriptor }: &Member) -> bool {
    let is_named = match &**name {
        "accept" | "getConnection" => true,
        "list" | "lines" | "walk" | "find" => &**class == "java/nio/file/Files",
        _ => ["new", "open", "create", "prepare"].iter().any(|prefix| name.starts_with(prefix)),
    };
    let is_librarys = class.starts_with("java/") || class.starts_with("javax/");
    is_factory(called) || is_named && is_librarys && returned(descriptor).starts_with("Ljava")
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

impl<'p> Events<'p> {
    pub fn new(hierarchy: &mut Hierarchy, protocol: &'p Protocol) -> Self {
        let followed = protocol.classes.iter().filter_map(|name| hierarchy.ty(name).ok()).collect();
        Self { protocol: Some(protocol), followed }
    }

    pub fn is_followed(&self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        self.followed.iter().any(|&followed| hierarchy.extends(ty, followed))
    }

    /// Whether an object of this type, or of a subtype, may be one that the typestate is about.
    pub fn may_be_followed(&self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        let is_open = |ty: TypeId| {
            hierarchy[ty].class.as_ref().is_some_and(|class| !class.flags.has(Flags::FINAL))
        };
        let may_meet = |one: TypeId, other| {
            hierarchy.extends(one, other) || hierarchy[one].is_interface() && is_open(other)
        };
        self.followed.iter().any(|&followed| may_meet(followed, ty) || may_meet(ty, followed))
    }

    /// Whether the typestate names a class of the library.
    pub fn follows_library(&self, hierarchy: &Hierarchy) -> bool {
        self.followed.iter().any(|&ty| !hierarchy.is_users(ty))
    }

    /// Whether the typestate is about what can be closed.
    pub fn follows_closeables(&self, hierarchy: &Hierarchy) -> bool {
        self.followed.iter().any(|&ty| hierarchy.is_subtype(ty, CLOSEABLE))
    }

    /// The program need not close what it gets by a type that has no `close`.
    fn can_be_owed_as(&self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        let is_closeable = |ty| hierarchy.is_subtype(ty, CLOSEABLE);
        let is_unclosed = |&named: &TypeId| !is_closeable(named) && hierarchy.extends(named, ty);
        !self.follows_closeables(hierarchy)
            || is_closeable(ty)
            || self.is_followed(hierarchy, ty)
            || self.followed.iter().any(is_unclosed)
    }

    /// A lambda has no constructor.
    fn is_followed_lambda(&self, hierarchy: &Hierarchy, ty: TypeId) -> bool {
        let has_none =
            |class: &Class| class.methods.iter().all(|method| &*method.name != CONSTRUCTOR);
        self.is_followed(hierarchy, ty) && hierarchy[ty].class.as_deref().is_some_and(has_none)
    }

    /// By the positions of the calls in a method's IR.
    pub fn hooks(
        &self,
        hierarchy: &mut Hierarchy,
        facts: &mut Facts,
        method: &MethodRef,
        code: &Code,
    ) -> Found<FxHashMap<usize, Hook>> {
        let (mut all, class) = (FxHashMap::default(), &method.class);
        let Some(protocol) = self.protocol else { return Ok(all) };
        let receivers = if method.is_static() { Vec::new() } else { receivers(code) };
        let is_in_event = &*method.name != CONSTRUCTOR
            && protocol.events(hierarchy, facts, &method.member())?.has_events();
        for (at, command) in code.commands.iter().enumerate() {
            if let Op::New(ty) = command.op
                && class.origin == Origin::User
                && hierarchy.resolve_type(ty).is_ok_and(|ty| self.is_followed_lambda(hierarchy, ty))
            {
                all.insert(at, Hook { makes: Some(Made::Result), ..Hook::default() });
            }
            let Some((how, called)) = hierarchy.loader.symbols.invoked(&command.op) else {
                continue;
            };
            let first = command.operands.first().copied().and_then(Operand::local);
            let is_on_self = first.is_some_and(|local| receivers.get(local.index()) == Some(&true));
            // `super::close` is compiled to a lambda's method.
            let goes_up = how == Invoke::Special
                && called.class != class.name
                && enclosing_method(&method.name) == Some(&*called.name);
            let is_inner = is_on_self && (class.origin != Origin::User || is_in_event || goes_up);
            let events = protocol.events(hierarchy, facts, &called)?;
            let hook = match &*called.name {
                CONSTRUCTOR => {
                    self.of_constructor(hierarchy, class, &called, events.event, is_on_self)
                }
                _ if how == Invoke::Static || is_inner => {
                    self.of_method(hierarchy, class, &called, Hook::default())
                }
                _ => self.of_method(hierarchy, class, &called, events),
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
        &self,
        hierarchy: &mut Hierarchy,
        caller: &Class,
        called: &Member,
        event: Option<usize>,
        is_on_self: bool,
    ) -> Found<Hook> {
        let ty = hierarchy.ty(&called.class)?;
        if caller.origin != Origin::User || !self.is_followed(hierarchy, ty) {
            return Ok(Hook::default());
        }
        let named: Vec<_> =
            hierarchy.lineage(ty).filter(|class| self.followed.contains(class)).collect();
        // The constructor of the program's topmost named class is the event, so that a subclass's
        // objects have it too.
        let is_event = match named.iter().rfind(|&&class| hierarchy.is_users(class)) {
            Some(&topmost) => topmost == ty && !(is_on_self && called.class == caller.name),
            None if named.is_empty() => !is_on_self,
            // A subclass has parameters of its own, so its call of `super` is what counts.
            None => !hierarchy.is_users(ty),
        };
        let (event, makes) = (event.filter(|_| is_event), (!is_on_self).then_some(Made::Receiver));
        Ok(Hook { event, receiver: ty, makes, ..Hook::default() })
    }

    fn of_method(
        &self,
        hierarchy: &mut Hierarchy,
        caller: &Class,
        called: &Member,
        mut hook: Hook,
    ) -> Found<Hook> {
        if hook.has_events() {
            hook.receiver = hierarchy.ty(&called.class)?;
            if !self.may_be_followed(hierarchy, hook.receiver) {
                (hook.event, hook.outcomes) = (None, [None; 2]);
            }
        }
        if caller.origin == Origin::User && opens(called) {
            let ty = hierarchy.ty(class_of(returned(&called.descriptor)))?;
            let is_owed = self.can_be_owed_as(hierarchy, ty) && self.may_be_followed(hierarchy, ty);
            hook.makes = is_owed.then_some(Made::Result);
        }
        Ok(hook)
    }
}
