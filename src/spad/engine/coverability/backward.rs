//! Backward coverability (Abdulla, Čerāns, Jonsson and Tsay, LICS 1996), best first.
//!
//! It searches from the bad markings, and drops the cubes that `pruning` rules out. If it does not
//! come to the initial marking, the cubes that it kept are an invariant's complement. For
//! upward-closed cubes it always ends, by Dickson's lemma.

use super::frontier::{Firing, Frontier, NodeId};
use super::guesses::Guesser;
use super::net::{Transition, TransitionId};
use super::pruning::{Lemmas, Pruner};
use super::samples::Samples;
use super::shape::TreeCheck;
use super::shorten::shorten;
use super::{Cube, Marking, Net, Targets};
use crate::spad::{Budget, Budgeted};

/// A cube with more ways into it is first searched by the likeliest alone.
const MANY_ENTRANCES: usize = 64;
const FEW_FEEDERS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::spad::engine) enum Strategy {
    /// It widens each cube to an upward-closed one, and guesses nothing.
    Plain,
    Guessing,
    /// It guesses, but keeps each cube's upper bounds. So it may not end.
    Exact,
}

pub(super) enum Outcome {
    Excluded(Vec<Cube>, Lemmas),
    /// What takes the net from its initial marking into a target, unless a cube on it was widened.
    Path(Vec<TransitionId>),
}

pub(super) struct Backward {
    strategy: Strategy,
    tree: TreeCheck,
    pruner: Pruner,
    samples: Samples,
    guesser: Option<Guesser>,
    frontier: Frontier,
}

impl Backward {
    pub fn new(
        net: &Net,
        targets: &Targets,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let (tree, mut pruner) = (TreeCheck::new(net), Pruner::new(net, budget)?);
        let mut frontier = Frontier::default();
        for cube in
            targets.cubes(budget, &mut |cube, budget| pruner.is_empty(cube, true, net, budget))?
        {
            frontier.add(cube, None, net);
        }
        let mut samples = Samples::new(net);
        let guesser = match strategy {
            Strategy::Plain => None,
            _ => {
                samples.explore(&tree, net, budget)?;
                Some(Guesser::new(net, &samples, strategy == Strategy::Exact))
            }
        };
        Ok(Self { strategy, tree, pruner, samples, guesser, frontier })
    }

    pub fn bytes(&self) -> usize {
        let guesser = self.guesser.as_ref().map_or(0, Guesser::bytes);
        self.pruner.bytes() + self.samples.bytes() + guesser + self.frontier.bytes()
    }

    pub fn advance(&mut self, net: &Net, budget: &mut Budget) -> Budgeted<Outcome> {
        while let Some(id) = self.frontier.pop() {
            let path = self.examine(id, net, budget).inspect_err(|_| self.frontier.schedule(id))?;
            if let Some(path) = path {
                return Ok(Outcome::Path(path));
            }
        }
        Ok(Outcome::Excluded(self.frontier.cubes(), std::mem::take(&mut self.pruner.lemmas)))
    }

    /// Withdraws the guess that a node leads to, if there is one. `reached` is a marking in the node.
    fn refute_guess(&mut self, id: NodeId, reached: Option<&Marking>, net: &Net) -> bool {
        let (Some(last), Some(guesser)) = (self.frontier.guess_ahead(id), &mut self.guesser) else {
            return false;
        };
        let way = self.frontier.way(id);
        guesser.regret(way.iter().map(|&node| self.frontier.searched(node)).collect(), net);
        if let (Some(reached), Ok(path)) = (reached, self.frontier.path(&way)) {
            guesser.follow(reached, &path, &self.tree, net);
        }
        self.frontier.withdraw(last, net);
        true
    }

