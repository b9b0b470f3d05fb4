//! A SARIF 2.1.0 log, which code-scanning services show beside the source.
//!
//! Each diagnostic is a result, and a violation's trace is its code flow. The rest of the JSON
//! report goes into the run's properties.

use std::io::{self, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use serde_sarif::sarif::{
    self, ArtifactLocation, CodeFlow, Invocation, Location, Message, PhysicalLocation, PropertyBag,
    Region, ReportingDescriptor, ResultLevel, Run, Sarif, ThreadFlow, ThreadFlowLocation, Tool,
    ToolComponent, Version,
};

use super::{Product, json};
use crate::base::diagnostic::{Code, Diagnostic, Label, Verdict};
use crate::base::source::{Sources, Span};
use crate::driver::Compiler;
use crate::program::checker::Counterexample;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

fn message(text: impl Into<String>) -> Message {
    Message::builder().text(text).build()
}

/// A relative path is one from the folder in which basl ran.
fn location(path: &Path, region: Option<Region>, text: Option<&str>) -> Location {
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = match (path.is_absolute(), name.starts_with('/')) {
        (false, _) => "",
        (true, true) => "file://",
        (true, false) => "file:///",
    };
    let uri = format!("{scheme}{}", utf8_percent_encode(name.trim_start_matches("./"), ESCAPED));
    let artifact = ArtifactLocation::builder().uri(uri).build();
    let physical = PhysicalLocation {
        region,
        ..PhysicalLocation::builder().artifact_location(artifact).build()
    };
    let message = text.filter(|text| !text.is_empty()).map(message);
    Location { message, ..Location::builder().physical_location(physical).build() }
}

fn labelled(Label { span, message }: &Label, sources: &Sources) -> Location {
    let end = span.range().end;
    let [start, end] = [*span, Span::new(span.file, end..end)].map(|span| sources.position(span));
    let region = Region::builder()
        .start_line(start.line as i64)
        .start_column(start.column as i64)
        .end_line(end.line as i64)
        .end_column(end.column as i64);
    location(sources.get(span.file).path(), Some(region.build()), Some(message))
}

fn code_flow(found: &Counterexample) -> Option<CodeFlow> {
    let mut threads = IndexMap::<_, Vec<_>>::new();
    for (step, order) in found.steps.iter().zip(1_i64..) {
        let region =
            (step.place.line > 0).then(|| Region::builder().start_line(step.place.line).build());
        let text = format!("{}: {}", step.thread, step.events.join("; "));
        let place = location(step.place.file.as_ref(), region, Some(&text));
        let visit = ThreadFlowLocation::builder().location(place).execution_order(order).build();
        threads.entry(&step.thread).or_default().push(visit);
    }
    let flows = threads
        .into_iter()
        .map(|(thread, visits)| ThreadFlow::builder().id(thread).locations(visits).build());
    (flows.len() > 0).then(|| CodeFlow::builder().thread_flows(Vec::from_iter(flows)).build())
}

/// The run of which a diagnostic tells.
fn trace_of<'p>(diagnostic: &Diagnostic, product: &'p Product) -> Option<&'p Counterexample> {
    let (Code::Violation, Product::Decided { verification, .. }) = (diagnostic.code, product)
    else {
        return None;
    };
    let decisions = verification.decided.iter().flat_map(|decided| &decided.decisions);
    let named = decisions
        .filter(|decision| diagnostic.message.starts_with(&format!("{}: ", decision.property)));
    named
        .flat_map(|decision| &decision.counterexamples)
        .find(|found| diagnostic.message.ends_with(&found.message))
}

fn result(diagnostic: &Diagnostic, product: &Product, sources: &Sources) -> sarif::Result {
    let level = match diagnostic.code.verdict() {
        Verdict::Violated | Verdict::Error => ResultLevel::Error,
        Verdict::Unknown | Verdict::Holds => ResultLevel::Warning,
    };
    let notes = diagnostic.notes.iter().map(|note| format!("\nNote: {note}"));
    let text: String = [diagnostic.message.clone()]
        .into_iter()
        .chain(notes)
        .chain(diagnostic.help.iter().map(|help| format!("\nHelp: {help}")))
        .collect();
    let mut places = diagnostic.labels.iter().map(|label| labelled(label, sources));
    let first = places
        .next()
        .or_else(|| Some(location(Path::new(diagnostic.path.as_deref()?), None, None)));
    let related: Vec<_> =
        places.zip(0..).map(|(place, id)| Location { id: Some(id), ..place }).collect();
    sarif::Result {
        locations: first.map(|first| vec![first]),
        related_locations: Some(related).filter(|related| !related.is_empty()),
        code_flows: trace_of(diagnostic, product).and_then(code_flow).map(|flow| vec![flow]),
        ..sarif::Result::builder()
            .rule_id(diagnostic.code.as_str())
            .level(level)
            .message(message(text))
            .build()
    }
}

pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
) -> io::Result<()> {
    let diagnostics = compiler.diagnostics.in_order(&compiler.sources);
    let codes = IndexSet::<_>::from_iter(
        diagnostics
            .iter()
            .map(|diagnostic| (diagnostic.code.as_str(), format!("{:?}", diagnostic.code))),
    );
    let rules = codes
        .into_iter()
        .map(|(id, name)| ReportingDescriptor::builder().id(id).name(name).build());
    let driver = ToolComponent::builder()
        .name("basl")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(Vec::from_iter(rules));
    let Value::Object(mut report) = serde_json::to_value(json::report(compiler, product))? else {
        unreachable!("a report is an object")
    };
    report.remove("diagnostics");
    let run = Run::builder()
        .tool(Tool::builder().driver(driver.build()).build())
        .invocations([Invocation::builder()
            .execution_successful(compiler.diagnostics.verdict() != Verdict::Error)
            .build()])
        .column_kind("unicodeCodePoints")
        .results(Vec::from_iter(
            diagnostics.iter().map(|diagnostic| result(diagnostic, product, &compiler.sources)),
        ))
        .properties(
            PropertyBag::builder()
                .additional_properties(std::collections::BTreeMap::from_iter(report))
                .build(),
        );
    let log = Sarif::builder()
        .version(Version::V2_1_0.to_string())
        .schema(sarif::SCHEMA_URL)
        .runs([run.build()]);
    serde_json::to_writer(&mut *out, &log.build())?;
    writeln!(out)
}
