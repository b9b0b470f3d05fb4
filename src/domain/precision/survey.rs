//! Runs a block on the elements of a narrow type, and counts the results that are exact.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::specification::{Purpose, Specification};
use super::universe::{Universe, ValueSet};
use crate::domain::Domains;
use crate::domain::obligation::Statement;
use crate::logic::concrete::{NodeId, Nodes, Value};
use crate::typing::BlockId;

/// Two intervals on 4 bits can be chosen in 18,496 ways.
const MOST_ARGUMENTS: usize = 20_000;
const MOST_SAMPLES: usize = 5_000;
const MOST_HINTS: usize = 6;

#[derive(Serialize)]
pub(crate) struct Survey {
    pub universe: Arc<Universe>,
    specification: Specification,
    nodes: Nodes,
    /// How many variables come before the fields of the arguments.
    unused: usize,
    /// For each element of the result, whether it is empty, and its fields. Or the two outcomes.
    results: Vec<Vec<NodeId>>,
}

/// How many choices of arguments give a result for which no smaller one would do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Share {
    pub bits: u8,
    pub exact: usize,
    pub of: usize,
    /// Whether those are all that there are.
    pub is_exhaustive: bool,
    /// How many values the results have in all.
    pub values: u64,
}

/// Arguments on which a smaller result would do.
pub(super) struct Hint {
    /// Which element of the result.
    pub component: usize,
    /// The fields of the arguments. Then whether the smaller element is empty, and its fields; or
    /// else the outcome that is impossible.
    pub values: Vec<Value>,
}

impl Survey {
    pub fn new(domains: &Domains, id: BlockId, universe: &Arc<Universe>) -> Option<Self> {
        let block = &domains.blocks[id];
        let specification = Specification::new(domains, block.domain, &block.role, universe)?;
        let mut statement = Statement::new(domains, id);
        let (arguments, lowering) = (statement.parameters().to_vec(), &mut statement.lowering);
        let result = lowering.call(id, arguments).parts;
        let components = lowering.components(&block.routine.result, &result).into_iter();
        let roots = Vec::from_iter(components.map(|(sort, parts)| match specification.purpose {
            Purpose::Test => parts.to_vec(),
            _ => [vec![parts[0]], lowering.fields(&sort, parts)].concat(),
        }));
        let (nodes, copies) = lowering.graph.nodes.excerpt(&roots.concat());
        let results = copies.chunks(roots[0].len()).map(<[_]>::to_vec).collect();
        let is_abstract = specification.purpose == Purpose::Abstract;
        let unused = if is_abstract { 0 } else { statement.inputs.members.len() };
        let survey = Self { universe: Arc::clone(universe), specification, nodes, unused, results };
        (!statement.lowering.is_too_large()).then_some(survey)
    }

    fn fields(&self, arguments: &[usize]) -> Vec<Value> {
        let universe = &self.universe;
        let fields = |&id: &usize| match self.specification.purpose {
            Purpose::Abstract => vec![universe.values[id].clone()],
            _ => universe.field_values(&universe.elements[id].fields),
        };
        arguments.iter().flat_map(fields).collect()
    }

    /// What the block's results contain. `None` if one is no element of the universe.
    pub fn run(&self, arguments: &[usize]) -> Option<Vec<ValueSet>> {
        let variables = [vec![Value::FALSE; self.unused], self.fields(arguments)].concat();
        let values = self.nodes.evaluate(&variables);
        let members = |parts: &Vec<NodeId>| {
            if self.specification.purpose == Purpose::Test {
                let is_allowed = |outcome: &usize| values.truth(parts[1 - outcome]) == Some(true);
                return Some((0..2).filter(is_allowed).collect());
            } else if values.truth(parts[0])? {
                return Some(ValueSet::default());
            }
            let fields =
                parts[1..].iter().map(|&part| Some(self.universe.position(values.get(part)?)));
            let fields: smallvec::SmallVec<[_; 4]> = fields.collect::<Option<_>>()?;
            Some(self.universe.element(fields.into_iter())?.members)
        };
        self.results.iter().map(members).collect()
    }

    /// The values of [`Hint`] that follow the arguments, if a smaller result would do.
    fn smaller(&self, required: ValueSet, result: ValueSet) -> Option<Vec<Value>> {
        let universe = &self.universe;
        if required.len() >= result.len() {
            return None;
        } else if self.specification.purpose == Purpose::Test {
            let impossible = result.iter().find(|&outcome| !required.contains(outcome))?;
            return Some(vec![Value::Boolean(impossible == 1)]);
        }
        let least = universe.least_between(required, result)?;
        let is_empty = required.len() == 0;
        (is_empty || least.members != result).then(|| {
            [vec![Value::Boolean(is_empty)], universe.field_values(&least.fields)].concat()
        })
    }

    pub(super) fn count(&self) -> (Share, Vec<Hint>) {
        let (universe, specification) = (&*self.universe, &self.specification);
        let (mut all, is_exhaustive) = specification.arguments(universe, MOST_ARGUMENTS);
        all.truncate(if is_exhaustive { MOST_ARGUMENTS } else { MOST_SAMPLES });
        let is_exhaustive = is_exhaustive && universe.has_every_element();
        let mut share =
            Share { bits: universe.machine.bits, exact: 0, of: 0, is_exhaustive, values: 0 };
        let (mut loose, mut known) = (Vec::new(), rustc_hash::FxHashMap::default());
        for arguments in &all {
            let Some(results) = self.run(arguments) else { continue };
            share.of += 1;
            share.values += results.iter().map(|result| u64::from(result.len())).sum::<u64>();
            let mut pairs =
                specification.required(universe, arguments).into_iter().zip(results).enumerate();
            let found = pairs.find(|&(_, pair)| {
                known.entry(pair).or_insert_with(|| self.smaller(pair.0, pair.1)).is_some()
            });
            match found {
                Some((component, pair)) => loose.push((arguments, component, pair)),
                None => share.exact += 1,
            }
        }
        let weight = |&id: &usize| match specification.purpose {
            Purpose::Abstract => id,
            _ => {
                4 * universe.elements[id].members.len() as usize
                    + universe.weight(&universe.elements[id].fields)
            }
        };
        loose.sort_by_cached_key(|(arguments, ..)| arguments.iter().map(weight).sum::<usize>());
        // The simplest may all depend on the width, so later ones are taken too.
        let chosen = std::iter::successors(Some(0), |at| Some(4 * at + 1)).take(MOST_HINTS);
        let hints = chosen.map_while(|at| loose.get(at)).map(|&(arguments, component, pair)| {
            let smaller = known[&pair].clone().expect("it is loose");
            Hint { component, values: [self.fields(arguments), smaller].concat() }
        });
        (share, hints.collect())
    }

    #[cfg(feature = "cli")]
    pub fn share(&self) -> Share {
        let (share, _) = self.count();
        share
    }
}
