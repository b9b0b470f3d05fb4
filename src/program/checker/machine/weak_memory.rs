//! Memory that is weaker than sequentially consistent.
//!
//! A weak store is delayed: a thread that has not synchronised with it may load the older value,
//! until a sequential store or a full fence *flushes* it. After that only a weak load may.

use super::access::{Manner, PendingAccess};
use super::happens_before_races::{Unordered, Watching};
use super::transaction::Effect;
use super::views::{ACQUIRABLE, Action, Event, Holder, KNOWN, RELEASED, SPECULATING, View, Views};
use super::{Flow, Level, Machine, RunMode, Thread};
use crate::program::bir::{Kind, Order};
use crate::program::checker::Address;

const MOST_EVENTS: usize = 256;
const TOO_MANY: &str = "too many weak stores are delayed at once; use fewer rounds";
const REORDERED: &str = "an opaque store may overtake an earlier load or volatile store, which is \
    not explored; use `setRelease` and `getAcquire`";
const UNPUBLISHED: &str = "an object that is handed over by an opaque access may be seen before \
    it is initialised; use `setRelease` and `getAcquire`";

#[derive(Default)]
pub(crate) struct Memory {
    pub watching: Watching,
    /// Of this transaction: the accesses that could be watched, and the value of a load that was
    /// stale.
    pub watchable: Vec<(u32, bool)>,
    pub stale: Option<u64>,
    /// The first since this was cleared.
    pub race: Option<Unordered>,
    pub(super) views: Views,
    /// The views when the transaction began.
    before: Views,
    /// Whether an access of this transaction has come before a store that was made earlier.
    pub has_missed: bool,
    /// What the current atomic call has read, each with how many of its stores it has missed.
    pub(super) updates: Vec<(Holder, usize)>,
    /// Since the machine's start.
    pub(super) steps: u64,
}

/// A store that some threads may yet miss. Threads are given by their positions.
pub(crate) struct Underway {
    pub author: usize,
    pub address: Address,
    pub value: u64,
    pub old: u64,
    pub unaware: Vec<usize>,
    pub is_flushed: bool,
}

impl Memory {
    /// If the atomic call has read this variable, it goes on from there: gives the first store that
    /// it has missed, and leaves those out of `stores`.
    fn resumed_update(&self, stores: &mut Vec<usize>, variable: Holder) -> Option<Option<usize>> {
        let &(_, missed) = self.updates.iter().rev().find(|&&(updated, _)| updated == variable)?;
        Some(stores.drain(stores.len().saturating_sub(missed)..).next())
    }
}

