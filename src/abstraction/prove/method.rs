//! Finds the outcomes of one method, cell by cell.
//!
//! A token often fixes a field, such as a size. So the method is specialised to one argument after
//! another, by constant folding. What is left for a cell is small, and many cells are left with the
//! same, which is then solved once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cover::{Cover, FieldBox, everywhere, find_record};
use super::findings::{Finding, Reach};
use super::question::Task;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::logic::concrete::{Formula, Value};
use crate::logic::solver::{Answer, Region, Searcher};

/// How many combinations of the operands' samples are tried before the solver.
const MAX_SAMPLES: usize = 12;

/// For each token of an operand, the parts that its values lie in.
pub(super) struct Operand<'a>(Vec<Vec<Part<'a>>>);

struct Part<'a> {
    within: &'a FieldBox,
    /// Whether fields in the box have the token.
    has_token: Formula,
}

impl<'a> Operand<'a> {
    pub fn new(classifier: &Classifier, cover: &'a Cover) -> Self {
        let parts = |(token, boxes): (Token, &'a Vec<FieldBox>)| {
            let has_token = classifier.formula_on_fields(|nodes, fields| {
                classifier.has_token(nodes, fields, TokenSet::of(token))
            });
            let part = |within: &'a FieldBox| {
                let folded = has_token.folded(&fixed(&within.regions));
                let has_token = classifier.formula_on_fields(|nodes, all| nodes.call(&folded, all));
                Part { within, has_token }
            };
            boxes.iter().map(part).collect()
        };
        Self(cover.boxes.iter().enumerate().map(parts).collect())
    }
}

/// The value of each region that has only one.
fn fixed(regions: &[Region]) -> Vec<Option<Value>> {
    let only = |region: &Region| match region {
        Region::Point(_, only) => Some(only.clone()),
        _ => None,
    };
    regions.iter().map(only).collect()
}

/// One part of each of the first few arguments.
struct Case {
    inputs: FieldBox,
    /// Its invariant says that the inputs have the arguments' tokens. It mentions no fixed input.
    outcomes: Classifier,
}

impl Case {
    fn with(&self, Part { within, has_token }: &Part) -> Self {
        let (before, outcomes) = (&self.inputs, &self.outcomes);
        let regions = [&before.regions[..], &within.regions].concat();
        let invariant = outcomes.formula_on_fields(|nodes, inputs| {
            let fields = &inputs[before.regions.len()..];
            let facts = vec![outcomes.is_valid(nodes, inputs), nodes.call(has_token, fields)];
            nodes.all(facts)
        });
        let pairs = (within.samples.iter())
            .flat_map(|b| before.samples.iter().map(move |a| [&a[..], b].concat()));
        Self {
            outcomes: outcomes.specialised(&invariant, &fixed(&regions)),
            inputs: FieldBox { regions, samples: pairs.take(MAX_SAMPLES).collect() },
        }
    }
}

/// What a case can give.
struct Solution {
    /// The inputs that are fixed may have another case's values.
    witnesses: Vec<(Token, Vec<Value>)>,
    open: TokenSet,
}

pub(super) struct Method<'a> {
    task: &'a Task,
    operands: Vec<&'a Operand<'a>>,
    searcher: &'a mut Searcher,
    /// By the specialised method, and the regions of the inputs that are not fixed.
    solved: FxHashMap<(Classifier, Vec<Option<Region>>), Solution>,
    cells: Vec<Finding>,
}

impl<'a> Method<'a> {
    pub fn new(task: &'a Task, operands: Vec<&'a Operand<'a>>, searcher: &'a mut Searcher) -> Self {
        Self { task, operands, searcher, solved: FxHashMap::default(), cells: Vec::new() }
    }

    /// The search for inputs that have no outcome, and the cells. `outcomes` is over the operands'
    /// fields, and then the choices. At most one of its guards is ever true.
    pub fn derive(mut self, outcomes: &Classifier) -> (Answer, Vec<Finding>) {
        let undefined = find_record(outcomes, &outcomes.lacks_any(), self.searcher);
        let is_wanted = !self.task.only_claimed || !self.task.claims.is_empty();
        if is_wanted && undefined == Answer::Impossible {
            let results = Reach { found: TokenSet::EMPTY, open: TokenSet::all(outcomes.tokens) };
            let unknown = Finding { results, plain: None, traps: Some(false), witness: None };
            let count = self.operands.iter().map(|Operand(tokens)| tokens.len()).product();
            self.cells = vec![unknown; count];
            let inputs = FieldBox { regions: Vec::new(), samples: vec![Vec::new()] };
            self.settle_all(0..count, 0, vec![Case { inputs, outcomes: outcomes.clone() }]);
        }
        (undefined, self.cells)
    }

