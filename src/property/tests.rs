//! Patterns against their meaning in words, and automata against formulas, on random runs.

use fastrand::Rng;

use super::{Automaton, Connective, Formula, Letter, patterns};
use crate::syntax::claims::{Pattern, Scope};

const ATOMS: u32 = 6;

/// Some letters, of which those from `back` on repeat for ever.
#[derive(Debug)]
struct Lasso {
    letters: Vec<Letter>,
    back: usize,
}

impl Lasso {
    fn random(rng: &mut Rng, atoms: u32) -> Self {
        let (length, rarity) = (rng.usize(1..=9), rng.u8(2..=5));
        let letter = |_| (0..atoms).map(|atom| Letter::from(rng.u8(..rarity) == 0) << atom).sum();
        Self { letters: (0..length).map(letter).collect(), back: rng.usize(..length) }
    }

    fn next(&self, at: usize) -> usize {
        if at + 1 == self.letters.len() { self.back } else { at + 1 }
    }

    /// So much of the run from a position on that the rest would show nothing new.
    fn from(&self, at: usize) -> Vec<Letter> {
        let positions = std::iter::successors(Some(at), |&at| Some(self.next(at)));
        positions.take(12 * self.letters.len()).map(|at| self.letters[at]).collect()
    }

    /// The textbook's definition, by quantifiers.
    fn satisfies(&self, formula: &Formula, at: usize) -> bool {
        let (connective, [a, b]) = match formula {
            Formula::Constant(value) => return *value,
            Formula::Atom(atom) => return has(self.letters[at], *atom),
            Formula::Not(inner) => return !self.satisfies(inner, at),
            Formula::Binary(connective, both) => (connective, &**both),
        };
        let first = |wanted: &dyn Fn(usize) -> bool| {
            let later = std::iter::successors(Some(at), |&at| Some(self.next(at)));
            later.take(self.letters.len()).find(|&at| wanted(at))
        };
        let (a, b) = (|at| self.satisfies(a, at), |at| self.satisfies(b, at));
        match connective {
            Connective::And => a(at) && b(at),
            Connective::Or => a(at) || b(at),
            Connective::Iff => a(at) == b(at),
            Connective::Until => first(&|at| b(at) || !a(at)).is_some_and(b),
            Connective::Unless => first(&|at| b(at) || !a(at)).is_none_or(b),
            Connective::Release => first(&|at| a(at) || !b(at)).is_none_or(b),
        }
    }

    /// Whether the product has a reachable cycle that keeps each promise.
    fn is_accepted(&self, automaton: &Automaton) -> bool {
        let successors = |(at, state): (usize, usize)| {
            automaton
                .edges(state, self.letters[at])
                .map(move |edge| ((self.next(at), edge.target), edge.promises))
        };
        let reach = |from: Vec<((usize, usize), u64)>, keeps_promises: bool| {
            let mut all: indexmap::IndexSet<_> = from.into_iter().collect();
            for next in 0.. {
                let Some(&(node, promised)) = all.get_index(next) else { break };
                all.extend(successors(node).map(|(to, promises)| {
                    (to, if keeps_promises { promised & promises } else { 0 })
                }));
            }
            all
        };
        let is_on_cycle = |node| reach(successors(node).collect(), true).contains(&(node, 0));
        reach(vec![((0, automaton.start), 0)], false).iter().any(|&(node, _)| is_on_cycle(node))
    }
}

fn has(letter: Letter, atom: u32) -> bool {
    letter >> atom & 1 != 0
}

fn random_formula(rng: &mut Rng, depth: u32) -> Formula {
    match if depth == 0 { 0 } else { rng.u8(..12) } {
        0 => Formula::Atom(rng.u32(..3)),
        1 | 2 => !random_formula(rng, depth - 1),
        3 | 4 => random_formula(rng, depth - 1).always(),
        5 | 6 => random_formula(rng, depth - 1).eventually(),
        _ => {
            let (connective, _) = Connective::ALL[rng.usize(..Connective::ALL.len())];
            random_formula(rng, depth - 1).join(connective, random_formula(rng, depth - 1))
        }
    }
}

#[test]
fn an_automaton_accepts_exactly_the_violations() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let formula = random_formula(rng, 2 + seed as u32 % 3);
        let automaton = Automaton::of_violations(&formula, &Formula::TRUE, 3).unwrap();
        for _ in 0..12 {
            let run = Lasso::random(rng, 3);
            let holds = run.satisfies(&formula, 0);
            assert_eq!(formula.holds_on(&run.letters, run.back), holds, "{formula:?} {run:?}");
            assert_eq!(run.is_accepted(&automaton), !holds, "{formula:?} {run:?}");
            let is_bad = automaton.is_bad_prefix(&run.from(0));
            let is_right = if is_bad { !holds } else { holds || automaton.has_liveness() };
            assert!(is_right, "{formula:?} {run:?}");
        }
    }
}

/// The atoms are the first chain, the second chain, and the scope's beginning and end.
fn all_patterns<P: Clone>(atom: impl Fn(u32) -> P) -> Vec<(Pattern<P>, Scope<P>)> {
    let mut all =
        vec![Pattern::Absent(atom(2)), Pattern::Universal(atom(2)), Pattern::Exists(atom(2))];
    all.extend((0..3).map(|most| Pattern::Bounded(atom(2), most)));
    for (first, second) in [(1, 3), (2, 3), (1, 4), (2, 4)] {
        let (left, right): (Vec<_>, Vec<_>) =
            ((0..first).map(&atom).collect(), (2..second).map(&atom).collect());
        all.push(Pattern::Precedes(left.clone(), right.clone()));
        all.push(Pattern::Responds(left, right));
    }
    let scopes = [
        Scope::Globally,
        Scope::Before(atom(5)),
        Scope::After(atom(4)),
        Scope::Between(atom(4), atom(5)),
        Scope::Until(atom(4), atom(5)),
    ];
    all.iter()
        .flat_map(|pattern| scopes.iter().map(|scope| (pattern.clone(), scope.clone())))
        .collect()
}

