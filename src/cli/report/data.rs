//! What the page is given. `page/data.d.ts` has the same shapes, which are no promise to users.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::abstraction::OperationTable;
use crate::base::source::Sources;
use crate::cli::summary::Summary;
use crate::cli::{Product, decisions, json, project, results};
use crate::driver::Compiler;
use crate::program::checker::{Counterexample, Place, Recording, Waiter};
use crate::program::driver::{
    Catalogue, Check, Decided, Decision, Engine, Lines, NamedField, NamedTable, Sensitive,
    ShownBinding,
};
use crate::program::java::{self, Snapshot};
use crate::spad::Outcome;
use crate::views::grid;

/// A larger grid cannot be read, and would make the page slow.
const MOST_CELLS: usize = 10_000;

#[derive(Serialize)]
pub(super) struct Data<'a> {
    version: &'static str,
    inputs: Vec<String>,
    verdict: &'static str,
    diagnostics: Vec<json::Diagnostic>,
    searches: Vec<Search<'a>>,
    tests: Option<Summary<'a>>,
    files: Vec<File<'a>>,
    abstractions: Vec<Abstraction>,
    legend: [(&'static str, &'static str); grid::LEGEND.len()],
    builder: Option<Builder<'a>>,
}

#[derive(Default, Serialize)]
struct Search<'a> {
    properties: Vec<Property<'a>>,
    states: usize,
    seconds: f64,
    /// Of the model that was searched, and of the whole one.
    commands: [usize; 2],
    /// Each as an array: the variable, its abstraction, and whether basl chose that.
    bindings: Vec<serde_json::Value>,
    /// Each file's lines that cannot affect the properties that are decided.
    faded: Vec<(&'a str, Vec<u32>)>,
}

#[derive(Default, Serialize)]
struct Property<'a> {
    name: String,
    verdict: &'static str,
    reason: &'a str,
    /// What has decided it, unless that is a search of a program's states.
    engine: Option<String>,
    definition: &'a [String],
    assumptions: Vec<String>,
    invariant: &'a [String],
    /// Of a test.
    checks: &'a [Check],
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
        /// For each thread that the recording has as stuck.
        waiting: Vec<Waiting<'a>>,
        remarks: Vec<String>,
        output: &'a str,
        #[serde(flatten)]
        recording: &'a Recording,
    },
    System {
        message: &'a str,
        file: &'a str,
        bad_set: &'a str,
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
struct Waiting<'a> {
    text: String,
    place: Option<&'a Place>,
}

#[derive(Serialize)]
struct File<'a> {
    name: String,
    /// As it was checked.
    text: Option<&'a str>,
    is_presumed: bool,
    /// The lines that have code.
    code: BTreeSet<u32>,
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
    predicates: &'a [String],
    job: serde_json::Map<String, serde_json::Value>,
}

fn trace<'a>(found: &'a Counterexample, decision: &Decision) -> Option<Trace<'a>> {
    let waiting = |waiter: &'a Waiter| Waiting {
        text: decisions::waiting(waiter, None),
        place: waiter.place.as_ref(),
    };
    Some(Trace::Program {
        message: &found.message,
        places: found.places.iter().map(|(place, text)| Remark { place, text }).collect(),
        waiting: found.waiters.iter().map(waiting).collect(),
        remarks: decisions::inputs(found).into_iter().chain(decisions::finder(decision)).collect(),
        output: &found.output,
        recording: found.recording.as_ref()?,
    })
}

fn assuming(assumptions: &[String]) -> Vec<String> {
    assumptions.iter().map(|assumption| decisions::assuming(assumption)).collect()
}

fn property<'a>(decided: &'a Decided, decision: &'a Decision) -> Property<'a> {
    let possible = decision.data_flow.iter().flat_map(|data_flow| &data_flow.possible);
    let sensitive = decision.data_flow.iter().flat_map(|data_flow| &data_flow.sensitive);
    let is_unbounded = matches!(decision.engine, Engine::Symbolic | Engine::Rewrite);
    Property {
        name: decision.property.clone(),
        verdict: decided.verdict_of(decision),
        reason: &decision.reason,
        engine: is_unbounded.then(|| format!("the {} engine", decision.engine.name())),
        definition: decided.page.as_ref().map_or(&[], |page| &page.definition),
        assumptions: assuming(decided.assumptions_of(decision)),
        invariant: &decision.invariant,
        checks: decided.test.as_ref().map_or(&[], |run| &run.checks),
        traces: decision
            .counterexamples
            .iter()
            .filter_map(|found| trace(found, decision))
            .collect(),
        possible: possible
            .map(|found| Remark { place: &found.place, text: &found.message })
            .collect(),
        sensitive: sensitive.collect(),
    }
}

