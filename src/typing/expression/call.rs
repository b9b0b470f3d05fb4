//! The built-in functions that an expression may call.

use super::builtin::{Builtin, LARGEST_GCD_CONSTANT};
use super::untyped::{Step, defer};
use super::{Checked, Expressions, Kind, Operand, fail, inapplicable};
use crate::base::diagnostic::{Code, Diagnostic, count, quoted};
use crate::logic::concrete::{Machine, NodeId, Op, Type, Value};
use crate::syntax::ast::{Name, Symbol};
use crate::typing::{Callee, Env, Sort};

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Operator(Op),
    IsNan,
    IsInfinite,
    SignBit,
    /// `min` for `Lt`, and `max` for `Gt`.
    Extreme(Op),
    Gcd,
    /// The same bits as a type that is signed, or not.
    Reinterpret {
        signed: bool,
    },
    OnBits(Builtin),
}

const FUNCTIONS: [(&str, Function); 19] = [
    ("floorMod", Function::Operator(Op::FloorMod)),
    ("abs", Function::Operator(Op::Abs)),
    ("isNaN", Function::IsNan),
    ("isInfinite", Function::IsInfinite),
    ("length", Function::Operator(Op::Length)),
    ("signBit", Function::SignBit),
    ("min", Function::Extreme(Op::Lt)),
    ("max", Function::Extreme(Op::Gt)),
    ("gcd", Function::Gcd),
    ("signed", Function::Reinterpret { signed: true }),
    ("unsigned", Function::Reinterpret { signed: false }),
    ("leadingZeros", Function::OnBits(Builtin::LeadingZeros)),
    ("trailingZeros", Function::OnBits(Builtin::TrailingZeros)),
    ("popCount", Function::OnBits(Builtin::PopCount)),
    ("rotateLeft", Function::OnBits(Builtin::RotateLeft)),
    ("rotateRight", Function::OnBits(Builtin::RotateRight)),
    ("addOverflows", Function::OnBits(Builtin::Overflows(Op::Add))),
    ("subOverflows", Function::OnBits(Builtin::Overflows(Op::Sub))),
    ("mulOverflows", Function::OnBits(Builtin::Overflows(Op::Mul))),
];

/// The built-in functions, with those of constants and of domains.
#[cfg(feature = "cli")]
pub(crate) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    let all = FUNCTIONS.map(|(name, _)| name).into_iter().chain(crate::typing::constant::FUNCTIONS);
    all.chain(crate::typing::kinds()).chain(["isEmpty"]).map(|name| name as &str)
}

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|(known, _)| *known == name)
}

impl Expressions {
    pub(super) fn call(
        &mut self,
        called: &Name,
        operands: Vec<Operand>,
        env: &Env,
    ) -> Checked<Kind> {
        let Some((name, function)) = FUNCTIONS.into_iter().find(|(name, _)| *name == called.text)
        else {
            return fail(unknown(called, [self.callable_names(), env.function_names()].concat()));
        };
        let (arity, takes_more) = match function {
            Function::Operator(op) => (op.arity(), false),
            Function::OnBits(builtin) => (builtin.arity(), false),
            Function::Extreme(_) | Function::Gcd => (2, true),
            _ => (1, false),
        };
        if operands.len() < arity || operands.len() > arity && !takes_more {
            let (least, example) =
                (if takes_more { "at least " } else { "" }, ["n", "10"][..arity].join(", "));
            let message = format!("`{name}` takes {least}{}", count(arity, "argument"));
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(called.span, format!("given {}", operands.len()));
            return fail(error.help(format!("write it like `{name}({example})`")));
        }
        let symbol = Symbol { text: name, span: called.span };
        if let Function::Operator(op @ (Op::Abs | Op::FloorMod)) = function
            && operands.iter().all(Operand::is_untyped)
        {
            return Ok(defer(operands, Step::Apply(op, symbol)));
        }
        // The widest operand is taken first, so that the others widen to it and literals get its type.
        let mut operands = operands;
        if takes_more {
            operands.sort_by_key(|operand| {
                self.type_of(operand).map_or(2, |ty| u8::from(ty != Type::Integral))
            });
        }
        let mut operands = operands.into_iter();
        let mut result = operands.next().expect("each takes an argument");
        if arity == 1 {
            let only = self.alone(result)?;
            return self.apply_function(function, symbol, only, only).map(Kind::Node);
        }
        for next in operands {
            let span = result.span;
            let (a, b) = self.alike(result, next)?;
            result =
                Operand { kind: Kind::Node(self.apply_function(function, symbol, a, b)?), span };
        }
        Ok(result.kind)
    }

