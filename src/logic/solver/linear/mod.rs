//! Over-approximates a formula on integers by linear integer arithmetic.
//!
//! Each number is a [`Form`] over unknowns. What is not linear becomes a new unknown, with facts
//! about it. The one invariant: for all arguments in their regions, some values of the unknowns
//! make every fact true, and give every form its concrete value, inside its range. So if the
//! encoding has no solution, neither has the formula. A solution proves nothing.

mod bits;
mod division;
mod form;
mod multiplication;

use dashu_int::IBig;

use super::encode::{Encoded, Symbolic, Theory, constant, encode};
use super::term::{Function, Sort, Term, TermId, Terms};
use super::{Interval, Progression, Region};
use crate::logic::concrete::integer::{floor_div, gcd};
use crate::logic::concrete::{Formula, Op, Type, Value, text};
use form::Form;

/// A product that wraps more often than this can land nearly anywhere.
const FEW_LAPS: u8 = 8;

/// A formula's encoding, whose variable `i` is the index of argument `i` in its progression.
pub(super) struct Relaxation {
    pub terms: Terms,
    pub goal: TermId,
    /// Whether it has bit operations, which circuits suit better.
    pub has_bit_operations: bool,
    /// Whether a product of unknowns wraps many times. The relaxation then allows nearly any
    /// result, and Z3 is slow to find one.
    pub has_scattered_product: bool,
}

/// Whether the encoding covers these regions and this formula.
pub(super) fn applies(formula: &Formula, regions: &[Region]) -> bool {
    formula.nodes.iter().all(|(_, ty)| ty.is_integer() || ty == Type::Boolean)
        && regions.iter().all(|region| region.ty().is_integer() || region.ty() == Type::Boolean)
}

/// `None` if the formula simplifies to false.
pub(super) fn relax(formula: &Formula, regions: &[Region]) -> Option<Relaxation> {
    let (mut linear, encoded) = Linear::encode(formula, regions);
    let holds = encoded.holds(&mut linear.terms);
    if holds == TermId::FALSE {
        return None;
    }
    for (index, range) in linear.unknowns.clone().iter().enumerate() {
        linear.require_within(&Form::unknown(index, Interval::ALL), range);
    }
    let goal = linear.terms.and(linear.facts.into_iter().chain([holds]));
    let Linear { terms, has_bit_operations, has_scattered_product, .. } = linear;
    Some(Relaxation { terms, goal, has_bit_operations, has_scattered_product })
}

/// A superset of the values that an integer formula takes.
pub(super) fn estimate(formula: &Formula, regions: &[Region]) -> Option<Progression> {
    let (_, encoded) = Linear::encode(formula, regions);
    match encoded.value {
        Symbolic::Number(form) => Some(form.values()),
        Symbolic::Truth(_) => None,
    }
}

#[derive(Default)]
struct Linear {
    terms: Terms,
    /// The range of each unknown.
    unknowns: Vec<Interval>,
    facts: Vec<TermId>,
    has_bit_operations: bool,
    has_scattered_product: bool,
}

impl Linear {
    fn encode(formula: &Formula, regions: &[Region]) -> (Self, Encoded<Form>) {
        let mut linear = Self::default();
        let arguments: Vec<_> = regions.iter().map(|region| linear.argument(region)).collect();
        let encoded = encode(&mut linear, formula, &arguments);
        (linear, encoded)
    }

    /// Takes exactly one unknown, so that arguments and unknowns are numbered alike.
    fn argument(&mut self, region: &Region) -> Symbolic<Form> {
        match region {
            Region::Integers(_, members) => Symbolic::Number(self.member_of(members)),
            Region::Point(ty, value) => {
                self.unknown(Interval::ALL);
                constant(self, value, *ty)
            }
            Region::Floats(..) => unreachable!("the encoding applies"),
            Region::Whole(_) => {
                let bit = self.unknown(Interval::between(IBig::ZERO, IBig::ONE));
                Symbolic::Truth(self.equal(&bit, &Form::constant(1)))
            }
        }
    }

    fn unknown(&mut self, range: Interval) -> Form {
        self.unknowns.push(range.clone());
        let point = range.as_point().cloned();
        point.map_or_else(|| Form::unknown(self.unknowns.len() - 1, range), Form::constant)
    }

    fn member_of(&mut self, members: &Progression) -> Form {
        self.unknown(members.indices()).scaled(members.step()).shifted(members.offset())
    }

    fn require(&mut self, fact: TermId) {
        self.facts.push(fact);
    }

    fn require_if(&mut self, condition: TermId, facts: impl IntoIterator<Item = TermId>) {
        let all = self.terms.and(facts);
        let fact = self.terms.implies(condition, all);
        self.require(fact);
    }

    fn require_within(&mut self, form: &Form, range: &Interval) {
        let fact = self.is_within(form, range);
        self.require(fact);
    }

    /// States that `form` lies in `range`, and lets later simplification use that.
    fn constrained(&mut self, form: Form, range: &Interval) -> Form {
        self.require_within(&form, range);
        form.known_within(range)
    }

    fn is_within(&mut self, form: &Form, range: &Interval) -> TermId {
        let low = range.low().map(|low| self.at_most(&Form::constant(low.clone()), form));
        let high = range.high().map(|high| self.at_most(form, &Form::constant(high.clone())));
        self.terms.and(low.into_iter().chain(high))
    }

    fn is_negative(&mut self, form: &Form) -> TermId {
        self.at_most(form, &Form::constant(-1))
    }

