//! Computes what is known before anything is proved: arguments, bounds, indices and requirements.
//!
//! These numbers are exact, and never wrap. In a guard they then stand like literals.

use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::env::{Env, MAX_REPEATS};
use super::expression::negated;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Op, Overflow, Type, Value};
use crate::syntax::ast::{Expr, ExprId, ExprKind, Literal, Name, TypeParameter};

const MAX_BITS: usize = 8192;
const FUNCTIONS: [&str; 5] = ["abs", "floorMod", "size", "ascending", "submasks"];

/// A name, and the types that have it.
type Kind = (&'static str, fn(Type) -> bool);

/// The kinds of type that a type parameter may be held to.
pub(super) const KINDS: [Kind; 5] = [
    ("integer", |ty| ty.is_integer()),
    ("machine", |ty| ty.machine().is_some()),
    ("floating", |ty| ty.float().is_some()),
    ("number", |ty| Op::Add.applies_to(ty)),
    ("object", |ty| ty == Type::Object),
];

pub(super) fn kind_of(parameter: &TypeParameter) -> Option<Kind> {
    let written = parameter.kind.as_ref()?;
    KINDS.into_iter().find(|kind| kind.0 == written.text)
}

#[derive(Clone, Debug)]
pub(super) enum Constant {
    Literal(Literal),
    Truth(bool),
    List(Rc<[Constant]>),
    Type(Type),
}

/// `None` is an error that has been reported.
type Computed<T> = Result<T, Option<Diagnostic>>;

fn mismatch<T>(expected: &str, span: Span) -> Computed<T> {
    let error = Diagnostic::new(Code::TypeMismatch, format!("expected {expected}"));
    Err(Some(error.at(span, "something else").help(format!("write {expected} here"))))
}

impl Constant {
    pub fn of_integer(n: impl Into<IBig>) -> Self {
        Self::Literal(Literal::Integer(n.into()))
    }

    fn of_value(value: Value) -> Option<Self> {
        let decimal = |r| Self::Literal(Literal::Decimal(Box::new(r)));
        match value {
            Value::Boolean(truth) => Some(Self::Truth(truth)),
            Value::Integer(n) => Some(Self::of_integer(n)),
            Value::Real(r) => Some(decimal(r)),
            Value::Float(x) => x.exact().map(decimal),
            Value::Record(_) => None,
        }
    }

    pub fn integer(&self, span: Span) -> Computed<IBig> {
        match self {
            Self::Literal(Literal::Integer(n) | Literal::Long(n)) => Ok(n.clone()),
            _ => mismatch("a whole number", span),
        }
    }

    pub fn truth(&self, span: Span) -> Computed<bool> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { mismatch("a condition", span) }
    }

    pub fn list(&self, span: Span) -> Computed<Rc<[Self]>> {
        if let Self::List(all) = self { Ok(Rc::clone(all)) } else { mismatch("a list", span) }
    }

    fn number(&self, span: Span) -> Computed<RBig> {
        match self {
            Self::Literal(Literal::Integer(n) | Literal::Long(n)) => Ok(n.clone().into()),
            Self::Literal(Literal::Decimal(r)) => Ok((**r).clone()),
            Self::Literal(Literal::NegativeZero) => Ok(RBig::ZERO),
            _ => mismatch("a number", span),
        }
    }
}

pub(super) fn evaluate(root: ExprId, env: &Env) -> Computed<Constant> {
    // An error is a value, so that an operand which is skipped may have one.
    let mut stack: Vec<(Computed<Constant>, Span)> = Vec::new();
    for expr in env.file.exprs.postfix(root) {
        let operands = stack.split_off(stack.len() - expr.kind.operands());
        stack.push((step(expr, &operands, env), expr.span));
    }
    stack.pop().expect("an expression has a value").0
}

fn step(expr: &Expr, operands: &[(Computed<Constant>, Span)], env: &Env) -> Computed<Constant> {
    let get = |i: usize| operands[i].0.clone();
    let truth = |i: usize| get(i)?.truth(operands[i].1);
    let apply = |op| {
        apply(
            op,
            (&get(0)?, operands[0].1),
            (&get(op.arity() - 1)?, operands[op.arity() - 1].1),
            expr.span,
        )
    };
    match &expr.kind {
        ExprKind::Damaged | ExprKind::Probe(_) => Err(None),
        ExprKind::Literal(literal) => Ok(Constant::Literal(literal.clone())),
        ExprKind::Name(name) => named(name, expr.span, env),
        ExprKind::Parenthesised => get(0),
        ExprKind::Conditional => get(if truth(0)? { 1 } else { 2 }),
        ExprKind::Cast(_) => mismatch("a number without a cast", expr.span),
        ExprKind::Prefix(symbol) => match (symbol.text, get(0)?) {
            ("!", _) => Ok(Constant::Truth(!truth(0)?)),
            ("~", _) => apply(Op::Not),
            ("-", Constant::Literal(literal)) if !matches!(literal, Literal::Text(_)) => {
                Ok(Constant::Literal(negated(literal)))
            }
            (_, operand) => operand.number(operands[0].1).map(|_| operand),
        },
        ExprKind::Infix(symbol) => match symbol.text {
            "&&" => Ok(Constant::Truth(truth(0)? && truth(1)?)),
            "||" => Ok(Constant::Truth(truth(0)? || truth(1)?)),
            // As in a guard on these types, `1 / 2` is a half.
            "/" if matches!(env.subject.ty, Type::Float(_) | Type::Real) => {
                let dividend =
                    Constant::Literal(Literal::Decimal(Box::new(get(0)?.number(operands[0].1)?)));
                self::apply(
                    Op::Div,
                    (&dividend, operands[0].1),
                    (&get(1)?, operands[1].1),
                    expr.span,
                )
            }
            text => apply(Op::infix(text)),
        },
        ExprKind::Call { function, arguments } => match (&*function.text, arguments) {
            ("abs", 1) => apply(Op::Abs),
            ("floorMod", 2) => apply(Op::FloorMod),
            (_, 1) => call(function, &get(0)?, operands[0].1),
            _ => Err(Some(unknown_function(function))),
        },
    }
}

