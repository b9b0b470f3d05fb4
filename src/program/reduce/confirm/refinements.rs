//! What a spurious run teaches a guess: the cuts that would have decided its tests, carried back
//! through the arithmetic that led to them.

use dashu_int::IBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbolic::Symbolic;
use crate::logic::concrete::integer::floor_div;
use crate::logic::concrete::{Float, Node, NodeId, Nodes, Op, Type, Value};
use crate::program::bir::Test;
use crate::program::reduce::specialise::{Refinement, Split};

/// How much is learnt from one run: the last tests, the cuts from those, and the numbers that it met.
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
    let both = |a, b, cuts: &[IBig]| {
        [a, b].into_iter().flat_map(|id| cuts.iter().map(move |cut| (id, cut.clone()))).collect()
    };
    let (op, a, b) = match nodes[term] {
        Node::Apply(op, _, a, b) => (op, a, b),
        Node::Cast(_, operand) if nodes.type_of(operand).is_integer() => {
            return each(operand, &IBig::clone);
        }
        _ => return Vec::new(),
    };
    match (op, constant(a), constant(b)) {
        (Op::Neg, ..) => scaled(a, &-&one),
        (Op::Add, _, Some(by)) => each(a, &|end| end - by),
        (Op::Add, Some(by), _) => each(b, &|end| end - by),
        (Op::Sub, _, Some(by)) => each(a, &|end| end + by),
        (Op::Sub, Some(from), _) => each(b, &|end| from - end + &one),
        (Op::Add, ..) if a == b => scaled(a, &2.into()),
        (Op::Mul, Some(by), _) | (Op::Mul, _, Some(by)) if !by.is_zero() => {
            scaled(if constant(a).is_some() { b } else { a }, by)
        }
        (Op::Shl, _, Some(by)) => {
            usize::try_from(by).map_or(Vec::new(), |by| scaled(a, &(&one << (by % 64))))
        }
        (Op::Shr, _, Some(by)) => {
            usize::try_from(by).map_or(Vec::new(), |by| vec![(a, cut << (by % 64))])
        }
        (Op::Div, _, Some(by)) if *by > IBig::ZERO => {
            vec![(a, if *cut > IBig::ZERO { cut * by } else { (cut - &one) * by + &one })]
        }
        (Op::Add | Op::Sub, ..) => {
            both(a, b, &[IBig::ZERO, one, machine.min() / 2, machine.max() / 2 + 1])
        }
        _ => both(a, b, &[IBig::ZERO, one]),
    }
}

/// The same for a float, as far as rounding lets a guess be right.
fn float_cause(nodes: &Nodes, term: NodeId, cut: Float) -> Option<(NodeId, Value)> {
    let constant = |id| nodes.as_constant(id)?.as_float().map(Float::get);
    let (operand, value) = match nodes[term] {
        Node::Cast(_, operand) if nodes.type_of(operand).is_integer() => {
            return Some((operand, Value::Integer((cut.get().ceil() as i128).into())));
        }
        Node::Cast(_, operand) => (operand, cut.get()),
        Node::Apply(op, _, a, b) => match (op, constant(a), constant(b)) {
            (Op::Add, _, Some(by)) => (a, cut.get() - by),
            (Op::Add, Some(by), _) => (b, cut.get() - by),
            (Op::Sub, _, Some(by)) => (a, cut.get() + by),
            (Op::Mul, _, Some(by)) => (a, cut.get() / by),
            (Op::Mul, Some(by), _) => (b, cut.get() / by),
            (Op::Div, _, Some(by)) => (a, cut.get() * by),
            _ => return None,
        },
        _ => return None,
    };
    Some((operand, Value::Float(nodes.type_of(operand).float()?.round(value))))
}

/// `truths` end with the one that cannot hold, if that is known.
pub(super) fn find(symbolic: &Symbolic, truths: &[NodeId]) -> Vec<Refinement> {
    let (nodes, mut groups) = (&symbolic.terms.nodes, FxHashMap::<_, Vec<_>>::default());
    symbolic.held.iter().for_each(|&(term, group)| groups.entry(term).or_default().push(group));
    let (mut pending, mut refinements) = (std::collections::VecDeque::new(), Vec::new());
    let mut tests =
        Vec::from_iter(truths[truths.len().saturating_sub(MOST_TESTS)..].iter().copied());
    for _ in 0..MOST_CUTS {
        let Some(truth) = tests.pop() else { break };
        // Floats and longs are compared by a choice among -1, 0 and 1.
        match nodes[truth] {
            Node::If(test, then, otherwise) => tests.extend([otherwise, then, test]),
            Node::Apply(_, _, a, b) => tests.extend([b, a].into_iter().filter(|&operand| {
                matches!(nodes[operand], Node::If(..)) || nodes.type_of(operand) == Type::Boolean
            })),
            _ => {}
        }
        let Node::Apply(op, _, a, b) = nodes[truth] else { continue };
        let Some(test) = Test::named(op.symbol(nodes.type_of(a))) else { continue };
        for (term, test, other) in [(a, test, b), (b, test.mirrored(), a)] {
            let zero = nodes.type_of(a).zero();
            let cuts = Split::of_test(test, nodes.as_constant(other).unwrap_or(&zero));
            pending.extend(
                cuts.into_iter()
                    .filter(|_| nodes.as_constant(term).is_none())
                    .map(|cut| (term, cut)),
            );
        }
    }
    let mut seen = FxHashSet::default();
    while let Some((term, split)) = pending.pop_front().filter(|_| seen.len() < MOST_CUTS) {
        if let Split::Cut(cut) = &split
            && seen.insert((term, cut.clone()))
        {
            let whole = cut.as_integer().into_iter().flat_map(|cut| causes(nodes, term, cut));
            let float = match (&nodes[term], cut.as_integer()) {
                (&Node::Cast(_, operand), Some(cut)) => (nodes.type_of(operand).float())
                    .map(|format| (operand, Value::Float(format.round(cut.to_f64().value())))),
                _ => cut.as_float().and_then(|cut| float_cause(nodes, term, cut)),
            };
            let all = whole.map(|(operand, cut)| (operand, Value::Integer(cut))).chain(float);
            pending.extend(
                all.filter(|&(operand, _)| nodes.as_constant(operand).is_none())
                    .map(|(operand, cut)| (operand, Split::Cut(cut))),
            );
        }
        let is_even = match nodes[term] {
            Node::Apply(Op::Mul | Op::Shl, ..) => true,
            Node::Apply(Op::Add, _, a, b) => a == b,
            _ => false,
        };
        for &group in groups.get(&term).into_iter().flatten() {
            refinements.push(Refinement { group, split: split.clone() });
            refinements.extend(is_even.then_some(Refinement { group, split: Split::Modulus(2) }));
        }
    }
    // A number that is known along the run, such as a counter's, gets a token of its own.
    let mut numbers = symbolic
        .held
        .iter()
        .rev()
        .filter_map(|&(term, group)| Some((group, nodes.as_constant(term)?)));
    for (group, value) in numbers.by_ref().take(MOST_NUMBERS) {
        refinements.extend(
            Split::of_test(Test::Eq, value).into_iter().map(|split| Refinement { group, split }),
        );
    }
    refinements
}
