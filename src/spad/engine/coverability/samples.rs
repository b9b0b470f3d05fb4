//! Markings near the initial one, with the way to each. The backward search need only reach these.
//!
//! A breadth-first search keeps a marking only if it has two tokens that were not yet together.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::net::TransitionId;
use super::shape::TreeCheck;
use super::{Cube, Marking, Net, PlaceId, common};
use crate::spad::budget::{Budget, Budgeted, table_bytes};

/// To have more tokens than this in a place is nothing new.
const MANY: i64 = 2;
/// The steps that the search may take.
const STEPS: u64 = 300_000;

struct Sample {
    marking: Marking,
    /// The position of the sample before it, and the transition between them.
    from: Option<(usize, TransitionId)>,
}

pub(super) struct Samples {
    all: Vec<Sample>,
    /// For each place, the samples that have a token in it.
    holders: Vec<FixedBitSet>,
    entries: usize,
}

impl Samples {
    /// The initial marking alone.
    pub fn new(net: &Net) -> Self {
        let holders = vec![FixedBitSet::new(); net.layout.len()];
        let mut samples = Self { all: Vec::new(), holders, entries: 0 };
        samples.add(net.start.clone(), None);
        samples
    }

    pub fn explore(&mut self, tree: &TreeCheck, net: &Net, budget: &mut Budget) -> Budgeted<()> {
        let (mut seen, last_step) = (FxHashSet::default(), budget.steps() + STEPS);
        for from in 0.. {
            let next = self.all.get(from).filter(|_| budget.steps() < last_step);
            let Some(marking) = next.map(|sample| sample.marking.clone()) else { break };
            budget.hold(self.bytes() + table_bytes::<[i64; 4]>(seen.len()))?;
            for transition in net.ready(marking.indices(), |place| marking.get(place)) {
                budget.spend(2 + net.effort(transition))?;
                let change = tree.change(transition, |place| marking.get(place), net);
                let Some(change) = change.filter(|_| budget.steps() < last_step) else { continue };
                let next = marking.plus(&change);
                let pairs = pairs(&next, &change);
                budget.spend(marking.len() + pairs.len())?;
                if pairs.iter().any(|pair| !seen.contains(pair)) {
                    seen.extend(pairs);
                    self.add(next, Some((from, transition)));
                }
            }
        }
        Ok(())
    }

    pub fn markings(&self) -> impl Iterator<Item = &Marking> {
        self.all.iter().map(|sample| &sample.marking)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all) + 16 * self.entries + self.holders.len() * self.all.len() / 4
    }

    fn add(&mut self, marking: Marking, from: Option<(usize, TransitionId)>) {
        for place in marking.indices().map(|place| place as usize) {
            self.holders[place].grow((self.all.len() + 1).next_power_of_two());
            self.holders[place].insert(self.all.len());
        }
        self.entries += marking.len();
        self.all.push(Sample { marking, from });
    }

    /// The first sample in a cube, and the way to it.
    pub fn way_into(&self, cube: &Cube) -> Option<(Marking, Vec<TransitionId>)> {
        let holders = cube.least.indices().map(|place| self.holders[place as usize].as_slice());
        let last =
            common(holders).map(|at| &self.all[at]).find(|found| cube.has(&found.marking))?;
        let steps = std::iter::successors(last.from, |&(earlier, _)| self.all[earlier].from);
        let mut way: Vec<_> = steps.map(|(_, transition)| transition).collect();
        way.reverse();
        Some((last.marking.clone(), way))
    }
}

/// The pairs of a marking's entries in which one place has gained.
fn pairs(marking: &Marking, change: &Marking) -> Vec<[(PlaceId, i64); 2]> {
    let all = || marking.iter().map(|(place, count)| (place, count.min(MANY)));
    let gained = change.iter().filter(|&(_, gain)| gain > 0);
    let new = gained.map(|(place, _)| (place, marking.get(place).min(MANY)));
    new.flat_map(|a| all().map(move |b| [a.min(b), a.max(b)])).collect()
}
