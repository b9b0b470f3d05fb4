//! The sets of markings that a proof speaks of, and their predecessors.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::net::Transition;
use super::{Marking, Net, PlaceId};
use crate::spad::linear::within_limit;
use crate::spad::{Bound, Budgeted, Interner, Linear};

/// A bound is split into upward-closed cubes if it has at most this many places, lacks at most this
/// many tokens, and gives at most this many cubes.
const SPLIT_PLACES: usize = 8;
const SPLIT_TOKENS: i128 = 4;
const SPLIT_CUBES: usize = 200;

/// The markings that cover `least`, have no more than that in the closed places, and keep the bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cube {
    pub least: Marking,
    pub closed: Option<Rc<FixedBitSet>>,
    pub bounds: Vec<Bound>,
}

impl Cube {
    pub fn above(least: Marking) -> Self {
        Self { least, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        let closed =
            self.closed.as_ref().map_or(0, |closed| closed.len() / 8 / Rc::strong_count(closed));
        self.least.bytes()
            + closed
            + self.bounds.iter().map(|bound| 16 + bound.sum.bytes()).sum::<usize>()
    }

    /// The steps that it takes to read it.
    pub fn effort(&self) -> usize {
        4 + self.least.len()
            + self.bounds.iter().map(|bound| 2 + bound.sum.len() / 4).sum::<usize>()
    }

    /// Whether `least` is all that it asks for.
    pub fn is_plain(&self) -> bool {
        self.closed.is_none() && self.bounds.is_empty()
    }

    pub fn is_upward_closed(&self) -> bool {
        self.closed.is_none() && self.bounds.iter().all(|bound| bound.sum.is_positive())
    }

    /// Drops what keeps it from being upward closed: monotonic abstraction.
    pub fn open(&mut self) {
        self.closed = None;
        self.bounds.retain(|bound| bound.sum.is_positive());
    }

    pub fn is_closed(&self, place: PlaceId) -> bool {
        self.closed.as_ref().is_some_and(|closed| closed.contains(place as usize))
    }

    pub fn closed_places(&self) -> impl Iterator<Item = PlaceId> {
        self.closed.iter().flat_map(|closed| closed.ones()).map(|place| place as PlaceId)
    }

    /// All that it asks for.
    pub fn as_bounds(&self) -> Vec<Bound> {
        let floors = self.least.iter().map(|(place, count)| Linear::of(place).at_least(count));
        let closed = Linear::sum(self.closed_places());
        let ceiling = self.closed.as_ref().map(|_| closed.at_most(closed.dot(&self.least) as i64));
        floors.chain(ceiling).chain(self.bounds.iter().cloned()).collect()
    }

    fn has_room_for(&self, marking: &Marking) -> bool {
        let fits = |(place, count)| !self.is_closed(place) || count <= self.least.get(place);
        self.closed.is_none() || marking.iter().all(fits)
    }

    pub fn has(&self, marking: &Marking) -> bool {
        self.least.is_within(marking)
            && self.has_room_for(marking)
            && self.bounds.iter().all(|bound| bound.sum.dot(marking) >= bound.least.into())
    }

    /// True only if all its markings keep a bound. It looks at its own bounds one at a time.
    pub fn entails(&self, bound: &Bound) -> bool {
        let rest_is_enough = |rest: &Linear, least: i64| {
            rest.iter().all(|(place, factor)| factor > 0 || self.is_closed(place))
                && rest.dot(&self.least) >= least.into()
        };
        let follows_from =
            |known: &Bound| rest_is_enough(&bound.sum.minus(&known.sum), bound.least - known.least);
        rest_is_enough(&bound.sum, bound.least) || self.bounds.iter().any(follows_from)
    }

    /// True only if it has all the other's markings.
    pub fn includes(&self, other: &Self) -> bool {
        let closes_no_more = match (&self.closed, &other.closed) {
            (Some(closed), Some(others)) => Rc::ptr_eq(closed, others) || closed.is_subset(others),
            (closed, _) => closed.is_none(),
        };
        closes_no_more
            && self.least.is_within(&other.least)
            && self.has_room_for(&other.least)
            && self.bounds.iter().all(|bound| other.entails(bound))
    }

    /// The part that keeps some more bounds. `None` if that is plainly empty.
    pub fn and(mut self, more: impl IntoIterator<Item = Bound>) -> Budgeted<Option<Self>> {
        self.bounds.extend(more);
        // Two bounds can raise each other's places for ever.
        for _ in 0..4 {
            let mut has_changed = false;
            for bound in std::mem::take(&mut self.bounds) {
                let Some(changed) = self.absorb(bound)? else { return Ok(None) };
                has_changed |= changed;
            }
            if !has_changed {
                break;
            }
        }
        self.bounds.sort_by(|a, b| a.sum.cmp(&b.sum).then(b.least.cmp(&a.least)));
        self.bounds.dedup_by(|weaker, stronger| weaker.sum == stronger.sum);
        Ok(Some(self))
    }

    /// Adds a bound, as far as it can by `least` and the closed places. Tells whether those changed.
    fn absorb(&mut self, Bound { mut sum, least }: Bound) -> Budgeted<Option<bool>> {
        let before = sum.dot(&self.least);
        sum.retain(|place, _| !self.is_closed(place));
        let least = within_limit(i128::from(least) - before + sum.dot(&self.least))?;
        let bound = sum.at_least(least).reduced();
        let lack = within_limit(i128::from(bound.least) - bound.sum.dot(&self.least))?;
        let mut helpers = bound.sum.iter().filter(|&(_, factor)| factor > 0);
        let has_changed = match (helpers.next(), helpers.next()) {
            _ if lack <= 0 && bound.sum.is_positive() => return Ok(Some(false)),
            (None, _) if lack > 0 => return Ok(None),
            (None, _) => {
                let full = bound.sum.iter().filter(|&(_, factor)| factor < lack);
                let full: Vec<_> = full.map(|(place, _)| place as usize).collect();
                if !full.is_empty() {
                    Rc::make_mut(self.closed.get_or_insert_default()).extend(full.iter().copied());
                }
                !full.is_empty()
            }
            (Some((place, factor)), None) if lack > 0 => {
                self.least.add(place, (lack + factor - 1) / factor);
                true
            }
            _ => false,
        };
        self.bounds.push(bound);
        Ok(Some(has_changed))
    }

    /// Cubes that together are this one. Small lower bounds become their minimal markings, since
    /// only those are sure to subsume each other in the end.
    pub fn pieces(self) -> Budgeted<Vec<Self>> {
        if self.bounds.is_empty() {
            return Ok(vec![self]);
        }
        let (mut all, mut pieces) = (Interner::from_iter([self]), Vec::new());
        for position in 0.. {
            let Some(cube) = all.get_index(position).cloned() else { break };
            let is_small = |Bound { sum, least }: &&Bound| {
                let lack = i128::from(*least) - sum.dot(&cube.least);
                sum.len() <= SPLIT_PLACES && sum.is_positive() && (1..=SPLIT_TOKENS).contains(&lack)
            };
            let Some(bound) = cube.bounds.iter().find(is_small) else {
                pieces.push(cube);
                continue;
            };
            for place in bound.sum.indices().filter(|&place| !cube.is_closed(place)) {
                all.extend(
                    Self { least: cube.least.clone().with(place, 1), ..cube.clone() }.and([])?,
                );
            }
            if all.len() > SPLIT_CUBES {
                return Ok(all.into_iter().take(1).collect());
            }
        }
        Ok(pieces)
    }

    /// The tokens that a marking must have for a transition to take it into this cube, as far as
    /// no transfer is involved.
    pub fn least_before(&self, fired: &Transition, net: &Net) -> Marking {
        let mut lacking = self.least.excess_over(&fired.gives);
        if !fired.transfers.is_empty() {
            lacking.retain(|place, _| net.sources(fired, place).is_none());
        }
        lacking.plus(&fired.takes)
    }

    /// Exactly the markings that a transition takes into this cube. `least` is from `least_before`.
    pub fn before(&self, fired: &Transition, least: Marking, net: &Net) -> Budgeted<Vec<Self>> {
        let is_moved = |place| net.sources(fired, place).is_some();
        let overfills = |(place, count)| {
            self.is_closed(place) && count > self.least.get(place) && !is_moved(place)
        };
        if fired.gives.iter().any(overfills) {
            return Ok(Vec::new());
        }
        let mut earlier = Self { least, closed: self.closed.clone(), bounds: Vec::new() };
        let floors = self.least.iter().filter(|&(place, _)| is_moved(place));
        let mut later: Vec<_> =
            floors.map(|(place, count)| Linear::of(place).at_least(count)).collect();
        if let Some(closed) = &mut earlier.closed {
            let moved = net.transfers_of(fired).flat_map(|transfer| transfer.sources.keys());
            for &place in moved.filter(|&&place| self.is_closed(place)) {
                Rc::make_mut(closed).remove(place as usize);
                later.push(Linear::of(place).at_most(self.least.get(place)));
            }
        }
        earlier.closed = earlier.closed.filter(|closed| !closed.is_clear());
        for Bound { sum, least } in later.iter().chain(&self.bounds) {
            let mut old = sum.clone();
            old.retain(|place, _| !is_moved(place));
            for (place, factor) in sum.iter() {
                if let Some(sources) =
                    net.sources(fired, place).filter(|sources| !sources.is_empty())
                {
                    old = old.combined(1, sources, factor)?;
                }
            }
            let least = i128::from(*least) - sum.dot(&fired.gives) + old.dot(&fired.takes);
            earlier.bounds.push(old.at_least(within_limit(least)?));
        }
        let guards = fired.bounds.iter().map(|bound| Bound::clone(bound));
        earlier.and(guards)?.map_or(Ok(Vec::new()), Self::pieces)
    }

    /// The transitions that may lead into it from outside.
    pub fn entrances(&self, net: &Net) -> Vec<usize> {
        if !self.is_upward_closed() {
            return (0..net.transitions.len()).collect();
        }
        let summed = self.bounds.iter().flat_map(|bound| bound.sum.indices());
        let feeders =
            self.least.indices().chain(summed).flat_map(|place| &net.feeders[place as usize]);
        let mut all: Vec<_> = feeders.copied().collect();
        all.sort();
        all.dedup();
        all
    }

    /// Whether a transition cannot add to anything that it asks for.
    pub fn ignores(&self, fired: &Transition) -> bool {
        let gains = |sum: &Linear| sum.dot(&fired.gives) > sum.dot(&fired.takes);
        let is_changed = |place| fired.gives.get(place) != fired.takes.get(place);
        let mut touched = fired.gives.indices().chain(fired.takes.indices());
        fired.transfers.is_empty()
            && !self.least.indices().any(|place| fired.gives.get(place) > fired.takes.get(place))
            && !self.bounds.iter().any(|bound| gains(&bound.sum))
            && !touched.any(|place| self.is_closed(place) && is_changed(place))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::net::{Origin, Transfer};
    use super::*;

    fn sum(rng: &mut Rng, factors: std::ops::Range<i64>) -> Linear {
        (0..3).map(|place| (place, if rng.bool() { rng.i64(factors.clone()) } else { 0 })).collect()
    }

    fn bounds(rng: &mut Rng) -> Vec<Bound> {
        (0..rng.usize(..3)).map(|_| sum(rng, -2..3).at_least(rng.i64(-3..4))).collect()
    }

    #[test]
    fn predecessors_and_inclusion_agree_with_single_markings() -> Budgeted<()> {
        let markings =
            || (0..125).map(|n| Marking::from_iter((0..).zip([n % 5, n / 5 % 5, n / 25])));
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let (least, wanted) = (sum(rng, 0..3), bounds(rng));
            let is_wanted = |marking: &Marking| {
                least.is_within(marking)
                    && wanted.iter().all(|bound| bound.holds(|place| marking.get(place)))
            };
            let cube = Cube::above(least.clone()).and(wanted.clone())?;
            assert!(
                markings().all(|one| is_wanted(&one) == cube.iter().any(|cube| cube.has(&one)))
            );
            let Some(cube) = cube else { continue };
            let images = (0..rng.u32(..3)).map(|place| (place, sum(rng, 0..3))).collect::<Vec<_>>();
            let fired = Transition {
                origin: Origin::Reception,
                is_sure: false,
                rewrites_value: false,
                takes: sum(rng, 0..3),
                bounds: bounds(rng).into_iter().map(Rc::new).collect(),
                transfers: (!images.is_empty()).then_some(0).into_iter().collect(),
                gives: sum(rng, 0..3),
                passes: Marking::default(),
            };
            let (transitions, transfers) = (vec![fired.clone()], vec![Transfer::new(images)]);
            let net = Net { transitions, transfers, ..Net::default() };
            let pieces = cube.before(&fired, cube.least_before(&fired, &net), &net)?;
            for marking in markings() {
                let change = net.change(0, |place| marking.get(place));
                let enters = change.is_some_and(|change| cube.has(&marking.plus(&change)));
                let mut homes = pieces.iter().filter(|piece| piece.has(&marking)).peekable();
                assert_eq!(enters, homes.peek().is_some(), "seed {seed}");
                let is_inside =
                    homes.any(|piece| cube.includes(piece)) || enters && cube.ignores(&fired);
                assert!(!is_inside || cube.has(&marking), "seed {seed}");
            }
        }
        Ok(())
    }
}
