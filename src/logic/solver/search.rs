//! Chooses a method for each question, and replays what it finds.
//!
//! The methods are enumeration, branch and bound on the `linear` relaxation, `bisect` on floats, and
//! Z3 on the `exact` encoding.

use std::ops::ControlFlow;

use dashu_base::BitTest;
use dashu_int::IBig;
use serde::{Deserialize, Serialize};

use super::backend::{Logic, Reply, Session};
use super::bisect::Bisection;
use super::linear::{self, Relaxation};
use super::term::{Sort, TermId, Terms};
use super::{Effort, Interval, Progression, Region, each_point, enclosure, exact, point_count};
use crate::base::deadline::Deadline;
use crate::logic::concrete::integer::{floor_div, magnitude, power_of_two};
use crate::logic::concrete::{Formula, Node, Nodes, Op, Type, Value};

/// A query that takes no more steps is not charged, so a large, easy table never runs short.
const FREE_STEPS: u64 = 20_000;
/// What a linear query costs, in steps, when its model turns out to be spurious.
const SPURIOUS_STEPS: u64 = 1_000;
/// Z3 builds its form of a query before it counts steps, so larger ones are not sent.
const MAX_GATES: u64 = 2_000_000;
const MAX_TERMS: usize = 500_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// Values in the regions for which the formula evaluates to true.
    Found(Vec<Value>),
    Impossible,
    #[default]
    Undecided,
}

/// Answers questions on one thread. The same questions in the same order get the same answers.
pub(crate) struct Searcher {
    effort: Effort,
    deadline: Deadline,
    budget: u64,
    sessions: [Option<Session>; 4],
    steps_seen: u64,
}