    fn apply_function(
        &mut self,
        function: Function,
        symbol: Symbol,
        a: NodeId,
        b: NodeId,
    ) -> Checked<NodeId> {
        let (ty, is_for_tables) = (self.graph.nodes.type_of(a), self.vocabulary.is_none());
        let refusal = match (function, ty) {
            (_, Type::Object) => Some("apply it to a field of the element"),
            (Function::Operator(_), _) => None,
            (Function::OnBits(_) | Function::Reinterpret { .. }, _) => {
                ty.machine().is_none().then_some("only machine integers, such as `int`, have bits")
            }
            (Function::Gcd, _) => {
                (!Op::Gcd.applies_to(ty)).then_some("only integers have divisors")
            }
            (_, Type::Boolean) => {
                Some("booleans have `!`, `&&`, `||`, `&`, `|`, `^`, `==` and `!=`")
            }
            _ => (ty == Type::Text).then_some("strings have `==`, `!=` and `length`"),
        };
        if let Some(help) = refusal {
            return fail(inapplicable(symbol, ty).help(help));
        }
        Ok(match (function, ty) {
            (Function::Operator(op), _) => self.apply(op, symbol, a, b)?,
            (Function::IsInfinite, Type::Float(format)) => {
                let infinity = self.graph.constant(Value::Float(format.round(f64::INFINITY)), ty);
                let magnitude = self.graph.apply(Op::Abs, a, a);
                self.graph.apply(Op::Eq, magnitude, infinity)
            }
            // Only NaN differs from itself, and so on the other types this is false.
            (Function::IsNan | Function::IsInfinite, _) => self.graph.apply(Op::Ne, a, a),
            (Function::SignBit, _) => self.graph.sign_bit(a, is_for_tables),
            (Function::Extreme(op), _) => self.graph.extreme(op, a, b, is_for_tables),
            (Function::Gcd, _) if is_for_tables => {
                self.graph.gcd_by_cases(a, b).ok_or_else(|| {
                    let message = format!(
                        "outside a domain, `gcd` needs a constant from 1 to {LARGEST_GCD_CONSTANT}"
                    );
                    Diagnostic::new(Code::TypeMismatch, message)
                        .at(symbol.span, "neither operand is one")
                        .help("write it like `gcd(n, 12)`")
                })?
            }
            (Function::Gcd, _) => self.graph.apply(Op::Gcd, a, b),
            (Function::Reinterpret { signed }, Type::Machine(machine)) => {
                self.graph.cast(a, Type::Machine(Machine { signed, ..machine }))
            }
            // Generated code has these as instructions, at the widths that processors have.
            (Function::OnBits(builtin), Type::Machine(Machine { bits, .. }))
                if !is_for_tables && bits >= 8 && bits.is_power_of_two() =>
            {
                let result = if let Builtin::Overflows(_) = builtin { Type::Boolean } else { ty };
                self.call_node(
                    Callee::Builtin(builtin),
                    [a, b][..builtin.arity()].to_vec(),
                    Sort::Scalar(result),
                )
            }
            (Function::OnBits(builtin), _) => self.graph.expand(builtin, &[a, b]),
            (Function::Reinterpret { .. }, _) => unreachable!("it has been refused"),
        })
    }
}

/// `defined` are the user's functions, and a domain's constructors and blocks.
fn unknown(function: &Name, defined: Vec<&str>) -> Diagnostic {
    let built_in = FUNCTIONS.map(|(name, _)| name);
    let message = format!("there is no function {}", quoted(&function.text));
    let fallback = format!(
        "define it with `function`; the built-in ones are {}",
        built_in.map(quoted).join(", ")
    );
    let last = function.text.rsplit('.').next().unwrap_or_default();
    let error = Diagnostic::new(Code::UnknownName, message).at(function.span, "unknown");
    let known = [&built_in[..], &defined].concat();
    match known.contains(&last) && last != function.text {
        true => error.help(format!("write `{last}(...)`, with the value in the parentheses")),
        false => error.suggest(last, known.into_iter().filter(|name| *name != last), fallback),
    }
}
