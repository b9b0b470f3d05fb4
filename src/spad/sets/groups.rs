//! Linear sets of counts (patterns) that tell, from a group's components, which sets have the group.
//!
//! Their letters are sets: a component is counted as any set that has it as a process or a chain.
//! Where sets recur in a way that no pattern can follow, they accept more than the sets have.

use std::collections::{BTreeMap, BTreeSet};

use super::grammar::{Grammar, SetId};
use crate::spad::{Budget, Budgeted, Joint};

/// A set with more patterns than this gets one that has them all.
const MAX_PATTERNS: usize = 2048;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    /// Each letter, with the number of components that it takes.
    pub slots: BTreeMap<SetId, u32>,
    /// The letters that take any number more.
    pub spare: BTreeSet<SetId>,
}

impl Pattern {
    fn beside(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (&letter, &count) in &other.slots {
            let slot = both.slots.entry(letter).or_default();
            *slot = slot.saturating_add(count);
        }
        both.spare.extend(&other.spare);
        both
    }
}

#[derive(Debug)]
pub(super) struct Groups {
    /// The patterns of two or more components of each set that is looked for.
    pub patterns: Vec<(SetId, Pattern)>,
    pub is_exact: bool,
}

fn has_singles(grammar: &Grammar, id: SetId) -> bool {
    grammar.get(id).has_processes() || !grammar.get(id).chains.is_empty()
}

/// Whether patterns follow these sets, which refer to each other by groups, exactly: there is one,
/// and each round of its recursion adds components that need no others beside them.
pub(super) fn is_regular(grammar: &Grammar, cycle: &[SetId]) -> bool {
    let &[only] = cycle else { return false };
    let is_divisible = |id: SetId| {
        let set = grammar.get(id);
        set.is_any || set.groups.iter().all(|&pair| pair == (id, id))
    };
    let is_plain =
        |&(a, b): &(SetId, SetId)| (a != only || is_divisible(b)) && (b != only || is_divisible(a));
    grammar.get(only).groups.iter().all(is_plain)
}

impl Groups {
    pub fn new(grammar: &Grammar, budget: &mut Budget) -> Budgeted<Self> {
        let mut all = vec![BTreeSet::<Pattern>::new(); grammar.len()];
        let mut is_exact = true;
        for cycle in grammar.cycles(&[Joint::Parallel]) {
            is_exact &= is_regular(grammar, &cycle);
            let members: BTreeSet<_> = cycle.iter().copied().collect();
            let pairs = || cycle.iter().flat_map(|&id| &grammar.get(id).groups);
            let singles = cycle.iter().filter(|&&id| has_singles(grammar, id));
            let single = |&id| Pattern { slots: [(id, 1)].into(), spare: BTreeSet::new() };
            // Each member is one that leaves the cycle, with what the rounds before it added.
            let mut exits: BTreeSet<_> = singles.map(single).collect();
            let (mut added, mut is_doubled, mut is_too_many) = (Vec::new(), false, false);
            for &(a, b) in pairs() {
                let [left, right] = [a, b].map(|id| &all[id as usize]);
                match (members.contains(&a), members.contains(&b)) {
                    (true, true) => is_doubled = true,
                    (true, false) => added.extend(right),
                    (false, true) => added.extend(left),
                    _ if exits.len() + left.len() * right.len() > MAX_PATTERNS => {
                        is_too_many = true
                    }
                    _ => exits.extend(left.iter().flat_map(|l| right.iter().map(|r| l.beside(r)))),
                }
                budget.proceed(1 + 8 * (left.len() * right.len()).min(MAX_PATTERNS))?;
            }
            added.extend(exits.iter().filter(|_| is_doubled || is_too_many));
            let parts = pairs().filter(|_| is_too_many).flat_map(|&(a, b)| [a, b]);
            added.extend(parts.flat_map(|id| &all[id as usize]));
            let letters =
                added.iter().flat_map(|pattern| pattern.slots.keys().chain(&pattern.spare));
            let spare = Pattern { slots: BTreeMap::new(), spare: letters.copied().collect() };
            let patterns: BTreeSet<_> = match is_too_many {
                true => [spare].into(),
                false => exits.iter().map(|exit| exit.beside(&spare)).collect(),
            };
            is_exact &= !is_too_many;
            let size: usize = patterns.iter().map(|p| 1 + p.slots.len() + p.spare.len()).sum();
            budget.proceed(size * cycle.len())?;
            cycle.iter().for_each(|&id| all[id as usize] = patterns.clone());
        }
        let is_plural =
            |pattern: &Pattern| !pattern.spare.is_empty() || pattern.slots.values().ne(&[1]);
        let patterns = grammar.parts_of(Joint::Chain).into_iter().flat_map(|id| {
            let of_set = std::mem::take(&mut all[id as usize]);
            of_set.into_iter().filter(is_plural).map(move |pattern| (id, pattern))
        });
        Ok(Self { patterns: patterns.collect(), is_exact })
    }
}
