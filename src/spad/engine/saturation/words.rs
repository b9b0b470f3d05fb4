//! Sets of words that are cut at a length: the paper's domain of N-prefixes.
//!
//! Listing the words takes some ten times as long with each letter. Here a set is a tree of its
//! words in which equal subtrees are one, and each operation on two subtrees is done once.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Letter, Paths, View};
use crate::spad::Interner;
use crate::spad::engine::space::Space;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::system::Label;

pub(super) type SetId = u32;

/// The words that follow some letters.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// Whether a word ends here.
    pub ends: bool,
    /// Whether a word goes on from here, with letters that are not kept.
    pub is_cut: bool,
    /// The letters ascend.
    pub edges: SmallVec<[(Letter, SetId); 3]>,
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
        edges.binary_search_by_key(&letter, |edge| edge.0).ok().map(|found| edges[found].1)
    }

    fn intern(&mut self, node: Node) -> SetId {
        let height = node.edges.iter().map(|edge| self.heights[edge.1 as usize] + 1).max();
        let edges = node.edges.len();
        let (id, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.heights.push(height.unwrap_or(0));
            self.edges += edges;
        }
        id as SetId
    }

    /// Does an operation once. `work` may give a letter several edges.
    fn once(
        &mut self,
        key: (Operation, SetId, SetId, u16),
        meter: &mut Meter,
        work: impl FnOnce(&mut Self, &mut Meter) -> Metered<Node>,
    ) -> Metered<SetId> {
        meter.spend(1)?;
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        meter.proceed(4)?;
        meter.hold(self.bytes())?;
        let Node { ends, is_cut, edges: mut all } = work(self, meter)?;
        all.sort_unstable();
        let mut edges = SmallVec::new();
        for run in all.chunk_by(|a, b| a.0 == b.0) {
            let union =
                run[1..].iter().try_fold(run[0].1, |all, edge| self.union(all, edge.1, meter));
            edges.push((run[0].0, union?));
        }
        let set = self.intern(Node { ends, is_cut, edges });
        self.known.insert(key, set);
        Ok(set)
    }

    fn cut(&mut self, set: SetId, room: u16, meter: &mut Meter) -> Metered<SetId> {
        if self.heights[set as usize] <= room {
            return Ok(set);
        }
        self.once((Operation::Cut, set, set, room), meter, |words, meter| {
            let mut node = words.node(set).clone();
            if room == 0 {
                return Ok(Node { is_cut: true, edges: SmallVec::new(), ..node });
            }
            for edge in &mut node.edges {
                edge.1 = words.cut(edge.1, room - 1, meter)?;
            }
            Ok(node)
        })
    }

    /// No word of `a` is longer than `room`.
    fn append(&mut self, a: SetId, b: SetId, room: u16, meter: &mut Meter) -> Metered<SetId> {
        let b = self.cut(b, room, meter)?;
        if a == EMPTY_WORD || b == EMPTY_WORD {
            return Ok(a.max(b));
        }
        self.once((Operation::Concat, a, b, room), meter, |words, meter| {
            let mut node = words.node(a).clone();
            for edge in &mut node.edges {
                edge.1 = words.append(edge.1, b, room - 1, meter)?;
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
    fn mix(
        &mut self,
        a: SetId,
        b: SetId,
        room: u16,
        view: View,
        meter: &mut Meter,
    ) -> Metered<SetId> {
        let (a, b) = (self.cut(a, room, meter)?, self.cut(b, room, meter)?);
        let (a, b) = (a.min(b), a.max(b));
        if a == EMPTY_WORD && view.is_none() {
            return Ok(b);
        }
        let operation = Operation::Shuffle(view.map(|view| view.0 as u32));
        self.once((operation, a, b, room), meter, |words, meter| {
            let (left, right) = (words.node(a).clone(), words.node(b).clone());
            let (ends, is_cut) = (left.ends && right.ends, left.is_cut || right.is_cut);
            let mut node = Node { ends, is_cut, ..Node::default() };
            let own = left.edges.iter().map(|&(letter, rest)| (letter, rest, b));
            for (letter, rest, other) in
                own.chain(right.edges.iter().map(|&(l, rest)| (l, rest, a)))
            {
                match letter.zip(view).is_none_or(|(label, view)| view.1.contains(label.index())) {
                    true => {
                        node.edges.push((letter, words.mix(rest, other, room - 1, view, meter)?))
                    }
                    false => node.is_cut = true,
                }
            }
            for &(letter, rest) in &left.edges {
                if let Some(other) = letter.and_then(|label| words.after(b, Some(label.partner())))
                {
                    node.edges.push((None, words.mix(rest, other, room - 1, view, meter)?));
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
            self.node(a).edges.iter().filter_map(|edge| edge.0).filter(|_| letter.is_none());
        let handshakes = labels.map(|label| [Some(Some(label)), Some(Some(label.partner()))]);
        [[Some(letter), None], [None, Some(letter)]].into_iter().chain(handshakes).any(|share| {
            let next = |set, own: Option<Letter>| own.map_or(Some(set), |own| self.after(set, own));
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
        label: Label,
        _: &mut Space,
        meter: &mut Meter,
    ) -> Metered<Vec<((), SetId)>> {
        let edges = [(Some(label), EMPTY_WORD)].into_iter().collect();
        let word = self.intern(Node { edges, ..Node::default() });
        Ok(vec![((), self.cut(word, self.depth, meter)?)])
    }

    fn union(&mut self, a: SetId, b: SetId, meter: &mut Meter) -> Metered<SetId> {
        if a == b {
            return Ok(a);
        }
        self.once((Operation::Union, a.min(b), a.max(b), 0), meter, |words, _| {
            let (a, b) = (words.node(a), words.node(b));
            let edges = a.edges.iter().chain(&b.edges).copied().collect();
            Ok(Node { ends: a.ends || b.ends, is_cut: a.is_cut || b.is_cut, edges })
        })
    }

    fn concat(&mut self, a: SetId, b: SetId, meter: &mut Meter) -> Metered<SetId> {
        self.append(a, b, self.depth, meter)
    }

    fn shuffle(&mut self, a: SetId, b: SetId, view: View, meter: &mut Meter) -> Metered<SetId> {
        self.mix(a, b, self.depth, view, meter)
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
