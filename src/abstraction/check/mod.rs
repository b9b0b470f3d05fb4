//! Resolves names, expands instances and checks types.
//!
//! Every abstraction gets its tokens first, and its operations afterwards, so that two may convert
//! to each other.

mod function;
mod lookup;
mod method;
mod model;
mod names;
mod operations;
mod outline;
mod parts;
mod product;
pub(super) mod rules;
mod sorts;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use heck::ToUpperCamelCase;

use super::prove::{Factors, ProductTokens};
use super::{Abstraction, Classifier, Domain, Places, Role};
use crate::base::diagnostic::{Context, Diagnostics, duplicate};
use crate::base::source::{Sources, Span};
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, Factor, Member};
use crate::typing::{
    Constant, Definition, Env, Model, Module, ModuleId, Program, Scope, Subject, allows, instance,
    refuse_duplicates,
};
use outline::Outline;

/// What a program defines. It means something only if no error was reported.
pub(crate) struct Checked {
    pub abstractions: Vec<Abstraction>,
    /// The names of the definitions that have an instance.
    pub instantiated: Vec<Span>,
    /// The abstractions that a rewrite system names as types, by the place of each first factor.
    pub sorts: HashMap<Span, Arc<Domain>>,
}

/// The root's abstractions extend `as_type` if that is given. Only the `prover`
/// knows what tokens a product has. `sorts` are the types that the root uses, with their own names.
pub(crate) fn check<'p>(
    program: &'p Program,
    sorts: &[(Option<&ast::Name>, &'p [Factor])],
    sources: &Sources,
    as_type: Option<Type>,
    prover: &mut dyn FnMut(Factors) -> ProductTokens,
    diagnostics: &mut Diagnostics,
) -> Checked {
    let mut checker = Checker::new(program, sources, as_type, prover, diagnostics);
    for module in (0..program.modules.len()).filter(|&module| !program.modules[module].is_standard)
    {
        checker.outline_module(module);
    }
    let sorts = checker.sorts(sorts);
    checker.finish(sorts)
}

/// The abstraction that a module's factors make on the type or the model that is named, with the
/// names of the definitions that it is an instance of.
pub(crate) fn instantiate<'p>(
    program: &'p Program,
    module: ModuleId,
    factors: &'p [Factor],
    subject: &str,
    sources: &Sources,
    prover: &mut dyn FnMut(Factors) -> ProductTokens,
    diagnostics: &mut Diagnostics,
) -> Option<(Abstraction, Vec<Span>)> {
    let mut checker = Checker::new(program, sources, None, prover, diagnostics);
    let span = factors[0].span.to(factors[factors.len() - 1].span);
    let subject = checker.subject(&ast::Name { text: subject.to_owned(), span }, module)?;
    let (env, name) =
        (checker.env(module, subject), ast::Name { text: sources.text(span).to_owned(), span });
    let context = Context { is_quiet: true, ..checker.context(module, span) };
    let domain = checker.add_instance(&name, factors, &env, context)?;
    let Checked { abstractions, instantiated, .. } = checker.finish(HashMap::new());
    let instance = abstractions.into_iter().find(|found| Arc::ptr_eq(&found.domain, &domain))?;
    Some((instance, instantiated))
}

/// The names of the types and the models that are of a type parameter's kind.
pub(crate) fn subjects<'p>(program: &'p Program, parameter: &ast::TypeParameter) -> Vec<&'p str> {
    let is_first_name = |name: &&str| {
        Type::names().find(|other| Type::named(other) == Type::named(name)) == Some(name)
    };
    let types = Type::names().filter(is_first_name).map(|name| name as &str);
    let models = program.modules.iter().rev().flat_map(|module| &module.tree.models);
    let all: indexmap::IndexSet<_> = types.chain(models.map(|model| &*model.name.text)).collect();
    let fits = |name: &&str| allows(parameter, Type::named(name).unwrap_or(Type::Object));
    all.into_iter().filter(fits).collect()
}

fn tree(module: &Module) -> &ast::File {
    &module.tree
}

/// Members that may define operations, with what their names stand for.
struct Body<'p> {
    members: &'p [Member],
    env: Env<'p>,
}

