//! Checks the shared variables: their declarations, and the assignments to them.

use super::Checker;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::spad::typed::{Assignment, Scope, Shared, Variable};
use crate::spad::{DEADLOCK, Sort};
use crate::syntax::ast::Name;
use crate::syntax::rewrite::{self, Half};

impl<'a> Checker<'a> {
    /// `None` if one is wrong, since its uses could not be checked.
    pub fn declare_shared(&mut self, declared: &'a [rewrite::Variable]) -> Option<()> {
        self.refuse_duplicates("the variable", declared.iter().map(|variable| &variable.name));
        let declare = |rewrite::Variable { name, sort, initial }: &rewrite::Variable| {
            let sort =
                if self.is_natural(sort) { None } else { Some(self.sort(sort, None, &[])?) };
            let initial =
                self.expression(*initial, sort.as_ref().unwrap_or(&Sort::INTEGER), &[])?;
            Some(Shared { name: name.clone(), sort, initial })
        };
        let shared: Vec<_> = declared.iter().map(declare).collect();
        self.shared = shared.into_iter().collect::<Option<_>>()?;
        self.shared_names.extend(declared.iter().map(|variable| &*variable.name.text).zip(0..));
        // Such a name would mean the value in one place, and the variable in the next.
        for rewrite::Variable { name, .. } in declared {
            if Sort::Boolean.value_named(&name.text).is_some() || self.is_value(&name.text) {
                let message = format!("{} is also the name of a value", quoted(&name.text));
                let error = Diagnostic::new(Code::Duplicate, message).at(name.span, "a variable");
                return self.diagnostics.fail(error.help("rename one of them"));
            }
        }
        Some(())
    }

    /// Whether some parameter or shared variable has a value of this name.
    fn is_value(&self, name: &str) -> bool {
        let families = self.processes.iter().chain(&self.actions);
        let of_variables = self.shared.iter().flat_map(|variable| &variable.sort);
        let mut sorts = families.flat_map(|family| &family.parameters).chain(of_variables);
        sorts.any(|sort| sort.value_named(name).is_some())
    }

    pub fn shared_variable(&self, name: &str) -> Option<Variable> {
        let slot = *self.shared_names.get(name)?;
        let Shared { name, sort, .. } = &self.shared[slot];
        let (is_natural, sort) = (sort.is_none(), sort.clone().unwrap_or(Sort::INTEGER));
        Some(Variable { name: name.clone(), sort, slot, is_natural })
    }

    /// The condition `deadlock`, if that is what a name in a bad set's guard means.
    pub fn deadlock(&self, text: &str, span: Span) -> Option<Variable> {
        (text == DEADLOCK && !self.is_value(text)).then(|| Variable {
            name: Name { text: text.to_owned(), span },
            sort: Sort::Boolean,
            slot: self.shared.len(),
            is_natural: false,
        })
    }

    pub fn assignments(&mut self, rule: &rewrite::Rule, scope: &Scope) -> Option<Vec<Assignment>> {
        let targets = || rule.assignments.iter().map(|assignment| &assignment.target);
        self.refuse_duplicates("the assignment to", targets());
        let receives = rule.label.as_ref().is_some_and(|label| label.half == Half::Receive);
        if let Some(target) = targets().next().filter(|_| receives) {
            let error = Diagnostic::new(Code::MisplacedTerm, "a `?` rule cannot assign")
                .at(target.span, "many processes may take this rule in one step");
            return self.diagnostics.fail(error.help("assign in the `!` rule, or in a next step"));
        }
        let checked: Vec<_> =
            rule.assignments.iter().map(|written| self.assignment(written, scope)).collect();
        checked.into_iter().collect()
    }

    fn assignment(&mut self, written: &rewrite::Assignment, scope: &Scope) -> Option<Assignment> {
        let Name { text, span } = &written.target;
        let Some(target) = self.shared_variable(text) else {
            let known = self.shared.iter().map(|variable| &*variable.name.text);
            let help = format!("declare it, as in `var {text}: boolean = false;`");
            let message = format!("there is no shared variable {}", quoted(text));
            let error = Diagnostic::new(Code::UnknownName, message).at(*span, "not declared");
            return self.diagnostics.fail(error.suggest(text, known, help));
        };
        let value = match written.value {
            Some(value) => Some(self.expression(value, &target.sort, &scope.variables)?),
            None if target.is_natural => {
                let error = Diagnostic::new(Code::TypeMismatch, "a `natural` cannot be given `_`");
                let help = "count up to any number in steps, with a rule that adds 1";
                return self.diagnostics.fail(error.at(*span, "it has no bound").help(help));
            }
            None => None,
        };
        Some(Assignment { variable: target.slot, value, span: *span })
    }
}
