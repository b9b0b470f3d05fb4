//! Turns a model's methods into operations on one abstraction of it.
//!
//! A method's inputs are the object's fields, the arguments and the choices. Its result domain
//! classifies those inputs by the outcome: the object's next token, and what is returned or thrown.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::{Body, Checker, duplicate};
use crate::abstraction::classifier::Arm;
use crate::abstraction::operation::{Exit, Meaning, Method, Outcome};
use crate::abstraction::tokens::MAX_TOKENS;
use crate::abstraction::{Classifier, Domain, Operation};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::typing::Expressions;
use crate::typing::{DeclaredMethod, Model};
use crate::typing::{Env, Subject};

use crate::logic::concrete::{Formula, NodeId, Nodes, Type, text};
use crate::syntax::ast::{self, Effect, Member, Name};

/// The abstraction that stands for each type among the arguments and results.
type Values = HashMap<Type, Option<Arc<Domain>>>;

struct Signature<'a> {
    object: &'a Arc<Domain>,
    written: &'a ast::Method,
    model: &'a Model<'a>,
    /// With the object first, except in a constructor.
    operands: Vec<Arc<Domain>>,
    returns: Option<Arc<Domain>>,
}

/// A case whose expressions are checked.
struct Case {
    guard: NodeId,
    /// Each field afterwards.
    fields: Vec<NodeId>,
    value: Option<NodeId>,
    exception: Option<String>,
}

impl<'p> Checker<'p, '_> {
    pub(super) fn methods(
        &mut self,
        model: &Model<'p>,
        object: &Arc<Domain>,
        bodies: &[Body<'p>],
    ) -> Vec<Operation> {
        let mut values = Values::new();
        for Body { members, env } in bodies.iter().rev() {
            let mut seen = HashMap::new();
            for member in *members {
                let Member::Values(name, factors) = member else { continue };
                let Some(ty) = self.diagnostics.report(env.scalar_type(name)) else { continue };
                if let Some(first) = seen.insert(ty, name.span) {
                    let error = duplicate(&format!("`values {ty}`"), name.span, first);
                    self.diagnostics.push(error.help("remove one of them"));
                } else if !model.uses(ty) {
                    self.warn_of_unused_values(name, model);
                } else if let Entry::Vacant(slot) = values.entry(ty) {
                    let env = Env { subject: Subject::scalar(ty), ..env.clone() };
                    slot.insert(self.values_domain(object, factors, &env));
                }
            }
        }
        let check = |&method| self.method(model, method, object, &values);
        model.methods.iter().filter_map(check).collect()
    }

    /// A generic definition may serve models that have no use for it.
    fn warn_of_unused_values(&mut self, ty: &Name, model: &Model) {
        if self.diagnostics.context.owns(ty.span) {
            let message = format!("this abstracts no parameter or result in `{}`", model.name.text);
            let warning = Diagnostic::new(Code::DeadRule, message).at(ty.span, "has no effect");
            self.diagnostics
                .push(warning.help("name a number type that the methods have, such as `int`"));
        }
    }

    fn method(
        &mut self,
        model: &Model<'p>,
        DeclaredMethod { module, declarer, written }: DeclaredMethod<'p>,
        object: &Arc<Domain>,
        values: &Values,
    ) -> Option<Operation> {
        let env = self.env(module, Subject::scalar(Type::Integral));
        if let Some(result) = written.result.as_ref().filter(|_| written.is_constructor) {
            let error =
                Diagnostic::new(Code::TypeMismatch, "a constructor's result is the new object");
            self.diagnostics
                .push(error.at(result.span, "another type").help("remove it, with its `:`"));
        }
        if written.cases.is_empty() {
            let error = Diagnostic::new(Code::MissingPart, "a method needs at least one case");
            self.diagnostics
                .push(error.at(written.name.span, "has none").help("add `_ -> return;`"));
        }
        let mut domain = |name: &Name| match Type::named(&name.text) {
            _ if name.text == declarer.text => Some(Arc::clone(object)),
            // Another model's objects need not keep this one's invariant.
            None if self.is_misused_as_type(name, module) => {
                let (owner, shown) = (&declarer.text, quoted(&name.text));
                let message = format!("a method of `{owner}` cannot take or give {shown}");
                let help = "use a number, `boolean`, an abstraction, or this model; for no result, write no `:`";
                let error = Diagnostic::new(Code::TypeMismatch, message);
                self.diagnostics.fail(error.at(name.span, "not allowed").help(help))
            }
            Some(ty) if ty != Type::Boolean => {
                values.get(&ty).cloned().unwrap_or_else(|| self.signs(ty))
            }
            _ => self.scalar_domain(name, &env),
        };
        let receiver = (!written.is_constructor).then(|| Some(Arc::clone(object)));
        let operands: Vec<_> =
            receiver.into_iter().chain(written.parameters.iter().map(|p| domain(&p.ty))).collect();
        let returns = match &written.result {
            _ if written.is_constructor => Some(Arc::clone(object)),
            Some(result) => Some(domain(result)?),
            None => None,
        };
        let operands = operands.into_iter().collect::<Option<_>>()?;
        let signature = Signature { object, written, model, operands, returns };
        let mut variables = signature.variables();
        for choice in &written.choices {
            variables.push((choice.name.clone(), self.field_type(&choice.ty)?));
        }
        let operation = signature.operation(variables, &env, self.diagnostics)?;
        self.fits_a_table(&operation, written.name.span).then_some(operation)
    }
}

