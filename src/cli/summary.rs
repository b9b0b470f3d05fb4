//! The count of a suite's tests by their verdicts, for people and as JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use crate::base::diagnostic::{Verdict, count, printable};
use crate::program::driver::{Decided, Verification};

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    holds: usize,
    violated: usize,
    unknown: usize,
    /// Those that are disabled, and those whose assumptions are false.
    skipped: usize,
    disabled: Vec<Disabled<'a>>,
}

#[derive(Serialize)]
struct Disabled<'a> {
    property: String,
    reason: &'a str,
}

impl<'a> Summary<'a> {
    /// `None` unless tests were checked.
    pub fn of(verification: &'a Verification) -> Option<Self> {
        let disabled = verification.disabled.as_ref()?.iter().map(|test| Disabled {
            property: format!("{}.{}", test.class, test.method),
            reason: &test.reason,
        });
        let has_run = |decided: &&Decided| decided.test.as_ref().is_some_and(|run| !run.is_skipped);
        let run =
            verification.decided.iter().filter(has_run).flat_map(|decided| &decided.decisions);
        let [holds, violated, unknown] = [Verdict::Holds, Verdict::Violated, Verdict::Unknown]
            .map(|verdict| run.clone().filter(|decision| decision.verdict == verdict).count());
        let skipped = verification.decided.len() - run.count() + disabled.len();
        Some(Self { holds, violated, unknown, skipped, disabled: disabled.collect() })
    }
}

pub(super) fn write(out: &mut impl Write, verification: &Verification) -> io::Result<()> {
    let Some(Summary { holds, violated, unknown, skipped, disabled }) = Summary::of(verification)
    else {
        return Ok(());
    };
    for Disabled { property, reason } in disabled {
        writeln!(out, "skipped: {}", printable(&format!("{property}: {reason}")))?;
    }
    let all = count(holds + violated + unknown + skipped, "test");
    let verb = if holds == 1 { "holds" } else { "hold" };
    writeln!(
        out,
        "\n{all}: {holds} {verb}, {violated} violated, {unknown} unknown, {skipped} skipped"
    )?;
    let assumptions = verification.decided.iter().flat_map(|decided| &decided.assumptions);
    BTreeSet::from_iter(assumptions).iter().try_for_each(|assumption| {
        writeln!(out, "  {}", printable(&super::decisions::assuming(assumption)))
    })
}
