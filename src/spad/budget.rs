//! An engine's budget of steps, time and memory. Running out is an error value, so an engine that
//! was cut short cannot give an answer.

use crate::base::deadline::Deadline;

/// The clock is read once in this many steps. A step takes some tens of nanoseconds.
const STEPS_BETWEEN_READINGS: u64 = 4096;
/// The process's memory is dearer to read.
const STEPS_BETWEEN_WEIGHINGS: u64 = 4 * STEPS_BETWEEN_READINGS;

/// Tells how many bytes the whole process holds.
pub(crate) type Gauge = fn() -> usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Its time slice is over. It may be resumed.
    Paused,
    OutOfTime,
    OutOfMemory,
    /// It met something past a fixed limit, which neither time nor memory would mend.
    TooLarge,
}

pub(crate) type Budgeted<T> = Result<T, Stop>;

/// `None` for what passes a fixed limit.
pub(crate) fn if_small<T>(result: Budgeted<T>) -> Budgeted<Option<T>> {
    match result {
        Err(Stop::TooLarge) => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) struct Budget {
    pub deadline: Deadline,
    steps: u64,
    next_reading: u64,
    slice: u64,
    bytes: usize,
    /// With the most that it may show.
    gauge: Option<(Gauge, usize)>,
    next_weighing: u64,
}

impl Budget {
    /// For a time slice of this many steps, by an engine that may hold this many bytes.
    pub fn new(deadline: Deadline, slice: u64, bytes: usize) -> Self {
        Self { deadline, steps: 0, next_reading: 0, slice, bytes, gauge: None, next_weighing: 0 }
    }

    /// Also stops when the whole process holds more than this.
    pub fn watching(self, gauge: Option<Gauge>, bytes: usize) -> Self {
        Self { gauge: gauge.map(|gauge| (gauge, bytes)), ..self }
    }

    /// Lengthens the slice, so that it has room for this many more steps.
    pub fn allow(&mut self, steps: usize) {
        self.slice = self.slice.max(self.steps.saturating_add(steps as u64));
    }

    /// For work that only the fixed limits can stop.
    pub fn unlimited() -> Self {
        Self::new(Deadline::NEVER, u64::MAX, usize::MAX)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// For work that cannot be resumed: it goes on past the end of the slice.
    pub fn spend(&mut self, steps: usize) -> Budgeted<()> {
        self.steps += steps as u64;
        if self.steps >= self.next_reading {
            self.next_reading = self.steps + STEPS_BETWEEN_READINGS;
            if self.deadline.has_passed() {
                return Err(Stop::OutOfTime);
            }
            if let Some((gauge, most)) = self.gauge.filter(|_| self.steps >= self.next_weighing) {
                self.next_weighing = self.steps + STEPS_BETWEEN_WEIGHINGS;
                return if gauge() > most { Err(Stop::OutOfMemory) } else { Ok(()) };
            }
        }
        Ok(())
    }

    /// For work that can be tried again: it may pause here. Slices grow, so it finishes in the end.
    pub fn proceed(&mut self, steps: usize) -> Budgeted<()> {
        self.spend(steps)?;
        if self.steps > self.slice { Err(Stop::Paused) } else { Ok(()) }
    }

    /// Fails if the engine may not hold this much memory.
    pub fn hold(&self, bytes: usize) -> Budgeted<()> {
        if bytes > self.bytes { Err(Stop::OutOfMemory) } else { Ok(()) }
    }
}

/// What a hash table of this many entries takes at worst: half empty, and while it is copied.
pub(crate) const fn table_bytes<Entry>(entries: usize) -> usize {
    entries * (size_of::<Entry>() + 1) * 3
}
