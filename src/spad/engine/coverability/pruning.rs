//! Prunes the backward search: drops a cube if the state equation and a term's shape leave it no
//! marking (after Geffroy, Leroux and Sutre, RP 2016).

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::{Congruence, congruences, kernel};
use super::prover::Prover;
use super::shape::{Clause, shape};
use super::{Cube, Marking, Net, PlaceId};
use crate::spad::{Bound, Budget, Budgeted, Interner, Linear, if_small, table_bytes};

/// The steps that may go into questions that rule nothing out, before the search has earned any.
const FIRST_CREDIT: u64 = 300_000;
/// With more columns than this, the place invariants are asked first. They are far fewer.
const MANY_COLUMNS: usize = 300;
/// Congruences are not sought in a larger matrix.
const MAX_MATRIX: usize = 40_000;

/// A prover, with the steps of its questions that ruled nothing out, and of those that did.
struct Account {
    prover: Prover,
    first_size: usize,
    wasted: u64,
    earned: u64,
}

/// The linear invariants and the congruences that the answers rest on.
#[derive(Default)]
pub(super) struct Lemmas {
    pub bounds: Interner<Bound>,
    pub congruences: Interner<Congruence>,
}

pub(super) struct Pruner {
    columns: Vec<Linear>,
    accounts: Vec<Account>,
    /// The steps of the search itself.
    searched: u64,
    /// The plain cubes that were kept.
    kept: FxHashSet<Marking>,
    by_closed_places: FxHashMap<Rc<FixedBitSet>, Vec<Congruence>>,
    pub lemmas: Lemmas,
}

/// The state equation, in which the ordinary columns may also be taken backwards. That leaves few
/// equations: the place invariants, but for what starts, ends, or is overwritten.
fn by_place_invariants(
    net: &Net,
    columns: &[Linear],
    facts: &[Clause],
    budget: &mut Budget,
) -> Budgeted<Prover> {
    let ordinary = net.transitions.iter().filter(|fired| !fired.rewrites_value);
    let mut ordinary: Interner<_> = ordinary.map(|fired| fired.gives.minus(&fired.takes)).collect();
    ordinary.retain(|change| !change.is_positive() && !change.negated().is_positive());
    let others = Vec::from_iter(columns.iter().filter(|&column| !ordinary.contains(column)));
    let sums = kernel(&net.live_places(), &Vec::from_iter(ordinary), budget)?;
    Prover::new(net, &net.start, &sums, &others, facts, budget)
}

impl Pruner {
    pub fn new(net: &Net, budget: &mut Budget) -> Budgeted<Self> {
        let (columns, facts, mut provers) = (net.columns(), shape(net), Vec::new());
        if columns.len() > MANY_COLUMNS {
            provers.extend(if_small(by_place_invariants(net, &columns, &facts, budget))?);
        }
        provers.extend(if_small(Prover::with_state_equation(net, &columns, &facts, budget))?);
        let account =
            |prover: Prover| Account { first_size: prover.size(), prover, wasted: 0, earned: 0 };
        let (kept, by_closed_places, lemmas) = Default::default();
        let accounts = provers.into_iter().map(account).collect();
        Ok(Self { columns, accounts, searched: 0, kept, by_closed_places, lemmas })
    }

    pub fn bytes(&self) -> usize {
        let provers: usize = self.accounts.iter().map(|account| account.prover.bytes()).sum();
        provers + table_bytes::<[Marking; 2]>(self.kept.len()) + size_of_val(&*self.columns)
    }

    pub fn earn(&mut self, steps: u64) {
        self.searched += steps;
    }

    pub fn knows_to_be_empty(&mut self, least: &Marking, net: &Net) -> bool {
        let is_scarce = |&(place, count): &(PlaceId, i64)| {
            net.feeders[place as usize].is_empty() && count > net.start.get(place)
        };
        let scarce = least.iter().find(is_scarce);
        self.lemmas
            .bounds
            .extend(scarce.map(|(place, _)| Linear::of(place).at_most(net.start.get(place))));
        scarce.is_some()
            || self.accounts.iter_mut().any(|account| account.prover.knows_to_be_empty(least))
    }

    /// A cube that is not empty may cost a prover far more than it costs the search. So unless the
    /// answer `is_needed`, a prover is asked only while it has credit.
    pub fn is_empty(
        &mut self,
        cube: &Cube,
        is_needed: bool,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        if self.knows_to_be_empty(&cube.least, net)
            || self.accounts.iter_mut().any(|account| account.prover.knows_no_room_for(cube))
        {
            return Ok(true);
        } else if cube.is_plain() && self.kept.contains(&cube.least) {
            return Ok(false);
        }
        // One whose rows have filled up is of no more use.
        self.accounts.retain(|account| account.prover.size() < 8 * account.first_size + 200_000);
        let (mut were_all_asked, is_small) = (true, self.columns.len() <= MANY_COLUMNS);
        for (position, account) in self.accounts.iter_mut().enumerate() {
            let credit = FIRST_CREDIT + 2 * account.earned + self.searched / 4;
            if account.wasted > credit
                && !(is_needed && (is_small || position == 0 || account.wasted < 8 * credit))
            {
                were_all_asked = false;
                continue;
            }
            let before = budget.steps();
            let is_empty = account.prover.refutes(cube, budget)?;
            self.lemmas.bounds.extend(account.prover.learnt.drain(..));
            *if is_empty { &mut account.earned } else { &mut account.wasted } +=
                budget.steps() - before;
            if is_empty {
                return Ok(true);
            }
        }
        self.kept.extend((were_all_asked && cube.is_plain()).then(|| cube.least.clone()));
        self.breaks_a_congruence(cube, net, budget)
    }

    fn breaks_a_congruence(
        &mut self,
        cube: &Cube,
        net: &Net,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let Some(closed) = &cube.closed else { return Ok(false) };
        if !self.by_closed_places.contains_key(closed) {
            let mut places: Vec<_> = cube.closed_places().collect();
            if places.len() * self.columns.len() > MAX_MATRIX {
                places.clear();
            }
            let found = if_small(congruences(&places, &self.columns, budget))?.unwrap_or_default();
            self.by_closed_places.insert(Rc::clone(closed), found);
        }
        let broken =
            self.by_closed_places[closed].iter().find(|known| known.refutes(cube, &net.start));
        self.lemmas.congruences.extend(broken.cloned());
        Ok(broken.is_some())
    }
}
