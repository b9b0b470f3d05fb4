//! The flow-insensitive stage: all that may be done with one object, and what may go wrong if it is done in any order.

use fixedbitset::FixedBitSet;

use super::{Action, Analyser, Fault, Object, Point, Root, Suspects};
use crate::program::bir::{Local, ProcId};
use crate::property::{State, Typestate};

#[derive(Clone, Copy)]
struct Occurrence {
    point: Point,
    event: usize,
}

struct WrapperCall {
    point: Point,
    closes: bool,
}

/// The events that a call on a wrapper passes on to what it wraps.
struct PassedOn {
    /// Each may happen any number of times.
    repeated: Vec<usize>,
    /// It happens once, after those.
    close: Option<usize>,
}

pub(super) struct Uses<'a> {
    pub analyser: &'a Analyser<'a>,
    pub typestate: &'a Typestate,
    pub number: usize,
    pub object: &'a Object,
    pub wrappers: FixedBitSet,
    events: Vec<Occurrence>,
    wrapped: Vec<WrapperCall>,
    obligations: Vec<Point>,
    /// The procedures that can take it or a wrapper from the heap, or drop it from a global.
    heap_readers: Vec<ProcId>,
}

impl<'a> Uses<'a> {
    pub fn new(analyser: &'a Analyser, typestate: &'a Typestate, number: usize) -> Self {
        let (outline, points_to) = (analyser.outline, &analyser.points_to);
        let (events, wrapped, obligations, heap_readers, wrappers) = Default::default();
        let object = &outline.objects[number];
        let mut all = Self {
            analyser,
            typestate,
            number,
            object,
            wrappers,
            events,
            wrapped,
            obligations,
            heap_readers,
        };
        let is_new_wrapper = |all: &Self, at: usize| {
            outline.objects[at].is_confined
                && !all.wrappers.contains(at)
                && all.meets(points_to.within(at))
        };
        while let Some(wrapper) = (0..outline.objects.len()).find(|&at| is_new_wrapper(&all, at)) {
            all.wrappers.grow_and_insert(wrapper);
        }
        points_to.points().for_each(|point| all.note(point));
        all
    }

    /// Whether it or a wrapper is among these.
    fn meets(&self, objects: &FixedBitSet) -> bool {
        objects.contains(self.number) || !objects.is_disjoint(&self.wrappers)
    }

    fn note(&mut self, point: Point) {
        let (outline, points_to) = (self.analyser.outline, &self.analyser.points_to);
        let of = |local: &Local| points_to.of_local(point.id, *local);
        let may_wrap = |local| !of(&local).is_disjoint(&self.wrappers);
        let may_hold = |cell| self.meets(points_to.of_cell(cell));
        match &outline[point].action {
            Action::Event { receiver, ty, event }
                if of(receiver).contains(self.number) && outline.may_be(self.number, *ty) =>
            {
                self.events.push(Occurrence { point, event: *event });
            }
            Action::Call(call) if call.receiver().is_some_and(may_wrap) => {
                self.wrapped.push(WrapperCall { point, closes: call.effect.closes });
            }
            Action::Oblige { object, .. } if of(object).contains(self.number) => {
                self.obligations.push(point)
            }
            Action::Get { cell, .. } if may_hold(*cell) => self.heap_readers.push(point.id),
            Action::Put { cell, .. } if outline.cells[*cell].is_global && may_hold(*cell) => {
                self.heap_readers.push(point.id);
            }
            Action::Load { to, .. } if self.meets(of(to)) => self.heap_readers.push(point.id),
            _ => {}
        }
    }

    /// Whether the library may have it.
    fn escapes(&self) -> bool {
        self.object.allocation.is_none() || self.analyser.points_to.is_pooled(self.number)
    }

    /// Whether the program becomes responsible for it by its first event.
    fn may_be_adopted(&self) -> bool {
        let is_library = self.object.is_given || self.object.allocation.is_none();
        is_library && self.typestate.seeks_leaks() && self.typestate.accepts(Typestate::START)
    }

    fn passed_on(&self, closes: bool) -> PassedOn {
        let (close, known) = (self.analyser.outline.close, &self.object.library_events);
        let is_used = !closes || self.object.is_output;
        // The return from `close` is an event that may not happen.
        let is_closing = |event: usize| self.typestate.events[event].method.text == "close";
        let may_happen = |event| if is_closing(event) { closes } else { is_used };
        let any = known.iter().copied().filter(|&event| may_happen(event) && Some(event) != close);
        let close_event = close.filter(|close| closes && known.contains(close));
        PassedOn { repeated: any.collect(), close: close_event }
    }

