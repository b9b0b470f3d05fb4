//! Adds a step's guards and assignments to its transition.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::net::Transition;
use super::transitions::Builder;
use super::{Layout, PlaceId};
use crate::spad::linear::within_limit;
use crate::spad::{Access, Assignment, Bound, Budgeted, Linear, Test};

/// A step becomes up to this many transitions, one for each old value of what it assigns. The state
/// equation says more about those than about a reset.
const MAX_VARIANTS: usize = 16;

impl Layout {
    fn of_naturals(&self, sum: &Linear) -> Linear {
        sum.iter()
            .map(|(variable, factor)| (self.variables[variable as usize].start, factor))
            .collect()
    }

    fn of_values(&self, variable: u32, values: &[u32]) -> Bound {
        let first = self.variables[variable as usize].start;
        Linear::sum(values.iter().map(|value| first + value)).at_least(1)
    }

    fn of_bound(&self, bound: &Bound) -> Bound {
        self.of_naturals(&bound.sum).at_least(bound.least)
    }

    /// A guard, as bounds on places.
    pub(super) fn bounds(&self, guard: &Access) -> impl Iterator<Item = Bound> {
        let tests = guard.tests.iter().map(|test| self.of_values(test.variable, &test.values));
        tests.chain(guard.bounds.iter().map(|bound| self.of_bound(bound)))
    }
}

/// What a step allows a finite variable to be, and what it assigns. `None` is anything, or nothing.
#[derive(Default)]
struct Finite {
    old: Option<Vec<u32>>,
    new: Option<u32>,
}

impl Builder<'_> {
    pub fn add_with(&mut self, mut transition: Transition, accesses: &[&Access]) -> Budgeted<()> {
        let mut finite = BTreeMap::<u32, Finite>::new();
        for test @ Test { variable, values } in accesses.iter().flat_map(|access| &access.tests) {
            self.budget.proceed(values.len() / 4)?;
            let old =
                finite.entry(*variable).or_default().old.get_or_insert_with(|| values.clone());
            old.retain(|&value| test.allows(value.into()));
        }
        let (naturals, others): (Vec<_>, Vec<_>) = (accesses.iter())
            .flat_map(|access| &access.assignments)
            .partition(|given| self.system.variables[given.variable as usize].is_natural());
        for given in others {
            finite.entry(given.variable).or_default().new = Some(given.constant as u32);
        }
        self.assign_naturals(&mut transition, &naturals)?;
        for bound in accesses.iter().flat_map(|access| &access.bounds) {
            let bound = self.net.layout.of_bound(bound);
            match *bound.sum.terms() {
                [(place, 1)] if naturals.iter().all(|given| is_shift(given)) => {
                    let more = (bound.least - transition.takes.get(place)).max(0);
                    transition.takes.add(place, more);
                    transition.gives.add(place, more);
                }
                _ => transition.bounds.push(Rc::new(bound)),
            }
        }
        let mut variants = vec![transition];
        for (variable, used) in finite {
            variants = self.with_finite(variants, variable, used);
        }
        variants.into_iter().try_for_each(|variant| self.add(variant))
    }

    fn assign_naturals(
        &mut self,
        transition: &mut Transition,
        all: &[&Assignment],
    ) -> Budgeted<()> {
        let layout = &self.net.layout;
        let place = |variable: u32| layout.variables[variable as usize].start;
        let (shifts, others): (Vec<_>, Vec<_>) =
            all.iter().copied().partition(|given| is_shift(given));
        for given in shifts {
            transition.takes.add(place(given.variable), (-given.constant).max(0));
            transition.gives.add(place(given.variable), given.constant.max(0));
        }
        let mut images: BTreeMap<_, _> =
            others.iter().map(|given| (place(given.variable), Linear::default())).collect();
        for given in &others {
            let (target, sum) = (place(given.variable), layout.of_naturals(&given.sum));
            for (source, factor) in sum.iter() {
                images.entry(source).or_insert_with(|| Linear::of(source)).add(target, factor);
            }
            // It reads the old values, and the transfer sees them less what was taken.
            transition
                .gives
                .add(target, within_limit(sum.dot(&transition.takes))? + given.constant);
        }
        if !others.is_empty() {
            transition.transfers.push(self.transfer(images.into_iter().collect()));
        }
        Ok(())
    }

    fn with_finite(
        &mut self,
        mut variants: Vec<Transition>,
        variable: u32,
        used: Finite,
    ) -> Vec<Transition> {
        let places = self.net.layout.variables[variable as usize].clone();
        let (first, count) = (places.start, used.old.as_ref().map_or(places.len(), Vec::len));
        if count <= 1 || used.new.is_some() && count * variants.len() <= MAX_VARIANTS {
            let olds = used.old.unwrap_or_else(|| (0..count as u32).collect());
            let variant = |(transition, &old): (&Transition, &PlaceId)| Transition {
                takes: transition.takes.clone().with(first + old, 1),
                gives: transition.gives.clone().with(first + used.new.unwrap_or(old), 1),
                rewrites_value: transition.rewrites_value || count > 1 && used.new == Some(old),
                ..transition.clone()
            };
            let pairs = variants.iter().flat_map(|one| olds.iter().map(move |old| (one, old)));
            return pairs.map(variant).collect();
        }
        let bound = used.old.map(|values| Rc::new(self.net.layout.of_values(variable, &values)));
        if used.new.is_some() && !self.resets.contains_key(&variable) {
            let reset = self.reset(places);
            self.resets.insert(variable, reset);
        }
        for variant in &mut variants {
            variant.bounds.extend(bound.clone());
            if let Some(new) = used.new {
                variant.transfers.push(self.resets[&variable]);
                variant.gives.add(first + new, 1);
            }
        }
        variants
    }
}

/// Whether it only adds a constant.
fn is_shift(given: &Assignment) -> bool {
    given.sum.terms() == [(given.variable, 1)]
}
