//! Joins the fragments of the rules into the net's transitions, one for each way to take a step.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::counter_abstraction::{Fragment, Skeleton};
use super::net::{Origin, Transfer, Transition};
use super::{Initial, Marking, Net, PlaceId, Precision, pools};
use crate::spad::engine::Move;
use crate::spad::system::System;
use crate::spad::{Access, Bound, Budget, Budgeted, Intern, Interner, Linear, Role, RuleId, Rules};

/// What some threads do together.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    pub takes: Marking,
    pub gives: Marking,
    /// Positions among the pools: it takes the one token of each.
    pools: Vec<usize>,
    /// Whether its frames may be there, and yet not directly below its process.
    pub is_doubtful: bool,
}

impl Effect {
    /// One that is no step of the system by itself.
    pub fn exchange(takes: Marking, gives: Marking) -> Self {
        Self { takes, gives, pools: Vec::new(), is_doubtful: true }
    }
}

struct Pool {
    bound: Rc<Bound>,
    reset: usize,
    family: Rc<Marking>,
}

pub(super) struct Builder<'a> {
    pub system: &'a System,
    pub net: Net,
    pub budget: &'a mut Budget,
    /// What the skeleton, the effects and the transfers take, or will.
    bytes: usize,
    pools: Vec<Pool>,
    transfers: Interner<Vec<(PlaceId, Linear)>>,
    /// For each variable that has been assigned blindly, the transfer that empties its places.
    pub resets: FxHashMap<u32, usize>,
}

impl Net {
    pub fn new(
        system: &System,
        initial: &Initial,
        rules: &Rules,
        precision: Precision,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let mut skeleton = Skeleton::new(system, initial, rules, precision, budget)?;
        let (net, pools, transfers, resets) = Default::default();
        let mut builder = Builder { system, net, budget, bytes: 0, pools, transfers, resets };
        let mut by_role = BTreeMap::<_, Vec<_>>::new();
        for (rule, effect) in builder.effects(&skeleton, precision)? {
            builder.bytes += 2 * (size_of::<Effect>() + size_of::<Fragment>());
            by_role.entry(rules.effect(rule).role).or_default().push((rule, effect));
        }
        builder.budget.hold(builder.bytes)?;
        builder.net.layout = std::mem::take(&mut skeleton.layout);
        for (term, gives) in skeleton.supplies {
            let effect = Effect::exchange(Marking::default(), gives);
            builder.add(builder.transition(Origin::Supply(term), &effect))?;
        }
        builder.steps(&by_role)?;
        let transfers = builder.transfers.into_iter().map(Transfer::new).collect();
        let mut net = Self { start: skeleton.start, transfers, ..builder.net };
        net.drop_the_dead(budget)?;
        Ok(net)
    }
}

type ByRole = BTreeMap<Role, Vec<(RuleId, Effect)>>;

impl<'a> Builder<'a> {
    fn effects(
        &mut self,
        skeleton: &Skeleton,
        precision: Precision,
    ) -> Budgeted<Vec<(RuleId, Effect)>> {
        let (layout, singles) = (&skeleton.layout, pools::singles(skeleton, self.budget)?);
        let (mut effects, mut positions) = (Vec::new(), FxHashMap::default());
        for (id, Fragment { rule, head, frames, gives, .. }) in
            skeleton.fragments.iter().enumerate()
        {
            let is_shared = |frame: PlaceId| {
                layout.above[frame as usize].is_some_and(|above| layout.contexts[above].is_shared)
            };
            // A production is no step of the system.
            let is_doubtful = self.system.rules.get(*rule as usize).is_none_or(|written| {
                let depth = written.left.len() - 1;
                depth > precision.frames || depth > 0 && frames.indices().any(is_shared)
            });
            let effect = Effect {
                takes: frames.clone(),
                gives: gives.clone(),
                pools: Vec::new(),
                is_doubtful,
            };
            let heads = skeleton.pools.get(&id).map_or(head.as_slice(), |pool| pool);
            self.budget.proceed(4 + heads.len() / 8)?;
            if let Some(Some(family)) = singles.get(heads).filter(|_| head.is_none()) {
                let position = *positions.entry(heads).or_insert_with(|| self.pool(heads, family));
                effects.push((*rule, Effect { pools: vec![position], ..effect }));
                continue;
            }
            self.budget.proceed(heads.len())?;
            self.budget.hold(3 * (effects.len() + heads.len()) * size_of::<Effect>())?;
            let with = |&head| Effect { takes: frames.clone().with(head, 1), ..effect.clone() };
            effects.extend(heads.iter().map(|head| (*rule, with(head))));
        }
        Ok(effects)
    }

