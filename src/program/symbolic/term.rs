//! Terms over a run's inputs, in Java's arithmetic. They are hash-consed, with constants folded.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::program::bir::{Binary, Kind, Scalar, Test};

/// A term's operands have lower numbers than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Truth,
    Number(Kind),
    /// From every `int` to a number.
    Array(Kind),
}

/// Past which ends of its type an exact result may lie, on the path that computes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Overflow {
    pub below: bool,
    pub above: bool,
}

impl Overflow {
    pub const NEVER: Self = Self { below: false, above: false };
    pub const ANY: Self = Self { below: true, above: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// Its bits, as the machine holds them. An array has this everywhere.
    Constant(u64),
    Variable(u32),
    Binary(Binary, Overflow),
    Convert(Scalar, Overflow),
    /// Of a float. An integer is subtracted from zero.
    Negate,
    Bits,
    /// Never `>` or `>=`.
    Test(Test),
    Not,
    And,
    Or,
    If,
    Select,
    Store,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub operator: Operator,
    pub operands: SmallVec<[Term; 3]>,
    pub sort: Sort,
}

/// The bits of some variables. Any other is zero.
pub(crate) type Inputs = FxHashMap<Term, u64>;

pub(crate) struct Terms(IndexSet<Node, FxBuildHasher>);

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.0[term.0 as usize]
    }
}

/// An integer's bits as a number.
pub(crate) fn signed(kind: Kind, bits: u64) -> i64 {
    if kind.is_wide() { bits.cast_signed() } else { (bits as i32).into() }
}

