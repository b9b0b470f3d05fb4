//! The strongest invariants of a simple form, by symbolic abstraction (Reps, Sagiv and Yorsh, 2004).
//!
//! Each relation begins empty. The solver is asked for a point that a clause adds to it, until there
//! is none. A relation keeps the equations, bounds and residues of its points, for each of some cases:
//! ranges of the index `k`, and signs of a call's arguments.

use std::collections::BTreeSet;

use super::Invariants;
use super::clauses::{Parameter, Relation, System};
use super::hull::Hull;
use super::linear::Linear;
use crate::base::deadline::Deadline;
use crate::logic::solver::{Expression, Question, Reply, Satisfiability};
use crate::program::bir::Binary;
use crate::program::solver::Solver;
use crate::program::symbolic::{Halt, Operator, Target};

/// With more parameters, no two are compared; and none is compared with a multiple of another.
const MOST_FOR_PAIRS: usize = 14;
const MOST_FOR_MULTIPLES: usize = 7;
const MOST_CONSTANTS: usize = 5;

/// The numbers in a program that may belong in its invariants.
struct Constants {
    limits: BTreeSet<i128>,
    factors: Vec<i128>,
    moduli: Vec<i128>,
}

/// `sum <= limit`, for the least of the limits that fits all points. The next to try is the last.
struct Bound {
    sum: Linear,
    limits: Vec<i128>,
}

struct Residue {
    parameter: usize,
    modulus: i128,
    value: i128,
}

/// What is true of the points at which each premise is at least zero.
struct Case {
    premises: Vec<Linear>,
    /// Only a fact about one of these is kept.
    subjects: Vec<usize>,
    parameters: Vec<usize>,
    /// `None` before the first point.
    hull: Option<Hull>,
    bounds: Vec<Bound>,
    residues: Vec<Residue>,
}

pub(super) struct Seeds {
    /// For each relation. It has none if no goal depends on it.
    cases: Vec<Vec<Case>>,
    /// The clauses that may add a point.
    pending: BTreeSet<usize>,
}

impl Constants {
    fn new(system: &System) -> Self {
        let (terms, mut roots) = (&system.graph.executor.terms, Vec::new());
        for edge in &system.graph.edges {
            roots.push(edge.guard);
            if let Target::Location(head) = &edge.target {
                roots.extend(system.graph.locations[head.location].arguments(head));
            }
        }
        let (mut limits, mut factors, mut moduli) =
            (BTreeSet::from([0]), BTreeSet::new(), BTreeSet::from([2]));
        for node in terms.parts(&roots, |_| false).into_iter().map(|part| &terms[part]) {
            for number in node.operands.iter().filter_map(|&operand| terms.as_integer(operand)) {
                let size = Some(number.abs()).filter(|size| (2..1 << 24).contains(size));
                match node.operator {
                    Operator::Test(_) => {
                        limits.extend((limits.len() < 4 * MOST_CONSTANTS).then_some(number))
                    }
                    Operator::Binary(Binary::Rem | Binary::Add, _) => moduli.extend(size),
                    _ => {}
                }
                factors.extend(size);
            }
        }
        let limits = limits.into_iter().flat_map(|limit| [limit - 1, limit, limit + 1]).collect();
        let [factors, moduli] =
            [factors, moduli].map(|all| all.into_iter().take(MOST_CONSTANTS).collect());
        Self { limits, factors, moduli }
    }
}

