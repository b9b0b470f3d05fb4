//! A violating run with the state after each step, for a debugger. Only what changes is stored.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::program::bir::{Operand, Target};

/// The variables that have abstractions, each with a number for which `token` classifies a value.
pub(crate) struct Tokens<'a> {
    pub bound: &'a FxHashMap<Target, usize>,
    pub token: &'a mut dyn FnMut(usize, Operand) -> Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Recording {
    pub threads: Vec<String>,
    pub moments: Vec<Moment>,
    /// What changes after the last moment, up to the state that is wrong.
    pub end: Changes,
    /// The first of the moments that repeat for ever.
    pub cycle: Option<usize>,
    /// The moment before which the middle of a very long run is left out.
    pub gap: Option<usize>,
    /// Of the threads that are deadlocked in the end, or that never move in the loop.
    pub stuck: Vec<Wait>,
    /// The statements that define the temporal property that it violates, if it is one.
    pub definition: Vec<String>,
    /// Why that property is false.
    pub clues: Vec<Clue>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Clue {
    /// `None` is one of the moments that are left out.
    pub moment: Option<usize>,
    /// Whether it is about the state in which the property begins, and not about what the moment does.
    pub is_at_start: bool,
    pub text: String,
}

/// What happens in a run that its source does not suggest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Incident {
    TimeOut,
    /// An access comes before a store that is delayed.
    MissedStore,
}

/// What one thread does on one line.
#[derive(Debug, Serialize)]
pub(crate) struct Moment {
    pub thread: usize,
    pub file: String,
    pub line: u32,
    pub events: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<Incident>,
    #[serde(flatten)]
    pub changes: Changes,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Changes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<Stack>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub standings: Vec<Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globals: Vec<Variable>,
    /// All of them, if they have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delayed: Option<Vec<DelayedStore>>,
}

/// A thread's calls of the user's code: so many of those that it had, and then these.
#[derive(Debug, Serialize)]
pub(crate) struct Stack {
    pub thread: usize,
    pub kept: usize,
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Call {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub locals: Vec<Variable>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Standing {
    pub thread: usize,
    pub is_alive: bool,
    pub holds: Vec<HeldLock>,
    pub wait: Option<Wait>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct HeldLock {
    /// The object that stands for it, which a read lock and its write lock have in common.
    pub lock: u32,
    pub name: String,
    pub is_shared: bool,
}

/// Why a thread does not move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Wait {
    pub thread: usize,
    /// In words that follow "waits": what for, and then the same with who is in the way.
    pub aim: String,
    pub text: String,
    /// As in [`HeldLock`], if it waits to take one.
    pub lock: Option<u32>,
    pub blockers: Vec<usize>,
    /// Whether a time-out will end it.
    pub is_timed: bool,
}

/// A store that has not reached every thread.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct DelayedStore {
    pub thread: usize,
    pub variable: String,
    pub value: String,
    pub old: String,
    /// The threads that may still load the old value.
    pub unaware: Vec<usize>,
    /// Whether only a load that is weaker than volatile may.
    pub is_flushed: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Object {
    pub id: u32,
    pub name: String,
    pub fields: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Variable {
    pub name: String,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The object that it refers to, if that has anything to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<u32>,
}
