//! Cuts a random walk down to the firings that it needs to come into a cube.

use super::net::TransitionId;
use super::shape::TreeCheck;
use super::{Marking, Net};
use crate::spad::budget::{Budget, Budgeted};

/// A longer way is not tried again without each of its firings.
const MAX_FIRINGS: usize = 3000;

pub(super) fn shorten(
    walk: Vec<TransitionId>,
    least: &Marking,
    tree: &TreeCheck,
    net: &Net,
    budget: &mut Budget,
) -> Budgeted<Vec<TransitionId>> {
    // What is left of a way when each firing that is no longer enabled is dropped, if that will do.
    let mut attempt = |way: &mut dyn Iterator<Item = TransitionId>| {
        let (mut tokens, mut tried) = (net.dense_start(), 0);
        let fires = |&transition: &TransitionId| tree.fire(transition, &mut tokens, net);
        let left: Vec<_> = way.inspect(|_| tried += 1).filter(fires).collect();
        budget.spend(4 * tried + tokens.len() / 16)?;
        Ok(least.iter().all(|(place, count)| count <= tokens[place as usize]).then_some(left))
    };
    let mut way = attempt(&mut causes(&walk, least, net).into_iter())?.unwrap_or(walk);
    let mut position = 0;
    while position < way.len() && way.len() <= MAX_FIRINGS {
        let without = attempt(&mut way[..position].iter().chain(&way[position + 1..]).copied())?;
        match without {
            Some(shorter) => way = shorter,
            None => position += 1,
        }
    }
    Ok(way)
}

/// Going backwards, the firings before which the walk lacked what is needed later.
fn causes(walk: &[TransitionId], least: &Marking, net: &Net) -> Vec<TransitionId> {
    let (mut marking, mut changes) = (net.start.clone(), Vec::new());
    for &transition in walk {
        changes.push(net.change(transition, |place| marking.get(place)).unwrap_or_default());
        marking = marking.plus(&changes[changes.len() - 1]);
    }
    let (mut needed, mut causes) = (least.clone(), Vec::new());
    for (&transition, change) in walk.iter().zip(changes).rev() {
        marking = marking.minus(&change);
        if !needed.is_within(&marking) {
            needed = needed.excess_over(&change).zip(&net.transitions[transition].takes, i64::max);
            causes.push(transition);
        }
    }
    causes.reverse();
    causes
}
