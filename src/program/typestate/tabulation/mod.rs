//! Follows one object from its birth along every path, with a summary for each context of a call.
//!
//! A sensitive procedure has a context for each fact that enters it. Any other has one, and each of
//! its results goes to all its callers. Results that go to the wrong caller are followed last, so a
//! suspect that shows only then can be blamed on the procedures that they came from.

mod fact;
mod transfer;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::endings::Aside;
use super::outline::{Action, Point};
use super::uses::Uses;
use super::{Fault, Suspect, Suspects};
use crate::program::bir::ProcId;
use fact::{Fact, Role};

/// Some hundreds of megabytes.
const MOST_EDGES: usize = 2_000_000;

/// A fact at a point. Without a context, the object was born during the call, so any caller will do.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Edge {
    context: Option<u32>,
    point: Point,
    fact: Fact,
}

/// How an edge was first derived.
#[derive(Clone, Copy, Default)]
struct Cause {
    /// The edge by which its procedure was entered.
    entry: u32,
    edges: [Option<u32>; 2],
    /// The procedure whose result has gone to the wrong caller.
    merged: Option<ProcId>,
}

/// How a call ends. `fact` has no locals.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Exit {
    fact: Fact,
    result: Option<Role>,
    is_thrown: bool,
}

#[derive(Default)]
struct Context {
    /// The edge of each call, with the edge by which it enters.
    calls: Vec<(u32, u32)>,
    /// By the edge of entry too, each with the edge at which it happens.
    exits: IndexMap<(Exit, u32), u32, FxBuildHasher>,
}

#[derive(Default)]
pub(super) struct Found {
    pub suspects: Suspects,
    pub blamed: BTreeMap<ProcId, Suspect>,
    pub entered: BTreeSet<ProcId>,
}

pub(super) struct Tabulation<'a> {
    uses: &'a Uses<'a>,
    is_sensitive: &'a dyn Fn(ProcId) -> bool,
    may_find: Vec<bool>,
    /// Whether the run may end while the object's thread is anywhere.
    may_be_cut_short: bool,
    edges: IndexMap<Edge, Cause, FxBuildHasher>,
    contexts: IndexMap<(ProcId, Option<Fact>), Context, FxBuildHasher>,
    /// Each is a call, and how another call has ended at which edge.
    mismatches: Vec<(u32, Exit, u32)>,
    has_mismatched: bool,
    /// Of the edges that are derived now.
    cause: Cause,
    blamed_edges: FxHashSet<u32>,
    found: Found,
}

impl<'a> Tabulation<'a> {
    /// None, if it takes too much.
    pub fn run(uses: &'a Uses, is_sensitive: &'a dyn Fn(ProcId) -> bool) -> Option<Found> {
        let (analyser, birth) = (uses.analyser, uses.object.birth?);
        let endings = &analyser.endings;
        let (edges, contexts, mismatches, cause, blamed_edges, found) = Default::default();
        let mut all = Self {
            uses,
            is_sensitive,
            may_find: uses.may_find(),
            may_be_cut_short: endings.exits_aside || endings.aside(birth.id) == Aside::Anywhere,
            edges,
            contexts,
            mismatches,
            has_mismatched: false,
            cause,
            blamed_edges,
            found,
        };
        let to = match &analyser.outline[birth].action {
            Action::New { to, .. } => Some(*to),
            Action::Call(call) => call.to,
            _ => return None,
        };
        let fact = Fact::default().with(to, Some(Role::Itself));
        all.go_on(Edge { context: None, point: birth, fact });
        let mut next = 0;
        for round in 0_u32.. {
            let is_late = round.is_multiple_of(4096) && analyser.deadline.has_passed();
            if is_late || all.edges.len().max(all.mismatches.len()) > MOST_EDGES {
                return None;
            } else if let Some((edge, cause)) = all.edges.get_index(next) {
                all.cause =
                    Cause { entry: cause.entry, edges: [Some(next as u32), None], merged: None };
                all.step(edge.clone());
                next += 1;
            } else if let Some((call, exit, at)) = all.mismatches.pop() {
                all.has_mismatched = true;
                all.resume(call, &exit, at, true);
            } else {
                break;
            }
        }
        all.found.entered = all.contexts.keys().map(|&(id, _)| id).collect();
        Some(all.found)
    }

    /// Gives its number.
    fn add(&mut self, mut edge: Edge, is_entry: bool) -> u32 {
        let outline = self.uses.analyser.outline;
        if let Some(statement) = outline[edge.point].statement {
            edge.fact.locals.keep(outline.procedure(edge.point.id).live.before(statement as usize));
        }
        let entry = self.edges.entry(edge);
        let number = entry.index() as u32;
        entry.or_insert(Cause {
            entry: if is_entry { number } else { self.cause.entry },
            ..self.cause
        });
        number
    }

    fn go_to(&mut self, edge: &Edge, at: u32, fact: Fact) {
        self.add(Edge { context: edge.context, point: Point { at, ..edge.point }, fact }, false);
    }

