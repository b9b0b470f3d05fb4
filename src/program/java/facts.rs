//! Facts about the whole program, such as that some thread is interrupted.
//!
//! The models branch on them, and those branches are folded, so a program pays only for what it uses.
//! A fact is taken for false until code that makes it true is linked. If code has relied on that by
//! then, linking begins again.

use std::collections::BTreeSet;

const INTERNS: &str = "interns ";

#[derive(Clone, Default)]
pub(super) struct Facts {
    pub known: BTreeSet<String>,
    /// The JDK's release.
    pub release: i32,
    /// Whether models may stand in for bytecode that is slow to search.
    pub uses_shortcuts: bool,
    /// Those on which linked code depends.
    pub asked: BTreeSet<String>,
    /// Linked code has taken a fact for false that is now known.
    pub is_refuted: bool,
}

impl Facts {
    pub fn ask(&mut self, fact: &str) -> bool {
        self.asked.insert(fact.to_owned());
        self.known.contains(fact)
    }

    pub fn establish(&mut self, fact: &str) {
        self.is_refuted |= self.known.insert(fact.to_owned()) && self.asked.contains(fact);
    }

    /// Sets a fact that comes from the user's question, before anything is linked.
    pub fn set(&mut self, fact: &str, holds: bool) {
        self.known.remove(fact);
        self.known.extend(holds.then(|| fact.to_owned()));
    }
}

/// The fact that a run interns a string with this text.
pub(super) fn interning(text: &[u16]) -> String {
    format!("{INTERNS}{text:?}")
}

pub(super) fn is_interning(fact: &str) -> bool {
    fact.starts_with(INTERNS)
}

#[cfg(test)]
mod tests {
    use super::Facts;

    #[test]
    fn only_a_fact_that_was_taken_for_false_is_refuted() {
        let mut facts = Facts::default();
        facts.establish("early");
        assert!(facts.ask("early") && !facts.ask("late"));
        facts.establish("early");
        facts.establish("unasked");
        assert!(!facts.is_refuted);
        facts.establish("late");
        assert!(facts.is_refuted);
    }
}
