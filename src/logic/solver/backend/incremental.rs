//! Incremental solving under assumptions: many small questions about one growing set of linear facts.

use z3::ast::{Bool, Int};
use z3::{Params, SatResult, Solver, Statistics, StatisticsValue};

use super::{numbered, steps_used};
use crate::base::deadline::Deadline;
use crate::logic::solver::facts::{Fact, Sum};

/// What a question costs however easy it is, in the steps of [`Theory::check`].
const COST_OF_ASKING: usize = 1000;
const COST_OF_A_FACT: usize = 12;

/// A fact that a question may assume.
#[derive(Clone, Copy)]
pub(crate) struct Literal(usize);

pub(crate) enum Satisfiability {
    Possible,
    /// With an unsatisfiable core: the positions of assumptions that are enough for that.
    Impossible(Vec<usize>),
    Unknown,
}

pub(crate) struct IncrementalSolver {
    solver: Solver,
    literals: Vec<Bool>,
    facts: usize,
    /// The steps and the whole seconds that a question may take.
    limits: Option<(u32, Option<u64>)>,
    bytes: usize,
}

impl IncrementalSolver {
    pub fn new() -> Self {
        let solver = Solver::new_for_logic("QF_LIA").expect("Z3 knows this logic");
        let mut params = Params::new();
        params.set_bool("ctrl_c", false);
        params.set_bool("model", false);
        // Z3's older simplex is quicker on these, and its steps follow the clock more closely.
        params.set_u32("arith.solver", 2);
        solver.set_params(&params);
        // Within a scope, Z3 keeps what it has learnt from one question to the next.
        solver.push();
        Self { solver, literals: Vec::new(), facts: 0, limits: None, bytes: 0 }
    }

    /// All that Z3 held after the last question.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn assert(&mut self, fact: &Fact) {
        self.facts += 1;
        self.solver.assert(translate(fact));
    }

    pub fn name(&mut self, fact: &Fact) -> Literal {
        let literal = Bool::new_const(format!("assumed{}", self.literals.len()));
        self.solver.assert(literal.implies(translate(fact)));
        self.literals.push(literal);
        Literal(self.literals.len() - 1)
    }

    /// [`Self::check`] for a fact that is then forgotten.
    pub fn check_once(
        &mut self,
        fact: &Fact,
        steps: u32,
        deadline: Deadline,
    ) -> (Satisfiability, usize) {
        self.solver.push();
        self.solver.assert(translate(fact));
        let found = self.check(&[], steps, deadline);
        self.solver.pop(1);
        found
    }

    /// Also gives the cost, in steps of some tens of nanoseconds that do not depend on the clock.
    pub fn check(
        &mut self,
        assumed: &[Literal],
        steps: u32,
        deadline: Deadline,
    ) -> (Satisfiability, usize) {
        let seconds = deadline.remaining().map(|left| left.as_secs());
        if self.limits.replace((steps, seconds)) != Some((steps, seconds)) {
            let milliseconds = seconds.and_then(|s| s.saturating_mul(1000).try_into().ok());
            let mut params = Params::new();
            params.set_u32("rlimit", steps);
            params.set_u32("timeout", milliseconds.unwrap_or(u32::MAX).saturating_add(500));
            self.solver.set_params(&params);
        }
        let before = steps_used(&self.solver.get_statistics());
        let assumed: Vec<_> =
            assumed.iter().map(|literal| self.literals[literal.0].clone()).collect();
        let answer = match self.solver.check_assumptions(&assumed) {
            SatResult::Sat => Satisfiability::Possible,
            SatResult::Unknown => Satisfiability::Unknown,
            SatResult::Unsat => {
                let core = self.solver.get_unsat_core();
                let positions = (0..assumed.len()).filter(|&at| core.contains(&assumed[at]));
                Satisfiability::Impossible(positions.collect())
            }
        };
        let statistics = self.solver.get_statistics();
        self.bytes = megabytes(&statistics) * 1_000_000;
        let used = steps_used(&statistics).saturating_sub(before) as usize;
        (answer, COST_OF_ASKING + COST_OF_A_FACT * self.facts + used)
    }
}

fn megabytes(statistics: &Statistics) -> usize {
    match statistics.value("memory") {
        Some(StatisticsValue::Double(megabytes)) => megabytes as usize,
        _ => 0,
    }
}

fn translate(fact: &Fact) -> Bool {
    let each = |facts: &[Fact]| facts.iter().map(translate).collect::<Vec<_>>();
    match fact {
        Fact::Natural(sum) => variable_part(sum).ge(Int::from_i64(-sum.constant)),
        Fact::Zero(sum) => variable_part(sum).eq(Int::from_i64(-sum.constant)),
        Fact::Not(fact) => translate(fact).not(),
        Fact::All(facts) => Bool::and(&each(facts)),
        Fact::Any(facts) => Bool::or(&each(facts)),
    }
}

fn variable_part(sum: &Sum) -> Int {
    let term = |&(variable, factor): &(usize, i64)| match factor {
        1 => Int::new_const(numbered(variable)),
        _ => Int::mul(&[Int::from_i64(factor), Int::new_const(numbered(variable))]),
    };
    let terms: Vec<_> = sum.terms.iter().map(term).collect();
    if terms.is_empty() { Int::from_i64(0) } else { Int::add(&terms) }
}
