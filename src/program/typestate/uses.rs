//! All that may be done with one object, and what may go wrong if it is done in any order.

use fixedbitset::FixedBitSet;

use super::endings::Aside;
use super::outline::{Action, Object, Point};
use super::{Analyser, Fault, Suspects};
use crate::program::bir::{Local, ProcId, reaching};
use crate::property::{State, Typestate};

pub(super) struct Uses<'a> {
    pub analyser: &'a Analyser<'a>,
    pub typestate: &'a Typestate,
    pub number: usize,
    pub object: &'a Object,
    pub wrappers: FixedBitSet,
    events: Vec<(Point, usize)>,
    /// The calls on its wrappers, each with whether it closes one.
    wrapped: Vec<(Point, bool)>,
    owed: Vec<Point>,
    /// The procedures that can take it or a wrapper from the heap, or drop it from a global.
    finders: Vec<ProcId>,
}

impl<'a> Uses<'a> {
    pub fn new(analyser: &'a Analyser, typestate: &'a Typestate, number: usize) -> Self {
        let (outline, pointers) = (analyser.outline, &analyser.pointers);
        let (events, wrapped, owed, finders, wrappers) = Default::default();
        let object = &outline.objects[number];
        let mut all =
            Self { analyser, typestate, number, object, wrappers, events, wrapped, owed, finders };
        let is_new_wrapper = |all: &Self, candidate: usize| {
            outline.objects[candidate].is_quiet
                && !all.wrappers.contains(candidate)
                && all.meets(pointers.within(candidate))
        };
        while let Some(candidate) =
            (0..outline.objects.len()).find(|&candidate| is_new_wrapper(&all, candidate))
        {
            all.wrappers.grow_and_insert(candidate);
        }
        pointers.points().for_each(|point| all.note(point));
        all
    }

    /// Whether it or a wrapper is among these.
    fn meets(&self, objects: &FixedBitSet) -> bool {
        objects.contains(self.number) || !objects.is_disjoint(&self.wrappers)
    }

    fn note(&mut self, point: Point) {
        let (outline, pointers) = (self.analyser.outline, &self.analyser.pointers);
        let of = |local: &Local| pointers.of_local(point.id, *local);
        match &outline[point].action {
            Action::Event { receiver, ty, event } => {
                let is_it = of(receiver).contains(self.number) && outline.may_be(self.number, *ty);
                self.events.extend(is_it.then_some((point, *event)));
            }
            Action::Call(call)
                if call
                    .receiver()
                    .is_some_and(|receiver| !of(&receiver).is_disjoint(&self.wrappers)) =>
            {
                self.wrapped.push((point, call.conduct.closes));
            }
            Action::Owe { object, .. } if of(object).contains(self.number) => self.owed.push(point),
            Action::Get { cell, .. } if self.meets(pointers.of_cell(*cell)) => {
                self.finders.push(point.id)
            }
            Action::Put { cell, .. }
                if outline.cells[*cell].is_global && self.meets(pointers.of_cell(*cell)) =>
            {
                self.finders.push(point.id);
            }
            Action::Load { to, .. } if self.meets(of(to)) => self.finders.push(point.id),
            _ => {}
        }
    }

    fn is_lost(&self) -> bool {
        self.object.birth.is_none() || self.analyser.pointers.is_pooled(self.number)
    }

    /// Whether the program takes on a debt for it by its first event.
    fn may_be_adopted(&self) -> bool {
        let is_librarys = self.object.is_given || self.object.birth.is_none();
        is_librarys && self.typestate.seeks_leaks() && self.typestate.accepts(Typestate::START)
    }

    /// What a call on a wrapper may do to it any number of times, and what it then does once.
    pub fn passed_on(&self, closes: bool) -> (Vec<usize>, Option<usize>) {
        let (close, known) = (self.analyser.outline.close, &self.object.library_events);
        let is_used = !closes || self.object.is_output;
        // The return from `close` is an event that may not happen.
        let is_closing = |event: usize| self.typestate.events[event].method.text == "close";
        let may_happen = |event| if is_closing(event) { closes } else { is_used };
        let any = known.iter().copied().filter(|&event| may_happen(event) && Some(event) != close);
        (any.collect(), close.filter(|close| closes && known.contains(close)))
    }

