//! Schedules with few preemptions, after PCT (Burckhardt et al., ASPLOS 2010).
//!
//! PCT draws priorities and steps. This draws the places to preempt and the threads to switch to by
//! their kind, so that a hundred threads that do the same do not hide one that does something else.

use fastrand::Rng;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// How many preemptions a run may get. Most bugs need one.
const PREEMPTIONS: [u32; 8] = [0, 1, 1, 1, 2, 2, 3, 3];
const FEW_PLACES: usize = 32;

/// Each kind of place where a thread could have been preempted.
#[derive(Default)]
pub(super) struct Places(IndexMap<u64, Visits, FxBuildHasher>);

#[derive(Default)]
struct Visits {
    in_this_run: u32,
    most: u32,
    /// Within how many calls the place is.
    depth: usize,
}

/// A place, and how often the run has come to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Visit {
    place: usize,
    count: u32,
}

impl Places {
    pub fn begin_run(&mut self) {
        self.0.values_mut().for_each(|visits| visits.in_this_run = 0);
    }

    pub fn visit(&mut self, kind: u64, depth: usize) -> Visit {
        let entry = self.0.entry(kind);
        let (place, visits) = (entry.index(), entry.or_default());
        visits.in_this_run += 1;
        visits.depth = depth;
        visits.most = visits.most.max(visits.in_this_run);
        Visit { place, count: visits.in_this_run }
    }

    /// Deep in a library places abound, and would crowd out the few between its calls.
    fn draw(&self, rng: &mut Rng) -> usize {
        let places = &self.0;
        if places.len() <= FEW_PLACES {
            return rng.usize(..places.len());
        }
        let (count, slack) = (1 << (3 * rng.u32(..4)), rng.usize(..4));
        let drawn = Vec::from_iter((0..count).map(|_| rng.usize(..places.len())));
        let least = drawn.iter().map(|&place| places[place].depth).min().unwrap_or(0);
        let is_shallow = |place: &usize| places[*place].depth <= least + slack;
        drawn.into_iter().find(is_shallow).expect("one is the shallowest")
    }
}

/// When one run takes the processor from a thread that could go on.
pub(super) struct Preemptions {
    targets: Vec<Visit>,
    /// How often to do so besides, at one transaction in `rarity`.
    untargeted: u32,
    rarity: u64,
    /// A thread that spins gives way after this many transactions.
    pub slice: usize,
}

impl Preemptions {
    /// `longest` is the number of transactions in the longest run that has ended.
    pub fn draw(places: &Places, longest: usize, rng: &mut Rng) -> Self {
        let preemptions = PREEMPTIONS[rng.usize(..PREEMPTIONS.len())];
        let untargeted = if places.0.is_empty() || rng.u8(..3) == 0 { preemptions } else { 0 };
        let target = |_| {
            let place = places.draw(rng);
            let most = places.0[place].most;
            Visit { place, count: [1, 1, most, rng.u32(1..=most)][rng.usize(..4)] }
        };
        let targets = (untargeted..preemptions).map(target).collect();
        // A thread with long work must be able to finish it while another is held up.
        let slice = (1 << rng.u32(4..=12)).max(if rng.bool() { longest } else { 0 });
        Self { targets, untargeted, rarity: 1 << rng.u32(1..=7), slice }
    }

    pub fn is_due(&mut self, visit: Visit, rng: &mut Rng) -> bool {
        if self.untargeted > 0 && rng.u64(..self.rarity) == 0 {
            self.untargeted -= 1;
            return true;
        }
        self.targets.contains(&visit)
    }
}
