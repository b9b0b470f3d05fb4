//! Upper bounds on positive sums of places. They rule out most cubes without a solver.

use smallvec::SmallVec;

use super::{Cube, Marking, PlaceId};

/// Each ceiling has a `Reason`.
pub(super) struct Ceilings<Reason> {
    all: Vec<(i128, Reason)>,
    /// For each place, the ceilings that have it, in ascending order, each with its weight there.
    weights: Vec<SmallVec<[(u32, i64); 2]>>,
    entries: usize,
}

impl<Reason: Copy> Ceilings<Reason> {
    pub fn new(places: usize) -> Self {
        Self { all: Vec::new(), weights: vec![SmallVec::new(); places], entries: 0 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.weights) + 32 * self.entries
    }

    pub fn add(&mut self, sum: impl Iterator<Item = (PlaceId, i64)>, most: i128, reason: Reason) {
        for (place, weight) in sum {
            self.weights[place as usize].push((self.all.len() as u32, weight));
            self.entries += 1;
        }
        self.all.push((most, reason));
    }

    /// Each ceiling that has some of these tokens, with their weight in it.
    fn loads(&self, tokens: &Marking) -> SmallVec<[(u32, i128); 8]> {
        let mut loads = SmallVec::<[(u32, i128); 8]>::new();
        for (place, count) in tokens.iter() {
            for &(ceiling, weight) in &self.weights[place as usize] {
                loads.push((ceiling, i128::from(weight) * i128::from(count)));
            }
        }
        loads.sort_unstable_by_key(|&(ceiling, _)| ceiling);
        loads.dedup_by(|(ceiling, load), (earlier, sum)| {
            *sum += if ceiling == earlier { *load } else { 0 };
            ceiling == earlier
        });
        loads
    }

    /// A ceiling that these tokens pass.
    pub fn passed_by(&self, tokens: &Marking) -> Option<Reason> {
        let ceilings =
            self.loads(tokens).into_iter().map(|(id, load)| (self.all[id as usize], load));
        ceilings.into_iter().find(|&((most, _), load)| load > most).map(|((_, reason), _)| reason)
    }

    /// A ceiling that has no room for one more token in any place of a bound that needs one.
    pub fn leaves_no_room(&self, cube: &Cube) -> Option<Reason> {
        let loads = self.loads(&cube.least);
        let mut unmet =
            cube.bounds.iter().filter(|bound| bound.sum.dot(&cube.least) < bound.least.into());
        unmet.find_map(|bound| {
            loads.iter().find_map(|&(id, load)| {
                let (most, reason) = self.all[id as usize];
                let is_full = |(place, factor): (PlaceId, i64)| {
                    let mut weights = self.weights[place as usize].iter();
                    factor < 0
                        || weights
                            .any(|&(other, weight)| other == id && load + i128::from(weight) > most)
                };
                bound.sum.iter().all(is_full).then_some(reason)
            })
        })
    }
}
