//! Breadth-first search. It finds a shortest witness, and proves a system that has few terms.

use fixedbitset::FixedBitSet;

use super::{Answer, Engine, Move, Problem, Progress, Space, Step, Visit, Visits};
use crate::base::diagnostic::count;
use crate::spad::{Budget, Budgeted, Grammar, MAX_SIZE, Members, Stop, TermId};

pub(super) struct Search<'p> {
    problem: &'p Problem<'p>,
    space: Space,
    init: Members,
    /// The size of the initial terms that are to be added next.
    next_size: u32,
    visits: Visits,
    seen: FixedBitSet,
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
            tested: 0,
            expanded: 0,
            level_end: 0,
            depth: None,
        };
        if problem.init.get(Grammar::ROOT).has_nil {
            search.visit(TermId::NIL, None);
        }
        search
    }

    fn visit(&mut self, term: TermId, from: Option<(Visit, Move)>) {
        if term.index() >= self.seen.len() {
            self.seen.grow(2 * self.space.rules.terms.len());
        }
        if !self.seen.put(term.index()) {
            self.visits.add(term, from);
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
            members.iter().for_each(|&term| self.visit(term, None));
            self.next_size += 1;
        }
        Ok(())
    }
}

impl Engine for Search<'_> {
    fn bytes(&self) -> usize {
        self.space.bytes() + self.init.bytes() + self.visits.bytes() + self.seen.len() / 8
    }

    fn advance(&mut self, budget: &mut Budget, progress: &mut Progress) -> Budgeted<Answer> {
        let is_finite = self.init.largest(Grammar::ROOT).is_some();
        loop {
            progress.states = self.visits.len();
            while self.tested < self.visits.len() {
                let visit = self.tested as Visit;
                if self.space.is_bad(self.visits.term(visit), budget)? {
                    let run = self.visits.run_to(visit);
                    return self.problem.replay(&mut self.space, &run, budget).map(Answer::Reached);
                }
                self.tested += 1;
            }
            budget.proceed(2)?;
            budget.hold(self.bytes())?;
            if self.expanded < self.level_end {
                let visit = self.expanded as Visit;
                for Step { by, next } in self.space.steps(self.visits.term(visit), budget)? {
                    self.visit(next, Some((visit, by)));
                }
                self.expanded += 1;
                continue;
            }
            if is_finite && self.depth.is_some() {
                progress.safe_steps = self.depth.map(|depth| depth + 1);
                if self.expanded == self.visits.len() {
                    let terms = count(self.visits.len(), "reachable term");
                    return Ok(Answer::Safe(format!("it has none of the {terms}")));
                }
            }
            self.add_initial_terms(budget)?;
            self.level_end = self.visits.len();
            self.depth = Some(self.depth.map_or(0, |depth| depth + 1));
        }
    }
}