impl Signature<'_> {
    /// Whether assignments describe the object that is returned, and not this one.
    fn creates(&self) -> bool {
        self.returns.as_ref().is_some_and(|returns| Arc::ptr_eq(returns, self.object))
    }

    fn variables(&self) -> Vec<(Name, Type)> {
        let mut variables =
            if self.written.is_constructor { Vec::new() } else { self.model.fields.clone() };
        let domains = &self.operands[usize::from(!self.written.is_constructor)..];
        for (ast::Typed { name, .. }, domain) in self.written.parameters.iter().zip(domains) {
            match domain.ty() {
                Type::Object => variables.extend(self.model.fields_of(name)),
                ty => variables.push((name.clone(), ty)),
            }
        }
        variables
    }

    fn operation(
        self,
        variables: Vec<(Name, Type)>,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<Operation> {
        let written = self.written;
        let inputs: Vec<_> = variables.iter().map(|(name, ty)| (name.text.clone(), *ty)).collect();
        let mut expressions = Expressions::new(Type::Integral, variables, diagnostics);
        let condition = expressions.guard(written.condition, env, diagnostics);
        let check = |case| self.case(case, &mut expressions, env, diagnostics);
        let cases: Vec<_> = written.cases.iter().map(check).collect();
        let (cases, condition) = (cases.into_iter().collect::<Option<Vec<_>>>()?, condition?);
        let nodes = expressions.into_nodes();
        let arms = cases.iter().zip(0..).map(|(case, token)| Arm { guard: case.guard, token });
        let (arms, fields) = (arms.collect(), inputs.iter().map(|&(_, ty)| ty).collect());
        let (ty, tokens) = (Type::Object, cases.len());
        let mut by_case = Classifier { ty, fields, invariant: None, tokens, nodes, arms };
        by_case.invariant = Some(self.admissible(&by_case, condition));
        let (outcomes, classifier) = self.outcomes(&by_case, &cases);
        if outcomes.len() > MAX_TOKENS {
            let message = format!("`{}` has more than {MAX_TOKENS} outcomes", written.name.text);
            let error = Diagnostic::new(Code::PastLimit, message)
                .at(written.name.span, "one for each next token and result");
            return diagnostics.fail(error.help("use fewer tokens"));
        }
        let spell = |outcome: &Outcome| outcome.spell(self.object, self.returns.as_deref());
        let name = written.name.text.clone();
        let result = Domain {
            name: name.clone(),
            type_name: name.clone(),
            origin: None,
            fields: inputs,
            tokens: outcomes.iter().map(spell).collect(),
            classifier: Arc::new(classifier),
        };
        let receiver = (!written.is_constructor).then(|| "this".to_owned());
        let parameters = written.parameters.iter().map(|parameter| parameter.name.text.clone());
        let method = Method {
            is_constructor: written.is_constructor,
            choices: written.choices.iter().map(|choice| choice.name.text.clone()).collect(),
            place: written.name.span,
            case_places: written.cases.iter().map(|case| case.span).collect(),
            by_case,
            returns: self.returns,
            outcomes,
        };
        Some(Operation {
            name,
            doc: env.file.doc(written.keyword).map(str::to_owned),
            parameters: receiver.into_iter().chain(parameters).collect(),
            operands: self.operands,
            result: Arc::new(result),
            meaning: Meaning::Method(Box::new(method)),
        })
    }

    fn case(
        &self,
        case: &ast::Case,
        expressions: &mut Expressions,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<Case> {
        let guard = expressions.guard(case.guard, env, diagnostics);
        let fields = &self.model.fields;
        let before = |(index, (_, ty)): (usize, &(Name, Type))| match self.written.is_constructor {
            true => expressions.zero(*ty),
            false => expressions.variable(index),
        };
        let mut after: Vec<_> = fields.iter().enumerate().map(before).collect();
        let (mut value, mut exception, mut assigned) = (None, None, Vec::new());
        let returned = self.returns.as_ref().filter(|_| !self.creates());
        let refusal = |problem: &str, span, help| {
            Diagnostic::new(Code::TypeMismatch, problem).at(span, "in this case").help(help)
        };
        for effect in &case.effects {
            match (effect, returned) {
                (Effect::Assign(name, root), _) => {
                    let field = fields.iter().position(|(field, _)| field.text == name.text);
                    let Some(field) = field.filter(|field| !assigned.contains(field)) else {
                        let problem =
                            format!("{} is no field, or is assigned twice", quoted(&name.text));
                        let help = "assign each of the model's fields at most once";
                        return diagnostics.fail(refusal(&problem, name.span, help));
                    };
                    assigned.push(field);
                    let (_, ty) = fields[field];
                    after[field] = expressions.value(*root, ty, false, env, diagnostics)?;
                }
                (Effect::Throw(name), _) if case.effects.len() == 1 => {
                    exception = Some(name.text.clone())
                }
                (Effect::Throw(name), _) => {
                    let (problem, help) =
                        ("a case that throws changes nothing", "let `throw` stand alone");
                    return diagnostics.fail(refusal(problem, name.span, help));
                }
                (&Effect::Return(Some(root)), Some(returned)) if value.is_none() => {
                    value =
                        Some(expressions.value(root, returned.ty(), false, env, diagnostics)?);
                }
                (Effect::Return(None), _) => {}
                (Effect::Return(Some(_)), _) => {
                    let problem = "this case returns a value too many";
                    let help = "return one value, of the type after the method's `:`; for an object, assign its fields";
                    return diagnostics.fail(refusal(problem, case.span, help));
                }
            }
        }
        if returned.is_some() && value.is_none() && exception.is_none() {
            let problem = "this case returns no value";
            return diagnostics.fail(refusal(problem, case.span, "add `return VALUE`"));
        }
        Some(Case { guard: guard?, fields: after, value, exception })
    }

    /// The inputs that can happen: each object keeps its invariant, and the choices their condition.
    fn admissible(&self, by_case: &Classifier, condition: NodeId) -> Formula {
        by_case.formula_on_fields(|nodes, inputs| {
            let (mut facts, mut rest) = (Vec::new(), inputs);
            for operand in &self.operands {
                let fields = operand.classifier.take_fields(&mut rest);
                facts.push(operand.classifier.is_valid(nodes, fields));
            }
            facts.extend(text::are_strings(nodes, rest));
            facts.extend(nodes.inline(&by_case.nodes, &[condition], inputs));
            nodes.all(facts)
        })
    }

    /// Inputs have no outcome where no case applies, or the case traps or breaks the invariant.
    fn outcomes(&self, by_case: &Classifier, cases: &[Case]) -> (Vec<Outcome>, Classifier) {
        let assigns =
            |case: &ast::Case| case.effects.iter().any(|e| matches!(e, Effect::Assign(..)));
        let has_next =
            self.returns.is_none() || !self.creates() && self.written.cases.iter().any(assigns);
        let mut nodes = Nodes::default();
        let inputs = by_case.declare(&mut nodes);
        let mut guards: Vec<(Outcome, NodeId)> = Vec::new();
        for (case, is_taken) in cases.iter().zip(by_case.memberships(&mut nodes, &inputs)) {
            if let Some(exception) = &case.exception {
                guards
                    .push((Outcome { next: None, exit: Exit::Throw(exception.clone()) }, is_taken));
                continue;
            }
            let roots = [&case.fields[..], case.value.as_slice()].concat();
            let computed = nodes.inline(&by_case.nodes, &roots, &inputs);
            let (fields, value) = computed.split_at(case.fields.len());
            let mut facts = vec![is_taken];
            facts.extend(computed.iter().map(|&node| nodes.completes(node)).collect::<Vec<_>>());
            facts.push(self.object.classifier.is_valid(&mut nodes, fields));
            let succeeds = nodes.all(facts);
            let mut tokens_of = |domain: Option<&Arc<Domain>>, values| match domain {
                Some(domain) => {
                    let memberships = domain.classifier.memberships(&mut nodes, values);
                    (0..).map(Some).zip(memberships).collect()
                }
                None => vec![(None, succeeds)],
            };
            let nexts = tokens_of(Some(self.object).filter(|_| has_next), fields);
            let results =
                tokens_of(self.returns.as_ref(), if self.creates() { fields } else { value });
            for &(next, is_next) in &nexts {
                for &(result, is_result) in &results {
                    let guard = nodes.all(vec![succeeds, is_next, is_result]);
                    guards.push((Outcome { next, exit: Exit::Return(result) }, guard));
                }
            }
        }
        let mut outcomes: Vec<_> = guards.iter().map(|(outcome, _)| outcome.clone()).collect();
        outcomes.sort_by_key(|outcome| (matches!(outcome.exit, Exit::Throw(_)), outcome.clone()));
        outcomes.dedup();
        let positions: HashMap<_, _> = outcomes.iter().zip(0..).collect();
        let arm = |(outcome, guard): &(_, _)| Arm { guard: *guard, token: positions[outcome] };
        let arms = guards.iter().map(arm).collect();
        let classifier = Classifier { tokens: outcomes.len(), nodes, arms, ..by_case.clone() };
        (outcomes, classifier)
    }
}
