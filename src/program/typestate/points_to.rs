//! Which objects each variable may hold, and what each call may run, with all contexts merged.
//!
//! The library is one pool: it may give back, or call, anything that it was ever given.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::outline::{Action, Call, Gives, Keeps, Outline, Point, Target};
use crate::program::bir::{Local, ProcId, TypeId};

const POOL: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Filter {
    Type(TypeId),
    /// The same, without the library's unknown object.
    Known(TypeId),
    NotConfined,
}

impl Filter {
    fn passes(self, object: usize, outline: &Outline) -> bool {
        match self {
            Self::Type(ty) => outline.may_be(object, ty),
            Self::Known(ty) => outline.may_be(object, ty) && object != Outline::UNKNOWN,
            Self::NotConfined => !outline.objects[object].is_confined,
        }
    }
}

#[derive(Clone, Default)]
struct Variable {
    objects: FixedBitSet,
    /// Those that have not been passed on yet.
    news: FixedBitSet,
    filter: Option<Filter>,
    flows_to: Vec<usize>,
    /// The nodes whose effect depends on it.
    watchers: SmallVec<[Point; 1]>,
}

pub(super) struct PointsTo<'a> {
    pub outline: &'a Outline,
    /// The pool, the cells, what each object contains, and then the rest as it is needed.
    variables: Vec<Variable>,
    /// For each procedure that is reached: its result, which its locals follow.
    bases: Vec<Option<usize>>,
    edges: FxHashSet<(u32, u32)>,
    masks: FxHashMap<Filter, FixedBitSet>,
    sieves: FxHashMap<(usize, Filter), usize>,
    changed: Vec<usize>,
    unread: Vec<ProcId>,
    callees: FxHashMap<Point, SmallVec<[ProcId; 1]>>,
    in_library: FxHashSet<Point>,
    pub callers: Vec<Vec<Point>>,
    pub callbacks: IndexSet<ProcId>,
    pub initialisers: IndexSet<ProcId>,
}

fn only(object: usize) -> FixedBitSet {
    FixedBitSet::from_iter([object])
}

