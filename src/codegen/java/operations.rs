//! The methods for each operation, and its table as text, which has no limit on its size in Java.

use heck::ToUpperCamelCase;

use super::{Classes, TEMPLATE, names};
use crate::abstraction::{Cell, Exit, Method, Operation, OperationTable, Table, Token, TokenSet};
use crate::codegen::namespace::Namespace;
use crate::codegen::pooled;
use crate::codegen::template::{Holes, section};
use crate::logic::concrete::Op;

const LINE_LENGTH: usize = 88;
/// One constant in a class file has at most 65,535 bytes.
const LINES_OF_A_CONSTANT: usize = 200;

pub(super) fn generate(table: &Table, classes: &Classes, holes: &Holes) -> String {
    let mut members = names::members();
    let mut text = String::new();
    for (number, OperationTable { operation, cells }) in table.operations.iter().enumerate() {
        let name = match operation.op().is_some_and(Op::is_test) {
            true => format!("test{}", operation.name.to_upper_camel_case()),
            false => names::member(&operation.name),
        };
        let holes = holes
            .clone()
            .with("op", members.claim_member(&name))
            .with("table", format!("table${number}"));
        let holes = with_operands(operation, classes, holes).with("data", data(operation, cells));
        text += &match operation.method() {
            Some(method) => self::method(operation, method, classes, holes.clone()),
            None => self::operation(operation, classes, holes.clone(), &mut members),
        };
        text += &holes.fill(section(TEMPLATE, "table"));
    }
    text
}

fn with_operands(operation: &Operation, classes: &Classes, holes: Holes) -> Holes {
    let mut scope = names::variables();
    let names: Vec<_> =
        operation.parameters.iter().map(|name| scope.claim_member(&names::member(name))).collect();
    let list = |first: usize, spell: &dyn Fn(Option<&str>, &str) -> String| {
        let operands = operation.operands.iter().zip(&names).skip(first);
        operands.map(|(domain, name)| spell(classes.of(domain), name)).collect::<Vec<_>>()
    };
    let receivers = usize::from(operation.method().is_none_or(|method| !method.is_constructor));
    let mut singles = list(receivers, &|_, name| format!("java.util.Set.of({name})"));
    singles.splice(..0, (receivers == 1).then(|| "java.util.Set.of(this)".to_owned()));
    let parameters =
        list(receivers, &|class, name| format!("{} {name}", class.unwrap_or("boolean")));
    let sets =
        list(0, &|class, name| format!("java.util.Set<{}> {name}", class.unwrap_or(BOOLEAN)));
    holes
        .with("parameters", parameters.join(", "))
        .with("sets", sets.join(", "))
        .with("arguments", names.join(", "))
        .with("singles", singles.join(", "))
        .with("visibility", if receivers == 0 { "public static" } else { "public" })
}

const BOOLEAN: &str = "java.lang.Boolean";

fn operation(
    operation: &Operation,
    classes: &Classes,
    holes: Holes,
    members: &mut Namespace,
) -> String {
    let (base, class) = (names::member(&operation.name), classes.of(&operation.result));
    let formula = names::plain(&operation.spell(&operation.parameters));
    let summary = format!("What <code>{formula}</code> can give.");
    let doc = names::javadoc(operation.doc.as_deref(), &summary, "    ");
    let holes = holes.with("doc", doc).with("Result", class.unwrap_or(BOOLEAN));
    let extras = [
        ("no overflow", format!("{base}NoOverflow"), operation.checked_formula().is_some()),
        ("traps", format!("{base}Traps"), operation.may_trap()),
        ("narrow", format!("narrow{}", base.to_upper_camel_case()), class.is_none()),
    ];
    let mut text = holes.fill(section(TEMPLATE, "results"));
    let first = classes.of(&operation.operands[0]);
    let is_uniform = operation.operands.iter().all(|domain| classes.of(domain) == first);
    let operand = if is_uniform { holes.fill("$Class") } else { "?".to_owned() };
    let holes = holes.with("Operand", operand);
    for (kind, name, _) in extras.into_iter().filter(|&(.., applies)| applies) {
        text += &holes.clone().with("extra", members.claim(&name)).fill(section(TEMPLATE, kind));
    }
    text
}

fn method(operation: &Operation, method: &Method, classes: &Classes, holes: Holes) -> String {
    let returns = method.returns.as_ref().filter(|_| !method.is_constructor);
    let number =
        |token: Option<Token>| token.map_or_else(|| "-1".to_owned(), |token| token.to_string());
    let outcomes = method.outcomes.iter().map(|outcome| match &outcome.exit {
        Exit::Throw(exception) => names::string(exception.encode_utf16()),
        &Exit::Return(new) if method.is_constructor => format!("\"{} -1\"", number(new)),
        &Exit::Return(result) => format!("\"{} {}\"", number(outcome.next), number(result)),
    });
    let doc =
        names::javadoc(operation.doc.as_deref(), "Each way in which the call can end.", "    ");
    let result = returns.map_or("java.lang.Void", |domain| classes.of(domain).unwrap_or(BOOLEAN));
    holes
        .with("doc", doc)
        .with("Result", result)
        .with("receiver", if method.is_constructor { "null" } else { "this" })
        .with("outcomes", outcomes.collect::<Vec<_>>().join(", "))
        .fill(section(TEMPLATE, "method"))
}

/// The operands' sizes; the distinct cells; and each cell's position among those.
fn data(operation: &Operation, cells: &[Cell]) -> String {
    let hex = |set: TokenSet| {
        let digits: String = set.words().iter().rev().map(|word| format!("{word:016x}")).collect();
        format!("0{}", digits.trim_start_matches('0'))
    };
    let (pool, positions) = pooled(cells.iter().copied());
    let entry = |cell: &Cell| {
        let [all, plain] = [cell.results, cell.results - cell.overflow_only].map(hex);
        format!("{all} {plain} {}", u8::from(cell.traps))
    };
    let numbers =
        |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let pool: Vec<_> = pool.iter().map(entry).collect();
    let text =
        format!("{};{};{}", numbers(&operation.shape().0), pool.join(" "), numbers(&positions));
    let quoted = |line| format!("\"{}\"", String::from_utf8_lossy(line));
    let lines: Vec<_> = text.as_bytes().chunks(LINE_LENGTH).map(quoted).collect();
    let constants: Vec<_> =
        lines.chunks(LINES_OF_A_CONSTANT).map(|lines| lines.join("\n        + ")).collect();
    constants.join(",\n        ")
}
