//! Says why a formula is false on a run: what has come, and what has not followed.
//!
//! It descends from the formula to the parts that make it false, as in Beer, Ben-David, Chockler, Orni
//! and Trefler (CAV 2009), but follows one way of failing and not all.

use std::ops::Range;

use super::{Connective, Formula, Letter};

/// These letters, and then those from `back` on again and again.
pub(crate) struct Run<'a> {
    pub letters: &'a [Letter],
    pub back: usize,
    /// Of the atoms.
    pub names: &'a [&'a str],
}

/// Something that is true of a run.
#[derive(Debug, PartialEq)]
struct Clue {
    /// It may lie in a later round of the loop.
    position: usize,
    text: String,
    /// Whether it is about all the rest of the run.
    is_endless: bool,
}

/// Formulas that are all true exactly if this one is.
fn conjuncts(formula: Formula) -> Vec<Formula> {
    match formula {
        Formula::Constant(true) => Vec::new(),
        Formula::Binary(Connective::And, both) => (*both).into_iter().flat_map(conjuncts).collect(),
        Formula::Not(inner) => match *inner {
            Formula::Binary(Connective::Or, both) => {
                (*both).into_iter().flat_map(|part| conjuncts(!part)).collect()
            }
            other => vec![!other],
        },
        other => vec![other],
    }
}

fn conjunction(parts: impl IntoIterator<Item = Formula>) -> Formula {
    parts.into_iter().fold(Formula::TRUE, Formula::and)
}

