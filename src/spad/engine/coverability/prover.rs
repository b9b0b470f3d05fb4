//! Shows that a cube has no marking that keeps some facts: the simplex, with a case split on each
//! broken clause and on fractions (DPLL(T), with backjumping).
//!
//! Each conflict is a Farkas combination. What it takes from the state equation is a linear invariant,
//! so a proof can name that in place of the equation.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::ceilings::Ceilings;
use super::shape::Clause;
use super::simplex::{Atom, Conflict, Premise, Simplex, Variable};
use super::{Cube, Marking, MarkingTrie, Net, PlaceId};
use crate::spad::linear::within_limit;
use crate::spad::{Bound, Budget, Budgeted, Interner, Linear, if_small};

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// From the net's transitions, and tight in the initial marking.
    Firings,
    Natural,
    Fact(usize),
    Cube,
    /// A case, at this depth.
    Split(usize),
}

pub(super) struct Prover {
    /// The first variables are the places.
    simplex: Simplex<Reason>,
    places: usize,
    start: Marking,
    /// Whether it knows of the firings, and not only facts.
    learns: bool,
    /// The variables that stand for sums of places.
    sums: FxHashMap<Variable, Linear>,
    slacks: FxHashMap<Linear, Variable>,
    /// The facts that have several cases, each with its number.
    clauses: Vec<(usize, Vec<Atom>)>,
    /// Those of the facts, each with its number, and those that earlier proofs gave.
    ceilings: Ceilings<Option<usize>>,
    /// The tokens that earlier proofs with several cases needed.
    cores: MarkingTrie<()>,
    /// The steps that one question may take, and how deeply it may split on fractions.
    pub effort: u64,
    pub fractions: usize,
    /// The facts that its proofs have used, and the linear invariants that they have found.
    pub used: FixedBitSet,
    pub learnt: Vec<Bound>,
}

/// The conflicts at the leaves of a search.
type Proof = Vec<Conflict<Reason>>;

impl Prover {
    fn empty(net: &Net) -> Self {
        let (places, mut simplex) = (net.layout.len(), Simplex::new());
        net.dense_start().into_iter().for_each(|count| _ = simplex.add(count));
        let (sums, slacks, clauses, cores, used, learnt) = Default::default();
        let (start, ceilings) = (net.start.clone(), Ceilings::new(places));
        let (effort, fractions) = (200_000, 3);
        Self {
            simplex,
            places,
            start,
            learns: true,
            sums,
            slacks,
            clauses,
            ceilings,
            cores,
            effort,
            fractions,
            used,
            learnt,
        }
    }

    /// `equalities` are sums that only the columns change. `origin` must keep the facts.
    pub fn new(
        net: &Net,
        origin: &Marking,
        equalities: &[Linear],
        columns: &[&Linear],
        facts: &[Clause],
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let mut prover =
            Self { start: origin.clone(), learns: !equalities.is_empty(), ..Self::empty(net) };
        let (mut rows, mut by_place) =
            (equalities.to_vec(), vec![Linear::default(); prover.places]);
        for (row, sum) in (0..).zip(equalities) {
            sum.iter().for_each(|(place, factor)| by_place[place as usize].add(row, factor));
        }
        let projected = |column: &&Linear| {
            let add =
                |sum: Linear, (place, count)| sum.combined(1, &by_place[place as usize], count);
            column.iter().try_fold(Linear::default(), add)
        };
        for change in columns.iter().map(projected).collect::<Budgeted<Interner<_>>>()? {
            let variable = prover.add_firings();
            change.iter().for_each(|(row, factor)| rows[row as usize].add(variable, -factor));
        }
        for sum in rows {
            let value = within_limit(sum.dot(origin))?;
            for bound in [sum.at_most(value), sum.clone().at_least(value)] {
                let atom = prover.atom(&bound, budget)?;
                prover.require(atom, Reason::Firings);
            }
        }
        prover.with_facts(facts, budget)
    }

    /// The marking is the initial one, plus each column some number of times.
    pub fn with_state_equation(
        net: &Net,
        columns: &[Linear],
        facts: &[Clause],
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let mut prover = Self::empty(net);
        let (one, mut rows) = (prover.simplex.add(1), vec![Linear::default(); prover.places]);
        for sign in [1, -1] {
            prover.require(Atom { variable: one, sign, least: sign }, Reason::Firings);
        }
        net.start.iter().for_each(|(place, count)| rows[place as usize].add(one, count));
        for column in columns {
            let variable = prover.add_firings();
            column.iter().for_each(|(place, count)| rows[place as usize].add(variable, count));
        }
        (0..).zip(&rows).try_for_each(|(place, row)| prover.simplex.define(place, row, budget))?;
        prover.with_facts(facts, budget)
    }

    /// A variable for how often a column is taken.
    fn add_firings(&mut self) -> Variable {
        let variable = self.simplex.add(0);
        self.require(Atom { variable, sign: 1, least: 0 }, Reason::Firings);
        variable
    }

