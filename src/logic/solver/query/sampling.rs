//! Seeks answers with the evaluator alone: at random, by shrinking one, or by widening one.

use dashu_base::BitTest;
use dashu_int::IBig;
use fastrand::Rng;

use super::{Attempt, Query};
use crate::logic::concrete::integer::{magnitude, power_of_two};
use crate::logic::concrete::{Formula, Machine, Node, Nodes, Op, Overflow, Type, Value};
use crate::logic::solver::Answer;

/// How many nodes the first round's search evaluates, at each scale.
const WORK_AT_A_SCALE: u32 = 40_000;
const TRIES_FOR_A_PREMISE: usize = 60;
const MOST_SHRINKING_WORK: usize = 4_000_000;
const WIDENINGS: usize = 3000;

/// The kinds of value that a search draws, in the order in which it tries them.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Tiny,
    Small,
    Extreme,
    Any,
}

fn draw(ty: Type, scale: Scale, rng: &mut Rng) -> Value {
    let small = IBig::from(if scale == Scale::Small { rng.i8(-9..=15) } else { rng.i8(-2..=3) });
    let is_plain = matches!(scale, Scale::Tiny | Scale::Small) || rng.u8(..4) == 0;
    let machine = match ty {
        Type::Boolean => return Value::Boolean(rng.bool()),
        Type::Float(format) => {
            let [(least, _), _, _, _, _, (infinity, _), (nan, _)] = format.classes();
            let ends = [least, least + 1, -2, -1, 0, 1, infinity - 1, infinity, nan];
            return Value::Float(match scale {
                _ if is_plain => format.round(f64::from(rng.i8(-4..=6)) / 2.0),
                Scale::Extreme => format.with_rank(ends[rng.usize(..ends.len())]),
                _ => format.with_rank(rng.i64(least..=nan)),
            });
        }
        Type::Machine(machine) => machine,
        _ => Machine { signed: true, bits: 70 },
    };
    let mut power = || power_of_two(rng.usize(..usize::from(machine.bits)));
    let (first, second) = (power(), power());
    let number = match (scale, rng.u8(..4)) {
        _ if is_plain && !machine.signed => magnitude(&small),
        _ if is_plain => small,
        (Scale::Extreme, 0) => power_of_two(usize::from(machine.bits) / 2) + small,
        (Scale::Extreme, 1) => power_of_two(usize::from(machine.bits) - 1) + small,
        (Scale::Extreme, _) => machine.min() + small,
        (_, 0) => first + small,
        (_, 1) => first - second,
        (_, 2) => IBig::from(rng.u128(..)) % first,
        _ => rng.u128(..).into(),
    };
    ty.integer(machine.wrap(&number)).expect("it has been wrapped")
}

/// A value that is often related to those chosen already, as the bounds of a member are.
fn draw_near(ty: Type, scale: Scale, chosen: &[Value], rng: &mut Rng) -> Value {
    let (fresh, pick) = (draw(ty, scale, rng), rng.usize(..chosen.len().max(1)));
    let relations = [Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::FloorMod];
    let (op, choice) = (relations[rng.usize(..relations.len())], rng.u8(..8));
    let Some(anchor) = chosen.get(pick).filter(|_| choice > 1) else { return fresh };
    let other = if choice < 6 { &fresh } else { &chosen[rng.usize(..chosen.len())] };
    match choice > 2 && op.applies_to(ty) {
        true => op.apply(ty, Overflow::Wraps, anchor, other).unwrap_or(fresh),
        false => anchor.clone(),
    }
}

struct Premise {
    formula: Formula,
    variables: Vec<usize>,
}

fn premises(query: &Query) -> Vec<Premise> {
    let premise = |&root| {
        let mut nodes = Nodes::default();
        let arguments = nodes.variables(query.variables.iter().copied());
        let copy = nodes.inline(&query.nodes, &[root], &arguments)[0];
        let used = query.nodes.iter().zip(query.nodes.needed_by(&[root]));
        let variables = used.filter_map(|((node, _), is_used)| match node {
            &Node::Variable(index) if is_used => Some(index),
            _ => None,
        });
        Premise { variables: variables.collect(), formula: nodes.finish(copy) }
    };
    query.premises.iter().map(premise).collect()
}