/// Leaves out the lines that may declare a constant beside their code. A constant has no code.
fn without_constants(lines: &BTreeSet<u32>, source: Option<&Snapshot>) -> Vec<u32> {
    let text = source.map_or("", |source| &source.text).replace("\r\n", "\n");
    let texts: Vec<_> = text.split(['\n', '\r']).collect();
    let may_declare = |text: &&str| {
        text.split(|letter: char| !letter.is_alphanumeric())
            .any(|word| ["final", "interface"].contains(&word))
    };
    lines
        .iter()
        .copied()
        .filter(|&line| !texts.get(line as usize - 1).is_some_and(may_declare))
        .collect()
}

fn of_program<'a>(decided: &'a Decided, sources: &BTreeMap<String, Snapshot>) -> Search<'a> {
    let Decided { decisions, statistics, extent, page, test, .. } = decided;
    let analyses = decisions.iter().flat_map(|decision| &decision.data_flow);
    let seconds = statistics.seconds + analyses.map(|analysis| analysis.seconds).sum::<f64>();
    let irrelevant = page.iter().flat_map(|page| &page.irrelevant);
    let faded =
        irrelevant.map(|(file, lines)| (&**file, without_constants(lines, sources.get(file))));
    let binding = |ShownBinding { variable, abstraction, is_inferred }: &ShownBinding| {
        serde_json::json!([variable, abstraction, is_inferred])
    };
    Search {
        properties: decisions.iter().map(|decision| property(decided, decision)).collect(),
        states: statistics.states,
        seconds: test.as_ref().map_or(seconds, |run| run.seconds),
        commands: [extent.kept_commands(), extent.all_commands],
        bindings: page.iter().flat_map(|page| &page.bindings).map(binding).collect(),
        faded: faded.collect(),
    }
}

fn of_system(outcome: &Outcome, is_among_files: bool) -> Search<'_> {
    let (file, reason, steps) = (&*outcome.file, outcome.reason(), results::steps(outcome));
    let bad_set = outcome.property();
    let trace =
        (!steps.is_empty()).then_some(Trace::System { message: reason, file, bad_set, steps });
    Search {
        properties: vec![Property {
            name: if is_among_files { format!("{bad_set} in {file}") } else { bad_set.to_owned() },
            verdict: outcome.found.verdict().as_str(),
            reason,
            engine: outcome.method().map(|method| method.name().to_owned()),
            assumptions: assuming(&outcome.assumptions),
            invariant: outcome.invariant().unwrap_or_default(),
            traces: Vec::from_iter(trace),
            ..Property::default()
        }],
        states: outcome.found.progress.states,
        seconds: outcome.found.progress.seconds,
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

/// The text of a model or a rewrite system, as it was first read.
fn text_of_input<'a>(name: &str, inputs: &[PathBuf], sources: &'a Sources) -> Option<&'a str> {
    let path = Path::new(name);
    let is_model = inputs.iter().any(|input| input == path) && !java::is_input(path);
    sources.find(path).filter(|_| is_model).map(|file| sources.get(file).text())
}

pub(super) fn gather<'a>(
    inputs: &[PathBuf],
    words: &[OsString],
    product: &'a Product,
    tables: Vec<NamedTable>,
    compiler: &'a Compiler,
) -> Data<'a> {
    let (mut lines, mut program) = (Lines::new(), None);
    let searches = match product {
        Product::Decided { verification, .. } => {
            program = Some(verification);
            let pages = verification.decided.iter().flat_map(|decided| &decided.page);
            let known = verification.catalogue.iter().map(|catalogue| &catalogue.lines);
            for (file, of_file) in known.chain(pages.map(|page| &page.lines)).flatten() {
                lines.entry(file.clone()).or_default().extend(of_file);
            }
            verification
                .decided
                .iter()
                .map(|decided| of_program(decided, &verification.sources))
                .collect()
        }
        Product::Verified(outcomes) => {
            lines.extend(outcomes.iter().map(|outcome| (outcome.file.clone(), BTreeSet::new())));
            outcomes.iter().map(|outcome| of_system(outcome, lines.len() > 1)).collect()
        }
        _ => Vec::new(),
    };
    let file = |(name, code): (String, _)| {
        let snapshot = program.and_then(|program| program.sources.get(&name));
        let text = snapshot.map(|snapshot| &*snapshot.text);
        let text = text.or_else(|| text_of_input(&name, inputs, &compiler.sources));
        File {
            name,
            text,
            is_presumed: snapshot.is_some_and(|snapshot| snapshot.is_presumed),
            code,
        }
    };
    let builder = |Catalogue { fields, names, predicates, .. }: &'a Catalogue| Builder {
        fields,
        names,
        predicates,
        job: project::entries(words),
    };
    Data {
        version: env!("CARGO_PKG_VERSION"),
        inputs: inputs.iter().map(|path| path.display().to_string()).collect(),
        verdict: compiler.diagnostics.verdict().as_str(),
        diagnostics: json::diagnostics(compiler),
        searches,
        tests: program.and_then(Summary::of),
        files: lines.into_iter().map(file).collect(),
        abstractions: tables.into_iter().map(abstraction).collect(),
        legend: grid::LEGEND,
        builder: program.and_then(|program| program.catalogue.as_ref()).map(builder),
    }
}