struct Checker<'p, 'a> {
    program: &'p Program,
    sources: &'p Sources,
    as_type: Option<Type>,
    prover: &'a mut dyn FnMut(Factors) -> ProductTokens,
    diagnostics: &'a mut Diagnostics,
    abstraction_names: Scope<'p>,
    model_names: Scope<'p>,
    root_env: Env<'p>,
    named: HashMap<Definition, Option<Arc<Domain>>>,
    /// What stands for a method's numbers, unless `values` says otherwise.
    signs: HashMap<Type, Option<Arc<Domain>>>,
    models: HashMap<Definition, Option<Rc<Model<'p>>>>,
    /// The definitions that are being expanded, the outermost first.
    expanding: Vec<Definition>,
    instantiated: Vec<Definition>,
    abstractions: Vec<Abstraction>,
    /// For each abstraction, until its operations are checked.
    bodies: Vec<Vec<Body<'p>>>,
}

impl<'p, 'a> Checker<'p, 'a> {
    fn new(
        program: &'p Program,
        sources: &'p Sources,
        as_type: Option<Type>,
        prover: &'a mut dyn FnMut(Factors) -> ProductTokens,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let abstraction_names =
            |module| -> Vec<_> { tree(module).abstractions.iter().map(|a| &a.name).collect() };
        let model_names =
            |module| -> Vec<_> { tree(module).models.iter().map(|m| &m.name).collect() };
        Self {
            program,
            sources,
            as_type,
            prover,
            abstraction_names: Scope::new(program, "abstraction", abstraction_names, diagnostics),
            model_names: Scope::new(program, "model", model_names, diagnostics),
            root_env: Env::new(program, diagnostics),
            diagnostics,
            named: HashMap::new(),
            signs: HashMap::new(),
            models: HashMap::new(),
            expanding: Vec::new(),
            instantiated: Vec::new(),
            abstractions: Vec::new(),
            bodies: Vec::new(),
        }
    }

    fn outline_module(&mut self, module: ModuleId) {
        let tree = &self.program.modules[module].tree;
        for (position, written) in tree.models.iter().enumerate() {
            self.stand_in_for_model(Definition { module, position }, written);
        }
        for (position, written) in tree.abstractions.iter().enumerate() {
            if written.is_generic() {
                instance::check_header(written, self.diagnostics);
                parts::Parts::of(written, self.diagnostics);
            } else {
                self.named(Definition { module, position });
            }
        }
    }

    fn finish(mut self, sorts: HashMap<Span, Arc<Domain>>) -> Checked {
        // Operations may bring in more abstractions.
        for position in 0.. {
            let Some(abstraction) = self.abstractions.get(position) else { break };
            let (domain, context) = (Arc::clone(&abstraction.domain), abstraction.context.clone());
            let bodies = std::mem::take(&mut self.bodies[position]);
            let operations = self.within(context, |checker| checker.operations(&domain, &bodies));
            self.abstractions[position].operations = operations;
        }
        let names = self.instantiated.iter().map(|&definition| self.written(definition).name.span);
        Checked { instantiated: names.collect(), abstractions: self.abstractions, sorts }
    }

    fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.diagnostics.context, context);
        let result = work(self);
        self.diagnostics.context = outer;
        result
    }

    fn context(&self, module: ModuleId, definition: Span) -> Context {
        let is_quiet = module != self.program.root();
        Context { definition: Some(definition), is_quiet, ..Context::default() }
    }

    fn env(&self, module: ModuleId, subject: Subject<'p>) -> Env<'p> {
        self.root_env.at(module, subject)
    }

    fn written(&self, Definition { module, position }: Definition) -> &'p ast::Abstraction {
        &self.program.modules[module].tree.abstractions[position]
    }

    /// The domain of an abstraction that is not generic.
    fn named(&mut self, definition: Definition) -> Option<Arc<Domain>> {
        if let Some(known) = self.named.get(&definition) {
            return known.clone();
        }
        let (written, is_own) =
            (self.written(definition), definition.module == self.program.root());
        let domain = self.within(self.context(definition.module, written.span), |checker| {
            let declared = checker.subject(&written.extends, definition.module);
            let declared_type = declared.as_ref().map(|subject| subject.ty);
            let chosen = checker.as_type.filter(|_| is_own && declared_type != Some(Type::Object));
            let Some(subject) = chosen.map(Subject::scalar).or(declared) else {
                parts::Parts::of(written, checker.diagnostics);
                return None;
            };
            checker
                .diagnostics
                .report(crate::typing::for_tables(subject.ty, written.extends.span))?;
            let env = checker.env(definition.module, subject);
            checker.expanding.push(definition);
            let outline = checker.outline(written, &env);
            checker.expanding.pop();
            let role = if is_own { Role::Own } else { Role::Used };
            Some(checker.add(&written.name, outline?, &env.subject, declared_type?, role))
        });
        self.named.entry(definition).or_insert(domain).clone()
    }

    /// The abstraction that `values` gives one type in the methods of `owner`.
    fn values_domain(
        &mut self,
        owner: &Domain,
        factors: &'p [Factor],
        env: &Env<'p>,
    ) -> Option<Arc<Domain>> {
        let definition = self.find_abstraction(&factors[0].name, env.module)?;
        if let [Factor { arguments, .. }] = factors
            && arguments.is_empty()
            && !self.written(definition).is_generic()
            && let Some(named) = self.named(definition).filter(|named| named.ty() == env.subject.ty)
        {
            return Some(named);
        }
        let text = format!("{}{}", owner.name, env.subject.name().to_upper_camel_case());
        let name = ast::Name { text, span: owner.origin? };
        let context = Context { is_quiet: true, ..self.diagnostics.context.clone() };
        self.add_instance(&name, factors, env, context)
    }

    /// Adds an instance or a product that no definition names.
    fn add_instance(
        &mut self,
        name: &ast::Name,
        factors: &'p [Factor],
        env: &Env<'p>,
        context: Context,
    ) -> Option<Arc<Domain>> {
        self.within(context, |checker| {
            let outline = checker.combine(factors, env)?;
            Some(checker.add(name, outline, &env.subject, env.subject.ty, Role::Used))
        })
    }

    /// The standard library's `Signs`, on `ty`.
    fn signs(&mut self, ty: Type) -> Option<Arc<Domain>> {
        if let Some(known) = self.signs.get(&ty) {
            return known.clone();
        }
        let definition = self.standard("Signs");
        let (written, mut env) =
            (self.written(definition), self.env(definition.module, Subject::scalar(ty)));
        let parameter = written.type_parameter.as_ref().expect("`Signs` is generic");
        env.bindings.push((&parameter.name.text, Constant::Type(ty)));
        let text = format!("{}Signs", ty.to_string().to_upper_camel_case());
        let domain = self.within(self.context(definition.module, written.span), |checker| {
            let (name, outline) =
                (ast::Name { text, ..written.name }, checker.outline(written, &env)?);
            Some(checker.add(&name, outline, &env.subject, ty, Role::Used))
        });
        self.signs.entry(ty).or_insert(domain).clone()
    }

    /// An abstraction with one token, so that a model is proved even if nothing extends it.
    fn stand_in_for_model(&mut self, definition: Definition, written: &'p ast::Model) {
        self.within(self.context(definition.module, written.span), |checker| {
            let model = checker.model(definition)?;
            let span = written.name.span;
            let classifier = Classifier::constant(model.field_types(), model.invariant.clone());
            let env =
                checker.env(definition.module, Subject { ty: Type::Object, model: Some(model) });
            let outline = Outline {
                tokens: vec!["ANY".to_owned()],
                classifier,
                places: Places { name: span, tokens: vec![span], function: span, arms: vec![span] },
                default: None,
                one_to_one: Vec::new(),
                doc: None,
                token_docs: vec![None],
                bodies: vec![Body { members: &[], env: env.clone() }],
            };
            let role =
                if definition.module == checker.program.root() { Role::Model } else { Role::Used };
            Some(checker.add(&written.name, outline, &env.subject, Type::Object, role))
        });
    }

    fn add(
        &mut self,
        name: &ast::Name,
        outline: Outline<'p>,
        subject: &Subject,
        declared_type: Type,
        role: Role,
    ) -> Arc<Domain> {
        let fields = subject.model.iter().flat_map(|model| &model.fields);
        let domain = Arc::new(Domain {
            name: name.text.clone(),
            type_name: subject.name(),
            origin: Some(name.span),
            fields: fields.map(|(name, ty)| (name.text.clone(), *ty)).collect(),
            tokens: outline.tokens,
            classifier: Arc::new(outline.classifier),
        });
        let abstraction = Abstraction {
            domain: Arc::clone(&domain),
            role,
            context: self.diagnostics.context.clone(),
            declared_type,
            places: Places { name: name.span, ..outline.places },
            default: outline.default,
            one_to_one: outline.one_to_one,
            doc: outline.doc.map(str::to_owned),
            token_docs: outline.token_docs,
            operations: Vec::new(),
        };
        self.abstractions.push(abstraction);
        self.bodies.push(outline.bodies);
        domain
    }
}