    fn with_facts(mut self, facts: &[Clause], budget: &mut Budget) -> Budgeted<Self> {
        for variable in 0..self.places as Variable {
            self.require(Atom { variable, sign: 1, least: 0 }, Reason::Natural);
        }
        self.used.grow(facts.len());
        for (number, clause) in facts.iter().enumerate() {
            if let [Bound { sum, least }] = &clause[..]
                && sum.negated().is_positive()
            {
                self.ceilings.add(sum.negated().iter(), (-least).into(), Some(number));
            }
            match clause
                .iter()
                .map(|bound| self.atom(bound, budget))
                .collect::<Budgeted<Vec<_>>>()?[..]
            {
                [only] => self.require(only, Reason::Fact(number)),
                ref atoms => self.clauses.push((number, atoms.to_vec())),
            }
        }
        self.effort += 4 * self.simplex.size as u64;
        Ok(self)
    }

    fn require(&mut self, atom: Atom, reason: Reason) {
        assert!(self.simplex.assert(atom, reason).is_ok(), "some marking keeps the facts");
    }

    pub fn size(&self) -> usize {
        self.simplex.size
    }

    pub fn bytes(&self) -> usize {
        self.simplex.bytes() + self.cores.bytes() + self.ceilings.bytes() + 256 * self.sums.len()
    }

    fn atom(&mut self, Bound { sum, least }: &Bound, budget: &mut Budget) -> Budgeted<Atom> {
        let sign = sum.iter().next().map_or(1, |(_, factor)| factor.signum());
        let sum = sum.divided(sign);
        let variable = match (sum.terms(), self.slacks.get(&sum)) {
            (&[(place, 1)], _) => place,
            (_, Some(&known)) => known,
            _ => {
                let slack = self.simplex.add(0);
                if let Err(stop) = self.simplex.define(slack, &sum, budget) {
                    return self.simplex.pop(budget).and(Err(stop));
                }
                self.sums.insert(slack, sum.clone());
                *self.slacks.entry(sum).or_insert(slack)
            }
        };
        Ok(Atom { variable, sign, least: *least })
    }

    /// Whether a fact or an earlier proof rules out these tokens.
    pub fn knows_to_be_empty(&mut self, least: &Marking) -> bool {
        let passed = self.ceilings.passed_by(least);
        self.used.extend(passed.flatten());
        passed.is_some() || self.cores.find(least, &|()| true).is_some()
    }

    /// The same for a cube with bounds.
    pub fn knows_no_room_for(&mut self, cube: &Cube) -> bool {
        let full = (!cube.bounds.is_empty()).then(|| self.ceilings.leaves_no_room(cube)).flatten();
        self.used.extend(full.flatten());
        full.is_some()
    }

    /// False if the cube may have a marking, or if the question is too hard.
    pub fn refutes(&mut self, cube: &Cube, budget: &mut Budget) -> Budgeted<bool> {
        let (mark, slacks, mut proof) = (self.simplex.mark(), self.sums.len(), Proof::new());
        budget.spend(cube.effort() + cube.closed.as_ref().map_or(0, |closed| closed.len()))?;
        let found = self.search_within(cube, &mut proof, budget);
        self.simplex.undo(mark);
        let is_refuted = if_small(found)? == Some(true) && if_small(self.record(&proof))?.is_some();
        // A slack that cannot be pivoted away stays, which only costs time.
        while self.sums.len() > slacks {
            let last = self.simplex.last();
            if if_small(self.simplex.pop(budget))?.is_none() {
                break;
            }
            self.sums.remove(&last).map(|sum| self.slacks.remove(&sum));
        }
        Ok(is_refuted)
    }

    fn search_within(
        &mut self,
        cube: &Cube,
        proof: &mut Proof,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let floors = cube.least.iter().map(|(variable, least)| Atom { variable, sign: 1, least });
        let ceilings = cube.closed_places().map(|variable| Atom {
            variable,
            sign: -1,
            least: -cube.least.get(variable),
        });
        let bounds = cube
            .bounds
            .iter()
            .map(|bound| self.atom(bound, budget))
            .collect::<Budgeted<Vec<_>>>()?;
        let mut atoms = floors.chain(ceilings).chain(bounds);
        if let Err(conflict) = atoms.try_for_each(|atom| self.simplex.assert(atom, Reason::Cube)) {
            proof.push(conflict);
            return Ok(true);
        }
        let last_step = budget.steps() + self.effort;
        Ok(self.search([0, self.fractions], last_step, proof, budget)?.is_some())
    }

