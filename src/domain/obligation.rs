//! What must be true of a written block, as queries whose answers would be counterexamples.

use serde::{Deserialize, Serialize};

use super::lower::{Cut, Lowering, Parts, Summarised};
use super::{Block, Domains, Role};
use crate::base::deadline::Deadline;
use crate::logic::concrete::{NodeId, Op, Type, Value};
use crate::logic::solver::{Answer, Effort, Query};
use crate::typing::{BlockId, DomainId, Sort};

/// For how many choices of members one call is taken to be sound.
const MOST_CONTRACTS: usize = 4;

/// It has no names and no places, so its finding can be cached.
#[derive(Clone, Serialize)]
pub(crate) struct Obligation {
    /// That the block fails, and that it loses a value. Their first variables are the members, and
    /// the rest the fields of the arguments.
    pub queries: Vec<Query>,
    /// Easier queries that together imply those: loops are cut at their invariants, and the operators
    /// that the block calls are taken to be sound. Each step has several ways, of which one is enough.
    steps: Vec<Vec<Query>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Finding {
    Proved,
    Refuted(Vec<Value>),
    /// With whether a loop's invariant is too weak or false.
    Undecided {
        is_not_inductive: bool,
    },
}

/// A block's arguments, and the values that it must not lose.
pub(super) struct Inputs {
    pub members: Vec<NodeId>,
    pub arguments: Vec<Parts>,
}

/// Where a block is sound for its inputs.
pub(super) struct Claim {
    /// For each operand, that it contains its member; then what else is given.
    pub premises: Vec<NodeId>,
    pub conclusion: NodeId,
}

impl Obligation {
    /// `None` if the block is too large.
    pub fn new(domains: &Domains, block: BlockId) -> Option<Self> {
        let queries = Statement::new(domains, block).queries(None)?;
        let (loops, mut steps) = (domains.blocks[block].routine.invariants().count(), Vec::new());
        let rounds = (0..loops).flat_map(|passed| [(passed, true), (passed, false)]);
        for (passed, is_first_round) in rounds.chain([(loops, true)]) {
            let way = |summarises: bool| {
                let mut statement = Statement::new(domains, block);
                statement.lowering.summarised = summarises.then(Vec::new);
                let members = statement.inputs.members.clone();
                statement.queries(Some(Cut { members: &members, passed, is_first_round }))
            };
            let ways = [way(true), (loops > 0).then(|| way(false)).flatten()];
            let ways = Vec::from_iter(ways.into_iter().flatten());
            steps.extend(
                (0..queries.len())
                    .map(|kind| Vec::from_iter(ways.iter().map(|way| way[kind].clone()))),
            );
        }
        Some(Self { queries, steps })
    }

    /// Equal for equal obligations.
    pub fn bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data can be serialised")
    }

    pub fn decide(&self, effort: Effort, deadline: Deadline) -> Finding {
        // A step's answer refutes nothing, so it is not worth a random search.
        let solving = effort.without_sampling();
        let mut answers = self.steps.iter().map(|ways| {
            let mut last = Answer::Undecided;
            ways.iter().take_while(|_| !deadline.has_passed()).any(|way| {
                last = way.solve(solving, deadline);
                last == Answer::Impossible
            });
            last
        });
        let Some(failed_step) = answers.find(|answer| *answer != Answer::Impossible) else {
            return Finding::Proved;
        };
        let mut finding = Finding::Proved;
        for query in &self.queries {
            match query.decide(effort, deadline) {
                Answer::Found(values) => return Finding::Refuted(values),
                Answer::Impossible => {}
                Answer::Undecided => {
                    let is_not_inductive = matches!(failed_step, Answer::Found(_))
                        && self.steps.len() > self.queries.len();
                    finding = Finding::Undecided { is_not_inductive };
                }
            }
        }
        finding
    }

    /// A counterexample made from one of the same block on a narrower type.
    pub fn widen(&self, narrow: &Self, values: &[Value], effort: Effort) -> Option<Vec<Value>> {
        self.queries.iter().find_map(|query| {
            match query.widen(&narrow.queries[0].variables, values, effort) {
                Answer::Found(wide) => Some(wide),
                _ => None,
            }
        })
    }
}

/// A block with its inputs, which are variables or else the values of a counterexample.
pub(super) struct Statement<'d> {
    domains: &'d Domains,
    id: BlockId,
    pub block: &'d Block,
    pub lowering: Lowering<'d>,
    pub inputs: Inputs,
    /// Of the arguments.
    pub sorts: Vec<Sort>,
}

impl<'d> Statement<'d> {
    pub fn new(domains: &'d Domains, id: BlockId) -> Self {
        Self::on(domains, id, &mut |lowering, ty| lowering.variable(ty))
    }

