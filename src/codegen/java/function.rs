//! The abstraction function. A machine integer is computed as an `int` or a `long`, and wrapped.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use super::names;
use crate::abstraction::Abstraction;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::codegen::guards::{self, Dialect, Text, Variable};
use crate::codegen::template::{Holes, section};
use crate::logic::concrete::{Format, Machine, Op, Type, Value, text};

const TEMPLATE: &str = include_str!("templates/function.java.in");
const BIG: &str = "java.math.BigInteger";
/// A method has at most 64 KiB of code, and a class 65,535 constants.
const MAX_ARMS: usize = 1500;
const MAX_PARTS: usize = 10_000;
const U64: Machine = Machine { signed: false, bits: 64 };

pub(super) fn generate(
    abstraction: &Abstraction,
    class: &str,
    tokens: &[String],
) -> Result<String, Diagnostic> {
    let (domain, mut scope) = (&abstraction.domain, names::variables());
    let variables = guards::variables(domain, |name| scope.claim_member(&names::member(name)));
    let mut java = Java { variables, helpers: BTreeSet::new(), functions: String::new(), parts: 0 };
    let (arms, last) = guards::print(abstraction, &mut java)?;
    if arms.len() > MAX_ARMS || java.parts > MAX_PARTS {
        let error =
            Diagnostic::new(Code::CannotGenerate, "the guards are too long for a Java class");
        let help = "join guards that have the same token, or state them as ranges";
        return Err(error.at(abstraction.places.name, "in this abstraction").help(help));
    }
    let arms = arms
        .iter()
        .map(|(guard, token)| format!("        if ({guard}) return {};\n", tokens[*token]));
    let kind = if domain.ty() == Type::Real { java.helper("real") } else { "plain" };
    let holes = Holes::default()
        .with("Big", BIG)
        .with("Class", class)
        .with("parameters", java.parameters());
    let holes =
        holes.with("body", format!("{}        return {};", arms.collect::<String>(), tokens[last]));
    let helpers =
        java.helpers.iter().map(|name| holes.fill(section(TEMPLATE, &format!("helper {name}"))));
    Ok(holes.fill(section(TEMPLATE, kind)) + &java.functions + &helpers.collect::<String>())
}

/// The type in which a value is computed.
fn java_type(ty: Type) -> String {
    match ty {
        Type::Boolean => "boolean",
        Type::Machine(Machine { bits: ..32, .. }) | Type::INT => "int",
        Type::Machine(_) => "long",
        Type::Float(Format::Single) => "float",
        Type::Float(Format::Double) => "double",
        Type::Integral => BIG,
        Type::Real => return format!("{BIG}[]"),
        Type::Text => "java.lang.String",
        Type::Object => unreachable!("formulas see only fields"),
    }
    .to_owned()
}

/// Java's own type with just these values, where that is narrower than `int`.
fn narrow_type(ty: Type) -> Option<&'static str> {
    match ty.machine()? {
        Machine { signed: true, bits: 8 } => Some("byte"),
        Machine { signed: true, bits: 16 } => Some("short"),
        Machine { signed: false, bits: 16 } => Some("char"),
        _ => None,
    }
}

fn wrapped(value: Text, machine: Machine) -> Text {
    match (narrow_type(Type::Machine(machine)), machine) {
        (Some(narrow), _) => Text::compound(format!("({narrow}) {}", value.operand())),
        (_, Machine { signed: false, bits: 8 }) => {
            Text::compound(format!("{} & 0xFF", value.operand()))
        }
        (_, Machine { signed: false, bits: 32 }) => {
            Text::compound(format!("{} & 0xFFFFFFFFL", value.operand()))
        }
        _ => value,
    }
}

fn call(function: &str, arguments: &[&Text]) -> Text {
    Text::call(function, arguments.iter().map(|argument| &*argument.code))
}

fn method(object: &Text, name: &str, arguments: &[&Text]) -> Text {
    call(&format!("{}.{name}", object.operand()), arguments)
}

fn compared(order: &Text, op: Op) -> Text {
    Text::compound(format!("{} {} 0", order.operand(), op.symbol(Type::INT)))
}

struct Java {
    variables: Vec<Variable>,
    helpers: BTreeSet<&'static str>,
    functions: String,
    parts: usize,
}

impl Java {
    fn parameters(&self) -> String {
        let declare = |Variable { name, ty }: &Variable| {
            format!("{} {name}", narrow_type(*ty).map_or_else(|| java_type(*ty), str::to_owned))
        };
        self.variables.iter().map(declare).collect::<Vec<_>>().join(", ")
    }

