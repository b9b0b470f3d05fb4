//! The abstractions that are bound or guessed, each proved for the types on which it is needed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::Compiler;
use crate::abstraction::{self, Abstraction, Cell, Domain, Operation, Scope, Table};
use crate::base::diagnostic::{Code, Diagnostic, Verdict, quoted};
use crate::base::source::{FileId, Source, Span};
use crate::logic::concrete::{Op, Type};
use crate::program::reduce::{Family, Library};
use crate::program::stdlib;
use crate::syntax::claims::Claim;

/// The factors of a `bind` line.
struct Written {
    /// The files that a program is read from to find it.
    roots: Vec<FileId>,
    span: Span,
    spelling: String,
    /// Whether the standard library defines all its factors. Known once it has an instance.
    is_standard: bool,
}

#[derive(Default)]
pub(crate) struct Families {
    written: Vec<Written>,
    /// By the name of what they extend.
    instances: HashMap<(Family, String), Option<Abstraction>>,
}

impl Compiler {
    /// Those that are spelt alike in one file are one.
    pub(super) fn family(&mut self, roots: &[FileId], span: Span) -> Family {
        let spelling = self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let all = &mut self.families.written;
        Family(
            all.iter()
                .position(|own| own.spelling == spelling && own.span.file == span.file)
                .unwrap_or_else(|| {
                    all.push(Written { roots: roots.to_vec(), span, spelling, is_standard: false });
                    all.len() - 1
                }),
        )
    }

    /// With whatever is wrong with it, in `diagnostics`.
    fn instantiate(&mut self, family: Family, subject: &str) -> Option<Abstraction> {
        let Written { roots, span, .. } = &self.families.written[family.0];
        let (roots, span) = (roots.clone(), *span);
        let program = self.program(&roots)?;
        let bindings = program.modules.iter().enumerate().flat_map(|(at, module)| {
            module.tree.claims.iter().filter_map(move |own| match own {
                Claim::Binding(own) => Some((at, &own.factors[..])),
                _ => None,
            })
        });
        let (module, factors) = bindings.into_iter().find(|own| span.contains(own.1[0].span))?;
        let users = program
            .modules
            .iter()
            .filter(|own| !own.is_standard)
            .flat_map(|own| &own.tree.abstractions);
        let is_standard =
            !users.into_iter().any(|own| factors.iter().any(|it| it.name.text == own.name.text));
        self.families.written[family.0].is_standard = is_standard;
        let (instance, _) = {
            let meet = &mut crate::driver::meeting(&self.options, self.deadline);
            let (sources, diagnostics) = (&self.sources, &mut self.diagnostics);
            abstraction::instantiate(
                &program,
                module,
                factors,
                subject,
                sources,
                meet,
                diagnostics,
            )?
        };
        (is_standard || self.judge(&instance, Scope::Claims)?.table.is_some()).then_some(instance)
    }

    /// Refuses an abstraction that is not proved for a variable's type.
    pub(super) fn admit(&mut self, family: Family, subject: &str, variable: Span) -> Option<()> {
        let key = (family, subject.to_owned());
        if self.families.instances.contains_key(&key) {
            return Some(());
        }
        let (instance, found) = self.aside(|compiler| compiler.instantiate(family, subject));
        let written = &self.families.written[family.0];
        if found.verdict() == Verdict::Violated {
            let all = found.in_order(&self.sources);
            let first = all.iter().find(|own| own.code.verdict() == Verdict::Violated)?;
            let path = self.sources.get(first.span().unwrap_or(written.span).file).path().display();
            let retyped = if Type::named(subject).is_some() {
                format!(" --as {subject}")
            } else {
                String::new()
            };
            let help = match first.code {
                Code::UnsoundRule => format!("mend it with `basl fix {path}{retyped}`"),
                _ => format!(
                    "`basl check {path}{retyped}` says what to mend, and `basl fix {path}{retyped}` mends rules"
                ),
            };
            let message = format!(
                "{} is not sound for `{subject}`: {}",
                quoted(&written.spelling),
                first.message
            );
            let error = Diagnostic::new(Code::UnprovedBinding, message)
                .at(variable, format!("Java computes on this as `{subject}`"));
            let error = first.span().into_iter().fold(error, |own, span| own.at(span, "refuted"));
            return self.report(Err(error.help(help)));
        } else if found.verdict() != Verdict::Holds {
            self.diagnostics.absorb(found);
            return None;
        }
        self.families.instances.insert(key, Some(instance?));
        Some(())
    }

