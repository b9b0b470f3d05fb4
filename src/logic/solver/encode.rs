//! The part of encoding that every theory shares: booleans, traps and the order of evaluation.

use super::term::{TermId, Terms};
use crate::logic::concrete::{Formula, Node, NodeId, Op, Overflow, Type, Value};

const WELL_TYPED: &str = "formulas are well typed";

/// A way to write numbers as terms. Every operation is total: where the concrete one traps, the
/// result is arbitrary and constrains nothing.
pub(super) trait Theory {
    type Number: Clone;

    fn terms(&mut self) -> &mut Terms;
    fn number(&mut self, value: &Value, ty: Type) -> Self::Number;
    fn equal(&mut self, ty: Type, a: &Self::Number, b: &Self::Number) -> TermId;
    /// Equality that tells all values apart, as `==` on floats does not.
    fn same(&mut self, ty: Type, a: &Self::Number, b: &Self::Number) -> TermId {
        self.equal(ty, a, b)
    }
    /// The wrapped result, and whether an integer does not fit.
    fn cast(&mut self, from: Type, to: Type, a: &Self::Number) -> (Self::Number, TermId);
    /// `a < b` if strict, and otherwise `a <= b`.
    fn ordered(&mut self, strict: bool, ty: Type, a: &Self::Number, b: &Self::Number) -> TermId;
    fn wrapping(&mut self, op: Op, ty: Type, a: &Self::Number, b: &Self::Number) -> Self::Number;
    /// The result, and whether the exact one does not fit.
    fn checked(
        &mut self,
        op: Op,
        ty: Type,
        a: &Self::Number,
        b: &Self::Number,
    ) -> (Self::Number, TermId);
    fn choose(&mut self, condition: TermId, a: &Self::Number, b: &Self::Number) -> Self::Number;
}

#[derive(Clone)]
pub(super) enum Symbolic<Number> {
    Truth(TermId),
    Number(Number),
}

pub(super) struct Encoded<Number> {
    pub value: Symbolic<Number>,
    pub traps: TermId,
}

impl<Number> Encoded<Number> {
    fn truth(&self) -> TermId {
        match self.value {
            Symbolic::Truth(truth) => truth,
            Symbolic::Number(_) => unreachable!("{WELL_TYPED}"),
        }
    }

    /// Whether it is true, without a trap.
    pub fn holds(&self, terms: &mut Terms) -> TermId {
        let completes = terms.not(self.traps);
        terms.and([completes, self.truth()])
    }
}

pub(super) fn constant<T: Theory>(theory: &mut T, value: &Value, ty: Type) -> Symbolic<T::Number> {
    match value {
        Value::Boolean(truth) => Symbolic::Truth(TermId::of(*truth)),
        _ => Symbolic::Number(theory.number(value, ty)),
    }
}

pub(super) fn encode<T: Theory>(
    theory: &mut T,
    formula: &Formula,
    arguments: &[Symbolic<T::Number>],
) -> Encoded<T::Number> {
    let mut done: Vec<Encoded<T::Number>> = Vec::with_capacity(formula.root.index() + 1);
    for (node, ty) in formula.nodes.iter().take(formula.root.index() + 1) {
        let get = |id: NodeId| &done[id.index()];
        let total = |value| Encoded { value, traps: TermId::FALSE };
        let encoded = match *node {
            Node::Variable(index) => total(arguments[index].clone()),
            Node::Constant(ref value) => total(constant(theory, value, ty)),
            Node::Apply(op, overflow, a, b) => {
                apply(theory, op, overflow, formula.nodes.type_of(a), get(a), get(b))
            }
            Node::Cast(overflow, a) => {
                let Symbolic::Number(number) = &get(a).value else { unreachable!("{WELL_TYPED}") };
                let (number, overflows) = theory.cast(formula.nodes.type_of(a), ty, number);
                let overflows = (overflow == Overflow::Traps).then_some(overflows);
                let traps = theory.terms().or(overflows.into_iter().chain([get(a).traps]));
                Encoded { value: Symbolic::Number(number), traps }
            }
            Node::All(ref parts) => chain(theory.terms(), true, parts.iter().map(|&id| get(id))),
            Node::Any(ref parts) => chain(theory.terms(), false, parts.iter().map(|&id| get(id))),
            Node::If(test, then, otherwise) => choose(theory, get(test), get(then), get(otherwise)),
            Node::Traps(operand) => total(Symbolic::Truth(get(operand).traps)),
        };
        done.push(encoded);
    }
    done.pop().expect("a formula has a root")
}

