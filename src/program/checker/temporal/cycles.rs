//! Finds a cycle of the product on which the automaton accepts and every thread is treated fairly.
//!
//! Both are obligations that an edge may leave unmet. A strongly connected component has such a
//! cycle exactly if no obligation is left unmet by all its edges. The components are found by
//! Pearce's variant of Tarjan's algorithm (Information Processing Letters, 2016).

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::product::{NONE, Node};
use super::{Hop, Product};
use crate::program::checker::Obstacle;

/// An edge of the product.
#[derive(Clone, Copy)]
struct Arc {
    target: u32,
    transition: u32,
    owes: u64,
}

/// What some arcs all leave unmet.
#[derive(Clone, PartialEq)]
struct Obligations {
    eventualities: u64,
    threads: SmallVec<[u32; 2]>,
}

impl Obligations {
    fn are_met(&self) -> bool {
        self.eventualities == 0 && self.threads.iter().all(|&bits| bits == 0)
    }
}

/// A node on the path of the depth-first search, with the first of its arcs among those pending.
struct Visit {
    node: u32,
    first_arc: usize,
    is_root: bool,
}

impl Product<'_> {
    /// Those that stay within one accepting part of the automaton.
    #[inline]
    fn each_arc(&self, node: u32, mut visit: impl FnMut(Arc)) {
        let Node { state, mode, .. } = self.nodes[node as usize];
        let (groups, letter) = (&self.automaton.groups, self.graph.letters[state as usize]);
        for edge in self.automaton.edges(mode as usize, letter) {
            let stays = groups[edge.target] == groups[mode as usize];
            for transition in self.graph.transitions(state).filter(|_| stays) {
                let target = self.number(self.graph.targets[transition as usize], edge.target);
                if target != NONE {
                    visit(Arc { target, transition, owes: edge.promises });
                }
            }
        }
    }

    /// `None` stands for no arcs at all.
    fn discharge(&self, obligations: &mut Option<Obligations>, arc: Arc) {
        let neglected = self.graph.neglected.get(arc.transition as usize);
        let mut threads = neglected.into_iter().flat_map(|&id| self.store.get(id));
        let Some(obligations) = obligations else {
            *obligations =
                Some(Obligations { eventualities: arc.owes, threads: threads.collect() });
            return;
        };
        obligations.eventualities &= arc.owes;
        obligations.threads.iter_mut().for_each(|bits| *bits &= threads.next().unwrap_or(0));
    }

    /// The cycle that the search can reach soonest, with its first node.
    pub(super) fn fair_cycle(&self) -> Result<Option<(u32, Vec<Hop>)>, Obstacle> {
        let may_accept = |node: &Node| self.automaton.groups[node.mode as usize].is_some();
        if !self.nodes.iter().any(may_accept) {
            return Ok(None);
        }
        // Zero before a visit, then the lowest visit that it reaches, and at last its component.
        let mut ranks = vec![0; self.nodes.len()];
        let (mut visits, mut component, mut best) = (0, NONE, NONE);
        let (mut path, mut pending, mut waiting) = (Vec::<Visit>::new(), Vec::new(), Vec::new());
        let nodes = 0..self.nodes.len() as u32;
        for root in nodes.filter(|&node| may_accept(&self.nodes[node as usize])) {
            pending.extend((ranks[root as usize] == 0).then_some(root));
            while !pending.is_empty() {
                let finished = if pending.len() > path.last().map_or(0, |visit| visit.first_arc) {
                    let node = pending[pending.len() - 1];
                    if ranks[node as usize] == 0 {
                        visits += 1;
                        if visits % (1 << 16) == 0 {
                            self.control.go_on()?;
                        }
                        ranks[node as usize] = visits;
                        path.push(Visit { node, first_arc: pending.len(), is_root: true });
                        self.each_arc(node, |arc| pending.push(arc.target));
                        continue;
                    }
                    node
                } else {
                    let Visit { node, is_root, .. } = path.pop().expect("its node is pending");
                    waiting.push(node);
                    if is_root {
                        let is_older = |other: &u32| ranks[*other as usize] < ranks[node as usize];
                        let first = waiting.iter().rposition(is_older).map_or(0, |at| at + 1);
                        let members = &waiting[first..];
                        members.iter().for_each(|&member| ranks[member as usize] = component);
                        let earliest = members.iter().copied().min().unwrap_or(NONE);
                        if earliest < best && self.is_fair(members, &ranks) {
                            best = earliest;
                        }
                        waiting.truncate(first);
                        component -= 1;
                    }
                    node
                };
                pending.pop();
                if let Some(parent) = path.last_mut()
                    && ranks[finished as usize] < ranks[parent.node as usize]
                {
                    (ranks[parent.node as usize], parent.is_root) =
                        (ranks[finished as usize], false);
                }
            }
        }
        Ok((best != NONE).then(|| (best, self.tour(best, &ranks))))
    }

    fn is_fair(&self, component: &[u32], ranks: &[u32]) -> bool {
        let mut obligations = None;
        component.iter().any(|&node| {
            self.each_arc(node, |arc| {
                if ranks[arc.target as usize] == ranks[node as usize] {
                    self.discharge(&mut obligations, arc);
                }
            });
            obligations.as_ref().is_some_and(Obligations::are_met)
        })
    }

    /// Goes to the nearest arc that meets an obligation until all are met, and then back.
    fn tour(&self, first: u32, ranks: &[u32]) -> Vec<Hop> {
        let (mut hops, mut here, mut obligations) = (Vec::new(), first, None::<Obligations>);
        while here != first || !obligations.as_ref().is_some_and(Obligations::are_met) {
            let is_goal = |arc: Arc| {
                let mut after = obligations.clone();
                self.discharge(&mut after, arc);
                let are_met = obligations.as_ref().is_some_and(Obligations::are_met);
                if are_met { arc.target == first } else { after != obligations }
            };
            for (from, arc) in self.way(here, ranks, is_goal) {
                self.discharge(&mut obligations, arc);
                hops.push(self.graph.hop(self.nodes[from as usize].state, arc.transition));
                here = arc.target;
            }
        }
        hops
    }

    /// A shortest way within a component that ends with such an arc.
    fn way(&self, from: u32, ranks: &[u32], is_goal: impl Fn(Arc) -> bool) -> Vec<(u32, Arc)> {
        let (mut arrivals, mut pending) = (FxHashMap::default(), VecDeque::from([from]));
        let mut goal = None;
        while goal.is_none() {
            let node = pending.pop_front().expect("the component has such an arc");
            self.each_arc(node, |arc| {
                if ranks[arc.target as usize] == ranks[from as usize] {
                    goal = goal.or(is_goal(arc).then_some((node, arc)));
                    if arc.target != from && !arrivals.contains_key(&arc.target) {
                        arrivals.insert(arc.target, (node, arc));
                        pending.push_back(arc.target);
                    }
                }
            });
        }
        let mut way: Vec<_> =
            std::iter::successors(goal, |(source, _)| arrivals.get(source).copied()).collect();
        way.reverse();
        way
    }
}
