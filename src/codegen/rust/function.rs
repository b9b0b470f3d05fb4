//! The abstraction function, as a `const fn`.
//!
//! Long parts of a guard become local functions, so that rustc meets no deep expression, and a
//! part that the guard skips is still not computed.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write as _;

use dashu_int::IBig;

use super::data::grouped;
use super::template::{Holes, section};
use crate::abstraction::Abstraction;
use crate::concrete::{Machine, Node, NodeId, Nodes, Op, Type, Value};
use crate::diagnostic::{Code, Diagnostic};

const TEMPLATE: &str = include_str!("templates/function.rs.in");
const LONGEST_INLINE: usize = 80;
const LONGEST_CHAIN: usize = 16;

/// `tokens` has the path of each variant.
pub(super) fn generate(abstraction: &Abstraction, tokens: &[String]) -> Result<String, Diagnostic> {
    let classifier = &abstraction.domain.classifier;
    let (nodes, ty) = (&classifier.nodes, classifier.ty);
    let (texts, helpers, body) = Default::default();
    let mut printer = Printer { nodes, ty, texts, helpers, body, bindings: 0 };
    // Every value has a token, so the last arm needs no test.
    let is_catch_all = |guard| nodes.as_constant(guard) == Some(&Value::TRUE);
    let last = classifier.arms.iter().position(|arm| is_catch_all(arm.guard));
    let last = last.unwrap_or(classifier.arms.len() - 1);
    for (arm, &place) in classifier.arms[..last].iter().zip(&abstraction.places.arms) {
        let guard = printer.guard(arm.guard).ok_or_else(|| {
            Diagnostic::new(Code::CannotGenerate, "a number in this guard does not fit an `i128`")
                .at(place, "generated code computes in `i128`")
                .help("use a smaller number")
        })?;
        let _ = writeln!(printer.body, "        if {guard} {{ return {}; }}", tokens[arm.token]);
    }
    let kind = match ty {
        Type::Integral => "integral",
        Type::Real => "real",
        _ => "exact",
    };
    if ty == Type::Real {
        printer.helpers.extend(["fits", "real"]);
    }
    let holes = Holes::default().with("type", rust_type(ty));
    let helpers =
        printer.helpers.iter().map(|name| holes.fill(section(TEMPLATE, &format!("fn {name}"))));
    let helpers: String = helpers.collect();
    let body = format!("{}        {}", printer.body, tokens[classifier.arms[last].token]);
    let lints = section(TEMPLATE, "lints").trim_end();
    Ok(holes
        .with("helpers", helpers)
        .with("body", body)
        .with("lints", lints)
        .fill(section(TEMPLATE, kind)))
}

fn rust_type(ty: Type) -> String {
    match ty {
        Type::Boolean => "bool".to_owned(),
        Type::Machine(machine) => name_of(machine),
        Type::Integral => "i128".to_owned(),
        Type::Real => "(i128, i128)".to_owned(),
    }
}

fn name_of(machine: Machine) -> String {
    format!("{}{}", if machine.signed { 'i' } else { 'u' }, machine.bits)
}

#[derive(Clone)]
struct Text {
    code: String,
    needs_parentheses: bool,
}

impl Text {
    fn atom(code: String) -> Self {
        Self { code, needs_parentheses: false }
    }

    fn compound(code: String) -> Self {
        Self { code, needs_parentheses: true }
    }

    fn operand(&self) -> String {
        if self.needs_parentheses { format!("({})", self.code) } else { self.code.clone() }
    }
}

struct Printer<'a> {
    nodes: &'a Nodes,
    ty: Type,
    texts: HashMap<NodeId, Text>,
    /// The local functions that the body calls.
    helpers: BTreeSet<&'static str>,
    body: String,
    bindings: usize,
}

