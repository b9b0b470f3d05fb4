//! What threads share.
//!
//! Where all threads are in one state, an object is marked as shared once another could reach it.
//! Where each is explored alone, such an object gets a name, and its cells become variables. That
//! needs it to be the only one of its site. Any other is copied to the thread that is started on it.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::heap::{Named, Origin};
use super::{Executor, Flow, Mode, PAUSE, REVISED, unencodable};
use crate::program::bir::Kind;
use crate::program::flow::Interval;
use crate::program::symbolic::path::{Path, Signal};
use crate::program::symbolic::state::{
    Body, Name, Object, Sharing, State, Static, Status, Thread, Value,
};
use crate::program::symbolic::term::{Operator, Sort, Term, Terms};

/// No counter goes past this, which leaves room for what a step adds.
pub(crate) const COUNTER_LIMIT: i128 = i32::MAX as i128 - 1024;

pub(super) const MANY_OBJECTS: &str = "any number of objects that threads share and change";

/// How a variable's values are told apart. Each is tried if the one before it fails.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    #[default]
    FewValues,
    Counter,
    ManyValues,
    Tokens,
}

#[derive(Default)]
pub(crate) struct Contents {
    pub form: Form,
    /// All that it may hold, if its form lists them.
    pub values: IndexSet<Value>,
    /// `None` unless it holds numbers.
    pub kind: Option<Kind>,
}

/// What is known so far of the shared variables.
#[derive(Default)]
pub(crate) struct Variables {
    pub contents: IndexMap<Static, Contents>,
    /// Those that every run has written by when it starts a thread.
    written_first: Option<FxHashSet<Static>>,
    /// The numbers that are tokens of their own. The ranges between them are the other tokens.
    pub cuts: BTreeSet<i128>,
    pub most_cuts: usize,
    pub avoids_counters: bool,
    /// Whether something has been added since an exploration relied on all this.
    pub has_grown: bool,
}

impl Variables {
    /// Makes a token of a constant that an unknown number is compared with.
    pub(super) fn note_test(&mut self, terms: &Terms, truth: Term) {
        if let Operator::Test(_) = terms[truth].operator {
            let constants = terms[truth].operands.iter().filter_map(|&side| terms.as_integer(side));
            for constant in constants {
                self.has_grown |= self.cuts.len() < self.most_cuts && self.cuts.insert(constant);
            }
        }
    }

    /// In rising order.
    pub fn tokens(&self, kind: Kind) -> Vec<Interval> {
        let whole = Interval::of_kind(kind);
        let (mut tokens, mut low) = (Vec::new(), whole.low);
        for &cut in self.cuts.range(whole.low..=whole.high) {
            tokens.extend([Interval::between(low, cut - 1), Interval::point(cut)]);
            low = cut + 1;
        }
        tokens.push(Interval::between(low, whole.high));
        tokens.retain(|token| !token.is_empty());
        tokens
    }

    /// Whether a thread may find a variable as it was when the run began.
    pub fn may_be_initial(&self, variable: Static) -> bool {
        !matches!(variable, Static::Cell(Value::Shared(_), _))
            && self.written_first.as_ref().is_none_or(|written| !written.contains(&variable))
    }
}

