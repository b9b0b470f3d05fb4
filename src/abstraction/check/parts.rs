//! Sorts an abstraction's members by kind.

use super::duplicate;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::syntax::ast::{self, Member};

/// The members that say what the tokens are.
#[derive(Default)]
pub(super) struct Parts<'a> {
    pub tokens: Option<&'a ast::Declaration>,
    pub default: Option<&'a ast::Declaration>,
    pub one_to_one: Option<&'a ast::Declaration>,
    pub function: Option<&'a ast::Function>,
}

impl<'a> Parts<'a> {
    pub fn of(written: &'a ast::Abstraction, diagnostics: &mut Diagnostics) -> Self {
        let mut parts = Self::default();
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
                _ => continue,
            };
            if first != this {
                diagnostics.push(duplicate(what, this, first).help("merge the two, or remove one"));
            }
        }
        parts.check_presence(written, diagnostics);
        parts
    }

    fn check_presence(&self, written: &ast::Abstraction, diagnostics: &mut Diagnostics) {
        let required = [
            (self.tokens.map(|tokens| tokens.keyword), "tokens", "TOKENS = {LOW, HIGH};"),
            (
                self.function.map(|function| function.keyword),
                "abstraction function",
                "abstract (n) begin n < 0 -> LOW; _ -> HIGH; end",
            ),
        ];
        // What seems to be missing from a damaged abstraction is most likely the damaged part.
        let is_damaged = written.members.iter().any(|member| matches!(member, Member::Damaged));
        let name = quoted(&written.name.text);
        for (place, what, example) in required {
            match (place, written.factors.first()) {
                (None, None) if !is_damaged => diagnostics.push(
                    Diagnostic::new(Code::MissingPart, format!("{name} has no {what}"))
                        .at(written.name.span, "in this abstraction")
                        .help(format!("add something like `{example}`")),
                ),
                (Some(place), Some(factor)) => diagnostics.push(
                    duplicate(&format!("the {what} of {name}"), place, factor.span)
                        .help("remove this, or remove the `=` and what follows it"),
                ),
                _ => {}
            }
        }
    }
}
