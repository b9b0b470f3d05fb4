//! Confirms that an invariant is inductive, knowing nothing of how it was found, and cuts it down to
//! the clauses that are needed.
//!
//! It must hold at first, be kept by every firing, and exclude the targets. Only the facts of a term's
//! shape are assumed.

use fixedbitset::FixedBitSet;

use super::algebra::Congruence;
use super::prover::Prover;
use super::shape::{Clause, shape};
use super::{Cube, MarkingTrie, Net, Targets};
use crate::spad::{Bound, Budget, Budgeted, Interner, Linear};

/// The steps that may go into trying to do without each clause.
const STEPS_FOR_TRIMMING: u64 = 300_000;

/// The markings that keep the bounds and the congruences, and are in none of the cubes.
#[derive(Clone, Default)]
pub(super) struct Certificate {
    pub bounds: Vec<Bound>,
    pub congruences: Vec<Congruence>,
    pub cubes: Vec<Cube>,
    /// Those of the net's `singles` that it needs.
    pub singles: Vec<Linear>,
}

impl Certificate {
    /// The part of it that is needed. `None` if that is not shown to be an invariant.
    pub fn confirmed(
        mut self,
        net: &Net,
        targets: &Targets,
        budget: &mut Budget,
    ) -> Budgeted<Option<Self>> {
        self.cubes.sort_by_key(Cube::effort);
        let (shape, before) = (shape(net), budget.steps());
        if !self.has_sound_lemmas(net, budget)? {
            return Ok(None);
        }
        let Some(mut needed) = self.cone(&shape, net, targets, budget)? else { return Ok(None) };
        let (effort, last_step) = (budget.steps() - before, budget.steps() + STEPS_FOR_TRIMMING);
        // The clauses after these have been found to be needed.
        let mut untried = needed.bounds.len() + needed.cubes.len();
        while untried > 0 && budget.steps() + effort < last_step {
            untried -= 1;
            let mut rest = needed.clone();
            match untried.checked_sub(rest.bounds.len()) {
                Some(position) => _ = rest.cubes.remove(position),
                None => _ = rest.bounds.remove(untried),
            }
            if let Some(smaller) = rest.cone(&shape, net, targets, budget)? {
                untried = smaller.bounds.len() + smaller.cubes.len();
                needed = smaller;
            }
        }
        Ok(Some(needed))
    }

    /// Each bound and each congruence is an invariant by itself.
    fn has_sound_lemmas(&self, net: &Net, budget: &mut Budget) -> Budgeted<bool> {
        let (columns, mut by_place) = (net.columns(), vec![Vec::new(); net.layout.len()]);
        for column in &columns {
            column.indices().for_each(|place| by_place[place as usize].push(column));
        }
        let changes = |sum: &Linear| {
            Vec::from_iter(sum.indices().flat_map(|place| &by_place[place as usize]))
        };
        for Bound { sum, least } in &self.bounds {
            let changes = changes(sum);
            budget.spend(changes.len())?;
            if sum.dot(&net.start) < (*least).into()
                || changes.iter().any(|column| sum.dot(column) < 0)
            {
                return Ok(false);
            }
        }
        Ok(self
            .congruences
            .iter()
            .all(|kept| changes(&kept.sum).iter().all(|column| kept.remainder(column) == 0)))
    }