    fn helper(&mut self, name: &'static str) -> &'static str {
        self.helpers.insert(name);
        name
    }

    fn on_machine(op: Op, machine: Machine, a: &Text, b: &Text) -> Text {
        let (ty, mask) =
            (Type::Machine(machine), |bits: u8| Text::atom(((1u32 << bits) - 1).to_string()));
        let distance = b.infix("&", &Text::atom((machine.bits - 1).to_string()));
        let exact = match op {
            _ if op.is_test() && machine == U64 => {
                return compared(&call("java.lang.Long.compareUnsigned", &[a, b]), op);
            }
            _ if op.is_test() => return a.infix(op.symbol(ty), b),
            Op::Div if machine == U64 => call("java.lang.Long.divideUnsigned", &[a, b]),
            Op::Rem | Op::FloorMod if machine == U64 => {
                call("java.lang.Long.remainderUnsigned", &[a, b])
            }
            Op::FloorMod => call("java.lang.Math.floorMod", &[a, b]),
            Op::Abs if machine.signed => call("java.lang.Math.abs", &[a]),
            Op::Abs => a.clone(),
            Op::Neg | Op::Not => Text::compound(format!("{} {}", op.symbol(ty), a.operand())),
            Op::Ushr if machine.bits < 32 => {
                a.infix("&", &mask(machine.bits)).infix(">>", &distance)
            }
            Op::Shr if !machine.signed => a.infix(">>>", &distance),
            _ if op.is_shift() => a.infix(op.symbol(ty), &distance),
            _ => a.infix(op.symbol(ty), b),
        };
        wrapped(exact, machine)
    }
}

impl Dialect for Java {
    fn variable(&self, index: usize) -> Text {
        let Variable { name, ty } = &self.variables[index];
        let unsigned = ty.machine().filter(|_| narrow_type(*ty).is_none());
        unsigned.into_iter().fold(Text::atom(name.clone()), wrapped)
    }

    fn constant(&self, value: &Value, ty: Type) -> Result<Text, &'static str> {
        let big = |n: &dyn ToString| format!("new {BIG}(\"{}\")", n.to_string());
        Ok(Text::atom(match (value, ty.machine()) {
            (Value::Integer(n), Some(_)) if java_type(ty) == "int" => n.to_string(),
            (Value::Integer(n), Some(_)) => format!("{}L", Machine { signed: true, ..U64 }.wrap(n)),
            (Value::Integer(n), _) if ty == Type::Text => {
                names::string(text::units(n).expect("it was written").into_iter())
            }
            (Value::Integer(n), _) => big(n),
            (Value::Real(r), _) => {
                format!("real$({}, {})", big(r.numerator()), big(r.denominator()))
            }
            (Value::Float(x), _) => {
                let suffix = if x.format() == Format::Single { 'f' } else { 'd' };
                match x.get() {
                    finite if finite.is_finite() => format!("{x}{suffix}"),
                    nan if nan.is_nan() => format!("(0{suffix} / 0)"),
                    infinite => format!("({}{suffix} / 0)", infinite.signum()),
                }
            }
            _ => unreachable!("{value} is no number"),
        }))
    }

    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text, _: Option<&Value>) -> Text {
        let operands = &[a, b][..op.arity()];
        match (ty, op) {
            (Type::Machine(machine), _) => Self::on_machine(op, machine, a, b),
            (Type::Text, Op::Length) => {
                call(&format!("{BIG}.valueOf"), &[&method(a, "length", &[])])
            }
            (Type::Text, Op::Eq) => method(a, "equals", &[b]),
            (Type::Text, _) => Text::compound(format!("!{}", method(a, "equals", &[b]).code)),
            (Type::Integral, _) if op.is_test() => compared(&method(a, "compareTo", &[b]), op),
            (Type::Integral, Op::FloorMod) => {
                call(&format!("{}$", self.helper("floorMod")), operands)
            }
            (Type::Integral, _) => method(a, big_method(op), &operands[1..]),
            (Type::Real, _) if op.is_test() => compared(&call("compare$", operands), op),
            (Type::Real, _) => call(&format!("{}$", op.name()), operands),
            (_, Op::Neg) => Text::compound(format!("- {}", a.operand())),
            (_, Op::Abs) => call("java.lang.Math.abs", operands),
            _ => a.infix(op.symbol(ty), b),
        }
    }

    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Text {
        let to_big = || match from.machine() {
            Some(U64) => {
                call(&format!("new {BIG}"), &[&call("java.lang.Long.toUnsignedString", &[a])])
            }
            _ => call(&format!("{BIG}.valueOf"), &[a]),
        };
        let value_of = |big: &Text| method(big, &format!("{}Value", java_type(to)), &[]);
        let converted = match (from, to) {
            (_, Type::Integral) => to_big(),
            (Type::Integral, _) => value_of(a),
            (Type::Machine(U64), Type::Float(_)) => value_of(&to_big()),
            (Type::Float(_), Type::Machine(Machine { signed: false, bits: bits @ 32.. })) => {
                call(&format!("{}$", self.helper("unsigned")), &[a, &Text::atom(bits.to_string())])
            }
            _ if java_type(from) == java_type(to) => a.clone(),
            _ => Text::compound(format!("({}) {}", java_type(to), a.operand())),
        };
        to.machine().into_iter().fold(converted, wrapped)
    }

    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text {
        Text::compound(format!("{} ? {} : {}", test.operand(), then.operand(), otherwise.operand()))
    }

    fn bind(&mut self, body: &Text, result: Type) -> Text {
        self.parts += 1;
        let (name, parameters) = (format!("part${}", self.parts), self.parameters());
        let (result, body) = (java_type(result), &body.code);
        let function = format!("private static {result} {name}({parameters}) {{ return {body}; }}");
        let _ = writeln!(self.functions, "\n    {function}");
        Text::call(&name, self.variables.iter().map(|variable| &*variable.name))
    }
}

fn big_method(op: Op) -> &'static str {
    match op {
        Op::Sub => "subtract",
        Op::Mul => "multiply",
        Op::Div => "divide",
        Op::Rem => "remainder",
        Op::Neg => "negate",
        _ => op.name(),
    }
}
