//! The JSON report. Its keys are a promise to users, so it has types of its own.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::Product;
use crate::abstraction::{self, OperationTable, Table};
use crate::diagnostic;
use crate::driver::Compiler;
use crate::source::Sources;

#[derive(Default, Serialize)]
struct Report<'a> {
    verdict: &'static str,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsound: Option<Vec<Unsound<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<Unsound<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    abstractions: Option<Vec<Abstraction<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a str>,
}

#[derive(Serialize)]
struct Diagnostic {
    severity: &'static str,
    code: &'static str,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    label: Option<String>,
    notes: Vec<String>,
    help: Option<String>,
}

#[derive(Serialize)]
struct Unsound<'a> {
    abstraction: &'a str,
    operation: &'a str,
    args: &'a [String],
    missing: &'a [String],
    witness: &'a [String],
}

#[derive(Serialize)]
struct Abstraction<'a> {
    name: &'a str,
    r#type: String,
    tokens: &'a [String],
    default: &'a str,
    one_to_one: Vec<&'a str>,
    #[serde(serialize_with = "by_name")]
    operations: &'a [OperationTable],
}

#[derive(Serialize)]
struct Cell<'a> {
    args: Vec<&'a str>,
    results: Vec<&'a str>,
    overflow_only: Vec<&'a str>,
    traps: bool,
    widened: bool,
}

pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
) -> io::Result<()> {
    let diagnostics = compiler.diagnostics.in_order().into_iter();
    let mut report = Report {
        verdict: compiler.diagnostics.verdict().as_str(),
        diagnostics: diagnostics.map(|found| diagnostic(found, &compiler.sources)).collect(),
        ..Report::default()
    };
    match product {
        Product::Nothing => {}
        Product::Checked { unsound: cells, .. } => {
            report.unsound = Some(cells.iter().map(unsound).collect());
        }
        Product::Tables(tables) => report.abstractions = Some(tables.iter().map(table).collect()),
        Product::Generated(text) => report.output = Some(text),
        Product::Fixed(files) => {
            report.fixed = Some(files.iter().flat_map(|(_, cells)| cells).map(unsound).collect());
        }
    }
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}

fn diagnostic(found: diagnostic::Diagnostic, sources: &Sources) -> Diagnostic {
    let position = found.span().map(|span| sources.position(span));
    let file = found.span().map(|span| sources.get(span.file).path().display().to_string());
    Diagnostic {
        severity: if found.code.is_warning() { "warning" } else { "error" },
        code: found.code.as_str(),
        message: found.message,
        file: file.or(found.path.map(String::from)),
        line: position.map(|position| position.line),
        column: position.map(|position| position.column),
        label: found.labels.into_iter().next().map(|label| label.message),
        notes: found.notes,
        help: found.help,
    }
}

fn unsound(cell: &abstraction::Unsound) -> Unsound<'_> {
    let abstraction::Unsound { abstraction, operation, args, missing, witness } = cell;
    Unsound { abstraction, operation, args, missing, witness }
}

fn table(table: &Table) -> Abstraction<'_> {
    let domain = &table.domain;
    Abstraction {
        name: &domain.name,
        r#type: domain.ty().to_string(),
        tokens: &domain.tokens,
        default: &domain.tokens[table.default],
        one_to_one: domain.names(table.one_to_one).collect(),
        operations: &table.operations,
    }
}

fn by_name<S: Serializer>(tables: &[OperationTable], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tables.iter().map(|table| (table.operation.name(), Cells(table))))
}

/// Made one at a time, since a large table's text is far larger than the table.
struct Cells<'a>(&'a OperationTable);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let OperationTable { operation, cells } = self.0;
        serializer.collect_seq(cells.iter().enumerate().map(|(index, cell)| Cell {
            args: operation.argument_names(index).collect(),
            results: operation.result.names(cell.results).collect(),
            overflow_only: operation.result.names(cell.overflow_only).collect(),
            traps: cell.traps,
            widened: cell.widened,
        }))
    }
}
