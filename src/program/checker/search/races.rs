//! Finds races by comparing the transactions that begin in one state.
//!
//! If two transactions touch one word, one of them writing, before either has taken a monitor that
//! the other has, then both accesses can be brought next to each other. And the first race of any
//! run shows in this way, in some state that the search reaches.

use crate::program::checker::machine::{Access, Level, Machine, Manner};
use crate::program::checker::witness::Move;

const NONE: u32 = u32::MAX;

struct Entry {
    access: Access,
    /// Its transaction, among [`Conflicts::moves`].
    transaction: u32,
    /// The entry before it at the same address.
    earlier: u32,
}

#[derive(Default)]
pub(super) struct Conflicts {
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

impl Conflicts {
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
                    if !is_reported
                        && Manner::race([other, access].map(|half| (half.manner, half.trust)))
                    {
                        is_reported = true;
                        let moves = self.race([(entry.transaction, other), (transaction, access)]);
                        found.push(Conflict::Race(access.class, moves));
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
                self.entries.push(Entry { access, transaction, earlier: latest });
            }
        }
        found
    }

    /// Both threads go up to their accesses. One that synchronises cannot stop there, so it goes
    /// last.
    fn race(&self, mut halves: [(u32, Access); 2]) -> [Move; 2] {
        halves.sort_by_key(|(_, access)| access.manner.synchronises());
        let is_adjacent = halves.iter().all(|(_, access)| access.manner == Manner::Ordinary);
        halves.map(|(transaction, access)| {
            let whole = self.moves[transaction as usize].clone();
            match access.manner.synchronises() {
                true => whole,
                false => {
                    Move { steps: access.steps + u64::from(!is_adjacent), unfinished: 0, ..whole }
                }
            }
        })
    }
}
