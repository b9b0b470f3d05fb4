//! Backward coverability (Abdulla, Čerāns, Jonsson and Tsay, LICS 1996), with guessed invariants.
//!
//! It searches from the bad markings, and drops the cubes that `pruning` rules out. If it does not
//! come to the initial marking, the cubes that it kept are an invariant's complement. For cubes
//! without closed places it always ends, by Dickson's lemma.
//!
//! Where no random walk has seen one of a cube's tokens, or some two together, it guesses that they
//! are unreachable, and goes on from that larger cube. A wrong guess is withdrawn, and counts as seen.
//! This follows BRAB (Conchon, Goel, Krstić, Mebsout and Zaïdi, FMCAD 2013).

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::frontier::{Frontier, NodeId};
use super::pruning::Pruner;
use super::samples::Samples;
use super::shorten::shorten;
use super::{Cube, Firing, Marking, Net, Walks};
use crate::spad::{Budget, Budgeted, Interner};

/// For guesses of one token and of two, how many may turn out wrong for each place.
const WRONG_GUESSES: [usize; 2] = [1, 16];
/// The steps that go into walks for each transition: at first, and after each wrong guess.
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
    pruner: Pruner,
    samples: Samples,
    walks: Walks,
    walking_due: u64,
    /// What counts against [`SEEN_CUBES`], and for each guess against [`CUBES_FOR_A_GUESS`].
    seen: usize,
    spent_on: FxHashMap<NodeId, u64>,
    /// By size, how many more guesses may be wrong.
    patience: [usize; 2],
    /// For each place, the transitions that add to it.
    feeders: Vec<Vec<usize>>,
    frontier: Frontier,
}

impl Backward {
    pub fn new(
        net: &Net,
        targets: &[Cube],
        keeps_closed_places: bool,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let mut feeders = vec![Vec::new(); net.places.len()];
        for (id, transition) in net.transitions.iter().enumerate() {
            let gained = transition.gives.minus(&transition.takes);
            gained.places().for_each(|place| feeders[place].push(id));
        }
        let mut frontier = Frontier::new(net.distances());
        targets.iter().for_each(|cube| frontier.add(cube.clone(), None));
        let mut walks = Walks::new(net);
        Ok(Self {
            keeps_closed_places,
            pruner: Pruner::default(),
            samples: Samples::new(net, &mut walks, budget)?,
            walks,
            seen: 0,
            spent_on: FxHashMap::default(),
            walking_due: WALKING[0] * net.transitions.len() as u64,
            patience: WRONG_GUESSES.map(|share| share * net.places.len()),
            feeders,
            frontier,
        })
    }

    pub fn bytes(&self) -> usize {
        self.pruner.bytes() + self.samples.bytes() + self.walks.bytes() + self.frontier.bytes()
    }

    pub fn advance(&mut self, net: &Net, budget: &mut Budget) -> Budgeted<Outcome> {
        while let Some(id) = self.frontier.pop() {
            let path = self.examine(id, net, budget).inspect_err(|_| self.frontier.schedule(id))?;
            if let Some(path) = path {
                return Ok(Outcome::Path(path));
            }
        }
        Ok(Outcome::Excluded(self.frontier.cubes()))
    }

    /// Withdraws the guess that a node leads to, if there is one, and takes their way for seen.
    fn refute_guess(&mut self, id: NodeId, net: &Net) -> bool {
        let Some(last) = self.frontier.guess_ahead(id) else { return false };
        let patience = &mut self.patience[self.frontier.searched(last).least.total() - 1];
        *patience = patience.saturating_sub(1);
        let (nodes, _) = self.frontier.way(id);
        for node in nodes {
            self.walks.note(self.frontier.searched(node).least.entries().iter().copied());
        }
        self.walking_due += WALKING[1] * net.transitions.len() as u64;
        self.frontier.withdraw(last);
        true
    }

