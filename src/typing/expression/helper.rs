//! Helper functions. A call is replaced by the body, which is checked anew for its arguments.

use super::{Expressions, Kind, Local, Operand};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, count, duplicate, quoted};
use crate::logic::concrete::NodeId;
use crate::syntax::ast::Name;
use crate::syntax::domain::{Line, Value};
use crate::typing::{Env, Helper, Sort};

const MAX_DEPTH: usize = 32;

impl Expressions {
    pub(super) fn inline(
        &mut self,
        helper: &Helper,
        call: &Name,
        arguments: Vec<Operand>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Kind> {
        let (written, name) = (helper.written, quoted(&call.text));
        if arguments.len() != written.parameters.len() {
            let message = format!("{name} takes {}", count(written.parameters.len(), "argument"));
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(call.span, format!("given {}", arguments.len()))
                .at(written.name.span, "defined here");
            diagnostics.push(error.help("give one for each parameter"));
            return None;
        }
        if self.inlining.contains(&written.name.span) || self.inlining.len() == MAX_DEPTH {
            let message = format!("{name} calls itself, or is within more than {MAX_DEPTH} calls");
            let error = Diagnostic::new(Code::Cycle, message).at(call.span, "called here");
            diagnostics.push(error.help("repeat work with `for` in a domain's block"));
            return None;
        }
        helper.env.spend(1, call.span, diagnostics)?;
        let outer = std::mem::take(&mut self.locals);
        self.inlining.push(written.name.span);
        for (parameter, argument) in written.parameters.iter().zip(arguments) {
            self.declare(parameter, argument.kind, diagnostics);
        }
        let result = self.function_body(&written.name, &written.body, &helper.env, diagnostics);
        self.inlining.pop();
        self.locals = outer;
        result.map(|operand| operand.kind)
    }

    fn function_body(
        &mut self,
        name: &Name,
        lines: &[Line],
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<Operand> {
        let mut cases = Vec::new();
        for line in lines {
            match line {
                Line::Let(names, value) => {
                    let value = self.run(*value, env, diagnostics)?;
                    self.declare_all(names, value, diagnostics)?;
                }
                Line::Case { guard: None, value, .. } => {
                    let last = self.operand(value, env, diagnostics)?;
                    return cases.into_iter().try_rfold(
                        last,
                        |otherwise, (test, then): (_, Operand)| {
                            let span = then.span;
                            let kind =
                                diagnostics.report(self.conditional(test, then, otherwise))?;
                            Some(Operand { kind, span })
                        },
                    );
                }
                Line::Case { guard, value, .. } => {
                    let test = self.guard(*guard, env, diagnostics)?;
                    cases.push((test, self.operand(value, env, diagnostics)?));
                }
                Line::Damaged => return None,
                Line::Assign(..) | Line::Loop(_) | Line::Invariant { .. } => break,
            }
        }
        let message = format!(
            "{} must be `let` lines and cases, and end with a case for `_`",
            quoted(&name.text)
        );
        let error = Diagnostic::new(Code::MissingPart, message).at(name.span, "in this function");
        diagnostics
            .push(error.help("end it with `_ -> RESULT;`; only a domain's blocks have loops"));
        None
    }

    fn operand(
        &mut self,
        value: &Value,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<Operand> {
        let (kind, span) = match *value {
            Value::Expression(root) => return self.run(root, env, diagnostics),
            Value::Empty(span) => (Kind::Extremum { is_top: false }, span),
            Value::Tuple(ref roots, span) => {
                let components: Vec<_> =
                    roots.iter().map(|&root| self.run(root, env, diagnostics)).collect();
                (Kind::Tuple(components.into_iter().collect::<Option<_>>()?), span)
            }
        };
        if self.vocabulary.is_none() {
            let error = Diagnostic::new(Code::TypeMismatch, "only a domain has `{}` and tuples");
            diagnostics
                .push(error.at(span, "in an abstraction").help("give a number or a condition"));
            return None;
        }
        Some(Operand { kind, span })
    }

    /// A value of the sort that is wanted, or else of its own.
    pub fn result(
        &mut self,
        value: &Value,
        wanted: Option<&Sort>,
        env: &Env,
        diagnostics: &mut Diagnostics,
    ) -> Option<NodeId> {
        let operand = self.operand(value, env, diagnostics)?;
        diagnostics.report(match wanted {
            Some(sort) => self.coerce(operand, sort),
            None => self.alone(operand),
        })
    }

    fn declare(&mut self, name: &Name, kind: Kind, diagnostics: &mut Diagnostics) {
        if let Some(first) = self.locals.iter().find(|local| local.name.text == name.text) {
            let error =
                duplicate(&format!("the name {}", quoted(&name.text)), name.span, first.name.span);
            diagnostics.push(error.help("rename one of them"));
        }
        self.locals.push(Local { name: name.clone(), kind: Some(kind) });
    }

    fn declare_all(
        &mut self,
        names: &[Name],
        value: Operand,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        if let [only] = names {
            self.declare(only, value.kind, diagnostics);
            return Some(());
        }
        let (span, whole) = (value.span, diagnostics.report(self.alone(value))?);
        let sort = self.sort_of(whole);
        if !matches!(&sort, Sort::Tuple(components) if components.len() == names.len()) {
            let message =
                format!("expected a tuple of {}, found {}", names.len(), self.describe(&sort));
            let error =
                Diagnostic::new(Code::TypeMismatch, message).at(span, "cannot be taken apart so");
            diagnostics.push(error.help("give one name for each component"));
            return None;
        }
        for (position, name) in names.iter().enumerate() {
            let component = self.part(whole, position);
            self.declare(name, Kind::Node(component), diagnostics);
        }
        Some(())
    }

    /// Gives a value a name, or a tuple's components one each. After an error the names are still
    /// known, so that their uses are no further errors.
    pub fn bind(&mut self, names: &[Name], value: Option<NodeId>, diagnostics: &mut Diagnostics) {
        let operand = value.map(|node| Operand { kind: Kind::Node(node), span: names[0].span });
        if operand.and_then(|operand| self.declare_all(names, operand, diagnostics)).is_none() {
            self.locals.extend(names.iter().map(|name| Local { name: name.clone(), kind: None }));
        }
    }

    /// The node that [`Self::bind`] has given this name.
    pub fn bound(&self, name: &str) -> Option<NodeId> {
        match self.locals.iter().rfind(|local| local.name.text == name)?.kind {
            Some(Kind::Node(node)) => Some(node),
            _ => None,
        }
    }

    pub fn rebind(&mut self, name: &str, node: NodeId) {
        let local = self.locals.iter_mut().rfind(|local| local.name.text == name);
        local.expect("it is bound").kind = Some(Kind::Node(node));
    }

    pub fn names_bound(&self) -> usize {
        self.locals.len()
    }

    pub fn forget_names_after(&mut self, count: usize) {
        self.locals.truncate(count);
    }
}
