//! The forms that a seed may have: for each of some cases, equations, bounds and residues.
//!
//! A case is a range of the index `k`, or the signs or a small value of a call's arguments.

use std::collections::BTreeSet;

use super::clauses::{Parameter, Relation, System};
use super::hull::Hull;
use super::linear::Linear;
use crate::logic::solver::Expression;
use crate::program::bir::Binary;
use crate::program::flow::Interval;
use crate::program::symbolic::Operator;

/// With more parameters, no two are compared; and none is compared with a multiple of another.
const MOST_FOR_PAIRS: usize = 14;
const MOST_FOR_MULTIPLES: usize = 7;
const MOST_CONSTANTS: usize = 4;
/// An argument with so few values has a case for each.
const FEW_VALUES: i128 = 4;

/// The numbers in a program that may belong in its invariants.
pub(super) struct Constants {
    limits: Vec<i128>,
    factors: Vec<i128>,
    moduli: Vec<i128>,
}

/// `sum <= limit`, for the least of the limits that fits all points, which is the last.
struct Bound {
    sum: Linear,
    limits: Vec<i128>,
}

struct Residue {
    sum: Linear,
    modulus: i128,
    value: i128,
}

/// What is true of the points at which each premise is at least zero.
pub(super) struct Case {
    premises: Vec<Linear>,
    /// Only a fact about one of these is kept.
    subjects: Vec<usize>,
    /// Those that equations may have.
    parameters: Vec<usize>,
    /// `None` before the first point.
    hull: Option<Hull>,
    bounds: Vec<Bound>,
    residues: Vec<Residue>,
}

impl Constants {
    pub fn new(system: &System) -> Self {
        let terms = &system.graph.executor.terms;
        let (mut limits, mut factors, mut moduli) =
            (BTreeSet::from([0]), BTreeSet::new(), BTreeSet::new());
        for node in system.graph.terms().into_iter().map(|part| &terms[part]) {
            for number in node.operands.iter().filter_map(|&operand| terms.as_integer(operand)) {
                let size = Some(number.abs()).filter(|size| (2..1 << 31).contains(size));
                match node.operator {
                    Operator::Test(_) => {
                        limits.extend((limits.len() < 4 * MOST_CONSTANTS).then_some(number))
                    }
                    Operator::Binary(Binary::Rem, _) => moduli.extend(size),
                    Operator::Binary(Binary::And, _) => {
                        moduli.extend((1..8).contains(&number).then_some(number + 1))
                    }
                    _ => {}
                }
                factors.extend(size);
            }
        }
        let limits =
            BTreeSet::from_iter(limits.into_iter().flat_map(|limit| [limit - 1, limit, limit + 1]));
        let [factors, moduli] =
            [factors, moduli].map(|all| all.into_iter().take(MOST_CONSTANTS).collect());
        Self { limits: limits.into_iter().collect(), factors, moduli }
    }
}

impl Case {
    /// The subjects are compared with the `others`.
    fn new(
        premises: Vec<Linear>,
        subjects: &[usize],
        others: &[usize],
        constants: &Constants,
    ) -> Self {
        let (mut bounds, mut residues, is_plain) = (Vec::new(), Vec::new(), premises.is_empty());
        let mut bound = |factors: &[(usize, i128)], limits: &[i128]| {
            for sign in [1, -1] {
                let sum =
                    Linear::default().plus(&Linear::new(factors, 0), sign).expect("they are small");
                let limits = BTreeSet::from_iter(limits.iter().map(|limit| limit * sign));
                bounds.push(Bound { sum, limits: limits.into_iter().rev().collect() });
            }
        };
        let mut residue = |factors: &[(usize, i128)], modulus| {
            residues.push(Residue { sum: Linear::new(factors, 0), modulus, value: 0 })
        };
        for &subject in subjects {
            bound(&[(subject, 1)], &constants.limits);
            constants.moduli.iter().for_each(|&modulus| residue(&[(subject, 1)], modulus));
            for &other in
                others.iter().filter(|&&other| other != subject && others.len() <= MOST_FOR_PAIRS)
            {
                let is_first = other < subject || !subjects.contains(&other);
                if is_first {
                    bound(&[(subject, 1), (other, -1)], &[-1, 0, 1]);
                }
                if is_plain && others.len() <= MOST_FOR_MULTIPLES {
                    constants
                        .factors
                        .iter()
                        .for_each(|factor| bound(&[(subject, 1), (other, -factor)], &[0]));
                    constants
                        .moduli
                        .iter()
                        .take(usize::from(is_first))
                        .for_each(|&modulus| residue(&[(subject, 1), (other, -1)], modulus));
                }
            }
        }
        Self {
            premises,
            subjects: subjects.to_vec(),
            parameters: others.to_vec(),
            hull: None,
            bounds,
            residues,
        }
    }

