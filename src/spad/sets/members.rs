//! Lists the members of a set, the smallest first.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grammar::{Grammar, SetId};
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::system::Joint;
use crate::spad::terms::{TermId, Terms};

pub(crate) struct Members {
    grammar: Rc<Grammar>,
    /// For each set, the least and the greatest size of a member other than `0`.
    sizes: Vec<(u32, u32)>,
    known: FxHashMap<(SetId, u32), Rc<[TermId]>>,
    listed: usize,
}

impl Members {
    const UNBOUNDED: u32 = u32::MAX;

    pub fn new(grammar: &Rc<Grammar>) -> Self {
        let mut sizes = vec![(1, Self::UNBOUNDED); grammar.len()];
        for cycle in grammar.cycles(&[Joint::Chain, Joint::Parallel]) {
            let &[id] = &cycle[..] else { continue };
            let set = grammar.get(id);
            let pairs = set.chains.iter().chain(&set.groups).map(|&(a, b)| {
                let (a, b) = (sizes[a as usize], sizes[b as usize]);
                (u32::saturating_add(a.0, b.0), a.1.saturating_add(b.1))
            });
            let all = pairs.chain(set.has_processes().then_some((1, 1)));
            sizes[id as usize] = all.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        }
        Self { grammar: Rc::clone(grammar), sizes, known: FxHashMap::default(), listed: 0 }
    }

    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 4]>(self.known.len()) + self.listed * size_of::<TermId>()
    }

    /// No member is smaller, but for `0`.
    pub fn smallest(&self, set: SetId) -> u32 {
        self.sizes[set as usize].0
    }

    /// `None` if there are infinitely many.
    pub fn largest(&self, set: SetId) -> Option<u32> {
        Some(self.sizes[set as usize].1).filter(|&size| size != Self::UNBOUNDED)
    }

    /// The members that have this many processes, which is not zero.
    pub fn of_size(
        &mut self,
        id: SetId,
        size: u32,
        terms: &mut Terms,
        meter: &mut Meter,
    ) -> Metered<Rc<[TermId]>> {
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
                let least = left.0.max(size.saturating_sub(right.1));
                for share in least..=left.1.min(size.saturating_sub(right.0)) {
                    meter.proceed(1)?;
                    let firsts = self.of_size(a, share, terms, meter)?;
                    for &first in firsts.iter() {
                        for &second in self.of_size(b, size - share, terms, meter)?.iter() {
                            meter.proceed(4 + share as usize / 4)?;
                            meter.hold(
                                terms.bytes() + self.bytes() + table_bytes::<u64>(all.len()),
                            )?;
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
