//! Shrinks the net before any search: drops what can never fire, and merges straight-line steps
//! (the post-agglomeration of Berthelot, 1986).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::net::{LocalStep, Origin, Transfer, Transition, TransitionId};
use super::{Cube, Marking, Net, PlaceId};
use crate::base::graph::components;
use crate::spad::engine::{MAX_STEPS, Move};
use crate::spad::{Budget, Budgeted, Linear, Stop, TermId};

/// A place is not merged away if its token would become more than this many.
const MAX_IMAGE: i64 = 8;

/// What gives tokens once it has some. A transfer counts as a place here, after the real ones.
struct Producer {
    transition: Option<TransitionId>,
    needs: Marking,
    gives: Marking,
}

impl Net {
    fn producers(&self) -> Vec<Producer> {
        let of_transfer = |transfer: usize| (self.layout.len() + transfer) as PlaceId;
        let transitions = self.transitions.iter().enumerate().map(|(id, fired)| {
            let transfers =
                Linear::sum(fired.transfers.iter().map(|&transfer| of_transfer(transfer)));
            // A place that is transferred may lose what is left, so all that it is given counts.
            let gains = fired.gives.iter().filter(|&(place, count)| {
                count > fired.takes.get(place) || count > 0 && self.sources(fired, place).is_some()
            });
            let gives = transfers.plus(&gains.collect());
            Producer { transition: Some(id), needs: fired.takes.excess_over(&self.start), gives }
        });
        let moves = self.transfers.iter().enumerate().flat_map(|(id, transfer)| {
            let images = transfer.images.iter().filter(|(_, image)| !image.is_empty());
            images.map(move |(source, image)| Producer {
                transition: None,
                needs: Marking::of(*source).excess_over(&self.start).with(of_transfer(id), 1),
                gives: image.excess_over(&Marking::of(*source)),
            })
        });
        transitions.chain(moves).collect()
    }

    /// The additive heuristic of planning (Bonet and Geffner, 2001), by Knuth's variant of Dijkstra's
    /// algorithm. It also gives the transitions that may fire.
    fn find_costs(&self) -> (Vec<Option<(u64, TransitionId)>>, FixedBitSet) {
        let (producers, places) = (self.producers(), self.layout.len() + self.transfers.len());
        let (mut users, mut costs) = (vec![Vec::new(); places], vec![None; places]);
        for (id, producer) in producers.iter().enumerate() {
            producer.needs.indices().for_each(|place| users[place as usize].push(id));
        }
        let mut missing: Vec<_> = producers.iter().map(|producer| producer.needs.len()).collect();
        let ready = (0..producers.len()).filter(|&id| missing[id] == 0);
        let mut pending: BinaryHeap<_> = ready.map(|id| Reverse((1, id))).collect();
        let mut live = FixedBitSet::with_capacity(self.transitions.len());
        while let Some(Reverse((cost, id))) = pending.pop() {
            let Producer { transition, needs, gives } = &producers[id];
            let of_transfer =
                || Some(costs[needs.indices().last()? as usize]?).map(|(_, last)| last);
            let last = transition.or_else(of_transfer).expect("a transfer has fired");
            live.insert(last);
            for place in gives.indices().map(|place| place as usize) {
                if costs[place].is_some() {
                    continue;
                }
                costs[place] = Some((cost, last));
                for &user in &users[place] {
                    missing[user] -= 1;
                    if missing[user] == 0 {
                        let cost = cost_of(&producers[user].needs, &costs).saturating_add(1);
                        pending.push(Reverse((cost, user)));
                    }
                }
            }
        }
        (costs, live)
    }

    pub(super) fn drop_the_dead(&mut self, budget: &mut Budget) -> Budgeted<()> {
        budget.spend(20 * self.transitions.len() + self.layout.len())?;
        let (costs, live) = self.find_costs();
        let mut ids = 0..;
        self.transitions.retain(|_| ids.next().is_some_and(|id| live.contains(id)));
        self.costs = costs;
        for id in 0..self.transfers.len() {
            let mut images = std::mem::take(&mut self.transfers[id].images);
            let is_fired = self.costs[self.layout.len() + id].is_some();
            images.retain(|&(source, _)| is_fired && self.is_ever_marked(source));
            self.transfers[id] = Transfer::new(images);
        }
        (self.costs, _) = self.find_costs();
        self.index();
        Ok(())
    }

    fn index(&mut self) {
        let (places, consumers) = (self.layout.len(), self.consumers());
        let (mut feeders, mut by_place) = (vec![Vec::new(); places], vec![Vec::new(); places + 1]);
        let moved_to: Vec<Vec<_>> = (self.transfers.iter())
            .map(|transfer| transfer.images.iter().flat_map(|(_, image)| image.indices()).collect())
            .collect();
        for (id, fired) in self.transitions.iter().enumerate() {
            let moved = fired.transfers.iter().flat_map(|&transfer| &moved_to[transfer]);
            let gained = fired.gives.indices().filter(|&place| {
                fired.gives.get(place) > fired.takes.get(place)
                    || self.sources(fired, place).is_some()
            });
            let fed = Linear::sum(gained.chain(moved.copied()));
            fed.indices().for_each(|place| feeders[place as usize].push(id));
            let rarest = fired.takes.indices().min_by_key(|&place| consumers[place as usize]);
            by_place[rarest.map_or(places, |place| place as usize)].push(id);
        }
        (self.feeders, self.by_place) = (feeders, by_place);
    }

