//! A finite graph that has every run of a model: its locations, and the transactions between them.
//!
//! It is a symbolic execution graph (Brockschmidt, Otto, von Essen and Giesl, 2010). A state is
//! generalised at the head of a loop, at a recursive call, and where another thread may run.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::executor::{Executor, Mode, Outcome};
use super::expansion::Goal;
use super::location::Location;
use super::path::{Atom, Ending, Path};
use super::state::{Body, Site, State, Value};
use super::term::Term;
use super::{Halt, Task, until_stable};
use crate::program::bir::{Test, TypeId};
use crate::program::checker::{Bound, Obstacle};

const MOST_LOCATIONS: usize = 3000;
const MOST_THRESHOLDS: usize = 16;
/// With more shapes than this at one point of control, what differs among them is taken to grow.
const MOST_SHAPES: usize = 4;

#[derive(Clone)]
pub(crate) enum Target {
    Location(Atom),
    Goal(Goal),
}

#[derive(Clone)]
pub(crate) struct Edge {
    /// `None` is the start of the run.
    pub source: Option<usize>,
    pub thread: usize,
    pub calls: Vec<Atom>,
    pub guard: Term,
    pub target: Target,
}

pub(crate) struct Graph<'t> {
    pub executor: Executor<'t>,
    /// Some may have no edge that leads to them.
    pub locations: Vec<Location>,
    /// Those whose sources and calls can all be reached.
    pub edges: Vec<Edge>,
    /// For each location, when each thread is blocked there.
    pub blocked: Vec<Vec<(usize, Term)>>,
}

impl Edge {
    /// The locations that it depends on.
    pub fn premises(&self) -> impl Iterator<Item = usize> {
        self.source.into_iter().chain(self.calls.iter().map(|call| call.location))
    }

    pub fn head(&self) -> Option<&Atom> {
        if let Target::Location(atom) = &self.target { Some(atom) } else { None }
    }
}

impl<'t> Graph<'t> {
    pub fn new(task: Task<'t>, mode: Mode) -> Result<Self, Halt> {
        Self::of(Executor::new(task, mode))
    }

    /// A smaller one, in which a library's exception is an obstacle. Its message may take much code.
    pub fn without_exceptions(task: Task<'t>) -> Result<Self, Halt> {
        let mut executor = Executor::new(task, Mode::General);
        executor.avoids_exceptions = true;
        Self::of(executor)
    }

    fn of(mut executor: Executor<'t>) -> Result<Self, Halt> {
        executor.variables.most_cuts = MOST_THRESHOLDS;
        let Explored { locations, edges, blocked } =
            until_stable(|| Builder::new(&mut executor).explore())?;
        let mut pending = Vec::from_iter(edges.into_values().flatten());
        let (mut is_reached, mut edges) = (vec![false; locations.len()], Vec::new());
        loop {
            let before = edges.len();
            edges.extend(pending.extract_if(.., |edge| {
                let is_ready = edge.premises().all(|premise| is_reached[premise]);
                edge.head().filter(|_| is_ready).inspect(|head| is_reached[head.location] = true);
                is_ready
            }));
            if edges.len() == before {
                return Ok(Self { executor, locations, edges, blocked });
            }
        }
    }

    /// All that the guards and the arguments of the edges are made of.
    pub fn terms(&self) -> Vec<Term> {
        let heads = self.edges.iter().filter_map(Edge::head);
        let arguments = heads.flat_map(|head| self.locations[head.location].arguments(head));
        let roots = Vec::from_iter(self.edges.iter().map(|edge| edge.guard).chain(arguments));
        self.executor.terms.parts(&roots, |_| false)
    }

    /// The positions of the locations that some edge leads to.
    pub fn reached(&self) -> BTreeSet<usize> {
        self.edges.iter().filter_map(|edge| Some(edge.head()?.location)).collect()
    }
}

#[derive(Default)]
struct Explored {
    locations: Vec<Location>,
    /// By their source.
    edges: BTreeMap<Option<usize>, Vec<Edge>>,
    blocked: Vec<Vec<(usize, Term)>>,
}

