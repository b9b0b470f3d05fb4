//! Compares what was written with what the prover found, reports the difference, and makes the table.

mod function;
mod methods;
mod repair;
mod rules;

use super::prove::{Finding, UndecidedCell};
use super::{Abstraction, Cell, Findings, OperationRules, OperationTable, Table, TokenSet};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Verdict, count, list, quoted};
use crate::base::source::{Edit, Sources};
#[cfg(feature = "cli")]
use crate::logic::solver::Answer;

const MORE_EFFORT: &str = "try a higher `--effort`, a narrower type, or simpler guards";
const NO_TOP: &str = "the sets of tokens are the lattice, so no token is its top or its bottom: \
                      `T` as a result is every token, and `_` as a pattern matches each";

/// A cell whose rule leaves out a result.
/// Its fields are keys of the JSON report.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Unsound {
    pub abstraction: String,
    pub operation: String,
    pub args: Vec<String>,
    pub missing: Vec<String>,
    /// Operands that give the first of `missing`.
    pub witness: Vec<String>,
    /// Whether `fix` can mend it: its rule is in this abstraction, and is no pattern for others.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub is_repaired: bool,
}

pub(crate) struct Judgement {
    /// Present if everything written is proved. It has the operations that were in scope.
    pub table: Option<Table>,
    pub unsound: Vec<Unsound>,
    /// The edits that mend the unsound rules.
    pub repairs: Vec<Edit>,
}

struct Judge<'a> {
    abstraction: &'a Abstraction,
    findings: &'a Findings,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    verdict: Verdict,
    unsound: Vec<Unsound>,
    repairs: Vec<Edit>,
}

pub(crate) fn judge(
    abstraction: &Abstraction,
    findings: &Findings,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Judgement {
    let (verdict, unsound, repairs) = Default::default();
    let outer = std::mem::replace(&mut diagnostics.context, abstraction.context.clone());
    let mut judge =
        Judge { abstraction, findings, sources, diagnostics, verdict, unsound, repairs };
    judge.function();
    for (written, undefined) in abstraction.operations.iter().zip(&findings.undefined) {
        judge.method(&written.operation, undefined);
    }
    for (written, cells) in abstraction.operations.iter().zip(&findings.operations) {
        if !cells.is_empty() {
            judge.rules(&written.operation, &written.rules, cells);
        }
    }
    if findings.is_blocked {
        let error = Diagnostic::new(Code::Undecided, "this uses an abstraction that is not proved");
        judge.report(error.at(abstraction.places.name, "not proved").help("mend that one first"));
    }
    if findings.timed_out {
        judge.time_out();
    }
    judge.diagnostics.context = outer;
    let table = (judge.verdict == Verdict::Holds).then(|| table(abstraction, findings));
    Judgement { table, unsound: judge.unsound, repairs: judge.repairs }
}

impl Judge<'_> {
    fn time_out(&mut self) {
        let abstraction = self.abstraction;
        let mut message =
            format!("time ran out before {} was proved", quoted(&abstraction.domain.name));
        let mut help = "allow more with `--timeout SECONDS`, or use fewer tokens".to_owned();
        if let Some(UndecidedCell { operation, cell }) = self.findings.stopped_at {
            let written = &abstraction.operations[operation];
            let (name, pattern) = (&written.operation.name, written.operation.spell_pattern(cell));
            message += &format!(": the cell {pattern} of {} was not decided", quoted(name));
            if written.rules.all.is_empty() {
                help += "; `build --op NAME` derives only the operations that you name";
            }
        }
        let error = Diagnostic::new(Code::TimedOut, message);
        self.report(error.at(abstraction.places.name, "not proved").help(help));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.report_with(diagnostic.code, |_| diagnostic);
    }

    fn report_with(&mut self, code: Code, build: impl FnOnce(&Sources) -> Diagnostic) {
        self.verdict = self.verdict.max(code.verdict());
        // After a time-out nearly everything is undecided, and that is said once.
        if !(self.findings.timed_out && code == Code::Undecided) {
            self.diagnostics.push_with(code, || build(self.sources));
        }
    }
}

/// What would be the table if everything written were true. It is for stating obligations, and
/// needs only a total function.
#[cfg(feature = "cli")]
pub(crate) fn conjecture(abstraction: &Abstraction, findings: &Findings) -> Option<Table> {
    let mut searches = findings.undefined.iter().chain([&findings.unclassified]);
    let is_total = searches.all(|answer| *answer == Answer::Impossible);
    (is_total && !findings.is_blocked && !findings.timed_out).then(|| table(abstraction, findings))
}

fn table(abstraction: &Abstraction, findings: &Findings) -> Table {
    let domain = &abstraction.domain;
    let operations = abstraction.operations.iter().zip(&findings.operations);
    let operations = operations.filter(|(_, cells)| !cells.is_empty()).map(|(written, cells)| {
        let OperationRules { operation, rules } = written;
        let shape = operation.shape();
        let cells = cells.iter().enumerate().map(|(i, found)| cell(found, rules.claim(&shape, i)));
        OperationTable { operation: operation.clone(), cells: cells.collect() }
    });
    Table {
        domain: domain.clone(),
        default: domain.classifier.token_of(&domain.zero()).expect("the function is total"),
        one_to_one: abstraction.one_to_one.iter().map(|claim| claim.token).collect(),
        operations: operations.collect(),
    }
}

fn cell(finding: &Finding, claim: Option<TokenSet>) -> Cell {
    let unsettled = !finding.is_settled();
    let plain = finding.plain.filter(|_| !unsettled);
    Cell {
        results: claim.unwrap_or(finding.results.possible()),
        overflow_only: plain.map_or(TokenSet::EMPTY, |plain| finding.results.found - plain.found),
        traps: finding.traps != Some(false),
        unsettled,
    }
}

/// Reports each operation that has unsettled cells, as an error if they are not allowed.
pub(crate) fn report_unsettled(
    abstraction: &Abstraction,
    table: &Table,
    allowed: bool,
    diagnostics: &mut Diagnostics,
) {
    for OperationTable { operation, cells } in &table.operations {
        let unsettled: Vec<_> = (0..cells.len()).filter(|&cell| cells[cell].unsettled).collect();
        if unsettled.is_empty() {
            continue;
        }
        let (code, help) = match allowed {
            true => (Code::Unsettled, MORE_EFFORT.to_owned()),
            false => (Code::UnsettledRefused, format!("{MORE_EFFORT}; or pass `--allow-widened`")),
        };
        let message =
            format!("`{}` has {}", operation.name, count(unsettled.len(), "unsettled cell"));
        let which = list(unsettled.iter().map(|&cell| operation.spell_pattern(cell)), "and");
        diagnostics.push(
            Diagnostic::new(code, message)
                .at(abstraction.places.name, "in this abstraction's table")
                .note(format!("undecided: {which}"))
                .note(
                    "an unsettled cell is sound, but another version of Z3 may find a sharper one",
                )
                .help(help),
        );
    }
}
