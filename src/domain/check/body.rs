//! Type-checks the lines of a block, and makes its routine.

use std::rc::Rc;

use super::plan::{Planned, Source, Text};
use super::{Outline, derived, product};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, count, quoted};
use crate::base::source::Span;
use crate::domain::routine::{LoopInvariant, LoopVariable, Variable};
use crate::domain::{Block, Loop, Origin, Role, Routine, Statement};
use crate::logic::concrete::{NodeId, Type};
use crate::syntax::ast::{ExprId, Name};
use crate::syntax::domain::{self as syntax, Line, Value};
use crate::typing::{Callee, Carrier, Constant, DomainId, Env, Expressions, Sort, Vocabulary};

const MAX_ROUNDS: i64 = 256;

/// A routine that is being written.
pub(super) struct Builder<'a> {
    pub planned: &'a Planned<'a>,
    pub carriers: &'a [Carrier],
    pub expressions: Expressions,
    pub parameters: Vec<NodeId>,
    result: Option<Sort>,
    statements: Vec<Statement>,
}

pub(super) fn compile<'a>(
    planned: &'a Planned<'a>,
    all: &[Planned],
    outlines: &[Outline],
    carriers: &'a Rc<[Carrier]>,
    diagnostics: &mut Diagnostics,
) -> Option<Block> {
    let (outline, errors) = (&outlines[planned.domain], diagnostics.errors());
    let others = if let Source::Text(text) = &planned.source { &text.others[..] } else { &[] };
    let constructors = [planned.domain].into_iter().chain(others.iter().copied());
    let constructors = constructors.flat_map(|domain| {
        outlines[domain].constructors.iter().map(move |&name| (name.to_owned(), domain))
    });
    // In a reduction, `T` and `{}` are those of the factor that has it, and in a conversion the target's.
    let home = if let Role::Reduce(_) | Role::Convert(_) = planned.role {
        others.last().copied()
    } else {
        None
    };
    let vocabulary = Vocabulary {
        carriers: Rc::clone(carriers),
        domain: home.unwrap_or(planned.domain),
        constructors: constructors.collect(),
    };
    let mut expressions = Expressions::of_domain(outline.ty, vocabulary);
    let parameters =
        planned.parameters.iter().map(|sort| expressions.input(sort.clone())).collect();
    let mut builder = Builder {
        planned,
        carriers,
        expressions,
        parameters,
        result: planned.result.clone(),
        statements: Vec::new(),
    };
    builder.handle_empty_arguments();
    let cases_for_empty = builder.statements.len();
    let (origin, names, doc) = match &planned.source {
        Source::Text(text) => {
            builder.text(text, diagnostics);
            (Origin::Written(text.header), text.parameters, text.env.file.doc(text.header))
        }
        Source::Meaning(operation, env) => {
            builder.meaning(operation, env, diagnostics);
            (Origin::Derived, &operation.operands[..], env.file.doc(operation.keyword))
        }
        &Source::Operator(op) => {
            let (a, b) = (builder.parameters[0], builder.parameters[op.arity() - 1]);
            let value = builder.expressions.graph.apply(op, a, b);
            builder.give(value);
            (Origin::Derived, &[][..], None)
        }
        Source::LeftOut if planned.role == Role::Invariant => {
            (builder.invariant(outline, diagnostics), &[][..], None)
        }
        Source::LeftOut if outline.domain.factors.is_empty() => {
            (derived::derive(&mut builder, all), &[][..], None)
        }
        Source::LeftOut => {
            (product::derive(&mut builder, &outline.domain.factors, all), &[][..], None)
        }
    };
    let Builder { expressions, parameters, result, statements, .. } = builder;
    // `contains` names only its last parameter.
    let unnamed = parameters.len().checked_sub(names.len())?;
    let parameter = |(position, node): (usize, NodeId)| {
        let written = position.checked_sub(unnamed).map(|position| names[position].text.clone());
        let letter = position.checked_sub(usize::from(matches!(planned.role, Role::Backward(_))));
        let usual = letter.map_or("result".into(), |at| char::from(b'a' + at as u8 % 26).into());
        Variable { name: written.unwrap_or(usual), node }
    };
    let parameters = parameters.into_iter().enumerate().map(parameter).collect();
    let (nodes, calls, places) = expressions.into_parts();
    let routine = Routine {
        nodes,
        calls,
        places,
        parameters,
        result: result?,
        body: statements,
        cases_for_empty,
    };
    let Planned { domain, name, role, .. } = planned;
    let (span, claims_best) = match &planned.source {
        Source::Text(text) => (Some(text.span), text.claims_best),
        Source::Meaning(operation, env) => (Some(env.file.exprs.span(operation.body)), false),
        _ => (None, false),
    };
    let block = Block {
        span,
        claims_best,
        domain: *domain,
        name: name.clone(),
        role: role.clone(),
        origin,
        doc: doc.map(str::to_owned),
        routine,
    };
    (diagnostics.errors() == errors).then_some(block)
}

