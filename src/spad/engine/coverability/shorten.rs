//! Cuts a random walk down to the firings that it needs to come into a cube.

use super::{Firing, Marking, Net, Walks};
use crate::spad::budget::{Budget, Budgeted};

/// A longer way is not tried again without each of its firings.
const MAX_FIRINGS: usize = 3000;

pub(super) fn shorten(
    walk: Vec<Firing>,
    least: &Marking,
    walks: &Walks,
    net: &Net,
    budget: &mut Budget,
) -> Budgeted<Vec<Firing>> {
    // What is left of a way when each firing that is no longer enabled is dropped, if that will do.
    let mut attempt = |way: &mut dyn Iterator<Item = Firing>| {
        let (mut tokens, mut tried) = (net.start.dense(net.places.len()), 0);
        let fires = |&firing: &Firing| walks.try_to_fire(firing, &mut tokens, net);
        let left: Vec<_> = way.inspect(|_| tried += 1).filter(fires).collect();
        budget.spend(4 * tried + tokens.len() / 16)?;
        Ok(least.fits(&tokens).then_some(left))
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
fn causes(walk: &[Firing], least: &Marking, net: &Net) -> Vec<Firing> {
    let mut tokens = net.start.dense(net.places.len());
    for (takes, gives) in walk.iter().map(|&firing| net.effect(firing)) {
        takes.exchange(&gives, &mut tokens);
    }
    let (mut needed, mut causes) = (least.clone(), Vec::new());
    for &firing in walk.iter().rev() {
        let (takes, gives) = net.effect(firing);
        gives.exchange(&takes, &mut tokens);
        if !needed.fits(&tokens) {
            needed = needed.minus(&gives).plus(&takes);
            causes.push(firing);
        }
    }
    causes.reverse();
    causes
}