    /// Says whether the point is new.
    pub fn include(&mut self, point: &[i128]) -> bool {
        if self.premises.iter().any(|premise| premise.at(point) < 0) {
            return false;
        }
        let residue = |residue: &Residue| residue.sum.at(point).rem_euclid(residue.modulus);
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

    fn facts(&self) -> Vec<Expression> {
        let Some(Hull(equations)) = &self.hull else { return vec![Expression::truth(false)] };
        let is_subject = |parameter: &usize| self.subjects.contains(parameter);
        let equations =
            equations.iter().filter(|equation| equation.sum.factors.keys().any(is_subject));
        let bounds = self.bounds.iter().filter_map(|Bound { sum, limits }| {
            Some(Linear { constant: -*limits.last()?, ..sum.clone() }.compared("<="))
        });
        let residues = self.residues.iter().map(|Residue { sum, modulus, value }| {
            let residue =
                Expression::apply("mod", [sum.expression(), Expression::Number(*modulus)]);
            Expression::apply("=", [residue, Expression::Number(*value)])
        });
        equations.map(|equation| equation.formula()).chain(bounds).chain(residues).collect()
    }

    /// One for each fact, or one for all.
    pub fn formulas(&self, are_apart: bool) -> Vec<Expression> {
        let mut facts = self.facts();
        if self.premises.is_empty() {
            return facts;
        } else if !are_apart && facts.len() > 1 {
            facts = vec![Expression::apply("and", facts)];
        }
        let premise =
            Expression::apply("and", self.premises.iter().map(|premise| premise.compared(">=")));
        facts.into_iter().map(|fact| Expression::apply("=>", [premise.clone(), fact])).collect()
    }
}

/// The one case without premises, about the numbers alone.
pub(super) fn plain(relation: &Relation, constants: &Constants) -> Vec<Case> {
    let numbers = relation.positions(|parameter| matches!(parameter, Parameter::Number(_)));
    let with_products = relation
        .positions(|parameter| matches!(parameter, Parameter::Number(_) | Parameter::Product(..)));
    let case = Case::new(Vec::new(), &numbers, &numbers, constants);
    vec![Case { subjects: with_products.clone(), parameters: with_products, ..case }]
}

/// The other cases. Unless they are `detailed`, they are few, and an element is compared only with
/// constants. `known` has what is true of the numbers.
pub(super) fn conditional(
    system: &System,
    relation: &Relation,
    known: &[Expression],
    is_detailed: bool,
    constants: &Constants,
) -> Vec<Case> {
    let location = &system.graph.locations[relation.location];
    let numbers = relation.positions(|parameter| matches!(parameter, Parameter::Number(_)));
    let variable = |at: usize| match relation.parameters[at] {
        Parameter::Number(variable) => location.variables[variable],
        _ => unreachable!("it is a number"),
    };
    let range = |at: usize| variable(at).range.unwrap_or(Interval::point(0));
    let at_least = |at: usize, least: i128| Linear::new(&[(at, 1)], -least);
    let mut splits = Vec::new();
    if let (Some(context), Some(_)) = (&location.shape.context, location.shape.exit) {
        let arguments =
            numbers.iter().copied().filter(|&at| variable(at).slot < context.arguments.len());
        let signs = Vec::from_iter(
            arguments.clone().filter(|&at| range(at).low < 0).map(|at| at_least(at, 0)),
        );
        splits.extend(
            signs
                .iter()
                .map(|sign| vec![sign.clone()])
                .chain((signs.len() > 1).then(|| signs.clone())),
        );
        for at in arguments.filter(|&at| range(at).size() <= FEW_VALUES) {
            splits.extend(
                (range(at).low..=range(at).high)
                    .map(|value| vec![at_least(at, value), Linear::new(&[(at, -1)], value)]),
            );
        }
    }
    let mut cases = Vec::from_iter(
        splits
            .into_iter()
            .filter(|_| !is_detailed)
            .map(|premises| Case::new(premises, &numbers, &numbers, constants)),
    );
    // What is read from an array can relate numbers, as the links of a list do.
    cases.extend(plain(relation, constants));
    let [index] = relation.positions(|parameter| parameter == Parameter::Index)[..] else {
        return cases;
    };
    let elements = relation.positions(|parameter| matches!(parameter, Parameter::Element(_)));
    let others = [&numbers[..], &[index], &elements].concat();
    let above = |low: usize, gap: i128| Linear::new(&[(index, 1), (low, -1)], -gap);
    let below = |high: usize, gap: i128| Linear::new(&[(high, 1), (index, -1)], -gap);
    let terms = &system.graph.executor.terms;
    let is_natural = |at: usize| {
        range(at).low >= -1
            || (-1..=1).any(|least| known.contains(&Linear::new(&[(at, -1)], least).compared("<=")))
    };
    let (ids, indices): (Vec<_>, Vec<_>) =
        numbers.iter().filter(|&&at| is_natural(at)).partition(|&&at| {
            !location.shape.pools.is_empty() && terms.kind(variable(at).term).is_wide()
        });
    let indices = indices.into_iter().filter(|_| location.shape.has_mapped_array());
    let prefixes = indices.clone().map(|limit| vec![at_least(index, 0), below(limit, 1)]);
    let mut ranges = Vec::from_iter(
        prefixes.chain(ids.iter().map(|&id| vec![at_least(index, 1), below(id, 0)])),
    );
    if is_detailed {
        ranges.push(Vec::new());
        ranges.extend(indices.map(|limit| vec![above(limit, 1)]));
        for &id in &ids {
            ranges.push(vec![above(id, 0), below(id, 0)]);
            let others = ids.iter().filter(|&&other| other != id);
            ranges.extend(
                others.flat_map(|&other| {
                    [0, 1].map(|gap| vec![above(id, gap), below(other, 1 - gap)])
                }),
            );
        }
    }
    let compared = if is_detailed { &others[..] } else { &[] };
    let case = |premises| Case {
        parameters: others.clone(),
        ..Case::new(premises, &elements, compared, constants)
    };
    cases.extend(ranges.into_iter().map(case));
    cases
}
