//! The paths from a set of terms to each class of terms, as the least solution of constraints.
//!
//! There is a variable for each *goal*: a part of an initial term or of a right side, with the
//! processes that stand finished before it and may begin a left side. Its value gives, for each
//! class that the goal can reach, the paths that lead there. What a set of paths is, [`Paths`] says.

mod explain;
mod inert;
pub(super) mod prefix;
pub(super) mod summary;
mod words;

use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::space::Space;
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::rules::Stem;
use crate::spad::sets::{ClassId, Grammar, SetId};
use crate::spad::system::{Joint, Label, RuleId};
use crate::spad::terms::{Parts, Shape, TermId};
use inert::Inert;

/// A labelled step. `None` is a handshake.
type Letter = Option<Label>;

/// The labels that can still meet a partner, and their number among such. `None` is all.
type View<'a> = Option<(usize, &'a FixedBitSet)>;

/// A domain in which the constraints are solved. It has no infinite rising chain.
trait Paths {
    /// Some paths, at least one.
    type Set: Copy + Eq;
    /// What is known at each end of a path.
    type Point: Copy + Eq + Hash;

    fn bytes(&self) -> usize;
    /// The path without a labelled step.
    fn stay(&self) -> Self::Set;
    fn act(
        &mut self,
        at: Self::Point,
        label: Label,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Metered<Vec<(Self::Point, Self::Set)>>;
    fn union(&mut self, a: Self::Set, b: Self::Set, meter: &mut Meter) -> Metered<Self::Set>;
    fn concat(&mut self, a: Self::Set, b: Self::Set, meter: &mut Meter) -> Metered<Self::Set>;
    /// The interleavings, in which a label and its partner may become one handshake.
    fn shuffle(
        &mut self,
        a: Self::Set,
        b: Self::Set,
        view: View,
        meter: &mut Meter,
    ) -> Metered<Self::Set>;
    fn contains(&self, set: Self::Set, word: &[Letter]) -> bool;
    /// What each side gives to each letter of a word of their shuffle.
    fn unshuffle(&self, a: Self::Set, b: Self::Set, word: &[Letter]) -> Vec<[Option<Letter>; 2]>;
}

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

struct Saturation<P: Paths> {
    paths: P,
    init: Rc<Grammar>,
    inert: Inert,
    goals: Interner<Goal<P::Point>>,
    /// How many of the goals have their constraints.
    expanded: usize,
    variables: Vec<Variable>,
    cells: Interner<(GoalId, End<P::Point>)>,
    latest: Vec<UpdateId>,
    updates: Vec<Update<P::Set>>,
    listeners: Vec<(GoalId, Listener<P::Set>)>,
    /// The listener that continues a cell of a chain's first part.
    sequels: FxHashMap<(ListenerId, CellId), (GoalId, ListenerId)>,
    /// The last is done first, so the initial terms' costly groups wait for their parts.
    pending: BTreeSet<(bool, ListenerId, CellId)>,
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
        self.paths.bytes()
            + self.inert.bytes()
            + table_bytes::<[u32; 9]>(entries)
            + 2 * lists
            + views
    }

    /// The goal of all the initial terms. If `is_closed`, only handshakes are of interest in it.
    fn root(&mut self, point: P::Point, is_closed: bool, space: &Space) -> GoalId {
        let none = FixedBitSet::with_capacity(space.rules.labels);
        let view = is_closed.then(|| self.views.insert_full(none).0);
        self.goal(End::nil(point), Part::Set(Grammar::ROOT), view)
    }

    fn goal(&mut self, after: End<P::Point>, part: Part, view: Option<usize>) -> GoalId {
        let view = view.filter(|_| matches!(part, Part::Set(_)));
        self.goals.insert_full(Goal { after, part, view }).0
    }

    /// Where a goal's paths end, each with the update that has them.
    fn ends(&self, goal: GoalId) -> Vec<(End<P::Point>, UpdateId)> {
        let cells = self.variables.get(goal).into_iter().flat_map(|variable| &variable.cells);
        cells.map(|&cell| (self.cells[cell].1, self.latest[cell])).collect()
    }

    fn value(&self, update: UpdateId) -> P::Set {
        self.updates[update].value
    }

