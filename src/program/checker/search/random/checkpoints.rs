//! States from which random runs set out, so that what follows long routine work is sampled without
//! doing that work again.
//!
//! Work is routine while no thread comes to a place that is new to it. The state in which one then
//! does is kept.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::pct::Places;
use crate::program::checker::Move;
use crate::program::checker::machine::{Heap, Machine, Start, Thread};

/// How many transactions make work long.
pub(super) const LONG_ROUTINE: usize = 200;
const MOST_CHECKPOINTS: usize = 8;

/// The run so far.
#[derive(Clone, Default)]
pub(super) struct History {
    pub moves: Vec<Move>,
    /// Each thread with each kind of place that it has come to.
    arrivals: FxHashSet<(usize, u64)>,
    /// How many moves there were when the last of those was new.
    routine_since: usize,
}

impl History {
    /// Whether a thread has just left long routine work.
    pub fn arrive(&mut self, thread: usize, kind: u64) -> bool {
        self.arrivals.insert((thread, kind))
            && self.moves.len() - std::mem::replace(&mut self.routine_since, self.moves.len())
                >= LONG_ROUTINE
    }

    pub fn clear(&mut self) {
        self.moves.clear();
        self.arrivals.clear();
        self.routine_since = 0;
    }
}

pub(super) struct Checkpoint {
    start: Arc<Start>,
    heap: Heap,
    threads: Vec<Thread>,
    history: History,
    /// Those that come after it.
    pub places: Places,
}

impl Checkpoint {
    pub fn restore(&self, machine: &mut Machine, history: &mut History) {
        machine.start = Arc::clone(&self.start);
        machine.heap.copy_from(&self.heap);
        machine.threads.clone_from(&self.threads);
        machine.is_over = false;
        history.clone_from(&self.history);
    }
}

#[derive(Default)]
pub(super) struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    /// Keeps the machine's state, unless one is kept in which each thread stands where it does now.
    pub fn offer(&mut self, machine: &Machine, history: &History, rng: &mut Rng) {
        let position = |thread: &Thread| thread.is_alive.then_some(thread.pc);
        let is_like = |known: &Checkpoint| {
            known.threads.iter().map(position).eq(machine.threads.iter().map(position))
        };
        if !self.0.iter().any(is_like) {
            let (start, heap) = (Arc::clone(&machine.start), machine.heap.clone());
            let (threads, history) = (machine.threads.clone(), history.clone());
            self.keep(Checkpoint { start, heap, threads, history, places: Places::default() }, rng);
        }
    }

    pub fn keep(&mut self, checkpoint: Checkpoint, rng: &mut Rng) {
        if self.0.len() == MOST_CHECKPOINTS {
            self.0.swap_remove(rng.usize(..MOST_CHECKPOINTS));
        }
        self.0.push(checkpoint);
    }

    /// None stands for the program's start, which is still tried, since the work may matter.
    pub fn take(&mut self, rng: &mut Rng) -> Option<Checkpoint> {
        let is_wanted = !self.0.is_empty() && rng.u8(..16) != 0;
        is_wanted.then(|| self.0.swap_remove(rng.usize(..self.0.len())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
