//! Interval evaluation of formulas on floats.
//!
//! Rounding is monotonic, so on ranges that keep to one class, an operation's least and greatest
//! results are at the corners. The evaluator computes those, and nothing here rounds.

use smallvec::{SmallVec, smallvec};

use super::Region;
use crate::logic::concrete::{Float, Format, Formula, Node, NodeId, Op, Overflow, Type, Value};

/// Both ends are included.
#[derive(Clone, Debug)]
pub(super) struct Range {
    pub low: Value,
    pub high: Value,
}

impl Range {
    pub fn point(value: Value) -> Self {
        Self { low: value.clone(), high: value }
    }

    fn of_ranks(format: Format, low: i64, high: i64) -> Self {
        let [low, high] = [low, high].map(|rank| Value::Float(format.with_rank(rank)));
        Self { low, high }
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }
}

type Ranges = SmallVec<[Range; 2]>;

/// A superset of a node's values. No range of floats crosses a class.
#[derive(Clone, Default)]
struct Enclosure {
    ranges: Ranges,
    may_trap: bool,
    /// For a remainder: every finite value is a multiple of 2 to this power.
    grain: Option<i32>,
}

/// Whether every type in the formula has ends.
pub(super) fn applies(formula: &Formula) -> bool {
    let mut types = formula.nodes.iter().map(|(_, ty)| ty);
    types.all(|ty| matches!(ty, Type::Boolean | Type::Machine(_) | Type::Float(_)))
}

/// Ranges that cover a region.
pub(super) fn ranges_of(region: &Region) -> Ranges {
    match region {
        Region::Whole(ty) => whole(*ty),
        _ => smallvec![Range { low: region.nth(0), high: region.last() }],
    }
}

/// False only if the formula is true nowhere in the box.
pub(super) fn may_hold(formula: &Formula, arguments: &[Range]) -> bool {
    let mut done: Vec<Enclosure> = Vec::with_capacity(formula.root.index() + 1);
    for (node, ty) in formula.nodes.iter().take(formula.root.index() + 1) {
        let get = |id: NodeId| &done[id.index()];
        let mut next = Enclosure::default();
        match *node {
            Node::Variable(index) => next.add(arguments[index].clone()),
            Node::Constant(ref value) => next.add(Range::point(value.clone())),
            Node::Apply(op, overflow, a, b) => {
                let operation = Operation { op, overflow, ty: formula.nodes.type_of(a) };
                next.may_trap = get(a).may_trap || get(b).may_trap;
                if op == Op::Rem {
                    next.grain = get(a).ranges.iter().chain(&get(b).ranges).filter_map(grain).min();
                }
                let is_equality = matches!(op, Op::Eq | Op::Ne | Op::Same);
                if is_equality && get(a).is_off_grain(formula.nodes.as_constant(b)) {
                    next.add_truth(op == Op::Ne, true);
                    done.push(next);
                    continue;
                }
                for left in &get(a).ranges {
                    if a == b && operation.ty.float().is_some() {
                        operation.on_diagonal(left, &mut next);
                    } else {
                        get(b).ranges.iter().for_each(|right| operation.on(left, right, &mut next));
                    }
                }
            }
            Node::Cast(overflow, a) => {
                next.may_trap = get(a).may_trap;
                get(a).ranges.iter().for_each(|range| cast(range, ty, overflow, &mut next));
            }
            Node::All(ref parts) => next = chain(true, parts.iter().map(|&id| get(id))),
            Node::Any(ref parts) => next = chain(false, parts.iter().map(|&id| get(id))),
            Node::If(test, then, otherwise) => {
                next.may_trap = get(test).may_trap;
                for (outcome, branch) in [(true, get(then)), (false, get(otherwise))] {
                    if get(test).may_be(outcome) {
                        next.may_trap |= branch.may_trap;
                        branch.ranges.iter().for_each(|range| next.add(range.clone()));
                    }
                }
            }
            Node::Traps(a) => {
                next.add_truth(true, get(a).may_trap);
                next.add_truth(false, !get(a).ranges.is_empty());
            }
        }
        done.push(next);
    }
    done.last().expect("a formula has a root").may_be(true)
}

fn whole(ty: Type) -> Ranges {
    match ty {
        Type::Float(format) => {
            format.classes().iter().map(|&(low, high)| Range::of_ranks(format, low, high)).collect()
        }
        Type::Machine(m) => {
            smallvec![Range { low: Value::Integer(m.min()), high: Value::Integer(m.max()) }]
        }
        _ => smallvec![Range { low: Value::FALSE, high: Value::TRUE }],
    }
}

