//! Loads a stored state into a machine, and stores what a transaction has made of it.
//!
//! This is heap symmetry reduction (Iosif, ASE 2001). Objects that are not pinned are numbered in
//! the order in which they are met from the written pinned ones, the threads' handles and the
//! threads' frames, so that garbage goes and equal heaps get equal numbers. Most transactions
//! cannot change that order, and then only what they touched is stored anew.

use smallvec::SmallVec;

use super::store::{Full, Store};
use super::symmetry::Symmetry;
use super::tree::Tree;
use super::written::Written;
use crate::program::bir::Kind;
use crate::program::checker::Reduction;
use crate::program::checker::machine::{Machine, SavedThread, Thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Root {
    pub threads: u32,
    pub objects: u32,
}

/// Why a state was not stored.
pub(crate) enum Refusal {
    Full,
    TooManyObjects,
}

impl From<Full> for Refusal {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// The note of the tree of threads, when some are alike and so have to be sorted after each
/// transaction.
const HAS_TWINS: u32 = 1;

#[derive(Default)]
pub(crate) struct Codec {
    threads: Tree,
    /// Its first leaf is the list of written objects, and the others are the dynamic objects. Its
    /// note is the first number that depends on what is in the threads' frames.
    objects: Tree,
    written: Written,
    /// For each thread of the state that was stored last, its position in the machine.
    pub order: Vec<u32>,
    /// How many objects storing has had to visit.
    pub work: u64,
    symmetry: Symmetry,
    /// The new number of each object from the first dynamic one on, or zero.
    numbers: Vec<u32>,
    /// The objects in their new order, of which the first `scanned` have been looked into.
    met: Vec<u32>,
    scanned: usize,
    leaves: Vec<u32>,
    words: Vec<u32>,
    dirty: Vec<u32>,
}

impl Codec {
    /// The machine must be as the last call left it, with every transaction undone.
    pub fn load(&mut self, machine: &mut Machine, store: &Store, root: Root) {
        let program = machine.program;
        if self.threads.load(store, root.threads) {
            let (ids, earlier) = (self.threads.leaves(), self.threads.earlier_leaves());
            machine.threads.resize_with(ids.len(), Thread::default);
            for (at, &id) in ids.iter().enumerate().filter(|&(at, id)| earlier.get(at) != Some(id))
            {
                machine.threads[at].decode(program, store.get(id));
            }
        }
        if self.objects.load(store, root.objects) {
            let (ids, earlier) = (self.objects.leaves(), self.objects.earlier_leaves());
            let first = machine.start.first_dynamic;
            self.written.load(machine, store, ids[0]);
            for ((at, &id), object) in ids.iter().enumerate().skip(1).zip(first..) {
                if object >= machine.heap.count() || earlier.get(at) != Some(&id) {
                    machine.heap.put(object, store.get(id));
                }
            }
            machine.heap.truncate(first + ids.len() as u32 - 1);
        }
    }

    /// Stores the state after a transaction from the one that is loaded.
    pub fn store_transaction(&mut self, machine: &Machine, store: &Store) -> Result<Root, Refusal> {
        if !self.keeps_numbers(machine) {
            return self.store_whole(machine, store);
        }
        self.order.clear();
        self.threads.leaves().clone_into(&mut self.leaves);
        for at in machine.changed_threads().iter().map(|saved| saved.position) {
            machine.threads[at].encode(&mut self.words, machine.program, |object| object);
            self.leaves[at] = store.intern(&self.words)?;
        }
        let threads = self.threads.store(store, &self.leaves, 0)?;
        self.objects.leaves().clone_into(&mut self.leaves);
        let count = self.find_dirty(machine);
        let (pinned, dynamic) = self.dirty.split_at(count);
        if !pinned.is_empty() {
            self.written.find(machine, pinned);
            self.leaves[0] = self.written.store(machine, store, pinned, None::<fn(u32) -> u32>)?;
        }
        for &object in dynamic {
            let at = 1 + (object - machine.start.first_dynamic) as usize;
            self.leaves[at] = store.intern(machine.heap.object(object))?;
        }
        Ok(Root { threads, objects: self.objects.store(store, &self.leaves, self.objects.note)? })
    }

    /// The position in the machine of a thread of the state that was stored last.
    pub fn origin(&self, thread: usize) -> usize {
        self.order.get(thread).map_or(thread, |&at| at as usize)
    }

    /// Gives how many of the dirty objects are pinned.
    fn find_dirty(&mut self, machine: &Machine) -> usize {
        self.dirty.clear();
        self.dirty.extend(machine.heap.changes.iter().map(|change| change.object));
        self.dirty.sort_unstable();
        self.dirty.dedup();
        self.dirty.partition_point(|&object| object < machine.start.first_dynamic)
    }

    fn keeps_numbers(&self, machine: &Machine) -> bool {
        if machine.heap.is_reshaped || machine.has_new_threads() || self.threads.note == HAS_TWINS {
            return false;
        }
        let loose = |thread: &Thread| {
            let mut objects = SmallVec::<[u32; 16]>::new();
            thread.each_value(machine.program, |kind, value| {
                let is_loose = kind == Kind::Ref && value as u32 >= self.objects.note;
                if is_loose && !objects.iter().rev().take(16).any(|&known| known == value as u32) {
                    objects.push(value as u32);
                }
            });
            objects
        };
        let SavedThread { position, before } = &machine.changed_threads()[0];
        let after = &machine.threads[*position];
        let has_loose = machine.heap.first_new > self.objects.note;
        after.is_alive
            && after.handle == before.handle
            && loose(after) == if has_loose { loose(before) } else { SmallVec::new() }
    }

    /// Stores any state. Objects that the transaction has not changed must be as they were loaded.
    pub fn store_whole(&mut self, machine: &Machine, store: &Store) -> Result<Root, Refusal> {
        let (program, heap) = (machine.program, &machine.heap);
        let first = machine.start.first_dynamic;
        let pinned = self.find_dirty(machine);
        self.written.find(machine, &self.dirty[..pinned]);
        self.written.drop_garbage(machine);
        self.order.clear();
        let remaining = (0..).zip(&machine.threads).filter(|(_, thread)| thread.remains());
        self.order.extend(remaining.map(|(at, _)| at));
        let has_twins = program.sorts_threads
            && self.symmetry.sort(machine, &self.written.objects, &mut self.order);
        let anchored = self.number(machine);
        self.work += (self.met.len() + self.written.objects.len() + 4 * self.order.len()) as u64;
        let mut objects = self.met.len() + (first - program.layout.first_allocated) as usize;
        let reserves = machine.start.reserves.iter().enumerate();
        for (at, reserve) in reserves.filter(|&(at, _)| !self.written.has_filled(at)) {
            if let Some(filled) = reserve.fill(machine, [&self.written.objects, &self.met]) {
                let mut codec = Self { written: self.written.with_filled(at), ..Self::default() };
                let root = codec.store_whole(&filled, store);
                self.order = codec.order;
                return root;
            }
            objects -= reserve.places.len();
        }
        if objects > program.options.limits.objects {
            return Err(Refusal::TooManyObjects);
        }
        let numbers = &self.numbers;
        let number = |old: u32| old.checked_sub(first).map_or(old, |at| numbers[at as usize]);

        self.leaves.clear();
        for &at in &self.order {
            machine.threads[at as usize].encode(&mut self.words, program, number);
            self.leaves.push(store.intern(&self.words)?);
        }
        let threads = self.threads.store(store, &self.leaves, u32::from(has_twins))?;

        self.leaves.clear();
        let written = self.written.store(machine, store, &self.dirty[..pinned], Some(number))?;
        self.leaves.push(written);
        for &object in &self.met {
            let words = heap.object(object);
            let references = || heap.references(object, &program.layout).map(|at| at as usize);
            let loaded = self.objects.leaves().get(1 + (object - first) as usize);
            let is_same = references().all(|at| number(words[at]) == words[at])
                && self.dirty.binary_search(&object).is_err();
            self.leaves.push(match loaded {
                Some(&id) if is_same => id,
                _ => {
                    words.clone_into(&mut self.words);
                    references().for_each(|at| self.words[at] = number(words[at]));
                    store.intern(&self.words)?
                }
            });
        }
        Ok(Root { threads, objects: self.objects.store(store, &self.leaves, anchored)? })
    }

    /// Numbers what can be reached, and gives the first number that the frames have a part in.
    fn number(&mut self, machine: &Machine) -> u32 {
        let first = machine.start.first_dynamic;
        self.numbers.clear();
        self.numbers.resize((machine.heap.count() - first) as usize, 0);
        self.met.clear();
        self.scanned = 0;
        for at in 0..self.written.objects.len() {
            let targets = machine.heap.targets(self.written.objects[at], &machine.program.layout);
            targets.for_each(|target| self.meet(machine, target));
        }
        self.scan(machine);
        for at in 0..self.order.len() {
            self.meet(machine, machine.threads[self.order[at] as usize].handle);
            self.scan(machine);
        }
        let anchored = first + self.met.len() as u32;
        for at in 0..self.order.len() {
            machine.threads[self.order[at] as usize].each_value(machine.program, |kind, value| {
                if kind == Kind::Ref {
                    self.meet(machine, value as u32);
                }
            });
            self.scan(machine);
        }
        if machine.program.options.uses(Reduction::Canonical) {
            return anchored;
        }
        self.met.sort_unstable();
        for (&object, number) in self.met.iter().zip(first..) {
            self.numbers[(object - first) as usize] = number;
        }
        first
    }

    #[inline]
    fn meet(&mut self, machine: &Machine, object: u32) {
        let first = machine.start.first_dynamic;
        if let Some(at) = object.checked_sub(first)
            && self.numbers[at as usize] == 0
        {
            self.numbers[at as usize] = first + self.met.len() as u32;
            self.met.push(object);
        }
    }

    fn scan(&mut self, machine: &Machine) {
        while let Some(&object) = self.met.get(self.scanned) {
            self.scanned += 1;
            let targets = machine.heap.targets(object, &machine.program.layout);
            targets.for_each(|target| self.meet(machine, target));
        }
    }
}
