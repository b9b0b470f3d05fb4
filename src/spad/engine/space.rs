//! The state space: the terms that an engine has met, the steps between them, and which are bad.
//!
//! This is where the two halves of a handshake are paired, in `Space::of_group`.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Problem;
use crate::spad::{
    Budget, Budgeted, ClassId, Classes, Label, Part, RuleId, Rules, Shape, Stem, TermId,
    table_bytes,
};

/// One rule, or the two of a handshake.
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
    pub next: TermId,
}

/// A labelled step of one component of a group, which needs a partner in another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    label: Label,
    component: usize,
    rule: RuleId,
    next: TermId,
}

pub(super) struct Space {
    pub rules: Rules,
    pub classes: Classes,
    /// The steps of the terms that are parts of others.
    known: FxHashMap<TermId, Range<usize>>,
    steps: Vec<Step>,
}

impl Space {
    pub fn new(problem: &Problem) -> Self {
        let (rules, classes) = (problem.rules.clone(), Classes::new(&problem.bad));
        Self { rules, classes, known: FxHashMap::default(), steps: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        let steps = table_bytes::<[usize; 3]>(self.known.len()) + size_of_val(&*self.steps);
        self.rules.bytes() + self.classes.bytes() + steps
    }

    pub fn class(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<ClassId> {
        self.classes.of(&self.rules.terms, term, budget)
    }

    pub fn is_bad(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<bool> {
        self.classes.is_member(&mut self.rules.terms, term, budget)
    }

    /// The label of a move that still lacks its partner.
    pub fn offer(&self, step: Move) -> Option<Label> {
        self.rules.effect(step.rule).label.filter(|_| step.partner.is_none())
    }

    /// The steps that a whole system can take.
    pub fn steps(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<Vec<Step>> {
        self.find(term, false, budget)
    }

    /// The steps of a part of a system, with those whose partner would be outside it.
    pub fn steps_and_offers(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<Vec<Step>> {
        self.find(term, true, budget)
    }

    fn of_part(&mut self, term: TermId, budget: &mut Budget) -> Budgeted<Range<usize>> {
        if let Some(known) = self.known.get(&term) {
            return Ok(known.clone());
        }
        let found = self.find(term, true, budget)?;
        let range = self.steps.len()..self.steps.len() + found.len();
        self.steps.extend(found);
        self.known.insert(term, range.clone());
        budget.hold(self.bytes())?;
        Ok(range)
    }

    fn find(&mut self, term: TermId, has_offers: bool, budget: &mut Budget) -> Budgeted<Vec<Step>> {
        let (head, tail) = self.rules.terms.split(term);
        let mut steps = match self.rules.terms.shape(head) {
            Shape::Process(_) => return self.of_thread(term, has_offers, budget),
            _ => self.of_group(&self.rules.terms.components(head), has_offers, budget)?,
        };
        for Step { next, .. } in &mut steps {
            *next = self.rules.terms.chain(*next, tail)?;
        }
        Ok(steps)
    }

    fn of_thread(
        &mut self,
        mut rest: TermId,
        has_offers: bool,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Step>> {
        let (mut steps, mut stem) = (Vec::new(), Stem::EMPTY);
        loop {
            let head;
            (head, rest) = self.rules.terms.split(rest);
            let Shape::Process(process) = self.rules.terms.shape(head) else { return Ok(steps) };
            let Some(longer) = self.rules.extend(stem, process) else { return Ok(steps) };
            stem = longer;
            for position in 0..self.rules.at(stem).len() {
                let rule = self.rules.at(stem)[position];
                let effect = self.rules.effect(rule);
                budget.spend(2)?;
                if has_offers || effect.label.is_none() {
                    let next = self.rules.terms.chain(effect.right, rest)?;
                    steps.push(Step { by: Move::alone(rule), next });
                }
            }
        }
    }

    fn of_group(
        &mut self,
        parts: &[Part],
        has_offers: bool,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Step>> {
        let (mut steps, mut offers) = (Vec::new(), SmallVec::<[_; 32]>::new());
        let cost = 3 + parts.len() / 4;
        for (component, part) in parts.iter().enumerate() {
            for known in self.of_part(part.term, budget)? {
                let Step { by, next } = self.steps[known];
                let label = self.offer(by);
                offers.extend(label.map(|label| Offer { label, component, rule: by.rule, next }));
                if has_offers || label.is_none() {
                    budget.spend(cost)?;
                    budget.hold(self.rules.terms.bytes())?;
                    let next = self.rules.terms.exchange(parts, &[component], &[next])?;
                    steps.push(Step { by, next });
                }
            }
        }
        budget.spend(offers.len() / 2)?;
        offers.sort_unstable();
        for halves in offers.chunk_by(|a, b| a.label.action() == b.label.action()) {
            let plain = halves.partition_point(|offer| !offer.label.is_partner());
            for a in &halves[..plain] {
                for b in &halves[plain..] {
                    if a.component != b.component || parts[a.component].copies > 1 {
                        budget.spend(cost)?;
                        budget.hold(self.rules.terms.bytes() + size_of_val(&*steps))?;
                        let moved = [a.component, b.component];
                        let next = self.rules.terms.exchange(parts, &moved, &[a.next, b.next])?;
                        steps.push(Step { by: Move { rule: a.rule, partner: Some(b.rule) }, next });
                    }
                }
            }
        }
        Ok(steps)
    }
}
