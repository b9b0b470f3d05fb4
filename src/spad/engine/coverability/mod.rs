//! `--method counting`: proves a system for any number of threads, and finds deep witnesses.
//!
//! 1. `counter_abstraction` makes the system a Petri `net`, and `targets` the bad set some markings.
//! 2. `backward` decides whether the net can cover those.
//! 3. If it cannot, `certify` has Z3 confirm the invariant. If it can, the system follows the net's
//!    path. A spurious path refines the abstraction: each context remembers one more frame.

mod backward;
mod certify;
mod counter_abstraction;
mod frontier;
mod initial;
mod marking;
mod net;
mod pruning;
mod samples;
mod shorten;
mod state_equation;
mod targets;
mod trie;
mod walks;

use fixedbitset::FixedBitSet;

use super::{Answer, Engine, Move, Problem, Progress, Script, Space};
use crate::base::diagnostic::count;
use crate::logic::solver::Fact;
use crate::spad::budget::{Budget, Budgeted, Stop};
use backward::{Backward, Outcome};
use certify::InvariantCheck;
pub(in crate::spad) use counter_abstraction::Precision;
pub(in crate::spad) use initial::Initial;
use marking::{Cube, Marking, PlaceId, Tokens};
pub(in crate::spad) use net::Net;
use net::{BOTTOM, Context, ContextId, Firing, Place, Transition};
use trie::MarkingTrie;
use walks::{Walks, common};

/// Z3 takes too long to read a net with more transitions.
const MAX_TRANSITIONS: usize = 50_000;

struct Level {
    net: Net,
    targets: Vec<Cube>,
    stage: Stage,
}

enum Stage {
    Searching(Box<Backward>),
    Following(Vec<Move>),
    /// With the number of cubes that the invariant excludes.
    Certifying(Box<InvariantCheck>, usize),
}

pub(super) struct Coverability<'p> {
    problem: &'p Problem<'p>,
    /// Whether to keep to the bad markings exactly, in a search that may not end.
    is_exact: bool,
    space: Space,
    initial: Option<Initial>,
    /// How many frames a context remembers, and how many places there were with one fewer.
    frames: usize,
    places: Option<usize>,
    level: Option<Level>,
}

impl<'p> Coverability<'p> {
    pub fn new(problem: &'p Problem, is_exact: bool) -> Self {
        let space = Space::new(problem);
        Self { problem, is_exact, space, initial: None, frames: 1, places: None, level: None }
    }

    /// `None` if it would be no finer than the last one, or than the other engine's.
    fn next_level(&mut self, budget: &mut Budget) -> Budgeted<Option<Level>> {
        let Problem { system, factors, bad, .. } = self.problem;
        let initial = match &self.initial {
            Some(initial) => initial,
            None => {
                self.initial.insert(Initial::new(system, factors, &mut self.space.rules, budget)?)
            }
        };
        let precision =
            Precision { frames: self.frames, bad: Some(bad), first_symbol: initial.first_symbol };
        let net = Net::new(initial.start, &self.space.rules, precision, budget)?;
        if net.transitions.len() > MAX_TRANSITIONS {
            return Err(Stop::TooLarge);
        }
        let targets = targets::targets(&net, bad, precision, &self.space.rules.terms, budget)?;
        let is_needed = !self.is_exact || targets.iter().any(|target| target.closed.is_some());
        if !is_needed || self.places == Some(net.places.len()) {
            return Ok(None);
        }
        budget.spend(100 * net.transitions.len())?;
        budget.hold(net.bytes() + 4096 * net.transitions.len())?;
        let stage =
            Stage::Searching(Box::new(Backward::new(&net, &targets, self.is_exact, budget)?));
        Ok(Some(Level { net, targets, stage }))
    }
}

impl Engine for Coverability<'_> {
    fn bytes(&self) -> usize {
        let of_level = |Level { net, targets, stage }: &Level| {
            let of_stage = match stage {
                Stage::Searching(search) => search.bytes(),
                Stage::Following(_) => 0,
                Stage::Certifying(check, _) => check.bytes(),
            };
            net.bytes() + size_of_val(&**targets) + of_stage
        };
        self.space.bytes() + self.level.as_ref().map_or(0, of_level)
    }

    fn advance(&mut self, budget: &mut Budget, _: &mut Progress) -> Budgeted<Answer> {
        loop {
            if self.level.is_none() {
                self.level = self.next_level(budget)?;
            }
            let (Some(Level { net, targets, stage }), Some(initial)) =
                (&mut self.level, &self.initial)
            else {
                let reason = "counting the threads does not rule it out";
                return Ok(Answer::Undecided(reason.to_owned()));
            };
            match stage {
                Stage::Searching(search) => match search.advance(net, budget)? {
                    Outcome::Path(path) => {
                        let rule = |id: usize| net.transitions[id].rule;
                        let step = |firing: Firing| Move {
                            rule: rule(firing.transition),
                            partner: firing.partner.map(rule),
                        };
                        *stage = Stage::Following(path.into_iter().map(step).collect());
                    }
                    Outcome::Excluded(cubes) => {
                        // The search's solver is freed before the next is made.
                        *stage = Stage::Following(Vec::new());
                        let mut invariant = state_equation::state_equation(net);
                        invariant.extend(cubes.iter().map(|cube| Fact::Not(Box::new(cube.fact()))));
                        let check = InvariantCheck::new(net, invariant);
                        *stage = Stage::Certifying(Box::new(check), cubes.len());
                    }
                },
                Stage::Following(moves) => {
                    let rules = moves.iter().map(|step| step.rule);
                    let start = initial.derive(rules, &mut self.space.rules.terms, budget)?;
                    let moves = moves.iter().filter(|step| !initial.is_production(step.rule));
                    let moves = moves.copied().collect();
                    let script = Script { start, moves, free: FixedBitSet::new() };
                    if let Some(witness) = script.follow(self.problem, &mut self.space, budget)? {
                        return Ok(Answer::Reached(witness));
                    }
                    (self.frames, self.places) = (self.frames + 1, Some(net.places.len()));
                    self.level = None;
                }
                Stage::Certifying(check, cubes) => {
                    let is_invariant = check.advance(net, targets, budget)?;
                    assert!(is_invariant, "the search's cubes give an invariant");
                    let (counters, cubes) =
                        (count(net.places.len(), "counter"), count(*cubes, "clause"));
                    let reason = format!("Z3 has confirmed an invariant of {counters} and {cubes}");
                    return Ok(Answer::Safe(reason));
                }
            }
        }
    }
}
