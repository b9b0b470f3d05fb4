//! Tries each choice of the variables of a rule or a set.
//!
//! A variable that only restricts, and computes nothing, is *pooled*: it keeps all the values that
//! its guards allow at once. So `Cell(_) -[~put(v)]-> Cell(v)` grounds to one rule for each `v`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::evaluate::Data;
use super::naturals::Assumed;
use super::{FEW, Grounded, Grounder, Halt};
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::spad::typed::{self, Instruction, Slot, Use, Variable};

/// How the variables of one scope get their values.
pub(super) struct Plan<'a> {
    enumerated: Vec<&'a Variable>,
    /// Those without a pooled variable.
    guards: Vec<&'a typed::Code>,
    pooled: Vec<(&'a Variable, Vec<&'a typed::Code>)>,
    /// Unless it is, the shared variables already have their values.
    is_outermost: bool,
}

/// Where a scope's variables are used, other than in its guards.
#[derive(Default)]
pub(super) struct Uses<'a> {
    /// The processes that are matched. One may stand for a set of them.
    pub patterns: Vec<&'a Use>,
    pub computed: Vec<Slot>,
}

impl<'a> Plan<'a> {
    /// The slots after `last_shared` are the scope's own.
    pub fn new(
        variables: impl Iterator<Item = &'a Variable>,
        guards: &'a [typed::Code],
        Uses { patterns, computed }: Uses,
        last_shared: Slot,
        is_outermost: bool,
    ) -> Self {
        // A variable that is used twice ties two values together.
        let mut uses: FxHashMap<Slot, usize> = computed.into_iter().map(|slot| (slot, 2)).collect();
        for code in patterns.into_iter().flat_map(Use::codes) {
            let is_bare = matches!(code.instructions[..], [Instruction::Variable(_)]);
            for slot in code.slots() {
                *uses.entry(slot).or_default() += if is_bare && slot > last_shared { 1 } else { 2 };
            }
        }
        let is_chosen_here = |variable: &&Variable| {
            !variable.is_natural && (is_outermost || variable.slot > last_shared)
        };
        let mut enumerated: Vec<_> = variables.filter(is_chosen_here).collect();
        let mut candidates: Vec<_> = enumerated.iter().copied().rev().collect();
        candidates.retain(|Variable { slot, sort, .. }| {
            uses.get(slot).is_none_or(|&uses| uses < 2)
                && (*slot <= last_shared || sort.len() > FEW)
        });
        candidates.sort_by_key(|variable| Reverse(variable.sort.len()));
        let (mut unclaimed, mut pooled) = (Vec::from_iter(guards), Vec::new());
        for variable in candidates {
            let restricts = |guard: &&typed::Code| guard.slots().any(|slot| slot == variable.slot);
            let claimable = unclaimed.iter().copied().filter(restricts);
            if claimable.filter(|guard| !guard.has_natural()).count()
                == guards.iter().filter(restricts).count()
            {
                pooled
                    .push((variable, unclaimed.extract_if(.., |guard| restricts(guard)).collect()));
                enumerated.retain(|other| other.slot != variable.slot);
            }
        }
        Self { enumerated, guards: unclaimed, pooled, is_outermost }
    }

    pub fn variables(&self) -> impl Iterator<Item = &'a Variable> {
        self.enumerated.iter().copied().chain(self.pooled.iter().map(|&(variable, _)| variable))
    }
}

impl Grounder<'_> {
    /// Does `work` for each choice of the variables, and tells it whether the guards may allow that.
    /// If it meets an undecided comparison of `natural`s, it is done again for each outcome.
    pub fn each_choice(
        &mut self,
        plan: &Plan,
        mut work: impl FnMut(&mut Self, bool) -> Grounded<()>,
    ) -> Grounded<()> {
        let sizes = plan.enumerated.iter().map(|variable| variable.sort.len());
        let choices = sizes.fold(1usize, usize::saturating_mul);
        let filtered = plan.pooled.iter().filter(|(_, guards)| !guards.is_empty());
        let tries: usize = filtered.map(|(variable, _)| variable.sort.len()).sum();
        self.choose(choices.saturating_mul(tries.max(1)))?;
        let slots = plan.variables().map(|variable| variable.slot + 1);
        let slots = slots.fold(self.evaluator.values.len(), usize::max);
        self.evaluator.values.resize(slots, Data::new());
        for variable in &plan.enumerated {
            self.evaluator.values[variable.slot] = smallvec![variable.sort.first()];
        }
        for _ in 0..choices {
            let mut attempt = |this: &mut Self| {
                this.watch_the_clock()?;
                let is_allowed = this.is_allowed(plan)?;
                work(this, is_allowed).map_err(|halt| this.with_values(halt, plan))
            };
            if plan.is_outermost {
                self.each_outcome(attempt)?
            } else {
                attempt(self)?
            }
            for Variable { slot, sort, .. } in plan.enumerated.iter().rev() {
                let value = &mut self.evaluator.values[*slot][0];
                *value = if *value == sort.last() { sort.first() } else { *value + 1 };
                if *value != sort.first() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn each_outcome(&mut self, mut attempt: impl FnMut(&mut Self) -> Grounded<()>) -> Grounded<()> {
        let (mut next, mut pending) = (Some(Assumed::default()), Vec::new());
        while let Some(assumed) = next.take().or_else(|| pending.pop()) {
            (self.evaluator.assumed, self.evaluator.is_inexact) = (assumed, false);
            match attempt(self) {
                Err(Halt::Undecided(bound)) => {
                    self.choose(2 + self.evaluator.assumed.0.len())?;
                    pending.push(self.evaluator.assumed.with(bound.negated()));
                    next = Some(self.evaluator.assumed.with(bound));
                }
                done => done?,
            }
        }
        Ok(())
    }

    fn passes(&mut self, guards: &[&typed::Code]) -> Grounded<bool> {
        for guard in guards {
            if !self.evaluate(guard)?.contains(&1) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Also gives the pooled variables their values.
    fn is_allowed(&mut self, plan: &Plan) -> Grounded<bool> {
        if !self.passes(&plan.guards)? {
            return Ok(false);
        }
        for (variable, guards) in &plan.pooled {
            let mut allowed = Data::new();
            for value in variable.sort.values() {
                self.evaluator.values[variable.slot] = smallvec![value];
                allowed.extend(self.passes(guards)?.then_some(value));
            }
            if allowed.is_empty() {
                return Ok(false);
            }
            self.evaluator.values[variable.slot] = allowed;
        }
        Ok(true)
    }

    fn with_values(&self, halt: Halt, plan: &Plan) -> Halt {
        let values = plan.enumerated.iter().map(|Variable { name, sort, slot, .. }| {
            quoted(&format!("{} = {}", name.text, sort.spell(self.evaluator.values[*slot][0])))
        });
        match halt {
            Halt::Error(error) if error.code == Code::LiteralOutOfRange && values.len() > 0 => {
                Diagnostic::note(*error, format!("this is where {}", list(values, "and"))).into()
            }
            other => other,
        }
    }
}
