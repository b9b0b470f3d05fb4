//! Finds the abstraction, model or type that a name means, or says that there is none.

use super::Checker;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::concrete::Type;
use crate::syntax::ast::Name;
use crate::typing::{Definition, Scope};
use crate::typing::{Module, ModuleId};
use crate::typing::{Subject, unknown_type};

impl<'p> Checker<'p, '_> {
    /// In `abstraction Signs extends long = Signs;`, the second name is the one that the first hides.
    pub(super) fn find_abstraction(&mut self, name: &Name, from: ModuleId) -> Option<Definition> {
        let found = self.abstraction_names.find(name, from, self.expanding.last().copied());
        let found = self.diagnostics.report(found)?;
        if found.is_none() {
            let help = "define it or import it; `basl library` lists the standard ones";
            self.diagnostics.push_with(Code::UnknownName, || {
                let message = format!("there is no abstraction {}", quoted(&name.text));
                let error = Diagnostic::new(Code::UnknownName, message).at(name.span, "unknown");
                error.suggest(&name.text, self.abstraction_names.visible(from), help)
            });
        }
        found
    }

    /// Whether a name is no abstraction, but something that a user might take for a type.
    pub(super) fn is_misused_as_type(&self, name: &Name, from: ModuleId) -> bool {
        let has = |scope: &Scope| !matches!(scope.find(name, from, None), Ok(None));
        let is_concrete = matches!(self.abstraction_names.find(name, from, None), Ok(Some(found)) if !self.written(found).is_generic());
        !is_concrete && (has(&self.model_names) || ["text", "void"].contains(&&*name.text))
    }

    pub(super) fn standard(&self, name: &str) -> Definition {
        let modules =
            self.program.modules.iter().enumerate().filter(|(_, module)| module.is_standard);
        let mut found = modules.filter_map(|(module, Module { tree, .. })| {
            let position = tree.abstractions.iter().position(|found| found.name.text == name)?;
            Some(Definition { module, position })
        });
        found.next().expect("the standard library has it")
    }

    pub(super) fn find_model(&mut self, name: &Name, from: ModuleId) -> Option<Definition> {
        let found = self.diagnostics.report(self.model_names.find(name, from, None))?;
        if found.is_none() {
            let help = format!("{}; `basl library` lists the models of objects", Type::SUMMARY);
            self.diagnostics.push_with(Code::UnknownType, || {
                let known = self.model_names.visible(from).into_iter();
                let known = known.chain(Type::names().map(|name| name as &str));
                unknown_type(name).suggest(&name.text, known, help)
            });
        }
        found
    }

    pub(super) fn subject(&mut self, name: &Name, from: ModuleId) -> Option<Subject<'p>> {
        if let Some(ty) = Type::named(&name.text) {
            return Some(Subject::scalar(ty));
        }
        let definition = self.find_model(name, from)?;
        Some(Subject { ty: Type::Object, model: Some(self.model(definition)?) })
    }
}
