//! Random walks through a net, and which tokens they or a refuted guess have seen together.
//!
//! In a round of a walk many firings happen, so a large net needs no more rounds than a small one.

use std::ops::Range;

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::{Firing, Marking, Net, Tokens, Transition, state_equation};
use crate::logic::solver::Fact;
use crate::spad::budget::{Budget, Budgeted};

/// A place's tokens are counted up to this many.
const LEVELS: usize = 3;
const MAX_SIGHTINGS: usize = 1 << 16;

pub(super) struct Walks {
    /// For each place and number of tokens, the sightings that have at least those.
    holders: Vec<[FixedBitSet; LEVELS]>,
    sightings: usize,
    tree: Vec<Fact>,
    /// For each place, the facts of `tree` that mention it.
    mentions: Vec<Vec<usize>>,
    /// The sightings of each walk, whose position is its seed.
    taken: Vec<Range<usize>>,
}

struct Walk {
    rng: Rng,
    /// For each transition, the odds against its firing. If all were alike, so would the threads be.
    reluctance: Vec<u8>,
    /// For each transition, how often it may still fire. Some bugs show only among few threads.
    quota: Vec<u8>,
    tokens: Vec<u32>,
}

impl Walk {
    fn new(seed: usize, net: &Net) -> Self {
        let mut rng = Rng::with_seed(seed as u64);
        let reluctance =
            net.transitions.iter().map(|_| [1, 2, 4, 12][rng.u8(..4) as usize]).collect();
        let active = |marking: &Marking| -> u32 {
            let active = marking.entries().iter().filter(|given| !net.place(given.place).is_frame);
            active.map(|given| given.count).sum()
        };
        let (most, odds) = ([1, 2, 4, u8::MAX][seed % 4], [1, 1, 2, 8][rng.u8(..4) as usize]);
        let quota = |transition: &Transition| match active(&transition.gives) > 1 {
            true if rng.u8(..odds) > 0 => 0,
            true => most,
            false => u8::MAX,
        };
        let quota = net.transitions.iter().map(quota).collect();
        Self { rng, reluctance, quota, tokens: net.start.dense(net.places.len()) }
    }

    fn marked(&self) -> impl Iterator<Item = Tokens> {
        let all = (0..).zip(&self.tokens).map(|(place, &count)| Tokens { place, count });
        all.filter(|tokens| tokens.count > 0)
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
        let (tree, mut mentions) = (state_equation::tree(net), vec![Vec::new(); net.places.len()]);
        for (number, fact) in tree.iter().enumerate() {
            fact.variables().into_iter().for_each(|place| mentions[place].push(number));
        }
        let holders = vec![Default::default(); net.places.len()];
        Self { holders, sightings: 0, tree, mentions, taken: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.holders.len() * LEVELS * self.sightings / 4
    }

    /// The steps that one question takes.
    pub fn cost(&self) -> usize {
        2 + self.sightings / 1024
    }

    pub fn note(&mut self, entries: impl Iterator<Item = Tokens>) {
        for Tokens { place, count } in entries {
            for level in self.holders[place as usize].iter_mut().take(count as usize) {
                level.grow((self.sightings + 1).next_power_of_two());
                level.insert(self.sightings);
            }
        }
        self.sightings += 1;
    }

    fn sightings_of(&self, least: &Marking) -> impl Iterator<Item = usize> {
        common(least.entries().iter().map(|&Tokens { place, count }| {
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
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Firing>>> {
        let rounds = |sighting: usize| {
            let seed = self.taken.partition_point(|walk| walk.end <= sighting);
            Some((sighting.checked_sub(self.taken.get(seed)?.start)? + 1, seed))
        };
        let Some((mut rounds, seed)) = self.sightings_of(least).filter_map(rounds).min() else {
            return Ok(None);
        };
        let (mut walk, mut way) = (Walk::new(seed, net), Vec::new());
        while rounds > 0 {
            let firings = self.round(&mut walk, net, budget)?;
            rounds -= usize::from(!firings.is_empty());
            way.extend(firings);
        }
        Ok(Some(way))
    }

    /// Takes walks from the initial marking for this many steps.
    pub fn walk(&mut self, steps: &mut u64, net: &Net, budget: &mut Budget) -> Budgeted<()> {
        while *steps > 0 && self.sightings < MAX_SIGHTINGS {
            budget.proceed(1)?;
            budget.hold(self.bytes())?;
            let before = budget.steps();
            let (mut walk, first) = (Walk::new(self.taken.len(), net), self.sightings);
            for _ in 0..[32, 64, 32, 128, 512][self.taken.len() % 5] {
                if !self.round(&mut walk, net, budget)?.is_empty() {
                    self.note(walk.marked());
                }
            }
            self.taken.push(first..self.sightings);
            *steps = steps.saturating_sub(budget.steps() - before);
        }
        Ok(())
    }

    /// Fires some of what is enabled.
    fn round(&self, walk: &mut Walk, net: &Net, budget: &mut Budget) -> Budgeted<Vec<Firing>> {
        let marked = walk.marked().map(|tokens| tokens.place);
        let mut firings = net.enabled(marked, |place| walk.tokens[place as usize]);
        let enabled = firings.len();
        firings.retain(|&Firing { transition, .. }| {
            walk.quota[transition] > 0 && walk.rng.u8(..walk.reluctance[transition]) == 0
        });
        budget.spend(4 + walk.tokens.len() / 2 + enabled + 6 * firings.len())?;
        walk.rng.shuffle(&mut firings);
        firings.retain(|&firing| self.try_to_fire(firing, &mut walk.tokens, net));
        for &Firing { transition, .. } in &firings {
            walk.quota[transition] = walk.quota[transition].saturating_sub(1);
        }
        Ok(firings)
    }

    /// Whether the firing is enabled and leaves the shape of a term. If not, nothing changes.
    pub fn try_to_fire(&self, firing: Firing, tokens: &mut [u32], net: &Net) -> bool {
        let (takes, gives) = net.effect(firing);
        if !takes.fits(tokens) {
            return false;
        }
        takes.exchange(&gives, tokens);
        let mut facts = takes.places().flat_map(|place| &self.mentions[place]);
        let is_tree = facts.all(|&fact| self.tree[fact].holds(&|place| tokens[place].into()));
        if !is_tree {
            gives.exchange(&takes, tokens);
        }
        is_tree
    }
}
