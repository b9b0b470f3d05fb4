//! The refinement step of CEGAR: finds the cuts that would have decided a spurious run's tests.
//!
//! A test of a term against a constant gives a cut of that term. Each cut is carried back through
//! the arithmetic that computed the term, like a weakest precondition, to the variables that held
//! its operands.

use std::collections::VecDeque;

use dashu_int::IBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbolic::Symbolic;
use crate::logic::concrete::integer::floor_div;
use crate::logic::concrete::{Float, Node, NodeId, Nodes, Op, Type, Value};
use crate::program::bir::Test;
use crate::program::reduce::specialise::{Refinement, Split};

/// Limits on what one run contributes: its last tests, the cuts from those, and the constants that
/// it held.
const MOST_TESTS: usize = 32;
const MOST_CUTS: usize = 400;
const MOST_NUMBERS: usize = 12;

/// The cuts of its operands that decide whether an integer term is below `cut`.
fn causes(nodes: &Nodes, term: NodeId, cut: &IBig) -> Vec<(NodeId, IBig)> {
    let Some(machine) = nodes.type_of(term).machine() else { return Vec::new() };
    let (constant, one) = (|id| nodes.as_constant(id).and_then(Value::as_integer), IBig::ONE);
    // A result must not wrap round either.
    let ends = [cut.clone(), machine.min(), machine.max() + &one];
    let each =
        |id, cause: &dyn Fn(&IBig) -> IBig| ends.iter().map(|end| (id, cause(end))).collect();
    let scaled = |id, by: &IBig| match *by > IBig::ZERO {
        true => each(id, &|end| -floor_div(&-end, by)),
        false => each(id, &|end| floor_div(&-end, &-by) + &one),
    };
    let both = |left, right, cuts: &[IBig]| {
        let of = |id| cuts.iter().map(move |cut| (id, cut.clone()));
        of(left).chain(of(right)).collect()
    };
    let (op, left, right) = match nodes[term] {
        Node::Apply(op, _, left, right) => (op, left, right),
        Node::Cast(_, operand) if nodes.type_of(operand).is_integer() => {
            return each(operand, &IBig::clone);
        }
        _ => return Vec::new(),
    };
    match (op, constant(left), constant(right)) {
        (Op::Neg, ..) => scaled(left, &-&one),
        (Op::Add, _, Some(by)) => each(left, &|end| end - by),
        (Op::Add, Some(by), _) => each(right, &|end| end - by),
        (Op::Sub, _, Some(by)) => each(left, &|end| end + by),
        (Op::Sub, Some(from), _) => each(right, &|end| from - end + &one),
        (Op::Add, ..) if left == right => scaled(left, &2.into()),
        (Op::Mul, Some(by), _) | (Op::Mul, _, Some(by)) if !by.is_zero() => {
            scaled(if constant(left).is_some() { right } else { left }, by)
        }
        (Op::Shl, _, Some(by)) => {
            usize::try_from(by).map_or(Vec::new(), |by| scaled(left, &(&one << (by % 64))))
        }
        (Op::Shr, _, Some(by)) => {
            usize::try_from(by).map_or(Vec::new(), |by| vec![(left, cut << (by % 64))])
        }
        (Op::Div, _, Some(by)) if *by > IBig::ZERO => {
            vec![(left, if *cut > IBig::ZERO { cut * by } else { (cut - &one) * by + &one })]
        }
        (Op::Add | Op::Sub, ..) => {
            both(left, right, &[IBig::ZERO, one, machine.min() / 2, machine.max() / 2 + 1])
        }
        _ => both(left, right, &[IBig::ZERO, one]),
    }
}

/// The same for a float, ignoring rounding.
fn float_cause(nodes: &Nodes, term: NodeId, cut: Float) -> Option<(NodeId, Value)> {
    let constant = |id| nodes.as_constant(id)?.as_float().map(Float::get);
    let (operand, value) = match nodes[term] {
        Node::Cast(_, operand) if nodes.type_of(operand).is_integer() => {
            return Some((operand, Value::Integer((cut.get().ceil() as i128).into())));
        }
        Node::Cast(_, operand) => (operand, cut.get()),
        Node::Apply(op, _, left, right) => match (op, constant(left), constant(right)) {
            (Op::Add, _, Some(by)) => (left, cut.get() - by),
            (Op::Add, Some(by), _) => (right, cut.get() - by),
            (Op::Sub, _, Some(by)) => (left, cut.get() + by),
            (Op::Mul, _, Some(by)) => (left, cut.get() / by),
            (Op::Mul, Some(by), _) => (right, cut.get() / by),
            (Op::Div, _, Some(by)) => (left, cut.get() * by),
            _ => return None,
        },
        _ => return None,
    };
    Some((operand, Value::Float(nodes.type_of(operand).float()?.round(value))))
}

