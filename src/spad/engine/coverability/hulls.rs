//! Guesses of linear invariants that hold only while some place has a token, such as "in this phase,
//! `arrived` counts the threads that wait".
//!
//! Each is an equation of the affine hull of the markings that were seen with that token, as in
//! Daikon (Ernst, Cockrell, Griswold and Notkin, TSE 2001).

use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::kernel;
use super::prover::Prover;
use super::{Cube, Marking, Net, PlaceId};
use crate::spad::{Budget, Budgeted, Interner, if_small};

/// A larger net gets no such guesses.
const MAX_PLACES: usize = 200;
const MAX_MARKINGS: usize = 2000;
const WRONG_GUESSES: usize = 200;

pub(super) struct Hulls {
    is_used: bool,
    markings: Interner<Marking>,
    /// By the place that has a token: a prover that knows the hull, if there is one.
    provers: FxHashMap<PlaceId, Option<Prover>>,
    banned: FxHashSet<Cube>,
}

impl Hulls {
    pub fn new(net: &Net, is_wanted: bool) -> Self {
        let (markings, provers, banned) = Default::default();
        Self { is_used: is_wanted && net.layout.len() <= MAX_PLACES, markings, provers, banned }
    }

    pub fn bytes(&self) -> usize {
        256 * self.markings.len()
            + self.provers.values().flatten().map(Prover::bytes).sum::<usize>()
    }

    /// Takes a reachable marking, if there is room.
    pub fn note(&mut self, marking: &Marking) {
        if self.markings.len() < MAX_MARKINGS {
            self.insist(marking);
        }
    }

    pub fn insist(&mut self, marking: &Marking) {
        if self.is_used && self.markings.insert(marking.clone()) {
            self.provers.clear();
        }
    }

    pub fn ban(&mut self, guess: &Cube) {
        self.banned.insert(guess.clone());
    }

    pub fn marking_in(&self, cube: &Cube, budget: &mut Budget) -> Budgeted<Option<Marking>> {
        budget.spend(self.markings.len() / 2)?;
        Ok(self.markings.iter().find(|marking| cube.has(marking)).cloned())
    }

    fn prover(&self, place: PlaceId, net: &Net, budget: &mut Budget) -> Budgeted<Option<Prover>> {
        let mut seen = self.markings.iter().filter(|marking| marking.get(place) > 0);
        let Some(origin) = seen.next() else { return Ok(None) };
        let differences: Vec<_> = seen.map(|marking| marking.minus(origin)).collect();
        let equalities = if_small(kernel(&net.live_places(), &differences, budget))?;
        let prover =
            equalities.map(|equalities| Prover::new(net, origin, &equalities, &[], &[], budget));
        Ok(if_small(prover.transpose())?.flatten())
    }

    /// A cube that includes this one: it has one of its tokens, and is outside that token's hull.
    pub fn guess(&mut self, cube: &Cube, net: &Net, budget: &mut Budget) -> Budgeted<Option<Cube>> {
        let mut guesses = Vec::new();
        let is_hopeful =
            self.is_used && self.banned.len() < WRONG_GUESSES && !cube.is_upward_closed();
        for place in cube.least.indices().filter(|_| is_hopeful) {
            if !self.provers.contains_key(&place) {
                let prover = self.prover(place, net, budget)?;
                self.provers.insert(place, prover);
            }
            let Some(Some(prover)) = self.provers.get_mut(&place) else { continue };
            prover.fractions = 0;
            prover.refutes(cube, budget)?;
            for broken in prover.learnt.drain(..) {
                guesses.extend(Cube::above(Marking::of(place)).and([broken.negated()])?);
            }
        }
        guesses.retain(|guess| !self.banned.contains(guess) && !guess.is_plain() && guess != cube);
        Ok(guesses.into_iter().min_by_key(Cube::effort))
    }
}
