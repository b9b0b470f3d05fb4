//! `--method counting`: proves a system for any number of threads, and finds deep witnesses.
//!
//! 1. `counter_abstraction` and `transitions` make the system a Petri `net`, and `targets` the bad set
//!    some markings. `shrink` makes the net smaller.
//! 2. `backward` decides whether the net can cover those.
//! 3. If it cannot, `certify` confirms the invariant. If it can, the system follows the net's path. A
//!    spurious path refines the abstraction: each context remembers one more frame.

mod algebra;
mod backward;
mod broadcasts;
mod ceilings;
mod certify;
mod counter_abstraction;
mod cube;
mod deadlock;
mod frontier;
mod guesses;
mod hulls;
mod initial;
mod layout;
mod net;
mod pools;
mod prover;
mod pruning;
mod samples;
mod shape;
mod shorten;
mod shrink;
mod simplex;
mod smtlib;
mod targets;
mod transitions;
mod trie;
mod variables;
mod walks;
mod wording;

use std::cell::RefCell;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::{Answer, Engine, Invariant, Problem, Progress, Script, Space};
use crate::base::diagnostic::count;
use crate::spad::{Budget, Budgeted, Grammar, Joint};
pub(super) use backward::Strategy;
use backward::{Backward, Outcome};
use certify::Certificate;
pub(in crate::spad) use counter_abstraction::Precision;
use cube::Cube;
pub(in crate::spad) use initial::Initial;
use layout::{BOTTOM, Context, ContextId, Kind, Layout, Marking, Place, PlaceId};
pub(in crate::spad) use net::Net;
use net::TransitionId;
use targets::Targets;
use trie::MarkingTrie;
use walks::{Walks, common};
use wording::Wording;

/// The abstraction whose contexts remember a certain number of frames.
struct Level {
    net: Net,
    targets: Targets,
}

impl Level {
    /// Whether a search could meet a cube that is not upward closed.
    fn has_upper_bounds(&self) -> bool {
        let mut guards = self.net.transitions.iter().flat_map(|fired| &fired.bounds);
        !self.targets.stuck.is_empty()
            || !self.targets.cubes.iter().all(Cube::is_upward_closed)
            || guards.any(|bound| !bound.sum.is_positive())
    }
}

/// What the strategies share.
pub(super) struct Abstractions<'p> {
    problem: &'p Problem<'p>,
    wants_script: bool,
    space: Space<'p>,
    initial: Option<Initial>,
    levels: Vec<Rc<Level>>,
    level_bytes: usize,
}

impl<'p> Abstractions<'p> {
    pub fn new(problem: &'p Problem, wants_script: bool) -> Rc<RefCell<Self>> {
        let (space, levels) = (Space::new(problem), Vec::new());
        Rc::new(Self { problem, wants_script, space, initial: None, levels, level_bytes: 0 }.into())
    }

    /// `None` if it is no finer than the one before.
    fn level(&mut self, frames: usize, budget: &mut Budget) -> Budgeted<Option<Rc<Level>>> {
        let Problem { system, factors, bad, .. } = self.problem;
        if self.levels.len() < frames {
            let initial = match &self.initial {
                Some(initial) => initial,
                None => self.initial.insert(Initial::new(
                    system,
                    factors,
                    &mut self.space.rules,
                    budget,
                )?),
            };
            let precision =
                Precision { frames, bad: Some(bad), first_symbol: initial.first_symbol };
            let mut net = Net::new(system, initial, &self.space.rules, precision, budget)?;
            let targets =
                Targets::new(&mut net, self.problem, precision, &self.space.rules.terms, budget)?;
            self.level_bytes += net.bytes() + targets.bytes();
            self.levels.push(Rc::new(Level { net, targets }));
        }
        let places = |frames: usize| self.levels[frames - 1].net.layout.len();
        let is_finer = frames == 1 || places(frames) != places(frames - 1);
        Ok(is_finer.then(|| Rc::clone(&self.levels[frames - 1])))
    }

