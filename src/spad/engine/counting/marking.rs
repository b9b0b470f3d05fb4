//! How many tokens each place has, and the sets of markings that a proof speaks of.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::logic::solver::{Fact, Sum};

pub(in crate::spad) type PlaceId = u32;

/// The places that have tokens, ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::spad) struct Marking(SmallVec<[(PlaceId, u32); 4]>);

impl Marking {
    pub fn of(place: PlaceId) -> Self {
        Self::default().with(place, 1)
    }

    pub fn entries(&self) -> &[(PlaceId, u32)] {
        &self.0
    }

    pub fn tokens(&self) -> usize {
        self.0.iter().map(|entry| entry.1 as usize).sum()
    }

    /// The tokens of each of this many places.
    pub fn dense(&self, places: usize) -> Vec<u32> {
        let mut tokens = vec![0; places];
        self.0.iter().for_each(|&(place, own)| tokens[place as usize] = own);
        tokens
    }

    /// Whether the tokens of each place are at least these.
    pub fn fits(&self, tokens: &[u32]) -> bool {
        self.0.iter().all(|&(place, own)| own <= tokens[place as usize])
    }

    /// Takes these from the tokens of each place, and adds `other`.
    pub fn exchange(&self, other: &Self, tokens: &mut [u32]) {
        self.0.iter().for_each(|&(place, own)| tokens[place as usize] -= own);
        other.0.iter().for_each(|&(place, own)| tokens[place as usize] += own);
    }

    pub fn get(&self, place: PlaceId) -> u32 {
        self.0.binary_search_by_key(&place, |entry| entry.0).map_or(0, |found| self.0[found].1)
    }

    pub fn add(&mut self, place: PlaceId, tokens: u32) {
        match self.0.binary_search_by_key(&place, |entry| entry.0) {
            Ok(found) => self.0[found].1 += tokens,
            Err(position) => self.0.insert(position, (place, tokens)),
        }
    }

    pub fn with(mut self, place: PlaceId, tokens: u32) -> Self {
        self.add(place, tokens);
        self
    }

    pub fn plus(&self, other: &Self) -> Self {
        other.0.iter().fold(self.clone(), |sum, &(place, tokens)| sum.with(place, tokens))
    }

    /// No place goes below zero.
    pub fn minus(&self, other: &Self) -> Self {
        let left =
            self.0.iter().map(|&(place, tokens)| (place, tokens.saturating_sub(other.get(place))));
        Self(left.filter(|entry| entry.1 > 0).collect())
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|&(place, tokens)| tokens <= other.get(place))
    }
}

/// The markings that have at least `least`, and no more than that in the closed places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cube {
    pub least: Marking,
    pub closed: Option<Rc<FixedBitSet>>,
}

impl Cube {
    pub fn above(least: Marking) -> Self {
        Self { least, closed: None }
    }

    pub fn is_closed(&self, place: PlaceId) -> bool {
        self.closed.as_ref().is_some_and(|closed| closed.contains(place as usize))
    }

    /// Whether it allows a marking's tokens in the closed places.
    pub fn has_room_for(&self, marking: &Marking) -> bool {
        let fits = |&(place, tokens): &(PlaceId, u32)| {
            !self.is_closed(place) || tokens <= self.least.get(place)
        };
        self.closed.is_none() || marking.0.iter().all(fits)
    }

    pub fn has(&self, marking: &Marking) -> bool {
        self.least.is_within(marking) && self.has_room_for(marking)
    }

    pub fn includes(&self, other: &Self) -> bool {
        (self.closed.is_none() || self.closed == other.closed) && self.has(&other.least)
    }

    /// That the closed places have no more than they must. Place `p` is variable `p`.
    pub fn ceiling(&self) -> Option<Fact> {
        let places = Sum::of(self.closed.as_ref()?.ones());
        let closed = self.least.0.iter().filter(|entry| self.is_closed(entry.0));
        Some(Sum::constant(closed.map(|entry| i64::from(entry.1)).sum()).at_least(places))
    }

    pub fn fact(&self) -> Fact {
        Fact::All(self.least.0.iter().map(|&entry| floor(entry)).chain(self.ceiling()).collect())
    }
}

pub(super) fn floor((place, tokens): (PlaceId, u32)) -> Fact {
    Sum::of([place as usize]).at_least(Sum::constant(tokens.into()))
}
