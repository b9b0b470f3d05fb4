//! The functions that an expression may call.

use super::untyped::{Step, defer};
use super::{Checked, Expressions, Kind, Operand, fail};
use crate::base::diagnostic::{Code, Diagnostic, count, list, quoted};
use crate::logic::concrete::{Op, Value};
use crate::syntax::ast::{Name, Symbol};

/// Each with the operator that says how many arguments it takes, and of what types.
const FUNCTIONS: [(&str, Op); 5] = [
    ("floorMod", Op::FloorMod),
    ("abs", Op::Abs),
    ("isNaN", Op::Abs),
    ("isInfinite", Op::Abs),
    ("length", Op::Length),
];

impl Expressions {
    pub(super) fn call(&mut self, function: &Name, mut operands: Vec<Operand>) -> Checked<Kind> {
        let Some((name, op)) = FUNCTIONS.into_iter().find(|(name, _)| *name == function.text)
        else {
            return fail(unknown(function));
        };
        if operands.len() != op.arity() {
            let example = ["n", "10"][..op.arity()].join(", ");
            let message = format!("`{name}` takes {}", count(op.arity(), "argument"));
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(function.span, format!("given {}", operands.len()));
            return fail(error.help(format!("write it like `{name}({example})`")));
        }
        let symbol = Symbol { text: name, span: function.span };
        if name == op.name() && op != Op::Length && operands.iter().all(Operand::is_untyped) {
            return Ok(defer(operands, Step::Apply(op, symbol)));
        }
        let first = operands.remove(0);
        let (a, b) = match operands.pop() {
            Some(second) => self.alike(first, second)?,
            None => self.alone(first).map(|only| (only, only))?,
        };
        let result = self.apply(op, symbol, a, b)?;
        let ty = self.graph.nodes.type_of(a);
        Ok(Kind::Node(match (name, ty.float()) {
            ("isInfinite", Some(format)) => {
                let infinity = self.graph.constant(Value::Float(format.round(f64::INFINITY)), ty);
                self.graph.apply(Op::Eq, result, infinity)
            }
            // Only NaN differs from itself, and so on the other types this is false.
            ("isNaN" | "isInfinite", _) => self.graph.apply(Op::Ne, a, a),
            _ => result,
        }))
    }
}

fn unknown(function: &Name) -> Diagnostic {
    let known = FUNCTIONS.map(|(name, _)| name);
    let message = format!("there is no function {}", quoted(&function.text));
    let fallback = format!("the functions are {}", list(known.map(quoted), "and"));
    let last = function.text.rsplit('.').next().unwrap_or_default();
    let error = Diagnostic::new(Code::UnknownName, message).at(function.span, "unknown");
    match known.contains(&last) {
        true => error.help(format!("write `{last}(...)`, with the value in the parentheses")),
        false => error.suggest(last, known, fallback),
    }
}
