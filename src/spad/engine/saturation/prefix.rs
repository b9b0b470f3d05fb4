//! `--method prefix`: the first N labelled steps of each path to the bad set, with N rising.
//!
//! This is SPADE's abstraction of path languages (Bouajjani, Esparza and Touili, POPL 2003).

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::words::{Edge, SetId, Words};
use super::{GoalId, Letter, Paths, Saturation, UpdateId};
use crate::spad::engine::{Answer, Engine, Options, Problem, Progress, Run, Script, Space};
use crate::spad::{Budget, Budgeted, ClassId, Grammar, TermId};

/// The most words of a language that are listed, and the most letters in them all.
const MAX_WORDS: usize = 10_000;
const MAX_LETTERS: usize = 500_000;

/// The prefixes of the paths to a bad set.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Language {
    #[serde(rename = "count")]
    pub size: u64,
    /// Only the first ones are listed.
    pub words: Vec<PrefixWord>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct PrefixWord {
    /// A handshake is `τ`.
    #[serde(rename = "actions")]
    pub letters: Vec<String>,
    /// Whether the path goes on.
    #[serde(rename = "cut")]
    pub is_cut: bool,
}

impl std::fmt::Display for PrefixWord {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let end = if self.is_cut { Some("…") } else { self.letters.is_empty().then_some("ε") };
        f.write_str(&Vec::from_iter(self.letters.iter().map(String::as_str).chain(end)).join(" "))
    }
}

pub(in crate::spad::engine) struct Prefix<'p> {
    problem: &'p Problem<'p>,
    space: Space<'p>,
    solution: Saturation<Words>,
    last_depth: u16,
    wants_language: bool,
    /// The updates whose whole words have not led to a witness.
    tried: Vec<UpdateId>,
}

impl<'p> Prefix<'p> {
    pub fn new(problem: &'p Problem, options: &Options) -> Self {
        Self {
            problem,
            space: Space::new(problem),
            solution: Saturation::new(Words::new(options.depth.unwrap_or(0)), &problem.init),
            last_depth: options.depth.unwrap_or(Options::MAX_DEPTH),
            wants_language: options.wants_language,
            tried: Vec::new(),
        }
    }

    /// The updates that have the paths to the bad set.
    fn bad_ends(&self, root: GoalId) -> Vec<UpdateId> {
        let ends = self.solution.ends(root).into_iter();
        let bad = ends.filter(|(end, _)| self.space.classes.may_be_member(end.class));
        bad.map(|(_, update)| update).collect()
    }

    /// The sets that follow no letter, one handshake, two, and so on.
    fn after_handshakes(&self, update: UpdateId) -> impl Iterator<Item = SetId> {
        let words = &self.solution.paths;
        std::iter::successors(Some(self.solution.value(update)), |&set| words.after(set, None))
    }

    fn find_witness(&mut self, root: GoalId, budget: &mut Budget) -> Budgeted<Option<Answer>> {
        let whole = |update| {
            let mut sets = self.after_handshakes(update);
            Some((sets.position(|set| self.solution.paths.node(set).ends)?, update))
        };
        let mut found: Vec<_> = self.bad_ends(root).into_iter().filter_map(whole).collect();
        found.sort_unstable();
        found.retain(|(_, update)| !self.tried.contains(update));
        for (length, update) in found {
            let (start, moves) =
                self.solution.explain(update, &vec![None; length], &mut self.space, budget)?;
            let script = Script { start, moves, free: FixedBitSet::new() };
            if let Some(witness) = script.follow(self.problem, &mut self.space, budget)? {
                return Ok(Some(Answer::Reached(witness)));
            }
            self.tried.push(update);
        }
        Ok(None)
    }

