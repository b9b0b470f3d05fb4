//! Which threads a transition passes over: those that could move throughout, and do not.
//!
//! A loop is weakly fair if no thread is passed over by all its transitions. A transaction may take
//! a monitor and give it back, so a thread that needs that monitor is blocked for a while though no
//! state shows it.

use smallvec::SmallVec;

use crate::program::checker::machine::{End, Machine};

/// A thread that can move, or was not tried.
struct Ready {
    thread: usize,
    /// The monitors that all its transactions need.
    needs: SmallVec<[u32; 2]>,
}

struct Transition {
    mover: Option<usize>,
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
        // A thread that only ever loads stale values is as if it were passed over.
        let mover = machine.memory.stale.is_none().then_some(thread);
        self.transitions.push(Transition { mover, taken: machine.transaction.taken });
    }

    /// Visits the threads that each successor passes over, as bits.
    pub fn each_neglect<E>(
        &mut self,
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.transitions.iter().try_for_each(|Transition { mover, taken }| {
            self.words.clear();
            let is_passed =
                |ready: &&Ready| Some(ready.thread) != *mover && !ready.needs.contains(taken);
            for &Ready { thread, .. } in self.ready.iter().filter(is_passed) {
                self.words.resize(self.words.len().max(thread / 32 + 1), 0);
                self.words[thread / 32] |= 1 << (thread % 32);
            }
            visit(&self.words)
        })
    }
}
