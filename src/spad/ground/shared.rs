//! Grounds the shared variables, and the guards and assignments that use them.

use super::choices::Plan;
use super::naturals::Affine;
use super::{Grounded, Grounder, out_of_range};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::spad::typed::{self, Shared};
use crate::spad::{Access, Assignment, Linear, MAX_CONSTANT, Sort, Test, Variable};

impl Grounder<'_> {
    pub fn variable(&mut self, Shared { name, sort, initial }: &Shared) -> Grounded<Variable> {
        let &[value] = &self.evaluate(initial)?[..] else {
            let error = Diagnostic::new(Code::TypeMismatch, "this is not one value");
            let error = error.at(initial.span, "it has several, or divides by zero");
            return Err(error.help("write a literal").into());
        };
        let range = sort.clone().unwrap_or(Sort::Range(0, MAX_CONSTANT));
        if !range.values().contains(&value) {
            return Err(out_of_range(value, &range, "variable", initial.span, false));
        }
        let values = sort.iter().flat_map(|sort| sort.values().map(|value| sort.spell(value)));
        let (name, initial) = (name.text.clone(), value - range.first());
        Ok(Variable { name, values: values.collect(), initial })
    }

    /// What the present choice takes the shared variables to be.
    pub fn guard(&mut self, plan: &Plan) -> Grounded<Access> {
        let mut tests = Vec::new();
        for variable in plan.variables().filter(|found| found.slot < self.typed.shared.len()) {
            let values = &self.evaluator.values[variable.slot];
            if values.len() < variable.sort.len() {
                let values = values.iter().map(|value| (value - variable.sort.first()) as u32);
                tests.push(Test { variable: variable.slot as u32, values: values.collect() });
            }
        }
        self.grow(tests.iter().map(|test| test.values.len()).sum())?;
        tests.sort_by_key(|test| test.variable);
        Ok(Access { tests, bounds: self.evaluator.assumed.0.clone(), assignments: Vec::new() })
    }

    /// Each assignment that a written one may be. It is none if it takes a `natural` below 0.
    pub fn assignments(&mut self, written: &typed::Assignment) -> Grounded<Vec<Assignment>> {
        let variable = written.variable as u32;
        let mut assignments = Vec::new();
        match (&self.typed.shared[written.variable].sort, &written.value) {
            (None, Some(code)) => {
                let sums = self.evaluator.operand(code).sums();
                for affine in sums.map_err(|obstacle| obstacle.at(code.span))? {
                    let is_natural = self.evaluator.assumed.decide(affine.at_least(0));
                    if is_natural.map_err(|obstacle| obstacle.at(code.span))? {
                        let Affine { sum, constant } = affine;
                        assignments.push(Assignment { variable, sum, constant });
                    }
                }
            }
            (None, None) => unreachable!("a `natural` is not given `_`"),
            (Some(sort), code) => {
                for value in self.values_within(code.as_ref(), sort, "variable", false)? {
                    let (sum, constant) = (Linear::default(), value - sort.first());
                    assignments.push(Assignment { variable, sum, constant });
                }
            }
        }
        Ok(assignments)
    }
}
