//! The state from which a search sets out: the end of a run's single-threaded prefix.
//!
//! What the prefix has built is *pinned*: it keeps its numbers, and a stored state has only those
//! of its objects that have been written to. So a step costs nothing for the heap that it leaves
//! alone.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::reserve::Reserve;
use super::{Choices, End, Heap, Levels, Machine, RunMode, Thread};
use crate::program::bir::Kind;
use crate::program::checker::layout::Layout;
use crate::program::checker::program::{Program, Routine};
use crate::program::checker::{Control, Move};

/// A pinned object is never taken for an equal one, which costs states. So a few are left free.
const MOST_UNPINNED: usize = 48;
/// The prefix goes on, by this many steps at a time, while it allocates.
const STRIDE: u64 = 1 << 20;
const MOST_STEPS: u64 = 1 << 28;
const MOST_WORDS: usize = 1 << 25;
/// Into how many ways the choices in a prefix may split it.
const MOST_BRANCHES: usize = 8;

#[derive(Clone)]
pub(crate) struct Start {
    pub heap: Heap,
    pub thread: Thread,
    /// How the first thread gets here.
    pub prefix: Move,
    /// The objects before this one are pinned.
    pub first_dynamic: u32,
    /// The pinned objects that refer to others, and so are part of a state from the beginning.
    pub anchors: FixedBitSet,
    /// Pairs of a pinned object and one that refers to it, in order; the nearest to a root is
    /// first.
    referrers: Vec<(u32, u32)>,
    /// The last of the pinned numbers are theirs.
    pub reserves: Vec<Reserve>,
}

impl Start {
    pub fn initial(heap: Heap, routine: &Routine) -> Self {
        Self::unpinned(heap, Thread::starting(routine), Move::default())
    }

    pub fn unpinned(heap: Heap, thread: Thread, prefix: Move) -> Self {
        let (anchors, referrers, reserves) = Default::default();
        Self { first_dynamic: heap.count(), heap, thread, prefix, anchors, referrers, reserves }
    }

    /// Every run goes through one of these. There are several only if a large heap follows a
    /// choice.
    pub fn all(program: &Program, control: Control) -> Vec<Arc<Self>> {
        let first = Arc::new(Self::after(program, &program.initial, control));
        let (mut pending, mut all) = (vec![Arc::clone(&first)], Vec::new());
        while let Some(start) = pending.pop() {
            match start.branches(program, MOST_BRANCHES - all.len() - pending.len()) {
                Some(branches) => {
                    let end = |branch| Arc::new(Self::after(program, &Arc::new(branch), control));
                    pending.extend(branches.into_iter().rev().map(end));
                }
                None => all.push(start),
            }
        }
        let gains =
            |start: &Arc<Self>| start.heap.count() > first.heap.count() + MOST_UNPINNED as u32;
        // A bound on preemptions rises for all runs together.
        if all.iter().any(gains) && !program.options.bounds_preemptions { all } else { vec![first] }
    }

    pub fn referrers(&self, object: u32) -> impl DoubleEndedIterator<Item = u32> {
        let first = self.referrers.partition_point(|&(target, _)| target < object);
        let count = self.referrers[first..].partition_point(|&(target, _)| target == object);
        self.referrers[first..][..count].iter().map(|&(_, referrer)| referrer)
    }

    /// Runs on for as long as there is only one way to.
    fn after(program: &Program, from: &Arc<Self>, control: Control) -> Self {
        let mut machine = Machine::at(program, from, Levels::new(program), RunMode::Prefix(STRIDE));
        machine.transaction.stops_at_loops = true;
        let mut prefix = from.prefix.clone();
        loop {
            let chosen = machine.choices.made().len();
            let (objects, end) = (machine.heap.count(), machine.run_transaction(0));
            let steps = machine.transaction.steps - machine.transaction.unfinished;
            prefix.steps += steps;
            if end != End::Paused || machine.transaction.unfinished > 0 {
                machine.undo();
                machine.choices.go_back_to(chosen);
                machine.mode = RunMode::Prefix(steps);
                machine.advance(0);
                break;
            }
            let is_building = steps >= STRIDE && machine.heap.count() > objects;
            let is_small = prefix.steps < MOST_STEPS && machine.heap.size() < MOST_WORDS;
            if !is_building || !is_small || control.go_on().is_err() {
                break;
            }
        }
        // A choice of one value does not end a prefix, but a replay counts it.
        prefix.choices.extend_from_slice(machine.choices.made());
        Self::pinning(machine, prefix)
    }

