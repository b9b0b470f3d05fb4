//! A location: all states of one shape, as a pattern of constants and variables with ranges.
//!
//! The pattern is the least general one that has each state that has arrived (Plotkin, 1970), so
//! slots that are always equal share a variable. The ranges are widened (Cousot and Cousot, 1977).

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::condition::Condition;
use super::path::{Atom, Path};
use super::state::State;
use super::term::{Term, Terms};
use crate::program::flow::Interval;

/// How often the ranges grow before they are widened to a threshold, and to a sign.
const EXACT_GROWTHS: u32 = 2;
const GROWTHS_TO_THRESHOLDS: u32 = 10;

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub term: Term,
    /// The first that it fills.
    pub slot: usize,
    /// Only an integer has one.
    pub range: Option<Interval>,
}

pub(crate) struct Location {
    pub shape: State,
    /// Whether a summarised call begins here.
    pub is_entry: bool,
    /// Each is a constant or a variable.
    pub slots: Vec<Term>,
    pub variables: Vec<Variable>,
    growths: u32,
}

fn range_of(terms: &Terms, condition: &Condition, term: Term) -> Option<Interval> {
    terms.is_integer(term).then(|| condition.range(terms, term))
}

impl Location {
    pub(super) fn new(
        shape: State,
        is_entry: bool,
        slots: &[Term],
        condition: &Condition,
        terms: &mut Terms,
    ) -> Self {
        let mut location =
            Self { shape, is_entry, slots: slots.to_vec(), variables: Vec::new(), growths: 0 };
        location.unify(slots, condition, condition, terms);
        location
    }

    /// Gives a new variable to each pair of an old and a new slot, unless that is one constant.
    fn unify(
        &mut self,
        slots: &[Term],
        known: &Condition,
        condition: &Condition,
        terms: &mut Terms,
    ) {
        let mut variables = IndexMap::new();
        for (slot, (old, &new)) in self.slots.iter_mut().zip(slots).enumerate() {
            if *old != new || !terms.is_constant(new) {
                let variable = variables.entry((*old, new)).or_insert_with(|| {
                    let ranges = range_of(terms, known, *old).zip(range_of(terms, condition, new));
                    let range = ranges.map(|(old, new)| old.hull(&new));
                    Variable { term: terms.variable(terms[new].sort), slot, range }
                });
                *old = variable.term;
            }
        }
        self.variables = variables.into_values().collect();
    }

    /// Takes in another state's slots, and says whether that changes it.
    pub(super) fn generalise(
        &mut self,
        slots: &[Term],
        condition: &Condition,
        thresholds: &BTreeSet<i128>,
        terms: &mut Terms,
    ) -> bool {
        let given = |pattern: Term| {
            let variable = self.variables.iter().find(|variable| variable.term == pattern);
            variable.map_or(pattern, |variable| slots[variable.slot])
        };
        if self.slots.iter().zip(slots).any(|(&pattern, &slot)| given(pattern) != slot) {
            self.unify(slots, &self.condition(terms), condition, terms);
            return true;
        }
        let mut has_grown = false;
        for Variable { term, slot, range } in &mut self.variables {
            let Some((range, new)) = range.as_mut().zip(range_of(terms, condition, slots[*slot]))
            else {
                continue;
            };
            let whole = Interval::of_kind(terms.kind(*term));
            let ends = match self.growths {
                ..EXACT_GROWTHS => new,
                EXACT_GROWTHS..GROWTHS_TO_THRESHOLDS => {
                    widened(new, thresholds.iter().copied(), whole)
                }
                _ => widened(new, [0].into_iter(), whole),
            };
            has_grown |= !new.is_within(range);
            range.low = if new.low < range.low { ends.low } else { range.low };
            range.high = if new.high > range.high { ends.high } else { range.high };
        }
        self.growths += u32::from(has_grown);
        has_grown
    }

    fn condition(&self, terms: &Terms) -> Condition {
        let mut condition = Condition::default();
        for Variable { term, range, .. } in &self.variables {
            range.map(|range| condition.restrict(terms, *term, range));
        }
        condition
    }

    /// A path from any of its states. `position` is its own, by which a context names its entry.
    pub fn path(&self, position: usize, terms: &Terms) -> Path {
        let mut state = self.shape.clone().with_slots(self.slots.iter().copied());
        if self.is_entry {
            state = state.with_context(position, self.slots.clone());
        }
        Path::new(state, self.condition(terms))
    }

    /// What an atom of this location gives for each variable.
    pub fn arguments(&self, atom: &Atom) -> Vec<Term> {
        self.variables.iter().map(|variable| atom.slots[variable.slot]).collect()
    }
}

/// To the nearest numbers that are a threshold, or next to one.
fn widened(range: Interval, thresholds: impl Iterator<Item = i128>, whole: Interval) -> Interval {
    let stops = Vec::from_iter(thresholds.chain([0]).flat_map(|stop| [stop - 1, stop, stop + 1]));
    let low = stops.iter().copied().filter(|&stop| stop <= range.low).max();
    let high = stops.iter().copied().filter(|&stop| stop >= range.high).min();
    Interval::between(low.unwrap_or(whole.low), high.unwrap_or(whole.high)).intersection(&whole)
}