    /// Follows the clauses that exclude the targets, then those that these need, and so on.
    fn cone(
        &self,
        shape: &[Clause],
        net: &Net,
        targets: &Targets,
        budget: &mut Budget,
    ) -> Budgeted<Option<Self>> {
        let mut facts = shape.to_vec();
        facts.extend(self.bounds.iter().map(|bound| vec![bound.clone()]));
        let mut prover = Prover::new(net, &net.start, &[], &[], &facts, budget)?;
        (prover.effort, prover.fractions) = (50 * prover.effort, 4 * prover.fractions);
        let (mut covers, needed, congruences) =
            (MarkingTrie::default(), Interner::default(), FixedBitSet::new());
        self.cubes.iter().enumerate().rev().for_each(|(id, cube)| covers.insert(&cube.least, id));
        let mut check = Check { certificate: self, net, prover, covers, needed, congruences };
        for target in targets.cubes(budget, &mut |cube, budget| check.excludes(cube, budget))? {
            if !check.excludes(&target, budget)? {
                return Ok(None);
            }
        }
        for position in 0.. {
            let Some(&id) = check.needed.get_index(position) else { break };
            if !check.is_never_entered(&self.cubes[id], budget)? {
                return Ok(None);
            }
        }
        check.needed.sort_unstable();
        let used = &check.prover.used;
        Ok(Some(Self {
            bounds: used
                .ones()
                .filter_map(|fact| fact.checked_sub(shape.len()))
                .map(|at| self.bounds[at].clone())
                .collect(),
            congruences: check.congruences.ones().map(|at| self.congruences[at].clone()).collect(),
            cubes: check.needed.iter().map(|&id| self.cubes[id].clone()).collect(),
            singles: used.ones().filter_map(|fact| net.singles.get(fact)).cloned().collect(),
        }))
    }
}

struct Check<'a> {
    certificate: &'a Certificate,
    net: &'a Net,
    prover: Prover,
    covers: MarkingTrie<usize>,
    /// The cubes and the congruences that have been relied on.
    needed: Interner<usize>,
    congruences: FixedBitSet,
}

impl Check<'_> {
    fn is_never_entered(&mut self, cube: &Cube, budget: &mut Budget) -> Budgeted<bool> {
        for id in cube.entrances(self.net) {
            let fired = &self.net.transitions[id];
            budget.spend(4 + cube.least.len())?;
            if cube.ignores(fired) {
                continue;
            }
            let least = cube.least_before(fired, self.net);
            if self.prover.knows_to_be_empty(&least) {
                continue;
            }
            for earlier in cube.before(fired, least, self.net)? {
                if !self.excludes(&earlier, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(!cube.has(&self.net.start))
    }

    /// Whether the invariant has none of a cube's markings.
    fn excludes(&mut self, cube: &Cube, budget: &mut Budget) -> Budgeted<bool> {
        let Certificate { cubes, congruences, .. } = self.certificate;
        budget.spend(2 * cube.effort())?;
        if self.prover.knows_to_be_empty(&cube.least) || self.prover.knows_no_room_for(cube) {
            return Ok(true);
        }
        let includes = |&id: &usize| cubes[id].includes(cube);
        let known = self.covers.find(&cube.least, &|id| self.needed.contains(id) && includes(id));
        if let Some(cover) = known.or_else(|| self.covers.find(&cube.least, &includes)) {
            self.needed.insert(cover);
            return Ok(true);
        }
        if let Some(broken) =
            congruences.iter().position(|kept| kept.refutes(cube, &self.net.start))
        {
            self.congruences.grow_and_insert(broken);
            return Ok(true);
        }
        Ok(self.prover.refutes(cube, budget)? || self.is_covered_by_proof(cube, budget)?)
    }

    /// For a cover whose bounds follow only from several of the cube's together.
    fn is_covered_by_proof(&mut self, cube: &Cube, budget: &mut Budget) -> Budgeted<bool> {
        'covers: for (id, cover) in self.certificate.cubes.iter().enumerate() {
            budget.spend(1)?;
            if cover.is_plain() || cover.least.indices().all(|place| cube.least.get(place) == 0) {
                continue;
            }
            for bound in cover.as_bounds().into_iter().filter(|bound| !cube.entails(bound)) {
                if let Some(outside) = cube.clone().and([bound.negated()])?
                    && !self.prover.refutes(&outside, budget)?
                {
                    continue 'covers;
                }
            }
            self.needed.insert(id);
            return Ok(true);
        }
        Ok(false)
    }
}
