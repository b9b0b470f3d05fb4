//! Where a ground system may differ from the program that it stands for.

use std::collections::BTreeSet;

use crate::base::diagnostic::list;
use crate::spad::engine::{Conclusion, Outcome};
use crate::spad::{Interner, Rule};

#[derive(Default)]
pub(crate) struct Assumptions {
    /// Steps that are left out, in words.
    pub(super) of_proofs: Interner<String>,
    /// The rules that took one of several results that a table allows.
    pub(super) inexact_rules: Interner<Rule>,
    /// The same for sets.
    pub(super) inexact_sets: Vec<InexactSet>,
}

pub(super) struct InexactSet {
    pub line: u32,
    /// Its name, if it is a bad set, and so matters to one property alone.
    pub bad: Option<String>,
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
        let rules = moves.filter(|played| self.inexact_rules.contains(&played.ground));
        let rules = rules.map(|played| played.line);
        let sets = self.inexact_sets.iter();
        let sets = sets.filter(|set| set.bad.as_ref().is_none_or(|bad| *bad == outcome.property));
        let lines: BTreeSet<_> = rules.chain(sets.map(|set| set.line)).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let caveat = "real values can follow this trace, which may be spurious";
        let why = format!("an abstraction allows several results on {noun}");
        (!lines.is_empty()).then(|| format!("{caveat}: {why} {}", list(&lines, "and")))
    }
}
