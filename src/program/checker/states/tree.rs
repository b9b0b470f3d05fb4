//! A list of ids stored as a tree, so that lists that are alike share most of their nodes.

use super::store::{Full, Store};

const FAN: usize = 8;

#[derive(Default)]
pub(super) struct Tree {
    /// The list that was loaded, then the ids of its groups, and so on up. Those above `height`
    /// are left over.
    levels: Vec<Vec<u32>>,
    height: usize,
    top: u32,
    /// A word that is stored with the list.
    pub note: u32,
    scratch: [Vec<u32>; 2],
}

impl Tree {
    pub fn leaves(&self) -> &[u32] {
        self.level(0)
    }

    fn level(&self, height: usize) -> &[u32] {
        self.levels.get(height).filter(|_| height <= self.height).map_or(&[], Vec::as_slice)
    }

    /// The list that was loaded before the last [`Self::load`] that gave true.
    pub fn earlier_leaves(&self) -> &[u32] {
        &self.scratch[0]
    }

    /// Whether this is another list than the one that is loaded.
    pub fn load(&mut self, store: &Store, top: u32) -> bool {
        if std::mem::replace(&mut self.top, top) == top {
            return false;
        }
        let mut words = store.get(top);
        let mut next = || words.next().expect("a top has a length and a note");
        let (length, note) = (next() as usize, next());
        let sizes = std::iter::successors(Some(length), |&n| (n > FAN).then(|| n.div_ceil(FAN)));
        let height = sizes.count() - 1;
        self.levels.resize_with(self.levels.len().max(height + 1), Vec::new);
        self.levels[self.height + 1..].iter_mut().for_each(Vec::clear);
        let [old, older] = &mut self.scratch;
        std::mem::swap(old, &mut self.levels[height]);
        self.levels[height].clear();
        self.levels[height].extend(words);
        for below in (0..height).rev() {
            let (lower, upper) = self.levels.split_at_mut(below + 1);
            let level = &mut lower[below];
            std::mem::swap(older, level);
            level.clear();
            for (at, &group) in upper[0].iter().enumerate() {
                match older.chunks(FAN).nth(at).filter(|_| old.get(at) == Some(&group)) {
                    Some(same) => level.extend_from_slice(same),
                    None => level.extend(store.get(group)),
                }
            }
            std::mem::swap(old, older);
        }
        (self.height, self.note) = (height, note);
        true
    }

    /// The id of a list, which costs least if it is like the one that is loaded.
    pub fn store(&mut self, store: &Store, leaves: &[u32], note: u32) -> Result<u32, Full> {
        if self.top != 0 && note == self.note && leaves == self.leaves() {
            return Ok(self.top);
        }
        let [mut level, mut above] = std::mem::take(&mut self.scratch);
        let mut height = 0;
        leaves.clone_into(&mut level);
        while level.len() > FAN {
            above.clear();
            let mut loaded = self.level(height).chunks(FAN).zip(self.level(height + 1));
            for group in level.chunks(FAN) {
                above.push(match loaded.next() {
                    Some((same, &id)) if same == group => id,
                    _ => store.intern(group)?,
                });
            }
            std::mem::swap(&mut level, &mut above);
            height += 1;
        }
        let mut top = [0; FAN + 2];
        (top[0], top[1]) = (leaves.len() as u32, note);
        top[2..][..level.len()].copy_from_slice(&level);
        let id = store.intern(&top[..2 + level.len()]);
        self.scratch = [level, above];
        id
    }
}

#[cfg(test)]
mod tests {
    use super::{Store, Tree};

    #[test]
    fn a_list_has_one_id_whatever_was_loaded() {
        let (mut store, mut tree, mut rng) =
            (Store::new(), Tree::default(), fastrand::Rng::with_seed(1));
        let mut list = Vec::new();
        for _ in 0..2000 {
            assert!(store.grow(usize::MAX).is_ok());
            let earlier = tree.leaves().to_vec();
            list.resize([list.len(), rng.usize(..20), rng.usize(..600)][rng.usize(..3)], 1);
            list.iter_mut().filter(|_| rng.u8(..20) == 0).for_each(|leaf| *leaf ^= 2);
            let id = tree.store(&store, &list, 5).ok().unwrap();
            assert_eq!(Tree::default().store(&store, &list, 5).ok(), Some(id));
            if tree.load(&store, id) {
                assert_eq!(tree.earlier_leaves(), earlier);
            }
            assert_eq!((tree.leaves(), tree.note), (&list[..], 5));
        }
    }
}
