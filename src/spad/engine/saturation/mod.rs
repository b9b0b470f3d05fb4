//! Computes the paths from the initial terms to each class of terms, by saturation.
//!
//! As in the saturation algorithms for pushdown systems (Bouajjani, Esparza and Maler, CONCUR 1997),
//! the paths are the least solution of constraints, which a worklist finds. There is a variable for
//! each *goal*: a part of an initial term or of a right side, with the processes that stand finished
//! before it and may begin a left side. A goal has a *cell* for each class that it can reach, whose
//! value is the paths that lead there. What a set of paths is, [`Paths`] says: `prefix` and `summary`
//! are this solver over two such domains.

mod constraints;
mod explain;
mod inert;
mod paths;
pub(crate) mod prefix;
mod shared;
pub(super) mod summary;
mod words;

use std::collections::BTreeSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::space::Space;
use crate::spad::{
    Budget, Budgeted, ClassId, Grammar, Intern, Interner, RuleId, SetId, Stem, TermId, table_bytes,
};
use inert::Inert;
use paths::{Letter, Paths, View};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Term(TermId),
    /// Of the initial terms' grammar.
    Set(SetId),
}

/// Where some paths end. `stem` is the term itself, if that may begin a left side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct End<Point> {
    class: ClassId,
    stem: Option<Stem>,
    point: Point,
}

