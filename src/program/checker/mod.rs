//! The built-in checker: explores every run of a BIR model. It knows nothing of Java.
//!
//! `docs/internals/model-checker.md` says why each reduction keeps every verdict.

mod clock;
mod coverage;
mod deadlock;
mod guide;
mod layout;
mod lazy_runner;
mod machine;
mod observer;
mod options;
mod program;
mod recording;
mod report;
mod rounding;
mod search;
mod states;
mod stepper;
mod temporal;
mod trace;
mod witness;

pub(crate) use guide::{Cue, Guide, sample};
pub(crate) use lazy_runner::{Growing, Growth, Halt, LazyRunner};
pub(crate) use options::{Bound, Control, Limits, Options, Reduction};
pub(crate) use recording::{Recording, Tokens};
pub(crate) use report::{
    Counterexample, Obstacle, Outcome, Place, Property, Report, Statistics, Step, UnknownReason,
    Waiter,
};
pub(crate) use search::check;
pub(crate) use stepper::{Address, Position, Stepper};
pub(crate) use trace::Replayer;
pub(crate) use witness::{Stretch, Witness};
