//! Shows how a long search is getting on, and lets Ctrl-C end it with what is known.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::arguments::Format;
use crate::program::checker::Statistics;
use crate::program::driver::Watcher;

const ERASE: &str = "\r\x1b[K";
const FIRST_AFTER: Duration = Duration::from_secs(2);
const PAUSE_IN_LOG: Duration = Duration::from_secs(10);
const PAUSE_ON_TERMINAL: Duration = Duration::from_millis(250);
/// What a shell gives for a process that Ctrl-C has killed.
const KILLED: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The line on standard error. On a terminal it is erased when this is dropped.
pub(super) struct Ticker {
    is_terminal: bool,
    began: Instant,
    /// When to show the next line, if ever.
    due: Mutex<Option<Instant>>,
}

pub(super) fn figures(statistics: &Statistics) -> String {
    let Statistics { states, transitions, bytes, seconds, .. } = *statistics;
    let (rate, size) = (transitions as f64 / seconds.max(1e-6), bytes / states.max(1));
    format!(
        "{states} states, {transitions} transitions in {seconds:.2} s: {rate:.0} a second, {size} bytes a state"
    )
}

impl Ticker {
    /// From now on, Ctrl-C stops the search, and a second one ends the process.
    pub fn start(format: Format) -> Self {
        // Without a handler, Ctrl-C only does what it always does.
        let _ = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(KILLED);
            }
        });
        let (is_terminal, began) = (io::stderr().is_terminal(), Instant::now());
        let due = (is_terminal || format == Format::Human).then(|| began + FIRST_AFTER);
        Self { is_terminal, began, due: Mutex::new(due) }
    }
}

impl Ticker {
    fn show_if_due(&self, line: impl FnOnce() -> String) {
        let (Ok(mut due), now) = (self.due.lock(), Instant::now()) else { return };
        if due.is_some_and(|due| now >= due) {
            let (pause, before, after) = match self.is_terminal {
                true => (PAUSE_ON_TERMINAL, ERASE, ""),
                false => (PAUSE_IN_LOG, "", "\n"),
            };
            *due = Some(now + pause);
            let _ = write!(io::stderr(), "{before}{}{after}", line());
        }
    }
}

impl Watcher for Ticker {
    fn show(&self, statistics: &Statistics) {
        self.show_if_due(|| format!("searching: {}", figures(statistics)));
    }

    fn show_tests(&self, decided: usize, all: usize) {
        self.show_if_due(|| format!("searching: {decided} of {all} tests are done"));
    }

    fn is_interrupted(&self) -> &AtomicBool {
        &IS_INTERRUPTED
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if self.is_terminal && self.began.elapsed() >= FIRST_AFTER {
            let _ = write!(io::stderr(), "{ERASE}");
        }
    }
}

/// Says which block is being derived. On a terminal each line replaces the last.
pub(super) struct Status {
    is_terminal: bool,
    is_wanted: bool,
}

impl Status {
    pub fn new(format: Format) -> Self {
        let is_terminal = io::stderr().is_terminal();
        Self { is_terminal, is_wanted: is_terminal || format == Format::Human }
    }

    pub fn show(&self, domain: &str, block: &str) {
        let (before, after) = if self.is_terminal { (ERASE, "") } else { ("", "\n") };
        if self.is_wanted {
            let _ = write!(io::stderr(), "{before}deriving {domain}.{block}{after}");
        }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        if self.is_terminal {
            let _ = write!(io::stderr(), "{ERASE}");
        }
    }
}
