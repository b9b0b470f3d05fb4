//! Cuts a path down to the firings that it needs to come into a cube.

use super::net::TransitionId;
use super::shape::TreeCheck;
use super::{Cube, Marking, Net};
use crate::spad::budget::{Budget, Budgeted};

/// The steps that may go into trying a path again without each of its firings.
const STEPS: u64 = 200_000;

/// What is left of a path when each firing that is no longer enabled is dropped, if that will do.
fn attempt(
    path: impl Iterator<Item = TransitionId>,
    cube: &Cube,
    tree: &TreeCheck,
    net: &Net,
    budget: &mut Budget,
) -> Budgeted<Option<Vec<TransitionId>>> {
    let (mut tokens, mut effort) = (net.dense_start(), cube.effort());
    let tried = path.inspect(|&transition| effort += net.effort(transition));
    let left: Vec<_> =
        tried.filter(|&transition| tree.fire(transition, &mut tokens, net)).collect();
    budget.spend(effort + tokens.len() / 4)?;
    let marking = (0..).zip(tokens).filter(|&(_, count)| count > 0).collect();
    Ok(cube.has(&marking).then_some(left))
}

pub(super) fn shorten(
    mut path: Vec<TransitionId>,
    cube: &Cube,
    tree: &TreeCheck,
    net: &Net,
    budget: &mut Budget,
) -> Budgeted<Vec<TransitionId>> {
    if cube.is_plain() {
        let causes = causes(&path, &cube.least, net).into_iter();
        path = attempt(causes, cube, tree, net, budget)?.unwrap_or(path);
    }
    let (mut position, last_step) = (0, budget.steps() + STEPS);
    while position < path.len() && budget.steps() < last_step {
        let without = path[..position].iter().chain(&path[position + 1..]).copied();
        match attempt(without, cube, tree, net, budget)? {
            Some(shorter) => path = shorter,
            None => position += 1,
        }
    }
    Ok(path)
}

/// Going backwards, the firings before which the path lacked what is needed later.
fn causes(path: &[TransitionId], least: &Marking, net: &Net) -> Vec<TransitionId> {
    let (mut marking, mut changes) = (net.start.clone(), Vec::new());
    for &transition in path {
        changes.push(net.change(transition, |place| marking.get(place)).unwrap_or_default());
        marking = marking.plus(&changes[changes.len() - 1]);
    }
    let (mut needed, mut causes) = (least.clone(), Vec::new());
    for (&transition, change) in path.iter().zip(changes).rev() {
        marking = marking.minus(&change);
        if !needed.is_within(&marking) {
            needed = needed.excess_over(&change).zip(&net.transitions[transition].takes, i64::max);
            causes.push(transition);
        }
    }
    causes.reverse();
    causes
}