/// The cuts that decide the last tests of a path condition, each with its term. The latest come
/// first.
fn deciding_cuts(nodes: &Nodes, truths: &[NodeId]) -> VecDeque<(NodeId, Split)> {
    let mut cuts = VecDeque::new();
    let mut tests =
        Vec::from_iter(truths[truths.len().saturating_sub(MOST_TESTS)..].iter().copied());
    for _ in 0..MOST_CUTS {
        let Some(truth) = tests.pop() else { break };
        // Floats and longs are compared by a choice among -1, 0 and 1.
        let has_tests =
            |&id: &NodeId| matches!(nodes[id], Node::If(..)) || nodes.type_of(id) == Type::Boolean;
        match nodes[truth] {
            Node::If(test, then, otherwise) => tests.extend([otherwise, then, test]),
            Node::Apply(_, _, left, right) => {
                tests.extend([right, left].into_iter().filter(has_tests))
            }
            _ => {}
        }
        let Node::Apply(op, _, left, right) = nodes[truth] else { continue };
        let Some(test) = Test::named(op.symbol(nodes.type_of(left))) else { continue };
        for (term, test, other) in [(left, test, right), (right, test.mirrored(), left)] {
            if nodes.as_constant(term).is_none() {
                let zero = nodes.type_of(left).zero();
                let splits = Split::of_test(test, nodes.as_constant(other).unwrap_or(&zero));
                cuts.extend(splits.into_iter().map(|split| (term, split)));
            }
        }
    }
    cuts
}

/// `truths` end with the one that cannot hold, if that is known.
pub(super) fn find(symbolic: &Symbolic, truths: &[NodeId]) -> Vec<Refinement> {
    let (nodes, mut groups) = (&symbolic.terms.nodes, FxHashMap::<_, Vec<_>>::default());
    symbolic.held.iter().for_each(|&(term, group)| groups.entry(term).or_default().push(group));
    let (mut pending, mut seen) = (deciding_cuts(nodes, truths), FxHashSet::default());
    let mut refinements = Vec::new();
    while let Some((term, split)) = pending.pop_front().filter(|_| seen.len() < MOST_CUTS) {
        if let Split::Cut(cut) = &split
            && seen.insert((term, cut.clone()))
        {
            let integers = cut.as_integer().into_iter().flat_map(|cut| causes(nodes, term, cut));
            let float = match (&nodes[term], cut.as_integer()) {
                (&Node::Cast(_, operand), Some(cut)) => (nodes.type_of(operand).float())
                    .map(|format| (operand, Value::Float(format.round(cut.to_f64().value())))),
                _ => cut.as_float().and_then(|cut| float_cause(nodes, term, cut)),
            };
            let cuts = integers.map(|(operand, cut)| (operand, Value::Integer(cut))).chain(float);
            let open = cuts.filter(|&(operand, _)| nodes.as_constant(operand).is_none());
            pending.extend(open.map(|(operand, cut)| (operand, Split::Cut(cut))));
        }
        let is_even = match nodes[term] {
            Node::Apply(Op::Mul | Op::Shl, ..) => true,
            Node::Apply(Op::Add, _, left, right) => left == right,
            _ => false,
        };
        for &group in groups.get(&term).into_iter().flatten() {
            refinements.push(Refinement { group, split: split.clone() });
            refinements.extend(is_even.then_some(Refinement { group, split: Split::Modulus(2) }));
        }
    }
    // A number that is known along the run, such as a counter's, gets a token of its own.
    let latest = symbolic.held.iter().rev();
    let numbers = latest.filter_map(|&(term, group)| Some((group, nodes.as_constant(term)?)));
    for (group, value) in numbers.take(MOST_NUMBERS) {
        let splits = Split::of_test(Test::Eq, value);
        refinements.extend(splits.into_iter().map(|split| Refinement { group, split }));
    }
    refinements
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::bir::{self, Binary, Kind};
    use crate::program::reduce::confirm::terms::Terms;

    #[test]
    fn an_operand_is_cut_wherever_the_result_crosses_the_cut() {
        let check = |op: Binary, by: i32, apply: fn(i32, i32) -> i32| {
            let mut terms = Terms::default();
            let operands = [terms.variable(Kind::Int), terms.number(by as u64, Kind::Int)];
            let term = terms.apply(&bir::Op::Binary(op), &operands, Kind::Int);
            for cut in -9..9 {
                let causes = causes(&terms.nodes, term, &cut.into());
                for input in -99..99 {
                    let crosses = (apply(input - 1, by) < cut) != (apply(input, by) < cut);
                    let is_cut = causes.contains(&(operands[0], input.into()));
                    assert!(!crosses || is_cut, "{op:?} {by} {cut}");
                }
            }
        };
        for by in 1..4 {
            check(Binary::Add, by, |input, by| input + by);
            check(Binary::Sub, by, |input, by| input - by);
            check(Binary::Mul, by, |input, by| input * by);
            check(Binary::Mul, -by, |input, by| input * by);
            check(Binary::Div, by, |input, by| input / by);
            check(Binary::Shl, by, |input, by| input << by);
            check(Binary::Shr, by, |input, by| input >> by);
        }
    }
}
