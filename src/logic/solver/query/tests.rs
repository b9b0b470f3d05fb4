//! Every lemma must be true, whatever the operands are.

use dashu_int::IBig;

use super::integers::Integers;
use super::notation::Valuation;
use super::words::{Arithmetic, Words};
use super::{divisibility, lemmas};
use crate::logic::concrete::{Formula, Node, Nodes, Op, Overflow, Type, Value};
use crate::logic::solver::backend::{Logic, Reply, Session};
use crate::logic::solver::term::{Term, TermId};

const VARIABLES: usize = 4;

/// Compares two random expressions. They share variables, so that lemmas on pairs come up.
fn random_formula(ty: Type, ops: &[Op], rng: &mut fastrand::Rng) -> Formula {
    let mut nodes = Nodes::default();
    let mut known = nodes.variables([ty; VARIABLES]);
    let ops: Vec<_> = ops.iter().filter(|op| op.applies_to(ty)).collect();
    let favourite = *ops[rng.usize(..ops.len())];
    for _ in 0..5 {
        let op = if rng.bool() { favourite } else { *ops[rng.usize(..ops.len())] };
        let [a, b] = [(); 2].map(|()| known[rng.usize(..known.len())]);
        let mut result = nodes.apply(op, a, if op.arity() == 2 { b } else { a });
        if op.traps_on(ty) {
            let by_zero = nodes.apply_to_constant(Op::Eq, b, ty.zero());
            result = nodes.push(Node::If(by_zero, a, result), ty);
        }
        if let Some(format) = ty.float().filter(|_| rng.u8(..6) == 0) {
            let other = Type::named(if format.bits() == 32 { "double" } else { "float" }).unwrap();
            let there = nodes.push(Node::Cast(Overflow::Wraps, result), other);
            result = nodes.push(Node::Cast(Overflow::Wraps, there), ty);
        }
        known.push(result);
    }
    let test = [Op::Eq, Op::Ne, Op::Lt, Op::Le][rng.usize(..4)];
    let root = nodes.apply(test, known[known.len() - 1], known[known.len() - 2]);
    nodes.finish(root)
}

fn random_value(ty: Type, rng: &mut fastrand::Rng) -> Value {
    match ty {
        Type::Float(format) => {
            let magnitudes =
                [0.0, 1e-320, 1e-44, 0.5, 1.0, 3.0, 3e38, 1e308, f64::INFINITY, f64::NAN];
            let magnitude = magnitudes[rng.usize(..magnitudes.len())];
            Value::Float(format.round(if rng.bool() { magnitude } else { -magnitude }))
        }
        Type::Machine(machine) => Value::Integer(machine.wrap(&rng.i8(-9..9).into())),
        _ => Value::Integer(rng.i8(-7..8).into()),
    }
}

/// The model in which each application has its true result.
fn true_model(integers: &Integers, inputs: &[Value]) -> Valuation {
    let rank =
        |value: &Value| value.as_float().map_or(value.clone(), |x| Value::Integer(x.rank().into()));
    let mut model: Vec<_> = inputs.iter().map(rank).collect();
    model.resize(integers.sorts.len(), Value::Integer(IBig::ZERO));
    let terms = integers.terms.borrow();
    for (applied, results) in &integers.applications {
        let so_far = Valuation::new(&terms, &model);
        let truth =
            applied.kind.compute(so_far.of(applied.left.term), so_far.of(applied.right.term));
        for (term, value) in [results.result, results.remainder].into_iter().zip(truth).rev() {
            let &Term::Variable(index, _) = terms.get(term) else { unreachable!() };
            model[index] = Value::Integer(value);
        }
    }
    Valuation::new(&terms, &model)
}

#[test]
fn the_integer_encoding_and_its_lemmas_agree_with_the_evaluator() {
    let mut rng = fastrand::Rng::with_seed(1);
    let arithmetic = Op::TABULATED.into_iter().filter(|op| !op.is_test());
    let ops: Vec<_> = arithmetic.chain([Op::FloorMod, Op::Abs, Op::Gcd]).collect();
    for name in ["i4", "u4", "i3", "u5", "integral", "float", "double"].repeat(30) {
        let ty = Type::named(name).unwrap();
        let formula = random_formula(ty, &ops, &mut rng);
        let Some((mut integers, goal)) = Integers::encode(&formula, &[ty; VARIABLES]) else {
            continue;
        };
        for round in 0..12 {
            let inputs = [(); VARIABLES].map(|()| random_value(ty, &mut rng));
            let model = true_model(&integers, &inputs);
            assert_eq!(model.holds(goal), formula.holds(&inputs), "{formula:?} at {inputs:?}");
            let broken = integers.facts.iter().position(|&fact| !model.holds(fact));
            assert_eq!(broken, None, "{formula:?} at {inputs:?}");
            // What is learnt from a spurious model must hold at the later points.
            let mut session = Session::new(Logic::LinearIntegers);
            session.limit(20_000, None);
            if round == 0 {
                let terms = integers.terms.get_mut();
                let claim = terms.and(integers.facts.iter().copied().chain([goal]));
                if let Reply::Satisfiable(model) = session.check(terms, claim, &integers.sorts) {
                    let model = Valuation::new(terms, &model);
                    let learnt = [
                        divisibility::lemmas(&integers, goal, &model),
                        lemmas::at_point(&integers, &model),
                    ];
                    integers.facts.extend(learnt.concat());
                }
            }
        }
    }
}

/// A false lemma would rule out a point at which the formula is true.
#[test]
fn the_lemmas_on_words_allow_every_true_point() {
    let (mut rng, session) = (fastrand::Rng::with_seed(2), Session::new(Logic::BitVectors));
    let ops = [Op::Mul, Op::Div, Op::Rem, Op::FloorMod, Op::Shl, Op::Or, Op::Add];
    for name in ["i4", "u4", "u3", "i1"].repeat(40) {
        let ty = Type::named(name).unwrap();
        let Formula { mut nodes, root } = random_formula(ty, &ops, &mut rng);
        let inputs = [(); VARIABLES].map(|()| random_value(ty, &mut rng));
        let values = nodes.evaluate(&inputs);
        let pin = |id| nodes.clone().type_of(id) == ty && values.get(id).is_some();
        let pinned: Vec<_> = nodes.ids().take(root.index()).filter(|&id| pin(id)).collect();
        let equations = pinned.into_iter().map(|id| {
            let value = values.get(id).unwrap().clone();
            nodes.apply_to_constant(Op::Eq, id, value)
        });
        let equations = equations.collect();
        let root = nodes.all(equations);
        let (terms, goal) =
            Words::encode(&nodes.finish(root), &[ty; VARIABLES], Arithmetic::Uninterpreted)
                .unwrap();
        assert_ne!(goal, TermId::FALSE);
        assert!(
            matches!(session.check(&terms, goal, &[]), Reply::Satisfiable(_)),
            "{name} {inputs:?}"
        );
    }
}
