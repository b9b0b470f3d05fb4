//! Proves the generic definitions that have no instance, on each type that could have one.

use std::collections::HashSet;

use super::{Compiler, Unit, meeting};
use crate::abstraction::{self, Abstraction, Program, Scope, Unsound};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, quoted};
use crate::base::source::Span;
use crate::syntax::ast::{self, Factor};

/// What becomes of a definition that cannot be tried without arguments.
#[derive(Clone, Copy)]
pub(crate) enum Untried {
    /// The verdict is about everything that is written.
    IsUnknown,
    /// The verdict is about tables, and it has none.
    Warns,
}

#[derive(Default)]
pub(crate) struct Generics {
    /// For each definition that holds, its instance on each type.
    pub proved: Vec<Vec<Abstraction>>,
    pub unsound: Vec<Unsound>,
}

impl Compiler {
    /// `units` are all the inputs, since one may have an instance of another's definition.
    pub fn prove_generics(&mut self, units: &[Unit], untried: Untried) -> Generics {
        let mut used: HashSet<Span> =
            units.iter().flat_map(|unit| &unit.instantiated).copied().collect();
        let (mut generics, mut with_parameters) = (Generics::default(), Vec::new());
        for unit in units {
            let unused: HashSet<_> =
                unit.generic.iter().copied().filter(|name| !used.contains(name)).collect();
            if unused.is_empty() {
                continue;
            }
            let (program, _) = self.aside(|compiler| compiler.program(&[unit.file]));
            let program = program.expect("it has been loaded");
            for written in &program.modules[program.root()].tree.abstractions {
                if !unused.contains(&written.name.span) {
                    continue;
                } else if written.parameters.is_empty() {
                    let instances = self.instances_on_each_type(&program, written, &mut used);
                    self.prove_instances(instances, &mut generics);
                } else {
                    with_parameters.push((written.name.span, no_instance(written, untried)));
                }
            }
        }
        for (_, diagnostic) in with_parameters.into_iter().filter(|(name, _)| !used.contains(name))
        {
            self.diagnostics.push(diagnostic);
        }
        generics
    }

    /// A type on which the definition has an error can have no instance, and is left out. If that
    /// leaves none, the first one's errors are reported.
    fn instances_on_each_type(
        &mut self,
        program: &Program,
        written: &ast::Abstraction,
        used: &mut HashSet<Span>,
    ) -> Vec<Abstraction> {
        let parameter = written.type_parameter.as_ref().expect("it is generic, and has no other");
        let (name, span) = (written.name.clone(), written.name.span);
        let factors = [Factor { name, arguments: Vec::new(), span }];
        let (mut instances, mut first_errors) = (Vec::new(), None);
        for subject in abstraction::subjects(program, parameter) {
            let (instance, found) = self.aside(|compiler| {
                abstraction::instantiate(
                    program,
                    program.root(),
                    &factors,
                    subject,
                    &compiler.sources,
                    &mut meeting(&compiler.options, compiler.deadline),
                    &mut compiler.diagnostics,
                )
            });
            match (instance, found.verdict()) {
                (Some((mut instance, definitions)), Verdict::Holds) => {
                    used.extend(definitions);
                    instance.context.uses.retain(|&place| place != span);
                    instance.context.note = Some(format!(
                        "{} has no instance, so it was tried on `{subject}`; `require` can rule a kind of type out",
                        quoted(&written.name.text)
                    ));
                    instances.push(instance);
                }
                (_, Verdict::Error) => _ = first_errors.get_or_insert(found),
                _ => {
                    self.diagnostics.absorb(found);
                    return Vec::new();
                }
            }
        }
        if let Some(errors) = first_errors.filter(|_| instances.is_empty()) {
            self.diagnostics.absorb(errors);
        }
        let is_chosen = |instance: &Abstraction| Some(instance.domain.ty()) == self.options.as_type;
        if instances.iter().any(is_chosen) {
            instances.retain(is_chosen);
        }
        instances
    }

    /// Stops at the first that fails, since the others would mostly say the same.
    fn prove_instances(&mut self, instances: Vec<Abstraction>, generics: &mut Generics) {
        for instance in &instances {
            let Some(judgement) = self.judge(instance, Scope::Claims) else { return };
            if judgement.table.is_none() {
                return generics.unsound.extend(judgement.unsound);
            }
        }
        generics.proved.extend((!instances.is_empty()).then_some(instances));
    }
}

fn no_instance(written: &ast::Abstraction, untried: Untried) -> Diagnostic {
    let code = match untried {
        Untried::IsUnknown => Code::UnprovedGeneric,
        Untried::Warns => Code::NoInstance,
    };
    let name = &written.name.text;
    let ty = if written.type_parameter.is_some() { "TYPE" } else { &written.extends.text };
    let parameters: Vec<_> = written.parameters.iter().map(|given| &*given.name.text).collect();
    let instance = format!("abstraction NAME extends {ty} = {name}({});", parameters.join(", "));
    Diagnostic::new(
        code,
        format!("nothing is proved of {}, since it has no instance", quoted(name)),
    )
    .at(written.name.span, "its parameters need values")
    .help(format!("add one, like `{instance}`, or name a file that has one too"))
}