/// `&&` if evaluation goes on while the parts are true, and `||` if while they are false.
fn chain<'a, Number: 'a>(
    terms: &mut Terms,
    goes_on_while: bool,
    parts: impl DoubleEndedIterator<Item = &'a Encoded<Number>> + Clone,
) -> Encoded<Number> {
    let truths = parts.clone().map(Encoded::truth);
    let truth = if goes_on_while { terms.and(truths) } else { terms.or(truths) };
    let traps = parts.rfold(TermId::FALSE, |later_traps, part| {
        if later_traps == TermId::FALSE {
            return part.traps;
        }
        let goes_on = terms.iff(part.truth(), TermId::of(goes_on_while));
        let reaches_trap = terms.and([goes_on, later_traps]);
        terms.or([part.traps, reaches_trap])
    });
    Encoded { value: Symbolic::Truth(truth), traps }
}

fn choose<T: Theory>(
    theory: &mut T,
    test: &Encoded<T::Number>,
    then: &Encoded<T::Number>,
    otherwise: &Encoded<T::Number>,
) -> Encoded<T::Number> {
    let value = match (&then.value, &otherwise.value) {
        (Symbolic::Number(a), Symbolic::Number(b)) => {
            Symbolic::Number(theory.choose(test.truth(), a, b))
        }
        _ => Symbolic::Truth(theory.terms().ite(test.truth(), then.truth(), otherwise.truth())),
    };
    let branch_traps = theory.terms().ite(test.truth(), then.traps, otherwise.traps);
    Encoded { value, traps: theory.terms().or([test.traps, branch_traps]) }
}

fn apply<T: Theory>(
    theory: &mut T,
    op: Op,
    overflow: Overflow,
    ty: Type,
    left: &Encoded<T::Number>,
    right: &Encoded<T::Number>,
) -> Encoded<T::Number> {
    let (mut by_zero, mut overflows) = (TermId::FALSE, TermId::FALSE);
    let value = match (&left.value, &right.value) {
        (Symbolic::Number(a), Symbolic::Number(b)) if op.is_test() => {
            Symbolic::Truth(compare(theory, op, ty, a, b))
        }
        (Symbolic::Number(a), Symbolic::Number(b)) => {
            if op.traps_on(ty) {
                let zero = theory.number(&ty.zero(), ty);
                by_zero = theory.equal(ty, b, &zero);
            }
            let number;
            (number, overflows) = match overflow {
                Overflow::Wraps => (theory.wrapping(op, ty, a, b), TermId::FALSE),
                Overflow::Traps => theory.checked(op, ty, a, b),
            };
            Symbolic::Number(number)
        }
        _ => Symbolic::Truth(connective(theory.terms(), op, left.truth(), right.truth())),
    };
    let right_traps = if op.arity() == 2 { right.traps } else { TermId::FALSE };
    Encoded { value, traps: theory.terms().or([left.traps, right_traps, by_zero, overflows]) }
}

fn compare<T: Theory>(theory: &mut T, op: Op, ty: Type, a: &T::Number, b: &T::Number) -> TermId {
    match op {
        Op::Same => theory.same(ty, a, b),
        Op::Eq => theory.equal(ty, a, b),
        Op::Ne => {
            let equal = theory.equal(ty, a, b);
            theory.terms().not(equal)
        }
        Op::Lt | Op::Le => theory.ordered(op == Op::Lt, ty, a, b),
        Op::Gt | Op::Ge => theory.ordered(op == Op::Gt, ty, b, a),
        _ => unreachable!("{op:?} is no test"),
    }
}

fn connective(terms: &mut Terms, op: Op, a: TermId, b: TermId) -> TermId {
    match op {
        Op::And => terms.and([a, b]),
        Op::Or => terms.or([a, b]),
        Op::Not => terms.not(a),
        Op::Eq | Op::Same => terms.iff(a, b),
        Op::Ne | Op::Xor => {
            let same = terms.iff(a, b);
            terms.not(same)
        }
        _ => unreachable!("{op:?} does not apply to booleans"),
    }
}