impl Searcher {
    pub fn new(effort: Effort, deadline: Deadline) -> Self {
        let (budget, sessions) = (effort.budget(), Default::default());
        Self { effort, deadline, budget, sessions, steps_seen: 0 }
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Sets the steps that hard questions may take from now on. Without any, Z3 is not asked.
    pub fn set_budget(&mut self, steps: u64) {
        self.budget = steps;
    }

    fn spend(&mut self, steps: u64) {
        self.budget = self.budget.saturating_sub(steps);
    }

    fn is_exhausted(&self) -> bool {
        self.budget == 0 || self.is_out_of_time()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.has_passed()
    }

    /// Whether evaluating `size` nodes at every point beats asking Z3. If so, that is charged.
    pub fn pay_to_enumerate(&mut self, points: u64, size: usize) -> bool {
        let limit = if self.is_exhausted() { 1 << 12 } else { self.effort.limit(1 << 12, 32) };
        let work = points.saturating_mul(size as u64);
        let is_worth_it = self.effort.methods.evaluation && (points == 1 || work <= limit.into());
        if is_worth_it {
            self.spend((work / 16).saturating_sub(1 << 8));
        }
        is_worth_it
    }

    /// A superset of the values that an integer formula takes, without asking Z3.
    pub fn estimate(&self, formula: &Formula, regions: &[Region]) -> Option<Progression> {
        self.can_relax(formula, regions).then(|| linear::estimate(formula, regions))?
    }

    /// [`Self::find`], with the limits of each round in turn.
    pub fn insist(&mut self, formula: &Formula, regions: &[Region]) -> Answer {
        let usual = self.effort;
        let mut answers = usual.rounds().map(|effort| {
            self.effort = effort;
            self.find(formula, regions)
        });
        let answer = answers.find(|answer| *answer != Answer::Undecided);
        drop(answers);
        self.effort = usual;
        answer.unwrap_or(Answer::Undecided)
    }

    /// Looks for values, one from each region, for which `formula` is true without a trap.
    pub fn find(&mut self, formula: &Formula, regions: &[Region]) -> Answer {
        if self.is_out_of_time() {
            return Answer::Undecided;
        }
        if !self.can_relax(formula, regions) {
            return self
                .enumerate(formula, regions)
                .or_else(|| self.bisect(formula, regions))
                .unwrap_or_else(|| self.ask_exactly(formula, regions));
        }
        let Some(relaxation) = linear::relax(formula, regions) else { return Answer::Impossible };
        if let Some(answer) = self.enumerate(formula, regions) {
            return answer;
        }
        if relaxation.has_scattered_product && self.effort.methods.circuits {
            return self.ask_exactly(formula, regions);
        }
        let circuit_first = relaxation.has_bit_operations && exact::gates(formula).heavy == 0;
        let methods = [Self::branch_and_bound, Self::ask_exactly];
        for method in if circuit_first { [methods[1], methods[0]] } else { methods } {
            let answer = method(self, formula, regions);
            if answer != Answer::Undecided {
                return answer;
            }
        }
        Answer::Undecided
    }

    fn can_relax(&self, formula: &Formula, regions: &[Region]) -> bool {
        self.effort.methods.linear
            && formula.nodes.len() <= MAX_TERMS
            && linear::applies(formula, regions)
    }

    fn enumerate(&mut self, formula: &Formula, regions: &[Region]) -> Option<Answer> {
        if !self.pay_to_enumerate(point_count(regions), formula.nodes.len()) {
            return None;
        }
        let found = each_point(regions, |point| match formula.holds(point) {
            true => ControlFlow::Break(point.to_vec()),
            false => ControlFlow::Continue(()),
        });
        Some(found.break_value().map_or(Answer::Impossible, Answer::Found))
    }

    /// Settles a formula on floats without Z3, if it can. Z3 has given wrong answers on floats, so
    /// what is left for it is sampled first.
    fn bisect(&mut self, formula: &Formula, regions: &[Region]) -> Option<Answer> {
        if !(self.effort.methods.evaluation && has_floats(formula) && enclosure::applies(formula)) {
            return None;
        }
        let limit = if self.is_exhausted() { 64 } else { self.effort.limit(1000, 8) };
        let mut search = Bisection { formula, regions, boxes: 0 };
        let answer = search.run(limit.into());
        if answer != Answer::Undecided {
            return Some(answer);
        }
        self.spend(search.boxes * formula.nodes.len() as u64 / 2);
        let mut rng = self.effort.rng(0);
        let draw =
            |_| regions.iter().map(|region| region.draw(&mut rng)).collect::<Option<Vec<_>>>();
        (0..limit).filter_map(draw).find(|point| formula.holds(point)).map(Answer::Found)
    }

    /// Asks about the linear relaxation. Where its model is spurious, splits a region: the
    /// relaxation of each part is tighter, and exact once an operand is a single value.
    fn branch_and_bound(&mut self, formula: &Formula, regions: &[Region]) -> Answer {
        let mut open = std::collections::VecDeque::from([regions.to_vec()]);
        let mut splits_left = self.effort.limit(6, 16);
        while let Some(part) = open.pop_front() {
            let Some(relaxation) = linear::relax(formula, &part) else { continue };
            let answer = self.enumerate(formula, &part);
            match answer.unwrap_or_else(|| self.ask_linear(&relaxation, &part)) {
                Answer::Impossible => {}
                Answer::Found(point) if formula.holds(&point) => return Answer::Found(point),
                Answer::Found(point) if splits_left > 0 => {
                    splits_left -= 1;
                    self.spend(SPURIOUS_STEPS);
                    let Some((pinned, halves)) = split(&part, &point) else {
                        return Answer::Undecided;
                    };
                    if let Some(witness) = self.probe(formula, &pinned) {
                        return Answer::Found(witness);
                    }
                    open.extend(halves);
                }
                _ => return Answer::Undecided,
            }
        }
        Answer::Impossible
    }

    /// One query for a witness.
    fn probe(&mut self, formula: &Formula, regions: &[Region]) -> Option<Vec<Value>> {
        match self.ask_linear(&linear::relax(formula, regions)?, regions) {
            Answer::Found(point) if formula.holds(&point) => Some(point),
            _ => None,
        }
    }

    /// What is found lies in the regions, but has not been replayed.
    fn ask_linear(&mut self, relaxation: &Relaxation, regions: &[Region]) -> Answer {
        let sorts = vec![Sort::Int; regions.len()];
        let reply = self.ask(Logic::LinearIntegers, &relaxation.terms, relaxation.goal, &sorts);
        decode(reply, regions, |region, index| match (region, index) {
            (Region::Integers(_, members), Value::Integer(index)) => {
                Value::Integer(index * members.step() + members.offset())
            }
            (_, index) => Value::Boolean(index == Value::Integer(IBig::ONE)),
        })
    }

    fn ask_exactly(&mut self, formula: &Formula, regions: &[Region]) -> Answer {
        let gates = exact::gates(formula).all;
        let logic = logic_of(formula, regions)
            .filter(|_| self.effort.methods.circuits && gates <= MAX_GATES);
        let Some(logic) = logic else { return Answer::Undecided };
        if gates > u64::from(self.steps(logic)) / 16 && self.effort.methods.linear {
            return Answer::Undecided;
        }
        let mut nodes = Nodes::default();
        let mut facts = Vec::new();
        let bind = |(index, region): (usize, &Region)| region.bind(index, &mut nodes, &mut facts);
        let arguments: Vec<_> = regions.iter().enumerate().map(bind).collect();
        facts.push(nodes.call(formula, &arguments));
        let root = nodes.all(facts);
        let types: Vec<_> = regions.iter().map(Region::ty).collect();
        let (mut terms, encoded) = exact::encode_exactly(&nodes.finish(root), &types);
        let goal = encoded.holds(&mut terms);
        let sorts: Vec<_> = types.into_iter().map(exact::sort).collect();
        let reply = self.ask(logic, &terms, goal, &sorts);
        let answer = decode(reply, regions, |region, value| match (region.ty().machine(), value) {
            (Some(machine), Value::Integer(bits)) => Value::Integer(machine.wrap(&bits)),
            (_, value) => value,
        });
        match answer {
            Answer::Found(point) if !formula.holds(&point) => {
                debug_assert!(false, "the exact encoding disagrees with evaluation at {point:?}");
                Answer::Undecided
            }
            answer => answer,
        }
    }

    fn steps(&self, logic: Logic) -> u32 {
        match logic {
            Logic::LinearIntegers => self.effort.limit(20_000, 4),
            Logic::BitVectors | Logic::Reals | Logic::Floats => self.effort.limit(200_000, 5),
        }
    }

    fn ask(&mut self, logic: Logic, terms: &Terms, goal: TermId, sorts: &[Sort]) -> Reply {
        if self.is_exhausted() || terms.len() > MAX_TERMS {
            return Reply::Unknown;
        }
        let steps = self.steps(logic);
        self.sessions[Logic::Floats as usize] = None;
        let session = self.sessions[logic as usize].get_or_insert_with(|| Session::new(logic));
        // First-round queries are short, and a timer would cost more than most of them.
        session.limit(steps, self.deadline.remaining().filter(|_| !self.effort.is_first_round()));
        let reply = session.check(terms, goal, sorts);
        let before = std::mem::replace(&mut self.steps_seen, session.steps_used());
        let used = self.steps_seen.saturating_sub(before);
        self.spend(match reply {
            Reply::Unknown => used.max(FREE_STEPS),
            _ => used.saturating_sub(FREE_STEPS),
        });
        reply
    }
}

/// `None` where Z3 should not be asked: on integers that the linear encoding serves, or that it would
/// have to multiply.
fn logic_of(formula: &Formula, regions: &[Region]) -> Option<Logic> {
    let types = || formula.nodes.iter().map(|(_, ty)| ty).chain(regions.iter().map(Region::ty));
    let is_unbounded = |ty: Type| ty.is_integer() && ty.machine().is_none();
    let is_nonlinear = |(node, ty): (&Node, Type)| match *node {
        Node::Apply(op, _, a, b) if is_unbounded(ty) && (op == Op::Mul || op.divides()) => {
            let is_constant = |id| formula.nodes.as_constant(id).is_some();
            !(is_constant(b) || op == Op::Mul && is_constant(a))
        }
        _ => false,
    };
    let (has_floats, has_reals) =
        (types().any(|ty| ty.float().is_some()), types().any(|ty| ty == Type::Real));
    match types().any(is_unbounded) {
        true => ((has_floats || has_reals) && !formula.nodes.iter().any(is_nonlinear))
            .then_some(Logic::Floats),
        false if has_floats || has_reals && types().any(|ty| ty.machine().is_some()) => {
            Some(Logic::Floats)
        }
        false => Some(if has_reals { Logic::Reals } else { Logic::BitVectors }),
    }
}

fn has_floats(formula: &Formula) -> bool {
    formula.nodes.iter().any(|(_, ty)| ty.float().is_some())
}

fn decode(reply: Reply, regions: &[Region], read: impl Fn(&Region, Value) -> Value) -> Answer {
    let model = match reply {
        Reply::Satisfiable(model) => model,
        Reply::Unsatisfiable => return Answer::Impossible,
        Reply::Unknown => return Answer::Undecided,
    };
    let member = |(region, value): (&Region, Value)| match region {
        Region::Point(_, only) => Some(only.clone()),
        _ => Some(read(region, value)).filter(|value| region.contains(value)),
    };
    let point: Option<_> = regions.iter().zip(model).map(member).collect();
    point.map_or(Answer::Undecided, Answer::Found)
}

/// Takes the smallest region that has several integers. Returns the regions with it pinned to its
/// value in `point`, and regions that together cover the original.
fn split(regions: &[Region], point: &[Value]) -> Option<(Vec<Region>, Vec<Vec<Region>>)> {
    let candidates = regions.iter().enumerate().filter_map(|(index, region)| match region {
        Region::Integers(ty, members) => Some((index, *ty, members)),
        _ => None,
    });
    let size = |index: usize| (regions[index].count(), point[index].as_integer().map(magnitude));
    let (index, ty, members) = candidates.min_by_key(|&(index, ..)| size(index))?;
    let with = |region| {
        let mut changed = regions.to_vec();
        changed[index] = region;
        changed
    };
    let mut parts: Vec<Progression> = members.by_sign().collect();
    if parts.len() == 1 {
        parts = members.cut_after(&middle(members.range())).collect();
    }
    let parts = parts.into_iter().map(|part| with(Region::integers(ty, part))).collect();
    Some((with(Region::Point(ty, point[index].clone())), parts))
}

/// Where to cut a range of one sign: at least its low end, and below its high end. A wide one is
/// cut by orders of magnitude, since a product's relaxation is as loose as its ends' ratio.
fn middle(range: &Interval) -> IBig {
    if range.is_negative() {
        return -middle(&range.scaled(&IBig::NEG_ONE)) - IBig::ONE;
    }
    let low = range.low().expect("the range is not negative");
    match range.high() {
        Some(high) if high.bit_len() <= low.bit_len() + 2 => floor_div(&(low + high), &2.into()),
        Some(high) => power_of_two(low.bit_len().midpoint(high.bit_len())),
        None => low * 4,
    }
}