/// Draws each premise's new variables until it holds, and so gets far more useful points than
/// drawing all at once would.
pub(super) fn search(attempt: &Attempt) -> Answer {
    let scales = [Scale::Tiny, Scale::Small, Scale::Extreme, Scale::Any];
    let scales = scales.into_iter().filter(|_| attempt.effort.methods.evaluation);
    let mut found = scales.filter_map(|scale| search_at(attempt, scale));
    found.next().map_or(Answer::Undecided, Answer::Found)
}

fn search_at(attempt: &Attempt, scale: Scale) -> Option<Vec<Value>> {
    let (types, premises) = (&attempt.query.variables, premises(attempt.query));
    let mut rng = attempt.effort.rng(scale as usize);
    let mut work_left = i64::from(attempt.effort.limit(WORK_AT_A_SCALE, 20));
    let mut values: Vec<_> = types.iter().map(|ty| ty.zero()).collect();
    while work_left > 0 && !attempt.deadline.has_passed() {
        let mut is_chosen = vec![false; types.len()];
        for premise in &premises {
            let (mut chosen, mut open): (Vec<usize>, Vec<_>) =
                premise.variables.iter().partition(|&&variable| is_chosen[variable]);
            let fixed = chosen.len();
            for _ in 0..if open.is_empty() { 0 } else { TRIES_FOR_A_PREMISE } {
                rng.shuffle(&mut open);
                chosen.truncate(fixed);
                for &variable in &open {
                    let alike = chosen.iter().filter(|&&other| types[other] == types[variable]);
                    let alike: Vec<_> = alike.map(|&other| values[other].clone()).collect();
                    values[variable] = draw_near(types[variable], scale, &alike, &mut rng);
                    chosen.push(variable);
                }
                work_left -= premise.formula.nodes.len() as i64;
                if premise.formula.holds(&values) {
                    break;
                }
            }
            open.into_iter().for_each(|variable| is_chosen[variable] = true);
        }
        for variable in (0..types.len()).filter(|&variable| !is_chosen[variable]) {
            values[variable] = draw(types[variable], scale, &mut rng);
        }
        // A large formula still gets some hundred points.
        work_left -= attempt.formula.nodes.len().min(200) as i64;
        if attempt.formula.holds(&values) {
            return Some(values);
        }
    }
    None
}

/// How hard values are to read: small numbers are easy, and so are those near a power of two.
fn complexity(values: &[Value]) -> usize {
    let of_integer = |number: &IBig| {
        let size = magnitude(number);
        let changes = (&size ^ (&size >> 1)).into_parts().1.count_ones();
        usize::try_from(&size)
            .map_or(usize::MAX, |small| small.saturating_mul(2))
            .min(40 + size.bit_len() + 8 * changes)
            + usize::from(*number < IBig::ZERO)
    };
    let of_value = |value: &Value| match value {
        Value::Integer(number) => of_integer(number),
        Value::Boolean(truth) => usize::from(*truth),
        _ => value.to_string().len(),
    };
    values.iter().map(of_value).sum()
}

/// The simplest answer that a random search and greedy shrinking lead to.
pub(super) fn smallest(attempt: &Attempt, found: Vec<Value>) -> Vec<Value> {
    let drawn = [Scale::Tiny, Scale::Small, Scale::Extreme].into_iter();
    let drawn = drawn.filter(|_| attempt.effort.methods.evaluation);
    let starts =
        [found].into_iter().chain(drawn.filter_map(|scale| search_at(attempt, scale)).next());
    let shrunk = starts.map(|values| shrink(attempt, values));
    shrunk.min_by_key(|values| complexity(values)).expect("one was given")
}

fn shrink(attempt: &Attempt, mut values: Vec<Value>) -> Vec<Value> {
    let mut tries_left = MOST_SHRINKING_WORK / attempt.formula.nodes.len();
    loop {
        let current = complexity(&values);
        let simpler = neighbours(&attempt.query.variables, &values)
            .filter(|neighbour| complexity(neighbour) < current)
            .take_while(|_| tries_left.checked_sub(1).map(|left| tries_left = left).is_some())
            .find(|neighbour| attempt.formula.holds(neighbour));
        let Some(simpler) = simpler else { return values };
        values = simpler;
    }
}

