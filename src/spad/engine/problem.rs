//! One question, in the form that all the engines start from.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Configuration, Run, Space, Witness, replay};
use crate::spad::system::{BadSet, Case, NodeId, Role, System};
use crate::spad::{Budget, Budgeted, Classes, Grammar, Recogniser, Rules, TermId};

pub(super) struct Problem<'s> {
    pub system: &'s System,
    pub rules: Rules,
    pub init: Rc<Grammar>,
    /// The sets that stand side by side in the initial terms.
    pub factors: Vec<NodeId>,
    /// The terms of all the cases.
    pub bad: Rc<Recogniser>,
    pub cases: &'s [Case],
    of_cases: Vec<OnceCell<Rc<Recogniser>>>,
    pub speaks_of_deadlock: bool,
    /// The most threads that move in one step.
    pub widest: u32,
    initial: OnceCell<Rc<Recogniser>>,
}

impl<'s> Problem<'s> {
    pub fn new(system: &'s System, bad: &'s BadSet, budget: &mut Budget) -> Budgeted<Self> {
        let widths = system.rules.iter().map(|rule| match rule.role {
            Role::Alone => 1,
            Role::Half(_) => 2,
            Role::Party { parties, .. } => parties.into(),
            Role::Send(_) | Role::Receive(_) => u32::MAX,
        });
        let recogniser = Rc::new(Recogniser::new(system, bad.node, budget)?);
        let of_case = |case: &Case| match case.node == bad.node {
            true => OnceCell::from(Rc::clone(&recogniser)),
            false => OnceCell::new(),
        };
        Ok(Self {
            system,
            rules: Rules::new(system)?,
            init: Rc::new(Grammar::new(system, &[system.init])?),
            factors: system.factors(system.init),
            cases: &bad.cases,
            speaks_of_deadlock: bad.speaks_of_deadlock(),
            of_cases: bad.cases.iter().map(of_case).collect(),
            bad: recogniser,
            widest: widths.fold(1, u32::max),
            initial: OnceCell::new(),
        })
    }

    fn recogniser<'a>(
        &self,
        cell: &'a OnceCell<Rc<Recogniser>>,
        set: NodeId,
        budget: &mut Budget,
    ) -> Budgeted<&'a Rc<Recogniser>> {
        if let Some(known) = cell.get() {
            return Ok(known);
        }
        let recogniser = Rc::new(Recogniser::new(self.system, set, budget)?);
        Ok(cell.get_or_init(|| recogniser))
    }

    /// The terms of one case.
    pub fn case(&self, number: usize, budget: &mut Budget) -> Budgeted<&Rc<Recogniser>> {
        self.recogniser(&self.of_cases[number], self.cases[number].node, budget)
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
        let initial = self.recogniser(&self.initial, self.system.init, budget)?;
        Classes::new(initial).is_member(&mut space.rules.terms, term, budget)
    }

    /// The one way to a witness. A run that is none is an engine's bug, and must give no verdict.
    pub fn replay(&self, space: &mut Space, run: &Run, budget: &mut Budget) -> Budgeted<Witness> {
        let last = run.steps.last().map_or(Configuration::initial(run.start), |step| step.next);
        assert!(self.is_initial(space, run.start, budget)? && space.is_bad(last, budget)?);
        let witness = replay(self.system, space, run, budget)?;
        Ok(witness.expect("each step of a run is a step of the system"))
    }
}