impl Executor<'_> {
    pub(super) fn read_variable(&mut self, path: &mut Path, variable: Static) -> Flow<Value> {
        let initial = self.variables.may_be_initial(variable).then(|| self.initial_value(variable));
        let contents = self.variables.contents.entry(variable).or_default();
        if let Some(initial) = initial {
            contents.values.insert(initial);
            if let Value::Number(number) = initial {
                contents.kind = Some(self.terms.kind(number));
            }
        }
        let value = match (contents.form, contents.kind) {
            (Form::Counter, Some(kind)) => {
                self.any_in(path, kind, Interval::between(0, COUNTER_LIMIT))
            }
            (Form::Tokens, Some(kind)) => {
                let tokens = self.variables.tokens(kind);
                let token = tokens[self.pick(path, tokens.len())?];
                self.any_in(path, kind, token)
            }
            _ => {
                let values = contents.values.clone();
                values[self.pick(path, values.len())?]
            }
        };
        path.state.statics.insert(variable, value);
        path.transaction.reads.push((variable, value));
        Ok(value)
    }

    fn any_in(&mut self, path: &mut Path, kind: Kind, range: Interval) -> Value {
        let number = self.terms.variable(Sort::Number(kind));
        path.condition.restrict(&self.terms, number, range);
        Value::Number(number)
    }

    /// A rule has only one label.
    pub(super) fn admit_signal(&self, path: &Path) -> Flow {
        match path.transaction.signal {
            None => Ok(()),
            Some(_) if path.me().is_in_atomic_call() => {
                unencodable("an atomic call that wakes or starts several threads")
            }
            Some(_) => Err(PAUSE),
        }
    }

    /// For a value that has been stored where other threads can read it.
    pub(super) fn share(&mut self, path: &mut Path, value: Value) -> Flow {
        if !matches!(value, Value::Object(_)) || !self.layout.starts_threads {
            return Ok(());
        } else if self.mode == Mode::Modular {
            return if path.state.has_spawned { self.publish(path, &[value]) } else { Ok(()) };
        }
        for object in path.state.reached(&[value], |object| object.sharing == Sharing::Private) {
            path.state.heap[object as usize].sharing = Sharing::Shared(None);
        }
        Ok(())
    }

    /// Distinct names for some objects.
    fn name_all(&mut self, state: &State, objects: &[u32]) -> Vec<Name> {
        let mut counts = rustc_hash::FxHashMap::default();
        let name = |&object: &u32| {
            let Object { site, ty, ref body, .. } = state.heap[object as usize];
            let length = if let Body::Cells(cells) = body { cells.len() } else { 0 };
            let ordinal = *counts.entry(site).and_modify(|count| *count += 1).or_insert(0);
            let (name, _) = self.names.insert_full(Named { site, ordinal, ty, length });
            name as Name
        };
        objects.iter().map(name).collect()
    }

    /// Lets the monitors that are there at the first `spawn` count in locksets.
    pub(super) fn name_shared_objects(&mut self, path: &mut Path) {
        let roots = path.state.statics.values().copied();
        let shared = (0..).zip(&path.state.heap).filter(|(_, object)| object.is_spawned);
        let roots = Vec::from_iter(roots.chain(shared.map(|(object, _)| Value::Object(object))));
        let objects = path.state.reached(&roots, |object| object.sharing == Sharing::Shared(None));
        for (name, object) in self.name_all(&path.state, &objects).into_iter().zip(objects) {
            path.state.heap[object as usize].sharing = Sharing::Shared(Some(name));
        }
    }

    /// Whether an object is likely to be the only one of its site that reaches other threads.
    fn may_be_named(&self, me: &Thread, object: &Object) -> bool {
        let is_mine = match self.sites[object.site as usize].origin {
            Origin::FirstThread => true,
            Origin::Once(procedure) => me.is_first || me.initialising.contains(&procedure),
            Origin::AnyThread => false,
        };
        is_mine
            && object.sharing == Sharing::Private
            && !self.hypotheses.repeated.contains(&object.site)
    }

    /// Turns all objects that can be reached from some values into variables.
    fn publish(&mut self, path: &mut Path, roots: &[Value]) -> Flow {
        let objects = path.state.reached(roots, |_| true);
        let mut sites = IndexSet::new();
        for object in objects.iter().map(|&object| &path.state.heap[object as usize]) {
            if object.sharing != Sharing::Private || self.hypotheses.repeated.contains(&object.site)
            {
                return unencodable(MANY_OBJECTS);
            } else if !path.me().is_first {
                sites.insert(object.site);
            } else if path.state.published.contains(&object.site) {
                self.hypotheses.repeated.insert(object.site);
                return Err(REVISED);
            }
        }
        // The proof must then show that no thread has been here before, as in lazy initialisation.
        for &site in &sites {
            if self.read_static(path, Static::Published(site))? != Value::Status(Status::Idle) {
                return unencodable(MANY_OBJECTS);
            }
        }
        let flags =
            sites.iter().map(|&site| (Static::Published(site), Value::Status(Status::Done)));
        path.state.statics.extend(flags);
        let names = self.name_all(&path.state, &objects);
        for (&object, &name) in objects.iter().zip(&names) {
            path.state.replace(Value::Object(object), Value::Shared(name));
        }
        for (object, name) in objects.into_iter().zip(names) {
            let Object { site, body: Body::Cells(cells), .. } =
                path.state.heap[object as usize].clone()
            else {
                return unencodable("an array of any length");
            };
            path.state.published.extend((!sites.contains(&site)).then_some(site));
            for (offset, &cell) in (0..).zip(cells.iter()) {
                path.state.statics.insert(Static::Cell(Value::Shared(name), offset), cell);
            }
            if path.me().holds(Value::Shared(name)) > 0 {
                self.set_monitor(path, Value::Shared(name), Status::Busy);
            }
        }
        Ok(())
    }

    /// Starts a thread in a state of its own.
    pub(super) fn hand_over(&mut self, path: &mut Path, thread: Thread) -> Flow {
        let state = &path.state;
        let copied =
            state.reached(&[thread.handle], |object| !self.may_be_named(path.me(), object));
        let mut roots = vec![thread.handle];
        for &object in &copied {
            if path.me().holds(Value::Object(object)) > 0 {
                return unencodable("any number of monitors that threads share");
            } else if let Body::Cells(cells) = &state.heap[object as usize].body {
                roots.extend(cells.iter());
            }
        }
        roots.retain(|root| !matches!(root, Value::Object(object) if copied.contains(object)));
        let is_first = !std::mem::replace(&mut path.state.has_spawned, true);
        roots.extend(path.state.statics.values().filter(|_| is_first));
        path.state.threads.push(Some(thread));
        let published = self.publish(path, &roots);
        let thread = path.state.threads.pop().expect("it was pushed");
        published?;
        if is_first {
            self.note_first_spawn(path);
        }
        let heap = path.state.heap.clone();
        let mut started =
            State { threads: vec![thread], heap, has_spawned: true, ..State::default() };
        for object in copied.into_iter().map(|object| object as usize) {
            let given = std::mem::replace(
                &mut path.state.heap[object].sharing,
                Sharing::Copied { is_owner: false },
            );
            let is_owner = given != Sharing::Copied { is_owner: false };
            started.heap[object].sharing = Sharing::Copied { is_owner };
        }
        started.collect_garbage();
        path.transaction.signal = Some(Signal::Starts(Box::new(started)));
        Ok(())
    }

    fn note_first_spawn(&mut self, path: &mut Path) {
        for hold in path.me().holds.clone() {
            self.set_monitor(path, hold.monitor, Status::Busy);
        }
        let written = &path.state.statics;
        let always =
            self.variables.written_first.get_or_insert_with(|| written.keys().copied().collect());
        let before = always.len();
        always.retain(|variable| written.contains_key(variable));
        self.variables.has_grown |= always.len() < before;
    }
}
