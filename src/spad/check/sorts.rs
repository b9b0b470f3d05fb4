//! Resolves the types of parameters.

use std::sync::Arc;

use super::Checker;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::concrete::Type;
use crate::spad::ground::Evaluator;
use crate::spad::sort::{Datum, Enumeration, Sort};
use crate::syntax::ast::{ExprId, Factor, Name};
use crate::syntax::rewrite::{self, SortKind, Statements};

const NATURAL: &str = "natural";
const MAX_VALUES: u64 = 65_536;
const KINDS: &str =
    "write `boolean`, a range such as `0..3`, `{LEFT, RIGHT}`, or an abstraction such as `Signs`";

/// The name of a type that is written as no more than that.
fn bare(factors: &[Factor]) -> Option<&Name> {
    let [Factor { name, arguments, .. }] = factors else { return None };
    arguments.is_empty().then_some(name)
}

/// The types that must be abstractions, each with the name that `type` gives it.
pub(crate) fn abstract_sorts(
    statements: &Statements,
    is_defined: impl Fn(&str) -> bool,
) -> Vec<(Option<&Name>, &[Factor])> {
    let mut sorts = Vec::new();
    for (alias, sort) in statements.sorts() {
        let SortKind::Named(factors) = &sort.kind else { continue };
        // In `type Signs = Signs;`, the second is the abstraction.
        let is_taken = |name: &Name| {
            let mut types = statements.types.iter().map(|(other, _)| other);
            let is_other = |other: &Name| alias.is_none_or(|this| this.span != other.span);
            Type::named(&name.text).is_some()
                || name.text == NATURAL && !is_defined(NATURAL)
                || types.any(|other| other.text == name.text && is_other(other))
        };
        if !factors.is_empty() && !bare(factors).is_some_and(is_taken) {
            sorts.push((alias, &factors[..]));
        }
    }
    sorts
}

impl Checker<'_> {
    /// `later` are the types that may not be defined yet.
    pub fn sort(
        &mut self,
        sort: &rewrite::Sort,
        name: Option<&Name>,
        later: &[(Name, rewrite::Sort)],
    ) -> Option<Sort> {
        let empty =
            Diagnostic::new(Code::MissingPart, "this type has no value").at(sort.span, "empty");
        let resolved = match &sort.kind {
            SortKind::Named(factors) => return self.named_sort(factors, later),
            SortKind::Range(first, last) => match self.bound(*first).zip(self.bound(*last))? {
                (first, last) if first > last => {
                    return self.diagnostics.fail(empty.help("write the lower bound first"));
                }
                (first, last) => Sort::Range(first, last),
            },
            SortKind::Enumeration(values) if values.is_empty() => {
                return self.diagnostics.fail(empty.help("name its values"));
            }
            SortKind::Enumeration(values) => {
                self.refuse_duplicates("the value", values.iter());
                let values = values.iter().map(|value| value.text.clone()).collect();
                let name = name.map(|name| name.text.clone());
                Sort::Enumeration(Arc::new(Enumeration { name, values }))
            }
        };
        if resolved.first().abs_diff(resolved.last()) >= MAX_VALUES {
            let message = format!("this type has more than the limit of {MAX_VALUES} values");
            let error = Diagnostic::new(Code::PastLimit, message).at(sort.span, "too many");
            let help = "narrow it, or use an abstraction such as `Range(0, 3)`";
            return self.diagnostics.fail(error.help(help));
        }
        Some(resolved)
    }

    /// Whether a shared variable's type is the built-in `natural`.
    pub fn is_natural(&self, sort: &rewrite::Sort) -> bool {
        let SortKind::Named(factors) = &sort.kind else { return false };
        bare(factors).is_some_and(|name| name.text == NATURAL)
            && !self.types.contains_key(NATURAL)
            && !self.domains.contains_key(&factors[0].span)
    }

    fn bound(&mut self, bound: ExprId) -> Option<Datum> {
        let code = self.expression(bound, &Sort::INTEGER, &[])?;
        let has_tables = !self.operations.is_empty();
        let values = (!has_tables).then(|| Evaluator::default().evaluate(&code).ok()).flatten();
        values.and_then(|values| values.first().copied()).or_else(|| {
            let error = Diagnostic::new(Code::TypeMismatch, "this bound is no number")
                .at(code.span, "cannot be computed");
            self.diagnostics.fail(error.help("write a whole number"))
        })
    }

    fn named_sort(&mut self, factors: &[Factor], later: &[(Name, rewrite::Sort)]) -> Option<Sort> {
        if let Some(domain) = self.domains.get(&factors.first()?.span) {
            return Some(Sort::Abstraction(Arc::clone(domain)));
        }
        let name = bare(factors)?;
        let error = |message| {
            Diagnostic::new(Code::UnknownType, format!("{} {message}", quoted(&name.text)))
        };
        match (self.types.get(&*name.text), Type::named(&name.text)) {
            (Some(known), _) => known.clone(),
            (_, Some(Type::Boolean)) => Some(Sort::Boolean),
            _ if name.text == NATURAL => {
                let help = format!("declare a `var` of it; here, {KINDS}");
                let error = error("is only for shared variables").at(name.span, "it has no bound");
                self.diagnostics.fail(error.help(help))
            }
            (_, Some(_)) => {
                let error = error("has too many values for a parameter");
                let help = format!("{KINDS}; a `var` may also be `natural`");
                self.diagnostics.fail(error.at(name.span, "not listed").help(help))
            }
            _ => {
                let (defined, _) = later.iter().find(|(other, _)| other.text == name.text)?;
                let error = error("is used before it is defined").at(name.span, "used here");
                self.diagnostics
                    .fail(error.at(defined.span, "defined here").help("move its definition up"))
            }
        }
    }
}
