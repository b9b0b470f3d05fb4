//! Objects as runs of words, with a log by which to take a transaction back.

use crate::program::bir::Kind;
use crate::program::checker::layout::{Address, Layout, width};

/// More than one thread may be able to reach the object. It is never cleared.
const SHARED: u32 = 1;
/// The object stands, or stood, for a thread.
const SPAWNED: u32 = 2;
const IMMUTABLE: u32 = 4;
const TYPE_SHIFT: u32 = 3;

#[derive(Clone, Copy)]
pub(crate) enum Sharing {
    Private = 0,
    Shared = SHARED as isize,
    Immutable = (SHARED | IMMUTABLE) as isize,
}

#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub object: u32,
    address: u32,
    old: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Heap {
    /// Each object is a header, then its fields or elements.
    words: Vec<u32>,
    /// Where each object begins, and where the last one ends.
    starts: Vec<u32>,
    /// The objects from here on are new in this transaction.
    pub first_new: u32,
    pub changes: Vec<Change>,
    /// Whether this transaction changed a reference in an old object.
    pub is_reshaped: bool,
    /// Goes up with every change.
    pub version: u32,
    pending: Vec<u32>,
}

impl Heap {
    pub fn new() -> Self {
        Self { words: vec![0], starts: vec![0, 1], ..Self::default() }
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn size(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn address(&self, object: u32, offset: u32) -> u32 {
        self.starts[object as usize] + offset
    }

    #[inline]
    pub fn object(&self, object: u32) -> &[u32] {
        &self.words
            [self.starts[object as usize] as usize..self.starts[object as usize + 1] as usize]
    }

    #[inline]
    fn header(&self, object: u32) -> u32 {
        self.words[self.starts[object as usize] as usize]
    }

    #[inline]
    pub fn ty(&self, object: u32) -> u32 {
        self.header(object) >> TYPE_SHIFT
    }

    #[inline]
    pub fn is_shared(&self, object: u32) -> bool {
        self.header(object) & SHARED != 0
    }

    #[inline]
    pub fn is_immutable(&self, object: u32) -> bool {
        self.header(object) & IMMUTABLE != 0
    }

    /// Whether another thread may be able to write to it.
    #[inline]
    pub fn is_exposed(&self, object: u32) -> bool {
        self.header(object) & (SHARED | IMMUTABLE) == SHARED
    }

    pub fn is_spawned(&self, object: u32) -> bool {
        self.header(object) & SPAWNED != 0
    }

    #[inline]
    pub fn length(&self, array: u32, element: Kind) -> u32 {
        (self.starts[array as usize + 1] - self.starts[array as usize] - 1) / width(element)
    }

    /// The offsets of an object's references.
    #[inline]
    pub fn references<'l>(
        &self,
        object: u32,
        layout: &'l Layout,
    ) -> impl Iterator<Item = u32> + 'l {
        let form = &layout.forms[self.ty(object) as usize];
        let end =
            if form.element == Some(Kind::Ref) { self.object(object).len() as u32 } else { 1 };
        form.references.iter().copied().chain(1..end)
    }

    #[inline]
    pub fn read(&self, object: u32, offset: u32, kind: Kind) -> u64 {
        let address = self.address(object, offset) as usize;
        let low = u64::from(self.words[address]);
        if kind.is_wide() { low | u64::from(self.words[address + 1]) << 32 } else { low }
    }

    #[inline]
    pub fn read_at(&self, address: Address, kind: Kind) -> u64 {
        self.read(address.object, address.offset, kind)
    }

    #[inline]
    pub fn write(&mut self, object: u32, offset: u32, kind: Kind, value: u64) {
        let is_changed = self.set(object, offset, value as u32);
        self.is_reshaped |= is_changed && kind == Kind::Ref && object < self.first_new;
        if kind.is_wide() {
            self.set(object, offset + 1, (value >> 32) as u32);
        }
    }

    /// A write that is no part of any transaction.
    pub fn initialise(&mut self, object: u32, offset: u32, kind: Kind, value: u64) {
        let address = self.address(object, offset) as usize;
        self.words[address] = value as u32;
        if kind.is_wide() {
            self.words[address + 1] = (value >> 32) as u32;
        }
    }

    #[inline]
    fn set(&mut self, object: u32, offset: u32, value: u32) -> bool {
        let address = self.address(object, offset);
        let old = std::mem::replace(&mut self.words[address as usize], value);
        if old != value {
            self.version = self.version.wrapping_add(1);
            if object < self.first_new {
                self.changes.push(Change { object, address, old });
            }
        }
        old != value
    }

    pub fn allocate(&mut self, ty: u32, size: u32, sharing: Sharing) -> u32 {
        let start = self.words.len();
        self.words.resize(start + size as usize, 0);
        self.words[start] = ty << TYPE_SHIFT | sharing as u32;
        self.starts.push(self.words.len() as u32);
        self.version = self.version.wrapping_add(1);
        self.count() - 1
    }

    pub fn mark_spawned(&mut self, object: u32) {
        self.set(object, 0, self.header(object) | SPAWNED);
    }

    /// Marks an object, and all that it leads to, as shared.
    pub fn share(&mut self, object: u32, layout: &Layout) {
        self.pending.push(object);
        while let Some(object) = self.pending.pop() {
            if object != 0 && !self.is_shared(object) {
                self.set(object, 0, self.header(object) | SHARED);
                for offset in self.references(object, layout) {
                    self.pending.push(self.read(object, offset, Kind::Ref) as u32);
                }
            }
        }
    }

    pub fn begin(&mut self) {
        self.changes.clear();
        (self.first_new, self.is_reshaped) = (self.count(), false);
    }

    pub fn undo(&mut self) {
        for Change { address, old, .. } in self.changes.drain(..).rev() {
            self.words[address as usize] = old;
        }
        self.truncate(self.first_new);
    }

    /// Takes back the changes of earlier transactions. What those allocated stays, as garbage.
    pub fn revert(&mut self, changes: impl DoubleEndedIterator<Item = Change>) {
        changes.rev().for_each(|Change { address, old, .. }| self.words[address as usize] = old);
    }

    #[inline]
    pub fn truncate(&mut self, count: u32) {
        self.starts.truncate(count as usize + 1);
        self.words.truncate(self.starts[count as usize] as usize);
    }

    /// Like `clone_from`, which when derived would allocate.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.starts.clone_from(&other.starts);
        self.begin();
    }

    /// The objects to which one refers, with null for each that is missing.
    #[inline]
    pub fn targets(&self, object: u32, layout: &Layout) -> impl Iterator<Item = u32> {
        let words = self.object(object);
        self.references(object, layout).map(|offset| words[offset as usize])
    }

    /// An object's words, with each object that it refers to given a new number.
    pub fn renumbered(
        &self,
        object: u32,
        layout: &Layout,
        number: impl Fn(u32) -> u32,
    ) -> Vec<u32> {
        let mut words = self.object(object).to_vec();
        for offset in self.references(object, layout) {
            words[offset as usize] = number(words[offset as usize]);
        }
        words
    }

    /// Replaces or adds an object. If its size changes, the later objects go.
    #[inline]
    pub fn put(&mut self, object: u32, words: impl ExactSizeIterator<Item = u32>) {
        if object < self.count() && self.object(object).len() == words.len() {
            let start = self.address(object, 0) as usize;
            self.words[start..].iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        } else {
            self.truncate(object);
            self.words.extend(words);
            self.starts.push(self.words.len() as u32);
        }
    }
}