    /// `None` if the system cannot follow the net's path.
    fn witness(
        &mut self,
        net: &Net,
        path: &[TransitionId],
        budget: &mut Budget,
    ) -> Budgeted<Option<Answer>> {
        let initial = self.initial.as_ref().expect("it is made with the first net");
        let ((mut moves, mut threads), terms) = (net.unfold(path)?, &mut self.space.rules.terms);
        threads.push(initial.derive(moves.iter().map(|step| step.rule), terms, budget)?);
        moves.retain(|step| !initial.is_production(step.rule));
        let script = Script {
            start: terms.join(Joint::Parallel, &threads)?,
            moves,
            free: FixedBitSet::new(),
        };
        Ok(script.follow(self.problem, &mut self.space, budget)?.map(Answer::Reached))
    }

    fn proof(&self, found: Certificate, level: &Level, budget: &mut Budget) -> Budgeted<Answer> {
        let Level { net, targets } = level;
        // It is less work than the search was, and nothing else could answer sooner.
        budget.allow(usize::MAX);
        let Some(certificate) = found.confirmed(net, targets, budget)? else {
            return Ok(Answer::Undecided(
                "counting found an invariant that it could not confirm".to_owned(),
            ));
        };
        let wording = Wording::new(self.problem.system, net, &self.space.rules.terms);
        let script =
            self.wants_script.then(|| smtlib::script(&certificate, net, targets, &wording));
        Ok(Answer::Excluded(Invariant { clauses: wording.clauses(&certificate), script }))
    }
}

enum Stage {
    Starting,
    Searching(Box<Backward>),
    Following(Vec<TransitionId>),
}

pub(super) struct Coverability<'p> {
    shared: Rc<RefCell<Abstractions<'p>>>,
    strategy: Strategy,
    /// How many frames a context remembers.
    frames: usize,
    stage: Stage,
}

impl<'p> Coverability<'p> {
    pub fn new(shared: &Rc<RefCell<Abstractions<'p>>>, strategy: Strategy) -> Self {
        Self { shared: Rc::clone(shared), strategy, frames: 1, stage: Stage::Starting }
    }
}

impl Engine for Coverability<'_> {
    fn bytes(&self) -> usize {
        let of_search = if let Stage::Searching(search) = &self.stage { search.bytes() } else { 0 };
        let Abstractions { space, level_bytes, .. } = &*self.shared.borrow();
        of_search + (space.bytes() + level_bytes) / Rc::strong_count(&self.shared)
    }

    fn advance(&mut self, budget: &mut Budget, _: &mut Progress) -> Budgeted<Answer> {
        let shared = &mut *self.shared.borrow_mut();
        if shared.problem.init.get(Grammar::ROOT).is_empty() {
            return Ok(Answer::Safe("there is no initial term".to_owned()));
        }
        loop {
            let level = shared.level(self.frames, budget)?;
            let Some(level) =
                level.filter(|level| self.strategy != Strategy::Exact || level.has_upper_bounds())
            else {
                return Ok(Answer::Undecided(
                    "counting the threads does not rule it out".to_owned(),
                ));
            };
            let Level { net, targets } = &*level;
            self.stage = match &mut self.stage {
                Stage::Starting => {
                    Stage::Searching(Box::new(Backward::new(net, targets, self.strategy, budget)?))
                }
                Stage::Searching(search) => match search.advance(net, budget)? {
                    Outcome::Path(path) => Stage::Following(path),
                    Outcome::Excluded(cubes, lemmas) => {
                        self.stage = Stage::Starting;
                        let (bounds, congruences) =
                            (Vec::from_iter(lemmas.bounds), Vec::from_iter(lemmas.congruences));
                        return shared.proof(
                            Certificate { bounds, congruences, cubes, singles: Vec::new() },
                            &level,
                            budget,
                        );
                    }
                },
                Stage::Following(path) => {
                    if let Some(answer) = shared.witness(net, path, budget)? {
                        return Ok(answer);
                    }
                    self.frames += 1;
                    Stage::Starting
                }
            };
        }
    }
}

impl Invariant {
    pub(super) fn reason(&self) -> String {
        match self.clauses.len() {
            0 => "no rule that can fire makes what it needs".to_owned(),
            clauses => format!("an invariant of {} excludes it", count(clauses, "clause")),
        }
    }
}