    pub fn on(
        domains: &'d Domains,
        id: BlockId,
        scalar: &mut dyn FnMut(&mut Lowering, Type) -> NodeId,
    ) -> Self {
        let (block, mut lowering) = (&domains.blocks[id], Lowering::new(domains));
        let ty = domains.carriers[block.domain].ty;
        let members: Vec<_> =
            (0..block.role.members()).map(|_| scalar(&mut lowering, ty)).collect();
        let parameters = block.routine.parameters.iter();
        let mut sorts: Vec<_> =
            parameters.map(|parameter| block.routine.sort_of(parameter.node)).collect();
        if block.role == Role::Rank {
            // It is about the two arguments of `widen`.
            sorts.push(sorts[0].clone());
        }
        let argument = |sort: &Sort| match sort {
            Sort::Scalar(_) => vec![members[0]],
            _ => lowering.build(sort, &mut |lowering, ty| scalar(lowering, ty)),
        };
        let inputs = Inputs { arguments: sorts.iter().map(argument).collect(), members };
        Self { domains, id, block, lowering, inputs, sorts }
    }

    /// The arguments of the block itself.
    pub fn parameters(&self) -> &[Parts] {
        &self.inputs.arguments[..self.block.routine.parameters.len()]
    }

    fn queries(mut self, cut: Option<Cut>) -> Option<Vec<Query>> {
        let arguments = self.parameters().to_vec();
        let run = self.lowering.run(self.id, &arguments, cut);
        let Claim { premises: given, conclusion } = self.claim(&run.result.parts);
        let is_checked = self.block.role != Role::Invariant;
        let arguments = self.sorts.iter().zip(&self.inputs.arguments).filter(|_| is_checked);
        let valid: Vec<_> =
            arguments.map(|(sort, parts)| self.lowering.is_well_formed(sort, parts)).collect();

        let contracts = self.contracts()?;
        let lowering = &mut self.lowering;
        let (are_members, assumed) =
            (lowering.all(given.clone()), lowering.all(run.assumed_invariants));
        // An invariant is proved only for members, but a block must not fail on any element.
        let either = [lowering.graph.not(are_members), assumed];
        let failure_premises =
            [&valid[..], &run.ranges, &contracts, &[lowering.any(either)]].concat();

        let has_returned = if cut.is_some() { run.has_returned } else { lowering.truth(true) };
        let wrong_result = [has_returned, lowering.graph.not(conclusion)];
        let wrong_result = lowering.all(wrong_result);
        let loses = lowering.any([wrong_result, run.breaks_invariant]);
        let mut premises = given;
        for (position, valid) in valid.into_iter().enumerate() {
            match premises.get_mut(position) {
                Some(premise) => *premise = lowering.all([valid, *premise]),
                None => premises.push(valid),
            }
        }
        premises.extend(run.ranges.into_iter().chain([assumed]).chain(contracts));

        let both = [(failure_premises, run.result.failure.condition), (premises, loses)];
        let queries = both.map(|(premises, goal)| lowering.query(&premises, goal));
        (!lowering.is_too_large()).then_some(queries.into())
    }

    /// That each summarised call is sound for the members that its arguments are known to have.
    /// `None` if summaries were asked for, and there are none or one would say nothing.
    fn contracts(&mut self) -> Option<Vec<NodeId>> {
        let Some(calls) = self.lowering.summarised.take() else { return Some(Vec::new()) };
        let mut contracts = Vec::new();
        for Summarised { block, arguments, result } in calls {
            let callee = &self.domains.blocks[block];
            let mut choices = vec![Vec::new()];
            for element in &arguments {
                let known = self.lowering.memberships.iter().filter(|(known, _)| known == element);
                let longer = known.flat_map(|&(_, member)| {
                    choices.iter().map(move |chosen| [&chosen[..], &[member]].concat())
                });
                choices = longer.take(MOST_CONTRACTS).collect();
            }
            (!choices.is_empty()).then_some(())?;
            contracts.push(self.lowering.is_well_formed(&callee.routine.result, &result));
            for members in choices {
                let meaning = callee.role.operation().expect("it is an operator").meaning;
                let concrete = self
                    .lowering
                    .call(meaning, members.iter().map(|&member| vec![member]).collect());
                let mut either = vec![
                    concrete.failure.condition,
                    self.contains(callee.domain, &result, concrete.parts[0]),
                ];
                for (element, &member) in arguments.iter().zip(&members) {
                    let is_member = self.contains(callee.domain, element, member);
                    // The callee is proved only on elements, and a branch that is not taken may build others.
                    let is_valid = self.lowering.is_well_formed(&callee.routine.result, element);
                    let applies = self.lowering.all([is_valid, is_member]);
                    either.push(self.lowering.graph.not(applies));
                }
                contracts.push(self.lowering.any(either));
            }
        }
        Some(contracts).filter(|contracts| !contracts.is_empty())
    }

    pub fn contains(&mut self, domain: DomainId, element: &[NodeId], value: NodeId) -> NodeId {
        self.lowering.holds(domain, "contains", vec![element.to_vec(), vec![value]])
    }

