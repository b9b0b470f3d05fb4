//! Writes a BIR model as Promela, for Spin. It knows nothing of Java.
//!
//! `docs/internals/promela.md` describes the model that it writes.

mod apart;
mod calls;
mod claim;
mod commands;
mod document;
mod expressions;
mod guards;
mod heap;
mod monitors;
mod pauses;
mod plan;
mod visibility;
mod writer;

use rustc_hash::FxHashSet;

use crate::program::bir::{Gap, Model, ProcId};
use expressions::{LONG, TrapTest, Wait, number, refusal, spelt};
use guards::{ME, Outcome};
use heap::{BIAS, FIXED, Heap};
use plan::{Key, Plan};
use visibility::Visibility;
use writer::{Stand, Stub, Writer, comment};

/// The most threads that a model can have, since a word has a bit for each.
pub(crate) const MOST_THREADS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sizes {
    /// All that are ever started.
    pub threads: usize,
    /// What the first thread and each other may allocate.
    pub first_words: usize,
    pub other_words: usize,
    /// How often a call may recur.
    pub recursion: usize,
}

impl Sizes {
    /// The processes of a thread whose recursive calls have their own.
    fn calls(self) -> usize {
        4 * self.recursion + 2
    }
}

/// What the Promela is to check. A model's temporal property, if it has one, is checked alone.
pub(crate) struct Request {
    /// Names of the model's own properties.
    pub failures: Vec<String>,
    pub wants_deadlock: bool,
    pub sizes: Sizes,
}

/// Where a run leaves what the Promela covers.
pub(crate) struct Hole {
    pub cause: Cause,
    /// The procedure and the command, if it is at one.
    pub command: Option<(ProcId, usize)>,
}

#[derive(Clone)]
pub(crate) enum Cause {
    Gap(Gap, String),
    Inexpressible(&'static str),
}

pub(crate) struct Translation {
    pub text: String,
    /// The commands at which a thread may pause, and the atomic procedures before whose calls it may.
    /// A trail counts how many of those each transaction passes.
    pub points: FxHashSet<(ProcId, usize)>,
    pub atomic_points: FxHashSet<ProcId>,
    /// By the numbers that a trail gives.
    pub holes: Vec<Hole>,
    /// A bound on the size of a state.
    pub bytes: usize,
    /// Whether its claim accepts by a cycle.
    pub has_cycles: bool,
}

/// The error names what Promela cannot express, where no run could be checked without it.
pub(crate) fn translate(model: &Model, request: &Request) -> Result<Translation, &'static str> {
    let plan = plan::Plan::new(model, request);
    let heap = heap::Heap::new(&plan)?;
    document::write(writer::Writer::new(&plan, &heap))
}
