//! Pinned places for a large heap that is built after the start.
//!
//! A reserve is a copy of objects that some states of an earlier search have had in common. Nothing
//! refers to its places until a run has built much the same objects. They are then moved there,
//! once, and from then on are stored only if they differ from the copy. Moving only renames
//! objects, so no verdict depends on which are chosen, or on how well they are paired with the
//! places.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::start::Objects;
use super::{Heap, Machine, Start};

/// Fewer objects are walked over soon enough.
const SMALLEST: usize = 256;
/// For how many of the places a run may lack the like.
const MOST_MISFITS: usize = 16;
/// If more of a reserve's objects refer to one that changes, it gets a place for their sake.
const MOST_REFERRERS: u32 = 2;

#[derive(Clone)]
pub(crate) struct Reserve {
    pub places: Range<u32>,
    /// The digest of the object for which each place is meant, unless it may have any.
    digests: Vec<Option<u64>>,
    by_digest: FxHashMap<u64, SmallVec<[u32; 2]>>,
}

/// A hash of an object that does not depend on how those that are not pinned are numbered.
fn digest(machine: &Machine, object: u32) -> u64 {
    let mut words = SmallVec::<[u32; 16]>::from_slice(machine.heap.object(object));
    for offset in machine.heap.references(object, &machine.program.layout) {
        let target = &mut words[offset as usize];
        *target = if *target < machine.start.first_dynamic { *target } else { u32::MAX };
    }
    let mut hasher = FxHasher::default();
    words.iter().for_each(|&word| hasher.write_u32(word));
    hasher.finish()
}

fn dynamic_objects(machine: &Machine) -> Range<u32> {
    machine.start.first_dynamic..machine.heap.count()
}

impl Reserve {
    fn new(first: u32, digests: Vec<Option<u64>>) -> Self {
        let mut by_digest = FxHashMap::<_, SmallVec<_>>::default();
        for (digest, place) in digests.iter().zip(first..) {
            digest.iter().for_each(|&digest| by_digest.entry(digest).or_default().push(place));
        }
        Self { places: first..first + digests.len() as u32, digests, by_digest }
    }

    /// For each place, the one of the machine's `objects` that goes there, or null. `copy` has the
    /// objects for which the places are meant.
    fn pair(&self, copy: &Heap, machine: &Machine, objects: &[u32]) -> Vec<u32> {
        let (heap, layout) = (&machine.heap, &machine.program.layout);
        let (first, mut pending) = (machine.start.first_dynamic, Vec::new());
        let mut tenants = vec![0; self.places.len()];
        let mut is_paired = vec![false; dynamic_objects(machine).len()];
        let alike = |object| self.by_digest.get_key_value(&digest(machine, object));
        let seeds = objects.iter().filter_map(|&object| Some((object, alike(object)?)));
        let mut seeds = Vec::from_iter(seeds);
        // An object that is like no other is the surest, and settles those that it leads to.
        seeds.sort_by_key(|(_, (_, places))| places.len() > 1);
        let mut untried = FxHashMap::default();
        for (seed, (digest, places)) in seeds {
            if !is_paired[(seed - first) as usize] {
                let places = untried.entry(digest).or_insert(places.iter());
                let place =
                    places.find(|&place| tenants[(place - self.places.start) as usize] == 0);
                pending.extend(place.map(|&place| (seed, place)));
            }
            while let Some((object, place)) = pending.pop() {
                if object < first || !self.places.contains(&place) {
                    continue;
                }
                let tenant = &mut tenants[(place - self.places.start) as usize];
                let fits = heap.ty(object) == copy.ty(place)
                    && heap.object(object).len() == copy.object(place).len();
                if fits && *tenant == 0 && !is_paired[(object - first) as usize] {
                    (*tenant, is_paired[(object - first) as usize]) = (object, true);
                    pending.extend(heap.targets(object, layout).zip(copy.targets(place, layout)));
                }
            }
        }
        tenants
    }

