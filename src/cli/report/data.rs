//! What the page is given. `page/data.d.ts` has the same shapes, which are no promise to users.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::Run;
use crate::abstraction::{OperationTable, Table};
use crate::base::diagnostic::Verdict;
use crate::cli::{Product, decisions, grid, json, project, results, sizes};
use crate::driver::Compiler;
use crate::program::checker::{Counterexample, Place, Recording};
use crate::program::driver::{Catalogue, Decided, Decision, Lines};
use crate::spad::{Method, Outcome};

/// A larger grid cannot be read, and would make the page slow.
const MOST_CELLS: usize = 10_000;
/// A class file or a model can name any file as its source, and only these are put in the page.
const SOURCES: [&str; 3] = ["java", "bir", "spad"];

#[derive(Serialize)]
pub(super) struct Data<'a> {
    version: &'static str,
    inputs: Vec<String>,
    verdict: &'static str,
    diagnostics: Vec<json::Diagnostic>,
    searches: Vec<Search<'a>>,
    files: Vec<File>,
    abstractions: Vec<Abstraction>,
    legend: [(&'static str, &'static str); grid::LEGEND.len()],
    builder: Option<Builder<'a>>,
}

#[derive(Default, Serialize)]
struct Search<'a> {
    properties: Vec<Property<'a>>,
    states: usize,
    seconds: f64,
    /// A rewrite system's engine.
    method: Option<&'static str>,
    /// Of the model that was searched, and of the whole one.
    commands: [usize; 2],
    bindings: Vec<&'a (String, String, bool)>,
    /// Each file's lines that are sliced away.
    faded: Vec<(&'a str, Vec<u32>)>,
}

#[derive(Serialize)]
struct Property<'a> {
    name: String,
    verdict: &'static str,
    reason: String,
    traces: Vec<Trace<'a>>,
    possible: Vec<Remark<'a>>,
    sensitive: Vec<sizes::Sensitive<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Trace<'a> {
    Program {
        message: &'a str,
        places: Vec<Remark<'a>>,
        waiters: Vec<decisions::Waiter<'a>>,
        output: &'a str,
        #[serde(flatten)]
        recording: &'a Recording,
    },
    System {
        message: &'a str,
        file: &'a str,
        steps: Vec<results::Step<'a>>,
    },
}

#[derive(Serialize)]
struct Remark<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
}

#[derive(Serialize)]
struct File {
    name: String,
    text: Option<String>,
    /// The lines that have code.
    code: Vec<u32>,
}

#[derive(Serialize)]
struct Abstraction {
    name: String,
    r#type: String,
    tokens: Vec<String>,
    operations: Vec<Grid>,
}

#[derive(Serialize)]
struct Grid {
    name: String,
    columns: Option<Vec<Vec<String>>>,
}

#[derive(Serialize)]
struct Builder<'a> {
    fields: Vec<Field<'a>>,
    names: &'a [String],
    job: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    r#type: &'static str,
    is_static: bool,
    subject: Option<&'static str>,
}

fn remarks(all: &[(Place, String)]) -> Vec<Remark<'_>> {
    all.iter().map(|(place, text)| Remark { file: &place.file, line: place.line, text }).collect()
}

fn trace(found: &Counterexample) -> Option<Trace<'_>> {
    Some(Trace::Program {
        message: &found.message,
        places: remarks(&found.places),
        waiters: found.waiters.iter().map(decisions::waiter).collect(),
        output: &found.output,
        recording: found.recording.as_ref()?,
    })
}

fn property(own: &Decision) -> Property<'_> {
    let reasoning = own.reasoning.as_ref();
    Property {
        name: own.property.clone(),
        verdict: own.verdict.as_str(),
        reason: own.reason.clone(),
        traces: own.counterexamples.iter().filter_map(trace).collect(),
        possible: remarks(reasoning.map_or(&[], |own| &own.possible)),
        sensitive: sizes::sensitive(reasoning.map_or(&[], |own| &own.sensitive)),
    }
}

fn of_program(decided: &Decided) -> Search<'_> {
    let Decided { decisions, assumptions, statistics, extent, exhibit } = decided;
    let with_assumptions = |decision| {
        let mut property = property(decision);
        if decision.verdict == Verdict::Holds {
            property.reason += &assuming(assumptions);
        }
        property
    };
    let analyses = decisions.iter().flat_map(|own| &own.reasoning).map(|own| own.seconds);
    let faded = exhibit.iter().flat_map(|own| &own.lines).map(|(file, lines)| {
        (&**file, lines.iter().filter(|own| *own.0 > 0 && !own.1).map(|own| *own.0).collect())
    });
    Search {
        properties: decisions.iter().map(with_assumptions).collect(),
        states: statistics.states,
        seconds: statistics.seconds + analyses.sum::<f64>(),
        method: None,
        commands: extent.commands,
        bindings: exhibit.iter().flat_map(|own| &own.bindings).collect(),
        faded: faded.collect(),
    }
}

