//! Runs the engines for unbounded programs beside the explicit search, until either has an answer.
//!
//! They wait while the search is young, so most programs never meet them. After that they take a
//! small share of the time, unless the search is unlikely to end or leaves a core idle.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use super::unbounded::{Portfolio, Schedule};
use super::{Failure, Searcher};
use crate::program::checker::{Obstacle, Property, UnknownReason};

const HEAD_START: Duration = Duration::from_millis(500);
/// For each second that the engines take beside the search, it has run this many. Their first
/// turns, which show whether they are needed, count half.
const SHARE: u32 = 16;
const FIRST_TURNS: Duration = Duration::from_millis(300);

struct Pacer<'a> {
    began: Instant,
    /// Whether the engines are held back only by the head start.
    is_eager: bool,
    properties: &'a [Property],
    progress: Mutex<Progress>,
    has_changed: Condvar,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
struct Progress {
    /// What the search has left open, once it has ended.
    left_open: Option<Vec<Property>>,
    /// The time that the engines have taken, and when their current turn began.
    spent: Duration,
    turn_began: Option<Instant>,
}

impl<'a> Pacer<'a> {
    fn new(properties: &'a [Property], is_eager: bool) -> Self {
        let (progress, has_changed, is_cancelled) = Default::default();
        Self { began: Instant::now(), is_eager, properties, progress, has_changed, is_cancelled }
    }

    fn leave(&self, open: Vec<Property>) {
        self.is_cancelled.store(open.is_empty(), Ordering::Relaxed);
        self.progress.lock().expect("nothing panics while it is held").left_open = Some(open);
        self.has_changed.notify_all();
    }
}

impl Schedule for Pacer<'_> {
    fn wait(&self, turn: Duration, is_needed: bool) -> Vec<Property> {
        let mut progress = self.progress.lock().expect("nothing panics while it is held");
        let last_turn = progress.turn_began.map_or(Duration::ZERO, |began| began.elapsed());
        progress.spent += last_turn;
        let taken = progress.spent + turn;
        let share = if self.is_eager || is_needed {
            Duration::ZERO
        } else {
            (taken - taken.min(FIRST_TURNS) / 2) * SHARE
        };
        let delay = share.max(HEAD_START).saturating_sub(self.began.elapsed());
        let waited = self
            .has_changed
            .wait_timeout_while(progress, delay, |progress| progress.left_open.is_none());
        let (mut progress, _) = waited.expect("nothing panics while it is held");
        progress.turn_began = Some(Instant::now());
        progress.left_open.clone().unwrap_or_else(|| self.properties.to_vec())
    }

    fn is_wanted(&self) -> bool {
        !self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Ends the engines' work, if the search panics.
struct Cancelling<'a>(&'a Pacer<'a>);

impl Drop for Cancelling<'_> {
    fn drop(&mut self) {
        self.0.leave(Vec::new());
    }
}

/// The engines, with no search.
pub(super) fn alone(searcher: &mut Searcher, portfolio: &Portfolio) -> Vec<UnknownReason> {
    let pacer = Pacer::new(&portfolio.search.options.properties, true);
    pacer.leave(searcher.open());
    let mut reasons = searcher.adopt(portfolio.run(&pacer));
    reasons.extend(searcher.control.go_on().err().map(UnknownReason::from));
    reasons
}

/// Gives the reasons for which properties are left open.
pub(super) fn search(
    searcher: &mut Searcher,
    portfolio: &Portfolio,
    explicit: impl FnOnce(&mut Searcher) -> Result<Vec<UnknownReason>, Failure>,
) -> Result<Vec<UnknownReason>, Failure> {
    let (model, options) = (&*portfolio.search.model, &portfolio.search.options);
    let is_eager = !model.starts_threads() && options.workers > 1;
    let pacer = Pacer::new(&options.properties, is_eager);
    // Whatever heeds the deadline heeds this too. It is one byte for each search.
    let is_overtaken: &AtomicBool = Box::leak(Box::default());
    searcher.control.deadline = searcher.control.deadline.with_alarm(is_overtaken);
    let (reasons, mut results) = std::thread::scope(|scope| {
        let engines = scope.spawn(|| {
            let results = portfolio.run(&pacer);
            let needs_linking =
                results.is_needed && results.reasons.iter().any(UnknownReason::is_unlinked);
            let is_done = !results.findings.is_empty()
                && results.open(&options.properties, options.wants_all).is_empty();
            is_overtaken.store(needs_linking || is_done, Ordering::Relaxed);
            results
        });
        let _cancelling = Cancelling(&pacer);
        let reasons = explicit(searcher);
        pacer.leave(if reasons.as_deref().is_ok_and(is_for_size) {
            searcher.open()
        } else {
            Vec::new()
        });
        (reasons, engines.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let mut reasons = reasons?;
    if is_overtaken.swap(false, Ordering::Relaxed) {
        reasons.clear();
    }
    results.reasons.retain(|reason| {
        reason.is_unlinked() || reason.obstacle.is_of_unbounded_engine() && is_for_size(&reasons)
    });
    reasons.extend(searcher.adopt(results));
    Ok(reasons)
}

/// Whether a search has failed for the size of the program or of its data, and for nothing else.
fn is_for_size(reasons: &[UnknownReason]) -> bool {
    let is_size = |reason: &UnknownReason| {
        matches!(reason.obstacle, Obstacle::Bound(_) | Obstacle::Spurious | Obstacle::Unconfirmed)
    };
    reasons.iter().all(is_size)
}
