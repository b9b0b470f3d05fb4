//! A domain's expressions in Java. A machine integer is an `int` if that holds it, and else a `long`.

use std::collections::BTreeSet;

use super::names;
use crate::codegen::guards::Text;
use crate::codegen::routine::{Language, Range};
use crate::logic::concrete::{Format, Machine, Op, Type, Value};
use crate::typing::{Builtin, Call, Callee, Sort};

const BIG: &str = "java.math.BigInteger";

/// The Java names of a file's domains and blocks, and the helpers that one class calls.
#[derive(Default)]
pub(super) struct Java {
    pub classes: Vec<String>,
    /// The name of the nested record, which must hide no class.
    pub outcome: String,
    /// For each domain, the methods that give its fields.
    pub getters: Vec<Vec<String>>,
    /// Each with its class.
    pub blocks: Vec<String>,
    pub helpers: BTreeSet<&'static str>,
}

fn is_int(machine: Machine) -> bool {
    machine.bits < 32 || machine.bits == 32 && machine.signed
}

fn method(receiver: &Text, name: &str, argument: &str) -> Text {
    Text::atom(format!("{}.{name}({argument})", receiver.operand()))
}

fn function(name: &str, arguments: &[&Text]) -> Text {
    Text::atom(format!(
        "{name}({})",
        Vec::from_iter(arguments.iter().map(|argument| &*argument.code)).join(", ")
    ))
}

/// The bits of a number, as a `long`.
fn bits(a: &Text, machine: Machine) -> Text {
    Text::compound(format!("{} & {:#x}L", a.operand(), u64::MAX >> (64 - machine.bits)))
}

/// An `int` or a `long`, reduced to a value of this type.
pub(super) fn wrapped(a: &Text, machine: Machine) -> Text {
    let spare = 64 - machine.bits;
    let reduced = match (machine.bits, machine.signed) {
        (64, _) => return Text::compound(format!("(long) {}", a.operand())),
        (32, true) => a.clone(),
        (_, true) => Text::compound(format!("(long) {} << {spare} >> {spare}", a.operand())),
        (_, false) => bits(a, machine),
    };
    if is_int(machine) { Text::compound(format!("(int) {}", reduced.operand())) } else { reduced }
}

impl Java {
    pub fn sort(&self, sort: &Sort) -> String {
        match sort {
            Sort::Scalar(Type::Machine(machine)) => {
                if is_int(*machine) { "int" } else { "long" }.to_owned()
            }
            Sort::Scalar(Type::Integral) => BIG.to_owned(),
            Sort::Scalar(ty) => ty.to_string(),
            &Sort::Element(domain) => self.classes[domain].clone(),
            &Sort::Outcome(domain) => format!("{}.{}", self.classes[domain], self.outcome),
            Sort::Tuple(all) => format!("java.util.List<{}>", self.component(all)),
        }
    }

    fn component(&self, all: &[Sort]) -> String {
        let is_uniform = all.iter().all(|sort| matches!(sort, Sort::Element(_)) && *sort == all[0]);
        if is_uniform { self.sort(&all[0]) } else { "java.lang.Object".to_owned() }
    }

    fn helper(&mut self, name: &'static str, arguments: &[&Text]) -> Text {
        self.helpers.insert(name);
        function(&format!("{name}$"), arguments)
    }

    fn big(&mut self, a: &Text, machine: Machine) -> Text {
        match machine {
            Machine { signed: false, bits: 64 } => self.helper("unsigned", &[a]),
            _ => function(&format!("{BIG}.valueOf"), &[a]),
        }
    }

