//! Expands a batch of states on several threads, and gives the results in the batch's order.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::explorer::{Cut, Event, Explorer, Summary};
use super::results::{Goal, Settled};

use crate::program::checker::states::{Root, Store, Visited};
use crate::program::checker::temporal::Recurrence;
use crate::program::checker::{Level, UnknownReason};

/// A round ends early rather than hold more results than this.
const MOST_ITEMS: usize = 1 << 20;

/// What expanding a state gave. Each state's items end with `Done`.
pub(super) enum Item {
    Successor(Root),
    /// These two only for a graph: a successor by its position, and whom a successor passes over.
    Known(u32),
    Neglect(u32, Recurrence),
    /// A successor that takes one more preemption than the search allows yet.
    Preempting(Root),
    Violation(Goal),
    Cycle,
    Refuted(u32, Level),
    UnknownReason(Box<UnknownReason>),
    Done(Summary),
}

impl Item {
    /// Without the moves, which are found again if they are needed.
    #[inline]
    pub fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Successor(root, _) => Self::Successor(root),
            Event::Neglect(id, recurrence) => Self::Neglect(id, recurrence),
            Event::Violation(goal, _) => Self::Violation(goal),
            Event::Cycle(_) => Self::Cycle,
            Event::Refuted(class, level) => Self::Refuted(class, level),
            Event::UnknownReason(reason, _) => Self::UnknownReason(reason),
            Event::End(_) => return None,
        })
    }
}

/// The items of some states that follow one another, up to any that was given up.
pub(super) struct Chunk {
    first: usize,
    pub items: Vec<Item>,
    pub cut: Option<Cut>,
}

pub(super) struct Round<'r> {
    pub store: &'r Store,
    pub visited: &'r Visited,
    pub states: Range<usize>,
    /// The violations that are not wanted.
    pub settled: &'r Settled,
}

impl Round<'_> {
    /// The chunks follow one another from the first state, and only the last may have been cut.
    pub fn run(&self, explorers: &mut [Explorer]) -> Vec<Chunk> {
        let size = (self.states.len() / (8 * explorers.len())).clamp(1, 64);
        let (next, items) = (AtomicUsize::new(self.states.start), AtomicUsize::new(0));
        let is_cut = AtomicBool::new(false);
        let work = |explorer: &mut Explorer| {
            let mut chunks = Vec::new();
            while !is_cut.load(Relaxed) && items.load(Relaxed) < MOST_ITEMS {
                let first = next.fetch_add(size, Relaxed);
                if first >= self.states.end {
                    break;
                }
                let chunk = self.chunk(explorer, first..self.states.end.min(first + size));
                is_cut.fetch_or(chunk.cut.is_some(), Relaxed);
                items.fetch_add(chunk.items.len(), Relaxed);
                chunks.push(chunk);
            }
            chunks
        };
        let (first_explorer, others) = explorers.split_first_mut().expect("there is a worker");
        let mut chunks = std::thread::scope(|scope| {
            let start =
                |other| std::thread::Builder::new().spawn_scoped(scope, || work(other)).ok();
            let others: Vec<_> = others.iter_mut().filter_map(start).collect();
            let mut chunks = work(first_explorer);
            for other in others {
                chunks
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            chunks
        });
        chunks.sort_unstable_by_key(|chunk| chunk.first);
        let whole = chunks.iter().take_while(|chunk| chunk.cut.is_none()).count();
        chunks.truncate(whole + 1);
        chunks
    }

    fn chunk(&self, explorer: &mut Explorer, states: Range<usize>) -> Chunk {
        let (first, mut items) = (states.start, Vec::with_capacity(4 * states.len()));
        let has_graph = explorer.machine.program.keeps_graph();
        for &root in &self.visited.roots()[states] {
            let (before, mut may_end) = (items.len(), false);
            let expanded = explorer.expand(self.store, root, |explorer, event| match event {
                Event::Successor(root, thread) => match self.visited.position(root) {
                    None if explorer.preempts(thread) => items.push(Item::Preempting(root)),
                    None => items.push(Item::Successor(root)),
                    Some(known) => items.extend(has_graph.then_some(Item::Known(known))),
                },
                Event::End(_) => may_end = true,
                Event::Violation(goal, _) if self.settled.has(goal) => {}
                _ => items.extend(Item::of(event)),
            });
            if let Err(cut) = expanded {
                items.truncate(before);
                return Chunk { first, items, cut: Some(cut) };
            }
            items.push(Item::Done(Summary { may_end, ..explorer.summary }));
        }
        Chunk { first, items, cut: None }
    }
}
