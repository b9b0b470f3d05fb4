//! Finds races by comparing the turns that begin in one state.
//!
//! If two turns touch one word, one of them writing, before either has taken a monitor that the
//! other has, then both accesses can be brought next to each other. And the first race of any run
//! shows in this way, in some state that the search reaches.

use crate::checker::machine::{Access, Level, Machine};
use crate::checker::witness::Move;

const NONE: u32 = u32::MAX;

struct Entry {
    access: Access,
    /// Its turn, among [`Conflicts::moves`].
    turn: u32,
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

pub(super) struct Conflict {
    pub class: u32,
    /// How each thread gets to its access, unless one is in an atomic call and so no race.
    pub race: Option<[Move; 2]>,
}

impl Conflicts {
    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.latest[entry.access.address as usize] = NONE);
        self.moves.clear();
    }

    /// Adds the turn that the machine has just run, and gives its first conflict that matters.
    pub fn add(&mut self, machine: &Machine, thread: usize) -> Option<Conflict> {
        if machine.turn.accesses.is_empty() {
            return None;
        }
        if self.latest.len() < machine.heap.size() {
            self.latest.resize(machine.heap.size(), NONE);
        }
        let (turn, mut first) = (self.moves.len() as u32, None::<Conflict>);
        self.moves.push(Move::last(machine, thread));
        for &access in &machine.turn.accesses {
            let latest = self.latest[access.address as usize];
            let (mut at, mut is_covered) = (latest, false);
            while let Some(entry) = self.entries.get(at as usize) {
                let other = entry.access;
                if self.moves[entry.turn as usize].thread == thread {
                    is_covered |= (other.is_write || !access.is_write)
                        && (other.monitor == 0 || other.monitor == access.monitor)
                        && (!other.is_atomic || access.is_atomic)
                        && other.trust <= access.trust;
                } else if (other.is_write || access.is_write)
                    && (other.monitor == 0 || other.monitor != access.monitor)
                    && !(other.is_atomic && access.is_atomic)
                {
                    let is_race =
                        !other.is_atomic && !access.is_atomic && !other.trust.excuses(access.trust);
                    let refutes = machine.levels.of(access.class) == Level::Guarded;
                    if first.is_none() && (is_race || refutes) {
                        let approach = |turn: u32, access: Access| Move {
                            steps: access.steps,
                            unfinished: 0,
                            ..self.moves[turn as usize].clone()
                        };
                        let race =
                            is_race.then(|| [approach(entry.turn, other), approach(turn, access)]);
                        first = Some(Conflict { class: access.class, race });
                    }
                    // A race on visible data, which may be known already, must not hide this.
                    if refutes {
                        first.iter_mut().for_each(|first| first.class = access.class);
                        return first;
                    }
                }
                at = entry.earlier;
            }
            if !is_covered {
                self.latest[access.address as usize] = self.entries.len() as u32;
                self.entries.push(Entry { access, turn, earlier: latest });
            }
        }
        first
    }
}
