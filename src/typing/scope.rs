//! Which definition a name means in a module.
//!
//! A module's own names and those of its imports must not clash. Names from further imports are
//! seen too, the nearest first, and the standard library's last.

use std::collections::{HashMap, HashSet};

use super::program::{Module, ModuleId, Program};
use crate::base::diagnostic::duplicate;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::source::Span;
use crate::syntax::ast::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub module: ModuleId,
    /// Among the module's abstractions, or among its models.
    pub position: usize,
}

/// The names of one kind of definition.
pub(crate) struct Scope<'p> {
    program: &'p Program,
    kind: &'static str,
    names: Vec<HashMap<&'p str, (usize, &'p Name)>>,
}

impl<'p> Scope<'p> {
    pub fn new(
        program: &'p Program,
        kind: &'static str,
        declared: impl Fn(&'p Module) -> Vec<&'p Name>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut scope = Self { program, kind, names: Vec::new() };
        for module in &program.modules {
            let mut names = HashMap::new();
            for (position, name) in declared(module).into_iter().enumerate() {
                let (first, earlier) = *names.entry(&*name.text).or_insert((position, name));
                if first != position {
                    let what = format!("the {kind} {}", quoted(&name.text));
                    let error = duplicate(&what, name.span, earlier.span);
                    diagnostics.push(error.help("rename one of them"));
                }
            }
            scope.refuse_clashes(module, &names, diagnostics);
            scope.names.push(names);
        }
        scope
    }

    fn refuse_clashes(
        &self,
        module: &Module,
        declared: &HashMap<&'p str, (usize, &'p Name)>,
        diagnostics: &mut Diagnostics,
    ) {
        let mut seen = declared.clone();
        for import in &module.imports {
            let mut names: Vec<_> = self.names[import.module].values().collect();
            names.sort_by_key(|(position, _)| position);
            for &(position, name) in names {
                let (_, other) = *seen.entry(&name.text).or_insert((position, name));
                if other.span != name.span {
                    let label = "this import brings in the second";
                    diagnostics.push(self.clash(name, other, import.span, label));
                }
            }
        }
    }

    fn clash(&self, one: &Name, other: &Name, place: Span, label: &str) -> Diagnostic {
        Diagnostic::new(Code::Clash, format!("two {}s are named {}", self.kind, quoted(&one.text)))
            .at(place, label)
            .at(other.span, "one is defined here")
            .at(one.span, "another is defined here")
            .help("rename one, or import only one of the two files")
    }

    /// The modules that `from` sees, in groups from the nearest.
    fn levels(&self, from: ModuleId) -> Vec<Vec<ModuleId>> {
        let modules = &self.program.modules;
        let (mut levels, mut seen) = (vec![vec![from]], HashSet::from([from]));
        while let Some(last) = levels.last().filter(|last| !last.is_empty()) {
            let imports = last.iter().flat_map(|&module| &modules[module].imports);
            levels.push(imports.map(|import| import.module).filter(|&m| seen.insert(m)).collect());
        }
        levels.push((0..modules.len()).filter(|&module| modules[module].is_standard).collect());
        levels
    }

    /// `Ok(None)` if there is no such name. `last_resort` is taken only if there is no other.
    pub fn find(
        &self,
        name: &Name,
        from: ModuleId,
        last_resort: Option<Definition>,
    ) -> Result<Option<Definition>, Diagnostic> {
        let mut fallback = None;
        for level in self.levels(from) {
            let mut found = level.iter().filter_map(|&module| {
                let &(position, declared) = self.names[module].get(&*name.text)?;
                let definition = Definition { module, position };
                let is_last = Some(definition) == last_resort;
                fallback = fallback.or(last_resort.filter(|_| is_last));
                (!is_last).then_some((definition, declared))
            });
            match (found.next(), found.next()) {
                (Some((_, one)), Some((_, other))) => {
                    return Err(self.clash(other, one, name.span, "this could mean either"));
                }
                (Some((definition, _)), None) => return Ok(Some(definition)),
                _ => {}
            }
        }
        Ok(fallback)
    }

    /// The names that `from` sees, in order.
    pub fn visible(&self, from: ModuleId) -> Vec<&'p str> {
        let modules = self.levels(from).concat();
        let mut names: Vec<_> =
            modules.iter().flat_map(|&m| self.names[m].keys().copied()).collect();
        names.sort_unstable();
        names
    }
}

/// Reports each name that an earlier one has too.
pub(crate) fn refuse_duplicates<'n>(
    kind: &str,
    names: impl Iterator<Item = &'n Name>,
    help: &str,
    diagnostics: &mut Diagnostics,
) {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(first) = seen.insert(&name.text, name.span) {
            let what = format!("the {kind} {}", quoted(&name.text));
            diagnostics.push(duplicate(&what, name.span, first).help(help));
        }
    }
}
