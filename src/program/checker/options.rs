//! What the checker is asked, and how far it may go.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Obstacle, Property, Statistics};
use crate::base::deadline::Deadline;

/// A way to do less work. None changes a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    RandomSearch,
    /// The two ways in which the random search schedules a run.
    Pct,
    Pos,
    Transactions,
    Protected,
    Local,
    Dead,
    Canonical,
    Symmetry,
    /// Of a typestate: searching only for what data flow suspects.
    Dataflow,
    /// Of a Java program: the models that stand in for slower bytecode.
    Models,
}

impl Reduction {
    pub const ALL: [(Self, &str); 11] = [
        (Self::RandomSearch, "quick"),
        (Self::Pct, "pct"),
        (Self::Pos, "pos"),
        (Self::Transactions, "transactions"),
        (Self::Protected, "protected"),
        (Self::Local, "local"),
        (Self::Dead, "dead"),
        (Self::Canonical, "canonical"),
        (Self::Symmetry, "symmetry"),
        (Self::Dataflow, "dataflow"),
        (Self::Models, "models"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Objects,
    Threads,
    Frames,
    Choices,
    Memory,
    Time,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub objects: usize,
    pub threads: usize,
    pub frames: usize,
    pub choices: u32,
    pub megabytes: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        objects: 1_000_000,
        threads: 1000,
        frames: 10_000,
        choices: 65_536,
        megabytes: 2048,
    };

    pub(super) fn bytes(&self) -> usize {
        self.megabytes.saturating_mul(1 << 20)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub properties: Vec<Property>,
    /// Whether to go on after the first violation.
    pub wants_all: bool,
    /// Whether an endless run counts only if it is weakly fair.
    pub is_fair: bool,
    /// Whether `termination` judges loops, which needs a costlier model and search. Otherwise it
    /// holds only where there is no loop at all.
    pub expects_loops: bool,
    /// Whether runs are searched in the order of their preemptions, which proves nothing.
    pub bounds_preemptions: bool,
    pub switched_off: Vec<Reduction>,
    pub limits: Limits,
    pub workers: usize,
    pub seed: u64,
}

impl Options {
    /// For running a model on one worker, without searching it.
    pub(super) fn for_running(switched_off: &[Reduction]) -> Self {
        Self {
            properties: Vec::new(),
            wants_all: false,
            is_fair: false,
            expects_loops: false,
            bounds_preemptions: false,
            switched_off: switched_off.to_vec(),
            limits: Limits::DEFAULT,
            workers: 1,
            seed: 0,
        }
    }
    pub fn uses(&self, reduction: Reduction) -> bool {
        !self.switched_off.contains(&reduction)
    }

    /// For a replay that compares its states: each step stands alone, and no thread is moved.
    pub(super) fn stepwise(&self) -> Self {
        Self { switched_off: vec![Reduction::Transactions, Reduction::Symmetry], ..self.clone() }
    }

    pub(super) fn wants(&self, property: Property) -> bool {
        self.properties.contains(&property)
    }
}

/// How a search is watched and stopped from outside.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    pub deadline: Deadline,
    pub is_interrupted: &'a AtomicBool,
    /// Called often.
    pub progress: &'a (dyn Fn(&Statistics) + Sync),
}

impl Control<'_> {
    pub fn go_on(&self) -> Result<(), Obstacle> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            Err(Obstacle::Interrupted)
        } else if self.deadline.has_passed() {
            Err(Obstacle::Bound(Bound::Time))
        } else {
            Ok(())
        }
    }
}
