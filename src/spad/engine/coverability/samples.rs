//! Markings near the initial one, with the way to each. The backward search need only reach these.
//!
//! A breadth-first search keeps a marking only if it has two tokens that were not yet together.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Cube, Firing, Marking, Net, Tokens, Walks, common};
use crate::spad::budget::{Budget, Budgeted, table_bytes};

/// To have more tokens than this in a place is nothing new.
const MANY: u32 = 2;
/// The steps that the search may take.
const STEPS: u64 = 300_000;

struct Sample {
    marking: Marking,
    /// The position of the sample before it, and the firing between them.
    from: Option<(usize, Firing)>,
}

pub(super) struct Samples {
    all: Vec<Sample>,
    /// For each place, the samples that have a token in it.
    holders: Vec<FixedBitSet>,
    entries: usize,
}

impl Samples {
    pub fn new(net: &Net, walks: &mut Walks, budget: &mut Budget) -> Budgeted<Self> {
        let holders = vec![FixedBitSet::new(); net.places.len()];
        let (mut samples, mut seen) =
            (Self { all: Vec::new(), holders, entries: 0 }, FxHashSet::default());
        samples.add(net.start.clone(), None, walks);
        let last_step = budget.steps() + STEPS;
        for from in 0.. {
            let next = samples.all.get(from).filter(|_| budget.steps() < last_step);
            let Some(marking) = next.map(|sample| sample.marking.clone()) else { break };
            budget.hold(samples.bytes() + table_bytes::<[u32; 4]>(seen.len()))?;
            let marked = marking.entries().iter().map(|tokens| tokens.place);
            for firing in net.enabled(marked, |place| marking.get(place)) {
                budget.spend(6 + marking.entries().len())?;
                let (takes, gives) = net.effect(firing);
                let next = marking.minus(&takes).plus(&gives);
                let pairs = pairs(&next, &gives.minus(&takes));
                if budget.steps() < last_step
                    && pairs.iter().any(|pair| !seen.contains(pair))
                    && walks.try_to_fire(firing, &mut marking.dense(net.places.len()), net)
                {
                    budget.spend(2 * pairs.len() + net.places.len() / 16)?;
                    seen.extend(pairs);
                    samples.add(next, Some((from, firing)), walks);
                }
            }
        }
        Ok(samples)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all) + 16 * self.entries + self.holders.len() * self.all.len() / 4
    }

    fn add(&mut self, marking: Marking, from: Option<(usize, Firing)>, walks: &mut Walks) {
        for place in marking.places() {
            self.holders[place].grow((self.all.len() + 1).next_power_of_two());
            self.holders[place].insert(self.all.len());
        }
        walks.note(marking.entries().iter().copied());
        self.entries += marking.entries().len();
        self.all.push(Sample { marking, from });
    }

    /// The way to the first sample in a cube.
    pub fn way_into(&self, cube: &Cube) -> Option<Vec<Firing>> {
        let holders = cube.least.places().map(|place| self.holders[place].as_slice());
        let last =
            common(holders).map(|at| &self.all[at]).find(|found| cube.has(&found.marking))?;
        let steps = std::iter::successors(last.from, |&(earlier, _)| self.all[earlier].from);
        let mut way: Vec<_> = steps.map(|(_, firing)| firing).collect();
        way.reverse();
        Some(way)
    }
}

/// The pairs of a marking's entries in which one place has gained.
fn pairs(marking: &Marking, gained: &Marking) -> Vec<[Tokens; 2]> {
    let capped = |place, count: u32| Tokens { place, count: count.min(MANY) };
    let all = || marking.entries().iter().map(|tokens| capped(tokens.place, tokens.count));
    let new = gained.entries().iter().map(|tokens| capped(tokens.place, marking.get(tokens.place)));
    new.flat_map(|a| all().map(move |b| [a.min(b), a.max(b)])).collect()
}
