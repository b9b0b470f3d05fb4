//! The Petri net that counts a system's processes and frames in each context.
//!
//! A term is a tree whose leaves are the active processes, and whose other nodes are the *frames*
//! that wait for what is above them. A *context* is what is remembered of the frames below a node.
//! Every step of the system is a firing of the net: one transition, or two with partner labels.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::marking::{Marking, PlaceId};
use crate::spad::{Budget, Budgeted, Interner, Label, RuleId, TermId, table_bytes};

pub(in crate::spad) type ContextId = usize;

/// The context of what has no frame below it.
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
pub(in crate::spad) struct Transition {
    pub rule: RuleId,
    pub label: Option<Label>,
    pub takes: Marking,
    pub gives: Marking,
}

/// An unlabelled transition, or two with partner labels.
#[derive(Clone, Copy)]
pub(super) struct Firing {
    pub transition: usize,
    pub partner: Option<usize>,
}

#[derive(Default)]
pub(in crate::spad) struct Net {
    pub places: Interner<Place>,
    /// For each frame, the context that it gives.
    pub above: Vec<Option<ContextId>>,
    pub contexts: Vec<Context>,
    pub transitions: Interner<Transition>,
    /// The transitions by their label, and by the first place that they take from.
    pub(super) by_label: Vec<Vec<usize>>,
    pub(super) by_place: Vec<Vec<usize>>,
    pub start: Marking,
    /// The labels of the rules whose left side may be active, whether or not they have a partner.
    pub offered: FixedBitSet,
}

impl Net {
    pub fn bytes(&self) -> usize {
        let places = table_bytes::<[usize; 8]>(self.places.len() + self.contexts.len());
        places + table_bytes::<Transition>(self.transitions.len())
    }

    pub fn place(&self, id: PlaceId) -> Place {
        self.places[id as usize]
    }

    /// What a firing takes, and what it gives.
    pub(super) fn effect(&self, firing: Firing) -> (Marking, Marking) {
        let Transition { takes, gives, .. } = &self.transitions[firing.transition];
        match firing.partner.map(|partner| &self.transitions[partner]) {
            Some(partner) => (takes.plus(&partner.takes), gives.plus(&partner.gives)),
            None => (takes.clone(), gives.clone()),
        }
    }

    /// The firings whose transitions have their tokens, each by itself. `marked` are the places with any.
    pub(super) fn enabled(
        &self,
        marked: impl Iterator<Item = PlaceId>,
        tokens: impl Fn(PlaceId) -> u32,
    ) -> Vec<Firing> {
        let has_tokens = |id: &&usize| {
            let takes = self.transitions[**id].takes.entries();
            takes.iter().all(|taken| taken.count <= tokens(taken.place))
        };
        let ready = marked.flat_map(|place| &self.by_place[place as usize]).filter(has_tokens);
        let mut ready: Vec<_> = ready.map(|&id| (self.transitions[id].label, id)).collect();
        ready.sort_unstable();
        let mut firings = Vec::new();
        for run in ready.chunk_by(|(a, _), (b, _)| a.map(Label::action) == b.map(Label::action)) {
            let plain = run.partition_point(|(label, _)| !label.is_some_and(Label::is_partner));
            for &(label, transition) in &run[..plain] {
                let with = |partner| Firing { transition, partner };
                firings.extend(label.is_none().then(|| with(None)));
                firings.extend(run[plain..].iter().map(|&(_, partner)| with(Some(partner))));
            }
        }
        firings
    }

    /// Each firing that has one of these transitions, once.
    pub(super) fn firings_with(
        &self,
        transitions: &Interner<usize>,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Firing>> {
        let mut firings = Vec::new();
        for &transition in transitions {
            let with = |partner| Firing { transition, partner };
            let Some(label) = self.transitions[transition].label else {
                firings.push(with(None));
                continue;
            };
            let partners = self.by_label[label.partner().index()].iter();
            budget.spend(partners.len())?;
            let is_new =
                |partner: &&usize| **partner > transition || !transitions.contains(*partner);
            firings.extend(partners.filter(is_new).map(|&partner| with(Some(partner))));
            budget.hold(size_of_val(&*firings))?;
        }
        Ok(firings)
    }

    /// For each place, how many steps it takes at least to get a token.
    pub(super) fn distances(&self) -> Vec<u64> {
        let mut users = vec![Vec::new(); self.places.len()];
        for (id, transition) in self.transitions.iter().enumerate() {
            transition.takes.places().for_each(|place| users[place].push(id));
        }
        let mut missing: Vec<_> =
            self.transitions.iter().map(|transition| transition.takes.entries().len()).collect();
        let mut distances = vec![None; self.places.len()];
        let mut pending: VecDeque<_> = self.start.places().map(|place| (place, 0)).collect();
        while let Some((place, distance)) = pending.pop_front() {
            if distances[place].is_none() {
                distances[place] = Some(distance);
                for &user in &users[place] {
                    missing[user] -= 1;
                    let gives =
                        self.transitions[user].gives.places().filter(|_| missing[user] == 0);
                    pending.extend(gives.map(|given| (given, distance + 1)));
                }
            }
        }
        distances.into_iter().map(Option::unwrap_or_default).collect()
    }
}
