//! Breadth-first search. It finds a shortest witness, and proves a system that has few terms.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{
    Answer, Configuration, Engine, Move, Problem, Progress, Space, Step, Store, Visit, Visits,
};
use crate::base::diagnostic::count;
use crate::spad::{Budget, Budgeted, Grammar, MAX_SIZE, Members, Stop, TermId, table_bytes};

pub(super) struct Search<'p> {
    problem: &'p Problem<'p>,
    space: Space<'p>,
    init: Members,
    /// The size of the initial terms that are to be added next.
    next_size: u32,
    visits: Visits,
    /// The terms that were seen with the initial store, and the other configurations.
    seen: FixedBitSet,
    seen_later: FxHashSet<Configuration>,
    /// The visits before these have been tested, have been expanded, and are at most `depth` deep.
    tested: usize,
    expanded: usize,
    level_end: usize,
    depth: Option<usize>,
}

impl<'p> Search<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let init = Members::new(&problem.init);
        let mut search = Self {
            problem,
            space: Space::new(problem),
            next_size: init.smallest(Grammar::ROOT).max(1),
            init,
            visits: Visits::default(),
            seen: FixedBitSet::new(),
            seen_later: FxHashSet::default(),
            tested: 0,
            expanded: 0,
            level_end: 0,
            depth: None,
        };
        if problem.init.get(Grammar::ROOT).has_nil {
            search.visit(Configuration::initial(TermId::NIL), None);
        }
        search
    }

    fn visit(&mut self, at: Configuration, from: Option<(Visit, Move)>) {
        if at.term.index() >= self.seen.len() {
            self.seen.grow(2 * self.space.rules.terms.len());
        }
        let is_new = match at.store {
            Store::INITIAL => !self.seen.put(at.term.index()),
            _ => self.seen_later.insert(at),
        };
        if is_new {
            self.visits.add(at, from);
        }
    }

    /// Finitely many initial terms all come first. Of infinitely many, each level gets larger ones.
    fn add_initial_terms(&mut self, budget: &mut Budget) -> Budgeted<()> {
        let last = self.init.largest(Grammar::ROOT).unwrap_or(self.next_size);
        while self.next_size <= last {
            budget.proceed(1)?;
            if self.next_size > MAX_SIZE {
                return Err(Stop::TooLarge);
            }
            let terms = &mut self.space.rules.terms;
            let members = self.init.of_size(Grammar::ROOT, self.next_size, terms, budget)?;
            members.iter().for_each(|&term| self.visit(Configuration::initial(term), None));
            self.next_size += 1;
        }
        Ok(())
    }
}

impl Engine for Search<'_> {
    fn bytes(&self) -> usize {
        let seen = self.seen.len() / 8 + table_bytes::<Configuration>(self.seen_later.len());
        self.space.bytes() + self.init.bytes() + self.visits.bytes() + seen
    }

    fn advance(&mut self, budget: &mut Budget, progress: &mut Progress) -> Budgeted<Answer> {
        let is_finite = self.init.largest(Grammar::ROOT).is_some();
        loop {
            progress.states = self.visits.len();
            while self.tested < self.visits.len() {
                let visit = self.tested as Visit;
                if self.space.is_bad(self.visits.at(visit), budget)? {
                    let run = self.visits.run_to(visit);
                    return self.problem.replay(&mut self.space, &run, budget).map(Answer::Reached);
                }
                self.tested += 1;
            }
            budget.proceed(2)?;
            budget.hold(self.bytes())?;
            if self.expanded < self.level_end {
                let visit = self.expanded as Visit;
                for Step { by, next } in
                    self.space.steps(self.visits.at(visit), &|_| true, budget)?
                {
                    self.visit(next, Some((visit, by)));
                }
                self.expanded += 1;
                continue;
            }
            if is_finite && self.depth.is_some() {
                progress.safe_steps = self.depth.map(|depth| depth + 1);
                if self.expanded == self.visits.len() {
                    let has_variables = !self.problem.system.variables.is_empty();
                    let noun = if has_variables { "reachable state" } else { "reachable term" };
                    let terms = count(self.visits.len(), noun);
                    return Ok(Answer::Safe(format!("it has none of the {terms}")));
                }
            }
            self.add_initial_terms(budget)?;
            self.level_end = self.visits.len();
            self.depth = Some(self.depth.map_or(0, |depth| depth + 1));
        }
    }
}
