//! Runs an automaton over the graph, breadth first, and looks for a violation that has an end.

use std::collections::HashMap;

use super::{Graph, Hop};
use crate::program::checker::{Bound, Control, Obstacle, Store};
use crate::property::Automaton;

pub(super) const NONE: u32 = u32::MAX;

pub(crate) enum Answer {
    Holds,
    Violated(Run),
    /// It depends on states that have not been expanded.
    Open,
}

/// A way from the first state to `last`, and what follows.
pub(crate) struct Run {
    pub stem: Vec<Hop>,
    pub last: u32,
    pub fate: Fate,
}

pub(crate) enum Fate {
    /// Whatever follows, the property is violated.
    Doomed,
    Ends,
    Repeats(Vec<Hop>),
    /// The run ends or repeats before it has begun.
    NeverBegins,
}

/// A state of the program, and the automaton's state before it reads that.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub state: u32,
    pub mode: u32,
    parent: u32,
}

pub(crate) struct Product<'a> {
    pub(super) graph: &'a Graph,
    pub(super) automaton: &'a Automaton,
    pub(super) store: &'a Store,
    pub(super) control: Control<'a>,
    pub(super) nodes: Vec<Node>,
    /// By mode and state. A mode gets its table when it is first reached.
    numbers: Vec<Vec<u32>>,
    most_bytes: usize,
}

impl<'a> Product<'a> {
    pub fn new(
        graph: &'a Graph,
        automaton: &'a Automaton,
        store: &'a Store,
        control: Control<'a>,
        most_bytes: usize,
    ) -> Self {
        let numbers = vec![Vec::new(); automaton.states.len()];
        Self { graph, automaton, store, control, nodes: Vec::new(), numbers, most_bytes }
    }

    /// A cycle on which no thread is treated unfairly, with its first state.
    pub fn fair_cycle_of(
        graph: &Graph,
        store: &Store,
        control: Control,
    ) -> Result<Option<(u32, Vec<Hop>)>, Obstacle> {
        let automaton = Automaton::of_endless_runs();
        let mut product = Product::new(graph, &automaton, store, control, usize::MAX);
        (0..graph.states() as u32)
            .for_each(|state| _ = product.visit(state, automaton.start, NONE));
        product.fair_cycle()
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn number(&self, state: u32, mode: usize) -> u32 {
        self.numbers[mode].get(state as usize).copied().unwrap_or(NONE)
    }

    /// Whether the state has been expanded.
    #[inline]
    fn visit(&mut self, state: u32, mode: usize, parent: u32) -> bool {
        if self.numbers[mode].is_empty() {
            self.numbers[mode] = vec![NONE; self.graph.states()];
        }
        let Some(number) = self.numbers[mode].get_mut(state as usize) else { return false };
        if *number == NONE {
            *number = self.nodes.len() as u32;
            self.nodes.push(Node { state, mode: mode as u32, parent });
        }
        true
    }

    pub fn decide(&mut self) -> Result<Answer, Obstacle> {
        let (graph, automaton) = (self.graph, self.automaton);
        let (mut is_closed, mut endings) = (self.visit(0, automaton.start, NONE), HashMap::new());
        for at in 0.. {
            let Some(&Node { state, mode, .. }) = self.nodes.get(at as usize) else { break };
            if at % (1 << 16) == 0 {
                self.go_on()?;
            }
            let (letter, mode) = (graph.letters[state as usize], mode as usize);
            if automaton.edges(mode, letter).any(|edge| edge.target == Automaton::SINK) {
                return Ok(self.violation(at, Fate::Doomed));
            }
            if graph.may_end[state as usize]
                && endings.entry(letter).or_insert_with(|| automaton.accepts_for_ever(letter))[mode]
            {
                return Ok(self.violation(at, Fate::Ends));
            }
            for edge in automaton.edges(mode, letter) {
                for transition in graph.transitions(state) {
                    is_closed &= self.visit(graph.targets[transition as usize], edge.target, at);
                }
            }
        }
        Ok(match self.fair_cycle()? {
            Some((first, cycle)) => self.violation(first, Fate::Repeats(cycle)),
            None if is_closed => Answer::Holds,
            None => Answer::Open,
        })
    }

    fn go_on(&self) -> Result<(), Obstacle> {
        let bytes = 20 * self.nodes.len() + 4 * self.numbers.iter().map(Vec::len).sum::<usize>();
        if bytes > self.most_bytes || self.nodes.len() > NONE as usize / 2 {
            return Err(Obstacle::Bound(Bound::Memory));
        }
        self.control.go_on()
    }

    fn violation(&self, node: u32, fate: Fate) -> Answer {
        let (last, mut stem) = (self.nodes[node as usize], Vec::new());
        let mut next = last;
        while let Some(&parent) = self.nodes.get(next.parent as usize) {
            let leads_on =
                |&transition: &u32| self.graph.targets[transition as usize] == next.state;
            let transition = self.graph.transitions(parent.state).find(leads_on);
            stem.push(self.graph.hop(parent.state, transition.expect("it is the parent")));
            next = parent;
        }
        stem.reverse();
        let letter = self.graph.letters[last.state as usize];
        let mut edges = self.automaton.edges(last.mode as usize, letter);
        let is_waiting = edges.any(|edge| Some(edge.target) == self.automaton.waiting);
        let fate = if is_waiting { Fate::NeverBegins } else { fate };
        Answer::Violated(Run { stem, last: last.state, fate })
    }
}
