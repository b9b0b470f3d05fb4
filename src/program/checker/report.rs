//! What the checker finds.

use super::recording::Wait;
use super::{Bound, Recording, Witness};
use crate::program::bir::{Gap, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    /// One of those that the model declares.
    Declared(u32),
    Deadlock,
    Race,
    /// No fair run goes on for ever.
    Termination,
    /// A search takes one alone, in a model that has no other.
    Temporal(u32),
}

impl Property {
    pub const TERMINATION: &str = "termination";

    /// Those that are checked unless others are named.
    pub fn by_default(model: &Model) -> impl Iterator<Item = Self> {
        Self::all(model).filter(|&property| property != Self::Termination || !model.only.is_empty())
    }

    pub fn all(model: &Model) -> impl Iterator<Item = Self> {
        let declared = (0..model.properties.len() as u32).map(Self::Declared);
        let temporal = (0..model.temporals.len() as u32).map(Self::Temporal);
        // The user's own property may have that name.
        let mut written = declared.clone().chain(temporal.clone());
        let is_taken = written.any(|property| property.name(model) == Self::TERMINATION);
        let termination = (!is_taken).then_some(Self::Termination);
        let all = declared.chain([Self::Deadlock, Self::Race]).chain(termination).chain(temporal);
        all.filter(|property| {
            model.only.is_empty() || model.only.iter().any(|kept| kept == property.name(model))
        })
    }

    /// Whether every violation shows in one state.
    pub fn is_safety(self) -> bool {
        !matches!(self, Self::Termination | Self::Temporal(_))
    }

    pub fn name(self, model: &Model) -> &str {
        match self {
            Self::Declared(at) => &model.properties[at as usize],
            Self::Deadlock => "deadlock",
            Self::Race => "race",
            Self::Termination => Self::TERMINATION,
            Self::Temporal(at) => &model.temporals[at as usize].name,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub outcomes: Vec<(Property, Outcome)>,
    /// Why the search was not complete, unless it stopped at a violation.
    pub reasons: Vec<UnknownReason>,
    /// Runs that end at an `unlinked` gap, and so show what else has to be extracted.
    pub unlinked_runs: Vec<Witness>,
    pub statistics: Statistics,
    /// Why a temporal property holds only vacuously, if it does.
    pub vacuity: Option<String>,
    /// What a proof takes for granted.
    pub assumptions: Vec<String>,
    /// What some run has warned of.
    pub warnings: Vec<(Place, String)>,
}

impl Report {
    /// Takes the outcomes of a more thorough search for some of the same properties.
    pub(super) fn revise(&mut self, later: Self) {
        for (property, outcome) in later.outcomes {
            let earlier = self.outcomes.iter_mut().find(|(known, _)| *known == property);
            *earlier.expect("it was searched before") = (property, outcome);
        }
        self.reasons.extend(later.reasons);
        self.unlinked_runs.extend(later.unlinked_runs);
        self.assumptions.extend(later.assumptions);
        self.assumptions.sort();
        self.assumptions.dedup();
        self.statistics = later.statistics;
    }
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Holds,
    Violated(Box<Counterexample>),
    Unknown,
}

/// Of the last exhaustive search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statistics {
    pub states: usize,
    pub transitions: u64,
    pub bytes: usize,
    pub seconds: f64,
    /// How often the search began again, having learnt that some data is unprotected.
    pub restarts: u32,
    /// In a search that bounds preemptions: it has been through every run with at most this many.
    pub safe_preemptions: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Gap(Gap),
    Bound(Bound),
    /// The model breaks a rule of BIR that only running it shows.
    Fault(&'static str),
    /// A violation was found that its replay does not show.
    Unconfirmed,
    /// A violation on tokens, that no numbers follow.
    Spurious,
    /// A run never gets to the state from which a temporal property reads it.
    NeverBegins,
    /// Every run is dropped.
    NoRun,
    /// A run can go round a loop, and `termination` was sought without [`Options::expects_loops`].
    ///
    /// [`Options::expects_loops`]: super::Options::expects_loops
    Loops,
    Interrupted,
    /// These two are Spin's: what Promela cannot express, and a search that proves nothing.
    Inexpressible(&'static str),
    Bitstate,
    /// What a symbolic execution cannot follow.
    Unencodable(&'static str),
    /// An engine for unbounded programs has given up, and its text says why.
    Unproved,
}

impl Obstacle {
    pub fn is_of_unbounded_engine(self) -> bool {
        matches!(self, Self::Unencodable(_) | Self::Unproved)
    }
}

/// An obstacle, with where it was met.
#[derive(Clone, Debug)]
pub(crate) struct UnknownReason {
    pub obstacle: Obstacle,
    /// What a gap says of itself.
    pub text: String,
    pub place: Option<Place>,
    /// The library procedure that was called at `place`.
    pub call: Option<String>,
}

impl UnknownReason {
    /// Whether a larger model would not have it. A gap's text says what is to be linked.
    pub fn is_unlinked(&self) -> bool {
        matches!(self.obstacle, Obstacle::Gap(Gap::Unlinked) | Obstacle::Loops)
    }
}

impl From<Obstacle> for UnknownReason {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, text: String::new(), place: None, call: None }
    }
}

/// A line of the user's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    /// Without its folders.
    pub fn brief(&self) -> String {
        let file = self.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { file, line: self.line }.to_string()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// A violation that has been replayed without any reduction.
#[derive(Debug)]
pub(crate) struct Counterexample {
    pub message: String,
    /// The lines at fault, each with what happens there.
    pub places: Vec<(Place, String)>,
    pub steps: Vec<Step>,
    /// The first of the steps that repeat for ever.
    pub cycle: Option<usize>,
    pub waiters: Vec<Waiter>,
    pub output: String,
    /// The numbers that its steps choose.
    pub inputs: Vec<i64>,
    pub witness: Witness,
    /// Only if a report page is wanted.
    pub recording: Option<Recording>,
    /// The races on other variables.
    pub others: Vec<Counterexample>,
}

/// What one thread does on one line.
#[derive(Debug)]
pub(crate) struct Step {
    pub thread: String,
    pub place: Place,
    /// In words, and in order.
    pub events: Vec<String>,
    /// The variables assigned, with their new values.
    pub changes: Vec<(String, String)>,
    /// How many steps of this thread are left out just before this one.
    pub omitted: usize,
}

/// A thread in a deadlock.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Waiter {
    pub thread: String,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub holds: Vec<String>,
    /// In words that follow "waits".
    pub waits: String,
    /// The threads that stand in its way.
    pub blockers: Vec<String>,
    /// The same by numbers, for a recording.
    #[serde(skip)]
    pub(super) wait: Wait,
}
