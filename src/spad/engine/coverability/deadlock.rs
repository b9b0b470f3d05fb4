//! The markings in which no step is sure to be enabled, as cubes.

use rustc_hash::FxHashMap;

use super::targets::{Dismiss, MAX_CUBES};
use super::{Cube, Kind, Net};
use crate::spad::{Bound, Budget, Budgeted, Intern, Interner, Linear, Stop};

/// Each is a list of bounds that together show that a marking is no deadlock.
#[derive(Default)]
pub(super) struct Conditions {
    pub bounds: Interner<Bound>,
    pub all: Vec<Vec<usize>>,
}

impl Conditions {
    pub fn new(net: &Net) -> Self {
        let mut bounds = Interner::default();
        let mut condition =
            |all: Vec<Bound>| Vec::from_iter(all.into_iter().map(|bound| bounds.intern(bound)));
        let is_active = |&place: &u32| net.layout.place(place).kind == Kind::Active;
        let has_ended = Linear::sum(net.live_places().into_iter().filter(is_active)).at_most(0);
        let is_within_a_step = net.live_part(&net.layout.transient).at_least(1);
        let enabled = net.transitions.iter().filter(|fired| fired.is_sure).map(|fired| {
            let tokens = fired.takes.iter().map(|(place, count)| Linear::of(place).at_least(count));
            tokens.chain(fired.bounds.iter().map(|bound| Bound::clone(bound))).collect()
        });
        let all = enabled.chain([vec![is_within_a_step], vec![has_ended]]).map(&mut condition);
        let all = Interner::from_iter(all).into_iter().collect();
        Self { bounds, all }
    }

    /// Adds the parts of a cube in which no condition holds, by DPLL.
    pub fn split(
        &self,
        cube: &Cube,
        parts: &mut Vec<Cube>,
        dismiss: Dismiss,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        // A cube, the conditions that it may still meet, and what to decide about their bounds.
        let mut pending =
            vec![(cube.clone(), self.all.clone(), FxHashMap::<usize, bool>::default())];
        while let Some((cube, mut open, mut decided)) = pending.pop() {
            let as_decided = |(&id, &holds): (&usize, &bool)| {
                if holds { self.bounds[id].clone() } else { self.bounds[id].negated() }
            };
            let Some(cube) = cube.and(decided.iter().map(as_decided))? else { continue };
            budget.proceed(open.iter().map(|condition| condition.len() * cube.effort()).sum())?;
            budget.hold((parts.len() + pending.len() * (1 + open.len())) * (256 + cube.bytes()))?;
            for &id in open.iter().flatten() {
                let (bound, is_new) = (&self.bounds[id], !decided.contains_key(&id));
                let truth = || {
                    cube.entails(bound)
                        .then_some(true)
                        .or(cube.entails(&bound.negated()).then_some(false))
                };
                decided.extend(is_new.then(truth).flatten().map(|holds| (id, holds)));
            }
            open.retain(|condition| condition.iter().all(|id| decided.get(id) != Some(&false)));
            open.iter_mut().for_each(|condition| condition.retain(|id| !decided.contains_key(id)));
            if open.iter().any(Vec::is_empty) {
                continue;
            }
            let units = open.iter().filter(|condition| condition.len() == 1);
            let units: FxHashMap<_, _> = units.map(|only| (only[0], false)).collect();
            if !units.is_empty() {
                pending.push((cube, open, units));
            } else if dismiss(&cube, budget)? {
                continue;
            } else if let Some(id) = commonest(&open) {
                let case =
                    |holds| (cube.clone(), open.clone(), FxHashMap::from_iter([(id, holds)]));
                pending.extend([case(true), case(false)]);
            } else if parts.len() < MAX_CUBES {
                parts.extend(cube.pieces()?);
            } else {
                return Err(Stop::TooLarge);
            }
        }
        Ok(())
    }
}

fn commonest(conditions: &[Vec<usize>]) -> Option<usize> {
    let mut all = conditions.concat();
    all.sort_unstable();
    all.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
