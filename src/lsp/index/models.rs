//! The names in models of objects.

use super::expressions::{Context, Holder};
use super::{Kind, Resolver, Symbol, lineage};
use crate::syntax::ast::{self, Effect, Feature, Name};
use crate::typing::{DeclaredMethod, Definition};

impl<'p> Resolver<'p> {
    fn written_model(&self, definition: Definition) -> &'p ast::Model {
        &self.tree(definition.module).models[definition.position]
    }

    pub(super) fn model_lineage(&self, model: Definition) -> Vec<Definition> {
        lineage(model, |model| {
            self.models.find(self.written_model(model).extends.as_ref()?.into(), model.module, None)
        })
    }

    pub(super) fn model_fields(&self, models: &[Definition]) -> Vec<Holder<'p>> {
        let features = models.iter().flat_map(|&model| &self.written_model(model).members);
        let fields = features.filter_map(|feature| match feature {
            Feature::Field(field) => Some(Symbol::declared(&field.name, Kind::Field)),
            _ => None,
        });
        fields.map(|symbol| Holder { symbol, domain: None }).collect()
    }

    pub(super) fn methods(&self, models: &[Definition]) -> Vec<DeclaredMethod<'p>> {
        let of_model = |&model: &Definition| {
            let ast::Model { name: declarer, members, .. } = self.written_model(model);
            members.iter().filter_map(move |feature| match feature {
                Feature::Method(written) => {
                    Some(DeclaredMethod { module: model.module, declarer, written })
                }
                _ => None,
            })
        };
        models.iter().flat_map(of_model).collect()
    }

    pub(super) fn method_symbols(&self, model: Definition) -> Vec<Symbol<'p>> {
        let methods = self.methods(&self.model_lineage(model));
        Symbol::overriding(
            &Vec::from_iter(methods.iter().map(|method| &method.written.name)),
            Kind::Method,
        )
    }

    pub(super) fn model(&self, definition: Definition) {
        let written = self.written_model(definition);
        self.declare(&written.name, Kind::Model);
        if let Some(parent) = &written.extends {
            self.refer_to_definition(parent, &self.models, None);
        }
        let fields = self.model_fields(&self.model_lineage(definition));
        let context = Context { locals: fields.clone(), fields, ..Context::default() };
        let methods = self.method_symbols(definition);
        for feature in &written.members {
            match feature {
                Feature::Field(field) => {
                    self.declare(&field.name, Kind::Field);
                    self.type_in_model(&field.ty, written);
                }
                &Feature::Invariant(condition) => _ = self.expression(condition, &context),
                Feature::Method(method) => {
                    self.refer(&method.name, methods.iter().cloned());
                    self.method(method, written, context.clone());
                }
            }
        }
    }

    fn type_in_model(&self, name: &'p Name, model: &'p ast::Model) {
        let own =
            [Symbol::declared(&model.name, Kind::Model), Symbol::built_in("text", Kind::Type)];
        if self.refer(name, own).or_else(|| self.refer_to_type(name, &Context::default())).is_none()
        {
            self.refer_to_definition(name, &self.abstractions, None);
        }
    }

    fn method(&self, method: &'p ast::Method, model: &'p ast::Model, mut context: Context<'p>) {
        // A constructor has no object to read, so its parameters may be named like the fields.
        let inputs = || method.parameters.iter().chain(&method.choices);
        self.parameters(inputs().map(|input| &input.name), &mut context);
        inputs()
            .map(|input| &input.ty)
            .chain(&method.result)
            .for_each(|ty| self.type_in_model(ty, model));
        let guards = method.cases.iter().filter_map(|case| case.guard).chain(method.condition);
        guards.for_each(|guard| _ = self.expression(guard, &context));
        for effect in method.cases.iter().flat_map(|case| &case.effects) {
            match effect {
                Effect::Assign(field, value) => {
                    self.refer(field, context.fields.iter().map(|field| field.symbol.clone()));
                    self.expression(*value, &context);
                }
                Effect::Return(value) => {
                    value.iter().for_each(|&value| _ = self.expression(value, &context))
                }
                Effect::Throw(exception) => self.record(exception.span, Kind::Type, None),
            }
        }
    }
}
