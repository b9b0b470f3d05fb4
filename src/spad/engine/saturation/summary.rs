//! `--method summary`: follows one recursive thread exactly, by procedure summaries (Sharir and
//! Pnueli, 1981), beside the parts of the system that have few terms.
//!
//! Those parts and the variables are the thread's shared state, and a set of paths is known by the
//! state at its two ends. Any other thread may offer its labels at any time. Without such threads the
//! system is a pushdown system, and this decides it.

use std::collections::BinaryHeap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::Saturation;
use super::shared::Shared;
use crate::spad::engine::{
    Answer, Configuration, Engine, Problem, Progress, Script, Space, Step, Store,
};
use crate::spad::{
    Budget, Budgeted, ClassId, Grammar, Interner, Joint, Members, Stop, TermId, Variable,
};

/// A part is shared state if it has no more terms than this, and none grows by more than this.
const MAX_TERMS: usize = 50_000;
const MAX_GROWTH: u32 = 64;

/// A part of the initial terms that has too many terms to be shared state.
struct Thread {
    labels: FixedBitSet,
    is_sequential: bool,
    /// With a partner for every label, and no shared state.
    unbound: Saturation<Shared>,
    followed: Option<Saturation<Shared>>,
}

pub(in crate::spad::engine) struct Summary<'p> {
    problem: &'p Problem<'p>,
    space: Space<'p>,
    /// How many of the initial terms' factors have been sorted into the next three.
    sorted: usize,
    starts: Vec<TermId>,
    shared_rules: FixedBitSet,
    threads: Vec<Thread>,
    /// The thread that is followed now.
    focus: usize,
}

impl<'p> Summary<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let (space, starts) = (Space::new(problem), vec![TermId::NIL]);
        let (shared_rules, threads) = Default::default();
        Self { problem, space, sorted: 0, starts, shared_rules, threads, focus: 0 }
    }

    fn sort_factors(&mut self, budget: &mut Budget) -> Budgeted<()> {
        for &factor in &self.problem.factors[self.sorted..] {
            let grammar = Rc::new(Grammar::new(self.problem.system, &[factor])?);
            let potential =
                self.space.rules.potential(grammar.processes_below(Grammar::ROOT), budget)?;
            if let Some(members) = self.members_if_small(&grammar, budget)? {
                if members.len() * self.starts.len() > MAX_TERMS {
                    return Err(Stop::TooLarge);
                }
                let pairs = self.starts.iter().flat_map(|&a| members.iter().map(move |&b| (a, b)));
                let both = pairs.map(|(a, b)| self.space.rules.terms.parallel(a, b));
                self.starts = both.collect::<Budgeted<_>>()?;
                self.shared_rules.union_with(&potential.rules);
            } else {
                let mut all = FixedBitSet::with_capacity(self.space.rules.labels);
                all.insert_range(..);
                self.threads.push(Thread {
                    labels: potential.labels,
                    is_sequential: !potential.spawns
                        && grammar.all().all(|(_, set)| set.groups.is_empty()),
                    unbound: Saturation::new(Shared::new(all), &grammar),
                    followed: None,
                });
            }
            self.sorted += 1;
        }
        Ok(())
    }

    fn members_if_small(
        &mut self,
        grammar: &Rc<Grammar>,
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<TermId>>> {
        let mut lister = Members::new(grammar);
        let Some(largest) = lister.largest(Grammar::ROOT) else { return Ok(None) };
        let mut members = Vec::from_iter(grammar.get(Grammar::ROOT).has_nil.then_some(TermId::NIL));
        for size in lister.smallest(Grammar::ROOT).max(1)..=largest {
            let terms = &mut self.space.rules.terms;
            members.extend(&*lister.of_size(Grammar::ROOT, size, terms, budget)?);
        }
        // The largest term is tried first, so that one that grows for ever soon shows it.
        let mut seen: Interner<_> = members.iter().copied().collect();
        let mut pending: BinaryHeap<_> = members.iter().map(|&term| (0, term)).collect();
        while let Some((size, term)) = pending.pop() {
            if size > largest.saturating_add(MAX_GROWTH) || seen.len() > MAX_TERMS {
                return Ok(None);
            }
            budget.proceed(2)?;
            let from = Configuration { term, store: Store::ANY };
            for Step { next: Configuration { term: next, .. }, .. } in
                self.space.steps_and_offers(from, budget)?
            {
                pending
                    .extend(seen.insert(next).then(|| (self.space.rules.terms.size(next), next)));
            }
        }
        Ok(Some(members))
    }

    /// The classes that the threads out of focus may have together, and the labels that they offer.
    fn others(&mut self, budget: &mut Budget) -> Budgeted<(Interner<ClassId>, FixedBitSet)> {
        let (mut classes, mut offered) = (Interner::from_iter([ClassId::NIL]), FixedBitSet::new());
        for (_, thread) in self.threads.iter_mut().enumerate().filter(|&(at, _)| at != self.focus) {
            let root = thread.unbound.root(Configuration::initial(TermId::NIL), false, &self.space);
            thread.unbound.solve(&mut self.space, budget)?;
            let has_nil = thread.unbound.init.get(Grammar::ROOT).has_nil;
            let mut joined = if has_nil { classes.clone() } else { Interner::default() };
            for (end, _) in thread.unbound.ends(root) {
                budget.proceed(classes.len())?;
                for &class in &classes {
                    let both =
                        self.space.classes.join(Joint::Parallel, class, end.class, budget)?;
                    joined.insert(both);
                }
            }
            classes = joined;
            offered.union_with(&thread.labels);
        }
        Ok((classes, offered))
    }

    /// `None` if this thread's summaries allow a bad term, and give no witness.
    fn follow(&mut self, budget: &mut Budget) -> Budgeted<Option<Answer>> {
        let (others, offered) = self.others(budget)?;
        let (is_alone, space) = (self.threads.len() == 1, &mut self.space);
        let Thread { unbound, followed, .. } = &mut self.threads[self.focus];
        let solution =
            followed.get_or_insert_with(|| Saturation::new(Shared::new(offered), &unbound.init));
        let starts = || self.starts.iter().map(|&term| Configuration::initial(term));
        let roots: Vec<_> = starts().map(|start| solution.root(start, false, space)).collect();
        solution.solve(space, budget)?;
        for (start, root) in starts().zip(roots) {
            let ends = solution.ends(root).into_iter();
            let ends = ends.map(|(end, update)| (end.class, end.point, Some(update)));
            let unstarted =
                solution.init.get(Grammar::ROOT).has_nil.then_some((ClassId::NIL, start, None));
            for (class, point, update) in unstarted.into_iter().chain(ends) {
                let states = solution.paths.reachable(point, space, budget)?;
                if !may_be_bad(class, &states, &others, space, budget)? {
                    continue;
                }
                if !is_alone {
                    return Ok(None);
                }
                let explained = update.map(|update| solution.explain(update, &[], space, budget));
                let (thread, moves) = explained.unwrap_or(Ok((TermId::NIL, Vec::new())))?;
                let start = space.rules.terms.parallel(thread, start.term)?;
                let script = Script { start, moves, free: self.shared_rules.clone() };
                return Ok(script.follow(self.problem, space, budget)?.map(Answer::Reached));
            }
        }
        Ok(Some(Answer::Safe("no summary of the recursive thread's calls leads there".to_owned())))
    }
}