impl Case {
    fn new(
        premises: Vec<Linear>,
        subjects: &[usize],
        parameters: &[usize],
        constants: &Constants,
    ) -> Self {
        let (mut bounds, is_plain) = (Vec::new(), premises.is_empty());
        let mut bound = |factors: &[(usize, i128)], limits: &[i128]| {
            for sign in [1, -1] {
                let sum =
                    Linear::default().plus(&Linear::new(factors, 0), sign).expect("they are small");
                let limits = BTreeSet::from_iter(limits.iter().map(|limit| limit * sign));
                bounds.push(Bound { sum, limits: limits.into_iter().rev().collect() });
            }
        };
        for &subject in subjects {
            bound(&[(subject, 1)], &Vec::from_iter(constants.limits.iter().copied()));
            for &other in parameters
                .iter()
                .filter(|&&other| other != subject && parameters.len() <= MOST_FOR_PAIRS)
            {
                if other < subject || !subjects.contains(&other) {
                    bound(&[(subject, 1), (other, -1)], &[-1, 0, 1]);
                }
                for &factor in constants
                    .factors
                    .iter()
                    .filter(|_| is_plain && parameters.len() <= MOST_FOR_MULTIPLES)
                {
                    bound(&[(subject, 1), (other, -factor)], &[0]);
                }
            }
        }
        let residues = subjects.iter().flat_map(|&parameter| {
            constants.moduli.iter().map(move |&modulus| Residue { parameter, modulus, value: 0 })
        });
        Self {
            premises,
            subjects: subjects.to_vec(),
            parameters: parameters.to_vec(),
            hull: None,
            bounds,
            residues: residues.collect(),
        }
    }

    /// Says whether the point is new.
    fn include(&mut self, point: &[i128]) -> bool {
        if self.premises.iter().any(|premise| premise.at(point) < 0) {
            return false;
        }
        let residue = |residue: &Residue| point[residue.parameter].rem_euclid(residue.modulus);
        let mut is_new = match &mut self.hull {
            Some(hull) => hull.include(point),
            None => {
                self.hull = Some(Hull::new(point, &self.parameters));
                self.residues.iter_mut().for_each(|known| known.value = residue(known));
                true
            }
        };
        for Bound { sum, limits } in &mut self.bounds {
            while limits.pop_if(|limit| *limit < sum.at(point)).is_some() {
                is_new = true;
            }
        }
        self.bounds.retain(|bound| !bound.limits.is_empty());
        is_new | (self.residues.extract_if(.., |known| known.value != residue(known)).count() > 0)
    }

    fn formulas(&self) -> Vec<Expression> {
        let mut facts = Vec::new();
        match &self.hull {
            None => facts.push(Expression::truth(false)),
            Some(Hull(equations)) => {
                let is_wanted = |sum: &&Linear| {
                    self.subjects.iter().any(|subject| sum.factors.contains_key(subject))
                };
                facts.extend(equations.iter().filter(is_wanted).map(|sum| sum.compared("=")));
                for Bound { sum, limits } in &self.bounds {
                    facts.extend(
                        limits
                            .last()
                            .map(|limit| Linear { constant: -limit, ..sum.clone() }.compared("<=")),
                    );
                }
                for &Residue { parameter, modulus, value } in &self.residues {
                    let residue = Expression::apply(
                        "mod",
                        [Expression::Variable(parameter), Expression::Number(modulus)],
                    );
                    facts.push(Expression::apply("=", [residue, Expression::Number(value)]));
                }
            }
        }
        if self.premises.is_empty() {
            return facts;
        }
        let premise =
            Expression::apply("and", self.premises.iter().map(|premise| premise.compared(">=")));
        facts.into_iter().map(|fact| Expression::apply("=>", [premise.clone(), fact])).collect()
    }
}

