//! Symbolic execution of BIR, on which the engines for unbounded programs are built.
//!
//! `executor` runs one transaction from a symbolic `state`. `bounded` does that again and again, to
//! find bugs. `graph` generalises the states until there are finitely many, which gives the Horn
//! clauses and the SMV model. The rewrite system explores each thread alone.
//! See `docs/internals/unbounded-programs.md`.

mod bounded;
mod boxes;
mod condition;
mod encoder;
mod executor;
mod expansion;
mod graph;
mod hypotheses;
mod layout;
mod location;
mod path;
mod spelling;
mod state;
mod term;

pub(crate) use bounded::BoundedSearch;
pub(crate) use condition::Condition;
pub(crate) use encoder::{Encoder, Theory};
pub(crate) use executor::{
    COUNTER_LIMIT, Executor, Form, HEAP_SUFFICES, Mode, Outcome, STACK_SUFFICES, Variables,
};
pub(crate) use expansion::Goal;
pub(crate) use graph::{Edge, Graph, Target};
pub(crate) use layout::Layout;
pub(crate) use path::{Blocker, Ending, Path, RacyAccess, Signal};
pub(crate) use spelling::{Identifiers, Spelling};
pub(crate) use state::{State, Static, Status, Value};
pub(crate) use term::{Inputs, Node, Operator, Sort, Term, Terms, bits, signed};

use crate::program::checker::{
    Counterexample, Obstacle, Options, Property, Replayer, UnknownReason, Witness,
};

/// What an engine is asked, and how it is stopped.
#[derive(Clone, Copy)]
pub(crate) struct Task<'t> {
    pub layout: &'t Layout<'t>,
    pub options: &'t Options,
    /// Called often. It may also hold the engine back.
    pub may_go_on: &'t dyn Fn() -> bool,
}

/// Why some work has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// A hypothesis was false, so the work must begin again.
    Revised,
    /// The program has this.
    TooLarge(&'static str),
    Stopped,
}

/// What an engine has established of a property.
pub(crate) enum Finding {
    Proof(Proof),
    /// It has been replayed on the engine's model.
    Violation(Box<Counterexample>),
}

#[derive(Clone, Default)]
pub(crate) struct Proof {
    /// In words that follow "in every run, by".
    pub means: String,
    /// In the program's names.
    pub invariant: Vec<String>,
    pub assumptions: Vec<String>,
}

/// What an engine has found, and why it has not found more.
#[derive(Default)]
pub(crate) struct Answer {
    pub findings: Vec<(Property, Finding)>,
    pub reasons: Vec<UnknownReason>,
    /// Runs that end at an `unlinked` gap.
    pub unlinked_runs: Vec<Witness>,
    /// Whether more time would not help.
    pub is_final: bool,
}

impl Task<'_> {
    pub fn go_on(&self) -> Result<(), Halt> {
        if (self.may_go_on)() { Ok(()) } else { Err(Halt::Stopped) }
    }

    pub fn wants(&self, property: Property) -> bool {
        self.options.properties.contains(&property)
    }

    /// The violation that a run shows, if it does.
    pub fn replay(&self, property: Property, witness: &Witness) -> Option<Finding> {
        let found = Replayer::new(self.layout.model, self.options, None)
            .confirm(property, witness, false)?;
        Some(Finding::Violation(Box::new(found)))
    }
}

impl Answer {
    pub fn given_up(halt: Halt) -> Self {
        match halt {
            Halt::TooLarge(what) => Self::unproved(Obstacle::Unencodable(what).into()),
            Halt::Revised | Halt::Stopped => Self::default(),
        }
    }

    pub fn unproved(reason: UnknownReason) -> Self {
        Self { reasons: vec![reason], is_final: true, ..Self::default() }
    }

    pub fn prove(&mut self, properties: &[Property], proof: &Proof) {
        self.findings
            .extend(properties.iter().map(|&property| (property, Finding::Proof(proof.clone()))));
    }
}

/// An engine's reason for giving up, which is "what happened; what to try".
pub(crate) fn unproved(text: &str) -> UnknownReason {
    UnknownReason { text: text.to_owned(), ..Obstacle::Unproved.into() }
}

/// Repeats some work until no hypothesis is revised during it.
pub(crate) fn until_stable<T>(mut work: impl FnMut() -> Result<T, Halt>) -> Result<T, Halt> {
    loop {
        match work() {
            Err(Halt::Revised) => {}
            result => return result,
        }
    }
}
