//! Finds what is true of an abstraction of objects, and the outcomes of its methods.

use std::sync::Arc;

use super::findings::{Finding, Findings, Reach};
use super::question::{Question, Task};
use super::territory::{Place, Territory, everywhere, find_record};
use crate::abstraction::operation::Shape;
use crate::abstraction::{Classifier, Token, TokenSet};
use crate::base::deadline::Deadline;
use crate::logic::concrete::{Formula, Value};
use crate::logic::solver::{Answer, Searcher, run_lanes};

const LANES: usize = 2;
/// How many combinations of the operands' samples are tried before the solver.
const MAX_SAMPLES: usize = 12;

pub(super) fn prove(question: &Question, deadline: Deadline) -> Findings {
    let mut searcher = Searcher::new(question.effort, deadline);
    let (own, tasks) = (&question.classifiers[0], question.tasks.iter().flatten());
    let is_operand = |index| index == 0 || tasks.clone().any(|task| task.operands.contains(&index));
    let survey = |(index, classifier): (usize, &Arc<Classifier>)| {
        is_operand(index).then(|| Territory::of(classifier, &mut searcher))
    };
    let mut territories: Vec<_> = question.classifiers.iter().enumerate().map(survey).collect();
    let subject = territories[0].as_mut().expect("it was surveyed");
    let mut findings = Findings::new(subject.unclassified.clone());
    findings.cardinalities = std::mem::take(&mut subject.cardinalities);
    if territories
        .iter()
        .flatten()
        .any(|territory| matches!(territory.unclassified, Answer::Found(_)))
    {
        findings.is_blocked = !matches!(findings.unclassified, Answer::Found(_));
        return findings;
    }
    let is_dead = |&arm: &usize| {
        let formula = own.formula_on_fields(|nodes, fields| {
            let facts =
                vec![own.is_valid(nodes, fields), own.takes_arm(nodes, fields, |a| a == arm)];
            nodes.all(facts)
        });
        searcher.find(&formula, &everywhere(own)) == Answer::Impossible
    };
    findings.dead_arms = (0..own.arms.len()).filter(is_dead).collect();

    let mut results = vec![(Answer::Undecided, Vec::new()); question.tasks.len()];
    let mut hands: Vec<Vec<_>> = (0..LANES).map(|_| Vec::new()).collect();
    for (turn, work) in tasks.zip(&mut results).enumerate() {
        hands[turn % LANES].push(work);
    }
    run_lanes(hands, |hand| {
        let mut searcher = Searcher::new(question.effort, deadline);
        for (task, result) in hand {
            searcher.set_budget(question.effort.budget());
            let operands = task.operands.iter().map(|&index| {
                (
                    &*question.classifiers[index],
                    territories[index].as_ref().expect("it is an operand"),
                )
            });
            let method = Method {
                task,
                operands: operands.collect(),
                outcomes: &question.classifiers[task.result],
            };
            *result = method.derive(&mut searcher);
        }
    });
    (findings.undefined, findings.operations) = results.into_iter().unzip();
    findings
}

struct Method<'a> {
    task: &'a Task,
    operands: Vec<(&'a Classifier, &'a Territory)>,
    /// Over the operands' fields, and then the choices. At most one of its guards is ever true.
    outcomes: &'a Classifier,
}

impl Method<'_> {
    /// The search for inputs that have no outcome, and the cells.
    fn derive(&self, searcher: &mut Searcher) -> (Answer, Vec<Finding>) {
        let undefined = find_record(self.outcomes, &self.outcomes.lacks_any(), searcher);
        let shape = Shape(self.operands.iter().map(|operand| operand.0.tokens).collect());
        let is_wanted = !self.task.only_claimed || !self.task.claims.is_empty();
        let cells = if is_wanted && undefined == Answer::Impossible { shape.cells() } else { 0 };
        (
            undefined,
            (0..cells).map(|cell| self.settle(cell, &shape.arguments(cell), searcher)).collect(),
        )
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
        cases
            .iter()
            .flat_map(|case| &case.samples)
            .for_each(|inputs| observe(&mut finding, inputs));
        let mut is_settled = true;
        for case in &cases {
            while is_settled && !finding.results.open.is_empty() {
                match searcher.insist(&self.reaches(arguments, finding.results.open), &case.regions)
                {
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

    /// Each way to take one place of every argument, with the choices left free.
    fn cases(&self, arguments: &[Token]) -> Vec<Place> {
        let fixed: usize = self.operands.iter().map(|operand| operand.0.variables().len()).sum();
        let regions = everywhere(self.outcomes).split_off(fixed);
        let zeros = regions.iter().map(|region| region.ty().zero()).collect();
        let choices = [Place { regions, samples: vec![zeros] }];
        let places = self
            .operands
            .iter()
            .zip(arguments)
            .map(|(operand, &token)| &operand.1.places[token][..]);
        let start = vec![Place { regions: Vec::new(), samples: vec![Vec::new()] }];
        places.chain([&choices[..]]).fold(start, |cases, places| {
            cases
                .iter()
                .flat_map(|case| places.iter().map(move |place| joined(case, place)))
                .collect()
        })
    }

    /// Whether the inputs have these tokens, and an outcome in `wanted`.
    fn reaches(&self, arguments: &[Token], wanted: TokenSet) -> Formula {
        self.outcomes.formula_on_fields(|nodes, inputs| {
            let (mut facts, mut rest) = (vec![self.outcomes.is_valid(nodes, inputs)], inputs);
            for ((classifier, _), &token) in self.operands.iter().zip(arguments) {
                let own = classifier.take_fields(&mut rest);
                facts.push(classifier.has_token(nodes, own, TokenSet::of(token)));
            }
            let arms = self.outcomes.arms.iter().filter(|arm| wanted.contains(arm.token));
            let guards = nodes.inline(
                &self.outcomes.nodes,
                &arms.map(|arm| arm.guard).collect::<Vec<_>>(),
                inputs,
            );
            facts.push(nodes.any(guards));
            nodes.all(facts)
        })
    }
}

fn joined(first: &Place, second: &Place) -> Place {
    let pairs =
        second.samples.iter().flat_map(|b| first.samples.iter().map(move |a| [&a[..], b].concat()));
    Place {
        regions: [&first.regions[..], &second.regions].concat(),
        samples: pairs.take(MAX_SAMPLES).collect(),
    }
}
