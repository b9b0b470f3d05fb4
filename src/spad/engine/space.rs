//! The state space: the configurations that an engine has met, the steps between them, and which
//! are bad.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Problem;
use super::sites::{Address, Pick, Sites};
use super::steps::{Matcher, Offer};
use crate::spad::{
    Access, Budget, Budgeted, ClassId, Classes, Intern, Interner, Label, RuleId, Rules, Shape,
    Stem, TermId, table_bytes,
};

/// The values of all the shared variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Store(u32);

impl Store {
    pub const INITIAL: Self = Self(0);
    /// It passes every guard, and no assignment changes it.
    pub const ANY: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Configuration {
    pub term: TermId,
    pub store: Store,
}

impl Configuration {
    pub fn initial(term: TermId) -> Self {
        Self { term, store: Store::INITIAL }
    }
}

/// One rule, or the two of a handshake. A broadcast is known by its sender, and a step at several
/// processes by its first party.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Move {
    pub rule: RuleId,
    pub partner: Option<RuleId>,
}

impl Move {
    pub fn alone(rule: RuleId) -> Self {
        Self { rule, partner: None }
    }

    pub fn rules(self) -> impl Iterator<Item = RuleId> {
        [self.rule].into_iter().chain(self.partner)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub by: Move,
    pub next: Configuration,
}

pub(super) struct Space<'p> {
    problem: &'p Problem<'p>,
    pub rules: Rules,
    /// Of the terms of all the bad set's cases, and of each case that has been asked about.
    pub classes: Classes,
    of_cases: FxHashMap<usize, Classes>,
    case_bytes: usize,
    stores: Interner<Box<[i64]>>,
    /// For each thread, the rules that match it and what they make of it.
    known: FxHashMap<TermId, Range<usize>>,
    matches: Vec<(RuleId, TermId)>,
}

