//! Proves congruences by ideal membership, after Harrison ("Automating elementary number-theoretic
//! proofs using Gröbner bases", CADE 2007).
//!
//! A spurious model says that `u` and `v` differ. If `u - v` is a combination of the equations that
//! hold in that model's case and of a divisor `d`, then in that case `d` divides `u - v`. So they
//! are equal or at least `|d|` apart, which is linear.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use dashu_int::IBig;
use indexmap::IndexSet;

use super::integers::{Integers, Kind};
use super::notation::Valuation;
use crate::logic::concrete::integer::magnitude;
use crate::logic::solver::term::{Function as F, Sort, Term, TermId, Terms};

const MOST_MONOMIALS: usize = 200;
const MOST_REDUCTIONS: usize = 5000;
/// Added to the number of a quotient, so that other variables are eliminated first.
const QUOTIENT: usize = 1 << 32;

/// Its variables, the greatest first. The order of monomials is then lexicographic.
type Monomial = Vec<Reverse<usize>>;

#[derive(Clone, Default)]
struct Polynomial {
    coefficients: BTreeMap<Monomial, IBig>,
    /// The conditions that it rests on. Each has the truth that it has in the model.
    case: BTreeSet<TermId>,
}

impl Polynomial {
    fn monomial(variables: Monomial, coefficient: IBig) -> Self {
        let coefficients = Some((variables, coefficient)).filter(|(_, factor)| !factor.is_zero());
        Self { coefficients: coefficients.into_iter().collect(), ..Self::default() }
    }

    fn variable(number: usize) -> Self {
        Self::monomial(vec![Reverse(number)], IBig::ONE)
    }

    /// `self + left * right`
    fn plus_product(mut self, left: &Self, right: &Self) -> Self {
        for (first, a) in &left.coefficients {
            for (second, b) in &right.coefficients {
                let mut variables = [&first[..], second].concat();
                variables.sort_by(|a, b| b.cmp(a));
                *self.coefficients.entry(variables).or_default() += a * b;
            }
        }
        self.coefficients.retain(|_, coefficient| !coefficient.is_zero());
        self.case.extend(left.case.iter().chain(&right.case));
        self
    }

    fn plus_times(self, other: &Self, factor: i8) -> Self {
        self.plus_product(other, &Self::monomial(Vec::new(), factor.into()))
    }

    /// What this one's leading term must be multiplied by to cancel a term.
    fn cancelling(&self, variables: &Monomial, coefficient: &IBig) -> Option<Self> {
        let (leading, factor) = self.coefficients.last_key_value()?;
        let mut rest = variables.clone();
        for variable in leading {
            rest.remove(rest.iter().position(|other| other == variable)?);
        }
        (coefficient % factor).is_zero().then(|| Self::monomial(rest, -(coefficient / factor)))
    }
}

/// Generators that reduce one another no further. With no S-polynomials it may miss a member.
struct Ideal {
    basis: Vec<Polynomial>,
    reductions_left: usize,
}

impl Ideal {
    fn new(generators: impl Iterator<Item = Polynomial>) -> Self {
        let mut ideal = Self { basis: Vec::new(), reductions_left: MOST_REDUCTIONS };
        let mut pending: VecDeque<_> = generators.collect();
        while let Some(generator) = pending.pop_front() {
            let Some(reduced) = ideal.reduce(generator) else { continue };
            let is_reducible = |known: &mut Polynomial| {
                let leading = known.coefficients.last_key_value();
                leading.is_some_and(|(variables, factor)| {
                    reduced.cancelling(variables, factor).is_some()
                })
            };
            pending.extend(ideal.basis.extract_if(.., is_reducible));
            ideal.basis.extend(Some(reduced).filter(|new| !new.coefficients.is_empty()));
        }
        ideal
    }

    /// `None` past a limit.
    fn reduce(&mut self, mut polynomial: Polynomial) -> Option<Polynomial> {
        loop {
            self.reductions_left = self.reductions_left.checked_sub(1)?;
            let step = polynomial.coefficients.iter().rev().find_map(|(variables, coefficient)| {
                let mut basis = self.basis.iter();
                basis.find_map(|known| Some((known, known.cancelling(variables, coefficient)?)))
            });
            let Some((known, factor)) = step else { return Some(polynomial) };
            polynomial = polynomial.plus_product(known, &factor);
            (polynomial.coefficients.len() <= MOST_MONOMIALS).then_some(())?;
        }
    }
}

