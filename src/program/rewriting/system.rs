//! A program as a rewrite system, before it is given names and written.

use indexmap::IndexSet;

use crate::base::graph::components;
use crate::program::bir::{Kind, Test};
use crate::program::checker::{Stretch, UnknownReason};
use crate::program::flow::Interval;
use crate::program::symbolic::{State, Static, Term, Value};

/// What a process knows of a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Datum {
    Constant(Term),
    Token(Kind, Interval),
    Float(Kind),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Running,
    /// Where a recursive call begins.
    Entry,
    /// A caller, which waits behind that.
    Continuation,
}

/// One thread between two transactions, or one frame of its recursion.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Process {
    pub shape: State,
    pub slots: Vec<Datum>,
    pub role: Role,
}

/// A constant, plus a counter's old value if one is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    pub counter: Option<Static>,
    pub constant: i128,
}

/// What a shared variable holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Content {
    Value(Value),
    Token(Interval),
    Count(Sum),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Requirement {
    Holds(Static, Content),
    Compares(Sum, Test, Sum),
}

/// Where a run stops, since something has gone wrong or the system cannot follow it.
pub(super) enum Failure {
    Property(u32),
    Obstacle(Box<UnknownReason>),
    /// A counter goes below zero, or a variable gets more values than are listed.
    Escape(Static),
}

/// Processes and failures are given by their positions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Successor {
    Ends,
    Moves(usize),
    Calls { entry: usize, continuation: usize },
    Fails(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Starts(usize),
    Wakes { monitor: Value, wakes_all: bool },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub process: usize,
    /// The continuation to which the process returns.
    pub caller: Option<usize>,
    pub guard: Vec<Requirement>,
    pub assignments: Vec<(Static, Content)>,
    pub successor: Successor,
    pub effect: Option<Effect>,
}

/// A process in a monitor's wait set, and what a notification makes of it.
#[derive(Clone, Copy)]
pub(super) struct Sleeper {
    pub process: usize,
    pub monitor: Value,
    pub woken: usize,
}

#[derive(Default)]
pub(super) struct System {
    /// The first is the only one at the start.
    pub processes: IndexSet<Process>,
    /// Each with the steps and the choices of one run that takes it.
    pub rules: indexmap::IndexMap<Rule, Stretch>,
    pub failures: Vec<Failure>,
    pub sleepers: Vec<Sleeper>,
    /// The pairs of processes that are about to make conflicting accesses.
    pub races: IndexSet<(usize, usize)>,
    /// In every deadlock, one of these processes is active and no rule applies. `None` if that is
    /// not known of any.
    pub waiters: Option<IndexSet<usize>>,
    /// Whether some counter stays in range only because each thread adds at most one.
    pub counts_threads: bool,
}

impl Rule {
    /// The process that its thread is next.
    pub fn next(&self) -> Option<usize> {
        match self.successor {
            Successor::Moves(next) | Successor::Calls { entry: next, .. } => Some(next),
            Successor::Ends | Successor::Fails(_) => None,
        }
    }

    pub fn started(&self) -> Option<usize> {
        if let Some(Effect::Starts(started)) = self.effect { Some(started) } else { None }
    }
}

impl System {
    /// Whether a rule that starts a thread can be taken again because it was taken.
    pub fn starts_without_end(&self) -> bool {
        let successors = |rule: &Rule| rule.next().into_iter().chain(rule.started());
        let steps =
            self.rules.keys().flat_map(|rule| successors(rule).map(|next| (rule.process, next)));
        let wakings = self.sleepers.iter().map(|sleeper| (sleeper.process, sleeper.woken));
        let mut groups = vec![0; self.processes.len()];
        for (group, members) in
            components(groups.len(), steps.chain(wakings)).into_iter().enumerate()
        {
            members.into_iter().for_each(|process| groups[process] = group);
        }
        // A loop that counts up to a constant only seems to, once its counter is a token.
        let is_exact = |rule: &Rule| {
            self.processes[rule.process].slots.iter().all(|slot| matches!(slot, Datum::Constant(_)))
        };
        let mut starting =
            self.rules.keys().filter(|rule| rule.started().is_some() && is_exact(rule));
        starting.any(|rule| successors(rule).any(|next| groups[next] == groups[rule.process]))
    }
}