    fn on_integers(&mut self, op: Op, machine: Machine, a: &Text, b: &Text) -> Text {
        let (ty, is_signed) = (Type::Machine(machine), Text::atom(machine.signed.to_string()));
        let distance = Text::atom(format!("java.lang.Math.floorMod({}, {})", b.code, machine.bits));
        let result = match op {
            Op::Lt | Op::Le | Op::Gt | Op::Ge
                if machine == (Machine { signed: false, bits: 64 }) =>
            {
                return function("java.lang.Long.compareUnsigned", &[a, b])
                    .infix(op.symbol(ty), &Text::atom("0".to_owned()));
            }
            _ if op.is_test() || op.is_bitwise() => return a.infix(op.symbol(ty), b),
            Op::Abs if !machine.signed => return a.clone(),
            Op::Abs => function("java.lang.Math.abs", &[a]),
            Op::Neg | Op::Not => Text::compound(format!("{}{}", op.symbol(ty), a.operand())),
            Op::Div => self.helper("divide", &[a, b, &is_signed]),
            Op::Rem => self.helper("remainder", &[a, b, &is_signed]),
            Op::FloorMod => self.helper("floorMod", &[a, b, &is_signed]),
            Op::Gcd => self.helper("gcd", &[a, b, &is_signed]),
            Op::Shl => a.infix("<<", &distance),
            Op::Shr if machine.signed => a.infix(">>", &distance),
            Op::Shr | Op::Ushr => bits(a, machine).infix(">>>", &distance),
            _ => a.infix(op.symbol(ty), b),
        };
        if machine.bits == 64 { result } else { wrapped(&result, machine) }
    }

    fn on_big_integers(&mut self, op: Op, a: &Text, b: &Text) -> Text {
        match op {
            _ if op.is_test() => method(a, "compareTo", &b.code)
                .infix(op.symbol(Type::Integral), &Text::atom("0".to_owned())),
            Op::Div => self.helper("bigDivide", &[a, b]),
            Op::Rem => self.helper("bigRemainder", &[a, b]),
            Op::FloorMod => self.helper("bigFloorMod", &[a, b]),
            Op::Neg => method(a, "negate", ""),
            Op::Abs => method(a, "abs", ""),
            Op::Sub => method(a, "subtract", &b.code),
            Op::Mul => method(a, "multiply", &b.code),
            _ => method(a, op.name(), &b.code),
        }
    }

    fn builtin(&mut self, builtin: Builtin, machine: Machine, arguments: &[Text]) -> Text {
        let (a, b, width) = (&arguments[0], &arguments[arguments.len() - 1], machine.bits);
        let pattern = bits(a, machine).code;
        let result = match builtin {
            Builtin::LeadingZeros => {
                format!("java.lang.Long.numberOfLeadingZeros({pattern}) - {}", 64 - width)
            }
            Builtin::TrailingZeros => format!(
                "java.lang.Math.min({width}, java.lang.Long.numberOfTrailingZeros({pattern}))"
            ),
            Builtin::PopCount => format!("java.lang.Long.bitCount({pattern})"),
            Builtin::RotateLeft | Builtin::RotateRight => {
                let back = Text::compound(format!("-{}", b.operand()));
                let (left, right) =
                    if builtin == Builtin::RotateLeft { (b, &back) } else { (&back, b) };
                return self
                    .on_integers(Op::Shl, machine, a, left)
                    .infix("|", &self.on_integers(Op::Ushr, machine, a, right));
            }
            Builtin::Overflows(op) => {
                let (a, b) = (self.big(a, machine), self.big(b, machine));
                let [width, is_signed] =
                    [width.to_string(), machine.signed.to_string()].map(Text::atom);
                let exact = self.on_big_integers(op, &a, &b);
                return self.helper("overflows", &[&exact, &width, &is_signed]);
            }
        };
        wrapped(&Text::compound(result), machine)
    }
}