struct Builder<'b, 't> {
    executor: &'b mut Executor<'t>,
    explored: Explored,
    positions: FxHashMap<(State, bool), usize>,
    /// The locations at each point of control.
    variants: FxHashMap<Vec<(u32, u32)>, Vec<usize>>,
    /// By the location of an entry.
    exits: FxHashMap<usize, Vec<usize>>,
    callers: FxHashMap<usize, BTreeSet<Option<usize>>>,
    pending: BTreeSet<Option<usize>>,
}

impl<'b, 't> Builder<'b, 't> {
    fn new(executor: &'b mut Executor<'t>) -> Self {
        let (explored, positions, variants, exits, callers) = Default::default();
        Self { executor, explored, positions, variants, exits, callers, pending: [None].into() }
    }

    fn explore(mut self) -> Result<Explored, Halt> {
        while let Some(source) = self.pending.pop_first() {
            self.executor.task.go_on()?;
            let edges = self.edges_from(source)?;
            self.explored.edges.insert(source, edges);
        }
        // No stack has room for a call that can never end.
        for &entry in self.callers.keys().filter(|entry| !self.exits.contains_key(entry)) {
            let path = self.explored.locations[entry].path(entry, &self.executor.terms);
            let thread = path.state.living().map(|(thread, _)| thread).next().unwrap_or_default();
            let reason = self.executor.reason(
                &path.for_thread(thread),
                Obstacle::Bound(Bound::Frames),
                String::new(),
            );
            let target = Target::Goal(Goal::Obstacle(Box::new(reason)));
            let edge =
                Edge { source: Some(entry), thread, calls: Vec::new(), guard: Term::TRUE, target };
            self.explored.edges.entry(Some(entry)).or_default().push(edge);
        }
        Ok(self.explored)
    }

    fn edges_from(&mut self, source: Option<usize>) -> Result<Vec<Edge>, Halt> {
        let path = match source {
            Some(position) => {
                self.explored.locations[position].path(position, &self.executor.terms)
            }
            None => self.executor.start(),
        };
        if path.state.exit.is_some() {
            return Ok(Vec::new());
        }
        let (mut expansion, mut edges) = (self.executor.expand(&path)?, Vec::new());
        if let Some(position) = source {
            self.explored.blocked[position] = std::mem::take(&mut expansion.blocked);
        }
        while let Some((thread, Outcome { mut path, ending })) = expansion.moves.pop() {
            if path.state.is_over && self.executor.mode == Mode::General {
                continue;
            }
            let head = match ending {
                Ending::Call => {
                    let (mut entry, _) = path.state.entry_of_call();
                    let head = self.arrive(&mut entry, true, &path)?;
                    self.callers.entry(head.location).or_default().insert(source);
                    for exit in self.exits.get(&head.location).cloned().unwrap_or_default() {
                        let Some(resumed) = self.resume(&path, &head.slots, exit) else { continue };
                        let outcomes = self.executor.advance(resumed)?;
                        outcomes.into_iter().for_each(|outcome| expansion.add(thread, outcome));
                    }
                    head
                }
                _ => self.arrive(&mut std::mem::take(&mut path.state), false, &path)?,
            };
            edges.push(self.edge(source, thread, path, Target::Location(head)));
            if edges.len() > MOST_LOCATIONS {
                return Err(Halt::TooLarge("too many paths"));
            }
        }
        for (goal, path) in expansion.goals {
            if goal.bears_on(&self.executor.task.options.properties) {
                edges.push(self.edge(source, path.thread, path, Target::Goal(goal)));
            }
        }
        Ok(edges)
    }

    fn edge(&mut self, source: Option<usize>, thread: usize, path: Path, target: Target) -> Edge {
        let guard = self.executor.terms.all(&path.condition.conjuncts);
        Edge { source, thread, calls: path.calls, guard, target }
    }

