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
}

/// What one thread does on one line.
#[derive(Debug, Serialize)]
pub(crate) struct Moment {
    pub thread: usize,
    pub file: String,
    pub line: u32,
    pub events: Vec<String>,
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
    pub holds: Vec<String>,
    /// In words that follow "waits".
    pub waits: Option<String>,
    pub blockers: Vec<String>,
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
