//! Accesses through `Unsafe`, a `VarHandle` or a `MethodHandle`. Where the boot has told which field
//! is meant, they name it, so that the analyses can see them.

use super::orders::{note_weak_access, order_of_access};
use crate::program::bir::{Builtin, Op, Operand, Order, Procedure, Scalar};
use crate::program::java::descriptor::{ANY, box_of, of_class, scalar, split};
use crate::program::java::link::{Found, Hierarchy};
use crate::program::java::{Emitter, FieldRef, Flags, Invoke, Literal, Member};

pub(super) const UNSAFE: &str = "jdk/internal/misc/Unsafe";
pub(super) const MEMORY: &str = "basl/model/Memory";
/// A field's offset is this and eight times the number of its key. Smaller ones are in arrays.
pub(super) const FIRST_FIELD_OFFSET: i64 = 1 << 30;
pub(super) const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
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

/// A call of a signature-polymorphic method.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct HandleCall {
    pub method: Member,
    /// Of the field for which the handle stands, if that is known.
    pub offset: Option<i64>,
    pub is_users: bool,
}

impl AccessMode {
    fn of(method: &Member) -> Option<Self> {
        let name = (&*method.class == VAR_HANDLE).then_some(&*method.name)?;
        OPERATIONS.iter().enumerate().find_map(|(operation, (prefix, _))| {
            let order = ORDERS.iter().position(|order| name.strip_prefix(prefix) == Some(order))?;
            Some(Self { operation, order })
        })
    }
}

/// Whether a method takes the types of each of its calls.
pub(super) fn is_polymorphic(method: &Member) -> bool {
    AccessMode::of(method).is_some()
        || method.is(METHOD_HANDLE, "invoke")
        || method.is(METHOD_HANDLE, "invokeExact")
}

/// Whether a method of `Unsafe` begins with an object and an offset.
pub(super) fn takes_offset(descriptor: &str) -> bool {
    descriptor.starts_with("(Ljava/lang/Object;J")
}

/// Whether a method of `Memory` reads or writes a value of this type at an offset.
pub(super) fn is_access(method: &Member, ty: Scalar) -> bool {
    let (parameters, result) = split(&method.descriptor);
    (method.name.starts_with("get") || method.name.starts_with("put"))
        && scalar(parameters.get(2).unwrap_or(&result)) == ty
}

pub(super) fn field_at(hierarchy: &mut Hierarchy, offset: i64) -> Found<FieldRef> {
    let key = hierarchy.loader.key(((offset - FIRST_FIELD_OFFSET) / 8) as i32);
    hierarchy.field_by_key(key.as_deref().unwrap_or_default())
}

impl HandleCall {
    /// The IR that makes the call, with its memory order.
    pub fn wrapper(&self, hierarchy: &mut Hierarchy) -> Found<Procedure> {
        let field = self.offset.map(|offset| field_at(hierarchy, offset)).transpose()?;
        let mode = AccessMode::of(&self.method);
        let mut out = hierarchy.loader.emitter(&self.method.descriptor, false);
        let result = match (mode, &field) {
            (Some(mode), Some(field)) if self.fits(mode, field) => {
                self.on_field(&mut out, mode, field)
            }
            _ => self.call_with_boxes(&mut out, mode),
        };
        let order = mode.and_then(|_| match &*self.method.name {
            "getVolatile" => Some(Order::Loading),
            "getAcquire" | "getOpaque" if !self.is_users => Some(Order::Loading),
            _ if !self.is_users => None,
            "get" | "set" => Some(Order::Plain),
            name => Some(order_of_access(name).unwrap_or(Order::Sequential)),
        });
        if let Some(order) = order {
            note_weak_access(&mut out, &self.method, order);
        }
        out.effect(Op::Return, result.as_slice());
        Ok(Procedure { code: out.finish(), order, ..Procedure::default() })
    }

    /// The general case, in which the handle's model gets an array of the arguments.
    fn call_with_boxes(&self, out: &mut Emitter, mode: Option<AccessMode>) -> Option<Operand> {
        let Member { class, name, descriptor } = &self.method;
        let ((types, result), handle) = (split(descriptor), out.parameters()[0]);
        let arguments = out.boxed_arguments(&types);
        let (name, head, [first, second]) = match mode {
            Some(mode) => {
                ("access", "II", [mode.operation, mode.order].map(|at| Operand::Int(at as i32)))
            }
            None => {
                let is_exact = Operand::Int((&**name == "invokeExact").into());
                ("call", "ZLjava/lang/String;", [is_exact, out.symbols.text(descriptor)])
            }
        };
        let model = [&**class, name, &format!("({head}[{ANY}){ANY}")];
        let mut value = out.ask(Invoke::Virtual, model, &[handle, first, second, arguments]);
        // Unboxing alone would also narrow.
        if mode.is_some() && box_of(result).is_some() {
            let wanted = out.symbols.literal(Literal::Class(result.into()));
            value = out.ask_static(CONVERT, &[value, wanted]);
        }
        (result != "V").then(|| out.adapt(value, ANY, result))
    }

    /// Whether the call's types are just the field's.
    fn fits(&self, mode: AccessMode, field: &FieldRef) -> bool {
        let ((types, result), kind) = (split(&self.method.descriptor), scalar(&field.descriptor));
        let (operation, values) = OPERATIONS[mode.operation];
        let returns = result_of(operation, &field.descriptor);
        types.len() == 1 + values
            && scalar(types[0]) == Scalar::Ref
            && types[1..].iter().all(|given| scalar(given) == kind)
            && (result == "V" || returns != "V" && scalar(result) == scalar(returns))
            && matches!(kind, Scalar::Ref | Scalar::Int | Scalar::Long | Scalar::Boolean)
            && !field.flags.has(Flags::STATIC | Flags::FINAL)
    }

    /// Calls the method of `Unsafe` that does the same, with the offset as a literal.
    fn on_field(&self, out: &mut Emitter, mode: AccessMode, field: &FieldRef) -> Option<Operand> {
        let ((types, result), kind) = (split(&self.method.descriptor), scalar(&field.descriptor));
        let ((operation, values), parameters) = (OPERATIONS[mode.operation], out.parameters());
        out.effect(Builtin::NotNull, &parameters[1..2]);
        let mut operands =
            vec![out.ask_static([UNSAFE, "getUnsafe", &format!("()L{UNSAFE};")], &[])];
        operands.push(out.adapt(parameters[1], types[0], &of_class(&field.class.name)));
        operands.extend(self.offset.map(Operand::Long));
        for (&value, given) in parameters[2..].iter().zip(&types[1..]) {
            operands.push(out.adapt(value, given, &field.descriptor));
        }
        let (word, ty) = match kind {
            Scalar::Ref => ("reference", ANY),
            _ => (kind.word(), &*field.descriptor),
        };
        let (verb, returns) =
            (if operation == "set" { "put" } else { operation }, result_of(operation, ty));
        let name =
            format!("{verb}{}{}{}", word[..1].to_uppercase(), &word[1..], ORDERS[mode.order]);
        let method = Member::new(UNSAFE, &name, &format!("({ANY}J{}){returns}", ty.repeat(values)));
        let value = out.invoke(Invoke::Virtual, method, &operands).filter(|_| result != "V");
        value.map(|value| out.adapt(value, returns, result))
    }
}

/// What an operation gives, on a variable of this type.
fn result_of<'t>(operation: &str, ty: &'t str) -> &'t str {
    match operation {
        "set" => "V",
        "compareAndSet" | "weakCompareAndSet" => "Z",
        _ => ty,
    }
}
