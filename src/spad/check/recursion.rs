//! Refuses recursive sets that are not regular modulo equality, as far as their syntax shows it.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostics, quoted};
use crate::base::graph::components;
use crate::base::source::Span;
use crate::spad::lint::irregular;
use crate::syntax::rewrite::{Joint, Set, Term, TermKind};

#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// An alternative of the definition.
    Top,
    Last,
    Inner,
}

pub(super) fn check(sets: &[Set], diagnostics: &mut Diagnostics) {
    let numbers: HashMap<_, usize> = sets.iter().map(|set| &*set.name.text).zip(0..).collect();
    let edges = (0..).zip(sets).flat_map(|(user, set)| {
        let used = set.members.names().into_iter().filter_map(|used| numbers.get(&*used.name.text));
        used.map(move |&used| (user, used)).collect::<Vec<_>>()
    });
    for mut cycle in components(sets.len(), edges) {
        cycle.sort_unstable();
        let recurs = |name: &str| {
            numbers.get(name).is_some_and(|number| cycle.binary_search(number).is_ok())
        };
        for Set { name, members, .. } in cycle.iter().map(|&number| &sets[number]) {
            if let Some(place) = misplaced(members, Position::Top, &name.text, &recurs) {
                diagnostics.push(irregular(&quoted(&name.text)).at(place, "it recurs here"));
            }
        }
    }
}

fn misplaced(
    term: &Term,
    position: Position,
    defined: &str,
    recurs: &dyn Fn(&str) -> bool,
) -> Option<Span> {
    let is_defined =
        |part: &Term| matches!(&part.kind, TermKind::Named(used) if used.name.text == defined);
    let (joint, parts) = match &term.kind {
        TermKind::Any => return None,
        TermKind::Named(used) => {
            return (position == Position::Inner && recurs(&used.name.text)).then_some(used.span);
        }
        TermKind::Repeated(inner) => return misplaced(inner, Position::Inner, defined, recurs),
        TermKind::Joined(joint, parts) => (*joint, parts),
    };
    let repeats = joint == Joint::Parallel && position == Position::Top && parts.len() == 2;
    let repeated = parts.iter().rposition(is_defined).filter(|_| repeats);
    let mut others = parts.iter().enumerate().filter(|&(index, _)| Some(index) != repeated);
    others.find_map(|(index, part)| {
        let position = match joint {
            Joint::Union => position,
            Joint::Chain if index + 1 == parts.len() => Position::Last,
            _ => Position::Inner,
        };
        misplaced(part, position, defined, recurs)
    })
}