impl Machine<'_> {
    pub(super) fn load_views(&mut self) {
        let memory = &mut self.memory;
        memory.views.load(&self.heap, &self.program.layout);
        memory.before.clone_from(&memory.views);
        memory.watchable.clear();
        // Only a single step can stop between the load of an update and its store.
        if self.mode != RunMode::SingleStep {
            memory.updates.clear();
        }
        (memory.stale, memory.has_missed) = (None, false);
    }

    pub(super) fn store_views(&mut self) {
        let (memory, living) =
            (&mut self.memory, self.threads.iter().filter(|thread| thread.is_alive));
        let is_common =
            |&at: &usize| living.clone().all(|thread| memory.views.knows(thread.handle, at));
        let common = (0..memory.views.events.len()).filter(is_common).collect();
        memory.views.remove(&common);
        memory.steps += self.transaction.steps;
        if memory.views != memory.before {
            memory.views.store(&mut self.heap, &self.program.layout);
        }
    }

    /// That of the outermost call within the innermost code of the user's.
    pub(super) fn order_of(&self, me: &Thread) -> Option<Order> {
        let procedures = me.frames().rev().map(|(frame, _)| self.program.procedure(frame.pc));
        let mut order = None;
        for procedure in procedures {
            order = procedure.order.or(order);
            if procedure.file.is_some() {
                break;
            }
        }
        order
    }

    /// Whether orders are followed at all.
    #[inline]
    pub(super) fn follows_orders(&self) -> bool {
        self.program.follows_orders && self.mode != RunMode::PureCall
    }

    pub(super) fn acquire(&mut self, me: &Thread, from: Holder) {
        if self.follows_orders() {
            self.memory.views.pass(from, (me.handle, KNOWN));
        }
    }

    pub(super) fn release_to(&mut self, me: &Thread, to: Holder) {
        if self.follows_orders() {
            self.memory.views.pass((me.handle, KNOWN), to);
        }
    }

    pub(super) fn fence(&mut self, me: &Thread, acquires: bool, releases: bool) -> Flow {
        if acquires && releases {
            self.admit_flush(me, true)?;
        }
        let views = &mut self.memory.views;
        if acquires {
            let acquired = views.forget((me.handle, ACQUIRABLE));
            views.entry((me.handle, KNOWN)).union_with(&acquired);
        }
        views.forget((me.handle, SPECULATING));
        if releases {
            views.pass((me.handle, KNOWN), (me.handle, RELEASED));
        }
        if acquires && releases {
            self.flush(&self.memory.views.of((me.handle, KNOWN)));
            let views = &mut self.memory.views;
            let flushed: View =
                (0..views.events.len()).filter(|&at| views.is_flushed(at)).collect();
            views.entry((me.handle, KNOWN)).union_with(&flushed);
        }
        Ok(())
    }

    /// Others can tell when a store is flushed.
    pub(super) fn admit_flush(&mut self, me: &Thread, is_fence: bool) -> Flow {
        let views = &self.memory.views;
        let is_delayed = |(at, event): (usize, &Event)| {
            matches!(event.action, Action::Store { is_flushed, .. }
                if is_fence || !is_flushed && views.knows(me.handle, at))
        };
        let has_delayed = views.events.iter().enumerate().any(is_delayed);
        if has_delayed { self.admit(me, Effect::Visible) } else { Ok(()) }
    }

    fn flush(&mut self, stores: &View) {
        let mut is_gone = View::new();
        for at in self.memory.views.preceding(stores).ones() {
            let Event { object, offset, .. } = self.memory.views.events[at];
            let is_loaded_weakly = self.is_loaded_weakly(object, offset);
            if let Action::Store { is_flushed, .. } = &mut self.memory.views.events[at].action {
                *is_flushed = true;
                is_gone.extend((!is_loaded_weakly).then_some(at));
            }
        }
        self.memory.views.remove(&is_gone);
    }

    /// A search assumes that a class of data is not, until it sees otherwise.
    fn is_loaded_weakly(&self, object: u32, offset: u32) -> bool {
        let layout = &self.program.layout;
        let class = layout.weak_class(layout.class_at(&self.heap, object, offset));
        self.program.loads_weakly && self.levels.of(class) != Level::Frozen
    }

    /// A store that synchronises, even one that no other thread can see, is a full fence.
    pub(super) fn flush_at_store(&mut self, me: &Thread, is_admitted: bool) -> Flow {
        let is_sequential = || self.order_of(me).is_none_or(|order| order == Order::Sequential);
        if self.memory.views.events.is_empty() || !is_sequential() {
            return Ok(());
        }
        if !is_admitted {
            self.admit_flush(me, false)?;
        }
        self.flush(&self.memory.views.of((me.handle, KNOWN)));
        Ok(())
    }

    pub(super) fn is_weak(&self, me: &Thread) -> bool {
        self.follows_orders() && self.order_of(me).is_some_and(Order::is_weak)
    }

    /// Comes before a load is admitted.
    pub(super) fn expect_load(&mut self, me: &Thread, access: PendingAccess) -> Flow {
        let class = self.program.layout.weak_class(access.class);
        if self.program.loads_weakly
            && self.levels.of(class) == Level::Frozen
            && matches!(self.order_of(me), Some(Order::Acquire | Order::Relaxed))
        {
            self.refute(class, Level::Visible)?;
        }
        Ok(())
    }

    /// Leaves out some of the latest stores to a variable, which this access then comes before.
    /// A store or an update cannot come between an update and the store that it has read, nor
    /// before a store that must land before one that it releases.
    fn miss_stores(
        &mut self,
        me: &Thread,
        stores: &mut Vec<usize>,
        order: Order,
        is_load: bool,
    ) -> Option<usize> {
        let views = &self.memory.views;
        let is_weak_load = is_load && matches!(order, Order::Acquire | Order::Relaxed);
        let is_open = |&&at: &&usize| {
            !views.knows(me.handle, at)
                && (is_weak_load || !views.is_flushed(at))
                && order != Order::Unordered
        };
        let released = if order.releases() { KNOWN } else { RELEASED };
        let is_loading = is_load || !stores.iter().rev().take(1).any(|at| is_open(&at));
        let earlier = (!is_loading).then(|| views.preceding(&views.of((me.handle, released))));
        let may_precede = |&(_, &at): &(i64, &usize)| {
            earlier.as_ref().is_none_or(|earlier| {
                !earlier.contains(at)
                    && matches!(views.events[at].action, Action::Store { is_update: false, .. })
            })
        };
        let open = (1..).zip(stores.iter().rev().take_while(is_open)).filter(may_precede);
        let counts = Vec::from_iter([0].into_iter().chain(open.map(|(count, _)| count)));
        (counts.len() > 1).then_some(())?;
        self.transaction.has_chosen = true;
        let (count, option) = (counts.len() as u32, |at| counts[at as usize]);
        let missed = self.choices.make(count, option, |count| counts.contains(&count), false);
        self.memory.has_missed |= missed > 0;
        stores.drain(stores.len() - missed as usize..).next()
    }

    /// The value of a load that has been admitted.
    pub(super) fn load_in_order(&mut self, me: &Thread, access: PendingAccess, kind: Kind) -> u64 {
        let (order, latest) = (self.order_of(me), self.heap.read_at(access.address(), kind));
        let manner = Manner::of(me, &access, order);
        if !manner.synchronises() || self.program.is_inert(access.class) {
            self.watch(me, access, manner);
            return latest;
        }
        let implied = if me.atomic.is_some() { Order::Sequential } else { Order::Loading };
        let (order, variable) = (order.unwrap_or(implied), (access.object, access.offset));
        let is_load = matches!(order, Order::Loading | Order::Acquire | Order::Relaxed);
        let mut stores = self.stores_to(&access);
        let count = stores.len();
        let first_missed = match self.memory.resumed_update(&mut stores, variable) {
            Some(missed) => missed,
            None => self.miss_stores(me, &mut stores, order, is_load),
        };
        if me.atomic.is_some() {
            self.memory.updates.push((variable, count - stores.len()));
        }
        let views = &self.memory.views;
        let (value, view) = views.before(first_missed, variable, latest);
        self.memory.stale = first_missed.map(|_| value).or(self.memory.stale);
        let is_news = stores.last().is_some_and(|&at| !views.knows(me.handle, at));
        if order == Order::Relaxed && kind == Kind::Ref && value != 0 && is_news {
            self.under_approximate_because(me, UNPUBLISHED);
        }
        let views = &mut self.memory.views;
        if order == Order::Relaxed {
            views.entry((me.handle, SPECULATING));
        }
        if order != Order::Unordered {
            views.entry((me.handle, KNOWN)).extend(stores.iter().copied());
        }
        let slot = if order.acquires() { KNOWN } else { ACQUIRABLE };
        views.entry((me.handle, slot)).union_with(&view);
        self.watch(me, access, manner);
        if matches!(order, Order::Loading | Order::Sequential) {
            // What one thread has seen by a volatile load, no later one can miss.
            let events = &self.memory.views.events;
            let seen = view.ones().chain(stores).filter(|&at| events[at].author != me.handle);
            self.flush(&seen.collect());
        }
        value
    }

    fn stores_to(&self, access: &PendingAccess) -> Vec<usize> {
        let events = self.memory.views.events.iter().enumerate();
        let stores = events.filter(|(_, event)| event.is_at(access) && event.is_store());
        stores.map(|(at, _)| at).collect()
    }

    /// For a store to shared data that has been admitted: gives the value that is then the latest.
    pub(super) fn store_in_order(
        &mut self,
        me: &Thread,
        access: PendingAccess,
        kind: Kind,
        value: u64,
    ) -> u64 {
        let (order, latest) = (self.order_of(me), self.heap.read_at(access.address(), kind));
        let manner = Manner::of(me, &access, order);
        self.watch(me, access, manner);
        let (order, variable) =
            (order.unwrap_or(Order::Sequential), (access.object, access.offset));
        let mut earlier = self.stores_to(&access);
        if !manner.synchronises()
            || order == Order::Unordered
            || self.program.is_inert(access.class)
        {
            return value;
        }
        let views = &mut self.memory.views;
        let is_settled = |&at: &usize| views.knows(me.handle, at) || views.is_flushed(at);
        // A store that changes nothing tells no other thread that it has happened.
        let is_silent = latest == value && !order.is_weak()
            || !self.threads.iter().any(|thread| thread.is_alive);
        if is_silent && earlier.iter().all(is_settled) {
            views.entry((me.handle, KNOWN)).extend(earlier);
            return value;
        }
        // Nor does one that repeats a store which is still delayed, as a loop might do for ever.
        let is_repeated = |&at: &usize| {
            let Event { author, action, .. } = &views.events[at];
            *author == me.handle && matches!(action, Action::Store { is_flushed: false, .. })
        };
        if latest == value && order.is_weak() && earlier.last().is_some_and(is_repeated) {
            return value;
        }
        if order == Order::Sequential && self.program.may_store_opaquely {
            views.entry((me.handle, SPECULATING));
        }
        let is_relaxed = !order.releases();
        if is_relaxed && self.memory.before.find((me.handle, SPECULATING)).is_some() {
            self.under_approximate_because(me, REORDERED);
        }
        if is_relaxed && kind == Kind::Ref && value != 0 && !self.heap.is_shared(value as u32) {
            self.under_approximate_because(me, UNPUBLISHED);
        }
        let update = self.memory.resumed_update(&mut earlier, variable);
        let next = update.unwrap_or_else(|| self.miss_stores(me, &mut earlier, order, false));
        let (is_update, is_flushed) = (update.is_some(), !order.is_weak());
        let mut is_delayed = !is_flushed || self.is_loaded_weakly(access.object, access.offset);
        if self.memory.views.events.len() >= MOST_EVENTS && self.memory.watching != Watching::All {
            self.under_approximate_because(me, TOO_MANY);
            is_delayed = false;
        }
        let views = &mut self.memory.views;
        let (old, old_view) = views.before(next, variable, latest);
        let mut landed = View::from_iter(earlier.iter().copied().filter(|_| is_flushed));
        views.entry((me.handle, KNOWN)).extend(earlier);
        let mut view = views.of((me.handle, if is_relaxed { RELEASED } else { KNOWN }));
        if is_update || is_flushed {
            view.union_with(&old_view);
        }
        let (object, offset, mut position) =
            (access.object, access.offset, next.unwrap_or(views.events.len()));
        if is_delayed {
            let action = Action::Store { kind, old, old_view, is_update, is_flushed };
            let event = Event { object, offset, author: me.handle, action };
            views.insert(position, event, [&mut view, &mut landed]);
            view.grow_and_insert(position);
            position += 1;
        }
        let successor = views.events.get_mut(position).filter(|_| next.is_some());
        let result = match successor.map(|event| &mut event.action) {
            Some(Action::Store { old, old_view, .. }) => {
                (*old, *old_view) = (value, view);
                latest
            }
            _ => {
                *views.entry(variable) = view;
                value
            }
        };
        self.flush(&landed);
        self.memory.updates.retain(|&(updated, _)| updated != variable);
        result
    }

    pub fn stores_underway(&self) -> Vec<Underway> {
        if !self.program.follows_orders {
            return Vec::new();
        }
        // The machine's own may be those of a transaction that was undone.
        let mut views = Views::default();
        views.load(&self.heap, &self.program.layout);
        let underway = |(at, event): (usize, &Event)| {
            let Action::Store { kind, old, is_flushed, .. } = event.action else { return None };
            let (object, offset) = (event.object, event.offset);
            let address = Address { object, offset };
            let next = (at + 1..views.events.len()).find(|&later| {
                let other = &views.events[later];
                other.is_store() && (other.object, other.offset) == (object, offset)
            });
            let (value, _) = views.before(next, (object, offset), self.heap.read_at(address, kind));
            let author = self.threads.iter().position(|thread| thread.handle == event.author)?;
            let is_unaware = |&thread: &usize| {
                thread != author
                    && self.is_alive(thread)
                    && !views.knows(self.threads[thread].handle, at)
            };
            let unaware = Vec::from_iter((0..self.threads.len()).filter(is_unaware));
            (!unaware.is_empty()).then_some(Underway {
                author,
                address,
                value,
                old,
                unaware,
                is_flushed,
            })
        };
        views.events.iter().enumerate().filter_map(underway).collect()
    }

    /// Once time has passed, every store has reached every thread.
    pub(super) fn deliver_stores(&mut self) {
        let events = self.memory.views.events.iter().enumerate();
        let stores = events.filter(|(_, event)| event.is_store());
        self.memory.views.remove(&stores.map(|(at, _)| at).collect());
    }
}