    fn consumers(&self) -> Vec<usize> {
        let mut consumers = vec![0; self.layout.len()];
        let taken = self.transitions.iter().flat_map(|transition| transition.takes.indices());
        taken.for_each(|place| consumers[place as usize] += 1);
        consumers
    }

    /// About how many firings it takes to get these tokens.
    pub(super) fn cost(&self, tokens: &Marking) -> u64 {
        cost_of(&tokens.excess_over(&self.start), &self.costs)
    }

    /// The places that a token must not leave early, and those that it must not enter early either.
    fn watched(&self, targets: &[&Cube]) -> (FixedBitSet, FixedBitSet) {
        let (mut needed, mut fragile) = (FixedBitSet::new(), FixedBitSet::new());
        let guards = self.transitions.iter().flat_map(|fired| &fired.bounds).map(|bound| &**bound);
        for bound in guards.chain(targets.iter().flat_map(|cube| &cube.bounds)) {
            let watched = if bound.sum.is_positive() { &mut needed } else { &mut fragile };
            watched.extend(bound.sum.indices().map(|place| place as usize));
        }
        for cube in targets {
            needed.extend(cube.least.indices().map(|place| place as usize));
            cube.closed.iter().for_each(|closed| fragile.union_with(closed));
        }
        let moved = self.transfers.iter().flat_map(|transfer| transfer.sources.keys().copied());
        fragile.extend(moved.map(|place| place as usize));
        (needed, fragile)
    }

    /// A step that needs only one token, which nothing else can take, may as well follow at once the
    /// step that gave the token.
    pub(super) fn merge_local_steps(
        &mut self,
        targets: &[&Cube],
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let ((needed, fragile), consumers) = (self.watched(targets), self.consumers());
        let mut locals = vec![None; self.layout.len()];
        for Transition { origin, takes, bounds, transfers, gives, .. } in &self.transitions {
            if let (&Origin::Step(by), &[(place, 1)]) = (origin, takes.terms())
                && bounds.is_empty()
                && transfers.is_empty()
                && consumers[place as usize] == 1
                && !needed.contains(place as usize)
                && gives.get(place) == 0
                && !gives.indices().chain([place]).any(|other| fragile.contains(other as usize))
            {
                locals[place as usize] = Some((by, gives.clone()));
            }
        }
        let edges = locals.iter().enumerate().flat_map(|(place, local)| {
            let given = local.iter().flat_map(|(_, gives)| gives.indices());
            given.map(move |given| (place, given as usize))
        });
        for cycle in components(locals.len(), edges) {
            let &[place] = &cycle[..] else { continue };
            let Some((by, gives)) = &locals[place] else { continue };
            let (image, passes) = self.after_local_steps(gives)?;
            if image.total() <= MAX_IMAGE {
                self.merged.insert(place as PlaceId, LocalStep { by: *by, passes, image });
            }
        }
        let mut transitions = std::mem::take(&mut self.transitions);
        transitions
            .retain(|fired| !fired.takes.indices().any(|place| self.merged.contains_key(&place)));
        for transition in &mut transitions {
            (transition.gives, transition.passes) = self.after_local_steps(&transition.gives)?;
        }
        (self.start, self.start_passes) = self.after_local_steps(&self.start)?;
        self.transitions = transitions;
        self.drop_the_dead(budget)
    }

    /// Where some tokens end up, and which of them take local steps to get there.
    fn after_local_steps(&self, tokens: &Marking) -> Budgeted<(Marking, Marking)> {
        let passes: Marking =
            tokens.iter().filter(|(place, _)| self.merged.contains_key(place)).collect();
        let add = |sum: Marking, (place, count)| sum.combined(1, &self.merged[&place].image, count);
        Ok((passes.iter().try_fold(tokens.minus(&passes), add)?, passes))
    }

    /// The moves that a path stands for, and the terms that it is supplied with.
    pub(super) fn unfold(&self, path: &[TransitionId]) -> Budgeted<(Vec<Move>, Vec<TermId>)> {
        let (mut moves, mut supplied) = (Vec::new(), Vec::new());
        let fired = path.iter().map(|&id| &self.transitions[id]);
        let fired = fired.map(|transition| (transition.origin, &transition.passes));
        for (origin, passes) in [(Origin::Reception, &self.start_passes)].into_iter().chain(fired) {
            match origin {
                Origin::Step(by) => moves.push(by),
                Origin::Supply(term) => supplied.push(term),
                Origin::Reception => {}
            }
            let mut pending: Vec<_> = passes.iter().collect();
            while let Some((place, count)) = pending.pop().filter(|_| moves.len() <= MAX_STEPS) {
                pending.extend((count > 1).then_some((place, count - 1)));
                moves.push(self.merged[&place].by);
                pending.extend(self.merged[&place].passes.iter());
            }
        }
        if moves.len() > MAX_STEPS { Err(Stop::TooLarge) } else { Ok((moves, supplied)) }
    }
}

fn cost_of(tokens: &Marking, costs: &[Option<(u64, TransitionId)>]) -> u64 {
    let cost = |(place, count): (PlaceId, i64)| {
        costs[place as usize].map_or(u64::MAX, |(cost, _)| cost.saturating_mul(count as u64))
    };
    tokens.iter().map(cost).fold(0, u64::saturating_add)
}
