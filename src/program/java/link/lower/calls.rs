//! What a call becomes: a primitive, a direct call of a method or of its patch, or a dispatch.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::handles::{self, FIRST_FIELD_OFFSET, HandleCall, MEMORY, UNSAFE};
use super::orders::{self, order_of_call};
use super::primitives::MACHINE;
use super::{Body, Context, Lowering};
use crate::program::bir::{
    Builtin, Command, Gap, Local, Op, Operand, Order, ProcId, Procedure, Scalar, TypeId,
};
use crate::program::java::descriptor::{ANY, OBJECT, dotted, of_class, scalar, signature};
use crate::program::java::link::procedures::source;
use crate::program::java::link::reflection::LINKED;
use crate::program::java::link::{Eagerness, Failure, Found, Variant};
use crate::program::java::patches::{Role, original_name};
use crate::program::java::{Flags, Invoke, Member, MethodRef, Origin};

/// The procedures that have been made up to stand for calls.
#[derive(Default)]
pub struct Wrappers {
    ordered: FxHashMap<(Invoke, Member), ProcId>,
    handles: FxHashMap<HandleCall, ProcId>,
}

impl Lowering<'_, '_> {
    pub(super) fn lower_call(&mut self, body: &mut Body, how: Invoke, method: &Member) -> Found {
        let (is_trusted, to) = (!body.is_users(), body.command.to);
        match (&*method.class, &*method.name, &body.context.variant) {
            (MACHINE, name, _) if is_trusted => self.primitive(body, name)?,
            (LINKED, ..) if is_trusted => {
                let table = self.tables.procedure(self.builder, self.procedures, method)?;
                body.give(Op::Call(table), &self.operands(&body.command.operands)?);
            }
            (OBJECT, "<init>", _) => {}
            // These only bind native methods.
            (_, "registerNatives" | "initIDs" | "initNative", _) if is_trusted && to.is_none() => {}
            (MEMORY, _, &Variant::Field(field))
                if handles::is_access(method, self.builder.model[field].scalar) =>
            {
                match self.operands(&body.command.operands)?[..] {
                    [object, _, value] => body.effect(Op::Put(field), &[object, value]),
                    ref operands => body.give(Op::Get(field), &operands[..1]),
                }
            }
            ("jdk/internal/reflect/Reflection", "getCallerClass", variant) => {
                // A call that was dispatched does not know, and passes for one from the JDK.
                let name = if let Variant::Caller(name) = variant { name } else { OBJECT };
                body.give(Op::Copy, &[self.builder.mirror(&of_class(name))?]);
            }
            _ if handles::is_polymorphic(method) => {
                let wrapper = self.handle_wrapper(body, method)?;
                body.give(Op::Call(wrapper), &self.operands(&body.command.operands)?);
            }
            _ => self.ordinary_call(body, how, method)?,
        }
        Ok(())
    }

