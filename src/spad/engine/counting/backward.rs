//! Searches a net backwards from the bad markings, leaving out those that arithmetic rules out.
//!
//! If it does not come to the initial marking, the cubes that it kept are an invariant's complement.
//! For cubes without closed places it always ends, by Dickson's lemma.
//!
//! Where no walk has seen one of a cube's tokens, or some two together, it guesses that those are
//! the reason, and goes on from them alone. A wrong guess is withdrawn, and counts as seen.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::frontier::{Frontier, NodeId};
use super::marking::{Cube, Marking};
use super::net::{Firing, Net};
use super::samples::Samples;
use super::shorten::shorten;
use super::sieve::Sieve;
use super::walks::Walks;
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered};

/// For guesses of one token and of two, how many may turn out wrong for each place.
const WRONG_GUESSES: [usize; 2] = [1, 16];
/// The steps that go into walks for each half: at first, and after each wrong guess.
const WALKING: [u64; 2] = [6000, 100];

/// A guess that needs more cubes than this, which no other guess replaces, counts as wrong.
const CUBES_FOR_A_GUESS: u64 = 8;
/// After this many cubes that a walk has seen, that walk is taken for the rest of the way.
const SEEN_CUBES: usize = 200;

pub(super) enum Outcome {
    Excluded(Vec<Cube>),
    /// What takes the net from its initial marking into a target.
    Path(Vec<Firing>),
}

pub(super) struct Backward {
    keeps_closed_places: bool,
    sieve: Sieve,
    samples: Samples,
    walks: Walks,
    walking_due: u64,
    /// What counts against [`SEEN_CUBES`], and for each guess against [`CUBES_FOR_A_GUESS`].
    seen: usize,
    spent_on: FxHashMap<NodeId, u64>,
    /// By size, how many more guesses may be wrong.
    patience: [usize; 2],
    /// For each place, the halves that add to it.
    feeders: Vec<Vec<usize>>,
    frontier: Frontier,
}

impl Backward {
    pub fn new(
        net: &Net,
        targets: &[Cube],
        keeps_closed_places: bool,
        meter: &mut Meter,
    ) -> Metered<Self> {
        let mut feeders = vec![Vec::new(); net.places.len()];
        for (id, half) in net.halves.iter().enumerate() {
            half.gives
                .minus(&half.takes)
                .entries()
                .iter()
                .for_each(|e| feeders[e.0 as usize].push(id));
        }
        let mut frontier = Frontier::new(net.distances());
        targets.iter().for_each(|cube| frontier.add(cube.clone(), None));
        let mut walks = Walks::new(net);
        Ok(Self {
            keeps_closed_places,
            sieve: Sieve::default(),
            samples: Samples::new(net, &mut walks, meter)?,
            walks,
            seen: 0,
            spent_on: FxHashMap::default(),
            walking_due: WALKING[0] * net.halves.len() as u64,
            patience: WRONG_GUESSES.map(|share| share * net.places.len()),
            feeders,
            frontier,
        })
    }

    pub fn bytes(&self) -> usize {
        self.sieve.bytes() + self.samples.bytes() + self.walks.bytes() + self.frontier.bytes()
    }

    pub fn advance(&mut self, net: &Net, meter: &mut Meter) -> Metered<Outcome> {
        while let Some(id) = self.frontier.pop() {
            let path = self.examine(id, net, meter).inspect_err(|_| self.frontier.schedule(id))?;
            if let Some(path) = path {
                return Ok(Outcome::Path(path));
            }
        }
        Ok(Outcome::Excluded(self.frontier.cubes()))
    }

    /// Withdraws the guess that a node leads to, if there is one, and takes their way for seen.
    fn refute_guess(&mut self, id: NodeId, net: &Net) -> bool {
        let Some(last) = self.frontier.guess_ahead(id) else { return false };
        let patience = &mut self.patience[self.frontier.searched(last).least.tokens() - 1];
        *patience = patience.saturating_sub(1);
        for node in self.frontier.way(id).0 {
            self.walks.note(self.frontier.searched(node).least.entries().iter().copied());
        }
        self.walking_due += WALKING[1] * net.halves.len() as u64;
        self.frontier.withdraw(last);
        true
    }

    /// The whole path through a node, unless it passes a cube that the sieve was not asked about.
    fn complete(
        &mut self,
        mut path: Vec<Firing>,
        id: NodeId,
        net: &Net,
        meter: &mut Meter,
    ) -> Metered<Option<Vec<Firing>>> {
        let ((nodes, rest), mut tokens) =
            (self.frontier.way(id), net.start.dense(net.places.len()));
        path.extend(rest);
        if !path.iter().all(|&firing| self.walks.try_to_fire(firing, &mut tokens, net)) {
            for node in nodes.into_iter().rev() {
                if self.sieve.is_empty(self.frontier.searched(node), net, meter)? {
                    self.frontier.discard(node);
                    return Ok(None);
                }
            }
        }
        Ok(Some(path))
    }

