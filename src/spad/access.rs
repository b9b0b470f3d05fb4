//! Shared variables, and what a ground rule or a bad set has to do with them.
//!
//! A generated `TABLE` stores these types, so a change to their fields is a new layout.

use serde::{Deserialize, Serialize};

use super::linear::{Bound, Linear, within_limit};
use super::{Budgeted, Stop};

pub(crate) type VariableId = u32;

/// The largest number that a rule may use with a `natural`.
pub(crate) const MAX_CONSTANT: i64 = i32::MAX as i64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub name: String,
    /// The names of its values, which are known by their positions. A `natural` has none.
    pub values: Vec<String>,
    pub initial: i64,
}

impl Variable {
    pub fn is_natural(&self) -> bool {
        self.values.is_empty()
    }

    pub fn spell(&self, value: i64) -> String {
        if self.is_natural() { value.to_string() } else { self.values[value as usize].clone() }
    }
}

/// That a finite variable has one of these values, which ascend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Test {
    pub variable: VariableId,
    pub values: Vec<u32>,
}

impl Test {
    pub fn allows(&self, value: i64) -> bool {
        self.values.binary_search(&(value as u32)).is_ok()
    }
}

/// `variable = sum + constant`. Only a `natural` is given a sum, which is of `natural`s.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub variable: VariableId,
    pub sum: Linear,
    pub constant: i64,
}

/// A guard, and assignments that all read the old values. A variable has at most one of each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Access {
    pub tests: Vec<Test>,
    /// They also keep each `natural` from going below 0.
    pub bounds: Vec<Bound>,
    pub assignments: Vec<Assignment>,
}

impl Access {
    pub fn allows(&self, values: &[i64]) -> bool {
        let value = |variable: VariableId| values[variable as usize];
        self.tests.iter().all(|test| test.allows(value(test.variable)))
            && self.bounds.iter().all(|bound| bound.holds(value))
    }

    pub fn assign(&self, old: &[i64], new: &mut [i64]) -> Budgeted<()> {
        for Assignment { variable, sum, constant } in &self.assignments {
            let value = within_limit(sum.at(|other| old[other as usize]))? + constant;
            // Only a damaged table lacks the bound.
            new[*variable as usize] = Some(value).filter(|&n| n >= 0).ok_or(Stop::TooLarge)?;
        }
        Ok(())
    }
}