    fn ordinary_call(&mut self, body: &mut Body, how: Invoke, method: &Member) -> Found {
        let operands = self.operands(&body.command.operands)?;
        let patches = &self.builder.loader.patches;
        if let Some(name) = self.naming_hash(body, how, method) {
            body.give(Op::Call(self.model_procedure("java/lang/IdentityTexts", name)?), &operands);
            return Ok(());
        }
        if how == Invoke::Virtual
            && method.is(OBJECT, "hashCode")
            && body.context.class.as_ref().is_some_and(|class| class.origin == Origin::User)
            && body.readers().next().is_none()
        {
            let unused = self.model_procedure("java/lang/Identity", "unusedHash")?;
            body.give(Op::Call(unused), &operands);
            return Ok(());
        }
        if let Some(element) = method.class.strip_prefix('[').filter(|_| &*method.name == "clone") {
            let element = if scalar(element) == Scalar::Ref { ANY } else { element };
            let copy = Member::new("basl/model/ArrayClones", "of", &format!("([{element}){ANY}"));
            let copy = self.builder.hierarchy.resolve_method(&copy)?;
            return self.static_call(body, &copy).map(|call| body.give(call, &operands));
        }
        let resolved = self.builder.hierarchy.resolve_method(method)?;
        if resolved.flags.has(Flags::STATIC) != (how == Invoke::Static) {
            let kind = if how == Invoke::Static { "static" } else { "instance" };
            let name = signature(&method.class, &method.name, &method.descriptor);
            return Err(Failure::Gap(Gap::Missing, format!("the {kind} method `{name}`")));
        }
        if patches.alias(&method.class).is_some() && original_name(&method.name).is_some() {
            let original = self.direct_call(body, &resolved, Variant::Original)?;
            body.give(original, &operands);
            return Ok(());
        }
        let [before, replacement] = [Role::Before, Role::Replace].map(|role| {
            // A replacement would dispatch the call again.
            let is_super_call =
                role == Role::Replace && how == Invoke::Special && &*method.name != "<init>";
            let caller = body.context.class.as_deref().filter(|_| !is_super_call)?;
            patches.find(role, &resolved, Some(caller), &mut self.builder.facts)
        });
        if let Some(before) = before {
            self.call_before(body, &before, &operands)?;
        }
        let is_ordered = body.is_users() && replacement.is_none();
        let order = is_ordered.then(|| order_of_call(&resolved.class.name, method)).flatten();
        let is_final = resolved.flags.has(Flags::PRIVATE | Flags::FINAL)
            || resolved.class.flags.has(Flags::FINAL)
            || patches.alias(&resolved.class.name).is_some();
        let op = if let Some(order) = order {
            Op::Call(self.ordered_wrapper(how, method, order, body.eagerness)?)
        } else if how == Invoke::Static {
            self.static_call(body, &replacement.unwrap_or(resolved))?
        } else if how == Invoke::Virtual && !is_final && replacement.is_none() {
            self.dispatch(body, method, resolved)?
        } else {
            if body.may_be_null(body.command.operands[0]) {
                body.effect(Builtin::NotNull, &operands[..1]);
            }
            let callee = replacement.unwrap_or(resolved);
            let variant = match self.variant_for_offset(body, &callee)? {
                Variant::General => self.variant_for_caller(body, &callee)?,
                field => field,
            };
            self.direct_call(body, &callee, variant)?
        };
        body.give(op, &operands);
        if body.is_users() && &*method.name == "<init>" {
            self.locate_throwable(body, &method.class, operands[0])?;
        }
        Ok(())
    }

    fn direct_call(&mut self, body: &Body, method: &MethodRef, variant: Variant) -> Found<Op> {
        self.procedures.request(self.builder, method, variant, body.eagerness).map(Op::Call)
    }

    /// Initialises the method's class if need be, and gives the call that is to follow.
    pub(super) fn static_call(&mut self, body: &mut Body, method: &MethodRef) -> Found<Op> {
        let variant = self.variant_for_caller(body, method)?;
        let call = self.direct_call(body, method, variant)?;
        // A replacement uses nothing of the class that it patches without saying so.
        if method.class.origin == Origin::User
            && Rc::ptr_eq(&source(self.builder, method, &Variant::General)?.class, &method.class)
        {
            self.initialise(body, &method.class)?;
        }
        Ok(call)
    }

    /// A patch that runs before a method takes all its arguments or none.
    pub(super) fn call_before(
        &mut self,
        body: &mut Body,
        patch: &MethodRef,
        operands: &[Operand],
    ) -> Found {
        let operands = if patch.takes_nothing() { &[] } else { operands };
        self.static_call(body, patch).map(|call| body.effect(call, operands))
    }

    fn dispatch(&mut self, body: &Body, called: &Member, resolved: MethodRef) -> Found<Op> {
        let builder = &mut *self.builder;
        let receiver = builder.hierarchy.ty(&called.class)?;
        let method = builder.dispatch.method(&mut builder.model, receiver, called, resolved);
        builder.dispatch.selectors[method.index()].is_eager |= body.eagerness != Eagerness::Lazy;
        Ok(Op::Dispatch(method))
    }

    /// The procedure that a dispatched call runs on an object of a type.
    pub fn case(&mut self, ty: TypeId, called: &MethodRef, eagerness: Eagerness) -> Found<ProcId> {
        let chosen = self.builder.hierarchy.select(ty, called)?;
        // An interface of the user's may lead to a method of the JDK's that has a memory order.
        if called.class.origin == Origin::User
            && chosen.class.origin != Origin::User
            && let Some(order) = order_of_call(&chosen.class.name, &chosen.member())
        {
            return self.ordered_wrapper(Invoke::Special, &chosen.member(), order, eagerness);
        }
        self.procedures.request(self.builder, &chosen, Variant::General, eagerness)
    }

    fn ordered_wrapper(
        &mut self,
        how: Invoke,
        method: &Member,
        order: Order,
        eagerness: Eagerness,
    ) -> Found<ProcId> {
        if let Some(&known) = self.wrappers.ordered.get(&(how, method.clone())) {
            return Ok(known);
        }
        let wrapper = orders::wrapper(self.builder.loader, how, method, order);
        let id = self.add_wrapper(method, wrapper, eagerness)?;
        self.wrappers.ordered.insert((how, method.clone()), id);
        Ok(id)
    }