    /// The whole path through a node, unless it passes a cube that the pruner was not asked about.
    fn complete(
        &mut self,
        mut path: Vec<Firing>,
        id: NodeId,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Firing>>> {
        let (nodes, rest) = self.frontier.way(id);
        let mut tokens = net.start.dense(net.places.len());
        path.extend(rest);
        if !path.iter().all(|&firing| self.walks.try_to_fire(firing, &mut tokens, net)) {
            for node in nodes.into_iter().rev() {
                if self.pruner.is_empty(self.frontier.searched(node), net, budget)? {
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
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Firing>>> {
        let cube = self.frontier.cube_mut(id).clone();
        budget.proceed(8 + 4 * cube.least.entries().len())?;
        budget.hold(net.bytes() + self.bytes())?;
        if self.frontier.subsume(id) || self.pruner.is_known_empty(&cube) {
            return Ok(None);
        }
        if let Some(start) = self.samples.way_into(&cube) {
            if self.refute_guess(id, net) {
                return Ok(None);
            }
            return self.complete(start, id, net, budget);
        }
        self.walks.walk(&mut self.walking_due, net, budget)?;
        let is_seen = cube.closed.is_none() && self.walks.have_seen(&cube.least);
        if is_seen && self.refute_guess(id, net) {
            return Ok(None);
        }
        self.seen += usize::from(is_seen);
        if is_seen
            && self.seen > SEEN_CUBES
            && let Some(walk) = self.walks.way_into(&cube.least, net, budget)?
        {
            let path = shorten(walk, &cube.least, &self.walks, net, budget)?;
            return self.complete(path, id, net, budget);
        }
        let guess = if is_seen { None } else { self.guess(&cube, budget)? };
        let owner = self.frontier.guess_ahead(id).filter(|_| guess.is_none());
        // If an empty cube stayed, it could count against a right guess, or have its closed places opened.
        let must_ask = owner.is_some() || cube.closed.is_some();
        if !is_seen
            && (must_ask || self.pruner.has_credit())
            && self.pruner.is_empty(&cube, net, budget)?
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
            return self.examine(id, net, budget);
        }
        self.expand(id, &cube, guess, net, budget).map(|()| None)
    }

    /// Adds what leads into a node's guess, or else into its cube.
    fn expand(
        &mut self,
        id: NodeId,
        cube: &Cube,
        guess: Option<Cube>,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let (searched, mut children) = (guess.as_ref().unwrap_or(cube), Vec::new());
        let before = budget.steps();
        for firing in self.firings_into(searched, net, budget)? {
            budget.spend(8 + 2 * searched.least.entries().len())?;
            let (takes, gives) = net.effect(firing);
            let least = searched.least.minus(&gives).plus(&takes);
            let earlier = Cube { least, closed: searched.closed.clone() };
            if searched.has_room_for(&gives)
                && !searched.includes(&earlier)
                && !self.pruner.is_known_empty(&earlier)
            {
                children.push((earlier, firing));
                budget.hold(256 * children.len())?;
            }
        }
        self.pruner.earn(budget.steps() - before);
        self.frontier.expand(id, guess);
        children.into_iter().for_each(|(cube, firing)| self.frontier.add(cube, Some((firing, id))));
        Ok(())
    }

    /// A larger cube that has not been seen either.
    fn guess(&self, cube: &Cube, budget: &mut Budget) -> Budgeted<Option<Cube>> {
        /// Only this many of the places that are hardest to reach are tried.
        const PLACES: usize = 10;
        let mut entries = cube.least.entries().to_vec();
        entries.sort_by_key(|entry| Reverse(self.frontier.distances[entry.place as usize]));
        entries.truncate(PLACES);
        let mut parts = Interner::from_iter([Marking::default()]);
        for _ in self.patience.iter().take_while(|&&patience| patience > 0) {
            let larger = parts.iter().flat_map(|part| {
                let has_more = entries.iter().filter(|entry| part.get(entry.place) < entry.count);
                has_more.map(|entry| part.clone().with(entry.place, 1))
            });
            parts = larger.collect();
            budget.spend(parts.len() * (2 + self.walks.cost()))?;
            let mut guesses = parts.iter().map(|part| Cube::above(part.clone()));
            if let Some(guess) = guesses.find(|guess| !self.walks.have_seen(&guess.least)) {
                return Ok((guess != *cube).then_some(guess));
            }
        }
        Ok(None)
    }

    /// The firings that may lead into a cube from outside it.
    fn firings_into(&self, cube: &Cube, net: &Net, budget: &mut Budget) -> Budgeted<Vec<Firing>> {
        let mut transitions: Interner<_> = match cube.closed {
            Some(_) => (0..net.transitions.len()).collect(),
            None => cube.least.places().flat_map(|place| &self.feeders[place]).copied().collect(),
        };
        budget.spend(transitions.len())?;
        transitions.retain(|&id| cube.has_room_for(&net.transitions[id].gives));
        net.firings_with(&transitions, budget)
    }
}
