//! The nodes of a backward search: cubes, each with the way from it to a target, and the guess that
//! it depends on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cube, Firing, MarkingTrie, Tokens};
use crate::spad::budget::table_bytes;

pub(super) type NodeId = usize;

struct Node {
    cube: Cube,
    /// The firing that leads from it, and the node that it leads to. A target has none.
    next: Option<(Firing, NodeId)>,
    /// The larger cube that is searched in its place.
    guess: Option<Cube>,
    guess_ahead: Option<NodeId>,
    state: State,
    /// The nodes that lead to it, and those that it subsumes.
    children: Vec<NodeId>,
    subsumed: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Pending, subsumed or empty.
    Unexpanded,
    Expanded,
    /// It led to a wrong guess, or to a cube that turned out empty.
    Withdrawn,
}

#[derive(Default)]
pub(super) struct Frontier {
    /// For each place, how many steps it takes to get a token.
    pub distances: Vec<u64>,
    nodes: Vec<Node>,
    /// The nearest to the initial marking comes first, and so a cube comes before those within it.
    pending: BinaryHeap<Reverse<(u64, NodeId)>>,
    expanded: MarkingTrie<NodeId>,
}

impl Frontier {
    pub fn new(distances: Vec<u64>) -> Self {
        Self { distances, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.expanded.bytes() + table_bytes::<Node>(self.nodes.len()) / 2
    }

    pub fn add(&mut self, cube: Cube, next: Option<(Firing, NodeId)>) {
        let (id, children, subsumed) = (self.nodes.len(), Vec::new(), Vec::new());
        let ahead = |(_, id): (Firing, NodeId)| {
            self.nodes[id].guess.as_ref().map(|_| id).or(self.nodes[id].guess_ahead)
        };
        let (guess_ahead, state) = (next.and_then(ahead), State::Unexpanded);
        self.nodes.push(Node { cube, next, guess: None, guess_ahead, state, children, subsumed });
        next.into_iter().for_each(|(_, parent)| self.nodes[parent].children.push(id));
        self.schedule(id);
    }

    pub fn schedule(&mut self, id: NodeId) {
        let entries = self.nodes[id].cube.least.entries().iter();
        let weight = entries.map(|&Tokens { place, count }| {
            u64::from(count) * (1 + self.distances[place as usize])
        });
        self.pending.push(Reverse((weight.sum(), id)));
    }

    pub fn pop(&mut self) -> Option<NodeId> {
        let mut pending = std::iter::from_fn(|| self.pending.pop()).map(|Reverse((_, id))| id);
        pending.find(|&id| self.nodes[id].state == State::Unexpanded)
    }

    pub fn cube_mut(&mut self, id: NodeId) -> &mut Cube {
        &mut self.nodes[id].cube
    }

    pub fn searched(&self, id: NodeId) -> &Cube {
        self.nodes[id].guess.as_ref().unwrap_or(&self.nodes[id].cube)
    }

    /// An expanded node other than this one that includes it.
    fn cover(&self, id: NodeId) -> Option<NodeId> {
        let cube = self.searched(id);
        self.expanded.find(&cube.least, &|&other| {
            other != id
                && self.nodes[other].state == State::Expanded
                && self.searched(other).includes(cube)
        })
    }

    /// Sets a node aside if an expanded one includes it.
    pub fn subsume(&mut self, id: NodeId) -> bool {
        self.cover(id).map(|cover| self.nodes[cover].subsumed.push(id)).is_some()
    }

    /// The caller then adds the node's children.
    pub fn expand(&mut self, id: NodeId, guess: Option<Cube>) {
        (self.nodes[id].guess, self.nodes[id].state) = (guess, State::Expanded);
        self.expanded.insert(&self.searched(id).least.clone(), id);
    }

    /// The nodes from this one to the first guess on its way, or else to a target; and their firings.
    pub fn way(&self, id: NodeId) -> (Vec<NodeId>, Vec<Firing>) {
        let (mut nodes, mut firings) = (vec![id], Vec::new());
        while let Node { next: Some((firing, next)), guess: None, .. } =
            self.nodes[nodes[firings.len()]]
        {
            nodes.push(next);
            firings.push(firing);
        }
        (nodes, firings)
    }

    /// The first guess on a node's way.
    pub fn guess_ahead(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id].guess_ahead
    }

    /// Takes back a guess. Its node is pending again.
    pub fn withdraw(&mut self, guess: NodeId) {
        self.discard(guess);
        self.add(self.nodes[guess].cube.clone(), self.nodes[guess].next);
    }

    /// Takes back a node and all that followed from it. What they subsumed is pending again.
    pub fn discard(&mut self, root: NodeId) {
        let mut doomed = vec![root];
        while let Some(id) = doomed.pop() {
            self.nodes[id].state = State::Withdrawn;
            doomed.append(&mut self.nodes[id].children);
            for other in std::mem::take(&mut self.nodes[id].subsumed) {
                self.schedule(other);
            }
        }
    }

    /// The expanded cubes that no other includes.
    pub fn cubes(&self) -> Vec<Cube> {
        let expanded = (0..self.nodes.len()).filter(|&id| self.nodes[id].state == State::Expanded);
        let maximal = expanded.filter(|&id| self.cover(id).is_none());
        maximal.map(|id| self.searched(id).clone()).collect()
    }
}
