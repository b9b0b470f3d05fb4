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
pub(super) const FUNCTIONS: [&str; 5] = ["abs", "floorMod", "size", "ascending", "submasks"];

/// A kind of type that a type parameter may be restricted to.
pub(crate) struct Kind {
    pub name: &'static str,
    pub has: fn(Type) -> bool,
}

pub(crate) fn kinds<'a>() -> impl Iterator<Item = &'a str> + Clone {
    KINDS.iter().map(|kind| kind.name as &str)
}

const KINDS: [Kind; 5] = [
    Kind { name: "integer", has: |ty| ty.is_integer() },
    Kind { name: "machine", has: |ty| ty.machine().is_some() },
    Kind { name: "floating", has: |ty| ty.float().is_some() },
    Kind { name: "number", has: |ty| Op::Add.applies_to(ty) },
    Kind { name: "object", has: |ty| ty == Type::Object },
];

/// Whether a type parameter allows a type. One of an unknown kind has been reported.
pub(crate) fn allows(parameter: &TypeParameter, ty: Type) -> bool {
    let is_written =
        |kind: &&Kind| parameter.kind.as_ref().is_some_and(|name| name.text == kind.name);
    KINDS.iter().find(is_written).is_none_or(|kind| (kind.has)(ty))
}

#[derive(Clone, Debug)]
pub(crate) enum Constant {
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

/// An error is a value here, so that an operand which is skipped may have one.
struct Operand {
    value: Computed<Constant>,
    span: Span,
}

impl Operand {
    fn read<T>(&self, kind: fn(&Constant, Span) -> Computed<T>) -> Computed<T> {
        kind(&self.value.clone()?, self.span)
    }
}

pub(crate) fn evaluate(root: ExprId, env: &Env) -> Computed<Constant> {
    let mut stack = Vec::new();
    for expr in env.file.exprs.postfix(root) {
        let operands = stack.split_off(stack.len() - expr.kind.operands());
        stack.push(Operand { value: step(expr, &operands, env), span: expr.span });
    }
    stack.pop().expect("an expression has a value").value
}

fn step(expr: &Expr, operands: &[Operand], env: &Env) -> Computed<Constant> {
    let get = |i: usize| operands[i].value.clone();
    let truth = |i: usize| operands[i].read(Constant::truth);
    let apply = |op: Op| apply(op, &operands[0], &operands[op.arity() - 1], expr.span);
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
            (_, operand) => operand.number(operands[0].span).map(|_| operand),
        },
        ExprKind::Infix(symbol) => match symbol.text {
            "&&" => Ok(Constant::Truth(truth(0)? && truth(1)?)),
            "||" => Ok(Constant::Truth(truth(0)? || truth(1)?)),
            // As in a guard on these types, `1 / 2` is a half.
            "/" if matches!(env.subject.ty, Type::Float(_) | Type::Real) => {
                let dividend = Literal::Decimal(Box::new(operands[0].read(Constant::number)?));
                let dividend = Operand { value: Ok(Constant::Literal(dividend)), ..operands[0] };
                self::apply(Op::Div, &dividend, &operands[1], expr.span)
            }
            text => apply(Op::infix(text)),
        },
        ExprKind::Call { function, arguments } => match (&*function.text, arguments) {
            ("abs", 1) => apply(Op::Abs),
            ("floorMod", 2) => apply(Op::FloorMod),
            (_, 1) => call(function, &get(0)?, env.subject.ty, operands[0].span),
            _ => Err(Some(unknown_function(function))),
        },
    }
}

fn named(name: &str, span: Span, env: &Env) -> Computed<Constant> {
    let truths = [("true", Value::TRUE), ("false", Value::FALSE)];
    let width =
        env.subject.ty.machine().map(|machine| ("WIDTH", Value::Integer(machine.bits.into())));
    let values = truths.into_iter().chain(env.subject.ty.constants()).chain(width);
    let constants: Vec<_> = values.filter_map(|(n, v)| Some((n, Constant::of_value(v)?))).collect();
    let known = env.bindings.iter().rev().chain(&constants);
    let found = known.clone().find(|(known, _)| *known == name);
    found.map(|(_, value)| value.clone()).ok_or_else(|| {
        let message = format!("{} is not a constant here", quoted(name));
        let help = "only literals, parameters and the variables of `for` have a value here";
        let error = Diagnostic::new(Code::UnknownName, message).at(span, "unknown name");
        Some(error.suggest(name, known.map(|&(known, _)| known), help))
    })
}

