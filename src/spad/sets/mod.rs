//! Sets of terms modulo equality: which terms they have, and a finite automaton that tells.
//!
//! A set is put into a `grammar`. From that come a word automaton for its `chains`, counting
//! patterns for its `groups`, and a matching for its `active(...)`s. A term's class is what it does to
//! all three (`recogniser`), and the `classes` are the states of a deterministic tree automaton.

mod active;
mod chains;
mod classes;
mod grammar;
mod groups;
mod members;
mod membership;
mod recogniser;

pub(crate) use chains::{Chains, State};
pub(crate) use classes::{ClassId, Classes};
pub(crate) use grammar::{Grammar, Set, SetId};
pub(crate) use members::Members;
pub(crate) use recogniser::Recogniser;

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::spad::budget::{Budget, Budgeted};
    use crate::spad::ground::ground_text;
    use crate::spad::terms::Terms;

    /// The members are listed from the grammar, without any automaton.
    #[test]
    fn the_automaton_accepts_exactly_the_members_that_can_be_listed() -> Budgeted<()> {
        let (system, _) = ground_text(
            "process A, B; init _; set Stack = B | A . Stack; set Pool = 0 | Stack || Pool;
             bad stack = Stack; bad pool = A || Pool; bad waiting = (A || _) . B . _;
             bad both = active(A, B); bad either = active(A | B, A) | B . B;",
        );
        let (terms, budget) = (&mut Terms::default(), &mut Budget::unlimited());
        let members = |set| Grammar::new(&system, &[set]).map(|set| Members::new(&Rc::new(set)));
        let mut all = members(system.init)?;
        for bad in &system.bad {
            let mut classes = Classes::new(&Rc::new(Recogniser::new(&system, bad.node, budget)?));
            for size in 1..=5 {
                let listed = members(bad.node)?.of_size(Grammar::ROOT, size, terms, budget)?;
                assert!(size < 2 || !listed.is_empty());
                for term in all.of_size(Grammar::ROOT, size, terms, budget)?.iter() {
                    let is_accepted = classes.is_member(terms, *term, budget)?;
                    assert_eq!(is_accepted, listed.contains(term), "{}", bad.name);
                }
            }
        }
        Ok(())
    }
}