/// The polynomial of each integer term that has one of bounded size, in the model's case.
fn polynomials(integers: &Integers, model: &Valuation) -> Vec<Option<Polynomial>> {
    let by_result: HashMap<_, _> =
        integers.applications.iter().map(|(applied, results)| (results.result, applied)).collect();
    let mut all: Vec<Option<Polynomial>> = Vec::new();
    for (id, term) in integers.terms.borrow().iter() {
        let of = |term: TermId| all[term.index()].as_ref();
        let product = |a, b| Some(Polynomial::default().plus_product(of(a)?, of(b)?));
        let polynomial = || match (term, by_result.get(&id)) {
            (Term::Int(number), _) => Some(Polynomial::monomial(Vec::new(), number.clone())),
            (_, Some(applied)) if applied.kind == Kind::Product => {
                product(applied.left.term, applied.right.term)
            }
            (&Term::Variable(index, Sort::Int), applied) => {
                let is_quotient = applied.is_some_and(|applied| applied.kind.divides());
                Some(Polynomial::variable(index + if is_quotient { QUOTIENT } else { 0 }))
            }
            (Term::Apply(function, arguments), _) => match (function, &arguments[..]) {
                (F::Add, &[a, b]) => Some(of(a)?.clone().plus_times(of(b)?, 1)),
                (F::Sub, &[a, b]) => Some(of(a)?.clone().plus_times(of(b)?, -1)),
                (F::Neg, &[a]) => Some(Polynomial::default().plus_times(of(a)?, -1)),
                (F::Mul, &[a, b]) => product(a, b),
                (F::Ite, &[condition, then, otherwise]) => {
                    let mut taken =
                        of(if model.holds(condition) { then } else { otherwise })?.clone();
                    taken.case.insert(condition);
                    Some(taken)
                }
                _ => None,
            },
            _ => None,
        };
        let bounded = polynomial().filter(|found| found.coefficients.len() <= MOST_MONOMIALS);
        all.push(bounded);
    }
    all
}

/// The equations, true or false, that give `roots` their values in the model.
fn decisive_equations(terms: &Terms, roots: Vec<TermId>, model: &Valuation) -> Vec<[TermId; 3]> {
    let (mut pending, mut seen, mut equations) = (roots, BTreeSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        let (Term::Apply(function, arguments), true) = (terms.get(id), seen.insert(id)) else {
            continue;
        };
        let is_decided_by_one = *function == if model.holds(id) { F::Or } else { F::And };
        match (function, &arguments[..]) {
            _ if is_decided_by_one => {
                pending
                    .extend(arguments.iter().find(|&&part| model.holds(part) == model.holds(id)));
            }
            (F::Ite, &[condition, then, otherwise]) => {
                pending.extend([condition, if model.holds(condition) { then } else { otherwise }]);
            }
            (F::Equal, &[left, right]) => {
                equations.push([id, left, right]);
                pending.extend([left, right]);
            }
            _ => pending.extend(arguments),
        }
    }
    equations
}

/// Lemmas that the model breaks.
pub(super) fn lemmas(integers: &Integers, goal: TermId, model: &Valuation) -> Vec<TermId> {
    let polynomials = polynomials(integers, model);
    let of = |term: TermId| polynomials[term.index()].as_ref();
    let difference = |left, right| Some(of(left)?.clone().plus_times(of(right)?, -1));
    let (mut identities, mut divisors, mut roots) = (Vec::new(), IndexSet::new(), vec![goal]);
    for (applied, results) in integers.applications.iter().take(integers.written) {
        let (left, right) = (applied.left.term, applied.right.term);
        roots.extend([left, right]);
        if applied.kind.divides() {
            let identity = || {
                let rest = difference(results.remainder, left)?;
                Some(rest.plus_product(of(results.result)?, of(right)?))
            };
            identities.extend(identity());
            divisors.insert(right);
        } else if applied.kind == Kind::Gcd {
            for operand in [left, right] {
                let cofactor = Polynomial::variable(2 * QUOTIENT + identities.len());
                let multiple = of(operand).zip(of(results.result));
                identities.extend(multiple.map(|(n, gcd)| n.clone().plus_product(gcd, &cofactor)));
            }
            divisors.insert(results.result);
        }
    }
    let equations = decisive_equations(&integers.terms.borrow(), roots, model);
    let (true_ones, false_ones): (Vec<_>, Vec<_>) =
        equations.into_iter().partition(|&[equation, ..]| model.holds(equation));
    for [equation, left, right] in true_ones {
        identities.extend(difference(left, right).map(|mut zero| {
            zero.case.insert(equation);
            zero
        }));
    }
    let mut lemmas = Vec::new();
    for divisor in [None].into_iter().chain(divisors.into_iter().map(Some)) {
        let size = divisor.map(|divisor| magnitude(model.of(divisor))).filter(|n| !n.is_zero());
        let are_close = |&&[_, left, right]: &&[TermId; 3]| {
            size.as_ref().is_none_or(|size| magnitude(&(model.of(left) - model.of(right))) < *size)
        };
        let mut suspects = false_ones.iter().filter(are_close).peekable();
        if suspects.peek().is_none() {
            continue;
        }
        let mut ideal = Ideal::new(divisor.and_then(of).into_iter().chain(&identities).cloned());
        for &[equation, left, right] in suspects {
            let rest = difference(left, right).and_then(|difference| ideal.reduce(difference));
            let Some(zero) = rest.filter(|rest| rest.coefficients.is_empty()) else { continue };
            let mut lemma = integers.symbol(equation);
            if let Some(divisor) = divisor.map(|divisor| integers.symbol(divisor)) {
                let distance = (integers.symbol(left) - integers.symbol(right)).abs();
                lemma = lemma | !divisor.is(0) & distance.ge(divisor.abs());
            }
            for condition in zero.case {
                let (symbol, holds) = (integers.symbol(condition), model.holds(condition));
                lemma = lemma | if holds { !symbol } else { symbol };
            }
            lemmas.push(lemma.id);
        }
    }
    lemmas
}