    /// Those of each instance of some families, with the families' spellings.
    pub(super) fn tables_of_families(
        &mut self,
        is_chosen: impl Fn(Family) -> bool,
    ) -> Vec<(String, Table)> {
        let mut keys: Vec<_> =
            self.families.instances.keys().filter(|own| is_chosen(own.0)).cloned().collect();
        keys.sort_by_key(|own| (own.0.0, own.1.clone()));
        let spelt = |key: &(Family, String)| {
            Some((self.families.written[key.0.0].spelling.clone(), self.table_of(key, None)?))
        };
        keys.iter().filter_map(spelt).collect()
    }

    /// The table of an instance, with these operations in the place of its own if any are given.
    fn table_of(
        &mut self,
        key: &(Family, String),
        operations: Option<Vec<Operation>>,
    ) -> Option<Table> {
        let mut instance = self.families.instances.get_mut(key)?.take()?;
        let derived = operations.map(|all| all.into_iter().map(Into::into).collect());
        let written = derived.map(|own| std::mem::replace(&mut instance.operations, own));
        let judged = self.aside(|compiler| compiler.judge(&instance, Scope::Tables)).0;
        written.into_iter().for_each(|own| instance.operations = own);
        self.families.instances.insert(key.clone(), Some(instance));
        judged?.table
    }
}

impl Library for Compiler {
    fn standard(&mut self, text: &str) -> Family {
        if let Some(at) =
            self.families.written.iter().position(|own| own.is_standard && own.spelling == text)
        {
            return Family(at);
        }
        let (head, path) = ("bind any : ", Path::new("<guess>.prop"));
        let source = Source::decode(path, format!("{head}{text};\n").into()).expect("it is text");
        let file = self.sources.add(source);
        let family = self.family(&[file], Span::new(file, head.len()..head.len() + text.len()));
        self.families.written[family.0].is_standard = true;
        family
    }

    fn domain(&mut self, family: Family, ty: Type) -> Option<Arc<Domain>> {
        let key = (family, ty.to_string());
        if !self.families.instances.contains_key(&key) {
            let (instance, found) = self.aside(|compiler| compiler.instantiate(family, &key.1));
            self.families
                .instances
                .insert(key.clone(), instance.filter(|_| found.verdict() == Verdict::Holds));
        }
        self.families.instances[&key].as_ref().map(|own| Arc::clone(&own.domain))
    }

    fn compiled(&self, family: Family, ty: Type, op: Op) -> Option<Vec<Cell>> {
        let written = Some(&self.families.written[family.0]).filter(|own| own.is_standard)?;
        stdlib::cells(&written.spelling, ty, op)
    }

    fn derive(&mut self, operations: Vec<Operation>) -> Vec<Option<Vec<Cell>>> {
        let (mut all, mut batches) =
            (vec![None; operations.len()], indexmap::IndexMap::<_, (Vec<_>, Vec<_>)>::new());
        for (at, operation) in operations.into_iter().enumerate() {
            let is_first = |own: &Abstraction| Arc::ptr_eq(&own.domain, &operation.operands[0]);
            if let Some((key, _)) =
                self.families.instances.iter().find(|own| own.1.as_ref().is_some_and(is_first))
            {
                let batch = batches.entry(key.clone()).or_default();
                batch.0.push(at);
                batch.1.push(operation);
            }
        }
        for (key, (positions, operations)) in batches {
            let tables =
                self.table_of(&key, Some(operations)).into_iter().flat_map(|own| own.operations);
            positions.into_iter().zip(tables).for_each(|(at, own)| all[at] = Some(own.cells));
        }
        all
    }

    fn methods(&mut self, family: Family, model: &str) -> Option<Table> {
        self.table_of(&(family, model.to_owned()), None)
    }
}
