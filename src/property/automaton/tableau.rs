//! From a formula to an automaton, by Couvreur's tableau (FM 1999). A state is the set of formulas
//! that must still hold.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Edge, Letters};
use crate::property::{Connective, Formula};

/// In words of truth tables: about a second.
const MOST_WORK: usize = 300_000_000;
const MOST_STATES: usize = 2000;

/// A formula with negations only in its letters. Its parts are positions in [`Tableau::nodes`].
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Now(Letters),
    And(usize, usize),
    Or(usize, usize),
    Until(usize, usize),
    Release(usize, usize),
}

const FALSE: usize = 0;
const TRUE: usize = 1;

/// One way for a formula to hold: in this letter, with these formulas from the next on.
#[derive(Clone)]
struct Move {
    letters: Letters,
    rest: BTreeSet<usize>,
    promises: u64,
}

struct Tableau {
    atoms: usize,
    nodes: IndexSet<Node>,
    moves: FxHashMap<usize, Rc<[Move]>>,
    /// The `Until`s, by their bits in an edge's promises.
    eventualities: IndexSet<usize>,
    work: usize,
}

/// The edges of each state, or nothing if there are too many. The first state accepts the runs that
/// violate the formula, and the second every run.
pub(super) fn violations(formula: &Formula, atoms: usize) -> Option<Vec<Vec<Edge>>> {
    let constants = [false, true].map(|value| Node::Now(Letters::such_that(atoms, |_| value)));
    let (moves, eventualities) = Default::default();
    let mut tableau = Tableau { atoms, nodes: constants.into(), moves, eventualities, work: 0 };
    let first = tableau.add_formula(formula)[1];
    let mut states = IndexSet::from([BTreeSet::from([first]), BTreeSet::new()]);
    let mut all = Vec::new();
    while let Some(state) = states.get_index(all.len()).cloned() {
        let mut moves = tableau.moves(TRUE)?;
        for node in state {
            let of_node = tableau.moves(node)?;
            moves = tableau.both(&moves, &of_node)?.into();
        }
        let edge = |Move { letters, rest, promises }| {
            let (target, _) = states.insert_full(rest);
            Edge { letters, target, promises }
        };
        all.push(moves.iter().cloned().map(edge).collect());
        (states.len() <= MOST_STATES).then_some(())?;
    }
    Some(all)
}

impl Tableau {
    /// The nodes of a formula and of its negation.
    fn add_formula(&mut self, formula: &Formula) -> [usize; 2] {
        let (connective, [[a, not_a], [b, not_b]]) = match formula {
            Formula::Constant(value) => return if *value { [TRUE, FALSE] } else { [FALSE, TRUE] },
            Formula::Atom(atom) => {
                let letters = Letters::such_that(self.atoms, |letter| letter >> atom & 1 != 0);
                return [letters.clone(), letters.complement()]
                    .map(|letters| self.add(Node::Now(letters)));
            }
            Formula::Not(inner) => {
                let [positive, negation] = self.add_formula(inner);
                return [negation, positive];
            }
            Formula::Binary(connective, both) => {
                (connective, both.each_ref().map(|part| self.add_formula(part)))
            }
        };
        let both = match connective {
            Connective::And => [Node::And(a, b), Node::Or(not_a, not_b)],
            Connective::Or => [Node::Or(a, b), Node::And(not_a, not_b)],
            Connective::Iff => [(b, not_b), (not_b, b)].map(|(with, without)| {
                Node::Or(self.add(Node::And(a, with)), self.add(Node::And(not_a, without)))
            }),
            Connective::Until => [Node::Until(a, b), Node::Release(not_a, not_b)],
            Connective::Release => [Node::Release(a, b), Node::Until(not_a, not_b)],
            Connective::Unless => [
                Node::Release(b, self.add(Node::Or(a, b))),
                Node::Until(not_b, self.add(Node::And(not_a, not_b))),
            ],
        };
        both.map(|node| self.add(node))
    }

