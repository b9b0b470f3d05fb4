//! What only the ground system shows: sets that are empty or not regular, parts that can do
//! nothing, and bad sets that hold for the wrong reason.

mod dead_code;
mod reachable;
mod whole_term;

pub(super) use dead_code::warn_of_dead_code;
pub(crate) use whole_term::warn_of_whole_term;

use rustc_hash::FxHashSet;

use super::sets::{Grammar, Recogniser};
use super::system::{NodeId, System};
use super::typed::Typed;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::syntax::ast::Name;

pub(super) fn irregular(name: &str) -> Diagnostic {
    Diagnostic::new(Code::Irregular, format!("the set {name} is not regular"))
        .note("a set may refer to itself last in a `.` chain, or as `S = 0 | c || S` where `c` is one component")
        .help("rewrite it in one of those forms; a larger set is still sound for `holds`")
}

/// `None` after an error.
pub(super) fn check_sets(
    typed: &Typed,
    system: &System,
    stars: &FxHashSet<NodeId>,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let errors = diagnostics.errors();
    if let Some(set) =
        irregular_set(typed.sets.len(), system, stars).filter(|_| !typed.has_automata)
    {
        let name = &typed.sets[set].name;
        let error = irregular(&quoted(&name.text)).at(name.span, "it recurs in another way");
        return diagnostics.fail(error);
    }
    warn_if_empty(system, &[system.init], &typed.init.name, diagnostics);
    for (bad, ground) in typed.bad.iter().zip(&system.bad) {
        let (actives, others) = Recogniser::divide(system, ground.node);
        let is_met = |&active: &NodeId| {
            system.node(active).parts().iter().all(|&p| !system.node(p).processes().is_empty())
        };
        if !actives.iter().any(is_met)
            || !others.is_empty() && Grammar::new(system, &others).is_err()
        {
            warn_if_empty(system, &others, &bad.name, diagnostics);
        }
    }
    (diagnostics.errors() == errors).then_some(())
}

/// The named sets are the first nodes. Anything may have a star.
fn irregular_set(sets: usize, system: &System, stars: &FxHashSet<NodeId>) -> Option<usize> {
    let grammar = Grammar::new(system, &(0..sets as NodeId).collect::<Vec<_>>()).ok()?;
    let mut origins = Recogniser::irregular(&grammar).into_iter().map(|set| grammar.origin(set));
    let origin = origins.find(|origin| !stars.contains(origin))?;
    // The culprit is in a cycle with what was found.
    let reaches_back = |&node: &NodeId| system.below(&[node], |_| true).contains(&origin);
    let named =
        system.below(&[origin], |_| true).into_iter().filter(|&node| (node as usize) < sets);
    named.clone().find(reaches_back).or(named.min()).map(|node| node as usize)
}

fn warn_if_empty(system: &System, roots: &[NodeId], name: &Name, diagnostics: &mut Diagnostics) {
    let found = match Grammar::new(system, roots) {
        Ok(grammar) if !grammar.get(Grammar::ROOT).is_empty() => return,
        Ok(_) => Diagnostic::new(Code::EmptySet, format!("{} has no term, so `holds` says nothing", quoted(&name.text)))
            .at(name.span, "empty")
            .help("check its guards, and that each set that recurs has an alternative that does not"),
        Err(_) => Diagnostic::new(Code::PastLimit, format!("{} has too many alternatives", quoted(&name.text)))
            .at(name.span, "too large")
            .help("narrow its ranges; within a larger term or in `init`, `active` takes at most 12 operands"),
    };
    diagnostics.push(found);
}