    pub fn in_any_order(&self) -> Suspects {
        let (typestate, start) = (self.typestate, [Typestate::START]);
        let is_constructor = |event: usize| typestate.events[event].is_constructor();
        let (first, mut later): (Vec<_>, Vec<_>) =
            self.events.iter().map(|used| used.event).partition(|&event| is_constructor(event));
        let mut by_library = Vec::new();
        for &WrapperCall { point, closes } in &self.wrapped {
            let PassedOn { repeated, close } = self.passed_on(closes);
            by_library.push((point, repeated.into_iter().chain(close).collect()));
        }
        if self.escapes() {
            // The library's calls count only on an object that the program has made or used.
            let Object { allocation, library_events, .. } = self.object;
            let used = self.events.iter().map(|used| used.point).filter(|_| allocation.is_none());
            by_library.extend(used.chain(*allocation).map(|point| (point, library_events.clone())));
        }
        later.extend(by_library.iter().flat_map(|(_, events)| events));
        later.sort_unstable();
        later.dedup();
        // An object of the library's class has had its one constructor before anything can use it.
        let is_library = self.analyser.outline.type_of(self.number).is_library;
        let made = match first[..] {
            [only] if is_library && self.object.is_exact && self.object.allocation.is_some() => {
                vec![typestate.next(Typestate::START, only).unwrap_or(Typestate::START)]
            }
            _ => typestate.closure(start.into(), &first),
        };
        let states = typestate.closure(made, &later);

        let is_refused = |&&Occurrence { event, .. }: &&Occurrence| {
            typestate.refuses(if is_constructor(event) { &start } else { &states }, &[event])
        };
        let refused = self.events.iter().filter(is_refused);
        let events = refused.map(|used| (used.point, Fault::Event(used.event)));
        by_library.retain(|(_, events)| typestate.refuses(&states, events));
        let adopters = self.events.iter().map(|used| &used.point).filter(|_| self.may_be_adopted());
        let may_leak = states.iter().any(|&state| !typestate.accepts(state));
        let leaked = self.obligations.iter().chain(adopters).filter(|_| may_leak);
        let leaks = leaked.map(|&point| (point, Fault::Leak));
        let all =
            events.chain(by_library.iter().map(|&(point, _)| (point, Fault::Library))).chain(leaks);
        all.map(|(point, fault)| self.analyser.suspect(point, fault)).collect()
    }

    /// Whether only one thread can have it, and only by code whose order is known.
    pub fn has_known_order(&self) -> bool {
        let allocation =
            self.object.allocation.filter(|_| !self.escapes() && !self.may_be_adopted());
        let Some(allocation) = allocation else { return false };
        let (outline, points_to) = (self.analyser.outline, &self.analyser.points_to);
        // Nothing else can look at a class's globals before its initialiser is over.
        let is_kept_by = |initialiser| {
            let mut cells =
                (0..outline.cells.len()).filter(|&at| self.meets(points_to.of_cell(at)));
            let mut arrays =
                (0..outline.objects.len()).filter(|&array| !self.wrappers.contains(array));
            cells.all(|at| outline.cells[at].initialiser == Some(initialiser))
                && arrays.all(|array| !self.meets(points_to.within(array)))
        };
        let is_orderly = |id: &ProcId| match self.analyser.endings.root(*id) {
            Root::Start => true,
            Root::Initialiser(initialiser) => is_kept_by(initialiser),
            Root::Any => false,
        };
        self.heap_readers.is_empty()
            || self.heap_readers.iter().chain([&allocation.id]).all(is_orderly)
    }

    /// For each procedure, whether a call of it can get at the object without being given it.
    pub fn may_access(&self) -> Vec<bool> {
        self.analyser.points_to.calls.reaching(self.heap_readers.iter().map(|id| id.index()))
    }

    /// The states after a call on a wrapper, and whether that may be a violation.
    pub fn after_wrapped_call(&self, state: State, closes: bool) -> (Vec<State>, bool) {
        let (typestate, PassedOn { repeated, close }) = (self.typestate, self.passed_on(closes));
        let states = typestate.closure(vec![state], &repeated);
        let is_refused =
            typestate.refuses(&states, &repeated) || typestate.refuses(&states, close.as_slice());
        let Some(close) = close else { return (states, is_refused) };
        let closed = states.iter().map(|&state| typestate.next(state, close).unwrap_or(state));
        (closed.collect(), is_refused)
    }
}