    /// The whole path through a node, unless it passes a cube that the pruner was not asked about.
    fn complete(
        &mut self,
        mut path: Vec<TransitionId>,
        id: NodeId,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<TransitionId>>> {
        let (way, mut tokens) = (self.frontier.way(id), net.dense_start());
        path.extend(self.frontier.path(&way)?);
        if path.iter().all(|&transition| self.tree.fire(transition, &mut tokens, net)) {
            let target = self.frontier.searched(way[way.len() - 1]);
            return shorten(path, target, &self.tree, net, budget).map(Some);
        }
        for node in way.into_iter().rev() {
            if self.pruner.is_empty(self.frontier.searched(node), true, net, budget)? {
                self.frontier.discard(node);
                return Ok(None);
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
    ) -> Budgeted<Option<Vec<TransitionId>>> {
        let cube = self.frontier.searched(id).clone();
        budget.proceed(4 * cube.effort())?;
        budget.hold(self.bytes())?;
        if self.frontier.is_expanded(id) {
            return self.expand(id, &cube, None, net, budget).map(|()| None);
        } else if self.pruner.knows_to_be_empty(&cube.least, net)
            || self.frontier.subsume(id, &cube, budget)?
        {
            return Ok(None);
        }
        if let Some((reached, start)) = self.samples.way_into(&cube) {
            if self.refute_guess(id, Some(&reached), net) {
                return Ok(None);
            }
            return self.complete(start, id, net, budget);
        }
        let (mut guess, mut is_seen) = (None, false);
        if let Some(guesser) = &mut self.guesser {
            guesser.walk(&self.tree, net, budget)?;
            let reached = guesser.marking_in(&cube, budget)?;
            is_seen = reached.is_some() || guesser.has_seen(&cube);
            if !is_seen {
                guess = guesser.guess(&cube, net, budget)?;
            } else if self.frontier.guess_ahead(id).is_some() {
                self.refute_guess(id, reached.as_ref(), net);
                return Ok(None);
            } else if let Some(walk) = guesser.way_into(&cube, &self.tree, net, budget)? {
                return self.complete(walk, id, net, budget);
            }
        }
        let owner = self.frontier.guess_ahead(id).filter(|_| guess.is_none());
        // If an empty cube stayed, it could count against a right guess, or be widened.
        let is_needed = owner.is_some() || !cube.is_upward_closed();
        if !is_seen && self.pruner.is_empty(&cube, is_needed, net, budget)? {
            return Ok(None);
        }
        if let Some(guess) = &guess
            && self.frontier.subsume(id, guess, budget)?
        {
            return Ok(None);
        }
        if let (Some(owner), Some(guesser)) = (owner, &mut self.guesser)
            && guesser.tires_of(owner)
        {
            self.refute_guess(id, None, net);
            return Ok(None);
        }
        if self.strategy != Strategy::Exact && !cube.is_upward_closed() && guess.is_none() {
            self.frontier.cube_mut(id).open();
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
        let (searched, before) = (guess.as_ref().unwrap_or(cube), budget.steps());
        let is_first_time = !self.frontier.is_expanded(id);
        let (mut entrances, likeliest) = (Vec::new(), likeliest_entrances(searched, net));
        match likeliest {
            Some(ref few) if is_first_time => entrances.extend(few),
            Some(ref few) => entrances.extend(
                searched.entrances(net).into_iter().filter(|id| few.binary_search(id).is_err()),
            ),
            None => entrances = searched.entrances(net),
        }
        if is_first_time && guess.is_none() && cube.is_plain() {
            let pumped = |&transition: &TransitionId| {
                Some((transition, pumped(cube, &net.transitions[transition])?))
            };
            if let Some((transition, (larger, times))) = entrances.iter().find_map(pumped) {
                self.frontier.add(larger, Some((Firing { transition, times }, id)), net);
                return Ok(());
            }
        }
        let (mut children, mut bytes) = (Vec::new(), self.bytes());
        for transition in entrances {
            let fired = &net.transitions[transition];
            budget.spend(4 + searched.least.len())?;
            if searched.ignores(fired) {
                continue;
            }
            let least = searched.least_before(fired, net);
            if self.pruner.knows_to_be_empty(&least, net) {
                continue;
            }
            budget.spend(searched.effort() + net.effort(transition))?;
            for earlier in searched
                .before(fired, least, net)?
                .into_iter()
                .filter(|piece| !searched.includes(piece))
            {
                bytes += 256 + earlier.bytes();
                budget.hold(bytes)?;
                children.push((earlier, Firing { transition, times: 1 }));
            }
        }
        self.pruner.earn(budget.steps() - before);
        self.frontier.expand(id, guess, is_first_time && likeliest.is_some());
        children
            .into_iter()
            .for_each(|(cube, firing)| self.frontier.add(cube, Some((firing, id)), net));
        Ok(())
    }
}

/// For a cube with many entrances, those to try first (partial expansion).
fn likeliest_entrances(cube: &Cube, net: &Net) -> Option<Vec<TransitionId>> {
    let feeders = |place| &net.feeders[place as usize][..];
    let of_least: usize = cube.least.indices().map(|place| feeders(place).len()).sum();
    let of_bounds: usize = cube.bounds.iter().map(|bound| bound.sum.len()).sum();
    let all = if cube.is_upward_closed() { of_least + of_bounds } else { net.transitions.len() };
    if all <= MANY_ENTRANCES {
        return None;
    }
    let lacking = cube.least.excess_over(&net.start);
    let rare = cube.least.indices().map(feeders).filter(|few| few.len() <= FEW_FEEDERS).flatten();
    let best =
        lacking.indices().filter_map(|place| net.costs[place as usize]).map(|(_, last)| last);
    let mut likeliest: Vec<_> = rare.copied().chain(best).collect();
    likeliest.sort_unstable();
    likeliest.dedup();
    Some(likeliest)
}

/// Acceleration. If a transition takes nothing that it does not give back, and needs nothing beyond
/// the cube, then it can make any number of what it gives. So those need not be there before.
fn pumped(cube: &Cube, fired: &Transition) -> Option<(Cube, usize)> {
    let Transition { takes, gives, bounds, transfers, .. } = fired;
    let is_pump = bounds.is_empty()
        && transfers.is_empty()
        && takes.is_within(gives)
        && takes.is_within(&cube.least);
    let gain = is_pump.then(|| gives.minus(takes))?;
    let mut made = cube.least.minus(takes);
    made.retain(|place, _| gain.get(place) > 0);
    let times = made
        .iter()
        .map(|(place, count)| (count as usize).div_ceil(gain.get(place) as usize))
        .max()?;
    Some((Cube::above(cube.least.minus(&made)), times))
}
