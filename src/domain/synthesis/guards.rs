//! Learns a conjunction that is true of many examples of one kind, and of none of another. It is a
//! beam search on the information gain of FOIL (Quinlan, 1990).

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::examples::Examples;
use super::terms::{TermId, Terms};

const BEAM: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Literal {
    pub condition: TermId,
    pub is_negated: bool,
}

#[derive(Clone)]
pub(super) struct Guard {
    pub literals: Vec<Literal>,
    /// The examples of which it is true.
    pub examples: FixedBitSet,
}

pub(super) struct Guards {
    /// Of one literal, each true of other examples than the rest.
    all: Vec<Guard>,
    most_literals: usize,
}

impl Guards {
    pub fn new(
        examples: &Examples,
        terms: &Terms,
        conditions: &[TermId],
        most_literals: usize,
    ) -> Self {
        let (mut all, mut seen, truth) =
            (Vec::new(), FxHashSet::default(), examples.column(|_, _| 1));
        let mut conditions = conditions.to_vec();
        conditions.sort_by_cached_key(|&condition| terms.length(condition));
        for condition in conditions {
            let column = terms.column(condition);
            let mut examples = FixedBitSet::with_capacity(column.len());
            examples.extend((0..column.len()).filter(|&at| column[at] == truth[at]));
            if column.contains(&terms.trap) || examples.is_clear() || examples.is_full() {
                continue;
            }
            for is_negated in [false, true] {
                if seen.insert(examples.clone()) {
                    all.push(Guard {
                        literals: vec![Literal { condition, is_negated }],
                        examples: examples.clone(),
                    });
                }
                examples.toggle_range(..);
            }
        }
        Self { all, most_literals }
    }

    /// With how many of the `wanted` it has. `None` if it cannot have more than `least`.
    pub fn separate(
        &self,
        wanted: &FixedBitSet,
        banned: &FixedBitSet,
        mut least: usize,
    ) -> Option<(Guard, usize)> {
        let mut best = None;
        let mut beam = vec![(Vec::new(), wanted.clone(), banned.clone())];
        for _ in 0..self.most_literals {
            let mut steps = Vec::new();
            for (from, (chosen, wanted, banned)) in beam.iter().enumerate() {
                let share =
                    |hits: usize, misses: usize| (hits as f64 / (hits + misses) as f64).log2();
                let before = share(wanted.count_ones(..), banned.count_ones(..));
                for (at, guard) in self.all.iter().enumerate() {
                    let hits = guard.examples.intersection_count(wanted);
                    if hits <= least {
                        continue;
                    }
                    match guard.examples.intersection_count(banned) {
                        0 => (best, least) = (Some([&chosen[..], &[at]].concat()), hits),
                        // Rounded, so that the last digits of a logarithm choose nothing.
                        misses => steps.push((
                            (hits as f64 * (before - share(hits, misses)) * 64.0) as i64,
                            from,
                            at,
                            hits,
                        )),
                    }
                }
            }
            steps.retain(|&(loss, .., hits)| hits > least && loss < 0);
            steps.sort_unstable();
            let next = steps.iter().take(BEAM).map(|&(_, from, at, _)| {
                let ((chosen, wanted, banned), examples) = (&beam[from], &self.all[at].examples);
                ([&chosen[..], &[at]].concat(), wanted & examples, banned & examples)
            });
            beam = next.collect();
        }
        let mut chosen = best?;
        for position in (0..chosen.len()).rev() {
            let others = [&chosen[..position], &chosen[position + 1..]].concat();
            if !others.is_empty() && self.conjunction(&others).examples.is_disjoint(banned) {
                chosen = others;
            }
        }
        chosen.sort_unstable();
        Some((self.conjunction(&chosen), least))
    }

    fn conjunction(&self, chosen: &[usize]) -> Guard {
        let mut guard = self.all[chosen[0]].clone();
        for other in chosen[1..].iter().map(|&at| &self.all[at]) {
            guard.literals.extend(&other.literals);
            guard.examples &= &other.examples;
        }
        guard
    }
}
