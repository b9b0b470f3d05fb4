//! A worklist solver for inclusion constraints, as in Andersen's analysis (PhD thesis, DIKU, 1994).
//! Both points-to analyses run on it: that of a BIR model, and that of a typestate's outline.
//!
//! Each command is a constraint: what it computes from some variables must be included in others. A
//! client takes commands from [`Solver::next`], and evaluates them with [`Solver::assign`] and
//! [`Solver::join`]. A command comes up again whenever a variable that it reads has grown, so the
//! variables hold the least solution once none is left. Commands count only after
//! [`Solver::reach`], which lets a client build its call graph on the fly.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Site;
use crate::program::bir::Local;

/// A command that reads a local with more objects than this is deferred.
const MANY: usize = 8;

/// What a variable holds. The default is the least value.
pub(crate) trait Lattice: Clone + Default {
    /// Whether it grows.
    fn join(&mut self, other: &Self) -> bool;

    fn object_count(&self) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variable(u32);

/// Which commands of a procedure read which locals. All its instances share this.
pub(crate) struct Reads {
    by_command: Vec<SmallVec<[Local; 4]>>,
    by_local: Vec<SmallVec<[u32; 4]>>,
}

impl Reads {
    pub fn new(locals: usize, commands: impl Iterator<Item = SmallVec<[Local; 4]>>) -> Rc<Self> {
        let (by_command, mut by_local) = (Vec::from_iter(commands), vec![SmallVec::new(); locals]);
        for (read, at) in by_command.iter().zip(0..) {
            read.iter().for_each(|local| by_local[local.index()].push(at));
        }
        Rc::new(Self { by_command, by_local })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unreached,
    Queued,
    Satisfied,
}

/// An instance of a procedure.
struct Frame {
    /// The variable of its result. That of what it throws follows, and then those of its locals.
    first: u32,
    reads: Rc<Reads>,
    statuses: Vec<Status>,
}

/// A [`Site`] in half the space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Watcher {
    instance: u32,
    at: u32,
}

#[derive(Default)]
pub(crate) struct Solver<V> {
    values: Vec<V>,
    frames: Vec<Frame>,
    /// By variable.
    watchers: Vec<SmallVec<[Watcher; 2]>>,
    watched: FxHashSet<(Variable, Watcher)>,
    pending: VecDeque<Site>,
    /// Commands on many objects are dear, so they wait until all else has settled. The newest
    /// instance is first, since it may lead to more objects, which the older ones then take in at once.
    deferred: BinaryHeap<(usize, Reverse<usize>)>,
}

impl<V: Lattice> Solver<V> {
    pub fn add_variable(&mut self, initial: V) -> Variable {
        self.values.push(initial);
        self.watchers.push(SmallVec::new());
        Variable(self.values.len() as u32 - 1)
    }

    /// Instances are numbered from zero, in the order in which they are added.
    pub fn add_instance(&mut self, reads: Rc<Reads>) -> usize {
        let first = self.values.len();
        self.values.resize(first + 2 + reads.by_local.len(), V::default());
        self.watchers.resize_with(self.values.len(), SmallVec::new);
        let statuses = vec![Status::Unreached; reads.by_command.len()];
        self.frames.push(Frame { first: first as u32, reads, statuses });
        self.frames.len() - 1
    }

    pub fn result(&self, instance: usize) -> Variable {
        Variable(self.frames[instance].first)
    }

    pub fn thrown(&self, instance: usize) -> Variable {
        Variable(self.frames[instance].first + 1)
    }

    fn position(&self, instance: usize, local: Local) -> usize {
        self.frames[instance].first as usize + 2 + local.index()
    }

    /// A command may read this only if its [`Reads`] say so.
    pub fn local(&self, instance: usize, local: Local) -> &V {
        &self.values[self.position(instance, local)]
    }

    /// A command must use [`Self::watch`] instead.
    pub fn value(&self, variable: Variable) -> &V {
        &self.values[variable.0 as usize]
    }

    /// Reads a variable for a command, which is evaluated again when that grows.
    pub fn watch(&mut self, site: Site, variable: Variable) -> &V {
        let watcher = Watcher { instance: site.instance as u32, at: site.at as u32 };
        if self.watched.insert((variable, watcher)) {
            self.watchers[variable.0 as usize].push(watcher);
        }
        self.value(variable)
    }

