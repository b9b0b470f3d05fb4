//! The states that a search has found, in the order in which it found them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Root;

#[derive(Default)]
pub(crate) struct Visited {
    roots: Vec<Root>,
    parents: Vec<u32>,
    positions: HashTable<u32>,
}

fn hash(root: Root) -> u64 {
    FxBuildHasher.hash_one(u64::from(root.threads) << 32 | u64::from(root.objects))
}

impl Visited {
    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    pub fn bytes(&self) -> usize {
        12 * self.roots.len() + self.positions.allocation_size()
    }

    #[inline]
    pub fn position(&self, root: Root) -> Option<u32> {
        self.positions.find(hash(root), |&at| self.roots[at as usize] == root).copied()
    }

    /// The state's position, and whether it is new. The first is its own parent.
    pub fn insert(&mut self, root: Root, parent: usize) -> (u32, bool) {
        if let Some(known) = self.position(root) {
            return (known, false);
        }
        let rehash = |roots: &[Root], at: u32| hash(roots[at as usize]);
        if self.positions.len() == self.positions.capacity() {
            // In order, which reads the roots far faster than growing in place would.
            self.positions = HashTable::new();
            self.positions.reserve(2 * self.roots.len() + 64, |_| 0);
            for (&known, at) in self.roots.iter().zip(0..) {
                self.positions.insert_unique(hash(known), at, |&at| rehash(&self.roots, at));
            }
        }
        self.positions
            .insert_unique(hash(root), self.roots.len() as u32, |&at| rehash(&self.roots, at));
        self.roots.push(root);
        self.parents.push(parent as u32);
        (self.roots.len() as u32 - 1, true)
    }

    pub fn parent(&self, state: usize) -> usize {
        self.parents[state] as usize
    }

    /// The positions from a state back to the first.
    pub fn ancestry(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&at| (at > 0).then(|| self.parent(at)))
    }
}
