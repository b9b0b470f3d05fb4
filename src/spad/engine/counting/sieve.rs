//! Asks Z3 whether the state equation and a term's shape leave a cube any marking.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cubes::Cubes;
use super::facts;
use super::marking::{Cube, Marking, PlaceId, floor};
use super::net::Net;
use crate::solver::{Finding, Literal, Theory};
use crate::spad::meter::{Meter, Metered, table_bytes};

/// A harder question is left open, which keeps the cube.
const STEPS_FOR_A_QUESTION: u32 = 8_000_000;

#[derive(Default)]
pub(super) struct Sieve {
    theory: Option<Theory>,
    floors: FxHashMap<(PlaceId, u32), Literal>,
    /// The parts of earlier cubes that were the reason why they had no marking.
    empty: Cubes,
    /// The open cubes that were kept.
    kept: FxHashSet<Marking>,
}

impl Sieve {
    pub fn bytes(&self) -> usize {
        let own = self.empty.bytes() + table_bytes::<[Marking; 2]>(self.kept.len());
        own + self.theory.as_ref().map_or(0, Theory::bytes)
    }

    pub fn is_known_empty(&self, cube: &Cube) -> bool {
        self.empty.include(cube, false)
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
        let entries = cube.least.entries();
        let mut literal =
            |&entry| *self.floors.entry(entry).or_insert_with(|| theory.name(&floor(entry)));
        let mut literals: Vec<_> = entries.iter().map(&mut literal).collect();
        literals.extend(cube.ceiling().map(|ceiling| theory.name(&ceiling)));
        let (finding, cost) = theory.check(&literals, STEPS_FOR_A_QUESTION, meter.deadline);
        meter.spend(cost)?;
        let Finding::Impossible(reasons) = finding else {
            self.kept.insert(cube.least.clone());
            return Ok(false);
        };
        if let Some(reasons) =
            reasons.iter().map(|&reason| entries.get(reason)).collect::<Option<Vec<_>>>()
        {
            let least = reasons
                .into_iter()
                .fold(Marking::default(), |all, entry| all.with(entry.0, entry.1));
            self.empty.insert(Cube::above(least));
        }
        Ok(true)
    }
}
