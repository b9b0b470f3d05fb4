//! Checks a rule or a set: which variables it binds, and what its names mean.

use std::collections::HashMap;

use super::{Checker, Meaning};
use crate::base::diagnostic::{Code, Diagnostic, closest, count, list, quoted};
use crate::base::source::Span;
use crate::spad::typed::{Label, Rule, Scope, Set, Term, Use, Variable};
use crate::spad::{Family, MAX_LEFT, Sort};
use crate::syntax::ast::{ExprId, ExprKind, Name};
use crate::syntax::rewrite::{self, Applied, Clause, Joint, TermKind};

/// A process or an action whose arguments may bind variables.
struct Binder<'w> {
    applied: &'w Applied,
    /// `None` if it is a set, or is not declared.
    family: Option<Family>,
}

impl Binder<'_> {
    /// The arguments other than `_`, each with its parameter's type.
    fn arguments(&self) -> impl Iterator<Item = (ExprId, &Sort)> {
        let sorts = self.family.iter().flat_map(|family| &family.parameters);
        self.applied.arguments.iter().zip(sorts).filter_map(|(id, sort)| Some(((*id)?, sort)))
    }
}

impl Checker<'_> {
    pub fn rule(&mut self, rule: &rewrite::Rule) -> Option<Rule> {
        let left = self.left_side(&rule.left)?;
        let mut binders: Vec<_> = left.iter().map(|applied| self.as_process(applied)).collect();
        let action = rule.label.as_ref().map(|label| (label, self.action(&label.action.name)));
        if let Some((label, found)) = action {
            let family = found.map(|found| self.actions[found].clone());
            binders.push(Binder { applied: &label.action, family });
        }
        let left: Vec<_> =
            left.into_iter().map(|applied| (applied, self.process(applied))).collect();
        let scope = self.scope(&binders, &rule.right.names(), &rule.clauses)?;
        let to_use = |(applied, found): (_, Option<_>)| self.process_use(applied, found?, &scope);
        let left: Vec<_> = left.into_iter().map(to_use).collect();
        let label = action.map(|(label, found)| {
            let family = self.actions[found?].clone();
            let action = self.arguments(&label.action, found?, &family, &scope)?;
            Some(Label { action, is_partner: label.is_partner })
        });
        let right = self.term(&rule.right, false, &scope)?;
        let label = if let Some(label) = label { Some(label?) } else { None };
        let left = left.into_iter().collect::<Option<_>>()?;
        Some(Rule { left, label, right, scope, span: rule.span })
    }

    pub fn set(&mut self, set: &rewrite::Set) -> Option<Set> {
        let binders: Vec<_> =
            set.members.names().into_iter().map(|applied| self.as_process(applied)).collect();
        let scope = self.scope(&binders, &[], &set.clauses);
        // An unknown name is reported even if it left its variables without types.
        binders.iter().for_each(|binder| _ = self.meaning(&binder.applied.name));
        let scope = scope?;
        self.refuse_mixed_types(&binders, &scope, &set.clauses)?;
        Some(Set { name: set.name.clone(), members: self.term(&set.members, true, &scope)?, scope })
    }

    /// In `Small(n) | Big(n)`, a variable of the first one's type would leave members out.
    fn refuse_mixed_types(
        &mut self,
        binders: &[Binder],
        scope: &Scope,
        clauses: &[Clause],
    ) -> Option<()> {
        let declared = clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).count();
        for (argument, sort) in binders.iter().flat_map(Binder::arguments) {
            let ExprKind::Name(text) = self.exprs.kind(argument) else { continue };
            let found = scope.variables[declared..].iter().find(|known| known.name.text == *text);
            let Some(Variable { name, sort: bound }) = found else { continue };
            if sort.value_named(text).is_none()
                && !(bound.is_like(sort) && bound.values() == sort.values())
            {
                let message = format!("{} stands for parameters of different types", quoted(text));
                let error = Diagnostic::new(Code::TypeMismatch, message)
                    .at(self.exprs.span(argument), "one type");
                let help =
                    format!("use two variables, or say which values it has: `for {text} in TYPE`");
                return self.diagnostics.fail(error.at(name.span, "another").help(help));
            }
        }
        Some(())
    }

    fn left_side<'w>(&mut self, left: &'w rewrite::Term) -> Option<Vec<&'w Applied>> {
        let links = match &left.kind {
            TermKind::Joined(Joint::Chain, links) => links,
            _ => std::slice::from_ref(left),
        };
        let wrong =
            links.iter().find(|link| !matches!(link.kind, TermKind::Named(_)) && !link.is_nil());
        let names = left.names();
        if names.len() > MAX_LEFT {
            let message = format!("a left side has at most {MAX_LEFT} processes");
            let error = Diagnostic::new(Code::PastLimit, message)
                .at(names[MAX_LEFT].span, "the limit is passed here");
            return self.diagnostics.fail(error.help("take them in several rules"));
        }
        let Some(wrong) = wrong.or(names.is_empty().then_some(left)) else { return Some(names) };
        let help = match &wrong.kind {
            TermKind::Joined(Joint::Parallel, parts) if !parts.is_empty() => {
                "two threads move together by a handshake: give one `-[a]->` and the other `-[~a]->`"
            }
            TermKind::Joined(Joint::Union, _) => "write a rule for each alternative",
            _ => "name the process that moves",
        };
        let message = "a rule's left side is one process, or several joined by `.`";
        let error = Diagnostic::new(Code::MisplacedTerm, message);
        self.diagnostics.fail(error.at(wrong.span, "not allowed on the left").help(help))
    }

    fn as_process<'w>(&self, applied: &'w Applied) -> Binder<'w> {
        let family = match self.names.get(&*applied.name.text) {
            Some(&Meaning::Process(family)) => Some(self.processes[family].clone()),
            _ => None,
        };
        Binder { applied, family }
    }

    fn meaning(&mut self, name: &Name) -> Option<Meaning> {
        let found = self.names.get(&*name.text).copied();
        if found.is_none() {
            self.diagnostics.push_with(Code::UnknownName, || unknown("process", name, &self.names));
        }
        found
    }

    fn action(&mut self, name: &Name) -> Option<usize> {
        let found = self.action_names.get(&*name.text).copied();
        if found.is_none() {
            self.diagnostics
                .push_with(Code::UnknownName, || unknown("action", name, &self.action_names));
        }
        found
    }

    fn process(&mut self, applied: &Applied) -> Option<usize> {
        match self.meaning(&applied.name)? {
            Meaning::Process(family) => Some(family),
            Meaning::Set(_) => self.diagnostics.fail(only_in_sets(applied.span)),
        }
    }

    /// A bare name in one of the `binders` is a variable, unless it is a value there.
    fn scope(
        &mut self,
        binders: &[Binder],
        others: &[&Applied],
        clauses: &[Clause],
    ) -> Option<Scope> {
        let (mut scope, errors) = (Scope::default(), self.diagnostics.errors());
        let mut guards = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(name, sort) => {
                    let sort = self.sort(sort, None, &[])?;
                    scope.variables.push(Variable { name: name.clone(), sort });
                }
                Clause::When(guard) => guards.push(*guard),
            }
        }
        self.refuse_duplicates("the variable", scope.variables.iter().map(|known| &known.name));
        let applied = binders.iter().map(|binder| binder.applied).chain(others.iter().copied());
        let all = applied.flat_map(|applied| applied.arguments.iter().flatten()).chain(&guards);
        let mut uses = HashMap::<&str, usize>::new();
        for expr in all.flat_map(|&root| self.exprs.postfix(root)) {
            if let ExprKind::Name(name) = &expr.kind {
                *uses.entry(name).or_default() += 1;
            }
        }
        for binder @ Binder { applied, family } in binders {
            match family {
                Some(family) => self.check_arity(applied, family)?,
                None if applied.arguments.is_empty() => continue,
                None if self.names.contains_key(&*applied.name.text) => {
                    return self.diagnostics.fail(wrong_arity(applied, 0));
                }
                None => return None,
            }
            for (argument, sort) in binder.arguments() {
                let ExprKind::Name(text) = self.exprs.kind(argument) else { continue };
                let is_value = sort.value_named(text).or(Sort::Boolean.value_named(text)).is_some();
                if !is_value && scope.variables.iter().all(|known| known.name.text != *text) {
                    let name = Name { text: text.clone(), span: self.exprs.span(argument) };
                    if let Some(found) = misspelt_value(&name, sort, uses[&**text]) {
                        self.diagnostics.push(found);
                    }
                    scope.variables.push(Variable { name, sort: sort.clone() });
                }
            }
        }
        let compile = |guard| self.expression(guard, &Sort::Boolean, &scope.variables);
        let guards: Vec<_> = guards.into_iter().map(compile).collect();
        scope.guards = guards.into_iter().collect::<Option<_>>()?;
        (self.diagnostics.errors() == errors).then_some(scope)
    }

    fn term(&mut self, term: &rewrite::Term, is_set: bool, scope: &Scope) -> Option<Term> {
        match &term.kind {
            TermKind::Any | TermKind::Joined(Joint::Union, _) if !is_set => {
                self.diagnostics.fail(only_in_sets(term.span))
            }
            TermKind::Any => Some(Term::Any),
            TermKind::Named(applied) => match self.meaning(&applied.name)? {
                Meaning::Set(set) if is_set => Some(Term::Set(set)),
                Meaning::Set(_) => self.diagnostics.fail(only_in_sets(term.span)),
                Meaning::Process(family) => {
                    self.process_use(applied, family, scope).map(Term::Process)
                }
            },
            TermKind::Joined(joint, parts) => {
                // In a set, `|| 0` tells that the whole term is meant.
                let is_kept =
                    |part: &&rewrite::Term| is_set || *joint != Joint::Parallel || !part.is_nil();
                let parts: Vec<_> = parts
                    .iter()
                    .filter(is_kept)
                    .map(|part| self.term(part, is_set, scope))
                    .collect();
                Some(Term::Joined(*joint, parts.into_iter().collect::<Option<_>>()?, term.span))
            }
        }
    }

    fn check_arity(&mut self, applied: &Applied, family: &Family) -> Option<()> {
        if applied.arguments.len() == family.parameters.len() {
            return Some(());
        }
        let error = wrong_arity(applied, family.parameters.len());
        self.diagnostics.fail(error.at(family.name.span, "declared here"))
    }

    fn process_use(&mut self, applied: &Applied, number: usize, scope: &Scope) -> Option<Use> {
        self.arguments(applied, number, &self.processes[number].clone(), scope)
    }

    fn arguments(
        &mut self,
        applied: &Applied,
        number: usize,
        family: &Family,
        scope: &Scope,
    ) -> Option<Use> {
        self.check_arity(applied, family)?;
        let argument = |(argument, sort): (&Option<_>, _)| match *argument {
            Some(argument) => self.expression(argument, sort, &scope.variables).map(Some),
            None => Some(None),
        };
        let arguments: Vec<_> =
            applied.arguments.iter().zip(&family.parameters).map(argument).collect();
        Some(Use { family: number, arguments: arguments.into_iter().collect::<Option<_>>()? })
    }
}

