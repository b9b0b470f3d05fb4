//! Which threads a transition passes over: those that could move throughout, and do not.
//!
//! A loop is weakly fair if no thread is passed over by all its transitions. A transaction may take
//! a monitor and give it back, so a thread that needs that monitor is blocked for a while though no
//! state shows it.

use smallvec::SmallVec;

use crate::program::checker::machine::{End, Machine};

#[derive(Default)]
pub(crate) struct Fairness {
    /// Each thread that can move, or was not tried, with the monitors that all its transactions
    /// need.
    ready: Vec<(usize, SmallVec<[u32; 2]>)>,
    /// Of each successor: the thread that moves, and the monitor that it takes.
    transitions: Vec<(usize, u32)>,
    words: Vec<u32>,
}

impl Fairness {
    pub fn clear(&mut self) {
        self.ready.clear();
        self.transitions.clear();
    }

    pub fn note_untried(&mut self, thread: usize) {
        self.ready.push((thread, SmallVec::new()));
    }

    /// The transactions of a thread come one after another.
    pub fn note_transaction(&mut self, machine: &Machine, thread: usize, end: End) {
        let needs = &machine.transaction.needs;
        match self.ready.last_mut() {
            // A time-out is not put off for ever.
            _ if end == End::Blocked && !machine.transaction.asks_idle => {}
            Some((last, common)) if *last == thread => {
                common.retain(|monitor| needs.contains(monitor))
            }
            _ => self.ready.push((thread, needs.clone())),
        }
    }

    pub fn note_successor(&mut self, machine: &Machine, thread: usize) {
        // A thread that only ever loads stale values is as if it were passed over.
        let mover = if machine.memory.stale.is_some() { usize::MAX } else { thread };
        self.transitions.push((mover, machine.transaction.taken));
    }

    /// Visits the threads that each successor passes over, as bits.
    pub fn each_neglect<E>(
        &mut self,
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.transitions.iter().try_for_each(|(mover, taken)| {
            self.words.clear();
            for &(thread, _) in self
                .ready
                .iter()
                .filter(|(thread, needs)| thread != mover && !needs.contains(taken))
            {
                self.words.resize(self.words.len().max(thread / 32 + 1), 0);
                self.words[thread / 32] |= 1 << (thread % 32);
            }
            visit(&self.words)
        })
    }
}