/// Premises tie variables together, so a change is made to all, to those that are equal, or to one.
fn neighbours<'a>(types: &'a [Type], values: &'a [Value]) -> impl Iterator<Item = Vec<Value>> + 'a {
    let change = move |is_chosen: &dyn Fn(usize) -> bool, new: &dyn Fn(&IBig) -> IBig| {
        let changed = |(index, value): (usize, &Value)| {
            let number = value.as_integer().filter(|_| is_chosen(index));
            number.and_then(|number| types[index].integer(new(number))).unwrap_or(value.clone())
        };
        Vec::from_iter(values.iter().enumerate().map(changed))
    };
    let replace = move |index: usize, new: Value, is_everywhere: bool| {
        let is_chosen = |other: usize| {
            other == index
                || is_everywhere && (types[other], &values[other]) == (types[index], &values[index])
        };
        let value = |other: usize| if is_chosen(other) { &new } else { &values[other] }.clone();
        Vec::from_iter((0..values.len()).map(value))
    };
    let replacements = (0..values.len()).flat_map(move |index| {
        let ty = types[index];
        let literals = [0, 1, -1, 2, -2, 3].into_iter().filter_map(move |n| ty.integer(n.into()));
        let named = ty.constants().into_iter().map(|(_, value)| value);
        let alike = (0..values.len()).filter(move |&other| types[other] == ty);
        let candidates = [ty.zero()].into_iter().chain(literals).chain(named);
        let candidates = candidates.chain(alike.map(|other| values[other].clone()));
        candidates.flat_map(move |new| [true, false].map(|all| replace(index, new.clone(), all)))
    });
    let width = values.iter().filter_map(Value::as_integer).map(IBig::bit_len).max().unwrap_or(0);
    let groups = move || [None].into_iter().chain((0..values.len()).map(Some));
    let halvings = groups().flat_map(move |group| {
        let is_chosen =
            move |index: usize| group.is_none_or(|leader| values[leader] == values[index]);
        [change(&is_chosen, &|n| n / 2), change(&is_chosen, &|n| n - n.signum())]
    });
    let cleared_bits = (0..width).rev().flat_map(move |bit| {
        let low = move |n: &IBig| n & (power_of_two(bit) - IBig::ONE);
        let high = move |n: &IBig| n >> bit << bit;
        let without = move |n: &IBig| n & !power_of_two(bit);
        [change(&|_| true, &low), change(&|_| true, &high), change(&|_| true, &without)]
    });
    replacements.chain(halvings).chain(cleared_bits)
}

/// A narrow number may stand for itself, for its distance from an end of its type, or for the top bits.
pub(super) fn widen(attempt: &Attempt, types: &[Type], narrow: &[Value]) -> Option<Vec<Value>> {
    let (wide_types, mut rng) = (&attempt.query.variables, attempt.effort.rng(0));
    (wide_types.len() == types.len()).then_some(())?;
    let stretch = |index: usize, way: usize| {
        let (Some(from), Some(to), Some(number)) =
            (types[index].machine(), wide_types[index].machine(), narrow[index].as_integer())
        else {
            return (types[index] == wide_types[index]).then(|| narrow[index].clone());
        };
        let (extra, half) =
            (usize::from(to.bits.checked_sub(from.bits)?), usize::from(from.bits / 2));
        let fill = |is_ones: bool| IBig::from(is_ones) * (power_of_two(extra) - IBig::ONE);
        let low = number & (power_of_two(half) - IBig::ONE);
        let wide = match way {
            0 => number.clone(),
            1 => number << extra,
            2 => (number << extra) + fill(number.bit(0)),
            3 => (((number >> half << extra) + fill(number.bit(half))) << half) + low,
            4 => Machine { signed: true, ..from }.wrap(number),
            _ => number << (extra / 2),
        };
        Some(Value::Integer(to.wrap(&wide)))
    };
    let mut candidates = (0..WIDENINGS).filter_map(|count| {
        // Neighbouring variables mostly belong to one operand, and are best stretched alike.
        let mut way = count % 6;
        let next = |index| {
            way = if count >= 6 && rng.u8(..3) == 0 { rng.usize(..6) } else { way };
            stretch(index, way)
        };
        (0..types.len()).map(next).collect::<Option<Vec<_>>>()
    });
    candidates.find(|values| attempt.formula.holds(values))
}
