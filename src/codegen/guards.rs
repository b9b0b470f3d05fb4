//! Prints an abstraction function's guards, in any language with C's operators.
//!
//! Long parts become functions of their own, so that a compiler meets no deep expression, and a
//! part that the guard skips is still not computed.

use std::collections::HashMap;

use crate::abstraction::{Abstraction, Domain, Token};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::logic::concrete::{Node, NodeId, Nodes, Op, Type, Value};

const LONGEST_INLINE: usize = 80;
const LONGEST_CHAIN: usize = 16;

#[derive(Clone)]
pub(super) struct Text {
    pub code: String,
    needs_parentheses: bool,
}

impl Text {
    pub fn atom(code: String) -> Self {
        Self { code, needs_parentheses: false }
    }

    pub fn compound(code: String) -> Self {
        Self { code, needs_parentheses: true }
    }

    pub fn call<'a>(function: &str, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        Self::atom(format!("{function}({})", Vec::from_iter(arguments).join(", ")))
    }

    pub fn operand(&self) -> String {
        if self.needs_parentheses { format!("({})", self.code) } else { self.code.clone() }
    }

    pub fn infix(&self, symbol: &str, right: &Self) -> Self {
        Self::compound(format!("{} {symbol} {}", self.operand(), right.operand()))
    }
}

/// A parameter of the generated function.
pub(super) struct Variable {
    pub name: String,
    pub ty: Type,
}

/// An object's fields, each as `rename` spells it, or else the one value.
pub(super) fn variables(domain: &Domain, mut rename: impl FnMut(&str) -> String) -> Vec<Variable> {
    let field = |(name, ty): &(String, Type)| Variable { name: rename(name), ty: *ty };
    match domain.ty() {
        Type::Object => domain.fields.iter().map(field).collect(),
        ty => vec![Variable { name: "n".to_owned(), ty }],
    }
}

/// How one language spells expressions.
pub(super) trait Dialect {
    fn variable(&self, index: usize) -> Text;
    /// Fails with the reason why the language cannot hold the value.
    fn constant(&self, value: &Value, ty: Type) -> Result<Text, &'static str>;
    /// `right` is the right operand's value, if it is a constant.
    fn apply(&mut self, op: Op, ty: Type, a: &Text, b: &Text, right: Option<&Value>) -> Text;
    fn cast(&mut self, from: Type, to: Type, a: &Text) -> Text;
    fn choose(&self, test: &Text, then: &Text, otherwise: &Text) -> Text;
    /// Declares a function of the variables, and returns a call of it.
    fn bind(&mut self, body: &Text, result: Type) -> Text;
}

/// Each arm's condition and token, and the token of the rest.
pub(super) fn print(
    abstraction: &Abstraction,
    dialect: &mut impl Dialect,
) -> Result<(Vec<(String, Token)>, Token), Diagnostic> {
    let classifier = &abstraction.domain.classifier;
    let mut printer = Printer { nodes: &classifier.nodes, texts: HashMap::new(), dialect };
    // Every value has a token, so the last arm needs no test.
    let is_catch_all = |guard| classifier.nodes.as_constant(guard) == Some(&Value::TRUE);
    let last = classifier.arms.iter().position(|arm| is_catch_all(arm.guard));
    let last = last.unwrap_or(classifier.arms.len() - 1);
    let mut arms = Vec::new();
    for (arm, &place) in classifier.arms[..last].iter().zip(&abstraction.places.arms) {
        let guard = printer.guard(arm.guard).map_err(|reason| {
            Diagnostic::new(Code::CannotGenerate, reason)
                .at(place, "in this guard")
                .at(abstraction.places.name, "of this abstraction")
                .help("use another constant")
        })?;
        arms.push((guard, arm.token));
    }
    Ok((arms, classifier.arms[last].token))
}

struct Printer<'a, D> {
    nodes: &'a Nodes,
    texts: HashMap<NodeId, Text>,
    dialect: &'a mut D,
}

impl<D: Dialect> Printer<'_, D> {
    fn guard(&mut self, root: NodeId) -> Result<String, &'static str> {
        let mut pending = vec![(root, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if self.texts.contains_key(&id) {
                continue;
            } else if is_ready {
                let text = self.node(id)?;
                let is_long =
                    text.code.len() > LONGEST_INLINE && self.nodes.as_constant(id).is_none();
                let text =
                    if is_long { self.dialect.bind(&text, self.nodes.type_of(id)) } else { text };
                self.texts.insert(id, text);
            } else {
                pending.push((id, true));
                pending.extend(self.nodes[id].operands().iter().rev().map(|&id| (id, false)));
            }
        }
        Ok(self.texts[&root].code.clone())
    }

    fn node(&mut self, id: NodeId) -> Result<Text, &'static str> {
        let (nodes, texts) = (self.nodes, &self.texts);
        Ok(match nodes[id] {
            Node::Variable(index) => self.dialect.variable(index),
            Node::Constant(Value::Boolean(truth)) => Text::atom(truth.to_string()),
            Node::Constant(ref value) => self.dialect.constant(value, nodes.type_of(id))?,
            Node::Apply(Op::Not, _, a, _) if nodes.type_of(a) == Type::Boolean => {
                Text::atom(format!("!{}", texts[&a].operand()))
            }
            Node::Apply(op, _, a, b) => {
                let (ty, right) = (nodes.type_of(a), nodes.as_constant(b));
                self.dialect.apply(op, ty, &texts[&a], &texts[&b], right)
            }
            Node::Cast(_, a) => self.dialect.cast(nodes.type_of(a), nodes.type_of(id), &texts[&a]),
            Node::All(ref parts) => self.chain(parts, " && ", true),
            Node::Any(ref parts) => self.chain(parts, " || ", false),
            Node::If(test, then, otherwise) => {
                self.dialect.choose(&texts[&test], &texts[&then], &texts[&otherwise])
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
            let bind = |chunk| self.dialect.bind(&join(chunk), Type::Boolean);
            texts = texts.chunks(LONGEST_CHAIN).map(bind).collect();
        }
        if texts.is_empty() { Text::atom(if_empty.to_string()) } else { join(&texts) }
    }
}