    pub fn join(&mut self, Variable(variable): Variable, value: &V) {
        if self.values[variable as usize].join(value) {
            for position in 0..self.watchers[variable as usize].len() {
                let Watcher { instance, at } = self.watchers[variable as usize][position];
                self.enqueue(Site { instance: instance as usize, at: at as usize });
            }
        }
    }

    pub fn assign(&mut self, instance: usize, local: Local, value: &V) {
        let position = self.position(instance, local);
        if self.values[position].join(value) {
            for &at in &self.frames[instance].reads.clone().by_local[local.index()] {
                self.enqueue(Site { instance, at: at as usize });
            }
        }
    }

    pub fn is_reached(&self, site: Site) -> bool {
        self.frames[site.instance].statuses[site.at] != Status::Unreached
    }

    pub fn reach(&mut self, site: Site) {
        if !self.is_reached(site) {
            self.frames[site.instance].statuses[site.at] = Status::Queued;
            self.pending.push_back(site);
        }
    }

    fn enqueue(&mut self, site @ Site { instance, at }: Site) {
        if self.frames[instance].statuses[at] == Status::Satisfied {
            self.frames[instance].statuses[at] = Status::Queued;
            let mut reads = self.frames[instance].reads.by_command[at].iter();
            match reads.any(|&local| self.local(instance, local).object_count() > MANY) {
                true => self.deferred.push((instance, Reverse(at))),
                false => self.pending.push_back(site),
            }
        }
    }

    pub fn is_settled(&self) -> bool {
        self.pending.is_empty() && self.deferred.is_empty()
    }

    /// A command that the client must now evaluate.
    pub fn next(&mut self) -> Option<Site> {
        let deferred = || self.deferred.pop().map(|(instance, Reverse(at))| Site { instance, at });
        let site = self.pending.pop_front().or_else(deferred)?;
        self.frames[site.instance].statuses[site.at] = Status::Satisfied;
        Some(site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 24;

    /// A set of objects, one to a bit.
    impl Lattice for u32 {
        fn join(&mut self, other: &Self) -> bool {
            std::mem::replace(self, *self | other) != *self
        }

        fn object_count(&self) -> usize {
            self.count_ones() as usize
        }
    }

    /// Andersen's four statements on two locals, with one field for each object.
    #[test]
    fn it_finds_what_evaluating_everything_again_and_again_finds() {
        let members = |set: u32| (0..SIZE).filter(move |object| set >> object & 1 != 0);
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let statement = |_| (rng.u8(..4), rng.usize(..SIZE), rng.usize(..SIZE));
            let code: Vec<_> = (0..40 + seed).map(statement).collect();

            let (mut locals, mut fields) = ([0_u32; SIZE], [0_u32; SIZE]);
            let mut before = None;
            while before.replace([locals, fields]) != Some([locals, fields]) {
                for &(kind, a, b) in &code {
                    match kind {
                        0 => locals[a] |= 1 << b,
                        1 => locals[a] |= locals[b],
                        2 => members(locals[b]).for_each(|object| locals[a] |= fields[object]),
                        _ => members(locals[a]).for_each(|object| fields[object] |= locals[b]),
                    }
                }
            }

            let mut solver = Solver::<u32>::default();
            let cells = [0; SIZE].map(|empty| solver.add_variable(empty));
            let reads = code.iter().map(|&(_, a, b)| [a, b].map(Local::at)[..].into());
            let instance = solver.add_instance(Reads::new(SIZE, reads));
            (0..code.len()).for_each(|at| solver.reach(Site { instance, at }));
            while let Some(site) = solver.next() {
                let (kind, a, b) = code[site.at];
                let [left, right] = [a, b].map(|at| *solver.local(instance, Local::at(at)));
                let result = match kind {
                    0 => 1 << b,
                    1 => right,
                    2 => members(right).fold(0, |all, at| all | solver.watch(site, cells[at])),
                    _ => {
                        members(left).for_each(|object| solver.join(cells[object], &right));
                        continue;
                    }
                };
                solver.assign(instance, Local::at(a), &result);
            }
            assert_eq!(cells.map(|cell| *solver.value(cell)), fields, "seed {seed}");
            assert!((0..SIZE).all(|at| *solver.local(instance, Local::at(at)) == locals[at]));
        }
    }
}
