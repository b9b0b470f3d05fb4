//! Learns a sound block where no exact one is found: a bound for all arguments, and cases before it.

use super::examples::sample;
use super::fields::{PLAINEST, Target};
use super::guards::Guards;
use super::terms::{Operator, TermId};
use super::{Answer, Case, Sizes, Synthesiser};
use crate::domain::precision::universe::combinations;
use crate::logic::concrete::Op;

const MOST_LOOSE_CASES: usize = 4;
/// A case in a block that is not exact anyway must improve one example in so many.
const RAREST_CASE: usize = 40;
const MOST_COMBINATIONS: usize = 4000;

impl Synthesiser<'_> {
    /// Cases each of which is sound on every example by itself. The last has no guard. The block
    /// will not be exact anyway, so it is kept plain.
    pub fn approximate(&mut self) -> Vec<Case> {
        let (examples, answer) = (self.examples, self.bounds());
        let mut current = self.all_sizes(&answer);
        let mut cases = vec![Case { guard: Vec::new(), answer }];
        let guards = Guards::new(examples, &self.terms, &self.vocabulary.plain_conditions, 3);
        // A gain on a very narrow type is often an accident.
        let bits = |at: usize| examples.instances[examples.all[at].instance].universe.machine.bits;
        let widest = (0..examples.all.len()).map(bits).max();
        let counted = self.set(|at| Some(bits(at)) == widest);
        while cases.len() <= MOST_LOOSE_CASES && !self.deadline.has_passed() {
            let loose =
                self.set(|at| counted[at] && current[at] != Some(examples.all[at].least_size));
            let (mut least, mut best) = (counted.count_ones(..) / RAREST_CASE, None);
            for answer in self.answers(&loose, PLAINEST) {
                let sizes = self.all_sizes(&answer);
                let worse = self.set(|at| sizes[at].is_none() || sizes[at] > current[at]);
                let is_much_less = |at: usize| {
                    sizes[at] == Some(examples.all[at].least_size) && loose[at]
                        || sizes[at].map(|size| 2 * size) < current[at]
                };
                let better = self.set(|at| counted[at] && !worse[at] && is_much_less(at));
                if let Some((guard, count)) = guards.separate(&better, &worse, least) {
                    (least, best) = (count, Some((guard, answer, sizes)));
                }
            }
            let Some((guard, answer, sizes)) = best else { break };
            guard.examples.ones().for_each(|at| current[at] = sizes[at]);
            let answer = self.shortened(&answer, &guard.examples);
            cases.insert(0, Case { guard: guard.literals, answer });
        }
        cases
    }

    /// The tightest result that is made of bounds on the fields, and is sound on every example.
    fn bounds(&mut self) -> Answer {
        let (examples, count) = (self.examples, self.names.fields.len());
        let filled =
            Vec::from_iter((0..examples.all.len()).filter(|&at| !examples.all[at].best.is_empty()));
        let (few, mut best) = (sample(&filled, 128), Answer::Top);
        // A logarithm, since to halve a small element is worth as much as to halve a large one.
        let cost = |sizes: Sizes| {
            sizes
                .into_iter()
                .map(|size| size.map(|size| u64::from((1 + size * size).ilog2())))
                .sum::<Option<u64>>()
        };
        let mut least = cost(self.all_sizes(&best));
        let operands = &self.vocabulary.fields
            [self.vocabulary.fields.len().saturating_sub(self.targets.len() / count)..];
        let mut fields =
            if self.targets.len() > count { operands.concat() } else { vec![0; count] };
        for first in (0..self.targets.len()).step_by(count).filter(|_| !filled.is_empty()) {
            let whole = |element: &[TermId], fields: &[TermId]| {
                Answer::Fields([&fields[..first], element, &fields[first + count..]].concat())
            };
            let mut elements = self.elements(first, &filled);
            elements.retain(|element| cost(self.sizes(&whole(element, &fields), &few)).is_some());
            elements.sort_by_cached_key(|element| {
                let size = element.iter().map(|&term| self.terms.costs[term] as u64).sum::<u64>();
                cost(self.sizes(&whole(element, &fields), &few)).map(|cost| cost + size)
            });
            let tighter = elements.iter().take(40).find_map(|element| {
                let answer = whole(element, &fields);
                let total = cost(self.all_sizes(&answer)).filter(|&total| Some(total) < least)?;
                Some((element, answer, total))
            });
            if let Some((element, answer, total)) = tighter {
                fields[first..first + count].copy_from_slice(element);
                (best, least) = (answer, Some(total));
            }
        }
        best
    }

    /// Choices of the fields of one element. An invariant may tie a field to another, so one may
    /// also be a leaf that is reduced by another.
    fn elements(&mut self, first: usize, examples: &[usize]) -> Vec<Vec<TermId>> {
        let count = self.names.fields.len();
        let choices = Vec::from_iter((first..first + count).map(|field| {
            let column = self.targets[field].clone();
            let mut choices = match self.is_boolean(field) {
                true => self.vocabulary.truths.clone(),
                false => self.finder().bounds(Target { column: &column, examples }),
            };
            choices.extend(
                self.vocabulary
                    .fields
                    .iter()
                    .filter(|fields| fields.len() == count)
                    .map(|fields| fields[field % count]),
            );
            choices
        }));
        let mut elements = Vec::from_iter(combinations(&choices).take(MOST_COMBINATIONS));
        if count == 2 && !self.is_boolean(0) && !self.is_boolean(1) {
            for (field, others) in [(0, &choices[1]), (1, &choices[0])] {
                for (&other, leaf) in others
                    .iter()
                    .flat_map(|other| self.vocabulary.leaves.iter().map(move |&leaf| (other, leaf)))
                {
                    let mut apply = |op, a, b| self.terms.apply(Operator::Primitive(op), a, b);
                    let flipped = apply(Op::Not, other, other);
                    let reduced = [
                        self.vocabulary.is_bitwise.then(|| apply(Op::And, leaf, flipped)),
                        self.vocabulary.is_bitwise.then(|| apply(Op::And, leaf, other)),
                        self.vocabulary.divides.then(|| apply(Op::FloorMod, leaf, other)),
                    ];
                    let pairs = reduced
                        .into_iter()
                        .flatten()
                        .map(|term| if field == 0 { vec![term, other] } else { vec![other, term] });
                    elements.extend(pairs);
                }
            }
        }
        elements
    }
}
