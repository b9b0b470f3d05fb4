//! Sets of letters, as truth tables.

use fixedbitset::FixedBitSet;

use crate::property::Letter;

/// All that meet in one operation are over the same number of atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Letters(FixedBitSet);

/// A conjunction of atoms and negated atoms.
#[derive(Clone, Copy)]
pub(crate) struct Cube {
    pub tested: Letter,
    /// Those of the tested atoms that must be true.
    pub truths: Letter,
}

impl Letters {
    pub(super) fn such_that(atoms: usize, is_in: impl Fn(Letter) -> bool) -> Self {
        let mut all = FixedBitSet::with_capacity(1 << atoms);
        all.extend((0..1 << atoms).filter(|&letter| is_in(letter as Letter)));
        Self(all)
    }

    #[inline]
    pub fn contains(&self, letter: Letter) -> bool {
        self.0.contains(letter.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    pub(super) fn words(&self) -> usize {
        self.0.len().div_ceil(64)
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self(&self.0 & &other.0)
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub(super) fn remove(&mut self, other: &Self) {
        self.0.difference_with(&other.0);
    }

    pub(super) fn complement(&self) -> Self {
        let mut others = self.clone();
        others.0.toggle_range(..);
        others
    }

    /// A short cover, found greedily.
    pub fn cubes(&self) -> Vec<Cube> {
        let every = (self.0.len() - 1) as Letter;
        let members = |tested: Letter, letter: Letter| {
            let free = every & !tested;
            let next = move |&subset: &Letter| (subset != 0).then(|| (subset - 1) & free);
            std::iter::successors(Some(free), next).map(move |subset| letter & tested | subset)
        };
        let (mut left, mut cubes) = (self.0.clone(), Vec::new());
        while let Some(letter) = left.minimum().map(|letter| letter as Letter) {
            let tested = (0..every.count_ones()).fold(every, |tested, atom| {
                let fewer = tested & !(1 << atom);
                let is_within = members(fewer, letter).all(|member| self.contains(member));
                if is_within { fewer } else { tested }
            });
            members(tested, letter).for_each(|member| left.remove(member.into()));
            cubes.push(Cube { tested, truths: letter & tested });
        }
        cubes
    }
}
