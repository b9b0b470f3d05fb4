//! Abstracts a system to a Petri net, by counting the processes and frames in each context.
//!
//! A term is a tree whose leaves are the active processes, and whose other nodes are the frames
//! that wait for what is above them. A context is what is remembered of the frames below a node.
//! Every step of the system is a step of the net: one half, or two with partner labels.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::marking::{Marking, PlaceId};
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::system::{Label, RuleId};
use crate::spad::terms::TermId;

pub(in crate::spad) type ContextId = usize;

/// Of what has no frame below it.
pub(super) const BOTTOM: ContextId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spad) struct Place {
    /// A process, or for a frame perhaps a group.
    pub link: TermId,
    pub below: ContextId,
    pub is_frame: bool,
}

#[derive(Default)]
pub(in crate::spad) struct Context {
    /// The frames that give what is above them this context.
    pub frames: Vec<PlaceId>,
    /// The processes and frames that have this context.
    pub holds: Vec<PlaceId>,
    /// Whether one frame may have several nodes directly above it.
    pub is_shared: bool,
}

/// A rule in one context.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::spad) struct Half {
    pub rule: RuleId,
    pub label: Option<Label>,
    pub takes: Marking,
    pub gives: Marking,
}

/// An unlabelled half, or two with partner labels.
pub(super) type Firing = (usize, Option<usize>);

#[derive(Default)]
pub(in crate::spad) struct Net {
    pub places: Interner<Place>,
    /// For each frame, the context that it gives.
    pub above: Vec<Option<ContextId>>,
    pub contexts: Vec<Context>,
    pub halves: Interner<Half>,
    /// The halves by their label, and by the first place that they take from.
    pub(super) by_label: Vec<Vec<usize>>,
    pub(super) by_place: Vec<Vec<usize>>,
    pub start: Marking,
    /// The labels of the rules whose left side may be active, whether or not they have a partner.
    pub offered: FixedBitSet,
}

impl Net {
    pub fn bytes(&self) -> usize {
        let places = table_bytes::<[usize; 8]>(self.places.len() + self.contexts.len());
        places + table_bytes::<Half>(self.halves.len())
    }

    pub fn place(&self, id: PlaceId) -> Place {
        self.places[id as usize]
    }

    /// What a firing takes, and what it gives.
    pub(super) fn effect(&self, (half, partner): Firing) -> (Marking, Marking) {
        let (own, other) = (&self.halves[half], partner.map(|partner| &self.halves[partner]));
        match other {
            Some(other) => (own.takes.plus(&other.takes), own.gives.plus(&other.gives)),
            None => (own.takes.clone(), own.gives.clone()),
        }
    }

    /// The firings whose halves have their tokens, each by itself. `marked` are the places with any.
    pub(super) fn enabled(
        &self,
        marked: impl Iterator<Item = PlaceId>,
        tokens: impl Fn(PlaceId) -> u32,
    ) -> Vec<Firing> {
        let has_tokens = |half: &&usize| {
            self.halves[**half].takes.entries().iter().all(|entry| entry.1 <= tokens(entry.0))
        };
        let halves = marked.flat_map(|place| &self.by_place[place as usize]).filter(has_tokens);
        let mut halves: Vec<_> = halves.map(|&half| (self.halves[half].label, half)).collect();
        halves.sort_unstable();
        let mut firings = Vec::new();
        for own in halves.chunk_by(|a, b| a.0.map(Label::action) == b.0.map(Label::action)) {
            let (plain, partners) =
                own.split_at(own.partition_point(|half| !half.0.is_some_and(Label::is_partner)));
            for &(label, half) in plain {
                firings.extend(label.is_none().then_some((half, None)));
                firings.extend(partners.iter().map(|partner| (half, Some(partner.1))));
            }
        }
        firings
    }

    /// Each firing that has one of these halves, once.
    pub(super) fn firings_with(
        &self,
        halves: &Interner<usize>,
        meter: &mut Meter,
    ) -> Metered<Vec<Firing>> {
        let mut firings = Vec::new();
        for &half in halves {
            let Some(label) = self.halves[half].label else {
                firings.push((half, None));
                continue;
            };
            let partners = self.by_label[label.partner().index()].iter();
            meter.spend(partners.len())?;
            let is_new = |partner: &&usize| **partner > half || !halves.contains(*partner);
            firings.extend(partners.filter(is_new).map(|&partner| (half, Some(partner))));
            meter.hold(size_of_val(&*firings))?;
        }
        Ok(firings)
    }

    /// For each place, how many steps it takes at least to get a token.
    pub(super) fn distances(&self) -> Vec<u64> {
        let mut users = vec![Vec::new(); self.places.len()];
        for (id, half) in self.halves.iter().enumerate() {
            half.takes.entries().iter().for_each(|entry| users[entry.0 as usize].push(id));
        }
        let mut missing: Vec<_> =
            self.halves.iter().map(|half| half.takes.entries().len()).collect();
        let mut distances = vec![None; self.places.len()];
        let mut pending: VecDeque<_> =
            self.start.entries().iter().map(|entry| (entry.0 as usize, 0)).collect();
        while let Some((place, distance)) = pending.pop_front() {
            if distances[place].is_none() {
                distances[place] = Some(distance);
                for &half in &users[place] {
                    missing[half] -= 1;
                    let gives =
                        self.halves[half].gives.entries().iter().filter(|_| missing[half] == 0);
                    pending.extend(gives.map(|entry| (entry.0 as usize, distance + 1)));
                }
            }
        }
        distances.into_iter().map(Option::unwrap_or_default).collect()
    }
}
