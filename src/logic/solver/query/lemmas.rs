//! What is known of the applications that `integers` leaves uninterpreted. A proof trusts these.

use dashu_int::IBig;

use super::integers::{Application, Integers, Kind, Results};
use super::notation::{Symbol, Valuation};
use crate::logic::concrete::integer::power_of_two;
use crate::logic::concrete::{Format, Op};
use crate::logic::solver::term::TermId;

/// An application, in the notation of lemmas.
#[derive(Clone, Copy)]
struct Applied<'a> {
    kind: Kind,
    a: Symbol<'a>,
    b: Symbol<'a>,
    result: Symbol<'a>,
    remainder: Symbol<'a>,
}

impl Applied<'_> {
    /// Itself, and itself with the operands swapped if that is the same.
    fn orientations(self) -> impl Iterator<Item = Self> {
        [self].into_iter().chain(self.kind.commutes().then_some(Self {
            a: self.b,
            b: self.a,
            ..self
        }))
    }
}

fn applications(integers: &Integers) -> Vec<Applied<'_>> {
    let applied = |(application, results): (&Application, &Results)| {
        let terms =
            [application.left.term, application.right.term, results.result, results.remainder];
        let [a, b, result, remainder] = terms.map(|term| integers.symbol(term));
        Applied { kind: application.kind, a, b, result, remainder }
    };
    integers.applications.iter().map(applied).collect()
}

/// Those of each application, and of each two that share an operand.
pub(super) fn initial(integers: &Integers) -> Vec<TermId> {
    let (all, mut lemmas) = (applications(integers), Vec::new());
    for (position, &first) in all.iter().enumerate() {
        let constant = integers.as_constant(first.b.id);
        lemmas.extend(of_one(first, constant.as_ref()));
        for (other, &second) in all.iter().enumerate() {
            if other == position || second.kind != first.kind {
                continue;
            }
            let mut pairs = first
                .orientations()
                .flat_map(|one| second.orientations().map(move |two| (one, two)));
            let is_unary = matches!(first.kind, Kind::FloatCast(..));
            if first.kind.divides() && constant.is_some() {
                // A division by a constant is linear, and so needs no lemma on its order.
            } else if let Some((one, two)) =
                pairs.find(|(one, two)| is_unary || one.b.id == two.b.id)
            {
                lemmas.extend(as_left_grows(one, two));
            } else if first.a.id == second.a.id {
                lemmas.extend(as_divisor_grows(first, second));
            }
            if other < position {
                let are_alike = first.a.is(second.a) & first.b.is(second.b);
                lemmas.push(are_alike.implies(
                    first.result.is(second.result) & first.remainder.is(second.remainder),
                ));
            }
        }
    }
    lemmas.into_iter().map(|lemma| lemma.id).collect()
}

fn of_one<'a>(applied: Applied<'a>, constant: Option<&IBig>) -> Vec<Symbol<'a>> {
    let Applied { kind, a, b, result, .. } = applied;
    match kind {
        Kind::Product => {
            let mut lemmas = vec![
                result.is(0).is(a.is(0) | b.is(0)),
                result.gt(0).is(a.gt(0) & b.gt(0) | a.lt(0) & b.lt(0)),
            ];
            for (factor, other) in [(a, b), (b, a)] {
                lemmas.push(other.is(0) | factor.abs().le(result.abs()));
                lemmas.push(other.abs().is(1).implies(factor.abs().is(result.abs())));
            }
            lemmas
        }
        Kind::TruncatedDivision | Kind::FlooredDivision => of_division(applied, constant),
        Kind::Gcd => {
            let bounds = [(a, b), (b, a)].map(|(one, other)| {
                one.is(0).select(result.is(other.abs()), result.gt(0) & result.le(one.abs()))
            });
            [&bounds[..], &[a.is(b).implies(result.is(a.abs()))]].concat()
        }
        Kind::And => vec![
            result.lt(0).is(a.lt(0) & b.lt(0)),
            (a.ge(0) | b.lt(0)).implies(result.le(a)),
            (b.ge(0) | a.lt(0)).implies(result.le(b)),
            (a.lt(0) | b.lt(0)).implies(result.gt(a + b)),
            a.is(b).implies(result.is(a)),
        ],
        Kind::PowerOfTwo => {
            let width = constant.and_then(|width| usize::try_from(width).ok()).expect("a width");
            vec![result.le(&power_of_two(width - 1)), a.is(0).select(result.is(1), result.ge(2))]
        }
        Kind::Float(op, format) => of_float(applied, op, format),
        Kind::FloatCast(from, to) => {
            let (source, target) = (Classes::of(a, from), Classes::of(result, to));
            vec![
                source.is_nan.is(target.is_nan),
                source.is_infinite.implies(target.is_infinite),
                is_zero(a).implies(is_zero(result)),
                a.lt(0).is(result.lt(0)),
            ]
        }
    }
}