    pub fn in_any_order(&self) -> Suspects {
        let (typestate, start) = (self.typestate, [Typestate::START]);
        let is_constructor = |event: usize| typestate.events[event].is_constructor();
        let (first, mut later): (Vec<_>, Vec<_>) =
            self.events.iter().map(|&(_, event)| event).partition(|&event| is_constructor(event));
        let mut by_library = Vec::new();
        for &(point, closes) in &self.wrapped {
            let (any, last) = self.passed_on(closes);
            by_library.push((point, any.into_iter().chain(last).collect()));
        }
        if self.is_lost() {
            // The library's calls count only on an object that the program has made or used.
            let used = self.events.iter().map(|&(point, _)| point);
            let known: Vec<_> =
                self.object.birth.map_or_else(|| used.collect(), |birth| vec![birth]);
            by_library
                .extend(known.into_iter().map(|point| (point, self.object.library_events.clone())));
        }
        later.extend(by_library.iter().flat_map(|(_, events)| events));
        later.sort_unstable();
        later.dedup();
        // An object of the library's class has had its one constructor before anything can use it.
        let is_librarys = self.analyser.outline.types[self.object.ty.index()].is_librarys;
        let made = match first[..] {
            [only] if is_librarys && self.object.is_exact && self.object.birth.is_some() => {
                vec![typestate.next(Typestate::START, only).unwrap_or(Typestate::START)]
            }
            _ => typestate.closure(start.into(), &first),
        };
        let states = typestate.closure(made, &later);

        let is_refused = |&&(_, event): &&(Point, usize)| {
            typestate.refuses(if is_constructor(event) { &start } else { &states }, &[event])
        };
        let events = self
            .events
            .iter()
            .filter(is_refused)
            .map(|&(point, event)| (point, Fault::Event(event)));
        by_library.retain(|(_, events)| typestate.refuses(&states, &events));
        let adopters = self.events.iter().map(|(point, _)| point).filter(|_| self.may_be_adopted());
        let may_leak = states.iter().any(|&state| !typestate.accepts(state));
        let leaks = self
            .owed
            .iter()
            .chain(adopters)
            .filter(|_| may_leak)
            .map(|&point| (point, Fault::Leak));
        let all =
            events.chain(by_library.iter().map(|&(point, _)| (point, Fault::Library))).chain(leaks);
        all.map(|(point, fault)| self.analyser.suspect(point, fault)).collect()
    }

    /// Whether only one thread can have it, and only by code whose order is known.
    pub fn has_known_order(&self) -> bool {
        let Some(birth) = self.object.birth.filter(|_| !self.is_lost() && !self.may_be_adopted())
        else {
            return false;
        };
        let (outline, pointers) = (self.analyser.outline, &self.analyser.pointers);
        // Nothing else can look at a class's globals before its initialiser is over.
        let is_kept_by = |initialiser| {
            let mut cells = outline
                .cells
                .iter()
                .enumerate()
                .filter(|&(cell, _)| self.meets(pointers.of_cell(cell)));
            let mut arrays =
                (0..outline.objects.len()).filter(|&array| !self.wrappers.contains(array));
            cells.all(|(_, cell)| cell.initialiser == Some(initialiser))
                && arrays.all(|array| !self.meets(pointers.within(array)))
        };
        let is_orderly = |id: &ProcId| match self.analyser.endings.aside(*id) {
            Aside::Nowhere => true,
            Aside::Initialiser(initialiser) => is_kept_by(initialiser),
            Aside::Anywhere => false,
        };
        self.finders.is_empty() || self.finders.iter().chain([&birth.id]).all(is_orderly)
    }

    /// For each procedure, whether a call of it can get at the object without being given it.
    pub fn may_find(&self) -> Vec<bool> {
        let callers = |all: &Vec<Point>| all.iter().map(|call| call.id.index()).collect();
        let callers: Vec<_> = self.analyser.pointers.callers.iter().map(callers).collect();
        reaching(&callers, self.finders.iter().map(|finder| finder.index()).collect())
    }

    /// The states after a call on a wrapper, and whether that may be a violation.
    pub fn after_wrapped_call(&self, state: State, closes: bool) -> (Vec<State>, bool) {
        let (typestate, (any, last)) = (self.typestate, self.passed_on(closes));
        let states = typestate.closure(vec![state], &any);
        let is_refused =
            typestate.refuses(&states, &any) || typestate.refuses(&states, last.as_slice());
        let Some(close) = last else { return (states, is_refused) };
        let closed = states.iter().map(|&state| typestate.next(state, close).unwrap_or(state));
        (closed.collect(), is_refused)
    }
}
