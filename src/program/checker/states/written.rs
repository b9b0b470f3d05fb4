//! The pinned objects that differ from what they were at the start. A state has only those.

use super::store::{Full, Store};
use super::tree::Tree;
use crate::program::bir::Kind;
use crate::program::checker::machine::Machine;

#[derive(Default)]
pub(super) struct Written {
    /// Each leaf is an object's number and then its words. Its note has a bit for each of the
    /// start's reserves that has been filled.
    tree: Tree,
    /// The objects of the state that is loaded, in order, unless none is.
    loaded: Option<Vec<u32>>,
    /// Those of the state that is being stored.
    pub objects: Vec<u32>,
    leaves: Vec<u32>,
    words: Vec<u32>,
    liveness: Liveness,
}

fn differs(machine: &Machine, object: u32) -> bool {
    machine.heap.object(object) != machine.start.heap.object(object)
        || machine.start.anchors.contains(object as usize)
}

impl Written {
    /// For a state in which one more reserve is filled than in the one that is loaded.
    pub fn with_filled(&self, reserve: usize) -> Self {
        let mut written = Self::default();
        written.tree.note = self.tree.note | 1 << reserve;
        written
    }

    pub fn has_filled(&self, reserve: usize) -> bool {
        self.tree.note >> reserve & 1 != 0
    }

    pub fn load(&mut self, machine: &mut Machine, store: &Store, id: u32) {
        if !self.tree.load(store, id) {
            return;
        }
        let (heap, start) = (&mut machine.heap, &machine.start);
        let earlier = self.loaded.take().unwrap_or_else(|| (1..start.first_dynamic).collect());

        let object_of = |&leaf: &u32| store.get(leaf).next().expect("a leaf names its object");
        self.objects.clear();
        self.objects.extend(self.tree.leaves().iter().map(object_of));
        for &object in earlier.iter().filter(|old| self.objects.binary_search(old).is_err()) {
            heap.put(object, start.heap.object(object).iter().copied());
        }
        for (&object, &leaf) in self.objects.iter().zip(self.tree.leaves()) {
            let position = earlier.binary_search(&object).ok();
            if position.and_then(|at| self.tree.earlier_leaves().get(at)) != Some(&leaf) {
                heap.put(object, store.get(leaf).skip(1));
            }
        }
        self.loaded = Some(std::mem::replace(&mut self.objects, earlier));
    }

    /// Finds the objects after a transaction that has changed the `dirty` ones, which are pinned.
    pub fn find(&mut self, machine: &Machine, dirty: &[u32]) {
        self.objects.clear();
        let Some(loaded) = &self.loaded else {
            let pinned = 1..machine.start.first_dynamic;
            return self.objects.extend(pinned.filter(|&object| differs(machine, object)));
        };
        self.objects.extend_from_slice(loaded);
        for &object in dirty {
            match (self.objects.binary_search(&object), differs(machine, object)) {
                (Err(at), true) => self.objects.insert(at, object),
                (Ok(at), false) => _ = self.objects.remove(at),
                _ => {}
            }
        }
    }

    /// Forgets those that cannot be reached any more, which would keep other garbage alive.
    pub fn drop_garbage(&mut self, machine: &Machine) {
        if self.objects.last().is_some_and(|&last| last >= machine.program.layout.first_allocated) {
            self.liveness.retain_live(machine, &mut self.objects);
        }
    }

    /// `number` is None if every object keeps its own.
    #[inline]
    pub fn store(
        &mut self,
        machine: &Machine,
        store: &Store,
        dirty: &[u32],
        number: Option<impl Fn(u32) -> u32>,
    ) -> Result<u32, Full> {
        let (heap, layout) = (&machine.heap, &machine.program.layout);
        let mut loaded = self.loaded.iter().flatten().zip(self.tree.leaves()).peekable();
        self.leaves.clear();
        for &object in &self.objects {
            while loaded.next_if(|&(&other, _)| other < object).is_some() {}
            let is_same = !dirty.contains(&object)
                && number
                    .as_ref()
                    .is_none_or(|number| heap.targets(object, layout).all(|to| number(to) == to));
            self.leaves.push(match loaded.peek() {
                Some(&(&other, &leaf)) if other == object && is_same => leaf,
                _ => {
                    self.words.clear();
                    self.words.push(object);
                    self.words.extend_from_slice(heap.object(object));
                    if let Some(number) = &number {
                        let references = heap.references(object, layout).map(|at| 1 + at as usize);
                        references.for_each(|at| self.words[at] = number(self.words[at]));
                    }
                    store.intern(&self.words)?
                }
            });
        }
        self.tree.store(store, &self.leaves, self.tree.note)
    }
}

/// Tells which written objects are live, without walking over the unwritten ones that are.
#[derive(Default)]
struct Liveness {
    /// For each object, the last round in which it was found to be live, or was passed in a walk.
    live: Vec<u32>,
    passed: Vec<u32>,
    round: u32,
    pending: Vec<u32>,
}

impl Liveness {
    fn retain_live(&mut self, machine: &Machine, written: &mut Vec<u32>) {
        let count = machine.heap.count() as usize;
        if self.round > u32::MAX / 2 {
            *self = Self::default();
        }
        self.live.resize(count.max(self.live.len()), 0);
        self.passed.resize(count.max(self.passed.len()), 0);
        self.round += 1;
        let (round, first_allocated) = (self.round, machine.program.layout.first_allocated);
        self.pending.extend(written.iter().take_while(|&&object| object < first_allocated));
        for thread in machine.threads.iter().filter(|thread| thread.remains()) {
            self.pending.push(thread.handle);
            thread.each_value(machine.program, |kind, value| {
                self.pending.extend((kind == Kind::Ref).then_some(value as u32));
            });
        }
        self.spread(machine, written, round);
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &object in written.iter() {
                if self.live[object as usize] != round
                    && self.is_held(machine, written, object, round)
                {
                    self.pending.push(object);
                    self.spread(machine, written, round);
                    has_gained = true;
                }
            }
        }
        written.retain(|&object| self.live[object as usize] == round);
    }

    /// Goes forward from the pending objects, as far as the first unwritten ones that are pinned.
    fn spread(&mut self, machine: &Machine, written: &[u32], round: u32) {
        while let Some(object) = self.pending.pop() {
            let is_new = std::mem::replace(&mut self.live[object as usize], round) != round;
            if is_new
                && (object >= machine.start.first_dynamic || written.binary_search(&object).is_ok())
            {
                self.pending.extend(machine.heap.targets(object, &machine.program.layout));
            }
        }
    }

    /// Goes back from an object through unwritten ones, to one that is live or a root.
    fn is_held(&mut self, machine: &Machine, written: &[u32], object: u32, round: u32) -> bool {
        self.round += 1;
        self.pending.extend(machine.start.referrers(object).rev());
        while let Some(referrer) = self.pending.pop() {
            let earlier = std::mem::replace(&mut self.passed[referrer as usize], self.round);
            if earlier == self.round || written.binary_search(&referrer).is_ok() {
                continue;
            }
            if referrer < machine.program.layout.first_allocated
                || self.live[referrer as usize] == round
            {
                self.pending.clear();
                return true;
            }
            self.pending.extend(machine.start.referrers(referrer).rev());
        }
        false
    }
}
