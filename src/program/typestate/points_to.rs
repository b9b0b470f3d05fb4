//! The constraints of Andersen's analysis on an outline: which objects each variable may hold, and what
//! each call may run. It merges all contexts, and each field of all objects.
//!
//! The library is one *pool*: it may give back, or call, anything that it was ever given.

use std::cell::OnceCell;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::outline::{Action, Call, Gives, Keeps, Outline, Point, Target};
use crate::program::bir::{Local, ProcId, TypeId};
use crate::program::flow::CallGraph;
use crate::program::flow::solver::{Lattice, Reads, Solver, Variable};

/// By their positions in [`Outline::objects`]. Most variables get theirs from one other, and share them.
type Objects = Rc<FixedBitSet>;

impl Lattice for Objects {
    fn join(&mut self, other: &Self) -> bool {
        if Rc::ptr_eq(self, other) || other.is_subset(self) {
            return false;
        } else if self.is_subset(other) {
            self.clone_from(other);
        } else {
            Rc::make_mut(self).union_with(other);
        }
        true
    }

    fn object_count(&self) -> usize {
        self.count_ones(..)
    }
}

fn without(mut objects: Objects, others: &FixedBitSet) -> Objects {
    if !objects.is_disjoint(others) {
        Rc::make_mut(&mut objects).difference_with(others);
    }
    objects
}

/// What a call of a method has been found to run.
#[derive(Default)]
struct Dispatch {
    callees: SmallVec<[ProcId; 1]>,
    /// The receivers that run one of those.
    receivers: FixedBitSet,
    runs_library: bool,
}

pub(super) struct PointsTo<'a> {
    pub outline: &'a Outline,
    /// It has one instance of each procedure, under the same number.
    solver: Solver<Objects>,
    pool: Variable,
    /// The parts of the pool that have some type. Commands read only these, which grow less often.
    pool_by_type: IndexMap<TypeId, Variable, FxBuildHasher>,
    cells: Vec<Variable>,
    /// By object: an array's elements, or what a wrapper wraps.
    contents: Vec<Variable>,
    /// By type: the objects that may have it.
    members: Vec<OnceCell<FixedBitSet>>,
    /// By object: the set of it alone.
    only: Vec<Objects>,
    confined: FixedBitSet,
    dispatches: FxHashMap<Point, Dispatch>,
    pub calls: CallGraph,
    pub callbacks: IndexSet<ProcId>,
    pub initialisers: IndexSet<ProcId>,
}