fn of_division<'a>(applied: Applied<'a>, constant: Option<&IBig>) -> Vec<Symbol<'a>> {
    let Applied { kind, a, b, result: quotient, remainder } = applied;
    // The remainder has this operand's sign.
    let leader = if kind == Kind::TruncatedDivision { a } else { b };
    let in_range = remainder.abs().lt(b.abs())
        & leader.ge(0).implies(remainder.ge(0))
        & leader.le(0).implies(remainder.le(0));
    let mut lemmas = vec![b.is(0).select(quotient.is(0) & remainder.is(a), in_range)];
    if let Some(divisor) = constant {
        // With a huge coefficient the equation slows the simplex, and wrapping seldom needs it.
        let is_small = i32::try_from(divisor).is_ok();
        lemmas.extend(is_small.then(|| a.is(quotient.times(divisor) + remainder)));
        return lemmas;
    }
    let (signs_agree, signs_differ) =
        (a.gt(0) & b.gt(0) | a.lt(0) & b.lt(0), a.gt(0) & b.lt(0) | a.lt(0) & b.gt(0));
    let is_small = a.abs().lt(b.abs());
    let vanishes =
        if kind == Kind::TruncatedDivision { is_small } else { is_small & !signs_differ };
    lemmas.extend([
        quotient.is(0).is(vanishes | b.is(0)),
        quotient.is(0).is(remainder.is(a)),
        quotient.gt(0).implies(signs_agree & (remainder.abs() + b.abs()).le(a.abs())),
        quotient.lt(0).implies(signs_differ),
        b.abs().is(1).implies(quotient.abs().is(a.abs())),
        b.abs().gt(1).implies((quotient.abs() + quotient.abs()).le(a.abs() + 1)),
        (b.abs().gt(1) & quotient.ge(0)).implies((quotient + quotient).le(a.abs())),
    ]);
    lemmas
}

pub(super) fn is_zero(rank: Symbol) -> Symbol {
    rank.ge(-1) & rank.le(0)
}

struct Classes<'a> {
    is_nan: Symbol<'a>,
    is_infinite: Symbol<'a>,
    /// The rank of the absolute value.
    magnitude: Symbol<'a>,
}

impl<'a> Classes<'a> {
    fn of(rank: Symbol<'a>, format: Format) -> Self {
        let (infinity, magnitude) = (format.infinite_rank(), rank.lt(0).select(-rank - 1, rank));
        Self { is_nan: rank.gt(infinity), is_infinite: magnitude.is(infinity), magnitude }
    }
}

