//! Asks Z3 whether the state equation and a term's shape leave a cube any marking.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cubes::Cubes;
use super::facts;
use super::marking::{Cube, Marking, PlaceId, floor};
use super::net::Net;
use crate::logic::solver::{Finding, Literal, Theory};
use crate::spad::meter::{Meter, Metered, table_bytes};

/// A harder question is left open, which keeps the cube.
const STEPS_FOR_A_QUESTION: u32 = 8_000_000;

/// The steps that may go into questions that rule nothing out, before the search has earned any.
const FIRST_CREDIT: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Sieve {
    theory: Option<Theory>,
    floors: FxHashMap<(PlaceId, u32), Literal>,
    /// The parts of earlier cubes that were the reason why they had no marking.
    empty: Cubes<()>,
    /// The open cubes that were kept.
    kept: FxHashSet<Marking>,
    /// The steps of the questions that ruled nothing out, and of all that did some good.
    wasted: u64,
    earned: u64,
}

impl Sieve {
    pub fn bytes(&self) -> usize {
        let own = self.empty.bytes() + table_bytes::<[Marking; 2]>(self.kept.len());
        own + self.theory.as_ref().map_or(0, Theory::bytes)
    }

    /// On a large net, a cube that is not empty costs Z3 far more than it costs the search.
    pub fn has_credit(&self) -> bool {
        self.wasted < FIRST_CREDIT + 2 * self.earned
    }

    pub fn earn(&mut self, steps: u64) {
        self.earned += steps;
    }

    pub fn is_known_empty(&self, cube: &Cube) -> bool {
        self.empty.find(&cube.least, &|()| true).is_some()
    }

    pub fn is_empty(&mut self, cube: &Cube, net: &Net, meter: &mut Meter) -> Metered<bool> {
        if self.is_known_empty(cube) {
            return Ok(true);
        } else if cube.closed.is_none() && self.kept.contains(&cube.least) {
            return Ok(false);
        }
        let theory = self.theory.get_or_insert_with(|| {
            let mut theory = Theory::new();
            facts::shape(net)
                .iter()
                .chain(&facts::state_equation(net))
                .for_each(|fact| theory.assert(fact));
            theory
        });
        let (entries, mut literals) = (cube.least.entries(), Vec::new());
        for &entry in entries {
            literals.push(*self.floors.entry(entry).or_insert_with(|| theory.name(&floor(entry))));
        }
        literals.extend(cube.ceiling().map(|ceiling| theory.name(&ceiling)));
        let (finding, cost) = theory.check(&literals, STEPS_FOR_A_QUESTION, meter.deadline);
        meter.spend(cost)?;
        let Finding::Impossible(reasons) = finding else {
            self.wasted += cost as u64;
            self.kept.insert(cube.least.clone());
            return Ok(false);
        };
        self.earn(cost as u64);
        let own = reasons.iter().map(|&reason| entries.get(reason));
        if let Some(own) = own.collect::<Option<Vec<_>>>() {
            let least =
                own.into_iter().fold(Marking::default(), |all, entry| all.with(entry.0, entry.1));
            self.empty.insert(&least, ());
        }
        Ok(true)
    }
}
