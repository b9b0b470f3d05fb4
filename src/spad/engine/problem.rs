//! One question, in the form that all the engines start from.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Run, Space, Witness, replay};
use crate::spad::system::{NodeId, System};
use crate::spad::{Budget, Budgeted, Classes, Grammar, Recogniser, Rules, TermId};

pub(super) struct Problem<'s> {
    pub system: &'s System,
    pub rules: Rules,
    pub init: Rc<Grammar>,
    /// The sets that stand side by side in the initial terms.
    pub factors: Vec<NodeId>,
    pub bad: Rc<Recogniser>,
    initial: OnceCell<Rc<Recogniser>>,
}

impl<'s> Problem<'s> {
    pub fn new(system: &'s System, bad: NodeId, budget: &mut Budget) -> Budgeted<Self> {
        Ok(Self {
            system,
            rules: Rules::new(system)?,
            init: Rc::new(Grammar::new(system, &[system.init])?),
            factors: system.factors(system.init),
            bad: Rc::new(Recogniser::new(system, bad, budget)?),
            initial: OnceCell::new(),
        })
    }

    pub fn is_initial(
        &self,
        space: &mut Space,
        term: TermId,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        if self.system.is_term(self.system.init) {
            return Ok(space.rules.terms.of_node(self.system, self.system.init)? == term);
        }
        let initial = match self.initial.get() {
            Some(initial) => initial,
            None => {
                let initial = Rc::new(Recogniser::new(self.system, self.system.init, budget)?);
                self.initial.get_or_init(|| initial)
            }
        };
        Classes::new(initial).is_member(&mut space.rules.terms, term, budget)
    }

    /// The one way to a witness. A run that is none is an engine's bug, and must give no verdict.
    pub fn replay(&self, space: &mut Space, run: &Run, budget: &mut Budget) -> Budgeted<Witness> {
        let last = run.steps.last().map_or(run.start, |step| step.next);
        assert!(self.is_initial(space, run.start, budget)? && space.is_bad(last, budget)?);
        let witness = replay(self.system, &mut space.rules.terms, run, budget)?;
        Ok(witness.expect("each step of a run is a step of the system"))
    }
}
