//! Checks a rule or a set: which variables it binds, and what its names mean.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Checker, Meaning};
use crate::base::diagnostic::{Code, Diagnostic, closest, count, duplicate, list, quoted};
use crate::base::source::Span;
use crate::spad::typed::{self, Instruction, Label, Party, Rule, Scope, Set, Term, Use, Variable};
use crate::spad::{DEADLOCK, Family, MAX_LEFT, MAX_PARTIES, Sort};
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
        self.check_parties(rule)?;
        let lefts = rule.lefts.iter().map(|left| self.left_side(left));
        let lefts = lefts.collect::<Option<Vec<_>>>()?;
        let taken = || lefts.iter().flatten();
        let mut binders: Vec<_> = taken().map(|applied| self.as_process(applied)).collect();
        let action = rule.label.as_ref().map(|label| (label, self.action(&label.action.name)));
        if let Some((label, found)) = action {
            let family = found.map(|found| self.actions[found].clone());
            binders.push(Binder { applied: &label.action, family });
        }
        let families: Vec<_> = taken().map(|applied| self.process(applied)).collect();
        let given = rule.rights.iter().flat_map(rewrite::Term::names);
        let outputs = given.flat_map(|applied| &applied.arguments);
        let outputs = outputs.chain(rule.assignments.iter().map(|assignment| &assignment.value));
        let outputs: Vec<_> = outputs.flatten().copied().collect();
        let scope = self.scope(&binders, &outputs, &rule.clauses, false)?;
        let to_use = |(applied, found): (&&_, Option<_>)| self.process_use(applied, found?, &scope);
        let mut uses = Vec::from_iter(taken().zip(families).map(to_use)).into_iter();
        let label = action.map(|(label, found)| {
            let family = self.actions[found?].clone();
            let action = self.arguments(&label.action, found?, &family, &scope)?;
            Some(Label { action, half: label.half })
        });
        let rights: Vec<_> =
            rule.rights.iter().map(|term| self.term(term, false, &scope)).collect();
        let assignments = self.assignments(rule, &scope)?;
        let label = if let Some(label) = label { Some(label?) } else { None };
        let party = |(left, right): (&Vec<_>, Option<_>)| {
            let left = uses.by_ref().take(left.len()).collect::<Option<_>>()?;
            Some(Party { left, right: right? })
        };
        let parties = lefts.iter().zip(rights).map(party).collect::<Option<_>>()?;
        Some(Rule { parties, label, assignments, scope, span: rule.span })
    }

    fn check_parties(&mut self, rule: &rewrite::Rule) -> Option<()> {
        let (lefts, rights) = (rule.lefts.len(), rule.rights.len());
        let error = if lefts != rights {
            let (left, right) = (count(lefts, "term"), count(rights, "term"));
            Diagnostic::new(Code::WrongArity, format!("this rule rewrites {left} to {right}"))
                .at(rule.span, "each term on the left needs one on the right")
                .help("write `0` for a process that ends, and `A || B` for one that becomes two")
        } else if lefts > MAX_PARTIES {
            Diagnostic::new(
                Code::PastLimit,
                format!("a rule moves at most {MAX_PARTIES} processes"),
            )
            .at(rule.lefts[MAX_PARTIES].span, "the limit is passed here")
            .help("count them in a shared variable of type `natural`")
        } else if let Some(label) = rule.label.as_ref().filter(|_| lefts > 1) {
            Diagnostic::new(Code::MisplacedTerm, "a step at several processes has no label")
                .at(label.action.span, "this needs a rule of one process")
                .help("write `->`, and add the partner to both sides of this rule")
        } else {
            return Some(());
        };
        self.diagnostics.fail(error)
    }

    pub fn set(&mut self, set: &rewrite::Set, is_bad: bool) -> Option<Set> {
        let name = set.name.clone();
        if let TermKind::Named(Applied { name: only, arguments, span }) = &set.members.kind
            && is_bad
            && only.text == DEADLOCK
            && arguments.is_empty()
            && !self.names.contains_key(DEADLOCK)
            && let Some(deadlock) = self.deadlock(DEADLOCK, *span)
        {
            let mut scope = self.scope(&[], &[], &set.clauses, true)?;
            let instructions = vec![Instruction::Variable(deadlock.slot)];
            scope.guards.push(typed::Code { instructions, span: *span });
            scope.variables.retain(|variable| variable.slot != deadlock.slot);
            scope.variables.push(deadlock);
            return Some(Set { name, members: Term::Any, scope });
        }
        let binders: Vec<_> =
            set.members.names().into_iter().map(|applied| self.as_process(applied)).collect();
        let scope = self.scope(&binders, &[], &set.clauses, is_bad);
        // An unknown name is reported even if it left its variables without types.
        binders.iter().for_each(|binder| _ = self.meaning(&binder.applied.name));
        let scope = scope?;
        self.refuse_mixed_types(&binders, &scope, &set.clauses)?;
        Some(Set { name, members: self.term(&set.members, true, &scope)?, scope })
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
            let found = found.filter(|known| known.slot > self.shared.len());
            let Some(Variable { name, sort: bound, .. }) = found else { continue };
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
                "two threads move together by `A, B -> C, D`, or by a handshake of `-[a]->` and `-[~a]->`"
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

    /// A bare name in one of the `binders` is a variable, unless it is a value there or is shared.
    fn scope(
        &mut self,
        binders: &[Binder],
        outputs: &[ExprId],
        clauses: &[Clause],
        is_bad: bool,
    ) -> Option<Scope> {
        let (mut scope, errors) = (Scope::default(), self.diagnostics.errors());
        let (mut guards, first_slot) = (Vec::new(), self.shared.len() + 1);
        let bind = |scope: &mut Scope, name, sort| {
            let slot = first_slot + scope.variables.len();
            scope.variables.push(Variable { name, sort, slot, is_natural: false });
        };
        for clause in clauses {
            match clause {
                Clause::For(name, sort) => {
                    let sort = self.sort(sort, None, &[])?;
                    if let Some(shared) = self.shared_variable(&name.text) {
                        let what = format!("the variable {}", quoted(&name.text));
                        let error = duplicate(&what, name.span, shared.name.span);
                        return self.diagnostics.fail(error.help("rename one of them"));
                    }
                    bind(&mut scope, name.clone(), sort);
                }
                Clause::When(guard) => guards.extend(self.conjuncts(*guard)),
            }
        }
        self.refuse_duplicates("the variable", scope.variables.iter().map(|known| &known.name));
        let all = binders.iter().flat_map(|binder| binder.applied.arguments.iter().flatten());
        let mut uses = IndexMap::<&str, (usize, Span)>::new();
        for expr in all.chain(outputs).chain(&guards).flat_map(|&root| self.exprs.postfix(root)) {
            if let ExprKind::Name(name) = &expr.kind {
                let (count, _) = uses.entry(name).or_insert((0, expr.span));
                *count += 1;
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
                if !is_value
                    && !self.shared_names.contains_key(&**text)
                    && scope.variables.iter().all(|known| known.name.text != *text)
                {
                    let name = Name { text: text.clone(), span: self.exprs.span(argument) };
                    let (count, _) = uses[&**text];
                    if let Some(found) = misspelt_value(&name, sort, count) {
                        self.diagnostics.push(found);
                    }
                    bind(&mut scope, name, sort.clone());
                }
            }
        }
        for (name, (_, span)) in uses {
            let is_free = is_bad && scope.variables.iter().all(|known| known.name.text != name);
            let built_in = || self.deadlock(name, span).filter(|_| is_free);
            scope.variables.extend(self.shared_variable(name).or_else(built_in));
        }
        let compile = |guard| self.expression(guard, &Sort::Boolean, &scope.variables);
        let guards: Vec<_> = guards.into_iter().map(compile).collect();
        scope.guards = guards.into_iter().collect::<Option<_>>()?;
        (self.diagnostics.errors() == errors).then_some(scope)
    }

    fn conjuncts(&self, guard: ExprId) -> Vec<ExprId> {
        let (mut conjuncts, mut pending) = (Vec::new(), vec![guard]);
        while let Some(id) = pending.pop() {
            match self.exprs.kind(id) {
                ExprKind::Infix(symbol) if symbol.text == "&&" => {
                    pending.extend(self.exprs.operands(id).into_iter().rev());
                }
                _ => conjuncts.push(id),
            }
        }
        conjuncts
    }

    fn term(&mut self, term: &rewrite::Term, is_set: bool, scope: &Scope) -> Option<Term> {
        match &term.kind {
            TermKind::Any | TermKind::Repeated(_) | TermKind::Joined(Joint::Union, _)
                if !is_set =>
            {
                self.diagnostics.fail(only_in_sets(term.span))
            }
            TermKind::Any => Some(Term::Any),
            TermKind::Repeated(inner) => {
                Some(Term::Repeated(self.term(inner, true, scope)?.into()))
            }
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