    fn handle_wrapper(&mut self, body: &Body, method: &Member) -> Found<ProcId> {
        let handle =
            self.booted_operand(body, body.command.operands[0])?.filter(|&bits| bits as u32 != 0);
        let offset = handle.filter(|_| &*method.class == handles::VAR_HANDLE).and_then(|handle| {
            self.builder.image.boot()?.field_named(handle as u32, "fieldOffset")
        });
        let offset = offset.map(|bits| bits as i64).filter(|&offset| offset != 0);
        let call = HandleCall { method: method.clone(), offset, is_users: body.is_users() };
        if let Some(&known) = self.wrappers.handles.get(&call) {
            return Ok(known);
        }
        let wrapper = call.wrapper(&mut self.builder.hierarchy)?;
        let id = self.add_wrapper(method, wrapper, body.eagerness)?;
        self.wrappers.handles.insert(call, id);
        Ok(id)
    }

    /// The wrapper's code is still IR.
    fn add_wrapper(
        &mut self,
        method: &Member,
        wrapper: Procedure,
        eagerness: Eagerness,
    ) -> Found<ProcId> {
        let id = self.builder.declare(&format!("{}.{}", dotted(&method.class), method.name));
        self.builder.model[id].order = wrapper.order;
        self.define(id, wrapper.code, &Context { eagerness, ..Context::default() }).map(|()| id)
    }

    /// An exception of the program's own class is located where it is made, not in its constructor.
    fn locate_throwable(&mut self, body: &mut Body, class: &str, made: Operand) -> Found {
        let hierarchy = &mut self.builder.hierarchy;
        let ty = hierarchy.ty(class)?;
        if hierarchy.is_users(ty) && hierarchy.is_subtype(ty, "java/lang/Throwable") {
            body.effect(Op::Call(self.model_procedure("java/lang/Unread", "locate")?), &[made]);
        }
        Ok(())
    }

    /// Libraries name objects as `Object.toString` does, by a hash code that goes only to
    /// `toHexString`. For such a call, this gives the method of the models that stands in.
    fn naming_hash(&self, body: &Body, how: Invoke, method: &Member) -> Option<&'static str> {
        let name = match (&*method.class, &*method.name, &*method.descriptor) {
            (_, "hashCode", "()I") if how == Invoke::Virtual => "shownHash",
            ("java/lang/System", "identityHashCode", _) => "shownIdentity",
            _ => return None,
        };
        let shows = |reader: &Command| {
            let callee = self.builder.loader.symbols.callee(&reader.op);
            callee.is_some_and(|callee| callee.is("java/lang/Integer", "toHexString"))
        };
        let is_library = body.context.class.as_ref().is_some_and(|class| class.is_library);
        (is_library && body.readers().next().is_some() && body.readers().all(shows)).then_some(name)
    }

    /// A method that asks who has called it gets a copy for each class that does.
    fn variant_for_caller(&mut self, body: &Body, callee: &MethodRef) -> Found<Variant> {
        let MethodRef { class, index } = source(self.builder, callee, &Variant::General)?;
        let caller = body.context.class.as_ref().filter(|_| class.is_caller_sensitive(index));
        Ok(caller.map_or(Variant::General, |caller| Variant::Caller(caller.real_name().into())))
    }

    /// An access through `Unsafe` whose offset is known becomes one of that field.
    fn variant_for_offset(&mut self, body: &Body, callee: &MethodRef) -> Found<Variant> {
        let class =
            self.builder.loader.patches.alias(&callee.class.name).unwrap_or(&callee.class.name);
        if &**class != UNSAFE || !handles::takes_offset(&callee.descriptor) {
            return Ok(Variant::General);
        }
        let offset = match (&body.context.variant, body.command.operands[2]) {
            (field @ Variant::Field(_), Operand::Local(Local(2))) => return Ok(field.clone()),
            (_, Operand::Long(offset)) => Some(offset),
            (_, operand) => self.booted_operand(body, operand)?.map(|bits| bits as i64),
        };
        let Some(offset @ FIRST_FIELD_OFFSET..) = offset else { return Ok(Variant::General) };
        match handles::field_at(&mut self.builder.hierarchy, offset)? {
            field if field.flags.has(Flags::STATIC) => Ok(Variant::General),
            field => self.builder.field(&field).map(Variant::Field),
        }
    }
}
