//! Proves a system for any number of threads by counting them, and finds deep witnesses.
//!
//! A path of the net that the system cannot follow makes each context remember one more frame.

mod backward;
mod cubes;
mod facts;
pub(in crate::spad) mod fold;
mod frontier;
mod marking;
pub(in crate::spad) mod net;
mod recheck;
mod samples;
mod shorten;
mod sieve;
mod targets;
pub(in crate::spad) mod unfold;
mod walks;

use fixedbitset::FixedBitSet;

use super::script::Script;
use super::space::{Move, Space};
use super::{Answer, Engine, Problem, Progress};
use crate::base::diagnostic::count;
use crate::logic::solver::Fact;
use crate::spad::meter::{Meter, Metered, Stop};
use backward::{Backward, Outcome};
use fold::Memory;
use marking::Cube;
use net::{Firing, Net};
use recheck::Recheck;
use unfold::Unfolded;

/// Z3 takes too long to read a net with more halves.
const MAX_HALVES: usize = 50_000;

struct Level {
    net: Net,
    targets: Vec<Cube>,
    stage: Stage,
}

enum Stage {
    Searching(Box<Backward>),
    Following(Vec<Move>),
    /// With the number of cubes that the invariant excludes.
    Rechecking(Box<Recheck>, usize),
}

pub(super) struct Counting<'p> {
    problem: &'p Problem<'p>,
    /// Whether to keep to the bad markings exactly, in a search that may not end.
    is_exact: bool,
    space: Space,
    unfolded: Option<Unfolded>,
    /// How many frames a context remembers, and how many places there were with one fewer.
    frames: usize,
    places: Option<usize>,
    level: Option<Level>,
}

impl<'p> Counting<'p> {
    pub fn new(problem: &'p Problem, is_exact: bool) -> Self {
        Self {
            problem,
            is_exact,
            space: Space::new(problem),
            unfolded: None,
            frames: 1,
            places: None,
            level: None,
        }
    }

    /// `None` if it would be no finer than the last one, or than the other engine's.
    fn next_level(&mut self, meter: &mut Meter) -> Metered<Option<Level>> {
        let Problem { system, factors, bad, .. } = self.problem;
        let unfolded = match &self.unfolded {
            Some(unfolded) => unfolded,
            None => {
                self.unfolded.insert(Unfolded::new(system, factors, &mut self.space.rules, meter)?)
            }
        };
        let memory =
            Memory { frames: self.frames, bad: Some(bad), first_seed: unfolded.first_seed };
        let net = Net::new(unfolded.start, &self.space.rules, memory, meter)?;
        if net.halves.len() > MAX_HALVES {
            return Err(Stop::TooLarge);
        }
        let targets = targets::targets(&net, bad, memory, &self.space.rules.terms, meter)?;
        let is_needed = !self.is_exact || targets.iter().any(|target| target.closed.is_some());
        if !is_needed || self.places == Some(net.places.len()) {
            return Ok(None);
        }
        meter.spend(100 * net.halves.len())?;
        meter.hold(net.bytes() + 4096 * net.halves.len())?;
        let stage =
            Stage::Searching(Box::new(Backward::new(&net, &targets, self.is_exact, meter)?));
        Ok(Some(Level { net, targets, stage }))
    }
}

impl Engine for Counting<'_> {
    fn bytes(&self) -> usize {
        let of_level = |Level { net, targets, stage }: &Level| {
            let own = match stage {
                Stage::Searching(search) => search.bytes(),
                Stage::Following(_) => 0,
                Stage::Rechecking(recheck, _) => recheck.bytes(),
            };
            net.bytes() + size_of_val(&**targets) + own
        };
        self.space.bytes() + self.level.as_ref().map_or(0, of_level)
    }

    fn advance(&mut self, meter: &mut Meter, _: &mut Progress) -> Metered<Answer> {
        loop {
            if self.level.is_none() {
                self.level = self.next_level(meter)?;
            }
            let (Some(Level { net, targets, stage }), Some(unfolded)) =
                (&mut self.level, &self.unfolded)
            else {
                return Ok(Answer::Undecided(
                    "counting the threads does not rule it out".to_owned(),
                ));
            };
            match stage {
                Stage::Searching(search) => match search.advance(net, meter)? {
                    Outcome::Path(path) => {
                        let rule = |half: usize| net.halves[half].rule;
                        let step = |(half, partner): Firing| Move {
                            rule: rule(half),
                            partner: partner.map(rule),
                        };
                        *stage = Stage::Following(path.into_iter().map(step).collect());
                    }
                    Outcome::Excluded(cubes) => {
                        // The search's solver is freed before the next is made.
                        *stage = Stage::Following(Vec::new());
                        let mut invariant = facts::state_equation(net);
                        invariant.extend(cubes.iter().map(|cube| Fact::Not(Box::new(cube.fact()))));
                        *stage =
                            Stage::Rechecking(Box::new(Recheck::new(net, invariant)), cubes.len());
                    }
                },
                Stage::Following(moves) => {
                    let start = unfolded.grow(
                        moves.iter().map(|step| step.rule),
                        &mut self.space.rules.terms,
                        meter,
                    )?;
                    let moves = moves
                        .iter()
                        .copied()
                        .filter(|step| !unfolded.is_growth(step.rule))
                        .collect();
                    let script = Script { start, moves, free: FixedBitSet::new() };
                    if let Some(witness) = script.follow(self.problem, &mut self.space, meter)? {
                        return Ok(Answer::Reached(witness));
                    }
                    (self.frames, self.places) = (self.frames + 1, Some(net.places.len()));
                    self.level = None;
                }
                Stage::Rechecking(recheck, cubes) => {
                    assert!(
                        recheck.advance(net, targets, meter)?,
                        "the search's cubes give an invariant"
                    );
                    let (counters, cubes) =
                        (count(net.places.len(), "counter"), count(*cubes, "clause"));
                    return Ok(Answer::Safe(format!(
                        "Z3 has confirmed an invariant of {counters} and {cubes}"
                    )));
                }
            }
        }
    }
}
