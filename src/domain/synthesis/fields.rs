//! Finds terms for one field of a result.

use super::examples::{Code, sample};
use super::terms::{Bank, Operator, TermId, Terms, pick};
use crate::logic::concrete::Op;

const SAMPLE: usize = 128;
/// The bank has all terms up to this cost, so a cover adds none.
pub(super) const PLAINEST: usize = 4;
const MOST_PARTS: usize = 6;
/// Of the terms that may be a part of a cover.
const MOST_CANDIDATES: usize = 1500;

/// The values that a field should have on some examples.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub column: &'a [Code],
    pub examples: &'a [usize],
}

impl Target<'_> {
    /// The examples on which a term has the right value, and those on which it has not.
    pub fn split(self, terms: &Terms, term: TermId) -> (Vec<usize>, Vec<usize>) {
        let column = terms.column(term);
        self.examples.iter().partition(|&&example| column[example] == self.column[example])
    }
}

pub(super) struct Finder<'a, 'e> {
    pub terms: &'a mut Terms<'e>,
    pub bank: &'a Bank,
    /// Those of `|`, `&`, `max` and `min` that suit the domain.
    pub covers: &'a [Operator],
}

impl Finder<'_, '_> {
    /// The one term that is always right, or else up to `count` that are right on different examples.
    /// A cover counts only if it costs at most `most_cost`.
    pub fn matches(&mut self, target: Target, count: usize, most_cost: usize) -> Vec<TermId> {
        let (mut examples, mut found) = (sample(target.examples, SAMPLE), Vec::new());
        let mut rows = self.terms.matrix(self.bank, &examples);
        // A term that the sample does not tell from the right one brings examples that do.
        for _ in 0..4 {
            let wanted = pick(target.column, &examples);
            let Some(at) = rows.iter().position(|row| *row == wanted) else { break };
            let (_, wrong) = target.split(self.terms, self.bank.0[at]);
            if wrong.is_empty() {
                return vec![self.bank.0[at]];
            }
            examples.extend(sample(&wrong, 8));
            rows = self.terms.matrix(self.bank, &examples);
        }
        let covers = if most_cost > PLAINEST {
            self.covers_from(target, &examples, &rows)
        } else {
            Vec::new()
        };
        let exact = covers.into_iter().filter(|&cover| {
            self.terms.costs[cover] <= most_cost && target.split(self.terms, cover).1.is_empty()
        });
        if let Some(cheapest) = exact.min_by_key(|&cover| self.terms.costs[cover]) {
            return vec![cheapest];
        }
        let mut open = Vec::from_iter(pick(target.column, &examples).into_iter().map(Some));
        while found.len() < count && open.iter().any(Option::is_some) {
            let score = |&at: &usize| {
                let hits =
                    rows[at].iter().zip(&open).filter(|&(&value, &wanted)| Some(value) == wanted);
                // A larger term must earn its size, or it wins by chance.
                (hits.count() * 1000 / (10 + self.terms.costs[self.bank.0[at]]), usize::MAX - at)
            };
            let best = (0..rows.len()).max_by_key(score).expect("a bank has its leaves");
            open.iter_mut()
                .zip(&rows[best])
                .for_each(|(wanted, &value)| _ = wanted.take_if(|wanted| *wanted == value));
            found.push(self.bank.0[best]);
        }
        found.dedup();
        found
    }

    /// Terms that are never above the target, or never below it, and close to it.
    pub fn bounds(&mut self, target: Target) -> Vec<TermId> {
        let examples = sample(target.examples, SAMPLE);
        let rows = self.terms.matrix(self.bank, &examples);
        self.covers_from(target, &examples, &rows)
    }

