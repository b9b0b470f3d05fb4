//! The classes of the terms that a part stands for while it waits behind another.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Part;
use crate::spad::engine::space::Space;
use crate::spad::{Budget, Budgeted, ClassId, Grammar, Joint, SetId, TermId, table_bytes};

/// The classes of one set, with a member of each.
#[derive(Clone, Default)]
struct Known {
    members: IndexMap<ClassId, TermId, FxBuildHasher>,
    is_complete: bool,
}

pub(super) struct Inert {
    grammar: Rc<Grammar>,
    cycles: Vec<Vec<SetId>>,
    known: Vec<Known>,
    entries: usize,
}

impl Inert {
    pub fn new(grammar: &Rc<Grammar>) -> Self {
        let cycles = grammar.cycles(&[Joint::Chain, Joint::Parallel]);
        let known = vec![Default::default(); grammar.len()];
        Self { grammar: Rc::clone(grammar), cycles, known, entries: 0 }
    }

    pub fn bytes(&self) -> usize {
        table_bytes::<[usize; 2]>(self.entries)
    }

    pub fn of(
        &mut self,
        part: Part,
        space: &mut Space,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(ClassId, TermId)>> {
        let set = match part {
            Part::Term(term) => return Ok(vec![(space.class(term, budget)?, term)]),
            Part::Set(set) => set,
        };
        if !self.known[set as usize].is_complete {
            let needed = self.grammar.below(set);
            budget.spend(self.cycles.len() / 4)?;
            for number in 0..self.cycles.len() {
                let first = self.cycles[number][0];
                if needed.contains(&first) && !self.known[first as usize].is_complete {
                    self.complete(number, space, budget)?;
                }
            }
        }
        Ok(self.listed(set))
    }

    fn listed(&self, set: SetId) -> Vec<(ClassId, TermId)> {
        self.known[set as usize].members.iter().map(|(&class, &term)| (class, term)).collect()
    }

    fn complete(&mut self, number: usize, space: &mut Space, budget: &mut Budget) -> Budgeted<()> {
        let cycle = self.cycles[number].clone();
        loop {
            let entries = self.entries;
            cycle.iter().try_for_each(|&set| self.extend(set, space, budget))?;
            if self.entries == entries {
                cycle.iter().for_each(|&set| self.known[set as usize].is_complete = true);
                return Ok(());
            }
        }
    }

    fn extend(&mut self, id: SetId, space: &mut Space, budget: &mut Budget) -> Budgeted<()> {
        let grammar = Rc::clone(&self.grammar);
        for process in grammar.get(id).processes() {
            let term = space.rules.terms.process(process)?;
            self.insert(id, space.class(term, budget)?, || Ok(term))?;
        }
        for joint in [Joint::Chain, Joint::Parallel] {
            for &(a, b) in grammar.get(id).pairs(joint) {
                let seconds = self.listed(b);
                for (first_class, first) in self.listed(a) {
                    budget.proceed(seconds.len())?;
                    budget.hold(self.bytes() + space.bytes())?;
                    for &(second_class, second) in &seconds {
                        let class = space.classes.join(joint, first_class, second_class, budget)?;
                        self.insert(id, class, || space.rules.terms.join(joint, &[first, second]))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn insert(
        &mut self,
        set: SetId,
        class: ClassId,
        member: impl FnOnce() -> Budgeted<TermId>,
    ) -> Budgeted<()> {
        let known = &mut self.known[set as usize].members;
        if !known.contains_key(&class) {
            known.insert(class, member()?);
            self.entries += 1;
        }
        Ok(())
    }
}