    /// If there is no solution, the depths of the cases that this depends on.
    fn search(
        &mut self,
        [depth, fractions]: [usize; 2],
        last_step: u64,
        proof: &mut Proof,
        budget: &mut Budget,
    ) -> Budgeted<Option<BTreeSet<usize>>> {
        if let Some(conflict) = self.simplex.check(last_step, budget)? {
            return Ok(Some(leaf(conflict, proof)));
        }
        budget.spend(self.clauses.len() / 2 + self.places / 16)?;
        let is_broken =
            |(_, atoms): &&(usize, Vec<Atom>)| !atoms.iter().any(|&atom| self.simplex.holds(atom));
        let fraction = || (0..self.places as Variable).find(|&place| !self.simplex.is_whole(place));
        let (fact, cases) = match self.clauses.iter().find(is_broken) {
            _ if budget.steps() > last_step => return Ok(None),
            Some((fact, atoms)) => (Some(*fact), atoms.clone()),
            None => {
                let Some(variable) = (fractions > 0).then(fraction).flatten() else {
                    return Ok(None);
                };
                let floor = self.simplex.floor(variable);
                (
                    None,
                    vec![
                        Atom { variable, sign: -1, least: -floor },
                        Atom { variable, sign: 1, least: floor + 1 },
                    ],
                )
            }
        };
        let (deeper, mut needed) =
            ([depth + 1, fractions - usize::from(fact.is_none())], BTreeSet::new());
        for case in cases {
            let mark = self.simplex.mark();
            let depths = match self.simplex.assert(case, Reason::Split(depth)) {
                Ok(()) => self.search(deeper, last_step, proof, budget)?,
                Err(conflict) => Some(leaf(conflict, proof)),
            };
            self.simplex.undo(mark);
            let Some(mut depths) = depths else { return Ok(None) };
            if !depths.remove(&depth) {
                return Ok(Some(depths));
            }
            needed.extend(depths);
        }
        self.used.extend(fact);
        Ok(Some(needed))
    }

    /// The sum of some premises' left sides, over the places.
    fn combination<'a>(
        &self,
        premises: impl Iterator<Item = &'a Premise<Reason>>,
    ) -> Budgeted<Linear> {
        let mut terms = Vec::new();
        for &Premise { atom: Atom { variable, sign, .. }, times, .. } in premises {
            match self.sums.get(&variable) {
                Some(sum) => terms.extend(sum.scaled(sign * times)?.iter()),
                None => terms.push((variable, sign * times)),
            }
        }
        Ok(terms.into_iter().collect())
    }

    fn is_sum_of_cube(&self, premise: &Premise<Reason>) -> bool {
        premise.reason == Reason::Cube && premise.atom.variable as usize >= self.places
    }

    fn record(&mut self, proof: &Proof) -> Budgeted<()> {
        let least =
            |premise: &Premise<_>| i128::from(premise.times) * i128::from(premise.atom.least);
        for conflict in proof {
            let given = conflict.iter().filter(|premise| premise.reason != Reason::Firings);
            let sum = self.combination(given)?;
            if self.learns {
                let invariant = sum.at_most(within_limit(sum.dot(&self.start))?).reduced();
                if sum.is_positive() && conflict.iter().any(|premise| self.is_sum_of_cube(premise))
                {
                    self.ceilings.add(sum.iter(), sum.dot(&self.start), None);
                }
                self.learnt.extend((!sum.is_empty()).then_some(invariant));
            } else {
                // With this, a verdict need not trust the simplex.
                assert!(sum.is_empty() && conflict.iter().all(|premise| premise.times > 0));
                assert!(conflict.iter().map(least).sum::<i128>() > 0);
            }
            let fact = |premise: &Premise<_>| {
                if let Reason::Fact(fact) = premise.reason { Some(fact) } else { None }
            };
            self.used.extend(conflict.iter().filter_map(fact));
        }
        let is_floor = |premise: &&Premise<Reason>| {
            matches!(premise.reason, Reason::Cube | Reason::Natural)
                && premise.atom.sign == 1
                && (premise.atom.variable as usize) < self.places
        };
        let asked = || proof.iter().flatten().filter(|premise| premise.reason == Reason::Cube);
        if !asked().all(|premise| is_floor(&premise)) {
            return Ok(());
        }
        let is_split = |premise: &Premise<_>| matches!(premise.reason, Reason::Split(_));
        if let [conflict] = &proof[..]
            && !conflict.iter().any(is_split)
        {
            let (floors, others): (Vec<_>, Vec<_>) = conflict.iter().partition(is_floor);
            let weights = floors.iter().map(|floor| (floor.atom.variable, floor.times));
            self.ceilings.add(weights, -others.into_iter().map(least).sum::<i128>(), None);
        } else {
            let core: Interner<(PlaceId, i64)> =
                asked().map(|floor| (floor.atom.variable, floor.atom.least)).collect();
            self.cores.insert(&core.into_iter().collect(), ());
        }
        Ok(())
    }
}

fn leaf(conflict: Conflict<Reason>, proof: &mut Proof) -> BTreeSet<usize> {
    let depth = |premise: &Premise<_>| {
        if let Reason::Split(depth) = premise.reason { Some(depth) } else { None }
    };
    let depths = conflict.iter().filter_map(depth).collect();
    proof.push(conflict);
    depths
}
