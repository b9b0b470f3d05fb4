//! The JSON report. Its keys are a promise to users, so it has types of its own.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Product, contexts, decisions, library, results, summary};
use crate::abstraction::{Exit, OperationTable, Table, Unsound};
use crate::base::diagnostic;
use crate::base::source::Sources;
use crate::driver::Compiler;
use crate::views::domains;

#[derive(Default, Serialize)]
pub(super) struct Report<'a> {
    verdict: &'static str,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsound: Option<Vec<&'a Unsound>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<&'a Unsound>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    derived: Option<Vec<&'a domains::Written>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    abstractions: Option<Vec<Abstraction<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    domains: Option<&'a [domains::Summary]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formatted: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    library: Option<&'a [library::Entry]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Results<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<summary::Summary<'a>>,
    #[serde(flatten)]
    contexts: Option<contexts::Report<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Results<'a> {
    Systems(Vec<results::Property<'a>>),
    Program(Vec<decisions::Property<'a>>),
}

#[derive(Serialize)]
pub(super) struct Diagnostic {
    severity: &'static str,
    code: &'static str,
    message: String,
    #[serde(flatten)]
    place: Place,
    related: Vec<Place>,
    notes: Vec<String>,
    help: Option<String>,
}

#[derive(Default, Serialize)]
struct Place {
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    label: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<Vec<Outcome<'a>>>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    next: Option<&'a str>,
    returns: Option<&'a str>,
    throws: Option<&'a str>,
}

pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &report(compiler, product))?;
    writeln!(out)
}

pub(super) fn report<'a>(compiler: &Compiler, product: &'a Product) -> Report<'a> {
    let mut report = Report {
        verdict: compiler.diagnostics.verdict().as_str(),
        diagnostics: diagnostics(compiler),
        ..Report::default()
    };
    match product {
        Product::Nothing => {}
        Product::Checked { unsound: cells, .. } => {
            report.unsound = Some(cells.iter().collect());
        }
        Product::Verified(outcomes) => {
            report.results = Some(Results::Systems(outcomes.iter().map(results::json).collect()))
        }
        Product::Decided { verification, wants_cost } => {
            let searches = verification.decided.iter();
            let properties = searches.flat_map(|search| decisions::json(search, *wants_cost));
            report.results = Some(Results::Program(properties.collect()));
            report.tests = summary::Summary::of(verification);
        }
        Product::Tables(tables, domains) => {
            report.abstractions = Some(tables.iter().map(table).collect());
            report.domains = Some(domains);
        }
        Product::Formatted(files) => {
            report.formatted = Some(files.iter().map(|path| path.display().to_string()).collect())
        }
        Product::Library { entries, .. } => report.library = Some(entries),
        Product::Counted(counts) => report.contexts = Some(contexts::json(counts)),
        Product::Generated(text) => report.output = Some(text),
        Product::Fixed(files) => {
            report.fixed = Some(files.iter().flat_map(|file| &file.cells).collect());
            let blocks = Vec::from_iter(files.iter().flat_map(|file| &file.blocks));
            report.derived = Some(blocks).filter(|blocks| !blocks.is_empty());
        }
        Product::Derived(blocks) => {
            report.derived = Some(blocks.iter().collect());
        }
    }
    report
}

pub(super) fn diagnostics(compiler: &Compiler) -> Vec<Diagnostic> {
    let all = compiler.diagnostics.in_order(&compiler.sources).into_iter();
    all.map(|found| diagnostic(found, &compiler.sources)).collect()
}

fn diagnostic(found: diagnostic::Diagnostic, sources: &Sources) -> Diagnostic {
    let mut places = found.labels.into_iter().map(|label| {
        let (position, path) = (sources.position(label.span), sources.get(label.span.file).path());
        Place {
            file: Some(path.display().to_string()),
            line: Some(position.line),
            column: Some(position.column),
            label: Some(label.message),
        }
    });
    Diagnostic {
        severity: if found.code.is_warning() { "warning" } else { "error" },
        code: found.code.as_str(),
        message: found.message,
        place: places
            .next()
            .unwrap_or(Place { file: found.path.map(String::from), ..Place::default() }),
        related: places.collect(),
        notes: found.notes,
        help: found.help,
    }
}

fn table(table: &Table) -> Abstraction<'_> {
    let domain = &table.domain;
    Abstraction {
        name: &domain.name,
        r#type: domain.type_name.clone(),
        tokens: &domain.tokens,
        default: &domain.tokens[table.default],
        one_to_one: domain.names(table.one_to_one).collect(),
        operations: &table.operations,
    }
}

fn by_name<S: Serializer>(tables: &[OperationTable], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tables.iter().map(|table| (&table.operation.name, Cells(table))))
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
            widened: cell.unsettled,
            outcomes: operation.method().map(|method| {
                let receiver =
                    operation.argument_names(index).next().filter(|_| !method.is_constructor);
                let outcome = |token: usize| {
                    let (next, exit) = (method.outcomes[token].next, &method.outcomes[token].exit);
                    let next = next.map(|next| &*operation.operands[0].tokens[next]).or(receiver);
                    match exit {
                        Exit::Throw(exception) => {
                            Outcome { next, returns: None, throws: Some(exception) }
                        }
                        Exit::Return(token) => {
                            let returns =
                                method.returns.as_ref().zip(*token).map(|(d, t)| &*d.tokens[t]);
                            Outcome { next, returns, throws: None }
                        }
                    }
                };
                cell.results.iter().map(outcome).collect()
            }),
        }))
    }
}
