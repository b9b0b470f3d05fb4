//! Bit-blasting. An `integral` becomes a signed bit-vector that is wide enough to be exact.
//!
//! Products and quotients are circuits, or else fresh variables of which a few lemmas are known.

use dashu_base::{BitTest, PowerOfTwo};
use dashu_int::IBig;
use indexmap::{IndexMap, IndexSet};

use super::Attempt;
use crate::logic::concrete::{Formula, Machine, Op, Type, Value};
use crate::logic::solver::Answer;
use crate::logic::solver::backend::Logic;
use crate::logic::solver::encode::{Symbolic, Theory, encode};
use crate::logic::solver::exact::{self, Exact};
use crate::logic::solver::term::{Function as F, Sort, Term, TermId, Terms};

/// Z3 does not count the building of a circuit against its limit, so large ones are not begun.
const MOST_GATES: u32 = 300_000;
/// Euclid's algorithm takes a divider for each step.
const WIDEST_GCD: u8 = 20;
/// Each pair of applications has lemmas.
const MOST_APPLICATIONS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arithmetic {
    Circuits,
    Uninterpreted,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word {
    term: TermId,
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Application {
    op: Op,
    left: Word,
    right: Word,
}

pub(super) struct Words {
    exact: Exact,
    arithmetic: Arithmetic,
    variables: usize,
    applications: IndexMap<Application, Word>,
    /// The distances of shifts to the left that are not constants.
    distances: IndexSet<Word>,
    is_unsupported: bool,
}

pub(super) fn abstractly(attempt: &Attempt) -> Answer {
    let multiplying_gates = exact::gates(&attempt.formula).heavy;
    if multiplying_gates == 0 {
        Answer::Undecided
    } else {
        decide(attempt, Arithmetic::Uninterpreted)
    }
}

pub(super) fn exactly(attempt: &Attempt) -> Answer {
    let gates = exact::gates(&attempt.formula).all;
    let is_small = gates <= attempt.effort.limit(MOST_GATES, 3).into();
    if is_small { decide(attempt, Arithmetic::Circuits) } else { Answer::Undecided }
}

fn decide(attempt: &Attempt, arithmetic: Arithmetic) -> Answer {
    let encoded = Words::encode(&attempt.formula, &attempt.query.variables, arithmetic);
    let Some((terms, goal)) = encoded.filter(|_| attempt.effort.methods.circuits) else {
        return Answer::Undecided;
    };
    let session = attempt.session(Logic::BitVectors, 10_000_000);
    attempt.answer(session.check(&terms, goal, &attempt.sorts()))
}

impl Words {
    /// `None` unless every number is a bounded integer.
    pub fn encode(
        formula: &Formula,
        variables: &[Type],
        arithmetic: Arithmetic,
    ) -> Option<(Terms, TermId)> {
        let is_integer = |(_, ty): (_, Type)| ty == Type::Boolean || ty.is_integer();
        formula.nodes.iter().all(is_integer).then_some(())?;
        let (exact, applications, distances) = Default::default();
        let mut words = Self {
            exact,
            arithmetic,
            variables: 0,
            applications,
            distances,
            is_unsupported: false,
        };
        let declare = |&ty: &Type| match ty {
            Type::Boolean => Some(Symbolic::Truth(words.fresh(Sort::Bool))),
            _ => ty.machine().map(|machine| Symbolic::Number(words.fresh_word(machine))),
        };
        let arguments: Vec<_> = variables.iter().map(declare).collect::<Option<_>>()?;
        let holds = encode(&mut words, formula, &arguments).holds(words.terms());
        (!words.is_unsupported && words.applications.len() <= MOST_APPLICATIONS).then_some(())?;
        let lemmas = words.lemmas();
        let goal = words.terms().and(lemmas.into_iter().chain([holds]));
        Some((words.exact.into_terms(), goal))
    }

    fn fresh(&mut self, sort: Sort) -> TermId {
        self.variables += 1;
        self.exact.terms().push(Term::Variable(self.variables - 1, sort))
    }

    fn fresh_word(&mut self, machine: Machine) -> Word {
        Word { term: self.fresh(Sort::BitVec(machine.bits)), machine }
    }

    /// The signed type of this many bits.
    fn signed(&mut self, bits: usize) -> Machine {
        self.is_unsupported |= bits > u8::MAX.into();
        Machine { signed: true, bits: bits.try_into().unwrap_or(u8::MAX) }
    }

    fn resize(&mut self, word: Word, machine: Machine) -> Word {
        Word { term: self.exact.resize(word.machine, machine.bits, word.term), machine }
    }

    /// Two numbers of one type, as terms of one width.
    fn align(&mut self, a: Word, b: Word) -> (Type, TermId, TermId) {
        let machine = Machine { bits: a.machine.bits.max(b.machine.bits), ..a.machine };
        (Type::Machine(machine), self.resize(a, machine).term, self.resize(b, machine).term)
    }

    fn literal(&mut self, number: impl Into<IBig>, machine: Machine) -> Word {
        let term = self.exact.number(&Value::Integer(number.into()), Type::Machine(machine));
        Word { term, machine }
    }

    fn compute(&mut self, op: Op, a: Word, b: Word) -> Word {
        Word { term: self.exact.wrapping(op, Type::Machine(a.machine), &a.term, &b.term), ..a }
    }

    fn is(&mut self, a: Word, b: Word) -> TermId {
        self.terms().apply(F::Equal, &[a.term, b.term])
    }

    fn at_most(&mut self, a: Word, b: Word) -> TermId {
        self.exact.ordered(false, Type::Machine(a.machine), &a.term, &b.term)
    }

    fn rule<const N: usize>(&mut self, premises: [TermId; N], conclusion: TermId) -> TermId {
        let premise = self.terms().and(premises);
        self.terms().implies(premise, conclusion)
    }

    /// Whether `word` is zero below the lowest bit that is set in `reference`.
    fn ends_in_zeros_like(&mut self, word: Word, reference: Word) -> TermId {
        let [zero, one] = [0, 1].map(|number| self.literal(number, word.machine));
        let (less, flipped) =
            (self.compute(Op::Sub, reference, one), self.compute(Op::Not, reference, reference));
        let trailing = self.compute(Op::And, less, flipped);
        let low = self.compute(Op::And, word, trailing);
        self.is(low, zero)
    }

    fn lemmas(&mut self) -> Vec<TermId> {
        let (all, mut lemmas) = (std::mem::take(&mut self.applications), Vec::new());
        for (position, (&first, &result)) in all.iter().enumerate() {
            lemmas.extend(match first.op {
                Op::Mul => self.of_product(first, result),
                _ => self.of_division(first, result),
            });
            for (&second, &other) in all.iter().take(position) {
                if (second.op, other.machine) == (first.op, result.machine) {
                    lemmas.extend(self.of_two((first, result), (second, other)));
                }
            }
        }
        lemmas
    }

    fn of_product(
        &mut self,
        Application { left, right, .. }: Application,
        product: Word,
    ) -> Vec<TermId> {
        let (one, mut lemmas) = (self.literal(1, product.machine), Vec::new());
        for (factor, other) in [(left, right), (right, left)] {
            let (is_one, is_other) = (self.is(factor, one), self.is(product, other));
            lemmas
                .extend([self.rule([is_one], is_other), self.ends_in_zeros_like(product, factor)]);
        }
        let low = Machine { signed: false, bits: product.machine.bits.min(3) };
        let [left, right, product] = [left, right, product].map(|word| self.resize(word, low));
        let low_product = self.compute(Op::Mul, left, right);
        lemmas.push(self.is(product, low_product));
        lemmas
    }

    /// These are about a dividend that is not negative and a positive divisor.
    fn of_division(&mut self, applied: Application, result: Word) -> Vec<TermId> {
        let Application { op, left, right } = applied;
        let [zero, one] = [0, 1].map(|number| self.literal(number, result.machine));
        let is_natural = self.is_natural(applied);
        let mut facts = vec![self.at_most(zero, result), self.at_most(result, left)];
        if op != Op::Div {
            let low_bits = self.compute(Op::Sub, right, one);
            let [shared, masked] = [right, left].map(|word| self.compute(Op::And, word, low_bits));
            let (is_power, is_masked) = (self.is(shared, zero), self.is(result, masked));
            let (is_small, is_kept) = (self.at_most(left, low_bits), self.is(result, left));
            facts.extend([
                self.at_most(result, low_bits),
                self.rule([is_power], is_masked),
                self.rule([is_small], is_kept),
            ]);
        }
        facts.into_iter().map(|fact| self.rule([is_natural], fact)).collect()
    }

    fn is_natural(&mut self, Application { left, right, .. }: Application) -> TermId {
        let (zero, ty) = (self.literal(0, left.machine), Type::Machine(left.machine));
        let both =
            [self.at_most(zero, left), self.exact.ordered(true, ty, &zero.term, &right.term)];
        self.terms().and(both)
    }

    fn of_two(&mut self, first: (Application, Word), second: (Application, Word)) -> Vec<TermId> {
        let ((one, result), (two, other)) = (first, second);
        if one.op == Op::Mul {
            let swapped = Application { left: two.right, right: two.left, ..two };
            return [two, swapped]
                .into_iter()
                .flat_map(|two| self.of_products(first, (two, other)))
                .collect();
        }
        let alike = [self.is(one.left, two.left), self.is(one.right, two.right)];
        let is_same = self.is(result, other);
        let mut lemmas = vec![self.rule(alike, is_same)];
        for ((less, low), (more, high)) in [(first, second), (second, first)] {
            let premises = [
                self.is_natural(less),
                self.is_natural(more),
                self.at_most(less.left, more.left),
                self.at_most(more.right, less.right),
            ];
            let rises = self.at_most(low, high);
            lemmas.extend((one.op == Op::Div).then(|| self.rule(premises, rises)));
        }
        lemmas
    }

    /// The low bits of a product follow from those of its factors. And setting one bit of a factor
    /// adds the other factor, shifted, which is the step of long multiplication.
    fn of_products(
        &mut self,
        first: (Application, Word),
        second: (Application, Word),
    ) -> Vec<TermId> {
        let ((one, product), (two, other)) = (first, second);
        let [lefts, rights, products] =
            [(one.left, two.left), (one.right, two.right), (product, other)]
                .map(|(a, b)| self.compute(Op::Xor, a, b));
        let factors = self.compute(Op::Or, lefts, rights);
        let mut lemmas = vec![self.ends_in_zeros_like(products, factors)];
        let (shared, varying) = match (one.left == two.left, one.right == two.right) {
            (true, _) => (one.left, [one.right, two.right]),
            (_, true) => (one.right, [one.left, two.left]),
            _ => return lemmas,
        };
        let [zero, unit] = [0, 1].map(|number| self.literal(number, shared.machine));
        let distances = self.distances.iter().filter(|distance| distance.machine == shared.machine);
        for distance in Vec::from_iter(distances.copied()) {
            let [bit, shifted] = [unit, shared].map(|word| self.compute(Op::Shl, word, distance));
            for ([without, with], [low, high]) in
                [(varying, [product, other]), ([varying[1], varying[0]], [other, product])]
            {
                let (old_bit, raised) =
                    (self.compute(Op::And, without, bit), self.compute(Op::Or, without, bit));
                let sum = self.compute(Op::Add, low, shifted);
                let (premises, adds) =
                    ([self.is(old_bit, zero), self.is(with, raised)], self.is(high, sum));
                lemmas.push(self.rule(premises, adds));
            }
        }
        lemmas
    }
}

impl Theory for Words {
    type Number = Word;

    fn terms(&mut self) -> &mut Terms {
        self.exact.terms()
    }

    fn number(&mut self, value: &Value, ty: Type) -> Word {
        let number = value.as_integer().expect("there are only integers");
        let machine = ty.machine().unwrap_or_else(|| self.signed(number.bit_len() + 1));
        self.literal(number.clone(), machine)
    }

    fn equal(&mut self, _: Type, a: &Word, b: &Word) -> TermId {
        let (ty, a, b) = self.align(*a, *b);
        self.exact.equal(ty, &a, &b)
    }

    fn ordered(&mut self, strict: bool, _: Type, a: &Word, b: &Word) -> TermId {
        let (ty, a, b) = self.align(*a, *b);
        self.exact.ordered(strict, ty, &a, &b)
    }

    fn cast(&mut self, _: Type, to: Type, a: &Word) -> (Word, TermId) {
        let bits = usize::from(a.machine.bits) + usize::from(!a.machine.signed);
        let machine = to.machine().unwrap_or_else(|| self.signed(bits));
        (self.resize(*a, machine), TermId::FALSE)
    }

    fn wrapping(&mut self, op: Op, ty: Type, a: &Word, b: &Word) -> Word {
        let is_constant = |word: &Word| matches!(self.exact.term(word.term), Term::Bits { .. });
        let is_linear = is_constant(b) || op == Op::Mul && is_constant(a);
        let [left_bits, right_bits] = [a, b].map(|word| usize::from(word.machine.bits));
        let machine = ty.machine().unwrap_or_else(|| {
            self.signed(if op == Op::Mul {
                left_bits + right_bits
            } else {
                left_bits.max(right_bits) + 1
            })
        });
        let (left, right) = (self.resize(*a, machine), self.resize(*b, machine));
        // Z3 would build a divider for this.
        if op == Op::FloorMod
            && let Term::Bits { value, width } = self.exact.term(right.term)
            && value.as_ubig().is_some_and(|size| size.is_power_of_two())
            && value.bit_len() < usize::from(*width)
        {
            let mask = self.literal(value - IBig::ONE, machine);
            return self.compute(Op::And, left, mask);
        }
        self.is_unsupported |= op == Op::Gcd && machine.bits > WIDEST_GCD;
        if op == Op::Shl && !is_linear {
            self.distances.insert(right);
        }
        if self.is_unsupported {
            return left;
        } else if self.arithmetic == Arithmetic::Circuits
            || is_linear
            || op != Op::Mul && !op.divides()
        {
            return self.compute(op, left, right);
        }
        let application = Application { op, left, right };
        let known = self.applications.get(&application).copied();
        let result = known.unwrap_or_else(|| self.fresh_word(machine));
        *self.applications.entry(application).or_insert(result)
    }

    fn checked(&mut self, _: Op, _: Type, _: &Word, _: &Word) -> (Word, TermId) {
        unreachable!("a query does not trap")
    }

    fn choose(&mut self, condition: TermId, a: &Word, b: &Word) -> Word {
        let (ty, then, otherwise) = self.align(*a, *b);
        let machine = ty.machine().expect("words are aligned as machine integers");
        Word { term: self.terms().ite(condition, then, otherwise), machine }
    }
}
