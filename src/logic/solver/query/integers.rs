//! Incremental linearisation (Cimatti, Griggio, Irfan, Roveri and Sebastiani, TOCL 2018).
//!
//! Every number becomes an integer, and a float its rank among the floats. Whatever is then not
//! linear is an *application*: a fresh variable, of which only `lemmas` are known. A model that the
//! evaluator does not confirm brings more lemmas.

use std::cell::RefCell;

use dashu_base::PowerOfTwo;
use dashu_int::IBig;
use indexmap::{IndexMap, IndexSet};

use super::notation::{Symbol, Valuation};
use super::{Attempt, divisibility, lemmas};
use crate::logic::concrete::integer::power_of_two;
use crate::logic::concrete::{Format, Formula, Machine, Op, Overflow, Type, Value};
use crate::logic::solver::Answer;
use crate::logic::solver::backend::{Logic, Reply};
use crate::logic::solver::encode::{Symbolic, Theory, encode};
use crate::logic::solver::term::{Function as F, Sort, Term, TermId, Terms};

/// A formula with more bitwise operations than this is about bits, of which the lemmas know little.
const MOST_BITWISE: usize = 4;
const MOST_APPLICATIONS: usize = 120;
/// The most applications of one kind that crossing their operands may lead to.
const LARGEST_GRID: usize = 36;
/// Lemmas on divisibility settle one case each, and so may be needed many times.
const MOST_CASES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Product,
    /// With the quotient rounded towards zero, or down. By zero it is zero, and leaves the dividend.
    TruncatedDivision,
    FlooredDivision,
    Gcd,
    And,
    /// Of an exponent from 0 up to, but without, the second operand.
    PowerOfTwo,
    Float(Op, Format),
    FloatCast(Format, Format),
}