    /// Each task is harmless to repeat, so this may be called again after it has stopped.
    fn solve(&mut self, space: &mut Space, meter: &mut Meter) -> Metered<()> {
        loop {
            meter.proceed(8)?;
            meter.hold(self.bytes() + space.bytes())?;
            if self.expanded < self.goals.len() {
                self.expand(self.expanded, space, meter)?;
                self.expanded += 1;
            } else if let Some(task) = self.pending.pop_last() {
                self.apply(task.1, task.2, space, meter)
                    .inspect_err(|_| _ = self.pending.insert(task))?;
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
        let is_inner = matches!(self.goals[self.listeners[listener].0].part, Part::Term(_));
        self.pending.insert((is_inner, listener, cell));
    }

    fn wake(&mut self, source: GoalId, listener: ListenerId) {
        self.variable(source)
            .cells
            .clone()
            .into_iter()
            .for_each(|cell| self.schedule(listener, cell));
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
        meter: &mut Meter,
    ) -> Metered<()> {
        meter.spend(2)?;
        let previous = self.cells.get_index_of(&(goal, end)).map(|cell| self.latest[cell]);
        let value = match previous.map(|previous| self.value(previous)) {
            Some(old) if self.paths.union(old, paths, meter)? == old => return Ok(()),
            Some(old) => self.paths.union(old, paths, meter)?,
            None => paths,
        };
        let (cell, is_new) = self.cells.insert_full((goal, end));
        if is_new {
            self.latest.push(0);
            self.variable(goal).cells.push(cell);
        }
        self.latest[cell] = self.updates.len();
        self.updates.push(Update { value, previous, cause });
        for listener in self.variable(goal).listeners.clone() {
            self.schedule(listener, cell);
        }
        meter.hold(self.bytes())
    }

    /// States the constraints on a goal.
    fn expand(&mut self, id: GoalId, space: &mut Space, meter: &mut Meter) -> Metered<()> {
        let Goal { after, part, view } = self.goals[id];
        let (mut chains, mut groups) = (Vec::new(), Vec::new());
        match part {
            Part::Term(term) => match space.rules.terms.shape(term) {
                Shape::Nil => {
                    return self.add(id, after, self.paths.stay(), Cause::Still(term), meter);
                }
                Shape::Process(_) => return self.expand_process(id, term, space, meter),
                Shape::Chain(head, tail) => chains.push((Part::Term(head), Part::Term(tail))),
                Shape::Group(parts) => {
                    let (left, right) = halves(parts);
                    let left = space.rules.terms.exchange(&left, &[], &[])?;
                    groups.push(
                        [left, space.rules.terms.exchange(&right, &[], &[])?].map(Part::Term),
                    );
                }
            },
            Part::Set(set) => {
                let init = Rc::clone(&self.init);
                for process in init.get(set).processes() {
                    let same =
                        self.goal(after, Part::Term(space.rules.terms.process(process)?), None);
                    self.listen(same, id, Listener::Same);
                }
                chains.extend(
                    init.get(set).chains.iter().map(|&(a, b)| (Part::Set(a), Part::Set(b))),
                );
                groups.extend(init.get(set).groups.iter().map(|&(a, b)| [a, b].map(Part::Set)));
            }
        }
        // Behind something, a group can neither move nor be a part of a left side.
        if after.class != ClassId::NIL && !std::mem::take(&mut groups).is_empty() {
            for (class, term) in self.inert.of(part, space, meter)? {
                let class = space.classes.join(Joint::Chain, after.class, class, meter)?;
                let end = End { class, stem: None, ..after };
                self.add(id, end, self.paths.stay(), Cause::Still(term), meter)?;
            }
        }
        for [a, b] in groups {
            let views = [self.widen(view, b, space, meter)?, self.widen(view, a, space, meter)?];
            let (left, right) = (self.goal(after, a, views[0]), self.goal(after, b, views[1]));
            self.listen(left, id, Listener::Beside { other: right, is_left: true });
            self.listen(right, id, Listener::Beside { other: left, is_left: false });
        }
        for (first, second) in chains {
            let first = self.goal(after, first, view);
            self.listen(first, id, Listener::Above(second));
        }
        Ok(())
    }

    fn expand_process(
        &mut self,
        id: GoalId,
        term: TermId,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Metered<()> {
        let after = self.goals[id].after;
        let Shape::Process(process) = space.rules.terms.shape(term) else { return Ok(()) };
        let stem = after.stem.and_then(|stem| space.rules.extend(stem, process));
        let own = space.class(term, meter)?;
        let class = space.classes.join(Joint::Chain, after.class, own, meter)?;
        let end = End { class, stem: stem.filter(|&stem| space.rules.goes_on(stem)), ..after };
        self.add(id, end, self.paths.stay(), Cause::Still(term), meter)?;
        let mut steps = Vec::new();
        for rule in stem.map_or(Vec::new(), |stem| space.rules.at(stem).to_vec()) {
            let ways = match space.rules.effect(rule).label {
                Some(label) => self.paths.act(after.point, label, space, meter)?,
                None => vec![(after.point, self.paths.stay())],
            };
            steps.extend(ways.into_iter().map(|way| (rule, way)));
        }
        for (rule, (point, paths)) in steps {
            let right =
                self.goal(End::nil(point), Part::Term(space.rules.effect(rule).right), None);
            self.listen(right, id, Listener::AfterRule { process: term, rule, paths });
        }
        Ok(())
    }

    /// The view of a part that has `sibling` beside it.
    fn widen(
        &mut self,
        view: Option<usize>,
        sibling: Part,
        space: &Space,
        meter: &mut Meter,
    ) -> Metered<Option<usize>> {
        let (Some(view), Part::Set(sibling)) = (view, sibling) else { return Ok(None) };
        if !self.partners.contains_key(&sibling) {
            let offered = space.rules.potential(self.init.processes_below(sibling), meter)?.labels;
            let mut partners = FixedBitSet::with_capacity(offered.len());
            partners.extend(offered.ones().map(|label| Label(label as u32).partner().index()));
            self.partners.insert(sibling, partners);
        }
        Ok(Some(self.views.insert_full(&self.views[view] | &self.partners[&sibling]).0))
    }

    /// Passes a cell's value through one constraint.
    fn apply(
        &mut self,
        id: ListenerId,
        cell: CellId,
        space: &mut Space,
        meter: &mut Meter,
    ) -> Metered<()> {
        let ((target, listener), end, own) =
            (self.listeners[id], self.cells[cell].1, self.latest[cell]);
        let (value, view) = (self.value(own), self.goals[target].view);
        match listener {
            Listener::Same => self.add(target, end, value, Cause::Same(own), meter),
            Listener::AfterRule { process, rule, paths } => {
                let whole = self.paths.concat(paths, value, meter)?;
                self.add(target, end, whole, Cause::Rule { process, rule, paths, then: own }, meter)
            }
            Listener::AfterCell(first) => {
                let first = self.latest[first];
                let whole = self.paths.concat(self.value(first), value, meter)?;
                self.add(target, end, whole, Cause::Chain(first, own), meter)
            }
            Listener::Above(second) if end.stem.is_some() => {
                if let Some(&(source, sequel)) = self.sequels.get(&(id, cell)) {
                    self.wake(source, sequel);
                } else {
                    let source = self.goal(end, second, view);
                    let sequel = self.listen(source, target, Listener::AfterCell(cell));
                    self.sequels.insert((id, cell), (source, sequel));
                }
                Ok(())
            }
            Listener::Above(second) => {
                for (below, term) in self.inert.of(second, space, meter)? {
                    let class = space.classes.join(Joint::Chain, end.class, below, meter)?;
                    self.add(target, End { class, ..end }, value, Cause::Above(own, term), meter)?;
                }
                Ok(())
            }
            Listener::Beside { other, is_left } => {
                for (beside, theirs) in
                    self.ends(other).into_iter().filter(|(e, _)| e.point == end.point)
                {
                    let class =
                        space.classes.join(Joint::Parallel, end.class, beside.class, meter)?;
                    let stem = match (end.class, beside.class) {
                        (ClassId::NIL, _) => beside.stem,
                        (_, ClassId::NIL) => end.stem,
                        _ => None,
                    };
                    let (a, b) = if is_left { (own, theirs) } else { (theirs, own) };
                    let (values, view) =
                        ((self.value(a), self.value(b)), view.map(|v| (v, &self.views[v])));
                    let both = self.paths.shuffle(values.0, values.1, view, meter)?;
                    self.add(target, End { class, stem, ..end }, both, Cause::Beside(a, b), meter)?;
                }
                Ok(())
            }
        }
    }
}

fn halves(parts: &[(TermId, u32)]) -> (Parts, Parts) {
    match *parts {
        [(only, copies)] => {
            ([(only, copies / 2)][..].into(), [(only, copies - copies / 2)][..].into())
        }
        _ => (parts[..parts.len() / 2].into(), parts[parts.len() / 2..].into()),
    }
}