    fn equal(&mut self, a: &Form, b: &Form) -> TermId {
        if a.range.is_below(&b.range) || b.range.is_below(&a.range) {
            return TermId::FALSE;
        }
        let difference = a.minus(b);
        if let Some(n) = difference.as_constant() {
            return TermId::of(n.is_zero());
        }
        let (stride, core) = difference.factored();
        if !(&difference.constant % &stride).is_zero() {
            return TermId::FALSE;
        }
        self.atom(Function::Equal, &core, -difference.constant / stride)
    }

    fn less(&mut self, a: &Form, b: &Form) -> TermId {
        let at_least = self.at_most(b, a);
        self.terms.not(at_least)
    }

    fn at_most(&mut self, a: &Form, b: &Form) -> TermId {
        if a.range.is_at_most(&b.range) || b.range.is_below(&a.range) {
            return TermId::of(a.range.is_at_most(&b.range));
        }
        let difference = a.minus(b);
        if let Some(n) = difference.as_constant() {
            return TermId::of(*n <= IBig::ZERO);
        }
        let (stride, core) = difference.factored();
        self.atom(Function::AtMost, &core, floor_div(&-difference.constant, &stride))
    }

    /// `core`, which has no constant, compared with `bound`.
    fn atom(&mut self, relation: Function, core: &Form, bound: IBig) -> TermId {
        let terms = &mut self.terms;
        let summand = |(unknown, coefficient): &(usize, IBig)| {
            let variable = terms.push(Term::Variable(*unknown, Sort::Int));
            if coefficient.is_one() {
                return variable;
            }
            let coefficient = terms.push(Term::Int(coefficient.clone()));
            terms.apply(Function::Mul, &[coefficient, variable])
        };
        let summands: smallvec::SmallVec<[_; 4]> = core.terms.iter().map(summand).collect();
        let sum =
            if let [only] = summands[..] { only } else { terms.apply(Function::Add, &summands) };
        let bound = terms.push(Term::Int(bound));
        terms.apply(relation, &[sum, bound])
    }

    /// The result before it is wrapped.
    fn unwrapped(&mut self, op: Op, ty: Type, a: &Form, b: &Form) -> Form {
        match op {
            Op::Add => a.plus(b),
            Op::Sub => a.minus(b),
            Op::Neg => a.negated(),
            Op::Mul => self.product(a, b),
            Op::Div => self.truncated_division(a, b).quotient,
            Op::Rem => self.truncated_division(a, b).remainder,
            Op::FloorMod => self.floor_mod(a, b),
            Op::Abs => self.magnitude(a),
            Op::Length => self.floor_division(a, &text::length_modulus()).remainder,
            Op::Not => bits::complement(a),
            Op::And | Op::Or | Op::Xor => self.bitwise(op, a, b),
            Op::Shl | Op::Shr | Op::Ushr => {
                self.shift(op, ty.machine().expect("only machine integers shift"), a, b)
            }
            _ => unreachable!("{op:?} is a test"),
        }
    }
}

impl Theory for Linear {
    type Number = Form;

    fn terms(&mut self) -> &mut Terms {
        &mut self.terms
    }

    fn number(&mut self, value: &Value, _: Type) -> Form {
        Form::constant(value.as_integer().expect("the encoding applies").clone())
    }

    fn equal(&mut self, _: Type, a: &Form, b: &Form) -> TermId {
        self.equal(a, b)
    }

    fn cast(&mut self, _: Type, to: Type, a: &Form) -> (Form, TermId) {
        let fits = self.is_within(a, &Interval::of_type(to));
        (to.machine().map_or_else(|| a.clone(), |to| self.wrapped(a, to)), self.terms.not(fits))
    }

    fn ordered(&mut self, strict: bool, _: Type, a: &Form, b: &Form) -> TermId {
        if strict { self.less(a, b) } else { self.at_most(a, b) }
    }

    fn wrapping(&mut self, op: Op, ty: Type, a: &Form, b: &Form) -> Form {
        let exact = self.unwrapped(op, ty, a, b);
        let Some(machine) = ty.machine() else { return exact };
        if op == Op::Mul && a.as_constant().or(b.as_constant()).is_none() {
            let laps = exact.range.floor_divided(&machine.modulus()).count();
            self.has_scattered_product |= laps.is_none_or(|laps| laps > FEW_LAPS.into());
        }
        self.wrapped(&exact, machine)
    }

    fn checked(&mut self, op: Op, ty: Type, a: &Form, b: &Form) -> (Form, TermId) {
        let exact = self.unwrapped(op, ty, a, b);
        let fits = self.is_within(&exact, &Interval::of_type(ty));
        (exact, self.terms.not(fits))
    }

    fn choose(&mut self, condition: TermId, a: &Form, b: &Form) -> Form {
        match condition {
            TermId::TRUE => return a.clone(),
            TermId::FALSE => return b.clone(),
            _ => {}
        }
        let step = gcd(&gcd(&a.stride(), &b.stride()), &(&a.constant - &b.constant)).max(IBig::ONE);
        let either = Progression::new(&a.range.hull(&b.range), step, &a.constant);
        let chosen = self.member_of(&either.expect("it holds both values"));
        let (is_a, is_b) = (self.equal(&chosen, a), self.equal(&chosen, b));
        let fact = self.terms.ite(condition, is_a, is_b);
        self.require(fact);
        chosen
    }
}
