//! Which definitions each one of a file is made from.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::base::diagnostic::Diagnostics;
use crate::base::source::Span;
use crate::syntax::ast;
use crate::typing::{Definition, Module, Program, Scope};

/// Definitions are told by the places of their names.
#[derive(Default)]
pub(super) struct Lineage {
    pub is_generic: bool,
    /// Whether a type is all that it takes, so that it can be tried on each.
    pub takes_only_type: bool,
    /// Its factors, theirs, and so on.
    pub ancestors: Vec<Span>,
    /// The model that it extends.
    pub model: Option<Span>,
}

/// For the abstractions and the domains of the program's own file.
pub(super) fn lineages(program: &Program) -> HashMap<Span, Lineage> {
    let mut all = of_kind(program, |tree| &tree.abstractions);
    all.extend(of_kind(program, |tree| &tree.domains));
    all
}

fn of_kind<'p, Member: 'p>(
    program: &'p Program,
    of_tree: fn(&ast::File) -> &Vec<ast::Definition<Member>>,
) -> HashMap<Span, Lineage> {
    // The program has been checked, so there is nothing more to report.
    let unread = &mut Diagnostics::default();
    let names = |module: &'p _| of_tree(tree(module)).iter().map(|one| &one.name).collect();
    let model_names = |module: &'p _| tree(module).models.iter().map(|one| &one.name).collect();
    let scope = Scope::new(program, "definition", names, unread);
    let models = Scope::new(program, "model", model_names, unread);
    let written = |at: Definition| &of_tree(&program.modules[at.module].tree)[at.position];
    let lineage = |position| {
        let own = Definition { module: program.root(), position };
        let (mut found, mut next) = (IndexSet::from([own]), 0);
        while let Some(&user) = found.get_index(next) {
            let find =
                |factor: &ast::Factor| scope.find(&factor.name, user.module, Some(user)).ok()?;
            found.extend(written(user).factors.iter().filter_map(find));
            next += 1;
        }
        let model = models.find(&written(own).extends, own.module, None).ok().flatten();
        let lineage = Lineage {
            is_generic: written(own).is_generic(),
            takes_only_type: written(own).is_generic() && written(own).parameters.is_empty(),
            ancestors: found.iter().skip(1).map(|&other| written(other).name.span).collect(),
            model: model.map(|at| program.modules[at.module].tree.models[at.position].name.span),
        };
        (written(own).name.span, lineage)
    };
    (0..of_tree(&program.modules[program.root()].tree).len()).map(lineage).collect()
}

fn tree(module: &Module) -> &ast::File {
    &module.tree
}
