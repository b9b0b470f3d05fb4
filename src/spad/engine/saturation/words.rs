//! Sets of words that are cut at a length: the domain of N-prefixes.
//!
//! Listing the words takes some ten times as long with each letter. Here a set is a hash-consed trie
//! of its words, and each operation on two nodes is memoised.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Letter, Paths, View};
use crate::spad::engine::space::Space;
use crate::spad::{Budget, Budgeted, Interner, Label, RuleId, table_bytes};

pub(super) type SetId = u32;

/// The words that follow some letters.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// Whether a word ends here.
    pub ends: bool,
    /// Whether a word goes on from here, with letters that are not kept.
    pub is_cut: bool,
    /// The letters ascend.
    pub edges: SmallVec<[Edge; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    pub letter: Letter,
    pub rest: SetId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Cut,
    Union,
    Concat,
    Shuffle(Option<u32>),
}

pub(super) struct Words {
    pub depth: u16,
    nodes: Interner<Node>,
    /// The length of each node's longest word.
    heights: Vec<u16>,
    edges: usize,
    known: FxHashMap<(Operation, SetId, SetId, u16), SetId>,
}

const EMPTY_WORD: SetId = 0;

impl Words {
    pub fn new(depth: u16) -> Self {
        let (nodes, heights, known) = Default::default();
        let mut words = Self { depth, nodes, heights, edges: 0, known };
        words.intern(Node { ends: true, ..Node::default() });
        words
    }

    pub fn node(&self, set: SetId) -> &Node {
        &self.nodes[set as usize]
    }

    pub fn after(&self, set: SetId, letter: Letter) -> Option<SetId> {
        let edges = &self.node(set).edges;
        edges.binary_search_by_key(&letter, |edge| edge.letter).ok().map(|found| edges[found].rest)
    }

    fn intern(&mut self, node: Node) -> SetId {
        let height = node.edges.iter().map(|edge| self.heights[edge.rest as usize] + 1).max();
        let edges = node.edges.len();
        let (id, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.heights.push(height.unwrap_or(0));
            self.edges += edges;
        }
        id as SetId
    }

    /// Does an operation once. `work` may give a letter several edges.
    fn memoised(
        &mut self,
        key: (Operation, SetId, SetId, u16),
        budget: &mut Budget,
        work: impl FnOnce(&mut Self, &mut Budget) -> Budgeted<Node>,
    ) -> Budgeted<SetId> {
        budget.spend(1)?;
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        budget.proceed(4)?;
        budget.hold(self.bytes())?;
        let Node { ends, is_cut, edges: mut all } = work(self, budget)?;
        all.sort_unstable();
        let mut edges = SmallVec::new();
        for run in all.chunk_by(|a, b| a.letter == b.letter) {
            let union = |all, edge: &Edge| self.union(all, edge.rest, budget);
            edges.push(Edge { rest: run[1..].iter().try_fold(run[0].rest, union)?, ..run[0] });
        }
        let set = self.intern(Node { ends, is_cut, edges });
        self.known.insert(key, set);
        Ok(set)
    }

    fn cut(&mut self, set: SetId, room: u16, budget: &mut Budget) -> Budgeted<SetId> {
        if self.heights[set as usize] <= room {
            return Ok(set);
        }
        self.memoised((Operation::Cut, set, set, room), budget, |words, budget| {
            let mut node = words.node(set).clone();
            if room == 0 {
                return Ok(Node { is_cut: true, edges: SmallVec::new(), ..node });
            }
            for edge in &mut node.edges {
                edge.rest = words.cut(edge.rest, room - 1, budget)?;
            }
            Ok(node)
        })
    }

    /// No word of `a` is longer than `room`.
    fn append(&mut self, a: SetId, b: SetId, room: u16, budget: &mut Budget) -> Budgeted<SetId> {
        let b = self.cut(b, room, budget)?;
        if a == EMPTY_WORD || b == EMPTY_WORD {
            return Ok(a.max(b));
        }
        self.memoised((Operation::Concat, a, b, room), budget, |words, budget| {
            let mut node = words.node(a).clone();
            for edge in &mut node.edges {
                edge.rest = words.append(edge.rest, b, room - 1, budget)?;
            }
            if node.ends {
                let then = words.node(b);
                (node.ends, node.is_cut) = (then.ends, node.is_cut || then.is_cut);
                node.edges.extend_from_slice(&then.edges);
            }
            Ok(node)
        })
    }

