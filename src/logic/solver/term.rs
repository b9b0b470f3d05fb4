//! SMT-LIB terms, which go to Z3 or are printed as a script.

use dashu_int::IBig;
use dashu_ratio::RBig;
use smallvec::SmallVec;

use crate::logic::concrete::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Bool,
    Int,
    Real,
    BitVec(u8),
    Float(Format),
}

/// Only functions that both Z3 and cvc5 read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Function {
    And, Or, Not, Equal, Ite,
    Add, Sub, Mul, Neg, AtMost, Less, IntDiv, IntMod, RealDiv, Gcd,
    BvAdd, BvSub, BvMul, BvNeg, BvUdiv, BvSdiv, BvUrem, BvSrem, BvSmod,
    BvAnd, BvOr, BvXor, BvNot, BvShl, BvLshr, BvAshr, BvUle, BvSle, BvUlt, BvSlt,
    SignExtend(u8), ZeroExtend(u8), LowBits(u8), IntOfBits, BitsOfInt(u8),
    FpAdd, FpSub, FpMul, FpDiv, FpRem, FpNeg, FpAbs, FpEqual, FpLess, FpAtMost, FpIsNegative,
    FloatOfBits(Format), FloatOf(Format), FloatOfUnsigned(Format),
    SignedOfFloat(u8), UnsignedOfFloat(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TermId(u32);

impl TermId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(super) enum Term {
    Bool(bool),
    Int(IBig),
    Real(Box<RBig>),
    Bits { value: IBig, width: u8 },
    Variable(usize, Sort),
    Apply(Function, SmallVec<[TermId; 4]>),
}

/// Terms, each after its arguments. The connectives simplify where an argument is true or false.
pub(super) struct Terms(Vec<Term>);

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Vec::with_capacity(64);
        terms.extend([Term::Bool(false), Term::Bool(true)]);
        Self(terms)
    }
}

impl Terms {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, id: TermId) -> &Term {
        &self.0[id.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (TermId, &Term)> {
        (0..).map(TermId).zip(&self.0)
    }

    pub fn push(&mut self, term: Term) -> TermId {
        self.0.push(term);
        TermId(u32::try_from(self.0.len() - 1).expect("formulas are limited in size"))
    }

    pub fn apply(&mut self, function: Function, arguments: &[TermId]) -> TermId {
        self.push(Term::Apply(function, arguments.into()))
    }

    pub fn not(&mut self, a: TermId) -> TermId {
        match a {
            TermId::FALSE => TermId::TRUE,
            TermId::TRUE => TermId::FALSE,
            _ => self.apply(Function::Not, &[a]),
        }
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = TermId>) -> TermId {
        self.connect(Function::And, TermId::TRUE, TermId::FALSE, parts)
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = TermId>) -> TermId {
        self.connect(Function::Or, TermId::FALSE, TermId::TRUE, parts)
    }

    fn connect(
        &mut self,
        function: Function,
        neutral: TermId,
        decisive: TermId,
        parts: impl IntoIterator<Item = TermId>,
    ) -> TermId {
        let parts: SmallVec<_> = parts.into_iter().filter(|&part| part != neutral).collect();
        match parts[..] {
            [] => neutral,
            [only] => only,
            _ if parts.contains(&decisive) => decisive,
            _ => self.push(Term::Apply(function, parts)),
        }
    }

    pub fn implies(&mut self, premise: TermId, conclusion: TermId) -> TermId {
        let otherwise = self.not(premise);
        self.or([otherwise, conclusion])
    }

    pub fn ite(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        match (condition, then, otherwise) {
            (TermId::TRUE, ..) => then,
            (TermId::FALSE, ..) => otherwise,
            (_, TermId::TRUE, TermId::FALSE) => condition,
            _ if then == otherwise => then,
            _ => self.apply(Function::Ite, &[condition, then, otherwise]),
        }
    }

    /// Whether two truth values are the same.
    pub fn iff(&mut self, a: TermId, b: TermId) -> TermId {
        match (a, b) {
            (TermId::TRUE, other) | (other, TermId::TRUE) => other,
            (TermId::FALSE, other) | (other, TermId::FALSE) => self.not(other),
            _ => self.apply(Function::Equal, &[a, b]),
        }
    }

    /// The terms that `root` is made of, in order, each with its index and how often it is used.
    pub fn parts_of(&self, root: TermId) -> impl Iterator<Item = (usize, &Term, u32)> {
        let mut uses = vec![0; root.index() + 1];
        uses[root.index()] = 1;
        for index in (0..uses.len()).rev() {
            if let (Term::Apply(_, arguments), 1..) = (&self.0[index], uses[index]) {
                arguments.iter().for_each(|argument| uses[argument.index()] += 1);
            }
        }
        let counted = self.0.iter().zip(uses).enumerate();
        counted.filter(|(_, (_, uses))| *uses > 0).map(|(index, (term, uses))| (index, term, uses))
    }
}
