//! Guesses that a larger cube is unreachable too, since no random walk has seen it. A wrong guess is
//! withdrawn, and counts as seen. This follows BRAB (Conchon, Goel, Krstić, Mebsout and Zaïdi, FMCAD 2013).
//!
//! A guess is one of a cube's tokens, or two of them together, or else it comes from `hulls`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::frontier::NodeId;
use super::hulls::Hulls;
use super::net::TransitionId;
use super::samples::Samples;
use super::shape::TreeCheck;
use super::{Cube, Marking, Net, Walks};
use crate::spad::{Budget, Budgeted, Interner};

/// For guesses of one token and of two, how many may turn out wrong for each place.
const WRONG_GUESSES: [usize; 2] = [1, 16];
/// The steps that go into walks for each transition: at first, and after each wrong guess.
const WALKING: [u64; 2] = [3000, 100];
/// A guess that needs more cubes than this, which no other guess replaces, counts as wrong.
const CUBES_FOR_A_GUESS: u64 = 8;
/// After this many cubes that a walk has seen, that walk is taken for the rest of the way.
const SEEN_CUBES: usize = 200;
/// Only this many of a cube's places, which are hardest to reach, are tried.
const PLACES: usize = 10;

pub(super) struct Guesser {
    walks: Walks,
    walking_due: u64,
    hulls: Hulls,
    /// What counts against [`SEEN_CUBES`], and for each guess against [`CUBES_FOR_A_GUESS`].
    seen: usize,
    spent_on: FxHashMap<NodeId, u64>,
    /// By size, how many more guesses may be wrong.
    patience: [usize; 2],
}

impl Guesser {
    pub fn new(net: &Net, samples: &Samples, guesses_bounds: bool) -> Self {
        let (mut walks, mut hulls) = (Walks::new(net), Hulls::new(net, guesses_bounds));
        for marking in samples.markings() {
            walks.note(marking);
            hulls.note(marking);
        }
        let walking_due = WALKING[0] * net.transitions.len() as u64;
        let patience = WRONG_GUESSES.map(|share| share * net.layout.len());
        Self { walks, walking_due, hulls, seen: 0, spent_on: FxHashMap::default(), patience }
    }

    pub fn bytes(&self) -> usize {
        self.walks.bytes() + self.hulls.bytes()
    }

    pub fn walk(&mut self, tree: &TreeCheck, net: &Net, budget: &mut Budget) -> Budgeted<()> {
        self.walks.walk(
            &mut self.walking_due,
            &mut |marking| self.hulls.note(marking),
            tree,
            net,
            budget,
        )
    }

    pub fn has_seen(&self, cube: &Cube) -> bool {
        cube.is_plain() && self.walks.have_seen(&cube.least)
    }

    /// A reachable marking in a cube of which the walks' sightings cannot tell.
    pub fn marking_in(&self, cube: &Cube, budget: &mut Budget) -> Budgeted<Option<Marking>> {
        if cube.is_plain() { Ok(None) } else { self.hulls.marking_in(cube, budget) }
    }

    /// `way` leads to a wrong guess, which is its last.
    pub fn regret(&mut self, way: Vec<&Cube>, net: &Net) {
        let guess = way[way.len() - 1];
        if guess.is_plain() {
            let patience = &mut self.patience[guess.least.total() as usize - 1];
            *patience = patience.saturating_sub(1);
            way.iter().for_each(|cube| self.walks.note(&cube.least));
        } else {
            self.hulls.ban(guess);
        }
        self.walking_due += WALKING[1] * net.transitions.len() as u64;
    }

    /// Learns the markings along a path from a reachable one.
    pub fn follow(&mut self, from: &Marking, path: &[TransitionId], tree: &TreeCheck, net: &Net) {
        let mut marking = from.clone();
        for &transition in path {
            let Some(change) = tree.change(transition, |place| marking.get(place), net) else {
                break;
            };
            marking = marking.plus(&change);
            self.hulls.insist(&marking);
        }
    }

    /// Counts a cube against the guess that it leads to. Tells whether that has had too many.
    pub fn tires_of(&mut self, guess: NodeId) -> bool {
        let spent = self.spent_on.entry(guess).or_default();
        *spent += 1;
        *spent > CUBES_FOR_A_GUESS
    }

    /// A walk into a cube that has been seen, once the search has met many such.
    pub fn way_into(
        &mut self,
        cube: &Cube,
        tree: &TreeCheck,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<TransitionId>>> {
        self.seen += 1;
        if self.seen <= SEEN_CUBES || !cube.is_plain() {
            return Ok(None);
        }
        self.walks.way_into(&cube.least, tree, net, budget)
    }

    /// A larger cube that has not been seen either.
    pub fn guess(&mut self, cube: &Cube, net: &Net, budget: &mut Budget) -> Budgeted<Option<Cube>> {
        let mut entries = cube.least.terms().to_vec();
        entries.sort_by_key(|&(place, _)| Reverse(net.cost(&Marking::of(place))));
        entries.truncate(PLACES);
        let mut parts = Interner::from_iter([Marking::default()]);
        for _ in self.patience.iter().take_while(|&&patience| patience > 0) {
            let larger = parts.iter().flat_map(|part| {
                let has_more = entries.iter().filter(|&&(place, count)| part.get(place) < count);
                has_more.map(|&(place, _)| part.clone().with(place, 1))
            });
            parts = larger.collect();
            budget.spend(parts.len() * (2 + self.walks.cost()))?;
            if let Some(part) = parts.iter().find(|part| !self.walks.have_seen(part)) {
                return Ok(Some(Cube::above(part.clone())).filter(|guess| guess != cube));
            }
        }
        self.hulls.guess(cube, net, budget)
    }
}
