//! Learns a decision list (Rivest, 1987) that gives the best result on every example.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::guards::{Guard, Guards};
use super::{Answer, Case, Synthesiser};
use crate::domain::precision::specification::Purpose;

const PLAIN_COST: usize = 7;
const MOST_EXACT_CASES: usize = 8;

/// A case of an exact block, with the examples on which its answer is the best.
struct Entry {
    guard: Guard,
    answer: Answer,
    right: FixedBitSet,
}

impl Synthesiser<'_> {
    /// Cases that give the best result on every example.
    pub fn exact(&mut self) -> Option<Vec<Case>> {
        // Several plain cases are easier to read than one clever formula in `min` and `max`.
        let plain = if self.vocabulary.is_bitwise { None } else { self.decision_list(PLAIN_COST) };
        plain.or_else(|| self.decision_list(usize::MAX))
    }

    fn decision_list(&mut self, most_cost: usize) -> Option<Vec<Case>> {
        let (mut open, mut list, examples) = (self.set(|_| true), Vec::new(), self.examples);
        let mut guards = None;
        while list.len() < MOST_EXACT_CASES && !self.deadline.has_passed() {
            let answers = self.answers(&open, most_cost);
            let answers =
                answers.into_iter().map(|answer| (answer.clone(), self.exact_on(&answer)));
            let answers = Vec::from_iter(answers);
            if let Some((answer, _)) = answers.iter().find(|(_, right)| open.is_subset(right)) {
                let guard = Guard { literals: Vec::new(), examples: self.set(|_| true) };
                list.push(self.entry(guard, answer, &open));
                return Some(without_needless(list));
            }
            let conditions = &self.vocabulary.conditions;
            let guards =
                guards.get_or_insert_with(|| Guards::new(examples, &self.terms, conditions, 4));
            // A case that takes less than this leaves too much for the others.
            let least = open.count_ones(..) / (3 * (MOST_EXACT_CASES - list.len()));
            // A test reads best as its definite outcomes, and then `T`.
            let is_test = examples.purpose() == Purpose::Test;
            let entries = answers[is_test.into()..].iter().filter_map(|(answer, right)| {
                let (mut wanted, (_, for_top)) = (&open & right, &answers[0]);
                let banned = &open ^ &wanted;
                // Where `T` is right too, it can be left to a later case.
                if *answer != Answer::Top {
                    wanted.difference_with(for_top);
                }
                let (guard, count) = guards.separate(&wanted, &banned, least)?;
                let rest = &open ^ &(&open & &guard.examples);
                let ends_list = answers.iter().any(|(_, right)| rest.is_subset(right));
                // Once `{}` is out of the way, no later guard has to avoid it.
                let brevity = ends_list.then_some(Reverse(guard.literals.len()));
                let worth = (brevity, *answer == Answer::Empty, count);
                Some((worth, guard, answer))
            });
            let (_, guard, answer) = entries.min_by_key(|&(worth, ..)| Reverse(worth))?;
            let entry = self.entry(guard, answer, &open);
            open.difference_with(&entry.guard.examples);
            list.push(entry);
        }
        None
    }

    fn exact_on(&self, answer: &Answer) -> FixedBitSet {
        let sizes = self.all_sizes(answer);
        self.set(|at| sizes[at] == Some(self.examples.all[at].least_size))
    }

    fn entry(&mut self, guard: Guard, answer: &Answer, open: &FixedBitSet) -> Entry {
        let answer = self.shortened(answer, &(open & &guard.examples));
        Entry { guard, right: self.exact_on(&answer), answer }
    }
}

/// A later case may turn out to do the work of an earlier one.
fn without_needless(mut list: Vec<Entry>) -> Vec<Case> {
    for position in (0..list.len() - 1).rev() {
        let mut open = list[position].guard.examples.clone();
        list[..position].iter().for_each(|earlier| open.difference_with(&earlier.guard.examples));
        let is_needless = list[position + 1..].iter().all(|later| {
            let taken = &open & &later.guard.examples;
            open.difference_with(&taken);
            taken.is_subset(&later.right)
        });
        if is_needless {
            list.remove(position);
        }
    }
    list.into_iter()
        .map(|entry| Case { guard: entry.guard.literals, answer: entry.answer })
        .collect()
}