    fn covers_from(
        &mut self,
        target: Target,
        examples: &[usize],
        rows: &[Vec<Code>],
    ) -> Vec<TermId> {
        let wanted = pick(target.column, examples);
        let cover = |&operator: &Operator| {
            self.terms.tabulate(operator);
            let function = self.terms.function(operator);
            let is_within = |row: &[Code]| {
                row.iter().zip(&wanted).all(|(&value, &wanted)| function(value, wanted) == wanted)
            };
            let within = self.bank.0.iter().zip(rows).filter(|(_, row)| is_within(row));
            let candidates = Vec::from_iter(within.map(|(&term, _)| term).take(MOST_CANDIDATES));
            drop(function);
            // Cheap parts are tried by themselves first, since greed may pass them over.
            let mut best = (Vec::new(), None);
            for most in [2, 3, usize::MAX] {
                let cheap = candidates.partition_point(|&term| self.terms.costs[term] <= most);
                let found = cover(self.terms, operator, target, candidates[..cheap].to_vec());
                best = if best.1.is_none() || found.1 < best.1 { found } else { best };
                if best.1 == Some(0) {
                    break;
                }
            }
            let (parts, _) = best;
            parts.into_iter().reduce(|earlier, part| self.terms.apply(operator, earlier, part))
        };
        self.covers.iter().filter_map(cover).collect()
    }
}

/// A greedy set cover: the parts of a large term such as `p | q | r`, each of which is small.
/// With how far that is from the target, if there are any.
fn cover(
    terms: &Terms,
    operator: Operator,
    target: Target,
    mut candidates: Vec<TermId>,
) -> (Vec<TermId>, Option<u32>) {
    let (function, mut parts) = (terms.function(operator), Vec::new());
    let distance = |value: Code, wanted: Code| match operator {
        Operator::Primitive(Op::And | Op::Or) => (value ^ wanted).count_ones(),
        _ => u32::from(value.abs_diff(wanted)).min(4) + 4 * u32::from(value != wanted),
    };
    let joined = |parts: &[TermId]| {
        parts.iter().map(|&part| terms.column(part)).reduce(|a, b| terms.combine(operator, &a, &b))
    };
    let error = |values: &[Code]| -> u32 {
        target.examples.iter().map(|&at| distance(values[at], target.column[at])).sum()
    };
    while parts.len() < MOST_PARTS {
        let current = joined(&parts);
        let is_open =
            |&at: &usize| current.as_ref().is_none_or(|values| values[at] != target.column[at]);
        let open =
            sample(&Vec::from_iter(target.examples.iter().copied().filter(is_open)), SAMPLE / 2);
        let gain = |candidate: TermId| {
            let gains = open.iter().zip(terms.values(candidate, &open)).map(|(&at, value)| {
                let before = current.as_ref().map(|values| values[at]);
                let after = before.map_or(value, |before| function(before, value));
                let worst = before.map_or(9, |before| distance(before, target.column[at]));
                worst.saturating_sub(distance(after, target.column[at]))
            });
            let bias = if current.is_some() { 2 } else { 20 };
            gains.sum::<u32>() as usize * 1000 / (bias + terms.costs[candidate])
        };
        let mut ranked =
            Vec::from_iter(candidates.iter().map(|&candidate| (gain(candidate), candidate)));
        ranked.sort_by_key(|&(gain, _)| std::cmp::Reverse(gain));
        let mut useful = ranked.into_iter().take_while(|&(gain, _)| gain > 0);
        let Some((_, part)) = useful.find(|&(_, candidate)| {
            candidates.retain(|&other| other != candidate);
            let values = terms.column(candidate);
            target
                .examples
                .iter()
                .all(|&at| function(values[at], target.column[at]) == target.column[at])
        }) else {
            break;
        };
        parts.push(part);
    }
    let least = joined(&parts).map(|values| error(&values));
    for position in (0..parts.len()).rev() {
        let others = [&parts[..position], &parts[position + 1..]].concat();
        if joined(&others).map(|values| error(&values)) == least {
            parts = others;
        }
    }
    parts.sort_unstable();
    (parts, least)
}
