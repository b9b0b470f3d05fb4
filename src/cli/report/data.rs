//! What the page is given. `page/data.d.ts` has the same shapes, which are no promise to users.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::abstraction::OperationTable;
use crate::cli::{Product, grid, json, project, results};
use crate::driver::Compiler;
use crate::program::checker::{Counterexample, Place, Recording, Waiter};
use crate::program::driver::{
    Catalogue, Decided, Decision, Lines, NamedField, NamedTable, Sensitive, ShownBinding,
    source_text,
};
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
    /// Each as an array: the variable, its abstraction, and whether basl chose that.
    bindings: Vec<serde_json::Value>,
    /// Each file's lines that are sliced away.
    faded: Vec<(&'a str, Vec<u32>)>,
}

#[derive(Serialize)]
struct Property<'a> {
    name: String,
    verdict: &'static str,
    reason: String,
    invariant: &'a [String],
    traces: Vec<Trace<'a>>,
    possible: Vec<Remark<'a>>,
    sensitive: Vec<&'a Sensitive>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Trace<'a> {
    Program {
        message: &'a str,
        places: Vec<Remark<'a>>,
        waiters: &'a [Waiter],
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
    #[serde(flatten)]
    place: &'a Place,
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
    fields: &'a [NamedField],
    names: &'a [String],
    job: serde_json::Map<String, serde_json::Value>,
}

fn trace(found: &Counterexample) -> Option<Trace<'_>> {
    Some(Trace::Program {
        message: &found.message,
        places: found.places.iter().map(|(place, text)| Remark { place, text }).collect(),
        waiters: &found.waiters,
        output: &found.output,
        recording: found.recording.as_ref()?,
    })
}

fn property<'a>(decision: &'a Decision, assumptions: &[String]) -> Property<'a> {
    let possible = decision.data_flow.iter().flat_map(|data_flow| &data_flow.possible);
    let sensitive = decision.data_flow.iter().flat_map(|data_flow| &data_flow.sensitive);
    Property {
        name: decision.property.clone(),
        verdict: decision.verdict.as_str(),
        reason: decision.reason.clone() + &assuming(assumptions),
        invariant: &[],
        traces: decision.counterexamples.iter().filter_map(trace).collect(),
        possible: possible
            .map(|found| Remark { place: &found.place, text: &found.message })
            .collect(),
        sensitive: sensitive.collect(),
    }
}

fn of_program(decided: &Decided) -> Search<'_> {
    let Decided { decisions, statistics, extent, page, .. } = decided;
    let analyses = decisions.iter().flat_map(|decision| &decision.data_flow);
    let faded = page.iter().flat_map(|page| &page.lines).map(|(file, lines)| {
        let sliced = lines.iter().filter(|&(&line, &is_kept)| line > 0 && !is_kept);
        (&**file, sliced.map(|(&line, _)| line).collect())
    });
    let binding = |ShownBinding { variable, abstraction, is_inferred }: &ShownBinding| {
        serde_json::json!([variable, abstraction, is_inferred])
    };
    let property = |decision| property(decision, decided.assumptions_of(decision));
    Search {
        properties: decisions.iter().map(property).collect(),
        states: statistics.states,
        seconds: statistics.seconds + analyses.map(|analysis| analysis.seconds).sum::<f64>(),
        method: None,
        commands: [extent.kept_commands(), extent.all_commands],
        bindings: page.iter().flat_map(|page| &page.bindings).map(binding).collect(),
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
    let name = outcome.property();
    Search {
        properties: vec![Property {
            name: if is_among_files { format!("{name} in {file}") } else { name.to_owned() },
            verdict: outcome.found.verdict().as_str(),
            reason: reason.to_owned() + &assuming(&outcome.assumptions),
            invariant: outcome.invariant().unwrap_or_default(),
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

fn abstraction(NamedTable { name, table }: NamedTable) -> Abstraction {
    let grid = |operation: &OperationTable| {
        let columns =
            if operation.operation.method().is_some() { grid::cases } else { grid::columns };
        let columns = (operation.cells.len() <= MOST_CELLS).then(|| columns(operation));
        Grid { name: operation.operation.name.clone(), columns }
    };
    let (r#type, tokens) = (table.domain.type_name.clone(), table.domain.tokens.clone());
    Abstraction { name, r#type, tokens, operations: table.operations.iter().map(grid).collect() }
}

fn files(lines: Lines, compiler: &mut Compiler) -> Vec<File> {
    let file = |(name, lines): (String, BTreeMap<u32, bool>)| {
        let extension = Path::new(&name).extension().unwrap_or_default();
        let is_source = SOURCES.iter().any(|source| extension.eq_ignore_ascii_case(source));
        let text = if is_source { source_text(&name, &mut compiler.sources) } else { None };
        let code = lines.into_keys().filter(|&line| line > 0).collect();
        File { name, text: text.map(str::to_owned), code }
    };
    lines.into_iter().map(file).collect()
}

pub(super) fn gather<'a>(
    inputs: &[PathBuf],
    words: &[OsString],
    product: &'a Product,
    tables: Vec<NamedTable>,
    compiler: &mut Compiler,
) -> Data<'a> {
    let (mut lines, mut catalogue) = (Lines::new(), None);
    let searches = match product {
        Product::Decided { verification, .. } => {
            catalogue = verification.catalogue.as_ref();
            let pages = verification.decided.iter().flat_map(|decided| &decided.page);
            let known = catalogue.into_iter().map(|catalogue| &catalogue.lines);
            for (file, of_file) in known.chain(pages.map(|page| &page.lines)).flatten() {
                lines.entry(file.clone()).or_insert_with(|| of_file.clone());
            }
            verification.decided.iter().map(of_program).collect()
        }
        Product::Verified(outcomes) => {
            lines.extend(outcomes.iter().map(|outcome| (outcome.file.clone(), BTreeMap::new())));
            outcomes.iter().map(|outcome| of_system(outcome, lines.len() > 1)).collect()
        }
        _ => Vec::new(),
    };
    let builder = |Catalogue { fields, names, .. }: &'a Catalogue| Builder {
        fields,
        names,
        job: project::entries(words),
    };
    Data {
        version: env!("CARGO_PKG_VERSION"),
        inputs: inputs.iter().map(|path| path.display().to_string()).collect(),
        verdict: compiler.diagnostics.verdict().as_str(),
        diagnostics: json::diagnostics(compiler),
        searches,
        files: files(lines, compiler),
        abstractions: tables.into_iter().map(abstraction).collect(),
        legend: grid::LEGEND,
        builder: catalogue.map(builder),
    }
}
