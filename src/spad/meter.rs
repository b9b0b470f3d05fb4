//! Counts an engine's work and memory, and tells it when to stop.

use crate::base::deadline::Deadline;

/// The clock is read once in this many steps. A step takes some tens of nanoseconds.
const STEPS_BETWEEN_READINGS: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Its turn is over. It may be resumed.
    Paused,
    OutOfTime,
    OutOfMemory,
    /// It met something past a fixed limit, which neither time nor memory would mend.
    TooLarge,
}

pub(crate) type Metered<T> = Result<T, Stop>;

pub(crate) struct Meter {
    pub deadline: Deadline,
    steps: u64,
    next_reading: u64,
    turn: u64,
    bytes: usize,
}

impl Meter {
    /// For a turn of this many steps, by an engine that may hold this many bytes.
    pub fn new(deadline: Deadline, turn: u64, bytes: usize) -> Self {
        Self { deadline, steps: 0, next_reading: 0, turn, bytes }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// For work that cannot be resumed: it goes on past the end of the turn.
    pub fn spend(&mut self, steps: usize) -> Metered<()> {
        self.steps += steps as u64;
        if self.steps >= self.next_reading {
            self.next_reading = self.steps + STEPS_BETWEEN_READINGS;
            if self.deadline.has_passed() {
                return Err(Stop::OutOfTime);
            }
        }
        Ok(())
    }

    /// For work that can be tried again. Turns grow, so it is finished in the end.
    pub fn proceed(&mut self, steps: usize) -> Metered<()> {
        self.spend(steps)?;
        if self.steps > self.turn { Err(Stop::Paused) } else { Ok(()) }
    }

    pub fn hold(&self, bytes: usize) -> Metered<()> {
        if bytes > self.bytes { Err(Stop::OutOfMemory) } else { Ok(()) }
    }
}

/// What a hash table of this many entries takes at worst: half empty, and while it is copied.
pub(crate) const fn table_bytes<Entry>(entries: usize) -> usize {
    entries * (size_of::<Entry>() + 1) * 3
}
