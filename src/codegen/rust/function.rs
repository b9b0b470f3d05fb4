//! The abstraction function, as a `const fn`.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use dashu_int::IBig;

use super::data::grouped;
use super::names;
use crate::abstraction::Abstraction;
use crate::base::diagnostic::Diagnostic;
use crate::codegen::guards::{self, Dialect, Text, Variable};
use crate::codegen::template::{Holes, section, sections};
use crate::logic::concrete::{Machine, Op, Type, Value, text};

const TEMPLATE: &str = include_str!("templates/function.rs.in");

/// `tokens` has the path of each variant.
pub(super) fn generate(abstraction: &Abstraction, tokens: &[String]) -> Result<String, Diagnostic> {
    let (domain, ty) = (&abstraction.domain, abstraction.domain.ty());
    let helper_names = sections(TEMPLATE).filter_map(|heading| heading.strip_prefix("fn "));
    let mut scope = names::values(helper_names);
    let variables = guards::variables(domain, |name| scope.claim_member(&names::snake(name)));
    let mut rust = Rust { variables, helpers: BTreeSet::new(), body: String::new(), parts: 0 };
    let (arms, last) = guards::print(abstraction, &mut rust)?;
    for (guard, token) in arms {
        let _ = writeln!(rust.body, "        if {guard} {{ return {}; }}", tokens[token]);
    }
    let kind = match ty {
        Type::Object => "object",
        Type::Real => "real",
        _ if domain.classifier.nodes.iter().any(|(_, ty)| ty == Type::Integral) => "integral",
        _ => "exact",
    };
    if ty == Type::Real {
        rust.helpers.extend([("fits", None), ("real", None)]);
    }
    let helper = |(name, ty): &(&str, Option<String>)| {
        let holes = Holes::default().with("type", ty.as_deref().unwrap_or_default());
        holes.fill(section(TEMPLATE, &format!("fn {name}")))
    };
    Ok(Holes::default()
        .with("parameters", rust.parameters())
        .with("helpers", rust.helpers.iter().map(helper).collect::<String>())
        .with("body", format!("{}        {}", rust.body, tokens[last]))
        .with("lints", section(TEMPLATE, "lints").trim_end())
        .fill(section(TEMPLATE, kind)))
}

fn rust_type(ty: Type) -> String {
    match ty {
        Type::Boolean => "bool".to_owned(),
        Type::Machine(machine) => {
            format!("{}{}", if machine.signed { 'i' } else { 'u' }, machine.bits)
        }
        Type::Float(format) => format!("f{}", format.bits()),
        Type::Integral => "i128".to_owned(),
        Type::Real => "(i128, i128)".to_owned(),
        Type::Text => "&str".to_owned(),
        Type::Object => unreachable!("formulas see only fields"),
    }
}

struct Rust {
    variables: Vec<Variable>,
    /// The local functions that the body calls, some of them once for each type.
    helpers: BTreeSet<(&'static str, Option<String>)>,
    body: String,
    parts: usize,
}

impl Rust {
    fn parameters(&self) -> String {
        let declare = |Variable { name, ty }: &Variable| format!("{name}: {}", rust_type(*ty));
        self.variables.iter().map(declare).collect::<Vec<_>>().join(", ")
    }

    fn helper(&mut self, name: &'static str) -> &'static str {
        self.helpers.insert((name, None));
        name
    }

    fn typed_helper(&mut self, name: &'static str, ty: Type) -> String {
        self.helpers.insert((name, Some(rust_type(ty))));
        format!("{name}_{}", rust_type(ty))
    }
}

impl Dialect for Rust {
    fn variable(&self, index: usize) -> Text {
        Text::atom(self.variables[index].name.clone())
    }

