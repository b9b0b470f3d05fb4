//! Linear algebra on a net's columns: the sums that no firing changes, exactly or modulo a number.

use super::{Cube, Marking, PlaceId};
use crate::spad::linear::within_limit;
use crate::spad::{Budget, Budgeted, Linear, Stop};

/// A basis of the sums of these places whose product with each column is 0: the place invariants.
/// It gives up with [`Stop::TooLarge`] where elimination fills the matrix.
pub(super) fn kernel(
    places: &[PlaceId],
    columns: &[Linear],
    budget: &mut Budget,
) -> Budgeted<Vec<Linear>> {
    let last_step = budget.steps() + 100_000 + 200 * columns.len() as u64;
    let mut basis: Vec<_> = places.iter().map(|&place| Linear::of(place)).collect();
    // For each place, the sums that have had it.
    let mut holders = vec![Vec::new(); places.last().map_or(0, |&last| last as usize + 1)];
    places.iter().enumerate().for_each(|(id, &place)| holders[place as usize].push(id));
    for column in columns {
        let mut touched = Vec::new();
        for place in column.indices() {
            let Some(holders) = holders.get_mut(place as usize) else { continue };
            holders.retain(|&id: &usize| basis[id].get(place) != 0);
            touched.extend(&*holders);
        }
        budget.spend(2 + 2 * touched.len())?;
        touched.sort_unstable();
        touched.dedup();
        let changes =
            touched.into_iter().map(|id: usize| Ok((id, within_limit(basis[id].dot(column))?)));
        let mut changes = changes.collect::<Budgeted<Vec<_>>>()?;
        changes.retain(|&(_, change)| change != 0);
        let cheapest =
            changes.iter().min_by_key(|&&(id, change)| (change.abs() > 1, basis[id].len()));
        let Some(&(chosen, pivot_change)) = cheapest else { continue };
        let pivot = std::mem::take(&mut basis[chosen]);
        for (id, change) in changes.into_iter().filter(|&(id, _)| id != chosen) {
            let sum = &mut basis[id];
            pivot
                .indices()
                .filter(|&place| sum.get(place) == 0)
                .for_each(|place| holders[place as usize].push(id));
            if change % pivot_change == 0 && 8 * pivot.len() < sum.len() {
                budget.spend(2 * pivot.len())?;
                pivot
                    .scaled(-change / pivot_change)?
                    .iter()
                    .for_each(|(place, factor)| sum.add(place, factor));
            } else {
                budget.spend(pivot.len() + sum.len() / 4)?;
                let combined = sum.combined(pivot_change, &pivot, -change)?;
                *sum = combined.divided(combined.divisor(0) * pivot_change.signum());
            }
        }
        if budget.steps() > last_step {
            return Err(Stop::TooLarge);
        }
    }
    basis.retain(|sum| !sum.is_empty());
    Ok(basis)
}

/// That a sum leaves the same remainder as it does at first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Congruence {
    pub sum: Linear,
    pub modulus: i64,
}

impl Congruence {
    pub fn remainder(&self, tokens: &Linear) -> i128 {
        self.sum.dot(tokens).rem_euclid(self.modulus.into())
    }

    pub fn refutes(&self, cube: &Cube, start: &Marking) -> bool {
        self.sum.indices().all(|place| cube.is_closed(place))
            && self.remainder(&cube.least) != self.remainder(start)
    }
}

/// The congruences among some places, from a diagonal form of their rows of the incidence matrix.
pub(super) fn congruences(
    places: &[PlaceId],
    columns: &[Linear],
    budget: &mut Budget,
) -> Budgeted<Vec<Congruence>> {
    // Each row is a sum of places, and what each column adds to it.
    let row = |&place| {
        (Linear::of(place), (0..).zip(columns.iter().map(|column| column.get(place))).collect())
    };
    let (mut rows, mut found): (Vec<(Linear, Linear)>, _) =
        (places.iter().map(row).collect(), Vec::new());
    budget.spend(places.len() * columns.len())?;
    loop {
        let entries = rows
            .iter()
            .enumerate()
            .flat_map(|(at, (_, row))| row.iter().map(move |entry| (at, entry)));
        let Some((at, (column, pivot))) = entries.min_by_key(|(_, (_, factor))| factor.abs())
        else {
            return Ok(found);
        };
        let (sum, row) = rows.swap_remove(at);
        for (other_sum, other) in &mut rows {
            budget.spend(1 + other.len() / 4)?;
            let times = -(other.get(column) / pivot);
            if times != 0 {
                (*other_sum, *other) =
                    (other_sum.combined(1, &sum, times)?, other.combined(1, &row, times)?);
            }
        }
        // Once it is alone in its column, that column can be taken from the others.
        let is_alone = rows.iter().all(|(_, other)| other.get(column) == 0);
        let reduce = |(index, factor)| {
            (index, if is_alone && index != column { factor % pivot } else { factor })
        };
        let row: Linear = row.iter().map(reduce).collect();
        if !is_alone || row.len() > 1 {
            rows.push((sum, row));
        } else if pivot.abs() > 1 {
            let sum = sum.iter().map(|(place, factor)| (place, factor.rem_euclid(pivot))).collect();
            found.push(Congruence { sum, modulus: pivot.abs() });
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn invariants_and_congruences_are_kept_by_every_column() -> Budgeted<()> {
        let (places, budget, mut moduli) = ([0, 1, 2, 3], &mut Budget::unlimited(), 0);
        for seed in 0..500 {
            let rng = &mut Rng::with_seed(seed);
            let columns = Vec::from_iter(
                (0..3).map(|_| Linear::from_iter(places.map(|at| (at, rng.i64(-4..5))))),
            );
            let basis = kernel(&places, &columns, budget)?;
            assert!(
                !basis.is_empty()
                    && basis.iter().all(|sum| columns.iter().all(|column| sum.dot(column) == 0))
            );
            for found in congruences(&places, &columns, budget)? {
                assert!(
                    !found.sum.is_empty()
                        && columns.iter().all(|column| found.remainder(column) == 0)
                );
                moduli += 1;
            }
        }
        assert!(moduli > 50);
        Ok(())
    }
}
