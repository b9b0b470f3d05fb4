//! From a formula to an automaton, by Couvreur's tableau. A state is the set of what must still hold.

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
struct Way {
    letters: Letters,
    rest: BTreeSet<usize>,
    owes: u64,
}

struct Tableau {
    atoms: usize,
    nodes: IndexSet<Node>,
    ways: FxHashMap<usize, Rc<[Way]>>,
    /// The `Until`s, by their bits in an edge's debts.
    debts: IndexSet<usize>,
    work: usize,
}

/// The edges of each state, or nothing if there are too many. The first state accepts the runs that
/// violate the formula, and the second every run.
pub(super) fn violations(formula: &Formula, atoms: usize) -> Option<Vec<Vec<Edge>>> {
    let constants = [false, true].map(|value| Node::Now(Letters::such_that(atoms, |_| value)));
    let (ways, debts) = Default::default();
    let mut tableau = Tableau { atoms, nodes: constants.into(), ways, debts, work: 0 };
    let first = tableau.add_formula(formula)[1];
    let mut states = IndexSet::from([BTreeSet::from([first]), BTreeSet::new()]);
    let mut all = Vec::new();
    while let Some(state) = states.get_index(all.len()).cloned() {
        let mut ways = tableau.ways(TRUE)?;
        for node in state {
            let of_node = tableau.ways(node)?;
            ways = tableau.both(&ways, &of_node)?.into();
        }
        let edge = |Way { letters, rest, owes }| Edge {
            letters,
            target: states.insert_full(rest).0,
            owes,
        };
        all.push(ways.iter().cloned().map(edge).collect());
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
        self.nodes.insert_full(node).0
    }

    fn ways(&mut self, node: usize) -> Option<Rc<[Way]>> {
        if let Some(known) = self.ways.get(&node) {
            return Some(known.clone());
        }
        let ways = match self.nodes[node].clone() {
            Node::Now(letters) => {
                self.weeded(vec![Way { letters, rest: BTreeSet::new(), owes: 0 }])
            }
            Node::And(a, b) => {
                let (a, b) = (self.ways(a)?, self.ways(b)?);
                self.both(&a, &b)
            }
            Node::Or(a, b) => {
                let either = [self.ways(a)?, self.ways(b)?].concat();
                self.weeded(either)
            }
            Node::Until(a, b) => {
                let debt = 1u64.checked_shl(self.debts.insert_full(node).0 as u32)?;
                let (a, later) = (self.ways(a)?, self.later(node, debt));
                let either = [&*self.ways(b)?, &self.both(&a, &[later])?].concat();
                self.weeded(either)
            }
            Node::Release(a, b) => {
                let (b, either) =
                    (self.ways(b)?, [&*self.ways(a)?, &[self.later(node, 0)]].concat());
                self.both(&b, &either)
            }
        };
        let ways: Rc<[Way]> = ways?.into();
        self.ways.insert(node, ways.clone());
        Some(ways)
    }

    fn later(&self, node: usize, owes: u64) -> Way {
        Way { letters: Letters::such_that(self.atoms, |_| true), rest: [node].into(), owes }
    }

    fn both(&mut self, left: &[Way], right: &[Way]) -> Option<Vec<Way>> {
        self.spend(left.len() * right.len(), 64)?;
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        let ways = pairs.map(|(a, b)| {
            let mut rest = &a.rest | &b.rest;
            // Expanding `a R b` expands `b`, so `[]<>p` needs one state and not two.
            for node in rest.clone() {
                if let Node::Release(_, implied) = self.nodes[node] {
                    rest.remove(&implied);
                }
            }
            Way { letters: a.letters.and(&b.letters), rest, owes: a.owes | b.owes }
        });
        self.weeded(ways.filter(|way| !way.letters.is_empty()).collect())
    }

    /// Joins ways that lead to the same, and keeps for each letter only those that ask least.
    fn weeded(&mut self, mut ways: Vec<Way>) -> Option<Vec<Way>> {
        ways.sort_by_cached_key(|way| {
            (way.rest.len(), way.owes.count_ones(), way.rest.clone(), way.owes)
        });
        ways.dedup_by(|next, kept| {
            let is_same = (&next.rest, next.owes) == (&kept.rest, kept.owes);
            is_same.then(|| kept.letters.add(&next.letters)).is_some()
        });
        self.spend(ways.len() * ways.len(), 1)?;
        let mut kept = Vec::<Way>::new();
        for mut way in ways {
            let asks_less =
                |other: &&Way| other.owes & !way.owes == 0 && other.rest.is_subset(&way.rest);
            kept.iter().filter(asks_less).for_each(|other| way.letters.remove(&other.letters));
            kept.extend((!way.letters.is_empty()).then_some(way));
        }
        Some(kept)
    }

    fn spend(&mut self, operations: usize, weight: usize) -> Option<()> {
        self.work += operations * weight * (4 + (1 << self.atoms) / 64);
        (self.work <= MOST_WORK).then_some(())
    }
}