impl Printer<'_> {
    /// `None` if a constant is too large.
    fn guard(&mut self, root: NodeId) -> Option<String> {
        let mut pending = vec![(root, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if self.texts.contains_key(&id) {
                continue;
            } else if is_ready {
                let text = self.node(id)?;
                let is_long = text.code.len() > LONGEST_INLINE;
                let text = if is_long { self.bind(&text, self.nodes.type_of(id)) } else { text };
                self.texts.insert(id, text);
            } else {
                pending.push((id, true));
                pending.extend(self.nodes[id].operands().iter().rev().map(|&id| (id, false)));
            }
        }
        Some(self.texts[&root].code.clone())
    }

    fn bind(&mut self, text: &Text, result: Type) -> Text {
        self.bindings += 1;
        let (number, parameter, result) = (self.bindings, rust_type(self.ty), rust_type(result));
        let signature = format!("const fn t{number}(n: {parameter}) -> {result}");
        let _ = writeln!(self.body, "        {signature} {{ {} }}", text.code);
        Text::atom(format!("t{number}(n)"))
    }

    fn node(&mut self, id: NodeId) -> Option<Text> {
        Some(match &self.nodes[id] {
            Node::Variable(_) => Text::atom("n".to_owned()),
            Node::Constant(value) => Text::atom(literal(value, self.nodes.type_of(id))?),
            &Node::Apply(op, _, a, b) => self.apply(op, a, b),
            Node::All(parts) => self.chain(parts, " && ", true),
            Node::Any(parts) => self.chain(parts, " || ", false),
            Node::If(test, then, otherwise) => {
                let [test, then, otherwise] =
                    [test, then, otherwise].map(|id| self.texts[id].operand());
                Text::compound(format!("if {test} {{ {then} }} else {{ {otherwise} }}"))
            }
            Node::Traps(_) => unreachable!("no guard can ask about a trap"),
        })
    }

    fn chain(&mut self, parts: &[NodeId], connective: &str, if_empty: bool) -> Text {
        let join = |texts: &[Text]| {
            Text::compound(texts.iter().map(Text::operand).collect::<Vec<_>>().join(connective))
        };
        let mut texts: Vec<_> = parts.iter().map(|id| self.texts[id].clone()).collect();
        while texts.len() > LONGEST_CHAIN {
            texts = texts
                .chunks(LONGEST_CHAIN)
                .map(|chunk| self.bind(&join(chunk), Type::Boolean))
                .collect();
        }
        if texts.is_empty() { Text::atom(if_empty.to_string()) } else { join(&texts) }
    }

    fn apply(&mut self, op: Op, left: NodeId, right: NodeId) -> Text {
        let ty = self.nodes.type_of(left);
        let (a, b) = (self.texts[&left].clone(), self.texts[&right].clone());
        let infix = || Text::compound(format!("{} {} {}", a.operand(), op.symbol(ty), b.operand()));
        let arguments = [&*a.code, &*b.code][..op.arity()].join(", ");
        let call = |function: &str| Text::atom(format!("{function}({arguments})"));
        let divisor = self.nodes.as_constant(right).and_then(Value::as_integer);
        let is_plain_division =
            matches!(op, Op::Div | Op::Rem) && divisor.is_some_and(|d| *d > IBig::ZERO);
        match (ty, op) {
            (Type::Real, _) if op.is_test() => {
                Text::compound(format!("{} {} 0", call(self.helper("compare")).code, op.symbol(ty)))
            }
            (Type::Real, _) => call(self.helper(real_helper(op))),
            _ if op.is_test() || op.is_bitwise() || is_plain_division => infix(),
            (_, Op::Not) => Text::atom(format!("!{}", a.operand())),
            (Type::Machine(machine), _) => {
                let (name, distance) = (name_of(machine), format!("{} as u32", b.operand()));
                match op {
                    Op::Div => call(self.helper("divide")),
                    Op::Rem => call(self.helper("remainder")),
                    Op::FloorMod => call(self.helper("floor_mod")),
                    Op::Abs if !machine.signed => a,
                    Op::Ushr => Text::compound(format!(
                        "({} as {}).wrapping_shr({distance}) as {name}",
                        a.operand(),
                        name_of(machine.unsigned())
                    )),
                    Op::Shl | Op::Shr => Text::atom(format!(
                        "{name}::wrapping_{}({}, {distance})",
                        op.name(),
                        a.code
                    )),
                    _ => call(&format!("{name}::wrapping_{}", op.name())),
                }
            }
            (_, Op::Div) => {
                self.helper("fits");
                call(self.helper("exact_divide"))
            }
            (_, Op::Rem) => call(self.helper("remainder")),
            (_, Op::FloorMod) => call(self.helper("floor_mod")),
            _ => {
                let checked = call(&format!("i128::checked_{}", op.name())).code;
                Text::atom(format!("{}({checked})", self.helper("fits")))
            }
        }
    }

    fn helper(&mut self, name: &'static str) -> &'static str {
        self.helpers.insert(name);
        name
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

/// Every number has its type's suffix, so that nothing rests on inference.
fn literal(value: &Value, ty: Type) -> Option<String> {
    let number = |n: IBig| {
        let n = i128::try_from(n).ok()?;
        let (sign, digits) = (if n < 0 { "-" } else { "" }, n.unsigned_abs().to_string());
        let suffix = ty.machine().map_or_else(|| "i128".to_owned(), name_of);
        Some(format!("{sign}{}_{suffix}", grouped(&digits, 3)))
    };
    match value {
        Value::Boolean(truth) => Some(truth.to_string()),
        Value::Integer(n) => number(n.clone()),
        Value::Real(r) => {
            let (top, bottom) = (r.numerator().clone(), r.denominator().clone().into());
            Some(format!("({}, {})", number(top)?, number(bottom)?))
        }
    }
}