    fn pool(&mut self, places: &[PlaceId], family: &Rc<Marking>) -> usize {
        if !self.net.singles.contains(family) {
            self.net.singles.push(Marking::clone(family));
        }
        let bound = Rc::new(Linear::sum(places.iter().copied()).at_least(1));
        let reset = self.reset(family.indices());
        self.pools.push(Pool { bound, reset, family: Rc::clone(family) });
        self.pools.len() - 1
    }

    pub fn transfer(&mut self, images: Vec<(PlaceId, Linear)>) -> usize {
        self.bytes += 400 * images.len();
        self.transfers.intern(images)
    }

    pub fn reset(&mut self, places: impl Iterator<Item = PlaceId>) -> usize {
        self.transfer(places.map(|place| (place, Linear::default())).collect())
    }

    /// `None` if both need the one token of a pool.
    fn joined(&self, a: &Effect, b: &Effect) -> Option<Effect> {
        let competes = |pooled: &Effect, other: &Effect| {
            pooled.pools.iter().map(|&pool| &self.pools[pool].family).any(|family| {
                let overlaps = |&pool: &usize| self.pools[pool].family.dot(family) > 0;
                other.takes.dot(family) > 0 || other.pools.iter().any(overlaps)
            })
        };
        (!competes(a, b) && !competes(b, a)).then(|| Effect {
            takes: a.takes.plus(&b.takes),
            gives: a.gives.plus(&b.gives),
            pools: [&a.pools[..], &b.pools].concat(),
            is_doubtful: a.is_doubtful || b.is_doubtful,
        })
    }

    pub fn transition(&self, origin: Origin, effect: &Effect) -> Transition {
        let pools = || effect.pools.iter().map(|&pool| &self.pools[pool]);
        Transition {
            origin,
            is_sure: !effect.is_doubtful,
            rewrites_value: false,
            takes: effect.takes.clone(),
            bounds: pools().map(|pool| Rc::clone(&pool.bound)).collect(),
            transfers: pools().map(|pool| pool.reset).collect(),
            gives: effect.gives.clone(),
            passes: Marking::default(),
        }
    }

    pub fn add(&mut self, transition: Transition) -> Budgeted<()> {
        self.budget.proceed(6)?;
        self.net.transitions.push(transition);
        self.budget
            .hold(self.bytes + self.net.layout.bytes() + 3 * size_of_val(&*self.net.transitions))
    }

    pub fn access(&self, rule: RuleId) -> Option<&'a Access> {
        self.system.rules.get(rule as usize)?.access.as_deref()
    }

    fn step(&mut self, by: Move, effect: &Effect) -> Budgeted<()> {
        let accesses: Vec<_> = by.rules().filter_map(|rule| self.access(rule)).collect();
        self.add_with(self.transition(Origin::Step(by), effect), &accesses)
    }

    /// A sender's pool must not be reset while the broadcast moves it, so it is taken place by place.
    pub fn unpooled(&self, effect: &Effect) -> Vec<Effect> {
        let Some(&pool) = effect.pools.first() else { return vec![effect.clone()] };
        let with = |head| Effect { takes: Marking::of(head), pools: Vec::new(), ..effect.clone() };
        self.pools[pool].bound.sum.indices().map(with).collect()
    }

    fn steps(&mut self, by_role: &ByRole) -> Budgeted<()> {
        let (with_role, mut broadcasts) =
            (|role| by_role.get(&role).map_or(&[][..], |all| all), Vec::new());
        for (&role, effects) in by_role {
            match role {
                Role::Alone => {
                    effects
                        .iter()
                        .try_for_each(|(rule, effect)| self.step(Move::alone(*rule), effect))?;
                }
                Role::Half(label) if !label.is_partner() => {
                    for (rule, effect) in effects {
                        for (partner, other) in with_role(Role::Half(label.partner())) {
                            let (by, both) = (
                                Move { rule: *rule, partner: Some(*partner) },
                                self.joined(effect, other),
                            );
                            self.budget.proceed(1)?;
                            both.iter().try_for_each(|both| self.step(by, both))?;
                        }
                    }
                }
                Role::Party { first, position: 0, parties } => {
                    let mut all = Interner::from_iter([Effect::default()]);
                    for position in 0..parties {
                        let ways = with_role(Role::Party { first, position, parties });
                        self.budget.proceed(2 * all.len() * ways.len())?;
                        self.budget.hold(2 * all.len() * ways.len() * size_of::<Effect>())?;
                        let pairs = all
                            .iter()
                            .flat_map(|some| ways.iter().map(move |(_, more)| (some, more)));
                        all = pairs.filter_map(|(some, more)| self.joined(some, more)).collect();
                    }
                    all.iter().try_for_each(|effect| self.step(Move::alone(first), effect))?;
                }
                Role::Send(action) => {
                    broadcasts.push((&effects[..], with_role(Role::Receive(action))))
                }
                Role::Half(_) | Role::Party { .. } | Role::Receive(_) => {}
            }
        }
        self.broadcasts(&broadcasts)
    }
}
