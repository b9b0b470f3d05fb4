//! IFDS tabulation (Reps, Horwitz and Sagiv, POPL 1995): follows one object from its allocation along
//! every path, with a summary for each context of a call.
//!
//! A sensitive procedure has a context for each fact that enters it. Any other has one, and each of
//! its results goes to all its callers. A return to the wrong caller is *unrealisable*. Those are
//! followed last, so a suspect that shows only then can be blamed on the procedures that they came from.

mod fact;
mod transfer;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::endings::Root;
use super::outline::{Action, Catch, Point};
use super::uses::Uses;
use super::{Fault, Suspect, Suspects};
use crate::program::bir::ProcId;
use fact::{Fact, Role};

/// Some hundreds of megabytes.
const MOST_EDGES: usize = 2_000_000;

/// A fact at a point. Without a context, the object was allocated during the call, so any caller will do.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PathEdge {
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

/// By the numbers of two edges.
#[derive(Clone, Copy)]
struct Caller {
    call: u32,
    entry: u32,
}

/// Of the callee's edge `from`, to the caller's edge `call`.
struct Return {
    call: u32,
    exit: Exit,
    from: u32,
}

#[derive(Default)]
struct Context {
    callers: Vec<Caller>,
    /// The summary. By the edge of entry too, each with the edge at which it happens.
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
    may_access: Vec<bool>,
    /// Whether the run may end while the object's thread is anywhere.
    may_be_cut_short: bool,
    edges: IndexMap<PathEdge, Cause, FxBuildHasher>,
    contexts: IndexMap<(ProcId, Option<Fact>), Context, FxBuildHasher>,
    unrealisable: Vec<Return>,
    follows_unrealisable: bool,
    /// Of the edges that are derived now.
    cause: Cause,
    blamed_edges: FxHashSet<u32>,
    found: Found,
}

impl<'a> Tabulation<'a> {
    /// None, if it takes too much.
    pub fn run(uses: &'a Uses, is_sensitive: &'a dyn Fn(ProcId) -> bool) -> Option<Found> {
        let (analyser, allocation) = (uses.analyser, uses.object.allocation?);
        let endings = &analyser.endings;
        let (edges, contexts, unrealisable, cause, blamed_edges, found) = Default::default();
        let mut all = Self {
            uses,
            is_sensitive,
            may_access: uses.may_access(),
            may_be_cut_short: endings.exits_asynchronously
                || endings.root(allocation.id) == Root::Any,
            edges,
            contexts,
            unrealisable,
            follows_unrealisable: false,
            cause,
            blamed_edges,
            found,
        };
        let to = match &analyser.outline[allocation].action {
            Action::New { to, .. } => Some(*to),
            Action::Call(call) => call.to,
            _ => return None,
        };
        let fact = Fact::default().with(to, Some(Role::Itself));
        all.go_on(PathEdge { context: None, point: allocation, fact });
        let mut next = 0;
        for round in 0_u32.. {
            let is_late = round.is_multiple_of(4096) && analyser.deadline.has_passed();
            if is_late || all.edges.len().max(all.unrealisable.len()) > MOST_EDGES {
                return None;
            } else if let Some((edge, cause)) = all.edges.get_index(next) {
                all.cause =
                    Cause { entry: cause.entry, edges: [Some(next as u32), None], merged: None };
                all.step(edge.clone());
                next += 1;
            } else if let Some(unrealisable) = all.unrealisable.pop() {
                all.follows_unrealisable = true;
                all.resume(unrealisable, false);
            } else {
                break;
            }
        }
        all.found.entered = all.contexts.keys().map(|&(id, _)| id).collect();
        Some(all.found)
    }

    /// Gives its number.
    fn add(&mut self, mut edge: PathEdge, is_entry: bool) -> u32 {
        let outline = self.uses.analyser.outline;
        if let Some(statement) = outline[edge.point].statement {
            edge.fact.locals.keep(outline.procedure(edge.point.id).live.before(statement as usize));
        }
        let entry = self.edges.entry(edge);
        let number = entry.index() as u32;
        let entered = if is_entry { number } else { self.cause.entry };
        entry.or_insert(Cause { entry: entered, ..self.cause });
        number
    }

    fn go_to(&mut self, edge: &PathEdge, at: u32, fact: Fact) {
        let point = Point { at, ..edge.point };
        self.add(PathEdge { context: edge.context, point, fact }, false);
    }

