//! Items under markings, to be found from any marking that has at least those tokens.

use rustc_hash::FxHashMap;

use super::marking::{Marking, PlaceId};
use crate::spad::meter::table_bytes;

/// A trie, whose root is node 0.
#[derive(Default)]
pub(super) struct Cubes<T> {
    edges: FxHashMap<(usize, PlaceId), Vec<(u32, usize)>>,
    items: FxHashMap<usize, Vec<T>>,
    nodes: usize,
}

impl<T: Copy> Cubes<T> {
    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 8]>(self.edges.len() + self.items.len())
    }

    pub fn insert(&mut self, least: &Marking, item: T) {
        let mut node = 0;
        for &(place, tokens) in least.entries() {
            let children = self.edges.entry((node, place)).or_default();
            node = children
                .iter()
                .find(|child| child.0 == tokens)
                .map(|child| child.1)
                .unwrap_or_else(|| {
                    self.nodes += 1;
                    children.push((tokens, self.nodes));
                    self.nodes
                });
        }
        self.items.entry(node).or_default().push(item);
    }

    pub fn find(&self, marking: &Marking, is_wanted: &dyn Fn(&T) -> bool) -> Option<T> {
        self.find_below(0, marking.entries(), is_wanted)
    }

    fn find_below(
        &self,
        node: usize,
        rest: &[(PlaceId, u32)],
        is_wanted: &dyn Fn(&T) -> bool,
    ) -> Option<T> {
        let own =
            self.items.get(&node).and_then(|items| items.iter().rev().copied().find(is_wanted));
        own.or_else(|| {
            rest.iter().enumerate().find_map(|(position, &(place, tokens))| {
                let children = self.edges.get(&(node, place)).into_iter().flatten();
                let mut within = children.filter(|child| child.0 <= tokens);
                within.find_map(|child| self.find_below(child.1, &rest[position + 1..], is_wanted))
            })
        })
    }
}