    fn go_on(&mut self, edge: Edge) {
        for &at in &self.uses.analyser.outline[edge.point].next {
            self.go_to(&edge, at, edge.fact.clone());
        }
    }

    fn raise(&mut self, edge: &Edge) {
        let node = &self.uses.analyser.outline[edge.point];
        for &(caught, at) in &node.handlers {
            self.go_to(edge, at, edge.fact.clone().with(caught, None));
        }
        if node.may_unwind {
            let last = self.uses.analyser.outline.procedure(edge.point.id).nodes.len() - 1;
            self.go_to(edge, last as u32, edge.fact.without_locals());
        }
    }

    fn enter(&mut self, callee: ProcId, fact: Fact) {
        let Some(call) = self.cause.edges[0] else { return };
        let key = (callee, (self.is_sensitive)(callee).then(|| fact.clone()));
        let context = self.contexts.entry(key);
        let number = context.index();
        context.or_default();
        let point = Point { id: callee, at: 0 };
        let entry = self.add(Edge { context: Some(number as u32), point, fact }, true);
        self.contexts[number].calls.push((call, entry));
        for ((exit, entered), at) in self.contexts[number].exits.clone() {
            self.deliver(call, exit, at, entered == entry);
        }
    }

    fn leave(&mut self, edge: &Edge, result: Option<Role>, is_thrown: bool) {
        let exit = Exit { fact: edge.fact.without_locals(), result, is_thrown };
        let (Some(context), Some(at)) = (edge.context, self.cause.edges[0]) else {
            return self.return_anywhere(edge.point.id, &exit);
        };
        let (context, entered) = (&mut self.contexts[context as usize], self.cause.entry);
        if let indexmap::map::Entry::Vacant(new) = context.exits.entry((exit.clone(), entered)) {
            new.insert(at);
            for (call, entry) in context.calls.clone() {
                self.deliver(call, exit.clone(), at, entered == entry);
            }
        }
    }

    fn deliver(&mut self, call: u32, exit: Exit, at: u32, is_matched: bool) {
        match is_matched {
            true => self.resume(call, &exit, at, false),
            false => self.mismatches.push((call, exit, at)),
        }
    }

    fn resume(&mut self, call: u32, exit: &Exit, at: u32, is_mismatch: bool) {
        let edge = |number: u32| self.edges.get_index(number as usize).expect("it has been added");
        let ((caller, cause), callee) = (edge(call), edge(at).0.point.id);
        let merged = is_mismatch.then_some(callee);
        let cause = Cause { entry: cause.entry, edges: [Some(call), Some(at)], merged };
        let fact = Fact { locals: caller.fact.locals.clone(), ..exit.fact.clone() };
        let after = Edge { fact, ..caller.clone() };
        let outer = std::mem::replace(&mut self.cause, cause);
        self.after_call(after, exit);
        self.cause = outer;
    }

    fn after_call(&mut self, edge: Edge, exit: &Exit) {
        match &self.uses.analyser.outline[edge.point].action {
            _ if exit.is_thrown => self.raise(&edge),
            Action::Call(call) => {
                self.go_on(Edge { fact: edge.fact.with(call.to, exit.result), ..edge })
            }
            _ => {}
        }
    }

    fn return_anywhere(&mut self, id: ProcId, exit: &Exit) {
        let (outline, pointers) = (self.uses.analyser.outline, &self.uses.analyser.pointers);
        for &point in &pointers.callers[id.index()] {
            self.after_call(Edge { context: None, point, fact: exit.fact.clone() }, exit);
        }
        if pointers.initialisers.contains(&id) && exit.fact.is_on_heap() {
            // What comes before the class is first used does nothing to its globals.
            let point = Point { id: outline.start, at: 0 };
            self.add(Edge { context: None, point, fact: exit.fact.clone() }, false);
        } else if id == outline.start
            || pointers.initialisers.contains(&id)
            || pointers.callbacks.contains(&id)
        {
            self.abandon(&exit.fact);
        }
    }

    /// Nothing more may happen to the object.
    fn abandon(&mut self, fact: &Fact) {
        if let Some(point) =
            fact.owed.filter(|_| fact.is_due && !self.uses.typestate.accepts(fact.state))
        {
            self.suspect(point, Fault::Leak);
        }
    }

    fn suspect(&mut self, point: Point, fault: Fault) {
        let suspect = self.uses.analyser.suspect(point, fault);
        if !self.found.suspects.insert(suspect.clone()) || !self.has_mismatched {
            return;
        }
        let mut pending = vec![self.cause];
        while let Some(Cause { edges, merged, .. }) = pending.pop() {
            merged
                .into_iter()
                .for_each(|id| _ = self.found.blamed.entry(id).or_insert(suspect.clone()));
            let unseen = edges.into_iter().flatten().filter(|&edge| self.blamed_edges.insert(edge));
            pending.extend(unseen.map(|edge| self.edges[edge as usize]));
        }
    }
}