    /// Gives a path through a node into a target, or else adds what leads to the node.
    fn examine(
        &mut self,
        id: NodeId,
        net: &Net,
        meter: &mut Meter,
    ) -> Metered<Option<Vec<Firing>>> {
        let cube = self.frontier.cube_mut(id).clone();
        meter.proceed(8 + 4 * cube.least.entries().len())?;
        meter.hold(net.bytes() + self.bytes())?;
        if self.frontier.shadow(id) || self.sieve.is_known_empty(&cube) {
            return Ok(None);
        }
        if let Some(start) = self.samples.way_into(&cube) {
            return if self.refute_guess(id, net) {
                Ok(None)
            } else {
                self.complete(start, id, net, meter)
            };
        }
        self.walks.walk(&mut self.walking_due, net, meter)?;
        let is_seen = cube.closed.is_none() && self.walks.have_seen(&cube.least);
        if is_seen && self.refute_guess(id, net) {
            return Ok(None);
        }
        self.seen += usize::from(is_seen);
        if is_seen
            && self.seen > SEEN_CUBES
            && let Some(walk) = self.walks.way_into(&cube.least, net, meter)?
        {
            return self.complete(
                shorten(walk, &cube.least, &self.walks, net, meter)?,
                id,
                net,
                meter,
            );
        }
        let guess = if is_seen { None } else { self.guess(&cube, meter)? };
        let owner = self.frontier.guess_ahead(id).filter(|_| guess.is_none());
        // Unasked, a cube might count against a right guess, or lose what is closed in it.
        let must_ask = owner.is_some() || cube.closed.is_some();
        if !is_seen
            && (must_ask || self.sieve.has_credit())
            && self.sieve.is_empty(&cube, net, meter)?
        {
            return Ok(None);
        }
        if let Some(spent) = owner.map(|owner| self.spent_on.entry(owner).or_default()) {
            *spent += 1;
            if *spent > CUBES_FOR_A_GUESS && self.refute_guess(id, net) {
                return Ok(None);
            }
        }
        if !self.keeps_closed_places && cube.closed.is_some() && guess.is_none() {
            self.frontier.cube_mut(id).closed = None;
            return self.examine(id, net, meter);
        }
        self.expand(id, &cube, guess, net, meter).map(|()| None)
    }

    /// Adds what leads into a node's guess, or else into its cube.
    fn expand(
        &mut self,
        id: NodeId,
        cube: &Cube,
        guess: Option<Cube>,
        net: &Net,
        meter: &mut Meter,
    ) -> Metered<()> {
        let (searched, mut children) = (guess.as_ref().unwrap_or(cube), Vec::new());
        let before = meter.steps();
        for firing in self.firings_into(searched, net, meter)? {
            meter.spend(8 + 2 * searched.least.entries().len())?;
            let (takes, gives) = net.effect(firing);
            let earlier = Cube {
                least: searched.least.minus(&gives).plus(&takes),
                closed: searched.closed.clone(),
            };
            if searched.has_room_for(&gives)
                && !searched.includes(&earlier)
                && !self.sieve.is_known_empty(&earlier)
            {
                children.push((earlier, firing));
                meter.hold(256 * children.len())?;
            }
        }
        self.sieve.earn(meter.steps() - before);
        self.frontier.expand(id, guess);
        children.into_iter().for_each(|(cube, firing)| self.frontier.add(cube, Some((firing, id))));
        Ok(())
    }

    /// A larger cube that has not been seen either.
    fn guess(&self, cube: &Cube, meter: &mut Meter) -> Metered<Option<Cube>> {
        /// Only this many of the places that are hardest to reach are tried.
        const PLACES: usize = 10;
        let mut entries = cube.least.entries().to_vec();
        entries.sort_by_key(|entry| Reverse(self.frontier.distances[entry.0 as usize]));
        entries.truncate(PLACES);
        let mut parts = Interner::from_iter([Marking::default()]);
        for _ in self.patience.iter().take_while(|&&patience| patience > 0) {
            let larger = parts.iter().flat_map(|part| {
                let has_more = entries.iter().filter(|entry| part.get(entry.0) < entry.1);
                has_more.map(|entry| part.clone().with(entry.0, 1))
            });
            parts = larger.collect();
            meter.spend(parts.len() * (2 + self.walks.cost()))?;
            let mut guesses = parts.iter().map(|part| Cube::above(part.clone()));
            if let Some(guess) = guesses.find(|guess| !self.walks.have_seen(&guess.least)) {
                return Ok((guess != *cube).then_some(guess));
            }
        }
        Ok(None)
    }

    /// The firings that may lead into a cube from outside it.
    fn firings_into(&self, cube: &Cube, net: &Net, meter: &mut Meter) -> Metered<Vec<Firing>> {
        let mut halves: Interner<_> = match cube.closed {
            Some(_) => (0..net.halves.len()).collect(),
            None => cube
                .least
                .entries()
                .iter()
                .flat_map(|e| &self.feeders[e.0 as usize])
                .copied()
                .collect(),
        };
        meter.spend(halves.len())?;
        halves.retain(|&half| cube.has_room_for(&net.halves[half].gives));
        net.firings_with(&halves, meter)
    }
}
