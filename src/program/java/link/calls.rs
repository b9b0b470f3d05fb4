//! What a call becomes.

use std::rc::Rc;

use super::bodies::Body;
use super::handles::{self, FIRST_FIELD_OFFSET, MEMORY, UNSAFE};
use super::lookup::{flags_of, original_name};
use super::orders::order_of_call;
use super::primitives::MACHINE;
use super::procedures::Variant;
use super::tables::LINKED;
use super::{Failure, Found, Linker};
use crate::program::bir::{Builtin, Command, Gap, Local, Op, Operand, Scalar};
use crate::program::java::class::{Flags, Origin};
use crate::program::java::descriptor::{OBJECT, of_class, scalar, signature, split};
use crate::program::java::patches::{Declared, Role};
use crate::program::java::symbols::{Invoke, Member};

impl Linker<'_> {
    pub(super) fn call_static(
        &mut self,
        body: &mut Body,
        method: &Declared,
        to: Option<Local>,
        operands: &[Operand],
    ) -> Found {
        let variant = self.variant_for_caller(body, method)?;
        let procedure = self.variant(method, variant)?;
        // A replacement uses nothing of the class that it patches without saying so.
        if method.0.origin == Origin::User && Rc::ptr_eq(&self.implementation(method)?.0, &method.0)
        {
            self.initialise(body, &method.0)?;
        }
        body.out.push(Command::new(to, Op::Call(procedure), operands));
        Ok(())
    }

    /// A hook takes all the arguments or none.
    pub(super) fn call_hook(
        &mut self,
        body: &mut Body,
        hook: &Declared,
        operands: &[Operand],
    ) -> Found {
        let takes_none = flags_of(hook).has(Flags::STATIC)
            && hook.0.methods[hook.1].descriptor.starts_with("()");
        self.call_static(body, hook, None, if takes_none { &[] } else { operands })
    }

    pub(super) fn link_call(
        &mut self,
        body: &mut Body,
        command: &Command,
        how: Invoke,
        method: &Member,
    ) -> Found {
        let caller = body.context.class.clone();
        let is_trusted = caller.as_ref().is_none_or(|class| class.origin != Origin::User);
        match (&*method.class, &*method.name, &body.context.variant) {
            (MACHINE, name, _) if is_trusted => return self.primitive(body, command, name),
            (LINKED, ..) if is_trusted => return self.look_up(body, command, method),
            (OBJECT, "<init>", _) => return Ok(()),
            // These only bind native methods.
            (_, "registerNatives" | "initIDs" | "initNative", _)
                if is_trusted && command.to.is_none() =>
            {
                return Ok(());
            }
            (MEMORY, _, &Variant::Field(field))
                if handles::is_access(method, self.model[field].scalar) =>
            {
                return self.access_field(body, command, field);
            }
            ("jdk/internal/reflect/Reflection", "getCallerClass", variant) => {
                // A call that was dispatched does not know, and passes for one from the JDK.
                let name = if let Variant::Caller(name) = variant { name } else { OBJECT };
                let mirror = Operand::Constant(self.mirror(&of_class(name))?);
                body.out.push(Command::new(command.to, Op::Copy, &[mirror]));
                return Ok(());
            }
            _ if handles::is_polymorphic(method) => return self.call_handle(body, command, method),
            _ => {}
        }
        let operands = self.operands(&command.operands)?;
        if let Some(name) = self.hash_that_only_names(body, command, how, method) {
            let naming = self.model_procedure("java/lang/IdentityTexts", name)?;
            body.out.push(Command::new(command.to, Op::Call(naming), &operands));
            return Ok(());
        }
        if let Some(element) = method.class.strip_prefix('[').filter(|_| &*method.name == "clone") {
            let element =
                if scalar(element) == Scalar::Ref { "Ljava/lang/Object;" } else { element };
            let copy = Member::new(
                "basl/model/ArrayClones",
                "of",
                &format!("([{element})Ljava/lang/Object;"),
            );
            let copy = self.resolve_method(&copy)?;
            return self.call_static(body, &copy, command.to, &operands);
        }
        let resolved = self.resolve_method(method)?;
        if flags_of(&resolved).has(Flags::STATIC) != (how == Invoke::Static) {
            let kind = if how == Invoke::Static { "static" } else { "instance" };
            let name = signature(&method.class, &method.name, &method.descriptor);
            return Err(Failure::Gap(Gap::Missing, format!("the {kind} method `{name}`")));
        }
        if self.loader.patches.alias(&method.class).is_some()
            && original_name(&method.name).is_some()
        {
            let original = Op::Call(self.variant(&resolved, Variant::Original)?);
            body.out.push(Command::new(command.to, original, &operands));
            return Ok(());
        }
        let [hook, replacement] = [Role::Before, Role::Replace].map(|role| {
            // A replacement would dispatch the call again.
            let is_super_call =
                role == Role::Replace && how == Invoke::Special && &*method.name != "<init>";
            self.patch(role, &resolved, Some(caller.as_deref().filter(|_| !is_super_call)?))
        });
        if let Some(hook) = hook {
            self.call_hook(body, &hook, &operands)?;
        }
        if !is_trusted
            && replacement.is_none()
            && let Some(order) = order_of_call(&resolved.0.name, method)
        {
            return self.call_in_order(body, command, (how, method), order);
        }
        if how == Invoke::Static {
            return self.call_static(body, &replacement.unwrap_or(resolved), command.to, &operands);
        }
        let is_final = flags_of(&resolved).has(Flags::PRIVATE | Flags::FINAL)
            || resolved.0.flags.has(Flags::FINAL)
            || self.loader.patches.alias(&resolved.0.name).is_some();
        let op = if how == Invoke::Virtual && !is_final && replacement.is_none() {
            Op::Dispatch(self.selector(method, resolved)?)
        } else {
            if body.may_be_null(command.operands[0]) {
                body.effect(Builtin::NotNull, &operands[..1]);
            }
            let callee = replacement.unwrap_or(resolved);
            let variant = match self.variant_for_offset(body, command, &callee)? {
                Variant::General => self.variant_for_caller(body, &callee)?,
                field => field,
            };
            Op::Call(self.variant(&callee, variant)?)
        };
        body.out.push(Command::new(command.to, op, &operands));
        if !is_trusted && &*method.name == "<init>" {
            self.locate_throwable(body, &method.class, operands[0])?;
        }
        Ok(())
    }

    /// One of the program's class comes from where it is made, and not from its constructor.
    fn locate_throwable(&mut self, body: &mut Body, class: &str, made: Operand) -> Found {
        let ty = self.ty(class)?;
        if self.is_users(ty) && self.is_subtype(ty, "java/lang/Throwable") {
            body.effect(Op::Call(self.model_procedure("java/lang/Unread", "locate")?), &[made]);
        }
        Ok(())
    }

    /// Libraries name objects as `Object.toString` does, by a hash code that goes only to `toHexString`.
    fn hash_that_only_names(
        &self,
        body: &Body,
        command: &Command,
        how: Invoke,
        method: &Member,
    ) -> Option<&'static str> {
        let name = match (&*method.class, &*method.name, &*method.descriptor) {
            (_, "hashCode", "()I") if how == Invoke::Virtual => "shownHash",
            ("java/lang/System", "identityHashCode", _) => "shownIdentity",
            _ => return None,
        };
        let shows = |reader: &Command| {
            self.symbols.invoked(&reader.op).is_some_and(|(_, callee)| {
                (&*callee.class, &*callee.name) == ("java/lang/Integer", "toHexString")
            })
        };
        let is_library = body.context.class.as_ref().is_some_and(|class| class.is_library);
        (is_library && body.readers(command).next().is_some() && body.readers(command).all(shows))
            .then_some(name)
    }

    fn variant_for_caller(&mut self, body: &Body, callee: &Declared) -> Found<Variant> {
        let (class, at) = self.implementation(callee)?;
        let caller = body.context.class.as_ref().filter(|_| class.is_caller_sensitive(at));
        Ok(caller.map_or(Variant::General, |caller| {
            Variant::Caller(caller.name.strip_suffix("$Kept").unwrap_or(&caller.name).into())
        }))
    }

    /// An access through `Unsafe` whose offset is known becomes one of that field.
    fn variant_for_offset(
        &mut self,
        body: &Body,
        command: &Command,
        (class, at): &Declared,
    ) -> Found<Variant> {
        let is_unsafe = &*class.name == UNSAFE
            || self.loader.patches.alias(&class.name).is_some_and(|name| &**name == UNSAFE);
        if !is_unsafe
            || !split(&class.methods[*at].descriptor).0.starts_with(&["Ljava/lang/Object;", "J"])
        {
            return Ok(Variant::General);
        }
        let offset = match (&body.context.variant, command.operands[2]) {
            (field @ Variant::Field(_), Operand::Local(Local(2))) => return Ok(field.clone()),
            (_, Operand::Long(offset)) => Some(offset),
            (_, operand) => self.booted_operand(body, operand)?.map(|bits| bits as i64),
        };
        let field = offset
            .filter(|&offset| offset >= FIRST_FIELD_OFFSET)
            .map(|offset| self.field_at(offset))
            .transpose()?;
        match field.filter(|(class, at)| !class.fields[*at].flags.has(Flags::STATIC)) {
            Some(field) => self.field(&field).map(Variant::Field),
            None => Ok(Variant::General),
        }
    }
}
