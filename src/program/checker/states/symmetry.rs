//! Thread symmetry reduction (Ip and Dill, FMSD 1996). It sorts threads that were given the same
//! work, so that it does not matter which has got how far.
//!
//! A state never names a thread's position, so any order is sound. Only threads that really are
//! interchangeable are moved, because sorting the others would add orders and save nothing.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::program::bir::Kind;
use crate::program::checker::machine::{Level, Machine};

/// The owner of an object that is pinned, or that a pinned one or two threads lead to.
const COMMON: u32 = u32::MAX;
/// How many of its own objects a thread is judged by.
const MOST_OBJECTS: u32 = 48;

/// What threads are sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    work: u64,
    progress: u64,
    /// In the order so far.
    place: u32,
    thread: u32,
}

#[derive(Default)]
pub(super) struct Symmetry {
    /// For each object: zero, one more than the only thread that leads to it, or [`COMMON`].
    owners: Vec<u32>,
    pending: Vec<(u32, u32)>,
    /// One for each thread that may have a twin.
    keys: Vec<Key>,
    places: Vec<u32>,
}

impl Symmetry {
    /// Whether there are such threads. Of the pinned objects, only the `written` lead to others.
    pub fn sort(&mut self, machine: &Machine, written: &[u32], order: &mut [u32]) -> bool {
        // The first thread has no twin.
        if order.len() < 2 + usize::from(is_first(machine, order[0])) {
            return false;
        }
        self.find_owners(machine, written, order);
        self.keys.clear();
        for (&thread, place) in order.iter().zip(0..) {
            let handle = machine.threads[thread as usize].handle;
            if self.owner(machine, handle) == thread + 1 && !is_first(machine, thread) {
                let (mut work, mut left) = (FxHasher::default(), MOST_OBJECTS);
                self.hash_work(machine, handle, &mut work, &mut left);
                self.keys.push(Key { work: work.finish(), progress: 0, place, thread });
            }
        }
        self.keys.sort_unstable();
        let (mut keys, mut has_twins) = (std::mem::take(&mut self.keys), false);
        for twins in keys.chunk_by_mut(|a, b| a.work == b.work).filter(|twins| twins.len() > 1) {
            has_twins = true;
            self.places.clear();
            self.places.extend(twins.iter().map(|twin| twin.place));
            twins.iter_mut().for_each(|twin| twin.progress = self.progress(machine, twin.thread));
            twins.sort_unstable();
            for (&place, twin) in self.places.iter().zip(twins) {
                order[place as usize] = twin.thread;
            }
        }
        self.keys = keys;
        has_twins
    }

    fn owner(&self, machine: &Machine, object: u32) -> u32 {
        let at = object.checked_sub(machine.start.first_dynamic);
        at.map_or(COMMON, |at| self.owners[at as usize])
    }

    fn find_owners(&mut self, machine: &Machine, written: &[u32], order: &[u32]) {
        let (layout, heap, first) =
            (&machine.program.layout, &machine.heap, machine.start.first_dynamic);
        self.owners.clear();
        self.owners.resize((heap.count() - first) as usize, 0);
        for &at in order {
            let thread = &machine.threads[at as usize];
            self.pending.push((thread.handle, at + 1));
            thread.each_value(machine.program, |kind, value| {
                self.pending.extend((kind == Kind::Ref).then_some((value as u32, at + 1)));
            });
        }
        let common = written.iter().flat_map(|&object| heap.targets(object, layout));
        self.pending.extend(common.filter(|&to| to >= first).map(|to| (to, COMMON)));
        while let Some((object, claimant)) = self.pending.pop() {
            let owner = match self.owner(machine, object) {
                COMMON => continue,
                0 => claimant,
                same if same == claimant => continue,
                _ => COMMON,
            };
            self.owners[(object - first) as usize] = owner;
            let targets = heap.targets(object, layout);
            self.pending.extend(targets.filter(|&to| to >= first).map(|to| (to, owner)));
        }
    }

    /// What an object was made with: the fields that never change, and which common objects.
    fn hash_work(&self, machine: &Machine, object: u32, hasher: &mut FxHasher, left: &mut u32) {
        if self.owner(machine, object) == COMMON || *left == 0 {
            return hasher.write_u32(object);
        }
        *left -= 1;
        let (layout, ty) = (&machine.program.layout, machine.heap.ty(object));
        hasher.write_u32(!ty);
        for &class in &layout.forms[ty as usize].cells {
            let cell = layout.cells[class as usize];
            if machine.levels.of(class) == Level::Frozen {
                match machine.heap.read(object, cell.offset, cell.kind) {
                    target if cell.kind == Kind::Ref => {
                        self.hash_work(machine, target as u32, hasher, left)
                    }
                    value => hasher.write_u64(value),
                }
            }
        }
    }

    /// How far a thread has got, in a way that does not depend on how objects are numbered.
    fn progress(&self, machine: &Machine, thread: u32) -> u64 {
        let (thread, mut hasher, mut left) =
            (&machine.threads[thread as usize], FxHasher::default(), MOST_OBJECTS);
        self.hash_content(machine, thread.handle, &mut hasher, &mut left);
        thread.each_value(machine.program, |kind, value| match kind {
            Kind::Ref if value as u32 != thread.handle => {
                self.hash_content(machine, value as u32, &mut hasher, &mut left);
            }
            Kind::Ref => {}
            _ => hasher.write_u64(value),
        });
        hasher.finish()
    }

    fn hash_content(&self, machine: &Machine, object: u32, hasher: &mut FxHasher, left: &mut u32) {
        let (layout, heap) = (&machine.program.layout, &machine.heap);
        if object < machine.start.first_dynamic {
            return hasher.write_u32(object);
        }
        let is_private = self.owner(machine, object) != COMMON && *left > 0;
        *left -= u32::from(is_private);
        let mut references = heap.references(object, layout).peekable();
        for (&word, offset) in heap.object(object).iter().zip(0..MOST_OBJECTS) {
            match references.next_if_eq(&offset) {
                None => hasher.write_u32(word),
                Some(_) if is_private => self.hash_content(machine, word, hasher, left),
                Some(_) => {}
            }
        }
    }
}

fn is_first(machine: &Machine, thread: u32) -> bool {
    let bottom = machine.threads[thread as usize].frames().next();
    bottom.is_some_and(|(frame, _)| machine.program.owner(frame.pc) == machine.program.model.start)
}
