//! Proves the generic definitions that have no instance, on each type that could have one.

use std::collections::HashSet;

use super::{Compiler, Unit, meeting};
use crate::abstraction::{self, Abstraction, Scope, Unsound};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, quoted};
use crate::base::source::Span;
use crate::domain::{self, Selection};
use crate::logic::concrete::Type;
use crate::syntax::ast::{self, Factor};
use crate::typing::Program;

/// What becomes of a definition that cannot be tried without arguments.
#[derive(Clone, Copy)]
pub(crate) enum Untried {
    /// The verdict is about everything that is written.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    IsUnknown,
    /// The verdict is about tables, and it has none.
    Warns,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Proof,
    /// One type on which a definition has no error shows that it has none to report.
    Types,
}

#[derive(Default)]
pub(crate) struct Generics {
    pub proved: Vec<ProvedGeneric>,
    pub unsound: Vec<Unsound>,
}

/// A definition that holds, with the types that it was tried on.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command lists them"))]
pub(crate) struct ProvedGeneric {
    pub name: String,
    pub types: Vec<String>,
}

impl Compiler {
    /// `units` are all the inputs, since one may have an instance of another's definition.
    pub fn prove_generics(&mut self, units: &[Unit], untried: Untried) -> Generics {
        self.try_generics(units, untried, Goal::Proof)
    }

    /// Reports the type errors that [`Self::prove_generics`] would.
    #[cfg(feature = "cli")]
    pub fn check_types_of_generics(&mut self, unit: &Unit) {
        self.try_generics(std::slice::from_ref(unit), Untried::IsUnknown, Goal::Types);
    }

    fn try_generics(&mut self, units: &[Unit], untried: Untried, goal: Goal) -> Generics {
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
                    let instances = self.instances_on_each_type(&program, written, goal, &mut used);
                    if goal == Goal::Proof {
                        self.prove_instances(instances, &mut generics);
                    }
                } else {
                    with_parameters
                        .push((written.name.span, no_instance("abstraction", written, untried)));
                }
            }
            let mut domains =
                Vec::from_iter(program.modules[program.root()].tree.domains.iter().enumerate());
            domains.sort_by_key(|(_, written)| !self.is_edited(written.span));
            for (position, written) in domains {
                if !unused.contains(&written.name.span) {
                    continue;
                } else if let Some(parameter) =
                    written.type_parameter.as_ref().filter(|_| written.parameters.is_empty())
                {
                    let types = abstraction::subjects(&program, parameter)
                        .into_iter()
                        .filter_map(Type::named);
                    let types = self.options.as_type.map_or(types.collect(), |chosen| vec![chosen]);
                    self.try_generic_domain(&program, position, types, goal, &mut generics);
                } else {
                    with_parameters
                        .push((written.name.span, no_instance("domain", written, untried)));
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
        goal: Goal,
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
                    instance.context.note = Some(tried_note(&written.name.text, subject));
                    instances.push(instance);
                    if goal == Goal::Types {
                        break;
                    }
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
        let types = instances.iter().map(|instance| instance.domain.type_name.clone()).collect();
        generics.proved.extend(
            instances.first().map(|first| ProvedGeneric { name: first.domain.name.clone(), types }),
        );
    }

    /// As for an abstraction, types on which it has an error are left out, unless all are.
    fn try_generic_domain(
        &mut self,
        program: &Program,
        position: usize,
        types: Vec<Type>,
        goal: Goal,
        generics: &mut Generics,
    ) {
        let ast::Name { text: name, span } =
            &program.modules[program.root()].tree.domains[position].name;
        let (mut proved, mut first_errors, errors) = (Vec::new(), None, self.diagnostics.errors());
        for ty in types {
            let selection = Selection { as_type: Some(ty), most_bits: None, only: Some(position) };
            let (mut domains, found) = self.aside(|compiler| {
                domain::check(program, selection, &compiler.sources, &mut compiler.diagnostics)
            });
            if found.verdict() != Verdict::Holds {
                first_errors.get_or_insert(found);
                continue;
            } else if goal == Goal::Types {
                return;
            }
            domains
                .all
                .iter_mut()
                .for_each(|domain| domain.context.note = Some(tried_note(name, &ty.to_string())));
            generics.unsound.extend(self.prove_domains(span.file, &domains, selection));
            if self.diagnostics.errors() > errors {
                return;
            }
            proved.push(ty.to_string());
        }
        match first_errors.filter(|_| proved.is_empty()) {
            Some(errors) => self.diagnostics.absorb(errors),
            None => generics.proved.push(ProvedGeneric { name: name.to_owned(), types: proved }),
        }
    }
}

fn tried_note(name: &str, subject: &str) -> String {
    format!(
        "{} has no instance, so it was tried on `{subject}`; `require` can rule a kind of type out",
        quoted(name)
    )
}

fn no_instance<Member>(
    keyword: &str,
    written: &ast::Definition<Member>,
    untried: Untried,
) -> Diagnostic {
    let code = match untried {
        Untried::IsUnknown => Code::UnprovedGeneric,
        Untried::Warns => Code::NoInstance,
    };
    let name = &written.name.text;
    let ty = if written.type_parameter.is_some() { "TYPE" } else { &written.extends.text };
    let parameters: Vec<_> = written.parameters.iter().map(|given| &*given.name.text).collect();
    let instance = format!("{keyword} NAME extends {ty} = {name}({});", parameters.join(", "));
    Diagnostic::new(
        code,
        format!("nothing is proved of {}, since it has no instance", quoted(name)),
    )
    .at(written.name.span, "its parameters need values")
    .help(format!("add one, like `{instance}`, or name a file that has one too"))
}