impl<'p> Space<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let (rules, classes) = (problem.rules.clone(), Classes::new(&problem.bad));
        let stores = Interner::from_iter([problem.system.initial_values().into()]);
        let (of_cases, known, matches) = Default::default();
        Self { problem, rules, classes, of_cases, case_bytes: 0, stores, known, matches }
    }

    pub fn bytes(&self) -> usize {
        let matches = table_bytes::<[usize; 3]>(self.known.len()) + size_of_val(&*self.matches);
        let stores = self.stores.len() * (64 + size_of_val(&*self.stores[0]));
        self.rules.bytes() + self.classes.bytes() + self.case_bytes + matches + stores
    }

    pub fn values(&self, store: Store) -> &[i64] {
        &self.stores[store.0 as usize]
    }

    pub fn access(&self, rule: RuleId) -> Option<&'p Access> {
        self.problem.system.rules[rule as usize].access.as_deref()
    }

    pub fn allows(&self, rule: RuleId, store: Store) -> bool {
        store == Store::ANY
            || self.access(rule).is_none_or(|guard| guard.allows(self.values(store)))
    }

    /// `new`, after the assignments of a rule that reads `old`.
    pub fn assigned(&mut self, rule: RuleId, old: Store, new: Store) -> Budgeted<Store> {
        let access = self.access(rule).filter(|access| !access.assignments.is_empty());
        let Some(access) = access.filter(|_| old != Store::ANY) else { return Ok(new) };
        let mut values: Box<[_]> = self.values(new).into();
        access.assign(self.values(old), &mut values)?;
        Ok(Store(self.stores.intern(values) as u32))
    }

    pub fn class(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<ClassId> {
        self.classes.of(&self.rules.terms, term, budget)
    }

    /// False only if no bad configuration has this store.
    pub fn may_be_bad(&self, store: Store) -> bool {
        self.problem.cases.iter().any(|case| case.guard.allows(self.values(store)))
    }

    pub fn is_bad(&mut self, at: Configuration, budget: &mut Budget) -> Budgeted<bool> {
        let (Configuration { term, store }, cases) = (at, self.problem.cases);
        if !self.classes.is_member(&mut self.rules.terms, term, budget)? {
            return Ok(false);
        }
        budget.spend(12 * cases.len())?;
        for (number, case) in cases.iter().enumerate() {
            if case.guard.allows(self.values(store))
                && (cases.len() == 1 || self.is_of_case(number, term, budget)?)
                && (case.deadlock.is_none()
                    || case.deadlock == Some(self.is_deadlocked(at, budget)?))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_of_case(&mut self, case: usize, term: TermId, budget: &mut Budget) -> Budgeted<bool> {
        let recogniser = self.problem.case(case, budget)?;
        let classes = self.of_cases.entry(case).or_insert_with(|| Classes::new(recogniser));
        let before = classes.bytes();
        let is_member = classes.is_member(&mut self.rules.terms, term, budget);
        self.case_bytes += classes.bytes() - before;
        is_member
    }

    fn is_deadlocked(&mut self, at: Configuration, budget: &mut Budget) -> Budgeted<bool> {
        Ok(at.term != TermId::NIL && self.steps(at, &|_| true, budget)?.is_empty())
    }

    /// The label of a move that still lacks its partner.
    pub fn offer(&self, step: Move) -> Option<Label> {
        self.rules.effect(step.rule).role.label().filter(|_| step.partner.is_none())
    }

    /// The steps that a whole system can take.
    pub fn steps(
        &mut self,
        from: Configuration,
        is_wanted: &dyn Fn(Move) -> bool,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Step>> {
        let mut steps = Vec::new();
        self.each_step(from, false, is_wanted, budget, &mut |step, _, _| steps.push(step))?;
        Ok(steps)
    }

    /// The steps of a part of a system, with those whose partner would be outside it.
    pub fn steps_and_offers(
        &mut self,
        from: Configuration,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Step>> {
        let mut steps = Vec::new();
        self.each_step(from, true, &|_| true, budget, &mut |step, _, _| steps.push(step))?;
        Ok(steps)
    }

    /// Each rule of a step, with the thread that takes it.
    pub fn addresses(
        &mut self,
        from: Configuration,
        step: Step,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(RuleId, Address)>> {
        let mut found = Vec::new();
        self.each_step(from, false, &|by| by == step.by, budget, &mut |taken, sites, picks| {
            if taken.next == step.next && found.is_empty() {
                found = sites.addresses(picks);
            }
        })?;
        Ok(found)
    }

    fn each_step(
        &mut self,
        from: Configuration,
        keeps_halves: bool,
        is_wanted: &dyn Fn(Move) -> bool,
        budget: &mut Budget,
        take: &mut dyn FnMut(Step, &Sites, &[Pick]),
    ) -> Budgeted<()> {
        let sites = &Sites::new(from.term, self.problem.widest, &self.rules.terms, budget)?;
        let (system, offers) = (self.problem.system, &self.offers(sites, from.store, budget)?);
        let mut steps = 0;
        Matcher { system, sites, offers, keeps_halves, is_wanted }.each_step(&mut |by, picks| {
            budget.spend(picks.len())?;
            if picks.len() == 1 || sites.have_room_for(picks) {
                steps += 1;
                budget.hold(self.rules.terms.bytes() + steps * size_of::<Step>())?;
                let term = sites.rewritten(picks, &mut self.rules.terms, budget)?;
                let assign = |store, rule| self.assigned(rule, from.store, store);
                let store = by.rules().try_fold(from.store, assign)?;
                take(Step { by, next: Configuration { term, store } }, sites, picks);
            }
            Ok(())
        })
    }

    fn offers(&mut self, sites: &Sites, store: Store, budget: &mut Budget) -> Budgeted<Vec<Offer>> {
        let mut offers = Vec::with_capacity(4 * sites.all.len());
        for (site, found) in sites.all.iter().enumerate() {
            let matches = self.matches_of(found.threads.term, budget)?;
            budget.spend(1 + matches.len())?;
            for &(rule, next) in
                self.matches[matches].iter().filter(|&&(rule, _)| self.allows(rule, store))
            {
                offers.push((self.rules.effect(rule).role, Pick { rule, site, next }));
            }
        }
        offers.sort_unstable();
        Ok(offers)
    }

    fn matches_of(&mut self, thread: TermId, budget: &mut Budget) -> Budgeted<Range<usize>> {
        if let Some(known) = self.known.get(&thread) {
            return Ok(known.clone());
        }
        let (first, mut stem, mut rest) = (self.matches.len(), Stem::EMPTY, thread);
        while let (head, tail) = self.rules.terms.split(rest)
            && let Shape::Process(process) = self.rules.terms.shape(head)
            && let Some(longer) = self.rules.extend(stem, process)
        {
            (stem, rest) = (longer, tail);
            for position in 0..self.rules.at(stem).len() {
                let rule = self.rules.at(stem)[position];
                budget.spend(2)?;
                let right = self.rules.effect(rule).right;
                self.matches.push((rule, self.rules.terms.chain(right, rest)?));
            }
        }
        self.known.insert(thread, first..self.matches.len());
        budget.hold(self.bytes())?;
        Ok(first..self.matches.len())
    }
}
