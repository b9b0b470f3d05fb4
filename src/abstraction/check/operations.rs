//! Gathers an abstraction's operations: the built-in ones, and those that the user defines.

use std::collections::HashMap;
use std::sync::Arc;

use heck::ToUpperCamelCase;

use super::rules::{self, operator_of};
use super::{Body, Checker, duplicate};
use crate::abstraction::operation::{MAX_CELLS, Meaning};
use crate::abstraction::{Domain, Operation, OperationRules};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Node, Nodes, Op, Overflow, Type};
use crate::syntax::ast::{self, Member, Name};
use crate::typing::Env;
use crate::typing::Expressions;

pub(super) const MAX_OPERANDS: usize = 8;

/// What one member says: an operation's name and place, and perhaps its meaning and its rules.
struct Entry<'p> {
    name: String,
    place: Span,
    defined: Option<Operation>,
    rules: &'p [ast::Rule],
}

impl<'p> Checker<'p, '_> {
    pub(super) fn operations(
        &mut self,
        domain: &Arc<Domain>,
        bodies: &[Body<'p>],
    ) -> Vec<OperationRules> {
        let given: Vec<_> = match bodies.last().and_then(|body| body.env.subject.model.clone()) {
            Some(model) => self.methods(&model, domain, bodies),
            None => {
                let ops = Op::TABULATED.into_iter().filter(|op| op.applies_to(domain.ty()));
                ops.map(|op| Operation::built_in(op, domain)).collect()
            }
        };
        let mut all: Vec<_> = given.into_iter().map(OperationRules::from).collect();
        for Body { members, env } in bodies {
            let mut seen = HashMap::new();
            for member in *members {
                let Some(entry) = self.entry(member, domain, env) else { continue };
                if let Some(first) = seen.insert(entry.name.clone(), entry.place) {
                    let what = format!("the operation {}", quoted(&entry.name));
                    let error = duplicate(&what, entry.place, first);
                    self.diagnostics
                        .push(error.help("move these rules into the first block, or rename one"));
                } else {
                    self.enter(entry, env, &mut all);
                }
            }
        }
        all
    }

    fn enter(&mut self, entry: Entry<'p>, env: &Env<'p>, all: &mut Vec<OperationRules>) {
        let known = all.iter().position(|known| known.operation.name == entry.name);
        let position = known.unwrap_or(all.len());
        match (entry.defined, known) {
            (Some(defined), _) => {
                let replaced = position..(position + 1).min(all.len());
                all.splice(replaced, [defined.into()]);
            }
            (None, Some(_)) => {}
            (None, None) => {
                let message =
                    format!("`{}` has no method {}", env.subject.name(), quoted(&entry.name));
                let names = all.iter().map(|known| &*known.operation.name);
                let error =
                    Diagnostic::new(Code::NoSuchOperation, message).at(entry.place, "unknown");
                let error = error.suggest(&entry.name, names, "add it to the model");
                return self.diagnostics.push(error);
            }
        }
        let OperationRules { operation, rules } = &mut all[position];
        *rules = rules::check(operation, entry.rules, env, self.diagnostics);
    }

    fn entry(
        &mut self,
        member: &'p Member,
        domain: &Arc<Domain>,
        env: &Env<'p>,
    ) -> Option<Entry<'p>> {
        let is_object = domain.ty() == Type::Object;
        let (place, suits) = match member {
            Member::Block(block) => (block.header, !is_object),
            Member::Operation(written) => (written.name.span, !is_object),
            Member::Conversion(_, target) => (target.span, !is_object),
            Member::Values(name, _) | Member::Method(name, _) => (name.span, is_object),
            _ => return None,
        };
        if !suits {
            let message = format!("this does not apply to `{}`", domain.type_name);
            let help = "numbers have `operator`, `test` and `operation`; objects have `method` and `values`";
            let error = Diagnostic::new(Code::NoSuchOperation, message).at(place, "not here");
            return self.diagnostics.fail(error.help(help));
        }
        let (name, defined, rules) = match member {
            Member::Block(block) => {
                let op = self.diagnostics.report(operator_of(block, domain.ty()))?;
                (op.name().to_owned(), None, &block.rules[..])
            }
            Member::Method(name, rules) => (name.text.clone(), None, &rules[..]),
            Member::Operation(written) => {
                let defined = self.defined(written, domain, env)?;
                (written.name.text.clone(), Some(defined), &written.rules[..])
            }
            Member::Conversion(keyword, target) => {
                let conversion = self.conversion(*keyword, target, domain, env)?;
                (conversion.name.clone(), Some(conversion), &[][..])
            }
            _ => return None,
        };
        if defined.as_ref().is_some_and(|defined| !self.fits_a_table(defined, place)) {
            return None;
        }
        Some(Entry { name, place, defined, rules })
    }

    pub(super) fn fits_a_table(&mut self, operation: &Operation, place: Span) -> bool {
        let sizes = operation.operands.iter().map(|domain| domain.tokens.len());
        let fits = sizes.len() <= MAX_OPERANDS && sizes.fold(1, usize::saturating_mul) <= MAX_CELLS;
        if !fits {
            let message =
                format!("a table has at most {MAX_OPERANDS} operands and {MAX_CELLS} cells");
            let error = Diagnostic::new(Code::PastLimit, message).at(place, "this one has more");
            self.diagnostics
                .push(error.help("use fewer operands, or coarser abstractions for them"));
        }
        fits
    }

    fn defined(
        &mut self,
        written: &'p ast::Operation,
        owner: &Arc<Domain>,
        env: &Env<'p>,
    ) -> Option<Operation> {
        let name = &written.name;
        let refusal = match written.operands.first() {
            _ if Op::TABULATED.iter().any(|op| op.name() == name.text) => {
                Some((Code::Duplicate, "is a built-in operation", "choose another name"))
            }
            Some((_, None)) => None,
            _ => Some((
                Code::WrongArity,
                "must begin with an operand of this abstraction",
                "give it a first operand, without a `:`",
            )),
        };
        if let Some((code, problem, help)) = refusal {
            let error = Diagnostic::new(code, format!("{} {problem}", quoted(&name.text)));
            return self.diagnostics.fail(error.at(name.span, "defined here").help(help));
        }
        let mut domain = |ty: Option<&Name>| {
            ty.map_or(Some(Arc::clone(owner)), |ty| self.scalar_domain(ty, env))
        };
        let operands: Vec<_> = written.operands.iter().map(|(_, ty)| domain(ty.as_ref())).collect();
        let (result, operands) =
            (domain(written.result.as_ref())?, operands.into_iter().collect::<Option<Vec<_>>>()?);
        let names = written.operands.iter().map(|(name, _)| name.clone());
        let variables = names.zip(operands.iter().map(|domain| domain.ty())).collect();
        let mut expressions = Expressions::new(owner.ty(), variables, self.diagnostics);
        let may_test = written.result.is_none();
        let root = expressions.value(written.body, result.ty(), may_test, env, self.diagnostics)?;
        let (nodes, roots) = expressions.finish(&[root]);
        let is_test = may_test && nodes.type_of(roots[0]) == Type::Boolean;
        Some(Operation {
            name: name.text.clone(),
            doc: env.file.doc(written.keyword).map(str::to_owned),
            parameters: written.operands.iter().map(|(name, _)| name.text.clone()).collect(),
            operands,
            result: if is_test { Domain::truth() } else { result },
            meaning: Meaning::Defined(nodes.finish(roots[0])),
        })
    }

    fn conversion(
        &mut self,
        keyword: Span,
        target: &Name,
        owner: &Arc<Domain>,
        env: &Env<'p>,
    ) -> Option<Operation> {
        let result = self.scalar_domain(target, env)?;
        let (from, to) = (owner.ty(), result.ty());
        if !from.casts_to(to) {
            return self.diagnostics.fail(crate::typing::no_cast(from, to, target.span));
        }
        let mut nodes = Nodes::default();
        let value = nodes.variable(0, from);
        let root =
            if from == to { value } else { nodes.push(Node::Cast(Overflow::Wraps, value), to) };
        let name = format!("to{}", target.text.to_upper_camel_case());
        let conversion = Operation::defined(vec![Arc::clone(owner)], result, nodes.finish(root));
        Some(Operation { name, doc: env.file.doc(keyword).map(str::to_owned), ..conversion })
    }

    /// `boolean`, or an abstraction of numbers or booleans that has a name of its own.
    pub(super) fn scalar_domain(&mut self, name: &Name, env: &Env<'p>) -> Option<Arc<Domain>> {
        if name.text == "boolean" {
            return Some(Domain::truth());
        }
        let problem = match env.type_named(&name.text) {
            Some(_) => "is a type, and a table needs an abstraction",
            None => {
                let definition = self.find_abstraction(name, env.module)?;
                if self.written(definition).is_generic() {
                    "is generic, and only an instance has tokens"
                } else {
                    match self.named(definition)? {
                        domain if domain.ty() == Type::Object => "is an abstraction of objects",
                        domain => return Some(domain),
                    }
                }
            }
        };
        let error =
            Diagnostic::new(Code::TypeMismatch, format!("{} {problem}", quoted(&name.text)));
        let help = "define one such as `abstraction Wide extends long = Signs;`, and name that";
        self.diagnostics.fail(error.at(name.span, "cannot be used here").help(help))
    }
}
