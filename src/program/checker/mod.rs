//! The built-in explicit-state model checker, which explores every run of a BIR model. It knows
//! nothing of Java.
//!
//! - `program` and `layout` compile a model, and `machine` interprets it.
//! - `search` decides the properties, and stores its `states`. It finds data races in
//!   `search::races`, deadlocks with `deadlock`, and violations of LTL with `temporal`.
//! - `trace` replays each violation without the reductions, and puts it into words.
//! - `guide`, `stepper` and `lazy_runner` lend the interpreter to Spin's back end, to the
//!   reductions and to the linker.
//!
//! The manual's page on the checker says why each reduction keeps every verdict.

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
pub(crate) use layout::Address;
pub(crate) use lazy_runner::{Growing, Growth, Halt, LazyRunner};
pub(crate) use machine::Trust;
pub(crate) use options::{Bound, Control, Limits, Options, Reduction};
pub(crate) use recording::{Recording, Tokens};
pub(crate) use report::{
    Counterexample, Obstacle, Outcome, Place, Property, Report, Statistics, Step, UnknownReason,
    Waiter,
};
pub(crate) use rounding::{is_approximate, is_rounded};
pub(crate) use search::check;
pub(crate) use stepper::{Position, Stepper};
pub(crate) use trace::Replayer;
pub(crate) use witness::{Stretch, Witness};

// What most of the modules below work with.
use deadlock::Waits;
use machine::{Choices, End, Heap, Level, Levels, Machine, RunMode, Start, Tick};
use program::{Instruction, Opcode, Program};
use states::{Root, Store};
use witness::Move;
