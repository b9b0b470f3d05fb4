//! A Petri net with linear guards and transfer arcs (an affine counter system), which can follow
//! every run of a rewrite system.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Layout, Marking, PlaceId};
use crate::spad::engine::Move;
use crate::spad::linear::within_limit;
use crate::spad::{Bound, Linear, RuleId, TermId};

pub(super) type TransitionId = usize;

/// What a transition stands for.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Step(Move),
    /// A pending process takes a `?` rule, or finds none.
    Reception,
    /// The initial term has one more of these.
    Supply(TermId),
}

/// It takes its tokens, transfers those that are left, and then gives its own.
#[derive(Clone)]
pub(super) struct Transition {
    pub origin: Origin,
    /// Whether the system surely has a step if this is enabled.
    pub is_sure: bool,
    /// Whether it assigns a variable, without a test, the value that it has already.
    pub rewrites_value: bool,
    pub takes: Marking,
    pub bounds: Vec<Rc<Bound>>,
    /// Positions among the net's. They have no place in common.
    pub transfers: SmallVec<[usize; 1]>,
    pub gives: Marking,
    /// What it would give to the places that were merged away.
    pub passes: Marking,
}

/// A broadcast, a reset, or an assignment to a `natural`.
#[derive(Default)]
pub(super) struct Transfer {
    /// What each token of a place becomes.
    pub images: Vec<(PlaceId, Linear)>,
    /// For each place that it changes, where its tokens come from.
    pub sources: FxHashMap<PlaceId, Linear>,
}

impl Transfer {
    pub fn new(images: Vec<(PlaceId, Linear)>) -> Self {
        let mut sources: FxHashMap<_, _> =
            images.iter().map(|&(place, _)| (place, Linear::default())).collect();
        for (source, image) in &images {
            for (place, count) in image.iter() {
                sources.entry(place).or_insert_with(|| Linear::of(place)).add(*source, count);
            }
        }
        Self { images, sources }
    }
}

/// A step that needs nothing but one token, and so is taken at once.
pub(super) struct LocalStep {
    pub by: Move,
    pub passes: Marking,
    /// The places where the token ends up.
    pub image: Marking,
}

#[derive(Default)]
pub(in crate::spad) struct Net {
    pub layout: Layout,
    pub(super) start: Marking,
    pub(super) transitions: Vec<Transition>,
    pub(super) transfers: Vec<Transfer>,
    /// Sets of processes of which a term never has two.
    pub(super) singles: Vec<Linear>,
    /// The places that were merged away, and the initial tokens in them.
    pub(super) merged: FxHashMap<PlaceId, LocalStep>,
    pub(super) start_passes: Marking,
    /// For each place that can gain a token: about how many firings that takes, and the last of them.
    pub(super) costs: Vec<Option<(u64, TransitionId)>>,
    /// For each place, the transitions that may add to it.
    pub(super) feeders: Vec<Vec<TransitionId>>,
    /// Each transition under one place that it takes from. Those that take nothing come last.
    pub(super) by_place: Vec<Vec<TransitionId>>,
}

impl Net {
    pub(super) fn bytes(&self) -> usize {
        let transfers: usize = self.transfers.iter().map(|transfer| transfer.sources.len()).sum();
        2 * self.layout.bytes() + 2 * size_of_val(&*self.transitions) + 256 * transfers
    }

    /// The initial marking, as a count for each place.
    pub(super) fn dense_start(&self) -> Vec<i64> {
        let mut counts = vec![0; self.layout.len()];
        self.start.iter().for_each(|(place, count)| counts[place as usize] = count);
        counts
    }

    pub fn is_ever_marked(&self, place: PlaceId) -> bool {
        self.costs[place as usize].is_some() || self.start.get(place) > 0
    }

    pub(super) fn live_places(&self) -> Vec<PlaceId> {
        (0..self.layout.len() as PlaceId).filter(|&place| self.is_ever_marked(place)).collect()
    }

    /// A sum without the places that are always empty.
    pub(super) fn live_part(&self, sum: &Linear) -> Linear {
        sum.iter().filter(|&(place, _)| self.is_ever_marked(place)).collect()
    }

    pub(super) fn transfers_of(&self, transition: &Transition) -> impl Iterator<Item = &Transfer> {
        transition.transfers.iter().map(|&transfer| &self.transfers[transfer])
    }

    /// Where a place's tokens come from, if the transition transfers any to it or from it.
    pub(super) fn sources(&self, transition: &Transition, place: PlaceId) -> Option<&Linear> {
        transition.transfers.iter().find_map(|&id| self.transfers[id].sources.get(&place))
    }

    /// The rules that may fire, other than receivers and the parties after the first.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> {
        let by =
            |fired: &Transition| if let Origin::Step(by) = fired.origin { Some(by) } else { None };
        self.transitions.iter().filter_map(by).flat_map(Move::rules)
    }

    /// The steps that it takes to fire a transition.
    pub(super) fn effort(&self, id: TransitionId) -> usize {
        let transition = &self.transitions[id];
        let guards = transition.bounds.iter().map(|bound| bound.sum.len());
        let moved = self.transfers_of(transition).map(|transfer| transfer.images.len());
        4 + transition.takes.len() + guards.chain(moved).sum::<usize>() / 4
    }

    /// What firing adds to a marking. `None` if the transition is not enabled there.
    pub(super) fn change(
        &self,
        id: TransitionId,
        tokens: impl Fn(PlaceId) -> i64,
    ) -> Option<Linear> {
        let transition @ Transition { takes, bounds, gives, .. } = &self.transitions[id];
        if takes.iter().any(|(place, count)| tokens(place) < count)
            || !bounds.iter().all(|bound| bound.holds(&tokens))
        {
            return None;
        }
        let mut change = gives.minus(takes);
        for (place, image) in self.transfers_of(transition).flat_map(|transfer| &transfer.images) {
            let left = tokens(*place);
            if left > 0 {
                let left = within_limit((left - takes.get(*place)).into()).ok()?;
                change = change.combined(1, image, left).ok()?.with(*place, -left);
            }
        }
        Some(change)
    }

    /// The transitions that have the tokens that they take. `marked` are the places with any.
    pub(super) fn ready(
        &self,
        marked: impl Iterator<Item = PlaceId>,
        tokens: impl Fn(PlaceId) -> i64,
    ) -> Vec<TransitionId> {
        let has_tokens = |&id: &TransitionId| {
            self.transitions[id].takes.iter().all(|(place, count)| count <= tokens(place))
        };
        let lists =
            marked.chain([self.layout.len() as PlaceId]).map(|at| &self.by_place[at as usize]);
        lists.flatten().copied().filter(has_tokens).collect()
    }

    /// The columns of the incidence matrix: every firing adds a sum of these.
    pub(super) fn columns(&self) -> Vec<Linear> {
        let changes = self.transitions.iter().map(|fired| fired.gives.minus(&fired.takes));
        let images = self.transfers.iter().flat_map(|transfer| &transfer.images);
        let all = changes.chain(images.map(|(place, image)| image.clone().with(*place, -1)));
        let distinct: crate::spad::Interner<_> = all.filter(|column| !column.is_empty()).collect();
        distinct.into_iter().collect()
    }
}
