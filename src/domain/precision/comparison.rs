//! Finds where one version of a block is tighter than another.

use serde::{Deserialize, Serialize};

use super::slack::Slack;
use super::{Example, example};
use crate::base::deadline::Deadline;
use crate::domain::Domains;
use crate::logic::concrete::Value;
use crate::logic::solver::{Answer, Effort, Query};
use crate::typing::{BlockId, Graph};

#[derive(Clone, Copy)]
pub(crate) struct Version<'d> {
    pub domains: &'d Domains,
    pub block: BlockId,
}

/// Asks for arguments on which the first version leaves out a value that the second has.
#[derive(Serialize)]
pub(crate) struct Comparison {
    /// One for each element of the result.
    queries: Vec<Query>,
    /// Where the fields of the arguments are among the variables.
    arguments: std::ops::Range<usize>,
    effort: Effort,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Tighter {
    Never,
    /// With the fields of the arguments.
    On(Vec<Value>),
    Undecided,
}

impl<'d> Version<'d> {
    fn fields(self) -> Vec<&'d str> {
        let carrier = &self.domains.carriers[self.domains.blocks[self.block].domain];
        carrier.fields.iter().map(|field| &*field.name).collect()
    }

    pub fn example(self, arguments: &[Value]) -> Example {
        example(self.domains, self.block, arguments, None)
    }
}

impl Comparison {
    /// `None` unless the two take and give elements with the same fields.
    pub fn new(first: Version, second: Version, effort: Effort) -> Option<Self> {
        (first.fields() == second.fields()).then_some(())?;
        let [firsts, seconds] =
            [first, second].map(|version| Slack::of(version.domains, version.block));
        let (firsts, seconds) =
            firsts.zip(seconds).filter(|(a, b)| a[0].variables == b[0].variables)?;
        let query = |(first, second): (&Slack, &Slack)| {
            let mut graph = Graph::default();
            let variables = graph.variables(&first.variables);
            let formulas =
                [&first.are_arguments_valid, &second.are_arguments_valid, &second.result_has_probe];
            let premises = formulas.map(|formula| graph.call(formula, &variables));
            let fails = [first, second].map(|slack| graph.call(&slack.fails, &variables));
            let succeed = fails.map(|fails| graph.not(fails));
            let has_probe = graph.call(&first.result_has_probe, &variables);
            let lacks_probe = graph.not(has_probe);
            let goal =
                if has_probe == premises[2] { graph.chain(false, Vec::new()) } else { lacks_probe };
            Query::new(&graph.nodes, &first.variables, &[&premises[..], &succeed].concat(), goal)
        };
        let (queries, arguments) = (
            firsts.iter().zip(&seconds).map(query).collect(),
            firsts[0].members..firsts[0].smaller.start,
        );
        Some(Self { queries, arguments, effort })
    }

    pub fn answer(&self, deadline: Deadline) -> Tighter {
        let mut tighter = Tighter::Never;
        for query in &self.queries {
            match query.decide(self.effort, deadline) {
                Answer::Found(values) => {
                    return Tighter::On(values[self.arguments.clone()].to_vec());
                }
                Answer::Undecided => tighter = Tighter::Undecided,
                Answer::Impossible => {}
            }
        }
        tighter
    }
}
