//! Finds what is true of an abstraction of objects, and the outcomes of its methods.

use std::sync::Arc;

use super::cover::{Cover, FieldBox, everywhere, find_record};
use super::findings::{Finding, Findings, Reach};
use super::question::{Question, Task};
use crate::abstraction::operation::Shape;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::base::deadline::Deadline;
use crate::logic::concrete::{Formula, Value};
use crate::logic::solver::{Answer, Searcher, run_workers};

const WORKERS: usize = 2;
/// How many combinations of the operands' samples are tried before the solver.
const MAX_SAMPLES: usize = 12;

pub(super) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (object, tasks) = (&question.classifiers[0], question.tasks.iter().flatten());
    let is_operand = |index| index == 0 || tasks.clone().any(|task| task.operands.contains(&index));
    let cover_of = |(index, classifier): (usize, &Arc<Classifier>)| {
        is_operand(index).then(|| Cover::of(classifier, &mut searcher))
    };
    let mut covers: Vec<_> = question.classifiers.iter().enumerate().map(cover_of).collect();
    let subject = covers[0].as_mut().expect("it is an operand");
    let mut findings =
        Findings { unclassified: subject.unclassified.clone(), ..Findings::default() };
    findings.cardinalities = std::mem::take(&mut subject.cardinalities);
    if covers.iter().flatten().any(|found| matches!(found.unclassified, Answer::Found(_))) {
        findings.is_blocked = !matches!(findings.unclassified, Answer::Found(_));
        return findings;
    }
    let is_dead = |&arm: &usize| {
        let formula = object.formula_on_fields(|nodes, fields| {
            let facts =
                vec![object.is_valid(nodes, fields), object.takes_arm(nodes, fields, |a| a == arm)];
            nodes.all(facts)
        });
        searcher.find(&formula, &everywhere(object)) == Answer::Impossible
    };
    findings.dead_arms = (0..object.arms.len()).filter(is_dead).collect();

    let mut results = vec![(Answer::Undecided, Vec::new()); question.tasks.len()];
    let mut batches: Vec<Vec<_>> = (0..WORKERS).map(|_| Vec::new()).collect();
    for (number, work) in tasks.zip(&mut results).enumerate() {
        batches[number % WORKERS].push(work);
    }
    run_workers(batches, |batch| {
        let mut searcher = Searcher::new(question.effort, deadline);
        for (task, result) in batch {
            searcher.set_budget(question.effort.budget());
            let operands = task.operands.iter().map(|&index| Operand {
                classifier: &question.classifiers[index],
                cover: covers[index].as_ref().expect("it is an operand"),
            });
            let (operands, outcomes) = (operands.collect(), &question.classifiers[task.result]);
            *result = Method { task, operands, outcomes }.derive(&mut searcher);
        }
    });
    (findings.undefined, findings.operations) = results.into_iter().unzip();
    findings
}

struct Operand<'a> {
    classifier: &'a Classifier,
    cover: &'a Cover,
}

struct Method<'a> {
    task: &'a Task,
    operands: Vec<Operand<'a>>,
    /// Over the operands' fields, and then the choices. At most one of its guards is ever true.
    outcomes: &'a Classifier,
}

impl Method<'_> {
    /// The search for inputs that have no outcome, and the cells.
    fn derive(&self, searcher: &mut Searcher) -> (Answer, Vec<Finding>) {
        let undefined = find_record(self.outcomes, &self.outcomes.lacks_any(), searcher);
        let shape = Shape(self.operands.iter().map(|operand| operand.classifier.tokens).collect());
        let is_wanted = !self.task.only_claimed || !self.task.claims.is_empty();
        let cells = if is_wanted && undefined == Answer::Impossible { shape.cells() } else { 0 };
        let cells = (0..cells).map(|cell| self.settle(cell, &shape.arguments(cell), searcher));
        (undefined, cells.collect())
    }

    fn settle(&self, cell: usize, arguments: &[Token], searcher: &mut Searcher) -> Finding {
        let (claim, all) = (self.task.claim(cell), TokenSet::all(self.outcomes.tokens));
        let results = Reach { found: TokenSet::EMPTY, open: all };
        let mut finding = Finding { results, plain: None, traps: Some(false), witness: None };
        if self.task.only_claimed && claim.is_none() || searcher.is_out_of_time() {
            return finding;
        }
        let observe = |finding: &mut Finding, inputs: &[Value]| {
            if let Some(outcome) = self.outcomes.token_of_fields(inputs) {
                finding.record(outcome, inputs, claim);
            }
        };
        let cases = self.cases(arguments);
        let samples = cases.iter().flat_map(|case| &case.samples);
        samples.for_each(|inputs| observe(&mut finding, inputs));
        let mut is_settled = true;
        for case in &cases {
            while is_settled && !finding.results.open.is_empty() {
                let formula = self.reaches(arguments, finding.results.open);
                match searcher.insist(&formula, &case.regions) {
                    Answer::Found(inputs) => observe(&mut finding, &inputs),
                    Answer::Impossible => break,
                    Answer::Undecided => is_settled = false,
                }
            }
        }
        if is_settled {
            finding.results.open = TokenSet::EMPTY;
        }
        finding
    }

    /// Each way to take one box of every argument, with the choices left free.
    fn cases(&self, arguments: &[Token]) -> Vec<FieldBox> {
        let fixed: usize =
            self.operands.iter().map(|operand| operand.classifier.variables().len()).sum();
        let regions = everywhere(self.outcomes).split_off(fixed);
        let zeros = regions.iter().map(|region| region.ty().zero()).collect();
        let choices = [FieldBox { regions, samples: vec![zeros] }];
        let operands = self.operands.iter().zip(arguments);
        let boxes = operands.map(|(operand, &token)| &operand.cover.boxes[token][..]);
        let start = vec![FieldBox { regions: Vec::new(), samples: vec![Vec::new()] }];
        boxes.chain([&choices[..]]).fold(start, |cases, boxes| {
            let extend = |case| boxes.iter().map(move |part| joined(case, part));
            cases.iter().flat_map(extend).collect()
        })
    }

    /// Whether the inputs have these tokens, and an outcome in `wanted`.
    fn reaches(&self, arguments: &[Token], wanted: TokenSet) -> Formula {
        self.outcomes.formula_on_fields(|nodes, inputs| {
            let (mut facts, mut rest) = (vec![self.outcomes.is_valid(nodes, inputs)], inputs);
            for (Operand { classifier, .. }, &token) in self.operands.iter().zip(arguments) {
                let fields = classifier.take_fields(&mut rest);
                facts.push(classifier.has_token(nodes, fields, TokenSet::of(token)));
            }
            let arms = self.outcomes.arms.iter().filter(|arm| wanted.contains(arm.token));
            let guards: Vec<_> = arms.map(|arm| arm.guard).collect();
            let guards = nodes.inline(&self.outcomes.nodes, &guards, inputs);
            facts.push(nodes.any(guards));
            nodes.all(facts)
        })
    }
}

fn joined(first: &FieldBox, second: &FieldBox) -> FieldBox {
    let pairs =
        second.samples.iter().flat_map(|b| first.samples.iter().map(move |a| [&a[..], b].concat()));
    FieldBox {
        regions: [&first.regions[..], &second.regions].concat(),
        samples: pairs.take(MAX_SAMPLES).collect(),
    }
}