pub(crate) fn bits(kind: Kind, number: i128) -> u64 {
    if kind.is_wide() { number as u64 } else { (number as u32).into() }
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self(IndexSet::default());
        (0..2).for_each(|truth| _ = terms.push(Operator::Constant(truth), &[], Sort::Truth));
        terms
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn push(&mut self, operator: Operator, operands: &[Term], sort: Sort) -> Term {
        let (position, _) = self.0.insert_full(Node { operator, operands: operands.into(), sort });
        Term(position as u32)
    }

    pub fn constant(&mut self, kind: Kind, bits: u64) -> Term {
        self.push(Operator::Constant(bits), &[], Sort::Number(kind))
    }

    pub fn integer(&mut self, kind: Kind, number: i128) -> Term {
        self.constant(kind, bits(kind, number))
    }

    pub fn int(&mut self, number: i128) -> Term {
        self.integer(Kind::Int, number)
    }

    pub fn zeros(&mut self, kind: Kind) -> Term {
        self.push(Operator::Constant(0), &[], Sort::Array(kind))
    }

    pub fn variable(&mut self, sort: Sort) -> Term {
        self.push(Operator::Variable(self.len() as u32), &[], sort)
    }

    /// Of a number, or of an array's elements.
    pub fn kind(&self, term: Term) -> Kind {
        match self[term].sort {
            Sort::Truth => Kind::Int,
            Sort::Number(kind) | Sort::Array(kind) => kind,
        }
    }

    pub fn is_integer(&self, term: Term) -> bool {
        matches!(self[term].sort, Sort::Number(kind) if kind.is_integer())
    }

    pub fn is_constant(&self, term: Term) -> bool {
        self.as_bits(term).is_some()
    }

    fn as_bits(&self, term: Term) -> Option<u64> {
        if let Operator::Constant(bits) = self[term].operator { Some(bits) } else { None }
    }

    pub fn as_integer(&self, term: Term) -> Option<i128> {
        let bits = self.as_bits(term).filter(|_| self.is_integer(term))?;
        Some(signed(self.kind(term), bits).into())
    }

    /// A term as another plus a constant, in a sum that does not overflow.
    pub fn as_offset(&self, term: Term) -> (Term, i128) {
        let Node { operator, operands, .. } = &self[term];
        let is_sum = *operator == Operator::Binary(Binary::Add, Overflow::NEVER);
        let offset = is_sum.then(|| self.as_integer(operands[1])).flatten();
        offset.map_or((term, 0), |offset| (operands[0], offset))
    }

    /// Folds an operator on numbers, if they are all constants.
    pub fn apply(&mut self, operator: Operator, operands: &[Term], sort: Sort) -> Term {
        let values = operands.iter().map(|&operand| self.as_bits(operand));
        match values.collect::<Option<SmallVec<[u64; 3]>>>() {
            Some(values) => {
                let result = compute(operator, self.kind(operands[0]), &values);
                self.push(Operator::Constant(result), &[], sort)
            }
            None => self.push(operator, operands, sort),
        }
    }

    pub fn test(&mut self, test: Test, left: Term, right: Term) -> Term {
        let is_symmetric = matches!(test, Test::Eq | Test::Ne);
        if matches!(test, Test::Gt | Test::Ge) || is_symmetric && left < right {
            return self.test(test.mirrored(), right, left);
        }
        let ((left_base, left_offset), (right_base, right_offset)) =
            (self.as_offset(left), self.as_offset(right));
        if left_base == right_base {
            return Term::of(test.passes(left_offset as i64, right_offset as i64));
        }
        let unfolded = self.test_against_constant(test, left, right);
        let unfolded =
            unfolded.or_else(|| self.test_against_constant(test.mirrored(), right, left));
        unfolded.unwrap_or_else(|| self.apply(Operator::Test(test), &[left, right], Sort::Truth))
    }

    /// Bytecode turns a truth into a number, and then tests that.
    fn test_against_constant(&mut self, test: Test, subject: Term, constant: Term) -> Option<Term> {
        let number = self.as_integer(constant)?;
        match (self[subject].operator, &self[subject].operands[..]) {
            (Operator::Binary(op, _), &[left, right])
                if op.is_comparison() && number == 0 && self.is_integer(left) =>
            {
                Some(self.test(test, left, right))
            }
            (Operator::If, &[condition, then, otherwise])
                if self.is_constant(then) && self.is_constant(otherwise) =>
            {
                let [then, otherwise] = [then, otherwise].map(|arm| self.test(test, arm, constant));
                Some(self.choice(condition, then, otherwise))
            }
            _ => None,
        }
    }

    pub fn not(&mut self, truth: Term) -> Term {
        match (self[truth].operator, &self[truth].operands[..]) {
            (Operator::Not, &[inner]) => inner,
            (Operator::Test(test), &[left, right]) => self.test(test.opposite(), left, right),
            _ => self.apply(Operator::Not, &[truth], Sort::Truth),
        }
    }

    pub fn all(&mut self, truths: &[Term]) -> Term {
        self.connect(Operator::And, truths, false)
    }

    pub fn any(&mut self, truths: &[Term]) -> Term {
        if matches!(*truths, [first, second] if self.not(first) == second) {
            return Term::TRUE;
        }
        self.connect(Operator::Or, truths, true)
    }

    fn connect(&mut self, operator: Operator, truths: &[Term], decisive: bool) -> Term {
        let mut parts = truths.to_vec();
        parts.retain(|&part| part != Term::of(!decisive));
        match parts[..] {
            [] => Term::of(!decisive),
            [only] => only,
            _ if parts.contains(&Term::of(decisive)) => Term::of(decisive),
            _ => self.push(operator, &parts, Sort::Truth),
        }
    }

    pub fn choice(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (condition, then, otherwise) {
            (Term::TRUE, ..) => then,
            (Term::FALSE, ..) => otherwise,
            (_, Term::TRUE, Term::FALSE) => condition,
            (_, Term::FALSE, Term::TRUE) => self.not(condition),
            _ if then == otherwise => then,
            _ => self.push(Operator::If, &[condition, then, otherwise], self[then].sort),
        }
    }

    pub fn select(&mut self, mut array: Term, index: Term) -> Term {
        while let (Operator::Store, &[earlier, stored_at, value]) =
            (self[array].operator, &self[array].operands[..])
        {
            match self.test(Test::Eq, stored_at, index) {
                Term::TRUE => return value,
                Term::FALSE => array = earlier,
                _ => break,
            }
        }
        let sort = Sort::Number(self.kind(array));
        match self[array].operator {
            constant @ Operator::Constant(_) => self.push(constant, &[], sort),
            _ => self.push(Operator::Select, &[array, index], sort),
        }
    }

    pub fn store(&mut self, array: Term, index: Term, value: Term) -> Term {
        self.push(Operator::Store, &[array, index, value], self[array].sort)
    }

    /// Whether a node means the same over unbounded integers with linear arithmetic alone.
    pub fn is_linear(&self, term: Term) -> bool {
        let Node { operator, operands, .. } = &self[term];
        let right = || self.as_integer(operands[1]);
        let has_floats = operands.iter().chain([&term]).any(|&part| !self.kind(part).is_integer());
        match *operator {
            _ if has_floats => false,
            Operator::Binary(Binary::Add | Binary::Sub, _) => true,
            Operator::Binary(Binary::And, _) => {
                right().is_some_and(|mask| (mask + 1).count_ones() == 1)
            }
            Operator::Binary(Binary::Or | Binary::Xor, _) => false,
            Operator::Binary(op, _) => op.is_comparison() || right().is_some(),
            _ => true,
        }
    }

    /// The terms that `roots` are made of, operands first, but not those below one that `is_known`.
    pub fn parts(&self, roots: &[Term], is_known: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), roots.to_vec());
        while let Some(term) = pending.pop() {
            if !is_known(term) && seen.insert(term) {
                pending.extend(&self[term].operands);
            }
        }
        let mut parts = Vec::from_iter(seen);
        parts.sort_unstable();
        parts
    }

    /// The value of a term without a variable that is an array. `known` begins as the inputs.
    pub fn evaluate(&self, root: Term, known: &mut Inputs) -> u64 {
        for term in self.parts(&[root], |term| known.contains_key(&term)) {
            let Node { operator, operands, .. } = &self[term];
            let values = SmallVec::<[u64; 3]>::from_iter(operands.iter().map(|part| known[part]));
            let value = match *operator {
                Operator::Constant(bits) => bits,
                Operator::Variable(_) | Operator::Store => 0,
                Operator::Select => self.element(operands[0], values[1], known),
                _ => compute(*operator, self.kind(operands[0]), &values),
            };
            known.insert(term, value);
        }
        known[&root]
    }

    fn element(&self, mut array: Term, index: u64, known: &Inputs) -> u64 {
        loop {
            array = match (self[array].operator, &self[array].operands[..]) {
                (Operator::Store, [_, at, value]) if known[at] == index => return known[value],
                (Operator::Store, &[earlier, ..]) => earlier,
                (Operator::If, &[condition, then, _]) if known[&condition] != 0 => then,
                (Operator::If, &[.., otherwise]) => otherwise,
                _ => return 0,
            }
        }
    }
}

/// `kind` is that of the first operand. A division by zero is on no path, so any result will do.
fn compute(operator: Operator, kind: Kind, values: &[u64]) -> u64 {
    match operator {
        Operator::Binary(op, _) => op.apply(kind, values[0], values[1]).unwrap_or(0),
        Operator::Convert(to, _) => kind.convert(to, values[0]),
        Operator::Negate => kind.negate(values[0]),
        Operator::Bits => values[0],
        Operator::Test(test) => {
            test.passes(signed(kind, values[0]), signed(kind, values[1])).into()
        }
        Operator::Not => (values[0] == 0).into(),
        Operator::And => (!values.contains(&0)).into(),
        Operator::Or => values.contains(&1).into(),
        Operator::If => values[if values[0] != 0 { 1 } else { 2 }],
        _ => unreachable!("{operator:?} is not computed from numbers"),
    }
}
