//! Replays a counterexample, and words what goes wrong.

use super::lower::{Fault, Lowering};
use super::obligation::{Claim, Statement};
use super::{Block, Domains, Operation, Origin, Role};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::logic::concrete::{NodeId, Value};
use crate::typing::{BlockId, Sort};

pub(crate) struct Refutation {
    pub diagnostic: Diagnostic,
    /// The elements that the block is given.
    pub arguments: Vec<String>,
    /// The members of them that it loses, if that is the fault.
    pub witness: Vec<String>,
}

/// `None` if nothing goes wrong, which would be a bug in the prover.
pub(crate) fn explain(domains: &Domains, id: BlockId, values: &[Value]) -> Option<Refutation> {
    let mut values = values.iter().cloned();
    let mut statement = Statement::on(domains, id, &mut |lowering, ty| {
        lowering.graph.constant(values.next().expect("one for each variable"), ty)
    });
    let (block, parameters) = (statement.block, statement.parameters().to_vec());
    let Origin::Written(header) = block.origin else { return None };
    let run = statement.lowering.run(id, &parameters, None);
    let Claim { premises, conclusion } = statement.claim(&run.result.parts);
    let concrete = statement.concrete().map(|(value, _)| value);
    let widened = (block.role == Role::Rank).then(|| statement.widened());

    let show = |sort: &Sort, parts: &[NodeId]| show(domains, &statement.lowering, sort, parts);
    let scalar = |node: NodeId| show(&Sort::BOOLEAN, &[node]);
    let shown = statement.sorts.iter().zip(&statement.inputs.arguments);
    let arguments: Vec<_> = shown.map(|(sort, parts)| show(sort, parts)).collect();
    let members: Vec<_> = statement.inputs.members.iter().map(|&member| scalar(member)).collect();
    let ty = domains.carriers[block.domain].ty;
    let call = spell_call(domains, block, &arguments);
    let elements =
        statement.sorts.iter().zip(&arguments).filter(|(sort, _)| !matches!(sort, Sort::Scalar(_)));
    let elements = elements.map(|(_, element)| element.clone()).collect();
    let owner =
        format!("{} of {}", quoted(&block.name), quoted(&domains.carriers[block.domain].name));

    if let Some((fault, place)) = run.result.failure.cause {
        let (problem, help) = match fault {
            Fault::DividesByZero => {
                ("divides by zero".to_owned(), "test the divisor in an earlier case")
            }
            Fault::NoCase => ("has no case".to_owned(), "end the block with `_ -> T;`"),
            Fault::ReadsEmpty => {
                ("reads a field of `{}`".to_owned(), "test it first with `isEmpty`")
            }
            Fault::BreaksInvariant(domain, parts) => (
                format!(
                    "builds {}, which breaks the invariant",
                    show(&Sort::Element(domain), &parts)
                ),
                "change the fields, or let an earlier case take these arguments",
            ),
        };
        let diagnostic = Diagnostic::new(Code::BlockFails, format!("{call} {problem}"))
            .at(place.unwrap_or(header), format!("{owner} fails here"))
            .help(help);
        let witness = if parameters.len() > Vec::len(&elements) { members } else { Vec::new() };
        return Some(Refutation { diagnostic, arguments: elements, witness });
    }

    let lowering = &statement.lowering;
    (premises.iter().all(|&premise| lowering.is(premise, true)) && lowering.is(conclusion, false))
        .then_some(())?;
    let result = show(&block.routine.result, &run.result.parts);
    let on_members = |operation: &Operation| operation.spell(ty, &members);
    let (member, value) =
        (members.first().map_or("", |first| first), concrete.map(scalar).unwrap_or_default());
    let message = match (&block.role, widened) {
        (_, Some((widened, rank))) => {
            let element = show(&statement.sorts[0], &widened);
            let rank = if lowering.is(widened[0], true) {
                "none".to_owned()
            } else {
                show(&block.routine.result, &rank)
            };
            format!(
                "widen({}) gives {element}, but the rank goes from {result} to {rank}",
                arguments.join(", ")
            )
        }
        (role, _) => {
            let fact = match role {
                Role::Transfer(operation) | Role::Narrow(operation, _) if operation.is_test => {
                    format!("{} is {value}", on_members(operation))
                }
                Role::Transfer(operation) | Role::Backward(operation) => {
                    format!("{} = {value}", on_members(operation))
                }
                &Role::Convert(target) => {
                    format!("({}) {member} = {value}", domains.carriers[target].ty)
                }
                Role::Join | Role::Widen => format!("that loses {member}, which an argument has"),
                Role::Meet | Role::Reduce(_) => {
                    format!("that loses {member}, which each argument has")
                }
                Role::Order => format!("only the first has {member}"),
                _ => format!("that does not contain {member}"),
            };
            format!("{call} gives {result}, but {fact}")
        }
    };
    let (label, help) = match block.role {
        Role::Rank => (
            format!("{owner} does not show that widening ends"),
            "whenever `widen` changes its first argument, the rank must fall and stay at 0 or above",
        ),
        Role::Order => (
            format!("{owner} is unsound here"),
            "it may be true only if the second has every value of the first",
        ),
        Role::Top | Role::Abstract => {
            (format!("{owner} is unsound here"), "give a larger element, or mend `contains`")
        }
        Role::Narrow(..) | Role::Backward(_) | Role::Reduce(_) | Role::Meet => (
            format!("{owner} is unsound here"),
            "remove fewer values; giving an argument back unchanged is always sound",
        ),
        _ => (
            format!("{owner} is unsound here"),
            "give a larger result for such arguments; `T` is always sound",
        ),
    };
    let diagnostic = Diagnostic::new(Code::UnsoundBlock, message)
        .at(run.case.unwrap_or(header), label)
        .help(help);
    Some(Refutation { diagnostic, arguments: elements, witness: members })
}

pub(super) fn spell_call(domains: &Domains, block: &Block, arguments: &[String]) -> String {
    let ty = domains.carriers[block.domain].ty;
    match &block.role {
        Role::Transfer(operation) => operation.spell(ty, arguments),
        Role::Narrow(operation, true) => format!("narrowing {}", operation.spell(ty, arguments)),
        Role::Narrow(operation, false) => {
            format!("narrowing !({})", operation.spell(ty, arguments))
        }
        Role::Top => "top".to_owned(),
        _ => format!("{}({})", block.name, arguments[..block.routine.parameters.len()].join(", ")),
    }
}

/// The parts are constants.
pub(super) fn show(
    domains: &Domains,
    lowering: &Lowering,
    sort: &Sort,
    parts: &[NodeId],
) -> String {
    let inner = || {
        let inner = lowering.split(sort, parts).into_iter();
        inner
            .map(|(sort, parts)| show(domains, lowering, &sort, parts))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match *sort {
        Sort::Scalar(_) => {
            lowering.graph.nodes.as_constant(parts[0]).map(Value::to_string).unwrap_or_default()
        }
        Sort::Element(_) if lowering.is(parts[0], true) => "{}".to_owned(),
        Sort::Element(domain) => format!("{}({})", domains.carriers[domain].name, inner()),
        Sort::Outcome(_) => {
            let [can_hold, can_fail] =
                [parts[0], parts[1]].map(|part| usize::from(lowering.is(part, true)));
            ["{}", "FALSE", "TRUE", "T"][2 * can_hold + can_fail].to_owned()
        }
        Sort::Tuple(_) => format!("({})", inner()),
    }
}