impl<Point> End<Point> {
    fn nil(point: Point) -> Self {
        Self { class: ClassId::NIL, stem: Some(Stem::EMPTY), point }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Goal<Point> {
    after: End<Point>,
    part: Part,
    view: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell<Point> {
    goal: GoalId,
    end: End<Point>,
}

/// Positions among the goals, the cells, the listeners and the updates.
type GoalId = usize;
type CellId = usize;
type ListenerId = usize;
type UpdateId = usize;

#[derive(Default)]
struct Variable {
    cells: Vec<CellId>,
    listeners: Vec<ListenerId>,
}

/// A constraint: what the cells of one goal add to another.
#[derive(Clone, Copy)]
enum Listener<Set> {
    Same,
    AfterRule { process: TermId, rule: RuleId, paths: Set },
    AfterCell(CellId),
    Above(Part),
    Beside { other: GoalId, is_left: bool },
}

/// Why a cell grew. Each term is the one that a part started as.
#[derive(Clone, Copy)]
enum Cause<Set> {
    Still(TermId),
    Same(UpdateId),
    Rule { process: TermId, rule: RuleId, paths: Set, then: UpdateId },
    Chain(UpdateId, UpdateId),
    Above(UpdateId, TermId),
    Beside(UpdateId, UpdateId),
}

#[derive(Clone, Copy)]
struct Update<Set> {
    /// The cell's whole value afterwards.
    value: Set,
    previous: Option<UpdateId>,
    cause: Cause<Set>,
}

/// A cell whose value has yet to pass through a listener.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    is_inner: bool,
    listener: ListenerId,
    cell: CellId,
}

struct Saturation<P: Paths> {
    paths: P,
    init: Rc<Grammar>,
    inert: Inert,
    goals: Interner<Goal<P::Point>>,
    /// How many of the goals have their constraints.
    expanded: usize,
    variables: Vec<Variable>,
    cells: Interner<Cell<P::Point>>,
    /// For each cell, the update that has its present value.
    latest: Vec<UpdateId>,
    updates: Vec<Update<P::Set>>,
    /// Each with the goal that it adds to.
    listeners: Vec<(GoalId, Listener<P::Set>)>,
    /// The listener that continues a cell of a chain's first part.
    sequels: FxHashMap<(ListenerId, CellId), (GoalId, ListenerId)>,
    /// The last is done first, so the initial terms' costly groups wait for their parts.
    pending: BTreeSet<Task>,
    /// The tasks that the budget has yet to pay for.
    scheduled: usize,
    views: Interner<FixedBitSet>,
    partners: FxHashMap<SetId, FixedBitSet>,
}

impl<P: Paths> Saturation<P> {
    fn new(paths: P, init: &Rc<Grammar>) -> Self {
        let (goals, variables, cells, latest, updates) = Default::default();
        let (listeners, sequels, pending, views, partners) = Default::default();
        let (inert, init) = (Inert::new(init), Rc::clone(init));
        Self {
            paths,
            init,
            inert,
            goals,
            expanded: 0,
            variables,
            cells,
            latest,
            updates,
            listeners,
            sequels,
            pending,
            scheduled: 0,
            views,
            partners,
        }
    }

    fn bytes(&self) -> usize {
        let entries = self.goals.len() + self.cells.len() + self.sequels.len() + self.pending.len();
        let lists = size_of_val(&*self.updates)
            + size_of_val(&*self.listeners)
            + size_of_val(&*self.variables);
        let views = (self.views.len() + self.partners.len())
            * self.views.first().map_or(0, |view| view.len() / 8);
        let tables = table_bytes::<[u32; 9]>(entries);
        self.paths.bytes() + self.inert.bytes() + tables + 2 * lists + views
    }

    /// The goal of all the initial terms. If `is_closed`, only handshakes are of interest in it.
    fn root(&mut self, point: P::Point, is_closed: bool, space: &Space) -> GoalId {
        let none = FixedBitSet::with_capacity(space.rules.labels);
        let view = is_closed.then(|| self.views.intern(none));
        self.goal(End::nil(point), Part::Set(Grammar::ROOT), view)
    }

    fn goal(&mut self, after: End<P::Point>, part: Part, view: Option<usize>) -> GoalId {
        let view = view.filter(|_| matches!(part, Part::Set(_)));
        self.goals.intern(Goal { after, part, view })
    }

    /// Where a goal's paths end, each with the update that has them.
    fn ends(&self, goal: GoalId) -> Vec<(End<P::Point>, UpdateId)> {
        let cells = self.variables.get(goal).into_iter().flat_map(|variable| &variable.cells);
        cells.map(|&cell| (self.cells[cell].end, self.latest[cell])).collect()
    }

    fn value(&self, update: UpdateId) -> P::Set {
        self.updates[update].value
    }

    /// Each task is harmless to repeat, so this may be called again after it has stopped.
    fn solve(&mut self, space: &mut Space, budget: &mut Budget) -> Budgeted<()> {
        loop {
            budget.proceed(8 + 4 * std::mem::take(&mut self.scheduled))?;
            budget.hold(self.bytes() + space.bytes())?;
            if self.expanded < self.goals.len() {
                self.expand(self.expanded, space, budget)?;
                self.expanded += 1;
            } else if let Some(task) = self.pending.pop_last() {
                let done = self.apply(task.listener, task.cell, space, budget);
                done.inspect_err(|_| _ = self.pending.insert(task))?;
            } else {
                return Ok(());
            }
        }
    }

    fn variable(&mut self, goal: GoalId) -> &mut Variable {
        self.variables.resize_with(self.goals.len(), Variable::default);
        &mut self.variables[goal]
    }

    fn schedule(&mut self, listener: ListenerId, cell: CellId) {
        let (target, _) = self.listeners[listener];
        let is_inner = matches!(self.goals[target].part, Part::Term(_));
        self.pending.insert(Task { is_inner, listener, cell });
        self.scheduled += 1;
    }

    fn wake(&mut self, source: GoalId, listener: ListenerId) {
        for cell in self.variable(source).cells.clone() {
            self.schedule(listener, cell);
        }
    }

    fn listen(&mut self, source: GoalId, target: GoalId, listener: Listener<P::Set>) -> ListenerId {
        let id = self.listeners.len();
        self.listeners.push((target, listener));
        self.variable(source).listeners.push(id);
        self.wake(source, id);
        id
    }

    fn add(
        &mut self,
        goal: GoalId,
        end: End<P::Point>,
        paths: P::Set,
        cause: Cause<P::Set>,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        budget.spend(2)?;
        let previous = self.cells.get_index_of(&Cell { goal, end }).map(|cell| self.latest[cell]);
        let value = match previous.map(|previous| self.value(previous)) {
            Some(old) if self.paths.union(old, paths, budget)? == old => return Ok(()),
            Some(old) => self.paths.union(old, paths, budget)?,
            None => paths,
        };
        let (cell, is_new) = self.cells.insert_full(Cell { goal, end });
        if is_new {
            self.latest.push(0);
            self.variable(goal).cells.push(cell);
        }
        self.latest[cell] = self.updates.len();
        self.updates.push(Update { value, previous, cause });
        for listener in self.variable(goal).listeners.clone() {
            self.schedule(listener, cell);
        }
        budget.hold(self.bytes())
    }
}