/// What follows a reason.
fn assuming(assumptions: &[String]) -> String {
    match assumptions {
        [] => String::new(),
        _ => format!(", assuming that {}", assumptions.join(", and that ")),
    }
}

fn of_system(outcome: &Outcome, is_among_files: bool) -> Search<'_> {
    let (file, reason, steps) = (&*outcome.file, outcome.reason(), results::steps(outcome));
    let trace = (!steps.is_empty()).then_some(Trace::System { message: reason, file, steps });
    Search {
        properties: vec![Property {
            name: match is_among_files {
                true => format!("{} in {file}", outcome.property()),
                false => outcome.property().to_owned(),
            },
            verdict: outcome.found.verdict().as_str(),
            reason: reason.to_owned() + &assuming(&outcome.assumptions),
            traces: Vec::from_iter(trace),
            possible: Vec::new(),
            sensitive: Vec::new(),
        }],
        states: outcome.found.progress.states,
        seconds: outcome.found.progress.seconds,
        method: outcome.method().map(Method::name),
        ..Search::default()
    }
}

fn abstraction((name, table): (String, Table)) -> Abstraction {
    let grid = |own: &OperationTable| {
        let columns = if own.operation.method().is_some() { grid::cases } else { grid::columns };
        let columns = (own.cells.len() <= MOST_CELLS).then(|| columns(own));
        Grid { name: own.operation.name.clone(), columns }
    };
    let (r#type, tokens) = (table.domain.type_name.clone(), table.domain.tokens.clone());
    Abstraction { name, r#type, tokens, operations: table.operations.iter().map(grid).collect() }
}

fn builder<'a>(catalogue: &'a Catalogue, run: &Run) -> Builder<'a> {
    let fields = catalogue.fields.iter().map(|own| Field {
        name: &own.name,
        r#type: own.scalar.word(),
        is_static: own.is_static,
        subject: own.subject,
    });
    Builder { fields: fields.collect(), names: &catalogue.names, job: project::entries(run.words) }
}

fn files(lines: Lines, compiler: &mut Compiler) -> Vec<File> {
    let file = |(name, lines): (String, BTreeMap<u32, bool>)| {
        let extension = Path::new(&name).extension().unwrap_or_default();
        let is_source = SOURCES.iter().any(|own| extension.eq_ignore_ascii_case(own));
        let text = is_source.then(|| compiler.source_text(&name)).flatten().map(str::to_owned);
        File { name, text, code: lines.into_keys().filter(|&own| own > 0).collect() }
    };
    lines.into_iter().map(file).collect()
}

pub(super) fn gather<'a>(run: &'a Run, compiler: &mut Compiler) -> Data<'a> {
    let mut lines = run.catalogue.as_ref().map(|own| own.lines.clone()).unwrap_or_default();
    let (searches, tables) = match run.product {
        Product::Decided(all, _) => {
            let exhibits: Vec<_> = all.iter().flat_map(|own| &own.exhibit).collect();
            for (file, own) in exhibits.iter().flat_map(|own| &own.lines) {
                lines.entry(file.clone()).or_insert_with(|| own.clone());
            }
            (all.iter().map(of_program).collect(), compiler.tables_of_exhibits(&exhibits))
        }
        Product::Verified(all) => {
            lines.extend(all.iter().map(|own| (own.file.clone(), BTreeMap::new())));
            (
                all.iter().map(|own| of_system(own, lines.len() > 1)).collect(),
                compiler.tables_of_files(run.inputs),
            )
        }
        _ => Default::default(),
    };
    Data {
        version: env!("CARGO_PKG_VERSION"),
        inputs: run.inputs.iter().map(|own| own.display().to_string()).collect(),
        verdict: compiler.diagnostics.verdict().as_str(),
        diagnostics: json::diagnostics(compiler),
        searches,
        files: files(lines, compiler),
        abstractions: tables.into_iter().map(abstraction).collect(),
        legend: grid::LEGEND,
        builder: run.catalogue.as_ref().map(|own| builder(own, run)),
    }
}