fn intersection(a: &Range, b: &Range) -> Option<Range> {
    let (low, high) = ((&a.low).max(&b.low), (&a.high).min(&b.high));
    (low <= high).then(|| Range { low: low.clone(), high: high.clone() })
}

/// A power of two that divides every member. `None` unless they are finite floats other than zero.
fn grain(Range { low, high }: &Range) -> Option<i32> {
    let parts = |end: &Value| end.as_float()?.significand_and_exponent();
    let ((significand, exponent), (_, other)) = (parts(low)?, parts(high)?);
    Some(if low == high {
        exponent + significand.trailing_zeros().cast_signed()
    } else {
        exponent.min(other)
    })
}

/// `None` if a corner traps.
fn hull(corners: impl IntoIterator<Item = Option<Value>>) -> Option<Range> {
    let corners: SmallVec<[Value; 4]> = corners.into_iter().collect::<Option<_>>()?;
    Some(Range { low: corners.iter().min()?.clone(), high: corners.iter().max()?.clone() })
}

impl Enclosure {
    fn may_be(&self, truth: bool) -> bool {
        let truth = Value::Boolean(truth);
        self.ranges.iter().any(|range| range.low == truth || range.high == truth)
    }

    fn is_off_grain(&self, value: Option<&Value>) -> bool {
        let finest = value.and_then(|value| grain(&Range::point(value.clone())));
        self.grain.zip(finest).is_some_and(|(grain, finest)| finest < grain)
    }

    fn add_truth(&mut self, truth: bool, is_possible: bool) {
        if is_possible {
            self.add(Range::point(Value::Boolean(truth)));
        }
    }

    fn add(&mut self, range: Range) {
        let Value::Float(x) = range.low else { return self.join(range, |_| true) };
        for class in whole(Type::Float(x.format())) {
            if let Some(part) = intersection(&range, &class) {
                self.join(part, |known| intersection(known, &class).is_some());
            }
        }
    }

    fn join(&mut self, range: Range, is_alike: impl Fn(&Range) -> bool) {
        match self.ranges.iter_mut().find(|known| is_alike(known)) {
            Some(Range { low, high }) => {
                (*low, *high) = (range.low.min(low.clone()), range.high.max(high.clone()))
            }
            None => self.ranges.push(range),
        }
    }

    fn add_all(&mut self, ty: Type) {
        whole(ty).into_iter().for_each(|range| self.add(range));
    }
}

/// `&&` if evaluation goes on while the parts are true, and `||` if while they are false.
fn chain<'a>(goes_on_while: bool, parts: impl Iterator<Item = &'a Enclosure>) -> Enclosure {
    let mut all = Enclosure::default();
    for part in parts {
        all.may_trap |= part.may_trap;
        all.add_truth(!goes_on_while, part.may_be(!goes_on_while));
        if !part.may_be(goes_on_while) {
            return all;
        }
    }
    all.add_truth(goes_on_while, true);
    all
}

struct Operation {
    op: Op,
    overflow: Overflow,
    ty: Type,
}

impl Operation {
    /// A float with itself, which includes the unary operators.
    fn on_diagonal(&self, Range { low, high }: &Range, out: &mut Enclosure) {
        let corners = [low, high].map(|x| self.op.apply(self.ty, self.overflow, x, x));
        out.add(hull(corners).expect("floats never trap"));
    }

    fn on(&self, a: &Range, b: &Range, out: &mut Enclosure) {
        let Self { op, ty, .. } = *self;
        let pairs = [(&a.low, &b.low), (&a.low, &b.high), (&a.high, &b.low), (&a.high, &b.high)];
        let corners = |overflow| hull(pairs.map(|(a, b)| op.apply(ty, overflow, a, b)));
        let is_point = a.is_point() && b.is_point();
        let found = match (op, ty) {
            _ if is_point => match corners(self.overflow) {
                None => return out.may_trap = true,
                only => only,
            },
            (Op::Eq | Op::Ne | Op::Same, _) if intersection(a, b).is_some() => None,
            (Op::Rem, Type::Float(_)) => remainders(a, b).or_else(|| corners(self.overflow)),
            (_, Type::Float(_) | Type::Boolean) => corners(self.overflow),
            _ if op.is_test() => corners(self.overflow),
            // Where no corner overflows, nothing between them does.
            (Op::Add | Op::Sub | Op::Mul | Op::Neg, _) => corners(Overflow::Traps),
            _ => None,
        };
        let Some(range) = found else {
            out.may_trap |= op.traps_on(ty) || self.overflow == Overflow::Traps;
            return out.add_all(op.result_type(ty));
        };
        match (op, &range.low, &range.high) {
            // Numbers that cancel give 0, and never -0.
            (Op::Add | Op::Sub, Value::Float(low), Value::Float(high))
                if low.rank() < -1 && high.rank() >= 0 =>
            {
                out.add(Range::of_ranks(low.format(), low.rank(), -2));
                out.add(Range::of_ranks(low.format(), 0, high.rank()));
            }
            _ => out.add(range),
        }
    }
}