impl Language for Java {
    fn integer_type(&self, range: Option<&Range>) -> Result<Type, &'static str> {
        let fits = range.is_some_and(|ends| ends.iter().all(|end| i64::try_from(end).is_ok()));
        Ok(if fits { Type::LONG } else { Type::Integral })
    }

    fn constant(&self, value: &Value, ty: Type) -> Text {
        let code = match (value, ty) {
            (Value::Integer(number), Type::Machine(machine)) if !is_int(machine) => {
                format!("{}L", Machine { signed: true, bits: 64 }.wrap(number))
            }
            (Value::Integer(number), Type::Integral) if i64::try_from(number).is_ok() => {
                format!("{BIG}.valueOf({number}L)")
            }
            (_, Type::Integral) => format!("new {BIG}(\"{value}\")"),
            (Value::Float(x), Type::Float(format)) => {
                let (class, suffix) =
                    if format == Format::Single { ("Float", 'f') } else { ("Double", 'd') };
                match x.get() {
                    number if number.is_finite() => format!("{x}{suffix}"),
                    number if number.is_nan() => format!("java.lang.{class}.NaN"),
                    number => format!(
                        "java.lang.{class}.{}_INFINITY",
                        if number < 0.0 { "NEGATIVE" } else { "POSITIVE" }
                    ),
                }
            }
            _ => value.to_string(),
        };
        if code.starts_with(['-', 'n']) { Text::compound(code) } else { Text::atom(code) }
    }

    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text) -> Text {
        match (op, ty) {
            (Op::Same, Type::Float(_)) => function("java.lang.Double.compare", &[a, b])
                .infix("==", &Text::atom("0".to_owned())),
            (Op::Same, _) => self.apply(Op::Eq, ty, a, b),
            (_, Type::Machine(machine)) => self.on_integers(op, machine, a, b),
            (_, Type::Integral) => self.on_big_integers(op, a, b),
            (Op::Neg, _) => Text::compound(format!("-{}", a.operand())),
            (Op::Abs, _) => function("java.lang.Math.abs", &[a]),
            _ => a.infix(op.symbol(ty), b),
        }
    }

    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Result<Text, &'static str> {
        let plain = |to: Type| {
            Text::compound(format!("({}) {}", self.sort(&Sort::Scalar(to)), a.operand()))
        };
        Ok(match (from, to) {
            (Type::Machine(machine), Type::Integral) => self.big(a, machine),
            (Type::Integral, Type::Machine(machine)) => {
                wrapped(&method(a, "longValue", ""), machine)
            }
            (Type::Machine(Machine { signed: false, bits: 64 }), Type::Float(_))
            | (Type::Float(_), Type::Machine(Machine { signed: false, bits: 32.. })) => {
                return Err("Java has no cast between floats and wide unsigned integers");
            }
            (Type::Float(_), Type::Machine(machine)) => wrapped(&plain(to.saturating()), machine),
            (_, Type::Machine(machine)) => wrapped(a, machine),
            _ => plain(to),
        })
    }

    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text {
        Text::compound(format!("{} ? {} : {}", test.operand(), then.operand(), otherwise.operand()))
    }

    fn call(&mut self, call: &Call, first: &Sort, arguments: &[Text]) -> Text {
        let all = Vec::from_iter(arguments);
        match (call.callee, first, &call.sort) {
            (Callee::Block(block), ..) => function(&self.blocks[block], &all),
            (Callee::Build, _, Sort::Element(_)) => {
                function(&format!("{}.build$", self.sort(&call.sort)), &all)
            }
            (Callee::Build, _, Sort::Tuple(sorts)) => {
                function(&format!("java.util.List.<{}>of", self.component(sorts)), &all)
            }
            (Callee::Build, ..) => function(&format!("new {}", self.sort(&call.sort)), &all),
            (Callee::Part(position), &Sort::Element(domain), _) => {
                method(all[0], &self.getters[domain][position], "")
            }
            (Callee::Part(position), Sort::Outcome(_), _) => {
                method(all[0], ["canBeTrue", "canBeFalse"][position], "")
            }
            (Callee::Part(position), Sort::Tuple(sorts), _)
                if self.component(sorts) == self.sort(&call.sort) =>
            {
                method(all[0], "get", &position.to_string())
            }
            (Callee::Part(position), ..) => Text::compound(format!(
                "({}) {}.get({position})",
                self.sort(&call.sort),
                all[0].operand()
            )),
            (Callee::Empty, ..) => Text::atom(format!("{}.BOTTOM", self.sort(first))),
            (Callee::IsEmpty, ..) => method(all[0], "isBottom", ""),
            (Callee::Equal, ..) => method(all[0], "equals", &all[1].code),
            (Callee::Builtin(builtin), ..) => {
                self.builtin(builtin, first.ty().machine().expect("it has been checked"), arguments)
            }
            (Callee::Input(_), ..) => unreachable!("an input has its name before it is used"),
        }
    }

    fn variable(&self, name: &str) -> String {
        names::member(name)
    }

    fn declare(&self, name: &str, _: bool) -> String {
        format!("var {name}")
    }

    fn condition(&self, test: &Text) -> String {
        format!("({})", test.code)
    }

    fn last_return(&self, value: &Text) -> String {
        format!("return {};", value.code)
    }

    fn count(&self, counter: &str, first: i64, last: i64) -> (Vec<String>, Option<String>) {
        (vec![format!("for (long {counter} = {first}; {counter} <= {last}; {counter}++) {{")], None)
    }
}