    fn language(
        &mut self,
        root: GoalId,
        has_empty_word: bool,
        budget: &mut Budget,
    ) -> Budgeted<Language> {
        let mut all = has_empty_word.then(|| self.solution.paths.stay());
        for update in self.bad_ends(root) {
            let set = self.solution.value(update);
            all = Some(self.solution.paths.union(all.unwrap_or(set), set, budget)?);
        }
        let mut language = Language::default();
        if let Some(all) = all {
            language.size = self.size(all, &mut FxHashMap::default());
            self.list(all, &mut Vec::new(), &mut language);
        }
        Ok(language)
    }

    fn size(&self, set: SetId, known: &mut FxHashMap<SetId, u64>) -> u64 {
        known.get(&set).copied().unwrap_or_else(|| {
            let node = self.solution.paths.node(set);
            let ending_here = u64::from(node.ends) + u64::from(node.is_cut);
            let sizes = node.edges.iter().map(|edge| self.size(edge.rest, known));
            let size = sizes.fold(ending_here, u64::saturating_add);
            *known.entry(set).or_insert(size)
        })
    }

    fn list(&self, set: SetId, word: &mut Vec<Letter>, language: &mut Language) {
        let node = self.solution.paths.node(set);
        let most = MAX_WORDS.min(MAX_LETTERS / usize::from(self.last_depth.max(1)));
        let spell = |letter: &Letter| {
            letter.map_or("τ".to_owned(), |l| self.problem.system.spell_label(l))
        };
        for (is_there, is_cut) in [(node.ends, false), (node.is_cut, true)] {
            if is_there && language.words.len() < most {
                let letters = word.iter().map(spell).collect();
                language.words.push(PrefixWord { letters, is_cut });
            }
        }
        for &Edge { letter, rest } in &node.edges {
            if language.words.len() < most {
                word.push(letter);
                self.list(rest, word, language);
                word.pop();
            }
        }
    }
}

impl Engine for Prefix<'_> {
    fn bytes(&self) -> usize {
        self.space.bytes() + self.solution.bytes()
    }

    fn advance(&mut self, budget: &mut Budget, progress: &mut Progress) -> Budgeted<Answer> {
        let &Problem { system, speaks_of_deadlock, .. } = self.problem;
        if !system.moves_in_pairs() || !system.variables.is_empty() || speaks_of_deadlock {
            let what = "shared variables, broadcasts, steps at several processes, or deadlock";
            return Ok(Answer::Undecided(format!("the prefix abstraction does not cover {what}")));
        }
        let starts_bad = self.problem.init.get(Grammar::ROOT).has_nil
            && self.space.classes.may_be_member(ClassId::NIL);
        loop {
            let depth = self.solution.paths.depth;
            progress.depth = depth;
            let root = self.solution.root((), !self.wants_language && depth > 0, &self.space);
            self.solution.solve(&mut self.space, budget)?;
            if self.wants_language {
                progress.language = Some(self.language(root, starts_bad, budget)?);
            }
            if starts_bad {
                let run = Run { start: TermId::NIL, steps: Vec::new() };
                return self.problem.replay(&mut self.space, &run, budget).map(Answer::Reached);
            }
            if let Some(answer) = self.find_witness(root, budget)? {
                return Ok(answer);
            }
            if !self.tried.is_empty() {
                let reason =
                    format!("MAYBE at depth {depth}, since a whole path could not be replayed");
                return Ok(Answer::Undecided(reason));
            }
            let is_cut = |&update: &UpdateId| {
                let last = self.after_handshakes(update).nth(depth.into());
                last.is_some_and(|set| self.solution.paths.node(set).is_cut)
            };
            if !self.bad_ends(root).iter().any(is_cut) {
                let why = match depth {
                    0 => "no path leads there, even if no action needs its partner",
                    _ => "no path that leads there begins with handshakes alone",
                };
                return Ok(Answer::Safe(format!("CANNOT at depth {depth}, since {why}")));
            }
            progress.safe_handshakes = Some(depth.into());
            if depth == self.last_depth {
                let reason =
                    format!("MAYBE at depth {depth}, since a path that is cut may lead there");
                return Ok(Answer::Undecided(reason));
            }
            self.solution = Saturation::new(Words::new(depth + 1), &self.problem.init);
        }
    }
}