    /// Whether each element of a tuple, or the one element, contains its value.
    fn each_contains(&mut self, result: &[NodeId], values: &[NodeId]) -> NodeId {
        let elements = self.lowering.components(&self.block.routine.result, result);
        let contained =
            elements.into_iter().zip(values.iter().cycle()).map(|((sort, element), &value)| {
                let Sort::Element(domain) = sort else { unreachable!("the block gives elements") };
                self.contains(domain, element, value)
            });
        let contained: Vec<_> = contained.collect();
        self.lowering.all(contained)
    }

    /// What the block's operation gives on the members, and whether it has a result.
    pub fn concrete(&mut self) -> Option<(NodeId, NodeId)> {
        let members = self.inputs.members.iter().map(|&member| vec![member]).collect();
        if let Role::Convert(target) = self.block.role {
            let cast =
                self.lowering.graph.cast(self.inputs.members[0], self.domains.carriers[target].ty);
            return Some((cast, self.lowering.truth(true)));
        }
        let result = self.lowering.call(self.block.role.operation()?.meaning, members);
        Some((result.parts[0], self.lowering.graph.not(result.failure.condition)))
    }

    pub fn claim(&mut self, result: &[NodeId]) -> Claim {
        let (role, members) = (&self.block.role, self.inputs.members.clone());
        let concrete = self.concrete();
        let values = match (role, concrete) {
            (Role::Backward(_), Some((value, _))) => [&[value], &members[..]].concat(),
            _ => members.clone(),
        };
        let operands = self.sorts.clone().into_iter().zip(self.inputs.arguments.clone());
        let membership =
            operands.zip(values.iter().cycle()).filter_map(|((sort, element), &value)| {
                let Sort::Element(domain) = sort else { return None };
                (*role != Role::Contains).then(|| self.contains(domain, &element, value))
            });
        let mut premises: Vec<_> = membership.collect();
        premises.extend(concrete.map(|(_, is_defined)| is_defined));
        let conclusion = match (role, concrete) {
            (Role::Transfer(operation), Some((truth, _))) if operation.is_test => {
                self.lowering.graph.choose(truth, result[0], result[1])
            }
            (Role::Transfer(_) | Role::Convert(_), Some((value, _))) => {
                self.each_contains(result, &[value])
            }
            (&Role::Narrow(_, outcome), Some((truth, _))) => {
                premises.push(if outcome { truth } else { self.lowering.graph.not(truth) });
                self.each_contains(result, &members)
            }
            (Role::Join | Role::Widen, _) => {
                let in_either = self.lowering.any(premises);
                premises = vec![self.lowering.truth(true), in_either];
                self.each_contains(result, &members)
            }
            // No premise may depend on the result, which a run that is cut at an invariant lacks.
            (Role::Order, _) => {
                let in_second = std::mem::replace(&mut premises[1], self.lowering.truth(true));
                let either = [self.lowering.graph.not(result[0]), in_second];
                self.lowering.any(either)
            }
            (Role::Rank, _) => self.widening_descends(result),
            (Role::Invariant | Role::Contains, _) => self.lowering.truth(true),
            _ => self.each_contains(result, &members),
        };
        Claim { premises, conclusion }
    }

    /// What `widen` gives on the two arguments, and its rank.
    pub fn widened(&mut self) -> (Parts, Parts) {
        let widen = self.domains.block_named(self.block.domain, "widen");
        let widened = self.lowering.call(widen, self.inputs.arguments.clone()).parts;
        let rank = self.lowering.call(self.id, vec![widened.clone()]).parts;
        (widened, rank)
    }

    /// Whether `widen` keeps its first argument, or lowers the rank in the lexicographic order of
    /// the natural numbers. An empty result has no rank, and could begin the chain again.
    fn widening_descends(&mut self, before: &[NodeId]) -> NodeId {
        let (widened, after) = self.widened();
        let lowering = &mut self.lowering;
        let mut descends = lowering.truth(false);
        for (&old, &new) in before.iter().zip(&after).rev() {
            let ty = lowering.graph.nodes.type_of(new);
            let zero = lowering.graph.constant(ty.zero(), ty);
            let [is_less, is_natural, is_same] = [(Op::Lt, old), (Op::Ge, zero), (Op::Eq, old)]
                .map(|(op, other)| lowering.graph.apply(op, new, other));
            let either = [lowering.all([is_less, is_natural]), lowering.all([is_same, descends])];
            descends = lowering.any(either);
        }
        let has_rank = lowering.graph.not(widened[0]);
        let is_kept = lowering.are_equal(&self.sorts[0], &widened, &self.inputs.arguments[0]);
        let descends = lowering.all([has_rank, descends]);
        lowering.any([is_kept, descends])
    }
}

impl Role {
    /// How many values an obligation is about.
    pub(super) fn members(&self) -> usize {
        match self {
            Self::Invariant | Self::Rank | Self::Meaning | Self::Reduced => 0,
            _ => self.operation().map_or(1, |operation| operation.arity),
        }
    }
}