    fn go_on(&mut self, edge: PathEdge) {
        for &at in &self.uses.analyser.outline[edge.point].next {
            self.go_to(&edge, at, edge.fact.clone());
        }
    }

    fn raise(&mut self, edge: &PathEdge) {
        let node = &self.uses.analyser.outline[edge.point];
        for &Catch { to, target } in &node.handlers {
            self.go_to(edge, target, edge.fact.clone().with(to, None));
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
        let entry = self.add(PathEdge { context: Some(number as u32), point, fact }, true);
        self.contexts[number].callers.push(Caller { call, entry });
        for ((exit, entered), from) in self.contexts[number].exits.clone() {
            self.deliver(Return { call, exit, from }, entered == entry);
        }
    }

    fn leave(&mut self, edge: &PathEdge, result: Option<Role>, is_thrown: bool) {
        let exit = Exit { fact: edge.fact.without_locals(), result, is_thrown };
        let (Some(context), Some(from)) = (edge.context, self.cause.edges[0]) else {
            return self.return_anywhere(edge.point.id, &exit);
        };
        let (context, entered) = (&mut self.contexts[context as usize], self.cause.entry);
        if let indexmap::map::Entry::Vacant(new) = context.exits.entry((exit.clone(), entered)) {
            new.insert(from);
            for Caller { call, entry } in context.callers.clone() {
                self.deliver(Return { call, exit: exit.clone(), from }, entered == entry);
            }
        }
    }

    fn deliver(&mut self, returning: Return, is_realisable: bool) {
        match is_realisable {
            true => self.resume(returning, true),
            false => self.unrealisable.push(returning),
        }
    }

    fn resume(&mut self, Return { call, exit, from }: Return, is_realisable: bool) {
        let edge = |number: u32| self.edges.get_index(number as usize).expect("it has been added");
        let ((caller, cause), (callee, _)) = (edge(call), edge(from));
        let merged = (!is_realisable).then_some(callee.point.id);
        let cause = Cause { entry: cause.entry, edges: [Some(call), Some(from)], merged };
        let fact = Fact { locals: caller.fact.locals.clone(), ..exit.fact.clone() };
        let after = PathEdge { fact, ..caller.clone() };
        let outer = std::mem::replace(&mut self.cause, cause);
        self.after_call(after, &exit);
        self.cause = outer;
    }

    fn after_call(&mut self, edge: PathEdge, exit: &Exit) {
        match &self.uses.analyser.outline[edge.point].action {
            _ if exit.is_thrown => self.raise(&edge),
            Action::Call(call) => {
                self.go_on(PathEdge { fact: edge.fact.with(call.to, exit.result), ..edge })
            }
            _ => {}
        }
    }

    fn return_anywhere(&mut self, id: ProcId, exit: &Exit) {
        let (outline, points_to) = (self.uses.analyser.outline, &self.uses.analyser.points_to);
        for point in points_to.callers(id) {
            self.after_call(PathEdge { context: None, point, fact: exit.fact.clone() }, exit);
        }
        let is_initialiser = points_to.initialisers.contains(&id);
        if is_initialiser && exit.fact.is_on_heap() {
            // What comes before the class is first used does nothing to its globals.
            let point = Point { id: outline.start, at: 0 };
            self.add(PathEdge { context: None, point, fact: exit.fact.clone() }, false);
        } else if id == outline.start || is_initialiser || points_to.callbacks.contains(&id) {
            self.abandon(&exit.fact);
        }
    }

    /// Nothing more may happen to the object.
    fn abandon(&mut self, fact: &Fact) {
        let leaks = || fact.is_due && !self.uses.typestate.accepts(fact.state);
        if let Some(point) = fact.obligation.filter(|_| leaks()) {
            self.suspect(point, Fault::Leak);
        }
    }

    fn suspect(&mut self, point: Point, fault: Fault) {
        let suspect = self.uses.analyser.suspect(point, fault);
        if !self.found.suspects.insert(suspect.clone()) || !self.follows_unrealisable {
            return;
        }
        let mut pending = vec![self.cause];
        while let Some(Cause { edges, merged, .. }) = pending.pop() {
            if let Some(id) = merged {
                self.found.blamed.entry(id).or_insert(suspect.clone());
            }
            let unseen = edges.into_iter().flatten().filter(|&edge| self.blamed_edges.insert(edge));
            pending.extend(unseen.map(|edge| self.edges[edge as usize]));
        }
    }
}
