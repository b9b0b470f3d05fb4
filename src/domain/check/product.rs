//! The blocks of a reduced product (Cousot and Cousot, POPL 1979): each factor's own, and then the
//! reductions. They are sound if those are.

use heck::ToLowerCamelCase;

use super::body::Builder;
use super::derived;
use super::plan::Planned;
use crate::domain::{Origin, Role};
use crate::logic::concrete::NodeId;
use crate::syntax::ast::Factor;
use crate::typing::{Callee, DomainId, Sort};

/// `KnownBits * Interval` has the fields `knownBits` and `interval`.
pub(crate) fn field_names(factors: &[Factor]) -> Vec<String> {
    let mut names = Vec::new();
    for factor in factors {
        let stem = factor.name.text.to_lower_camel_case();
        let mut candidates =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        names.push(candidates.find(|name| !names.contains(name)).expect("numbers never run out"));
    }
    names
}

pub(super) fn derive(builder: &mut Builder, factors: &[DomainId], all: &[Planned]) -> Origin {
    let Planned { role, name, domain, parameters: sorts, .. } = builder.planned;
    let (parameters, element) = (builder.parameters.clone(), Sort::Element(*domain));
    if role.operation().is_some_and(|operation| operation.op.is_none()) {
        return derived::derive(builder, all);
    } else if *role == Role::Reduced {
        let reduced = reduce(builder, parameters, all);
        let product = builder.expressions.call_node(Callee::Build, reduced, element);
        builder.give(product);
        return Origin::Derived;
    }
    let in_factor = |(position, &factor): (usize, &DomainId)| {
        let argument = |(&parameter, sort): (&NodeId, &Sort)| match sort {
            Sort::Element(_) => builder.expressions.part(parameter, position),
            _ => parameter,
        };
        let arguments: Vec<_> = parameters.iter().zip(sorts).map(argument).collect();
        match builder.carriers[factor].signature(name) {
            Some(_) => builder.expressions.call_block(factor, name, &arguments),
            // Only `backward` can be missing.
            None => builder.together(arguments[1..].to_vec()),
        }
    };
    let results: Vec<_> = factors.iter().enumerate().map(in_factor).collect();
    let result = match role {
        Role::Contains | Role::Order => builder.expressions.graph.chain(true, results),
        // A reduction could undo a widening, and so keep it from ending.
        Role::Top | Role::Abstract | Role::Widen => {
            builder.expressions.call_node(Callee::Build, results, element)
        }
        Role::Transfer(operation) if operation.is_test => {
            let [can_be_true, can_be_false] = [true, false].map(|truth| {
                let each = results.iter().map(|&outcome| builder.can_be(outcome, truth)).collect();
                builder.expressions.graph.chain(true, each)
            });
            builder.outcome(can_be_true, can_be_false)
        }
        _ => {
            let by_factor: Vec<_> =
                results.into_iter().map(|result| builder.apart(result)).collect();
            let reduced = (0..by_factor[0].len()).map(|operand| {
                builder.call(
                    "reduced",
                    &Vec::from_iter(by_factor.iter().map(|elements| elements[operand])),
                )
            });
            let reduced = reduced.collect();
            builder.together(reduced)
        }
    };
    builder.give(result);
    Origin::Derived
}

fn reduce(builder: &mut Builder, mut elements: Vec<NodeId>, all: &[Planned]) -> Vec<NodeId> {
    for signature in &builder.carriers[builder.planned.domain].signatures {
        let Role::Reduce(positions) = &all[signature.block].role else { continue };
        let arguments: Vec<_> = positions.iter().map(|&position| elements[position]).collect();
        let sharpened = builder.call(&signature.name, &arguments);
        positions
            .iter()
            .zip(builder.apart(sharpened))
            .for_each(|(&position, element)| elements[position] = element);
    }
    elements
}