    /// A word is also cut at a label that is out of view, since no run can follow it further.
    fn interleave(
        &mut self,
        a: SetId,
        b: SetId,
        room: u16,
        view: Option<View>,
        budget: &mut Budget,
    ) -> Budgeted<SetId> {
        let (a, b) = (self.cut(a, room, budget)?, self.cut(b, room, budget)?);
        let (a, b) = (a.min(b), a.max(b));
        if a == EMPTY_WORD && view.is_none() {
            return Ok(b);
        }
        let operation = Operation::Shuffle(view.map(|view| view.id as u32));
        self.memoised((operation, a, b, room), budget, |words, budget| {
            let (left, right) = (words.node(a).clone(), words.node(b).clone());
            let (ends, is_cut) = (left.ends && right.ends, left.is_cut || right.is_cut);
            let mut node = Node { ends, is_cut, ..Node::default() };
            let from_left = left.edges.iter().map(|edge| (edge, b));
            let from_right = right.edges.iter().map(|edge| (edge, a));
            let is_in_view = |label: Label| view.is_none_or(|v| v.labels.contains(label.index()));
            for (&Edge { letter, rest }, other) in from_left.chain(from_right) {
                if letter.is_none_or(is_in_view) {
                    let rest = words.interleave(rest, other, room - 1, view, budget)?;
                    node.edges.push(Edge { letter, rest });
                } else {
                    node.is_cut = true;
                }
            }
            for &Edge { letter, rest } in &left.edges {
                if let Some(other) = letter.and_then(|label| words.after(b, Some(label.partner())))
                {
                    let rest = words.interleave(rest, other, room - 1, view, budget)?;
                    node.edges.push(Edge { letter: None, rest });
                }
            }
            Ok(node)
        })
    }

    /// Adds the shares of `word` from its end backwards, if it is a shuffle of `a` and `b`.
    fn share(
        &self,
        [a, b]: [SetId; 2],
        word: &[Letter],
        failed: &mut FxHashSet<(SetId, SetId, usize)>,
        shares: &mut Vec<[Option<Letter>; 2]>,
    ) -> bool {
        let Some((&letter, rest)) = word.split_first() else {
            return self.node(a).ends && self.node(b).ends;
        };
        if !failed.insert((a, b, word.len())) {
            return false;
        }
        let labels =
            self.node(a).edges.iter().filter_map(|edge| edge.letter).filter(|_| letter.is_none());
        let handshakes = labels.map(|label| [Some(Some(label)), Some(Some(label.partner()))]);
        [[Some(letter), None], [None, Some(letter)]].into_iter().chain(handshakes).any(|share| {
            let next = |set, given: Option<Letter>| {
                given.map_or(Some(set), |given| self.after(set, given))
            };
            let Some((a, b)) = next(a, share[0]).zip(next(b, share[1])) else { return false };
            let is_shared = self.share([a, b], rest, failed, shares);
            shares.extend(is_shared.then_some(share));
            is_shared
        })
    }
}

impl Paths for Words {
    type Set = SetId;
    type Point = ();

    fn bytes(&self) -> usize {
        let nodes = self.nodes.len() * (size_of::<Node>() + 40) + self.edges * 16;
        nodes + table_bytes::<[u32; 6]>(self.known.len())
    }

    fn stay(&self) -> SetId {
        EMPTY_WORD
    }

    fn act(
        &mut self,
        (): (),
        rule: RuleId,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Vec<((), SetId)>> {
        let letter = space.rules.effect(rule).role.label();
        let edges = [Edge { letter, rest: EMPTY_WORD }].into_iter().collect();
        let word = self.intern(Node { edges, ..Node::default() });
        Ok(vec![((), self.cut(word, self.depth, budget)?)])
    }

    fn union(&mut self, a: SetId, b: SetId, budget: &mut Budget) -> Budgeted<SetId> {
        if a == b {
            return Ok(a);
        }
        self.memoised((Operation::Union, a.min(b), a.max(b), 0), budget, |words, _| {
            let (a, b) = (words.node(a), words.node(b));
            let edges = a.edges.iter().chain(&b.edges).copied().collect();
            Ok(Node { ends: a.ends || b.ends, is_cut: a.is_cut || b.is_cut, edges })
        })
    }

    fn concat(&mut self, a: SetId, b: SetId, budget: &mut Budget) -> Budgeted<SetId> {
        self.append(a, b, self.depth, budget)
    }

    fn shuffle(
        &mut self,
        a: SetId,
        b: SetId,
        view: Option<View>,
        budget: &mut Budget,
    ) -> Budgeted<SetId> {
        self.interleave(a, b, self.depth, view, budget)
    }

    fn contains(&self, set: SetId, word: &[Letter]) -> bool {
        let end = word.iter().try_fold(set, |set, &letter| self.after(set, letter));
        end.is_some_and(|end| self.node(end).ends)
    }

    fn unshuffle(&self, a: SetId, b: SetId, word: &[Letter]) -> Vec<[Option<Letter>; 2]> {
        let mut shares = Vec::new();
        assert!(self.share([a, b], word, &mut FxHashSet::default(), &mut shares));
        shares.reverse();
        shares
    }
}
