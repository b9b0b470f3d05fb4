//! What an operation truly gives on the elements of a narrow type.

use fastrand::Rng;
use serde::Serialize;

use super::universe::{MOST_TUPLES, Universe, ValueSet, product, tuples};
use crate::domain::{Domains, Lowering, Role};
use crate::logic::concrete::Formula;
use crate::typing::DomainId;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) enum Purpose {
    Abstract,
    Join,
    Meet,
    Operator,
    Test,
    Narrow(bool),
    Backward,
}

/// What the results of a block must contain.
#[derive(Clone, Serialize)]
pub(crate) struct Specification {
    pub purpose: Purpose,
    pub arity: usize,
    /// What the operation gives on each tuple of values, if it has a result.
    pub results: Vec<Option<u8>>,
}

/// The formulas of what an operation computes, and of where it has no result.
pub(crate) fn meaning(domains: &Domains, domain: DomainId, role: &Role) -> Option<[Formula; 2]> {
    let (operation, mut lowering) = (role.operation()?, Lowering::new(domains));
    let operands =
        (0..operation.arity).map(|_| vec![lowering.variable(domains.carriers[domain].ty)]);
    let operands = operands.collect();
    let result = lowering.call(operation.meaning, operands);
    Some([result.parts[0], result.failure.condition].map(|root| lowering.graph.nodes.formula(root)))
}

impl Specification {
    pub fn new(
        domains: &Domains,
        domain: DomainId,
        role: &Role,
        universe: &Universe,
    ) -> Option<Self> {
        let (purpose, arity) = match role {
            Role::Abstract => (Purpose::Abstract, 1),
            Role::Join => (Purpose::Join, 2),
            Role::Meet => (Purpose::Meet, 2),
            Role::Transfer(operation) if operation.is_test => (Purpose::Test, operation.arity),
            Role::Transfer(operation) => (Purpose::Operator, operation.arity),
            Role::Narrow(operation, outcome) => (Purpose::Narrow(*outcome), operation.arity),
            Role::Backward(operation) => (Purpose::Backward, operation.arity),
            _ => return None,
        };
        let (sizes, mut results) = (vec![universe.values.len(); arity], Vec::new());
        if let Some([value, fails]) = meaning(domains, domain, role) {
            (product(&sizes) <= MOST_TUPLES).then_some(())?;
            results.extend(tuples(&sizes).map(|positions| {
                let operands =
                    Vec::from_iter(positions.iter().map(|&at| universe.values[at].clone()));
                let result = value.evaluate(&operands).filter(|_| !fails.holds(&operands))?;
                Some(universe.position(&result) as u8)
            }));
        }
        Some(Self { purpose, arity, results })
    }

    /// Each choice of arguments if there are at most so many, and otherwise a sample. An argument is
    /// an element's position, or that of `abstract` a value's.
    pub fn arguments(&self, universe: &Universe, most: usize) -> (Vec<Vec<usize>>, bool) {
        let choices = if self.purpose == Purpose::Abstract {
            universe.values.len()
        } else {
            universe.elements.len()
        };
        let sizes = vec![choices; self.arity + usize::from(self.purpose == Purpose::Backward)];
        if product(&sizes) <= most {
            return (tuples(&sizes).collect(), true);
        }
        let mut rng = Rng::with_seed(0);
        let sample = (0..most).map(|_| sizes.iter().map(|&size| rng.usize(..size)).collect());
        (sample.collect(), false)
    }

    /// For each element of the result, or for the outcome of a test.
    pub fn required(&self, universe: &Universe, arguments: &[usize]) -> Vec<ValueSet> {
        if self.purpose == Purpose::Abstract {
            return vec![ValueSet::from_iter([arguments[0]])];
        }
        let sets = Vec::from_iter(arguments.iter().map(|&id| universe.elements[id].members));
        let count = match self.purpose {
            Purpose::Join => return vec![sets[0].iter().chain(sets[1].iter()).collect()],
            Purpose::Meet => {
                return vec![sets[0].iter().filter(|&at| sets[1].contains(at)).collect()];
            }
            Purpose::Narrow(_) | Purpose::Backward => self.arity,
            _ => 1,
        };
        let mut required = vec![ValueSet::default(); count];
        let operands = &sets[sets.len() - self.arity..];
        each_tuple(operands, &mut Vec::new(), &mut |members| {
            let number = members.iter().fold(0, |number, at| number * universe.values.len() + at);
            let Some(result) = self.results[number].map(usize::from) else { return };
            let is_kept = match self.purpose {
                Purpose::Narrow(outcome) => result == usize::from(outcome),
                Purpose::Backward => sets[0].contains(result),
                _ => return required[0].insert(result),
            };
            if is_kept {
                required.iter_mut().zip(members).for_each(|(set, &member)| set.insert(member));
            }
        });
        required
    }
}

fn each_tuple(sets: &[ValueSet], chosen: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
    let Some((first, rest)) = sets.split_first() else { return visit(chosen) };
    for member in first.iter() {
        chosen.push(member);
        each_tuple(rest, chosen, visit);
        chosen.pop();
    }
}