    /// Adds a state to its location.
    fn arrive(&mut self, state: &mut State, is_entry: bool, path: &Path) -> Result<Atom, Halt> {
        let (slots, key, count) =
            (state.slots(), (state.shape(), is_entry), self.explored.locations.len());
        let Executor { terms, variables, .. } = &mut *self.executor;
        let location = self.positions.get(&key).copied().unwrap_or(count);
        let has_changed = match self.explored.locations.get_mut(location) {
            Some(known) => known.generalise(&slots, &path.condition, &variables.cuts, terms),
            None => {
                let (shape, _) = &key;
                self.explored.locations.push(Location::new(
                    shape.clone(),
                    is_entry,
                    &slots,
                    &path.condition,
                    terms,
                ));
                self.explored.blocked.push(Vec::new());
                self.positions.insert(key, location);
                self.bound_shapes(location)?;
                true
            }
        };
        if has_changed {
            self.pending.insert(Some(location));
            if let Some(context) = state.context.as_ref().filter(|_| state.exit.is_some()) {
                self.exits
                    .entry(context.entry)
                    .or_default()
                    .extend((location == count).then_some(location));
                self.pending.extend(&self.callers[&context.entry]);
            }
        }
        Ok(Atom { location, slots })
    }

    /// The path after a call that ends at a location, unless these arguments cannot lead there.
    fn resume(&mut self, caller: &Path, arguments: &[Term], exit: usize) -> Option<Path> {
        let (location, terms, mut path) =
            (&self.explored.locations[exit], &mut self.executor.terms, caller.clone());
        let mut bound = FxHashMap::default();
        for variable in &location.variables {
            let given = arguments.get(variable.slot).copied();
            let term = given.unwrap_or_else(|| terms.variable(terms[variable.term].sort));
            variable
                .range
                .is_none_or(|range| path.condition.restrict(terms, term, range))
                .then_some(())?;
            bound.insert(variable.term, term);
        }
        let slots =
            Vec::from_iter(location.slots.iter().map(|slot| *bound.get(slot).unwrap_or(slot)));
        for (&argument, &slot) in
            arguments.iter().zip(&slots).filter(|(argument, slot)| argument != slot)
        {
            // Anything else can differ only while the exit has yet to follow its entry.
            let is_equal = terms.is_integer(slot).then(|| terms.test(Test::Eq, argument, slot))?;
            path.condition.assume(terms, is_equal).then_some(())?;
        }
        path.resume(location.shape.clone().with_slots(slots.iter().copied()));
        path.calls.push(Atom { location: exit, slots });
        Some(path)
    }

    /// Pools or maps what seems to grow without end, given a new location.
    fn bound_shapes(&mut self, position: usize) -> Result<(), Halt> {
        let locations = &self.explored.locations;
        if locations.len() > MOST_LOCATIONS {
            return Err(Halt::TooLarge("too many combinations of threads and objects"));
        }
        let variants = self.variants.entry(locations[position].shape.control()).or_default();
        variants.push(position);
        if variants.len() <= MOST_SHAPES || self.executor.mode != Mode::General {
            return Ok(());
        }
        let [first, last] = [variants[0], position].map(|at| Census::of(&locations[at].shape));
        let hypotheses = &mut self.executor.hypotheses;
        let changed =
            last.arrays.iter().filter(|&(site, form)| first.arrays.get(site) != Some(form));
        let changed = changed.filter(|(_, (_, references))| *references > 2).map(|(&site, _)| site);
        let grown = last
            .objects
            .iter()
            .filter(|&(ty, &count)| count > first.objects.get(ty).unwrap_or(&0) + 2);
        let before = hypotheses.mapped.len() + hypotheses.pooled.len();
        hypotheses.mapped.extend(changed);
        if hypotheses.mapped.len() + hypotheses.pooled.len() == before {
            hypotheses.pooled.extend(grown.map(|(&ty, _)| ty));
        }
        if hypotheses.mapped.len() + hypotheses.pooled.len() == before {
            Ok(())
        } else {
            Err(Halt::Revised)
        }
    }
}

/// What a heap has.
#[derive(Default)]
struct Census {
    objects: BTreeMap<TypeId, usize>,
    /// For each site of arrays, how many cells they have, and how many of those are not null.
    arrays: BTreeMap<Site, (usize, usize)>,
}

impl Census {
    fn of(shape: &State) -> Self {
        let mut census = Self::default();
        for object in shape.heap.iter().filter(|object| !object.is_spawned) {
            *census.objects.entry(object.ty).or_default() += 1;
            if let (Body::Cells(cells), true) = (&object.body, object.is_array) {
                let (all, filled) = census.arrays.entry(object.site).or_default();
                *all += cells.len();
                *filled += cells.iter().filter(|&&cell| cell != Value::Null).count();
            }
        }
        census
    }
}
