//! The nodes of a backward search: cubes, each with the way from it to a target, and the guess that
//! it depends on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::net::TransitionId;
use super::{Cube, MarkingTrie, Net};
use crate::spad::engine::MAX_STEPS;
use crate::spad::{Budget, Budgeted, Stop};

pub(super) type NodeId = usize;

/// A transition, fired this many times in a row.
#[derive(Clone, Copy)]
pub(super) struct Firing {
    pub transition: TransitionId,
    pub times: usize,
}

struct Node {
    cube: Cube,
    /// The firing that leads from it, and the node that it leads to. A target has none.
    next: Option<(Firing, NodeId)>,
    /// The larger cube that is searched in its place.
    guess: Option<Cube>,
    guess_ahead: Option<NodeId>,
    /// About how many firings it is from the initial marking.
    distance: u64,
    state: State,
    /// The nodes that lead to it, and those that it subsumes.
    children: Vec<NodeId>,
    subsumed: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Pending, subsumed, empty, or within its only child.
    Unexpanded,
    /// It has its most promising children, and is pending for the rest.
    PartlyExpanded,
    Expanded,
    /// It led to a wrong guess, or to a cube that turned out empty.
    Withdrawn,
}

#[derive(Default)]
pub(super) struct Frontier {
    nodes: Vec<Node>,
    cube_bytes: usize,
    /// The nearest to the initial marking comes first, and so a cube comes before those within it.
    pending: BinaryHeap<(Reverse<u64>, NodeId)>,
    expanded: MarkingTrie<NodeId>,
}

fn distance(cube: &Cube, net: &Net) -> u64 {
    let of_bounds = cube.bounds.iter().map(|bound| {
        let lack = (i128::from(bound.least) - bound.sum.dot(&cube.least)).max(0);
        let helpers = bound.sum.iter().filter(|&(_, factor)| factor > 0);
        let cheapest =
            helpers.map(|(place, _)| net.costs[place as usize].map_or(0, |(cost, _)| cost));
        (lack as u64).saturating_mul(cheapest.min().unwrap_or(0).saturating_add(1))
    });
    let tokens = cube.least.total() as u64 + cube.bounds.len() as u64;
    of_bounds.chain([net.cost(&cube.least), tokens]).fold(0, u64::saturating_add)
}

impl Frontier {
    pub fn bytes(&self) -> usize {
        self.expanded.bytes() + self.cube_bytes + self.nodes.len() * (64 + size_of::<Node>())
    }

    pub fn add(&mut self, cube: Cube, next: Option<(Firing, NodeId)>, net: &Net) {
        let (id, children, subsumed) = (self.nodes.len(), Vec::new(), Vec::new());
        let ahead = |(_, id): (Firing, NodeId)| {
            self.nodes[id].guess.as_ref().map(|_| id).or(self.nodes[id].guess_ahead)
        };
        let (guess_ahead, distance, state) =
            (next.and_then(ahead), distance(&cube, net), State::Unexpanded);
        self.cube_bytes += cube.bytes();
        self.nodes.push(Node {
            cube,
            next,
            guess: None,
            guess_ahead,
            distance,
            state,
            children,
            subsumed,
        });
        next.into_iter().for_each(|(_, parent)| self.nodes[parent].children.push(id));
        self.schedule(id);
    }

    pub fn schedule(&mut self, id: NodeId) {
        let Node { distance, state, .. } = self.nodes[id];
        let delay = if state == State::PartlyExpanded { 1 + distance / 8 } else { 0 };
        self.pending.push((Reverse(distance.saturating_add(delay)), id));
    }

    pub fn pop(&mut self) -> Option<NodeId> {
        let mut pending = std::iter::from_fn(|| self.pending.pop()).map(|(_, id)| id);
        pending
            .find(|&id| matches!(self.nodes[id].state, State::Unexpanded | State::PartlyExpanded))
    }

    pub fn is_expanded(&self, id: NodeId) -> bool {
        matches!(self.nodes[id].state, State::PartlyExpanded | State::Expanded)
    }

    pub fn cube_mut(&mut self, id: NodeId) -> &mut Cube {
        &mut self.nodes[id].cube
    }

    pub fn searched(&self, id: NodeId) -> &Cube {
        self.nodes[id].guess.as_ref().unwrap_or(&self.nodes[id].cube)
    }

    /// Sets a node aside if an expanded one includes this cube, which has all of the node's.
    pub fn subsume(&mut self, id: NodeId, cube: &Cube, budget: &mut Budget) -> Budgeted<bool> {
        let tried = std::cell::Cell::new(0);
        let cover = self.expanded.find(&cube.least, &|&other| {
            tried.set(tried.get() + 1);
            self.is_expanded(other) && self.searched(other).includes(cube)
        });
        budget.spend(tried.get() * cube.effort() / 2 + cube.least.len().pow(2) / 2)?;
        Ok(cover.map(|cover| self.nodes[cover].subsumed.push(id)).is_some())
    }

    /// The caller then adds the node's children.
    pub fn expand(&mut self, id: NodeId, guess: Option<Cube>, is_partly: bool) {
        if !self.is_expanded(id) {
            self.nodes[id].guess = guess;
            self.expanded.insert(&self.searched(id).least.clone(), id);
        }
        self.nodes[id].state = if is_partly { State::PartlyExpanded } else { State::Expanded };
        if is_partly {
            self.schedule(id);
        }
    }

    /// The nodes from this one to the first guess on its way, or else to a target.
    pub fn way(&self, id: NodeId) -> Vec<NodeId> {
        let next = |&id: &NodeId| {
            self.nodes[id].next.filter(|_| self.nodes[id].guess.is_none()).map(|(_, next)| next)
        };
        std::iter::successors(Some(id), next).collect()
    }

    /// The transitions along a way.
    pub fn path(&self, way: &[NodeId]) -> Budgeted<Vec<TransitionId>> {
        let firings = || {
            way[..way.len() - 1]
                .iter()
                .filter_map(|&id| self.nodes[id].next)
                .map(|(firing, _)| firing)
        };
        if firings().map(|firing| firing.times).fold(0, usize::saturating_add) > MAX_STEPS {
            return Err(Stop::TooLarge);
        }
        Ok(firings()
            .flat_map(|Firing { transition, times }| std::iter::repeat_n(transition, times))
            .collect())
    }

    /// The first guess on a node's way.
    pub fn guess_ahead(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id].guess_ahead
    }

    /// Takes back a guess. Its node is pending again.
    pub fn withdraw(&mut self, guess: NodeId, net: &Net) {
        self.discard(guess);
        self.add(self.nodes[guess].cube.clone(), self.nodes[guess].next, net);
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

    /// The expanded cubes.
    pub fn cubes(&self) -> Vec<Cube> {
        let expanded = (0..self.nodes.len()).filter(|&id| self.is_expanded(id));
        expanded.map(|id| self.searched(id).clone()).collect()
    }
}