fn named(name: &str, span: Span, env: &Env) -> Computed<Constant> {
    let truths = [("true", Value::TRUE), ("false", Value::FALSE)];
    let values = truths.into_iter().chain(env.subject.ty.constants());
    let constants: Vec<_> = values.filter_map(|(n, v)| Some((n, Constant::of_value(v)?))).collect();
    let known = env.bindings.iter().rev().chain(&constants);
    known.clone().find(|(known, _)| *known == name).map(|found| found.1.clone()).ok_or_else(|| {
        let message = format!("{} is not a constant here", quoted(name));
        let help = "only literals, parameters and the variables of `for` have a value here";
        let error = Diagnostic::new(Code::UnknownName, message).at(span, "unknown name");
        Some(error.suggest(name, known.map(|known| known.0), help))
    })
}

fn apply(op: Op, a: (&Constant, Span), b: (&Constant, Span), span: Span) -> Computed<Constant> {
    let refuse = |code, message: &str, help: &str| {
        Err(Some(Diagnostic::new(code, message).at(span, "cannot be computed").help(help)))
    };
    let too_large = || refuse(Code::PastLimit, "this number is too large", "use a smaller one");
    let is_whole = a.0.integer(a.1).is_ok() && b.0.integer(b.1).is_ok();
    let result = match (a.0, b.0) {
        (Constant::Literal(x @ Literal::Text(_)), Constant::Literal(y))
            if op.applies_to(Type::Text) =>
        {
            Some(Value::Boolean((x == y) == (op == Op::Eq)))
        }
        (&Constant::Truth(x), &Constant::Truth(y)) if op.applies_to(Type::Boolean) => {
            op.apply(Type::Boolean, Overflow::Wraps, &Value::Boolean(x), &Value::Boolean(y))
        }
        _ if op.is_shift() => {
            let (n, distance) = (a.0.integer(a.1)?, usize::try_from(b.0.integer(b.1)?).ok());
            match distance.filter(|&distance| distance <= MAX_BITS) {
                Some(distance) if op == Op::Shl => Some(Value::Integer(n << distance)),
                Some(distance) if op == Op::Shr => Some(Value::Integer(n >> distance)),
                _ => {
                    return mismatch(
                        "`<<` or `>>`, by a small distance that is not negative",
                        span,
                    );
                }
            }
        }
        _ if is_whole || !op.applies_to(Type::Real) => {
            let [x, y] = [a.0.integer(a.1)?, b.0.integer(b.1)?].map(Value::Integer);
            op.apply(Type::Integral, Overflow::Wraps, &x, &y)
        }
        _ => {
            let [x, y] = [a.0.number(a.1)?, b.0.number(b.1)?].map(Value::Real);
            op.apply(Type::Real, Overflow::Wraps, &x, &y)
        }
    };
    match result {
        None => refuse(Code::UnmetRequirement, "this divides by zero", "change the divisor"),
        Some(Value::Integer(n)) if n.bit_len() > MAX_BITS => too_large(),
        Some(Value::Real(r)) if r.numerator().bit_len() + r.denominator().bit_len() > MAX_BITS => {
            too_large()
        }
        Some(value) => Ok(Constant::of_value(value).expect("it is exact")),
    }
}

fn call(function: &Name, argument: &Constant, span: Span) -> Computed<Constant> {
    match (&*function.text, argument) {
        ("size", _) => Ok(Constant::of_integer(argument.list(span)?.len())),
        ("ascending", _) => {
            let numbers: Vec<_> = argument
                .list(span)?
                .iter()
                .map(|item| item.number(span))
                .collect::<Computed<_>>()?;
            Ok(Constant::Truth(numbers.is_sorted_by(|a, b| a < b)))
        }
        ("submasks", _) => submasks(&argument.integer(span)?, span),
        (name, _) => match (KINDS.iter().find(|kind| kind.0 == name), argument) {
            (Some((_, has)), &Constant::Type(ty)) => Ok(Constant::Truth(has(ty))),
            (Some(_), _) => mismatch("the type parameter", span),
            (None, _) => Err(Some(unknown_function(function))),
        },
    }
}

/// Every number whose bits are among those of `mask`, in ascending order.
fn submasks(mask: &IBig, span: Span) -> Computed<Constant> {
    let Some(bits) = mask.as_ubig() else { return mismatch("a mask that is not negative", span) };
    if bits.count_ones() > MAX_REPEATS.ilog2() as usize {
        let message = format!("a mask of {} bits has too many values", bits.count_ones());
        let error = Diagnostic::new(Code::PastLimit, message).at(span, "the limit is passed here");
        return Err(Some(error.help("use at most 8 bits, which give 256 tokens")));
    }
    let next = |n: &IBig| Some((n - mask) & mask).filter(|next| !next.is_zero());
    Ok(Constant::List(
        std::iter::successors(Some(IBig::ZERO), next).map(Constant::of_integer).collect(),
    ))
}

fn unknown_function(function: &Name) -> Diagnostic {
    let known = FUNCTIONS.into_iter().chain(KINDS.map(|kind| kind.0));
    let message = format!("no function {} takes these constants", quoted(&function.text));
    Diagnostic::new(Code::UnknownName, message).at(function.span, "unknown").help(format!(
        "`floorMod` takes two; one is taken by {}",
        list(known.filter(|f| *f != "floorMod").map(quoted), "and")
    ))
}
