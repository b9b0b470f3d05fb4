//! Gives a literal its value in a type.

use dashu_int::IBig;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::logic::concrete::{Machine, Type, Value, text};
use crate::syntax::ast::Literal;

pub(crate) fn negated(literal: Literal) -> Literal {
    match literal {
        Literal::Integer(n) => Literal::Integer(-n),
        Literal::Long(n) => Literal::Long(-n),
        Literal::Decimal(r) if r.is_zero() => Literal::NegativeZero,
        Literal::Decimal(r) => Literal::Decimal(Box::new(-*r)),
        Literal::NegativeZero => Literal::Decimal(Box::default()),
        Literal::Text(_) => unreachable!("strings have no sign"),
    }
}

pub(crate) fn value(literal: Literal, ty: Type, span: Span) -> Result<Value, Diagnostic> {
    let mismatch = |help: &str| {
        let error = Diagnostic::new(Code::TypeMismatch, format!("this is no value of `{ty}`"));
        Err(error.at(span, "a value of another kind").help(help))
    };
    match (literal, ty) {
        (Literal::Text(units), Type::Text) => Ok(Value::Integer(text::number(&units))),
        (Literal::Text(_), _) => mismatch("a string can be compared only with a `text` field"),
        (_, Type::Text) => mismatch("write a string, in double quotes"),
        (_, Type::Boolean) => mismatch("the booleans are `true` and `false`"),
        (Literal::Long(_), Type::Machine(Machine { bits: ..64, .. })) => {
            mismatch("drop the `L`; unlike in Java, it does not widen the other operand")
        }
        (Literal::Long(n), _) => value(Literal::Integer(n), ty, span),
        (Literal::Integer(n), Type::Machine(machine)) if !machine.fits(&n) => {
            Err(out_of_range(&n, machine, span))
        }
        (Literal::Integer(n), Type::Float(_)) => {
            value(Literal::Decimal(Box::new(n.into())), ty, span)
        }
        (Literal::Decimal(r), Type::Float(format)) => match format.round_exact(&r) {
            x if x.get().is_finite() && (x.get() != 0.0 || r.is_zero()) => Ok(Value::Float(x)),
            x => {
                let message = format!("as a `{ty}`, this would be {x}");
                let error =
                    Diagnostic::new(Code::LiteralOutOfRange, message).at(span, "out of range");
                Err(error.help(format!("write `{x}` if that is what you mean")))
            }
        },
        (Literal::NegativeZero, Type::Float(format)) => Ok(Value::Float(format.round(-0.0))),
        (Literal::NegativeZero, _) => value(Literal::Decimal(Box::default()), ty, span),
        (Literal::Integer(n), _) => Ok(ty.integer(n).expect("it fits")),
        (Literal::Decimal(r), Type::Real) => Ok(Value::Real(*r)),
        (Literal::Decimal(_), _) => mismatch("write a whole number, without a point or exponent"),
    }
}

fn out_of_range(n: &IBig, machine: Machine, span: Span) -> Diagnostic {
    let ty = Type::Machine(machine);
    let range = format!("`{ty}` runs from {} to {}", machine.min(), machine.max());
    let twin = Machine { signed: !machine.signed, ..machine };
    let help = match twin.fits(n) {
        true => format!("use a wider type; or for the same bits, write {}", machine.wrap(n)),
        false => "use a wider type, or write `MIN` or `MAX` for this one's ends".to_owned(),
    };
    Diagnostic::new(Code::LiteralOutOfRange, format!("{n} does not fit: {range}"))
        .at(span, "out of range")
        .help(help)
}
