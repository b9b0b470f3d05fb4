//! Some markings that a net can reach, chosen so that many pairs of tokens are seen together.
//!
//! They guide the backward search's guesses and shorten its way. No proof rests on them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::facts;
use super::marking::{Cube, Marking, PlaceId};
use super::net::{Firing, Net};
use crate::solver::Fact;
use crate::spad::meter::{Meter, Metered, table_bytes};

/// To have more tokens than this in a place is nothing new.
const MANY: u32 = 2;
const MAX_SAMPLES: usize = 30_000;

pub(super) type Sample = usize;

pub(super) struct Samples {
    all: Vec<(Marking, Option<(Sample, Firing)>)>,
    /// Those whose whole path has the shape of a term.
    genuine: FixedBitSet,
    /// For each place, the samples that have a token in it.
    holders: Vec<FixedBitSet>,
    pairs: FxHashSet<[(PlaceId, u32); 2]>,
    expanded: usize,
    shape: Vec<Fact>,
    /// For each place, the halves that take its token first.
    takers: Vec<Vec<usize>>,
    entries: usize,
}

impl Samples {
    pub const START: Sample = 0;

    pub fn new(net: &Net) -> Self {
        let mut takers = vec![Vec::new(); net.places.len()];
        for (id, half) in net.halves.iter().enumerate() {
            takers[half.takes.entries()[0].0 as usize].push(id);
        }
        let (all, genuine, pairs) = Default::default();
        let (holders, shape) = (vec![FixedBitSet::new(); net.places.len()], facts::shape(net));
        let mut samples =
            Self { all, genuine, holders, pairs, expanded: 0, shape, takers, entries: 0 };
        samples.add(net.start.clone(), None, true);
        samples
    }

    pub fn bytes(&self) -> usize {
        let markings = size_of_val(&*self.all) + 16 * self.entries;
        markings
            + self.holders.len() * self.all.len() / 4
            + table_bytes::<[u32; 4]>(self.pairs.len())
    }

    fn add(
        &mut self,
        marking: Marking,
        from: Option<(Sample, Firing)>,
        is_genuine: bool,
    ) -> Sample {
        let sample = self.all.len();
        let has_room = |set: &mut FixedBitSet| set.grow((sample + 1).next_power_of_two());
        for &(place, _) in marking.entries() {
            has_room(&mut self.holders[place as usize]);
            self.holders[place as usize].insert(sample);
        }
        has_room(&mut self.genuine);
        self.genuine.set(sample, is_genuine);
        self.entries += marking.entries().len();
        self.all.push((marking, from));
        sample
    }

    fn has_shape(&self, marking: &Marking) -> bool {
        self.shape.iter().all(|fact| fact.holds(&|place| marking.get(place as PlaceId).into()))
    }

    /// Adds the marking after a firing that a sample allows.
    pub fn extend(&mut self, from: Sample, firing: Firing, net: &Net) -> Sample {
        let (takes, gives) = net.effect(firing);
        let marking = self.all[from].0.minus(&takes).plus(&gives);
        let is_genuine = self.genuine[from] && self.has_shape(&marking);
        self.add(marking, Some((from, firing)), is_genuine)
    }

    /// Searches breadth first from this many more samples, keeping the markings that have a new pair.
    pub fn explore(&mut self, samples: &mut usize, net: &Net, meter: &mut Meter) -> Metered<()> {
        while *samples > 0 && self.expanded < self.all.len() && self.all.len() < MAX_SAMPLES {
            meter.proceed(1)?;
            meter.hold(self.bytes())?;
            let (from, marking) = (self.expanded, self.all[self.expanded].0.clone());
            for firing in if self.genuine[from] { self.enabled(&marking, net) } else { Vec::new() }
            {
                let (takes, gives) = net.effect(firing);
                meter.spend(4 + marking.entries().len() / 2)?;
                if !takes.is_within(&marking) {
                    continue;
                }
                let next = marking.minus(&takes).plus(&gives);
                let pairs = pairs(&next, &gives.minus(&takes));
                if pairs.iter().any(|pair| !self.pairs.contains(pair)) && self.has_shape(&next) {
                    meter.spend(self.shape.len() / 2)?;
                    self.pairs.extend(pairs);
                    self.add(next, Some((from, firing)), true);
                }
            }
            (self.expanded, *samples) = (from + 1, *samples - 1);
        }
        Ok(())
    }

    /// The firings whose halves the marking allows one by one.
    fn enabled(&self, marking: &Marking, net: &Net) -> Vec<Firing> {
        let halves = marking.entries().iter().flat_map(|entry| &self.takers[entry.0 as usize]);
        let halves = halves.filter(|&&half| net.halves[half].takes.is_within(marking));
        let mut halves: Vec<_> = halves.map(|&half| (net.halves[half].label, half)).collect();
        halves.sort_unstable();
        let mut firings = Vec::new();
        for &(label, half) in &halves {
            let Some(partner) = label.map(|label| label.partner()) else {
                firings.push((half, None));
                continue;
            };
            let others = &halves[halves.partition_point(|other| other.0 < Some(partner))..];
            let others =
                others.iter().take_while(|other| other.0 == Some(partner) && partner.is_partner());
            firings.extend(others.map(|other| (half, Some(other.1))));
        }
        firings
    }

    /// The first sample in a cube.
    pub fn find(&self, cube: &Cube, must_be_genuine: bool) -> Option<Sample> {
        let holders =
            || cube.least.entries().iter().map(|entry| self.holders[entry.0 as usize].as_slice());
        let words = holders().map(<[_]>::len).min().unwrap_or(self.genuine.as_slice().len());
        (0..words).find_map(|word| {
            let all = if must_be_genuine { self.genuine.as_slice()[word] } else { !0 };
            let common = holders().fold(all, |common, own| common & own[word]);
            let bits = (0..usize::BITS as usize)
                .take_while(|_| common != 0)
                .filter(|bit| common >> bit & 1 == 1);
            let mut samples = bits.map(|bit| word * usize::BITS as usize + bit);
            samples.find(|&sample| self.all.get(sample).is_some_and(|own| cube.has(&own.0)))
        })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn path_to(&self, sample: Sample) -> Vec<Firing> {
        let steps = std::iter::successors(self.all[sample].1, |step| self.all[step.0].1);
        let mut path: Vec<_> = steps.map(|step| step.1).collect();
        path.reverse();
        path
    }
}

/// The pairs of a marking's entries in which one place has gained.
fn pairs(marking: &Marking, gained: &Marking) -> Vec<[(PlaceId, u32); 2]> {
    let level = |place| (place, marking.get(place).min(MANY));
    let others = || marking.entries().iter().map(|&(place, tokens)| (place, tokens.min(MANY)));
    let own = gained.entries().iter().map(|entry| level(entry.0));
    own.flat_map(|own| others().map(move |other| [own.min(other), own.max(other)])).collect()
}
