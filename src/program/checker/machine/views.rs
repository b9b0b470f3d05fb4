//! The accesses that not every thread knows of yet, and who does know of each.
//!
//! This is the view-based semantics of release and acquire (Kang et al., POPL 2017), without
//! promises. A state keeps it as two arrays in the heap, so that its objects are numbered like any
//! others.

use fixedbitset::FixedBitSet;

use super::access::{Manner, PendingAccess, Trust};
use super::{Heap, Sharing};
use crate::program::bir::{Kind, positions, retain};
use crate::program::checker::layout::{Address, Layout};

/// What has a view: an object, and the offset of a variable in it or one of the constants below.
pub(super) type Holder = (u32, u32);

pub(super) const MONITOR: u32 = 0;
/// Of a thread's object: what it knows, what its next acquiring fence will tell it, and what it
/// knew at its last releasing fence.
pub(super) const KNOWN: u32 = u32::MAX;
pub(super) const ACQUIRABLE: u32 = u32::MAX - 1;
pub(super) const RELEASED: u32 = u32::MAX - 2;
/// A thread has this view, an empty one, from an access that a relaxed store may overtake until
/// its next fence.
pub(super) const SPECULATING: u32 = u32::MAX - 3;

/// Positions among the events.
pub(super) type View = FixedBitSet;

#[derive(Clone, PartialEq)]
pub(super) struct Event {
    pub object: u32,
    pub offset: u32,
    /// The object of the thread that made it.
    pub author: u32,
    pub action: Action,
}

#[derive(Clone, PartialEq)]
pub(super) enum Action {
    /// A store, with the value that it replaced and the view that went with that.
    Store { kind: Kind, old: u64, old_view: View, is_update: bool, is_flushed: bool },
    /// An access that may be the first half of a race. Only a replay notes the user's command.
    Watched { is_write: bool, manner: Manner, trust: Trust, place: u32 },
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Views {
    pub events: Vec<Event>,
    views: Vec<(Holder, View)>,
}

impl Event {
    pub fn is_store(&self) -> bool {
        matches!(self.action, Action::Store { .. })
    }

    pub fn is_at(&self, access: &PendingAccess) -> bool {
        (self.object, self.offset) == (access.object, access.offset)
    }
}

const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Ref];

fn write_view(view: &View, numbers: &mut Vec<u32>) {
    numbers.push(view.count_ones(..) as u32);
    numbers.extend(view.ones().map(|event| event as u32));
}

impl Views {
    pub fn of(&self, holder: Holder) -> View {
        self.find(holder).cloned().unwrap_or_default()
    }

    pub fn find(&self, holder: Holder) -> Option<&View> {
        self.views.iter().find(|(other, _)| *other == holder).map(|(_, view)| view)
    }

    pub fn knows(&self, thread: u32, event: usize) -> bool {
        self.find((thread, KNOWN)).is_some_and(|view| view.contains(event))
    }

    pub fn is_flushed(&self, event: usize) -> bool {
        matches!(self.events[event].action, Action::Store { is_flushed: true, .. })
    }

    /// The value and the view that a variable had before a store to it, or else has now.
    pub fn before(&self, store: Option<usize>, variable: Holder, latest: u64) -> (u64, View) {
        match store.map(|at| &self.events[at].action) {
            Some(Action::Store { old, old_view, .. }) => (*old, old_view.clone()),
            _ => (latest, self.of(variable)),
        }
    }

    pub fn entry(&mut self, holder: Holder) -> &mut View {
        let known = self.views.iter().position(|(other, _)| *other == holder);
        let at = known.unwrap_or_else(|| {
            self.views.push((holder, View::new()));
            self.views.len() - 1
        });
        let (_, view) = &mut self.views[at];
        view
    }

    /// Gives the first holder's view to the second too.
    pub fn pass(&mut self, from: Holder, to: Holder) {
        if let Some(view) = self.find(from).cloned() {
            self.entry(to).union_with(&view);
        }
    }

    pub fn forget(&mut self, holder: Holder) -> View {
        let at = self.views.iter().position(|(other, _)| *other == holder);
        let (_, view) = at.map(|at| self.views.remove(at)).unwrap_or_default();
        view
    }

    /// Its author knows it. `loose` views are renumbered with the others.
    pub fn insert<const N: usize>(&mut self, position: usize, event: Event, loose: [&mut View; N]) {
        let author = event.author;
        self.events.insert(position, event);
        if position + 1 < self.events.len() {
            let shift = |view: &mut View| {
                *view = view.ones().map(|at| at + usize::from(at >= position)).collect();
            };
            self.each_view(shift);
            loose.into_iter().for_each(shift);
        }
        self.entry((author, KNOWN)).grow_and_insert(position);
    }

