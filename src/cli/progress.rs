//! Shows how a long search is getting on, and lets Ctrl-C end it with what is known.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::arguments::Format;
use crate::program::checker::Statistics;

const FIRST_AFTER: Duration = Duration::from_secs(2);
/// In a log, and on a terminal.
const PAUSES: [Duration; 2] = [Duration::from_secs(10), Duration::from_millis(250)];
/// What a shell gives for a process that Ctrl-C has killed.
const KILLED: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A second Ctrl-C ends the process at once.
pub(super) fn catch_interrupts() -> &'static AtomicBool {
    // Without a handler, Ctrl-C only does what it always does.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(KILLED);
        }
    });
    &IS_INTERRUPTED
}

pub(super) struct Meter {
    is_terminal: bool,
    began: Instant,
    /// When to show the next line, if ever.
    due: Mutex<Option<Instant>>,
}

pub(super) fn figures(statistics: &Statistics) -> String {
    let Statistics { states, transitions, bytes, seconds, .. } = *statistics;
    let (rate, each) = (transitions as f64 / seconds.max(1e-6), bytes / states.max(1));
    format!(
        "{states} states, {transitions} transitions in {seconds:.2} s: {rate:.0} a second, {each} bytes a state"
    )
}

impl Meter {
    pub fn new(format: Format) -> Self {
        let (is_terminal, began) = (io::stderr().is_terminal(), Instant::now());
        let due = (is_terminal || format == Format::Human).then(|| began + FIRST_AFTER);
        Self { is_terminal, began, due: Mutex::new(due) }
    }

    pub fn show(&self, statistics: &Statistics) {
        let (Ok(mut due), now) = (self.due.lock(), Instant::now()) else { return };
        if due.is_some_and(|due| now >= due) {
            *due = Some(now + PAUSES[usize::from(self.is_terminal)]);
            let (before, after) = if self.is_terminal { ("\r\x1b[K", "") } else { ("", "\n") };
            let _ = write!(io::stderr(), "{before}searching: {}{after}", figures(statistics));
        }
    }

    pub fn clear(&self) {
        if self.is_terminal && self.began.elapsed() >= FIRST_AFTER {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
