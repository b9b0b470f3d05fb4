//! Accesses by `Unsafe` and by handles. Where the boot has told which field is meant, they name it.

use super::bodies::Body;
use super::orders::order_of_access;
use super::{Failure, Found, Linker};
use crate::program::bir::{Builtin, Command, FieldId, Gap, Op, Operand, Order, Scalar};
use crate::program::java::class::{Flags, Origin};
use crate::program::java::descriptor::{OBJECT, box_of, class_of, of_class, scalar, split};
use crate::program::java::lift::Emitter;
use crate::program::java::patches::Declared;
use crate::program::java::symbols::{Invoke, Literal, Member};

pub(super) const UNSAFE: &str = "jdk/internal/misc/Unsafe";
pub(super) const MEMORY: &str = "basl/model/Memory";
/// A field's offset is this and eight times the number of its key. Smaller ones are in arrays.
pub(super) const FIRST_FIELD_OFFSET: i64 = 1 << 30;
const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
const ANY: &str = "Ljava/lang/Object;";
const CONVERT: [&str; 3] =
    ["basl/model/Boxes", "convert", "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;"];

/// How the name of each of a `VarHandle`'s accesses begins, and how many values it takes.
const OPERATIONS: [(&str, usize); 10] = [
    ("getAndSet", 1),
    ("getAndAdd", 1),
    ("getAndBitwiseOr", 1),
    ("getAndBitwiseAnd", 1),
    ("getAndBitwiseXor", 1),
    ("compareAndSet", 2),
    ("weakCompareAndSet", 2),
    ("compareAndExchange", 2),
    ("get", 0),
    ("set", 1),
];
const ORDERS: [&str; 6] = ["", "Plain", "Opaque", "Acquire", "Release", "Volatile"];

/// An access of a `VarHandle`, by positions in the two tables above. The models know them too.
#[derive(Clone, Copy)]
struct AccessMode {
    operation: usize,
    order: usize,
}

impl AccessMode {
    fn named(name: &str) -> Option<Self> {
        OPERATIONS.iter().enumerate().find_map(|(operation, (prefix, _))| {
            let order = ORDERS.iter().position(|order| name.strip_prefix(prefix) == Some(order))?;
            Some(Self { operation, order })
        })
    }
}

/// Whether a method takes the types of each of its calls.
pub(super) fn is_polymorphic(method: &Member) -> bool {
    match &*method.class {
        VAR_HANDLE => AccessMode::named(&method.name).is_some(),
        METHOD_HANDLE => matches!(&*method.name, "invoke" | "invokeExact"),
        _ => false,
    }
}

/// Whether a method of `Memory` reads or writes a value of this type at an offset.
pub(super) fn is_access(method: &Member, ty: Scalar) -> bool {
    let (parameters, result) = split(&method.descriptor);
    (method.name.starts_with("get") || method.name.starts_with("put"))
        && scalar(parameters.get(2).unwrap_or(&result)) == ty
}