fn of_float(applied: Applied<'_>, op: Op, format: Format) -> Vec<Symbol<'_>> {
    let Applied { a, b, result, .. } = applied;
    let [left, right, outcome] = [a, b, result].map(|rank| Classes::of(rank, format));
    let sign_of_product = result.ge(0).is(a.lt(0).is(b.lt(0)));
    let (is_invalid, otherwise) = match op {
        Op::Add => (
            left.is_infinite & right.is_infinite & !a.is(b),
            left.is_infinite.implies(result.is(a))
                & right.is_infinite.implies(result.is(b))
                & b.ge(0).select(result.ge(a), result.le(a))
                & a.ge(0).select(result.ge(b), result.le(b)),
        ),
        Op::Mul => (
            is_zero(a) & right.is_infinite | left.is_infinite & is_zero(b),
            sign_of_product
                & (is_zero(a) | is_zero(b)).implies(is_zero(result))
                & (left.is_infinite | right.is_infinite).implies(outcome.is_infinite),
        ),
        Op::Div => (
            is_zero(a) & is_zero(b) | left.is_infinite & right.is_infinite,
            sign_of_product
                & (is_zero(a) | right.is_infinite).implies(is_zero(result))
                & (left.is_infinite | is_zero(b)).implies(outcome.is_infinite),
        ),
        _ => (
            left.is_infinite | is_zero(b),
            result.lt(0).is(a.lt(0))
                & outcome.magnitude.le(left.magnitude)
                & outcome.magnitude.lt(right.magnitude)
                & left.magnitude.lt(right.magnitude).implies(result.is(a)),
        ),
    };
    vec![outcome.is_nan.is(left.is_nan | right.is_nan | is_invalid), outcome.is_nan | otherwise]
}

/// Whether neither result is NaN.
fn are_numbers<'a>(first: Applied<'a>, second: Applied<'a>, format: Format) -> Symbol<'a> {
    first.result.le(format.infinite_rank()) & second.result.le(format.infinite_rank())
}

/// Of two applications with one right operand.
fn as_left_grows<'a>(first: Applied<'a>, second: Applied<'a>) -> Vec<Symbol<'a>> {
    let (grows, shared) = (first.a.le(second.a), first.b);
    let (rises, falls) = (first.result.le(second.result), first.result.ge(second.result));
    let is_odd = || first.a.is(-second.a).implies(first.result.is(-second.result));
    match first.kind {
        Kind::Product => {
            let gain = second.result - first.result;
            let by_a_step = shared.ge(0).select(gain.ge(shared), gain.le(shared));
            vec![first.a.lt(second.a).implies(by_a_step), is_odd()]
        }
        kind @ (Kind::TruncatedDivision | Kind::FlooredDivision) => {
            let in_step = (first.remainder - second.remainder).is(first.a - second.a);
            let mut lemmas = vec![
                grows.implies(shared.ge(0).select(rises, falls)),
                first.result.is(second.result).is(in_step),
            ];
            lemmas.extend((kind == Kind::TruncatedDivision).then(is_odd));
            lemmas
        }
        Kind::PowerOfTwo => {
            vec![first.a.lt(second.a).implies((first.result + first.result).le(second.result))]
        }
        Kind::Float(Op::Add, format) | Kind::FloatCast(_, format) => {
            vec![(grows & are_numbers(first, second, format)).implies(rises)]
        }
        Kind::Float(Op::Mul | Op::Div, format) => {
            let by_sign = shared.ge(0).select(rises, falls);
            vec![(grows & are_numbers(first, second, format)).implies(by_sign)]
        }
        Kind::Gcd | Kind::And | Kind::Float(..) => Vec::new(),
    }
}

/// Of two applications with one left operand. A quotient shrinks as a divisor of one sign grows.
fn as_divisor_grows<'a>(first: Applied<'a>, second: Applied<'a>) -> Option<Symbol<'a>> {
    let keeps_sign = match first.kind {
        Kind::TruncatedDivision | Kind::FlooredDivision => first.b.gt(0) | second.b.lt(0),
        Kind::Float(Op::Div, format) => {
            (first.b.ge(0) | second.b.lt(0)) & are_numbers(first, second, format)
        }
        _ => return None,
    };
    let shrinks =
        first.a.ge(0).select(first.result.ge(second.result), first.result.le(second.result));
    Some((first.b.le(second.b) & keeps_sign).implies(shrinks))
}

/// For each application that a model gets wrong, what is true at and around its operands there.
pub(super) fn at_point(integers: &Integers, model: &Valuation) -> Vec<TermId> {
    let mut lemmas = Vec::new();
    for Applied { kind, a, b, result, remainder } in applications(integers) {
        let (left, right) = (model.of(a.id), model.of(b.id));
        let [truth, true_remainder] = kind.compute(left, right);
        if truth == *model.of(result.id)
            && (!kind.divides() || true_remainder == *model.of(remainder.id))
        {
            continue;
        }
        match kind {
            Kind::Product => {
                let tangent = a.times(right) + b.times(left) - &truth;
                let (is_above, is_below) = (
                    a.ge(left) & b.ge(right) | a.le(left) & b.le(right),
                    a.ge(left) & b.le(right) | a.le(left) & b.ge(right),
                );
                lemmas.extend([
                    is_above.implies(result.ge(tangent)),
                    is_below.implies(result.le(tangent)),
                ]);
            }
            _ if kind.divides() => {
                lemmas.push(b.is(right).implies(a.is(result.times(right) + remainder)));
            }
            _ => lemmas.push((a.is(left) & b.is(right)).implies(result.is(&truth))),
        }
    }
    lemmas.into_iter().map(|lemma| lemma.id).collect()
}
