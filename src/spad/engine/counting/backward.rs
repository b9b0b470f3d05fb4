//! Searches a net backwards from the bad markings, leaving out those that arithmetic rules out.
//!
//! If it does not come to the initial marking, the cubes that it kept are an invariant's complement.
//! For cubes without closed places it always ends, by Dickson's lemma.
//!
//! Where no sample has some two or three of a cube's tokens together, it guesses that those are
//! the reason, and goes on from them alone. A wrong guess becomes a sample, and it starts again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cubes::Cubes;
use super::marking::{Cube, Marking};
use super::net::{Firing, Net};
use super::samples::{Sample, Samples};
use super::sieve::Sieve;
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, table_bytes};

/// For a guess of each size from one token on, how many may turn out wrong.
const WRONG_GUESSES: [usize; 3] = [200, 200, 20];
/// How many samples are expanded at first, and after each wrong guess.
const SAMPLES: [usize; 2] = [2000, 200];

pub(super) enum Outcome {
    Excluded(Vec<Cube>),
    /// What takes the net from its initial marking into a target.
    Path(Vec<Firing>),
}

struct Node {
    cube: Cube,
    /// The firing that leads from it, and the node that it leads to. A target has none.
    next: Option<(Firing, usize)>,
    is_guess: bool,
}

/// One attempt, which a wrong guess ends.
#[derive(Default)]
struct Frontier {
    nodes: Vec<Node>,
    /// The nearest to the initial marking comes first, and so a cube comes before those within it.
    pending: BinaryHeap<Reverse<(u64, usize)>>,
    /// Those that are pending or have been; and those that have been expanded.
    met: Cubes,
    kept: Cubes,
    expanded: Vec<usize>,
}

pub(super) struct Backward {
    keeps_closed_places: bool,
    sieve: Sieve,
    samples: Samples,
    samples_due: usize,
    wrong_guesses: [usize; 3],
    /// For each place, the halves that add to it, and how many steps it takes to get a token.
    feeders: Vec<Vec<usize>>,
    distances: Vec<u64>,
    frontier: Frontier,
}

