//! Resolves the names of a rewrite system, and checks its types.

mod expression;
mod leaf;
mod recursion;
mod shared;
mod sorts;
mod statement;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub(crate) use sorts::abstract_sorts;

use super::sort::{Family, Sort};
use super::typed::{Shared, Typed};
use crate::abstraction::{Abstraction, Domain, Operation};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, duplicate, quoted};
use crate::base::source::Span;
use crate::syntax::ast::{Exprs, Name};
use crate::syntax::rewrite::{Declared, Statements};

/// The most ground processes, and the most ground actions.
const MAX_GROUND: usize = 500_000;

#[derive(Clone, Copy)]
enum Meaning {
    Process(usize),
    Set(usize),
}

struct Checker<'a> {
    exprs: &'a Exprs,
    abstractions: &'a [Abstraction],
    /// By the place where each is written.
    domains: &'a HashMap<Span, Arc<Domain>>,
    diagnostics: &'a mut Diagnostics,
    /// `None` for one with an error.
    types: HashMap<&'a str, Option<Sort>>,
    names: HashMap<&'a str, Meaning>,
    action_names: HashMap<&'a str, usize>,
    shared_names: HashMap<&'a str, usize>,
    shared: Vec<Shared>,
    processes: Vec<Family>,
    actions: Vec<Family>,
    operations: Vec<Arc<Operation>>,
}

/// `domains` has the abstractions that [`abstract_sorts`] asks for. `None` if there is an error.
pub(crate) fn check(
    path: &Path,
    statements: &Statements,
    exprs: &Exprs,
    abstractions: &[Abstraction],
    domains: &HashMap<Span, Arc<Domain>>,
    diagnostics: &mut Diagnostics,
) -> Option<Typed> {
    let errors = diagnostics.errors();
    let (types, names, action_names, processes, actions, operations) = Default::default();
    let (shared_names, shared) = Default::default();
    let mut checker = Checker {
        exprs,
        abstractions,
        domains,
        diagnostics,
        types,
        names,
        action_names,
        shared_names,
        shared,
        processes,
        actions,
        operations,
    };
    checker.declare(statements)?;
    let rules: Vec<_> = statements.rules.iter().filter_map(|rule| checker.rule(rule)).collect();
    let [sets, mut inits] = [&statements.sets, &statements.inits]
        .map(|sets| sets.iter().filter_map(|set| checker.set(set, false)).collect::<Vec<_>>());
    let bad = statements.bads.iter().filter_map(|set| checker.set(set, true)).collect();
    let Checker { processes, actions, shared, operations, .. } = checker;
    if statements.inits.is_empty() {
        let help = match statements.has_automata {
            true => "add `Set init` and a term",
            false => "add one, such as `init Main;`",
        };
        let error = Diagnostic::new(Code::MissingPart, "the system has no `init`");
        diagnostics.push(error.about(path).help(help));
    }
    if !statements.has_automata {
        recursion::check(&statements.sets, diagnostics);
    }
    let (init, has_automata) = (inits.pop()?, statements.has_automata);
    let typed =
        Typed { processes, actions, shared, rules, sets, init, bad, operations, has_automata };
    (diagnostics.errors() == errors).then_some(typed)
}

impl<'a> Checker<'a> {
    /// `None` if a parameter's type is wrong, since its uses could not be checked.
    fn declare(&mut self, statements: &'a Statements) -> Option<()> {
        let Statements { types, actions, processes, sets, inits, bads, .. } = statements;
        self.refuse_duplicates("the type", types.iter().map(|(name, _)| name));
        self.refuse_duplicates("the action", actions.iter().map(|action| &action.name));
        let set_names = || sets.iter().map(|set| &set.name);
        let process_names = || processes.iter().map(|process| &process.name);
        self.refuse_duplicates("the name", process_names().chain(set_names()));
        self.refuse_duplicates("the bad set", bads.iter().map(|bad| &bad.name));
        for again in inits.iter().skip(1) {
            let error = duplicate("`init`", again.name.span, inits[0].name.span);
            self.diagnostics
                .push(error.help("make one of them, with `|` between the alternatives"));
        }
        for (name, sort) in types {
            let sort = self.sort(sort, Some(name), types);
            self.types.insert(&name.text, sort);
        }
        let ground_processes = self.families(processes, "processes");
        (self.processes, self.actions) = ground_processes.zip(self.families(actions, "actions"))?;
        self.names.extend(set_names().map(|name| &*name.text).zip((0..).map(Meaning::Set)));
        self.names.extend(process_names().map(|name| &*name.text).zip((0..).map(Meaning::Process)));
        self.action_names.extend(actions.iter().map(|action| &*action.name.text).zip(0..));
        self.declare_shared(&statements.variables)
    }

    fn refuse_duplicates<'n>(&mut self, what: &str, names: impl Iterator<Item = &'n Name>) {
        let (mut seen, mut names) = (HashMap::new(), names.collect::<Vec<_>>());
        names.sort_by_key(|name| name.span);
        for name in names {
            let first = *seen.entry(&name.text).or_insert(name.span);
            if first != name.span {
                let error = duplicate(&format!("{what} {}", quoted(&name.text)), name.span, first);
                self.diagnostics.push(error.help("rename or remove one of them"));
            }
        }
    }

    fn families(&mut self, declared: &[Declared], kind: &str) -> Option<Vec<Family>> {
        let (mut families, mut total) = (Vec::new(), 0usize);
        for Declared { name, parameters } in declared {
            let parameters: Vec<_> =
                parameters.iter().map(|sort| self.sort(sort, None, &[])).collect();
            let Some(parameters) = parameters.into_iter().collect() else { continue };
            let family = Family { name: name.clone(), parameters, first: total as u32 };
            total = total.saturating_add(family.len());
            if total > MAX_GROUND {
                let (shown, limit) = (quoted(&name.text), format!("{MAX_GROUND} ground {kind}"));
                let message = format!("with {shown}, there are more than the limit of {limit}");
                let error = Diagnostic::new(Code::PastLimit, message)
                    .at(name.span, "one for each choice of its parameters");
                let help = "narrow its ranges, or give a parameter an abstraction";
                return self.diagnostics.fail(error.help(help));
            }
            families.push(family);
        }
        (families.len() == declared.len()).then_some(families)
    }
}
