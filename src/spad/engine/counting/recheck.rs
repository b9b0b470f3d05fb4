//! Has Z3 confirm an invariant, knowing nothing of how it was found.
//!
//! It must hold at first, be kept by every step, and exclude the targets. It may speak of each
//! place's tokens and each half's firings. Only the facts of a term's shape are assumed.

use super::facts::shape;
use super::marking::{Cube, PlaceId};
use super::net::Net;
use crate::solver::{Fact, Finding, Sum, Theory};
use crate::spad::meter::{Meter, Metered, Stop};

const FACTS_IN_A_QUESTION: usize = 8;

pub(super) struct Recheck {
    /// The first knows the initial marking, and the second the invariant and one step.
    theories: [Theory; 2],
    /// What must be impossible, each in one of the theories.
    faults: Vec<(usize, Fact)>,
    steps: u32,
}

impl Recheck {
    pub fn new(net: &Net, invariant: &[Fact], targets: &[Cube]) -> Self {
        let (places, halves) = (net.places.len(), net.halves.len());
        // After the tokens and the firings come the next tokens, and which halves fire now.
        let (next, fires) = (places + halves, 2 * places + halves);
        let after = |fact: &Fact| {
            fact.substitute(&|variable| match variable.checked_sub(places) {
                None => Sum::of([next + variable]),
                Some(half) => Sum::of([variable, fires + half]),
            })
        };
        let [mut first, mut later] = [Theory::new(), Theory::new()];
        for variable in 0..places + halves {
            let tokens = if variable < places { net.start.get(variable as PlaceId) } else { 0 };
            first.assert(&Sum::of([variable]).equals(Sum::constant(tokens.into())));
        }
        let shape = shape(net);
        shape.iter().chain(invariant).for_each(|fact| later.assert(fact));
        shape.iter().map(after).chain(step(net, next, fires)).for_each(|fact| later.assert(&fact));
        let broken = |facts: Vec<Fact>| Fact::Not(Box::new(Fact::All(facts)));
        let mut faults = vec![(0, broken(invariant.to_vec()))];
        let kept =
            invariant.chunks(FACTS_IN_A_QUESTION).map(|facts| facts.iter().map(after).collect());
        faults.extend(kept.map(|facts| (1, broken(facts))));
        let entered =
            targets.chunks(FACTS_IN_A_QUESTION).map(|cubes| cubes.iter().map(Cube::fact).collect());
        faults.extend(entered.map(|cubes| (1, Fact::Any(cubes))));
        faults.reverse();
        Self { theories: [first, later], faults, steps: 4_000_000 }
    }

    pub fn bytes(&self) -> usize {
        self.theories[1].bytes() + self.faults.len() * FACTS_IN_A_QUESTION * 512
    }

    /// Whether it is an invariant that excludes the targets.
    pub fn advance(&mut self, meter: &mut Meter) -> Metered<bool> {
        while let Some((theory, fault)) = self.faults.last() {
            meter.proceed(1)?;
            meter.hold(self.bytes())?;
            let theory = &mut self.theories[*theory];
            let literal = theory.name(fault);
            let (finding, cost) = theory.check(&[literal], self.steps, meter.deadline);
            match finding {
                Finding::Impossible(_) => drop(self.faults.pop()),
                Finding::Possible => return Ok(false),
                Finding::Unknown => self.steps = self.steps.checked_mul(2).ok_or(Stop::TooLarge)?,
            }
            meter.spend(cost)?;
        }
        Ok(true)
    }
}

/// Nothing fires, or one unlabelled half, or two with partner labels.
fn step(net: &Net, next: usize, fires: usize) -> Vec<Fact> {
    let mut left: Vec<_> = (0..net.places.len()).map(|place| Sum::of([place])).collect();
    let mut gained = vec![Vec::new(); net.places.len()];
    let mut by_label = vec![Vec::new(); net.offered.len()];
    let (mut facts, mut leaders) = (Vec::new(), Vec::new());
    for (variable, half) in (fires..).zip(&net.halves) {
        facts.push(Sum::of([variable]).at_least(Sum::constant(0)));
        half.takes
            .entries()
            .iter()
            .for_each(|&(place, n)| left[place as usize].add(variable, -i64::from(n)));
        half.gives
            .entries()
            .iter()
            .for_each(|&(place, n)| gained[place as usize].push((variable, n)));
        half.label.into_iter().for_each(|label| by_label[label.index()].push(variable));
        leaders.extend(half.label.is_none_or(|label| !label.is_partner()).then_some(variable));
    }
    facts.push(Sum::constant(1).at_least(Sum::of(leaders)));
    let pairs = by_label.chunks(2).filter(|pair| !pair.concat().is_empty());
    facts.extend(pairs.map(|pair| Sum::of(pair[0].clone()).equals(Sum::of(pair[1].clone()))));
    for (place, (mut tokens, gained)) in left.into_iter().zip(gained).enumerate() {
        facts.push(tokens.clone().at_least(Sum::constant(0)));
        gained.into_iter().for_each(|(variable, n)| tokens.add(variable, n.into()));
        facts.push(tokens.equals(Sum::of([next + place])));
    }
    facts
}
