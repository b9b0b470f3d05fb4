//! Markings of a Petri net, and the sets of markings (cubes) that a proof speaks of.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::logic::solver::{Fact, Sum};

pub(in crate::spad) type PlaceId = u32;

/// Some tokens in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::spad) struct Tokens {
    pub place: PlaceId,
    pub count: u32,
}

impl Tokens {
    /// That the place has at least these. Place `p` is variable `p`.
    pub fn floor(self) -> Fact {
        Sum::of([self.place as usize]).at_least(Sum::constant(self.count.into()))
    }
}

/// The places that have tokens, ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::spad) struct Marking(SmallVec<[Tokens; 4]>);

impl Marking {
    pub fn of(place: PlaceId) -> Self {
        Self::default().with(place, 1)
    }

    pub fn entries(&self) -> &[Tokens] {
        &self.0
    }

    /// The places that have tokens, as indices.
    pub fn places(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().map(|tokens| tokens.place as usize)
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|tokens| tokens.count as usize).sum()
    }

    /// As a count for each of this many places.
    pub fn dense(&self, places: usize) -> Vec<u32> {
        let mut counts = vec![0; places];
        self.0.iter().for_each(|tokens| counts[tokens.place as usize] = tokens.count);
        counts
    }

    /// Whether a dense marking covers this one.
    pub fn fits(&self, counts: &[u32]) -> bool {
        self.0.iter().all(|tokens| tokens.count <= counts[tokens.place as usize])
    }

    /// Takes these from a dense marking, and adds `other`.
    pub fn exchange(&self, other: &Self, counts: &mut [u32]) {
        self.0.iter().for_each(|tokens| counts[tokens.place as usize] -= tokens.count);
        other.0.iter().for_each(|tokens| counts[tokens.place as usize] += tokens.count);
    }

    pub fn get(&self, place: PlaceId) -> u32 {
        self.0.binary_search_by_key(&place, |tokens| tokens.place).map_or(0, |at| self.0[at].count)
    }

    pub fn add(&mut self, place: PlaceId, count: u32) {
        match self.0.binary_search_by_key(&place, |tokens| tokens.place) {
            Ok(at) => self.0[at].count += count,
            Err(at) => self.0.insert(at, Tokens { place, count }),
        }
    }

    pub fn with(mut self, place: PlaceId, count: u32) -> Self {
        self.add(place, count);
        self
    }

    pub fn plus(&self, other: &Self) -> Self {
        other.0.iter().fold(self.clone(), |sum, tokens| sum.with(tokens.place, tokens.count))
    }

    /// No place goes below zero.
    pub fn minus(&self, other: &Self) -> Self {
        let count = |had: &Tokens| had.count.saturating_sub(other.get(had.place));
        let left = |had: &Tokens| Tokens { count: count(had), ..*had };
        Self(self.0.iter().map(left).filter(|tokens| tokens.count > 0).collect())
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|tokens| tokens.count <= other.get(tokens.place))
    }
}

/// The markings that cover `least`, and have no more than that in the closed places. Without closed
/// places, it is upward closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cube {
    pub least: Marking,
    pub closed: Option<Rc<FixedBitSet>>,
}

impl Cube {
    pub fn above(least: Marking) -> Self {
        Self { least, closed: None }
    }

    fn closed_part(&self, marking: &Marking) -> impl Iterator<Item = Tokens> {
        let is_closed = |place| self.closed.as_ref().is_some_and(|closed| closed.contains(place));
        marking.0.iter().copied().filter(move |tokens| is_closed(tokens.place as usize))
    }

    /// Whether it allows a marking's tokens in the closed places.
    pub fn has_room_for(&self, marking: &Marking) -> bool {
        let fits = |tokens: Tokens| tokens.count <= self.least.get(tokens.place);
        self.closed.is_none() || self.closed_part(marking).all(fits)
    }

    pub fn has(&self, marking: &Marking) -> bool {
        self.least.is_within(marking) && self.has_room_for(marking)
    }

    pub fn includes(&self, other: &Self) -> bool {
        (self.closed.is_none() || self.closed == other.closed) && self.has(&other.least)
    }

    /// That the closed places have no more than they must.
    pub fn ceiling(&self) -> Option<Fact> {
        let places = Sum::of(self.closed.as_ref()?.ones());
        let least = self.closed_part(&self.least).map(|tokens| i64::from(tokens.count));
        Some(Sum::constant(least.sum()).at_least(places))
    }

    pub fn fact(&self) -> Fact {
        Fact::All(self.least.0.iter().map(|tokens| tokens.floor()).chain(self.ceiling()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markings_and_cubes_agree_with_vectors_of_counts() {
        let vectors = || (0..27).map(|n| [n % 3, n / 3 % 3, n / 9]);
        let marking = |counts: [u32; 3]| {
            let marked = (0..).zip(counts).filter(|&(_, count)| count > 0);
            marked.fold(Marking::default(), |all, (place, count)| all.with(place, count))
        };
        for (x, y) in vectors().flat_map(|x| vectors().map(move |y| (x, y))) {
            let (a, b) = (marking(x), marking(y));
            assert_eq!(a.plus(&b).dense(3), [0, 1, 2].map(|at| x[at] + y[at]));
            assert_eq!(a.minus(&b), marking([0, 1, 2].map(|at| x[at].saturating_sub(y[at]))));
            let cube = Cube { least: a, closed: Some(Rc::new([0, 2].into_iter().collect())) };
            let is_member = x[0] == y[0] && x[1] <= y[1] && x[2] == y[2];
            assert_eq!(cube.has(&b), is_member);
            assert_eq!(cube.fact().holds(&|place| y[place].into()), is_member);
        }
    }
}