/// Whether an operation that the user defines is a condition.
pub(super) fn is_test(
    operation: &syntax::Operation,
    env: &Env,
    diagnostics: &mut Diagnostics,
) -> Option<bool> {
    let ty = env.subject.ty;
    let vocabulary =
        Vocabulary { carriers: Rc::new([Carrier::bare(ty)]), domain: 0, constructors: Vec::new() };
    let mut expressions = Expressions::of_domain(ty, vocabulary);
    for operand in &operation.operands {
        let input = expressions.input(Sort::Scalar(ty));
        expressions.bind(std::slice::from_ref(operand), Some(input), diagnostics);
    }
    let result = expressions.value(operation.body, ty, true, env, diagnostics)?;
    Some(expressions.sort_of(result) == Sort::BOOLEAN)
}

impl Builder<'_> {
    pub fn case(&mut self, guard: NodeId, value: NodeId) {
        self.statements.push(Statement::Return { guard, value, span: None });
    }

    pub fn give(&mut self, value: NodeId) {
        let always = self.expressions.truth(true);
        self.case(always, value);
    }

    /// `T` or `{}`, of the sort of the result.
    pub fn extremum(&mut self, is_top: bool) -> NodeId {
        let sort = self.result.as_ref().expect("only a rank has no sort yet");
        self.expressions.extremum(is_top, sort).expect("the result is no number")
    }

    /// Calls a block of this domain.
    pub fn call(&mut self, name: &str, arguments: &[NodeId]) -> NodeId {
        self.expressions.call_block(self.planned.domain, name, arguments)
    }

    /// The one element, or a tuple of several.
    pub fn together(&mut self, elements: Vec<NodeId>) -> NodeId {
        if let [only] = elements[..] { only } else { self.expressions.tuple(elements) }
    }

    /// The inverse of [`Self::together`].
    pub fn apart(&mut self, together: NodeId) -> Vec<NodeId> {
        match self.expressions.sort_of(together) {
            Sort::Tuple(all) => {
                (0..all.len()).map(|position| self.expressions.part(together, position)).collect()
            }
            _ => vec![together],
        }
    }

    pub fn outcome(&mut self, can_be_true: NodeId, can_be_false: NodeId) -> NodeId {
        self.expressions.call_node(
            Callee::Build,
            vec![can_be_true, can_be_false],
            Sort::Outcome(self.planned.domain),
        )
    }

    pub fn can_be(&mut self, outcome: NodeId, truth: bool) -> NodeId {
        self.expressions.part(outcome, usize::from(!truth))
    }

    /// What `{}` gives is the same for every domain, so no author writes it.
    fn handle_empty_arguments(&mut self) {
        let parameters = self.parameters.clone().into_iter().zip(&self.planned.parameters);
        let elements = parameters.filter(|(_, sort)| matches!(sort, Sort::Element(_)));
        let empty: Vec<_> =
            elements.map(|(element, _)| self.expressions.is_empty(element)).collect();
        let results = match self.planned.role {
            Role::Invariant | Role::Rank => return,
            _ if empty.is_empty() => return,
            Role::Contains => vec![self.expressions.truth(false)],
            Role::Join | Role::Widen => vec![self.parameters[1], self.parameters[0]],
            Role::Order => vec![self.expressions.truth(true), self.expressions.truth(false)],
            _ => {
                let (is_any_empty, nothing) =
                    (self.expressions.graph.chain(false, empty), self.extremum(false));
                return self.case(is_any_empty, nothing);
            }
        };
        empty.into_iter().zip(results).for_each(|(is_empty, result)| self.case(is_empty, result));
    }

    /// In `invariant` and `contains`, the fields go by their bare names.
    fn bind_fields(&mut self, domain: DomainId, place: Span, diagnostics: &mut Diagnostics) {
        for (position, field) in self.carriers[domain].fields.iter().enumerate() {
            let value = self.expressions.part(self.parameters[0], position);
            self.expressions.bind(
                &[Name { text: field.name.clone(), span: place }],
                Some(value),
                diagnostics,
            );
        }
    }

    fn invariant(&mut self, outline: &Outline, diagnostics: &mut Diagnostics) -> Origin {
        self.bind_fields(self.planned.domain, outline.domain.span, diagnostics);
        let written = &outline.members.invariants;
        let conditions = written
            .iter()
            .filter_map(|line| self.expressions.guard(Some(line.member), &line.env, diagnostics));
        let conditions = conditions.collect();
        let all = self.expressions.graph.chain(true, conditions);
        self.give(all);
        written
            .last()
            .map_or(Origin::Default, |line| Origin::Written(line.env.file.exprs.span(line.member)))
    }

    fn bind_parameters(&mut self, names: &[Name], diagnostics: &mut Diagnostics) {
        for (name, &input) in names.iter().rev().zip(self.parameters.iter().rev()).rev() {
            self.expressions.bind(std::slice::from_ref(name), Some(input), diagnostics);
        }
    }

    fn meaning(
        &mut self,
        operation: &syntax::Operation,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        self.bind_parameters(&operation.operands, diagnostics);
        let precondition = self.expressions.guard(operation.precondition, env, diagnostics);
        let value = self.expressions.result(
            &Value::Expression(operation.body),
            self.result.as_ref(),
            env,
            diagnostics,
        )?;
        self.case(precondition?, value);
        Some(())
    }

    fn text(&mut self, text: &Text, diagnostics: &mut Diagnostics) {
        let is_contains = self.planned.role == Role::Contains;
        let wanted = self.parameters.len() - usize::from(is_contains);
        if text.parameters.len() != wanted {
            let names = match self.planned.role {
                Role::Contains | Role::Abstract => &["n"][..],
                Role::Backward(_) => &["result", "a", "b", "c", "d", "e", "f", "g", "h"],
                _ => &["a", "b", "c", "d", "e", "f", "g", "h"],
            };
            let message =
                format!("{} takes {}", quoted(&self.planned.name), count(wanted, "parameter"));
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(text.header, format!("given {}", text.parameters.len()));
            let help = format!("write `({})`", names[..wanted.min(names.len())].join(", "));
            return diagnostics.push(error.help(if wanted == 0 { "remove them" } else { &help }));
        }
        if is_contains {
            self.bind_fields(self.planned.domain, text.header, diagnostics);
        }
        self.bind_parameters(text.parameters, diagnostics);
        for line in text.body {
            self.line(line, &text.env, false, diagnostics);
        }
        if !matches!(text.body.last(), Some(Line::Case { .. } | Line::Damaged)) {
            let error = Diagnostic::new(Code::MissingPart, "a block ends with a case");
            return diagnostics.push(
                error.at(text.header, "this one does not").help("end it with `_ -> RESULT;`"),
            );
        }
        let is_integer = |sort: &Sort| sort.ty().is_integer();
        let is_rank = |sort: &Sort| {
            is_integer(sort) || matches!(sort, Sort::Tuple(all) if all.iter().all(is_integer))
        };
        if self.planned.role == Role::Rank && !self.result.as_ref().is_some_and(is_rank) {
            let error =
                Diagnostic::new(Code::TypeMismatch, "a rank is an integer, or a tuple of integers");
            diagnostics.push(
                error
                    .at(text.header, "this gives something else")
                    .help("count what widening can still change"),
            );
        }
    }

    fn infer(&mut self, root: ExprId, env: &Env, diagnostics: &mut Diagnostics) -> Option<NodeId> {
        self.expressions.result(&Value::Expression(root), None, env, diagnostics)
    }

    fn note(&mut self, name: &str, node: NodeId, root: ExprId, env: &Env) {
        let variable = Variable { name: name.to_owned(), node };
        self.statements.push(Statement::Let { variable, span: Some(env.file.exprs.span(root)) });
    }

    fn line(
        &mut self,
        line: &Line,
        env: &Env,
        is_in_loop: bool,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let (place, problem, help) = match *line {
            Line::Let(ref names, root) => {
                let value = self.infer(root, env, diagnostics);
                self.expressions.bind(names, value, diagnostics);
                self.note(
                    if let [only] = &names[..] { &only.text } else { "tuple" },
                    value?,
                    root,
                    env,
                );
                return Some(());
            }
            Line::Case { guard, ref value, span } => {
                let guard = self.expressions.guard(guard, env, diagnostics);
                let value =
                    self.expressions.result(value, self.result.as_ref(), env, diagnostics)?;
                self.result.get_or_insert_with(|| self.expressions.sort_of(value));
                self.statements.push(Statement::Return { guard: guard?, value, span: Some(span) });
                return Some(());
            }
            Line::Assign(ref name, root)
                if is_in_loop && self.expressions.bound(&name.text).is_some() =>
            {
                let sort = self.expressions.sort_of(self.expressions.bound(&name.text)?);
                let value = self.expressions.result(
                    &Value::Expression(root),
                    Some(&sort),
                    env,
                    diagnostics,
                )?;
                self.expressions.rebind(&name.text, value);
                self.note(&name.text, value, root, env);
                return Some(());
            }
            Line::Loop(ref looped) if !is_in_loop => return self.repeat(looped, env, diagnostics),
            Line::Damaged => return None,
            Line::Assign(ref name, _) => (
                name.span,
                "only a loop can assign, and only to an earlier name",
                "write `let NAME = VALUE;`",
            ),
            Line::Loop(ref looped) => (
                looped.index.span,
                "loops cannot be nested",
                "move the inner one into a block of its own, and call that",
            ),
            Line::Invariant { span, .. } => {
                (span, "an invariant is the last line of a loop", "move it there, or remove it")
            }
        };
        diagnostics.push(Diagnostic::new(Code::Syntax, problem).at(place, "not here").help(help));
        None
    }

    fn range(
        &self,
        looped: &syntax::Loop,
        ty: Type,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<[i64; 2]> {
        let [first, last] =
            [looped.first, looped.last].map(|end| env.compute(end, Constant::integer, diagnostics));
        let (first, last) = (first?, last?);
        if last < first {
            return Some([1, 0]);
        }
        let ends = [first, last].map(|end| {
            i32::try_from(&end).ok().map(i64::from).filter(|_| ty.integer(end).is_some())
        });
        let fitting = ends[0].zip(ends[1]).filter(|&(first, last)| last - first < MAX_ROUNDS);
        diagnostics.report(fitting.map(<[_; 2]>::from).ok_or_else(|| {
            let message = format!(
                "a loop has at most {MAX_ROUNDS} rounds, and its index must fit `{ty}` and `int`"
            );
            Diagnostic::new(Code::PastLimit, message)
                .at(looped.index.span, "this index")
                .help("use a range like `0..WIDTH - 1`")
        }))
    }

    fn repeat(
        &mut self,
        looped: &syntax::Loop,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let ty = Some(env.subject.ty).filter(|ty| ty.is_integer()).unwrap_or(Type::INT);
        let [first, last] = self.range(looped, ty, env, diagnostics)?;
        let assigned = looped.body.iter().filter_map(|line| {
            if let Line::Assign(name, _) = line { Some(&*name.text) } else { None }
        });
        let mut state = Vec::new();
        for name in indexmap::IndexSet::<_>::from_iter(assigned) {
            let Some(initial) = self.expressions.bound(name) else { continue };
            let [current, last] =
                [(); 2].map(|()| self.expressions.input(self.expressions.sort_of(initial)));
            self.expressions.rebind(name, current);
            state.push(LoopVariable {
                current: Variable { name: name.to_owned(), node: current },
                initial,
                next: current,
                last,
            });
        }
        let (outer, known) = (std::mem::take(&mut self.statements), self.expressions.names_bound());
        let index = Variable {
            name: looped.index.text.clone(),
            node: self.expressions.input(Sort::Scalar(ty)),
        };
        self.expressions.bind(std::slice::from_ref(&looped.index), Some(index.node), diagnostics);
        let (lines, invariant) = match looped.body.split_last() {
            Some((Line::Invariant { members, condition, span }, lines)) => {
                (lines, self.loop_invariant(members, *condition, *span, env, diagnostics))
            }
            _ => (&looped.body[..], None),
        };
        for line in lines {
            self.line(line, env, true, diagnostics);
        }
        self.expressions.forget_names_after(known);
        for variable in &mut state {
            variable.next = self.expressions.bound(&variable.current.name)?;
            self.expressions.rebind(&variable.current.name, variable.last);
        }
        let body = std::mem::replace(&mut self.statements, outer);
        let invariant = invariant.filter(|_| first <= last);
        self.statements.push(Statement::Loop(Loop {
            index,
            range: first..=last,
            state,
            body,
            invariant,
        }));
        Some(())
    }

    fn loop_invariant(
        &mut self,
        names: &[Name],
        condition: ExprId,
        span: Span,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<LoopInvariant> {
        let wanted = self.planned.role.members();
        if names.len() != wanted {
            let error = Diagnostic::new(
                Code::WrongArity,
                format!("an invariant of this block names {}", count(wanted, "value")),
            );
            let help = "name one member of each operand, like `invariant (x, y) = ...;`";
            diagnostics.push(error.at(span, format!("given {}", names.len())).help(help));
            return None;
        }
        let known = self.expressions.names_bound();
        let member = |name| {
            let input = self.expressions.input(Sort::Scalar(env.subject.ty));
            self.expressions.bind(std::slice::from_ref(name), Some(input), diagnostics);
            input
        };
        let members = names.iter().map(member).collect();
        let condition = self.expressions.guard(Some(condition), env, diagnostics);
        self.expressions.forget_names_after(known);
        Some(LoopInvariant { members, condition: condition?, span })
    }
}