    /// Settles the cells that share their arguments before `position`, whose parts make `cases`.
    fn settle_all(&mut self, cells: Range<usize>, position: usize, cases: Vec<Case>) {
        let Some(&Operand(tokens)) = self.operands.get(position) else {
            return self.settle(cells.start, cases);
        };
        let share = cells.len() / tokens.len();
        for (parts, start) in tokens.iter().zip(cells.step_by(share)) {
            let cells = start..start + share;
            if cells.clone().any(|cell| self.task.wants(cell)) && !self.searcher.is_out_of_time() {
                let longer = cases.iter().flat_map(|case| parts.iter().map(|part| case.with(part)));
                self.settle_all(cells, position + 1, longer.collect());
            }
        }
    }

    fn settle(&mut self, cell: usize, cases: Vec<Case>) {
        let (finding, mut open) = (&mut self.cells[cell], TokenSet::EMPTY);
        for Case { mut inputs, outcomes } in cases {
            let choices = everywhere(&outcomes).split_off(inputs.regions.len());
            for sample in &mut inputs.samples {
                sample.extend(choices.iter().map(|region| region.ty().zero()));
            }
            inputs.regions.extend(choices);
            let known = fixed(&inputs.regions);
            let free = inputs.regions.iter().zip(&known);
            let free =
                free.map(|(region, value)| value.is_none().then(|| region.clone())).collect();
            let solution = (self.solved.entry((outcomes, free)))
                .or_insert_with_key(|(outcomes, _)| Solution::of(outcomes, inputs, self.searcher));
            for (outcome, witness) in &solution.witnesses {
                let values = known.iter().zip(witness);
                let values = values.map(|(known, other)| known.as_ref().unwrap_or(other).clone());
                finding.record(*outcome, &Vec::from_iter(values), self.task.claim(cell));
            }
            open |= solution.open;
        }
        finding.results.open = open - finding.results.found;
    }
}

impl Solution {
    fn of(outcomes: &Classifier, inputs: FieldBox, searcher: &mut Searcher) -> Self {
        let open = outcomes.arms.iter().map(|arm| arm.token).collect();
        let mut solution = Self { witnesses: Vec::new(), open };
        inputs.samples.iter().for_each(|sample| _ = solution.observe(outcomes, sample));
        let mut explored = 0;
        loop {
            while let Some((_, witness)) = solution.witnesses.get(explored).cloned() {
                solution.try_neighbours(outcomes, &witness, &inputs.regions);
                explored += 1;
            }
            if solution.open.is_empty() {
                return solution;
            }
            match searcher.insist(&reaches(outcomes, solution.open), &inputs.regions) {
                Answer::Found(witness) if solution.observe(outcomes, &witness) => {}
                Answer::Impossible => solution.open = TokenSet::EMPTY,
                _ => return solution,
            }
        }
    }

    /// Tells whether the inputs have an outcome that is new.
    fn observe(&mut self, outcomes: &Classifier, inputs: &[Value]) -> bool {
        let outcome = outcomes.token_of_fields(inputs).filter(|&token| self.open.contains(token));
        if let Some(outcome) = outcome {
            self.open.remove(outcome);
            self.witnesses.push((outcome, inputs.into()));
        }
        outcome.is_some()
    }

    /// Where each number has a token of its own, the next number has the next outcome.
    fn try_neighbours(&mut self, outcomes: &Classifier, witness: &[Value], regions: &[Region]) {
        for (index, region) in regions.iter().enumerate() {
            let Some(n) = witness[index].as_integer() else { continue };
            for neighbour in [n + 1, n - 1].map(Value::Integer) {
                if region.contains(&neighbour) && !self.open.is_empty() {
                    let mut inputs = witness.to_vec();
                    inputs[index] = neighbour;
                    self.observe(outcomes, &inputs);
                }
            }
        }
    }
}

/// Whether the inputs are valid, and have an outcome in `wanted`.
fn reaches(outcomes: &Classifier, wanted: TokenSet) -> Formula {
    outcomes.formula_on_fields(|nodes, inputs| {
        let is_valid = outcomes.is_valid(nodes, inputs);
        let arms = outcomes.arms.iter().filter(|arm| wanted.contains(arm.token));
        let guards: Vec<_> = arms.map(|arm| arm.guard).collect();
        let guards = nodes.inline(&outcomes.nodes, &guards, inputs);
        let facts = vec![is_valid, nodes.any(guards)];
        nodes.all(facts)
    })
}