    fn add(&mut self, node: Node) -> usize {
        let now =
            |at: usize| if let Node::Now(letters) = &self.nodes[at] { Some(letters) } else { None };
        let node = match node {
            Node::And(TRUE, other) | Node::And(other, TRUE) => return other,
            Node::Or(FALSE, other) | Node::Or(other, FALSE) => return other,
            Node::And(FALSE, _) | Node::And(_, FALSE) => return FALSE,
            Node::Or(TRUE, _) | Node::Or(_, TRUE) => return TRUE,
            Node::Until(_, goal @ (TRUE | FALSE)) | Node::Until(FALSE, goal) => return goal,
            Node::Release(_, goal @ (TRUE | FALSE)) | Node::Release(TRUE, goal) => return goal,
            Node::And(a, b) => now(a).zip(now(b)).map_or(node, |(a, b)| Node::Now(a.and(b))),
            Node::Or(a, b) => now(a).zip(now(b)).map_or(node, |(a, b)| {
                let mut either = a.clone();
                either.add(b);
                Node::Now(either)
            }),
            other => other,
        };
        let (position, _) = self.nodes.insert_full(node);
        position
    }

    fn moves(&mut self, node: usize) -> Option<Rc<[Move]>> {
        if let Some(known) = self.moves.get(&node) {
            return Some(known.clone());
        }
        let moves = match self.nodes[node].clone() {
            Node::Now(letters) => {
                self.simplified(vec![Move { letters, rest: BTreeSet::new(), promises: 0 }])
            }
            Node::And(a, b) => {
                let (a, b) = (self.moves(a)?, self.moves(b)?);
                self.both(&a, &b)
            }
            Node::Or(a, b) => {
                let either = [self.moves(a)?, self.moves(b)?].concat();
                self.simplified(either)
            }
            Node::Until(a, b) => {
                let (bit, _) = self.eventualities.insert_full(node);
                let promise = 1u64.checked_shl(bit as u32)?;
                let (a, later) = (self.moves(a)?, self.later(node, promise));
                let either = [&*self.moves(b)?, &self.both(&a, &[later])?].concat();
                self.simplified(either)
            }
            Node::Release(a, b) => {
                let (b, either) =
                    (self.moves(b)?, [&*self.moves(a)?, &[self.later(node, 0)]].concat());
                self.both(&b, &either)
            }
        };
        let moves: Rc<[Move]> = moves?.into();
        self.moves.insert(node, moves.clone());
        Some(moves)
    }

    fn later(&self, node: usize, promises: u64) -> Move {
        Move { letters: Letters::such_that(self.atoms, |_| true), rest: [node].into(), promises }
    }

    fn both(&mut self, left: &[Move], right: &[Move]) -> Option<Vec<Move>> {
        self.spend(left.len() * right.len(), 64)?;
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        let moves = pairs.map(|(a, b)| {
            let mut rest = &a.rest | &b.rest;
            // Expanding `a R b` expands `b`, so `[]<>p` needs one state and not two.
            for node in rest.clone() {
                if let Node::Release(_, implied) = self.nodes[node] {
                    rest.remove(&implied);
                }
            }
            Move { letters: a.letters.and(&b.letters), rest, promises: a.promises | b.promises }
        });
        self.simplified(moves.filter(|option| !option.letters.is_empty()).collect())
    }

    /// Joins moves that lead to the same, and keeps for each letter only those that ask least.
    fn simplified(&mut self, mut moves: Vec<Move>) -> Option<Vec<Move>> {
        moves.sort_by_cached_key(|option| {
            (option.rest.len(), option.promises.count_ones(), option.rest.clone(), option.promises)
        });
        moves.dedup_by(|next, kept| {
            let is_same = (&next.rest, next.promises) == (&kept.rest, kept.promises);
            is_same.then(|| kept.letters.add(&next.letters)).is_some()
        });
        self.spend(moves.len() * moves.len(), 1)?;
        let mut kept = Vec::<Move>::new();
        for mut option in moves {
            let asks_less = |other: &&Move| {
                other.promises & !option.promises == 0 && other.rest.is_subset(&option.rest)
            };
            kept.iter().filter(asks_less).for_each(|other| option.letters.remove(&other.letters));
            kept.extend((!option.letters.is_empty()).then_some(option));
        }
        Some(kept)
    }

    fn spend(&mut self, operations: usize, weight: usize) -> Option<()> {
        self.work += operations * weight * (4 + (1 << self.atoms) / 64);
        (self.work <= MOST_WORK).then_some(())
    }
}
