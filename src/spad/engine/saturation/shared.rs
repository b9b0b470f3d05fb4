//! The domain of `summary`, in which a set of paths is known by the shared state at its two ends.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Letter, Paths, View};
use crate::spad::engine::space::{Configuration, Space, Step};
use crate::spad::{Budget, Budgeted, Interner, Label, RuleId, table_bytes};

/// A point is the shared state: the term of the small parts, and the variables.
pub(super) struct Shared {
    /// What the other threads may offer.
    offered: FixedBitSet,
    closures: FxHashMap<Configuration, Rc<[Configuration]>>,
    terms: usize,
}

impl Shared {
    pub fn new(offered: FixedBitSet) -> Self {
        Self { offered, closures: FxHashMap::default(), terms: 0 }
    }

    /// What the shared state may become without the thread.
    pub fn reachable(
        &mut self,
        from: Configuration,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Rc<[Configuration]>> {
        if !self.closures.contains_key(&from) {
            let mut all = Interner::from_iter([from]);
            for position in 0.. {
                let Some(&term) = all.get_index(position) else { break };
                budget.proceed(2)?;
                budget.hold(self.bytes() + space.bytes() + table_bytes::<u64>(all.len()))?;
                for Step { by, next } in space.steps_and_offers(term, budget)? {
                    let has_partner = |label: Label| self.offered.contains(label.partner().index());
                    all.extend(space.offer(by).is_none_or(has_partner).then_some(next));
                }
            }
            self.terms += all.len();
            self.closures.insert(from, all.into_iter().collect());
        }
        Ok(Rc::clone(&self.closures[&from]))
    }
}

impl Paths for Shared {
    type Set = ();
    type Point = Configuration;

    fn bytes(&self) -> usize {
        table_bytes::<[usize; 4]>(self.closures.len()) + self.terms * size_of::<Configuration>()
    }

    fn stay(&self) {}

    fn act(
        &mut self,
        at: Configuration,
        rule: RuleId,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(Configuration, ())>> {
        let partner = space.rules.effect(rule).role.label().map(Label::partner);
        let is_offered = partner.is_some_and(|partner| self.offered.contains(partner.index()));
        let mut ends: Interner<_> = is_offered.then_some(at).into_iter().collect();
        for &from in self.reachable(at, space, budget)?.iter() {
            if !space.allows(rule, from.store) {
                continue;
            }
            let mut nexts = vec![from];
            if partner.is_some() {
                let steps = space.steps_and_offers(from, budget)?.into_iter();
                nexts = steps
                    .filter(|step| space.offer(step.by) == partner)
                    .map(|step| step.next)
                    .collect();
            }
            for next in nexts {
                ends.insert(Configuration {
                    store: space.assigned(rule, from.store, next.store)?,
                    ..next
                });
            }
        }
        Ok(ends.into_iter().map(|end| (end, ())).collect())
    }

    fn union(&mut self, (): (), (): (), _: &mut Budget) -> Budgeted<()> {
        Ok(())
    }

    fn concat(&mut self, (): (), (): (), _: &mut Budget) -> Budgeted<()> {
        Ok(())
    }

    /// Only a thread without shared state spawns here.
    fn shuffle(&mut self, (): (), (): (), _: Option<View>, _: &mut Budget) -> Budgeted<()> {
        Ok(())
    }

    fn contains(&self, (): (), _: &[Letter]) -> bool {
        true
    }

    fn unshuffle(&self, (): (), (): (), _: &[Letter]) -> Vec<[Option<Letter>; 2]> {
        Vec::new()
    }
}
