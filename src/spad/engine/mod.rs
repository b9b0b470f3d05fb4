//! Decides whether a bad set can be reached, with a portfolio of four engines.
//!
//! | `--method` | Module |
//! |---|---|
//! | `search` | `search` |
//! | `prefix`, `summary` | `saturation` |
//! | `counting` | `coverability` |
//!
//! An engine's witness is replayed on the ground rules (`replay`) before anyone sees it.

pub(in crate::spad) mod coverability;
mod portfolio;
mod problem;
mod replay;
pub(crate) mod saturation;
mod script;
mod search;
mod sites;
mod space;
mod steps;
mod tree;
mod visits;

use std::sync::Arc;
use std::time::Duration;

pub use replay::{TraceMove, TraceStep};
pub(crate) use saturation::prefix::Language;

use super::budget::{Budget, Budgeted, Gauge};
use super::system::System;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Abandoned, supervise};
use problem::Problem;
use replay::{Witness, replay};
use script::{MAX_STEPS, Script};
use space::{Configuration, Move, Space, Step, Store};
use visits::{Run, Visit, Visits};

/// A way to decide a bad set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Breadth-first search. It finds a shortest witness, and proves systems that have few terms.
    Search,
    /// The N-prefix abstraction, with N rising. It decides systems without handshakes.
    Prefix,
    /// Procedure summaries. They decide one recursive thread beside finite ones.
    Summary,
    /// Counting threads and frames. It proves invariants for any number of them.
    Counting,
}

impl Method {
    pub(crate) const ALL: [Self; 4] = [Self::Search, Self::Prefix, Self::Summary, Self::Counting];

    /// As `--method` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Prefix => "prefix",
            Self::Summary => "summary",
            Self::Counting => "counting",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// For all the bad sets together.
    pub timeout: Duration,
    pub megabytes: usize,
    /// With it, `megabytes` is for the whole process. Without it, the engines go by their estimates.
    pub gauge: Option<Gauge>,
    /// The only one to use.
    pub method: Option<Method>,
    /// Runs the prefix abstraction alone, at this depth alone.
    pub depth: Option<u16>,
    pub wants_language: bool,
    /// Whether to write each invariant's proof obligations.
    pub wants_script: bool,
    /// The work after which an engine gives up.
    pub most_steps: u64,
}

impl Options {
    pub const TIMEOUT_SECONDS: u64 = 30;
    pub const MEGABYTES: usize = 1024;
    pub const MAX_DEPTH: u16 = 1000;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(Self::TIMEOUT_SECONDS),
            megabytes: Self::MEGABYTES,
            method: None,
            depth: None,
            gauge: None,
            wants_language: false,
            wants_script: false,
            most_steps: u64::MAX,
        }
    }
}

/// What the engines have established on the way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// The terms that the search has stored.
    pub states: usize,
    /// No run with at most this many steps reaches the bad set.
    pub safe_steps: Option<usize>,
    /// Nor does any with at most this many handshakes, however many other steps it has.
    pub safe_handshakes: Option<usize>,
    /// The depth that the prefix abstraction has come to.
    pub depth: u16,
    pub language: Option<Language>,
    pub invariant: Option<Invariant>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub seconds: f64,
}

/// What is true of every reachable term, and of no bad one.
#[derive(Clone, Debug)]
pub(crate) struct Invariant {
    /// In the system's own names.
    pub clauses: Vec<String>,
    /// Its proof obligations in SMT-LIB, if they were asked for.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub script: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    /// With the reason.
    Holds(Method, String),
    Violated(Method, Witness),
    Unknown(Limit, String),
}

/// What kept a bad set from being decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    Method,
    /// A bug.
    Failure,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub property: String,
    pub conclusion: Conclusion,
    pub progress: Progress,
}

enum Answer {
    /// With the reason.
    Safe(String),
    Excluded(Invariant),
    Reached(Witness),
    /// More time would not help this engine.
    Undecided(String),
}

trait Engine {
    fn bytes(&self) -> usize;
    /// Goes on from where it last stopped.
    fn advance(&mut self, budget: &mut Budget, progress: &mut Progress) -> Budgeted<Answer>;
}

/// Whether a system can reach one of its bad sets.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub system: &'a Arc<System>,
    /// The set's position.
    pub bad: usize,
}

pub(crate) fn verify(chosen: &[Question], options: &Options) -> Vec<Outcome> {
    /// Of several sets, each first gets at most this part of the time, so that no hard one starves the rest.
    const FIRST_SHARE: usize = 8;
    let deadline = Deadline::after(options.timeout);
    let decide = |question, parts: usize| {
        let share = deadline.remaining().map_or(Duration::MAX, |left| left.div_f64(parts as f64));
        decide(question, options, Deadline::after(share))
    };
    let first_share =
        |done| if chosen.len() == 1 { 1 } else { FIRST_SHARE.max(chosen.len() - done) };
    let mut outcomes: Vec<_> =
        chosen.iter().enumerate().map(|(done, &bad)| decide(bad, first_share(done))).collect();
    let is_open = |&position: &usize| {
        matches!(outcomes[position].conclusion, Conclusion::Unknown(Limit::Time, _))
    };
    let open: Vec<_> = (0..chosen.len()).filter(is_open).collect();
    for (done, &position) in open.iter().enumerate().filter(|_| !deadline.has_passed()) {
        let again = decide(chosen[position], open.len() - done);
        let is_further = again.progress.states >= outcomes[position].progress.states;
        if is_further || !matches!(again.conclusion, Conclusion::Unknown(..)) {
            outcomes[position] = again;
        }
    }
    outcomes
}

/// The work has a thread of its own, for a deep stack.
fn decide(Question { system, bad }: Question, options: &Options, deadline: Deadline) -> Outcome {
    let property = system.bad[bad].name.clone();
    let (system, options) = (Arc::clone(system), options.clone());
    let work = move || {
        let mut progress = Progress::default();
        (portfolio::run(&system, &system.bad[bad], &options, deadline, &mut progress), progress)
    };
    let began = std::time::Instant::now();
    let supervised =
        if deadline.has_passed() { Err(Abandoned::OutOfTime) } else { supervise(deadline, work) };
    let failure = || Conclusion::Unknown(Limit::Failure, "an engine failed".to_owned());
    let (conclusion, progress) = match supervised {
        Ok(found) => found,
        Err(Abandoned::OutOfTime) => (portfolio::out_of_time(), Progress::default()),
        Err(Abandoned::Panicked) => (failure(), Progress::default()),
    };
    let progress = Progress { seconds: began.elapsed().as_secs_f64(), ..progress };
    Outcome { property, conclusion, progress }
}
