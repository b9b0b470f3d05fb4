//! The methods and operator impls of each built-in operation, on tokens and on sets.

use crate::abstraction::{Operation, Table};
use crate::codegen::template::{Holes, section};
use crate::logic::concrete::Op;

const TEMPLATE: &str = include_str!("templates/operations.rs.in");

/// Fills the holes for the tokens' methods, the sets' methods and the operators.
pub(super) fn describe(table: &Table, holes: Holes) -> Holes {
    let (mut on_tokens, mut on_sets, mut operators) = (String::new(), String::new(), String::new());
    let built_in = table.operations.iter().filter_map(|t| Some((t.operation.op()?, &*t.operation)));
    for (op, operation) in built_in {
        let is_unary = operation.operands.len() == 1;
        let given = if is_unary { "`a` in `self`" } else { "`a` in `self` and `b` in `rhs`" };
        let holes = holes
            .clone()
            .with("op", op.name())
            .with("OP", op.name().to_uppercase())
            .with("formula", operation.spell(&operation.parameters))
            .with("given", given)
            .with("parameters", if is_unary { "self" } else { "self, rhs: Self" });
        for (lookup, methods) in lookups(op).into_iter().zip([&mut on_tokens, &mut on_sets]) {
            let holes = holes.clone().with("lookup", holes.fill(lookup));
            let method = |kind| holes.fill(section(TEMPLATE, kind));
            methods.extend(kinds_of_method(op, operation).map(method));
        }
        if op.is_test() {
            on_sets += &holes.fill(section(TEMPLATE, "narrow"));
        }
        if let Some(name) = operator_trait(op) {
            let holes = holes.with("Trait", name).with("method", name.to_lowercase());
            let kind = if is_unary { "unary operator" } else { "binary operator" };
            operators += &holes.fill(section(TEMPLATE, kind));
        }
    }
    holes.with("tokenMethods", on_tokens).with("setMethods", on_sets).with("operators", operators)
}

/// The call that reads the table, on a token and on a set. Unless it is of a test, the template
/// completes it with the part of the cells that is wanted.
fn lookups(op: Op) -> [&'static str; 2] {
    match op.arity() {
        1 => ["unary($Cell::$OP_CELLS).part_as_set(", "join($Cell::$OP_CELLS, "],
        _ if op.is_test() => {
            ["binary(rhs, $Cell::$OP_CELLS).outcome()", "outcome(rhs, $Cell::$OP_ROWS)"]
        }
        _ => [
            "binary(rhs, $Cell::$OP_CELLS).part_as_set(",
            "binary(rhs, $Cell::$OP_CELLS, $Cell::$OP_ROWS, ",
        ],
    }
}

fn kinds_of_method(op: Op, operation: &Operation) -> impl Iterator<Item = &'static str> {
    let kinds = [
        ("results", !op.is_test()),
        ("test", op.is_test()),
        ("no overflow", operation.checked_formula().is_some()),
        ("traps", op.traps_on(operation.operands[0].ty())),
    ];
    kinds.into_iter().filter_map(|(kind, applies)| applies.then_some(kind))
}

pub(super) fn operator_trait(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "Add",
        Op::Sub => "Sub",
        Op::Mul => "Mul",
        Op::Div => "Div",
        Op::Rem => "Rem",
        Op::Neg => "Neg",
        Op::And => "BitAnd",
        Op::Or => "BitOr",
        Op::Xor => "BitXor",
        Op::Not => "Not",
        Op::Shl => "Shl",
        Op::Shr => "Shr",
        _ => return None,
    })
}