fn unknown<T>(kind: &str, name: &Name, known: &HashMap<&str, T>) -> Diagnostic {
    // The states of an automaton have names that no one could write.
    let mut known: Vec<_> = known.keys().copied().filter(|name| !name.contains(' ')).collect();
    known.sort_unstable();
    Diagnostic::new(Code::UnknownName, format!("there is no {kind} {}", quoted(&name.text)))
        .at(name.span, "not declared")
        .suggest(&name.text, known, format!("declare it beside the other {kind} names"))
}

fn only_in_sets(span: Span) -> Diagnostic {
    Diagnostic::new(Code::MisplacedTerm, "a rule has single terms, and this is a set of them")
        .at(span, "only for `init`, `bad` and `set`")
        .help("write a rule for each of the terms")
}

fn wrong_arity(applied: &Applied, parameters: usize) -> Diagnostic {
    let (name, blanks) = (&applied.name.text, vec!["_"; parameters].join(", "));
    let example = if parameters == 0 { name.clone() } else { format!("{name}({blanks})") };
    let message = format!("{} takes {}", quoted(name), count(parameters, "argument"));
    Diagnostic::new(Code::WrongArity, message)
        .at(applied.span, format!("given {}", applied.arguments.len()))
        .help(format!("write it like {}", quoted(&example)))
}