fn apply(op: Op, a: &Operand, b: &Operand, span: Span) -> Computed<Constant> {
    let refuse = |code, message: &str, help: &str| {
        Err(Some(Diagnostic::new(code, message).at(span, "cannot be computed").help(help)))
    };
    let too_large = || refuse(Code::PastLimit, "this number is too large", "use a smaller one");
    let (left, right) = (&a.value.clone()?, &b.value.clone()?);
    let is_whole = left.integer(a.span).is_ok() && right.integer(b.span).is_ok();
    let result = match (left, right) {
        (Constant::Literal(x @ Literal::Text(_)), Constant::Literal(y))
            if op.applies_to(Type::Text) =>
        {
            Some(Value::Boolean((x == y) == (op == Op::Eq)))
        }
        (&Constant::Truth(x), &Constant::Truth(y)) if op.applies_to(Type::Boolean) => {
            op.apply(Type::Boolean, Overflow::Wraps, &Value::Boolean(x), &Value::Boolean(y))
        }
        _ if op.is_shift() => {
            let (n, distance) =
                (left.integer(a.span)?, usize::try_from(right.integer(b.span)?).ok());
            match distance.filter(|&distance| distance <= MAX_BITS) {
                Some(distance) if op == Op::Shl => Some(Value::Integer(n << distance)),
                Some(distance) if op == Op::Shr => Some(Value::Integer(n >> distance)),
                _ => {
                    let expected = "`<<` or `>>`, by a small distance that is not negative";
                    return mismatch(expected, span);
                }
            }
        }
        _ if is_whole || !op.applies_to(Type::Real) => {
            let [x, y] = [left.integer(a.span)?, right.integer(b.span)?].map(Value::Integer);
            op.apply(Type::Integral, Overflow::Wraps, &x, &y)
        }
        _ => {
            let [x, y] = [left.number(a.span)?, right.number(b.span)?].map(Value::Real);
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

fn call(function: &Name, argument: &Constant, subject: Type, span: Span) -> Computed<Constant> {
    match (&*function.text, argument) {
        ("size", _) => Ok(Constant::of_integer(argument.list(span)?.len())),
        ("ascending", _) => {
            let all = argument.list(span)?;
            let numbers: Vec<_> = all.iter().map(|n| n.number(span)).collect::<Computed<_>>()?;
            Ok(Constant::Truth(numbers.is_sorted_by(|a, b| a < b)))
        }
        ("submasks", _) => submasks(&argument.integer(span)?, subject, span),
        (name, _) => match (KINDS.iter().find(|kind| kind.name == name), argument) {
            (Some(Kind { has, .. }), &Constant::Type(ty)) => Ok(Constant::Truth(has(ty))),
            (Some(_), _) => mismatch("the type parameter", span),
            (None, _) => Err(Some(unknown_function(function))),
        },
    }
}

/// Every number whose bits are among those of `mask`, in ascending order. A negative mask has the
/// bits that it has in the type `subject`.
fn submasks(mask: &IBig, subject: Type, span: Span) -> Computed<Constant> {
    let machine = subject.machine().filter(|machine| *mask < IBig::ZERO && machine.fits(mask));
    let mask = &machine.map_or_else(|| mask.clone(), |machine| machine.unsigned().wrap(mask));
    let Some(bits) = mask.as_ubig() else {
        return mismatch("a mask that is not negative, or that fits a signed type", span);
    };
    if bits.count_ones() > MAX_REPEATS.ilog2() as usize {
        let message = format!("a mask of {} bits has too many values", bits.count_ones());
        let error = Diagnostic::new(Code::PastLimit, message).at(span, "the limit is passed here");
        return Err(Some(error.help("use at most 8 bits, which give 256 tokens")));
    }
    let next = |n: &IBig| Some((n - mask) & mask).filter(|next| !next.is_zero());
    let mut all: Vec<_> = std::iter::successors(Some(IBig::ZERO), next).collect();
    if let Some(machine) = machine {
        all.iter_mut().for_each(|n| *n = machine.wrap(n));
        all.sort();
    }
    Ok(Constant::List(all.into_iter().map(Constant::of_integer).collect()))
}

fn unknown_function(function: &Name) -> Diagnostic {
    let known = FUNCTIONS.into_iter().chain(KINDS.map(|kind| kind.name));
    let message = format!("no function {} takes these constants", quoted(&function.text));
    let unary = list(known.filter(|name| *name != "floorMod").map(quoted), "and");
    let error = Diagnostic::new(Code::UnknownName, message).at(function.span, "unknown");
    error.help(format!("`floorMod` takes two; one is taken by {unary}"))
}