    /// The states after the next step, if that only chooses, and in at most so many ways.
    fn branches(self: &Arc<Self>, program: &Program, most: usize) -> Option<Vec<Self>> {
        let mut machine = Machine::at(program, self, Levels::new(program), RunMode::Steps(1));
        let mut branches = Vec::new();
        machine.choices = Choices::default();
        loop {
            let only_chooses = program.observer.is_none()
                && machine.run_transaction(0) == End::Paused
                && !machine.choices.made().is_empty()
                && machine.transaction.under_approximation.is_none()
                && machine.threads.len() == 1
                && machine.is_alive(0);
            (only_chooses && branches.len() < most).then_some(())?;
            let mut prefix = self.prefix.clone();
            prefix.steps += machine.transaction.steps;
            prefix.choices.extend_from_slice(machine.choices.made());
            branches.push(Self::unpinned(machine.heap.clone(), machine.threads[0].clone(), prefix));
            machine.undo();
            if !machine.choices.next_alternative() {
                return Some(branches);
            }
        }
    }

    /// Drops the garbage, and puts the objects that are to be pinned first.
    fn pinning(machine: Machine, prefix: Move) -> Self {
        let (program, old) = (machine.program, &machine.heap);
        let (layout, first) = (&program.layout, program.layout.first_allocated);
        let live = live_objects(&machine);
        let is_large = live.len() > MOST_UNPINNED;
        let free = if is_large { unstarted_threads(&machine, &live) } else { live.clone() };
        let order: Objects = live.difference(&free).chain(&free).copied().collect();
        let number =
            |object: u32| order.get_index_of(&object).map_or(object, |at| first + at as u32);

        let mut heap = Heap::new();
        for (object, new) in (1..first).chain(order.iter().copied()).zip(1..) {
            heap.put(new, old.renumbered(object, layout, number).into_iter());
        }
        let first_dynamic = first + (order.len() - free.len()) as u32;
        // To share them later would write to them all.
        if (first..first_dynamic).filter(|&object| !heap.is_shared(object)).count() > MOST_UNPINNED
        {
            (first..first_dynamic).for_each(|object| heap.share(object, layout));
        }
        let thread = machine.threads[0].renumbered(program, number);
        Self::unpinned(heap, thread, prefix).pinned_before(first_dynamic, layout)
    }

    /// The same state with another reserve, whose places are copies of some `objects` of a later
    /// heap.
    pub(super) fn reserving(
        &self,
        program: &Program,
        reserve: Reserve,
        later: &Heap,
        objects: &Objects,
    ) -> Self {
        let (layout, first, end) = (&program.layout, self.first_dynamic, reserve.places.end);
        let shifted = |object| if object < first { object } else { object - first + end };
        let placed = |object| match objects.get_index_of(&object) {
            Some(at) => first + at as u32,
            None if object < first => object,
            None => 0,
        };
        let present = |object| self.heap.renumbered(object, layout, shifted);
        let copies = objects.iter().map(|&object| later.renumbered(object, layout, placed));
        let all =
            (1..first).map(present).chain(copies).chain((first..self.heap.count()).map(present));
        let mut heap = Heap::new();
        all.zip(1..).for_each(|(words, object)| heap.put(object, words.into_iter()));
        let start =
            Self::unpinned(heap, self.thread.renumbered(program, shifted), self.prefix.clone());
        let reserves = self.reserves.iter().cloned().chain([reserve]).collect();
        Self { reserves, ..start.pinned_before(end, layout) }
    }

    fn pinned_before(mut self, first_dynamic: u32, layout: &Layout) -> Self {
        for object in 1..first_dynamic {
            for target in self.heap.targets(object, layout) {
                if target >= first_dynamic {
                    self.anchors.grow_and_insert(object as usize);
                } else if target >= layout.first_allocated {
                    self.referrers.push((target, object));
                }
            }
        }
        self.referrers.sort_unstable();
        self.referrers.dedup();
        Self { first_dynamic, ..self }
    }
}

pub(super) type Objects = IndexSet<u32, FxBuildHasher>;

/// The allocated objects that can be reached, breadth first.
fn live_objects(machine: &Machine) -> Objects {
    let (layout, thread) = (&machine.program.layout, &machine.threads[0]);
    let is_allocated = |&object: &u32| object >= layout.first_allocated;
    let mut roots: Vec<_> =
        (1..layout.first_allocated).flat_map(|root| machine.heap.targets(root, layout)).collect();
    roots.push(thread.handle);
    thread.each_value(machine.program, |kind, value| {
        roots.extend((kind == Kind::Ref).then_some(value as u32))
    });
    let (mut live, mut next): (Objects, _) = (roots.into_iter().filter(is_allocated).collect(), 0);
    while let Some(&object) = live.get_index(next) {
        live.extend(machine.heap.targets(object, layout).filter(is_allocated));
        next += 1;
    }
    live
}

/// Those that may come to stand for threads, with their tasks. Symmetry must be able to swap them.
fn unstarted_threads(machine: &Machine, live: &Objects) -> Objects {
    let (heap, handle) = (&machine.heap, machine.threads[0].handle);
    let is_thread =
        |&&object: &&u32| handle != 0 && object != handle && machine.is(object, heap.ty(handle));
    let with_parts = |&thread: &u32| {
        let parts = heap.targets(thread, &machine.program.layout);
        parts.filter(|&part| live.contains(&part) && !heap.is_shared(part)).chain([thread])
    };
    live.iter().filter(is_thread).flat_map(with_parts).collect()
}