/// A misspelt value would be a variable, and so match every value.
fn misspelt_value(name: &Name, sort: &Sort, uses: usize) -> Option<Diagnostic> {
    let truths = ["true", "false"].into_iter().filter(|_| matches!(sort, Sort::Boolean));
    let values = || sort.names().iter().map(String::as_str).chain(truths.clone());
    let is_upper = |text: &str| text.starts_with(char::is_uppercase);
    let (close, shown) = (closest(&name.text, values()), quoted(&name.text));
    if uses > 1 {
        let meant = close.filter(|meant| is_upper(meant) == is_upper(&name.text))?;
        let message = format!("{shown} is a variable, and matches every value");
        let warning = Diagnostic::new(Code::VariableLikeToken, message).at(name.span, "a variable");
        let help = format!("if you meant `{meant}`, write that; otherwise rename it");
        return Some(warning.help(help));
    }
    let is_spelt_alike = sort.names().iter().any(|value| is_upper(value) == is_upper(&name.text));
    let is_suspect =
        is_upper(&name.text) || close.is_some() || is_spelt_alike && name.text.len() > 1;
    let known = values().map(quoted).chain(["`_` for any value".to_owned()]);
    is_suspect.then(|| {
        let message = format!("{shown} is not {}, nor a variable that is used", sort.describe());
        Diagnostic::new(Code::UnusedVariable, message)
            .at(name.span, "it would match every value")
            .suggest(&name.text, values(), format!("write {}", list(known, "or")))
    })
}