impl Linker<'_> {
    pub(super) fn field_at(&mut self, offset: i64) -> Found<Declared> {
        let key = self.loader.key(((offset - FIRST_FIELD_OFFSET) / 8) as i32);
        self.field_by_key(key.as_deref().unwrap_or_default())
    }

    /// The key is the name of a class, a dot, and the name of a field that it declares.
    pub(super) fn field_by_key(&mut self, key: &str) -> Found<Declared> {
        let lacking =
            || Failure::Gap(Gap::Unsupported, format!("the field `{}`", key.replace('/', ".")));
        let (class, name) = key.rsplit_once('.').ok_or_else(lacking)?;
        let class = self.class(class)?;
        let at = class.fields.iter().position(|field| &*field.name == name).ok_or_else(lacking)?;
        Ok((class, at))
    }

    /// A call of `Memory.get…` or `Memory.put…` in a copy of a method that is for one field.
    pub(super) fn access_field(
        &mut self,
        body: &mut Body,
        command: &Command,
        field: FieldId,
    ) -> Found {
        let operands = self.operands(&command.operands)?;
        body.out.push(match operands[..] {
            [object, _, value] => Command::new(None, Op::Put(field), &[object, value]),
            _ => Command::new(command.to, Op::Get(field), &operands[..1]),
        });
        Ok(())
    }

    pub(super) fn call_handle(
        &mut self,
        body: &mut Body,
        command: &Command,
        method: &Member,
    ) -> Found {
        let handle = self
            .booted_operand(body, command.operands[0])?
            .filter(|_| &*method.class == VAR_HANDLE);
        let offset = handle
            .and_then(|handle| self.booted_field(handle as u32, "fieldOffset"))
            .map(|bits| bits as i64);
        let is_users =
            body.context.class.as_ref().is_some_and(|class| class.origin == Origin::User);
        let key = (method.clone(), offset.filter(|&offset| offset != 0), is_users);
        let id = match self.adapters.get(&key) {
            Some(&known) => known,
            None => self.adapter(method, key.1, is_users)?,
        };
        self.adapters.insert(key, id);
        body.out.push(Command::new(command.to, Op::Call(id), &self.operands(&command.operands)?));
        Ok(())
    }

    fn adapter(
        &mut self,
        method: &Member,
        offset: Option<i64>,
        is_users: bool,
    ) -> Found<crate::program::bir::ProcId> {
        let field = offset.map(|offset| self.field_at(offset)).transpose()?;
        let mode = AccessMode::named(&method.name).filter(|_| &*method.class == VAR_HANDLE);
        let (types, result) = split(&method.descriptor);
        let mut out = Emitter::new(&mut self.symbols, &method.descriptor, false);
        let direct = mode.zip(field.zip(offset)).and_then(|(mode, (field, offset))| {
            out.access(mode, &field, offset, &method.descriptor)
        });
        let (value, ty) = direct.unwrap_or_else(|| {
            let parameters = out.parameters();
            let arguments = out.boxed_arguments(&types);
            let (name, descriptor, operands) = match mode {
                Some(AccessMode { operation, order }) => {
                    let [operation, order] = [operation, order].map(|n| Operand::Int(n as i32));
                    (
                        "access",
                        "(II[Ljava/lang/Object;)",
                        vec![parameters[0], operation, order, arguments],
                    )
                }
                None => {
                    let (is_exact, site) = (
                        Operand::Int((&*method.name == "invokeExact").into()),
                        out.symbols.text(&method.descriptor),
                    );
                    (
                        "call",
                        "(ZLjava/lang/String;[Ljava/lang/Object;)",
                        vec![parameters[0], is_exact, site, arguments],
                    )
                }
            };
            let mut value = out.ask(
                Invoke::Virtual,
                [&method.class, name, &format!("{descriptor}{ANY}")],
                &operands,
            );
            // Unboxing alone would also narrow.
            if mode.is_some() && box_of(result).is_some() {
                let wanted = out.symbols.literal(Literal::Class(result.into()));
                value = out.ask(Invoke::Static, CONVERT, &[value, wanted]);
            }
            (Some(value), ANY.to_owned())
        });
        let value = value.filter(|_| result != "V").map(|value| out.adapt(value, &ty, result));
        let order = mode.and_then(|_| match &*method.name {
            "getVolatile" => Some(Order::Loading),
            "getAcquire" | "getOpaque" if !is_users => Some(Order::Loading),
            _ if !is_users => None,
            "get" | "set" => Some(Order::Plain),
            name => Some(order_of_access(name).unwrap_or(Order::Sequential)),
        });
        order.into_iter().for_each(|order| out.note_glimpse(method, order));
        out.effect(Op::Return, value.as_slice());
        let code = out.code;
        let id = self.declare(&format!("{}.{}", method.class.replace('/', "."), method.name));
        self.model[id].order = order;
        self.define(id, code).map(|()| id)
    }
}

impl Emitter<'_> {
    /// An array of the parameters that follow the receiver, which have these types.
    pub(super) fn boxed_arguments(&mut self, types: &[&str]) -> Operand {
        let arguments = self.allocate("[Ljava/lang/Object;", &[Operand::Int(types.len() as i32)]);
        for ((&parameter, ty), at) in self.parameters()[1..].iter().zip(types).zip(0..) {
            let boxed = self.adapt(parameter, ty, ANY);
            self.effect(Builtin::Store, &[arguments, Operand::Int(at), boxed]);
        }
        arguments
    }

    /// The access of a field through `Unsafe`, with its result and that's type. None, if the call's
    /// types are not just the field's.
    fn access(
        &mut self,
        mode: AccessMode,
        (class, at): &Declared,
        offset: i64,
        site: &str,
    ) -> Option<(Option<Operand>, String)> {
        let (field, (types, result)) = (&class.fields[*at], split(site));
        let ((operation, values), kind) = (OPERATIONS[mode.operation], scalar(&field.descriptor));
        let ty = if kind == Scalar::Ref { ANY } else { &field.descriptor };
        let returns = match operation {
            "set" => "V",
            "compareAndSet" | "weakCompareAndSet" => "Z",
            _ => ty,
        };
        let fits = types.len() == 1 + values
            && scalar(types[0]) == Scalar::Ref
            && types[1..].iter().all(|given| scalar(given) == kind)
            && (result == "V" || returns != "V" && scalar(result) == scalar(returns))
            && matches!(kind, Scalar::Ref | Scalar::Int | Scalar::Long | Scalar::Boolean)
            && !field.flags.has(Flags::STATIC | Flags::FINAL);
        fits.then_some(())?;
        let parameters = self.parameters();
        self.effect(Builtin::NotNull, &parameters[1..2]);
        let mut operands =
            vec![self.ask(Invoke::Static, [UNSAFE, "getUnsafe", &format!("()L{UNSAFE};")], &[])];
        operands.extend([
            self.adapt(parameters[1], types[0], &of_class(&class.name)),
            Operand::Long(offset),
        ]);
        for (&value, given) in parameters[2..].iter().zip(&types[1..]) {
            operands.push(if class_of(&field.descriptor) == OBJECT {
                value
            } else {
                self.adapt(value, given, &field.descriptor)
            });
        }
        let word = if kind == Scalar::Ref { "reference" } else { kind.word() };
        let verb = if operation == "set" { "put" } else { operation };
        let name =
            format!("{verb}{}{}{}", word[..1].to_uppercase(), &word[1..], ORDERS[mode.order]);
        let method = Member::new(UNSAFE, &name, &format!("({ANY}J{}){returns}", ty.repeat(values)));
        Some((self.invoke(Invoke::Virtual, method, &operands), returns.to_owned()))
    }
}
