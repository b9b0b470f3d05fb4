//! The terms that an engine has met, the steps between them, and which of them are bad.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Problem;
use crate::spad::meter::{Meter, Metered, table_bytes};
use crate::spad::rules::{Rules, Stem};
use crate::spad::sets::{ClassId, Classes};
use crate::spad::system::{Label, RuleId};
use crate::spad::terms::{Part, Shape, TermId};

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

/// A move, and the term after it.
pub(super) type Step = (Move, TermId);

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

    pub fn class(&mut self, term: TermId, meter: &mut Meter) -> Metered<ClassId> {
        self.classes.of(&self.rules.terms, term, meter)
    }

    pub fn is_bad(&mut self, term: TermId, meter: &mut Meter) -> Metered<bool> {
        self.classes.is_member(&mut self.rules.terms, term, meter)
    }

    /// The label of a move that still lacks its partner.
    pub fn offer(&self, step: Move) -> Option<Label> {
        self.rules.effect(step.rule).label.filter(|_| step.partner.is_none())
    }

    /// The steps that a whole system can take.
    pub fn steps(&mut self, term: TermId, meter: &mut Meter) -> Metered<Vec<Step>> {
        self.find(term, false, meter)
    }

    /// The steps of a part of a system, with those whose partner would be outside it.
    pub fn steps_and_offers(&mut self, term: TermId, meter: &mut Meter) -> Metered<Vec<Step>> {
        self.find(term, true, meter)
    }

    fn of_part(&mut self, term: TermId, meter: &mut Meter) -> Metered<Range<usize>> {
        if let Some(known) = self.known.get(&term) {
            return Ok(known.clone());
        }
        let found = self.find(term, true, meter)?;
        let range = self.steps.len()..self.steps.len() + found.len();
        self.steps.extend(found);
        self.known.insert(term, range.clone());
        meter.hold(self.bytes())?;
        Ok(range)
    }

    fn find(&mut self, term: TermId, has_offers: bool, meter: &mut Meter) -> Metered<Vec<Step>> {
        let (head, tail) = self.rules.terms.split(term);
        let mut steps = match self.rules.terms.shape(head) {
            Shape::Process(_) => return self.of_thread(term, has_offers, meter),
            _ => self.of_group(&self.rules.terms.components(head), has_offers, meter)?,
        };
        for (_, next) in &mut steps {
            *next = self.rules.terms.chain(*next, tail)?;
        }
        Ok(steps)
    }

    fn of_thread(
        &mut self,
        mut rest: TermId,
        has_offers: bool,
        meter: &mut Meter,
    ) -> Metered<Vec<Step>> {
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
                meter.spend(2)?;
                if has_offers || effect.label.is_none() {
                    steps.push((Move::alone(rule), self.rules.terms.chain(effect.right, rest)?));
                }
            }
        }
    }

    fn of_group(
        &mut self,
        parts: &[Part],
        has_offers: bool,
        meter: &mut Meter,
    ) -> Metered<Vec<Step>> {
        let (mut steps, mut offers) = (Vec::new(), SmallVec::<[_; 32]>::new());
        let cost = 3 + parts.len() / 4;
        for (position, &(part, _)) in parts.iter().enumerate() {
            for known in self.of_part(part, meter)? {
                let (step, next) = self.steps[known];
                let offer = self.offer(step);
                offers.extend(offer.map(|label| (label, position, step.rule, next)));
                if has_offers || offer.is_none() {
                    meter.spend(cost)?;
                    meter.hold(self.rules.terms.bytes())?;
                    steps.push((step, self.rules.terms.exchange(parts, &[position], &[next])?));
                }
            }
        }
        meter.spend(offers.len() / 2)?;
        offers.sort_unstable();
        for halves in offers.chunk_by(|a, b| a.0.action() == b.0.action()) {
            let (plain, partners) = halves.split_at(halves.partition_point(|h| !h.0.is_partner()));
            for &(_, first, rule, next) in plain {
                for &(_, second, partner, other) in partners {
                    if first != second || parts[first].1 > 1 {
                        meter.spend(cost)?;
                        meter.hold(self.rules.terms.bytes() + size_of_val(&*steps))?;
                        let both =
                            self.rules.terms.exchange(parts, &[first, second], &[next, other]);
                        steps.push((Move { rule, partner: Some(partner) }, both?));
                    }
                }
            }
        }
        Ok(steps)
    }
}
