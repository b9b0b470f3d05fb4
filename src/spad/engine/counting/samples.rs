//! Markings near the initial one, with the way to each. The backward search need only reach these.
//!
//! A breadth-first search keeps a marking only if it has two tokens that were not yet together.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::marking::{Cube, Marking, PlaceId};
use super::net::{Firing, Net};
use super::walks::{Walks, common};
use crate::spad::meter::{Meter, Metered, table_bytes};

/// To have more tokens than this in a place is nothing new.
const MANY: u32 = 2;
/// The steps that the search may take.
const STEPS: u64 = 300_000;

pub(super) type Sample = usize;

pub(super) struct Samples {
    all: Vec<(Marking, Option<(Sample, Firing)>)>,
    /// For each place, the samples that have a token in it.
    holders: Vec<FixedBitSet>,
    entries: usize,
}

impl Samples {
    pub fn new(net: &Net, walks: &mut Walks, meter: &mut Meter) -> Metered<Self> {
        let holders = vec![FixedBitSet::new(); net.places.len()];
        let (mut samples, mut seen) =
            (Self { all: Vec::new(), holders, entries: 0 }, FxHashSet::default());
        samples.add(net.start.clone(), None, walks);
        let last_step = meter.steps() + STEPS;
        for from in 0.. {
            let Some((marking, _)) =
                samples.all.get(from).cloned().filter(|_| meter.steps() < last_step)
            else {
                break;
            };
            meter.hold(samples.bytes() + table_bytes::<[u32; 4]>(seen.len()))?;
            for firing in net
                .enabled(marking.entries().iter().map(|entry| entry.0), |place| marking.get(place))
            {
                meter.spend(6 + marking.entries().len())?;
                let (takes, gives) = net.effect(firing);
                let next = marking.minus(&takes).plus(&gives);
                let pairs = pairs(&next, &gives.minus(&takes));
                if meter.steps() < last_step
                    && pairs.iter().any(|pair| !seen.contains(pair))
                    && walks.try_to_fire(firing, &mut marking.dense(net.places.len()), net)
                {
                    meter.spend(2 * pairs.len() + net.places.len() / 16)?;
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

    fn add(&mut self, marking: Marking, from: Option<(Sample, Firing)>, walks: &mut Walks) {
        for &(place, _) in marking.entries() {
            self.holders[place as usize].grow((self.all.len() + 1).next_power_of_two());
            self.holders[place as usize].insert(self.all.len());
        }
        walks.note(marking.entries().iter().copied());
        self.entries += marking.entries().len();
        self.all.push((marking, from));
    }

    /// The way to the first sample in a cube.
    pub fn way_into(&self, cube: &Cube) -> Option<Vec<Firing>> {
        let holders =
            cube.least.entries().iter().map(|entry| self.holders[entry.0 as usize].as_slice());
        let (_, from) =
            common(holders).map(|sample| &self.all[sample]).find(|own| cube.has(&own.0))?;
        let steps = std::iter::successors(*from, |step| self.all[step.0].1);
        let mut way: Vec<_> = steps.map(|step| step.1).collect();
        way.reverse();
        Some(way)
    }
}

/// The pairs of a marking's entries in which one place has gained.
fn pairs(marking: &Marking, gained: &Marking) -> Vec<[(PlaceId, u32); 2]> {
    let level = |place| (place, marking.get(place).min(MANY));
    let others = || marking.entries().iter().map(|&(place, tokens)| (place, tokens.min(MANY)));
    let own = gained.entries().iter().map(|entry| level(entry.0));
    own.flat_map(|own| others().map(move |other| [own.min(other), own.max(other)])).collect()
}