impl Run<'_> {
    /// Sentences, each with the position of the letter that it is about. `is_prefix` says that the
    /// formula is false whatever follows the letters, so that no sentence may be about what does.
    pub fn explain(&self, formula: &Formula, is_prefix: bool) -> Vec<(usize, String)> {
        if self.letters.is_empty() || self.truths(formula)[0] {
            return Vec::new();
        }
        let mut clues = self.refute(formula.clone(), 0);
        if is_prefix && clues.iter().any(|clue| clue.is_endless) {
            return Vec::new();
        }
        clues.sort_by_key(|clue| clue.position);
        clues.dedup();
        let sentence = |Clue { position, text, .. }| {
            let round = if position < self.letters.len() { "" } else { "in a later round, " };
            (self.letter_at(position), format!("{round}{text}"))
        };
        clues.into_iter().map(sentence).collect()
    }

    fn letter_at(&self, position: usize) -> usize {
        let period = self.letters.len() - self.back;
        position.checked_sub(self.back).map_or(position, |into| self.back + into % period)
    }

    /// The positions from one on, until each letter that can follow has come.
    fn future(&self, from: usize) -> Range<usize> {
        from..from.max(self.back) + self.letters.len() - self.back
    }

    fn truths(&self, formula: &Formula) -> Vec<bool> {
        formula.truths(&mut { self.letters }, self.letters.len(), self.back)
    }

    /// The first of some positions at which a formula is true.
    fn first(&self, formula: &Formula, mut positions: Range<usize>) -> Option<usize> {
        let truths = self.truths(formula);
        positions.find(|&position| truths[self.letter_at(position)])
    }

    fn holds(&self, formula: &Formula, position: usize) -> bool {
        self.truths(formula)[self.letter_at(position)]
    }

    /// Says that a formula is true, with a verb such as `is` or `is never`.
    fn phrase(&self, formula: &Formula, verb: &str) -> String {
        match formula {
            Formula::Not(inner) => format!("`{}` {verb} false", inner.spelt(self.names)),
            _ => format!("`{}` {verb} true", formula.spelt(self.names)),
        }
    }

    /// That a formula is true, unless that goes without saying.
    fn fact(&self, formula: &Formula, position: usize) -> Vec<Clue> {
        let clue = Clue { position, text: self.phrase(formula, "is"), is_endless: false };
        Vec::from_iter((*formula != Formula::TRUE).then_some(clue))
    }

    /// Why a formula is false at a position.
    fn refute(&self, formula: Formula, at: usize) -> Vec<Clue> {
        use Connective::{And, Iff, Or, Release, Unless, Until};
        if !formula.is_temporal() {
            return self.fact(&conjunction(conjuncts(!formula)), at);
        }
        let (is_denied, core) = match formula.clone() {
            Formula::Not(inner) => (true, *inner),
            other => (false, other),
        };
        let Formula::Binary(connective, both) = core else { return Vec::new() };
        let [left, right] = *both;
        match (connective, is_denied) {
            (And, false) | (Or, true) => {
                let unmet = conjuncts(formula).into_iter().filter(|part| !self.holds(part, at));
                let ways = unmet.map(|part| self.refute(part, at));
                ways.min_by_key(|clues| clues.iter().any(|clue| clue.is_endless))
                    .unwrap_or_default()
            }
            (Or, false) | (And, true) => self.confirm(conjuncts(!formula), at),
            (Iff, _) => {
                let as_it_is = |side| if self.holds(&side, at) { side } else { !side };
                self.confirm([left, right].map(as_it_is).into(), at)
            }
            (Release, false) => self.refute(!(!left).until(!right), at),
            (Release, true) => self.refute((!left).until(!right), at),
            (Until | Unless, false) => self.miss(left, right, at),
            (Until | Unless, true) => match self.first(&right, self.future(at)) {
                Some(arrival) => self.refute(!right, arrival),
                None => self.refute((!left).eventually(), at),
            },
        }
    }

    /// Why some formulas are all true.
    fn confirm(&self, all: Vec<Formula>, at: usize) -> Vec<Clue> {
        let (temporal, present): (Vec<_>, Vec<_>) = all.into_iter().partition(Formula::is_temporal);
        let mut clues = self.fact(&conjunction(present), at);
        clues.extend(temporal.into_iter().flat_map(|part| self.refute(!part, at)));
        clues
    }

    /// Why `goal` does not come from a position on while `guard` lasts.
    fn miss(&self, guard: Formula, goal: Formula, from: usize) -> Vec<Clue> {
        let end = self.first(&!guard.clone(), self.future(from));
        let (later, mut opening): (Vec<_>, Vec<_>) =
            conjuncts(goal.clone()).into_iter().partition(Formula::is_temporal);
        let stretch = end.map_or(self.future(from), |end| from..end + 1);
        // A chain that begins fails at a later link.
        if !opening.is_empty()
            && let Some(begun) = self.first(&conjunction(opening.clone()), stretch)
        {
            return self.confirm([opening, vec![!conjunction(later)]].concat(), begun);
        }
        let guards = conjuncts(guard.clone());
        opening.retain(|part| !guards.contains(part));
        let awaited = if opening.is_empty() { goal } else { conjunction(opening) };
        let Some(end) = end else {
            let text = format!("from here on, {}", self.phrase(&awaited, "is never"));
            return vec![Clue { position: from, text, is_endless: true }];
        };
        let mut clues = self.refute(guard, end);
        if awaited != Formula::FALSE && !awaited.is_temporal() {
            let clue = |position, text| Clue { position, text, is_endless: false };
            let missed =
                |since| clue(end, format!("{} {since}", self.phrase(&awaited, "has not been")));
            clues.extend(match from {
                0 => vec![missed("before this")],
                _ if from == end => self.fact(&!awaited.clone(), end),
                _ => {
                    let text = format!("`{}` is awaited from here on", awaited.spelt(self.names));
                    vec![clue(from, text), missed("in the meantime")]
                }
            });
        }
        clues
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::property::patterns::formula;
    use crate::syntax::claims::{Pattern, Scope};

    const P: Formula = Formula::Atom(0);
    const S: Formula = Formula::Atom(1);
    const T: Formula = Formula::Atom(2);

    /// Each word of the run lists the atoms that are true, and the last is repeated.
    fn explained(formula: &Formula, run: &str, is_prefix: bool) -> String {
        let letter =
            |word: &str| word.chars().filter_map(|atom| "pst".find(atom)).map(|at| 1 << at).sum();
        let letters: Vec<Letter> = run.split(' ').map(letter).collect();
        let run = Run { letters: &letters, back: letters.len() - 1, names: &["p", "s", "t"] };
        let clues = run.explain(formula, is_prefix).into_iter();
        Vec::from_iter(clues.map(|(at, text)| format!("{at}: {}", text.replace('`', ""))))
            .join("; ")
    }

    #[test]
    fn the_trigger_is_the_first_that_has_no_response() {
        let response = |responses, scope| formula(&Pattern::Responds(responses, vec![P]), &scope);
        assert_eq!(
            explained(&response(vec![S], Scope::Globally), "- p s p - p -", false),
            "3: p is true; 3: from here on, s is never true"
        );
        assert_eq!(
            explained(&response(vec![S, T], Scope::Globally), "t p - s -", false),
            "1: p is true; 3: s is true; 3: from here on, t is never true"
        );
        assert_eq!(
            explained(&response(vec![S], Scope::Before(T)), "s p - t", true),
            "1: p is true; 1: s is awaited from here on; 1: t has not been true before this; 3: t is true; 3: s has not been true in the meantime"
        );
    }

    #[test]
    fn a_prefix_is_not_blamed_for_what_may_yet_come() {
        let both = S.eventually().and((!P).always());
        assert_eq!(explained(&both, "- p", true), "1: p is true");
        assert_eq!(explained(&S.eventually(), "- p", true), "");
        assert_eq!(
            explained(&(!P).unless(S), "- p", true),
            "1: p is true; 1: s has not been true before this"
        );
    }

    #[test]
    fn any_operator_is_explained() {
        assert_eq!(
            explained(&P.always().eventually(), "p -", false),
            "0: from here on, [] p is never true"
        );
        assert_eq!(explained(&!P.always(), "p ps", false), "0: from here on, p is never false");
        assert_eq!(explained(&(!P).unless(S).always(), "s p", true), "1: p is true; 1: s is false");
        assert_eq!(explained(&P.join(Connective::Release, S), "s -", true), "1: s is false");
        assert_eq!(
            explained(&P.join(Connective::Iff, S.eventually()), "- s", true),
            "0: p is false; 1: s is true"
        );
    }
}