impl<'a> PointsTo<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let (mut solver, objects) = (Solver::default(), &outline.objects);
        for procedure in &outline.procedures {
            let reads = procedure.nodes.iter().map(|node| node.action.reads());
            solver.add_instance(Reads::new(procedure.locals, reads));
        }
        let only = Vec::from_iter((0..objects.len()).map(|at| Rc::new([at].into_iter().collect())));
        let (pool_by_type, dispatches, calls, callbacks, initialisers) = Default::default();
        let mut analysis = Self {
            outline,
            pool: solver.add_variable(Rc::clone(&only[Outline::UNKNOWN])),
            pool_by_type,
            cells: outline.cells.iter().map(|_| solver.add_variable(Objects::default())).collect(),
            contents: objects.iter().map(|_| solver.add_variable(Objects::default())).collect(),
            solver,
            members: vec![OnceCell::new(); outline.types.len()],
            only,
            confined: (0..objects.len()).filter(|&object| objects[object].is_confined).collect(),
            dispatches,
            calls,
            callbacks,
            initialisers,
        };
        analysis.reach(outline.start);
        while analysis.run_library() {
            while let Some(site) = analysis.solver.next() {
                analysis.evaluate(site.into());
            }
        }
        analysis.calls = analysis.call_graph(|_| true);
        analysis
    }

    /// Of the calls of some procedures.
    pub fn call_graph(&self, counts: impl Fn(ProcId) -> bool) -> CallGraph {
        let calls = self.points().flat_map(|point| {
            let callees = self.callees(point).iter().filter(|&&callee| counts(callee));
            callees.map(move |callee| (point.into(), callee.index()))
        });
        CallGraph::new(self.outline.procedures.len(), calls)
    }

    pub fn reached(&self) -> impl Iterator<Item = ProcId> {
        (0..self.outline.procedures.len()).map(ProcId::at).filter(|&id| self.is_reached(id))
    }

    fn is_reached(&self, id: ProcId) -> bool {
        self.solver.is_reached(Point { id, at: 0 }.into())
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.reached().flat_map(|id| self.outline.points(id))
    }

    pub fn of_local(&self, id: ProcId, local: Local) -> &FixedBitSet {
        self.solver.local(id.index(), local)
    }

    pub fn of_cell(&self, cell: usize) -> &FixedBitSet {
        self.solver.value(self.cells[cell])
    }

    pub fn within(&self, object: usize) -> &FixedBitSet {
        self.solver.value(self.contents[object])
    }

    pub fn is_pooled(&self, object: usize) -> bool {
        self.solver.value(self.pool).contains(object)
    }

    pub fn callers(&self, id: ProcId) -> impl Iterator<Item = Point> {
        self.calls.callers(id.index()).iter().map(|&site| site.into())
    }

    pub fn callees(&self, point: Point) -> &[ProcId] {
        let Action::Call(call) = &self.outline[point].action else { return &[] };
        match &call.target {
            Target::Procedure(callee) => std::slice::from_ref(callee),
            Target::Method(_) => &self.dispatches[&point].callees,
            Target::Library => &[],
        }
    }

    /// Of a call. One without any receiver counts as the library's.
    pub fn may_run_library(&self, point: Point) -> bool {
        self.callees(point).is_empty()
            || self.dispatches.get(&point).is_some_and(|found| found.runs_library)
    }

    fn reach(&mut self, id: ProcId) {
        if !self.is_reached(id) {
            self.outline.points(id).for_each(|point| self.solver.reach(point.into()));
        }
    }

    fn narrowed(&self, mut objects: Objects, ty: Option<TypeId>) -> Objects {
        if let Some(ty) = ty.filter(|_| !objects.is_clear()) {
            let all = 0..self.outline.objects.len();
            let members = || all.filter(|&object| self.outline.may_be(object, ty)).collect();
            let members = self.members[ty.index()].get_or_init(members);
            if !objects.is_subset(members) {
                Rc::make_mut(&mut objects).intersect_with(members);
            }
        }
        objects
    }

    /// Adds to a variable the objects that may have its type.
    fn add(&mut self, variable: Variable, ty: Option<TypeId>, objects: Objects) {
        self.solver.join(variable, &self.narrowed(objects, ty));
    }

    fn assign(&mut self, id: ProcId, local: Local, objects: Objects) {
        let ty = self.outline.procedure(id).parameters.get(local.index()).copied().flatten();
        self.solver.assign(id.index(), local, &self.narrowed(objects, ty));
    }

    fn store(&mut self, object: usize, objects: Objects) {
        self.add(self.contents[object], self.outline.type_of(object).element, objects);
    }

    fn read(&self, id: ProcId, local: Local) -> Objects {
        self.solver.local(id.index(), local).clone()
    }

    fn watch(&mut self, point: Point, variable: Variable) -> Objects {
        self.solver.watch(point.into(), variable).clone()
    }

    fn take_from_pool(&mut self, point: Point, ty: TypeId) -> Objects {
        let part = self.pool_by_type.entry(ty);
        let part = *part.or_insert_with(|| self.solver.add_variable(Objects::default()));
        self.watch(point, part)
    }

    fn evaluate(&mut self, point @ Point { id, .. }: Point) {
        let outline = self.outline;
        let read = |local| self.read(id, local);
        let is_array = |&object: &usize| outline.may_be_array(object);
        match outline[point].action {
            _ if point.at == 0 => self.enter(point),
            Action::Copy { to, from: Some(from) } => self.assign(id, to, read(from)),
            Action::New { to, object } => self.assign(id, to, self.only[object].clone()),
            Action::Get { to, cell } => {
                let held = self.watch(point, self.cells[cell]);
                self.assign(id, to, held);
            }
            Action::Put { cell, from: Some(from) } => {
                self.add(self.cells[cell], outline.cells[cell].ty, read(from))
            }
            Action::Load { to, array } => {
                for array in read(array).ones().filter(is_array) {
                    let elements = self.watch(point, self.contents[array]);
                    self.assign(id, to, elements);
                }
            }
            Action::Store { array, from } => {
                let (arrays, stored) = (read(array), read(from));
                arrays.ones().filter(is_array).for_each(|array| self.store(array, stored.clone()));
            }
            Action::Wrap { wrapper, inner, .. } => {
                let (wrappers, inner) = (read(wrapper), read(inner));
                for wrapper in wrappers.ones() {
                    self.store(wrapper, inner.clone());
                    // What the wrapper's calls do is known only of a confined object.
                    let wrapped = self.watch(point, self.contents[wrapper]);
                    self.solver.join(self.pool, &without(wrapped, &self.confined));
                }
            }
            Action::Return(Some(from)) => {
                self.add(self.solver.result(id.index()), outline.procedure(id).result, read(from))
            }
            Action::Throw(Some(from)) => self.add(self.pool, None, read(from)),
            Action::Call(ref call) => {
                let receivers = call.receiver().map(read).unwrap_or_default();
                match call.target {
                    Target::Procedure(callee) => self.call(point, call, callee, 0),
                    Target::Method(method) => self.dispatch(point, call, method, receivers),
                    Target::Library => self.call_library(point, call, receivers),
                }
            }
            _ => {}
        }
    }

    /// The constraints of a procedure as a whole. Whatever is thrown goes through the pool.
    fn enter(&mut self, entry: Point) {
        let procedure = self.outline.procedure(entry.id);
        self.initialisers.extend(&procedure.initialisers);
        procedure.initialisers.iter().for_each(|&initialiser| self.reach(initialiser));
        let catches = procedure.nodes.iter().flat_map(|node| &node.handlers);
        for caught in IndexSet::<_, FxBuildHasher>::from_iter(catches.map(|catch| catch.to)) {
            let thrown = self.take_from_pool(entry, self.outline.throwable);
            self.assign(entry.id, caught, thrown);
        }
    }

    /// Passes the arguments from `first` on, and takes the result.
    fn call(&mut self, point: Point, call: &Call, callee: ProcId, first: usize) {
        self.reach(callee);
        for (at, &argument) in call.arguments.iter().enumerate().skip(first) {
            let Some(argument) = argument else { continue };
            self.assign(callee, Local::at(at), self.read(point.id, argument));
        }
        if let Some(to) = call.to {
            let result = self.watch(point, self.solver.result(callee.index()));
            self.assign(point.id, to, result);
        }
    }

    fn dispatch(&mut self, point: Point, call: &Call, method: usize, receivers: Objects) {
        let receivers = self.narrowed(receivers, Some(self.outline.methods[method].receiver));
        let mut found = std::mem::take(self.dispatches.entry(point).or_default());
        if !self.outline.methods[method].cases.is_empty() {
            for receiver in without(receivers.clone(), &found.receivers).ones() {
                let Some(callee) = self.outline.case(method, receiver) else { continue };
                found.receivers.grow_and_insert(receiver);
                found.callees.extend((!found.callees.contains(&callee)).then_some(callee));
                self.assign(callee, Local(0), self.only[receiver].clone());
            }
        }
        found.callees.iter().for_each(|&callee| self.call(point, call, callee, 1));
        let others = without(receivers, &found.receivers);
        found.runs_library = !others.is_clear();
        found.runs_library.then(|| self.call_library(point, call, others));
        self.dispatches.insert(point, found);
    }

    fn call_library(&mut self, point: Point, call: &Call, receivers: Objects) {
        let (effect, exposed) = (call.effect, without(receivers.clone(), &self.confined));
        if effect.keeps != Keeps::Nothing {
            let keeps_all = effect.keeps == Keeps::Everything;
            self.solver.join(self.pool, if keeps_all { &receivers } else { &exposed });
            for &argument in call.arguments.iter().skip(effect.has_receiver.into()).flatten() {
                self.solver.join(self.pool, &self.read(point.id, argument));
            }
        }
        let Some(to) = call.to else { return };
        let result = match effect.gives {
            Gives::NoObject => return,
            Gives::Any(ty) => self.take_from_pool(point, ty),
            Gives::Fresh(object) => {
                self.assign(point.id, to, self.only[object].clone());
                let given = self.take_from_pool(point, self.outline.objects[object].ty);
                without(given, &self.only[Outline::UNKNOWN])
            }
            Gives::Receiver(ty) => {
                self.assign(point.id, to, without(receivers, &exposed));
                if exposed.is_clear() {
                    return;
                }
                self.take_from_pool(point, ty)
            }
        };
        self.assign(point.id, to, result);
    }

    /// Does all that the library may do with the pool, and tells whether anything has grown. This is
    /// dear, so it waits until all else has settled.
    fn run_library(&mut self) -> bool {
        let (outline, pool) = (self.outline, self.solver.value(self.pool).clone());
        for object in pool.ones() {
            self.add(self.pool, None, self.solver.value(self.contents[object]).clone());
            if outline.may_be_array(object) {
                self.store(object, pool.clone());
            }
            let callbacks = outline.type_of(object).callbacks.iter();
            for &callback in callbacks.filter(|_| outline.objects[object].is_exact) {
                self.callbacks.insert(callback);
                self.assign(callback, Local(0), self.only[object].clone());
            }
        }
        for callback in self.callbacks.clone() {
            self.reach(callback);
            let parameters = outline.procedure(callback).parameters.iter().enumerate().skip(1);
            for (at, _) in parameters.filter(|(_, ty)| ty.is_some()) {
                self.assign(callback, Local::at(at), pool.clone());
            }
            let result = self.solver.value(self.solver.result(callback.index()));
            self.add(self.pool, None, result.clone());
        }
        for (ty, part) in self.pool_by_type.clone() {
            self.add(part, Some(ty), pool.clone());
        }
        !self.solver.is_settled() || !self.solver.value(self.pool).is_subset(&pool)
    }
}
