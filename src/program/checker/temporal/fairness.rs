//! Which threads a transition passes over: those that could move throughout, and do not.
//!
//! A loop is weakly fair if no thread is passed over by all its transitions. A transaction may take
//! a monitor and give it back, so a thread that needs that monitor is blocked for a while though no
//! state shows it.

use smallvec::SmallVec;

use super::Recurrence;
use crate::program::checker::machine::{End, Machine};

/// A thread that can move, or was not tried.
struct Ready {
    thread: usize,
    /// The monitors that all its transactions need.
    needs: SmallVec<[u32; 2]>,
}

struct Transition {
    thread: usize,
    /// A thread that only ever loads stale values is as if it were passed over.
    is_stale: bool,
    has_faltered: bool,
    reads_clock: bool,
    advances_clock: bool,
    /// The monitor that it takes, or null.
    taken: u32,
}

#[derive(Default)]
pub(crate) struct Fairness {
    ready: Vec<Ready>,
    transitions: Vec<Transition>,
    words: Vec<u32>,
}

impl Fairness {
    pub fn clear(&mut self) {
        self.ready.clear();
        self.transitions.clear();
    }

    pub fn note_untried(&mut self, thread: usize) {
        self.ready.push(Ready { thread, needs: SmallVec::new() });
    }

    /// The transactions of a thread come one after another.
    pub fn note_transaction(&mut self, machine: &Machine, thread: usize, end: End) {
        let needs = &machine.transaction.needs;
        match self.ready.last_mut() {
            // A time-out is not put off for ever.
            _ if end == End::Blocked && !machine.transaction.asks_idle => {}
            Some(last) if last.thread == thread => {
                last.needs.retain(|monitor| needs.contains(monitor))
            }
            _ => self.ready.push(Ready { thread, needs: needs.clone() }),
        }
    }

    pub fn note_successor(&mut self, machine: &Machine, thread: usize) {
        let transaction = &machine.transaction;
        self.transitions.push(Transition {
            thread,
            is_stale: machine.memory.stale.is_some(),
            has_faltered: transaction.has_faltered,
            reads_clock: transaction.asks_spinning,
            advances_clock: transaction.advances_clock,
            taken: transaction.taken,
        });
    }

    /// Visits each successor, with the threads that it passes over as bits.
    pub fn each_neglect<E>(
        &mut self,
        mut visit: impl FnMut(&[u32], Recurrence) -> Result<(), E>,
    ) -> Result<(), E> {
        self.transitions.iter().try_for_each(|transition| {
            self.words.clear();
            let is_passed = |ready: &&Ready| {
                (ready.thread != transition.thread || transition.is_stale)
                    && !ready.needs.contains(&transition.taken)
            };
            for &Ready { thread, .. } in self.ready.iter().filter(is_passed) {
                self.words.resize(self.words.len().max(thread / 32 + 1), 0);
                self.words[thread / 32] |= 1 << (thread % 32);
            }
            visit(&self.words, transition.recurrence(&self.transitions))
        })
    }
}

impl Transition {
    /// `all` begin in the same state.
    fn recurrence(&self, all: &[Self]) -> Recurrence {
        let stops_clock = self.reads_clock && !self.advances_clock;
        let lets_it_run = |other: &Self| other.thread == self.thread && other.advances_clock;
        if self.has_faltered || stops_clock && all.iter().any(lets_it_run) {
            Recurrence::Impossible
        } else if stops_clock || self.is_stale {
            Recurrence::Doubtful
        } else {
            Recurrence::Possible
        }
    }
}
