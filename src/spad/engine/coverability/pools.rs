//! A pooled rule takes any one of many processes, such as `Cell(_)`. If a term never has two of
//! those, then to take one is to test for it and reset them all, which is one transition.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::counter_abstraction::{Fragment, Skeleton};
use super::{Marking, PlaceId};
use crate::spad::{Budget, Budgeted, Interner};

/// For each distinct pool: the places around it that never have two tokens together, if there are such.
pub(super) fn singles<'s>(
    skeleton: &'s Skeleton,
    budget: &mut Budget,
) -> Budgeted<FxHashMap<&'s [PlaceId], Option<std::rc::Rc<Marking>>>> {
    let mut found = FxHashMap::default();
    if skeleton.pools.is_empty() {
        return Ok(found);
    }
    let mut givers = vec![Vec::new(); skeleton.layout.len()];
    for (id, fragment) in skeleton.fragments.iter().enumerate() {
        fragment.gives.indices().for_each(|place| givers[place as usize].push(id));
    }
    let mut latest: Option<(Marking, Option<std::rc::Rc<Marking>>)> = None;
    for id in 0..skeleton.fragments.len() {
        let Some(pool) = skeleton.pools.get(&id).filter(|pool| !found.contains_key(&pool[..]))
        else {
            continue;
        };
        budget.proceed(pool.len() / 4)?;
        let has_pool = |(family, _): &(Marking, _)| pool.iter().all(|&place| family.get(place) > 0);
        let (family, single) = match latest.take().filter(has_pool) {
            Some(known) => known,
            None => {
                let family = ancestors(pool, &givers, skeleton, budget)?;
                let single = is_single(&family, skeleton).then(|| family.clone().into());
                budget.proceed(skeleton.fragments.len() / 2)?;
                (family, single)
            }
        };
        found.insert(&pool[..], single.clone());
        latest = Some((family, single));
    }
    Ok(found)
}

/// A pool, and every process that can turn into one of these.
fn ancestors(
    pool: &[PlaceId],
    givers: &[Vec<usize>],
    skeleton: &Skeleton,
    budget: &mut Budget,
) -> Budgeted<Marking> {
    let mut family: Interner<_> = pool.iter().copied().collect();
    let mut is_seen = FixedBitSet::with_capacity(skeleton.fragments.len());
    for position in 0.. {
        let Some(&place) = family.get_index(position) else { break };
        for &id in givers[place as usize].iter().filter(|&&id| !is_seen.put(id)) {
            let pooled = skeleton.pools.get(&id).map_or(&[][..], |pool| pool);
            budget.proceed(1 + pooled.len() / 4)?;
            family.extend(pooled.iter().chain(&skeleton.fragments[id].head));
        }
    }
    Ok(Marking::sum(family))
}

/// Each fragment that gives to a family of ancestors also takes from it.
fn is_single(family: &Marking, skeleton: &Skeleton) -> bool {
    let gives_one = |Fragment { gives, .. }: &Fragment| gives.dot(family) <= 1;
    skeleton.start.dot(family) <= 1
        && skeleton.supplies.iter().all(|(_, tokens)| tokens.dot(family) == 0)
        && skeleton.fragments.iter().all(gives_one)
}
