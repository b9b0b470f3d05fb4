//! Resolves names and checks types.

mod expression;
mod function;
mod names;
mod rules;

use std::collections::HashMap;
use std::sync::Arc;

use super::{Abstraction, Domain, Places, Token};
use crate::concrete::Type;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::source::Span;
use crate::syntax::ast::{self, Member};
use names::TokenNames;

/// The file's abstractions, as if they extended `as_type` if that is given. They mean something
/// only if no error was reported.
pub(crate) fn check(
    file: &ast::File,
    as_type: Option<Type>,
    diagnostics: &mut Diagnostics,
) -> Vec<Abstraction> {
    let mut seen = HashMap::new();
    for ast::Abstraction { name, .. } in &file.abstractions {
        if let Some(first) = seen.insert(&name.text, name.span) {
            let what = format!("the abstraction {}", quoted(&name.text));
            diagnostics.push(duplicate(&what, name.span, first).help("rename one of them"));
        }
    }
    let check_one = |written| check_abstraction(written, &file.exprs, as_type, diagnostics);
    file.abstractions.iter().filter_map(check_one).collect()
}

fn check_abstraction(
    written: &ast::Abstraction,
    exprs: &ast::Exprs,
    as_type: Option<Type>,
    diagnostics: &mut Diagnostics,
) -> Option<Abstraction> {
    let declared_type = resolve_type(&written.extends, diagnostics);
    let parts = Parts::of(written, diagnostics);
    let tokens = TokenNames::declare(parts.tokens?, diagnostics)?;
    let default = parts.default.and_then(|default| tokens.only(&default.value, diagnostics));
    let one_to_one = parts.one_to_one.iter().flat_map(|declared| &declared.value.names);
    let one_to_one: Vec<(Token, Span)> = one_to_one
        .filter_map(|name| Some((tokens.resolve(name, diagnostics)?, name.span)))
        .collect();

    let ty = as_type.or(declared_type)?;
    let (classifier, arms) = function::check(parts.function, ty, &tokens, exprs, diagnostics);
    let domain = Arc::new(Domain {
        name: written.name.text.clone(),
        tokens: tokens.spellings(),
        classifier: Arc::new(classifier),
    });
    let operations = rules::check(&parts.blocks, &domain, diagnostics);
    let function = parts.function?.keyword;
    let places = Places { name: written.name.span, tokens: tokens.spans(), function, arms };
    Some(Abstraction {
        domain,
        declared_type: declared_type?,
        places,
        default,
        one_to_one,
        operations,
    })
}

fn resolve_type(name: &ast::Name, diagnostics: &mut Diagnostics) -> Option<Type> {
    let ty = Type::named(&name.text);
    if ty.is_none() {
        diagnostics.push(
            Diagnostic::new(Code::UnknownType, format!("there is no type {}", quoted(&name.text)))
                .at(name.span, "not a type")
                .suggest(&name.text, Type::names(), Type::SUMMARY),
        );
    }
    ty
}

fn duplicate(what: &str, again: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::Duplicate, format!("{what} is given twice"))
        .at(again, "given again here")
        .at(first, "first given here")
}

/// An abstraction's members by kind.
#[derive(Default)]
struct Parts<'a> {
    tokens: Option<&'a ast::Declaration>,
    default: Option<&'a ast::Declaration>,
    one_to_one: Option<&'a ast::Declaration>,
    function: Option<&'a ast::Function>,
    blocks: Vec<&'a ast::Block>,
}

impl<'a> Parts<'a> {
    fn of(written: &'a ast::Abstraction, diagnostics: &mut Diagnostics) -> Self {
        let mut parts = Self::default();
        let mut damaged = false;
        for member in &written.members {
            let declare = |slot: &mut Option<&'a ast::Declaration>, new: &'a ast::Declaration| {
                (slot.get_or_insert(new).keyword, new.keyword)
            };
            let (what, (first, this)) = match member {
                Member::Tokens(new) => ("`TOKENS`", declare(&mut parts.tokens, new)),
                Member::Default(new) => ("`DEFAULT`", declare(&mut parts.default, new)),
                Member::OneToOne(new) => ("`ONE2ONE`", declare(&mut parts.one_to_one, new)),
                Member::Function(new) => {
                    ("`abstract`", (parts.function.get_or_insert(new).keyword, new.keyword))
                }
                Member::Block(block) => {
                    parts.blocks.push(block);
                    continue;
                }
                Member::Damaged => {
                    damaged = true;
                    continue;
                }
            };
            if first != this {
                diagnostics.push(duplicate(what, this, first).help("merge the two, or remove one"));
            }
        }
        let required = [
            (parts.tokens.is_none(), "tokens", "TOKENS = {LOW, HIGH};"),
            (
                parts.function.is_none(),
                "abstraction function",
                "abstract (n) begin n < 0 -> LOW; _ -> HIGH; end",
            ),
        ];
        // What seems to be missing from a damaged abstraction is most likely the damaged part.
        for (_, what, example) in required.into_iter().filter(|part| part.0 && !damaged) {
            let message = format!("{} has no {what}", quoted(&written.name.text));
            diagnostics.push(
                Diagnostic::new(Code::MissingPart, message)
                    .at(written.name.span, "in this abstraction")
                    .help(format!("add something like `{example}`")),
            );
        }
        parts
    }
}
