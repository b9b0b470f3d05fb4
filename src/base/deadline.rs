//! The limit on wall time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// When work must stop. Passing it makes a run's verdict `unknown`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    end: Option<Instant>,
    /// While this is set, the deadline has passed.
    alarm: Option<&'static AtomicBool>,
}

impl Deadline {
    pub const NEVER: Self = Self { end: None, alarm: None };

    pub fn after(limit: Duration) -> Self {
        Self::NEVER.in_just(limit)
    }

    /// Another time, with the same alarm.
    pub fn in_just(self, limit: Duration) -> Self {
        Self { end: Instant::now().checked_add(limit), ..self }
    }

    pub fn with_alarm(self, alarm: &'static AtomicBool) -> Self {
        Self { alarm: Some(alarm), ..self }
    }

    pub fn remaining(self) -> Option<Duration> {
        if self.alarm.is_some_and(|alarm| alarm.load(Ordering::Relaxed)) {
            return Some(Duration::ZERO);
        }
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// That of the first of several jobs that share the time left equally.
    pub fn share(self, sharers: usize) -> Self {
        self.remaining().map_or(self, |left| self.in_just(left / sharers as u32))
    }

    /// The same, unless that leaves less than this.
    pub fn at_least(self, limit: Duration) -> Self {
        self.remaining().map_or(self, |left| self.in_just(left.max(limit)))
    }

    pub fn has_passed(self) -> bool {
        self.remaining() == Some(Duration::ZERO)
    }
}
