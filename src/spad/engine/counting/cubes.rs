//! A set of cubes, which tells quickly whether one of them includes another cube.

use rustc_hash::FxHashMap;

use super::marking::{Cube, PlaceId};
use crate::spad::meter::table_bytes;

/// A trie over the cubes' least markings.
#[derive(Default)]
pub(super) struct Cubes {
    /// The root is node 0.
    edges: FxHashMap<(usize, PlaceId), Vec<(u32, usize)>>,
    ends: FxHashMap<usize, Vec<Cube>>,
    nodes: usize,
}

impl Cubes {
    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 8]>(self.edges.len()) + table_bytes::<[Cube; 2]>(self.ends.len())
    }

    pub fn insert(&mut self, cube: Cube) {
        let mut node = 0;
        for &(place, tokens) in cube.least.entries() {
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
        self.ends.entry(node).or_default().push(cube);
    }

    /// Whether a cube other than `cube` includes it, or also `cube` itself unless `is_strict`.
    pub fn include(&self, cube: &Cube, is_strict: bool) -> bool {
        self.find(0, cube.least.entries(), &|own| own.includes(cube) && !(is_strict && own == cube))
    }

    fn find(
        &self,
        node: usize,
        rest: &[(PlaceId, u32)],
        is_wanted: &dyn Fn(&Cube) -> bool,
    ) -> bool {
        self.ends.get(&node).is_some_and(|cubes| cubes.iter().any(is_wanted))
            || rest.iter().enumerate().any(|(position, &(place, tokens))| {
                let mut children = self.edges.get(&(node, place)).into_iter().flatten();
                children.any(|child| {
                    child.0 <= tokens && self.find(child.1, &rest[position + 1..], is_wanted)
                })
            })
    }
}