impl Kind {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Product | Self::And | Self::Gcd | Self::Float(Op::Add | Op::Mul, _))
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::TruncatedDivision | Self::FlooredDivision)
    }

    /// What an application truly gives, and its remainder.
    pub fn compute(self, left: &IBig, right: &IBig) -> [IBig; 2] {
        let on_integers = |op: Op| {
            let [left, right] = [left, right].map(|number| Value::Integer(number.clone()));
            let result = op.apply(Type::Integral, Overflow::Wraps, &left, &right);
            result.and_then(|value| value.as_integer().cloned()).expect("the divisor is not zero")
        };
        let float = |format: Format, rank: &IBig| {
            Value::Float(format.with_rank(rank.try_into().expect("a rank is bounded")))
        };
        let rank = |value: Option<Value>| value?.as_float().map(|float| IBig::from(float.rank()));
        let result = match self {
            _ if self.divides() && right.is_zero() => return [IBig::ZERO, left.clone()],
            Self::TruncatedDivision => return [on_integers(Op::Div), on_integers(Op::Rem)],
            Self::FlooredDivision => {
                let remainder = on_integers(Op::FloorMod);
                return [(left - &remainder) / right, remainder];
            }
            Self::Product => Some(left * right),
            Self::Gcd => Some(on_integers(Op::Gcd)),
            Self::And => Some(left & right),
            Self::PowerOfTwo => usize::try_from(left).ok().map(power_of_two),
            Self::Float(op, format) => {
                let (left, right) = (float(format, left), float(format, right));
                rank(op.apply(Type::Float(format), Overflow::Wraps, &left, &right))
            }
            Self::FloatCast(from, to) => {
                rank(float(from, left).cast(Type::Float(to), Overflow::Wraps))
            }
        };
        [result.expect("the operands are in range"), IBig::ZERO]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Number {
    /// The lowest variable that it is computed from, by which the operands of a product are ordered.
    first_variable: usize,
    pub term: TermId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Application {
    pub kind: Kind,
    pub left: Number,
    pub right: Number,
}

/// The variables that stand for an application. Only a division has a remainder of its own.
#[derive(Clone, Copy)]
pub(super) struct Results {
    pub result: TermId,
    pub remainder: TermId,
}

#[derive(Default)]
pub(super) struct Integers {
    pub terms: RefCell<Terms>,
    pub sorts: Vec<Sort>,
    pub applications: IndexMap<Application, Results>,
    pub facts: Vec<TermId>,
    constants: IndexMap<IBig, TermId>,
    /// How many of the applications the formula itself has.
    pub written: usize,
    /// Lemmas need equal operands to be one term, so each of these is built once.
    negations: IndexMap<TermId, TermId>,
    reductions: IndexMap<(TermId, IBig, IBig), Number>,
    is_unsupported: bool,
}

pub(super) fn decide(attempt: &Attempt) -> Answer {
    let encoded = Integers::encode(&attempt.formula, &attempt.query.variables);
    let Some((mut integers, goal)) = encoded.filter(|_| attempt.effort.methods.linear) else {
        return Answer::Undecided;
    };
    let session = attempt.session(Logic::LinearIntegers, 80_000_000);
    let has_bits = integers.applications.keys().any(|applied| applied.kind == Kind::And);
    let mut refinements_left = if has_bits { 0 } else { attempt.effort.limit(2, 4) };
    for _ in (0..MOST_CASES).take_while(|_| !attempt.deadline.has_passed()) {
        let terms = integers.terms.get_mut();
        let claim = terms.and(integers.facts.iter().copied().chain([goal]));
        let model = match session.check(terms, claim, &integers.sorts) {
            Reply::Satisfiable(model) => model,
            reply => return attempt.answer(reply),
        };
        if let found @ Answer::Found(_) = attempt.confirm(&model) {
            return found;
        }
        let valuation = Valuation::new(terms, &model);
        let mut learnt = divisibility::lemmas(&integers, goal, &valuation);
        if learnt.is_empty() && refinements_left > 0 {
            refinements_left -= 1;
            learnt = lemmas::at_point(&integers, &valuation);
        }
        if learnt.is_empty() {
            break;
        }
        integers.facts.extend(learnt);
    }
    Answer::Undecided
}

impl Integers {
    /// With the term that says that the formula is true. `None` if this encoding does not suit it.
    pub fn encode(formula: &Formula, variables: &[Type]) -> Option<(Self, TermId)> {
        let mut integers = Self::default();
        let arguments: Vec<_> = variables.iter().map(|&ty| integers.declare(ty)).collect();
        let goal = encode(&mut integers, formula, &arguments).holds(integers.terms.get_mut());
        let bitwise = integers.applications.keys().filter(|applied| applied.kind == Kind::And);
        if integers.is_unsupported
            || bitwise.count() > MOST_BITWISE
            || integers.applications.len() > MOST_APPLICATIONS
        {
            return None;
        }
        integers.written = integers.applications.len();
        integers.cross_operands();
        let lemmas = lemmas::initial(&integers);
        integers.facts.extend(lemmas);
        Some((integers, goal))
    }

    pub fn symbol(&self, id: TermId) -> Symbol<'_> {
        Symbol { terms: &self.terms, id }
    }

    pub fn as_constant(&self, term: TermId) -> Option<IBig> {
        match self.terms.borrow().get(term) {
            Term::Int(number) => Some(number.clone()),
            _ => None,
        }
    }

    fn fresh(&mut self, sort: Sort) -> TermId {
        self.sorts.push(sort);
        self.terms.get_mut().push(Term::Variable(self.sorts.len() - 1, sort))
    }

    fn declare(&mut self, ty: Type) -> Symbolic<Number> {
        let first_variable = self.sorts.len();
        if ty == Type::Boolean {
            return Symbolic::Truth(self.fresh(Sort::Bool));
        }
        let term = self.fresh(Sort::Int);
        self.bound(term, ty);
        Symbolic::Number(Number { first_variable, term })
    }

    fn bound(&mut self, term: TermId, ty: Type) {
        let [least, greatest] = match ty {
            Type::Machine(machine) => [machine.min(), machine.max()],
            Type::Float(format) => {
                [!format.infinite_rank(), format.infinite_rank() + 1].map(IBig::from)
            }
            _ => return self.is_unsupported |= ty != Type::Integral,
        };
        let fact = (self.symbol(term).ge(&least) & self.symbol(term).le(&greatest)).id;
        self.facts.push(fact);
    }

    fn constant(&mut self, number: IBig) -> Number {
        let terms = self.terms.get_mut();
        let term = *self
            .constants
            .entry(number)
            .or_insert_with_key(|number| terms.push(Term::Int(number.clone())));
        Number { first_variable: usize::MAX, term }
    }

    /// A linear function of two numbers.
    fn linear(
        &self,
        a: Number,
        b: Number,
        build: impl for<'a> FnOnce(Symbol<'a>, Symbol<'a>) -> Symbol<'a>,
    ) -> Number {
        let term = build(self.symbol(a.term), self.symbol(b.term)).id;
        Number { first_variable: a.first_variable.min(b.first_variable), term }
    }

    /// The result and the remainder.
    fn apply(&mut self, kind: Kind, mut left: Number, mut right: Number) -> [Number; 2] {
        if let (Some(left), Some(right)) =
            (self.as_constant(left.term), self.as_constant(right.term))
        {
            return kind.compute(&left, &right).map(|number| self.constant(number));
        }
        if kind.commutes() && right.first_variable < left.first_variable {
            std::mem::swap(&mut left, &mut right);
        }
        if let (Kind::Product, Some(factor)) = (kind, self.as_constant(right.term)) {
            return [self.linear(left, left, |number, _| number.times(&factor)); 2];
        }
        let application = Application { kind, left, right };
        if !self.applications.contains_key(&application) {
            let result = self.fresh(Sort::Int);
            let remainder = if kind.divides() { self.fresh(Sort::Int) } else { result };
            if let Kind::Float(_, format) | Kind::FloatCast(_, format) = kind {
                self.bound(result, Type::Float(format));
            }
            self.applications.insert(application, Results { result, remainder });
        }
        let Results { result, remainder } = self.applications[&application];
        let first_variable = left.first_variable.min(right.first_variable);
        [result, remainder].map(|term| Number { first_variable, term })
    }

    /// Monotonicity compares applications that share an operand. To get from `x * y` to
    /// `a.lo * b.lo` it needs `a.lo * y`, which no formula has.
    fn cross_operands(&mut self) {
        let kinds: IndexSet<_> = self.applications.keys().map(|applied| applied.kind).collect();
        for kind in kinds {
            let is_crossed = |applied: &&Application| {
                applied.kind == kind
                    && (kind == Kind::Product || kind.divides() || matches!(kind, Kind::Float(..)))
                    && (matches!(kind, Kind::Float(..))
                        || self.as_constant(applied.right.term).is_none())
            };
            let crossed = self.applications.keys().filter(is_crossed);
            let (lefts, rights): (IndexSet<_>, IndexSet<_>) =
                crossed.map(|applied| (applied.left, applied.right)).unzip();
            if lefts.len() * rights.len() <= LARGEST_GRID {
                for &left in &lefts {
                    rights.iter().for_each(|&right| _ = self.apply(kind, left, right));
                }
            }
        }
    }

    /// The number from `least` on that is congruent modulo `size`.
    fn reduce(&mut self, number: Number, least: &IBig, size: IBig) -> Number {
        if let Some(constant) = self.as_constant(number.term) {
            let [_, residue] = Kind::FlooredDivision.compute(&(constant - least), &size);
            return self.constant(residue + least);
        }
        let (key, end) = ((number.term, least.clone(), size.clone()), least + &size);
        if let Some(&known) = self.reductions.get(&key) {
            return known;
        }
        let (offset, size) = (self.linear(number, number, |n, _| n - least), self.constant(size));
        let [_, residue] = self.apply(Kind::FlooredDivision, offset, size);
        let reduced = self.linear(number, residue, |n, residue| {
            (n.ge(least) & n.lt(&end)).select(n, residue + least)
        });
        *self.reductions.entry(key).or_insert(reduced)
    }

    fn wrap(&mut self, number: Number, machine: Machine) -> Number {
        self.reduce(number, &machine.min(), machine.modulus())
    }

    /// For a number that is off by at most one modulus.
    fn wrap_once(&mut self, number: Number, machine: Machine) -> Number {
        let (least, greatest, size) = (machine.min(), machine.max(), machine.modulus());
        let wrapped = self.linear(number, number, |n, _| {
            n.lt(&least).select(n + &size, n.gt(&greatest).select(n - &size, n))
        });
        *self.reductions.entry((number.term, least, size)).or_insert(wrapped)
    }

    fn unbounded(&mut self, op: Op, a: Number, b: Number) -> Number {
        match op {
            Op::Add => self.linear(a, b, |a, b| a + b),
            Op::Sub => self.linear(a, b, |a, b| a - b),
            Op::Neg => self.linear(a, a, |a, _| -a),
            Op::Abs => self.linear(a, a, |a, _| a.abs()),
            Op::Mul => self.apply(Kind::Product, a, b)[0],
            Op::Div => self.apply(Kind::TruncatedDivision, a, b)[0],
            Op::Rem => self.apply(Kind::TruncatedDivision, a, b)[1],
            Op::FloorMod => self.apply(Kind::FlooredDivision, a, b)[1],
            Op::Gcd => self.apply(Kind::Gcd, a, b)[0],
            _ => unreachable!("{op:?} applies only to machine integers"),
        }
    }

    fn bitwise(&mut self, op: Op, a: Number, b: Number) -> Number {
        let low_mask = |number: Number| {
            let size = self.as_constant(number.term)? + IBig::ONE;
            size.as_ubig()?.is_power_of_two().then_some(size)
        };
        let common = match (low_mask(a), low_mask(b)) {
            (_, Some(size)) => self.reduce(a, &IBig::ZERO, size),
            (Some(size), _) => self.reduce(b, &IBig::ZERO, size),
            _ => self.apply(Kind::And, a, b)[0],
        };
        let sum = self.linear(a, b, |a, b| a + b);
        match op {
            Op::And => common,
            Op::Or => self.linear(sum, common, |sum, common| sum - common),
            _ => self.linear(sum, common, |sum, common| sum - common - common),
        }
    }

    fn shift(&mut self, op: Op, machine: Machine, a: Number, distance: Number) -> Number {
        let distance = self.reduce(distance, &IBig::ZERO, machine.bits.into());
        let width = self.constant(machine.bits.into());
        let [power, _] = self.apply(Kind::PowerOfTwo, distance, width);
        match op {
            Op::Shl => {
                let [product, _] = self.apply(Kind::Product, a, power);
                self.wrap(product, machine)
            }
            Op::Ushr if machine.signed => {
                let unsigned = self.wrap_once(a, machine.unsigned());
                let [quotient, _] = self.apply(Kind::FlooredDivision, unsigned, power);
                self.wrap_once(quotient, machine)
            }
            _ => self.apply(Kind::FlooredDivision, a, power)[0],
        }
    }

    fn on_floats(&mut self, op: Op, format: Format, a: Number, b: Number) -> Number {
        let nan = format.infinite_rank() + 1;
        match op {
            Op::Neg => {
                let negated = self.linear(a, a, |a, _| a.is(nan).select(a, -a - 1));
                Number { term: *self.negations.entry(a.term).or_insert(negated.term), ..a }
            }
            Op::Abs => self.linear(a, a, |a, _| a.lt(0).select(-a - 1, a)),
            Op::Sub => {
                let negated = self.on_floats(Op::Neg, format, b, b);
                self.on_floats(Op::Add, format, a, negated)
            }
            _ => self.apply(Kind::Float(op, format), a, b)[0],
        }
    }

    /// Floats are compared as numbers: the zeros are equal, and NaN is unordered.
    fn compare(&self, function: F, ty: Type, a: &Number, b: &Number) -> TermId {
        let by_rank = self.terms.borrow_mut().apply(function, &[a.term, b.term]);
        let Some(format) = ty.float() else { return by_rank };
        let [a, b, by_rank] = [a.term, b.term, by_rank].map(|term| self.symbol(term));
        let are_zeros = lemmas::is_zero(a) & lemmas::is_zero(b);
        let ordered = if function == F::Less { by_rank & !are_zeros } else { by_rank | are_zeros };
        (a.le(format.infinite_rank()) & b.le(format.infinite_rank()) & ordered).id
    }
}

impl Theory for Integers {
    type Number = Number;

    fn terms(&mut self) -> &mut Terms {
        self.terms.get_mut()
    }

    fn number(&mut self, value: &Value, _: Type) -> Number {
        let number = value.as_integer().cloned().or(value.as_float().map(|x| x.rank().into()));
        self.is_unsupported |= number.is_none();
        self.constant(number.unwrap_or_default())
    }

    fn equal(&mut self, ty: Type, a: &Number, b: &Number) -> TermId {
        self.compare(F::Equal, ty, a, b)
    }

    fn same(&mut self, _: Type, a: &Number, b: &Number) -> TermId {
        self.compare(F::Equal, Type::Integral, a, b)
    }

    fn ordered(&mut self, strict: bool, ty: Type, a: &Number, b: &Number) -> TermId {
        self.compare(if strict { F::Less } else { F::AtMost }, ty, a, b)
    }

    fn cast(&mut self, from: Type, to: Type, a: &Number) -> (Number, TermId) {
        let number = match (from, to) {
            (Type::Float(from), Type::Float(to)) => {
                self.apply(Kind::FloatCast(from, to), *a, *a)[0]
            }
            (Type::Float(_), _) | (_, Type::Float(_)) => {
                self.is_unsupported = true;
                self.constant(IBig::ZERO)
            }
            (_, Type::Machine(machine)) if to.can_lose(from) => self.wrap(*a, machine),
            _ => *a,
        };
        (number, TermId::FALSE)
    }

    fn wrapping(&mut self, op: Op, ty: Type, &a: &Number, &b: &Number) -> Number {
        let machine = match ty {
            Type::Machine(machine) => machine,
            Type::Float(format) => return self.on_floats(op, format, a, b),
            _ => return self.unbounded(op, a, b),
        };
        match op {
            Op::Not => self.linear(a, a, |a, _| -a + &(machine.min() + machine.max())),
            _ if op.is_bitwise() => {
                let result = self.bitwise(op, a, b);
                self.bound(result.term, ty);
                result
            }
            _ if op.is_shift() => self.shift(op, machine, a, b),
            _ => {
                let exact = self.unbounded(op, a, b);
                match op {
                    Op::Mul => self.wrap(exact, machine),
                    Op::Rem | Op::FloorMod => exact,
                    Op::Div | Op::Abs | Op::Gcd if !machine.signed => exact,
                    _ => self.wrap_once(exact, machine),
                }
            }
        }
    }

    fn checked(&mut self, _: Op, _: Type, _: &Number, _: &Number) -> (Number, TermId) {
        unreachable!("a query does not trap")
    }

    fn choose(&mut self, condition: TermId, a: &Number, b: &Number) -> Number {
        let term = self.terms.get_mut().ite(condition, a.term, b.term);
        Number { first_variable: a.first_variable.min(b.first_variable), term }
    }
}