impl Backward {
    pub fn new(net: &Net, keeps_closed_places: bool) -> Self {
        let mut feeders = vec![Vec::new(); net.places.len()];
        for (id, half) in net.halves.iter().enumerate() {
            half.gives
                .minus(&half.takes)
                .entries()
                .iter()
                .for_each(|e| feeders[e.0 as usize].push(id));
        }
        Self {
            keeps_closed_places,
            sieve: Sieve::default(),
            samples: Samples::new(net),
            samples_due: SAMPLES[0],
            wrong_guesses: [0; 3],
            feeders,
            distances: net.distances(),
            frontier: Frontier::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        let Frontier { nodes, met, kept, .. } = &self.frontier;
        self.sieve.bytes()
            + self.samples.bytes()
            + met.bytes()
            + kept.bytes()
            + table_bytes::<Node>(nodes.len())
    }

    fn add(&mut self, cube: Cube, next: Option<(Firing, usize)>) {
        let weights = cube
            .least
            .entries()
            .iter()
            .map(|e| u64::from(e.1) * (1 + self.distances[e.0 as usize]));
        self.frontier.pending.push(Reverse((weights.sum(), self.frontier.nodes.len())));
        self.frontier.nodes.push(Node { cube, next, is_guess: false });
    }

    pub fn advance(&mut self, net: &Net, targets: &[Cube], meter: &mut Meter) -> Metered<Outcome> {
        loop {
            if self.frontier.nodes.is_empty() {
                meter.spend(2 * targets.len())?;
                targets.iter().for_each(|cube| self.add(cube.clone(), None));
            }
            let Some(Reverse(entry @ (_, id))) = self.frontier.pending.pop() else { break };
            let reached = self
                .examine(id, net, meter)
                .inspect_err(|_| self.frontier.pending.push(Reverse(entry)))?;
            if let Some(path) = reached.and_then(|sample| self.path(sample, id, net)) {
                return Ok(Outcome::Path(path));
            }
        }
        let Frontier { nodes, kept, expanded, .. } = &self.frontier;
        let cubes = expanded.iter().map(|&id| &nodes[id].cube);
        Ok(Outcome::Excluded(cubes.filter(|cube| !kept.include(cube, true)).cloned().collect()))
    }

    /// The path through a sample and a node that has it. `None` if it leads only to a guess.
    fn path(&mut self, sample: Sample, node: usize, net: &Net) -> Option<Vec<Firing>> {
        let (mut node, mut rest) = (&self.frontier.nodes[node], Vec::new());
        while let (Some((firing, next)), false) = (node.next, node.is_guess) {
            rest.push(firing);
            node = &self.frontier.nodes[next];
        }
        if !node.is_guess {
            return Some([self.samples.path_to(sample), rest].concat());
        }
        self.wrong_guesses[node.cube.least.tokens() - 1] += 1;
        rest.into_iter().fold(sample, |from, firing| self.samples.extend(from, firing, net));
        (self.frontier, self.samples_due) = (Frontier::default(), SAMPLES[1]);
        None
    }

    /// Gives a sample that a node has, or else adds what leads to the node.
    fn examine(&mut self, id: usize, net: &Net, meter: &mut Meter) -> Metered<Option<Sample>> {
        meter.proceed(8)?;
        meter.hold(net.bytes() + self.bytes())?;
        let mut cube = self.frontier.nodes[id].cube.clone();
        if cube.has(&net.start) {
            return Ok(Some(Samples::START));
        }
        if self.frontier.kept.include(&cube, false) || self.sieve.is_empty(&cube, net, meter)? {
            return Ok(None);
        }
        self.samples.explore(&mut self.samples_due, net, meter)?;
        meter.spend(self.samples.len() / 64)?;
        if let Some(sample) = self.samples.find(&cube, true) {
            return Ok(Some(sample));
        }
        if !self.keeps_closed_places && cube.closed.take().is_some() {
            self.frontier.nodes[id].cube.closed = None;
            return self.examine(id, net, meter);
        }
        if let Some(guess) = self.guess(&cube, meter)? {
            cube = guess;
            self.frontier.nodes[id] = Node { cube: cube.clone(), next: None, is_guess: true };
        }
        for firing in self.firings_into(&cube, net, meter)? {
            meter.spend(6 + 2 * cube.least.entries().len())?;
            let (takes, gives) = net.effect(firing);
            let before =
                Cube { least: cube.least.minus(&gives).plus(&takes), closed: cube.closed.clone() };
            if cube.has_room_for(&gives)
                && !cube.includes(&before)
                && !self.frontier.met.include(&before, false)
                && !self.sieve.is_known_empty(&before)
            {
                self.frontier.met.insert(before.clone());
                self.add(before, Some((firing, id)));
                meter.hold(self.bytes())?;
            }
        }
        self.frontier.kept.insert(cube);
        self.frontier.expanded.push(id);
        Ok(None)
    }

    /// A larger cube that has no sample either.
    fn guess(&self, cube: &Cube, meter: &mut Meter) -> Metered<Option<Cube>> {
        /// Only this many of the places that are hardest to reach are tried.
        const PLACES: usize = 10;
        let mut entries = cube.least.entries().to_vec();
        entries.sort_by_key(|entry| Reverse(self.distances[entry.0 as usize]));
        entries.truncate(PLACES);
        let mut parts = Interner::from_iter([Marking::default()]);
        for size in (0..WRONG_GUESSES.len())
            .take_while(|&size| self.wrong_guesses[size] < WRONG_GUESSES[size])
        {
            let larger = parts.iter().flat_map(|part| {
                let has_more = entries.iter().filter(|entry| part.get(entry.0) < entry.1);
                has_more.map(|entry| part.clone().with(entry.0, 1))
            });
            parts = larger.collect();
            meter.spend(parts.len() * (4 + self.samples.len() / 512))?;
            let mut guesses = parts.iter().map(|part| Cube::above(part.clone()));
            if let Some(guess) = guesses.find(|guess| self.samples.find(guess, false).is_none()) {
                return Ok((guess != *cube && size < cube.least.tokens()).then_some(guess));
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
