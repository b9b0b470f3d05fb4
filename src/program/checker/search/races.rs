//! Detects data races, without vector clocks.
//!
//! The exhaustive search compares the transactions that begin in one state. If two touch one word,
//! one of them writing, before either has taken a monitor that the other has, then both accesses
//! can be brought next to each other. The first race of any run shows in this way, in some state
//! that the search reaches. The random search pauses before each access, so it compares the
//! threads' next steps. `machine::happens_before_races` covers what neither can see.

use crate::program::checker::machine::{Access, Level, Machine, Manner, PendingAccess};
use crate::program::checker::witness::Move;

const NONE: u32 = u32::MAX;

/// The class of the data on which a thread's next access and another's meet in this way.
pub(super) fn next_accesses_meet(
    machine: &Machine,
    thread: usize,
    meet: fn(&PendingAccess, &PendingAccess) -> bool,
) -> Option<u32> {
    let next = |at: usize| {
        let running = &machine.threads[at];
        machine.next_access(running).filter(|_| running.atomic.is_none() && !machine.is_over)
    };
    let access = next(thread)?;
    let mut others = (0..machine.threads.len()).filter(|&at| at != thread).filter_map(next);
    others.any(|other| meet(&access, &other)).then_some(access.class)
}

#[derive(Clone, Copy)]
struct Entry {
    access: Access,
    /// Its transaction, among [`RaceDetector::moves`].
    transaction: u32,
    /// The entry before it at the same address.
    earlier: u32,
}

#[derive(Default)]
pub(super) struct RaceDetector {
    entries: Vec<Entry>,
    /// For each address, its last entry.
    latest: Vec<u32>,
    moves: Vec<Move>,
}

pub(super) enum Conflict {
    /// A class that was taken for guarded is not.
    Unguarded(u32),
    /// With the moves that bring it about.
    Race(u32, [Move; 2]),
}

impl RaceDetector {
    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.latest[entry.access.address as usize] = NONE);
        self.moves.clear();
    }

    /// Adds the transaction that the machine has just run, and gives its conflicts that matter.
    pub fn add(&mut self, machine: &Machine, thread: usize) -> Vec<Conflict> {
        let mut found = Vec::new();
        if machine.transaction.accesses.is_empty() {
            return found;
        }
        if self.latest.len() < machine.heap.size() {
            self.latest.resize(machine.heap.size(), NONE);
        }
        let transaction = self.moves.len() as u32;
        self.moves.push(Move::last(machine, thread));
        for &access in &machine.transaction.accesses {
            let latest = self.latest[access.address as usize];
            let new = Entry { access, transaction, earlier: latest };
            let (mut at, mut is_covered, mut is_reported) = (latest, false, !machine.wants_races);
            while let Some(entry) = self.entries.get(at as usize) {
                let other = entry.access;
                if self.moves[entry.transaction as usize].thread == thread {
                    is_covered |= (other.is_write || !access.is_write)
                        && (other.monitor == 0 || other.monitor == access.monitor)
                        && other.manner == access.manner
                        && other.trust <= access.trust;
                } else if (other.is_write || access.is_write)
                    && (other.monitor == 0 || other.monitor != access.monitor)
                    && !(other.manner.synchronises() && access.manner.synchronises())
                {
                    if !is_reported && other.manner.races(other.trust, access.manner, access.trust)
                    {
                        is_reported = true;
                        found.push(Conflict::Race(access.class, self.race([*entry, new])));
                    }
                    if machine.levels.of(access.class) == Level::Guarded {
                        found.push(Conflict::Unguarded(access.class));
                        return found;
                    }
                }
                at = entry.earlier;
            }
            if !is_covered {
                self.latest[access.address as usize] = self.entries.len() as u32;
                self.entries.push(new);
            }
        }
        found
    }

    /// Both threads go up to their accesses. One that synchronises cannot stop there, so it goes
    /// last.
    fn race(&self, mut halves: [Entry; 2]) -> [Move; 2] {
        halves.sort_by_key(|half| half.access.manner.synchronises());
        let is_adjacent = halves.iter().all(|half| half.access.manner == Manner::Ordinary);
        halves.map(|Entry { transaction, access, .. }| {
            let whole = self.moves[transaction as usize].clone();
            let steps = access.steps + u64::from(!is_adjacent);
            if access.manner.synchronises() {
                whole
            } else {
                Move { steps, unfinished: 0, ..whole }
            }
        })
    }
}