    /// Every number has its type's suffix, so that nothing rests on inference.
    fn constant(&self, value: &Value, ty: Type) -> Result<Text, &'static str> {
        let suffix = rust_type(if ty == Type::Real { Type::Integral } else { ty });
        let number = |n: &IBig| -> Result<String, &'static str> {
            let n = i128::try_from(n)
                .map_err(|_| "a number does not fit an `i128`, in which Rust computes")?;
            let (sign, digits) = (if n < 0 { "-" } else { "" }, n.unsigned_abs().to_string());
            Ok(format!("{sign}{}_{suffix}", grouped(&digits, 3)))
        };
        Ok(Text::atom(match value {
            Value::Integer(n) if ty == Type::Text => {
                let string = text::units(n).and_then(|units| String::from_utf16(&units).ok());
                let string = string.ok_or("a Rust string cannot hold half a surrogate pair")?;
                format!("\"{}\"", string.escape_default())
            }
            Value::Integer(n) => number(n)?,
            Value::Real(r) => {
                let denominator = r.denominator().clone().into();
                format!("({}, {})", number(r.numerator())?, number(&denominator)?)
            }
            Value::Float(x) if x.get().is_finite() => format!("{x}_{suffix}"),
            Value::Float(x) if x.get().is_nan() => format!("{suffix}::NAN"),
            Value::Float(x) => {
                format!("{suffix}::{}INFINITY", if x.get() < 0.0 { "NEG_" } else { "" })
            }
            Value::Boolean(_) | Value::Record(_) => unreachable!("{value} is no number"),
        }))
    }

    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text, right: Option<&Value>) -> Text {
        let (name, arguments) = (rust_type(ty), [&*a.code, &*b.code][..op.arity()].join(", "));
        let call = |function: &str| Text::atom(format!("{function}({arguments})"));
        let is_positive = right.and_then(Value::as_integer).is_some_and(|d| *d > IBig::ZERO);
        let is_plain =
            op.is_test() || op.is_bitwise() || is_positive && matches!(op, Op::Div | Op::Rem);
        let distance = format!("{} as u32", b.operand());
        match (ty, op) {
            (Type::Text, Op::Length) => call(self.helper("text_length")),
            (Type::Text, _) => {
                let sign = if op == Op::Ne { "!" } else { "" };
                call(&format!("{sign}{}", self.helper("same_text")))
            }
            (Type::Real, _) if op.is_test() => {
                call(self.helper("compare")).infix(op.symbol(ty), &Text::atom("0".to_owned()))
            }
            (Type::Real, _) => call(self.helper(real_helper(op))),
            (Type::Float(_), Op::Neg) => Text::compound(format!("-{}", a.operand())),
            (Type::Float(_), Op::Abs) => call(&format!("{name}::abs")),
            _ if is_plain || ty.float().is_some() => a.infix(op.symbol(ty), b),
            (_, Op::Not) => Text::atom(format!("!{}", a.operand())),
            (_, Op::Rem) => call(&self.typed_helper("remainder", ty)),
            (_, Op::FloorMod) => call(&self.typed_helper("floor_mod", ty)),
            (Type::Machine(_), Op::Div) => call(&self.typed_helper("divide", ty)),
            (Type::Machine(Machine { signed: false, .. }), Op::Abs) => a.clone(),
            (Type::Machine(machine), Op::Ushr) => {
                let unsigned = rust_type(Type::Machine(machine.unsigned()));
                let a = a.operand();
                Text::compound(format!("({a} as {unsigned}).wrapping_shr({distance}) as {name}"))
            }
            (_, Op::Shl | Op::Shr) => {
                Text::atom(format!("{name}::wrapping_{}({}, {distance})", op.name(), a.code))
            }
            (Type::Machine(_), _) => call(&format!("{name}::wrapping_{}", op.name())),
            _ => {
                let checked = call(&format!("i128::checked_{}", op.name()));
                Text::call(self.helper("fits"), [&*checked.code])
            }
        }
    }

    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Text {
        let is_in_two_steps = from.float().is_some() && to.saturating() != to;
        let first = if is_in_two_steps { " as i32" } else { "" };
        Text::compound(format!("{}{first} as {}", a.operand(), rust_type(to)))
    }

    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text {
        let [test, then, otherwise] = [test, then, otherwise].map(Text::operand);
        Text::compound(format!("if {test} {{ {then} }} else {{ {otherwise} }}"))
    }

    fn bind(&mut self, body: &Text, result: Type) -> Text {
        self.parts += 1;
        let parameters = self.parameters().replace('&', "&'a ");
        let result = rust_type(result).replace('&', "&'a ");
        let lifetime = if parameters.contains('&') || result.contains('&') { "<'a>" } else { "" };
        let name = format!("_part{}", self.parts);
        let signature = format!("const fn {name}{lifetime}({parameters}) -> {result}");
        let _ = writeln!(self.body, "        {signature} {{ {} }}", body.code);
        Text::call(&name, self.variables.iter().map(|variable| &*variable.name))
    }
}

fn real_helper(op: Op) -> &'static str {
    match op {
        Op::Add => "sum",
        Op::Sub => "difference",
        Op::Mul => "product",
        Op::Div => "quotient",
        Op::Neg => "negation",
        Op::Abs => "magnitude",
        _ => unreachable!("{op:?} does not apply to reals"),
    }
}
