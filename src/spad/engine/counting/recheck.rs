//! Has Z3 confirm an invariant, knowing nothing of how it was found.
//!
//! It must hold at first, be kept by every firing, and exclude the targets. It may speak of each
//! place's tokens and each half's firings. Only the facts of a term's shape are assumed.

use rustc_hash::FxHashMap;

use super::facts::shape;
use super::marking::{Cube, PlaceId};
use super::net::Net;
use crate::logic::solver::{Fact, Finding, Sum, Theory};
use crate::spad::Interner;
use crate::spad::meter::{Meter, Metered, Stop};

/// A question to Z3 has about this many cases.
const CASES: usize = 64;

pub(super) struct Recheck {
    invariant: Vec<Fact>,
    /// It knows the invariant.
    theory: Theory,
    /// For each variable, the halves that take from it or give to it.
    touched_by: Vec<Vec<usize>>,
    /// How many of the facts, and then of the targets, have been turned into `faults`.
    done: usize,
    /// What must be impossible.
    faults: Vec<Fact>,
    steps: u32,
}

impl Recheck {
    pub fn new(net: &Net, invariant: Vec<Fact>) -> Self {
        let mut theory = Theory::new();
        shape(net).iter().chain(&invariant).for_each(|fact| theory.assert(fact));
        let mut touched_by = vec![Vec::new(); net.places.len()];
        for (id, half) in net.halves.iter().enumerate() {
            let places = half.takes.entries().iter().chain(half.gives.entries());
            places.for_each(|entry| touched_by[entry.0 as usize].push(id));
            touched_by.push(vec![id]);
        }
        Self { invariant, theory, touched_by, done: 0, faults: Vec::new(), steps: 16_000_000 }
    }

    pub fn bytes(&self) -> usize {
        self.theory.bytes() + 256 * (self.invariant.len() + self.faults.len())
    }

    /// Whether it is an invariant that excludes the targets.
    pub fn advance(&mut self, net: &Net, targets: &[Cube], meter: &mut Meter) -> Metered<bool> {
        let at_first = |variable: usize| net.start.get(variable as PlaceId).into();
        if self.done == 0 && !self.invariant.iter().all(|fact| fact.holds(&at_first)) {
            return Ok(false);
        }
        loop {
            meter.proceed(1)?;
            meter.hold(self.bytes())?;
            if self.faults.len() < CASES && self.done < self.invariant.len() + targets.len() {
                match self.invariant.get(self.done) {
                    Some(fact) => self.faults.extend(self.ways_to_break(fact, net, meter)?),
                    None => self.faults.push(targets[self.done - self.invariant.len()].fact()),
                }
                self.done += 1;
            } else if self.faults.is_empty() {
                return Ok(true);
            } else {
                let rest = self.faults.len().saturating_sub(CASES);
                let some = Fact::Any(self.faults[rest..].to_vec());
                let (finding, cost) = self.theory.check_once(&some, self.steps, meter.deadline);
                match finding {
                    Finding::Impossible(_) => self.faults.truncate(rest),
                    Finding::Possible => return Ok(false),
                    Finding::Unknown => {
                        self.steps = self.steps.checked_mul(2).ok_or(Stop::TooLarge)?
                    }
                }
                meter.spend(cost)?;
            }
        }
    }

    /// For each firing that changes a fact: that it is enabled, and the fact is false after it.
    fn ways_to_break(&self, fact: &Fact, net: &Net, meter: &mut Meter) -> Metered<Vec<Fact>> {
        let variables = fact.variables();
        let halves: Interner<_> =
            variables.iter().flat_map(|&variable| &self.touched_by[variable]).copied().collect();
        let mut faults = Vec::new();
        for (half, partner) in net.firings_with(&halves, meter)? {
            meter.proceed(4 + variables.len() / 2)?;
            let (mut needed, mut change) =
                (FxHashMap::<usize, i64>::default(), FxHashMap::default());
            for half in [half].into_iter().chain(partner) {
                change.insert(net.places.len() + half, 1);
                for &(place, tokens) in net.halves[half].takes.entries() {
                    *needed.entry(place as usize).or_default() += i64::from(tokens);
                    *change.entry(place as usize).or_default() -= i64::from(tokens);
                }
                for &(place, tokens) in net.halves[half].gives.entries() {
                    *change.entry(place as usize).or_default() += i64::from(tokens);
                }
            }
            let after = fact.shifted(&|variable| change.get(&variable).copied().unwrap_or(0));
            if after != *fact {
                let enabled = needed
                    .into_iter()
                    .map(|(place, n)| Sum::of([place]).at_least(Sum::constant(n)));
                faults.push(Fact::All(enabled.chain([Fact::Not(Box::new(after))]).collect()));
                meter.spend(60)?;
            }
        }
        Ok(faults)
    }
}
