//! A trie of markings, in which an item is found from any marking that covers its own.

use rustc_hash::FxHashMap;

use super::{Marking, PlaceId};
use crate::spad::budget::table_bytes;

/// The root is node 0.
#[derive(Default)]
pub(super) struct MarkingTrie<T> {
    /// From a node and a place: counts of tokens, each with the node that it leads to.
    edges: FxHashMap<(usize, PlaceId), Vec<(i64, usize)>>,
    items: FxHashMap<usize, Vec<T>>,
    nodes: usize,
}

impl<T: Copy> MarkingTrie<T> {
    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 8]>(self.edges.len() + self.items.len())
    }

    pub fn insert(&mut self, least: &Marking, item: T) {
        let mut node = 0;
        for (place, count) in least.iter() {
            let children = self.edges.entry((node, place)).or_default();
            let known = children.iter().find(|&&(needed, _)| needed == count);
            node = known.map(|&(_, child)| child).unwrap_or_else(|| {
                self.nodes += 1;
                children.push((count, self.nodes));
                self.nodes
            });
        }
        self.items.entry(node).or_default().push(item);
    }

    pub fn find(&self, marking: &Marking, is_wanted: &dyn Fn(&T) -> bool) -> Option<T> {
        (!self.items.is_empty()).then(|| self.search(0, marking.terms(), is_wanted))?
    }

    fn search(
        &self,
        node: usize,
        rest: &[(PlaceId, i64)],
        is_wanted: &dyn Fn(&T) -> bool,
    ) -> Option<T> {
        let here = self.items.get(&node).into_iter().flatten().rev().copied().find(is_wanted);
        here.or_else(|| {
            rest.iter().enumerate().find_map(|(position, &(place, count))| {
                let children = self.edges.get(&(node, place)).into_iter().flatten();
                let mut within = children.filter(|&&(needed, _)| needed <= count);
                within.find_map(|&(_, child)| self.search(child, &rest[position + 1..], is_wanted))
            })
        })
    }
}
