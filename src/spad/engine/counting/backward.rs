//! Searches a net backwards from the bad markings, leaving out those that arithmetic rules out.
//!
//! If it does not come to the initial marking, the cubes that it kept are an invariant's complement.
//! For cubes without closed places it always ends, by Dickson's lemma.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::cubes::Cubes;
use super::marking::{Cube, Marking};
use super::net::Net;
use super::sieve::Sieve;
use crate::spad::Interner;
use crate::spad::engine::space::Move;
use crate::spad::meter::{Meter, Metered, table_bytes};

pub(super) enum Outcome {
    Excluded(Vec<Cube>),
    /// Moves that take the net from its initial marking into a target.
    Path(Vec<Move>),
}

struct Node {
    cube: Cube,
    /// The move that leads from it, and the node that it leads to. A target has none.
    next: Option<(Move, usize)>,
}

pub(super) struct Backward {
    keeps_closed_places: bool,
    sieve: Sieve,
    /// The halves by label, and by the places to which they add.
    labelled: Vec<Vec<usize>>,
    feeders: Vec<Vec<usize>>,
    /// For each place, how many steps it takes at least to get a token.
    distances: Vec<u64>,
    nodes: Vec<Node>,
    /// The nearest to the initial marking comes first, and so a cube comes before those within it.
    pending: BinaryHeap<Reverse<(u64, usize)>>,
    /// Those that are pending or have been; and those that have been expanded.
    met: Cubes,
    kept: Cubes,
    expanded: Vec<usize>,
}

impl Backward {
    pub fn new(net: &Net, targets: &[Cube], keeps_closed_places: bool) -> Self {
        let mut labelled = vec![Vec::new(); net.offered.len()];
        let mut feeders = vec![Vec::new(); net.places.len()];
        for (id, half) in net.halves.iter().enumerate() {
            half.label.into_iter().for_each(|label| labelled[label.index()].push(id));
            half.gives
                .minus(&half.takes)
                .entries()
                .iter()
                .for_each(|e| feeders[e.0 as usize].push(id));
        }
        let (nodes, pending, met, kept, expanded) = Default::default();
        let (sieve, distances) = (Sieve::new(net), distances(net));
        let mut search = Self {
            keeps_closed_places,
            sieve,
            labelled,
            feeders,
            distances,
            nodes,
            pending,
            met,
            kept,
            expanded,
        };
        targets.iter().for_each(|cube| search.add(Node { cube: cube.clone(), next: None }));
        search
    }

    pub fn bytes(&self) -> usize {
        self.sieve.bytes()
            + self.met.bytes()
            + self.kept.bytes()
            + table_bytes::<Node>(self.nodes.len())
    }

    fn add(&mut self, node: Node) {
        let weights = node
            .cube
            .least
            .entries()
            .iter()
            .map(|e| u64::from(e.1) * (1 + self.distances[e.0 as usize]));
        self.pending.push(Reverse((weights.sum(), self.nodes.len())));
        self.nodes.push(node);
    }

    pub fn advance(&mut self, net: &Net, meter: &mut Meter) -> Metered<Outcome> {
        while let Some(Reverse(entry @ (_, id))) = self.pending.pop() {
            let is_reached =
                self.examine(id, net, meter).inspect_err(|_| self.pending.push(Reverse(entry)))?;
            if is_reached {
                let steps =
                    std::iter::successors(self.nodes[id].next, |step| self.nodes[step.1].next);
                return Ok(Outcome::Path(steps.map(|step| step.0).collect()));
            }
        }
        let cubes = self.expanded.iter().map(|&id| &self.nodes[id].cube);
        Ok(Outcome::Excluded(
            cubes.filter(|cube| !self.kept.include(cube, true)).cloned().collect(),
        ))
    }

    /// Tells whether a node has the initial marking, and otherwise adds what leads to it.
    fn examine(&mut self, id: usize, net: &Net, meter: &mut Meter) -> Metered<bool> {
        meter.proceed(8)?;
        meter.hold(net.bytes() + self.bytes())?;
        let mut cube = self.nodes[id].cube.clone();
        if cube.has(&net.start) {
            return Ok(true);
        }
        if self.kept.include(&cube, false) || self.sieve.is_empty(&cube, meter)? {
            return Ok(false);
        }
        if !self.keeps_closed_places && cube.closed.take().is_some() {
            self.nodes[id].cube.closed = None;
            return self.examine(id, net, meter);
        }
        for halves in self.steps_into(&cube, net, meter)? {
            meter.spend(6 + 2 * cube.least.entries().len())?;
            let both = || halves.iter().flatten().map(|&half| &net.halves[half]);
            let takes = both().fold(Marking::default(), |all, half| all.plus(&half.takes));
            let gives = both().fold(Marking::default(), |all, half| all.plus(&half.gives));
            let before =
                Cube { least: cube.least.minus(&gives).plus(&takes), closed: cube.closed.clone() };
            if cube.has_room_for(&gives)
                && !cube.includes(&before)
                && !self.met.include(&before, false)
                && !self.sieve.is_known_empty(&before)
            {
                let [rule, partner] = halves.map(|half| half.map(|half| net.halves[half].rule));
                let step = Move { rule: rule.expect("there is a first half"), partner };
                self.met.insert(before.clone());
                self.add(Node { cube: before, next: Some((step, id)) });
                meter.hold(self.bytes())?;
            }
        }
        self.kept.insert(cube);
        self.expanded.push(id);
        Ok(false)
    }

    /// The halves, alone or in pairs, that may lead into a cube from outside it.
    fn steps_into(
        &self,
        cube: &Cube,
        net: &Net,
        meter: &mut Meter,
    ) -> Metered<Vec<[Option<usize>; 2]>> {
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
        let mut steps = Vec::new();
        for &half in &halves {
            let Some(label) = net.halves[half].label else {
                steps.push([Some(half), None]);
                continue;
            };
            let partners = self.labelled[label.partner().index()].iter();
            meter.spend(partners.len())?;
            let is_new = |partner: &&usize| **partner > half || !halves.contains(*partner);
            steps.extend(partners.filter(is_new).map(|&partner| [Some(half), Some(partner)]));
            meter.hold(size_of_val(&*steps))?;
        }
        Ok(steps)
    }
}

fn distances(net: &Net) -> Vec<u64> {
    let mut users = vec![Vec::new(); net.places.len()];
    for (id, half) in net.halves.iter().enumerate() {
        half.takes.entries().iter().for_each(|entry| users[entry.0 as usize].push(id));
    }
    let mut missing: Vec<_> = net.halves.iter().map(|half| half.takes.entries().len()).collect();
    let mut distances = vec![None; net.places.len()];
    let mut pending: VecDeque<_> =
        net.start.entries().iter().map(|entry| (entry.0 as usize, 0)).collect();
    while let Some((place, distance)) = pending.pop_front() {
        if distances[place].is_none() {
            distances[place] = Some(distance);
            for &half in &users[place] {
                missing[half] -= 1;
                let gives = net.halves[half].gives.entries().iter().filter(|_| missing[half] == 0);
                pending.extend(gives.map(|entry| (entry.0 as usize, distance + 1)));
            }
        }
    }
    distances.into_iter().map(Option::unwrap_or_default).collect()
}
