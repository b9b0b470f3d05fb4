//! Where a ground system may differ from the program that it stands for.

use std::collections::BTreeSet;

use super::Interner;
use super::engine::{Conclusion, Outcome};
use super::system::Rule;
use crate::base::diagnostic::list;

#[derive(Default)]
pub(crate) struct Assumptions {
    /// Steps that are left out, in words.
    pub(super) of_proofs: Interner<String>,
    /// The rules that took one of several results that a table allows.
    pub(super) guessing_rules: Interner<Rule>,
    /// The lines of the sets that did, each with its name if it is a bad one.
    pub(super) guessing_sets: Vec<(u32, Option<String>)>,
}

impl Assumptions {
    /// Each goes after "assuming that".
    pub fn of(&self, outcome: &Outcome) -> Vec<String> {
        match &outcome.conclusion {
            Conclusion::Holds(..) => self.of_proofs.iter().cloned().collect(),
            Conclusion::Violated(..) => self.of_witness(outcome).into_iter().collect(),
            Conclusion::Unknown(..) => Vec::new(),
        }
    }

    fn of_witness(&self, outcome: &Outcome) -> Option<String> {
        let moves = outcome.trace().iter().flat_map(|step| &step.moves);
        let rules = moves.filter(|played| self.guessing_rules.contains(&played.ground));
        let rules = rules.map(|played| played.line);
        let sets = self.guessing_sets.iter();
        let sets = sets.filter(|(_, bad)| bad.as_ref().is_none_or(|bad| *bad == outcome.property));
        let lines: BTreeSet<_> = rules.chain(sets.map(|&(line, _)| line)).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        (!lines.is_empty()).then(|| {
            format!(
                "real values can follow this trace, which may be spurious: an abstraction allows several results on {noun} {}",
                list(&lines, "and")
            )
        })
    }
}
