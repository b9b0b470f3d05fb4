//! What a literal or a name means where a value of some type is wanted.

use crate::abstraction::Domain;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Type, Value};
use crate::spad::DEADLOCK;
use crate::spad::sort::{Datum, Sort};
use crate::spad::typed::{Instruction, Variable};
use crate::syntax::ast::Literal;

/// `None` is an error that has been reported.
pub(super) type Checked<T> = Result<T, Option<Diagnostic>>;

fn mismatch<T>(wanted: &Sort, found: &str, span: Span) -> Checked<T> {
    let help = match wanted {
        Sort::Boolean => "write a condition, such as `n > 0`".to_owned(),
        Sort::Range(..) => "write a whole number, or a parameter whose type is a range".to_owned(),
        _ => {
            let values = list(wanted.names().iter().map(|name| quoted(name)), "or");
            format!("write a parameter of that type, or {values}")
        }
    };
    let message = format!("expected {}, found {found}", wanted.describe());
    Err(Some(Diagnostic::new(Code::TypeMismatch, message).at(span, found).help(help)))
}

pub(super) fn expect(wanted: &Sort, found: &Sort, span: Span) -> Checked<()> {
    if wanted.is_like(found) { Ok(()) } else { mismatch(wanted, &found.describe(), span) }
}

pub(super) fn literal_value(literal: &Literal, wanted: &Sort, span: Span) -> Checked<Datum> {
    match wanted {
        Sort::Range(..) => match crate::typing::literal_value(literal.clone(), Type::LONG, span)? {
            Value::Integer(n) => Ok(n.try_into().expect("it is a `long`")),
            _ => unreachable!("it is a `long`"),
        },
        Sort::Abstraction(domain) if domain.ty() != Type::Object => {
            token(domain, &crate::typing::literal_value(literal.clone(), domain.ty(), span)?, span)
        }
        _ => mismatch(wanted, "a literal", span),
    }
}

fn token(domain: &Domain, value: &Value, span: Span) -> Checked<Datum> {
    domain.classifier.token_of(value).map(|token| token as Datum).ok_or_else(|| {
        let message = format!("{value} has no token in {}", quoted(&domain.name));
        let error = Diagnostic::new(Code::ValueWithoutToken, message).at(span, "it is used here");
        Some(error.help("end the abstraction's function with `_ -> TOKEN;`"))
    })
}

pub(super) fn named(
    name: &str,
    wanted: &Sort,
    span: Span,
    variables: &[Variable],
) -> Checked<Vec<Instruction>> {
    let variable = variables.iter().find(|variable| variable.name.text == name);
    if let Some(&Variable { slot, is_natural: true, .. }) = variable
        && wanted.value_named(name).is_none()
    {
        return match wanted {
            Sort::Range(..) => Ok(vec![Instruction::Natural(slot)]),
            _ => mismatch(wanted, "a `natural`", span),
        };
    }
    let bound = variable.map(|found| (Instruction::Variable(found.slot), &found.sort));
    match (bound, wanted.value_named(name), Sort::Boolean.value_named(name), wanted) {
        (Some((variable, sort)), ..) if sort.is_like(wanted) => Ok(vec![variable]),
        (_, Some(value), ..) => Ok(vec![Instruction::Constant(value)]),
        (Some((variable, range @ Sort::Range(first, _))), _, _, Sort::Abstraction(_)) => {
            let tokens =
                range.values().map(|n| literal_value(&Literal::Integer(n.into()), wanted, span));
            Ok(vec![variable, Instruction::Token(*first, tokens.collect::<Checked<_>>()?)])
        }
        (Some((_, sort)), ..) => mismatch(wanted, &sort.describe(), span),
        (_, _, Some(truth), Sort::Abstraction(domain)) if domain.ty() == Type::Boolean => {
            Ok(vec![Instruction::Constant(token(domain, &Value::Boolean(truth == 1), span)?)])
        }
        (_, _, Some(_), _) => mismatch(wanted, "a boolean", span),
        _ => {
            let known = variables.iter().map(|variable| &*variable.name.text);
            let known = known.chain(wanted.names().iter().map(String::as_str));
            let own_argument = "bind it as an argument of its own on the left";
            let help = match name {
                DEADLOCK => "only the guard of a `bad` set may ask for a deadlock".to_owned(),
                _ => format!("{own_argument}, or add `for {name} in TYPE`"),
            };
            let message = format!("{} is no variable, and not {}", quoted(name), wanted.describe());
            let error = Diagnostic::new(Code::UnknownName, message);
            Err(Some(error.at(span, "unknown").suggest(name, known, help)))
        }
    }
}