/// `None` where the remainder is monotonic: with one quotient throughout, or a special operand.
fn remainders(a: &Range, b: &Range) -> Option<Range> {
    let magnitudes = |Range { low, high }: &Range| {
        let ends = [low, high].map(|end| end.as_float().expect("the type is a float"));
        let [x, y] = ends.map(|end: Float| end.format().round(end.get().abs()));
        (x.min(y), x.max(y))
    };
    let ((least_a, most_a), (least_b, most_b)) = (magnitudes(a), magnitudes(b));
    let quotient =
        |a: Float, b: Float| Some((a.exact()? / b.exact().filter(|b| !b.is_zero())?).trunc());
    if quotient(least_a, most_b)? == quotient(most_a, least_b)? {
        return None;
    }
    let most = most_a.rank().min(most_b.rank() - 1);
    let (low, high) = if a.low.as_float()?.rank() < 0 { (!most, -1) } else { (0, most) };
    Some(Range::of_ranks(most_a.format(), low, high))
}

fn cast(Range { low, high }: &Range, to: Type, overflow: Overflow, out: &mut Enclosure) {
    // A float goes to a narrow integer in two steps, of which only the first is monotonic.
    let first = if low.as_float().is_some() { to.saturating() } else { to };
    let steps = |end: &Value| end.cast(first, Overflow::Traps)?.cast(to, Overflow::Traps);
    match hull([steps(low), steps(high)]) {
        Some(range) => out.add(range),
        None if low == high && overflow == Overflow::Wraps => {
            out.add(hull([low.cast(to, overflow)]).expect("wrapping never traps"));
        }
        None => {
            out.may_trap |= overflow == Overflow::Traps;
            out.add_all(to);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::concrete::Nodes;

    /// Whatever the evaluator gives at a point, the box around that point must allow.
    #[test]
    fn no_result_falls_outside() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let types: Vec<_> = Type::names()
            .filter_map(Type::named)
            .filter(|ty| ty.casts_to(Type::Float(Format::Double)))
            .collect();
        for _ in 0..40_000 {
            let ty = if rng.bool() {
                Type::Float(rng.choice([Format::Single, Format::Double]).unwrap())
            } else {
                *rng.choice(&types).unwrap()
            };
            let mut near = || {
                let range = rng.choice(whole(ty)).unwrap();
                let region = match range.low.as_float().zip(range.high.as_float()) {
                    Some((a, b)) => Region::floats(a.format(), a.rank(), b.rank()),
                    None => Region::of_type(ty),
                };
                let mut three = [(); 3].map(|()| region.draw(rng).unwrap());
                three.sort();
                let [low, point, high] = three;
                let is_point = rng.u8(..4) == 0;
                (if is_point { Range::point(point.clone()) } else { Range { low, high } }, point)
            };
            let (ranges, point): (Vec<_>, Vec<_>) = [near(), near()].into_iter().unzip();
            let mut nodes = Nodes::default();
            let variables = nodes.variables([ty; 2]);
            let op = rng.choice(Op::TABULATED).filter(|op| op.applies_to(ty)).unwrap_or(Op::Abs);
            let mut value = nodes.apply(op, variables[0], variables[rng.usize(..op.arity())]);
            if !op.is_test() && rng.bool() {
                value =
                    nodes.push(Node::Cast(Overflow::Wraps, value), *rng.choice(&types).unwrap());
            }
            let formula = nodes.finish(value);
            let formula = formula.checked().filter(|_| rng.bool()).unwrap_or(formula);
            let (result, mut nodes) = (formula.evaluate(&point), formula.nodes);
            let root = match result {
                Some(result) => nodes.apply_to_constant(Op::Same, value, result),
                None => nodes.traps(value),
            };
            assert!(may_hold(&nodes.finish(root), &ranges), "{op:?} on {point:?} in {ranges:?}");
        }
    }
}