fn cases(system: &System, relation: &Relation, constants: &Constants) -> Vec<Case> {
    let location = &system.graph.locations[relation.location];
    let positions = |is_meant: &dyn Fn(Parameter) -> bool| {
        Vec::from_iter(
            (0..relation.parameters.len()).filter(|&at| is_meant(relation.parameters[at])),
        )
    };
    let numbers = positions(&|parameter| matches!(parameter, Parameter::Number(_)));
    let mut cases = vec![Case::new(Vec::new(), &numbers, &numbers, constants)];
    if let (Some(context), Some(_)) = (&location.shape.context, location.shape.exit) {
        let is_argument = |parameter| matches!(parameter, Parameter::Number(at) if location.variables[at].slot < context.arguments.len());
        let signs = Vec::from_iter(
            positions(&is_argument).into_iter().map(|at| Linear::new(&[(at, 1)], 0)),
        );
        let each = signs
            .iter()
            .map(|sign| vec![sign.clone()])
            .chain((signs.len() > 1).then(|| signs.clone()));
        cases.extend(each.map(|premises| Case::new(premises, &numbers, &numbers, constants)));
    }
    let Some(&index) = positions(&|parameter| parameter == Parameter::Index).first() else {
        return cases;
    };
    let (elements, all) =
        (positions(&|parameter| matches!(parameter, Parameter::Element(_))), positions(&|_| true));
    let is_natural = |parameter| matches!(parameter, Parameter::Number(at) if location.variables[at].range.is_some_and(|range| range.low >= -1));
    let (limits, has_pools) = (positions(&is_natural), !location.shape.pools.is_empty());
    let has_arrays = location.shape.has_mapped_array();
    let from = |low: Option<usize>, offset: i128| {
        Linear::new(&[&[(index, 1)], low.map(|low| (low, -1)).as_slice()].concat(), -offset)
    };
    let up_to = |high: usize, offset: i128| Linear::new(&[(high, 1), (index, -1)], offset);
    let mut ranges = vec![Vec::new()];
    for &high in &limits {
        ranges.extend(has_arrays.then(|| vec![from(None, 0), up_to(high, -1)]));
        ranges.extend(has_pools.then(|| vec![from(None, 1), up_to(high, 0)]));
        ranges.extend(has_arrays.then(|| vec![from(Some(high), 1)]));
    }
    cases
        .extend(ranges.into_iter().map(|premises| Case::new(premises, &elements, &all, constants)));
    cases
}

impl Seeds {
    pub fn new(system: &System) -> Self {
        let (constants, is_needed) =
            (Constants::new(system), system.cone(&system.graph.executor.task.options.properties));
        let relations = system.relations.iter().zip(&is_needed);
        let cases =
            relations.map(
                |(relation, &is_needed)| {
                    if is_needed { cases(system, relation, &constants) } else { Vec::new() }
                },
            );
        let has_head = |&at: &usize| {
            system.clauses[at].head.as_ref().is_some_and(|head| is_needed[head.relation])
        };
        Self {
            cases: cases.collect(),
            pending: (0..system.clauses.len()).filter(has_head).collect(),
        }
    }

    pub fn invariants(&self) -> Invariants {
        self.cases.iter().map(|cases| cases.iter().flat_map(Case::formulas).collect()).collect()
    }

    /// Goes on from where it stopped. The invariants are true only once it has succeeded.
    pub fn advance(
        &mut self,
        system: &System,
        solver: &mut Solver,
        deadline: Deadline,
    ) -> Result<(), Halt> {
        let mut known = self.invariants();
        while let Some(&position) = self.pending.first() {
            let clause = &system.clauses[position];
            let head = clause.head.as_ref().expect("no goal is pending");
            let mut truths = system.body(clause, &known);
            truths.push(format!("(not {})", head.satisfies(&known[head.relation])));
            let wanted =
                Vec::from_iter((0..head.arguments.len()).map(|at| (format!("h{at}"), None)));
            let mut script = String::new();
            for ((name, _), argument) in wanted.iter().zip(&head.arguments) {
                script += &format!("(declare-const {name} Int)");
                truths.push(format!("(= {name} {argument})"));
            }
            script += &clause.encoder.script(&truths);
            let question = Question::Satisfiability(Satisfiability {
                script,
                wanted,
                assumptions: Vec::new(),
            });
            let cases = &mut self.cases[head.relation];
            match solver.ask(&question, deadline)? {
                Reply::Unsatisfiable(_) => {
                    self.pending.remove(&position);
                    continue;
                }
                Reply::Satisfiable(point)
                    if cases
                        .iter_mut()
                        .map(|case| case.include(&point))
                        .filter(|&is_new| is_new)
                        .count()
                        > 0 => {}
                _ => cases.clear(),
            }
            known[head.relation] = cases.iter().flat_map(Case::formulas).collect();
            let depends = |&at: &usize| {
                let clause = &system.clauses[at];
                clause.premises.iter().any(|premise| premise.relation == head.relation)
                    && clause
                        .head
                        .as_ref()
                        .is_some_and(|head| !self.cases[head.relation].is_empty())
            };
            self.pending.extend(Vec::from_iter((0..system.clauses.len()).filter(depends)));
        }
        Ok(())
    }
}
