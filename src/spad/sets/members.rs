//! Lists the members of a set, the smallest first.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::{Budget, Budgeted, Interner, Joint, TermId, Terms, table_bytes};

/// Bounds on the size of a set's members other than `0`.
#[derive(Clone, Copy, Default)]
struct Sizes {
    min: u32,
    max: u32,
}

pub(crate) struct Members {
    grammar: Rc<Grammar>,
    sizes: Vec<Sizes>,
    known: FxHashMap<(SetId, u32), Rc<[TermId]>>,
    listed: usize,
}

impl Members {
    const UNBOUNDED: u32 = u32::MAX;

    pub fn new(grammar: &Rc<Grammar>) -> Self {
        let mut sizes = vec![Sizes { min: 1, max: Self::UNBOUNDED }; grammar.len()];
        for cycle in grammar.cycles(&[Joint::Chain, Joint::Parallel]) {
            let &[id] = &cycle[..] else { continue };
            let set = grammar.get(id);
            let pairs = set.chains.iter().chain(&set.groups).map(|&(a, b)| {
                let (a, b) = (sizes[a as usize], sizes[b as usize]);
                Sizes { min: a.min.saturating_add(b.min), max: a.max.saturating_add(b.max) }
            });
            let all = pairs.chain(set.has_processes().then_some(Sizes { min: 1, max: 1 }));
            let hull = all.reduce(|a, b| Sizes { min: a.min.min(b.min), max: a.max.max(b.max) });
            sizes[id as usize] = hull.unwrap_or_default();
        }
        Self { grammar: Rc::clone(grammar), sizes, known: FxHashMap::default(), listed: 0 }
    }

    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 4]>(self.known.len()) + self.listed * size_of::<TermId>()
    }

    /// No member is smaller, but for `0`.
    pub fn smallest(&self, set: SetId) -> u32 {
        self.sizes[set as usize].min
    }

    /// `None` if there are infinitely many.
    pub fn largest(&self, set: SetId) -> Option<u32> {
        Some(self.sizes[set as usize].max).filter(|&size| size != Self::UNBOUNDED)
    }

    /// The members that have this many processes, which is not zero.
    pub fn of_size(
        &mut self,
        id: SetId,
        size: u32,
        terms: &mut Terms,
        budget: &mut Budget,
    ) -> Budgeted<Rc<[TermId]>> {
        if let Some(known) = self.known.get(&(id, size)) {
            return Ok(Rc::clone(known));
        }
        let grammar = Rc::clone(&self.grammar);
        let (set, mut all) = (grammar.get(id), Interner::default());
        for process in set.processes().take_while(|_| size == 1) {
            all.insert(terms.process(process)?);
        }
        for joint in [Joint::Chain, Joint::Parallel] {
            for &(a, b) in set.pairs(joint) {
                let (left, right) = (self.sizes[a as usize], self.sizes[b as usize]);
                let least = left.min.max(size.saturating_sub(right.max));
                for share in least..=left.max.min(size.saturating_sub(right.min)) {
                    budget.proceed(1)?;
                    let firsts = self.of_size(a, share, terms, budget)?;
                    for &first in firsts.iter() {
                        for &second in self.of_size(b, size - share, terms, budget)?.iter() {
                            budget.proceed(4 + share as usize / 4)?;
                            let listed = self.bytes() + table_bytes::<u64>(all.len());
                            budget.hold(terms.bytes() + listed)?;
                            all.insert(terms.join(joint, &[first, second])?);
                        }
                    }
                }
            }
        }
        self.listed += all.len();
        Ok(Rc::clone(self.known.entry((id, size)).or_insert(all.into_iter().collect())))
    }
}