    /// For each place, whether its tenant is what it is meant for.
    fn fits<'a>(&'a self, machine: &'a Machine, tenants: &'a [u32]) -> impl Iterator<Item = bool> {
        self.digests.iter().zip(tenants).map(|(wanted, &tenant)| {
            wanted.is_none_or(|wanted| tenant != 0 && digest(machine, tenant) == wanted)
        })
    }

    /// The same state with the reserve filled, if it has the objects for that. Nothing in it may
    /// refer to the places yet. Its `live` objects are the written ones and the others that are not
    /// pinned.
    pub fn fill<'p>(&self, machine: &Machine<'p>, live: [&[u32]; 2]) -> Option<Machine<'p>> {
        let (program, first) = (machine.program, machine.start.first_dynamic);
        (live[1].len() + MOST_MISFITS >= self.places.len()).then_some(())?;
        let tenants = self.pair(&machine.start.heap, machine, live[1]);
        (self.fits(machine, &tenants).filter(|fits| !fits).count() <= MOST_MISFITS).then_some(())?;
        let mut numbers: Vec<_> = dynamic_objects(machine).collect();
        let moves = tenants.iter().zip(self.places.clone());
        for (&tenant, place) in moves.filter(|&(&tenant, _)| tenant != 0) {
            numbers[(tenant - first) as usize] = place;
        }
        let number = |old: u32| old.checked_sub(first).map_or(old, |at| numbers[at as usize]);
        let mut filled = Machine::at(program, &machine.start, machine.levels.clone(), machine.mode);
        filled.heap.copy_from(&machine.heap);
        for &object in live.into_iter().flatten() {
            let words = machine.heap.renumbered(object, &program.layout, number);
            filled.heap.put(number(object), words.into_iter());
        }
        filled.threads =
            machine.threads.iter().map(|thread| thread.renumbered(program, number)).collect();
        Some(filled)
    }
}

/// Finds the objects that some states have in common.
pub(crate) struct Survey {
    /// The first state, with a place for each of its objects.
    heap: Heap,
    whole: Reserve,
    is_steady: Vec<bool>,
    most_objects: usize,
}

impl Survey {
    /// Whether a state that has been loaded is large enough to be surveyed.
    pub fn admits(machine: &Machine) -> bool {
        dynamic_objects(machine).len() >= SMALLEST
    }

    pub fn new(machine: &Machine) -> Self {
        let (heap, objects) = (machine.heap.clone(), dynamic_objects(machine));
        let digests = objects.clone().map(|object| Some(digest(machine, object))).collect();
        let mut is_steady = vec![true; objects.len()];
        // Symmetry must be able to swap threads, with their tasks.
        for thread in objects.clone().filter(|&object| heap.is_spawned(object)) {
            let parts = heap.targets(thread, &machine.program.layout).chain([thread]);
            for at in parts.filter_map(|part| part.checked_sub(objects.start)) {
                is_steady[at as usize] = false;
            }
        }
        let whole = Reserve::new(objects.start, digests);
        Self { heap, whole, is_steady, most_objects: objects.len() }
    }

    pub fn add(&mut self, machine: &Machine) {
        let objects: Vec<_> = dynamic_objects(machine).collect();
        let tenants = self.whole.pair(&self.heap, machine, &objects);
        let fits = self.whole.fits(machine, &tenants);
        self.is_steady.iter_mut().zip(fits).for_each(|(is_steady, fits)| *is_steady &= fits);
        self.most_objects = self.most_objects.max(objects.len());
    }

    /// The machine's start with another reserve, unless much of the heap still changes or grows.
    pub fn conclude(self, machine: &Machine) -> Option<Start> {
        let Reserve { places, digests, .. } = self.whole;
        let (layout, index) = (&machine.program.layout, |object| (object - places.start) as usize);
        let steady = places.clone().filter(|&object| self.is_steady[index(object)]);
        (steady.clone().count() >= SMALLEST.max(self.most_objects / 8 * 7)).then_some(())?;
        let mut referrers = vec![0; places.len()];
        let targets = steady.flat_map(|object| self.heap.targets(object, layout));
        targets.filter(|target| places.contains(target)).for_each(|to| referrers[index(to)] += 1);
        let is_chosen = |&at: &usize| self.is_steady[at] || referrers[at] > MOST_REFERRERS;
        let chosen = (0..places.len()).filter(is_chosen);
        let digests = chosen.clone().map(|at| digests[at].filter(|_| self.is_steady[at])).collect();
        let objects: Objects = chosen.map(|at| places.start + at as u32).collect();
        let reserve = Reserve::new(places.start, digests);
        Some(machine.start.reserving(machine.program, reserve, &self.heap, &objects))
    }
}
