//! Random walks through a net, and which tokens they or a refuted guess have seen together.
//!
//! In a round of a walk many firings happen, so a large net needs no more rounds than a small one.

use std::ops::Range;

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::net::{Transition, TransitionId};
use super::shape::TreeCheck;
use super::{Kind, Marking, Net};
use crate::spad::budget::{Budget, Budgeted};

/// A place's tokens are counted up to this many.
const LEVELS: usize = 3;
const MAX_SIGHTINGS: usize = 1 << 16;

pub(super) struct Walks {
    /// For each place and number of tokens, the sightings that have at least those.
    holders: Vec<[FixedBitSet; LEVELS]>,
    sightings: usize,
    /// The sightings of each walk, whose position is its seed.
    taken: Vec<Range<usize>>,
}

struct Walk {
    rng: Rng,
    /// For each transition, the odds against its firing. If all were alike, so would the threads be.
    reluctance: Vec<u8>,
    /// For each transition, how often it may still fire. Some bugs show only among few threads.
    quota: Vec<u8>,
    tokens: Vec<i64>,
}

impl Walk {
    fn new(seed: usize, net: &Net) -> Self {
        let mut rng = Rng::with_seed(seed as u64);
        let reluctance =
            net.transitions.iter().map(|_| [1, 2, 4, 12][rng.u8(..4) as usize]).collect();
        let active =
            |marking: &Marking| marking.at(|at| (net.layout.place(at).kind == Kind::Active).into());
        let (most, odds) = ([1, 2, 4, u8::MAX][seed % 4], [1, 1, 2, 8][rng.u8(..4) as usize]);
        let quota =
            |transition: &Transition| match active(&transition.gives) > active(&transition.takes) {
                true if rng.u8(..odds) > 0 => 0,
                true => most,
                false => u8::MAX,
            };
        let quota = net.transitions.iter().map(quota).collect();
        Self { rng, reluctance, quota, tokens: net.dense_start() }
    }

    fn marking(&self) -> Marking {
        (0..).zip(self.tokens.iter().copied()).filter(|&(_, count)| count > 0).collect()
    }

    /// Fires some of what is enabled.
    fn round(
        &mut self,
        tree: &TreeCheck,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Vec<TransitionId>> {
        let marked =
            (0..).zip(&self.tokens).filter(|&(_, &count)| count > 0).map(|(place, _)| place);
        let mut fired = net.ready(marked, |place| self.tokens[place as usize]);
        budget.spend(4 + self.tokens.len() / 4 + fired.len())?;
        fired.retain(|&id| self.quota[id] > 0 && self.rng.u8(..self.reluctance[id]) == 0);
        budget.spend(fired.iter().map(|&id| net.effort(id)).sum())?;
        self.rng.shuffle(&mut fired);
        fired.retain(|&id| tree.fire(id, &mut self.tokens, net));
        fired.iter().for_each(|&id| self.quota[id] = self.quota[id].saturating_sub(1));
        Ok(fired)
    }
}

/// The positions of the bits that all of some sets have. With no set, it is the first alone.
pub(super) fn common<'a>(
    sets: impl Iterator<Item = &'a [usize]> + Clone,
) -> impl Iterator<Item = usize> {
    let words = sets.clone().map(<[_]>::len).min().unwrap_or(1);
    (0..words).flat_map(move |word| {
        let all = sets.clone().map(|set| set[word]).reduce(|a, b| a & b).unwrap_or(1);
        let bits = std::iter::successors(Some(all), |rest| Some(rest & rest.wrapping_sub(1)));
        bits.take_while(|&rest| rest != 0)
            .map(move |rest| word * usize::BITS as usize + rest.trailing_zeros() as usize)
    })
}

impl Walks {
    pub fn new(net: &Net) -> Self {
        Self {
            holders: vec![Default::default(); net.layout.len()],
            sightings: 0,
            taken: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.holders.len() * LEVELS * self.sightings / 4
    }

    /// The steps that one question takes.
    pub fn cost(&self) -> usize {
        2 + self.sightings / 1024
    }

    pub fn note(&mut self, marking: &Marking) {
        for (place, count) in marking.iter() {
            for level in self.holders[place as usize].iter_mut().take(count as usize) {
                level.grow((self.sightings + 1).next_power_of_two());
                level.insert(self.sightings);
            }
        }
        self.sightings += 1;
    }

    fn sightings_of(&self, least: &Marking) -> impl Iterator<Item = usize> {
        common(least.iter().map(|(place, count)| {
            let level = self.holders[place as usize].get(count as usize - 1);
            level.map_or(&[][..], FixedBitSet::as_slice)
        }))
    }

    pub fn have_seen(&self, least: &Marking) -> bool {
        self.sightings_of(least).next().is_some()
    }

    /// The shortest beginning of a walk that has seen these tokens.
    pub fn way_into(
        &self,
        least: &Marking,
        tree: &TreeCheck,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<TransitionId>>> {
        let rounds = |sighting: usize| {
            let seed = self.taken.partition_point(|walk| walk.end <= sighting);
            Some((sighting.checked_sub(self.taken.get(seed)?.start)? + 1, seed))
        };
        let Some((mut rounds, seed)) = self.sightings_of(least).filter_map(rounds).min() else {
            return Ok(None);
        };
        let (mut walk, mut way) = (Walk::new(seed, net), Vec::new());
        while rounds > 0 {
            let firings = walk.round(tree, net, budget)?;
            rounds -= usize::from(!firings.is_empty());
            way.extend(firings);
        }
        Ok(Some(way))
    }

    /// Takes walks from the initial marking for this many steps, and shows `see` their markings.
    pub fn walk(
        &mut self,
        steps: &mut u64,
        see: &mut dyn FnMut(&Marking),
        tree: &TreeCheck,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        while *steps > 0 && self.sightings < MAX_SIGHTINGS {
            budget.proceed(1)?;
            budget.hold(self.bytes())?;
            let before = budget.steps();
            let (mut walk, first) = (Walk::new(self.taken.len(), net), self.sightings);
            for _ in 0..[32, 64, 32, 128, 512][self.taken.len() % 5] {
                if !walk.round(tree, net, budget)?.is_empty() {
                    let marking = walk.marking();
                    self.note(&marking);
                    see(&marking);
                }
            }
            self.taken.push(first..self.sightings);
            *steps = steps.saturating_sub(budget.steps() - before);
        }
        Ok(())
    }
}
