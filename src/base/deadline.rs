//! The limit on wall time.

use std::time::{Duration, Instant};

/// When work must stop. Passing it makes a run's verdict `unknown`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(limit: Duration) -> Self {
        Self(Instant::now().checked_add(limit))
    }

    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// That of the first of several jobs that share the time left equally.
    pub fn share(self, sharers: usize) -> Self {
        self.remaining().map_or(self, |left| Self::after(left / sharers as u32))
    }

    /// The same, unless that leaves less than this.
    pub fn at_least(self, limit: Duration) -> Self {
        self.remaining().map_or(self, |left| Self::after(left.max(limit)))
    }

    pub fn has_passed(self) -> bool {
        self.remaining() == Some(Duration::ZERO)
    }
}