    /// These stores, and all that must land before them: those that they overwrite or release.
    pub fn preceding(&self, stores: &View) -> View {
        let (mut all, mut pending) = (View::new(), Vec::from_iter(stores.ones()));
        all.grow(self.events.len());
        while let Some(at) = pending.pop() {
            let Event { object, offset, ref action, .. } = self.events[at];
            if !matches!(action, Action::Store { .. }) || all.put(at) {
                continue;
            }
            let view_replaced = |other: usize| {
                let event = &self.events[other];
                let Action::Store { old_view, .. } = &event.action else { return None };
                ((event.object, event.offset) == (object, offset)).then_some(old_view)
            };
            pending.extend((0..at).rev().find(|&other| view_replaced(other).is_some()));
            let released = (at + 1..self.events.len()).find_map(view_replaced);
            pending
                .extend(released.or(self.find((object, offset))).into_iter().flat_map(View::ones));
        }
        all
    }

    fn each_view(&mut self, visit: impl Fn(&mut View)) {
        for event in &mut self.events {
            if let Action::Store { old_view, .. } = &mut event.action {
                visit(old_view);
            }
        }
        self.views.iter_mut().for_each(|(_, view)| visit(view));
    }

    /// A store takes the earlier ones to its variable with it.
    pub fn remove(&mut self, is_gone: &View) {
        let mut is_kept = Vec::from_iter((0..self.events.len()).map(|at| !is_gone.contains(at)));
        let variable = |event: &Event| event.is_store().then_some((event.object, event.offset));
        let mut settled = Vec::new();
        for (at, event) in self.events.iter().enumerate().rev() {
            match variable(event) {
                Some(variable) if settled.contains(&variable) => is_kept[at] = false,
                variable => settled.extend(variable.filter(|_| !is_kept[at])),
            }
        }
        let moved = positions(&is_kept);
        let renumber = |view: &mut View| {
            *view = view.ones().filter(|&at| is_kept[at]).map(|at| moved[at] as usize).collect();
        };
        retain(&mut self.events, &is_kept);
        self.each_view(renumber);
        self.views.retain(|((_, slot), view)| !view.is_clear() || *slot == SPECULATING);
    }

    pub fn load(&mut self, heap: &Heap, layout: &Layout) {
        self.events.clear();
        self.views.clear();
        let anchored = heap.read_at(layout.views.anchor, Kind::Ref) as u32;
        if anchored == 0 {
            return;
        }
        let mut objects = heap.object(anchored)[1..].iter().copied();
        let mut object = || objects.next().expect("the views are whole");
        let mut numbers = heap.object(object())[1..].iter().copied();
        let mut number = || numbers.next().expect("the views are whole");
        let view = |number: &mut dyn FnMut() -> u32| {
            (0..number()).map(|_| number() as usize).collect::<View>()
        };
        for _ in 0..number() {
            let (target, author, offset, tag) = (object(), object(), number(), number() as usize);
            let action = match KINDS.get(tag) {
                Some(&kind) => {
                    let old = u64::from(object()) | u64::from(number()) | u64::from(number()) << 32;
                    let (is_update, is_flushed) = (number() != 0, number() != 0);
                    Action::Store { kind, old, is_update, is_flushed, old_view: view(&mut number) }
                }
                None => Action::Watched {
                    is_write: number() != 0,
                    manner: Manner::ALL[number() as usize],
                    trust: Trust::ALL[number() as usize],
                    place: number(),
                },
            };
            self.events.push(Event { object: target, offset, author, action });
        }
        for _ in 0..number() {
            self.views.push(((object(), number()), view(&mut number)));
        }
    }

    pub fn store(&mut self, heap: &mut Heap, layout: &Layout) {
        // The order in which holders came to know says nothing.
        self.views.sort_by_key(|&((object, slot), _)| (slot, object));
        let (mut objects, mut numbers) = (vec![0], vec![self.events.len() as u32]);
        for Event { object, offset, author, action } in &self.events {
            objects.extend([object, author]);
            numbers.push(*offset);
            match *action {
                Action::Store { kind, old, ref old_view, is_update, is_flushed } => {
                    let (target, bits) = if kind == Kind::Ref { (old, 0) } else { (0, old) };
                    let tag = KINDS.iter().position(|&other| other == kind).unwrap_or_default();
                    objects.push(target as u32);
                    numbers.extend([tag as u32, bits as u32, (bits >> 32) as u32]);
                    numbers.extend([is_update, is_flushed].map(u32::from));
                    write_view(old_view, &mut numbers);
                }
                Action::Watched { is_write, manner, trust, place } => {
                    let tag = KINDS.len() as u32;
                    numbers.extend([tag, is_write.into(), manner as u32, trust as u32, place]);
                }
            }
        }
        numbers.push(self.views.len() as u32);
        for ((object, slot), view) in &self.views {
            objects.push(*object);
            numbers.push(*slot);
            write_view(view, &mut numbers);
        }
        let mut array = |form, words: &[u32]| {
            let array = heap.allocate(form, 1 + words.len() as u32, Sharing::Immutable);
            (1..)
                .zip(words)
                .for_each(|(at, &word)| heap.initialise(array, at, Kind::Int, word.into()));
            array
        };
        let mut anchored = 0;
        if !self.events.is_empty() || !self.views.is_empty() {
            objects[0] = array(layout.views.numbers, &numbers);
            anchored = array(layout.views.objects, &objects);
        }
        let Address { object, offset } = layout.views.anchor;
        heap.write(object, offset, Kind::Ref, anchored.into());
    }
}
