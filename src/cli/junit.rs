//! JUnit XML, which CI systems show as a test report.
//!
//! A test, a property or a bad set is a test case. `violated` is a failure, and `unknown` an error,
//! so that neither looks like a pass. Without such results, each error is a case of its own.

use std::io::{self, Write};
use std::time::Duration;

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::arguments::Format;
use super::{Product, decisions, text};
use crate::base::diagnostic::{Renderer, Verdict};
use crate::driver::Compiler;
use crate::program::driver::Verification;

/// The suite of all that is no test.
const SUITE: &str = "basl";

fn status(verdict: Verdict, message: &str, details: String) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Holds => return TestCaseStatus::success(),
        Verdict::Violated => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Unknown | Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(verdict.as_str()).set_message(message).set_description(details);
    status
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_description(reason);
    status
}

#[derive(Default)]
struct Suites {
    by_name: IndexMap<String, TestSuite>,
    worst: Verdict,
}

impl Suites {
    fn add(&mut self, suite: &str, name: &str, status: TestCaseStatus, seconds: f64) {
        let mut case = TestCase::new(name, status);
        case.set_classname(suite).set_time(Duration::from_secs_f64(seconds));
        self.by_name
            .entry(suite.to_owned())
            .or_insert_with(|| TestSuite::new(suite))
            .add_test_case(case);
    }

    fn add_program(&mut self, verification: &Verification) {
        for decided in &verification.decided {
            for decision in &decided.decisions {
                let places = decision.counterexamples.iter().flat_map(|found| &found.places);
                let places = places.map(|(place, label)| format!("at {place}, {label}"));
                let details =
                    Vec::from_iter(places.chain(decisions::details(decision, false))).join("\n");
                let status = status(decision.verdict, &decision.reason, details);
                match &decided.test {
                    Some(run) if run.is_skipped => {
                        self.add(&run.class, &run.method, skipped(&decision.reason), run.seconds)
                    }
                    Some(run) => self.add(&run.class, &run.method, status, run.seconds),
                    None => self.add(SUITE, &decision.property, status, decided.statistics.seconds),
                }
                self.worst = self.worst.max(decision.verdict);
            }
        }
        for test in verification.disabled.iter().flatten() {
            self.add(&test.class, &test.method, skipped(&test.reason), 0.0);
        }
    }

    /// Those that are worse than any case so far.
    fn add_diagnostics(&mut self, compiler: &Compiler) {
        let mut renderer = Renderer::new(&compiler.sources, false);
        for diagnostic in compiler.diagnostics.in_order(&compiler.sources) {
            let verdict = diagnostic.code.verdict();
            if verdict > self.worst {
                let status = status(verdict, &diagnostic.message, renderer.full(&diagnostic));
                self.add(SUITE, &renderer.short(&diagnostic), status, 0.0);
            }
        }
    }
}

pub(super) fn write(
    out: &mut impl Write,
    compiler: &Compiler,
    product: &Product,
) -> io::Result<()> {
    let (mut suites, mut output) = (Suites::default(), Vec::new());
    match product {
        Product::Decided { verification, .. } => suites.add_program(verification),
        Product::Verified(outcomes) => {
            for outcome in outcomes {
                let verdict = outcome.found.verdict();
                suites.add(
                    &outcome.file,
                    outcome.property(),
                    status(verdict, outcome.reason(), outcome.to_string()),
                    0.0,
                );
                suites.worst = suites.worst.max(verdict);
            }
        }
        _ => text::write(&mut output, compiler, product, Format::Human)?,
    }
    suites.add_diagnostics(compiler);
    if suites.by_name.is_empty() {
        suites.add(SUITE, Verdict::Holds.as_str(), TestCaseStatus::success(), 0.0);
    }
    if !output.is_empty() {
        suites.by_name[0].set_system_out_lossy(output);
    }
    let mut report = Report::new(SUITE);
    report.add_test_suites(suites.by_name.into_values());
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}
