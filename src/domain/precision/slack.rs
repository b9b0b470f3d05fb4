//! The formulas that say that a smaller element would do in place of one that a block gives.

use std::ops::Range;

use serde::Serialize;

use crate::domain::lower::{Lowered, Lowering};
use crate::domain::obligation::Statement;
use crate::domain::{Domains, Role};
use crate::logic::concrete::{Formula, NodeId, Op, Type};
use crate::typing::{BlockId, Sort};

/// The variables are, in order: a member of each operand; the fields of the arguments; whether the
/// smaller element is empty, and its fields; and a probe, which is any value of a result. For a
/// test, the smaller element is the outcome that it drops.
#[derive(Serialize)]
pub(crate) struct Slack {
    pub variables: Vec<Type>,
    pub members: usize,
    /// The variables of each argument that is an element.
    pub operands: Vec<Range<usize>>,
    /// For each of those, whether it contains the first member.
    pub memberships: Vec<Formula>,
    pub smaller: Range<usize>,
    pub are_arguments_valid: Formula,
    /// Always false, if the block is sound.
    pub fails: Formula,
    pub is_smaller_valid: Formula,
    pub result_has_probe: Formula,
    pub smaller_has_probe: Formula,
    /// Whether the members are of their operands, and lead to a value that the result must contain.
    pub applies: Formula,
    pub value: Formula,
}

impl Slack {
    /// One for each element of the result. `None` if the block is too large.
    pub fn of(domains: &Domains, id: BlockId) -> Option<Vec<Self>> {
        let count = match &domains.blocks[id].routine.result {
            Sort::Tuple(components) => components.len(),
            _ => 1,
        };
        (0..count).map(|component| Self::new(domains, id, component)).collect()
    }

    fn new(domains: &Domains, id: BlockId, component: usize) -> Option<Self> {
        let mut statement = Statement::new(domains, id);
        let (block, arguments) = (statement.block, statement.parameters().to_vec());
        let members = statement.inputs.members.clone();
        let Lowered { parts: result, failure } = statement.lowering.call(id, arguments.clone());
        let applies = statement.claim(&result).premises;
        let value = match (&block.role, statement.concrete()) {
            (Role::Transfer(_) | Role::Convert(_), Some((value, _))) => value,
            _ => members[component],
        };
        let (mut operands, mut memberships, mut valid) = (Vec::new(), Vec::new(), Vec::new());
        let mut next = members.len();
        for (sort, parts) in statement.sorts.clone().iter().zip(&arguments) {
            let &Sort::Element(domain) = sort else { continue };
            let count = statement.lowering.fields(sort, parts).len();
            operands.push(next..next + count);
            next += count;
            memberships.push(statement.contains(domain, parts, members[0]));
            valid.push(statement.lowering.is_well_formed(sort, parts));
        }
        let (sort, given) =
            statement.lowering.components(&block.routine.result, &result).remove(component);
        let smaller = smaller_element(&mut statement.lowering, &sort, &mut Lowering::variable);
        let end = statement.lowering.variables.len();
        let probe = statement.lowering.variable(statement.lowering.graph.nodes.type_of(value));
        let [is_smaller_valid, result_has_probe, smaller_has_probe] = match sort {
            Sort::Element(domain) => [
                statement.lowering.is_well_formed(&sort, &smaller),
                statement.contains(domain, given, probe),
                statement.contains(domain, &smaller, probe),
            ],
            _ => {
                let lowering = &mut statement.lowering;
                let is_allowed = lowering.graph.choose(probe, given[0], given[1]);
                let is_kept = lowering.graph.apply(Op::Ne, probe, smaller[0]);
                [lowering.truth(true), is_allowed, lowering.all([is_allowed, is_kept])]
            }
        };
        let lowering = &mut statement.lowering;
        let (are_arguments_valid, applies) = (lowering.all(valid), lowering.all(applies));
        let formula = |root| lowering.graph.nodes.formula(root);
        (!lowering.is_too_large()).then(|| Self {
            variables: lowering.variables.clone(),
            // The value of `abstract` is its argument.
            members: if block.role == Role::Abstract { 0 } else { members.len() },
            operands,
            memberships: memberships.into_iter().map(formula).collect(),
            smaller: next..end,
            are_arguments_valid: formula(are_arguments_valid),
            fails: formula(failure.condition),
            is_smaller_valid: formula(is_smaller_valid),
            result_has_probe: formula(result_has_probe),
            smaller_has_probe: formula(smaller_has_probe),
            applies: formula(applies),
            value: formula(value),
        })
    }

    pub fn probe(&self) -> usize {
        self.smaller.end
    }
}

pub(super) fn smaller_element<'d>(
    lowering: &mut Lowering<'d>,
    sort: &Sort,
    scalar: &mut dyn FnMut(&mut Lowering<'d>, Type) -> NodeId,
) -> Vec<NodeId> {
    let mut parts = vec![scalar(lowering, Type::Boolean)];
    if let Sort::Element(_) = sort {
        parts.extend(&lowering.build(sort, scalar)[1..]);
    }
    parts
}
