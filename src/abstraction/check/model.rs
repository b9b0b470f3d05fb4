//! Resolves a model: its fields, its invariant, and the methods that it has or inherits.

use std::rc::Rc;

use super::env::Subject;
use super::expression::Expressions;
use super::scope::Definition;
use super::{Checker, duplicate};
use crate::abstraction::program::ModuleId;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::concrete::{Formula, Nodes, Type, text};
use crate::syntax::ast::{self, Feature, Name};

const MAX_FIELDS: usize = 32;
const MAX_ANCESTORS: usize = 64;

pub(super) type Declarer<'p> = (ModuleId, &'p ast::Model);

pub(super) struct Model<'p> {
    pub name: &'p Name,
    pub fields: Vec<(Name, Type)>,
    /// Over the fields.
    pub invariant: Formula,
    /// Each with the model that declares it.
    pub methods: Vec<(Declarer<'p>, &'p ast::Method)>,
}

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
            lineage.iter().rev().flat_map(|&(module, model)| {
                model.members.iter().map(move |f| ((module, model), f))
            })
        };
        let (mut fields, mut methods) = (Vec::new(), Vec::<(Declarer, &ast::Method)>::new());
        for (declarer, feature) in features() {
            match feature {
                Feature::Field(field) => {
                    fields.push((field.name.clone(), self.field_type(&field.ty)?))
                }
                Feature::Method(method) => {
                    match methods.iter_mut().find(|m| m.1.name.text == method.name.text) {
                        Some(inherited) => *inherited = (declarer, method),
                        None => methods.push((declarer, method)),
                    }
                }
                Feature::Invariant(_) => {}
            }
        }
        let own = lineage[0].1;
        self.refuse_overloads(own);
        if fields.len() > MAX_FIELDS {
            let error = Diagnostic::new(
                Code::PastLimit,
                format!("a model has at most {MAX_FIELDS} fields"),
            );
            self.diagnostics.push(
                error.at(own.name.span, "this one has more").help("keep only what guards need"),
            );
            return None;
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
        let variables = nodes.variables(fields.iter().map(|field| field.1));
        facts.extend(text::are_strings(&mut nodes, &variables));
        let root = nodes.all(facts);
        let invariant = nodes.finish(root);
        if !invariant.holds(&fields.iter().map(|field| field.1.zero()).collect::<Vec<_>>()) {
            self.diagnostics.push(
                Diagnostic::new(
                    Code::BrokenModel,
                    "the invariant is false where every field is zero",
                )
                .at(own.name.span, "in this model")
                .help("that is the state of a new object, so let the invariant allow it"),
            );
        }
        Some(Model { name: &own.name, fields, invariant, methods })
    }

    /// The model, then the one that it extends, and so on.
    fn lineage(&mut self, mut definition: Definition) -> Option<Vec<Declarer<'p>>> {
        let mut lineage = Vec::new();
        loop {
            let written = &self.program.modules[definition.0].tree.models[definition.1];
            lineage.push((definition.0, written));
            let Some(parent) = &written.extends else { return Some(lineage) };
            definition = self.find_model(parent, definition.0)?;
            if lineage.len() > MAX_ANCESTORS {
                let message =
                    format!("this model extends itself, or more than {MAX_ANCESTORS} others");
                let error =
                    Diagnostic::new(Code::Cycle, message).at(lineage[0].1.name.span, "this one");
                self.diagnostics.push(error.help("remove an `extends`, or rename the model"));
                return None;
            }
        }
    }

    fn refuse_overloads(&mut self, model: &ast::Model) {
        let mut seen = std::collections::HashMap::new();
        for feature in &model.members {
            if let Feature::Method(ast::Method { name, .. }) = feature
                && let Some(first) = seen.insert(&name.text, name.span)
            {
                let error =
                    duplicate(&format!("the method {}", quoted(&name.text)), name.span, first);
                self.diagnostics.push(error.help("give each overload a name of its own"));
            }
        }
    }

    /// The type of a field or of a choice.
    pub(super) fn field_type(&mut self, name: &Name) -> Option<Type> {
        let known = Type::named(&name.text).or((name.text == "text").then_some(Type::Text));
        let ty = known.filter(|ty| ty.is_integer() || *ty == Type::Boolean);
        if ty.is_none() {
            self.diagnostics.push(
                Diagnostic::new(
                    Code::UnknownType,
                    format!("a model cannot hold a {}", quoted(&name.text)),
                )
                .at(name.span, "not a type for a field")
                .help("use `integral`, `boolean`, `text`, or an integer type such as `int`"),
            );
        }
        ty
    }
}

impl<'p> Model<'p> {
    /// Whether a method takes or gives this type of number.
    pub fn uses(&self, ty: Type) -> bool {
        let types = |(_, method): &(_, &'p ast::Method)| {
            method.parameters.iter().map(|p| &p.ty).chain(&method.result)
        };
        ty != Type::Boolean
            && self.methods.iter().flat_map(types).any(|name| Type::named(&name.text) == Some(ty))
    }

    /// The fields as those of `object`: `list.size`.
    pub fn fields_of(&self, object: &Name) -> Vec<(Name, Type)> {
        let name = |field: &Name| Name {
            text: format!("{}.{}", object.text, field.text),
            span: object.span,
        };
        self.fields.iter().map(|(field, ty)| (name(field), *ty)).collect()
    }
}
