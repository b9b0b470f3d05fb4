//! The terms that may stand for a member of an operand. Any term is sound for that, since what is
//! said of it is said only for the case that it is a member.

use std::ops::Range;

use super::slack::Slack;
use super::universe::combinations;
use crate::base::deadline::Deadline;
use crate::logic::concrete::{NodeId, Op, Type};
use crate::logic::solver::{Answer, Effort, Query};
use crate::typing::Graph;

const MOST_CORNERS: usize = 4;
const MOST_SEEDS: usize = 9;

/// The operands that a member can be of.
pub(super) fn operands_of(slack: &Slack, member: usize) -> Range<usize> {
    let first = slack.operands.len() - slack.members + member;
    if slack.members == 1 { 0..slack.operands.len() } else { first..first + 1 }
}

/// Witnesses with the operators of `contains` keep a query in the same theory.
fn operators(slack: &Slack) -> Vec<Op> {
    let is_bitwise = slack.memberships.iter().any(|formula| formula.uses(Op::is_bitwise));
    let all: &[_] = if is_bitwise {
        &[Op::Not, Op::Or, Op::Xor, Op::And]
    } else {
        &[Op::Neg, Op::Add, Op::Sub]
    };
    all.iter().copied().filter(|op| op.applies_to(slack.variables[0])).collect()
}

fn constants(graph: &mut Graph, ty: Type) -> Vec<NodeId> {
    let small = [1, -1].into_iter().filter_map(|number| ty.integer(number.into()));
    let all = ty.constants().into_iter().map(|(_, value)| value).chain([ty.zero()]).chain(small);
    all.map(|value| graph.constant(value, ty)).collect()
}

/// Each operator on one of `lefts` and one of `rights`.
fn combined(
    graph: &mut Graph,
    operators: &[Op],
    lefts: &[NodeId],
    rights: &[NodeId],
) -> Vec<NodeId> {
    let mut terms = Vec::new();
    for &op in operators {
        for &left in lefts {
            let rights = if op.arity() == 1 { &[left] } else { rights };
            terms.extend(rights.iter().map(|&right| graph.apply(op, left, right)));
        }
    }
    terms
}

/// For each operand, the different small terms that sampling finds to be always members of it.
pub(super) fn corners(
    slack: &Slack,
    graph: &mut Graph,
    variables: &[NodeId],
    effort: Effort,
) -> Vec<Vec<NodeId>> {
    let (Some(first), ty) = (slack.operands.first(), slack.variables[0]) else { return Vec::new() };
    let (unary, binary): (Vec<_>, Vec<_>) =
        operators(slack).into_iter().partition(|op| op.arity() == 1);
    let is_number = |&&field: &&NodeId| graph.nodes.type_of(field) == ty;
    let fields = Vec::from_iter(variables[first.clone()].iter().filter(is_number).copied());
    let negated = combined(graph, &unary, &fields, &[]);
    let mut candidates = [&fields[..], &constants(graph, ty), &negated].concat();
    candidates.extend(combined(graph, &binary, &fields, &[&fields[..], &negated].concat()));
    if let Some(one) = ty.integer(1.into()).filter(|_| binary.contains(&Op::Add)) {
        let one = graph.constant(one, ty);
        candidates.extend(combined(graph, &binary, &candidates.clone(), &[one]));
    }
    let premises = [&slack.are_arguments_valid, &slack.memberships[0]]
        .map(|formula| graph.call(formula, variables));
    let can_hold = |graph: &Graph, goal| {
        let query = Query::new(&graph.nodes, &slack.variables, &premises, goal);
        matches!(query.solve(effort.only_sampling(), Deadline::NEVER), Answer::Found(_))
    };
    let mut corners = Vec::new();
    for term in candidates {
        let is_member = graph.call(&slack.memberships[0], &[&[term], &variables[1..]].concat());
        let differences =
            Vec::from_iter(corners.iter().map(|&corner| graph.apply(Op::Ne, corner, term)));
        let is_outside = graph.not(is_member);
        if corners.len() < MOST_CORNERS
            && !can_hold(graph, is_outside)
            && differences.into_iter().all(|differs| can_hold(graph, differs))
        {
            corners.push(term);
        }
    }
    let formulas = Vec::from_iter(corners.iter().map(|&corner| graph.nodes.formula(corner)));
    let of_operand = |operand: &Range<usize>| {
        let mut renamed = variables.to_vec();
        renamed.copy_within(operand.clone(), first.start);
        formulas.iter().map(|formula| graph.call(formula, &renamed)).collect()
    };
    slack.operands.iter().map(of_operand).collect()
}

/// The choices of members to begin with.
pub(super) fn seeds(slack: &Slack, corners: &[Vec<NodeId>]) -> Vec<Vec<NodeId>> {
    let choices = Vec::from_iter(
        (0..slack.members).map(|member| corners[operands_of(slack, member)].concat()),
    );
    combinations(&choices).take(MOST_SEEDS).collect()
}

/// All terms to choose from, the more promising first.
pub(super) fn terms(
    slack: &Slack,
    graph: &mut Graph,
    variables: &[NodeId],
    corners: &[Vec<NodeId>],
    bit: Option<NodeId>,
) -> Vec<NodeId> {
    let (ty, operators, corners) = (slack.variables[0], operators(slack), corners.concat());
    if slack.members == 0 {
        return Vec::new();
    }
    let probe = variables[slack.probe()];
    let probe = graph.nodes.type_of(probe).casts_to(ty).then(|| graph.cast(probe, ty));
    let fields = variables[slack.members..slack.smaller.start].iter().copied();
    let fields = Vec::from_iter(fields.filter(|&field| graph.nodes.type_of(field) == ty));
    let (probe, constants) = (probe.as_slice(), constants(graph, ty));
    let bit = Vec::from_iter(bit.map(|bit| graph.cast(bit, ty)));
    let mut all = [&corners[..], &combined(graph, &[Op::Xor], &corners, &bit), probe].concat();
    let leaves = [&corners[..], probe, &constants, &fields].concat();
    // What solves the operation for one operand is more often right than by chance.
    for ends in [probe, &constants[..2.min(constants.len())]] {
        all.extend(combined(graph, &operators, ends, &corners));
        all.extend(combined(graph, &operators, &corners, ends));
    }
    all.extend([&leaves[..], &combined(graph, &operators, &leaves, &leaves)].concat());
    indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
}
