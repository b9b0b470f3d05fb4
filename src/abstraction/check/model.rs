//! Resolves a model: its fields, its invariant, and the methods that it has or inherits.

use std::iter::repeat;
use std::rc::Rc;

use super::{Checker, refuse_duplicates};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::concrete::{Nodes, Type, text};
use crate::syntax::ast::{self, Feature, Name};
use crate::typing::Definition;
use crate::typing::Expressions;
use crate::typing::ModuleId;
use crate::typing::{DeclaredMethod, Model, Subject};

const MAX_FIELDS: usize = 32;
const MAX_ANCESTORS: usize = 64;

impl<'p> Checker<'p, '_> {
    pub(super) fn model(&mut self, definition: Definition) -> Option<Rc<Model<'p>>> {
        if let Some(known) = self.models.get(&definition) {
            return known.clone();
        }
        let errors = self.diagnostics.errors();
        let model = self.resolve_model(definition).filter(|_| self.diagnostics.errors() == errors);
        self.models.entry(definition).or_insert(model.map(Rc::new)).clone()
    }

    fn resolve_model(&mut self, definition: Definition) -> Option<Model<'p>> {
        let lineage = self.lineage(definition)?;
        let features = || {
            let ancestors = lineage.iter().rev();
            ancestors.flat_map(|&(module, model)| repeat((module, &model.name)).zip(&model.members))
        };
        let (mut fields, mut methods) = (Vec::new(), Vec::<DeclaredMethod>::new());
        for ((module, declarer), feature) in features() {
            match feature {
                Feature::Field(field) => {
                    fields.push((field.name.clone(), self.field_type(&field.ty)?))
                }
                Feature::Method(written) => {
                    let method = DeclaredMethod { module, declarer, written };
                    match methods.iter_mut().find(|old| old.written.name.text == written.name.text)
                    {
                        Some(inherited) => *inherited = method,
                        None => methods.push(method),
                    }
                }
                Feature::Invariant(_) => {}
            }
        }
        let (_, written) = lineage[0];
        let names = written.members.iter().filter_map(|feature| match feature {
            Feature::Method(method) => Some(&method.name),
            _ => None,
        });
        let help = "give each overload a name of its own";
        refuse_duplicates("method", names, help, self.diagnostics);
        if fields.len() > MAX_FIELDS {
            let message = format!("a model has at most {MAX_FIELDS} fields");
            let error =
                Diagnostic::new(Code::PastLimit, message).help("keep only what guards need");
            return self.diagnostics.fail(error.at(written.name.span, "this one has more"));
        }
        let mut expressions = Expressions::new(Type::Integral, fields.clone(), self.diagnostics);
        let mut facts = Vec::new();
        for ((module, _), feature) in features() {
            if let &Feature::Invariant(condition) = feature {
                let env = self.env(module, Subject::scalar(Type::Integral));
                facts.extend(expressions.guard(Some(condition), &env, self.diagnostics));
            }
        }
        let (mut nodes, mut facts): (Nodes, _) = expressions.finish(&facts);
        let variables = nodes.variables(fields.iter().map(|&(_, ty)| ty));
        facts.extend(text::are_strings(&mut nodes, &variables));
        let root = nodes.all(facts);
        let invariant = nodes.finish(root);
        if !invariant.holds(&fields.iter().map(|(_, ty)| ty.zero()).collect::<Vec<_>>()) {
            let message = "the invariant is false where every field is zero";
            let help = "that is the state of a new object, so let the invariant allow it";
            let error = Diagnostic::new(Code::BrokenModel, message).help(help);
            self.diagnostics.push(error.at(written.name.span, "in this model"));
        }
        Some(Model { name: &written.name, fields, invariant, methods })
    }

    /// The model, then the one that it extends, and so on.
    fn lineage(&mut self, mut definition: Definition) -> Option<Vec<(ModuleId, &'p ast::Model)>> {
        let mut lineage = Vec::new();
        loop {
            let written = &self.program.modules[definition.module].tree.models[definition.position];
            lineage.push((definition.module, written));
            let Some(parent) = &written.extends else { return Some(lineage) };
            definition = self.find_model(parent, definition.module)?;
            if lineage.len() > MAX_ANCESTORS {
                let message =
                    format!("this model extends itself, or more than {MAX_ANCESTORS} others");
                let (_, first) = lineage[0];
                let error = Diagnostic::new(Code::Cycle, message).at(first.name.span, "this one");
                return self
                    .diagnostics
                    .fail(error.help("remove an `extends`, or rename the model"));
            }
        }
    }

    /// The type of a field or of a choice.
    pub(super) fn field_type(&mut self, name: &Name) -> Option<Type> {
        let known = Type::named(&name.text).or((name.text == "text").then_some(Type::Text));
        known.filter(|ty| ty.is_integer() || *ty == Type::Boolean).or_else(|| {
            let message = format!("a model cannot hold a {}", quoted(&name.text));
            let help = "use `integral`, `boolean`, `text`, or an integer type such as `int`";
            let error = Diagnostic::new(Code::UnknownType, message).help(help);
            self.diagnostics.fail(error.at(name.span, "not a type for a field"))
        })
    }
}