impl<'a> PointsTo<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let elements =
            outline.objects.iter().map(|object| outline.types[object.ty.index()].element);
        let types =
            [None].into_iter().chain(outline.cells.iter().map(|cell| cell.ty)).chain(elements);
        let (edges, masks, sieves, changed, unread, callees, in_library) = Default::default();
        let mut all = Self {
            outline,
            variables: types.map(Variable::of).collect(),
            bases: vec![None; outline.procedures.len()],
            edges,
            masks,
            sieves,
            changed,
            unread,
            callees,
            in_library,
            callers: vec![Vec::new(); outline.procedures.len()],
            callbacks: IndexSet::new(),
            initialisers: IndexSet::new(),
        };
        all.add(POOL, only(Outline::UNKNOWN));
        all.reach(outline.start);
        loop {
            if let Some(id) = all.unread.pop() {
                all.read(id);
            } else if let Some(variable) = all.changed.pop() {
                all.pass_on(variable);
            } else {
                return all;
            }
        }
    }

    pub fn reached(&self) -> impl Iterator<Item = ProcId> {
        (0..self.bases.len()).filter(|&at| self.bases[at].is_some()).map(ProcId::at)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.reached().flat_map(|id| self.outline.points(id))
    }

    pub fn of_local(&self, id: ProcId, local: Local) -> &FixedBitSet {
        &self.variables[self.local(id, local)].objects
    }

    pub fn of_cell(&self, cell: usize) -> &FixedBitSet {
        &self.variables[1 + cell].objects
    }

    /// An array's elements, or what a wrapper wraps.
    pub fn within(&self, object: usize) -> &FixedBitSet {
        &self.variables[self.content(object)].objects
    }

    pub fn is_pooled(&self, object: usize) -> bool {
        self.variables[POOL].objects.contains(object)
    }

    pub fn callees(&self, point: Point) -> &[ProcId] {
        self.callees.get(&point).map_or(&[], |callees| callees)
    }

    pub fn may_run_library(&self, point: Point) -> bool {
        self.in_library.contains(&point)
    }

    fn result(&self, id: ProcId) -> usize {
        self.bases[id.index()].expect("it is reached")
    }

    fn local(&self, id: ProcId, local: Local) -> usize {
        self.result(id) + 1 + local.index()
    }

    fn content(&self, object: usize) -> usize {
        1 + self.outline.cells.len() + object
    }

    fn add(&mut self, to: usize, mut objects: FixedBitSet) {
        let (variable, outline) = (&mut self.variables[to], self.outline);
        objects.difference_with(&variable.objects);
        if let Some(filter) = variable.filter {
            let mask = || {
                (0..outline.objects.len())
                    .filter(|&object| filter.passes(object, outline))
                    .collect()
            };
            objects.intersect_with(self.masks.entry(filter).or_insert_with(mask));
        }
        if !objects.is_clear() {
            self.changed.extend(variable.news.is_clear().then_some(to));
            variable.objects.union_with(&objects);
            variable.news.union_with(&objects);
        }
    }

    fn connect(&mut self, from: usize, to: usize) {
        if self.edges.insert((from as u32, to as u32)) {
            self.variables[from].flows_to.push(to);
            self.add(to, self.variables[from].objects.clone());
        }
    }

    /// Only some of the objects flow.
    fn sift(&mut self, from: usize, filter: Filter, to: usize) {
        let next = self.variables.len();
        let part = *self.sieves.entry((from, filter)).or_insert(next);
        if part == next {
            self.variables.push(Variable { filter: Some(filter), ..Variable::default() });
            self.connect(from, part);
        }
        self.connect(part, to);
    }

    fn reach(&mut self, id: ProcId) {
        if self.bases[id.index()].is_none() {
            self.bases[id.index()] = Some(self.variables.len());
            let procedure = self.outline.procedure(id);
            let locals =
                (0..procedure.locals).map(|at| procedure.parameters.get(at).copied().flatten());
            self.variables.extend([procedure.result].into_iter().chain(locals).map(Variable::of));
            self.unread.push(id);
        }
    }

    fn read(&mut self, id: ProcId) {
        let (outline, base) = (self.outline, self.result(id));
        let local = |local: &Local| base + 1 + local.index();
        for &initialiser in &outline.procedure(id).initialisers {
            self.initialisers.insert(initialiser);
            self.reach(initialiser);
        }
        for point in outline.points(id) {
            for super::outline::Catch { to: caught, .. } in &outline[point].handlers {
                self.sift(POOL, Filter::Type(outline.throwable), local(caught));
            }
            match &outline[point].action {
                Action::Copy { to, from: Some(from) } => self.connect(local(from), local(to)),
                Action::New { to, object } => self.add(local(to), only(*object)),
                Action::Get { to, cell } => self.connect(1 + cell, local(to)),
                Action::Put { cell, from: Some(from) } => self.connect(local(from), 1 + cell),
                Action::Load { array, .. } | Action::Store { array, .. } => {
                    self.watch(point, *array)
                }
                Action::Wrap { wrapper, .. } => self.watch(point, *wrapper),
                Action::Return(Some(from)) => self.connect(local(from), base),
                Action::Throw(Some(from)) => self.connect(local(from), POOL),
                Action::Call(call) => {
                    match call.target {
                        Target::Procedure(callee) => self.enter(point, call, callee, 0),
                        Target::Library => self.run_library(point, call),
                        Target::Method(_) => {}
                    }
                    call.receiver().into_iter().for_each(|receiver| self.watch(point, receiver));
                }
                _ => {}
            }
        }
    }

    fn watch(&mut self, point: Point, local: Local) {
        let variable = self.local(point.id, local);
        self.variables[variable].watchers.push(point);
        self.variables[variable]
            .objects
            .clone()
            .ones()
            .for_each(|object| self.apply(point, object));
    }

    fn pass_on(&mut self, variable: usize) {
        let news = std::mem::take(&mut self.variables[variable].news);
        for at in 0..self.variables[variable].flows_to.len() {
            self.add(self.variables[variable].flows_to[at], news.clone());
        }
        for point in self.variables[variable].watchers.clone() {
            news.ones().for_each(|object| self.apply(point, object));
        }
        news.ones().filter(|_| variable == POOL).for_each(|object| self.give_to_library(object));
    }

    fn give_to_library(&mut self, object: usize) {
        let (outline, described) = (self.outline, &self.outline.objects[object]);
        let ty = &outline.types[described.ty.index()];
        self.connect(self.content(object), POOL);
        if ty.is_array || object == Outline::UNKNOWN {
            self.connect(POOL, self.content(object));
        }
        for &callback in ty.callbacks.iter().filter(|_| described.is_exact) {
            self.reach(callback);
            self.add(self.local(callback, Local(0)), only(object));
            if self.callbacks.insert(callback) {
                let parameters = outline.procedure(callback).parameters.iter().enumerate().skip(1);
                for (at, _) in parameters.filter(|(_, ty)| ty.is_some()) {
                    self.connect(POOL, self.local(callback, Local::at(at)));
                }
                self.connect(self.result(callback), POOL);
            }
        }
    }

    /// What a node does where the local that it watches holds an object.
    fn apply(&mut self, point: Point, object: usize) {
        let (outline, base, content) = (self.outline, self.result(point.id), self.content(object));
        let (local, described) =
            (|local: &Local| base + 1 + local.index(), &outline.objects[object]);
        let is_array = outline.types[described.ty.index()].is_array || object == Outline::UNKNOWN;
        match &outline[point].action {
            Action::Load { to, .. } if is_array => self.connect(content, local(to)),
            Action::Store { from, .. } if is_array => self.connect(local(from), content),
            Action::Wrap { inner, .. } => {
                self.connect(local(inner), content);
                // What the wrapper's calls do is known only of a confined object.
                self.sift(content, Filter::NotConfined, POOL);
            }
            Action::Call(call) => match call.target {
                Target::Method(method)
                    if !outline.may_be(object, outline.methods[method].receiver) => {}
                Target::Method(method) => match outline.case(method, object) {
                    Some(callee) => {
                        self.enter(point, call, callee, 1);
                        self.add(self.local(callee, Local(0)), only(object));
                    }
                    None => self.run_library_on(point, call, object),
                },
                Target::Procedure(_) => {}
                Target::Library => self.run_library_on(point, call, object),
            },
            _ => {}
        }
    }

    /// The arguments from `first` on are passed as they are.
    fn enter(&mut self, point: Point, call: &Call, callee: ProcId, first: usize) {
        let known = self.callees.entry(point).or_default();
        if known.contains(&callee) {
            return;
        }
        known.push(callee);
        self.callers[callee.index()].push(point);
        self.reach(callee);
        for (at, argument) in call.arguments.iter().enumerate().skip(first) {
            if let Some(argument) = *argument {
                self.connect(self.local(point.id, argument), self.local(callee, Local::at(at)));
            }
        }
        if let Some(to) = call.to {
            self.connect(self.result(callee), self.local(point.id, to));
        }
    }

    fn run_library(&mut self, point: Point, call: &Call) {
        if !self.in_library.insert(point) {
            return;
        }
        let others = call.arguments.iter().skip(call.effect.has_receiver.into()).flatten();
        for &argument in others.filter(|_| call.effect.keeps != Keeps::Nothing) {
            self.connect(self.local(point.id, argument), POOL);
        }
        let Some(to) = call.to.map(|to| self.local(point.id, to)) else { return };
        match call.effect.gives {
            Gives::Any(ty) => self.sift(POOL, Filter::Type(ty), to),
            Gives::Fresh(object) => {
                self.add(to, only(object));
                self.sift(POOL, Filter::Known(self.outline.objects[object].ty), to);
            }
            Gives::NoObject | Gives::Receiver(_) => {}
        }
    }

    fn run_library_on(&mut self, point: Point, call: &Call, receiver: usize) {
        self.run_library(point, call);
        let is_confined = self.outline.objects[receiver].is_confined;
        match call.effect.keeps {
            Keeps::Nothing => {}
            Keeps::AllButConfinedReceiver if is_confined => {}
            _ => self.add(POOL, only(receiver)),
        }
        match (call.effect.gives, call.to.map(|to| self.local(point.id, to))) {
            (Gives::Receiver(_), Some(to)) if is_confined => self.add(to, only(receiver)),
            (Gives::Receiver(ty), Some(to)) => self.sift(POOL, Filter::Type(ty), to),
            _ => {}
        }
    }
}

impl Variable {
    fn of(ty: Option<TypeId>) -> Self {
        Self { filter: ty.map(Filter::Type), ..Self::default() }
    }
}