/// Each stretch of a scope, with whether it never ends.
fn stretches(run: &Lasso, scope: &Scope<u32>) -> Vec<(Vec<Letter>, bool)> {
    let up_to = |at: usize, end: u32| {
        let all = run.from(at);
        let length = all.iter().position(|&letter| has(letter, end));
        (all[..length.unwrap_or(all.len())].to_vec(), length.is_none())
    };
    let each = |begin: u32| (0..run.letters.len()).filter(move |&at| has(run.letters[at], begin));
    let opened = |begin, end| {
        each(begin).map(move |at| up_to(at, end)).filter(|(letters, _)| !letters.is_empty())
    };
    match *scope {
        Scope::Globally => vec![(run.from(0), true)],
        Scope::Before(end) => {
            [up_to(0, end)].into_iter().filter(|&(_, is_endless)| !is_endless).collect()
        }
        Scope::After(begin) => each(begin).take(1).map(|at| (run.from(at), true)).collect(),
        Scope::Between(begin, end) => {
            opened(begin, end).filter(|&(_, is_endless)| !is_endless).collect()
        }
        Scope::Until(begin, end) => opened(begin, end).collect(),
    }
}

/// Where a chain is first complete.
fn completion(letters: &[Letter], chain: &[u32]) -> Option<usize> {
    chain.iter().try_fold(0, |from, &atom| (from..letters.len()).find(|&at| has(letters[at], atom)))
}

fn means(pattern: &Pattern<u32>, letters: &[Letter], is_endless: bool) -> bool {
    // A trigger late in an endless stretch has its like earlier, with all that follows it in sight.
    let early = 0..if is_endless { letters.len() / 2 } else { letters.len() };
    match pattern {
        Pattern::Absent(atom) => letters.iter().all(|&letter| !has(letter, *atom)),
        Pattern::Universal(atom) => letters.iter().all(|&letter| has(letter, *atom)),
        Pattern::Exists(atom) => letters.iter().any(|&letter| has(letter, *atom)),
        Pattern::Bounded(atom, most) => {
            let spells = letters.chunk_by(|&a, &b| has(a, *atom) == has(b, *atom));
            spells.filter(|spell| has(spell[0], *atom)).count() <= *most as usize
        }
        Pattern::Precedes(causes, effects) => early.into_iter().all(|at| {
            let begins =
                has(letters[at], effects[0]) && completion(&letters[at..], effects).is_some();
            !begins || completion(&letters[..=at], causes).is_some()
        }),
        Pattern::Responds(responses, stimuli) => early.into_iter().all(|at| {
            let ends = has(letters[at], stimuli[stimuli.len() - 1])
                && completion(&letters[..=at], stimuli).is_some();
            !ends || completion(&letters[at..], responses).is_some()
        }),
    }
}

#[test]
fn each_pattern_means_what_its_words_say() {
    let rng = &mut Rng::with_seed(1);
    for ((pattern, scope), (of_formulas, within_formulas)) in
        all_patterns(|atom| atom).iter().zip(all_patterns(Formula::Atom))
    {
        let formula = patterns::formula(&of_formulas, &within_formulas);
        let automaton = Automaton::of_violations(&formula, &Formula::TRUE, ATOMS as usize).unwrap();
        let mut seen = [false; 2];
        for round in 0..1500 {
            let run = Lasso::random(rng, ATOMS);
            let holds = stretches(&run, scope)
                .iter()
                .all(|(letters, is_endless)| means(pattern, letters, *is_endless));
            let is_right = formula.holds_on(&run.letters, run.back) == holds;
            assert!(is_right, "formula of {pattern:?} {scope:?} on {run:?}");
            let is_right = round > 200 || run.is_accepted(&automaton) != holds;
            assert!(is_right, "automaton of {pattern:?} {scope:?} on {run:?}");
            seen[usize::from(holds)] = true;
        }
        assert_eq!(seen, [true; 2], "{pattern:?} {scope:?}");
    }
}

#[test]
fn automata_are_small_and_know_safety() {
    for (pattern, scope) in all_patterns(Formula::Atom) {
        let formula = patterns::formula(&pattern, &scope);
        let automaton = Automaton::of_violations(&formula, &Formula::TRUE, ATOMS as usize).unwrap();
        let (links, demands) = match &pattern {
            Pattern::Bounded(_, most) => (2 * *most as usize + 1, false),
            Pattern::Precedes(first, second) => (first.len() + second.len(), false),
            Pattern::Responds(first, second) => (first.len() + second.len(), true),
            other => (1, matches!(other, Pattern::Exists(_))),
        };
        let is_closed = matches!(scope, Scope::Before(_) | Scope::Between(..));
        assert_eq!(automaton.has_liveness(), demands && !is_closed, "{pattern:?} {scope:?}");
        let states = automaton.states.len();
        assert!(states <= links + 3, "{pattern:?} {scope:?} has {states} states");
    }
}

#[test]
fn cubes_cover_exactly_their_letters() {
    for seed in 0..200 {
        let formula = random_formula(&mut Rng::with_seed(seed), 3);
        let automaton = Automaton::of_violations(&formula, &Formula::TRUE, 3).unwrap();
        for edge in automaton.states.iter().flatten() {
            let cubes = edge.letters.cubes();
            let is_covered = |letter| cubes.iter().any(|cube| letter & cube.tested == cube.truths);
            assert!((0..8).all(|letter| is_covered(letter) == edge.letters.contains(letter)));
        }
    }
}
