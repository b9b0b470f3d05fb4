//! Decides a formula over many variables, such as the obligation of a transfer function.
//!
//! Multiplication, division and floats defeat bit-blasting at full width. So they are first left
//! uninterpreted, with lemmas, over the integers (`integers`) or over bit-vectors (`words`). A
//! formula that is false even so is false. A model counts only once the evaluator confirms it.

mod divisibility;
mod integers;
mod lemmas;
mod notation;
mod sampling;
#[cfg(test)]
mod tests;
mod words;

use serde::Serialize;

use super::backend::{Logic, Reply, Session};
use super::exact;
use super::term::Sort;
use super::{Answer, Effort};
use crate::base::deadline::Deadline;
use crate::logic::concrete::{Formula, NodeId, Nodes, Type, Value};

/// Up to this width, circuits decide anything at once.
const NARROW_BITS: u8 = 6;

/// Asks for values that meet every premise and the goal. No node may trap.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Query {
    pub nodes: Nodes,
    pub variables: Vec<Type>,
    /// Each is about a few variables, which lets a random search meet them one by one.
    pub premises: Vec<NodeId>,
    pub goal: NodeId,
}

impl Query {
    /// With only the nodes that it needs.
    pub fn new(all: &Nodes, types: &[Type], premises: &[NodeId], goal: NodeId) -> Self {
        let is = |node, truth| all.as_constant(node) == Some(&Value::Boolean(truth));
        let needed = premises.iter().filter(|&&premise| !is(premise, true) && !is(goal, false));
        let roots = Vec::from_iter(needed.copied().chain([goal]));
        let mut nodes = Nodes::default();
        let variables = nodes.variables(types.iter().copied());
        let mut premises = nodes.inline(all, &roots, &variables);
        let goal = premises.pop().expect("it is the last root");
        Self { nodes, variables: types.to_vec(), premises, goal }
    }

    pub fn formula(&self) -> Formula {
        let mut nodes = self.nodes.clone();
        let root = nodes.all([&self.premises[..], &[self.goal]].concat());
        nodes.finish(root)
    }

    /// Makes one round's attempts. What is found is as small as a short search can make it.
    pub fn decide(&self, effort: Effort, deadline: Deadline) -> Answer {
        match self.solve(effort, deadline) {
            Answer::Found(values) => Answer::Found(self.shrink(values, effort, deadline)),
            answer => answer,
        }
    }

    pub fn shrink(&self, found: Vec<Value>, effort: Effort, deadline: Deadline) -> Vec<Value> {
        sampling::smallest(
            &Attempt { query: self, formula: self.formula(), effort, deadline },
            found,
        )
    }

    /// Like [`Self::decide`], but gives any answer.
    pub fn solve(&self, effort: Effort, deadline: Deadline) -> Answer {
        if self.nodes.as_constant(self.goal) == Some(&Value::FALSE) {
            return Answer::Impossible;
        }
        let attempt = Attempt { query: self, formula: self.formula(), effort, deadline };
        let is_narrow = |ty: &Type| {
            *ty == Type::Boolean || ty.machine().is_some_and(|machine| machine.bits <= NARROW_BITS)
        };
        let methods: &[fn(&Attempt) -> Answer] = match self.variables.iter().all(is_narrow) {
            true => &[words::exactly, integers::decide, sampling::search],
            false => {
                &[integers::decide, sampling::search, words::abstractly, words::exactly, directly]
            }
        };
        let mut answers =
            methods.iter().take_while(|_| !deadline.has_passed()).map(|method| method(&attempt));
        answers.find(|answer| *answer != Answer::Undecided).unwrap_or_default()
    }

    /// Tries to make values for this query out of ones that answer it at a narrower width.
    pub fn widen(&self, narrow_types: &[Type], narrow: &[Value], effort: Effort) -> Answer {
        let attempt =
            Attempt { query: self, formula: self.formula(), effort, deadline: Deadline::NEVER };
        let found = sampling::widen(&attempt, narrow_types, narrow);
        found.map_or(Answer::Undecided, |wide| Answer::Found(sampling::smallest(&attempt, wide)))
    }
}

struct Attempt<'a> {
    query: &'a Query,
    formula: Formula,
    effort: Effort,
    deadline: Deadline,
}

impl Attempt<'_> {
    fn session(&self, logic: Logic, steps: u32) -> Session {
        let mut session = Session::for_large_queries(logic);
        session.limit(self.effort.limit(steps, 5), self.deadline.remaining());
        session
    }

    /// The query's variables in a solver's model, if they do answer it.
    fn confirm(&self, model: &[Value]) -> Answer {
        let decode = |(value, &ty): (&Value, &Type)| match (value, ty) {
            (Value::Integer(bits), Type::Machine(machine)) => Value::Integer(machine.wrap(bits)),
            (Value::Integer(rank), Type::Float(format)) => {
                Value::Float(format.with_rank(rank.try_into().expect("a rank is bounded")))
            }
            _ => value.clone(),
        };
        let values: Vec<_> = model.iter().zip(&self.query.variables).map(decode).collect();
        if self.formula.holds(&values) { Answer::Found(values) } else { Answer::Undecided }
    }

    fn answer(&self, reply: Reply) -> Answer {
        match reply {
            Reply::Unsatisfiable => Answer::Impossible,
            Reply::Satisfiable(model) => self.confirm(&model),
            Reply::Unknown => Answer::Undecided,
        }
    }

    fn sorts(&self) -> Vec<Sort> {
        self.query.variables.iter().map(|&ty| exact::sort(ty)).collect()
    }
}

/// Z3's own theories of the reals and of floats, for what the other encodings leave open.
fn directly(attempt: &Attempt) -> Answer {
    let has = |kind: fn(Type) -> bool| attempt.formula.nodes.iter().any(|(_, ty)| kind(ty));
    let logic = match (has(|ty| ty == Type::Real), has(|ty| ty.float().is_some())) {
        _ if has(|ty| ty == Type::Integral) || !attempt.effort.methods.circuits => None,
        (true, _) => Some(Logic::Reals).filter(|_| !has(|ty| ty.machine().is_some())),
        // Z3 has erred on floats, so it is asked only when a long random search has found nothing.
        (_, true) => Some(Logic::Floats).filter(|_| !attempt.effort.is_first_round()),
        _ => None,
    };
    let Some(logic) = logic.filter(|_| exact::gates(&attempt.formula).all < u64::MAX) else {
        return Answer::Undecided;
    };
    let (mut terms, encoded) = exact::encode_exactly(&attempt.formula, &attempt.query.variables);
    let goal = encoded.holds(&mut terms);
    attempt.answer(attempt.session(logic, 1_000_000).check(&terms, goal, &attempt.sorts()))
}