fn may_be_bad(
    thread: ClassId,
    states: &[Configuration],
    others: &Interner<ClassId>,
    space: &mut Space,
    budget: &mut Budget,
) -> Budgeted<bool> {
    for &state in states {
        budget.proceed(others.len())?;
        if !space.may_be_bad(state.store) {
            continue;
        }
        let state = space.class(state.term, budget)?;
        let both = space.classes.join(Joint::Parallel, thread, state, budget)?;
        for &other in others {
            let all = space.classes.join(Joint::Parallel, both, other, budget)?;
            if space.classes.may_be_member(all) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

impl Engine for Summary<'_> {
    fn bytes(&self) -> usize {
        let solutions = self.threads.iter().flat_map(|t| t.followed.iter().chain([&t.unbound]));
        self.space.bytes() + solutions.map(Saturation::bytes).sum::<usize>()
    }

    fn advance(&mut self, budget: &mut Budget, _: &mut Progress) -> Budgeted<Answer> {
        let &Problem { system, speaks_of_deadlock, .. } = self.problem;
        if !system.moves_in_pairs()
            || system.variables.iter().any(Variable::is_natural)
            || speaks_of_deadlock
        {
            let what = "`natural`s, broadcasts, steps at several processes, or deadlock";
            return Ok(Answer::Undecided(format!("summaries do not cover {what}")));
        }
        self.sort_factors(budget)?;
        // Another thread could assign the variables at any time.
        if self.threads.len() > 1 && !system.variables.is_empty() {
            self.threads.clear();
        }
        while self.focus < self.threads.len() {
            if self.threads[self.focus].is_sequential
                && let Some(answer) = self.follow(budget)?
            {
                return Ok(answer);
            }
            self.threads[self.focus].followed = None;
            self.focus += 1;
        }
        Ok(Answer::Undecided("no single recursive thread decides it".to_owned()))
    }
}
